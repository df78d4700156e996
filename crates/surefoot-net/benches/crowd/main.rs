//! The bytes and the server's time for crowds of real clients, at 60 Hz over simulated links.
//!
//! Only the server's calls are timed: taking in packets, advancing the world, stepping, and polling packets. It fails
//! if a figure misses its target. After `cargo bench -p surefoot-net --bench crowd --`, names choose scenes, and:
//!
//! - `--short` plays for 2 s, and not 20.
//! - `--bytes-only` times nothing.
//! - `--time-only` keeps what the clients sent, under `target/tmp`, and plays only the server when that is there.

mod scenes;
mod session;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use self::scenes::{Play, Scene};
use self::session::{Figures, RATE};

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    CoreShare,
    Download,
    BothWays,
    Packets,
    RemoteBytes,
}

/// The most that some measures may be.
type Targets = &'static [(Measure, f64)];

fn scenes() -> [(&'static str, Scene, Targets); 6] {
    use Measure::*;
    let scene = |bots, spacing, play| Scene { bots, spacing, play, interest_radius: f64::INFINITY, hills: 0.6 };
    [
        ("alone", scene(1, 3.5, Play::Restless), &[(Packets, 100.0), (BothWays, 9000.0)]),
        ("few", scene(16, 3.5, Play::Restless), &[]),
        (
            "wandering",
            Scene { hills: 0.0, ..scene(64, 3.5, Play::Wandering) },
            &[(BothWays, 20_000.0), (RemoteBytes, 7.0)],
        ),
        ("resting", scene(256, 3.5, Play::Idle), &[(RemoteBytes, 1.0)]),
        ("crowded", scene(256, 3.5, Play::Restless), &[(Download, 25_000.0), (RemoteBytes, 7.0), (CoreShare, 25.0)]),
        ("thousand", Scene { interest_radius: 100.0, ..scene(1000, 16.0, Play::Restless) }, &[(CoreShare, 50.0)]),
    ]
}

type Row = (&'static str, f64, &'static str, Option<Measure>);

fn at(sorted: &[f64], percent: usize) -> f64 {
    sorted.get(sorted.len() * percent / 100).map_or(f64::NAN, |value| *value)
}

/// `ticks` are in milliseconds.
fn time_rows(ticks: &[f64]) -> [Row; 3] {
    let share = ticks.iter().sum::<f64>() / ticks.len() as f64 / 1000.0 * RATE as f64;
    [
        ("server's share of one core", share * 100.0, "%", Some(Measure::CoreShare)),
        ("  median tick", at(ticks, 50), "ms", None),
        ("  99th percentile", at(ticks, 99), "ms", None),
    ]
}

fn byte_rows(figures: &Figures) -> [Row; 11] {
    let [near, far] = &figures.errors;
    [
        ("upload", figures.upload, "B/s", None),
        ("download", figures.download, "B/s", Some(Measure::Download)),
        ("both ways", figures.both_ways, "B/s", Some(Measure::BothWays)),
        ("packets both ways", figures.packets, "/s", Some(Measure::Packets)),
        ("remotes in sight", figures.in_sight, "", None),
        ("  bytes of each that is sent", figures.remote_bytes, "B", Some(Measure::RemoteBytes)),
        ("  how often each is sent", figures.updates, "/s", None),
        ("  error at 8 to 10 m, median", at(near, 50) * 1000.0, "mm", None),
        ("    99th percentile", at(near, 99) * 1000.0, "mm", None),
        ("  error beyond 10 m, median", at(far, 50) * 1000.0, "mm", None),
        ("    99th percentile", at(far, 99) * 1000.0, "mm", None),
    ]
}

/// Prints the figures, and returns whether they meet the targets.
fn report(rows: &[Row], targets: Targets) -> bool {
    let mut is_met = true;
    for &(name, value, unit, measure) in rows {
        match targets.iter().find(|&&(targeted, _)| Some(targeted) == measure) {
            Some(&(_, most)) => {
                is_met &= value <= most;
                println!(
                    "  {name:<30}{value:>10.1} {unit:<4} at most {most}{}",
                    if value <= most { "" } else { ": MISSED" }
                );
            }
            None if value.is_finite() => println!("  {name:<30}{value:>10.1} {unit}"),
            None => {}
        }
    }
    is_met
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (flags, names): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if let Some(name) = names.iter().find(|&name| scenes().iter().all(|(known, ..)| known != name)) {
        return Err(format!("no scene is called {name}").into());
    }
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let seconds = if has("--short") { 2 } else { 20 };
    println!(
        "{seconds} s at 60 Hz; 200 ms round trip, 10 ms jitter, 2% loss; the busiest client's bytes, with headers"
    );
    let mut is_met = true;
    for (name, scene, targets) in scenes() {
        if !names.is_empty() && names.iter().all(|chosen| chosen != name) {
            continue;
        }
        println!("{name}: {} bots", scene.bots);
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("crowd-{name}-{seconds}.packets"));
        let recording = if has("--time-only") && file.exists() {
            println!("  from {}, which is good until movement or the wire changes", file.display());
            postcard::from_bytes(&std::fs::read(&file)?)?
        } else {
            let (figures, recording) = session::play(&scene, seconds)?;
            is_met &= report(&byte_rows(&figures), targets);
            if has("--time-only") {
                std::fs::write(&file, postcard::to_allocvec(&recording)?)?;
            }
            recording
        };
        if !has("--bytes-only") {
            // The clients have scattered this thread's heap, so the server is timed on a new one.
            let time = || session::time_server(&scene, &recording).map_err(|error| error.to_string());
            let ticks = std::thread::scope(|scope| scope.spawn(time).join()).map_err(|_| "the server panicked")??;
            is_met &= report(&time_rows(&ticks), targets);
        }
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
