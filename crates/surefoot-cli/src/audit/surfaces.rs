//! The judge's own copy of a scenario's solid bodies.

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use surefoot::{Aabb, Shape};

use super::distance::{Segment, Triangle, between_segments, to_triangle};

/// Finds the boxes that may meet another.
pub struct Boxes {
    tree: Bvh,
    origin: DVec3,
}

impl Boxes {
    pub fn new(boxes: &[Aabb]) -> Self {
        let origin = boxes.first().map_or(DVec3::ZERO, Aabb::centre);
        let leaves: Vec<_> = boxes.iter().map(|bounds| rounded_outward(bounds, origin)).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), origin }
    }

    pub fn visit(&self, bounds: &Aabb, mut visit: impl FnMut(usize)) {
        self.tree.intersect_aabb(&rounded_outward(bounds, self.origin)).for_each(|place| visit(place as usize));
    }
}

fn rounded_outward(bounds: &Aabb, origin: DVec3) -> parry3d::bounding_volume::Aabb {
    let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - origin).as_vec3().to_array());
    parry3d::bounding_volume::Aabb::new(min.map(f32::next_down).into(), max.map(f32::next_up).into())
}

/// One body's surface, in its own axes.
pub struct Surface {
    pub triangles: Vec<Triangle>,
    boxes: Boxes,
    /// The axis and radius of a sphere or a capsule, whose triangles are only near the truth.
    round: Option<(Segment, f64)>,
}

impl Surface {
    pub fn of(shape: &Shape) -> Self {
        let (triangles, bounds) = (shape.triangles(), shape.bounds());
        let boxes = Boxes::new(&triangles.iter().map(|&corners| Aabb::around(corners)).collect::<Vec<_>>());
        let radius = bounds.size().min_element() / 2.0;
        let is_round = shape.triangle_count() == 1 && triangles.len() > 1;
        Self { triangles, boxes, round: is_round.then_some(([bounds.min + radius, bounds.max - radius], radius)) }
    }

    /// The least distance to `segment`, if it is under `limit`. Distances from `enough` up are not told apart.
    pub fn distance(&self, segment: Segment, mut limit: f64, enough: f64) -> Option<f64> {
        if let Some((axis, radius)) = self.round {
            return Some(between_segments(segment, axis) - radius).filter(|&distance| distance < limit);
        }
        let (around, mut least) = (Aabb::new(segment[0], segment[1]), None);
        self.boxes.visit(&around.padded(limit), |place| {
            let triangle @ [a, b, c] = self.triangles[place];
            let apart = (a.min(b).min(c) - around.max).max(around.min - a.max(b).max(c)).max(DVec3::ZERO);
            if apart.length_squared() < limit * limit
                && let Some(distance) = to_triangle(segment, triangle, limit)
            {
                (least, limit) = (Some(distance), distance.min(enough));
            }
        });
        least
    }
}
