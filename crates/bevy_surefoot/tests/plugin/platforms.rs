//! Every way of moving a platform carries its rider.

use avian3d::prelude::*;
use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::rig::*;

const START: [f32; 3] = [1.0, 0.1, 0.0];

/// Checks on every frame that the rider is on the ground and is drawn on the same spot of the platform.
#[track_caller]
fn assert_rides(rig: &mut Rig, hero: Entity, platform: Entity, frames: u32) {
    let spot = |rig: &Rig| rig.get::<GlobalTransform>(hero).reparented_to(&rig.get(platform));
    let (first, start) = (spot(rig), rig.feet(hero));
    for frame in 0..frames {
        rig.update();
        assert!(rig.state(hero).is_grounded() && rig.base(hero) == Some(platform), "off it on frame {frame}");
        assert_near(spot(rig).translation.distance(first.translation), 0.0, 1e-3);
        assert_near((*spot(rig).forward()).distance(*first.forward()), 0.0, 1e-3);
    }
    assert!(rig.feet(hero).distance(start) > 0.05, "the platform did not move");
}

fn carry(time: f32) -> Transform {
    Transform::from_xyz(2.0 * time, 0.0, 0.0).with_rotation(Quat::from_rotation_y(time))
}

#[test]
fn by_velocity_drawn_with_or_without_interpolation() {
    for is_interpolated in [false, true] {
        let mut rig = Rig::new();
        let platform = rig.spawn((RigidBody::Kinematic, deck()));
        if is_interpolated {
            rig.entity(platform).insert(TransformInterpolation);
        }
        let hero = rig.hero(START);
        rig.entity(platform).insert((LinearVelocity(Vec3::X * 2.0), AngularVelocity(Vec3::Y)));
        rig.set_frame_rate(144.0);
        assert_rides(&mut rig, hero, platform, 300);
    }
}

#[test]
fn by_transform_with_any_kind_of_body_or_none() {
    for body in [Some(RigidBody::Kinematic), Some(RigidBody::Static), None] {
        let mut rig = Rig::new();
        let platform = rig.spawn(deck());
        body.map(|body| rig.entity(platform).insert(body).id());
        let hero = rig.hero(START);
        rig.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>, mut ticks: Local<f32>| {
            *ticks += 1.0;
            *all.get_mut(platform).unwrap() = carry(*ticks * DT);
        });
        assert_rides(&mut rig, hero, platform, 120);
        assert_near(rig.feet(hero).x, 4.0 + 2_f32.cos(), 1e-3);
    }
}

#[test]
fn as_a_scaled_grandchild_with_no_lag() {
    let mut rig = Rig::new();
    let root = rig.spawn((RigidBody::Kinematic, NoAutoCenterOfMass, Transform::from_scale(Vec3::splat(2.0))));
    let arm = rig.spawn((ChildOf(root), Transform::from_xyz(2.0, 0.0, 0.0)));
    let platform = rig.spawn((ChildOf(arm), deck(), Transform::from_xyz(0.5, 0.0, 0.0)));
    let hero = rig.hero([8.0, 0.2, 0.0]);
    rig.entity(root).insert(AngularVelocity(Vec3::Y));
    assert_rides(&mut rig, hero, platform, 60);
    assert_near(rig.feet(hero).xz().distance(8.0 * Vec2::from_angle(-1.0)), 0.0, 2e-3);
}

#[test]
fn a_lift_that_drops_faster_than_a_fall_keeps_its_rider() {
    let mut rig = Rig::new();
    let platform = rig.spawn((RigidBody::Kinematic, deck()));
    let hero = rig.hero(START);
    for speed in [-12.0, 12.0, -30.0] {
        rig.entity(platform).insert(LinearVelocity(Vec3::Y * speed));
        assert_rides(&mut rig, hero, platform, 30);
    }
    assert_eq!(rig.heard("left-ground"), []);
}

/// A platform that an `AnimationPlayer` moves along X at 2 m/s.
fn animated(frame_rate: f64) -> (Rig, Entity, Entity) {
    let mut rig = Rig::with(|app| {
        app.add_plugins((
            AssetPlugin::default(),
            AnimationPlugin,
            PhysicsPlugins::default(),
            SurefootPlugin::default(),
        ));
    });
    let target = AnimationTargetId::from_name(&Name::new("deck"));
    let curve = AnimatableKeyframeCurve::new([(0.0, Vec3::ZERO), (10.0, Vec3::X * 20.0)]).unwrap();
    let mut clip = AnimationClip::default();
    clip.add_curve_to_target(target, AnimatableCurve::new(animated_field!(Transform::translation), curve));
    let (graph, node) = AnimationGraph::from_clip(rig.world_mut().add_asset(clip));
    let graph = AnimationGraphHandle(rig.world_mut().add_asset(graph));
    let platform = rig.spawn((RigidBody::Kinematic, deck(), target, graph, AnimationPlayer::default()));
    rig.entity(platform).insert(AnimatedBy(platform));
    let hero = rig.hero(START);
    rig.run(2);
    rig.edit::<AnimationPlayer>(platform).play(node);
    rig.set_frame_rate(frame_rate);
    rig.run(6);
    (rig, hero, platform)
}

#[test]
fn by_an_animation_with_its_true_velocity_at_any_frame_rate() {
    for frame_rate in [24.0, 60.0, 144.0] {
        let (mut rig, hero, platform) = animated(frame_rate);
        for _ in 0..10 {
            assert_rides(&mut rig, hero, platform, 7);
            assert_near(rig.state(hero).velocity().x as f32, 2.0, 0.01);
        }
    }
}

#[test]
fn an_animation_that_stops_leaves_the_collider_where_it_is_drawn() {
    let (mut rig, hero, platform) = animated(24.0);
    rig.edit::<AnimationPlayer>(platform).pause_all();
    rig.run(5);
    assert_near(rig.feet(hero).x, rig.get::<Transform>(platform).translation.x + START[0], 1e-4);
}

#[test]
fn a_cut_carries_nobody() {
    let mut rig = Rig::new();
    let platform = rig.spawn((RigidBody::Kinematic, deck()));
    let hero = rig.hero(START);
    rig.edit::<Transform>(platform).translation.x = 50.0;
    rig.world_mut().resource_mut::<CharacterWorld>().cut(platform);
    rig.run(10);
    assert_near(rig.feet(hero).x, START[0], 1e-4);
    assert!(!rig.state(hero).is_grounded());
}

#[test]
fn a_belt_carries_without_moving() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    rig.entity(floor).insert(Surface::belt(Vec3::Z * 3.0));
    let hero = rig.hero([0.0; 3]);
    rig.run(60);
    assert_near(rig.feet(hero).z, 3.0, 1e-3);
}

#[test]
fn a_one_way_platform_is_jumped_onto_and_dropped_through() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    let shelf = rig.spawn((deck(), Transform::from_xyz(0.0, 0.8, 0.0), Surface::one_way()));
    let hero = rig.hero([0.0; 3]);
    rig.run(2);
    for (button, base) in [(surefoot::Button::JUMP, shelf), (surefoot::Button::DROP, floor)] {
        rig.steer(hero, surefoot::Input::default().holding(button, true));
        rig.run(60);
        assert_eq!(rig.base(hero), Some(base));
    }
}
