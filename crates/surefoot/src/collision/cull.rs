//! The primitives within a box, laid out so that eight are ruled out at a time.
//!
//! The f32 lanes only ever rule a primitive out, with room for their own rounding. Whatever is left is judged in
//! f64 from world coordinates, so neither the box nor its centre can change a result.

use glam::{DVec3, Vec3};
use wide::f32x8;

use super::swath::Swath;
use crate::geometry::{Aabb, Geometry};
use crate::tolerances::CULL_ROUNDING;
use crate::world::BodyId;

const LANES: usize = 8;
/// The blocks whose lanes fill one mask.
const GROUP: usize = 64 / LANES;
/// A cache that once held a dense spot gives the memory back when it needs far less.
const ROOMY: usize = 1024;

/// A triangle or a round of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Primitive {
    pub geometry: Geometry,
    pub body: BodyId,
    pub triangle: u32,
}

/// Three parts of a normal and an offset, for each lane.
type Planes = [[f32; LANES]; 4];

/// Bounds and planes relative to the cached box's centre. A round has planes of zeros, which rule nothing out.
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

    /// The square of the distance from each lane's box to another.
    #[inline(always)]
    fn box_gaps(&self, low: Vec3, high: Vec3) -> [f32; LANES] {
        let mut squares = [0.0; LANES];
        for (lane, square) in squares.iter_mut().enumerate() {
            let gap = |at: usize| max(max(self.min[at][lane] - high[at], low[at] - self.max[at][lane]), 0.0);
            *square = gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2);
        }
        squares
    }

    /// A lower bound on the square of the distance from each lane's triangle to a swept axis, where that is within
    /// `reach`. The distance is at least the hypotenuse of those to its plane and to any one side.
    #[inline(always)]
    fn triangle_gaps(&self, [low, axis, motion]: [Vec3; 3], reach: f32, rounding: f32) -> [f32; LANES] {
        let mut squares = [0.0; LANES];
        for (lane, square) in squares.iter_mut().enumerate() {
            let measure = |[x, y, z, offset]: &Planes| {
                let along = |vector: Vec3| x[lane] * vector.x + y[lane] * vector.y + z[lane] * vector.z;
                (along(low) - offset[lane], along(axis), along(motion))
            };
            let (height, lean, approach) = measure(&self.face);
            let (lowest, highest) = (height + min(approach, 0.0), height + max(approach, 0.0));
            let to_plane = max(max(lowest + min(lean, 0.0), -highest - max(lean, 0.0)), 0.0);
            // Only this share of the axis comes within reach of the plane.
            let room = max(reach - if lean > 0.0 { lowest } else { -highest }, 0.0) + rounding;
            let share = room / max(lean.abs(), room);
            let beyond = |side: &Planes| {
                let (outside, lean, approach) = measure(side);
                outside + min(lean, 0.0) * share + min(approach, 0.0)
            };
            let to_side = max(max(beyond(&self.sides[0]), beyond(&self.sides[1])), max(beyond(&self.sides[2]), 0.0));
            *square = to_plane * to_plane + to_side * to_side;
        }
        squares
    }
}

// These are one instruction each, where those of `f32` must also look for NaN.

#[inline(always)]
fn min(first: f32, second: f32) -> f32 {
    if first < second { first } else { second }
}

