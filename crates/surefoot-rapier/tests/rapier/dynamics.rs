//! What characters do to Rapier's bodies, and what those see of them.

use rapier3d::prelude::*;
use surefoot::{Config, Input};

use crate::game::*;

fn cargo(mass: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.8, 0.5, 0.8).mass(mass)
}

#[test]
fn a_push_is_no_stronger_than_the_limit() {
    let mut physics = on(ice());
    let (body, _) = physics.insert(dynamic(3.0, 0.5, 0.0), cargo(600.0));
    let mut game = Game::new(physics, [0.0; 3]);
    let mut speed = 0.0;
    for _ in 0..120 {
        game.step(east());
        let before = std::mem::replace(&mut speed, game.physics.bodies[body].linvel().x);
        assert!(f64::from(speed - before) * 600.0 / DT < 600.0 * 1.01, "from {before} to {speed} m/s");
    }
    // 600 N on 600 kg, from the arrival at 0.44 s.
    assert_near(speed, 1.56, 0.1);
}

#[test]
fn friction_decides_which_crates_move() {
    // At a friction of 0.5, 600 N moves up to 122 kg.
    for (mass, moves) in [(2.0, true), (20.0, true), (100.0, true), (150.0, false)] {
        let mut physics = on(floor());
        let (body, _) = physics.insert(dynamic(2.0, 0.5, 0.0), cargo(mass));
        let mut game = Game::new(physics, [0.0; 3]);
        for _ in 0..180 {
            game.step(east());
            let speed = game.physics.bodies[body].linvel().length();
            assert!(speed < 6.0, "{mass} kg was thrown at {speed} m/s");
        }
        let travel = game.physics.bodies[body].translation().x - 2.0;
        assert!(if moves { travel > 2.0 } else { travel.abs() < 0.05 }, "{mass} kg went {travel} m");
    }
}

#[test]
fn a_truck_cannot_be_pushed_from_its_own_bed() {
    let mut physics = on(ice());
    let (truck, _) = physics.insert(dynamic(0.0, 0.5, 0.0), ColliderBuilder::cuboid(3.0, 0.5, 2.0).mass(500.0));
    physics.insert_collider(cargo(100.0).translation(Vector::new(2.0, 1.0, 0.0)), Some(truck));
    let mut game = Game::new(physics, [0.0, 1.0, 0.0]);
    game.play(120, east());
    assert_near(game.hero.position().x, 0.9, 0.05);
    assert_near(game.physics.bodies[truck].linvel().x, 0.0, 0.01);
}

#[test]
fn weight_sinks_a_sprung_raft_by_its_share() {
    const STIFFNESS: f32 = 10_000.0;
    let mut physics = PhysicsWorld::new();
    let body = dynamic(0.0, -0.5, 0.0).gravity_scale(0.0).lock_rotations().linear_damping(4.0);
    let (raft, _) = physics.insert(body, cargo(300.0));
    let mut game = Game::new(physics, [0.0; 3]);
    for _ in 0..400 {
        let raft = &mut game.physics.bodies[raft];
        raft.reset_forces(true);
        raft.add_force(Vector::Y * (-0.5 - raft.translation().y) * STIFFNESS, true);
        game.wait(1);
        assert!(game.hero.is_grounded());
    }
    assert_near(-0.5 - game.physics.bodies[raft].translation().y, 80.0 * 18.0 / f64::from(STIFFNESS), 1e-3);
}

#[test]
fn the_games_own_forces_outlast_the_weight() {
    let mut physics = on(floor());
    let (body, _) = physics.insert(dynamic(0.0, 0.5, 0.0), cargo(300.0));
    let mut game = Game::new(physics, [0.5, 1.0, 0.0]);
    game.physics.bodies[body].add_force(Vector::Y * 0.1, true);
    game.wait(10);
    assert_eq!(game.physics.bodies[body].user_force(), Vector::Y * 0.1);
    assert_eq!(game.physics.bodies[body].user_torque(), Vector::ZERO);

    type Change = fn(&mut RigidBody);
    let changes: [(Change, f64); 2] =
        [(|body| body.add_force(Vector::Y, true), 1.1), (|body| body.reset_forces(true), 0.0)];
    for (change, left) in changes {
        game.world.apply_impulses(game.hero.outcome(), &mut game.physics.bodies);
        assert_near(game.physics.bodies[body].user_force().y, -80.0 * 18.0, 2.0);
        change(&mut game.physics.bodies[body]);
        game.advance().unwrap();
        assert_near(game.physics.bodies[body].user_force().y, left, 1e-3);
    }
}

