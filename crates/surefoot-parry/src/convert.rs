// The conversion, for whichever version of parry the module above has named.

use surefoot::glam::{DQuat, DVec3};
use surefoot::{Error, Pose, Shape, math};

use super::parry::math::{Pose as ParryPose, Vector};
use super::parry::shape::{self as parry, HeightField, TypedShape};
use crate::{rounded, voxels};

/// The thickness, in metres, of what has none in parry: a segment, or a box with a side of zero.
const THINNEST: f64 = 1e-4;
/// A half-space becomes a cube with sides of this many metres.
const HALF_SPACE: f64 = 2e5;

/// The shape that blocks characters as `shape` would, or `None` if it is empty. Voxels become their outer faces.
///
/// # Errors
/// For a custom shape, or one whose numbers are out of range.
pub fn convert(shape: &dyn parry::Shape) -> Result<Option<Shape>, Error> {
    convert_with(shape, false)
}

/// As [`convert`], for a trigger or water, which characters are inside of. Voxels become solid boxes.
///
/// # Errors
/// As for [`convert`].
pub fn convert_volume(shape: &dyn parry::Shape) -> Result<Option<Shape>, Error> {
    convert_with(shape, true)
}

fn convert_with(shape: &dyn parry::Shape, fills_voxels: bool) -> Result<Option<Shape>, Error> {
    let (radius, full) = (f64::from, |half: f32| 2.0 * f64::from(half));
    let solid = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Shape::sphere(radius(ball.radius)),
        TypedShape::Cuboid(cuboid) => {
            let size = 2.0 * widen(cuboid.half_extents);
            Shape::cuboid(size.map(|side| if (0.0..1e-5).contains(&side) { THINNEST } else { side }))
        }
        TypedShape::Capsule(capsule) => rod(capsule.segment, capsule.radius),
        TypedShape::Segment(segment) => rod(*segment, 0.0),
        TypedShape::Cylinder(cylinder) => Shape::cylinder(radius(cylinder.radius), full(cylinder.half_height)),
        TypedShape::Cone(cone) => Shape::cone(radius(cone.radius), full(cone.half_height)),
        TypedShape::Triangle(triangle) => return mesh(triangle.vertices(), &[[0, 1, 2]]),
        TypedShape::TriMesh(trimesh) => return mesh(trimesh.vertices(), trimesh.indices()),
        TypedShape::HeightField(field) => return heightfield(field),
        TypedShape::Voxels(grid) if fills_voxels => {
            let cells = grid.voxels().filter(|voxel| !voxel.state.is_empty());
            let cells = cells.map(|voxel| voxel.grid_coords.to_array().map(i64::from)).collect();
            let boxes = voxels::boxes(cells, widen(grid.voxel_size()))?;
            return compound(boxes.into_iter().map(|(pose, part)| (pose, Ok(Some(part)))));
        }
        TypedShape::Voxels(voxels) => {
            let (vertices, triangles) = voxels.to_trimesh();
            return mesh(&vertices, &triangles);
        }
        TypedShape::ConvexPolyhedron(hull) => match Shape::convex_hull(hull.points().iter().copied().map(widen)) {
            // Parry accepts a hull that is flat.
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
            return compound(
                parts.shapes().iter().map(|(pose, part)| (widen_pose(pose), convert_with(&*part.0, fills_voxels))),
            );
        }
        TypedShape::RoundCuboid(round) => return bordered(round, |inner, by| grown(inner.to_trimesh(), by)),
        TypedShape::RoundConvexPolyhedron(round) => {
            return bordered(round, |inner, by| grown(inner.to_trimesh(), by));
        }
        TypedShape::RoundTriangle(round) => {
            return bordered(round, |inner, by| grown((inner.vertices().to_vec(), vec![[0, 1, 2]]), by));
        }
        TypedShape::RoundCylinder(round) => {
            return bordered(round, |inner, by| rounded::turned([inner.radius; 2], inner.half_height, by));
        }
        TypedShape::RoundCone(round) => {
            return bordered(round, |inner, by| rounded::turned([inner.radius, 0.0], inner.half_height, by));
        }
        TypedShape::Custom(_) => {
            Err(Error::invalid("a custom shape", "has no geometry that can be read; use a hull, a mesh or a compound"))
        }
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

/// Parry's own triangles, since each cell chooses its diagonal and may be a hole.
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

fn grown((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>), border: f64) -> Result<Shape, Error> {
    rounded::solid(&vertices.into_iter().map(widen).collect::<Vec<_>>(), triangles, border)
}

/// Through an array, since parry may have another version of glam.
fn widen(vector: Vector) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

fn widen_pose(pose: &ParryPose) -> Pose {
    let rotation = DQuat::from_array(pose.rotation.to_array().map(f64::from));
    Pose::new(widen(pose.translation), rotation / rotation.length())
}
