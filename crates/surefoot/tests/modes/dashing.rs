//! 14 m/s for 0.2 s is 2.8 m.

use surefoot::glam::DVec3;
use surefoot::{Body, Button, Input, math};

use crate::stage::*;
use crate::support::*;

fn dash() -> Input {
    hold(Button::DASH)
}

fn dasher(setting: Setting, bodies: impl IntoIterator<Item = Body>, feet: [f64; 3]) -> Stage {
    setting.stage(bodies, tuned(|config| config.dash.enabled = true), feet)
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| assert_eq!(setting.stage([floor()], plain(), [0.0; 3]).step(dash()).mode_name(), "walking"));
}

#[test]
fn it_goes_along_the_input_or_else_the_facing() {
    everywhere(|setting| {
        for (input, end) in [(dash(), [2.8, SKIN, 0.0]), (dash().moving([0.0, 0.0, 0.5]), [0.0, SKIN, 2.8])] {
            let mut stage = dasher(setting, [floor()], [0.0; 3]);
            assert_eq!(stage.step(input).mode_name(), "dashing");
            near(stage.until_mode(idle(), "walking") + setting.dt(), 0.2, 1e-9);
            near_point(stage.at(), end, 1e-3);
            near(stage.velocity().length(), 4.0, 1e-9);
        }
    });
}

#[test]
fn a_duration_between_ticks_covers_the_same_ground() {
    everywhere(|setting| {
        let mut stage = dasher(setting, [floor()], [0.0; 3]);
        stage.configure(|config| config.dash.duration = 0.11);
        stage.run(0.5, dash());
        near(stage.at().x, 1.54, 1e-3);
    });
}

#[test]
fn a_tap_in_the_cooldown_is_lost_and_a_held_press_waits() {
    everywhere(|setting| {
        let mut stage = dasher(setting, [floor()], [0.0; 3]);
        stage.run(0.1, dash());
        stage.run(0.2, idle());
        stage.run(0.1, dash());
        stage.run(1.0, idle());
        near(stage.at().x, 2.8, 1e-3);

        stage.run(0.1, dash());
        stage.run(0.4, idle());
        near(stage.until_mode(dash(), "dashing"), 0.5 + setting.dt(), 1e-9);
        // One press is one dash, however long it is held.
        stage.run(3.0, dash());
        near(stage.at().x, 3.0 * 2.8, 1e-3);
    });
}

#[test]
fn in_the_air_it_is_level_and_gravity_waits() {
    at_each_rate(|setting| {
        let mut stage = dasher(setting, [floor()], [0.0, 10.0, 0.0]);
        stage.run(0.2, idle());
        stage.run(0.2, dash());
        near_point(stage.at(), [2.8, 9.8, 0.0], 1e-6);
        stage.run(0.5, idle());
        near_point(stage.at(), [4.8, 9.8 - 1.25, 0.0], 1e-6);

        let mut stage = dasher(setting, [floor()], [0.0, 10.0, 0.0]);
        stage.configure(|config| config.dash.in_air = false);
        assert_eq!(stage.step(dash()).mode_name(), "falling");
    });
}

#[test]
fn a_wall_ends_it_early() {
    everywhere(|setting| {
        let mut stage = dasher(setting, [floor(), wall_at(1.0, 3.0)], [0.0; 3]);
        assert!(stage.until_mode(dash(), "walking") <= short_of(1.0) / 14.0 + setting.dt());
        near_point(stage.at(), [short_of(1.0), SKIN, 0.0], 1e-3);
    });
}

#[test]
fn it_crosses_a_gap_and_goes_on() {
    everywhere(|setting| {
        let far_side = cuboid([10.0, 1.0, 10.0], [6.8, -0.5, 0.0]);
        let mut stage = dasher(setting, [floor_until(0.8), far_side], [0.0; 3]);
        stage.run(0.2, dash());
        assert_eq!(stage.mode(), "walking");
        near(stage.at().x, 2.8, 0.05);
    });
}

#[test]
fn from_the_air_onto_a_ramp_it_runs_up_and_is_not_launched() {
    at_each_rate(|setting| {
        let mut stage = dasher(setting, [floor(), ramp(30.0, 0.0, 20.0)], [-1.0, 0.2, 0.0]);
        stage.run(0.2, dash());
        near_point(stage.at(), on_ramp(30.0, 1.8), 1e-3);
        stage.run(0.5, idle()).always(|sample| sample.mode_name() == "walking");
    });
}

#[test]
fn a_glancing_wall_deflects_it() {
    everywhere(|setting| {
        let wall = cuboid([40.0, 3.0, 0.2], [2.0, 1.5, 0.0]).rotated([0.0, 20.0, 0.0]);
        let mut stage = dasher(setting, [floor(), wall], [0.0; 3]);
        stage.run(0.2, dash());
        let (sin, cos) = math::sin_cos(20.0);
        near(stage.at().dot(DVec3::new(cos, 0.0, -sin)), 2.8 * cos, 1e-3);
    });
}
