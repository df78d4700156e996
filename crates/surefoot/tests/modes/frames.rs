//! Each move plays the same under another up axis, on a deck at 20 m/s.

use surefoot::config::LedgeGuard;
use surefoot::glam::{DQuat, DVec3};
use surefoot::{Body, Button, Config, Input, Path, Pose, Spawn, Volume, math};

use crate::arena::every_mode;
use crate::stage::*;
use crate::support::*;

/// The modes, and the feet in the level's axes after each input.
fn play(turn: DQuat, velocity: DVec3, scene: &Scene) -> (Vec<&'static str>, Vec<DVec3>) {
    let place = |body: &Body| {
        let pose = Pose::new(DVec3::ZERO, turn) * body.pose_at(0.0);
        let body = body.clone().with_pose(pose);
        if velocity == DVec3::ZERO { body } else { body.along(Path::steady(pose, turn * velocity, [0.0; 3]).unwrap()) }
    };
    let (mut config, up) = (scene.config.clone(), turn * DVec3::Y);
    config.plane = (turn * DVec3::from(config.plane)).into();
    let spawn = Spawn::at([0.0; 3]).with_up(up).facing(math::forward_to_yaw(turn * DVec3::X, up));
    let mut sim = Sim::new(scene.bodies.iter().map(place), config, spawn);
    let places = scene.script.iter().map(|&(seconds, input)| {
        sim.run(seconds, input.moving(turn * input.movement()));
        turn.conjugate() * sim.hero.position() - velocity * sim.time()
    });
    let places = places.collect();
    let mut modes: Vec<_> = sim.trace.iter().map(|sample| sample.mode_name()).collect();
    modes.dedup();
    (modes, places)
}

struct Scene {
    bodies: Vec<Body>,
    config: Config,
    script: Vec<(f64, Input)>,
}

#[track_caller]
fn agrees(bodies: Vec<Body>, change: fn(&mut Config), script: Vec<(f64, Input)>, modes: &str) {
    let mut scene = Scene { bodies, config: every_mode(), script };
    (scene.config.mantle.enabled, scene.config.wall_run.enabled) = (false, false);
    change(&mut scene.config);
    let (expected, places) = play(DQuat::IDENTITY, DVec3::ZERO, &scene);
    assert_eq!(expected.join(" "), modes);
    for degrees in [[0.0, 0.0, 180.0], [37.0, 101.0, 59.0]] {
        let other = play(math::euler(degrees.into()), DVec3::new(-16.0, 12.0, 0.0), &scene);
        assert_eq!(other.0, expected);
        other.1.into_iter().zip(&places).for_each(|(place, &expected)| near_point(place, expected, 0.01));
    }
}

#[test]
fn the_guard_the_lock_and_a_slope_limit() {
    agrees(
        vec![deck(4.0)],
        |c| c.walk.ledge_guard = LedgeGuard::Always,
        vec![(0.8, toward(20.0)), (2.0, toward(20.0))],
        "walking",
    );
    let wall = cuboid([1.0, 4.0, 20.0], [3.0, 2.0, 0.0]).rotated([0.0, 30.0, 0.0]);
    agrees(vec![floor(), wall], |c| c.plane = [0.0, 0.0, 1.0], vec![(2.0, toward(20.0))], "walking");
    agrees(vec![floor(), ramp(30.0, 1.0, 9.0).with_max_slope(20.0)], |_| {}, vec![(1.0, toward(10.0))], "walking");
}

#[test]
fn a_one_way_platform_and_a_heavier_fall() {
    let shelf = cuboid([9.0, 0.1, 9.0], [0.0, 0.9, 0.0]).one_way(true);
    let script = vec![(1.0, idle().jumping(true)), (0.1, hold(Button::DROP)), (1.0, idle())];
    agrees(vec![floor(), shelf], |c| c.jump.fall_gravity_scale = 2.0, script, "falling walking falling walking");
}

#[test]
fn a_hang_and_a_wall_slide() {
    let climb = vec![(0.5, east()), (1.0, east().jumping(true)), (1.0, toward(90.0)), (1.0, idle().jumping(true))];
    agrees(
        vec![floor(), wall_at(1.0, 3.0)],
        |c| c.hang.enabled = true,
        climb,
        "walking falling hanging mantling walking",
    );
    let bounce = vec![(0.5, east()), (0.6, east().jumping(true)), (0.1, east()), (1.5, idle().jumping(true))];
    let modes = "walking falling wall-sliding falling walking";
    agrees(vec![floor(), wall_at(1.0, 9.0)], |c| c.wall_slide.enabled = true, bounce, modes);
}

#[test]
fn a_ladder_a_pool_and_a_gravity_room() {
    let rungs = cuboid([1.0, 3.0, 0.3], [0.85, 1.5, 0.0]).rotated([0.0, -90.0, 0.0]).with_volume(Volume::Ladder);
    let script = vec![(0.7, east()), (1.0, east())];
    agrees(vec![floor(), wall_at(1.0, 3.0), rungs], |_| {}, script, "walking climbing mantling walking");
    let water = cuboid([30.0, 3.0, 30.0], [0.0, 1.5, 0.0]).with_volume(Volume::Water);
    let script = vec![(4.0, idle()), (0.4, idle().jumping(true)), (2.0, idle())];
    agrees(vec![floor(), water], |c| c.swim.jump_speed = 8.0, script, "walking swimming falling swimming");
    let room = cuboid([20.0, 10.0, 20.0], [12.03, 4.0, 0.0]).with_volume(Volume::Up(DVec3::NEG_Y));
    agrees(
        vec![floor(), roof(-9.0, 40.0, 6.0), room],
        |_| {},
        vec![(0.8, east()), (2.0, idle())],
        "walking falling walking",
    );
}
