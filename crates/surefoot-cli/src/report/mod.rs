//! What a run leaves behind: a trace or a summary, and a plot. The samples may come from any source.

pub mod plot;
mod progress;
mod summary;
mod trace;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use glam::DVec3;
use surefoot::{Event, State, Tick};
use surefoot_scene::{OutputFile, Scenario, printable};

use self::plot::Figure;
use self::progress::Progress;
use self::summary::Summary;
use self::trace::Trace;
use crate::console;

#[derive(clap::Args)]
pub struct Outputs {
    /// Write a line of JSON for each character and tick, in place of the summary; `-` is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Draw the paths from above and from the side, with speed and mode over time
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(text.into()) } else { Err("the picture is SVG, so its name must end in .svg") }
}

/// One character at the end of one tick.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub tick: Tick,
    /// Its place among the scenario's actors.
    pub actor: usize,
    pub state: &'a State,
    events: &'a [Event],
    predicted: Option<DVec3>,
    correction: Option<f64>,
}

impl<'a> Sample<'a> {
    pub fn new(tick: Tick, actor: usize, state: &'a State, events: &'a [Event]) -> Self {
        Self { tick, actor, state, events, predicted: None, correction: None }
    }

    /// Where a client put the feet when it first ran this tick.
    pub fn predicted(self, feet: DVec3) -> Self {
        Self { predicted: Some(feet), ..self }
    }

    /// Says that the client was corrected on this tick, and by how many metres.
    pub fn corrected(self, metres: impl Into<Option<f64>>) -> Self {
        Self { correction: metres.into(), ..self }
    }
}

pub struct Report {
    trace: Option<Trace>,
    summary: Option<Summary>,
    plot: Option<(Figure, PlotFile)>,
    progress: Progress,
}

impl Report {
    /// Opens the files, so that one which cannot be written is known before the run.
    pub fn open(scenario: &Scenario, outputs: &Outputs) -> Result<Self> {
        let Outputs { trace, plot } = outputs;
        refuse_overwriting(scenario, trace.iter().chain(plot))?;
        if scenario.actors().is_empty() {
            console::note("hint: the scenario has no `[[character]]`, so there is nothing to play");
        }
        let plot = plot.as_deref().map(PlotFile::create).transpose()?;
        let trace = trace.as_deref().map(|path| Trace::open(scenario, path)).transpose()?;
        let title = scenario.files().next().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        Ok(Self {
            progress: Progress::new(scenario, !trace.as_ref().is_some_and(Trace::is_on_terminal)),
            summary: trace.is_none().then(|| Summary::new(scenario)),
            plot: plot.map(|file| (Figure::new(scenario, &title), file)),
            trace,
        })
    }

    /// Takes a sample. Each character's come in the order of their ticks.
    pub fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        self.progress.count();
        self.summary.iter_mut().for_each(|summary| summary.record(sample));
        self.plot.iter_mut().for_each(|(figure, _)| figure.record(sample));
        self.trace.as_mut().map_or(Ok(()), |trace| trace.record(sample))
    }

    /// Puts the files in place and prints the summary. Until then, any older files stand.
    pub fn finish(mut self) -> Result<()> {
        drop(self.progress);
        if let Some((figure, file)) = &mut self.plot {
            file.draw(std::slice::from_ref(figure))?;
        }
        self.trace.map_or(Ok(()), Trace::finish)?;
        let plot = self.plot.map(|(_, file)| file.finish()).transpose()?;
        self.summary.map_or(Ok(()), console::say)?;
        plot.into_iter().for_each(console::note);
        Ok(())
    }
}

/// Refuses an output that is one of the scenario's own files, or another output.
pub fn refuse_overwriting<'a>(scenario: &Scenario, outputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let full = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
    let mut taken: Vec<PathBuf> = scenario.files().map(full).collect();
    for output in outputs {
        if taken.contains(&full(output)) {
            bail!("{}: the run already reads or writes this file", shown(output));
        }
        taken.push(full(output));
    }
    Ok(())
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub struct PlotFile {
    path: PathBuf,
    file: OutputFile,
}

impl PlotFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), file: OutputFile::create(path)? })
    }

    pub fn draw(&mut self, figures: &[Figure]) -> Result<()> {
        let written = self.file.write_all(plot::svg(figures)?.as_bytes());
        written.with_context(|| format!("{}: the plot cannot be written", shown(&self.path)))
    }

    /// Puts the file in place, and returns a sentence that says where.
    pub fn finish(self) -> Result<String> {
        self.file.finish()?;
        Ok(format!("The plot is in {}", shown(&std::path::absolute(&self.path).unwrap_or(self.path))))
    }
}
