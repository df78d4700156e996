//! Where the client is on the server's timeline.
//!
//! The server says which tick its slowest recent packet was in time for. That measures the way there directly, so
//! nothing assumes that the two directions are alike, and steering the clock does not disturb the measure.

use std::collections::VecDeque;

use surefoot::math;

/// The worst delay is remembered for this many seconds, and for at least `LEAST_SAMPLES`.
const MEMORY: f64 = 3.0;
const LEAST_SAMPLES: usize = 8;
const MOST_SAMPLES: usize = 512;
/// Being late costs corrections and being early only a little lag, so a clock gains faster than it loses.
const GAIN: f64 = 0.1;
const LOSE: f64 = 0.02;
/// Errors of more seconds than these are jumped.
const FAR_BEHIND: f64 = 0.1;
const FAR_AHEAD: f64 = 0.4;
/// The lead allows for sending an input until the chance that every copy is lost is this.
const CHANCE_OF_MISS: f64 = 1e-4;
const MOST_RESENDS: f64 = 8.0;

/// An offset in seconds that follows the largest recent sample, without jolts.
#[derive(Debug, Default)]
pub(super) struct ClockOffset {
    /// With the times at which they were taken.
    samples: VecDeque<(f64, f64)>,
    value: Option<f64>,
}

impl ClockOffset {
    pub fn sample(&mut self, now: f64, sample: f64) {
        self.samples.push_back((now, sample));
        while self.samples.len() > if now - self.samples[0].0 > MEMORY { LEAST_SAMPLES } else { MOST_SAMPLES } {
            self.samples.pop_front();
        }
    }

    /// With `elapsed` infinite it goes straight there.
    pub fn follow(&mut self, margin: f64, elapsed: f64) {
        let Some(worst) = self.samples.iter().map(|&(_, sample)| sample).reduce(f64::max) else { return };
        let target = worst + margin;
        self.value = Some(match self.value {
            Some(value) if (-FAR_AHEAD..=FAR_BEHIND).contains(&(target - value)) => {
                value + (target - value).clamp(-LOSE * elapsed, GAIN * elapsed)
            }
            _ => target,
        });
    }

    pub fn value(&self) -> Option<f64> {
        self.value
    }

    pub fn is_settled(&self) -> bool {
        self.samples.len() >= 3
    }
}

/// How many more packets must have the time to carry an input, when this share of them is lost.
pub(super) fn resends(loss: f64) -> f64 {
    match loss {
        ..0.002 => 0.0,
        _ => (math::ln(CHANCE_OF_MISS) / math::ln(loss.min(0.9)) - 1.0).ceil().min(MOST_RESENDS),
    }
}

pub(super) fn stamp(seconds: f64) -> u16 {
    (seconds * 1000.0).floor() as i64 as u16
}

/// The latest time, up to now, that has this stamp.
pub(super) fn time_of(stamped: u16, now: f64) -> f64 {
    ((now * 1000.0).floor() - f64::from(stamp(now).wrapping_sub(stamped))) / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_survive_wrapping() {
        assert_eq!(time_of(stamp(65.5), 65.75), 65.5);
        assert_eq!(time_of(stamp(-0.25), 0.5), -0.25);
    }

    #[test]
    fn resends_make_a_miss_rare() {
        assert_eq!([0.0, 0.02, 0.2, 1.0].map(resends), [0.0, 2.0, 5.0, 8.0]);
    }
}
