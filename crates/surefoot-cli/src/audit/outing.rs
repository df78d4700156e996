//! Bots let loose in one world. Outings are independent and merged in order, so threads change no result.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use surefoot::{Character, Config, World};

use super::bot::{Bot, replay};
use super::findings::Tally;
use super::judge::{Arena, Judge};
use super::player::Player;
use super::spawns::Start;

/// They share a world, to share the cost of moving it, but do not meet.
pub const BOTS: u64 = 8;

pub struct Outing<'a> {
    pub arena: &'a Arena,
    pub config: Arc<Config>,
    pub starts: &'a [Start],
    pub tick_rate: f64,
    /// For each bot.
    pub ticks: u64,
    /// A bot starts afresh after this many seconds.
    pub lifetime: f64,
    pub seed: u64,
    /// Whether bots are blasted about and resized, their play is judged, and only the motor's faults are kept.
    pub is_soak: bool,
}

impl Outing<'_> {
    pub fn play(&self, progress: &ProgressBar) -> Result<Tally> {
        let original = &self.arena.scenario;
        let scenario = original.without_characters(self.tick_rate)?;
        let first = (original.first_tick().time() * self.tick_rate).round() as u64;
        let (mut world, mut random) = (scenario.world_at(first, 0), Rng::with_seed(self.seed));
        let (mut judge, mut tally) = (Judge::new(self.arena, &self.config.collision, &world), Tally::default());
        let mut bots: Vec<(Player, Option<Bot>)> = (0..BOTS).map(|_| (Player::new(random.fork()), None)).collect();
        for number in first + 1..=first + self.ticks {
            for (player, seat) in &mut bots {
                if seat.as_ref().is_none_or(|bot| bot.is_done || bot.has_lived(self.lifetime * self.tick_rate)) {
                    let spawn = player.random.choice(self.starts).and_then(|start| start.spawn(&world));
                    let character = spawn.map(|spawn| Character::spawn(self.config.clone(), spawn, &world));
                    let bot =
                        character.transpose()?.map(|new| Bot::new(new, self.config.clone(), world.now().number()));
                    *seat = if self.is_soak { bot.map(Bot::refereed) } else { bot };
                }
            }
            let tick = scenario.advance(&mut world, number)?;
            judge.follow(&world);
            for (player, bot) in bots.iter_mut().filter_map(|(player, seat)| Some((player, seat.as_mut()?))) {
                if self.is_soak {
                    bot.meddle(player, tick.dt())?;
                }
                let input = bot.choose(player, tick.dt());
                let finding = bot.play(input, (&world, tick), &judge, &mut tally)?;
                tally.record_fault(finding, |finding| replay(&[bot], finding, &scenario));
                if let Some(finding) = finding.filter(|finding| !self.is_soak && !finding.kind.is_motor_fault()) {
                    tally.add(finding, 1, || replay(&[bot], &finding, &scenario));
                }
            }
        }
        progress.inc(BOTS * self.ticks);
        Ok(tally)
    }
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(ticks: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% of {human_len} ticks, {eta} left")?;
    let bar = ProgressBar::new(ticks).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}

/// Shares `ticks` among outings of at most `longest` ticks a bot, and plays them on every core. `play` is given an
/// outing's number and its ticks for each bot.
pub fn share_out(ticks: u64, longest: u64, play: impl Fn(u64, u64) -> Result<Tally> + Sync) -> Result<Tally> {
    const BATCH: u64 = 256;
    let (each, mut total) = (ticks.div_ceil(BOTS), Tally::default());
    let outings = each.div_ceil(longest);
    for first in (0..outings).step_by(BATCH as usize) {
        let batch = (first..outings.min(first + BATCH)).into_par_iter();
        let tallies: Vec<_> = batch.map(|number| play(number, (each + number) / outings)).collect::<Result<_>>()?;
        tallies.into_iter().for_each(|tally| total.merge(tally));
    }
    total.sort();
    Ok(total)
}

/// A seed for one part of a run, unlike that of any other part or run.
pub fn part_seed(seed: u64, part: u64) -> u64 {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ part).u64(..)
}
