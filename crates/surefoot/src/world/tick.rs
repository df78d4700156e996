use serde::{Deserialize, Serialize};

use crate::{Error, limits};

/// A fraction of a tick, from 0 to 1. NaN counts as its end.
pub(crate) fn within_tick(fraction: f64) -> f64 {
    if fraction.is_nan() { 1.0 } else { fraction.clamp(0.0, 1.0) }
}

/// One step of the simulation. Tick `n` covers the time from `(n - 1) * dt` to `n * dt`, and tick 0 is the start.
///
/// A [`Path`](crate::Path) is read at that time, so a world with paths needs one `dt` for all of its ticks: a minute
/// in, a change of 1 ms would move them by 3.6 s. A game whose step varies poses its platforms itself, with
/// [`Body::posed`](crate::Body::posed), which works at any `dt`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    number: u64,
    dt: f64,
}

impl Tick {
    /// Tick `number` of a timeline whose steps last `dt` seconds.
    pub const fn new(number: u64, dt: f64) -> Self {
        Self { number, dt }
    }

    /// Tick `number` of a timeline with `rate` ticks a second.
    pub const fn at_rate(number: u64, rate: f64) -> Self {
        Self::new(number, 1.0 / rate)
    }

    /// Its place on the timeline.
    pub const fn number(self) -> u64 {
        self.number
    }

    /// Its length in seconds.
    pub const fn dt(self) -> f64 {
        self.dt
    }

    /// The time at its end, in seconds.
    pub const fn time(self) -> f64 {
        self.number as f64 * self.dt
    }

    /// The tick after it.
    #[must_use]
    pub const fn next(self) -> Self {
        self.numbered(self.number.saturating_add(1))
    }

    /// Another tick of the same timeline.
    #[must_use]
    pub const fn numbered(self, number: u64) -> Self {
        Self { number, dt: self.dt }
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        limits::number("the time step", self.dt, 0.0, 1e9).map(|_| self)
    }
}
