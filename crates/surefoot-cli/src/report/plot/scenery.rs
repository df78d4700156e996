//! The bodies behind a map's paths. One that moves is drawn where it ends, and paler where it starts.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use glam::DVec3;
use plotters::prelude::*;
use surefoot::{Aabb, BodyView, Volume, World};
use surefoot_scene::Scenario;

use super::map::Map;
use super::{Area, Chart, chart};

/// A larger level is drawn by its largest faces, which keeps the file to about a megabyte.
const FACES: usize = 6000;
const FIXED: DVec3 = DVec3::new(214.0, 217.0, 222.0);
const MOVING: DVec3 = DVec3::new(233.0, 205.0, 140.0);
const MOVING_AT_START: DVec3 = DVec3::new(247.0, 236.0, 208.0);
const WATER: DVec3 = DVec3::new(120.0, 180.0, 235.0);
const VOLUME: DVec3 = DVec3::new(150.0, 210.0, 160.0);

/// A triangle, cut to the map's window and in its axes.
struct Face {
    corners: Vec<DVec3>,
    colour: RGBAColor,
    /// Faces are drawn by rising layer, then from far to near.
    order: (u8, f64),
    pixels: f64,
}

/// Draws the bodies and the axes.
pub(super) fn backdrop<'a, 'b>(area: &'a Area<'b>, map: &Map, scenario: &Scenario) -> Result<Chart<'a, 'b>> {
    let Aabb { min, max } = map.window;
    let mut chart = chart(area, [min.x, max.x], [min.y, max.y])?;
    draw(&mut chart, map, scenario)?;
    map.draw_axes(&mut chart)?;
    Ok(chart)
}

fn draw(chart: &mut Chart<'_, '_>, map: &Map, scenario: &Scenario) -> Result<()> {
    let (start, end) = (scenario.world(), scenario.world_at(scenario.last_tick().number(), 0));
    let mut faces = Vec::new();
    for view in start.bodies().filter(|view| end.body(view.id, end.now()).is_none_or(|later| later.end != view.end)) {
        add_faces(&mut faces, map, &view, MOVING_AT_START, 1);
    }
    for view in end.bodies() {
        match view.body.volume() {
            Some(volume) => add_faces(&mut faces, map, &view, if volume == Volume::Water { WATER } else { VOLUME }, 3),
            None if view.body.is_fixed() => add_faces(&mut faces, map, &view, FIXED, 0),
            None => add_faces(&mut faces, map, &view, MOVING, 2),
        }
    }
    keep_largest(&mut faces);
    faces.sort_by(|a, b| a.order.0.cmp(&b.order.0).then(a.order.1.total_cmp(&b.order.1)));
    // The two ends of a prism, and the two halves of a wall, look the same. Only the nearer one shows.
    let mut outlines = HashSet::new();
    let is_new = |face: &Face| {
        let pixels = face.corners.iter().map(|corner| chart.backend_coord(&(corner.x, corner.y)));
        outlines.insert((pixels.collect::<BTreeSet<_>>(), face.order.0))
    };
    let shown: Vec<Face> = faces.into_iter().rev().filter(is_new).collect();
    for Face { corners, colour, .. } in shown.into_iter().rev() {
        let outline: Vec<(f64, f64)> = corners.iter().map(|corner| (corner.x, corner.y)).collect();
        match outline.len() {
            2 => chart.draw_series([PathElement::new(outline, colour)])?,
            _ => chart.draw_series([Polygon::new(outline, colour)])?,
        };
    }
    Ok(())
}

fn keep_largest(faces: &mut Vec<Face>) {
    faces.sort_by(|a, b| b.pixels.total_cmp(&a.pixels));
    faces.truncate(FACES);
}

fn add_faces(faces: &mut Vec<Face>, map: &Map, view: &BodyView<'_>, tint: DVec3, layer: u8) {
    let (window, is_volume) = (map.window, view.body.volume().is_some());
    let triangles = view.body.shape().triangles();
    let seen = |triangle: &[DVec3; 3]| triangle.map(|corner| map.seen(view.end.point_to_world(corner)));
    // A closed body that reaches past the window shows its far side, as if it were cut open.
    let open = Aabb { min: window.min.with_z(f64::MIN), ..window };
    let is_closed = is_closed(&triangles);
    if !Aabb::around(triangles.iter().flat_map(seen)).intersects(&window) {
        return;
    }
    for triangle @ [a, b, c] in triangles.iter().map(seen) {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let corners = clipped(triangle, if is_closed { &open } else { &window });
        if corners.is_empty() || is_volume && normal.z > -1e-6 {
            continue;
        }
        let bounds = Aabb::around(corners.iter().copied());
        let size = bounds.size().truncate() * map.pixels_a_metre;
        let paint = |shade: f64| {
            let [red, green, blue] = (tint * shade).to_array().map(|part| part as u8);
            RGBAColor(red, green, blue, if is_volume { 0.35 } else { 1.0 })
        };
        if normal.z.abs() > 0.02 && size.min_element() >= 1.0 {
            let shade = if map.is_from_above() { 0.72 + 0.28 * normal.z.abs() } else { 1.0 };
            faces.push(Face {
                corners,
                colour: paint(shade),
                order: (layer, bounds.centre().z),
                pixels: size.x * size.y,
            });
        } else if size.max_element() >= 1.0 {
            // Seen edge on, a wall or a floor is a line.
            let along = |corner: &&DVec3| if size.x > size.y { corner.x } else { corner.y };
            let by_place = |a: &&DVec3, b: &&DVec3| along(a).total_cmp(&along(b));
            let ends = corners.iter().min_by(by_place).into_iter().chain(corners.iter().max_by(by_place));
            let order = (layer, if map.is_from_above() { bounds.max.z + 1e-3 } else { f64::MAX });
            faces.push(Face { corners: ends.copied().collect(), colour: paint(0.68), order, pixels: size.length() });
        }
        if faces.len() >= 4 * FACES {
            keep_largest(faces);
        }
    }
}

/// Whether the triangles' areas cancel, as they do around a solid, and are few enough to be a single one.
fn is_closed(triangles: &[[DVec3; 3]]) -> bool {
    let areas = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a));
    triangles.len() <= FACES && areas.clone().sum::<DVec3>().length() < 1e-9 * areas.map(DVec3::length).sum::<f64>()
}

/// The part of a triangle that is within `window`.
fn clipped(triangle: [DVec3; 3], window: &Aabb) -> Vec<DVec3> {
    if !Aabb::around(triangle).intersects(window) {
        return Vec::new();
    }
    let sides = (0..3).flat_map(|axis| [(axis, window.min[axis], 1.0), (axis, window.max[axis], -1.0)]);
    sides.fold(triangle.to_vec(), |corners, (axis, limit, sign)| {
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (here, there) = ((from[axis] - limit) * sign, (to[axis] - limit) * sign);
            kept.extend((here >= 0.0).then_some(from));
            kept.extend(((here >= 0.0) != (there >= 0.0)).then(|| from.lerp(to, here / (here - there))));
        }
        kept
    })
}
