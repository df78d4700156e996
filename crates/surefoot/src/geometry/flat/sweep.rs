//! When a moving shape first touches a primitive, where at least one of them is flat.
//!
//! The distance is a convex function of time, so following its tangent never overshoots. That is Newton's method,
//! and for a box it ends within a few steps. The rules for grazing are those of a capsule.

use glam::DVec3;

use super::triangle::Pair;
use super::{Flat, closest};
use crate::geometry::{Approach, Capsule, Geometry, Impact, Sweep};
use crate::tolerances::{PARALLEL, TINY, TOUCHING};

/// A sweep that only just touches closes in slowly, and is stopped where this many steps get to.
const MOST_STEPS: u32 = 24;

impl Sweep {
    /// As [`approach`](Self::approach).
    #[inline(never)]
    pub(in crate::geometry) fn approach_flat(&self, geometry: &Geometry, before: f64) -> Approach {
        let Capsule { low, axis, radius, .. } = self.capsule;
        let (distance, closing) = match geometry {
            Geometry::Triangle(triangle) => {
                let (approach, lean) = (self.motion.dot(triangle.normal), axis.dot(triangle.normal));
                let middle = (low - triangle.corners[0]).dot(triangle.normal) + 0.5 * (approach + lean);
                let clear = (radius - self.slack.face) * Flat::of(&self.capsule).growth(triangle.normal);
                if middle.abs() - 0.5 * (approach.abs() + lean.abs()) >= clear
                    || triangle.one_sided && approach > PARALLEL * self.length
                {
                    return Approach::Misses;
                }
                let pair = Pair::new(triangle, &self.capsule);
                let start = pair.parting(DVec3::ZERO);
                (start.distance, -pair.flat.local(self.motion).dot(start.direction))
            }
            _ => self.measure(geometry, &self.capsule, 0.0).1,
        };
        let gap = distance - radius;
        if closing <= PARALLEL * self.length || gap - closing >= -self.slack.face || gap - closing * before > TOUCHING {
            return Approach::Misses;
        }
        Approach::NoSoonerThan(((gap - TOUCHING) / closing).max(0.0), distance)
    }

    /// As [`solve`](Self::solve).
    #[inline(never)]
    pub(in crate::geometry) fn solve_flat(&self, geometry: &Geometry, start: f64) -> Option<Impact> {
        let (radius, inner) = (self.capsule.radius, self.capsule.radius - self.slack.edge);
        let may_graze = self.slack.edge > 0.0 && start > inner + TOUCHING;
        let Geometry::Triangle(triangle) = geometry else {
            let (fraction, closest) = self.close_in(0.0, radius, |time| self.measure(geometry, &self.capsule, time))?;
            return Some(Impact { fraction, closest });
        };
        let pair = Pair::new(triangle, &self.capsule);
        let motion = pair.flat.local(self.motion);
        let measure = |time: f64| {
            let parting = pair.parting(motion * time);
            (parting, (parting.distance, -motion.dot(parting.direction)))
        };
        let (fraction, parting) = self.close_in(0.0, radius, measure)?;
        let closest = pair.contact(&parting, motion * fraction);
        let closing = -motion.dot(parting.direction);
        let sunk = fraction + (parting.distance - inner) / closing;
        let only_grazes = match closest.on_edge && may_graze {
            true => self.close_in(sunk, inner, measure).is_none(),
            false => parting.distance - closing * (1.0 - fraction) >= radius - self.slack.face && self.slack.face > 0.0,
        };
        (!only_grazes).then_some(Impact { fraction, closest })
    }

    /// The contact at a fraction of the motion, with its distance and how fast that shrinks.
    fn measure(&self, geometry: &Geometry, capsule: &Capsule, time: f64) -> (crate::geometry::Closest, (f64, f64)) {
        let found = closest(geometry, capsule, self.motion * time);
        (found, (found.distance, -self.motion.dot(found.normal) / capsule.growth(found.normal)))
    }

    /// The first fraction from `time` at which the distance is down to `radius` and still shrinking.
    #[inline(always)]
    fn close_in<T>(&self, mut time: f64, radius: f64, measure: impl Fn(f64) -> (T, (f64, f64))) -> Option<(f64, T)> {
        for step in 1.. {
            let (found, (distance, closing)) = (time <= 1.0).then(|| measure(time))?;
            if closing <= PARALLEL * self.length {
                break;
            }
            if distance - radius <= if step == 1 { TOUCHING } else { TINY } || step == MOST_STEPS {
                return Some((time, found));
            }
            time += (distance - radius) / closing;
        }
        None
    }
}
