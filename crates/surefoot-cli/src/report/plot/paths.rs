//! The characters' paths over a map.

use anyhow::Result;
use glam::DVec3;
use plotters::prelude::*;

use super::map::Map;
use super::{Area, Figure, INK, draw_line, scenery};

pub(super) fn draw(area: &Area<'_>, map: &Map, figure: &Figure) -> Result<()> {
    let mut chart = scenery::backdrop(area, map, &figure.scenario)?;
    let flat = |point: DVec3| -> (f64, f64) { map.seen(point).truncate().into() };
    for track in figure.tracks.iter().rev() {
        draw_line(&mut chart, track.points.iter().map(|point| flat(point.position)), track.colour.stroke_width(2))?;
        if track.points.iter().any(|point| point.predicted.is_some_and(|feet| feet != point.position)) {
            draw_line(&mut chart, track.points.iter().filter_map(|point| point.predicted).map(flat), INK.into())?;
        }
        let (start, end) = (track.points.first(), track.points.last());
        chart.draw_series(start.map(|point| Circle::new(flat(point.position), 5, track.colour)))?;
        chart.draw_series(end.map(|point| Circle::new(flat(point.position), 4, track.colour.filled())))?;
        chart.draw_series(track.corrections.iter().map(|point| Cross::new(flat(point.position), 4, INK)))?;
    }
    Ok(())
}
