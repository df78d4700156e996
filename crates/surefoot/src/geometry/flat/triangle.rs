//! A flat shape against a triangle.
//!
//! 1. If the part of the shape that is nearest to the triangle's plane is well over the triangle, that plane is all.
//! 2. Otherwise try each direction in which a face, an edge or a corner of one can meet the other, and keep the best.
//! 3. If a very different direction is nearly as good, the two overlap by only a *lip*, which counts as an edge.

use glam::DVec3;

use super::Flat;
use crate::geometry::closest::to_triangle;
use crate::geometry::{Capsule, Closest, Triangle};
use crate::tolerances::{END_TIE, FACE_COSINE, LIP_COSINE, PARALLEL, SAME_PLACE, TOUCHING, deepest_lip};

/// A direction that parts the two, and the distance that it shows.
#[derive(Clone, Copy)]
pub(super) struct Parting {
    pub distance: f64,
    /// In the shape's axes, and as long as makes the shape's growth along it 1.
    pub direction: DVec3,
    /// Whether it was settled by step 1.
    is_plain: bool,
}

/// The triangle in the shape's axes.
pub(super) struct Pair {
    pub flat: Flat,
    triangle: Triangle,
    lip: f64,
}

impl Pair {
    #[inline]
    pub fn new(triangle: &Triangle, capsule: &Capsule) -> Self {
        let (flat, [a, b, c]) = (Flat::of(capsule), triangle.from(capsule.low));
        let (corners, normal) = ([flat.local(a), flat.local(b), flat.local(c)], flat.local(triangle.normal));
        Self { flat, triangle: Triangle { corners, normal, ..*triangle }, lip: deepest_lip(capsule.radius) }
    }

    pub fn closest(&self, moved: DVec3) -> Closest {
        let moved = self.flat.local(moved);
        self.contact(&self.parting(moved), moved)
    }

    pub fn way_past(&self) -> Option<DVec3> {
        let (depth, direction) = self.lip_beside(&self.parting(DVec3::ZERO), &self.triangle.corners)?;
        Some(self.flat.world(direction) * ((depth + SAME_PLACE) / direction.length_squared()))
    }

    /// With the shape `moved` in its own axes.
    #[inline]
    pub fn parting(&self, moved: DVec3) -> Parting {
        let corners = self.triangle.from(moved);
        let face = self.along(self.triangle.normal, &corners);
        if self.is_well_over(&face, &corners) {
            return Parting { is_plain: true, ..face };
        }
        let mut best = face;
        self.each_parting(&corners, |other| {
            if other.distance > best.distance + END_TIE {
                best = other;
            }
        });
        // An axis that passes through is taken out through the face.
        if best.distance < 0.0 { face } else { best }
    }

    /// Finds the point that is touched, and whether it is on an edge.
    pub fn contact(&self, parting: &Parting, moved: DVec3) -> Closest {
        let (corners, face, distance) = (self.triangle.from(moved), self.triangle.normal, parting.distance);
        let is_face = parting.direction.dot(face).abs() >= FACE_COSINE * parting.direction.length();
        // An edge may be met within rounding of the face's direction, and only a move along its own gets past it.
        let mut normal = parting.direction.normalize();
        let middle = self.flat.support(normal, distance);
        let point = match (parting.is_plain, is_face) {
            (true, _) => middle,
            (_, true) => self.on_face(normal, middle, distance, &corners),
            _ => self.on_rim(normal, middle, &corners),
        };
        if distance < 0.0 && self.triangle.one_sided {
            normal = face;
        }
        let on_edge = !parting.is_plain && (!is_face || distance > 0.0 && self.lip_beside(parting, &corners).is_some());
        Closest { distance, normal: self.flat.world(normal), point: self.flat.world(point), on_edge }
    }

    /// The better of a direction and its opposite.
    #[inline(always)]
    fn along(&self, direction: DVec3, [a, b, c]: &[DVec3; 3]) -> Parting {
        let (a, b, c, lean) = (a.dot(direction), b.dot(direction), c.dot(direction), self.flat.length * direction.y);
        let (ahead, behind) =
            (lesser(lean, 0.0) + lesser(lesser(-a, -b), -c), lesser(-lean, 0.0) + lesser(lesser(a, b), c));
        let scale = 1.0 / self.flat.local_growth(direction);
        let (gap, way) = if ahead >= behind { (ahead, scale) } else { (behind, -scale) };
        // A direction of no length gives NaN, which is never the best.
        Parting { distance: gap * scale, direction: direction * way, is_plain: false }
    }

