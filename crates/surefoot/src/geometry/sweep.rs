//! When a moving capsule first touches a form, in closed form.
//!
//! The distance between two convex things is a convex function of time. Its tangent at the start is therefore a
//! lower bound, which settles most pairs before any root is solved.

use glam::DVec3;

use super::closest::to_triangle;
use super::primitive::projects_inside;
use super::{Capsule, Closest, Form, Triangle, closest};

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
    #[inline]
    pub fn against(&self, form: &Form, before: f64) -> Option<Impact> {
        let Capsule { low, axis, radius } = self.capsule;
        let Form::Triangle(triangle) = form else {
            let toward = |radius: f64| match form {
                Form::Round(round) => to_round(round.low - low, round.axis, axis, self.motion, radius + round.radius),
                _ => f64::INFINITY,
            };
            let is_flat = matches!(form, Form::Fence(_));
            return self.settle(|moved| closest(form, low + moved, axis), |_| is_flat, toward, before);
        };
        let approach = self.motion.dot(triangle.normal);
        if triangle.one_sided && approach > 1e-9 * self.length {
            return None;
        }
        let height = (low - triangle.corners[0]).dot(triangle.normal);
        let (lean, clear) = (axis.dot(triangle.normal), radius - self.slack.face);
        if height + lean.min(0.0) + approach.min(0.0) >= clear || height + lean.max(0.0) + approach.max(0.0) <= -clear {
            return None;
        }
        self.against_triangle(triangle, before)
    }

    fn against_triangle(&self, triangle: &Triangle, before: f64) -> Option<Impact> {
        let corners = triangle.from(self.capsule.low);
        let (axis, motion) = (self.capsule.axis, self.motion);
        let lowest = motion.dot(axis).min(0.0);
        let axis = if corners.iter().all(|corner| corner.dot(axis) <= lowest) { DVec3::ZERO } else { axis };
        self.settle(
            |moved| to_triangle(triangle, &corners.map(|corner| corner - moved), axis),
            |point| projects_inside(&corners, triangle.normal, point),
            |radius| to_face(&corners, triangle.normal, axis, motion, radius),
            before,
        )
    }

    /// `is_on_face` says whether a point of the first tangent plane is on the form. `toward` solves for a radius.
    #[inline]
    fn settle(
        &self,
        closest_after: impl Fn(DVec3) -> Closest,
        is_on_face: impl Fn(DVec3) -> bool,
        toward: impl Fn(f64) -> f64,
        before: f64,
    ) -> Option<Impact> {
        let radius = self.capsule.radius;
        let start = closest_after(DVec3::ZERO);
        let (gap, closing) = (start.distance - radius, -self.motion.dot(start.normal));
        if closing <= 1e-9 * self.length || gap - closing >= -self.slack.face || gap - closing * before > TOUCHING {
            return None;
        }
        let impact = if gap <= TOUCHING {
            Impact { fraction: 0.0, closest: start }
        } else {
            let soonest = gap / closing;
            let point = start.point + start.normal * gap;
            if !start.on_edge && is_on_face(point + self.motion * soonest) {
                let closest = Closest { distance: radius, point, ..start };
                return (soonest <= 1.0).then_some(Impact { fraction: soonest, closest });
            }
            let fraction = toward(radius);
            if fraction > 1.0 {
                return None;
            }
            Impact { fraction, closest: closest_after(self.motion * fraction) }
        };
        let slack = if impact.closest.on_edge { self.slack.edge } else { self.slack.face };
        let deepest = impact.closest.distance + self.motion.dot(impact.closest.normal) * (1.0 - impact.fraction);
        let inner = radius - slack;
        let is_graze = slack > 0.0
            && start.distance > inner + TOUCHING
            && (deepest >= inner || impact.closest.on_edge && toward(inner) > 1.0);
        (!is_graze).then_some(impact)
    }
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
