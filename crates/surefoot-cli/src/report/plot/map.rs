//! A view of the level from above or from the side, at one scale on both axes.

use anyhow::Result;
use glam::{DVec2, DVec3};
use surefoot::Aabb;

use super::{BELOW, Chart, Figure, GAP, LEFT, WIDTH, draw_axes};

const INNER_WIDTH: f64 = (WIDTH - LEFT - 2 * GAP) as f64;
/// The least and most pixels that a map is tall.
const INNER_HEIGHT: [f64; 2] = [130.0, 360.0];
/// How much of the level is shown around the paths, in metres.
const SURROUNDINGS: f64 = 1.2;
/// How far beyond the feet, along the line of sight, bodies are still drawn.
const DEPTH: f64 = 0.3;
const ABOVE: (DVec3, DVec3, [&str; 2]) = (DVec3::X, DVec3::NEG_Z, ["from above: x, m", "z, m"]);

pub(super) struct Map {
    right: DVec3,
    up: DVec3,
    names: [&'static str; 2],
    /// What is shown, in the axes of the picture: right, up and toward the viewer.
    pub window: Aabb,
    pub pixels_a_metre: f64,
}

impl Map {
    pub fn both(figure: &Figure) -> [Self; 2] {
        let points = figure.tracks.iter().flat_map(|track| &track.points);
        let paths = Aabb::around(points.flat_map(|point| point.predicted.into_iter().chain([point.position])));
        let paths = [paths, figure.scenario.bounds()].into_iter().find(|bounds| bounds.size().is_finite());
        let paths = paths.unwrap_or(Aabb::new(DVec3::ZERO, DVec3::ZERO));
        let side = match paths.size().z > 1.2 * paths.size().x {
            true => (DVec3::Z, DVec3::Y, ["from the side: z, m", "y, m"]),
            false => (DVec3::X, DVec3::Y, ["from the side: x, m", "y, m"]),
        };
        let maps =
            [ABOVE, side].map(|(right, up, names)| Self { right, up, names, window: paths, pixels_a_metre: 1.0 });
        let room = DVec2::new(INNER_WIDTH, INNER_HEIGHT[1]);
        let [above, side] = maps.each_ref().map(|map| (room / map.needed(paths)).min_element());
        // One scale lines the maps up, which is worth some empty space.
        let shared = Some(above.min(side)).filter(|least| above.max(side) < 2.0 * least);
        let [first, second] = maps;
        [first.framing(paths, shared.unwrap_or(above)), second.framing(paths, shared.unwrap_or(side))]
    }

    /// From above alone, at most `tallest` pixels tall.
    pub fn above(paths: Aabb, tallest: f64) -> Self {
        let (right, up, names) = ABOVE;
        let map = Self { right, up, names, window: paths, pixels_a_metre: 1.0 };
        let pixels_a_metre = (DVec2::new(INNER_WIDTH, tallest) / map.needed(paths)).min_element();
        map.framing(paths, pixels_a_metre)
    }

    /// The metres across and up that hold `paths` and their surroundings.
    fn needed(&self, paths: Aabb) -> DVec2 {
        self.seen(paths.size()).abs().truncate() * 1.06 + 2.0 * SURROUNDINGS
    }

    fn framing(self, paths: Aabb, pixels_a_metre: f64) -> Self {
        let (needed, paths) = (self.needed(paths), Aabb::new(self.seen(paths.min), self.seen(paths.max)));
        let pixels = DVec2::new(INNER_WIDTH, (needed.y * pixels_a_metre).max(INNER_HEIGHT[0]).round());
        let half = (pixels / pixels_a_metre / 2.0).extend(paths.size().z / 2.0 + DEPTH);
        let mut window = Aabb::new(paths.centre() - half, paths.centre() + half);
        if self.is_from_above() {
            // Roofs are left off, and every floor below is kept.
            (window.min.z, window.max.z) = (f64::MIN, paths.max.z + SURROUNDINGS);
        }
        Self { window, pixels_a_metre, ..self }
    }

    pub fn is_from_above(&self) -> bool {
        self.up != DVec3::Y
    }

    /// A point in the axes of the picture.
    pub fn seen(&self, point: DVec3) -> DVec3 {
        DVec3::new(point.dot(self.right), point.dot(self.up), point.dot(self.right.cross(self.up)))
    }

    pub fn height(&self) -> u32 {
        (self.window.size().y * self.pixels_a_metre).round() as u32 + GAP + BELOW
    }

    pub fn draw_axes(&self, chart: &mut Chart<'_, '_>) -> Result<()> {
        draw_axes(chart, self.names, self.height() as usize / 32, self.up.element_sum())
    }
}
