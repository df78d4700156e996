//! The forms within a box, laid out so that eight are ruled out at a time.
//!
//! The f32 lanes only ever rule a form out, with room for their own rounding. Whatever is left is judged in f64 from
//! world coordinates, so neither the box nor its centre can change a result.

use glam::{DVec3, Vec3};
use wide::f32x8;

use crate::geometry::{Aabb, Capsule, Form};
use crate::world::{BodyId, BodyView};

const LANES: usize = 8;
/// The blocks whose lanes fill one mask.
const GROUP: usize = 64 / LANES;
/// A patch that once held a dense spot gives the memory back when it needs far less.
const ROOMY: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub form: Form,
    pub body: BodyId,
    pub triangle: u32,
}

/// Three parts of a normal and an offset, for each lane.
type Planes = [[f32; LANES]; 4];

/// Bounds and planes relative to the patch's centre. A round has planes of zeros, which rule nothing out.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Block {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
    face: Planes,
    /// Through each edge at right angles to the face, pointing outward.
    sides: [Planes; 3],
}

impl Block {
    /// Every lane is out of reach.
    const EMPTY: Self = Self {
        min: [[1e18; LANES]; 3],
        max: [[1e18; LANES]; 3],
        face: [[0.0; LANES]; 4],
        sides: [[[0.0; LANES]; 4]; 3],
    };

    /// The lanes whose triangle the swept axis may come within `reach` of. The distance to a triangle is at least
    /// the hypotenuse of those to its plane and to any one side.
    #[inline]
    fn near_triangles(&self, [low, axis, motion]: [Vec3; 3], reach: f32x8, rounding: f32x8) -> u32 {
        let measure = |planes: &Planes| {
            let [x, y, z, offset] = [planes[0], planes[1], planes[2], planes[3]].map(f32x8::from);
            let along = |vector: Vec3| x * vector.x + y * vector.y + z * vector.z;
            (along(low) - offset, along(axis), along(motion))
        };
        let zero = f32x8::ZERO;
        let (height, lean, approach) = measure(&self.face);
        let (lowest, highest) = (height + approach.fast_min(zero), height + approach.fast_max(zero));
        let to_plane = (lowest + lean.fast_min(zero)).fast_max(-highest - lean.fast_max(zero)).fast_max(zero);
        // Only this share of the axis comes within reach of the plane.
        let room = (reach - lean.simd_gt(zero).select(lowest, -highest)).fast_max(zero) + rounding;
        let share = room / lean.abs().fast_max(room);
        let mut to_side = zero;
        for side in &self.sides {
            let (outside, lean, approach) = measure(side);
            to_side = to_side.fast_max(outside + lean.fast_min(zero) * share + approach.fast_min(zero));
        }
        (to_plane * to_plane + to_side * to_side).simd_le(reach * reach).to_bitmask()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub bounds: Aabb,
    pub primitives: Vec<Primitive>,
    /// Whether a volume meets the bounds.
    pub has_volumes: bool,
    blocks: Vec<Block>,
    centre: DVec3,
    rounding: f32,
}

impl Default for Patch {
    fn default() -> Self {
        let (primitives, blocks) = (Vec::new(), Vec::new());
        Self { bounds: Aabb::EMPTY, primitives, has_volumes: false, blocks, centre: DVec3::ZERO, rounding: 0.0 }
    }
}

impl Patch {
    #[inline]
    pub fn restart(&mut self, bounds: Aabb) {
        if self.primitives.capacity() > ROOMY && self.primitives.len() < self.primitives.capacity() / 64 {
            self.primitives.shrink_to(ROOMY / 2);
            self.blocks.shrink_to(ROOMY / 2 / LANES);
        }
        self.primitives.clear();
        self.blocks.clear();
        (self.bounds, self.centre, self.has_volumes) = (bounds, bounds.centre(), false);
        self.rounding = (2e-5 + 4e-6 * bounds.size().max_element()) as f32;
    }

    /// Whether another form would need more memory.
    pub fn is_full(&self) -> bool {
        self.primitives.len() == self.primitives.capacity()
    }

