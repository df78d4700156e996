//! `surefoot audit` on levels with planted faults, and a short soak.

use glam::DVec3;
use serde_json::Value;

use crate::{Folder, assert_has};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Hole,
    Pit(f64),
}

/// A roofed room, 18 m square and 4 m tall, as an OBJ. The flaw is the floor tile from (3, 3) to (6, 6).
fn room(flaw: Flaw, place: impl Fn(DVec3) -> DVec3) -> String {
    let mut text = String::new();
    let mut quad = |corner: DVec3, u: DVec3, v: DVec3| {
        for point in [corner, corner + u, corner + u + v, corner + v].map(&place) {
            text += &format!("v {} {} {}\n", point.x, point.y, point.z);
        }
        text += "f -4 -3 -2 -1\n";
    };
    let mut shaft = |corner: DVec3, side: f64, height: f64| {
        let (x, y, z) = (DVec3::X * side, DVec3::Y * height, DVec3::Z * side);
        [(corner, x), (corner, z), (corner + x, z), (corner + z, x)].into_iter().for_each(|(at, u)| quad(at, u, y));
        quad(corner + y, x, z);
    };
    shaft(DVec3::new(-9.0, 0.0, -9.0), 18.0, 4.0);
    if let Flaw::Pit(depth) = flaw {
        shaft(DVec3::new(3.0, 0.0, 3.0), 3.0, -depth);
    }
    for (x, z) in (-3..3).flat_map(|x| (-3..3).map(move |z| (x, z))).filter(|&at| flaw == Flaw::None || at != (1, 1)) {
        quad(DVec3::new(x.into(), 0.0, z.into()) * 3.0, DVec3::X * 3.0, DVec3::Z * 3.0);
    }
    text
}

fn folder_with(flaw: Flaw) -> Folder {
    Folder::with(&[("room.obj", &room(flaw, |point| point))])
}

/// The exit status and the findings.
fn audit(folder: &Folder, arguments: &str) -> (i32, Vec<Value>) {
    let answer = folder.call(&format!("audit --json {arguments}"));
    let listing: Value = serde_json::from_str(&answer.out).unwrap_or_else(|_| panic!("{}", answer.err));
    assert_eq!(listing["passed"], answer.status == Some(0));
    (answer.status.unwrap(), listing["findings"].as_array().unwrap().clone())
}

fn position(value: &Value) -> DVec3 {
    serde_json::from_value(value["position"].clone()).unwrap()
}

fn last_of_replay(folder: &Folder, finding: &Value) -> Value {
    let trace = folder.trace(finding["scenario"].as_str().unwrap());
    assert!(trace.len() <= 15 * 60, "a replay is short, but this has {} ticks", trace.len());
    trace.last().unwrap().clone()
}

#[test]
fn a_sound_room_passes_and_so_does_a_pit_that_can_be_jumped_out_of() {
    for flaw in [Flaw::None, Flaw::Pit(0.9)] {
        let folder = folder_with(flaw);
        assert_has(&folder.output("audit room.obj --ticks 50000"), &["50000 ticks", "sliding", "Passed."]);
        assert!(!folder.0.path().join("findings").exists());
    }
}

#[test]
fn a_planted_hole_is_one_place_whose_scenario_falls_through_it() {
    let folder = folder_with(Flaw::Hole);
    let (status, findings) = audit(&folder, "room.obj --ticks 20000 --map map.svg");
    assert_eq!((status, findings.len(), &findings[0]["kind"]), (1, 1, &"fell".into()), "{findings:?}");
    assert!(position(&findings[0]).distance(DVec3::new(4.5, 0.0, 4.5)) < 2.2 && findings[0]["count"] != 1);
    assert!(position(&last_of_replay(&folder, &findings[0])).y < -3.0);
    let map = folder.read("map.svg");
    let picture = roxmltree::Document::parse(&map).unwrap();
    let words: Vec<_> = picture.descendants().filter_map(|node| node.text()).map(str::trim).collect();
    assert!(words.contains(&"fell") && words.contains(&"Audit of room.obj"), "{words:?}");
    for (allowance, status) in [("--allow crushed,fell", 0), ("--allow-at 4.5,0,4.5,3", 0), ("--allow-at -4,0,4,3", 1)]
    {
        assert_eq!(audit(&folder, &format!("room.obj --ticks 20000 {allowance}")).0, status, "{allowance}");
    }
}

#[test]
fn a_planted_pit_traps_bots_unless_they_can_mantle() {
    let mantler = "format = 1\n[mantle]\nenabled = true\n";
    let folder = Folder::with(&[("room.obj", &room(Flaw::Pit(2.0), |point| point)), ("mantler.toml", mantler)]);
    let (status, findings) = audit(&folder, "room.obj --ticks 60000 --spawn -5,0,-5");
    assert_eq!((status, findings.len(), &findings[0]["kind"]), (1, 1, &"trapped".into()), "{findings:?}");
    assert!(position(&findings[0]).distance(DVec3::new(4.5, -2.0, 4.5)) < 0.5);
    let trace = folder.trace(findings[0]["scenario"].as_str().unwrap());
    assert!(position(&trace[0]).y > -0.1 && position(&last_of_replay(&folder, &findings[0])).y < -0.5);
    assert_eq!(audit(&folder, "room.obj --ticks 60000 --spawn -5,0,-5 --config mantler.toml"), (0, Vec::new()));
}

