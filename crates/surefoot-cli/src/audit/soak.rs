//! `surefoot soak`: the audit turned on the motor itself.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
use glam::DVec3;
use indicatif::ProgressBar;
use surefoot::Config;
use surefoot::config::CharacterShape;
use surefoot_scene::{Scenario, printable};

use super::findings::{Finding, Kind, Tally};
use super::judge::Arena;
use super::lanes::{self, Hall};
use super::outing::{BOTS, Outing, part_seed, progress_bar, share_out};
use super::throng::Throng;
use super::{Effort, configs, generated, replays, spawns, trial};
use crate::console::{self, fixed, note, point, say};

const TICK_RATES: [f64; 8] = [10.0, 20.0, 30.0, 60.0, 60.0, 64.0, 128.0, 240.0];
const OUTING_TICKS: u64 = 5000;
/// Each kind of yard comes in this many layouts.
const LAYOUTS: u64 = 12;
const COLUMNS: [Kind; 5] = [Kind::Overlapped, Kind::PassedThrough, Kind::NotFinite, Kind::Hung, Kind::Crushed];
const PLAY_COLUMNS: [Kind; 5] = [Kind::Stuck, Kind::Hopped, Kind::Gained, Kind::StoppedShort, Kind::Diverged];

#[derive(clap::Args)]
pub struct Options {
    /// Levels or scenarios to play besides the generated ones, in metres with Y up
    levels: Vec<PathBuf>,
    /// Play only the levels whose name holds this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Play crowds, whose bots meet each other, and judge character against character
    #[arg(long)]
    crowds: bool,
    /// The bots' shapes: capsule, cylinder or box
    #[arg(long, value_name = "SHAPE,..", value_parser = shape, value_delimiter = ',', default_value = "capsule")]
    shape: Vec<CharacterShape>,
    #[command(flatten)]
    effort: Effort,
}

fn shape(name: &str) -> Result<CharacterShape, surefoot::Error> {
    let mut config = Config::default();
    config.set("shape", name).map(|()| config.shape)
}

