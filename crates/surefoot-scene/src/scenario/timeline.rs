//! From seconds to ticks.

use surefoot::Tick;

use crate::error::{Error, Result};
use crate::limits;

/// A time that is this many seconds past the start of a tick is only rounded badly.
const SLACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeline {
    pub rate: f64,
    pub first: u64,
    pub last: u64,
}

impl Timeline {
    pub const DEFAULT_RATE: f64 = 60.0;

    pub fn new(rate: f64, first: u64, duration: f64) -> Result<Self> {
        if !(1.0..=1000.0).contains(&rate) {
            return Err(Error::at_key("tick_rate", format!("`tick_rate` is {rate:?}, but must be from 1 to 1000")));
        }
        let (ticks, most) = (libm::round(duration * rate), limits::TICKS);
        if !(duration >= 0.0 && ticks <= most as f64) {
            let cause = format!("`duration` is {duration:?}, but must be from 0 s to the limit of {most} ticks");
            return Err(Error::at_key("duration", cause));
        }
        if first > limits::START_TICK {
            let cause = format!("`start_tick` is {first}, and the limit is {}", limits::START_TICK);
            return Err(Error::at_key("start_tick", cause));
        }
        Ok(Self { rate, first, last: first + ticks as u64 })
    }

    pub fn tick(&self, number: u64) -> Tick {
        Tick::at_rate(number, self.rate)
    }

    /// The first tick that starts at or after `time`.
    pub fn tick_from(&self, time: f64) -> u64 {
        (libm::ceil((time - SLACK) * self.rate) as u64).saturating_add(1)
    }
}

/// Refuses a time that is before the start of the timeline.
pub(crate) fn checked_time(key: &str, time: f64) -> Result<f64> {
    if time >= 0.0 { Ok(time) } else { Err(Error::at_key(key, format!("`{key}` is {time}, but must be 0 or more"))) }
}
