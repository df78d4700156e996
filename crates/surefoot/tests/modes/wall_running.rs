use surefoot::glam::DVec3;
use surefoot::{Body, Shape, math};

use crate::stage::*;
use crate::support::*;

/// To the right of the way east, with its face 0.35 m from the start.
fn side_wall(length: f64) -> Body {
    cuboid([length + 2.0, 30.0, 1.0], [length / 2.0 - 1.0, 15.0, 0.85])
}

/// In the air at this height, going east at `speed`.
fn thrown(setting: Setting, bodies: impl IntoIterator<Item = Body>, height: f64, speed: f64) -> Stage {
    let bodies = [floor()].into_iter().chain(bodies);
    let mut stage = setting.stage(bodies, tuned(|config| config.wall_run.enabled = true), [0.0, height, 0.0]);
    stage.hero.add_impulse([speed, 0.0, 0.0]).unwrap();
    stage
}

fn running(setting: Setting, bodies: impl IntoIterator<Item = Body>) -> Stage {
    let mut stage = thrown(setting, bodies, 10.0, 8.0);
    assert_eq!(stage.step(east()).mode_name(), "wall-running");
    stage
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        let mut stage = thrown(setting, [side_wall(50.0)], 10.0, 8.0);
        stage.configure(|config| config.wall_run.enabled = false);
        assert_eq!(stage.step(east()).mode_name(), "falling");
    });
}

#[test]
fn it_speeds_up_along_the_wall_under_a_fifth_of_gravity() {
    everywhere(|setting| {
        let mut stage = thrown(setting, [side_wall(50.0)], 10.0, 4.0);
        stage.run(1.0, east());
        assert_eq!((stage.modes(), stage.base()), (vec!["wall-running"], Some(1)));
        // The turning wall is itself going that way, 0.35 m from the axis.
        let shortfall = 4.0 + if setting.turns { 0.35 * 15f64.to_radians() } else { 0.0 };
        near(stage.at().x, 8.0 - shortfall * shortfall / 20.0, 0.005);
        near_point(stage.at().with_x(0.0), [0.0, 9.0, 0.35 - RADIUS - SKIN], 1e-3);
        near_point(stage.velocity(), [8.0, -2.0, 0.0], 1e-3);
    });
}

#[test]
fn a_running_jump_beside_a_wall_takes_it_above_the_least_height() {
    everywhere(|setting| {
        let mut stage = thrown(setting, [side_wall(50.0)], 0.0, 0.0);
        stage.step(toward(20.0));
        stage.until_mode(toward(20.0).jumping(true), "wall-running");
        near(stage.at().y, 0.5 + 3.0 * setting.dt(), 3.0 * setting.dt() + SKIN);
        near(stage.velocity().y, 2.0 - 2.0 * setting.dt(), 1e-6);
    });
}

#[test]
fn it_needs_speed_height_input_and_a_slow_enough_fall() {
    everywhere(|setting| {
        for (height, velocity, input) in [
            (10.0, [1.9, 0.0, 0.0], east()),
            (0.4, [8.0, 0.0, 0.0], east()),
            (10.0, [8.0, -6.1, 0.0], east()),
            (10.0, [8.0, 0.0, 0.0], idle()),
            (10.0, [8.0, 0.0, 0.0], toward(-40.0)),
            (10.0, [8.0, 0.0, 0.0], toward(180.0)),
        ] {
            let mut stage = thrown(setting, [side_wall(50.0)], height, 0.0);
            stage.hero.add_impulse(velocity).unwrap();
            assert_eq!(stage.step(input).mode_name(), "falling");
        }
    });
}

#[test]
fn it_ends_after_its_time_and_cannot_be_had_again_in_that_fall() {
    everywhere(|setting| {
        let mut stage = running(setting, [side_wall(50.0)]);
        near(stage.until_mode(east(), "falling"), 2.0, 1e-9);
        stage.until_mode(east(), "walking");
        assert_eq!(stage.modes(), ["wall-running", "falling", "walking"]);
    });
}

#[test]
fn it_ends_with_the_wall_and_a_late_jump_still_works() {
    everywhere(|setting| {
        let mut stage = running(setting, [side_wall(4.0)]);
        stage.until_mode(east(), "falling");
        near(stage.at().x, 4.0 + 12.0 * setting.dt(), 4.0 * setting.dt() + 0.02);
        near(stage.velocity().x, 8.0, 0.01);
        assert!(stage.step(east().jumping(true)).has("jumped"));
    });
}

#[test]
fn it_ends_on_the_floor() {
    everywhere(|setting| {
        let mut stage = thrown(setting, [side_wall(50.0)], 1.0, 8.0);
        near(stage.until_mode(east(), "walking"), 1.0, setting.dt() + 0.01);
        assert_eq!(stage.modes(), ["wall-running", "walking"]);
    });
}

#[test]
fn a_wall_ahead_stops_it() {
    everywhere(|setting| {
        let mut stage = running(setting, [side_wall(50.0), wall_at(4.0, 30.0)]);
        stage.until_mode(east(), "falling");
        near(stage.at().x, short_of(4.0), 0.002);
        near(stage.velocity().x, 0.0, 0.01);
    });
}

#[test]
fn a_wall_jump_pushes_off_even_as_the_stick_turns_away() {
    everywhere(|setting| {
        for ticks_early in [0, 2] {
            let mut stage = running(setting, [side_wall(50.0)]);
            stage.run(0.1, east());
            for _ in 0..ticks_early {
                stage.step(toward(-90.0));
            }
            assert!(stage.step(toward(-90.0).jumping(true)).has("jumped"));
            near_point(stage.velocity(), [8.0, 5.0 - 10.0 * setting.dt(), -4.0], 1e-3);
            near_point(stage.hero.velocity() - stage.hero.relative_velocity(), stage.platform_velocity(), 0.1);
            assert_eq!((stage.mode(), stage.base()), ("falling", None));
        }
    });
}

#[test]
fn without_input_it_lets_go_after_the_coyote_time() {
    everywhere(|setting| {
        near(running(setting, [side_wall(50.0)]).until_mode(idle(), "falling"), 0.1 + setting.dt(), 1e-9);
    });
}

#[test]
fn wall_jumps_cross_a_corridor() {
    at_each_rate(|setting| {
        let left_wall = cuboid([100.0, 30.0, 1.0], [0.0, 15.0, -3.0]);
        let mut stage = running(setting, [side_wall(50.0), left_wall]);
        for wall in [2, 1, 2] {
            stage.step(east().jumping(true));
            stage.until_mode(east(), "wall-running");
            assert_eq!(stage.base(), Some(wall));
        }
    });
}

#[test]
fn it_follows_a_round_tower() {
    at_each_rate(|setting| {
        let centre = DVec3::new(0.0, 15.0, 6.35);
        let mut stage = running(setting, [Body::new(Shape::cylinder(6.0, 30.0).unwrap()).at(centre)]);
        while stage.time() < 1.5 {
            let tangent = (stage.at() - centre).cross(DVec3::Y).normalize();
            assert_eq!(stage.step(idle().moving(tangent)).mode_name(), "wall-running");
        }
        near(math::across(stage.at() - centre, DVec3::Y).length(), 6.0 + RADIUS, 0.05);
        near(stage.velocity().with_y(0.0).length(), 8.0, 0.3);
    });
}

#[test]
fn a_railing_is_no_wall() {
    at_each_rate(|setting| {
        let railing = cuboid([50.0, 0.1, 0.1], [0.0, 10.35, 0.4]);
        assert_eq!(thrown(setting, [railing], 10.0, 8.0).step(east()).mode_name(), "falling");
    });
}
