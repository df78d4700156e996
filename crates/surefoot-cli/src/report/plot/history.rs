//! Speed and mode over time.

use anyhow::Result;
use plotters::prelude::*;

use super::{Area, BELOW, COLOURS, Figure, GAP, INK, LEFT, Legend, chart, draw_axes, draw_line};

pub(super) const SPEED_HEIGHT: u32 = 160;
const ROW_HEIGHT: u32 = 14;
/// Paler than the characters' colours, so that the two are not confused.
const MODES: [(&str, RGBColor); 10] = [
    ("walking", RGBColor(190, 196, 204)),
    ("falling", RGBColor(166, 206, 227)),
    ("sliding", RGBColor(253, 191, 111)),
    ("prone", RGBColor(177, 139, 100)),
    ("dashing", RGBColor(251, 154, 153)),
    ("mantling", RGBColor(178, 223, 138)),
    ("wall-running", RGBColor(202, 178, 214)),
    ("climbing", RGBColor(236, 226, 110)),
    ("swimming", RGBColor(90, 150, 200)),
    ("flying", RGBColor(141, 211, 199)),
];

fn span(figure: &Figure) -> [f64; 2] {
    let first = figure.scenario.first_tick();
    [first.time(), figure.scenario.last_tick().time().max(first.next().time())]
}

pub(super) fn draw_speed(area: &Area<'_>, figure: &Figure) -> Result<()> {
    let top = figure.tracks.iter().flat_map(|track| &track.points).map(|point| point.speed).fold(1.0, f64::max);
    let mut chart = chart(area, span(figure), [0.0, top * 1.08])?;
    draw_axes(&mut chart, ["time, s", "speed, m/s"], 5, 1.0)?;
    for track in figure.tracks.iter().rev() {
        draw_line(
            &mut chart,
            track.points.iter().map(|point| (point.time, point.speed)),
            track.colour.stroke_width(2),
        )?;
        chart.draw_series(track.corrections.iter().map(|point| Cross::new((point.time, point.speed), 4, INK)))?;
    }
    Ok(())
}

fn colour_of(mode: &str) -> RGBColor {
    MODES.iter().find(|(name, _)| *name == mode).map_or(COLOURS[COLOURS.len() - 1], |(_, colour)| *colour)
}

fn legend(figure: &Figure) -> Legend {
    let mut seen = Vec::new();
    for point in figure.named().iter().flat_map(|track| &track.points) {
        if !seen.contains(&point.mode) {
            seen.push(point.mode);
        }
    }
    Legend::new(seen.into_iter().map(|mode| (mode.to_owned(), colour_of(mode))).collect())
}

fn rows_height(figure: &Figure) -> u32 {
    GAP + ROW_HEIGHT * figure.named().len().max(1) as u32 + BELOW
}

pub(super) fn modes_height(figure: &Figure) -> u32 {
    rows_height(figure) + legend(figure).height() + GAP
}

/// A row for each character, with its colour at the left.
pub(super) fn draw_modes(area: &Area<'_>, figure: &Figure) -> Result<()> {
    let (rows, below) = area.split_vertically(rows_height(figure));
    let mut chart = chart(&rows, span(figure), [-(figure.named().len().max(1) as f64), 0.0])?;
    draw_axes(&mut chart, ["time, s", "mode"], 0, 1.0)?;
    for (row, track) in figure.named().iter().enumerate() {
        let (top, mut from) = (-(row as f64), span(figure)[0]);
        for spell in track.points.chunk_by(|a, b| a.mode == b.mode) {
            let (to, colour) = (spell[spell.len() - 1].time, colour_of(spell[0].mode));
            chart.draw_series([Rectangle::new([(from, top), (to, top - 0.85)], colour.filled())])?;
            from = to;
        }
        let (x, y) = (LEFT as i32 - 17, (GAP + ROW_HEIGHT * row as u32) as i32 + 1);
        rows.draw(&Rectangle::new([(x, y), (x + 12, y + 10)], track.colour.filled()))?;
    }
    legend(figure).draw(&below)
}
