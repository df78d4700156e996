//! Shapes, layers, sensors, and colliders that change.

use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{StableId, Unwatched};
use surefoot::{BodyId, Filter, Queries};

use crate::rig::*;

fn top(rig: &Rig, x: f32, z: f32) -> Option<f32> {
    let world = rig.world().resource::<CharacterWorld>();
    let hit = world.cast_ray([x.into(), 20.0, z.into()], [0.0, -40.0, 0.0], Filter::default(), world.tick());
    hit.unwrap().map(|hit| hit.point.y as f32)
}

#[test]
fn every_shape_has_the_surface_that_avian_gives_it() {
    let corners = vec![Vec3::new(-2.0, 0.0, -2.0), Vec3::new(2.0, 1.0, -2.0), Vec3::new(0.0, 0.5, 2.0)];
    let heights = (0..4).map(|row| (0..4).map(|column| ((row * 7 + column * 3) % 5) as f32 * 0.2).collect()).collect();
    let parts =
        vec![(Vec3::X, Quat::from_rotation_z(0.3), deck()), (Vec3::NEG_X, Quat::IDENTITY, Collider::sphere(1.0))];
    let shapes = [
        Collider::sphere(1.5),
        Collider::cuboid(2.0, 1.0, 3.0),
        Collider::round_cuboid(1.5, 1.0, 1.5, 0.5),
        Collider::capsule(1.0, 2.0),
        Collider::cylinder(1.5, 1.0),
        Collider::cone(1.5, 1.0),
        Collider::half_space(Vec3::new(0.6, 0.8, 0.0)),
        Collider::triangle(corners[0], corners[1], corners[2]),
        Collider::trimesh(corners.clone(), vec![[0, 1, 2]]),
        Collider::convex_hull([corners, vec![Vec3::Y * 2.0]].concat()).unwrap(),
        Collider::heightfield(heights, Vec3::new(5.0, 1.0, 4.0)),
        Collider::voxels(Vec3::ONE, &[IVec3::ZERO, IVec3::NEG_X, IVec3::new(0, 1, -1)]),
        Collider::compound(parts),
    ];
    let (mut rig, pose) = (Rig::new(), Transform::from_xyz(0.1, 1.0, 0.0).with_rotation(Quat::from_rotation_x(0.2)));
    let entity = rig.spawn((RigidBody::Static, pose));
    for shape in shapes {
        rig.entity(entity).insert(shape.clone());
        rig.update();
        let mut hits = 0;
        for (x, z) in (-4..4).flat_map(|x| (-4..4).map(move |z| (x as f32 * 0.35 + 0.05, z as f32 * 0.35 + 0.11))) {
            let wanted =
                shape.cast_ray(pose.translation, pose.rotation, Vec3::new(x, 20.0, z), Vec3::NEG_Y, 40.0, true);
            let found = top(&rig, x, z);
            let gap = wanted.zip(found).map(|((distance, normal), found)| ((20.0 - distance - found) * normal.y).abs());
            assert!(
                gap.map_or(wanted.is_none() && found.is_none(), |gap| gap < 3e-3),
                "{shape:?} at {x}, {z}: {found:?}, not {wanted:?}"
            );
            hits += u32::from(found.is_some());
        }
        assert!(hits > 10, "{shape:?}");
    }
}

#[test]
fn changes_are_seen_even_after_frames_with_no_tick() {
    let mut rig = Rig::new();
    rig.set_frame_rate(600.0);
    let block = rig.spawn((RigidBody::Static, Collider::cuboid(2.0, 2.0, 2.0)));
    type Change = fn(&mut EntityWorldMut);
    let changes: [(Change, Option<f32>); 9] = [
        (|_| {}, Some(1.0)),
        (|block| _ = block.insert(Transform::from_scale(Vec3::new(1.0, 3.0, 1.0))), Some(3.0)),
        (|block| _ = block.insert(ColliderDisabled), None),
        (|block| _ = block.remove::<ColliderDisabled>(), Some(3.0)),
        (|block| _ = block.insert(Sensor), None),
        (|block| _ = block.remove::<Sensor>(), Some(3.0)),
        (|block| _ = block.insert(Disabled), None),
        (|block| _ = block.remove::<Disabled>(), Some(3.0)),
        (|block| _ = block.remove::<Collider>(), None),
    ];
    for (index, (change, wanted)) in changes.into_iter().enumerate() {
        change(&mut rig.entity(block));
        rig.run(11);
        assert_eq!(top(&rig, 0.2, 0.1).map(|height| height.round()), wanted, "change {index}");
    }
}

