//! Avian's shapes as Surefoot's.

use std::collections::BTreeMap;

use avian3d::parry::shape::{Shape as AvianShape, Triangle, TypedShape};
use bevy::math::Vec3;
use surefoot::glam::DVec3;
use surefoot::{Error, Pose, Shape, math};

use crate::ToSurefoot;

/// The side of the box that stands for a half-space, in metres.
const HALF_SPACE: f64 = 20_000.0;
/// The radius given to segments and polylines, in metres.
const WIRE: f64 = 1e-3;

pub(super) fn convert(shape: &dyn AvianShape) -> Result<Shape, Error> {
    let solid = |inner: &dyn AvianShape, border: f32| match convert(inner)? {
        sharp if border == 0.0 => Ok(sharp),
        sharp => rounded(&sharp.triangles(), border),
    };
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::sphere(ball.radius.into()),
        // Flat boxes are common as floors.
        TypedShape::Cuboid(cuboid) => Shape::cuboid((cuboid.half_extents.to_surefoot() * 2.0).map(at_least_a_sheet)),
        TypedShape::Capsule(capsule) => wire(capsule.segment.a, capsule.segment.b, capsule.radius.into()),
        TypedShape::Cylinder(cylinder) => {
            Shape::cylinder(cylinder.radius.into(), f64::from(cylinder.half_height) * 2.0)
        }
        TypedShape::Cone(cone) => Shape::cone(cone.radius.into(), f64::from(cone.half_height) * 2.0),
        TypedShape::ConvexPolyhedron(hull) => {
            Shape::convex_hull(widened(hull.points())).or_else(|_| mesh_of(hull.to_trimesh()))
        }
        TypedShape::Triangle(triangle) => Shape::mesh(corners(triangle), [[0, 1, 2]]),
        TypedShape::TriMesh(mesh) => Shape::mesh(widened(mesh.vertices()), mesh.indices().iter().copied()),
        TypedShape::HeightField(field) => mesh_of(field.to_trimesh()),
        TypedShape::Voxels(voxels) => mesh_of(voxels.to_trimesh()),
        TypedShape::Segment(segment) => wire(segment.a, segment.b, WIRE),
        TypedShape::Polyline(line) => together(line.segments().map(|segment| wire(segment.a, segment.b, WIRE))),
        TypedShape::HalfSpace(half) => {
            let normal = half.normal.to_surefoot().normalize();
            let pose = Pose::new(normal * (-HALF_SPACE / 2.0), math::arc(DVec3::Y, normal));
            Shape::compound([(pose, Shape::cuboid([HALF_SPACE; 3])?)])
        }
        TypedShape::Compound(compound) => {
            let parts = compound.shapes().iter().map(|(pose, part)| {
                Ok((Pose::new(pose.translation.to_surefoot(), pose.rotation.to_surefoot()), convert(&*part.0)?))
            });
            Shape::compound(parts.collect::<Result<Vec<_>, Error>>()?)
        }
        TypedShape::RoundCuboid(round) => solid(&round.inner_shape, round.border_radius),
        TypedShape::RoundTriangle(round) => solid(&round.inner_shape, round.border_radius),
        TypedShape::RoundCylinder(round) => solid(&round.inner_shape, round.border_radius),
        TypedShape::RoundCone(round) => solid(&round.inner_shape, round.border_radius),
        TypedShape::RoundConvexPolyhedron(round) => solid(&round.inner_shape, round.border_radius),
        TypedShape::Custom(_) => Err(Error::invalid("its shape", "is a custom one; use a hull, a mesh or a compound")),
    }
}

fn at_least_a_sheet(side: f64) -> f64 {
    if (0.0..1e-5).contains(&side) { 1e-5 } else { side }
}

fn widened(points: &[Vec3]) -> impl Iterator<Item = DVec3> {
    points.iter().map(|point| point.to_surefoot())
}

fn corners(triangle: &Triangle) -> [DVec3; 3] {
    [triangle.a, triangle.b, triangle.c].map(Vec3::to_surefoot)
}

fn mesh_of((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Result<Shape, Error> {
    Shape::mesh(widened(&vertices), triangles)
}

fn wire(from: Vec3, to: Vec3, radius: f64) -> Result<Shape, Error> {
    Shape::capsule_between(from.to_surefoot(), to.to_surefoot(), radius)
}

fn together(parts: impl Iterator<Item = Result<Shape, Error>>) -> Result<Shape, Error> {
    Shape::compound(parts.map(|part| Ok((Pose::IDENTITY, part?))).collect::<Result<Vec<_>, Error>>()?)
}

/// A convex surface grown by `border`: its faces moved out, and a capsule along each crease.
fn rounded(triangles: &[[DVec3; 3]], border: f32) -> Result<Shape, Error> {
    let (border, mut points, mut creases) = (f64::from(border), Vec::new(), BTreeMap::new());
    for &[a, b, c] in triangles {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            points.extend([from + normal * border, from - normal * border]);
            let mut ends = [from, to].map(|end| end.to_array().map(f64::to_bits));
            ends.sort_unstable();
            if creases.insert(ends, (from, to, normal)).is_some_and(|(.., other)| other.dot(normal) > 1.0 - 1e-12) {
                creases.remove(&ends);
            }
        }
    }
    let edges = creases.into_values().map(|(from, to, _)| Shape::capsule_between(from, to, border));
    together(std::iter::once(Shape::convex_hull(points)).chain(edges))
}
