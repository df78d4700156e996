//! When a moving capsule first touches a primitive, in closed form.
//!
//! 1. `approach` finds the distance at the start. Between two convex things it is a convex function of time, so its
//!    tangent is a lower bound. That settles most misses, and every hit on a face.
//! 2. `solve` takes the earliest root over the primitive's face, edges and corners.
//! 3. A hit that would go no deeper than the slack is a graze, and is dropped.

use glam::DVec3;

use super::closest::to_triangle;
use super::primitive::projects_inside;
use super::{Capsule, Closest, Geometry, Triangle, closest};
use crate::tolerances::{PARALLEL, PARALLEL_SEGMENTS, TOUCHING};

/// How deep a move may graze without being stopped, in metres. It is measured from the surface, so it cannot add up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slack {
    pub face: f64,
    /// Larger, so that the edges along a seam do not catch a capsule that slides over them.
    pub edge: f64,
}

impl Slack {
    pub const NONE: Self = Self { face: 0.0, edge: 0.0 };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The share of the motion that is free.
    pub fraction: f64,
    /// With the capsule at that place.
    pub closest: Closest,
}

pub(crate) enum Approach {
    Misses,
    Hits(Impact),
    /// A root must be solved. The first number is a fraction, and the second the distance at the start.
    NoSoonerThan(f64, f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub capsule: Capsule,
    pub motion: DVec3,
    pub length: f64,
    pub slack: Slack,
}

impl Sweep {
    #[inline]
    pub fn new(capsule: Capsule, motion: DVec3, slack: Slack) -> Self {
        Self { capsule, motion, length: motion.length(), slack }
    }

    /// A capsule that starts in touch is stopped only if it moves closer. An impact later than the fraction
    /// `before` may be left out.
    pub fn against(&self, geometry: &Geometry, before: f64) -> Option<Impact> {
        if self.clears(geometry) {
            return None;
        }
        match self.approach(geometry, before) {
            Approach::Misses => None,
            Approach::Hits(impact) => Some(impact),
            Approach::NoSoonerThan(_, start) => self.solve(geometry, start),
        }
    }

    /// Whether a capsule stays clear of the primitive's plane, or moves out through a face. That is most misses.
    #[inline(always)]
    pub fn clears(&self, geometry: &Geometry) -> bool {
        let (Capsule { low, axis, radius, .. }, motion) = (self.capsule, self.motion);
        let clear = radius - self.slack.face;
        match geometry {
            _ if self.capsule.is_flat() => false,
            Geometry::Triangle(Triangle { corners, normal, one_sided }) => {
                let (height, lean, approach) =
                    ((low - corners[0]).dot(*normal), axis.dot(*normal), motion.dot(*normal));
                (height + below(lean) + below(approach) >= clear)
                    | (height + above(lean) + above(approach) <= -clear)
                    | (one_sided & (approach > PARALLEL * self.length))
            }
            Geometry::Plane(plane) => {
                plane.clearance(low) + below(axis.dot(plane.normal)) + below(motion.dot(plane.normal)) >= clear
            }
            Geometry::Round(_) => false,
        }
    }

