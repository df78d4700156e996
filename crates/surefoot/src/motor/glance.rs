//! Getting a flat shape past a lip.
//!
//! A capsule glances off a panel that is a few millimetres proud. A flat side meets it squarely and would stop dead, so
//! it is moved that little way aside, and goes on at full speed.

use glam::DVec3;

use super::Motor;
use crate::collision::{ContactPoint, QueryMask};
use crate::geometry::{math, way_past};
use crate::tolerances::{LEAST_LIFT, LIP, LIP_COSINE, SKIN};

impl Motor<'_> {
    /// Moves aside if the last sweep's contact is with a lip, the way past it `is_wanted` and is not back along the
    /// `motion`, and there is room. It gives the move that was made.
    #[inline]
    pub(super) fn glance(
        &mut self,
        contact: &ContactPoint,
        motion: DVec3,
        is_wanted: impl FnOnce(DVec3) -> bool,
    ) -> Option<DVec3> {
        let capsule = self.state.capsule();
        if !contact.on_edge || !capsule.is_flat() {
            return None;
        }
        let way = self.in_plane(way_past(self.query.geometry_of(contact), &capsule.grown(SKIN))?);
        let from = self.state.position;
        let leads_on = |way: &DVec3| way.dot(motion) > -LIP_COSINE * motion.length();
        is_wanted(way.try_normalize().filter(leads_on)?).then(|| self.slide_position(way, QueryMask::ALL))?;
        let made = self.state.position - from;
        if made.dot(way) < LEAST_LIFT * way.length_squared() || self.is_in_slot(motion, way.normalize()) {
            self.move_swept(from);
            return None;
        }
        Some(made)
    }

    /// Whether a move that has gone `aside` meets a lip that would send it back, as in a slot that is just too narrow.
    fn is_in_slot(&mut self, motion: DVec3, aside: DVec3) -> bool {
        let (capsule, onward) = (self.state.capsule(), math::across(motion, aside).normalize_or_zero() * LIP.0);
        let next = self.query.cast(capsule, onward, QueryMask::ALL).filter(|next| next.on_edge);
        next.and_then(|next| way_past(self.query.geometry_of(&next), &capsule.grown(SKIN)))
            .is_some_and(|way| way.dot(aside) < -LIP_COSINE * way.length())
    }
}
