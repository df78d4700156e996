//! A ladder on the face of a 4 m wall at x = 1.

use surefoot::{Body, InputFrame, Shape, Volume, math};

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
            stage.until_mode(toward(25.0), "mantling");
            stage.until_mode(idle(), "walking");
            near(stage.at().y, 4.0 + SKIN, 0.002);
            assert!(stage.trace.most(|sample| sample.position().y) < 4.03);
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

#[test]
fn a_shelf_is_stood_on_if_it_is_deep_enough_and_otherwise_the_ladder_holds() {
    everywhere(|setting| {
        for (width, height, mode) in
            [(0.1, 4.0, "climbing"), (0.25, 5.0, "climbing"), (0.35, 4.0, "walking"), (0.5, 5.0, "walking")]
        {
            let mut stage = climber(setting, [ladder(height, 0.3), wall_at(1.0 + width, 9.0)], [0.0; 3]);
            stage.run(2.5, east());
            let held = stage.run(1.0, east());
            held.always(|sample| sample.mode_name() == mode);
            near(held.spread(|sample| sample.position().y), 0.0, 1e-6);
            near(stage.at().y, height.min(if mode == "walking" { 4.0 } else { 9.0 }), 0.2);
        }
    });
}

#[test]
fn one_that_leans_and_is_in_pieces_is_climbed_from_either_end_and_does_not_creep() {
    everywhere(|setting| {
        for (lean, radius) in [(0.05, 0.3), (-0.05, 0.3), (12.0, 0.1), (12.0, 0.8), (30.0, 0.3), (-8.0, 0.3)] {
            let (sin, cos) = math::sin_cos(lean);
            let (edge, piece) = (2.0 + 4.0 * sin / cos, 0.5 / cos);
            let outline = [[2.0, 0.0], [edge, 4.0], [20.0, 4.0], [20.0, 0.0]];
            let tower = Shape::convex_hull(outline.into_iter().flat_map(|[x, y]| [[x, y, -9.0], [x, y, 9.0]])).unwrap();
            let pieces = (0..8).map(|number| {
                let along = (f64::from(number) + 0.5) * piece;
                let middle = [2.0 + along * sin - 0.15 * cos, along * cos + 0.15 * sin, 0.0];
                cuboid([1.0, piece, 0.3], middle).rotated([-lean, -90.0, 0.0]).with_volume(Volume::Ladder)
            });
            let config = tuned(|c| (c.ladder.enabled, c.radius, c.crouch_height) = (true, radius, 1.7));
            let mut stage = setting.stage([floor(), Body::new(tower)].into_iter().chain(pieces), config, [0.0; 3]);
            stage.until(east(), |stage| stage.at().y > 1.5);
            near(stage.run(0.5, idle()).spread(|sample| sample.position().y), 0.0, 1e-9);
            stage.until(east(), |stage| stage.at().x > edge + 2.0);
            stage.until(toward(180.0), |stage| stage.at().x < 0.0);
            assert_eq!(stage.modes(), ["walking", "climbing", "mantling", "walking", "climbing", "walking"], "{lean}");
        }
    });
}

#[test]
fn a_free_standing_one_is_climbed_from_its_floor_and_holds_at_its_top() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor(), ladder(3.0, 0.3)], tuned(|c| c.ladder.enabled = true), [0.0; 3]);
        stage.run(2.0, east());
        assert_eq!(stage.modes(), ["walking", "climbing"]);
        near(stage.at().y, 2.94, 0.06);
    });
}

#[test]
fn taking_hold_does_not_turn_input_that_is_in_the_bases_axes() {
    everywhere(|setting| {
        let mut stage = climber(setting, [ladder(4.0, 0.3)], [0.0; 3]);
        for _ in 0..(2.0 * setting.rate) as u32 {
            Sim::step(&mut stage, east().in_frame(InputFrame::Base));
        }
        assert_eq!(stage.modes(), ["walking", "climbing", "mantling", "walking"]);
        near(stage.at().z, 0.0, 0.02);
    });
}

#[test]
fn no_number_of_triggers_hides_it() {
    at_each_rate(|setting| {
        let zones = vec![cuboid([30.0; 3], [0.0; 3]).with_volume(Volume::Trigger); 20];
        let mut stage = climber(setting, zones.into_iter().chain([ladder(4.0, 0.3)]), [0.0; 3]);
        stage.run(2.0, east());
        assert_eq!(stage.modes(), ["walking", "climbing", "mantling", "walking"]);
    });
}
