//! Input, events, config, `Transform` and time.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterTick, StableId};
use serde::de::DeserializeSeed;
use serde_json::Value;
use surefoot::config::OnLeave;

use crate::rig::*;

fn standing() -> (Rig, Entity) {
    let mut rig = Rig::new();
    rig.floor();
    let hero = rig.hero([0.0; 3]);
    (rig, hero)
}

#[test]
fn a_walk_is_drawn_evenly_between_ticks() {
    let (mut rig, hero) = standing();
    rig.set_frame_rate(144.0);
    rig.walk(hero, Vec3::X, 60);
    for _ in 0..60 {
        let before = rig.get::<Transform>(hero).translation.x;
        rig.update();
        assert_near(rig.get::<Transform>(hero).translation.x - before, 5.0 / 144.0, 1e-4);
    }
}

#[test]
fn the_frame_rate_changes_no_state() {
    let after_90_ticks = |frame_rate: f64| {
        let (mut rig, hero) = standing();
        rig.set_frame_rate(frame_rate);
        rig.add_systems(FixedUpdate, |mut input: Single<&mut CharacterInput>, tick: Res<CharacterTick>| {
            let wish = Input::default().in_frame(InputFrame::Facing).moving([0.0, 0.0, -1.0]);
            input.set(wish.turning(1.0).jumping(tick.0 % 50 > 20));
        });
        while rig.world().resource::<CharacterTick>().0 < 91 {
            rig.update();
        }
        rig.state(hero)
    };
    assert_eq!(after_90_ticks(19.99), after_90_ticks(144.0));
}

#[test]
fn a_tap_between_ticks_jumps_and_is_reported_both_ways() {
    let (mut rig, hero) = standing();
    rig.set_frame_rate(600.0);
    rig.steer(hero, Input::default().jumping(true));
    rig.update();
    rig.steer(hero, Input::default());
    let (mut cursor, mut read) = (rig.world().resource::<Messages<CharacterEvent>>().get_cursor(), Vec::new());
    for _ in 0..600 {
        rig.update();
        read.extend(cursor.read(rig.world().resource()).copied());
    }
    for name in ["jumped", "landed"] {
        assert_eq!(rig.heard(name).len(), 1);
        assert!(read.contains(&rig.heard(name)[0]));
    }
    assert_eq!(rig.heard("landed")[0].other, rig.base(hero));
}

#[test]
fn editing_the_transform_teleports_and_turns() {
    let (mut rig, hero) = standing();
    rig.set_frame_rate(144.0);
    *rig.edit(hero) = Transform::from_xyz(7.0, 0.0, 3.0).looking_to(Vec3::NEG_X, Vec3::Y);
    for _ in 0..10 {
        rig.update();
        assert_near(rig.get::<Transform>(hero).translation.xz().distance(Vec2::new(7.0, 3.0)), 0.0, 1e-5);
        assert_near(rig.state(hero).yaw() as f32, 90.0, 1e-3);
    }
    rig.edit::<Transform>(hero).translation.x = f32::NAN;
    rig.run(5);
    assert_near(rig.get::<Transform>(hero).translation.x, 7.0, 1e-5);
}

#[test]
fn a_parent_changes_only_the_transform() {
    let mut rig = Rig::new();
    rig.floor();
    let group = rig.spawn(
        Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0)),
    );
    let hero = rig.spawn((CharacterController::default(), ChildOf(group)));
    rig.walk(hero, Vec3::Z, 30);
    rig.walk(hero, Vec3::ZERO, 30);
    assert_near(rig.feet(hero).x, 5.0, 1e-5);
    assert!(rig.feet(hero).z > 2.0);
    assert_near(rig.get::<GlobalTransform>(hero).translation().distance(rig.feet(hero)), 0.0, 1e-5);
}

#[test]
fn characters_block_each_other() {
    let (mut rig, hero) = standing();
    rig.hero([2.0, 0.0, 0.0]);
    rig.walk(hero, Vec3::X, 60);
    assert_near(rig.feet(hero).x, 2.0 - 0.6, 0.03);
}

#[test]
fn pausing_avian_pauses_characters() {
    let (mut rig, hero) = standing();
    rig.set_frame_rate(144.0);
    rig.walk(hero, Vec3::X, 30);
    rig.world_mut().resource_mut::<Time<Physics>>().pause();
    rig.run(10);
    let paused = (rig.state(hero), rig.get::<Transform>(hero));
    for _ in 0..10 {
        rig.update();
        assert_eq!((rig.state(hero), rig.get::<Transform>(hero)), paused);
    }
    rig.world_mut().resource_mut::<Time<Physics>>().unpause();
    rig.run(5);
    assert!(rig.feet(hero).x > paused.1.translation.x + 0.05);
}

