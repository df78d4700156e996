//! Seeded bots that look for a level's holes, and for the motor's.

mod bot;
pub mod command;
mod company;
mod configs;
mod distance;
mod drill;
mod findings;
mod generated;
mod judge;
mod lanes;
mod listing;
mod outing;
mod play;
mod player;
mod prism;
mod replays;
pub mod soak;
mod spawns;
mod surfaces;
mod throng;
mod trap;
mod trial;
mod twin;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;

#[derive(clap::Args)]
struct Effort {
    /// How many ticks to play, over all bots
    #[arg(long, default_value_t = 2_000_000, value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    ticks: u64,
    /// The same seed gives the same findings, on any number of threads
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many threads to use [default: one a core]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Where to write a scenario for each finding
    #[arg(long, value_name = "FOLDER", default_value = "findings")]
    out: PathBuf,
}

impl Effort {
    fn pool(&self) -> Result<rayon::ThreadPool> {
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().context("the threads cannot be started")
    }
}
