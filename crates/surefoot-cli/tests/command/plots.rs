use roxmltree::Document;

use crate::{Folder, RIDE, assert_has};

fn plot_of(scenario: &str) -> String {
    let folder = Folder::with(&[("a.toml", scenario)]);
    folder.output("run a.toml --plot a.svg");
    folder.read("a.svg")
}

fn texts(svg: &Document<'_>) -> String {
    svg.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()).collect()
}

#[test]
fn the_side_view_draws_a_jump_to_scale() {
    let text = plot_of(RIDE);
    let svg = Document::parse(&text).unwrap();
    assert_has(&texts(&svg), &["hero", "from above", "from the side", "speed, m/s", "walking", "falling"]);
    let mut paths =
        svg.descendants().filter(|node| node.attribute("stroke") == Some("#0072B2") && node.has_tag_name("polyline"));
    let numbers =
        paths.nth(1).unwrap().attribute("points").unwrap().split([' ', ',']).filter_map(|part| part.parse().ok());
    let numbers: Vec<f64> = numbers.collect();
    let extent = |axis: usize| {
        let values = numbers.iter().copied().skip(axis).step_by(2);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    // It rises 1.25 m and travels 4 m.
    assert!((extent(1) / extent(0) - 1.25 / 4.0).abs() < 0.01, "{} by {}", extent(0), extent(1));
}

#[test]
fn names_stay_text() {
    let name = r#""</text><script>&]]>주인공\u001b\uffff""#;
    let text = plot_of(&RIDE.replace("'hero'", name));
    let svg = Document::parse(&text).unwrap();
    assert_has(&texts(&svg), &["</text><script>&]]>주인공"]);
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
    assert!(!Folder::with(&[("a.toml", &RIDE.replace("'hero'", name))]).output("run a.toml").contains('\u{1b}'));
}

#[test]
fn odd_runs_are_drawn_and_stay_small() {
    for scenario in [
        "format = 1\nduration = 0",
        "format = 1\nduration = 0\n[[character]]",
        "format = 1\nduration = 1000\n[[character]]\nposition = [1e8, 0, 0]\nvelocity = [0, 0, 1]",
        "format = 1\nduration = 0.1\nstart_tick = 1000000000000\nbody = [{ sphere = 1e6 }]\n[[character]]",
    ] {
        let text = plot_of(scenario);
        assert_has(&texts(&Document::parse(&text).unwrap()), &["from above"]);
        assert!(!text.contains("NaN") && text.len() < 100_000, "{} bytes for {scenario}", text.len());
    }
}
