//! A simulated network, for tests and for trying a game under lag.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Error;
use crate::error::within;

/// More packets than this on their way are lost, as in a router's full queue.
const MOST_PACKETS: usize = 1 << 16;

/// How bad a simulated link is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    round_trip: Duration,
    jitter: Duration,
    loss: f64,
}

impl Conditions {
    /// Each way, a packet takes half of `round_trip`, plus or minus up to `jitter`, and is lost with the chance `loss`.
    ///
    /// # Errors
    /// If `loss` is not from 0 to 1, or a time is over a minute.
    pub fn new(round_trip: Duration, jitter: Duration, loss: f64) -> Result<Self, Error> {
        within("the round trip in seconds", round_trip.as_secs_f64(), 0.0, 60.0)?;
        within("the jitter in seconds", jitter.as_secs_f64(), 0.0, 60.0)?;
        within("the share of packets lost", loss, 0.0, 1.0)?;
        Ok(Self { round_trip, jitter, loss })
    }
}

/// One direction of a simulated link. Jitter reorders its packets. The same seed and calls give the same result.
#[derive(Clone, Debug)]
pub struct Link {
    conditions: Conditions,
    random: fastrand::Rng,
    /// By arrival, then by the order of sending.
    travelling: BTreeMap<(Duration, u64), Vec<u8>>,
    sent: u64,
}

impl Link {
    /// An empty link.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self { conditions, random: fastrand::Rng::with_seed(seed), travelling: BTreeMap::new(), sent: 0 }
    }

    /// Changes the conditions for packets sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Sends a packet at the time `now`.
    pub fn send(&mut self, packet: Vec<u8>, now: Duration) {
        let Conditions { round_trip, jitter, loss } = self.conditions;
        let delay = (round_trip / 2 + jitter.mul_f64(2.0 * self.random.f64())).saturating_sub(jitter);
        self.sent += 1;
        if self.random.f64() >= loss && self.travelling.len() < MOST_PACKETS {
            self.travelling.insert((now.saturating_add(delay), self.sent), packet);
        }
    }

    /// The next packet that has arrived by the time `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.travelling.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }
}
