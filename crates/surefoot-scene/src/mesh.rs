//! Indexed triangles, as files give them.

use glam::{DAffine3, DVec3};
use surefoot::Shape;

use crate::error::Result;
use crate::limits;

/// Indexed triangles. They wind anticlockwise seen from outside, where the source has an outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub indices: Vec<[u32; 3]>,
}

impl Mesh {
    /// Triangles that share no vertices.
    pub fn of_triangles(triangles: Vec<[DVec3; 3]>) -> Self {
        let indices = (0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
        Self { indices: indices.collect(), vertices: triangles.into_flattened() }
    }

    /// Each triangle's corners.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> + Clone + '_ {
        self.indices.iter().map(|corners| corners.map(|index| self.vertices[index as usize]))
    }

    /// Adds `other`, moved by `transform`.
    pub fn append(&mut self, other: &Mesh, transform: &DAffine3) {
        let first = self.vertices.len() as u32;
        let mirrored = transform.matrix3.determinant() < 0.0;
        self.vertices.extend(other.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        self.indices.extend(
            other.indices.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] }.map(|i| first + i)),
        );
    }

    /// What it collides as, moved by `transform`.
    pub fn shape(&self, transform: &DAffine3) -> Result<Shape> {
        let mut moved = Mesh::default();
        moved.append(self, transform);
        Ok(Shape::mesh(moved.vertices, moved.indices)?)
    }

    /// Its convex hull, moved by `transform`. A flat mesh has no hull, and collides as it is.
    pub fn hull(&self, transform: &DAffine3) -> Result<Shape> {
        let mut points: Vec<_> = self.vertices.iter().map(|&vertex| transform.transform_point3(vertex)).collect();
        points.sort_unstable_by_key(|point| point.to_array().map(f64::to_bits));
        points.dedup();
        limits::check(points.len() as u64, surefoot::limits::HULL_POINTS as u64, "points in a convex hull")?;
        Shape::convex_hull(points).or_else(|_| self.shape(transform))
    }
}

/// The least and greatest coordinates among `points`.
pub(crate) fn bounds(points: impl IntoIterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.into_iter().map(|point| [point, point]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
