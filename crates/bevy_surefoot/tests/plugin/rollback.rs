//! A `bevy_ggrs` sync test: every frame is rolled back, played again and compared.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount};
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterTick, StableId};

use crate::rig::*;

type Game = GgrsConfig<Input>;

const FRAMES: u32 = 240;

#[derive(Resource, Default)]
struct Tally {
    mismatches: u32,
    ticks: u32,
}

/// Walks in a small circle, and jumps and crouches now and then.
fn read_inputs(mut commands: Commands, frame: Res<RollbackFrameCount>) {
    let walk = Input::default().in_frame(InputFrame::Facing).moving([0.0, 0.0, -0.3]).turning(3.0);
    let input = walk.jumping(frame.0 % 100 > 90).crouching(frame.0 % 70 < 10);
    commands.insert_resource(LocalInputs::<Game>([(0, input)].into_iter().collect()));
}

fn apply_inputs(inputs: Res<PlayerInputs<Game>>, mut input: Single<&mut CharacterInput>, mut tally: ResMut<Tally>) {
    input.set(inputs[0].0);
    tally.ticks += 1;
}

fn play(check_distance: usize, restores_state: bool) -> (Rig, Entity) {
    let mut rig = Rig::with(|app| {
        app.add_plugins((
            GgrsPlugin::<Game>::default(),
            PhysicsPlugins::new(GgrsSchedule),
            SurefootPlugin::new(GgrsSchedule),
        ))
        .rollback_resource_with_copy::<CharacterTick>()
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Position>()
        .rollback_component_with_copy::<Rotation>()
        .checksum_component::<CharacterState>(|state| {
            BuildHasherDefault::<DefaultHasher>::default().hash_one(state.to_bytes())
        })
        .init_resource::<Tally>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, apply_inputs.before(PhysicsSystems::First))
        .add_observer(|_: On<SyncTestMismatch>, mut tally: ResMut<Tally>| tally.mismatches += 1);
        if restores_state {
            app.rollback_component_with_copy::<CharacterState>();
        }
    });
    rig.spawn((Rollback, StableId(0), RigidBody::Kinematic, Collider::cylinder(8.0, 0.2), AngularVelocity(Vec3::Y)));
    let hero = rig.spawn((Rollback, StableId(1), CharacterController::default(), Transform::from_xyz(2.0, 0.1, 0.0)));
    let session = SessionBuilder::<Game>::new().with_num_players(1).unwrap().with_check_distance(check_distance);
    rig.insert_resource(Session::SyncTest(
        session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap(),
    ));
    rig.run(FRAMES);
    (rig, hero)
}

#[test]
fn a_rider_of_a_turntable_stays_in_sync() {
    let ((rolled, hero), (straight, twin)) = (play(7, true), play(0, true));
    let tally = rolled.world().resource::<Tally>();
    assert_eq!(tally.mismatches, 0);
    assert!(tally.ticks > 7 * FRAMES, "only {} ticks were played", tally.ticks);
    assert_eq!(rolled.state(hero), straight.state(twin));
    assert_eq!((straight.heard("landed").len(), straight.state(twin).base()), (2, Some(0.into())));
}

#[test]
fn the_sync_test_notices_a_state_that_is_not_restored() {
    assert!(play(7, false).0.world().resource::<Tally>().mismatches > 0);
}
