//! What a tick reports. None of it is state.

use arrayvec::ArrayVec;
use glam::{DQuat, DVec3};
use smallvec::SmallVec;

use super::{Contact, Event};
use crate::geometry::{Pose, math};
use crate::world::{BodyId, within_tick};

/// A tick with more events than this allocates.
const USUAL_EVENTS: usize = 8;
const MOST_EVENTS: usize = 32;

/// How the base moved while it carried the character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BaseMotion {
    /// The base.
    pub body: BodyId,
    /// Its pose at the start of the tick.
    pub start: Pose,
    /// Its pose at the end. For a belt, where its surface went.
    pub end: Pose,
}

impl BaseMotion {
    /// Where a point that was fixed to the base at the start of the tick is now.
    pub fn carry(&self, point: DVec3) -> DVec3 {
        self.end.point_to_world(self.start.point_to_local(point))
    }

    /// How the base turned, in the world's axes.
    pub fn turn(&self) -> DQuat {
        self.end.rotation * self.start.rotation.conjugate()
    }
}

/// A push that the character gave a dynamic body. The game applies it once, and not again in a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// The body.
    pub body: BodyId,
    /// Where it acts, in the world.
    pub point: DVec3,
    /// In newton seconds.
    pub impulse: DVec3,
    /// Whether it answers the body's running into the character. An engine that has a collider for the character works
    /// that out itself, so leave these out there.
    pub is_reaction: bool,
}

/// Where to draw a character.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The feet.
    pub position: DVec3,
    /// The unit direction that it faces.
    pub forward: DVec3,
    /// Its unit up axis.
    pub up: DVec3,
    /// The capsule's height, in metres.
    pub height: f64,
}

impl Placement {
    /// The rotation that takes -Z to `forward` and Y to `up`.
    pub fn rotation(&self) -> DQuat {
        math::arc(DVec3::Y, self.up) * math::turn(DVec3::Y, math::forward_to_yaw(self.forward, self.up))
    }

    fn moved(&self, pose: &Pose) -> Self {
        let (forward, up) = (pose.rotation * self.forward, pose.rotation * self.up);
        Self { position: pose.point_to_world(self.position), forward, up, height: self.height }
    }
}

/// What happened to a character in its last tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub(crate) events: SmallVec<[Event; USUAL_EVENTS]>,
    pub(crate) contacts: ArrayVec<Contact, 8>,
    pub(crate) impulses: ArrayVec<Impulse, 4>,
    pub(crate) stepped: f64,
    pub(crate) base_motion: Option<BaseMotion>,
    pub(crate) from: Placement,
    pub(crate) to: Placement,
}

impl Outcome {
    /// The events, in order. The first 32 are kept.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The floor that the tick ended on, and up to seven walls and ceilings that stopped or pushed the character.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// What the character's pushing, weight and being hit give to bodies that [have a mass](crate::Body::with_mass).
    pub fn impulses(&self) -> &[Impulse] {
        &self.impulses
    }

    /// How far steps lifted the feet in this tick, in metres, apart from the ground's slope. Negative is down.
    pub fn stepped(&self) -> f64 {
        self.stepped
    }

    /// How the base moved, if one carried the character.
    pub fn base_motion(&self) -> Option<&BaseMotion> {
        self.base_motion.as_ref()
    }

    /// Where to draw the character a `fraction` of the way through the tick, from 0 to 1.
    ///
    /// This is worked out in the base's frame, so a rider keeps its place on a platform that is drawn at
    /// `start.lerp(&end, fraction)`. A teleport is not smeared.
    pub fn interpolate(&self, fraction: f64) -> Placement {
        let fraction = within_tick(fraction);
        let (start, end) = self.base_motion.map_or((Pose::IDENTITY, Pose::IDENTITY), |base| (base.start, base.end));
        let (from, to) = (self.from.moved(&start.inverse()), self.to.moved(&end.inverse()));
        let between = |from: DVec3, to: DVec3| from + (to - from) * fraction;
        let (axis, height) = (between(from.up, to.up), from.height + (to.height - from.height) * fraction);
        let up = axis.normalize_or(to.up);
        let local = Placement {
            // It is the middle that goes straight, since the feet jump to the other end when gravity flips.
            position: between(from.position, to.position) + (axis - up) * (height / 2.0),
            forward: between(from.forward, to.forward).normalize_or(to.forward),
            up,
            height,
        };
        local.moved(&start.lerp(&end, fraction))
    }

    #[inline]
    pub(crate) fn restart(&mut self, from: Placement) {
        self.events.clear();
        self.contacts.clear();
        self.impulses.clear();
        (self.stepped, self.base_motion, self.from, self.to) = (0.0, None, from, from);
    }

    #[inline]
    pub(crate) fn emit(&mut self, event: Event) {
        if self.events.len() < MOST_EVENTS && (event != Event::CutShort || !self.events.contains(&event)) {
            self.events.push(event);
        }
    }
}
