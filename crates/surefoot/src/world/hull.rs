//! Convex hulls, and the planes that make a convex mesh solid.

use glam::DVec3;

use super::mesh::Mesh;
use super::quickhull::{self, GRID};
use super::tessellation::Triangles;
use crate::Error;
use crate::geometry::{Aabb, HalfSpace, Triangle, math};
use crate::tolerances::{FLAT_HULL, SAME_SIDE};

/// The hull's faces over the original points. They and their order depend on nothing but those points.
pub(super) fn convex_hull(points: &[DVec3]) -> Result<Triangles, Error> {
    let flat = || Error::invalid("a convex hull", "needs four points that do not lie in one plane");
    let tetrahedron = large_tetrahedron(points).ok_or_else(flat)?;
    // Stretching the points to fill the grid keeps the faces.
    let bounds = Aabb::around(points.iter().copied());
    let on_grid = |point: &DVec3| ((*point - bounds.min) / bounds.size() * GRID).as_i64vec3();
    let mut faces = quickhull::faces(&points.iter().map(on_grid).collect::<Vec<_>>(), tetrahedron);
    faces.retain(|face| Triangle::new(face.map(|corner| points[corner as usize]), true).is_some());
    for face in &mut faces {
        let lowest = (0..3).min_by_key(|&corner| face[corner]).unwrap_or(0);
        face.rotate_left(lowest);
    }
    faces.sort_unstable();
    if faces.len() < 4 { Err(flat()) } else { Ok((points.to_vec(), faces)) }
}

/// Four of the points that are far apart, or `None` if they have no volume to speak of.
fn large_tetrahedron(points: &[DVec3]) -> Option<[u32; 4]> {
    let furthest = |from: DVec3, measure: &dyn Fn(DVec3) -> f64| {
        let offsets = (0..).zip(points).map(|(index, &point)| (index, point - from));
        offsets.max_by(|a: &(u32, DVec3), b| measure(a.1).total_cmp(&measure(b.1)))
    };
    let (a, _) = furthest(*points.first()?, &DVec3::length_squared)?;
    let corner = points[a as usize];
    let (b, long) = furthest(corner, &DVec3::length_squared)?;
    let along = long.try_normalize()?;
    let (c, wide) = furthest(corner, &|offset| math::across(offset, along).length_squared())?;
    let normal = along.cross(wide).try_normalize()?;
    let (d, tall) = furthest(corner, &|offset| offset.dot(normal).abs())?;
    (tall.dot(normal).abs() > FLAT_HULL * long.length()).then_some([a, b, c, d])
}

/// One outward half-space for each flat side of a convex mesh.
pub(super) fn planes_of(mesh: &Mesh) -> Vec<HalfSpace> {
    let plane = |corners: [u32; 3]| {
        let triangle = Triangle::new(corners.map(|corner| mesh.vertices()[corner as usize]), true)?;
        Some(HalfSpace::through(triangle.corners[0], triangle.normal))
    };
    let mut planes: Vec<HalfSpace> = mesh.indices().into_iter().filter_map(plane).collect();
    planes.dedup_by(|next, kept| next.normal.dot(kept.normal) > SAME_SIDE);
    planes.shrink_to_fit();
    planes
}