enum Source {
    File(PathBuf),
    Yard(generated::Recipe),
    Lanes(lanes::Recipe),
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let sources = options.sources()?;
    let (progress, pool) = (progress_bar(options.effort.ticks)?, options.effort.pool()?);
    let kinds = [&COLUMNS[..], if options.crowds { &[Kind::Merged] } else { &PLAY_COLUMNS }].concat();
    let mut table =
        console::table(["level", "ticks", "km", "deepest, mm"].into_iter().chain(kinds.iter().map(|kind| kind.name())));
    let (mut total, mut lines) = (Tally::default(), Vec::new());
    for (name, source) in &sources {
        let seed = name.bytes().fold(options.effort.seed, |seed, letter| part_seed(seed, letter.into()));
        let share = options.effort.ticks.div_ceil(sources.len() as u64);
        let arenas = match source {
            Source::File(path) => vec![Arena::new(Scenario::open(path)?)],
            Source::Yard(recipe) => (0..LAYOUTS.min(share.div_ceil(OUTING_TICKS)))
                .map(|layout| Ok(Arena::new(Scenario::parse(&generated::level(*recipe, part_seed(seed, layout)))?)))
                .collect::<Result<_>>()?,
            Source::Lanes(_) => Vec::new(),
        };
        let play = |number: u64, ticks: u64| {
            let seed = part_seed(!seed, number);
            match source {
                Source::Lanes(recipe) => play_lanes(*recipe, &options.shape, ticks, seed, &progress),
                _ => options.play_in(name, &arenas[number as usize % arenas.len()], ticks, seed, &progress),
            }
        };
        let mut tally = pool.install(|| share_out(share, OUTING_TICKS.min(share.div_ceil(64)), play))?;
        let (prefix, read) = (format!("{}-", name.replace(' ', "-")), arenas.first().map(|arena| &arena.scenario));
        let files = replays::save(&tally.places, &options.effort.out, &prefix, read.unwrap_or(&Scenario::course()))?;
        lines.extend(tally.places.iter().zip(files).filter_map(|(place, file)| Some(line(&place.finding, &file?))));
        table.add_row(row(name, &tally, &kinds));
        tally.places.clear();
        total.merge(tally);
    }
    drop(progress);
    lines.iter().for_each(note);
    table.add_row(row("all", &total, &kinds));
    say(format_args!("{table}\n\n{}", summary(&total, options.crowds)))?;
    Ok(if total.counts.keys().any(|kind| kind.is_motor_fault()) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Options {
    fn sources(&self) -> Result<Vec<(String, Source)>> {
        let name_of = |path: &PathBuf| printable(&path.file_stem().unwrap_or_default().to_string_lossy());
        let mut sources: Vec<_> = self.levels.iter().map(|path| (name_of(path), Source::File(path.clone()))).collect();
        let (yards, lanes): (&[_], &[_]) =
            if self.crowds { (&generated::FOR_CROWDS, &[]) } else { (&generated::RECIPES, &lanes::RECIPES) };
        sources.extend(yards.iter().map(|&(name, recipe)| (name.to_owned(), Source::Yard(recipe))));
        sources.extend(lanes.iter().map(|&(name, recipe)| (name.to_owned(), Source::Lanes(recipe))));
        sources.retain(|(name, _)| self.only.as_ref().is_none_or(|part| name.contains(part)));
        ensure!(!sources.is_empty(), "no level's name holds the text of --only");
        for path in &self.levels {
            Scenario::open(path)?;
        }
        Ok(sources)
    }

    fn play_in(&self, name: &str, arena: &Arena, ticks: u64, seed: u64, progress: &ProgressBar) -> Result<Tally> {
        let (mut random, is_stacked) = (Rng::with_seed(seed), name == generated::STACKED);
        let configs = if self.crowds {
            configs::for_crowd(&mut random, &self.shape, is_stacked)
        } else {
            vec![configs::any(&mut random, &self.shape)]
        };
        let configs: Vec<_> = configs.into_iter().map(Arc::new).collect();
        let (config, tick_rate) = (configs[0].clone(), TICK_RATES[random.usize(..TICK_RATES.len())]);
        let starts = &spawns::find(arena, &config, DVec3::Y, self.crowds, seed)?;
        ensure!(!starts.is_empty(), "{name} has no ground to stand on");
        if !self.crowds {
            return Outing { arena, config, starts, tick_rate, ticks, lifetime: 20.0, seed, is_soak: true }
                .play(progress);
        }
        let tally = Throng { arena, configs: &configs, starts, tick_rate, is_stacked }.play(ticks, seed);
        progress.inc(BOTS * ticks);
        tally
    }
}

/// A new hall, which one time in four has a copy on a deck.
fn play_lanes(
    recipe: lanes::Recipe,
    shapes: &[CharacterShape],
    ticks: u64,
    seed: u64,
    progress: &ProgressBar,
) -> Result<Tally> {
    let mut random = Rng::with_seed(seed);
    let (config, has_deck) = (configs::any(&mut random, shapes), random.u8(..4) == 0);
    let config = Arc::new(if has_deck { configs::for_deck(config) } else { config });
    let hall = Hall::new(recipe, &config, has_deck, random.u64(..))?;
    let tally = trial::play(&hall, &config, TICK_RATES[random.usize(..TICK_RATES.len())], ticks, random.u64(..));
    progress.inc(BOTS * ticks);
    tally
}

fn line(finding: &Finding, file: &std::path::Path) -> String {
    let depth = finding.depth.map_or(String::new(), |depth| format!(" by {depth:.4} m"));
    let why = finding.why.map_or(String::new(), |why| format!(", since {why}"));
    format!("{}{depth} at {}{why}: {}", finding.kind.name(), point(finding.feet), file.display())
}

fn row(name: &str, tally: &Tally, kinds: &[Kind]) -> Vec<String> {
    let figures = [tally.ticks.to_string(), fixed(tally.metres / 1000.0, 0), fixed(tally.deepest * 1000.0, 3)];
    [name.to_owned()]
        .into_iter()
        .chain(figures)
        .chain(kinds.iter().map(|&kind| tally.count(kind).to_string()))
        .collect()
}

/// How much there was to judge.
fn summary(total: &Tally, is_crowd: bool) -> String {
    let percent = |ticks: u64| format!("{:.2}%", 100.0 * ticks as f64 / total.ticks as f64);
    let modes: Vec<_> = total.mode_ticks.iter().map(|(mode, &ticks)| format!("{mode} {}", percent(ticks))).collect();
    let judged = if is_crowd {
        let (touching, deepest) = (percent(total.touching_ticks), fixed(total.deepest_meeting * 1000.0, 3));
        format!(
            "Bots touched each other on {touching} of their ticks, and overlapped by at most {deepest} mm unless crushed."
        )
    } else {
        let (refereed, twins) = (percent(total.refereed_ticks), percent(total.twin_ticks));
        format!(
            "Play was judged on {refereed} of the ticks, and {} drills were run. Twins played {twins} of the ticks, and {} parted on a knife's edge.",
            total.drills, total.knife_edges
        )
    };
    format!("Ticks by mode: {}.\n\n{judged}", modes.join(", "))
}
