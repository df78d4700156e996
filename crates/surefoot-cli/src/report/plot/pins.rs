//! A level from above, with the ground that was covered and numbered pins.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::DVec3;
use plotters::prelude::*;
use surefoot::Aabb;
use surefoot_scene::Scenario;

use super::map::Map;
use super::{COLOURS, INK, LEFT, Legend, NAME_LETTERS, TITLE_HEIGHT, lettering, picture, scenery, shortened};

const TALLEST: f64 = 760.0;
const TRODDEN: RGBColor = RGBColor(140, 190, 225);
/// Footprints are drawn on a grid of this many pixels.
const DOT: i32 = 4;

pub struct Pin {
    pub position: DVec3,
    /// Pins of one kind share a colour.
    pub kind: &'static str,
    pub number: Option<usize>,
}

pub fn svg(scenario: &Scenario, title: &str, footprints: &[DVec3], spawns: &[DVec3], pins: &[Pin]) -> Result<String> {
    let points = footprints.iter().chain(spawns).copied().chain(pins.iter().map(|pin| pin.position));
    let map = Map::above(Aabb::around(points), TALLEST);
    let kinds = Vec::from_iter(pins.iter().map(|pin| pin.kind).collect::<BTreeSet<_>>().into_iter().rev());
    let colour_of = |kind| COLOURS[(1 + kinds.iter().take_while(|&&other| other != kind).count()) % COLOURS.len()];
    let fixed = [("where bots stood".to_owned(), TRODDEN), ("spawn".to_owned(), INK)];
    let legend =
        Legend::new(fixed.into_iter().chain(kinds.iter().map(|&kind| (kind.to_owned(), colour_of(kind)))).collect());
    picture(TITLE_HEIGHT + legend.height() + map.height(), |root| {
        root.draw_text(&shortened(title, 2 * NAME_LETTERS), &lettering(20), (LEFT as i32, 12))?;
        let (names, area) = root.split_vertically(TITLE_HEIGHT).1.split_vertically(legend.height());
        legend.draw(&names)?;
        let chart = scenery::backdrop(&area, &map, scenario)?;
        let pixel = |point: DVec3| chart.backend_coord(&map.seen(point).truncate().into());
        let cells = footprints.iter().map(|&feet| pixel(feet)).map(|(x, y)| (x / DOT * DOT, y / DOT * DOT));
        for (x, y) in cells.collect::<BTreeSet<_>>() {
            root.draw(&Rectangle::new([(x, y), (x + DOT - 2, y + DOT - 2)], TRODDEN.filled()))?;
        }
        for &spawn in spawns {
            root.draw(&Cross::new(pixel(spawn), 3, INK))?;
        }
        for pin in pins.iter().rev() {
            let (x, y) = pixel(pin.position);
            root.draw(&Circle::new((x, y), if pin.number.is_some() { 6 } else { 3 }, colour_of(pin.kind).filled()))?;
            if let Some(number) = pin.number {
                root.draw_text(&number.to_string(), &lettering(15), (x + 7, y - 13))?;
            }
        }
        Ok(())
    })
}
