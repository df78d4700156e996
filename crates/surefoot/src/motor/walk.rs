//! Walking: a move along the ground that climbs steps and keeps to the floor.
//!
//! The move is made in pieces of at most a radius. For each:
//! 1. Make a ground move, stepping up where that is possible, and clip the velocity by the walls that were met.
//! 2. Look for the floor, down to a step below.
//! 3. Stand on it, unless the drop is more than a step or the character is going too fast to roll round an edge.
//! 4. A step that leaves it in the air, short of the top, would only drop it back. The piece is made again without it.
//! 5. Nor is a piece made that heads from a V or a riser up a steep face, from which it would slide back.
//! 6. With no floor, the walk ends and coyote time starts.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::floor::{FloorHit, FloorSearch, Walk};
use super::ground_move::{MOST_WALLS, Wall, Walls};
use super::ground_plane::GroundPlane;
use super::{Motor, Moved};
use crate::collision::{ContactPoint, QueryMask, Rest};
use crate::data::{Event, GroundContact, GroundKind, Timer};
use crate::geometry::{Capsule, HalfSpace, math, nearest_allowed};
use crate::limits;
use crate::tolerances::{
    CLOSE_FLOOR, CURVE_DROP, HEADING_UP, LAUNCH_SPEED, LEAST_EDGE, LEAST_STEP, LEVEL_TREAD, NEAR_GROUND, PAST_EDGE,
    PRESSED, SAME_PLACE, SHARED_SUPPORT, SKIN, STEEPEST_SNAP, STEP_SLACK, TINY,
};
use crate::world::Hit;

/// The most pieces that a walk is split into.
const MOST_PIECES: f64 = 128.0;

