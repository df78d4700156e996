//! A bar on the terminal, for a run that is long enough to need one.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use surefoot_scene::Scenario;

const PATIENCE: Duration = Duration::from_millis(400);
/// Reading the clock for every sample would cost more than some ticks do.
const SAMPLES_A_LOOK: u64 = 256;

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
    samples: u64,
    samples_a_tick: u64,
}

impl Progress {
    pub fn new(scenario: &Scenario, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
        let ticks = scenario.last_tick().number() - scenario.first_tick().number();
        let bar = style.ok().filter(|_| is_wanted).map(|style| ProgressBar::new(ticks).with_style(style));
        let bar = bar.map(|bar| bar.with_finish(ProgressFinish::AndClear));
        Self { bar, started: Instant::now(), samples: 0, samples_a_tick: scenario.actors().len().max(1) as u64 }
    }

    pub fn count(&mut self) {
        self.samples += 1;
        if let Some(bar) = &self.bar
            && self.samples.is_multiple_of(SAMPLES_A_LOOK)
            && self.started.elapsed() > PATIENCE
        {
            bar.set_position(self.samples / self.samples_a_tick);
        }
    }
}
