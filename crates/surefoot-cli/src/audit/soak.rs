//! `surefoot soak`: the audit turned on the motor itself.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
use glam::DVec3;
use surefoot::config::{Carry, OnLeave};
use surefoot::{Config, Preset};
use surefoot_scene::{Scenario, printable};

use super::findings::{Kind, Tally};
use super::judge::Arena;
use super::outing::{Outing, part_seed, progress_bar, share_out};
use super::{Effort, generated, replays, spawns};
use crate::console::{self, fixed, note, point, say};

const TICK_RATES: [f64; 8] = [10.0, 20.0, 30.0, 60.0, 60.0, 64.0, 128.0, 240.0];
/// Radius, height and step height, in metres. Other outings keep their preset's.
const SIZES: [[f64; 3]; 4] = [[0.1, 0.5, 0.12], [0.2, 1.9, 0.5], [0.5, 1.0, 0.0], [0.8, 3.0, 0.6]];
const OUTING_TICKS: u64 = 5000;
/// Each kind of generated level comes in this many layouts.
const LAYOUTS: u64 = 12;
const COLUMNS: [Kind; 5] = [Kind::Overlapped, Kind::PassedThrough, Kind::NotFinite, Kind::Hung, Kind::Crushed];

#[derive(clap::Args)]
pub struct Options {
    /// Levels or scenarios to play besides the generated ones, in metres with Y up
    levels: Vec<PathBuf>,
    /// Play only the levels whose name holds this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    #[command(flatten)]
    effort: Effort,
}

enum Source {
    File(PathBuf),
    Generated(generated::Recipe),
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let Effort { ticks, seed, .. } = options.effort;
    let name_of = |path: &PathBuf| printable(&path.file_stem().unwrap_or_default().to_string_lossy());
    let files = options.levels.iter().map(|path| (name_of(path), Source::File(path.clone())));
    let recipes = generated::RECIPES.map(|(name, recipe)| (name.to_owned(), Source::Generated(recipe)));
    let is_wanted = |(name, _): &(String, Source)| options.only.as_ref().is_none_or(|part| name.contains(part));
    let sources: Vec<_> = files.chain(recipes).filter(is_wanted).collect();
    ensure!(!sources.is_empty(), "no level's name holds the text of --only");
    for path in &options.levels {
        Scenario::open(path)?;
    }
    let (progress, pool) = (progress_bar(ticks)?, options.effort.pool()?);
    let mut table = console::table(["level", "ticks", "km", "deepest, mm"].into_iter().chain(COLUMNS.map(Kind::name)));
    let (mut total, mut lines) = (Tally::default(), Vec::new());
    for (name, source) in &sources {
        let seed = name.bytes().fold(seed, |seed, letter| part_seed(seed, letter.into()));
        let share = ticks.div_ceil(sources.len() as u64);
        let arenas = match source {
            Source::File(path) => vec![Arena::new(Scenario::open(path)?)],
            Source::Generated(recipe) => (0..LAYOUTS.min(share.div_ceil(OUTING_TICKS)))
                .map(|layout| Ok(Arena::new(Scenario::parse(&generated::level(*recipe, part_seed(seed, layout)))?)))
                .collect::<Result<_>>()?,
        };
        let play = |number: u64, ticks: u64| {
            let (arena, seed) = (&arenas[number as usize % arenas.len()], part_seed(!seed, number));
            let mut random = Rng::with_seed(seed);
            let (config, tick_rate) = (Arc::new(any_config(&mut random)), TICK_RATES[random.usize(..TICK_RATES.len())]);
            let starts = &spawns::find(arena, &config, DVec3::Y, false, seed)?;
            ensure!(!starts.is_empty(), "{name} has no ground to stand on");
            Outing { arena, config, starts, tick_rate, ticks, lifetime: 20.0, seed, is_soak: true }.play(&progress)
        };
        let mut tally = pool.install(|| share_out(share, OUTING_TICKS.min(share.div_ceil(64)), play))?;
        let prefix = format!("{}-", name.replace(' ', "-"));
        for (place, file) in
            tally.places.iter().zip(replays::save(&tally.places, &options.effort.out, &prefix, &arenas[0].scenario)?)
        {
            let (kind, feet) = (place.finding.kind.name(), point(place.finding.feet));
            let depth = place.finding.depth.map_or(String::new(), |depth| format!(" by {depth:.4} m"));
            lines.extend(file.map(|file| format!("{kind}{depth} at {feet}: {}", file.display())));
        }
        table.add_row(row(name, &tally));
        tally.places.clear();
        total.merge(tally);
    }
    drop(progress);
    lines.iter().for_each(note);
    table.add_row(row("all", &total));
    let share = |(mode, &ticks): (&&str, &u64)| format!("{mode} {:.2}%", 100.0 * ticks as f64 / total.ticks as f64);
    let modes: Vec<_> = total.mode_ticks.iter().map(share).collect();
    say(format_args!("{table}\n\nTicks by mode: {}.", modes.join(", ")))?;
    Ok(if total.counts.keys().any(|kind| kind.is_motor_fault()) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn row(name: &str, tally: &Tally) -> Vec<String> {
    let figures = [tally.ticks.to_string(), fixed(tally.metres / 1000.0, 0), fixed(tally.deepest * 1000.0, 3)];
    [name.to_owned()].into_iter().chain(figures).chain(COLUMNS.map(|kind| tally.count(kind).to_string())).collect()
}

/// A preset with every mode on, often with another capsule and other ways of riding.
fn any_config(random: &mut Rng) -> Config {
    let mut config = Preset::ALL[random.usize(..Preset::ALL.len())].config();
    if let Some(&[radius, height, step]) = SIZES.get(random.usize(..2 * SIZES.len())) {
        (config.radius, config.height, config.step_height) = (radius, height, step);
        config.crouch_height = (0.55 * height).max(2.0 * radius);
    }
    let Config { prone, dash, mantle, wall_run, ladder, swim, fly, platform, .. } = &mut config;
    (prone.enabled, dash.enabled, mantle.enabled, wall_run.enabled) = (true, true, true, true);
    (ladder.enabled, swim.enabled, fly.enabled) = (true, true, true);
    match random.u8(..10) {
        0 => platform.carry = Carry::Velocity,
        1 => platform.ride = false,
        2 => platform.follow_up = true,
        3 => (platform.stay_in_air, platform.on_leave) = (2.0, OnLeave::AddUpward),
        4 => platform.wall_layers = surefoot::Layers::ALL,
        _ => {}
    }
    config.crouch_in_air |= random.u8(..4) == 0;
    config.max_slope = [30.0, 60.0].get(random.usize(..8)).copied().unwrap_or(config.max_slope);
    config
}
