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
    /// Chooses the random numbers [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl LinkOptions {
    pub fn is_given(&self) -> bool {
        self.rtt.or(self.jitter).or(self.loss).is_some() || self.seed.is_some()
    }

    pub(super) fn random(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.unwrap_or(0))
    }

    /// The conditions asked for, with no more than the share `most_loss` of packets lost.
    pub(super) fn conditions(&self, most_loss: f64) -> Result<Conditions> {
        let [rtt, jitter] = [self.rtt, self.jitter].map(|ms| Duration::from_secs_f64(ms.unwrap_or(0.0) / 1000.0));
        Ok(Conditions::new(rtt, jitter, (self.loss.unwrap_or(0.0) / 100.0).min(most_loss))?)
    }
}
