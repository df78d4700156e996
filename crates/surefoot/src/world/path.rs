//! Scripted motion: a pure function of time, so that a server and its clients agree on it exactly.

use std::fmt::Debug;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::extent::{Extent, Turning};
use crate::geometry::{Aabb, Pose, math};
use crate::tolerances::{CLOCK_SLACK, SAME_ROTATION, TINY};
use crate::{Error, limits};

/// Motion that a game or a file format defines. Wrap it with [`Path::custom`].
pub trait Trajectory: Debug + Send + Sync + 'static {
    /// The pose at `time` seconds. It must depend on nothing else.
    fn pose(&self, time: f64) -> Pose;

    /// Whether the pose jumps after `from` and no later than `to`.
    fn is_cut(&self, from: f64, to: f64) -> bool {
        let _ = (from, to);
        false
    }
}

/// What a path of keys does after its last one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Repeat {
    /// Stays there.
    #[default]
    Once,
    /// Starts again from time 0. If the ends differ, that is a cut.
    Loop,
    /// Plays backward to time 0, then forward again.
    PingPong,
}

/// A pose at a time. Its serde form is for packets between builds of one release.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Key {
    time: f64,
    position: DVec3,
    degrees: DVec3,
    is_cut: bool,
}

impl Key {
    /// At `position`, unturned, at `time` seconds.
    pub fn new(time: f64, position: impl Into<DVec3>) -> Self {
        Self { time, position: position.into(), degrees: DVec3::ZERO, is_cut: false }
    }

    /// Turned by degrees about X, then Y, then Z. The angles are interpolated, so 0 to 360 is a full turn.
    pub fn rotated(self, degrees: impl Into<DVec3>) -> Self {
        Self { degrees: degrees.into(), ..self }
    }

    /// The body waits at the key before and then jumps to this one, carrying nobody.
    pub fn cut(self) -> Self {
        Self { is_cut: true, ..self }
    }

    fn pose(&self) -> Pose {
        Pose::new(self.position, math::euler(self.degrees))
    }

    fn is_elsewhere(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.pose(), other.pose());
        ours.position.distance(theirs.position) > TINY || ours.rotation.dot(theirs.rotation).abs() < SAME_ROTATION
    }
}

/// A body's pose over time. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Path(Arc<dyn Trajectory>, Option<Arc<Extent>>);

impl Path {
    /// Constant motion from `start`: metres a second, and an axis through the body's origin scaled to degrees a second.
    ///
    /// # Errors
    /// If a number is not finite or is past the [`limits`].
    pub fn steady(start: impl Into<Pose>, velocity: impl Into<DVec3>, spin: impl Into<DVec3>) -> Result<Self, Error> {
        let steady = Steady {
            start: start.into().checked()?,
            velocity: limits::vector("the velocity", velocity.into(), limits::SPEED)?,
            spin: limits::vector("the spin", spin.into(), 1e6)?,
        };
        Ok(Self::within(steady.extent(), steady))
    }

    /// Straight lines between keys. The body waits at the first key until its time.
    ///
    /// # Errors
    /// If there is no key, a number is not finite, or the times do not rise. A cut may share the time before it.
    pub fn keys(keys: impl IntoIterator<Item = Key>, repeat: Repeat) -> Result<Self, Error> {
        let keys: Vec<Key> = keys.into_iter().collect();
        for key in &keys {
            limits::number("a key's time", key.time, 0.0, 1e9)?;
            limits::point("a key's position", key.position)?;
            limits::vector("a key's rotation", key.degrees, 1e9)?;
        }
        let is_out_of_order =
            |pair: &&[Key]| pair[1].time < pair[0].time || pair[1].time == pair[0].time && !pair[1].is_cut;
        if let Some(pair) = keys.windows(2).find(is_out_of_order) {
            let problem = format!("must rise, but {} s follows {} s", pair[1].time, pair[0].time);
            return Err(Error::invalid("the keys' times", problem));
        }
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else {
            return Err(Error::invalid("a path", "needs at least one key"));
        };
        let repeat = if last.time < limits::LEAST_TIME_STEP { Repeat::Once } else { repeat };
        let jumps = keys.windows(2).filter(|pair| pair[1].is_cut && pair[1].is_elsewhere(&pair[0]));
        let mut cuts: Vec<f64> = jumps.map(|pair| pair[1].time).collect();
        let period = match repeat {
            Repeat::Once => f64::INFINITY,
            Repeat::Loop => {
                // A last key that cuts back to the first is listed already.
                cuts.extend(last.is_elsewhere(first).then_some(last.time));
                last.time
            }
            Repeat::PingPong => {
                // A cut at the turning point is never seen, since the way back undoes it at once.
                cuts.retain(|&time| time < last.time);
                cuts.extend(cuts.clone().iter().rev().map(|time| 2.0 * last.time - time));
                2.0 * last.time
            }
        };
        let keyed = Keyed { keys, cuts, period };
        Ok(Self::within(keyed.extent(), keyed))
    }

    /// Any other motion. The built-in world follows it on every tick, and the kinds above only while somebody is near.
    pub fn custom(trajectory: impl Trajectory) -> Self {
        Self(Arc::new(trajectory), None)
    }

