//! The forms within a box, laid out so that eight are ruled out at a time.
//!
//! The f32 lanes only ever rule a form out, with room for their own rounding. Whatever is left is judged in f64 from
//! world coordinates, so neither the box nor its centre can change a result.

use glam::{DVec3, Vec3};
use wide::f32x8;

use crate::geometry::{Aabb, Capsule, Form};
use crate::world::{BodyId, BodyView};

const LANES: usize = 8;
/// A patch that once held a dense spot gives the memory back when it needs far less.
const ROOMY: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub form: Form,
    pub body: BodyId,
    pub triangle: u32,
}

/// Bounds and planes relative to the patch's centre.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Block {
    min: [[f32; LANES]; 3],
    max: [[f32; LANES]; 3],
    normal: [[f32; LANES]; 3],
    offset: [f32; LANES],
}

impl Block {
    /// Every lane is out of reach.
    const EMPTY: Self =
        Self { min: [[1e18; LANES]; 3], max: [[1e18; LANES]; 3], normal: [[0.0; LANES]; 3], offset: [0.0; LANES] };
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
        if self.primitives.capacity() > ROOMY && self.primitives.len() < self.primitives.capacity() / 16 {
            self.primitives.shrink_to(ROOMY / 2);
            self.blocks.shrink_to(ROOMY / 2 / LANES);
        }
        self.primitives.clear();
        self.blocks.clear();
        (self.bounds, self.centre, self.has_volumes) = (bounds, bounds.centre(), false);
        self.rounding = (2e-5 + 4e-6 * bounds.size().max_element()) as f32;
    }

    /// Adds what a body has within the bounds at the end of its view.
    pub fn add(&mut self, view: &BodyView<'_>) {
        if view.body.volume().is_some() {
            self.has_volumes = true;
            return;
        }
        let (bounds, half) = (self.bounds, self.bounds.size() * 0.5);
        view.body.shape().visit_within(&view.end, &bounds, |form, triangle| {
            let (own, normal, offset) = match &form {
                Form::Triangle(face) => (face.bounds(), face.normal, face.normal.dot(face.corners[0] - self.centre)),
                Form::Round(round) => (round.bounds(), DVec3::ZERO, 0.0),
                Form::Fence(_) => (bounds, DVec3::ZERO, 0.0),
            };
            if offset.abs() <= normal.abs().dot(half) + 1e-6 {
                self.push(Primitive { form, body: view.id, triangle }, own, normal.as_vec3(), offset as f32);
            }
        });
    }

    #[inline]
    fn push(&mut self, primitive: Primitive, bounds: Aabb, normal: Vec3, offset: f32) {
        let (index, lane) = (self.primitives.len() / LANES, self.primitives.len() % LANES);
        if lane == 0 {
            self.blocks.push(Block::EMPTY);
        }
        let block = &mut self.blocks[index];
        let (min, max) = ((bounds.min - self.centre).as_vec3(), (bounds.max - self.centre).as_vec3());
        for axis in 0..3 {
            (block.min[axis][lane], block.max[axis][lane]) = (min[axis], max[axis]);
            block.normal[axis][lane] = normal[axis];
        }
        block.offset[lane] = offset;
        self.primitives.push(primitive);
    }

    /// Visits, with its place, every form that the moving capsule may touch.
    #[inline]
    pub fn visit_near(&self, capsule: &Capsule, motion: DVec3, mut visit: impl FnMut(&Primitive, usize)) {
        if self.blocks.is_empty() {
            return;
        }
        let (low, axis, motion) = ((capsule.low - self.centre).as_vec3(), capsule.axis.as_vec3(), motion.as_vec3());
        let lanes = |vector: Vec3| vector.to_array().map(f32x8::splat);
        let min = lanes(low + axis.min(Vec3::ZERO) + motion.min(Vec3::ZERO));
        let max = lanes(low + axis.max(Vec3::ZERO) + motion.max(Vec3::ZERO));
        let reach = f32x8::splat(capsule.radius as f32 + self.rounding);
        let (low, axis, motion) = (lanes(low), lanes(axis), lanes(motion));
        for (index, block) in self.blocks.iter().enumerate() {
            let gap = |at: usize| {
                let gap = (f32x8::from(block.min[at]) - max[at]).fast_max(min[at] - f32x8::from(block.max[at]));
                gap.fast_max(f32x8::ZERO)
            };
            let (x, y, z) = (gap(0), gap(1), gap(2));
            let mut near = (x * x + y * y + z * z).simd_le(reach * reach).to_bitmask();
            if near == 0 {
                continue;
            }
            let normal = block.normal.map(f32x8::from);
            let along = |vector: &[f32x8; 3]| normal[0] * vector[0] + normal[1] * vector[1] + normal[2] * vector[2];
            let (height, lean, approach) = (along(&low) - f32x8::from(block.offset), along(&axis), along(&motion));
            let least = height + lean.fast_min(f32x8::ZERO) + approach.fast_min(f32x8::ZERO);
            let most = height + lean.fast_max(f32x8::ZERO) + approach.fast_max(f32x8::ZERO);
            near &= (least.simd_le(reach) & most.simd_ge(-reach)).to_bitmask();
            while near != 0 {
                let place = index * LANES + near.trailing_zeros() as usize;
                visit(&self.primitives[place], place);
                near &= near - 1;
            }
        }
    }

    pub fn heap_size(&self) -> usize {
        self.primitives.capacity() * size_of::<Primitive>() + self.blocks.capacity() * size_of::<Block>()
    }
}