#[test]
fn a_despawned_floor_drops_its_rider_and_frees_its_id() {
    let mut rig = Rig::new();
    let floor = rig.spawn((deck(), StableId(7)));
    let hero = rig.hero([0.0, 0.1, 0.0]);
    assert_eq!(rig.state(hero).base(), Some(BodyId(7)));
    rig.entity(floor).despawn();
    let lower = rig.spawn((deck(), StableId(7), Transform::from_xyz(0.0, -1.0, 0.0)));
    let rival = rig.spawn((deck(), StableId(u32::MAX), Transform::from_xyz(9.0, 0.0, 0.0)));
    rig.run(40);
    assert_eq!((rig.state(hero).base(), rig.base(hero)), (Some(BodyId(7)), Some(lower)));
    assert_rests_at(rig.feet(hero).y, -0.9);
    assert!(rig.world().resource::<CharacterWorld>().id(rival).is_some() && top(&rig, 9.0, 0.1).is_some());
}

#[test]
fn layers_must_agree_both_ways() {
    for (layers, is_blocked) in [((2, 1), true), ((2, 2), false), ((4, 1), false)] {
        let mut rig = Rig::new();
        rig.floor();
        let layers = CollisionLayers::from_bits(layers.0, layers.1);
        rig.spawn((Collider::cuboid(1.0, 9.0, 9.0), layers, Transform::from_xyz(2.0, 0.0, 0.0)));
        let hero = rig.hero([0.0; 3]);
        rig.edit::<CharacterController>(hero).config.collision.mask = surefoot::Layers::from_bits(3);
        rig.walk(hero, Vec3::X, 60);
        assert_eq!(rig.feet(hero).x < 1.5, is_blocked, "{layers:?}");
    }
}

#[test]
fn a_sensor_reports_entering_and_leaving() {
    let mut rig = Rig::new();
    rig.floor();
    let gate = rig.spawn((Collider::cuboid(1.0, 9.0, 9.0), Sensor, Transform::from_xyz(2.0, 0.0, 0.0)));
    let hero = rig.hero([0.0; 3]);
    rig.walk(hero, Vec3::X, 60);
    for name in ["entered", "exited"] {
        assert_eq!(
            rig.heard(name).iter().map(|event| (event.entity, event.other)).collect::<Vec<_>>(),
            [(hero, Some(gate))]
        );
    }
}

#[test]
fn a_collider_that_cannot_be_used_is_left_out_until_it_is_mended() {
    let mut rig = Rig::new();
    let block = rig.spawn((deck(), Surface::with_grip(f64::NAN)));
    rig.run(2);
    assert_eq!(top(&rig, 0.2, 0.1), None);
    rig.edit::<Surface>(block).grip = 0.5;
    rig.update();
    assert_near(top(&rig, 0.2, 0.1).unwrap(), 0.1, 1e-6);
}

#[test]
fn a_shield_does_not_block_its_bearer() {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    rig.spawn((ChildOf(hero), Collider::cuboid(0.2, 1.0, 1.0), Transform::from_xyz(0.3, 1.0, 0.0)));
    rig.walk(hero, Vec3::X, 60);
    // 5 m/s for a second, less half of the eighth of a second that reaching that speed takes.
    assert_near(rig.feet(hero).x, 5.0 - 0.3125, 0.05);
}

/// The height of Avian's own surface.
fn avians_top(rig: &mut Rig, x: f32, z: f32) -> Option<f32> {
    let cast = move |rays: SpatialQuery| rays.cast_ray(Vec3::new(x, 20.0, z), Dir3::NEG_Y, 40.0, true, &default());
    rig.world_mut().run_system_once(cast).unwrap().map(|hit| 20.0 - hit.distance)
}

