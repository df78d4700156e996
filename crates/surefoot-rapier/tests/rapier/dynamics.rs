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
    for skin in [0.0, 0.05, 0.4] {
        let mut physics = PhysicsWorld::new();
        let body = dynamic(0.0, -0.5, 0.0).gravity_scale(0.0).lock_rotations().linear_damping(4.0);
        let (raft, _) = physics.insert(body, cargo(300.0).contact_skin(skin));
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
}

#[test]
fn a_contact_skin_adds_nothing_to_a_push_and_hides_nothing_from_rays_or_balls() {
    let mut physics = on(floor());
    let (body, _) = physics.insert(dynamic(2.0, 0.55, 0.0), cargo(300.0).contact_skin(0.05));
    let mut game = Game::new(physics, [0.0; 3]);
    game.play(180, east());
    assert_near(game.physics.bodies[body].translation().x, 2.0, 0.01);

    let chest = game.hero.position().as_vec3() + Vector::Y;
    let ray = Ray::new(chest + Vector::Z * 2.0, Vector::NEG_Z);
    let (hit, distance) = game.physics.query_pipeline().cast_ray(&ray, 10.0, true).unwrap();
    assert_eq!(hit, game.proxy.collider());
    assert_near(distance, 1.7, 1e-3);
    // Beside the crate, and then far from it.
    for ticks_away in [0, 60] {
        game.play(ticks_away, Input::default().moving([-1.0, 0.0, 0.0]));
        game.wait(30);
        let from = game.hero.position().as_vec3() + Vector::new(0.0, 1.3, 2.0);
        let thrown = RigidBodyBuilder::dynamic().translation(from).gravity_scale(0.0).linvel(Vector::NEG_Z * 5.0);
        let (ball, _) = game.physics.insert(thrown, ColliderBuilder::ball(0.1).mass(0.5).restitution(1.0));
        game.wait(40);
        assert!(game.physics.bodies[ball].linvel().z > 1.0, "{}", game.physics.bodies[ball].linvel());
    }
    assert_eq!(game.physics.colliders[game.proxy.collider()].solver_groups(), InteractionGroups::all());
}

