//! `surefoot audit`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use surefoot::{Config, Preset};
use surefoot_scene::{ConfigFile, Level, NodeFilter, OutputFile, Scenario};

use super::findings::{Kind, Place, Tally};
use super::judge::Arena;
use super::listing::Listing;
use super::outing::{Outing, part_seed, progress_bar, share_out};
use super::spawns::{self, Start};
use super::{Effort, replays};
use crate::console::{self, say};
use crate::filter::FilterOptions;
use crate::report::{refuse_overwriting, svg_path};

/// In seconds. An outing is long enough for a bot to find a trap and to try every way out of it.
const OUTING: f64 = 240.0;
const LIFETIME: f64 = 60.0;

#[derive(clap::Args)]
pub struct Options {
    /// A .glb, .gltf or .obj level, or a scenario [default: the built-in course]
    file: Option<PathBuf>,
    /// Metres in one of a level's units, such as 0.01 for centimetres
    #[arg(long, default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// A level's up axis
    #[arg(long, value_enum, default_value = "y", ignore_case = true)]
    up: Axis,
    #[command(flatten)]
    nodes: FilterOptions,
    /// Where bots start, in the file's own units and axes; may be repeated [default: a scenario's characters, or
    /// places that are found]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    spawn: Vec<[f64; 3]>,
    /// The bots' settings, from a config file [default: a scenario's characters']
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The bots' settings, from a preset
    #[arg(long, value_name = "NAME", conflicts_with = "config", value_parser = preset)]
    preset: Option<Preset>,
    /// Kinds of finding that are listed but do not fail the audit
    #[arg(long, value_name = "KIND,..", value_enum, value_delimiter = ',')]
    allow: Vec<Kind>,
    /// A ball, in the file's own units and axes, where findings are listed but do not fail it; may be repeated
    #[arg(long, value_name = "X,Y,Z,RADIUS", value_parser = numbers::<4>, allow_hyphen_values = true)]
    allow_at: Vec<[f64; 4]>,
    /// Draw the level from above, with where bots went and what they found
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    map: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e9);
    let all: Option<Vec<f64>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or_else(|| format!("it takes {N} numbers within 1e9, between commas"))
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (1e-9..=1e9).contains(scale)).ok_or("it must be a number from 1e-9 to 1e9")
}

fn preset(text: &str) -> Result<Preset, String> {
    let names = || Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ");
    let named = Preset::ALL.iter().find(|preset| preset.name().eq_ignore_ascii_case(text));
    named.copied().ok_or_else(|| format!("the presets are {}", names()))
}

/// Bots of one kind, and where they start.
struct Team {
    config: Arc<Config>,
    starts: Vec<Start>,
}

impl Options {
    fn open(&self) -> Result<Scenario> {
        let degrees = [DVec3::Z * 90.0, DVec3::ZERO, DVec3::X * -90.0][self.up as usize];
        let filter = self.nodes.filter();
        Ok(match &self.file {
            Some(level) if Level::is_level_path(level) => Scenario::of_level_with(level, self.scale, degrees, &filter)?,
            _ if filter != NodeFilter::default() => {
                bail!(
                    "--skip, --conventions, --colliders and --render-meshes are for a level; a scenario has keys for them"
                )
            }
            _ if self.scale != 1.0 || self.up != Axis::Y => {
                bail!("--scale and --up are for a level; a scenario gives each body its own `scale` and `rotation`")
            }
            Some(scenario) => Scenario::load(scenario)?,
            None => Scenario::course(),
        })
    }

    /// From the file's units and axes to metres with Y up.
    fn in_world(&self, [x, y, z]: [f64; 3]) -> DVec3 {
        DVec3::from([[-y, x, z], [x, y, z], [x, z, -y]][self.up as usize]) * self.scale
    }

    fn in_file(&self, point: DVec3) -> DVec3 {
        let [x, y, z] = point.to_array();
        DVec3::from([[y, -x, z], [x, y, z], [x, -z, y]][self.up as usize]) / self.scale
    }

