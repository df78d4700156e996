//! Characters among dynamic bodies.

use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{Hitbox, HitboxOf};

use crate::rig::*;

fn weightless(mass: f32) -> impl Bundle {
    (RigidBody::Dynamic, Mass(mass), GravityScale(0.0), SleepingDisabled)
}

#[test]
fn a_push_has_the_configured_force() {
    let mut rig = Rig::new();
    rig.floor();
    let place = Transform::from_xyz(0.82, 1.1, 0.0);
    let block = rig.spawn((weightless(600.0), LockedAxes::ROTATION_LOCKED, Collider::cuboid(1.0, 2.0, 2.0), place));
    let hero = rig.hero([0.0; 3]);
    rig.walk(hero, Vec3::X, 120);
    // 600 N on 600 kg for 2 s.
    assert_near(rig.get::<LinearVelocity>(block).x, 2.0, 0.2);
}

#[test]
fn a_light_crate_slides_and_a_heavy_one_stays() {
    // Friction of 0.5 holds 4.9 N a kilogram against the push of 600 N.
    for (mass, moves) in [(30.0, true), (400.0, false)] {
        let mut rig = Rig::new();
        rig.floor();
        let place = Transform::from_xyz(2.0, 0.5, 0.0);
        let block = rig.spawn((RigidBody::Dynamic, Mass(mass), Collider::cuboid(2.0, 1.0, 2.0), place));
        let hero = rig.hero([0.0; 3]);
        rig.walk(hero, Vec3::X, 120);
        let travel = rig.get::<Position>(block).x - 2.0;
        assert!(if moves { travel > 2.0 } else { travel < 0.01 }, "{mass} kg went {travel} m");
    }
}

#[test]
fn weight_presses_a_raft_down_and_the_rider_goes_with_it() {
    let mut rig = Rig::new();
    let raft = rig.spawn((weightless(1440.0), LockedAxes::ROTATION_LOCKED, deck()));
    let hero = rig.hero([1.0, 0.1, 0.0]);
    rig.entity(raft).insert(LinearVelocity(Vec3::X * 3.0));
    for _ in 0..60 {
        rig.update();
        let spot = rig.feet(hero) - rig.get::<Position>(raft).0;
        assert_near(spot.x, 1.0, 1e-3);
        assert_rests_at(spot.y, 0.1);
    }
    // 80 kg at 18 m/s² on 1,440 kg for a second.
    assert_near(rig.get::<LinearVelocity>(raft).y, -1.0, 0.05);
}

#[test]
fn a_truck_is_not_driven_by_pushing_its_cab() {
    let mut rig = Rig::new();
    let truck = rig.spawn((weightless(600.0), LockedAxes::ROTATION_LOCKED.lock_translation_y(), deck()));
    rig.spawn((ChildOf(truck), Collider::cuboid(1.0, 2.0, 4.0), Transform::from_xyz(1.5, 1.0, 0.0)));
    let hero = rig.hero([0.0, 0.1, 0.0]);
    rig.walk(hero, Vec3::X, 60);
    assert_near(rig.feet(hero).x, 0.7, GAP);
    assert_near(rig.get::<LinearVelocity>(truck).x, 0.0, 1e-3);
}

#[test]
fn a_light_box_bears_a_character() {
    let mut rig = Rig::new();
    rig.floor();
    let carton = rig.spawn((
        RigidBody::Dynamic,
        Mass(0.05),
        Collider::cuboid(0.6, 0.2, 0.6),
        Transform::from_xyz(0.0, 0.1, 0.0),
    ));
    let hero = rig.hero([0.0, 0.2, 0.0]);
    rig.run(90);
    assert_eq!(rig.base(hero), Some(carton));
    assert_near(rig.feet(hero).distance(Vec3::Y * 0.2), 0.0, 0.03);
}

#[test]
fn a_crate_does_not_creep_under_a_character_near_its_edge() {
    let mut rig = Rig::new();
    rig.floor();
    let place = Transform::from_xyz(0.0, 0.5, 0.0);
    let block = rig.spawn((RigidBody::Dynamic, Mass(50.0), Collider::cuboid(1.0, 1.0, 1.0), place));
    let hero = rig.hero([0.35, 1.0, 0.2]);
    rig.run(300);
    assert_eq!(rig.base(hero), Some(block));
    assert_near(rig.get::<Position>(block).xz().length(), 0.0, 5e-3);
}

