//! Which colliders must be read on a tick.
//!
//! Rapier's lists of changes are private to its pipeline. So a collider is *awake*, and read on every tick, until it
//! is found to be fixed. It then *rests* until it is woken: by the game, or by a sweep that finds it changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::math::Pose;
use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, InteractionGroups, RigidBodyHandle, RigidBodySet};

/// All that is read of a fixed collider.
#[derive(Clone, PartialEq)]
struct Reading {
    handle: ColliderHandle,
    /// The shape's address. The mirror holds the shape, so no other can take its place.
    shape: usize,
    /// In its parent's frame, if it has one.
    pose: Pose,
    parent: Option<(RigidBodyHandle, Pose)>,
    groups: InteractionGroups,
    is_sensor: bool,
}

impl Reading {
    /// Nothing for a collider that is disabled or that Rapier may move.
    fn of(handle: ColliderHandle, collider: &Collider, bodies: &RigidBodySet) -> Option<Self> {
        let parent = match collider.parent() {
            Some(parent) => {
                let body = bodies.get(parent).filter(|body| body.is_fixed() && body.is_enabled())?;
                Some((parent, *body.position()))
            }
            None => None,
        };
        (collider.is_enabled() && collider.deformable_mesh_ref().is_none()).then(|| Self {
            handle,
            shape: Arc::as_ptr(&collider.shared_shape().0).addr(),
            pose: *collider.position_wrt_parent().unwrap_or(collider.position()),
            parent,
            groups: collider.collision_groups(),
            is_sensor: collider.is_sensor(),
        })
    }
}

/// Each index of Rapier's set is resting, awake or vacant.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// Whether the game says when a resting collider changes, so that no sweep is needed.
    pub is_told: bool,
    resting: Vec<Option<Reading>>,
    awake: BTreeSet<u32>,
    vacant: BTreeSet<u32>,
}

pub(crate) fn index_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

impl Watch {
    /// The indices that are read on every tick, in rising order.
    pub fn awake(&self) -> impl Iterator<Item = u32> {
        self.awake.iter().copied()
    }

    pub fn wake(&mut self, index: u32) {
        if let Some(reading) = self.resting.get_mut(index as usize) {
            *reading = None;
            self.vacant.remove(&index);
            self.awake.insert(index);
        }
    }

    /// Lets a collider that has just been read rest, if it is fixed.
    pub fn rest(&mut self, handle: ColliderHandle, collider: &Collider, bodies: &RigidBodySet) {
        if let Some(reading) = Reading::of(handle, collider, bodies) {
            self.resting[index_of(handle) as usize] = Some(reading);
            self.awake.remove(&index_of(handle));
        }
    }

    pub fn vacate(&mut self, index: u32) {
        self.awake.remove(&index);
        self.vacant.insert(index);
    }

    /// Wakes what has come, gone or changed. Each place is searched only while the count of colliders is still wrong.
    pub fn find_changes(&mut self, bodies: &RigidBodySet, colliders: &ColliderSet) {
        let is_taken = |index: &u32| colliders.get_unknown_gen(*index).is_some();
        let is_miscounted = |watch: &Self| {
            let gone = watch.awake().filter(|index| !is_taken(index)).count();
            watch.resting.len() - watch.vacant.len() - gone != colliders.len()
        };
        while is_taken(&(self.resting.len() as u32)) {
            self.add(self.resting.len() as u32);
        }
        if !self.is_told || is_miscounted(self) {
            self.awake.extend(self.vacant.extract_if(.., is_taken));
        }
        if !self.is_told || is_miscounted(self) {
            self.sweep(bodies, colliders);
        }
        if is_miscounted(self) {
            let known = self.resting.len() as u32;
            let later = colliders.iter().map(|(handle, _)| index_of(handle)).filter(|&index| index >= known);
            later.for_each(|index| self.add(index));
        }
    }

    fn sweep(&mut self, bodies: &RigidBodySet, colliders: &ColliderSet) {
        for (index, old) in (0..).zip(&mut self.resting).filter(|(_, old)| old.is_some()) {
            let now = colliders.get_unknown_gen(index);
            if now.and_then(|(collider, handle)| Reading::of(handle, collider, bodies)) != *old {
                *old = None;
                self.awake.insert(index);
            }
        }
    }

    /// Takes in an index that is past all those known.
    fn add(&mut self, index: u32) {
        self.vacant.extend(self.resting.len() as u32..index);
        self.resting.resize(index as usize + 1, None);
        self.awake.insert(index);
    }
}
