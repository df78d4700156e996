//! Shapes

use surefoot as sf;
use surefoot::limits;

use crate::edge::{Fault, Handle, In, Out, Result, object};
use crate::errors::{Status, call};
use crate::values::{Pose, Vec3};

/// The form of a body. It never changes, and any number of bodies can share it. All but meshes and heightfields are
/// solid, and primitives are centred on their origin.
pub type Shape = Handle<sf::Shape>;
object!(sf::Shape, "sf_shape", 2);

/// Creates a box of this full size.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_box(full_size: Vec3, shape: Out<Shape>) -> Status {
    create(shape, || Ok(sf::Shape::cuboid(full_size)?))
}

/// Creates a ball.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_sphere(radius: f64, shape: Out<Shape>) -> Status {
    create(shape, || Ok(sf::Shape::sphere(radius)?))
}

/// Creates a capsule along Y. Its height includes both caps.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_capsule(radius: f64, height: f64, shape: Out<Shape>) -> Status {
    create(shape, || Ok(sf::Shape::capsule(radius, height)?))
}

/// Creates a cylinder along Y.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_cylinder(radius: f64, height: f64, shape: Out<Shape>) -> Status {
    create(shape, || Ok(sf::Shape::cylinder(radius, height)?))
}

/// Creates a cone along Y, with its point at the top.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_cone(radius: f64, height: f64, shape: Out<Shape>) -> Status {
    create(shape, || Ok(sf::Shape::cone(radius, height)?))
}

/// Creates the convex hull of up to 100,000 points, which must not lie in one plane.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_hull(points: In<Vec3>, count: usize, shape: Out<Shape>) -> Status {
    create(shape, || {
        let points = points.slice("points", at_most("count", count, limits::HULL_POINTS)?)?;
        Ok(sf::Shape::convex_hull(points.iter().copied())?)
    })
}

/// Creates a mesh from three indices for each triangle. Triangles collide on both sides, so their winding is free.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_mesh(
    vertices: In<Vec3>,
    vertex_count: usize,
    indices: In<u32>,
    index_count: usize,
    shape: Out<Shape>,
) -> Status {
    create(shape, || {
        let vertices = vertices.slice("vertices", at_most("vertex_count", vertex_count, 3 * limits::TRIANGLES)?)?;
        match indices.slice("indices", at_most("index_count", index_count, 3 * limits::TRIANGLES)?)?.as_chunks() {
            (triangles, []) => Ok(sf::Shape::mesh(vertices.iter().copied(), triangles.iter().copied())?),
            _ => Err(Fault::invalid(format!("`index_count` is {index_count}, which is no multiple of 3"))),
        }
    })
}

/// Creates a grid of `count` heights, centred on the origin in X and Z. Each row of `columns` heights runs along X.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_heightfield(
    heights: In<f64>,
    count: usize,
    columns: usize,
    spacing_x: f64,
    spacing_z: f64,
    shape: Out<Shape>,
) -> Status {
    create(shape, || {
        let heights = heights.slice("heights", at_most("count", count, limits::TRIANGLES)?)?;
        Ok(sf::Shape::heightfield(heights, columns, [spacing_x, spacing_z])?)
    })
}

/// Creates one shape of several, each at its pose. Their triangles are numbered in turn.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_compound(
    parts: In<Shape>,
    poses: In<Pose>,
    count: usize,
    shape: Out<Shape>,
) -> Status {
    create(shape, || {
        let parts = poses.slice("poses", count)?.iter().zip(parts.slice("parts", count)?);
        let parts: Result<Vec<_>> = parts.map(|(&pose, part)| Ok((pose.into(), part.read()?.clone()))).collect();
        Ok(sf::Shape::compound(parts?)?)
    })
}

/// Creates a copy that is scaled along its own axes. A negative factor mirrors it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_scaled(original: Shape, scale: Vec3, shape: Out<Shape>) -> Status {
    create(shape, || Ok(original.read()?.scaled(scale)?))
}

/// Destroys the handle. Bodies keep the shape for as long as they need it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_destroy(shape: Shape) -> Status {
    call(|| shape.destroy())
}

/// Lists three corners for each triangle of its surface, for drawing. Spheres and capsules are approximated.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_get_triangles(
    shape: Shape,
    corners: Out<Vec3>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        let all: Vec<Vec3> = shape.read()?.triangles().into_iter().flatten().map(Into::into).collect();
        corners.list("corners", capacity, count, &all)
    })
}

fn create(shape: Out<Shape>, make: impl FnOnce() -> Result<sf::Shape>) -> Status {
    call(|| shape.fill("shape", || Shape::new(make()?)))
}

/// Refuses a count before anything is read.
pub(crate) fn at_most(name: &str, count: usize, most: usize) -> Result<usize> {
    if count <= most { Ok(count) } else { Err(Fault::invalid(format!("`{name}` is {count}, but is at most {most}"))) }
}