#[test]
fn a_seesaw_tips_toward_its_rider() {
    for side in [-1.0, 1.0] {
        let mut rig = Rig::new();
        let hinge = LockedAxes::TRANSLATION_LOCKED.lock_rotation_x().lock_rotation_y();
        let plank = rig.spawn((RigidBody::Dynamic, deck(), hinge));
        rig.entity(plank).insert(ColliderDensity(1000.0));
        let hero = rig.hero([1.5 * side, 0.1, 0.0]);
        rig.run(40);
        assert!((rig.get::<Rotation>(plank).0 * Vec3::X).y * side < -0.05);
        assert_eq!((rig.base(hero), rig.heard("left-ground").len()), (Some(plank), 0));
    }
}

#[test]
fn a_ball_is_stopped_and_a_truck_is_not() {
    for (mass, speeds) in [(1.0, -1.0..0.5), (20_000.0, 2.0..3.01)] {
        let mut rig = Rig::new();
        rig.floor();
        let hero = rig.hero([0.0; 3]);
        let thrown =
            (Collider::cuboid(0.5, 0.5, 3.0), Transform::from_xyz(-1.0, 1.0, 0.0), LinearVelocity(Vec3::X * 3.0));
        let body = rig.spawn((weightless(mass), LockedAxes::ROTATION_LOCKED, thrown));
        rig.run(45);
        let speed = rig.get::<LinearVelocity>(body).x;
        assert!(speeds.contains(&speed), "{mass} kg goes on at {speed} m/s");
        assert_eq!(rig.feet(hero).x > 1.0, mass > 1.0);
    }
}

#[test]
fn rays_find_the_capsule_as_it_walks_crouches_and_goes() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    let look = |rig: &mut Rig, above: Vec3| {
        let cast = move |rays: SpatialQuery, owners: Query<&HitboxOf>| {
            let hit = rays.cast_ray(above.with_y(5.0), Dir3::NEG_Y, 9.0, true, &default())?;
            Some((owners.get(hit.entity).ok()?.0, 5.0 - hit.distance))
        };
        rig.world_mut().run_system_once(cast).unwrap()
    };
    for (is_crouching, height) in [(false, 1.8), (true, 1.0)] {
        rig.steer(hero, Input::default().moving([1.0, 0.0, 0.0]).crouching(is_crouching));
        rig.run(30);
        let feet = rig.feet(hero);
        let (owner, top) = look(&mut rig, feet).unwrap();
        assert_eq!(owner, hero);
        assert_rests_at(top, height);
    }
    let hitbox = rig.world().get::<Hitbox>(hero).unwrap().entity();
    rig.entity(hero).remove::<CharacterController>();
    rig.update();
    assert!(rig.world().get_entity(hitbox).is_err() && !rig.entity(hero).contains::<CharacterState>());
}

/// The character that a ray along -Z meets at chest height.
fn shoot(rig: &mut Rig, x: f32) -> Option<Entity> {
    let cast = move |rays: SpatialQuery, owners: Query<&HitboxOf>| {
        let hit = rays.cast_ray(Vec3::new(x, 1.2, 5.0), Dir3::NEG_Z, 9.0, true, &default())?;
        Some(owners.get(hit.entity).map_or(hit.entity, |owner| owner.0))
    };
    rig.world_mut().run_system_once(cast).unwrap()
}

#[test]
fn rays_meet_the_leading_edge_of_a_sprint_and_the_end_of_a_teleport() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    rig.steer(hero, Input::default().moving([1.0, 0.0, 0.0]).sprinting(true));
    for tick in 0..40 {
        if tick == 30 {
            rig.edit::<CharacterState>(hero).teleport([-20.0, 0.0, 0.0]).unwrap();
        }
        rig.update();
        let x = rig.feet(hero).x;
        assert_eq!([0.29, 0.31].map(|ahead| shoot(&mut rig, x + ahead)), [Some(hero), None], "tick {tick}");
    }
}

#[test]
fn a_disabled_character_has_no_hitbox_until_it_returns() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    rig.run(2);
    rig.entity(hero).insert(Disabled);
    rig.update();
    assert_eq!(shoot(&mut rig, 0.0), None);
    rig.entity(hero).remove::<Disabled>();
    rig.update();
    assert_eq!(shoot(&mut rig, 0.0), Some(hero));
}

