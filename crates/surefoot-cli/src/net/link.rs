//! The flags of a simulated link.

use std::time::Duration;

use anyhow::Result;
use surefoot_net::Conditions;

use super::number_within;

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct LinkOptions {
    /// The round trip, up to 2000 ms
    #[arg(long, value_name = "MS", value_parser = number_within(0.0, 2000.0), allow_negative_numbers = true)]
    rtt: Option<f64>,
    /// How much each way's delay varies, plus or minus, up to 500 ms
    #[arg(long, value_name = "MS", value_parser = number_within(0.0, 500.0), allow_negative_numbers = true)]
    jitter: Option<f64>,
    /// The share of packets lost each way
    #[arg(long, value_name = "PERCENT", value_parser = number_within(0.0, 100.0), allow_negative_numbers = true)]
    loss: Option<f64>,
    /// Lose those packets in runs of this many, on average
    #[arg(long, value_name = "PACKETS", value_parser = number_within(1.0, 10_000.0), allow_negative_numbers = true, requires = "loss")]
    burst: Option<f64>,
    /// Lose everything, both ways, for this long
    #[arg(long, value_name = "MS", value_parser = number_within(0.0, 3.6e6), allow_negative_numbers = true)]
    outage: Option<f64>,
    /// When the outage starts, in seconds [default: 1]
    #[arg(long, value_name = "S", value_parser = number_within(0.0, 1e9), allow_negative_numbers = true, requires = "outage")]
    outage_at: Option<f64>,
    /// Start it again after each this many seconds
    #[arg(long, value_name = "S", value_parser = number_within(0.001, 1e9), allow_negative_numbers = true, requires = "outage")]
    outage_every: Option<f64>,
    /// How much faster the clients' clocks run than the server's, from -5 to 5
    #[arg(long, value_name = "PERCENT", value_parser = number_within(-5.0, 5.0), allow_negative_numbers = true)]
    drift: Option<f64>,
    /// Chooses the random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl LinkOptions {
    pub fn is_given(&self) -> bool {
        self.rtt.or(self.jitter).or(self.loss).or(self.outage).or(self.drift).is_some() || self.seed.is_some()
    }

    pub(super) fn random(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.unwrap_or(0))
    }

    /// The conditions asked for. The outage is timed from `origin`.
    pub(super) fn conditions(&self, origin: Duration) -> Result<Conditions> {
        let (start, every) = (Duration::from_secs_f64(self.outage_at.unwrap_or(1.0)), self.outage_every);
        let steady = self.steady(1.0)?;
        let conditions = self.burst.map_or(Ok(steady), |packets| steady.with_bursts(packets))?;
        Ok(conditions.with_outage(origin + start, milliseconds(self.outage), every.map(Duration::from_secs_f64))?)
    }

    /// Those conditions with no bursts or outages, and with no more than the share `most_loss` of packets lost.
    pub(super) fn steady(&self, most_loss: f64) -> Result<Conditions> {
        let loss = (self.loss.unwrap_or(0.0) / 100.0).min(most_loss);
        let conditions = Conditions::new(milliseconds(self.rtt), milliseconds(self.jitter), loss)?;
        Ok(conditions.with_drift(self.drift.unwrap_or(0.0) / 100.0)?)
    }
}

fn milliseconds(given: Option<f64>) -> Duration {
    Duration::from_secs_f64(given.unwrap_or(0.0) / 1000.0)
}