    fn allows(&self, place: &Place) -> bool {
        let holds =
            |&[x, y, z, radius]: &[f64; 4]| self.in_file(place.finding.feet).distance([x, y, z].into()) <= radius;
        self.allow.contains(&place.finding.kind) || self.allow_at.iter().any(holds)
    }

    fn teams(&self, arena: &Arena) -> Result<Vec<Team>> {
        let (world, actors) = (arena.scenario.world(), arena.scenario.actors());
        let chosen = self.config.as_ref().map(ConfigFile::load).transpose()?.or(self.preset.map(Preset::config));
        let config_of = |own: Option<&Config>| {
            let mut config = chosen.as_ref().or(own).cloned().unwrap_or_default();
            // A ghost would be reported in every wall.
            config.fly.no_clip = false;
            Arc::new(config)
        };
        let (config, up) =
            (config_of(actors.first().map(|first| &**first.config())), actors.first().map(|first| first.up()));
        let up = up.unwrap_or(DVec3::Y);
        if !self.spawn.is_empty() {
            let start = |&feet: &[f64; 3]| Start::new(self.in_world(feet), up, &config, &world);
            return Ok(vec![Team { starts: self.spawn.iter().map(start).collect::<Result<_>>()?, config }]);
        }
        if actors.is_empty() {
            let starts = spawns::search(arena, &config, up, true, self.effort.seed, &spawns::progress_bar()?)?;
            ensure!(
                !starts.is_empty(),
                "there is no ground with room for the capsule: check --scale and --up, or give a --spawn"
            );
            return Ok(vec![Team { config, starts }]);
        }
        let mut teams: Vec<Team> = Vec::new();
        for actor in actors {
            let config = config_of(Some(actor.config()));
            let start = Start::new(actor.position(), actor.up(), &config, &world)?;
            match teams.iter_mut().find(|team| team.config == config) {
                Some(team) => team.starts.push(start),
                None => teams.push(Team { config, starts: vec![start] }),
            }
        }
        Ok(teams)
    }

    fn play(&self, arena: &Arena, teams: &[Team]) -> Result<Tally> {
        let (&Effort { ticks, seed, .. }, tick_rate) = (&self.effort, arena.scenario.tick_rate());
        let progress = progress_bar(ticks)?;
        let play = |number: u64, ticks: u64| {
            let (Team { config, starts }, seed) = (&teams[number as usize % teams.len()], part_seed(seed, number));
            Outing { arena, config: config.clone(), starts, tick_rate, ticks, lifetime: LIFETIME, seed, is_soak: false }
                .play(&progress)
        };
        // Every team gets an outing, however few the ticks.
        let longest = ((OUTING * tick_rate) as u64).min(ticks / (super::outing::BOTS * teams.len() as u64)).max(1);
        self.effort.pool()?.install(|| share_out(ticks, longest, play))
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let arena = Arena::new(options.open()?);
    let scenario = &arena.scenario;
    console::show_hints(&scenario.hints());
    refuse_overwriting(scenario, options.map.iter())?;
    let map = options.map.as_ref().map(OutputFile::create).transpose()?;
    let teams = options.teams(&arena)?;
    let tally = options.play(&arena, &teams)?;
    let files = replays::save(&tally.places, &options.effort.out, "", scenario)?;
    let world = scenario.world();
    let spawns: Vec<_> = teams.iter().flat_map(|team| &team.starts).filter_map(|start| start.feet(&world)).collect();
    let mut listing = Listing::new(&tally, options.effort.seed, spawns.len());
    for (place, file) in tally.places.iter().zip(files) {
        listing.push(place, options.in_file(place.finding.feet), options.allows(place), scenario, file);
    }
    if let Some(mut file) = map {
        file.write_all(listing.map(scenario, &tally.footprints, &spawns)?.as_bytes())
            .context("the map cannot be written")?;
        file.finish()?;
    }
    let said = if options.json { say(serde_json::to_string(&listing)?) } else { say(&listing) };
    // A closed pipe must not turn a failed audit into a pass.
    if listing.has_passed() { said.map(|()| ExitCode::SUCCESS) } else { Ok(ExitCode::FAILURE) }
}
