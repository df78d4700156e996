//! Levels, scenarios and config files, through the public API.

mod bodies;
#[cfg(feature = "compression")]
mod compression;
mod config;
mod deformed;
mod filters;
mod formats;
mod fuzz;
mod games;
mod gltf;
mod gltf_file;
mod inputs;
mod movers;
mod obj;
mod output;
mod physics;
mod recording;
mod refusals;
mod spellings;
mod starting;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use glam::DVec3;
use surefoot::{Pose, State, World};
use surefoot_scene::{Error, Scenario, Scene};

/// Asserts that there was an error, and that its message has each of `words`.
#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, words: &[&str]) {
    let message = result.expect_err("an error").to_string();
    for word in words {
        assert!(message.contains(word), "{word:?} is not in {message:?}");
    }
}

/// `text` in UTF-16 with a byte-order mark.
fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A scenario of 2 s at 60 Hz. `tables` starts on line 3.
fn scenario(tables: &str) -> Result<Scenario, Error> {
    Scenario::parse(&format!("format = 1\nduration = 2\n{tables}"))
}

/// Every character's state on every tick.
fn play(scenario: &Scenario) -> Vec<Vec<State>> {
    let mut scene = Scene::new(scenario).unwrap();
    let mut ticks = Vec::new();
    loop {
        ticks.push(scene.characters().iter().map(|character| character.state()).collect());
        if scene.is_over() {
            return ticks;
        }
        scene.step().unwrap();
    }
}

/// A body's pose at the end of a tick, and whether it jumped there, if it exists then.
fn pose_at(scenario: &Scenario, name: &str, tick: u64) -> Option<(Pose, bool)> {
    let mut world = scenario.world();
    for number in 1..=tick {
        scenario.advance(&mut world, number).unwrap();
    }
    world.body(scenario.id_of(name).unwrap(), world.now()).map(|view| (view.end, view.is_cut))
}

#[track_caller]
fn assert_near(found: DVec3, wanted: [f64; 3], within: f64) {
    assert!(found.abs_diff_eq(wanted.into(), within), "found {found}, wanted {wanted:?}");
}
