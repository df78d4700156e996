//! The cylinder and the box.
//!
//! A capsule is every point within a radius of its axis. So are these, if distance is measured another way: as the
//! greatest of its parts along the box's axes, or the greater of those along and across the cylinder's. The *distance*
//! to a primitive is the radius at which the shape would touch it, so skins and slacks mean what they do for a capsule.
//!
//! Any direction gives a lower bound on that distance, and the best of a few is exact. `triangle` and `pair` list
//! them. `sweep` follows the distance down to the radius.

mod pair;
mod sweep;
mod triangle;

use glam::{DMat3, DVec3};

pub(crate) use self::pair::parting;
use super::{Capsule, Closest, Form, Geometry, math};
use crate::tolerances::PARALLEL;

/// A flat shape in its own axes, in which its axis goes up Y from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Flat {
    /// From its axes to the world's, unless they are the same.
    turn: Option<DMat3>,
    /// The length of its axis.
    length: f64,
    pub is_box: bool,
}

impl Flat {
    #[inline]
    pub fn of(capsule: &Capsule) -> Self {
        let (axis, is_box) = (capsule.axis, capsule.form == Form::Box);
        if axis.x == 0.0 && axis.z == 0.0 && axis.y > 0.0 {
            return Self { turn: None, length: axis.y, is_box };
        }
        let turn = DMat3::from_quat(math::arc(DVec3::Y, axis.normalize_or(DVec3::Y)));
        Self { turn: Some(turn), length: axis.length(), is_box }
    }

    /// Its three axes in the world's. The second is up.
    #[inline]
    pub fn axes(&self) -> [DVec3; 3] {
        self.turn.map_or(DVec3::AXES, |turn| [turn.x_axis, turn.y_axis, turn.z_axis])
    }

    #[inline(always)]
    fn local(&self, world: DVec3) -> DVec3 {
        self.turn.as_ref().map_or(world, |turn| turn.transpose() * world)
    }

    #[inline(always)]
    fn world(&self, local: DVec3) -> DVec3 {
        self.turn.as_ref().map_or(local, |turn| *turn * local)
    }

    /// How far its surface moves along a direction of the world for each metre of radius.
    #[inline(always)]
    pub fn growth(&self, direction: DVec3) -> f64 {
        self.local_growth(self.local(direction))
    }

    #[inline(always)]
    fn local_growth(&self, DVec3 { x, y, z }: DVec3) -> f64 {
        y.abs() + if self.is_box { x.abs() + z.abs() } else { (x * x + z * z).sqrt() }
    }

    /// The middle of the corner, edge or face that meets a plane with this local unit normal.
    #[inline]
    fn support(&self, normal: DVec3, radius: f64) -> DVec3 {
        let side = |part: f64| if part.abs() < PARALLEL { 0.0 } else { -part.signum() };
        let height = 0.5 * self.length + side(normal.y) * (0.5 * self.length + radius);
        let mut level = DVec3::new(side(normal.x), 0.0, side(normal.z));
        if !self.is_box && level != DVec3::ZERO {
            level = -normal.with_y(0.0).normalize();
        }
        (level * radius).with_y(height)
    }
}

/// How a shape lies to a primitive, where at least one of them is flat. The shape has `moved` from its place.
#[inline(never)]
pub(super) fn closest(geometry: &Geometry, capsule: &Capsule, moved: DVec3) -> Closest {
    match geometry {
        Geometry::Triangle(face) => triangle::Pair::new(face, capsule).closest(moved),
        Geometry::Round(other) => {
            let own = Capsule { low: DVec3::ZERO, ..*capsule };
            let (gap, normal, point) = parting(&own, &Capsule { low: other.low - capsule.low - moved, ..*other });
            let normal = normal.normalize_or(math::perpendicular(other.axis.normalize_or(DVec3::Y)));
            Closest { distance: capsule.radius + gap / capsule.growth(normal), normal, point, on_edge: false }
        }
        Geometry::Plane(plane) => {
            let (flat, normal) = (Flat::of(capsule), plane.normal);
            let clearance = plane.clearance(capsule.low) + normal.dot(moved) + normal.dot(capsule.axis).min(0.0);
            let distance = clearance / flat.growth(normal);
            Closest { distance, normal, point: flat.world(flat.support(flat.local(normal), distance)), on_edge: false }
        }
    }
}

/// The short move sideways that would take a flat shape clear of a primitive which it only just overlaps, if it does.
pub(crate) fn way_past(geometry: &Geometry, capsule: &Capsule) -> Option<DVec3> {
    match geometry {
        Geometry::Triangle(face) if capsule.is_flat() => triangle::Pair::new(face, capsule).way_past(),
        _ => None,
    }
}
