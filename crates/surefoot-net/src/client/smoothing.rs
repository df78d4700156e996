//! What is left of corrections: from where things are to where they are drawn. It fades, and changes no prediction.

use std::collections::BTreeMap;

use surefoot::glam::DVec3;
use surefoot::{BodyId, Placement, Pose, Tick, World, math};

use crate::history::ancestry;

pub(super) fn moved(mut placement: Placement, pose: Option<Pose>) -> Placement {
    if let Some(pose) = pose {
        placement.position = pose.point_to_world(placement.position);
        (placement.forward, placement.up) = (pose.rotation * placement.forward, pose.rotation * placement.up);
    }
    placement
}

/// A character's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Offset {
    pub position: DVec3,
    /// In degrees, to the left.
    pub yaw: f64,
}

impl Offset {
    /// Keeps a share of it. One of more than `snap` metres shrinks no faster than one of that length.
    pub fn fade(&mut self, kept: f64, snap: f64) {
        let length = self.position.length();
        let share = if length > snap && kept > 0.0 { 1.0 - (1.0 - kept) * snap / length } else { kept };
        (self.position, self.yaw) = (self.position * share, self.yaw * kept);
    }

    /// Keeps the character where it was drawn, unless it has moved by more than `snap` metres.
    pub fn absorb(&mut self, from: &Placement, to: &Placement, snap: f64) {
        // The feet jump to the other end when gravity flips, but the middle stays.
        let shift = from.position - to.position + (from.up - to.up) * (to.height / 2.0);
        self.position += shift;
        self.yaw += math::atan2(to.forward.cross(from.forward).dot(to.up), to.forward.dot(from.forward));
        if shift.length() > snap || snap == 0.0 {
            *self = Self::default();
        }
    }

    pub fn applied_to(&self, mut placement: Placement) -> Placement {
        placement.position += self.position;
        placement.forward = math::turn(placement.up, self.yaw) * placement.forward;
        placement
    }

    pub fn is_spent(&self) -> bool {
        self.position.length() < 1e-5 && self.yaw.abs() < 1e-3
    }
}

/// Those of bodies, each in its own frame. Children and riders are drawn to match.
#[derive(Debug, Default)]
pub(super) struct BodyOffsets {
    offsets: BTreeMap<BodyId, Pose>,
    /// Where the bodies that this step is rewriting were, on their parents, or `None` for one that jumps.
    noted: BTreeMap<BodyId, Option<Pose>>,
}

/// Where a body is on its parent when the world's newest tick starts.
fn local_start(id: BodyId, world: &dyn World) -> Option<Pose> {
    // A body that jumps in that tick would give the pose after the jump.
    let last =
        Some(world.now().numbered(world.now().number().saturating_sub(1))).filter(|&it| world.check(it).is_ok())?;
    let view = world.body(id, last)?;
    let parent = view.body.parent().and_then(|parent| world.body(parent, last));
    Some(parent.map_or(view.end, |parent| parent.end.inverse() * view.end))
}

impl BodyOffsets {
    /// Call it before a body's past is rewritten, and again if that made it jump.
    pub fn note(&mut self, id: BodyId, world: &dyn World, is_jump: bool) {
        let noted = self.noted.entry(id).or_insert_with(|| local_start(id, world));
        *noted = noted.filter(|_| !is_jump);
    }

    /// Keeps the noted bodies where they were drawn, unless they are now much more than `snap` metres from there.
    pub fn absorb(&mut self, world: &dyn World, snap: f64) {
        for (id, before) in std::mem::take(&mut self.noted) {
            let (Some(before), Some(after), Some(view)) = (before, local_start(id, world), world.body(id, world.now()))
            else {
                self.offsets.remove(&id);
                continue;
            };
            if after == before {
                continue;
            }
            let offset = after.inverse() * before * self.offsets.remove(&id).unwrap_or_default();
            // A long ship's bow moves far in a small turn, and snapping it would jolt everyone aboard.
            let reach = view.body.shape().bounds().size().length() / 2.0;
            if offset.position.length() <= snap.max(reach.min(4.0 * snap)) {
                self.offsets.insert(id, offset);
            }
        }
    }

    pub fn fade(&mut self, kept: f64) {
        self.offsets.retain(|_, offset| {
            *offset = Pose::IDENTITY.lerp(offset, kept);
            offset.position.length() > 1e-7 || offset.rotation.xyz().length() > 1e-10
        });
    }

    /// What takes things on `body` from where they are at the end of `tick` to where they are drawn.
    pub fn shift(&self, body: Option<BodyId>, world: &dyn World, tick: Tick) -> Option<Pose> {
        let shifts = ancestry(body.filter(|_| !self.offsets.is_empty()), world, tick).filter_map(|id| {
            let (offset, pose) = (self.offsets.get(&id)?, world.body(id, tick)?.end);
            Some(pose * *offset * pose.inverse())
        });
        shifts.reduce(|below, above| above * below)
    }
}