    fn within(extent: Extent, trajectory: impl Trajectory) -> Self {
        Self(Arc::new(trajectory), Some(Arc::new(extent)))
    }

    pub(super) fn extent(&self) -> Option<&Extent> {
        self.1.as_deref()
    }

    /// The same motion, begun at `start` seconds instead of 0. Until then the body waits at its first pose.
    #[must_use]
    pub fn starting_at(&self, start: f64) -> Self {
        Self(Arc::new(Delayed { path: self.clone(), start }), self.1.clone())
    }

    /// The pose at `time` seconds.
    pub fn pose(&self, time: f64) -> Pose {
        self.0.pose(time)
    }

    /// Whether the pose jumps after `from` and no later than `to`, in seconds.
    pub fn is_cut(&self, from: f64, to: f64) -> bool {
        self.0.is_cut(from, to)
    }
}

#[derive(Debug)]
struct Delayed {
    path: Path,
    start: f64,
}

impl Delayed {
    fn own_time(&self, time: f64) -> f64 {
        if time > self.start { time - self.start } else { 0.0 }
    }
}

impl Trajectory for Delayed {
    fn pose(&self, time: f64) -> Pose {
        self.path.pose(self.own_time(time))
    }

    fn is_cut(&self, from: f64, to: f64) -> bool {
        to > self.start && self.path.is_cut(self.own_time(from), self.own_time(to))
    }
}

#[derive(Debug)]
struct Steady {
    start: Pose,
    velocity: DVec3,
    spin: DVec3,
}

impl Steady {
    fn extent(&self) -> Extent {
        let rotation = self.start.rotation;
        Extent {
            route: Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY),
            velocities: Aabb::around([self.velocity]),
            turning: self.spin.try_normalize().map_or(Turning::Never(rotation), |axis| Turning::About(rotation, axis)),
        }
    }
}

impl Trajectory for Steady {
    fn pose(&self, time: f64) -> Pose {
        Pose::new(self.start.position + self.velocity * time, math::turn_by(self.spin * time) * self.start.rotation)
    }
}

#[derive(Debug)]
struct Keyed {
    keys: Vec<Key>,
    /// Rising times within one period.
    cuts: Vec<f64>,
    period: f64,
}

impl Keyed {
    fn extent(&self) -> Extent {
        let legs = self.keys.windows(2).filter(|pair| !pair[1].is_cut);
        let velocities = legs.map(|pair| (pair[1].position - pair[0].position) / (pair[1].time - pair[0].time));
        let degrees = Aabb::around(self.keys.iter().map(|key| key.degrees));
        let (first, rotation) = (degrees.min, math::euler(degrees.min));
        // An angle's axis is turned by the angles that follow it.
        let turning = match degrees.size().to_array().map(|range| range > 0.0) {
            [false, false, false] => Turning::Never(rotation),
            [true, false, false] => Turning::About(rotation, rotation * DVec3::X),
            [false, true, false] => Turning::About(rotation, math::turn(DVec3::Z, first.z) * DVec3::Y),
            [false, false, true] => Turning::About(rotation, DVec3::Z),
            _ => Turning::Freely,
        };
        Extent {
            route: Aabb::around(self.keys.iter().map(|key| key.position)),
            velocities: Aabb::around(velocities.flat_map(|velocity| [velocity, -velocity]).chain([DVec3::ZERO])),
            turning,
        }
    }

    /// Whole periods, and the time into the next.
    fn split(&self, time: f64) -> (f64, f64) {
        let periods = libm::floor((time + CLOCK_SLACK) / self.period);
        if periods == 0.0 { (0.0, time) } else { (periods, time - periods * self.period) }
    }

    fn cuts_by(&self, time: f64) -> f64 {
        let (periods, time) = self.split(time);
        periods * self.cuts.len() as f64 + self.cuts.partition_point(|&cut| cut <= time + CLOCK_SLACK) as f64
    }
}

impl Trajectory for Keyed {
    fn pose(&self, time: f64) -> Pose {
        let (_, time) = self.split(time);
        let end = self.keys[self.keys.len() - 1].time;
        let is_backward = self.period.is_finite() && time + CLOCK_SLACK >= end;
        let (time, slack) = if is_backward { (2.0 * end - time, -CLOCK_SLACK) } else { (time, CLOCK_SLACK) };
        let reached = self.keys.partition_point(|key| key.time <= time + slack);
        let from = self.keys[reached.saturating_sub(1)];
        match self.keys.get(reached) {
            Some(to) if reached > 0 && !to.is_cut => {
                let share = ((time - from.time) / (to.time - from.time)).clamp(0.0, 1.0);
                let between = |from: DVec3, to: DVec3| from + (to - from) * share;
                Pose::new(between(from.position, to.position), math::euler(between(from.degrees, to.degrees)))
            }
            _ => from.pose(),
        }
    }

    fn is_cut(&self, from: f64, to: f64) -> bool {
        !self.cuts.is_empty() && self.cuts_by(to) > self.cuts_by(from)
    }
}
