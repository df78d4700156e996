//! Being moved by other characters, after the tick has been wrapped up.

use glam::DVec3;

use super::Motor;
use crate::collision::QueryMask;
use crate::data::{CoreState, Event, GroundKind};
use crate::limits;
use crate::world::Hit;

impl CoreState {
    /// Whether its ground is a body. Others then move it along that ground, and otherwise in any direction.
    #[inline]
    pub(crate) fn is_on_foot(&self) -> bool {
        self.ground.is_some_and(|ground| ground.kind != GroundKind::Character)
    }
}

impl Motor<'_> {
    /// Moves as far as bodies allow, on foot as a walk does, and brings the outcome up to date. The own velocity is
    /// left alone.
    pub(crate) fn displace(&mut self, displacement: DVec3) {
        let (was_on_foot, velocity) = (self.state.is_on_foot(), self.state.velocity);
        let mut left = self.bounded(self.in_plane(displacement), limits::MOVE);
        self.take_back_floor();
        if was_on_foot {
            left *= 1.0 - self.walk(left).fraction;
            self.state.velocity = velocity;
        }
        self.slide_position(left, QueryMask::BODIES);
        if was_on_foot {
            self.choose_base();
        }
        self.track_volumes();
        self.tidy();
        self.report_ground(was_on_foot);
        self.outcome.to = self.state.placement();
    }

    /// Lets go of a head that is no longer underfoot.
    pub(crate) fn lose_ground(&mut self) {
        self.take_back_floor();
        self.leave_ground();
        self.choose_base();
        self.tidy();
        self.outcome.emit(Event::LeftGround);
    }

    /// Lists another character in the outcome.
    pub(crate) fn note_late_contact(&mut self, hit: &Hit) {
        self.take_back_floor();
        self.note_contact(hit);
        self.outcome.contacts.extend(self.state.ground());
    }

    /// The metres that are free of bodies along a motion, or `None` if all of it is.
    pub(crate) fn room_toward(&mut self, motion: DVec3) -> Option<f64> {
        let length = Some(motion.length()).filter(|&length| length > 0.0)?;
        Some(self.query.cast(self.state.capsule(), motion, QueryMask::BODIES)?.fraction * length)
    }

    /// The floor is the outcome's last contact, and must stay so.
    fn take_back_floor(&mut self) {
        if self.state.is_grounded() {
            self.outcome.contacts.pop();
        }
    }
}