#[test]
fn a_crusher_is_named_and_its_scenario_ends_in_the_crush() {
    let scenario = "format = 1\nduration = 0\ncharacter = [{ position = [-3, 0, 0] }]\nbody = [{ file = 'room.obj' },
        { name = 'press', box = [3, 1, 3], position = [0, 3.5, 0], repeat = 'ping-pong', keys = [
            { time = 0 }, { time = 1, position = [0, 0.8, 0] }] }]";
    let folder = Folder::with(&[("room.obj", &room(Flaw::None, |point| point)), ("press.toml", scenario)]);
    let (status, findings) = audit(&folder, "press.toml --ticks 20000");
    assert!(status == 1 && findings.iter().all(|finding| finding["kind"] == "crushed" && finding["body"] == "press"));
    let last = last_of_replay(&folder, &findings[0]);
    assert!(
        last["events"].as_array().unwrap().contains(&"crushed".into()) && position(&last) == position(&findings[0])
    );
}

#[test]
fn places_are_in_the_files_own_units_and_axes() {
    for (up, turn) in
        [("z", (|p| DVec3::new(p.x, -p.z, p.y)) as fn(DVec3) -> DVec3), ("X", |p| DVec3::new(p.y, -p.x, p.z))]
    {
        let folder = Folder::with(&[("room.obj", &room(Flaw::Hole, |point| turn(point) * 100.0))]);
        let spawn = turn(DVec3::new(100.0, 0.0, 450.0)).to_array().map(|part| part.to_string()).join(",");
        let (_, findings) = audit(&folder, &format!("room.obj --ticks 24000 --scale 0.01 --up {up} --spawn {spawn}"));
        assert!(findings.len() == 1 && position(&findings[0]).distance(turn(DVec3::new(450.0, 0.0, 450.0))) < 220.0);
    }
}

#[test]
fn the_seed_changes_the_result_and_threads_do_not() {
    let slow = "format = 1\nduration = 0\ntick_rate = 2\nbody = [{ file = 'room.obj' }]";
    let folder = Folder::with(&[("room.obj", &room(Flaw::Hole, |point| point)), ("slow.toml", slow)]);
    let listing = |arguments| folder.call(&format!("audit slow.toml --json --ticks 12000 {arguments}")).out;
    let alone = listing("--threads 1");
    assert!(alone.contains("fell") && alone == listing("--threads 3") && alone != listing("--seed 2"));
}

#[test]
fn nonsense_is_refused_by_name() {
    let folder = Folder::with(&[("room.obj", &room(Flaw::None, |point| point)), ("a.toml", crate::RIDE)]);
    for (arguments, status, word) in [
        ("room.obj --scale nan", 2, "--scale"),
        ("room.obj --spawn 1,2", 2, "3 numbers"),
        ("room.obj --ticks 0", 2, "--ticks"),
        ("room.obj --preset doom", 2, "quake"),
        ("a.toml --up z", 1, "for a level"),
        ("missing.obj", 1, "missing.obj"),
        ("room.obj --map nowhere/map.svg", 1, "map.svg"),
    ] {
        let answer = folder.call(&format!("audit {arguments}"));
        assert_eq!(answer.status, Some(status), "{arguments}");
        assert_has(&answer.err, &[word]);
    }
}

#[test]
fn a_short_soak_reaches_every_mode_and_finds_no_overlap_and_no_fault_in_a_hall() {
    let modes = "climbing dashing falling flying mantling prone sliding swimming walking wall-running";
    let answer = Folder::with(&[]).call("soak --ticks 150000");
    assert_has(&answer.out, &modes.split(' ').collect::<Vec<_>>());
    let faults = "overlapped passed-through not-finite hung rooms stairs logs rocks panels slabs ladders tiled";
    assert!(faults.split(' ').all(|word| !answer.err.contains(word)), "{}", answer.err);
}

#[test]
fn a_short_soak_of_crowds_finds_no_overlap() {
    let answer = Folder::with(&[]).call("soak --crowds --ticks 40000");
    assert_has(&answer.out, &["queued", "stacked", "Bots touched each other"]);
    assert!(!answer.out.contains(" on 0.00%"), "{}", answer.out);
    assert!(
        ["overlapped", "passed-through", "not-finite", "merged"].iter().all(|kind| !answer.err.contains(kind)),
        "{}",
        answer.err
    );
}

#[test]
fn spawns_are_found_on_top_of_a_hollow_slab_and_not_inside_it() {
    let top = "v -9 4 -9\nv -9 4 9\nv 9 4 9\nv 9 4 -9\nf -4 -3 -2 -1\n";
    let bottom = "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf -4 -3 -2 -1\n";
    let sides = "f 1 2 8 5\nf 2 3 7 8\nf 3 4 6 7\nf 4 1 5 6\n";
    let folder = Folder::with(&[("slab.obj", &[top, bottom, sides].concat())]);
    let (status, findings) = audit(&folder, "slab.obj --ticks 8000");
    assert!(status == 1 && findings.iter().all(|finding| finding["kind"] == "fell" && position(finding).y > 3.0));
}
