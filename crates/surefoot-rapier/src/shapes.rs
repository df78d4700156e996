//! Rapier's shapes as Surefoot's.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rapier3d::math::Vector;
use rapier3d::parry::shape::{self as parry, HeightField, SharedShape, TypedShape};
use surefoot::glam::DVec3;
use surefoot::{Error, Pose, Shape, math};

use crate::convert::{widen, widen_pose};
use crate::rounded;

/// The thickness, in metres, of what has none in Rapier: a segment, or a box with a side of zero.
const THINNEST: f64 = 1e-4;
/// A half-space becomes a cube with sides of this many metres.
const HALF_SPACE: f64 = 2e5;

/// A Rapier shape and what it became. `None` is a shape with nothing in it.
pub(crate) struct Converted {
    /// Rapier copies a shared shape before it edits one, so holding this makes every edit show as a new address.
    source: SharedShape,
    pub shape: Result<Option<Shape>, Error>,
}

impl Converted {
    pub fn is_of(&self, shape: &SharedShape) -> bool {
        Arc::ptr_eq(&self.source.0, &shape.0)
    }
}

/// Converts a shape once, however many colliders share it.
#[derive(Clone, Default)]
pub(crate) struct Shapes(HashMap<usize, Weak<Converted>>);

impl Shapes {
    pub fn get(&mut self, source: &SharedShape) -> Arc<Converted> {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, converted| converted.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let known = self.0.entry(Arc::as_ptr(&source.0).addr()).or_default();
        known.upgrade().unwrap_or_else(|| {
            let converted = Arc::new(Converted { source: source.clone(), shape: convert(&*source.0) });
            *known = Arc::downgrade(&converted);
            converted
        })
    }
}

fn convert(shape: &dyn parry::Shape) -> Result<Option<Shape>, Error> {
    let (radius, full) = (f64::from, |half: f32| 2.0 * f64::from(half));
    let solid = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::sphere(radius(ball.radius)),
        TypedShape::Cuboid(cuboid) => {
            let size = 2.0 * widen(cuboid.half_extents);
            Shape::cuboid(DVec3::select(size.cmpeq(DVec3::ZERO), DVec3::splat(THINNEST), size))
        }
        TypedShape::Capsule(capsule) => rod(capsule.segment, capsule.radius),
        TypedShape::Segment(segment) => rod(*segment, 0.0),
        TypedShape::Cylinder(cylinder) => Shape::cylinder(radius(cylinder.radius), full(cylinder.half_height)),
        TypedShape::Cone(cone) => Shape::cone(radius(cone.radius), full(cone.half_height)),
        TypedShape::Triangle(triangle) => return mesh(triangle.vertices(), &[[0, 1, 2]]),
        TypedShape::TriMesh(trimesh) => return mesh(trimesh.vertices(), trimesh.indices()),
        TypedShape::HeightField(field) => return heightfield(field),
        TypedShape::Voxels(voxels) => {
            let (vertices, triangles) = voxels.to_trimesh();
            return mesh(&vertices, &triangles);
        }
        TypedShape::ConvexPolyhedron(hull) => match Shape::convex_hull(hull.points().iter().copied().map(widen)) {
            // Rapier accepts a hull that is flat.
            Err(_) => {
                let (vertices, triangles) = hull.to_trimesh();
                return mesh(&vertices, &triangles);
            }
            solid => solid,
        },
        TypedShape::HalfSpace(half_space) => {
            let normal = widen(half_space.normal).normalize();
            let pose = Pose::new(normal * -HALF_SPACE / 2.0, math::arc(DVec3::Y, normal));
            Shape::compound([(pose, Shape::cuboid([HALF_SPACE; 3])?)])
        }
        TypedShape::Polyline(line) => {
            return compound(line.segments().map(|segment| (Pose::IDENTITY, rod(segment, 0.0).map(Some))));
        }
        TypedShape::Compound(parts) => {
            return compound(parts.shapes().iter().map(|(pose, part)| (widen_pose(pose), convert(&*part.0))));
        }
        TypedShape::RoundCuboid(round) => return bordered(round, |inner, by| rounded::solid(inner.to_trimesh(), by)),
        TypedShape::RoundConvexPolyhedron(round) => {
            return bordered(round, |inner, by| rounded::solid(inner.to_trimesh(), by));
        }
        TypedShape::RoundTriangle(round) => {
            return bordered(round, |inner, by| rounded::solid((inner.vertices().to_vec(), vec![[0, 1, 2]]), by));
        }
        TypedShape::RoundCylinder(round) => {
            return bordered(round, |inner, by| rounded::turned([inner.radius; 2], inner.half_height, by));
        }
        TypedShape::RoundCone(round) => {
            return bordered(round, |inner, by| rounded::turned([inner.radius, 0.0], inner.half_height, by));
        }
        TypedShape::Custom(_) => Err(Error::invalid("a custom shape", "has no geometry that can be read")),
    };
    solid.map(Some)
}

fn bordered<S: parry::Shape>(
    round: &parry::RoundShape<S>,
    grow: impl Fn(&S, f64) -> Result<Shape, Error>,
) -> Result<Option<Shape>, Error> {
    match f64::from(round.border_radius) {
        0.0..THINNEST => convert(&round.inner_shape),
        border @ THINNEST.. if border.is_finite() => grow(&round.inner_shape, border).map(Some),
        border => Err(Error::invalid("the border radius", format!("is {border}, but must be finite and not negative"))),
    }
}

fn rod(segment: parry::Segment, radius: f32) -> Result<Shape, Error> {
    Shape::capsule_between(widen(segment.a), widen(segment.b), if radius == 0.0 { THINNEST } else { radius.into() })
}

fn mesh(vertices: &[Vector], triangles: &[[u32; 3]]) -> Result<Option<Shape>, Error> {
    let build = || Shape::mesh(vertices.iter().copied().map(widen), triangles.iter().copied());
    (!triangles.is_empty()).then(build).transpose()
}

/// Rapier's own triangles, since each cell chooses its diagonal and may be a hole.
fn heightfield(field: &HeightField) -> Result<Option<Shape>, Error> {
    let (rows, columns) = field.num_cells_ij();
    let mut vertices = vec![Vector::ZERO; (rows + 1) * (columns + 1)];
    let mut triangles = Vec::with_capacity(2 * rows * columns);
    for (row, column) in (0..columns).flat_map(|column| (0..rows).map(move |row| (row, column))) {
        let (halves, numbers) = (field.triangles_at(row, column), field.triangles_vids_at(row, column));
        for (half, numbers) in [halves.0.zip(numbers.0), halves.1.zip(numbers.1)].into_iter().flatten() {
            for (corner, number) in half.vertices().iter().zip(numbers) {
                vertices[number as usize] = *corner;
            }
            triangles.push(numbers);
        }
    }
    mesh(&vertices, &triangles)
}

fn compound(parts: impl Iterator<Item = (Pose, Result<Option<Shape>, Error>)>) -> Result<Option<Shape>, Error> {
    let mut solids = Vec::new();
    for (pose, part) in parts {
        solids.extend(part?.map(|part| (pose, part)));
    }
    (!solids.is_empty()).then(|| Shape::compound(solids)).transpose()
}
