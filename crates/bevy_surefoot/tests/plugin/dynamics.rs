//! Characters among dynamic bodies.

use avian3d::prelude::*;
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
