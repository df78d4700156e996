//! The geometry within a box, kept between ticks.
//!
//! A body with few primitives there is copied, and culled eight at a time. One with many is only remembered, and each
//! query searches the body's own tree: on a fine mesh that meets far fewer triangles than any box holds. So the size of
//! a patch does not depend on how fine the level is.

use glam::DVec3;

use super::cull::{Lanes, Primitive};
use super::swath::Swath;
use crate::geometry::{Aabb, Frame, Geometry, Pose};
use crate::tolerances::{BOUNDS_MARGIN, GATHER_AHEAD, GATHER_BELOW, GATHER_PADDING, MOST_COPIED};
use crate::world::{BodyId, Shape};

/// A body that is searched by each query.
#[derive(Clone, Debug)]
pub(super) struct Searched {
    pub id: BodyId,
    shape: Shape,
    pub pose: Pose,
    pub is_one_way: bool,
}

impl Searched {
    pub fn new(id: BodyId, shape: &Shape, pose: Pose, is_one_way: bool) -> Self {
        Self { id, shape: shape.clone(), pose, is_one_way }
    }

    /// Visits every primitive that the swath may touch.
    #[inline(never)]
    pub fn visit_near(&self, swath: &Swath, visit: &mut dyn FnMut(&Primitive)) {
        let (core, distance) = swath.seen_from(&Frame::of(&self.pose)).core();
        let reach = (distance + BOUNDS_MARGIN) * (distance + BOUNDS_MARGIN);
        let is_near = |bounds: &Aabb| bounds.distance_squared(&core) <= reach;
        self.shape.visit_where(&self.pose, is_near, |geometry, triangle| {
            visit(&Primitive { geometry, body: self.id, triangle });
        });
    }
}

/// All the geometry of some bodies that meets `bounds`.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub bounds: Aabb,
    pub copied: Lanes,
    pub searched: Vec<Searched>,
}

impl Default for Patch {
    fn default() -> Self {
        Self { bounds: Aabb::EMPTY, copied: Lanes::default(), searched: Vec::new() }
    }
}

impl Patch {
    /// Empties it, to be filled for a query of `needed` and for those that are likely to follow. The character is
    /// within `home`, and a step may take it by `rise`. `scale` multiplies the margins.
    pub fn restart(&mut self, needed: Aabb, home: Aabb, [heading, rise]: [DVec3; 2], scale: f64) {
        let ahead = (heading * GATHER_AHEAD.0).clamp_length_max(GATHER_AHEAD.1) * scale;
        // A probe of the floor is followed by a move of the whole capsule, and a move by a probe or a step.
        let needed = if home.padded(rise.length()).intersects(&needed) { needed.union(home) } else { needed };
        let stepped = needed.swept(rise * scale).swept(rise * (-GATHER_BELOW * scale));
        self.bounds = stepped.swept(ahead).padded(GATHER_PADDING * scale);
        self.copied.restart(&self.bounds);
        self.searched.clear();
    }

    /// `found` is working memory.
    pub fn add(&mut self, id: BodyId, shape: &Shape, pose: &Pose, found: &mut Vec<Primitive>) {
        found.clear();
        let has_more = shape.any_within(pose, &self.bounds, |geometry, triangle| {
            if may_meet(&geometry, &self.bounds) {
                found.push(Primitive { geometry, body: id, triangle });
            }
            found.len() > MOST_COPIED
        });
        match has_more {
            true => self.searched.push(Searched::new(id, shape, *pose, false)),
            false => found.iter().for_each(|primitive| self.copied.push(primitive)),
        }
        found.clear();
    }

    pub fn heap_size(&self) -> usize {
        self.copied.heap_size() + self.searched.capacity() * size_of::<Searched>()
    }
}

/// False if a triangle's plane or one of its sides shows that it is outside the bounds.
#[inline]
fn may_meet(geometry: &Geometry, bounds: &Aabb) -> bool {
    let Geometry::Triangle(face) = geometry else { return true };
    let ([a, b, c], half) = (face.from(bounds.centre()), bounds.size() * 0.5 + BOUNDS_MARGIN);
    let is_inside = |from: DVec3, to: DVec3| {
        let outward = (to - from).cross(face.normal);
        -outward.dot(from) <= outward.abs().dot(half)
    };
    face.normal.dot(a).abs() <= face.normal.abs().dot(half) && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)
}
