//! The distance from a capsule's axis to a primitive.

use glam::DVec3;

use super::primitive::projects_inside;
use super::{Capsule, Geometry, Triangle, flat, math};
use crate::tolerances::{EDGE_MARGIN, END_TIE, FACE_COSINE, PARALLEL_SEGMENTS, TINY};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Closest {
    /// From the axis to the surface. Negative when the axis passes through it.
    pub distance: f64,
    /// The direction in which the distance grows fastest.
    pub normal: DVec3,
    /// The nearest point of the surface, as seen from the axis's low end.
    pub point: DVec3,
    pub on_edge: bool,
}

#[inline]
pub(crate) fn closest(geometry: &Geometry, capsule: &Capsule) -> Closest {
    if capsule.is_flat() || geometry.is_flat() {
        return flat::closest(geometry, capsule, DVec3::ZERO);
    }
    let Capsule { low, axis, .. } = *capsule;
    match geometry {
        Geometry::Triangle(triangle) => to_triangle(triangle, &triangle.from(low), axis),
        Geometry::Round(round) => {
            let (ours, theirs) = closest_on_segments(axis, round.low - low, round.axis);
            let distance = ours.distance(theirs);
            let normal = if distance > TINY { (ours - theirs) / distance } else { sideways(axis, round.axis) };
            Closest { distance: distance - round.radius, normal, point: theirs + normal * round.radius, on_edge: false }
        }
        Geometry::Plane(plane) => {
            let end = if plane.normal.dot(axis) < 0.0 { axis } else { DVec3::ZERO };
            let distance = plane.clearance(low + end);
            Closest { distance, normal: plane.normal, point: end - plane.normal * distance, on_edge: false }
        }
    }
}

/// A way to part two axes that meet.
fn sideways(first: DVec3, second: DVec3) -> DVec3 {
    let longer = if first.length_squared() >= second.length_squared() { first } else { second };
    first.cross(second).try_normalize().unwrap_or_else(|| longer.try_normalize().map_or(DVec3::Y, math::perpendicular))
}

/// `corners` are seen from the axis's low end.
#[inline(always)]
pub(super) fn to_triangle(triangle: &Triangle, corners: &[DVec3; 3], axis: DVec3) -> Closest {
    let normal = triangle.normal;
    let low_height = -corners[0].dot(normal);
    let high_height = low_height + axis.dot(normal);
    if low_height * high_height > 0.0 {
        let is_low = low_height.abs() <= high_height.abs() + END_TIE;
        let (end, height) = if is_low { (DVec3::ZERO, low_height) } else { (axis, high_height) };
        if projects_inside(corners, normal, end) {
            let facing = if height < 0.0 { -normal } else { normal };
            return Closest { distance: height.abs(), normal: facing, point: end - normal * height, on_edge: false };
        }
    } else {
        let fall = low_height - high_height;
        let crossing = if fall == 0.0 { DVec3::ZERO } else { axis * (low_height / fall) };
        if projects_inside(corners, normal, crossing) {
            let is_out_front = triangle.one_sided || low_height + high_height >= 0.0;
            let (normal, distance) = match is_out_front {
                true => (normal, low_height.min(high_height)),
                false => (-normal, -low_height.max(high_height)),
            };
            return Closest { distance, normal, point: crossing, on_edge: false };
        }
    }
    to_edges(corners, normal, axis)
}

#[inline(never)]
fn to_edges(corners: &[DVec3; 3], face: DVec3, axis: DVec3) -> Closest {
    let is_below_axis = corners.iter().all(|corner| corner.dot(axis) <= 0.0);
    let (mut least, mut ours, mut theirs) = (f64::INFINITY, DVec3::ZERO, DVec3::ZERO);
    for (start, end) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
        let edge = end - start;
        // The nearest edge has some of the axis on its outer side. The margin is far more than rounding.
        let (outward, margin) = (edge.cross(face), EDGE_MARGIN * (edge.length_squared() + start.length_squared()));
        let (low_out, lean) = (-start.dot(outward), if is_below_axis { 0.0 } else { axis.dot(outward) });
        if (low_out < -margin) & (low_out + lean < -margin) {
            continue;
        }
        let pair = match is_below_axis {
            true => (DVec3::ZERO, start + edge * share(-start.dot(edge), edge.length_squared())),
            false => closest_on_segments(axis, start, edge),
        };
        let squared = pair.0.distance_squared(pair.1);
        if squared < least {
            (least, ours, theirs) = (squared, pair.0, pair.1);
        }
    }
    let distance = least.sqrt();
    let normal = if distance > TINY { (ours - theirs) * (1.0 / distance) } else { face };
    Closest { distance, normal, point: theirs, on_edge: normal.dot(face).abs() < FACE_COSINE }
}

/// `part / whole`, held between 0 and 1, and 0 when there is no whole.
#[inline]
fn share(part: f64, whole: f64) -> f64 {
    if part <= 0.0 {
        0.0
    } else if part >= whole {
        1.0
    } else {
        part / whole
    }
}

/// The nearest points of the segment from the origin along `axis`, and of the one from `start` along `edge`.
/// Where they are parallel, the pair nearest the origin.
#[inline]
pub(crate) fn closest_on_segments(axis: DVec3, start: DVec3, edge: DVec3) -> (DVec3, DVec3) {
    let (axis_squared, edge_squared) = (axis.length_squared(), edge.length_squared());
    let across = axis.cross(edge);
    let skew = across.length_squared();
    let is_skew = skew > PARALLEL_SEGMENTS * axis_squared * edge_squared;
    let first_guess = axis * if is_skew { share(start.cross(edge).dot(across), skew) } else { 0.0 };
    let theirs = start + edge * share((first_guess - start).dot(edge), edge_squared);
    (axis * share(theirs.dot(axis), axis_squared), theirs)
}