    /// Adds what a body has within the bounds at the end of its view. Unless it `may_grow`, it stops when it is full.
    pub fn add(&mut self, view: &BodyView<'_>, may_grow: bool) {
        if view.body.volume().is_some() {
            self.has_volumes = true;
            return;
        }
        let (bounds, half) = (self.bounds, self.bounds.size() * 0.5);
        view.body.shape().visit_within(&view.end, &bounds, |form, triangle| {
            if !may_grow && self.is_full() {
                return;
            }
            let primitive = Primitive { form, body: view.id, triangle };
            let Form::Triangle(face) = &form else {
                let own = if let Form::Round(round) = &form { round.bounds() } else { bounds };
                return self.push(&primitive, own, &[(DVec3::ZERO, 0.0); 4]);
            };
            let [a, b, c] = face.from(self.centre);
            let reach = |normal: DVec3| normal.abs().dot(half) + 1e-6;
            if face.normal.dot(a).abs() > reach(face.normal) {
                return;
            }
            let side = |from: DVec3, to: DVec3| {
                let outward = (to - from).cross(face.normal).normalize_or_zero();
                (outward, outward.dot(from))
            };
            let planes = [(face.normal, face.normal.dot(a)), side(a, b), side(b, c), side(c, a)];
            if planes[1..].iter().all(|&(outward, offset)| -offset <= reach(outward)) {
                self.push(&primitive, face.bounds(), &planes);
            }
        });
    }

    /// The planes are the face's and then the sides'.
    #[inline(always)]
    fn push(&mut self, primitive: &Primitive, bounds: Aabb, planes: &[(DVec3, f64); 4]) {
        let (index, lane) = (self.primitives.len() / LANES, self.primitives.len() % LANES);
        if lane == 0 {
            self.add_block();
        }
        let block = &mut self.blocks[index];
        let (min, max) = ((bounds.min - self.centre).as_vec3(), (bounds.max - self.centre).as_vec3());
        for axis in 0..3 {
            (block.min[axis][lane], block.max[axis][lane]) = (min[axis], max[axis]);
        }
        let [first, second, third] = &mut block.sides;
        for (lanes, (normal, offset)) in [&mut block.face, first, second, third].into_iter().zip(planes) {
            (lanes[0][lane], lanes[1][lane]) = (normal.x as f32, normal.y as f32);
            (lanes[2][lane], lanes[3][lane]) = (normal.z as f32, *offset as f32);
        }
        self.primitives.push(*primitive);
    }

    fn add_block(&mut self) {
        if self.blocks.len() == self.blocks.capacity() {
            self.reserve(self.blocks.len().max(2) * LANES);
        }
        self.blocks.push(Block::EMPTY);
    }

    pub fn reserve(&mut self, forms: usize) {
        self.blocks.reserve_exact(forms / LANES);
        self.primitives.reserve_exact(forms);
    }

    /// Visits, with its place, every form that the moving capsule may touch.
    #[inline(always)]
    pub fn visit_near<'a>(&'a self, capsule: &Capsule, motion: DVec3, mut visit: impl FnMut(&'a Primitive, usize)) {
        for group in 0..self.blocks.len().div_ceil(GROUP) {
            // Judging one or two forms is quicker than setting up the lanes.
            let mut near = match self.primitives.len() {
                few @ ..=2 => (1 << few) - 1,
                _ => self.near_in_group(group, capsule, motion),
            };
            while near != 0 {
                let place = group * GROUP * LANES + near.trailing_zeros() as usize;
                visit(&self.primitives[place], place);
                near &= near - 1;
            }
        }
    }

    /// A bit for each form of a group of blocks.
    #[inline(never)]
    fn near_in_group(&self, group: usize, capsule: &Capsule, motion: DVec3) -> u64 {
        let (low, axis, motion) = ((capsule.low - self.centre).as_vec3(), capsule.axis.as_vec3(), motion.as_vec3());
        let lanes = |vector: Vec3| vector.to_array().map(f32x8::splat);
        let min = lanes(low + axis.min(Vec3::ZERO) + motion.min(Vec3::ZERO));
        let max = lanes(low + axis.max(Vec3::ZERO) + motion.max(Vec3::ZERO));
        let (reach, rounding) = (f32x8::splat(capsule.radius as f32 + self.rounding), f32x8::splat(self.rounding));
        let mut all = 0;
        for (index, block) in self.blocks[group * GROUP..].iter().take(GROUP).enumerate() {
            let gap = |at: usize| {
                let gap = (f32x8::from(block.min[at]) - max[at]).fast_max(min[at] - f32x8::from(block.max[at]));
                gap.fast_max(f32x8::ZERO)
            };
            let (x, y, z) = (gap(0), gap(1), gap(2));
            let near = (x * x + y * y + z * z).simd_le(reach * reach).to_bitmask();
            if near != 0 {
                all |= u64::from(near & block.near_triangles([low, axis, motion], reach, rounding)) << (index * LANES);
            }
        }
        all
    }

    pub fn heap_size(&self) -> usize {
        self.primitives.capacity() * size_of::<Primitive>() + self.blocks.capacity() * size_of::<Block>()
    }
}
