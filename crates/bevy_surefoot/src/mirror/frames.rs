//! Platforms that move once a frame, as animations do.
//!
//! A tick sees none, one or several such moves, so a rider would leap off with anything from no speed to several
//! times the platform's. Their last two frames are therefore carried on to each tick's own time.

use avian3d::prelude::RigidBody;
use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use surefoot::Pose;

use super::hierarchy::Solid;
use super::{CharacterWorld, Unwatched};
use crate::{CharacterController, ToSurefoot};

#[derive(Clone, Copy)]
struct Sample {
    /// Seconds on the fixed clock.
    time: f64,
    pose: Pose,
}

#[derive(Resource, Default)]
pub(crate) struct FrameMoves {
    /// Any `Transform` that changes after this was not changed by a tick or by interpolation.
    watched_since: ChangeTick,
    /// The last frame and, if it moved then too, the one before.
    samples: EntityHashMap<(Sample, Option<Sample>)>,
}

impl FrameMoves {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.samples.keys().copied()
    }

    pub fn pose_at(&self, entity: Entity, time: f64) -> Option<Pose> {
        let (last, before) = self.samples.get(&entity)?;
        before.map(|before| before.pose.lerp(&last.pose, (time - before.time) / (last.time - before.time)))
    }
}

pub(crate) fn start_watching(mut moves: ResMut<FrameMoves>, ticks: SystemChangeTick) {
    moves.watched_since = ticks.this_run();
}

pub(crate) fn sample(
    mut moves: ResMut<FrameMoves>,
    mut world: ResMut<CharacterWorld>,
    moved: Query<
        (Entity, Ref<Transform>, Option<&RigidBody>),
        (Solid, Changed<Transform>, Without<Unwatched>, Without<CharacterController>),
    >,
    clock: Res<Time<Fixed>>,
    ticks: SystemChangeTick,
) {
    let time = (clock.elapsed() + clock.overstep()).as_secs_f64();
    let mut earlier = std::mem::take(&mut moves.samples);
    for (entity, transform, body) in &moved {
        let is_by_frame = transform.last_changed().is_newer_than(moves.watched_since, ticks.this_run());
        if is_by_frame && !transform.is_added() && !body.is_some_and(RigidBody::is_dynamic) {
            let before = earlier.remove(&entity).map(|(last, _)| last);
            let before = before.filter(|before| before.time < time && !world.cuts.contains(&entity));
            moves.samples.insert(entity, (Sample { time, pose: transform.to_surefoot() }, before));
        }
    }
    // These have stopped, short of where they were expected.
    world.stale.extend(earlier.into_keys());
}
