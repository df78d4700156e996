//! Triangles with a tree over them.

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use crate::geometry::{Aabb, Pose};
use crate::tolerances::TINY;

/// Neighbouring triangles share a leaf, which makes the tree a quarter of the size and quicker to build.
const LEAF: usize = 4;
/// A mesh with no more triangles than this is quicker to scan than to search.
const SCANNED: usize = 12;

#[derive(Clone, Copy, Debug)]
struct Face {
    corners: [u32; 3],
    /// Its place in the list that the mesh was made from.
    index: u32,
}

#[derive(Debug)]
pub(super) struct Mesh {
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
    tree: Option<Bvh>,
}

impl Mesh {
    /// Every index must name a vertex.
    pub fn new(vertices: Vec<DVec3>, triangles: &[[u32; 3]]) -> Self {
        let face = |index: u32| Face { corners: triangles[index as usize], index };
        if triangles.len() <= SCANNED {
            return Self { vertices, faces: (0..triangles.len() as u32).map(face).collect(), tree: None };
        }
        let faces = spatial_order(&vertices, triangles).map(face).collect();
        let mut mesh = Self { vertices, faces, tree: None };
        let leaf_bounds = |leaf: &[Face]| Aabb::around(leaf.iter().flat_map(|face| mesh.corners(face))).to_parry();
        let leaves: Vec<_> = mesh.faces.chunks(LEAF).map(leaf_bounds).collect();
        mesh.tree = Some(Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves));
        mesh
    }

    pub fn len(&self) -> usize {
        self.faces.len()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.faces.iter().flat_map(|face| self.corners(face)))
    }

    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// The triangles' corners as vertex numbers, in the order that they were given.
    pub fn indices(&self) -> Vec<[u32; 3]> {
        let mut indices = vec![[0; 3]; self.faces.len()];
        for face in &self.faces {
            indices[face.index as usize] = face.corners;
        }
        indices
    }

    /// Scaled, then moved. A mirror image keeps its faces pointing outward.
    pub fn transformed(&self, scale: DVec3, pose: &Pose) -> Self {
        let mut indices = self.indices();
        if scale.element_product() < 0.0 {
            indices.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        Self::new(self.vertices.iter().map(|&vertex| pose.point_to_world(vertex * scale)).collect(), &indices)
    }

    pub fn heap_size(&self) -> usize {
        let tree = self.tree.as_ref().map_or(0, Bvh::heap_memory_size);
        self.vertices.capacity() * size_of::<DVec3>() + self.faces.capacity() * size_of::<Face>() + tree
    }

    /// Visits every triangle whose own box passes `is_near`, which must pass any box that holds one that it passes.
    pub fn visit_where(&self, is_near: impl Fn(&Aabb) -> bool, mut visit: impl FnMut([DVec3; 3], u32)) {
        let is_node_near = |min: [f32; 3], max: [f32; 3]| {
            is_near(&Aabb { min: min.map(f64::from).into(), max: max.map(f64::from).into() })
        };
        self.search(is_node_near, &is_near, |corners, index| {
            visit(corners, index);
            false
        });
    }

    /// Visits the triangles whose boxes meet `bounds` until one `is_last`, and says whether one was.
    #[inline]
    pub fn any_within(&self, bounds: &Aabb, is_last: impl FnMut([DVec3; 3], u32) -> bool) -> bool {
        let rounded = bounds.to_parry();
        let (low, high) = (rounded.mins.to_array(), rounded.maxs.to_array());
        let is_node_near = |min: [f32; 3], max: [f32; 3]| {
            (0..3).fold(true, |is_near, axis| is_near & (min[axis] <= high[axis]) & (low[axis] <= max[axis]))
        };
        self.search(is_node_near, |triangle| triangle.intersects(bounds), is_last)
    }

    #[inline]
    fn search(
        &self,
        is_node_near: impl Fn([f32; 3], [f32; 3]) -> bool,
        is_near: impl Fn(&Aabb) -> bool,
        mut is_last: impl FnMut([DVec3; 3], u32) -> bool,
    ) -> bool {
        let mut scan = |faces: &[Face]| {
            faces.iter().any(|face| {
                let [a, b, c] = self.corners(face);
                is_near(&Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }) && is_last([a, b, c], face.index)
            })
        };
        let Some(tree) = &self.tree else { return scan(&self.faces) };
        tree.leaves(|node| is_node_near(node.mins().to_array(), node.maxs().to_array())).any(|leaf| {
            let first = leaf as usize * LEAF;
            scan(&self.faces[first..self.faces.len().min(first + LEAF)])
        })
    }

    #[inline]
    fn corners(&self, face: &Face) -> [DVec3; 3] {
        let [a, b, c] = face.corners;
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }
}

/// The triangles' numbers along a Morton curve through their boxes' centres.
fn spatial_order(vertices: &[DVec3], triangles: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    let bounds = Aabb::around(vertices.iter().copied());
    let cells_per_metre = f64::from((1 << 21) - 1) / bounds.size().max_element().max(TINY);
    let code = |corners: &[u32; 3]| {
        let centre = Aabb::around(corners.map(|corner| vertices[corner as usize])).centre();
        let cell = ((centre - bounds.min) * cells_per_metre).as_u64vec3();
        spread_bits(cell.x) | spread_bits(cell.z) << 1 | spread_bits(cell.y) << 2
    };
    let mut order: Vec<(u64, u32)> = triangles.iter().map(code).zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, index)| index)
}

/// Puts two zeros after each of the lowest 21 bits.
fn spread_bits(value: u64) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS.iter().fold(value, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
