//! A wrong guess at a replicated body may stop the player, and does no other harm.

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Shape, World};

use crate::rig::*;

const MOVER: BodyId = BodyId(2);

/// A metre cube on the floor, and an idle player at the origin. With `is_backed`, a wall touches the player's back.
fn stage(mass: Option<f64>, is_backed: bool) -> Rig {
    let mut world = floor();
    world
        .insert(MOVER, Body::new(Shape::cuboid([1.0; 3]).unwrap()).at([-12.0, 0.5, 0.0]).posed().with_mass(mass))
        .unwrap();
    if is_backed {
        world.insert(3, Body::new(Shape::cuboid([1.0, 4.0, 9.0]).unwrap()).at([0.81, 2.0, 0.0])).unwrap();
    }
    let mut rig = Rig::new(world);
    rig.server.replicate(MOVER).unwrap();
    rig.join([0.0; 3], link(250, 10, 0.1), idle);
    rig.run_to(0.5);
    rig
}

/// Moves the cube toward +X at `speed` m/s for 4 s, no further than `stop`. Returns the furthest that it was guessed.
fn run(rig: &mut Rig, speed: f64, stop: f64) -> f64 {
    let guess = |step: i32| {
        rig.world.set_pose(MOVER, [(speed * f64::from(step) / 60.0 - 12.0).min(stop), 0.5, 0.0]).unwrap();
        rig.frame();
        let world = &rig.players[0].world;
        world.body(MOVER, world.now()).unwrap().end.position.x
    };
    (1..=240).map(guess).fold(f64::MIN, f64::max)
}

#[test]
fn a_body_that_stops_short_neither_shoves_nor_crushes() {
    for (mass, is_backed) in [(Some(0.5), false), (Some(0.5), true), (None, false), (None, true)] {
        let mut rig = stage(mass, is_backed);
        let furthest = run(&mut rig, 8.0, -0.85);
        assert!(rig.players[0].predicted.values().all(|state| state.position().with_y(0.0) == DVec3::ZERO));
        assert_eq!((rig.players[0].count("crushed"), rig.players[0].client.stats().corrections), ((0, 0), 0));
        assert!(furthest < -0.8, "it was drawn inside the player, at {furthest}");
    }
}

#[test]
fn a_real_push_is_predicted_once_it_is_known_and_a_real_crush_is_told() {
    let mut rig = stage(None, false);
    run(&mut rig, 6.0, 99.0);
    // It arrives 1.87 s after it starts.
    let errors = rig
        .truth
        .range(180..)
        .map(|(tick, truth)| rig.players[0].predicted[tick].position().distance(truth.position()));
    assert!(errors.fold(0.0, f64::max) < 1e-3 && rig.feet(HERO).x > 12.0);

    let mut rig = stage(None, true);
    run(&mut rig, 6.0, -0.6);
    let (given, withdrawn) = rig.players[0].count("crushed");
    assert!(given > 0 && given <= rig.true_count("crushed") && withdrawn == 0);
}

#[test]
fn a_lift_that_stops_under_a_ceiling_crushes_nobody() {
    let mut world = world_of(deck().posed());
    world.insert(3, Body::new(Shape::cuboid([9.0, 1.0, 9.0]).unwrap()).at([0.0, 6.4, 0.0])).unwrap();
    let mut rig = Rig::new(world);
    rig.server.replicate(DECK).unwrap();
    rig.join([0.0; 3], link(250, 10, 0.1), idle);
    rig.run_to(0.5);
    for step in 1..=180 {
        rig.world.set_pose(DECK, [0.0, (f64::from(step) / 30.0).min(4.0) - 0.1, 0.0]).unwrap();
        rig.frame();
    }
    assert_eq!((rig.true_count("crushed"), rig.players[0].count("crushed")), (0, (0, 0)));
    assert!((rig.players[0].drawn().y - 4.01).abs() < 0.011);
}

#[test]
fn a_crate_is_not_guessed_through_a_wall() {
    let mut rig = stage(Some(20.0), false);
    let wall = Body::new(Shape::cuboid([0.2, 4.0, 9.0]).unwrap()).at([-4.0, 2.0, 0.0]);
    [&mut rig.world, &mut rig.players[0].world].into_iter().for_each(|world| world.insert(4, wall.clone()).unwrap());
    assert!((run(&mut rig, 8.0, -4.6) + 4.6).abs() < 1e-3);
}
