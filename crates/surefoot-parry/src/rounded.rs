//! Shapes that are grown by a border radius.

use std::collections::BTreeMap;

use surefoot::glam::DVec3;
use surefoot::{Error, Pose, Shape, math};

/// How far, in metres, the flat faces that stand for a curve may lie inside it.
const SAG: f64 = 5e-4;

/// A convex mesh grown exactly: its faces moved outward, and a capsule along each edge.
pub(crate) fn solid(vertices: &[DVec3], triangles: Vec<[u32; 3]>, border: f64) -> Result<Shape, Error> {
    let at = |corner: u32| vertices[corner as usize];
    let mut cloud = Vec::new();
    let mut edges = BTreeMap::<_, Vec<DVec3>>::new();
    for [a, b, c] in triangles {
        let normal = (at(b) - at(a)).cross(at(c) - at(a)).normalize_or_zero();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            // Both ways, so that neither the winding nor a flat shape is a special case.
            cloud.extend([at(from) + normal * border, at(from) - normal * border]);
            edges.entry((from.min(to), from.max(to))).or_default().push(normal);
        }
    }
    edges.retain(|_, normals| !matches!(normals[..], [one, other] if one.dot(other) > 1.0 - 1e-9));
    // A shape that is no wider than a line has no faces, and its capsules are all of it.
    let mut parts = Vec::from_iter(Shape::convex_hull(cloud));
    for (from, to) in edges.into_keys() {
        parts.push(Shape::capsule_between(at(from), at(to), border)?);
    }
    Shape::compound(parts.into_iter().map(|part| (Pose::IDENTITY, part)))
}

/// A cylinder or a cone along Y, grown and then cut into flat faces. `radii` are the bottom's and the top's.
pub(crate) fn turned(radii: [f32; 2], half_height: f32, border: f64) -> Result<Shape, Error> {
    let ([bottom, top], half_height) = (radii.map(f64::from), f64::from(half_height));
    let side = math::atan2(bottom - top, 2.0 * half_height);
    let mut outline = Vec::new();
    for (rim, from, to) in
        [(DVec3::new(bottom, -half_height, 0.0), -90.0, side), (DVec3::new(top, half_height, 0.0), side, 90.0)]
    {
        outline.extend(arc(from, to, border, 8).map(|degrees| rim + math::turn(DVec3::Z, degrees) * DVec3::X * border));
    }
    let turns = arc(0.0, 360.0, bottom + border, 128).skip(1).map(|degrees| math::turn(DVec3::Y, degrees));
    Shape::convex_hull(turns.flat_map(|turn| outline.iter().map(move |point| turn * *point)))
}

/// Angles in degrees, ends included, that cut an arc into chords within [`SAG`] of it, or into `most` of them.
fn arc(from: f64, to: f64, radius: f64, most: u32) -> impl Iterator<Item = f64> {
    let chords = (((to - from).to_radians() * (radius / (8.0 * SAG)).sqrt()).ceil() as u32).clamp(most / 8, most);
    (0..=chords).map(move |chord| from + (to - from) * f64::from(chord) / f64::from(chords))
}
