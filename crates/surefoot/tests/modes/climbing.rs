//! A ladder on the face of a 4 m wall at x = 1.

use surefoot::{Body, Volume};

use crate::stage::*;
use crate::support::*;

/// A metre wide, with its +Z axis pointing west.
fn ladder(height: f64, depth: f64) -> Body {
    cuboid([1.0, height, depth], [1.0 - depth / 2.0, height / 2.0, 0.0])
        .rotated([0.0, -90.0, 0.0])
        .with_volume(Volume::Ladder)
}

fn climber(setting: Setting, more: impl IntoIterator<Item = Body>, feet: [f64; 3]) -> Stage {
    let bodies = [floor(), wall_at(1.0, 4.0)].into_iter().chain(more);
    setting.stage(bodies, tuned(|config| config.ladder.enabled = true), feet)
}

fn halfway(setting: Setting, more: impl IntoIterator<Item = Body>) -> Stage {
    let mut stage = climber(setting, [ladder(4.0, 0.2)].into_iter().chain(more), [0.0; 3]);
    stage.until(east(), |stage| stage.at().y > 1.5);
    stage
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor(), wall_at(1.0, 4.0), ladder(4.0, 0.2)], plain(), [0.0; 3]);
        stage.run(1.0, east());
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn it_climbs_waits_and_descends_at_its_speed() {
    everywhere(|setting| {
        let mut stage = halfway(setting, []);
        let from = stage.at();
        near(from.x, short_of(1.0), 1e-3);
        for (input, rise) in [(east(), 1.5), (idle(), 1.5), (toward(180.0), 0.0)] {
            stage.run(0.5, input);
            near_point(stage.at() - from, [0.0, rise, 0.0], 1e-3);
            assert_eq!((stage.mode(), stage.base()), ("climbing", Some(2)));
        }
    });
}

#[test]
fn walking_past_does_not_take_it() {
    everywhere(|setting| {
        let mut stage = climber(setting, [ladder(4.0, 0.2)], [0.65, 0.0, -2.0]);
        stage.run(1.0, toward(80.0));
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn it_steps_off_at_the_top_whatever_the_volumes_size_and_with_input_a_little_off() {
    everywhere(|setting| {
        for (height, depth) in [(4.0, 0.05), (4.0, 0.8), (5.0, 0.05), (5.0, 0.8)] {
            let mut stage = climber(setting, [ladder(height, depth)], [0.0; 3]);
            stage.until_mode(east(), "climbing");
            stage.until_mode(toward(25.0), "falling");
            stage.until_mode(idle(), "walking");
            near(stage.at().y, 4.0 + SKIN, 0.002);
        }
    });
}

#[test]
fn walking_off_the_top_takes_it_down_to_the_floor() {
    everywhere(|setting| {
        for (height, depth, is_sprinting) in [(4.0, 0.3, false), (5.0, 0.3, true), (5.0, 0.2, false)] {
            let mut stage = climber(setting, [ladder(height, depth)], [2.0, 4.0, 0.0]);
            let west = toward(180.0).sprinting(is_sprinting);
            stage.until_mode(west, "climbing");
            near(stage.until_mode(west, "walking"), 4.0 / 3.0, 0.1);
            near(stage.at().y, SKIN, 1e-3);
        }
    });
}

#[test]
fn it_moves_sideways_at_half_speed_and_falls_off_the_side() {
    everywhere(|setting| {
        let mut stage = halfway(setting, []);
        near(stage.until_mode(toward(90.0), "falling"), (0.5 + RADIUS) / 1.5, 0.05 + 2.0 * setting.dt());
    });
}

#[test]
fn jump_pushes_off_and_crouch_lets_go() {
    everywhere(|setting| {
        for (input, out, up) in [(east().jumping(true), 3.0, 2.5), (east().crouching(true), 0.0, 0.0)] {
            let mut stage = halfway(setting, []);
            stage.step(input);
            near_point(stage.velocity(), [-out, up - 10.0 * setting.dt(), 0.0], 1e-3);
            stage.run(0.2, input).always(|sample| sample.mode_name() == "falling");
        }
    });
}

#[test]
fn it_catches_a_fall() {
    everywhere(|setting| {
        let mut stage = climber(setting, [ladder(4.0, 0.4)], [0.6, 3.0, 0.0]);
        stage.run(0.5, idle());
        stage.step(east());
        stage.run(0.5, idle());
        near(stage.at().y, 1.75 + 3.0 * setting.dt(), 1e-3);
    });
}

#[test]
fn a_hatch_blocks_it() {
    everywhere(|setting| {
        let mut stage = halfway(setting, [roof(-3.0, 4.0, 3.8)]);
        stage.run(1.0, east()).always(|sample| sample.mode_name() == "climbing");
        near(stage.at().y, 3.8 - 1.8 - SKIN, 1e-3);
    });
}

#[test]
fn it_falls_if_the_ladder_goes() {
    at_each_rate(|setting| {
        let mut stage = halfway(setting, []);
        stage.step(idle());
        stage.world.remove(2).unwrap();
        stage.step(idle());
        near_point(stage.velocity(), [0.0, -10.0 * setting.dt(), 0.0], 1e-9);
    });
}
