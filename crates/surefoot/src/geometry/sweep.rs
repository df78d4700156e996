//! When a moving capsule first touches a form, in closed form.
//!
//! The distance between two convex things is a convex function of time. Its tangent at the start is therefore a
//! lower bound, which settles most pairs before any root is solved.

use glam::DVec3;

use super::closest::to_triangle;
use super::primitive::projects_inside;
use super::{Capsule, Closest, Form, closest};

/// Nearer than this counts as touching, so that no root is solved from a start that rounding may put inside.
const TOUCHING: f64 = 1e-7;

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
    slack: Slack,
}

impl Sweep {
    #[inline]
    pub fn new(capsule: Capsule, motion: DVec3, slack: Slack) -> Self {
        Self { capsule, motion, length: motion.length(), slack }
    }

    /// A capsule that starts in touch is stopped only if it moves closer. An impact later than the fraction
    /// `before` may be left out.
    pub fn against(&self, form: &Form, before: f64) -> Option<Impact> {
        match self.approach(form, before) {
            Approach::Misses => None,
            Approach::Hits(impact) => Some(impact),
            Approach::NoSoonerThan(_, start) => self.solve(form, start),
        }
    }

    /// The cheap half of [`against`](Self::against), which settles every miss that the tangent shows and every face.
    #[inline(always)]
    pub fn approach(&self, form: &Form, before: f64) -> Approach {
        let Capsule { low, axis, radius } = self.capsule;
        let mut face = None;
        let start = match form {
            Form::Triangle(triangle) => {
                let approach = self.motion.dot(triangle.normal);
                let height = (low - triangle.corners[0]).dot(triangle.normal);
                let (lean, clear) = (axis.dot(triangle.normal), radius - self.slack.face);
                let (lowest, highest) =
                    (height + below(lean) + below(approach), height + above(lean) + above(approach));
                if (lowest >= clear) | (highest <= -clear) | (triangle.one_sided & (approach > 1e-9 * self.length)) {
                    return Approach::Misses;
                }
                let (corners, _) = face.insert((triangle.from(low), triangle.normal));
                to_triangle(triangle, corners, axis)
            }
            _ => closest(form, low, axis),
        };
        let (gap, closing) = (start.distance - radius, -self.motion.dot(start.normal));
        if (closing <= 1e-9 * self.length) | (gap - closing >= -self.slack.face) | (gap - closing * before > TOUCHING) {
            return Approach::Misses;
        }
        if gap <= TOUCHING {
            return match start.on_edge && self.only_grazes(form, start.distance, 0.0, &start) {
                true => Approach::Misses,
                false => Approach::Hits(Impact { fraction: 0.0, closest: start }),
            };
        }
        let (soonest, point) = (gap / closing, start.point + start.normal * gap);
        let stays_on_face = match &face {
            Some((corners, normal)) => {
                !start.on_edge && projects_inside(corners, *normal, point + self.motion * soonest)
            }
            None => matches!(form, Form::Fence(_)),
        };
        match stays_on_face {
            true => Approach::Hits(Impact { fraction: soonest, closest: Closest { distance: radius, point, ..start } }),
            false => Approach::NoSoonerThan((gap - TOUCHING) / closing, start.distance),
        }
    }

    /// The other half, for a form that is `start` metres from the axis.
    #[inline(never)]
    pub fn solve(&self, form: &Form, start: f64) -> Option<Impact> {
        let fraction = Some(self.reaches(form, self.capsule.radius)).filter(|&fraction| fraction <= 1.0)?;
        let moved = self.motion * fraction;
        let closest = match form {
            Form::Triangle(triangle) => {
                to_triangle(triangle, &triangle.from(self.capsule.low).map(|corner| corner - moved), self.capsule.axis)
            }
            _ => closest(form, self.capsule.low + moved, self.capsule.axis),
        };
        (!self.only_grazes(form, start, fraction, &closest)).then_some(Impact { fraction, closest })
    }

    /// Whether the whole motion stays within the slack.
    fn only_grazes(&self, form: &Form, start: f64, fraction: f64, touch: &Closest) -> bool {
        let slack = if touch.on_edge { self.slack.edge } else { self.slack.face };
        let (inner, deepest) =
            (self.capsule.radius - slack, touch.distance + self.motion.dot(touch.normal) * (1.0 - fraction));
        slack > 0.0
            && start > inner + TOUCHING
            && (deepest >= inner || touch.on_edge && self.reaches(form, inner) > 1.0)
    }

    /// The fraction at which the axis first comes within `radius` of a form that it starts further from.
    fn reaches(&self, form: &Form, radius: f64) -> f64 {
        let (Capsule { low, axis, .. }, motion) = (self.capsule, self.motion);
        match form {
            Form::Triangle(triangle) => {
                let (corners, lowest) = (triangle.from(low), below(motion.dot(axis)));
                let is_below_axis = corners.iter().all(|corner| corner.dot(axis) <= lowest);
                to_face(&corners, triangle.normal, if is_below_axis { DVec3::ZERO } else { axis }, motion, radius)
            }
            Form::Round(round) => to_round(round.low - low, round.axis, axis, motion, radius + round.radius),
            Form::Fence(_) => f64::INFINITY,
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
    if squared <= 1e-20 * first.length_squared() * second.length_squared() {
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
