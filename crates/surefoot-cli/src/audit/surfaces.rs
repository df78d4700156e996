//! The judge's own copy of a scenario's solid bodies.

use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use surefoot::{Aabb, Pose, Shape};

use super::distance::{Segment, Triangle, between_segments, to_triangle};
use super::prism::Prism;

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
        let triangles = shape.triangles();
        let boxes = Boxes::new(&triangles.iter().map(|&corners| Aabb::around(corners)).collect::<Vec<_>>());

        let is_round = shape.triangle_count() == 1 && triangles.len() > 1;
        Self { round: is_round.then(|| axis_and_radius(shape.bounds(), &triangles)), triangles, boxes }
    }

    /// The triangles that may meet `bounds`. A round surface has no true ones.
    pub fn triangles_near(&self, bounds: &Aabb) -> Option<Vec<Triangle>> {
        let mut near = Vec::new();
        self.boxes.visit(bounds, |place| near.push(self.triangles[place]));
        self.round.is_none().then_some(near)
    }

    /// How deep this surface, at `pose`, is in a flat shape within `bounds`, if it is within `reach` metres of it.
    pub fn depth_in(&self, prism: &Prism, bounds: &Aabb, pose: &Pose, reach: f64) -> Option<f64> {
        if let Some((axis, radius)) = self.round {
            let depth = radius - prism.distance(axis.map(|end| pose.point_to_world(end)));
            return (depth > -reach).then_some(depth);
        }
        let (to_prism, mut deepest) = (prism.pose.inverse() * *pose, None::<f64>);
        self.boxes.visit(&bounds.posed(&pose.inverse()), |place| {
            let triangle = self.triangles[place].map(|corner| to_prism.point_to_world(corner));
            if prism.meets(triangle, if deepest.is_some() { 0.0 } else { reach }) {
                deepest = Some(prism.depth(triangle).max(deepest.unwrap_or(0.0)));
            }
        });
        deepest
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

/// A capsule may be tilted. Its furthest corner is a pole, and its bounds reach a radius beyond the ends of its axis.
fn axis_and_radius(bounds: Aabb, triangles: &[Triangle]) -> (Segment, f64) {
    let from_centre = triangles.as_flattened().iter().map(|&corner| corner - bounds.centre());
    let pole = from_centre.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let (along, reach) = pole.normalize_and_length();
    let across = along.abs().min_position();
    let radius = (bounds.size()[across] / 2.0 - pole[across].abs()) / (1.0 - along[across].abs());
    ([-1.0, 1.0].map(|way| bounds.centre() + along * (way * (reach - radius))), radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_capsule_is_measured_exactly() {
        let end = DVec3::new(2.0, 3.0, 6.0);
        let surface = Surface::of(&Shape::capsule_between(DVec3::ZERO, end, 0.5).unwrap());
        for (point, metres) in [(end * 2.0, 6.5), (end * 0.3 + DVec3::new(3.0, -6.0, 2.0), 6.5)] {
            assert!((surface.distance([point; 2], 9.0, 9.0).unwrap() - metres).abs() < 1e-6);
        }
    }
}