#[test]
fn a_trampoline_sags_as_far_with_a_proxy_as_without() {
    let [with, without] = [true, false].map(|has_proxy| {
        let rim = (0..81).filter(|place| [place / 9, place % 9].iter().any(|line| line % 8 == 0));
        let cloth = SoftBodyBuilder::cloth(Vector::new(-2.0, 0.0, -2.0), Vector::X * 0.5, Vector::Z * 0.5, 9, 9);
        let mut physics = PhysicsWorld::new();
        physics.insert_soft_body(cloth.mass(50.0).particle_radius(0.1).linear_damping(4.0).pinned_particles(rim));
        let mut game = Game::new(physics, [0.1, 0.0, 0.05]);
        if !has_proxy {
            game.physics.remove_body(game.proxy.body());
        }
        game.wait(180);
        let heights = (0..60).map(|_| {
            game.wait(1);
            game.hero.position().y
        });
        heights.fold([f64::MAX, f64::MIN], |[low, high], y| [low.min(y), high.max(y)])
    });
    assert!((-1.0..-0.01).contains(&without[0]), "{without:?}");
    assert!((0..2).all(|end| (with[end] - without[end]).abs() < 0.01), "{with:?} against {without:?}");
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

/// Where the character ends up, and the velocity of a crate that ran into it at 5 m/s.
fn struck_with_no_proxy(mass: f32) -> (f64, f32) {
    let mut physics = on(ice());
    let (body, _) = physics.insert(dynamic(-2.0, 0.5, 0.0).linvel(Vector::X * 5.0).lock_rotations(), cargo(mass));
    let mut game = Game::new(physics, [0.0; 3]);
    game.physics.remove_body(game.proxy.body());
    game.wait(120);
    (game.hero.position().x, game.physics.bodies[body].linvel().x)
}

#[test]
fn with_no_proxy_a_body_pushes_by_its_mass() {
    let [pebble, truck] = [0.5, 2000.0].map(struck_with_no_proxy);
    assert!(pebble.0 < 0.01 && pebble.1 < 0.01, "{pebble:?}");
    // One collision with 80 kg at 0.18 s, and then 600 N.
    assert_near(truck.1, 5.0 * 2000.0 / 2080.0 - 0.3 * 1.82, 0.05);
}

#[test]
fn with_no_proxy_a_light_body_hardly_bounces_back() {
    for mass in [0.05, 0.5, 5.0, 20.0] {
        // It stops, and is then worked out of the character at 0.5 m/s.
        let speed = struck_with_no_proxy(mass).1;
        assert!((-0.6..0.01).contains(&speed), "{mass} kg leaves at {speed} m/s");
    }
}

#[test]
fn the_proxy_takes_each_shape_and_a_box_does_not_turn_with_the_facing() {
    let mut game = Game::new(on(floor()), [0.0; 3]);
    // Near the rim of the foot, in a corner of the box, and just outside a side and the top.
    let points = [[0.28, 0.02, 0.0], [0.28, 1.78, 0.28], [0.32, 0.9, 0.0], [0.0, 1.82, 0.0]].map(Vector::from);
    for (count, shape) in SHAPES.into_iter().enumerate().cycle().take(4) {
        game.hero.set_config(shaped(shape)).unwrap();
        game.play(2, Input::default().turning(17.0));
        let solid = &game.physics.colliders[game.proxy.collider()];
        let holds = |point| solid.shape().contains_point(solid.position(), game.hero.position().as_vec3() + point);
        assert_eq!(points.map(holds), [count > 0, count > 1, false, false], "{shape:?}");
    }
}

#[test]
fn no_shape_pushes_a_crate_past_the_limit_or_weighs_more() {
    for (shape, skin) in SHAPES.into_iter().flat_map(|shape| [(shape, 0.0), (shape, 0.05)]) {
        let mut physics = on(floor());
        let (heavy, _) = physics.insert(dynamic(2.0, 0.5 + skin, 0.0), cargo(300.0).contact_skin(skin));
        let mut game = Game::with_config(physics, [0.0; 3], shaped(shape));
        game.play(120, east().turning(3.0));
        assert_near(game.physics.bodies[heavy].translation().x, 2.0, 0.03);

        let (mut physics, raft) = (PhysicsWorld::new(), dynamic(0.0, -0.5, 0.0).gravity_scale(0.0).lock_rotations());
        let (raft, _) = physics.insert(raft, cargo(1440.0).contact_skin(skin));
        let mut game = Game::with_config(physics, [0.0; 3], shaped(shape));
        game.wait(60);
        // 80 kg at 18 m/s² on 1,440 kg for a second.
        assert_near(game.physics.bodies[raft].linvel().y, -1.0, 0.05);
    }
}

#[test]
fn a_loose_one_way_plank_is_jumped_through_untouched_and_then_stood_on() {
    for shape in SHAPES {
        let mut physics = on(floor());
        let afloat = dynamic(3.0, 0.7, 0.0).gravity_scale(0.0).lock_rotations();
        let (plank, boards) = physics.insert(afloat, ColliderBuilder::cuboid(1.0, 0.05, 1.0).mass(1440.0));
        let mut game = Game::with_config(physics, [0.0; 3], shaped(shape));
        game.world.adjust(boards, |body| body.one_way(true));
        game.play(36, east());
        game.wait(20);
        game.play(20, Input::default().jumping(true));
        assert_eq!(game.physics.bodies[plank].linvel(), Vector::ZERO, "{shape:?}");
        game.play(30, Input::default().jumping(true));
        assert_eq!(game.hero.base(), Some(game.world.id(boards)));
        assert_eq!(game.physics.colliders[game.proxy.collider()].solver_groups(), InteractionGroups::all());
    }
}
