//! Bases of every kind.

use rapier3d::prelude::*;
use surefoot::{Input, Tick};

use crate::game::*;

/// Stands for four seconds, and checks on every tick that the feet have kept their place on the collider.
fn ride(game: &mut Game, deck: ColliderHandle, mut drive: impl FnMut(&mut PhysicsWorld, f32)) {
    let (place, start) = (game.feet_on(deck), game.hero.position());
    for tick in 1..=240 {
        drive(&mut game.physics, tick as f32 * DT as f32);
        game.step(Input::default());
        assert_eq!(game.hero.base(), Some(game.world.id(deck)), "tick {tick}");
        let slip = game.feet_on(deck) - place;
        assert!(slip.length() < 1e-3, "slipped by {slip} on tick {tick}");
    }
    assert!(game.hero.position().distance(start) > 1.0, "the base went nowhere");
}

fn deck() -> ColliderBuilder {
    ColliderBuilder::cuboid(3.0, 0.5, 3.0)
}

fn wandering(seconds: f32) -> Pose {
    Pose::new(Vector::new(2.0 * seconds, (3.0 * seconds).sin(), 0.0), Vector::Y * seconds)
}

#[test]
fn a_velocity_based_body_carries_down_and_around() {
    let mut physics = PhysicsWorld::new();
    let body = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::new(1.0, -6.0, 0.0)).angvel(Vector::Y);
    let (_, deck) = physics.insert(body, deck());
    ride(&mut Game::new(physics, [2.0, 0.5, 0.0]), deck, |_, _| {});
}

#[test]
fn an_offset_collider_of_a_position_based_body_carries() {
    let mut physics = PhysicsWorld::new();
    let (body, deck) =
        physics.insert(RigidBodyBuilder::kinematic_position_based(), deck().translation(Vector::X * 5.0));
    let drive =
        |physics: &mut PhysicsWorld, seconds| physics.bodies[body].set_next_kinematic_position(wandering(seconds));
    ride(&mut Game::new(physics, [6.0, 0.5, 0.0]), deck, drive);
}

#[test]
fn a_collider_without_a_body_carries() {
    let mut physics = PhysicsWorld::new();
    let deck = physics.colliders.insert(deck());
    let drive = |physics: &mut PhysicsWorld, seconds| physics.colliders[deck].set_position(wandering(seconds));
    ride(&mut Game::new(physics, [2.0, 0.5, 0.0]), deck, drive);
}

#[test]
fn a_truck_carries_without_lag_and_is_not_held_back() {
    let mut physics = on(ice());
    let (truck, bed) = physics.insert(dynamic(0.0, 0.5, 0.0), deck().mass(2000.0));
    physics.insert_collider(
        ColliderBuilder::cuboid(0.1, 1.0, 3.0).translation(Vector::new(-2.0, 1.5, 0.0)).mass(0.0),
        Some(truck),
    );
    physics.bodies[truck].add_force(Vector::X * 10_000.0, true);
    // With its back 5 cm from the tailgate, which the truck covers in less than a tick.
    let mut game = Game::new(physics, [-1.55, 1.0, 0.0]);
    game.wait(10);
    ride(&mut game, bed, |_, _| {});
    assert_near(game.physics.bodies[truck].linvel().x, 5.0 * 250.0 * DT, 0.01);
}

#[test]
fn a_teleported_deck_leaves_its_rider_behind() {
    let mut physics = PhysicsWorld::new();
    let deck = physics.colliders.insert(deck());
    let mut game = Game::new(physics, [0.0, 0.5, 0.0]);
    for (x, is_jump, feet) in [(1.0, true, 0.0), (1.1, false, 0.1)] {
        game.physics.colliders[deck].set_translation(Vector::X * x);
        if is_jump {
            game.world.mark_teleported(deck);
        }
        game.wait(2);
        assert_near(game.hero.position().x, feet, 1e-5);
    }
}

#[test]
fn a_belt_keeps_running_when_its_collider_is_reshaped() {
    let mut physics = PhysicsWorld::new();
    let belt = physics.colliders.insert(floor());
    let mut game = Game::new(physics, [0.0; 3]);
    game.world.adjust(belt, |body| body.with_surface_velocity([2.0, 0.0, 0.0]));
    game.wait(30);
    game.physics.colliders[belt].set_shape(SharedShape::cuboid(9.0, 0.5, 9.0));
    game.wait(30);
    assert_near(game.hero.position().x, 2.0, 1e-6);
}

#[test]
fn a_replay_on_a_dynamic_base_gives_the_same_state() {
    let mut physics = on(ice());
    physics.insert(dynamic(0.0, 0.5, 0.0).linvel(Vector::Z).angvel(Vector::Y), deck().mass(500.0));
    let mut game = Game::new(physics, [-2.0, 1.0, 0.0]);
    game.wait(5);
    let saved = game.hero.state();
    game.play(30, east());
    let first = game.hero.state();
    game.hero.set_state(saved);
    for number in 6..=35 {
        game.hero.step(east(), &game.world, Tick::new(number, DT)).unwrap();
    }
    assert_ne!(first, saved);
    assert_eq!(game.hero.state(), first);
}
