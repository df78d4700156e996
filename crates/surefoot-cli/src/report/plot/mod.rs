//! A run as a picture: the paths from above and from the side, then speed and mode over time.

mod history;
mod map;
mod paths;
pub mod pins;
mod scenery;

use anyhow::Result;
use glam::DVec3;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use surefoot_scene::{Scenario, printable};

use self::map::Map;
use super::Sample;

const WIDTH: u32 = 900;
const TITLE_HEIGHT: u32 = 34;
/// The room for an axis's numbers on the left and below, and the gap on the other sides, in pixels.
const LEFT: u32 = 64;
const BELOW: u32 = 34;
const GAP: u32 = 10;
/// The most paths that are drawn, and the most points of each.
const TRACKS: usize = 100;
const POINTS: usize = 2000;
const NAME_LETTERS: usize = 40;
const INK: RGBColor = RGBColor(40, 44, 52);
/// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(90, 90, 90),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// What is kept of one run for drawing. Its size does not grow with the run's length.
pub struct Figure {
    scenario: Scenario,
    title: String,
    tracks: Vec<Track>,
    /// Every so many ticks are kept.
    stride: u64,
}

struct Track {
    name: String,
    colour: RGBColor,
    points: Vec<Point>,
    /// Where the server had the feet when the client was corrected.
    corrections: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Point {
    time: f64,
    position: DVec3,
    predicted: Option<DVec3>,
    speed: f64,
    mode: &'static str,
}

impl Figure {
    pub fn new(scenario: &Scenario, title: &str) -> Self {
        let actors = scenario.actors().iter().take(TRACKS).zip(COLOURS.into_iter().cycle());
        let tracks = actors.map(|(actor, colour)| Track {
            name: shortened(actor.name(), NAME_LETTERS),
            colour,
            points: Vec::new(),
            corrections: Vec::new(),
        });
        let ticks = scenario.last_tick().number() - scenario.first_tick().number();
        let stride = ticks.div_ceil(POINTS as u64).max(1);
        Self { scenario: scenario.clone(), title: shortened(title, 2 * NAME_LETTERS), tracks: tracks.collect(), stride }
    }

    pub fn record(&mut self, sample: &Sample<'_>) {
        let Some(track) = self.tracks.get_mut(sample.actor) else { return };
        let (state, time, predicted) = (sample.state, sample.tick.time(), sample.predicted);
        let (position, speed, mode) = (state.position(), state.velocity().length(), state.mode_name());
        let point = Point { time, position, predicted, speed, mode };
        let ticks_left = self.scenario.last_tick().number().saturating_sub(sample.tick.number());
        if track.points.is_empty() || ticks_left.is_multiple_of(self.stride) {
            track.points.push(point);
        }
        if sample.correction.is_some() && track.corrections.len() < POINTS {
            track.corrections.push(point);
        }
    }

    /// The tracks that have a colour of their own.
    fn named(&self) -> &[Track] {
        &self.tracks[..self.tracks.len().min(COLOURS.len())]
    }