    /// Every direction but the triangle's normal.
    #[inline(always)]
    fn each_parting(&self, corners: &[DVec3; 3], mut visit: impl FnMut(Parting)) {
        let mut offer = |x: f64, y: f64, z: f64| visit(self.along(DVec3::new(x, y, z), corners));
        offer(0.0, 1.0, 0.0);
        if self.flat.is_box {
            offer(1.0, 0.0, 0.0);
            offer(0.0, 0.0, 1.0);
        }
        for (start, end) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
            let edge = end - start;
            offer(-edge.z, 0.0, edge.x);
            if self.flat.is_box {
                offer(0.0, edge.z, -edge.y);
                offer(edge.y, -edge.x, 0.0);
                continue;
            }
            offer(start.x, 0.0, start.z);
            for (beyond, climb) in [(-start.y, -edge.y), (start.y - self.flat.length, edge.y)] {
                if let Some(point) = at_rim(start, edge, beyond, climb) {
                    let normal = edge.cross(DVec3::new(point.z, 0.0, -point.x));
                    offer(normal.x, normal.y, normal.z);
                }
            }
        }
    }

    #[inline]
    fn is_well_over(&self, face: &Parting, [a, b, c]: &[DVec3; 3]) -> bool {
        let normal = self.triangle.normal;
        let point = self.flat.support(normal * face.direction.dot(normal).signum(), face.distance);
        let is_inside = |from: &DVec3, to: &DVec3| {
            let area = (*to - *from).cross(point - *from).dot(normal);
            area > 0.0 && area * area > 4.0 * self.lip * self.lip * from.distance_squared(*to)
        };
        face.distance > 0.0 && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)
    }

    /// The depth of a lip at a contact, and the direction out of it. Of several it is the shallowest, but one that is
    /// square to the contact is preferred, since a slanted way out leads back as much as aside.
    fn lip_beside(&self, contact: &Parting, corners: &[DVec3; 3]) -> Option<(f64, DVec3)> {
        let (normal, mut least, mut best) = (contact.direction.normalize(), f64::INFINITY, None);
        let mut consider = |other: Parting| {
            let depth = contact.distance - other.distance;
            if depth < self.lip {
                let cosine = other.direction.dot(normal).abs() / other.direction.length();
                let cost = depth + self.lip * cosine * cosine;
                if cosine < LIP_COSINE && cost < least {
                    (least, best) = (cost, Some((depth, other.direction)));
                }
            }
        };
        consider(self.along(self.triangle.normal, corners));
        self.each_parting(corners, consider);
        best
    }

    /// The point of the triangle's face that is touched by the part of the shape which has this `middle`.
    fn on_face(&self, normal: DVec3, middle: DVec3, radius: f64, [a, b, c]: &[DVec3; 3]) -> DVec3 {
        let nearest =
            |low: DVec3, axis: DVec3| low + to_triangle(&self.triangle, &[*a - low, *b - low, *c - low], axis).point;
        let (point, half) = (nearest(middle, DVec3::ZERO), DVec3::Y * (0.5 * self.flat.length + radius));
        // Unless it lies flat on a wall, it touches along one upright line, which that point may be far from.
        let is_line = normal.y.abs() < PARALLEL && !(self.flat.is_box && normal.x.abs().min(normal.z.abs()) < PARALLEL);
        let is_beside = is_line && (point - middle).with_y(0.0).length() > self.lip;
        if is_beside { nearest(middle - half, 2.0 * half) } else { point }
    }

    /// The point of the triangle's corner or edge that is touched by the part of the shape which has this `middle`.
    fn on_rim(&self, normal: DVec3, middle: DVec3, corners: &[DVec3; 3]) -> DVec3 {
        let mut corners = *corners;
        corners.sort_by(|a, b| b.dot(normal).total_cmp(&a.dot(normal)));
        let (start, edge) = (corners[0], corners[1] - corners[0]);
        if edge.dot(normal) < -TOUCHING {
            return start;
        }
        // Where that part is one straight edge, look along it.
        let is_along = normal.abs().cmplt(DVec3::splat(PARALLEL));
        let is_edge = if self.flat.is_box { is_along.bitmask().count_ones() == 1 } else { is_along.y };
        let seen = DVec3::select(is_along, DVec3::ZERO, edge);
        let seen = if self.flat.is_box { seen } else { edge.with_y(0.0) };
        let way = if is_edge && seen.length_squared() > PARALLEL * edge.length_squared() { seen } else { edge };
        start + edge * ((middle - start).dot(way) / way.length_squared()).clamp(0.0, 1.0)
    }
}

/// Where an edge first meets the rim of a growing cylinder: the nearest point that is as far beyond the end of the axis
/// as it is from the axis. The edge starts `beyond` that end, and goes `climb` further.
#[inline(always)]
fn at_rim(start: DVec3, edge: DVec3, beyond: f64, climb: f64) -> Option<DVec3> {
    if beyond <= 0.0 && beyond + climb <= 0.0 {
        return None;
    }
    let a = edge.x * edge.x + edge.z * edge.z - climb * climb;
    let b = start.x * edge.x + start.z * edge.z - beyond * climb;
    let c = start.x * start.x + start.z * start.z - beyond * beyond;
    // The root where the edge leaves the cone of such points toward the cap, in the form that loses no digits.
    let root = Some(b * b - a * c).filter(|&discriminant| discriminant >= 0.0)?.sqrt().copysign(-climb);
    let share = if b * root <= 0.0 { (root - b) / a } else { c / (-b - root) };
    (share > 0.0 && share < 1.0).then(|| start + edge * share)
}

/// One instruction, where `min` must also look for NaN.
#[inline(always)]
fn lesser(first: f64, second: f64) -> f64 {
    if first < second { first } else { second }
}
