//! `surefoot demo`: the rules of riding, each on and off, and a slide onto a moving deck.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use glam::DVec3;
use surefoot::State;
use surefoot_scene::Scenario;

use crate::console::{self, fixed, say};
use crate::report::plot::Figure;
use crate::report::{PlotFile, svg_path};

const RULES: &str = "\
Riding a 2 m deck
  Rule 1: what is under the feet is the base.
  Rule 2: the base's change of pose moves the rider, before its own move.
  Rule 3: on leaving, the rider keeps the base's velocity.
";

#[derive(Default, clap::Args)]
pub struct Options {
    /// Where to draw the runs [default: surefoot-demo.svg]
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

/// A character at the end of a tick.
struct Moment {
    time: f64,
    state: State,
    /// The feet, in the frame of the body called `deck`.
    on_deck: DVec3,
}

struct Played {
    scenario: Scenario,
    riders: Vec<Vec<Moment>>,
    figure: Figure,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let shuttle = play(include_str!("../scenarios/shuttle.toml"), "Riding a deck at 1.95 m/s")?;
    let turntable = play(include_str!("../scenarios/turntable.toml"), "Riding a turntable")?;
    let hill = play(include_str!("../scenarios/hill.toml"), "Sliding down a hill onto a moving deck")?;
    say(RULES)?;
    say(riding_table(&shuttle, &turntable))?;
    say("\nSliding down a 20 degree hill onto a deck that crosses its foot at 1.5 m/s\n")?;
    say(slide_table(&hill).context("the demo's character never slid")?)?;
    let mut file = PlotFile::create(options.plot.as_deref().unwrap_or("surefoot-demo.svg".as_ref()))?;
    file.draw(&[shuttle.figure, hill.figure])?;
    say(format_args!("\n{}", file.finish()?))?;
    Ok(ExitCode::SUCCESS)
}

fn play(text: &str, title: &str) -> Result<Played> {
    let scenario = Scenario::parse(text)?;
    let deck = scenario.bodies().iter().find(|prop| prop.name() == "deck").context("the scenario has no deck")?.body();
    let mut riders: Vec<Vec<Moment>> = scenario.actors().iter().map(|_| Vec::new()).collect();
    let mut figure = Figure::new(&scenario, title);
    crate::run::play(&scenario, |sample| {
        let (time, state) = (sample.tick.time(), *sample.state);
        riders[sample.actor].push(Moment { time, state, on_deck: deck.pose_at(time).point_to_local(state.position()) });
        figure.record(sample);
        Ok(())
    })?;
    Ok(Played { scenario, riders, figure })
}

fn riding_table(shuttle: &Played, turntable: &Played) -> comfy_table::Table {
    let mut table = console::table([""].into_iter().chain(shuttle.scenario.actors().iter().map(|actor| actor.name())));
    let mut row = |name: &str, played: &Played, cell: &dyn Fn(&[Moment]) -> Option<String>| {
        let cells = played.riders.iter().map(|moments| cell(moments).unwrap_or_else(|| "-".to_owned()));
        table.add_row([name.to_owned()].into_iter().chain(cells));
    };
    let metres = |value: f64| format!("{} m", fixed(value, 3));
    let seconds = |value: f64| format!("{value:.2} s");
    row("at 1.95 m/s, slip in half a second", shuttle, &|moments| {
        Some(metres(slip(&moments[..moments.partition_point(|moment| moment.time < 0.5 + 1e-9)])))
    });
    row("the edge passes under standing feet after", shuttle, &|moments| {
        let standing = &moments[..moments.iter().position(|moment| !moment.state.is_grounded())?];
        fall_through(standing, |moment| moment.on_deck.x + 1.0).map(|(time, _)| seconds(time))
    });
    row("a jump lasts", shuttle, &|moments| jump(moments).map(|(time, _)| seconds(time)));
    row("during it, the deck gains", shuttle, &|moments| jump(moments).map(|(_, gain)| metres(gain)));
    row("on a turntable, slip in one turn", turntable, &|moments| Some(metres(slip(moments))));
    table
}

/// The length of the track that the feet leave on the deck.
fn slip(moments: &[Moment]) -> f64 {
    moments.windows(2).map(|pair| (pair[1].on_deck - pair[0].on_deck).with_y(0.0).length()).sum()
}

/// The time and the place on the deck at which `measure` first comes down to 0, between two ticks.
fn fall_through(moments: &[Moment], measure: impl Fn(&Moment) -> f64) -> Option<(f64, DVec3)> {
    let [from, to] = moments.array_windows().find(|[from, to]| measure(from) > 0.0 && measure(to) <= 0.0)?;
    let share = measure(from) / (measure(from) - measure(to));
    Some((from.time + (to.time - from.time) * share, from.on_deck.lerp(to.on_deck, share)))
}

/// How long a jump takes to come back to the height that it left, and how far the deck gets ahead in that time.
fn jump(moments: &[Moment]) -> Option<(f64, f64)> {
    let start = moments.windows(2).position(|pair| pair[1].state.velocity().y > 1.0)?;
    let (take_off, flight) = moments[start..].split_first()?;
    // The tick of a landing stops short at the deck, so the last moment above it is carried on at its own speed.
    let last = flight.iter().take_while(|moment| moment.on_deck.y > take_off.on_deck.y + 1e-3).last()?;
    let time = last.time + (take_off.on_deck.y - last.on_deck.y) / last.state.velocity().y - take_off.time;
    Some((time, (take_off.on_deck.x - last.on_deck.x) * time / (last.time - take_off.time)))
}

fn slide_table(hill: &Played) -> Option<comfy_table::Table> {
    let moments = hill.riders.first()?;
    let is_sliding = |moment: &Moment| moment.state.mode_name() == "sliding";
    let before = moments.get(moments.iter().position(is_sliding)?.checked_sub(1)?)?;
    let speed = |moment: &Moment| moment.state.relative_velocity().length();
    let fastest = moments.iter().max_by(|a, b| speed(a).total_cmp(&speed(b)))?;
    let boarding = moments.iter().find(|moment| moment.state.base() == hill.scenario.id_of("deck"));
    let mut table = console::table(["", "time", "on", "speed over it", "speed in the world"]);
    for (name, moment) in [
        ("the slide starts", Some(before)),
        ("at its fastest", Some(fastest)),
        ("reaching the deck", boarding),
        ("the slide ends", moments.iter().rfind(|moment| is_sliding(moment))),
        ("the run ends", moments.last()),
    ] {
        let Some(moment @ Moment { time, state, .. }) = moment else { continue };
        let base = state.base().and_then(|id| hill.scenario.name_of(id)).unwrap_or("nothing");
        let [own, world] = [speed(moment), state.velocity().length()].map(|speed| format!("{speed:.2} m/s"));
        table.add_row([name, &format!("{time:.2} s"), base, &own, &world]);
    }
    Some(table)
}
