use serde_json::json;
use surefoot_scene::{Scenario, Scene};

use crate::{Folder, RIDE, assert_has};

#[test]
fn a_trace_has_every_tick_with_numbers_that_round_trip() {
    let lines = Folder::with(&[("ride.toml", RIDE)]).trace("ride.toml");
    let mut scene = Scene::new(&Scenario::parse(RIDE).unwrap()).unwrap();
    assert_eq!(lines.len(), 121);
    for (tick, line) in lines.iter().enumerate() {
        assert_eq!((&line["tick"], &line["time"]), (&json!(tick), &json!(tick as f64 / 60.0)));
        assert_eq!(line["position"], json!(scene.characters()[0].position()));
        assert_eq!(line["velocity"], json!(scene.characters()[0].velocity()));
        scene.step().unwrap();
    }
}

#[test]
fn a_trace_names_modes_bases_and_events() {
    let lines = Folder::with(&[("ride.toml", RIDE)]).trace("ride.toml");
    let fields = |tick: usize| {
        json!(["character", "mode", "grounded", "base", "height", "body_up"].map(|name| &lines[tick][name]))
    };
    assert_eq!(fields(30), json!(["hero", "walking", true, "deck", 1.8, [0.0, 1.0, 0.0]]));
    assert_eq!(fields(60), json!(["hero", "falling", false, null, 1.8, [0.0, 1.0, 0.0]]));
    assert_eq!((&lines[30]["ground"]["body"], &lines[30]["events"]), (&json!("deck"), &json!([])));
    let find = |event: &str| {
        let place = |line: &serde_json::Value| line["events"].as_array().unwrap().iter().position(|name| name == event);
        lines.iter().enumerate().find_map(|(tick, line)| Some((tick, &line["details"][place(line)?]))).unwrap()
    };
    assert_eq!(find("jumped").0, 31);
    let (tick, details) = find("landed");
    assert!((90..=91).contains(&tick) && (details["speed"].as_f64().unwrap() - 5.0).abs() < 0.2, "{tick} {details}");
}

#[test]
fn a_trace_file_holds_the_same_lines() {
    let folder = Folder::with(&[("ride.toml", RIDE)]);
    assert_eq!(folder.output("run ride.toml --trace 기록.jsonl"), "");
    assert_eq!(folder.read("기록.jsonl"), folder.output("run ride.toml --trace - --plot a.svg"));
}

#[test]
fn the_summary_gives_the_figures_of_the_run() {
    let summary = Folder::with(&[("ride.toml", RIDE)]).output("run ride.toml");
    assert_has(
        &summary,
        &["120 ticks", "to           4.000, ", "walking on deck", "1.25 m above", "jumped 1", "landed 1"],
    );
}

#[test]
fn a_crowd_is_summed_up() {
    // Each falls 18 / 2 m in its second.
    let crowd: String = (0..20).map(|x| format!("[[character]]\nposition = [{x}, 0, 0]\n")).collect();
    let summary = Folder::with(&[("a.toml", &format!("format = 1\nduration = 1\n{crowd}"))]).output("run a.toml");
    assert_has(&summary, &["all 20 together", "180.00 m"]);
    assert!(!summary.contains("character9"));
}
