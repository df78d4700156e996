//! The boxes, spheres, capsules, cylinders and planes that the physics extensions declare.

use glam::{DAffine3, DVec3};
use surefoot::Shape;

use super::schema::ShapeEntry;
use crate::error::{Error, Result};
use crate::mesh::Mesh;
use crate::rounds::{RoundCounts, RoundKind};

/// The side of a plane that has no size, in the file's units.
const ENDLESS: f64 = 20_000.0;

/// Whose defaults apply.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Khronos,
    Omi,
}

/// Radii are of the bottom and the top. A capsule's height is between the centres of its caps.
#[derive(Clone, Copy, Debug)]
pub(super) enum Implicit {
    Box([f64; 3]),
    Plane([f64; 2]),
    Capsule { radii: [f64; 2], height: f64 },
    Cylinder { radii: [f64; 2], height: f64 },
}

impl Implicit {
    pub fn of(entry: &ShapeEntry, dialect: Dialect) -> Result<Self> {
        let given = entry.dimensions();
        let (radius, height) = if dialect == Dialect::Khronos { (0.25, 0.5) } else { (0.5, 2.0) };
        let radii = [given.radius_bottom, given.radius_top].map(|end| end.or(given.radius).unwrap_or(radius));
        Ok(match entry.kind.as_str() {
            "box" => Self::Box(given.size.unwrap_or([1.0; 3])),
            "plane" => Self::Plane([given.size_x, given.size_z].map(|size| size.unwrap_or(ENDLESS))),
            "sphere" => Self::Capsule { radii: [given.radius.unwrap_or(0.5); 2], height: 0.0 },
            "cylinder" => Self::Cylinder { radii, height: given.height.unwrap_or(height) },
            // OMI's earlier drafts, which Godot writes, have one radius and the height with both caps.
            "capsule" if given.radius.is_some() && given.radius_top.or(given.radius_bottom).is_none() => {
                Self::Capsule { radii, height: (given.height.unwrap_or(height) - 2.0 * radii[0]).max(0.0) }
            }
            "capsule" => Self::Capsule { radii, height: given.height.unwrap_or(2.0 * radius) },
            other => return Err(Error::new(format!("a physics shape of the type `{other}` is not supported"))),
        })
    }

    /// At most the number of triangles of its surface, found without building it.
    pub fn least_triangles(&self, rounds: &mut RoundCounts) -> u64 {
        match *self {
            Self::Box(_) => 12,
            Self::Plane(_) => 2,
            Self::Capsule { radii: [low, high], .. } if low == high => rounds.least(RoundKind::Ball, low),
            Self::Capsule { radii: [low, high], .. } => rounds.least(RoundKind::Ball, low.max(high)) / 2,
            Self::Cylinder { radii: [low, high], .. } if low == high => rounds.least(RoundKind::Cylinder, low),
            Self::Cylinder { radii: [low, high], .. } => rounds.least(RoundKind::Cylinder, low.max(high)) / 2,
        }
    }

    pub fn shape(&self) -> Result<Shape> {
        Ok(match *self {
            Self::Box(size) => Shape::cuboid(size)?,
            Self::Plane([x, z]) => {
                let corners = [[-x, -z], [-x, z], [x, z], [x, -z]].map(|[x, z]| [x / 2.0, 0.0, z / 2.0]);
                Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]])?
            }
            Self::Capsule { radii: [low, high], height } if low == high => Shape::capsule(low, height + 2.0 * low)?,
            Self::Cylinder { radii: [low, high], height } if low == high => Shape::cylinder(low, height)?,
            Self::Capsule { radii, height } => tapered(radii, height, Shape::sphere, DVec3::ONE)?,
            Self::Cylinder { radii, height } => {
                tapered(radii, height, |radius| Shape::cylinder(radius, 1.0), DVec3::new(1.0, 0.0, 1.0))?
            }
        })
    }
}

/// The hull of two ends, each scaled by `squash`, that are `height` apart. An end of radius 0 is a point.
fn tapered(
    radii: [f64; 2],
    height: f64,
    end: impl Fn(f64) -> std::result::Result<Shape, surefoot::Error>,
    squash: DVec3,
) -> Result<Shape> {
    let mut both = Mesh::default();
    for (radius, y) in radii.into_iter().zip([-height / 2.0, height / 2.0]) {
        let triangles = if radius == 0.0 { vec![[DVec3::ZERO; 3]] } else { end(radius)?.triangles() };
        let placed = DAffine3::from_translation(DVec3::Y * y) * DAffine3::from_scale(squash);
        both.append(&Mesh::of_triangles(triangles), &placed);
    }
    both.hull(&DAffine3::IDENTITY)
}