    fn legend(&self) -> Vec<(String, RGBColor)> {
        let mut items: Vec<_> = self.named().iter().map(|track| (track.name.clone(), track.colour)).collect();
        let (count, drawn) = (self.scenario.actors().len(), self.tracks.len());
        items.extend((count > items.len()).then(|| (format!("{drawn} of {count} characters are drawn"), WHITE)));
        if self.tracks.iter().flat_map(|track| track.points.first()).any(|point| point.predicted.is_some()) {
            items.push(("thin line: predicted; cross: corrected".to_owned(), WHITE));
        }
        items
    }
}

/// One picture, with the figures one below the other.
pub fn svg(figures: &[Figure]) -> Result<String> {
    let layouts: Vec<_> =
        figures.iter().map(|figure| (figure, Map::both(figure), Legend::new(figure.legend()))).collect();
    let heights = |(figure, [above, side], legend): &(&Figure, [Map; 2], Legend)| {
        [
            TITLE_HEIGHT,
            legend.height(),
            above.height(),
            side.height(),
            history::SPEED_HEIGHT,
            history::modes_height(figure),
        ]
    };
    picture(layouts.iter().flat_map(heights).sum(), |root| {
        let mut rest = root.clone();
        for layout @ (figure, maps, legend) in &layouts {
            let [title, names, above, side, speed, modes] = heights(layout).map(|height| {
                let (top, below) = rest.split_vertically(height);
                rest = below;
                top
            });
            title.draw_text(&figure.title, &lettering(20), (LEFT as i32, 12))?;
            legend.draw(&names)?;
            paths::draw(&above, &maps[0], figure)?;
            paths::draw(&side, &maps[1], figure)?;
            history::draw_speed(&speed, figure)?;
            history::draw_modes(&modes, figure)?;
        }
        Ok(())
    })
}

/// The text of a white picture that `draw` has drawn on.
fn picture(height: u32, draw: impl FnOnce(&Area<'_>) -> Result<()>) -> Result<String> {
    let mut text = String::new();
    {
        let root = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
        root.fill(&WHITE)?;
        draw(&root)?;
        root.present()?;
    }
    // Smoothing would show a seam between every two triangles.
    Ok(text.replacen(
        ">\n",
        ">\n<style>polygon{shape-rendering:crispEdges}polyline{stroke-linejoin:round}</style>\n",
        1,
    ))
}

/// Coloured names, in as many rows as they need.
struct Legend(Vec<((i32, i32), String, RGBColor)>);

impl Legend {
    const ROW: i32 = 20;

    fn new(items: Vec<(String, RGBColor)>) -> Self {
        let (mut x, mut y) = (LEFT as i32, 4);
        let placed = items.into_iter().map(|(name, colour)| {
            // The viewer chooses the font, so widths are a generous guess.
            let width = 34 + name.chars().map(|letter| if letter.is_ascii() { 7 } else { 13 }).sum::<i32>();
            if x + width > WIDTH as i32 {
                (x, y) = (LEFT as i32, y + Self::ROW);
            }
            x += width;
            ((x - width, y), name, colour)
        });
        Self(placed.collect())
    }

    fn height(&self) -> u32 {
        self.0.last().map_or(0, |((_, y), ..)| y + Self::ROW - 4) as u32
    }

    fn draw(&self, area: &Area<'_>) -> Result<()> {
        for &((x, y), ref name, colour) in &self.0 {
            area.draw(&Rectangle::new([(x, y), (x + 12, y + 10)], colour.filled()))?;
            area.draw_text(name, &lettering(15), (x + 17, y))?;
        }
        Ok(())
    }
}

fn lettering(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// A name from a file, made fit to draw.
fn shortened(name: &str, letters: usize) -> String {
    let name = printable(name);
    if name.chars().count() > letters { name.chars().take(letters - 1).chain(['…']).collect() } else { name }
}

/// An empty chart. Every one has the same left and right edges.
fn chart<'a, 'b>(area: &'a Area<'b>, x: [f64; 2], y: [f64; 2]) -> Result<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .margin_left(GAP)
        .margin_top(GAP)
        .margin_right(2 * GAP)
        .x_label_area_size(BELOW)
        .y_label_area_size(LEFT - GAP);
    Ok(builder.build_cartesian_2d(x[0]..x[1], y[0]..y[1])?)
}

/// Draws a chart's axes. The numbers up the side are multiplied by `sign`.
fn draw_axes(chart: &mut Chart<'_, '_>, [across, up]: [&str; 2], rows: usize, sign: f64) -> Result<()> {
    let number = |value: f64| ((value * 1e4).round() / 1e4 + 0.0).to_string();
    let mut mesh = chart.configure_mesh();
    mesh.disable_mesh().axis_style(INK).label_style(lettering(14)).x_desc(across).y_desc(up).y_labels(rows);
    Ok(mesh.x_label_formatter(&|&x| number(x)).y_label_formatter(&|&y| number(y * sign)).draw()?)
}

/// Draws a line, leaving out the points that lie within a pixel of it.
fn draw_line(chart: &mut Chart<'_, '_>, points: impl Iterator<Item = (f64, f64)>, style: ShapeStyle) -> Result<()> {
    let (x, y, (width, height)) = (chart.x_range(), chart.y_range(), chart.plotting_area().dim_in_pixel());
    let zoom = glam::dvec2(f64::from(width) / (x.end - x.start), f64::from(height) / (y.end - y.start));
    let points: Vec<glam::DVec2> = points.map(Into::into).collect();
    let mut is_kept = vec![false; points.len()];
    let mut spans = Vec::from_iter(points.len().checked_sub(1).map(|last| (0, last)));
    while let Some((first, last)) = spans.pop() {
        (is_kept[first], is_kept[last]) = (true, true);
        let along = (points[last] - points[first]) * zoom;
        let stray = |index: usize| {
            let offset = (points[index] - points[first]) * zoom;
            offset.distance(along * (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
        };
        if let Some(worst) =
            (first + 1..last).max_by(|&a, &b| stray(a).total_cmp(&stray(b))).filter(|&at| stray(at) > 0.5)
        {
            spans.extend([(first, worst), (worst, last)]);
        }
    }
    let kept = points.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(point, _)| (point.x, point.y));
    chart.draw_series([PathElement::new(kept.collect::<Vec<_>>(), style)])?;
    Ok(())
}