#[test]
fn scaled_colliders_have_the_surface_that_avian_gives_them() {
    let corners = vec![Vec3::new(-1.0, 0.0, -2.0), Vec3::new(2.0, 1.0, -2.0), Vec3::new(0.0, 0.5, 2.0)];
    let leaning = vec![(Vec3::X * 0.3, Quat::from_rotation_z(0.5), Collider::cuboid(2.0, 0.4, 2.0))];
    let mut faults = Vec::new();
    for (shape, scale) in [
        (Collider::round_cuboid(1.0, 1.0, 1.0, 0.1), Vec3::splat(10.0)),
        (Collider::compound(leaning), Vec3::new(1.0, 3.0, 1.0)),
        (Collider::trimesh(corners, vec![[0, 1, 2]]), Vec3::new(-1.0, 1.0, 1.0)),
        (Collider::sphere(1.0), Vec3::new(3.0, 1.0, 2.0)),
    ] {
        let mut rig = Rig::new();
        rig.spawn((RigidBody::Static, shape.clone(), Transform::from_scale(scale)));
        rig.run(2);
        let mut hits = 0;
        for (x, z) in (-3..3).flat_map(|x| (-3..3).map(move |z| (x as f32 * 0.35 + 0.05, z as f32 * 0.35 + 0.11))) {
            match (avians_top(&mut rig, x, z), top(&rig, x, z)) {
                (None, None) => {}
                (Some(wanted), Some(found)) if (wanted - found).abs() < 5e-3 => hits += 1,
                differing => faults.push((shape.shape().shape_type(), differing)),
            }
        }
        assert!(hits > 10 || !faults.is_empty());
    }
    faults.dedup_by_key(|(kind, _)| *kind);
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_sensor_of_voxels_is_solid_all_through() {
    let mut rig = Rig::new();
    rig.floor();
    let cells: Vec<_> = (0..64).map(|index| IVec3::new(index % 4 + 1, index / 4 % 4 - 1, index / 16 - 2)).collect();
    rig.spawn((Collider::voxels(Vec3::ONE, &cells), Sensor));
    let hero = rig.hero([0.0; 3]);
    for _ in 0..90 {
        rig.walk(hero, Vec3::X, 1);
        let x = rig.feet(hero).x;
        assert_eq!(rig.state(hero).volumes().count() == 1, (0.7..5.3).contains(&x), "at {x}");
    }
}

#[test]
fn a_collider_without_a_body_follows_its_position_and_rotation() {
    let mut rig = Rig::new();
    let platform = rig.spawn((deck(), Transform::default()));
    let hero = rig.hero([1.0, 0.1, 0.0]);
    for tick in 1..=60 {
        rig.edit::<Position>(platform).0 = Vec3::X * tick as f32 * 0.02;
        rig.edit::<Rotation>(platform).0 = Quat::from_rotation_y((tick as f32 * 0.05).to_radians());
        rig.update();
    }
    assert_near(rig.feet(hero).x, 1.2 + 3_f32.to_radians().cos(), 1e-3);
    assert_near(rig.feet(hero).z, -3_f32.to_radians().sin(), 1e-3);
}

#[test]
fn a_disabled_rigid_body_is_solid_to_characters_as_it_is_to_avians_rays() {
    let mut rig = Rig::new();
    rig.spawn((RigidBody::Dynamic, RigidBodyDisabled, deck()));
    rig.run(10);
    assert_near(avians_top(&mut rig, 0.2, 0.1).unwrap(), 0.1, 1e-4);
    assert_near(top(&rig, 0.2, 0.1).unwrap(), 0.1, 1e-4);
}

#[test]
fn a_half_space_reaches_as_far_as_rapiers() {
    let mut rig = Rig::new();
    rig.spawn(Collider::half_space(Vec3::Y));
    rig.run(2);
    assert_eq!([99_000.0, 101_000.0].map(|x| top(&rig, x, 0.1).map(f32::round)), [Some(0.0), None]);
}

#[test]
fn an_unwatched_collider_is_read_when_it_gains_or_loses_a_component_or_its_parent_moves() {
    let mut rig = Rig::new();
    let level = rig.spawn((RigidBody::Static, Transform::from_scale(Vec3::splat(2.0))));
    let block = rig.spawn((Unwatched, Transform::default(), ChildOf(level)));
    type Change<'a> = &'a dyn Fn(&mut Rig);
    let changes: [(Change<'_>, _); 11] = [
        (&|_| {}, None),
        (&|rig| _ = rig.entity(block).insert(Collider::cuboid(1.0, 1.0, 1.0)), Some(1.0)),
        (&|rig| rig.edit::<Transform>(block).translation.y = 1.0, Some(1.0)),
        (&|rig| _ = rig.entity(block).insert(Unwatched), Some(3.0)),
        (&|rig| _ = rig.entity(block).insert(Transform::from_scale(Vec3::splat(2.0))), Some(2.0)),
        (&|rig| rig.edit::<Transform>(level).translation.y = 5.0, Some(7.0)),
        (&|rig| _ = rig.entity(block).insert(ColliderDisabled), None),
        (&|rig| _ = rig.entity(block).remove::<ColliderDisabled>(), Some(7.0)),
        (&|rig| rig.edit::<Transform>(block).translation.y = 1.0, Some(7.0)),
        (&|rig| _ = rig.entity(block).remove::<Unwatched>(), Some(9.0)),
        (&|rig| rig.entity(block).despawn(), None),
    ];
    for (number, (change, height)) in changes.into_iter().enumerate() {
        change(&mut rig);
        rig.run(3);
        assert_eq!(top(&rig, 0.1, 0.2).map(|top| (top * 1e3).round() / 1e3), height, "change {number}");
    }
}
