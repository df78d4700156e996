//! Convex hulls, and the planes that make a convex mesh solid.

use glam::DVec3;

use super::mesh::Mesh;
use super::tessellation::Triangles;
use crate::Error;
use crate::geometry::{Aabb, HalfSpace, Triangle, math};

/// The hull's faces over the original points, in an order that depends on nothing but those points.
pub(super) fn convex_hull(points: &[DVec3]) -> Result<Triangles, Error> {
    let flat = || Error::invalid("a convex hull", "needs four points that do not lie in one plane");
    let inside = inner_point(points).ok_or_else(flat)?;
    // The library works in f32, so it gets the points centred and stretched to a unit box. That keeps the faces.
    let bounds = Aabb::around(points.iter().copied());
    let rounded = |point: &DVec3| ((*point - bounds.centre()) / bounds.size()).as_vec3().to_array();
    let cloud: Vec<parry3d::math::Vector> = points.iter().map(|point| rounded(point).into()).collect();
    let (corners, faces) = parry3d::transformation::try_convex_hull(&cloud).map_err(|_| flat())?;

    let mut by_x: Vec<u32> = (0..points.len() as u32).collect();
    by_x.sort_by(|&a, &b| cloud[a as usize].x.total_cmp(&cloud[b as usize].x));
    let original = |corner: &parry3d::math::Vector| {
        let from = by_x.partition_point(|&index| cloud[index as usize].x < corner.x - 1e-4);
        let near = by_x[from..].iter().take_while(|&&index| cloud[index as usize].x <= corner.x + 1e-4);
        let distance = |index: &&u32| cloud[**index as usize].distance_squared(*corner);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).copied()
    };
    let originals: Vec<u32> = corners.iter().map(original).collect::<Option<_>>().ok_or_else(flat)?;
    let outward = |face: &[u32; 3]| {
        let mut face = face.map(|corner| originals[corner as usize]);
        face.sort_unstable();
        let triangle = Triangle::new(face.map(|corner| points[corner as usize]), true)?;
        if triangle.normal.dot(triangle.corners[0] - inside) < 0.0 {
            face.swap(1, 2);
        }
        Some(face)
    };
    let mut faces: Vec<[u32; 3]> = faces.iter().filter_map(outward).collect();
    faces.sort_unstable();
    faces.dedup();
    if faces.len() < 4 { Err(flat()) } else { Ok((points.to_vec(), faces)) }
}

/// The middle of a large tetrahedron of the points, or `None` if they have no volume to speak of.
fn inner_point(points: &[DVec3]) -> Option<DVec3> {
    let first = *points.first()?;
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        points.iter().map(|&point| point - first).max_by(|a, b| measure(*a).total_cmp(&measure(*b)))
    };
    let long = furthest(&DVec3::length_squared)?;
    let along = long.try_normalize()?;
    let wide = furthest(&|offset| math::across(offset, along).length_squared())?;
    let normal = along.cross(wide).try_normalize()?;
    let tall = furthest(&|offset| offset.dot(normal).abs())?;
    (tall.dot(normal).abs() > 1e-5 * long.length()).then(|| first + (long + wide + tall) / 4.0)
}

/// One outward half-space for each flat side of a convex mesh.
pub(super) fn planes_of(mesh: &Mesh) -> Vec<HalfSpace> {
    let plane = |corners: [u32; 3]| {
        let triangle = Triangle::new(corners.map(|corner| mesh.vertices()[corner as usize]), true)?;
        Some(HalfSpace::through(triangle.corners[0], triangle.normal))
    };
    let mut planes: Vec<HalfSpace> = mesh.indices().into_iter().filter_map(plane).collect();
    planes.dedup_by(|next, kept| next.normal.dot(kept.normal) > 1.0 - 1e-12);
    planes.shrink_to_fit();
    planes
}