impl Motor<'_> {
    /// Moves along the ground by a displacement across the up axis: over slopes and steps, and along walls, which
    /// clip the velocity. If the ground ends, so does the move. With no ground to start from, nothing moves.
    #[doc(alias = "MoveAlongFloor", alias = "StepUp", alias = "WalkStairs", alias = "autostep")]
    pub fn walk(&mut self, displacement: DVec3) -> Moved {
        let Some(ground) = self.state.ground else { return Moved { fraction: 0.0, hit: None } };
        let motion = math::across(self.bounded(self.in_plane(displacement), limits::MOVE), self.state.up);
        let length = motion.length();
        if length < TINY {
            return self.stand_still(ground);
        }
        let pieces =
            if length <= self.state.radius { 1.0 } else { libm::ceil(length / self.state.radius).min(MOST_PIECES) };
        let mut hit = None;
        for piece in 1..=pieces as u32 {
            if !self.walk_piece(motion / pieces, length / pieces, &mut hit) {
                return Moved { fraction: f64::from(piece) / pieces, hit };
            }
        }
        Moved { fraction: 1.0, hit }
    }

    /// Checks the floor of a character that does not move, unless that is known to change nothing.
    fn stand_still(&mut self, ground: GroundContact) -> Moved {
        let rest = Rest { capsule: self.state.capsule(), ground, base: self.state.base() };
        let is_still = self.query.is_still(&rest.capsule.bounds().padded(2.0 * NEAR_GROUND));
        if is_still && self.query.is_known_rest(&rest) {
            return Moved::FREE;
        }
        if !self.walk_piece(DVec3::ZERO, 0.0, &mut None) {
            return Moved { fraction: 0.0, hit: None };
        }
        if is_still && self.state.capsule() == rest.capsule && self.state.ground == Some(ground) {
            self.query.remember_rest(rest);
        }
        Moved::FREE
    }

    /// Walks one piece, and says whether there is still ground.
    fn walk_piece(&mut self, motion: DVec3, length: f64, last_hit: &mut Option<Hit>) -> bool {
        let (Some(before), from) = (self.state.ground, self.state.position) else { return false };
        let start = self.ground_rules().plane_of(&before, from);
        let step_height = self.config.step_height;
        let depth = step_height + NEAR_GROUND + 2.0 * length * (self.slope.sin / self.slope.cos).min(STEEPEST_SNAP);
        let (mut may_step, mut walls) = (true, Walls::new());
        let (ground, has_climbed, floor) = loop {
            let (mut ground, mut climbed) = (start, None);
            self.ground_move(motion, &mut ground, &mut walls, |motor, blocker, ground| {
                may_step
                    .then(|| motor.step_up(blocker, ground))?
                    .inspect(|step| climbed = Some((blocker.contact, step.floor)))
            });
            let (slip, walk) = (length.max(NEAR_GROUND), Some(Walk { from: &ground, heading: motion }));
            let floor =
                climbed.map(|(_, floor)| floor).filter(|floor| floor.feet == self.state.position).or_else(|| {
                    self.floor_below(self.state.position, FloorSearch { slip, walk, ..FloorSearch::down(depth) })
                });
            let is_short = |(riser, _): (ContactPoint, _)| {
                math::across(self.state.position - riser.point, self.state.up).dot(riser.normal) > 0.0
            };
            if floor.is_some() || !climbed.is_some_and(is_short) {
                break (ground, climbed.is_some(), floor);
            }
            self.move_swept(from);
            walls.clear();
            may_step = false;
        };
        let has_gained = floor.is_some_and(|floor| (floor.feet - from).dot(motion) >= 0.0);
        if !has_gained
            && let Some((contact, last)) = self.steep_face_ahead(from, &before, Walk { from: &start, heading: motion })
        {
            self.stand_on(last);
            *last_hit = Some(contact.hit(length));
            self.note_contact(&contact.hit(0.0));
            self.state.velocity = DVec3::ZERO;
            return true;
        }
        if let Some(wall) = walls.last() {
            *last_hit = Some(wall.contact.hit(length));
            self.stop_at(&walls);
        }
        if let Some(floor) = floor {
            let (up, end) = (self.state.up, self.ground_rules().plane_of(&floor.ground, floor.feet));
            let is_near = -ground.rise_to(&end, up) <= (step_height + STEP_SLACK).max(CURVE_DROP * length);
            if (is_near || self.has_treads_between(from, &ground, &end, depth)) && !self.flies_off(&floor, motion) {
                self.stand_on(floor);
                let was_on_edge = before.kind == GroundKind::Edge;
                // What was climbed onto is a step by its height, even if it slopes on upward from there.
                let height =
                    if has_climbed && !was_on_edge { start.height_of(end.point, up) } else { start.rise_to(&end, up) };
                if length > 0.0 {
                    self.note_step(height, &start, from, was_on_edge || floor.ground.kind == GroundKind::Edge);
                }
                return true;
            }
        }
        self.leave_ground();
        let coyote_time = self.config.jump.coyote_time;
        self.state.timers.set(Timer::Coyote, if coyote_time > 0.0 { coyote_time + self.dt } else { 0.0 });
        false
    }

    /// The steep face that a walk has headed up since the feet were at `from`, with the floor that is still there. One
    /// who has come along plain ground without rising has only reached its end.
    #[inline(never)]
    fn steep_face_ahead(
        &mut self,
        from: DVec3,
        before: &GroundContact,
        walk: Walk<'_>,
    ) -> Option<(ContactPoint, FloorHit)> {
        let (rules, capsule, heading) = (self.ground_rules(), self.state.capsule(), walk.heading.try_normalize()?);
        let was_plain = before.kind == GroundKind::Face || before.normal.dot(rules.up) >= LEVEL_TREAD;
        if was_plain && (self.state.position - from).dot(rules.up) <= SAME_PLACE {
            return None;
        }
        let below = self.query.sweep(capsule, rules.up * -NEAR_GROUND, SHARED_SUPPORT, QueryMask::BODIES)?;
        let face = below.contacts.iter().copied().find(|contact| {
            contact.normal.dot(rules.up) >= LEAST_EDGE
                && !rules.at(contact).is_walkable(contact.normal)
                && math::across(contact.normal, rules.up).normalize_or_zero().dot(heading) < -HEADING_UP
        })?;
        Some((face, self.floor_below(from, FloorSearch { walk: Some(walk), ..FloorSearch::down(CLOSE_FLOOR) })?))
    }

    /// Whether a drop of more than a step, since the feet were at `from`, was several steps: narrow treads taken fast.
    #[inline(never)]
    fn has_treads_between(&mut self, from: DVec3, upper: &GroundPlane, lower: &GroundPlane, depth: f64) -> bool {
        let (rules, to) = (self.ground_rules(), self.state.position);
        let is_a_step =
            |upper: &GroundPlane, lower: &GroundPlane| lower.rise_to(upper, rules.up) <= rules.step_height + STEP_SLACK;
        let last = [0.25, 0.5, 0.75].into_iter().try_fold(*upper, |above, share| {
            let floor = self.floor_below(from.lerp(to, share), FloorSearch::down(depth))?;
            Some(rules.plane_of(&floor.ground, floor.feet)).filter(|plane| is_a_step(&above, plane))
        });
        last.is_some_and(|last| is_a_step(&last, lower))
    }

    /// Reports the walls that a move met, and takes out of the velocity what goes into them.
    fn stop_at(&mut self, walls: &Walls) {
        let mut limits = ArrayVec::<HalfSpace, MOST_WALLS>::new();
        for Wall { limit, contact } in walls {
            self.note_contact(&contact.hit(0.0));
            // A wall that draws back may be followed.
            let offset = self.surface_velocity(contact).dot(limit.normal).min(0.0);
            limits.push(HalfSpace { normal: limit.normal, offset });
        }
        self.state.velocity = nearest_allowed(self.state.velocity, &limits).unwrap_or_default();
    }

    /// Whether the capsule is going over an edge too fast to roll round it, with no step below. A flat foot does not roll.
    #[inline]
    fn flies_off(&mut self, floor: &FloorHit, motion: DVec3) -> bool {
        let (ground, up, radius) = (&floor.ground, self.state.up, self.state.radius);
        let is_over_edge =
            ground.kind == GroundKind::Edge && ground.normal.as_vec3().dot(ground.surface_normal) < PAST_EDGE;
        if !is_over_edge || self.state.capsule().is_flat() || motion.dot(ground.normal) <= 0.0 {
            return false;
        }
        let outward = math::across(ground.normal, up).normalize_or_zero();
        let (speed, is_flat) = (self.state.velocity.dot(outward), self.is_walkable(ground.normal));
        // Gravity holds it on the curve only up to this speed.
        if speed < if is_flat { (self.gravity().max(0.0) * radius).sqrt() } else { LAUNCH_SPEED } {
            return false;
        }
        let edge = floor.feet + ground.offset.as_dvec3();
        let beyond = Capsule::sphere(edge + (outward + up) * (radius + 2.0 * SKIN), radius);
        // While the edge is flat enough to walk on, it may be the crest of a walkable slope.
        let depth = self.config.step_height + NEAR_GROUND + if is_flat { radius } else { 0.0 };
        self.query.cast(beyond, up * -depth, QueryMask::ALL).is_none()
            && self.query.touching(beyond, -PRESSED, QueryMask::ALL, false).is_empty()
            // Rolling round the first part of the edge is what brings it into a ladder that ends level with the top.
            && !(is_flat && self.config.ladder.enabled && self.meets_ladder(beyond.moved(up * -radius)))
    }

    /// Reports a change of level, for sound and for smoothing the view.
    #[inline]
    fn note_step(&mut self, height: f64, start: &GroundPlane, from: DVec3, is_on_edge: bool) {
        // A floor that has been forced into the capsule is no step.
        let is_crushed = || self.outcome.events.iter().any(|event| matches!(event, Event::Crushed { .. }));
        let is_step = height.abs() >= LEAST_STEP && !is_crushed();
        if is_step {
            self.outcome.emit(Event::Stepped { height });
        }
        if is_step || is_on_edge {
            self.outcome.stepped += (self.state.position - from).dot(start.normal) / start.normal.dot(self.state.up);
        }
    }
}