#[test]
fn a_saved_state_resumes_in_another_app() {
    let build = || {
        let mut rig = Rig::new();
        rig.spawn((Collider::half_space(Vec3::Y), StableId(1)));
        rig
    };
    let (mut first, mut second) = (build(), build());
    let hero = first.hero([0.0; 3]);
    first.steer(hero, Input::default().moving([1.0, 0.0, 0.0]).jumping(true));
    first.run(20);
    let saved: CharacterState = serde_json::from_str(&serde_json::to_string(&first.state(hero)).unwrap()).unwrap();
    let twin = second.spawn((CharacterController::default(), saved));
    second.update();
    first.walk(hero, Vec3::Z, 60);
    second.walk(twin, Vec3::Z, 60);
    assert_eq!(first.state(hero), second.state(twin));
}

#[test]
fn config_is_edited_through_reflection() {
    let (mut rig, hero) = standing();
    let mut controller = rig.edit::<CharacterController>(hero);
    *controller.path_mut::<f64>("config.walk.speed").unwrap() = 2.0;
    *controller.reflect_path_mut("config.platform.on_leave").unwrap().try_downcast_mut().unwrap() = OnLeave::Nothing;
    assert_eq!(controller.config.platform.on_leave, OnLeave::Nothing);
    rig.walk(hero, Vec3::X, 30);
    assert_near(rig.state(hero).velocity().x as f32, 2.0, 1e-3);
}

#[test]
fn a_controller_survives_a_scene_file() {
    let (rig, controller) = (Rig::new(), CharacterController::new(Preset::Quake));
    let types = rig.world().resource::<AppTypeRegistry>().read();
    let saved = serde_json::to_string(&TypedReflectSerializer::new(&controller, &types)).unwrap();
    let reader = TypedReflectDeserializer::of::<CharacterController>(&types);
    let loaded = reader.deserialize(&mut serde_json::Deserializer::from_str(&saved)).unwrap();
    assert_eq!(CharacterController::from_reflect(&*loaded), Some(controller));
}

#[test]
fn every_setting_is_reflected() {
    fn check(controller: &CharacterController, path: &str, value: &Value) {
        assert!(controller.reflect_path(path).is_ok(), "add `{path}` to src/reflect.rs");
        for (key, inner) in value.as_object().into_iter().flatten() {
            check(controller, &format!("{path}.{key}"), inner);
        }
    }
    check(&CharacterController::default(), "config", &serde_json::to_value(Config::default()).unwrap());
}

#[test]
fn a_bad_config_is_not_used_and_holds_nobody_else_up() {
    let (mut rig, hero) = standing();
    let mut broken = Config::default();
    broken.radius = f64::NAN;
    let unborn = rig.spawn((CharacterController::new(broken.clone()), Transform::from_xyz(0.0, 0.0, 5.0)));
    rig.edit::<CharacterController>(hero).config = broken;
    rig.walk(hero, Vec3::X, 30);
    assert_near(rig.state(hero).velocity().x as f32, 5.0, 1e-3);
    assert!(!rig.entity(unborn).contains::<CharacterState>());
    rig.edit::<CharacterController>(unborn).config.radius = 0.3;
    rig.run(2);
    assert!(rig.state(unborn).is_grounded());
}

#[test]
fn a_smooth_view_turns_over_many_frames_in_a_gravity_room() {
    // The largest turn and the longest move of the middle in one frame, in degrees and metres.
    let jolts = |is_smooth: bool| {
        let (mut rig, hero) = standing();
        if is_smooth {
            rig.entity(hero).insert(bevy_surefoot::SmoothView::default());
        }
        rig.spawn((RigidBody::Static, Collider::cuboid(20.0, 1.0, 20.0), Transform::from_xyz(0.0, 3.5, 0.0)));
        rig.set_frame_rate(144.0);
        rig.run(9);
        let upside_down = Surface::from(Volume::Up(surefoot::glam::DVec3::NEG_Y));
        rig.spawn((Collider::cuboid(20.0, 9.0, 20.0), Sensor, upside_down, Transform::default()));
        let (mut turn, mut travel) = (0.0_f32, 0.0_f32);
        for _ in 0..200 {
            let before = rig.get::<Transform>(hero);
            rig.update();
            let after = rig.get::<Transform>(hero);
            turn = turn.max(before.rotation.angle_between(after.rotation).to_degrees());
            travel = travel.max((before * (Vec3::Y * 0.9)).distance(after * (Vec3::Y * 0.9)));
        }
        assert_near(rig.get::<Transform>(hero).up().y, -1.0, 1e-5);
        assert_rests_at(-rig.get::<Transform>(hero).translation.y, -3.0);
        (turn, travel)
    };
    assert!(jolts(false).0 > 30.0);
    // 240° a second, and a fall of 1.2 m at 18 m/s² that ends at 6.6 m/s.
    let (turn, travel) = jolts(true);
    assert_near(turn, 240.0 / 144.0, 0.1);
    assert_near(travel, 6.6 / 144.0, 0.01);
}
