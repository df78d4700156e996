//! Indexed triangles, as files give them.

use glam::{DAffine3, DVec3};
use surefoot::Shape;

use crate::error::Result;

/// Indexed triangles. They wind anticlockwise seen from outside, where the source has an outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub indices: Vec<[u32; 3]>,
}

impl Mesh {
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
}

/// The least and greatest coordinates among `points`.
pub(crate) fn bounds(points: impl IntoIterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.into_iter().map(|point| [point, point]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
