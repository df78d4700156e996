//! Stepping up: lift, go forward, come down.

use glam::DVec3;

use super::floor::{LEAST_NOSE, Search};
use super::scene::Against;
use super::touch::{Source, Touch};
use super::walk::Walls;
use super::{EDGE_SLACK, Motor, NEAR_GROUND, SKIN};
use crate::character::Footing;
use crate::geometry::{Capsule, closest, math};

/// A step may be this many metres taller than `step_height`, for rounding.
pub(super) const STEP_SLACK: f64 = 1e-3;
/// A riser taller than the radius must be crossed by this many metres before its nose holds the capsule.
const LEAST_CROSSING: f64 = 2.5 * EDGE_SLACK;

/// A ledge in a wall must be this share of the radius deep to be a step.
const LEAST_TREAD: f64 = 0.2;

/// The plane that steps are measured from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub point: DVec3,
    pub normal: DVec3,
    /// The normal that a move is bent by. It differs on a nose.
    pub slope: DVec3,
}

impl Ground {
    #[inline]
    pub fn height_of(&self, point: DVec3, up: DVec3) -> f64 {
        (point - self.point).dot(self.normal) / self.normal.dot(up)
    }

    /// The break in level on the way to other ground. Where two slopes meet there is none, however they are tilted.
    #[inline]
    pub fn rise_to(&self, other: &Self, up: DVec3) -> f64 {
        let (by_ours, by_theirs) = (self.height_of(other.point, up), -other.height_of(self.point, up));
        if by_ours * by_theirs <= 0.0 {
            0.0
        } else if by_ours.abs() < by_theirs.abs() {
            by_ours
        } else {
            by_theirs
        }
    }
}

pub(super) struct Step {
    /// Across the up axis.
    pub travel: DVec3,
    /// The part of it that was not asked for, but was needed to find a footing.
    pub extra: DVec3,
    pub ground: Ground,
    feet: DVec3,
}

enum Attempt {
    Blocked,
    NoFooting,
    Stands(Step),
}

impl Motor<'_> {
    #[inline]
    pub(super) fn ground_of(&self, footing: &Footing, feet: DVec3) -> Ground {
        let tilted = footing.surface_normal();
        // A base may have tipped its floor over since the footing was found.
        let normal = if tilted.dot(self.state.up) > 0.01 { tilted } else { self.state.up };
        let slope = if self.is_walkable(footing.normal) { footing.normal } else { normal };
        Ground { point: feet + footing.offset.as_dvec3(), normal, slope }
    }

    /// Whether an edge is low enough above the ground to be walked onto.
    #[inline]
    pub(super) fn is_within_a_step(&self, ground: &Ground, edge: &Touch) -> bool {
        let rise = match self.is_walkable(edge.surface_normal) {
            true => ground
                .rise_to(&Ground { point: edge.point, normal: edge.surface_normal, slope: edge.normal }, self.state.up),
            false => ground.height_of(edge.point, self.state.up),
        };
        rise <= self.config.step_height + STEP_SLACK
    }

    /// Tries to spend the `rest` of a move on top of what blocked it. On failure nothing has moved.
    pub(super) fn step_up(&mut self, blocker: &Touch, rest: DVec3, ground: &Ground) -> Option<Step> {
        let (up, from) = (self.state.up, self.state.position);
        let spare = self.config.step_height + STEP_SLACK - ground.height_of(blocker.point, up);
        let is_nose =
            blocker.on_edge && blocker.normal.dot(up) > LEAST_NOSE && self.is_walkable(blocker.surface_normal);
        if spare < 0.0 || blocker.source == Source::Character || !is_nose && self.goes_higher(blocker, spare) {
            return None;
        }
        let inward = -math::across(blocker.normal, up).try_normalize()?;
        // Lifting no more than the nose needs is what lets a sill be crossed under a low lintel.
        let lift = (blocker.point - from).dot(up) + SKIN + if is_nose { 0.0 } else { spare };
        self.advance(up * lift.max(0.0), Against::All);
        let (top, radius) = (self.state.position, self.state.radius);
        let mut attempt = |crossing: f64| self.cross_over(top, from, rest, inward, crossing, ground);
        let found = match attempt(if is_nose { 0.0 } else { LEAST_CROSSING }) {
            // A bevel gives no footing, so look for a tread behind it, and go no further than that needs.
            Attempt::NoFooting if !is_nose => match attempt(radius) {
                far @ Attempt::Stands(..) => [radius / 3.0, radius / 1.5]
                    .into_iter()
                    .map(&mut attempt)
                    .find(|near| matches!(near, Attempt::Stands(..)))
                    .unwrap_or(far),
                failure => failure,
            },
            outcome => outcome,
        };
        let Attempt::Stands(step) = found else {
            self.state.position = from;
            return None;
        };
        self.state.position = step.feet;
        Some(step)
    }

    /// Whether the blocker's surface, or one too little behind it to leave a tread, is still there `spare` metres up.
    fn goes_higher(&mut self, blocker: &Touch, spare: f64) -> bool {
        let uphill = math::across(self.state.up, blocker.normal);
        let above = blocker.point + uphill * (spare / uphill.dot(self.state.up).max(1e-3));
        if closest(self.scene.form_of(blocker), above, DVec3::ZERO).distance < 0.1 * STEP_SLACK {
            return true;
        }
        let (up, radius) = (self.state.up, self.state.radius);
        let outward = math::across(blocker.normal, up).normalize_or_zero();
        // The probe has a skin, so it passes that much higher in order to clear a step of the full height.
        let probe = Capsule::sphere(above + up * SKIN + outward * (0.5 * radius), 0.0);
        let wall = self.scene.cast(probe, outward * (-(0.5 + LEAST_TREAD) * radius), Against::All);
        wall.is_some_and(|wall| wall.source != Source::Character && !wall.on_edge && !self.is_walkable(wall.normal))
    }

    fn cross_over(
        &mut self,
        top: DVec3,
        from: DVec3,
        rest: DVec3,
        inward: DVec3,
        crossing: f64,
        ground: &Ground,
    ) -> Attempt {
        let up = self.state.up;
        let extra = inward * (crossing - rest.dot(inward)).max(0.0);
        self.state.position = top;
        let mut level = Ground { point: top, normal: up, slope: up };
        let travel = self.stride(rest + extra, &mut level, &mut Walls::new(), false);
        if travel.dot(inward) < 1e-3 * (rest + extra).dot(inward) + 1e-9 {
            return Attempt::Blocked;
        }
        let depth = (self.state.position - from).dot(up) + NEAR_GROUND + self.config.step_height;
        let Some(stand) = self.stand_below(self.state.position, Search::down(depth)) else { return Attempt::NoFooting };
        let reached = self.ground_of(&stand.footing, stand.feet);
        // A tread that slopes up is measured at its lip, and a flat one is the same by either measure.
        if ground.rise_to(&reached, up).abs() > self.config.step_height + STEP_SLACK {
            return Attempt::Blocked;
        }
        Attempt::Stands(Step { travel, extra, ground: reached, feet: stand.feet })
    }
}
