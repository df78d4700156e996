//! An audit's result as a table, as JSON and as a map.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::DVec3;
use serde::Serialize;
use surefoot_scene::{Scenario, printable};

use super::findings::{Finding, Kind, Place, Tally};
use crate::console::{self, counted, fixed, point};
use crate::report::plot::pins::{self, Pin};

#[derive(Serialize)]
pub struct Listing {
    format: u32,
    passed: bool,
    seed: u64,
    ticks: u64,
    spawns: usize,
    metres: f64,
    deepest_overlap: f64,
    mode_ticks: BTreeMap<&'static str, u64>,
    findings: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    kind: Kind,
    /// In the file's own units and axes.
    position: DVec3,
    count: u64,
    body: Option<String>,
    depth: Option<f64>,
    allowed: bool,
    scenario: Option<String>,
    #[serde(skip)]
    feet: DVec3,
}

impl Listing {
    pub fn new(tally: &Tally, seed: u64, spawns: usize) -> Self {
        let (&Tally { ticks, metres, deepest: deepest_overlap, .. }, mode_ticks) = (tally, tally.mode_ticks.clone());
        Self { format: 1, passed: true, seed, ticks, spawns, metres, deepest_overlap, mode_ticks, findings: Vec::new() }
    }

    pub fn push(&mut self, place: &Place, position: DVec3, allowed: bool, scenario: &Scenario, file: Option<PathBuf>) {
        let Finding { kind, feet, body, depth, .. } = place.finding;
        let body = body.and_then(|id| scenario.name_of(id)).map(str::to_owned);
        let scenario = file.map(|file| file.to_string_lossy().into_owned());
        self.findings.push(Entry { kind, position, count: place.count, body, depth, allowed, scenario, feet });
        self.passed &= allowed;
    }

    pub fn has_passed(&self) -> bool {
        self.passed
    }

    pub fn map(&self, scenario: &Scenario, footprints: &[DVec3], spawns: &[DVec3]) -> Result<String> {
        let pin = |(index, entry): (usize, &Entry)| Pin {
            position: entry.feet,
            kind: entry.kind.name(),
            number: entry.scenario.is_some().then_some(index + 1),
        };
        let name = scenario.files().next().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let title = format!("Audit of {}", name.as_deref().unwrap_or("the built-in course"));
        pins::svg(scenario, &title, footprints, spawns, &self.findings.iter().enumerate().map(pin).collect::<Vec<_>>())
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = console::table(["#", "bots", "at", "times", "body", "scenario"]);
        for (index, entry) in self.findings.iter().enumerate() {
            let Some(file) = &entry.scenario else { continue };
            let kind = format!("{}{}", entry.kind.name(), if entry.allowed { " (allowed)" } else { "" });
            let depth = entry.depth.map_or(String::new(), |depth| format!(", {} mm", fixed(depth * 1000.0, 1)));
            let body = printable(entry.body.as_deref().unwrap_or_default()) + &depth;
            table.add_row([
                (index + 1).to_string(),
                kind,
                point(entry.position),
                entry.count.to_string(),
                body,
                printable(file),
            ]);
        }
        let unlisted = self.findings.len() - table.row_count();
        if !self.findings.is_empty() {
            writeln!(out, "{table}\n")?;
        }
        if unlisted > 0 {
            writeln!(out, "--json lists {}.", counted(unlisted as u64, "more place"))?;
        }
        let (ticks, spawns) = (counted(self.ticks, "tick"), counted(self.spawns as u64, "spawn"));
        let modes = self.mode_ticks.keys().copied().collect::<Vec<_>>().join(", ");
        writeln!(out, "Bots played {ticks} from {spawns}, and went {} km: {modes}.", fixed(self.metres / 1000.0, 1))?;
        match self.findings.iter().filter(|entry| !entry.allowed).count() {
            0 => write!(out, "Passed."),
            count => {
                write!(out, "Failed in {}. `surefoot run SCENARIO` replays a finding.", counted(count as u64, "place"))
            }
        }
    }
}
