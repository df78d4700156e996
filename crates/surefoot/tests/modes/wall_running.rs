use surefoot::config::CharacterShape;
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

#[test]
fn it_keeps_its_speed_over_panels_that_are_out_of_line_apart_or_bent() {
    at_each_rate(|setting| {
        for (proud, gap, bend) in [
            (0.002, 0.0, 0.0),
            (0.03, 0.0, 0.0),
            (0.0, 0.05, 0.0),
            (0.0, 0.0, 5.0),
            (0.002, 0.0, 25.0),
            (0.0, 0.0, -25.0),
        ] {
            let mut joint = DVec3::new(-1.0, 15.0, 0.35);
            let panels = (0..4).map(|number| {
                let degrees = bend * f64::from(number);
                let along = toward(degrees).movement().normalize();
                let behind = along.cross(DVec3::Y) * (0.1 - proud * f64::from(number % 2));
                joint += along * 3.03;
                cuboid([3.03 - gap, 30.0, 0.2], (joint - along * 1.515 + behind).into()).rotated([0.0, -degrees, 0.0])
            });
            let mut stage = running(setting, panels);
            while stage.time() < 1.2 {
                let ahead = stage.velocity().with_y(0.0).normalize();
                let sample = stage.step(idle().moving(ahead));
                assert_eq!(sample.mode_name(), "wall-running", "{proud} {gap} {bend}");
                near(sample.velocity().with_y(0.0).length(), 8.0, 0.01);
            }
        }
    });
}

#[test]
fn jumps_off_one_wall_go_no_higher_than_the_first_even_on_a_lift() {
    at_each_rate(|setting| {
        for lift in [0.0, 6.0, -6.0] {
            let wall = moving(cuboid([400.0, 200.0, 1.0], [0.0, 0.0, 0.85]), [0.0, lift, 0.0], 0.0);
            let config = tuned(|config| (config.wall_run.enabled, config.air.acceleration) = (true, 40.0));
            let mut stage = setting.stage([wall], config, [0.0; 3]);
            stage.hero.set_velocity([8.0, lift, 0.0]).unwrap();
            stage.step(east());
            for _ in 0..40 {
                stage.run(0.1, toward(40.0).sprinting(true).jumping(true));
                stage.run(0.1, toward(40.0).sprinting(true));
            }
            assert!(stage.trace.events("jumped").len() > 8);
            // The first jump's 1.25 m, and what a run adds by rising at 2 m/s under a fifth of gravity.
            assert!(stage.trace.most(|sample| sample.position().y - lift * sample.time) < 1.25 + 1.0);
        }
    });
}

#[test]
fn the_two_walls_of_a_corridor_can_be_climbed() {
    at_each_rate(|setting| {
        let mut stage = running(setting, [side_wall(50.0), cuboid([100.0, 30.0, 1.0], [0.0, 15.0, -2.4])]);
        for _ in 0..4 {
            stage.step(east().jumping(true));
            stage.until_mode(east(), "wall-running");
        }
        assert!(stage.at().y > 14.0);
    });
}

#[test]
fn a_box_runs_past_the_joints_of_a_wall_that_its_corner_touches() {
    for (slant, start) in
        [15.0, 25.0, 65.0, -25.0].into_iter().flat_map(|slant| (0..30).map(move |start| (slant, start)))
    {
        let way = |degrees: f64| toward(degrees).movement().normalize();
        let mut joint = DVec3::Y * 15.0 - way(slant) * (1.0 + 0.004 * f64::from(start)) + way(slant + 90.0) * 0.45;
        let panels = (0..6).map(|number| {
            let degrees = slant + if number % 2 == 1 { -1.0 } else { 0.0 };
            joint += way(degrees) * 2.03;
            let middle = joint - way(degrees) * 1.015 + way(degrees + 90.0) * (0.1 - 0.002 * f64::from(number % 2));
            cuboid([2.03, 30.0, 0.2], middle.into()).rotated([0.0, -degrees, 0.0])
        });
        let config = tuned(|config| (config.wall_run.enabled, config.shape) = (true, CharacterShape::Box));
        let mut sim = Sim::new(panels, config, [0.0, 10.0, 0.0]);
        sim.hero.add_impulse(way(slant) * 8.0).unwrap();
        let run = sim.run(1.2, toward(slant + 10.0));
        assert!(run.iter().all(|sample| sample.mode_name() == "wall-running"), "{slant} {start}");
    }
}
