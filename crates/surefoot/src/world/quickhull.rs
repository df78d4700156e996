//! Quickhull on a grid of whole numbers. Every test of a side is exact, so the result is the same on every machine.
//! parry's hull starts from eigenvectors, which take the C library's trigonometry.
//!
//! 1. Start from a tetrahedron, and give each point to a face that it is outside.
//! 2. Take a face's furthest point, and remove every face that it can see.
//! 3. Join it to the rim of the hole, and give the points of the removed faces to the new ones.

use std::collections::BTreeMap;

use glam::I64Vec3;

/// The side of the grid. A determinant of three differences then fits 128 bits.
pub(super) const GRID: f64 = (1_u64 << 40) as f64;
/// A point that is out by fewer steps than this is on the face, and a face that is narrower is an edge. It is a few
/// times the rounding of an `f32`, which is what most corners have been through.
const FLUSH: f64 = GRID / (1 << 22) as f64;

struct Face {
    /// Anticlockwise from outside.
    corners: [u32; 3],
    normal: [i128; 3],
    /// The length of `normal`, which is twice the area.
    scale: f64,
    outside: Vec<u32>,
    is_removed: bool,
}

impl Face {
    fn new(points: &[I64Vec3], corners: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let [u, v] = [b - a, c - a].map(|side| side.to_array().map(i128::from));
        let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let scale = glam::DVec3::from(normal.map(|part| part as f64)).length();
        Self { corners, normal, scale, outside: Vec::new(), is_removed: false }
    }

    /// How far outside a point is, times `scale`.
    fn height(&self, points: &[I64Vec3], point: u32) -> i128 {
        let offset = points[point as usize] - points[self.corners[0] as usize];
        (0..3).map(|axis| self.normal[axis] * i128::from(offset[axis])).sum()
    }

    fn edges(&self) -> [(u32, u32); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

struct Hull<'a> {
    points: &'a [I64Vec3],
    faces: Vec<Face>,
    /// The face on the left of each edge.
    face_of: BTreeMap<(u32, u32), usize>,
}

impl Hull<'_> {
    fn add_faces(&mut self, triangles: impl IntoIterator<Item = [u32; 3]>, loose: impl IntoIterator<Item = u32>) {
        let first = self.faces.len();
        for corners in triangles {
            let face = Face::new(self.points, corners);
            self.face_of.extend(face.edges().map(|edge| (edge, self.faces.len())));
            self.faces.push(face);
        }
        for point in loose {
            let is_outside = |face: &&mut Face| face.height(self.points, point) as f64 > FLUSH * face.scale;
            self.faces[first..].iter_mut().find(is_outside).into_iter().for_each(|face| face.outside.push(point));
        }
    }

    /// Adds a point that is outside the face `seen`.
    fn add_point(&mut self, point: u32, seen: usize) {
        let (mut waiting, mut rim, mut loose) = (vec![seen], Vec::new(), Vec::new());
        self.faces[seen].is_removed = true;
        while let Some(index) = waiting.pop() {
            loose.append(&mut std::mem::take(&mut self.faces[index].outside));
            for (from, to) in self.faces[index].edges() {
                // The edge's other side is no longer listed if that face has been dealt with.
                self.face_of.remove(&(from, to));
                let Some(&next) = self.face_of.get(&(to, from)).filter(|&&next| !self.faces[next].is_removed) else {
                    continue;
                };
                if self.faces[next].height(self.points, point) >= 0 {
                    self.faces[next].is_removed = true;
                    waiting.push(next);
                } else {
                    rim.push([from, to, point]);
                }
            }
        }
        self.add_faces(rim, loose);
    }
}

/// The faces of the points' hull, anticlockwise from outside. There are none if the tetrahedron is flat.
pub(super) fn faces(points: &[I64Vec3], [a, b, c, d]: [u32; 4]) -> Vec<[u32; 3]> {
    let (b, c) = match Face::new(points, [a, b, c]).height(points, d) {
        0 => return Vec::new(),
        1.. => (c, b),
        _ => (b, c),
    };
    let mut hull = Hull { points, faces: Vec::new(), face_of: BTreeMap::new() };
    hull.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], 0..points.len() as u32);
    let mut index = 0;
    while let Some(face) = hull.faces.get(index) {
        // Of points as far as each other, the first or last in any order of coordinates is a corner.
        let rank = |&&point: &&u32| (face.height(points, point), points[point as usize].to_array());
        if let Some(&point) = face.outside.iter().max_by_key(rank) {
            hull.add_point(point, index);
        }
        index += 1;
    }
    let length = |(from, to): (u32, u32)| (points[to as usize] - points[from as usize]).as_dvec3().length();
    let is_wide = |face: &&Face| face.edges().into_iter().all(|edge| face.scale > FLUSH * length(edge));
    hull.faces.iter().filter(|face| !face.is_removed).filter(is_wide).map(|face| face.corners).collect()
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use crate::{Shape, math};

    /// Checks that the hull is closed round every point, and returns its volume and its number of faces.
    fn measure(points: &[DVec3]) -> (f64, usize) {
        let triangles = Shape::convex_hull(points.iter().copied()).unwrap().triangles();
        let area_of = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a) / 2.0;
        assert!(triangles.iter().map(area_of).sum::<DVec3>().length() < 1e-5);
        for triangle in &triangles {
            assert!(points.iter().all(|&point| (point - triangle[0]).dot(area_of(triangle).normalize()) < 1e-5));
        }
        (triangles.iter().map(|triangle| area_of(triangle).dot(triangle[0] - points[0]) / 3.0).sum(), triangles.len())
    }

    #[test]
    fn turned_prisms_and_frustums_have_their_volumes() {
        for (sides, top) in (3..40).flat_map(|sides| [(sides, 1.0), (sides, 0.4)]) {
            let (angle, turn) = (360.0 / f64::from(sides), math::euler(DVec3::new(7.0, 31.0, 3.0) * f64::from(sides)));
            let corner = |side: u32| math::yaw_to_forward(angle * f64::from(side), DVec3::Y);
            let points: Vec<DVec3> = (0..sides)
                .flat_map(|side| [turn * corner(side), turn * (corner(side) * top + 2.0 * DVec3::Y)])
                .collect();
            let base = f64::from(sides) * math::sin_cos(angle).0 / 2.0;
            let (volume, faces) = measure(&points);
            assert!((volume - base * 2.0 * (1.0 + top + top * top) / 3.0).abs() < 1e-9, "{sides} sides");
            assert_eq!(faces, 4 * sides as usize - 4);
        }
    }

    #[test]
    fn points_along_edges_and_across_faces_add_nothing() {
        for degrees in 0..60 {
            let turn = math::euler(DVec3::new(1.0, 5.0, 11.0) * f64::from(degrees));
            let lattice = (0..250).map(|at| turn * DVec3::from([at % 5, at / 5 % 5, at / 25 % 5].map(f64::from)));
            let points: Vec<DVec3> =
                lattice.map(|point| if degrees % 2 == 0 { point } else { point.as_vec3().into() }).collect();
            assert!((measure(&points).0 - 64.0).abs() < 1e-4, "{degrees} degrees");
        }
    }
}
