//! A game with a mode, data and config of its own. Nothing in its definition knows of a network.

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
use surefoot::{Button, Event};
use surefoot_net::Change;

use crate::rig::*;

const JET: Button = Button::custom::<3>();

struct Jetpacks;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tuning {
    extra_climb: f64,
}

impl Game for Jetpacks {
    type Mode = Or<Jetting, Builtin>;
    /// The seconds of fuel burnt.
    type Data = f64;
    type Config = Tuning;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Jetting {
    seconds: f64,
}

impl Mode<Jetpacks> for Jetting {
    fn name(&self) -> &'static str {
        "jetting"
    }

    fn traits(&self) -> Traits {
        Traits::AIRBORNE
    }

    fn entry(context: &mut Context<Jetpacks>) -> Option<Self> {
        context.is_pressed(JET).then_some(Self { seconds: 0.0 })
    }

    fn enter(&mut self, context: &mut Context<Jetpacks>) {
        context.motor.leave_ground();
        context.motor.emit(Event::Custom(7));
    }

    fn step(&mut self, context: &mut Context<Jetpacks>, dt: f64) -> Next<Jetpacks> {
        if !context.input.is_held(JET) {
            return Next::leave(dt);
        }
        self.seconds += dt;
        *context.data += dt;
        let climb = self.seconds * 4.0 + context.game_config.extra_climb;
        let velocity = context.wish() * context.input.axis(0) * 6.0 + DVec3::Y * climb;
        context.motor.set_velocity(velocity);
        context.motor.slide_along(velocity * dt);
        Next::stay()
    }
}

#[test]
fn a_games_own_mode_is_predicted_with_no_correction_and_shown_to_others() {
    let pilot = |time: f64| east(time).with_axis(0, 0.7).holding(JET, (1.0..1.5).contains(&(time % 3.0)));
    let mut rig: Rig<Jetpacks> = Rig::with(scripted_ship(), 60.0, settings());
    rig.join([0.0; 3], link(250, 0, 0.0), pilot);
    rig.join([0.0, 0.0, 30.0], link(50, 0, 0.0), idle);
    rig.run_to(2.0);
    rig.server.schedule(HERO, 200, Change::GameConfig(Tuning { extra_climb: 2.0 })).unwrap();
    rig.run_to(7.5);

    assert_eq!(rig.mispredicted(), [0_u64; 0]);
    assert_eq!((rig.players[0].client.stats().corrections, rig.players[0].count("custom")), (0, (3, 0)));
    assert!((rig.truth[&440].data() - 1.35).abs() < 0.02);
    // Half a second of the extra climb.
    assert!((rig.truth[&269].position().y - rig.truth[&89].position().y - 1.0).abs() < 0.01);
    let watcher = &rig.players[1];
    assert_eq!(watcher.client.remotes(&watcher.world).next().unwrap().mode_name, "jetting");
}
