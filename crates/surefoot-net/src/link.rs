//! A simulated network, for tests and for trying a game under lag.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Error;
use crate::error::{invalid, within};

/// More packets than this on their way are lost, as in a router's full queue.
const MOST_PACKETS: usize = 1 << 16;

/// How bad a simulated link is. The default is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    round_trip: Duration,
    jitter: Duration,
    loss: f64,
    /// The mean length of a run of lost packets. With none, each is lost by its own chance.
    burst: Option<f64>,
    outage: Outage,
    drift: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Outage {
    start: Duration,
    length: Duration,
    every: Option<Duration>,
}

impl Outage {
    fn covers(&self, now: Duration) -> bool {
        let Some(since) = now.checked_sub(self.start).map(|since| since.as_nanos()) else { return false };
        self.every.map_or(since, |every| since % every.as_nanos()) < self.length.as_nanos()
    }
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
        Ok(Self { round_trip, jitter, loss, ..Self::default() })
    }

    /// Loses the same share of packets, but in runs that are `packets` long on average, as a busy Wi-Fi does. The runs
    /// are longer if that share cannot be lost otherwise.
    ///
    /// # Errors
    /// If `packets` is not from 1 to 10,000.
    pub fn with_bursts(self, packets: f64) -> Result<Self, Error> {
        within("the packets in a burst", packets, 1.0, 10_000.0).map(|()| Self { burst: Some(packets), ..self })
    }

    /// Loses every packet that is sent in the `length` from the time `start`, and again after each `every` if that is
    /// given.
    ///
    /// # Errors
    /// If `every` is no longer than `length`.
    pub fn with_outage(self, start: Duration, length: Duration, every: Option<Duration>) -> Result<Self, Error> {
        match every {
            Some(every) if every <= length => {
                Err(invalid("the time between outages", format!("is {every:?}, but each lasts {length:?}")))
            }
            _ => Ok(Self { outage: Outage { start, length, every }, ..self }),
        }
    }

    /// Makes the [clock at the far end](Link::clock) gain this share of the time, or lose it if it is negative. Real
    /// clocks drift by about 0.0001.
    ///
    /// # Errors
    /// If `share` is not from -0.5 to 0.5.
    pub fn with_drift(self, share: f64) -> Result<Self, Error> {
        within("a clock's drift", share, -0.5, 0.5).map(|()| Self { drift: share, ..self })
    }

    /// The chance that a packet is lost, given what became of the one before it. This is Gilbert's model.
    fn chance_of_loss(&self, was_lost: bool) -> f64 {
        let Some(burst) = self.burst.filter(|_| 0.0 < self.loss && self.loss < 1.0) else { return self.loss };
        let odds = self.loss / (1.0 - self.loss);
        let ending = 1.0 / burst.max(odds);
        if was_lost { 1.0 - ending } else { odds * ending }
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
    was_lost: bool,
    /// The last time that the far clock was asked for, and what it read.
    clock: (Duration, Duration),
}

impl Link {
    /// An empty link.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let (random, (travelling, clock)) = (fastrand::Rng::with_seed(seed), Default::default());
        Self { conditions, random, travelling, sent: 0, was_lost: false, clock }
    }

    /// Changes the conditions for packets sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Sends a packet at the time `now`.
    pub fn send(&mut self, packet: Vec<u8>, now: Duration) {
        let Conditions { round_trip, jitter, outage, .. } = self.conditions;
        let delay = (round_trip / 2 + jitter.mul_f64(2.0 * self.random.f64())).saturating_sub(jitter);
        self.sent += 1;
        self.was_lost = self.random.f64() < self.conditions.chance_of_loss(self.was_lost);
        if !self.was_lost && !outage.covers(now) && self.travelling.len() < MOST_PACKETS {
            self.travelling.insert((now.saturating_add(delay), self.sent), packet);
        }
    }

    /// The next packet that has arrived by the time `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.travelling.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }

    /// What the clock at the far end reads at the time `now`, with its [drift](Conditions::with_drift). Give that to
    /// the client which the link leads to. It never goes back.
    pub fn clock(&mut self, now: Duration) -> Duration {
        let (then, reading) = self.clock;
        let (elapsed, drift) = (now.saturating_sub(then), self.conditions.drift);
        let error = elapsed.mul_f64(drift.abs());
        let counted = if drift < 0.0 { elapsed - error } else { elapsed.saturating_add(error) };
        self.clock = (now.max(then), reading.saturating_add(counted));
        self.clock.1
    }
}
