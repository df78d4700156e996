//! Reading steps and flights out of plain geometry, without moving.
//!
//! A *step* is a break of at most `step_height` between two walkable surfaces: its *foot* and its *tread*. What lies
//! between them is its *riser*, and may be plumb, bevelled or round. A *flight* is two or more steps in a row.
//!
//! Each is found with a probe: the character's own foot, a little thinner so as to miss a wall that is being rubbed.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::ground_plane::GroundPlane;
use crate::collision::{ContactPoint, QueryMask, Source};
use crate::data::{GroundContact, GroundKind};
use crate::geometry::{Capsule, math};
use crate::tolerances::{
    LEAST_EDGE, LEAST_RISER, LEAST_STEP, LEAST_TREAD, LEVEL_TREAD, LONGEST_TREAD, NEAR_GROUND, PROBE_SHARE, SAME_PITCH,
    SKIN, STEP_SLACK, THIN_SKIN,
};

/// A riser is crossed in samples, but in no more than this. They are a third of the radius apart, or for a flat foot,
/// which rests on the highest thing under it, no further than the narrowest tread.
const MOST_SAMPLES: f64 = 12.0;
/// How many of the nearest things round the feet are tried as the riser of a flight.
const MOST_RISERS: usize = 3;

impl Motor<'_> {
    /// The unit normal of the ground as momentum meets it, or `None` in the air. On a flight of stairs it is that of
    /// the ramp through their edges, and elsewhere it is the ground's own.
    pub fn ramp_normal(&mut self) -> Option<DVec3> {
        let ground = self.state.ground?;
        self.flight_underfoot(&ground).or_else(|| self.state.travel_normal())
    }

    /// The tread above a riser that feet at `feet` touch, if there is one within a step of them.
    pub(super) fn tread_above(&mut self, feet: DVec3, riser: &ContactPoint) -> Option<GroundPlane> {
        if riser.source == Source::Character {
            return None;
        }
        let (up, lift) = (self.state.up, self.config.step_height + STEP_SLACK + SKIN);
        let touched = self.tread_at(riser);
        if touched.is_some_and(|tread| tread.normal.dot(up) >= LEVEL_TREAD || (tread.point - feet).dot(up) > lift) {
            return touched.filter(|tread| (tread.point - feet).dot(up) <= lift);
        }
        let Some(outward) = math::across(riser.normal, up).try_normalize() else { return touched };
        // A bevel may be flat enough to walk on, so a steep tread counts only if there is no level one behind it.
        let (overhang, mut steep) = (LEAST_TREAD * self.state.radius, touched);
        let level = self.cross_riser(feet + up * lift, -outward, lift, |tread, is_firm| {
            // A step that merely runs along a wall does not make a riser of that wall.
            let is_behind = (tread.point - riser.point).dot(outward) <= overhang;
            steep = steep.or((is_behind && is_firm).then_some(*tread));
            is_behind && tread.normal.dot(up) >= LEVEL_TREAD
        });
        level.or(steep)
    }

    /// The foot below a riser that feet at `feet` touch, if there is one within a step of its tread.
    pub(super) fn foot_below(&mut self, feet: DVec3, riser: &ContactPoint, tread: &GroundPlane) -> Option<GroundPlane> {
        let (up, most) = (self.state.up, self.config.step_height + STEP_SLACK);
        let outward = math::across(riser.normal, up).try_normalize()?;
        let start = feet + up * ((tread.point - feet).dot(up).max(0.0) + SKIN);
        let foot = self.cross_riser(start, outward, 2.0 * most, |foot, _| foot.rise_to(tread, up) >= LEAST_STEP)?;
        (foot.rise_to(tread, up) <= most).then_some(foot)
    }

    /// The probe, with its lowest point at `feet`. A flat one is nearly as wide as the foot, whose very rim may be all
    /// that meets a step.
    fn foot_probe(&self, feet: DVec3) -> Capsule {
        let (radius, is_flat) = (self.state.radius, self.state.capsule().is_flat());
        let thinner = (PROBE_SHARE * radius).max(if is_flat { radius - SKIN } else { 0.0 });
        self.state.shape.standing(feet, self.state.up, thinner, 0.0)
    }

    /// The normal of the ramp from the edge of this tread to that of the next one `uphill`, and the run between them.
    pub(super) fn flight_from(&mut self, tread: &GroundPlane, uphill: DVec3) -> Option<(DVec3, f64)> {
        let (radius, uphill) = (self.state.radius, math::across(uphill, tread.normal).try_normalize()?);
        let start = tread.point + self.state.up * (2.0 * SKIN) - uphill * radius;
        let way = uphill * (LONGEST_TREAD + radius);
        let probe = Capsule::sphere(start + tread.normal * (PROBE_SHARE * radius), PROBE_SHARE * radius);
        let riser = self.query.cast(probe, way, QueryMask::BODIES)?;
        // A flat foot would have stopped sooner than that sphere, with its toe at the riser.
        let (feet, foot) = (start + way * riser.fraction, self.state.capsule());
        let sooner = if foot.is_flat() { foot.reach(uphill) - (riser.point - feet).dot(uphill) } else { 0.0 };
        let next = self.tread_above(feet - uphill * sooner, &riser)?;
        let (run, rise) = ((next.point - tread.point).dot(uphill), (next.point - tread.point).dot(tread.normal));
        (self.is_next_step(tread, &next) && run >= LEAST_TREAD * radius)
            .then(|| ((tread.normal * run - uphill * rise).normalize(), run))
    }

    /// The flight that the character is on: it is less than a run from the edge of a step that has another above it.
    fn flight_underfoot(&mut self, ground: &GroundContact) -> Option<DVec3> {
        let (feet, radius) = (self.state.position, self.state.radius);
        let plane = self.ground_rules().plane_of(ground, feet);
        let outward = math::across(ground.normal, plane.normal);
        if ground.kind == GroundKind::Edge && outward.length() > LEAST_EDGE {
            return Some(self.flight_from(&plane, -outward)?.0);
        }
        let (rules, sphere) = (self.ground_rules(), Capsule::sphere(self.state.capsule().low, radius));
        // A flat foot is held by the tread under its toe.
        let capsule = self.state.capsule();
        let toe = |way: DVec3| if capsule.is_flat() { capsule.reach(way) } else { 0.0 };
        let reach = (LONGEST_TREAD - radius).max(NEAR_GROUND) + toe(self.state.forward);
        let near = self.query.touching(sphere, reach, QueryMask::BODIES, false);
        let may_be_riser = |contact: &&ContactPoint| {
            (contact.on_edge || !rules.is_walkable(contact.normal))
                && (LEAST_RISER..=rules.step_height.max(radius) + STEP_SLACK + SKIN)
                    .contains(&plane.height_of(contact.point, rules.up))
        };
        let risers: ArrayVec<_, MOST_RISERS> = near.iter().filter(may_be_riser).take(MOST_RISERS).copied().collect();
        risers.iter().find_map(|riser| {
            let uphill = -math::across(riser.normal, plane.normal).try_normalize()?;
            let tread = self.tread_above(feet + uphill * riser.gap, riser)?;
            let (normal, run) = self.is_next_step(&plane, &tread).then(|| self.flight_from(&tread, uphill))??;
            ((tread.point - feet).dot(uphill) <= run + toe(uphill) + NEAR_GROUND).then_some(normal)
        })
    }

    /// Whether two treads are alike and a step apart, as those of a flight are and bumps in the ground are not.
    fn is_next_step(&self, lower: &GroundPlane, upper: &GroundPlane) -> bool {
        lower.normal.dot(upper.normal) >= SAME_PITCH
            && (LEAST_RISER..=self.config.step_height + STEP_SLACK).contains(&lower.rise_to(upper, self.state.up))
    }

    /// The walkable surface that a contact is with, or with the edge of. The top of something thin counts as level.
    fn tread_at(&self, contact: &ContactPoint) -> Option<GroundPlane> {
        let normal = match self.is_walkable_at(contact, contact.surface_normal) {
            true => contact.surface_normal,
            false => self.is_walkable_at(contact, contact.normal).then_some(self.state.up)?,
        };
        Some(GroundPlane { point: contact.point, normal, slope: normal })
    }

    /// Carries the probe along `way` from feet at `start`, lowering it by up to `depth` at intervals, until it comes to
    /// a tread that `is_wanted`, which is told whether it is firm. It goes as far as the widest riser reaches, which is
    /// one at the slope limit. It gives up over a drop.
    fn cross_riser(
        &mut self,
        start: DVec3,
        mut way: DVec3,
        depth: f64,
        mut is_wanted: impl FnMut(&GroundPlane, bool) -> bool,
    ) -> Option<GroundPlane> {
        let (up, radius) = (self.state.up, self.state.radius);
        let reach = self.state.capsule().reach(way)
            + (self.config.step_height * self.slope.cos / self.slope.sin).min(LONGEST_TREAD);
        let probe = self.foot_probe(start);
        let mut ahead = self.query.cast(probe, way * reach, QueryMask::BODIES);
        // A wall beside the step turns the probe, as it would a walker.
        if let Some(side) = ahead.and_then(|wall| math::across(wall.normal, up).try_normalize())
            && side.dot(way) > -std::f64::consts::FRAC_1_SQRT_2
        {
            way = math::across(way, side).normalize();
            ahead = self.query.cast(probe, way * reach, QueryMask::BODIES);
        }
        let free = ahead.map_or(reach, |wall| wall.fraction * reach - THIN_SKIN);
        let samples =
            libm::ceil(free / (radius * if probe.is_flat() { LEAST_TREAD } else { 1.0 / 3.0 })).min(MOST_SAMPLES);
        for sample in 1..=samples as u32 {
            let above = probe.moved(way * (free * f64::from(sample) / samples));
            let below = self.query.cast(above, up * -depth, QueryMask::BODIES)?;
            // An edge that is only just within reach is the end of a ledge in a wall.
            let is_firm = below.normal.dot(up) >= LEAST_EDGE;
            if let Some(tread) = self.tread_at(&below).filter(|tread| is_wanted(tread, is_firm)) {
                return is_firm.then_some(tread);
            }
        }
        None
    }
}