#[test]
fn a_collision_margin_adds_nothing_to_a_push_and_hides_nothing_from_rays() {
    for margin in [0.05_f32, 0.15] {
        let mut rig = Rig::new();
        rig.floor();
        let cargo = (Collider::cuboid(1.6, 1.0, 1.6), Mass(300.0), CollisionMargin(margin));
        let cargo = rig.spawn((RigidBody::Dynamic, cargo, Transform::from_xyz(2.0, 0.5 + margin, 0.0)));
        let hero = rig.hero([0.0; 3]);
        rig.walk(hero, Vec3::X, 180);
        assert_near(rig.get::<Position>(cargo).x, 2.0, 0.03);
        let x = rig.feet(hero).x;
        assert_eq!(shoot(&mut rig, x - 0.29), Some(hero));
    }
}

#[test]
fn with_no_hitbox_a_light_body_hardly_bounces_back() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.spawn(CharacterController::default().without_hitbox());
    let thrown = (Transform::from_xyz(-2.0, 1.0, 0.0), LinearVelocity(Vec3::X * 5.0), LockedAxes::ROTATION_LOCKED);
    let block = rig.spawn((weightless(0.5), Collider::cuboid(1.0, 1.0, 1.0), thrown));
    rig.run(60);
    // It stops, and is then worked out of the character at 0.5 m/s.
    assert_near(rig.get::<LinearVelocity>(block).x, -0.3, 0.3);
    assert_near(rig.feet(hero).x, 0.0, 0.01);
}

#[test]
fn the_hitbox_takes_each_shape_and_a_box_does_not_turn_with_the_facing() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    // Near the rim of the foot, in a corner of the box, and just outside a side and the top.
    let points = [[0.28, 0.02, 0.0], [0.28, 1.78, 0.28], [0.32, 0.9, 0.0], [0.0, 1.82, 0.0]].map(Vec3::from);
    for (count, shape) in SHAPES.into_iter().enumerate().cycle().take(4) {
        rig.edit::<CharacterController>(hero).config.shape = shape;
        rig.steer(hero, Input::default().turning(34.0));
        rig.run(3);
        let feet = rig.feet(hero);
        let probe = move |space: SpatialQuery| {
            points.map(|point| !space.point_intersections(feet + point, &default()).is_empty())
        };
        assert_eq!(rig.world_mut().run_system_once(probe).unwrap(), [count > 0, count > 1, false, false], "{shape:?}");
    }
}

#[test]
fn no_shape_pushes_a_crate_past_the_limit_or_weighs_more() {
    for shape in SHAPES {
        let mut rig = Rig::new();
        rig.floor();
        let cargo = (Collider::cuboid(1.6, 1.0, 1.6), Mass(300.0), Transform::from_xyz(2.0, 0.5, 0.0));
        let cargo = rig.spawn((RigidBody::Dynamic, cargo));
        let afloat = Transform::from_xyz(0.0, 9.0, 9.0);
        let raft = rig.spawn((weightless(1440.0), LockedAxes::ROTATION_LOCKED, deck(), afloat));
        let mut controller = CharacterController::default();
        controller.config.shape = shape;
        let pusher = rig.spawn(controller.clone());
        rig.spawn((controller, Transform::from_xyz(0.0, 9.1, 9.0)));
        rig.walk(pusher, Vec3::X, 61);
        assert_near(rig.feet(pusher).x, 0.9, 0.03);
        assert_near(rig.get::<Position>(cargo).x, 2.0, 0.02);
        // 80 kg at 18 m/s² on 1,440 kg for a second.
        assert_near(rig.get::<LinearVelocity>(raft).y, -1.0, 0.05);
    }
}

#[test]
fn a_loose_one_way_plank_is_jumped_through_untouched_and_then_stood_on() {
    let mut rig = Rig::new();
    rig.floor();
    let boards = (Collider::cuboid(2.0, 0.1, 2.0), Surface::one_way(), Transform::from_xyz(3.0, 0.7, 0.0));
    let plank = rig.spawn((weightless(1440.0), LockedAxes::ROTATION_LOCKED, boards));
    let hero = rig.hero([0.0; 3]);
    rig.walk(hero, Vec3::X, 36);
    rig.walk(hero, Vec3::ZERO, 20);
    rig.steer(hero, Input::default().jumping(true));
    rig.run(20);
    assert_eq!(rig.get::<LinearVelocity>(plank).0, Vec3::ZERO);
    rig.run(30);
    assert_eq!(rig.base(hero), Some(plank));
    let hitbox = rig.world().get::<Hitbox>(hero).unwrap().entity();
    assert!(rig.world().get::<Sensor>(hitbox).is_none());
    assert_near(rig.get::<ComputedMass>(hitbox).value(), 80.0, 1e-3);
}
