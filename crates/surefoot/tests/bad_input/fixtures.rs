//! States that were saved in format 1. Every later version must open them, so the files are never rewritten.

use serde_json::Value;
use surefoot::glam::DVec3;
use surefoot::{Character, State};

use crate::arena::*;
use crate::support::*;
use crate::*;

/// For each state, its bytes in hexadecimal, its JSON, and what it must say once it is open.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/state-1.json");

fn facts(state: &State) -> Value {
    serde_json::json!({
        "mode": state.mode_name(),
        "position": state.position(),
        "velocity": state.velocity(),
        "height": state.height(),
        "base": state.base(),
        "moves_time_left": state.moves().map(|layered| layered.time_left()).collect::<Vec<_>>(),
    })
}

#[test]
fn states_of_format_1_open_from_bytes_and_from_json_and_play_on() {
    let (fixtures, mut modes, mut moves) =
        (serde_json::from_str::<Vec<Value>>(&std::fs::read_to_string(FORMAT_1).unwrap()).unwrap(), Vec::new(), 0);
    for fixture in fixtures {
        let hex = fixture["bytes"].as_str().unwrap();
        let bytes: Vec<_> =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
        let state = State::from_bytes(&bytes).unwrap();
        assert_eq!(serde_json::from_value::<State>(fixture["json"].clone()).unwrap(), state);
        let (mut found, mut expected) = (facts(&state), fixture["facts"].clone());
        // The velocity is worked out rather than stored, so its last bit may change.
        let [velocity, saved] =
            [&mut found, &mut expected].map(|facts| serde_json::from_value::<DVec3>(facts["velocity"].take()).unwrap());
        near_point(velocity, saved, 1e-9);
        assert_eq!(found, expected);

        let mut world = ship();
        let mut hero = Character::spawn(every_mode(), [0.0; 3], &world).unwrap();
        hero.set_state(state);
        let tick = surefoot::Tick::at_rate(fixture["tick"].as_u64().unwrap() + 1, 60.0);
        world.advance(tick).unwrap();
        hero.step(east(), &world, tick).unwrap();
        assert_sound(&hero);
        modes.push(state.mode_name());
        moves += state.moves().count();
    }
    assert!(BUILTIN_MODES.iter().all(|mode| modes.contains(mode)) && moves > 0);
}

#[test]
#[ignore = "prints the fixtures for a new format"]
fn print_fixtures() {
    let fixture = |moment: &crate::states::Moment| {
        let state = moment.hero.state();
        let bytes: String = state.to_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        serde_json::json!({ "tick": moment.tick.number(), "facts": facts(&state), "bytes": bytes, "json": state })
            .to_string()
    };
    println!("[\n{}\n]", crate::states::moments().iter().map(fixture).collect::<Vec<_>>().join(",\n"));
}