#[inline(always)]
fn max(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

/// Primitives, each with its lane.
#[derive(Clone, Debug, Default)]
pub(super) struct Lanes {
    pub primitives: Vec<Primitive>,
    blocks: Vec<Block>,
    centre: DVec3,
    rounding: f32,
}

impl Lanes {
    /// Empties it, for primitives and queries within these bounds.
    #[inline]
    pub fn restart(&mut self, bounds: &Aabb) {
        if self.primitives.capacity() > ROOMY && self.primitives.len() < self.primitives.capacity() / 64 {
            self.primitives.shrink_to(ROOMY / 2);
            self.blocks.shrink_to(ROOMY / 2 / LANES);
        }
        self.primitives.clear();
        self.blocks.clear();
        self.centre = bounds.centre();
        self.rounding = (CULL_ROUNDING.0 + CULL_ROUNDING.1 * bounds.size().max_element()) as f32;
    }

    #[inline]
    pub fn push(&mut self, primitive: &Primitive) {
        match &primitive.geometry {
            Geometry::Triangle(face) => {
                let [a, b, c] = face.from(self.centre);
                let side = |from: DVec3, to: DVec3| {
                    let outward = (to - from).cross(face.normal);
                    let outward = outward / outward.length().max(f64::MIN_POSITIVE);
                    (outward, outward.dot(from))
                };
                let planes = [(face.normal, face.normal.dot(a)), side(a, b), side(b, c), side(c, a)];
                self.fill_lane(primitive, face.bounds(), &planes);
            }
            Geometry::Round(round) => self.fill_lane(primitive, round.bounds(), &[(DVec3::ZERO, 0.0); 4]),
            // No body has one.
            Geometry::Plane(_) => {}
        }
    }

    /// The planes are the face's and then the sides'.
    #[inline(always)]
    fn fill_lane(&mut self, primitive: &Primitive, bounds: Aabb, planes: &[(DVec3, f64); 4]) {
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
            let more = (self.blocks.len() / 4).max(1);
            self.blocks.reserve_exact(more);
            self.primitives.reserve_exact(more * LANES);
        }
        self.blocks.push(Block::EMPTY);
    }

    /// Visits, with its slot, every primitive that the swath may touch.
    #[inline(always)]
    pub fn visit_near<'a>(&'a self, swath: &Swath, mut visit: impl FnMut(&'a Primitive, usize)) {
        for group in 0..self.blocks.len().div_ceil(GROUP) {
            // Judging one or two primitives is quicker than setting up the lanes.
            let mut near = match self.primitives.len() {
                few @ ..=2 => (1 << few) - 1,
                _ => match &swath.flat {
                    Some(flat) => self.near_flat_in_group(group, swath, flat),
                    None => self.near_in_group(group, swath),
                },
            };
            while near != 0 {
                let slot = group * GROUP * LANES + near.trailing_zeros() as usize;
                visit(&self.primitives[slot], slot);
                near &= near - 1;
            }
        }
    }

    /// A bit for each primitive of a group of blocks.
    #[inline(never)]
    fn near_in_group(&self, group: usize, swath: &Swath) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wider(lanes: &Lanes, group: usize, swath: &Swath) -> u64 {
                lanes.cull(group, swath)
            }
            // SAFETY: the processor has AVX2. Eight lanes then take one instruction and not two, with the same bits.
            #[allow(unsafe_code)]
            return unsafe { wider(self, group, swath) };
        }
        self.cull(group, swath)
    }

    /// It is written lane by lane, so that the compiler can use vectors of any width.
    #[inline(always)]
    fn cull(&self, group: usize, swath: &Swath) -> u64 {
        let (low, axis, motion) = ((swath.low - self.centre).as_vec3(), swath.axis.as_vec3(), swath.motion.as_vec3());
        let least = low + axis.min(Vec3::ZERO) + motion.min(Vec3::ZERO);
        let most = low + axis.max(Vec3::ZERO) + motion.max(Vec3::ZERO);
        let reach = swath.radius as f32 + self.rounding;
        let within = |squares: [f32; LANES]| f32x8::from(squares).simd_le(f32x8::splat(reach * reach)).to_bitmask();
        let mut all = 0;
        for (index, block) in self.blocks[group * GROUP..].iter().take(GROUP).enumerate() {
            let near = within(block.box_gaps(least, most));
            if near != 0 {
                let near = near & within(block.triangle_gaps([low, axis, motion], reach, self.rounding));
                all |= u64::from(near) << (index * LANES);
            }
        }
        all
    }

    /// The same for a flat shape. A primitive is ruled out by its box, its plane or one of its sides.
    #[inline(never)]
    fn near_flat_in_group(&self, group: usize, swath: &Swath, &(axes, is_box): &([DVec3; 3], bool)) -> u64 {
        let bounds = swath.bounds().padded(self.rounding.into());
        let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - self.centre).as_vec3());
        let middle = (swath.low + (swath.axis + swath.motion) * 0.5 - self.centre).as_vec3();
        let [first, up, second] = axes.map(|axis| (axis * swath.radius).as_vec3());
        let (up, motion) = (up + swath.axis.as_vec3() * 0.5, swath.motion.as_vec3() * 0.5);
        // How far the middle of the swept shape is in front of each plane, and how far the shape reaches from there.
        let measure = |planes: &Planes| {
            let [x, y, z, offset] = [planes[0], planes[1], planes[2], planes[3]].map(f32x8::from);
            let along = |vector: Vec3| x * vector.x + y * vector.y + z * vector.z;
            let (first, second) = (along(first), along(second));
            let level = if is_box { first.abs() + second.abs() } else { (first * first + second * second).sqrt() };
            (along(middle) - offset, level + along(up).abs() + along(motion).abs() + self.rounding)
        };
        let mut all = 0;
        for (index, block) in self.blocks[group * GROUP..].iter().take(GROUP).enumerate() {
            let meets = |at: usize| {
                f32x8::from(block.min[at]).simd_le(f32x8::splat(max[at]))
                    & f32x8::from(block.max[at]).simd_ge(f32x8::splat(min[at]))
            };
            let near = meets(0) & meets(1) & meets(2);
            if near.any() {
                let (height, reach) = measure(&block.face);
                let near = block.sides.iter().fold(near & height.abs().simd_le(reach), |near, side| {
                    let (outside, reach) = measure(side);
                    near & outside.simd_le(reach)
                });
                all |= u64::from(near.to_bitmask()) << (index * LANES);
            }
        }
        all
    }

    pub fn heap_size(&self) -> usize {
        self.primitives.capacity() * size_of::<Primitive>() + self.blocks.capacity() * size_of::<Block>()
    }
}
