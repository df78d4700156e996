//! The ledge guard, the heavier fall, the jump out of water, a body's own slope limit and the plane lock.

use surefoot::config::LedgeGuard;
use surefoot::glam::DVec3;
use surefoot::{Body, Config, LayeredMove, Shape, Volume, math};

use crate::stage::*;
use crate::support::*;

fn guarded() -> Config {
    tuned(|config| config.walk.ledge_guard = LedgeGuard::Always)
}

/// How far past an edge a guarded walker's axis goes.
const OVERHANG: f64 = 0.08 * RADIUS;

#[test]
fn a_guarded_walker_slides_along_an_edge_into_its_corner() {
    everywhere(|setting| {
        for input in [toward(30.0), toward(30.0).sprinting(true), idle().moving([0.26, 0.0, 0.15])] {
            let mut stage = setting.stage([deck(4.0)], guarded(), [1.0, 0.0, -1.0]);
            stage.until(input, |stage| stage.at().z > 1.0);
            near(stage.at().x, 2.0 + OVERHANG, 0.002);
            near(stage.velocity().x, 0.0, 0.01);
            stage.run(3.0, input);
            assert_eq!(stage.modes(), ["walking"]);
            near_point(stage.at(), [2.0, 0.0, 2.0], 3.0 * OVERHANG);
        }
    });
}

#[test]
fn a_guarded_walker_follows_a_round_rim_and_is_not_squeezed_off_by_a_wall() {
    everywhere(|setting| {
        let disc = Body::new(Shape::cylinder(3.0, 1.0).unwrap()).at([0.0, -0.5, 0.0]);
        let mut stage = setting.stage([disc], guarded(), [0.0, 0.0, 2.5]);
        stage.run(5.0, east());
        assert!(stage.at().x > 2.95 && stage.modes() == ["walking"], "{}", stage.at());

        let wall = cuboid([20.0, 2.0, 0.2], [0.0, 1.0, 1.0]).rotated([0.0, 15.0, 0.0]);
        let mut stage = setting.stage(
            [floor_until(20.0).with_shape(Shape::cuboid([40.0, 1.0, 2.0]).unwrap()), wall],
            guarded(),
            [0.0; 3],
        );
        stage.run(3.0, east());
        assert_eq!(stage.modes(), ["walking"]);
        near(stage.at().z, -1.0 - OVERHANG, 1.1 * OVERHANG);
    });
}

#[test]
fn the_guard_lets_steps_slopes_gaps_and_jumps_by() {
    everywhere(|setting| {
        let stairs =
            (1..6).map(f64::from).map(|step| cuboid([40.0, 1.0, 40.0], [0.28 * step - 19.0, -0.5 - 0.3 * step, 0.0]));
        let planks = vec![cuboid([20.0, 1.0, 40.0], [11.15, -0.5, 0.0])];
        let slope = vec![ramp(-40.0, 1.0, 20.0)];
        for (more, goal) in [(stairs.collect(), 2.3), (planks, 4.0), (slope, 4.0)] {
            let mut stage = setting.stage([floor_until(1.0)].into_iter().chain(more), guarded(), [0.0; 3]);
            assert!(stage.until(east(), |stage| stage.at().x > goal) < goal / 4.0 + 0.05);
        }
        let mut stage = setting.stage([floor_until(1.0)], guarded(), [0.0; 3]);
        stage.run(0.2, east());
        stage.until(east().jumping(true), |stage| stage.at().y < -1.0);
    });
}

#[test]
fn the_crouched_guard_holds_only_a_crouched_walker() {
    everywhere(|setting| {
        let config = tuned(|config| config.walk.ledge_guard = LedgeGuard::Crouched);
        let mut stage = setting.stage([floor_until(1.0)], config, [0.0; 3]);
        stage.run(2.0, east().crouching(true)).always(|sample| sample.is_grounded());
        assert!(stage.until_mode(east(), "falling") < 0.15);
    });
}

#[test]
fn a_heavier_fall_keeps_the_height_and_ends_sooner() {
    everywhere(|setting| {
        let mut stage = setting.stage([deck(40.0)], tuned(|config| config.jump.fall_gravity_scale = 4.0), [0.0; 3]);
        near(stage.until_mode(idle().jumping(true), "walking"), 0.5 + 0.25, setting.dt() + 1e-9);
        near(stage.trace.most(|sample| sample.position().y), 1.25 + SKIN, 0.002);
    });
}