    /// The cheap half of [`against`](Self::against), for a primitive that is not [cleared](Self::clears). It
    /// settles every miss that the tangent shows, and every face.
    #[inline(always)]
    pub fn approach(&self, geometry: &Geometry, before: f64) -> Approach {
        if self.capsule.is_flat() || geometry.is_flat() {
            return self.approach_flat(geometry, before);
        }
        let Capsule { low, axis, radius, .. } = self.capsule;
        let mut face = None;
        let start = match geometry {
            Geometry::Triangle(triangle) => {
                let (corners, _) = face.insert((triangle.from(low), triangle.normal));
                to_triangle(triangle, corners, axis)
            }
            _ => closest(geometry, &self.capsule),
        };
        let (gap, closing) = (start.distance - radius, -self.motion.dot(start.normal));
        if (closing <= PARALLEL * self.length)
            | (gap - closing >= -self.slack.face)
            | (gap - closing * before > TOUCHING)
        {
            return Approach::Misses;
        }
        if gap <= TOUCHING {
            return match start.on_edge && self.only_grazes(geometry, start.distance, 0.0, &start) {
                true => Approach::Misses,
                false => Approach::Hits(Impact { fraction: 0.0, closest: start }),
            };
        }
        let (soonest, point) = (gap / closing, start.point + start.normal * gap);
        let stays_on_face = match &face {
            Some((corners, normal)) => {
                !start.on_edge && projects_inside(corners, *normal, point + self.motion * soonest)
            }
            None => matches!(geometry, Geometry::Plane(_)),
        };
        match stays_on_face {
            true => Approach::Hits(Impact { fraction: soonest, closest: Closest { distance: radius, point, ..start } }),
            false => Approach::NoSoonerThan((gap - TOUCHING) / closing, start.distance),
        }
    }

    /// The other half, for a primitive that is `start` metres from the axis.
    #[inline(never)]
    pub fn solve(&self, geometry: &Geometry, start: f64) -> Option<Impact> {
        if self.capsule.is_flat() || geometry.is_flat() {
            return self.solve_flat(geometry, start);
        }
        let fraction = Some(self.reaches(geometry, self.capsule.radius)).filter(|&fraction| fraction <= 1.0)?;
        let moved = self.motion * fraction;
        let closest = match geometry {
            Geometry::Triangle(triangle) => {
                to_triangle(triangle, &triangle.from(self.capsule.low).map(|corner| corner - moved), self.capsule.axis)
            }
            _ => closest(geometry, &self.capsule.moved(moved)),
        };
        (!self.only_grazes(geometry, start, fraction, &closest)).then_some(Impact { fraction, closest })
    }

    /// Whether the whole motion stays within the slack.
    fn only_grazes(&self, geometry: &Geometry, start: f64, fraction: f64, touch: &Closest) -> bool {
        let slack = if touch.on_edge { self.slack.edge } else { self.slack.face };
        let (inner, deepest) =
            (self.capsule.radius - slack, touch.distance + self.motion.dot(touch.normal) * (1.0 - fraction));
        // Passing nearer than that to the very point that was touched needs no second root.
        let passes_deep = || {
            let ahead =
                (touch.distance * -self.motion.dot(touch.normal) / self.length).min(self.length * (1.0 - fraction));
            (touch.normal * touch.distance + self.motion * (ahead / self.length)).length_squared() < inner * inner
        };
        slack > 0.0
            && start > inner + TOUCHING
            && (deepest >= inner || touch.on_edge && !passes_deep() && self.reaches(geometry, inner) > 1.0)
    }

    /// The fraction at which the axis first comes within `radius` of a primitive that it starts further from.
    fn reaches(&self, geometry: &Geometry, radius: f64) -> f64 {
        let (Capsule { low, axis, .. }, motion) = (self.capsule, self.motion);
        match geometry {
            Geometry::Triangle(triangle) => {
                let (corners, lowest) = (triangle.from(low), below(motion.dot(axis)));
                let is_below_axis = corners.iter().all(|corner| corner.dot(axis) <= lowest);
                to_face(&corners, triangle.normal, if is_below_axis { DVec3::ZERO } else { axis }, motion, radius)
            }
            Geometry::Round(round) => to_round(round.low - low, round.axis, axis, motion, radius + round.radius),
            Geometry::Plane(_) => f64::INFINITY,
        }
    }
}

// These are one instruction each, where `min` and `max` must also look for NaN.

#[inline(always)]
fn below(value: f64) -> f64 {
    if value < 0.0 { value } else { 0.0 }
}

#[inline(always)]
fn above(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}

// Each function below gives the fraction of `motion` at which a point or axis that starts at the origin comes within
// `radius` of one feature, or infinity.

fn to_face(corners: &[DVec3; 3], normal: DVec3, axis: DVec3, motion: DVec3, radius: f64) -> f64 {
    let height = -corners[0].dot(normal);
    let facing = if height < 0.0 { -normal } else { normal };
    let end = if axis.dot(facing) < 0.0 { axis } else { DVec3::ZERO };
    let (gap, closing) = (height.abs() + end.dot(facing) - radius, -motion.dot(facing));
    if gap >= 0.0 && closing > 0.0 && projects_inside(corners, normal, end + motion * (gap / closing)) {
        return gap / closing;
    }
    let sides = [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])];
    sides.into_iter().fold(f64::INFINITY, |soonest, (start, end)| {
        soonest.min(to_edge(start, end - start, axis, motion, radius)).min(to_corner(start, axis, motion, radius))
    })
}