#[test]
fn a_seesaw_tips_toward_the_character() {
    for side in [-1.0, 1.0] {
        let mut physics = on(floor());
        let hinged = dynamic(0.0, 0.8, 0.0).lock_translations().enabled_rotations(false, false, true);
        let (body, plank) = physics.insert(hinged, ColliderBuilder::cuboid(3.0, 0.1, 1.0).mass(100.0));
        let mut game = Game::new(physics, [2.0 * side, 0.9, 0.0]);
        for tick in 0..120 {
            game.wait(1);
            assert_eq!(game.hero.base(), Some(game.world.id(plank)), "tick {tick}");
        }
        let corner = game.physics.bodies[body].position().transform_point(Vector::new(3.0 * side as f32, -0.1, 0.0));
        assert_near(corner.y, 0.0, 0.02);
        assert_near(game.feet_on(plank).x, 2.0 * side, 0.1);
    }
}

#[test]
fn standing_on_a_light_crate_is_steady() {
    for mass in [0.5, 5.0, 50.0] {
        let mut physics = on(floor());
        physics.insert(dynamic(0.0, 0.3, 0.0), ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(mass));
        let mut game = Game::new(physics, [0.2, 0.6, 0.1]);
        let start = game.hero.position();
        for tick in 0..300 {
            game.wait(1);
            let moved = game.hero.position() - start;
            assert!(game.hero.is_grounded() && moved.length() < 0.01, "{mass} kg, tick {tick}: moved by {moved}");
        }
    }
}

#[test]
fn a_ball_bounces_off_the_proxy() {
    for start in [-2.0, -2.02, -2.04, -2.06] {
        let mut physics = on(floor());
        let thrown = dynamic(start, 1.0, 0.0).gravity_scale(0.0).linvel(Vector::X * 5.0);
        let (ball, _) = physics.insert(thrown, ColliderBuilder::ball(0.2).mass(0.5).restitution(1.0));
        let mut config = Config::default();
        config.collision.push_force = 0.0;
        let mut game = Game::with_config(physics, [0.0; 3], config);
        game.wait(60);
        // The two restitutions average to a half.
        assert_near(game.physics.bodies[ball].linvel().x, -2.5, 0.1);
        assert_near(game.hero.position().x, 0.0, 5.0 * DT);
    }
}

#[test]
fn the_proxy_does_not_brake_a_truck_that_shoves_the_character() {
    let mut physics = on(ice());
    let rolling = dynamic(-3.0, 1.0, 0.0).linvel(Vector::X * 5.0).lock_rotations();
    let (truck, _) = physics.insert(rolling, ColliderBuilder::cuboid(1.0, 1.0, 1.0).mass(2000.0));
    let mut config = Config::default();
    config.collision.push_force = 0.0;
    let mut game = Game::with_config(physics, [0.0; 3], config);
    game.wait(120);
    let truck = &game.physics.bodies[truck];
    // At the most it pays for one collision with 80 kg.
    assert!(truck.linvel().x > 5.0 * 2000.0 / 2081.0, "{}", truck.linvel());
    assert_near(game.hero.position().x, f64::from(truck.translation().x) + 1.3, 0.05);
}

#[test]
fn rays_find_the_character_where_it_is_and_at_its_height() {
    let mut game = Game::new(on(floor()), [0.0; 3]);
    for (input, height) in [(east(), 1.8), (east().crouching(true), 1.0), (Input::default(), 1.8)] {
        game.play(30, input);
        let (physics, capsule) = (&mut game.physics, game.proxy.collider());
        physics.broad_phase.set_aabb(
            &physics.integration_parameters,
            capsule,
            physics.colliders[capsule].compute_aabb(),
        );
        let ray = Ray::new(game.hero.position().as_vec3() + Vector::Y * 3.0, Vector::NEG_Y);
        let (hit, distance) = physics.query_pipeline().cast_ray(&ray, 10.0, true).unwrap();
        assert_eq!(hit, capsule);
        assert_near(distance, 3.0 - height, 1e-3);
    }
}

#[test]
fn rapiers_sensors_see_the_character_if_their_groups_meet() {
    for (filter, is_seen) in [(Group::GROUP_3, true), (Group::GROUP_1, false)] {
        let mut physics = on(floor());
        let groups = InteractionGroups::all().with_filter(filter);
        let sensor = physics.colliders.insert(ColliderBuilder::ball(1.0).sensor(true).collision_groups(groups));
        let mut config = Config::default();
        config.collision.layers = surefoot::Layers::from_numbers([3]).unwrap();
        let mut game = Game::with_config(physics, [0.0; 3], config);
        game.wait(2);
        assert_eq!(game.physics.narrow_phase.intersection_pair(sensor, game.proxy.collider()) == Some(true), is_seen);
    }
}

#[test]
fn a_hit_box_on_the_proxy_blocks_nothing_and_the_proxy_can_be_removed() {
    let mut game = Game::new(on(floor()), [0.0; 3]);
    game.physics
        .insert_collider(ColliderBuilder::ball(0.4).translation(Vector::new(0.5, 1.0, 0.0)), Some(game.proxy.body()));
    game.play(30, east());
    game.physics.remove_body(game.proxy.body());
    game.play(30, east());
    // 5 m/s, less the eighth of a second that it takes to get there.
    assert_near(game.hero.position().x, 5.0 - 5.0 / 16.0, 0.05);
}