#[test]
fn a_jump_out_of_water_waits_for_the_surface_and_is_made_once() {
    everywhere(|setting| {
        let water = cuboid([60.0, 6.0, 60.0], [0.0, 3.0, 0.0]).with_volume(Volume::Water);
        let config = tuned(|config| (config.swim.enabled, config.swim.jump_speed) = (true, 7.0));
        let mut stage = setting.stage([floor(), water], config, [0.0, 1.0, 0.0]);
        stage.until_mode(idle(), "swimming");
        stage.run(8.0, idle().jumping(true));
        assert_eq!(stage.modes(), ["falling", "swimming", "falling", "swimming"]);
        assert_eq!(stage.trace.events("jumped").len(), 1);
        // From a tenth of its height below where it floats, by v² / 2g.
        near(stage.trace.most(|sample| sample.position().y), 6.0 - 1.8 * (1.0 / 1.3 + 0.1) + 2.45, 0.07);
    });
}

#[test]
fn a_bodys_own_slope_limit_replaces_the_characters() {
    everywhere(|setting| {
        for (degrees, limit, is_climbed) in
            [(30.0, 20.0, false), (30.0, 30.0, true), (60.0, 65.0, true), (60.0, 55.0, false)]
        {
            let mut stage = setting.stage([floor(), ramp(degrees, 1.0, 30.0).with_max_slope(limit)], plain(), [0.0; 3]);
            stage.run(1.5, east());
            assert_eq!(stage.modes(), ["walking"]);
            assert!(if is_climbed { stage.at().x > 5.9 } else { stage.at().y < 0.01 }, "{degrees} {}", stage.at());
        }
        let mut stage =
            setting.stage([floor(), ramp(30.0, 0.0, 30.0).with_max_slope(20.0)], plain(), on_ramp(30.0, 2.0));
        stage.until_mode(idle(), "walking");
        assert_eq!(stage.base(), Some(0));
    });
}

fn locked(normal: DVec3) -> Config {
    tuned(|config| (config.plane, config.air.acceleration) = (normal.into(), 10.0))
}

#[test]
fn a_locked_character_stops_at_a_slanted_wall_and_keeps_to_its_plane() {
    at_each_rate(|setting| {
        for degrees in [30.0, 80.0] {
            let wall = cuboid([1.0, 4.0, 40.0], [6.0, 2.0, 0.0]).rotated([0.0, degrees, 0.0]);
            let mut stage = setting.stage([floor(), wall], locked(DVec3::Z * 3.0), [0.0; 3]);
            for is_jumping in [false, true, false] {
                stage.run(1.5, toward(20.0).jumping(is_jumping)).always(|sample| sample.position().z.abs() < 1e-9);
            }
            near(stage.at().x, 6.0 - (0.5 + RADIUS + SKIN) / math::sin_cos(degrees).1, 1e-3);
        }
    });
}

#[test]
fn a_locked_character_walks_a_floor_that_slopes_sideways_and_ignores_sideways_pushes() {
    at_each_rate(|setting| {
        let belt = floor().rotated([25.0, 0.0, 0.0]).with_surface_velocity([1.0, 0.0, 2.0]);
        let mut stage = setting.stage([belt], locked(DVec3::Z), [0.0, 0.3, 0.0]);
        stage.until_mode(idle(), "walking");
        let from = stage.at();
        stage.hero.add_move(LayeredMove::constant([0.0, 0.0, 5.0], 0.5).additive()).unwrap();
        stage.run(1.0, east()).always(|sample| sample.position().z.abs() < 1e-6 && sample.velocity().z == 0.0);
        near(stage.at().x - from.x, 5.0, 0.02);
    });
}

#[test]
fn a_locked_character_that_is_shoved_out_of_its_plane_comes_back() {
    at_each_rate(|setting| {
        let pusher = moving(cuboid([4.0, 2.0, 1.0], [0.0, 1.0, -1.0]), [0.0, 0.0, 1.0], 0.0);
        let mut stage = setting.stage([floor(), pusher], locked(DVec3::Z), [0.0; 3]);
        stage.run(1.0, idle());
        near(stage.at().z, 0.5 + RADIUS + SKIN, 0.002);
        stage.world.remove(1).unwrap();
        stage.run(0.5, idle());
        near_point(stage.at(), [0.0, SKIN, 0.0], 1e-5);
    });
}
