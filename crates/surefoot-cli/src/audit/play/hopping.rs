//! Bouncing on one spot for ever, under an input that does not change.

use glam::DVec3;
use surefoot::math;

use super::sample::{Fault, Sample};
use crate::audit::findings::Kind;
use crate::audit::judge::Judge;

/// A hop rises and drops by at least this many metres.
const LEAST_HOP: f64 = 0.03;
/// So many hops, each with its peak within `SAME_SPOT` metres of the first, are endless.
const HOPS: u32 = 8;
const SAME_SPOT: f64 = 0.1;
/// The count starts again after this many seconds without a hop, or this many metres from the spot.
const LONGEST_HOP: f64 = 2.5;
const FURTHEST: f64 = 2.0;

#[derive(Default)]
pub struct Hopping {
    /// The highest place of this rise, or the lowest of this drop.
    extreme: Option<DVec3>,
    is_rising: bool,
    spot: DVec3,
    hops: u32,
    seconds: f64,
    seconds_since_hop: f64,
}

impl Hopping {
    pub fn is_waiting(&self) -> bool {
        self.hops > 0
    }

    pub fn watch(&mut self, before: &Sample, now: &Sample, judge: &Judge<'_>) -> Option<Fault> {
        // One who swims out through the side of standing water may well slip back in.
        let has_left_water = before.mode == "swimming" && now.mode == "falling";
        let is_over_land = || !judge.is_in_water(now.feet - now.up * now.radius);
        // A flier swings in a hollow as a ball would, and an overhang may shove a climber off the ladder.
        let is_natural = now.mode == "flying" || before.mode == "climbing" && now.has_hit_overhang;
        if now.input != before.input || now.has_jumped || is_natural || has_left_water && is_over_land() {
            *self = Self::default();
            return None;
        }
        (self.seconds, self.seconds_since_hop) = (self.seconds + now.dt, self.seconds_since_hop + now.dt);
        if self.seconds_since_hop > LONGEST_HOP || math::across(now.feet - self.spot, now.up).length() > FURTHEST {
            self.hops = 0;
        }
        let extreme = *self.extreme.get_or_insert(before.feet);
        let onward = (now.feet - extreme).dot(now.up) * if self.is_rising { 1.0 } else { -1.0 };
        if !(-LEAST_HOP..=0.0).contains(&onward) {
            self.extreme = Some(now.feet);
        }
        if onward < -LEAST_HOP {
            if self.is_rising {
                self.count(extreme);
            }
            self.is_rising = !self.is_rising;
        }
        let fault = Fault { kind: Kind::Hopped, why: "it bounced on one spot", seconds: self.seconds };
        (self.hops >= HOPS).then_some(fault)
    }

    fn count(&mut self, peak: DVec3) {
        if self.hops == 0 || peak.distance(self.spot) > SAME_SPOT {
            (self.spot, self.hops, self.seconds) = (peak, 0, 0.0);
        }
        (self.hops, self.seconds_since_hop) = (self.hops + 1, 0.0);
    }
}
