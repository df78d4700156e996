//! Making shapes, and reading them back to draw.

use surefoot::Shape;
use surefoot::glam::DVec3;

use crate::Result;
use crate::io::Io;
use crate::store::{Store, call};

/// The core's own limit would not fit in WebAssembly's memory.
const MOST_TRIANGLES: usize = 5_000_000;

fn check_triangles(count: usize) -> Result {
    if count > MOST_TRIANGLES {
        return Err(format!("a shape has {count} triangles, but may have at most {MOST_TRIANGLES}").into());
    }
    Ok(())
}

fn make(build: fn(&mut Store, &mut Io) -> Result<Shape>) -> u32 {
    call(|store, io| {
        let shape = build(store, io);
        io.shrink();
        store.shapes.add(shape?, io)
    })
}

fn points(numbers: &[f64]) -> impl Iterator<Item = DVec3> {
    numbers.chunks_exact(3).map(DVec3::from_slice)
}

#[unsafe(no_mangle)]
extern "C" fn shape_box() -> u32 {
    make(|_, io| Ok(Shape::cuboid(io.vector())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_sphere() -> u32 {
    make(|_, io| Ok(Shape::sphere(io.number())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_capsule() -> u32 {
    make(|_, io| Ok(Shape::capsule(io.number(), io.number())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_cylinder() -> u32 {
    make(|_, io| Ok(Shape::cylinder(io.number(), io.number())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_cone() -> u32 {
    make(|_, io| Ok(Shape::cone(io.number(), io.number())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_hull() -> u32 {
    make(|_, io| Ok(Shape::convex_hull(points(&io.list()))?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_mesh() -> u32 {
    make(|_, io| {
        let (vertices, indices) = (io.list(), io.list());
        check_triangles(indices.len() / 3)?;
        if let Some(index) = indices.iter().find(|index| f64::from(**index as u32) != **index) {
            return Err(format!("a mesh's index is {index}, but must be a whole number from 0").into());
        }
        Ok(Shape::mesh(points(&vertices), points(&indices).map(|corners| corners.as_uvec3().to_array()))?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn shape_heightfield(columns: usize) -> u32 {
    call(|store, io| {
        let (heights, cell) = (io.list(), [io.number(), io.number()]);
        io.shrink();
        check_triangles(heights.len() * 2)?;
        store.shapes.add(Shape::heightfield(&heights, columns, cell)?, io)
    })
}

#[unsafe(no_mangle)]
extern "C" fn shape_compound() -> u32 {
    make(|store, io| {
        let (mut parts, mut triangles) = (Vec::new(), 0);
        for _ in 0..io.whole() {
            let shape = store.shapes.get(io.whole())?.clone();
            triangles += shape.triangle_count();
            check_triangles(triangles)?;
            parts.push((io.pose(), shape));
        }
        Ok(Shape::compound(parts)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn shape_scaled() -> u32 {
    make(|store, io| Ok(store.shapes.get(io.whole())?.scaled(io.vector())?))
}

#[unsafe(no_mangle)]
extern "C" fn shape_triangles(shape: u32) -> u32 {
    call(|store, io| {
        let triangles = store.shapes.get(shape)?.triangles();
        let parts = triangles.iter().flatten().flat_map(DVec3::to_array);
        io.bytes = parts.flat_map(|part| (part as f32).to_le_bytes()).collect();
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn shape_free(shape: u32) -> u32 {
    call(|store, _| store.shapes.free(shape))
}
