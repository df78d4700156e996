//! Recordings of a game with a mode, data and config of its own.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
use surefoot::{Button, Character, Config, Input};
use surefoot_scene::{Recording, Scenario, Scene, Take};

use crate::{assert_refused, scenario};

const JET: Button = Button::custom::<0>();

struct Jetpacks;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tuning {
    climb: f64,
    sway: (f32, Option<String>),
}

impl Game for Jetpacks {
    type Mode = Or<Jetting, Builtin>;
    /// The seconds of fuel burnt.
    type Data = f64;
    type Config = Tuning;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Jetting;

impl Mode<Jetpacks> for Jetting {
    fn name(&self) -> &'static str {
        "jetting"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE
    }

    fn entry(context: &mut Context<Jetpacks>) -> Option<Self> {
        context.is_pressed(JET).then_some(Self)
    }

    fn step(&mut self, context: &mut Context<Jetpacks>, dt: f64) -> Next<Jetpacks> {
        if !context.input.is_held(JET) {
            return Next::leave(dt);
        }
        *context.data += dt;
        let Tuning { climb, sway: (sway, _) } = *context.game_config;
        context.motor.slide_along(DVec3::new(sway.into(), climb, 0.0) * dt);
        Next::stay()
    }
}

fn tuning(climb: f64) -> Tuning {
    Tuning { climb, sway: (0.1, Some("two\nlines".into())) }
}

/// It starts in the middle of a flight, and the game changes the state and its config on the way.
fn recorded() -> (String, Vec<Vec<u8>>) {
    let level = scenario("body = [{ box = [40, 1, 40], position = [0, -0.5, 0], spin = [0, 9, 0] }]").unwrap();
    let mut world = level.world();
    let mut hero = Character::<Jetpacks>::spawn_game(Config::default(), tuning(1.0 / 3.0), DVec3::X, &world).unwrap();
    let (mut take, mut states) = (Take::of_game("hero", &hero).unwrap(), Vec::new());
    for number in 1..=200 {
        if number == 90 {
            hero.set_game_config(tuning(2.0));
            *hero.data_mut() = 0.0;
            take.set_game_config(hero.game_config()).unwrap();
            take.set_game_state(hero.state());
        }
        let input = Input::default().moving(DVec3::Z).holding(JET, number % 70 < 40);
        let tick = level.advance(&mut world, number).unwrap();
        hero.step(input, &world, tick).unwrap();
        take.push(input);
        states.push(hero.state().to_bytes());
        if number == 20 {
            assert_eq!(hero.mode_name(), "jetting");
            (take, states) = (Take::of_game("hero", &hero).unwrap(), Vec::new());
        }
    }
    (Recording::new(&level, 20).with_take(take).to_toml(".").unwrap(), states)
}

#[test]
fn a_game_replays_its_own_recording_bit_for_bit() {
    let (text, states) = recorded();
    let mut scene = Scene::<Jetpacks>::of_game(&Scenario::parse(&text).unwrap()).unwrap();
    for wanted in states {
        scene.step().unwrap();
        assert_eq!(scene.characters()[0].state().to_bytes(), wanted);
    }
    assert!(scene.is_over());
    assert!(text.contains("\nwalk.speed = "), "a default setting is not listed");
}

#[test]
fn a_recording_of_another_game_is_refused() {
    let (text, _) = recorded();
    assert_refused(Scene::new(&Scenario::parse(&text).unwrap()), &["`hero`", "modes or data of its own", "of_game"]);
    let renamed = Scenario::parse(&text.replace("{ climb", "{ rise")).unwrap();
    assert_refused(Scene::<Jetpacks>::of_game(&renamed), &["`game_config`", "climb"]);
    let standard = Scenario::load(crate::fixture("recording-1.toml")).unwrap();
    assert_refused(Scene::<Jetpacks>::of_game(&standard), &["built-in modes"]);
}
