//! The commands that use a network, real or simulated.

pub mod bots;
pub mod keys;
mod level;
mod link;
pub mod serve;
pub mod simulated;
mod spawning;

use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use surefoot_scene::rules;

pub use self::link::LinkOptions;

/// Reads a number from `least` to `most`.
fn number_within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}

/// Reads `HOST:PORT`. Of a name's addresses it takes IPv4 first, as `serve` does by default.
fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|cause| format!("{cause}; it should look like 127.0.0.1:7777"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".to_owned())
}

/// Says when to stop: on Ctrl-C, on a request to terminate, or after a time.
struct Stop {
    is_asked: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    fn after(seconds: Option<f64>) -> Result<Self> {
        let is_asked = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_asked);
        ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed)).context("Ctrl-C cannot be caught")?;
        Ok(Self { is_asked, deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds)) })
    }

    /// Sleeps until `time`, and returns false as soon as it is time to stop.
    fn sleep_until(&self, time: Instant) -> bool {
        loop {
            let now = Instant::now();
            if self.is_asked.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| now >= deadline) {
                return false;
            }
            if now >= time {
                return true;
            }
            std::thread::sleep((time - now).min(Duration::from_millis(50)));
        }
    }
}
