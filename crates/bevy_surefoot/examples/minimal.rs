//! A character walks onto a turntable and rides it. It needs no window: `cargo run -p bevy_surefoot --example minimal`.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

fn main() -> AppExit {
    App::new()
        // A game with a window has `DefaultPlugins` here.
        .add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(8))), TransformPlugin))
        .add_plugins((PhysicsPlugins::default(), SurefootPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, finish))
        .add_observer(|event: On<CharacterEvent>| println!("tick {}: {}", event.tick, event.kind.name()))
        .run()
}

fn spawn(mut commands: Commands) {
    commands.spawn((RigidBody::Static, Collider::half_space(Vec3::Y)));
    commands.spawn((
        RigidBody::Kinematic,
        Collider::cylinder(3.0, 0.4),
        AngularVelocity(Vec3::Y),
        Transform::from_xyz(0.0, 0.0, -5.0),
    ));
    commands.spawn((CharacterController::default(), Transform::from_xyz(0.0, 1.0, 0.0)));
}

fn steer(mut input: Single<&mut CharacterInput>, time: Res<Time>) {
    let stick = if time.elapsed_secs() < 0.9 { Vec3::NEG_Z } else { Vec3::ZERO };
    input.set(Input::default().moving(stick.to_surefoot()).in_frame(InputFrame::Facing));
}

fn finish(state: Single<&CharacterState>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if time.elapsed_secs() > 2.0 {
        println!("{} at {:.2}, turned to {:.0}°", state.mode_name(), state.position(), state.yaw());
        exit.write(AppExit::Success);
    }
}
