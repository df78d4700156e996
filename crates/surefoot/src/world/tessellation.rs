//! Triangles for shapes, wound anticlockwise as seen from outside.

use glam::DVec3;

use crate::geometry::{Capsule, math};
use crate::tolerances::SAGITTA;

pub(super) type Triangles = (Vec<DVec3>, Vec<[u32; 3]>);

pub(super) fn cuboid(half: DVec3) -> Triangles {
    let sign = |corner: u32, axis: u32| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
    let vertices = (0..8).map(|corner| DVec3::new(sign(corner, 0), sign(corner, 1), sign(corner, 2)) * half).collect();
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    (vertices, quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// A multiple of four, so that the shape reaches its full radius along both axes.
fn sides_for(radius: f64, most: u32) -> u32 {
    let sides = std::f64::consts::PI * (radius / (2.0 * SAGITTA)).sqrt();
    (libm::ceil(sides / 4.0) as u32).clamp(3, most / 4) * 4
}

fn ring(sides: u32, radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    (0..sides).map(move |side| {
        let (sin, cos) = math::sin_cos(360.0 * f64::from(side) / f64::from(sides));
        DVec3::new(sin * radius, y, cos * radius)
    })
}

/// Joins the ring that starts at vertex `lower` to the one after it.
fn band(sides: u32, lower: u32) -> impl Iterator<Item = [u32; 3]> {
    (0..sides).flat_map(move |side| {
        let (this, next) = (lower + side, lower + (side + 1) % sides);
        [[this, next, next + sides], [this, next + sides, this + sides]]
    })
}

/// Fills a ring, facing up, by halving it again and again. A fan would put every triangle under one pair of feet.
fn cap(sides: u32, first: u32) -> Vec<[u32; 3]> {
    let (mut triangles, mut arcs) = (Vec::new(), vec![(0, sides / 2), (sides / 2, sides)]);
    while let Some((from, to)) = arcs.pop() {
        if to - from >= 2 {
            let middle = from.midpoint(to);
            triangles.push([from, middle, to % sides].map(|corner| first + corner));
            arcs.extend([(from, middle), (middle, to)]);
        }
    }
    triangles
}

fn flipped(triangles: Vec<[u32; 3]>) -> impl Iterator<Item = [u32; 3]> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b])
}

pub(super) fn cylinder(radius: f64, height: f64) -> Triangles {
    let sides = sides_for(radius, 512);
    let vertices = ring(sides, radius, -height / 2.0).chain(ring(sides, radius, height / 2.0)).collect();
    (vertices, band(sides, 0).chain(cap(sides, sides)).chain(flipped(cap(sides, 0))).collect())
}

pub(super) fn cone(radius: f64, height: f64) -> Triangles {
    let sides = sides_for(radius, 128);
    let vertices = ring(sides, radius, -height / 2.0).chain([DVec3::Y * (height / 2.0)]).collect();
    let slant = (0..sides).map(|side| [side, (side + 1) % sides, sides]);
    (vertices, slant.chain(flipped(cap(sides, 0))).collect())
}

/// `stretch` is the most that the result will be scaled by.
pub(super) fn round(capsule: &Capsule, stretch: f64) -> Triangles {
    let sides = sides_for(capsule.radius * stretch, 64);
    let (quarter, length) = (sides / 4, capsule.axis.length());
    let parallel = |step: i32, rise: f64| {
        let (sin, cos) = math::sin_cos(90.0 * f64::from(step) / f64::from(quarter));
        ring(sides, cos * capsule.radius, sin * capsule.radius + rise)
    };
    let lower = (1 - quarter as i32..=0).flat_map(|step| parallel(step, 0.0));
    let upper = (i32::from(length == 0.0)..quarter as i32).flat_map(|step| parallel(step, length));
    let mut vertices: Vec<DVec3> = lower.chain(upper).collect();
    let (south, last_ring) = (vertices.len() as u32, vertices.len() as u32 - sides);
    vertices.extend([DVec3::Y * -capsule.radius, DVec3::Y * (length + capsule.radius)]);
    let poles = (0..sides).flat_map(|side| {
        let next = (side + 1) % sides;
        [[south, next, side], [south + 1, last_ring + side, last_ring + next]]
    });
    let triangles = (0..last_ring).step_by(sides as usize).flat_map(|lower| band(sides, lower)).chain(poles).collect();
    let turn = math::arc(DVec3::Y, capsule.axis.normalize_or(DVec3::Y));
    (vertices.into_iter().map(|vertex| capsule.low + turn * vertex).collect(), triangles)
}

pub(super) fn heightfield(heights: &[f64], columns: usize, cell: [f64; 2]) -> Triangles {
    let rows = heights.len() / columns;
    let place = |index: usize, count: usize, size: f64| (index as f64 - (count - 1) as f64 / 2.0) * size;
    let vertex = |(index, &height): (usize, &f64)| {
        DVec3::new(place(index % columns, columns, cell[0]), height, place(index / columns, rows, cell[1]))
    };
    let corners = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| (row * columns + column) as u32));
    let below = columns as u32;
    let triangles = corners.flat_map(|a| [[a, a + below, a + 1], [a + 1, a + below, a + below + 1]]);
    (heights.iter().enumerate().map(vertex).collect(), triangles.collect())
}
