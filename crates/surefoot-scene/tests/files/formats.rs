//! Config files and recordings that were stored in format 1. The fixtures are never rewritten.

use surefoot::Config;
use surefoot_scene::{ConfigFile, Scenario};
use toml::{Table, Value};

use crate::{assert_near, fixture, play};

/// Every value of a config file but its format, by dotted key.
fn settings(text: &str) -> Vec<(String, Value)> {
    let spread = |(name, value): (String, Value)| match value {
        Value::Table(inner) => inner.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect(),
        value => vec![(name, value)],
    };
    text.parse::<Table>().unwrap().into_iter().filter(|(key, _)| key != "format").flat_map(spread).collect()
}

fn stored(name: &str) -> Vec<(String, Value)> {
    settings(&std::fs::read_to_string(fixture(name)).unwrap())
}

#[test]
fn every_setting_of_format_1_keeps_its_value() {
    let (tuned, defaults) = (stored("config-1-tuned.toml"), stored("defaults-1.toml"));
    assert!(tuned.len() == defaults.len() && tuned.iter().all(|setting| !defaults.contains(setting)));
    let read = settings(&ConfigFile::to_toml(&ConfigFile::load(fixture("config-1-tuned.toml")).unwrap()));
    assert_eq!(tuned.iter().find(|setting| !read.contains(setting)), None);
}

#[test]
fn a_setting_that_a_file_leaves_out_keeps_its_default() {
    let today = settings(&ConfigFile::to_toml(&Config::default()));
    assert_eq!(stored("defaults-1.toml").iter().find(|setting| !today.contains(setting)), None);
}

#[test]
fn the_changes_in_a_recording_of_format_1_still_happen() {
    let states = play(&Scenario::load(fixture("recording-1-changes.toml")).unwrap());
    // On a deck that goes at 2 m/s, it walks for 10 ticks at 3 m/s and for 20 at 6 m/s.
    assert_near(states[30][0].position(), [1.0, 0.01, 7.5], 0.011);
    assert_eq!((states[30][0].radius(), states[30][0].yaw()), (0.5, 90.0));
    // It is then given a state at rest at the deck's middle.
    assert_near(states[60][0].position(), [2.0, 0.01, 0.0], 0.011);
    assert_eq!(states[60][0].radius(), 0.3);
}

#[test]
fn a_recording_of_format_1_keeps_the_preset_that_it_was_made_with() {
    let text = std::fs::read_to_string(fixture("recording-1.toml")).unwrap();
    let recorded = |preset: &str| {
        let scenario = Scenario::parse(&text.replace("name = \"hero\"", &format!("preset = '{preset}'"))).unwrap();
        Config::clone(scenario.actors()[0].config())
    };
    let (godot, quake) = (recorded("godot"), recorded("quake"));
    assert_eq!((godot.jump.speed, godot.gravity, godot.step_height, godot.platform.turn), (6.5, 18.0, 0.35, false));
    assert_eq!((recorded("unreal").crouch_in_air, quake.crouch_in_air, quake.air_crouch_lift), (false, true, 1.0));
}
