//! Writes the results, as tables or as JSON lines.

use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};
use serde_json::json;

use crate::options::label;
use crate::peers::PeerName;
use crate::scene::SceneName;
use crate::timing::Figures;

/// One peer in one scene.
pub struct Row {
    pub scene: SceneName,
    pub peer: PeerName,
    pub figures: Figures,
}

/// One figure of a study.
pub struct Finding {
    pub name: String,
    pub value: f64,
    pub target: Option<Target>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Finding {
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self { name: name.into(), value, target: None }
    }

    pub fn against(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(crate) fn verdict(&self) -> String {
        let (words, limit, met) = match self.target {
            Some(Target::AtMost(limit)) => ("at most", limit, self.value <= limit),
            Some(Target::AtLeast(limit)) => ("at least", limit, self.value >= limit),
            None => return String::new(),
        };
        format!("{words} {limit}: {}", if met { "met" } else { "MISSED" })
    }
}

/// The widest vector instructions that every peer was compiled for.
pub fn instruction_set() -> &'static str {
    let sets = [
        (cfg!(target_feature = "avx512f"), "AVX-512"),
        (cfg!(target_feature = "avx2"), "AVX2"),
        (cfg!(target_feature = "sse4.2"), "SSE4.2"),
        (cfg!(target_feature = "sse2"), "SSE2"),
        (cfg!(target_feature = "neon"), "NEON"),
    ];
    sets.iter().find(|(enabled, _)| *enabled).map_or("scalar", |(_, name)| name)
}

pub fn write_json(out: &mut dyn Write, rows: &[Row], findings: &[(String, Finding)]) -> io::Result<()> {
    for row in rows {
        let mut line = json!(row.figures);
        line["scene"] = json!(label(row.scene));
        line["peer"] = json!(label(row.peer));
        line["instruction_set"] = json!(instruction_set());
        writeln!(out, "{line}")?;
    }
    for (study, Finding { name, value, target }) in findings {
        writeln!(out, "{}", json!({ "study": study, "figure": name, "value": value, "target": target }))?;
    }
    Ok(())
}

/// The tables are Markdown.
pub fn write_tables(out: &mut dyn Write, rows: &[Row], findings: &[(String, Finding)]) -> io::Result<()> {
    if let Some(first) = rows.first() {
        writeln!(out, "One character's tick, among {}, on {}:\n", first.figures.characters, instruction_set())?;
        let header = ["scene", "peer", "mean µs", "99.9% µs", "metres", "grounded", "turns", "× Surefoot's time"];
        writeln!(out, "{}\n", table(header, 2..8, rows.iter().map(|row| cells(row, rows))))?;
    }
    if !findings.is_empty() {
        let lines = findings.iter().map(|(study, finding)| {
            let decimals = if finding.value.fract() == 0.0 || finding.value >= 1000.0 { 0 } else { 2 };
            [study.clone(), finding.name.clone(), format!("{:.decimals$}", finding.value), finding.verdict()]
        });
        writeln!(out, "{}", table(["scene or study", "figure", "value", "target"], 2..3, lines))?;
    }
    Ok(())
}

fn cells(row: &Row, rows: &[Row]) -> [String; 8] {
    let figures = row.figures;
    let ours = rows.iter().find(|other| other.scene == row.scene && other.peer == PeerName::Surefoot);
    [
        label(row.scene),
        label(row.peer),
        format!("{:.3}", figures.micros_per_tick),
        format!("{:.1}", figures.micros_p999),
        format!("{:.2}", figures.metres_walked),
        format!("{:.1}%", 100.0 * figures.grounded_share),
        figures.turns.to_string(),
        ours.map(|ours| format!("{:.1}", figures.micros_per_tick / ours.figures.micros_per_tick)).unwrap_or_default(),
    ]
}

fn table<const N: usize>(
    header: [&str; N],
    numbers: std::ops::Range<usize>,
    lines: impl Iterator<Item = [String; N]>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header).add_rows(lines);
    for column in table.column_iter_mut().take(numbers.end).skip(numbers.start) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn row(peer: PeerName, micros_per_tick: f64, metres_walked: f64) -> Row {
        let figures =
            Figures { micros_per_tick, micros_p999: 9.0, metres_walked, grounded_share: 1.0, characters: 5, turns: 1 };
        Row { scene: SceneName::Terrain, peer, figures }
    }

    #[test]
    fn json_has_a_line_for_each_scene_and_peer() {
        let mut out = Vec::new();
        let idle = Row { scene: SceneName::LevelIdle, ..row(PeerName::Rapier, 3.0, 0.0) };
        write_json(&mut out, &[row(PeerName::Surefoot, 1.5, 8.0), idle], &[]).unwrap();
        let fields = |line: &str| {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            json!([line["scene"], line["peer"], line["micros_per_tick"], line["metres_walked"]])
        };
        let lines: Vec<_> = str::from_utf8(&out).unwrap().lines().map(fields).collect();
        assert_eq!(lines, [json!(["terrain", "surefoot", 1.5, 8.0]), json!(["level-idle", "rapier", 3.0, 0.0])]);
    }
}
