//! States that were saved in each format. Every later version must open them, so the files are never rewritten.

use serde_json::Value;
use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Or, Sliding};
use surefoot::{Character, Finish, LayeredMove, State, Timer, Timers};

use crate::arena::*;
use crate::support::*;
use crate::*;

/// For each state, its bytes in hexadecimal, its JSON, and what it must say once it is open.
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/state-1.json");

/// States that hold every variant and flag between them, with no two fields alike.
const VARIANTS_1: &str = include_str!("../fixtures/variants-1.json");

/// States with all that format 2 adds.
const VARIANTS_2: &str = include_str!("../fixtures/variants-2.json");

/// A game that embeds a built-in mode, timers and a layered move in types of its own.
struct Own;

impl Game for Own {
    type Mode = Or<Sliding, Builtin>;
    type Data = (Timers, Option<LayeredMove>, u32);
    type Config = ();
}

/// The state, once its bytes and its JSON are seen to agree and it is seen to have kept every field.
fn opened_whole<G: Game>(fixture: &Value) -> State<G> {
    let hex = fixture["bytes"].as_str().unwrap();
    let bytes: Vec<_> = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    let state = State::from_bytes(&bytes).unwrap();
    assert_eq!(serde_json::from_value::<State<G>>(fixture["json"].clone()).unwrap(), state);
    let written = serde_json::to_value(state).unwrap();
    for part in ["core", "mode", "data"] {
        assert_eq!(written[part], fixture["json"][part]);
    }
    state
}

#[test]
fn every_variant_of_format_1_opens_whole() {
    let fixtures: Value = serde_json::from_str(VARIANTS_1).unwrap();
    let standard: Vec<State> = fixtures["standard"].as_array().unwrap().iter().map(opened_whole).collect();
    let own: Vec<State<Own>> = fixtures["own"].as_array().unwrap().iter().map(opened_whole).collect();
    let variants = "Face Nose Wedge Floor Character Wall Below Held Parent Constant Radial To Arc Discard Keep Clamp \
                    Set First Second";
    assert_eq!(variants.split(' ').find(|name| !VARIANTS_1.contains(&format!("\"{name}\""))), None);

    // A conversion that crossed two fields both ways would pass the round trip, so they are also read back.
    let names: Vec<_> = standard.iter().map(State::mode_name).collect();
    assert_eq!(names.join(" "), "walking falling sliding prone dashing mantling wall-running climbing swimming flying");
    let (state, ground) = (standard[1], standard[1].ground().unwrap());
    assert_eq!((state.position(), state.up()), (DVec3::new(1.1, 2.2, -600_000.3), DVec3::new(0.6, 0.8, 0.0)));
    assert_eq!((state.radius(), state.height(), state.speed_scale(), state.gravity_scale()), (0.35, 1.25, 1.5, 0.5));
    assert_eq!((state.base(), state.parent(), ground.body), (Some(2001.into()), Some(77.into()), 1001.into()));
    near_point(ground.normal, [0.8, 0.6, 0.0], 0.0);
    near_point(ground.surface_normal, [0.6, 0.8, 0.0], 1e-7);
    near_point(state.velocity() - state.relative_velocity(), [-2.5, 0.75, 3.0], 1e-12);
    assert_eq!((state.timers().left(Timer::Coyote), state.timers().left(Timer::Regrab)), (0.125, 1.0));
    assert!(standard[4].is_crouched() && standard[3].ground().unwrap().is_character);
    let finishes: Vec<_> = standard[0].moves().map(LayeredMove::finish).collect();
    assert_eq!(finishes, [Finish::Discard, Finish::Keep, Finish::Clamp(10.0)]);
    assert_eq!((own[0].mode_name(), own[1].mode_name(), own[2].data().2), ("sliding", "dashing", 302));
}

#[test]
fn every_variant_of_format_2_opens_whole() {
    let fixtures: Vec<Value> = serde_json::from_str(VARIANTS_2).unwrap();
    let expected = [("hanging", CharacterShape::Cylinder), ("wall-sliding", CharacterShape::Box)];
    assert_eq!(fixtures.len(), expected.len());
    for (fixture, expected) in fixtures.iter().zip(expected) {
        let state: State = opened_whole(fixture);
        assert_eq!(serde_json::to_value(state).unwrap()["added"], fixture["json"]["added"]);
        assert_eq!((state.mode_name(), state.shape()), expected);
        assert_eq!((state.timers().left(Timer::SlideResume), state.timers().left(Timer::Leap)), (0.0625, 0.1875));
    }
}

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
        let state: State = opened_whole(&fixture);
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
fn a_dash_that_waited_in_format_1_still_waits() {
    let fixtures: Value = serde_json::from_str(VARIANTS_1).unwrap();
    let waiting = |buttons: u32, timer: f64| {
        let mut json = fixtures["standard"][0]["json"].clone();
        (json["core"]["buttons"], json["core"]["timers"][5]) = (buttons.into(), timer.into());
        serde_json::to_value(serde_json::from_value::<State>(json).unwrap()).unwrap()["added"]["waiting"].clone()
    };
    assert_eq!([waiting(0b1_0001, 0.5), waiting(0b1_0001, 0.0), waiting(1, 0.5)], [0b1_0000, 0, 0]);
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
