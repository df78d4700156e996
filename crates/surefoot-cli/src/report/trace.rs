//! JSON Lines: one line for each character and tick.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::Path;

use anyhow::{Context, Result};
use glam::DVec3;
use serde::Serialize;
use serde_json::{Value, json};
use surefoot::{BodyId, Event};
use surefoot_scene::{OutputFile, Scenario};

use super::Sample;

const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Trace {
    scenario: Scenario,
    sink: Sink,
    /// What to say if the sink fails.
    complaint: String,
}

enum Sink {
    Console(BufWriter<Stdout>),
    File(BufWriter<OutputFile>),
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    time: f64,
    character: &'a str,
    position: DVec3,
    velocity: DVec3,
    yaw: f64,
    body_up: DVec3,
    height: f64,
    mode: &'a str,
    grounded: bool,
    base: Option<&'a str>,
    ground: Option<Ground<'a>>,
    events: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    predicted: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    correction: Option<f64>,
}

#[derive(Serialize)]
struct Ground<'a> {
    body: Option<&'a str>,
    triangle: u32,
}

impl Trace {
    pub fn open(scenario: &Scenario, path: &Path) -> Result<Self> {
        let (sink, name) = match path == Path::new("-") {
            true => (Sink::Console(BufWriter::with_capacity(BUFFER_BYTES, io::stdout())), "standard output".to_owned()),
            false => {
                (Sink::File(BufWriter::with_capacity(BUFFER_BYTES, OutputFile::create(path)?)), super::shown(path))
            }
        };
        Ok(Self { scenario: scenario.clone(), sink, complaint: format!("{name}: the trace cannot be written") })
    }

    pub fn is_on_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Console(out) if out.get_ref().is_terminal())
    }

    pub fn record(&mut self, sample: &Sample<'_>) -> Result<()> {
        let (state, scenario) = (sample.state, &self.scenario);
        let line = Line {
            tick: sample.tick.number(),
            time: sample.tick.number() as f64 / scenario.tick_rate(),
            character: scenario.actors()[sample.actor].name(),
            position: state.position(),
            velocity: state.velocity(),
            yaw: state.yaw(),
            body_up: state.body_up(),
            height: state.height(),
            mode: state.mode_name(),
            grounded: state.is_grounded(),
            base: state.base().and_then(|id| scenario.name_of(id)),
            ground: state
                .ground()
                .map(|ground| Ground { body: scenario.name_of(ground.body), triangle: ground.triangle }),
            events: sample.events.iter().map(Event::name).collect(),
            details: sample.events.iter().map(|event| details(event, scenario)).collect(),
            predicted: sample.predicted,
            correction: sample.correction,
        };
        let written = match &mut self.sink {
            Sink::Console(out) => write_line(out, &line),
            Sink::File(out) => write_line(out, &line),
        };
        written.with_context(|| self.complaint.clone())
    }

    pub fn finish(self) -> Result<()> {
        match self.sink {
            Sink::Console(mut out) => out.flush().context(self.complaint),
            Sink::File(out) => {
                Ok(out.into_inner().map_err(|fault| fault.into_error()).context(self.complaint)?.finish()?)
            }
        }
    }
}

fn write_line(out: &mut impl Write, line: &Line<'_>) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

fn details(event: &Event, scenario: &Scenario) -> Value {
    let name = |id: Option<BodyId>| scenario.name_of(id?);
    match *event {
        Event::Landed { speed, .. } => json!({ "speed": speed }),
        Event::Stepped { height, .. } => json!({ "height": height }),
        Event::ModeChanged { from, to, .. } => json!({ "from": from, "to": to }),
        Event::BaseChanged { from, to, .. } => json!({ "from": name(from), "to": name(to) }),
        Event::Crushed { body, depth, .. } => json!({ "body": name(Some(body)), "depth": depth }),
        Event::Entered { body, .. } | Event::Exited { body, .. } => json!({ "body": name(Some(body)) }),
        Event::MoveFinished { tag, .. } => json!({ "tag": tag }),
        _ => json!({}),
    }
}
