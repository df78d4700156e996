//! Draws the scenes' times as bars.

use std::path::Path;

use anyhow::ensure;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::options::label;
use crate::peers::PeerName;
use crate::report::{Row, instruction_set};

const WIDTH: i32 = 820;
const HEADER: i32 = 64;
const BAR: i32 = 18;
const GAP: i32 = 14;
const BARS_START: i32 = 180;
const LONGEST_BAR: f64 = 510.0;
const INK: RGBColor = RGBColor(40, 44, 52);

/// Writes an SVG with a group of bars for each scene. Times differ a hundredfold, so each group has its own scale.
pub fn draw(rows: &[Row], path: &Path) -> anyhow::Result<()> {
    ensure!(!rows.is_empty(), "no scene was run");
    let scenes: Vec<_> = rows.chunk_by(|a, b| a.scene == b.scene).collect();
    let height = HEADER + rows.len() as i32 * BAR + scenes.len() as i32 * GAP;
    let area = SVGBackend::new(path, (WIDTH as u32, height as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let write = |text: &str, size: i32, at: (i32, i32)| {
        let style = ("sans-serif", size).into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(text, &style, at)
    };
    write("Microseconds for one character's tick (shorter is better)", 21, (16, 20))?;
    let method = format!(
        "{} characters, one thread, {}. Each scene has its own scale.",
        rows[0].figures.characters,
        instruction_set()
    );
    write(&method, 15, (16, 42))?;

    let mut top = HEADER;
    for scene in scenes {
        let slowest = scene.iter().map(|row| row.figures.micros_per_tick).fold(0.0, f64::max);
        let ours = scene.iter().find(|row| row.peer == PeerName::Surefoot);
        write(&label(scene[0].scene), 17, (16, top + BAR / 2))?;
        for row in scene {
            let micros = row.figures.micros_per_tick;
            let end = BARS_START + (LONGEST_BAR * micros / slowest).ceil() as i32;
            let (colour, text) = match ours {
                _ if row.peer == PeerName::Surefoot => (RGBColor(0, 114, 178), format!("{micros:.2}")),
                Some(ours) => {
                    (RGBColor(170, 176, 186), format!("{micros:.1}  ({:.1}×)", micros / ours.figures.micros_per_tick))
                }
                None => (RGBColor(170, 176, 186), format!("{micros:.1}")),
            };
            area.draw(&Rectangle::new([(BARS_START, top + 2), (end, top + BAR - 2)], colour.filled()))?;
            write(&label(row.peer), 15, (BARS_START - 66, top + BAR / 2))?;
            write(&text, 15, (end + 6, top + BAR / 2))?;
            top += BAR;
        }
        top += GAP;
    }
    Ok(area.present()?)
}