fn to_round(start: DVec3, edge: DVec3, axis: DVec3, motion: DVec3, radius: f64) -> f64 {
    let ends = to_corner(start, axis, motion, radius).min(to_corner(start + edge, axis, motion, radius));
    ends.min(to_edge(start, edge, axis, motion, radius))
}

#[inline]
fn to_corner(corner: DVec3, axis: DVec3, motion: DVec3, radius: f64) -> f64 {
    let low = to_sphere(corner, motion, radius);
    if axis == DVec3::ZERO {
        return low;
    }
    low.min(to_sphere(corner - axis, motion, radius)).min(to_cylinder(corner, -axis, motion, radius))
}

#[inline]
fn to_edge(start: DVec3, edge: DVec3, axis: DVec3, motion: DVec3, radius: f64) -> f64 {
    let low = to_cylinder(start, edge, motion, radius);
    if axis == DVec3::ZERO {
        return low;
    }
    low.min(to_cylinder(start - axis, edge, motion, radius)).min(to_parallelogram(start, edge, -axis, motion, radius))
}

#[inline]
fn to_sphere(centre: DVec3, motion: DVec3, radius: f64) -> f64 {
    first_root(motion.length_squared(), centre.dot(motion), centre.length_squared() - radius * radius)
}

#[inline]
fn to_cylinder(start: DVec3, edge: DVec3, motion: DVec3, radius: f64) -> f64 {
    let (offset, drift, length) = (start.cross(edge), motion.cross(edge), edge.length_squared());
    let time =
        first_root(drift.length_squared(), offset.dot(drift), offset.length_squared() - radius * radius * length);
    if time.is_finite() && (0.0..=length).contains(&(motion * time - start).dot(edge)) { time } else { f64::INFINITY }
}

fn to_parallelogram(corner: DVec3, first: DVec3, second: DVec3, motion: DVec3, radius: f64) -> f64 {
    let normal = first.cross(second);
    let squared = normal.length_squared();
    if squared <= PARALLEL_SEGMENTS * first.length_squared() * second.length_squared() {
        return f64::INFINITY;
    }
    let height = -corner.dot(normal);
    let closing = if height < 0.0 { motion.dot(normal) } else { -motion.dot(normal) };
    let gap = height.abs() - radius * squared.sqrt();
    if gap < 0.0 || closing <= 0.0 {
        return f64::INFINITY;
    }
    let point = motion * (gap / closing) - corner;
    let is_inside = |area: DVec3| (0.0..=squared).contains(&area.dot(normal));
    if is_inside(point.cross(second)) && is_inside(first.cross(point)) { gap / closing } else { f64::INFINITY }
}

/// The smaller root of `a t² - 2 b t + c`, in the form that loses no digits, if the start is outside and closing.
#[inline]
fn first_root(a: f64, b: f64, c: f64) -> f64 {
    let discriminant = b * b - a * c;
    if b > 0.0 && c >= 0.0 && discriminant >= 0.0 { c / (b + discriminant.sqrt()) } else { f64::INFINITY }
}
