//! A game's own mode, data and settings.

use avian3d::prelude::*;
use bevy_surefoot::GameConfig;
use bevy_surefoot::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
use surefoot::{Button, Event};

use crate::rig::*;

const THRUST: Button = Button::custom::<0>();

struct Rocketry;

impl Game for Rocketry {
    type Mode = Or<Rising, Builtin>;
    /// Seconds of fuel burnt.
    type Data = f64;
    /// The speed of the climb.
    type Config = f64;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Rising;

impl Mode<Rocketry> for Rising {
    fn name(&self) -> &'static str {
        "rising"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE
    }

    fn entry(context: &mut Context<Rocketry>) -> Option<Self> {
        context.is_pressed(THRUST).then_some(Self)
    }

    fn enter(&mut self, context: &mut Context<Rocketry>) {
        context.motor.leave_ground();
        context.motor.emit(Event::Custom(9));
    }

    fn step(&mut self, context: &mut Context<Rocketry>, dt: f64) -> Next<Rocketry> {
        *context.data += dt;
        context.motor.slide_along(context.motor.up() * (context.game_config * dt));
        Next::stay()
    }
}

#[test]
fn it_runs_with_its_settings_and_keeps_its_data_in_the_state() {
    let plugin = SurefootPlugin::default().with_game::<Rocketry>();
    let mut rig = Rig::with(|app| _ = app.add_plugins((PhysicsPlugins::default(), plugin)));
    rig.floor();
    let hero = rig.spawn((CharacterController::default(), GameConfig::<Rocketry>(2.0)));
    rig.update();
    rig.steer(hero, Input::default().holding(THRUST, true));
    rig.run(30);
    rig.edit::<GameConfig<Rocketry>>(hero).0 = 4.0;
    rig.run(30);
    let state: CharacterState<Rocketry> = rig.get(hero);
    assert_eq!((state.mode_name(), rig.heard("custom")[0].kind), ("rising", Event::Custom(9)));
    assert_near(*state.data() as f32, 1.0, 1e-6);
    assert_rests_at(state.position().y as f32, 3.0);
}
