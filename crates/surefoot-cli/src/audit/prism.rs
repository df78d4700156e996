//! The judge's own cylinder and box. It cuts triangles down to them, where the motor looks for a plane between.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use surefoot::config::CharacterShape;
use surefoot::{Capsule, Pose, math};

use super::distance::{Segment, Triangle, clipped};

/// A flat shape, in axes of its own with its middle at the origin and Y up.
#[derive(Clone, Copy)]
pub struct Prism {
    pub pose: Pose,
    half: DVec3,
    is_box: bool,
}

impl Prism {
    /// `None` for a capsule proper.
    pub fn of(capsule: &Capsule, up: DVec3) -> Option<Self> {
        let (radius, shape) = (capsule.radius(), capsule.shape());
        (shape != CharacterShape::Capsule).then(|| Self {
            pose: Pose::new(capsule.low().midpoint(capsule.high()), axes(up)),
            half: DVec3::splat(radius).with_y(radius + 0.5 * capsule.low().distance(capsule.high())),
            is_box: shape == CharacterShape::Box,
        })
    }

    /// Whether a triangle in its axes meets it, once it has grown by `margin` on every side.
    pub fn meets(&self, triangle @ [a, b, c]: Triangle, margin: f64) -> bool {
        let (half, normal) = (self.half + margin, (b - a).cross(c - a));
        let level = if self.is_box { normal.xz().abs().element_sum() } else { normal.xz().length() };
        let is_apart = a.min(b).min(c).cmpgt(half) | a.max(b).max(c).cmplt(-half);
        if is_apart.any() || normal.dot(a).abs() >= level * half.x + normal.y.abs() * half.y {
            return false;
        }
        let sides = [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let inside = clipped(&triangle, &sides.map(|side| (side, half.dot(side.abs()))));
        let edges = || (0..inside.len()).map(|index| [index, (index + 1) % inside.len()].map(|at| inside[at].xz()));
        let is_near = |[from, to]: [DVec2; 2]| {
            let share = -from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            from.lerp(to, share.clamp(0.0, 1.0)).length() < half.x
        };
        // An outline round the axis with no edge near it is larger than the circle, and an upright one has no area.
        let turns = || edges().map(|[from, to]| from.perp_dot(to));
        let surrounds =
            |way: f64| turns().all(|turn| way * turn > -1e-15) && way * turns().sum::<f64>() > half.x * half.x;
        !inside.is_empty() && (self.is_box || edges().any(is_near) || surrounds(1.0) || surrounds(-1.0))
    }

    /// How far it must shrink to be clear of a triangle, to a hundredth of a millimetre.
    pub fn depth(&self, triangle: Triangle) -> f64 {
        let (mut inside, mut clear) = (0.0, if self.meets(triangle, 0.0) { self.half.x } else { 0.0 });
        while clear - inside > 1e-5 {
            let middle = f64::midpoint(inside, clear);
            *if self.meets(triangle, -middle) { &mut inside } else { &mut clear } = middle;
        }
        inside
    }

    /// The distance to a segment in the world, or 0 if they meet.
    pub fn distance(&self, segment: Segment) -> f64 {
        let [from, to] = segment.map(|end| self.pose.point_to_local(end));
        let at = |share: f64| {
            let point = from.lerp(to, share).abs();
            let point = if self.is_box { point } else { DVec3::new(point.xz().length(), point.y, 0.0) };
            (point - self.half).max(DVec3::ZERO).length()
        };
        let narrow = |(low, high): (f64, f64), _| {
            let third = (high - low) / 3.0;
            if at(low + third) < at(high - third) { (low, high - third) } else { (low + third, high) }
        };
        at((0..36).fold((0.0, 1.0), narrow).0)
    }

    /// The gap to another that has the same up axis. Negative is overlap.
    pub fn gap(&self, other: &Self) -> Option<f64> {
        let apart = self.pose.point_to_local(other.pose.position).abs();
        let square: f64 = [self, other].iter().filter(|prism| prism.is_box).map(|prism| prism.half.x).sum();
        let beyond = apart.xz() - square;
        let level = beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0);
        let gap = (level + square - self.half.x - other.half.x).max(apart.y - self.half.y - other.half.y);
        self.pose.rotation.abs_diff_eq(other.pose.rotation, 1e-6).then_some(gap)
    }
}

/// The turn from the world's axes to a box's.
pub fn axes(up: DVec3) -> DQuat {
    math::arc(DVec3::Y, up)
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn prism(shape: CharacterShape, feet: [f64; 3]) -> Prism {
        Prism::of(&shape.standing(feet, DVec3::Y, 0.5, 2.0), DVec3::Y).unwrap()
    }

    #[test]
    fn only_a_box_has_corners() {
        // A wall across the diagonal, 0.6 m from the axis.
        let wall = [dvec3(0.6 * 2.0_f64.sqrt() + 9.0, -9.0, -9.0), dvec3(0.0, 9.0, 0.0), dvec3(-9.0, -9.0, 0.0)];
        let wall = wall.map(|corner| corner.with_z(0.6 * 2.0_f64.sqrt() - corner.x));
        assert_eq!(prism(CharacterShape::Cylinder, [0.0; 3]).depth(wall), 0.0);
        assert!((prism(CharacterShape::Box, [0.0; 3]).depth(wall) - (0.5 - 0.3 * 2.0_f64.sqrt())).abs() < 2e-5);
        let floor = [dvec3(-9.0, -0.9, -9.0), dvec3(9.0, -0.9, -9.0), dvec3(0.0, -0.9, 9.0)];
        assert!((prism(CharacterShape::Cylinder, [0.0; 3]).depth(floor) - 0.1).abs() < 2e-5);
    }

    #[test]
    fn an_upright_sliver_that_points_at_a_cylinder_is_not_inside_it() {
        for aside in (0..100).map(|number| f64::from(number) * 1e-15) {
            let sliver = [(0.44, 0.0), (0.46, 0.1), (0.48, 0.0)].map(|(out, y)| dvec3(out, y, out + aside));
            assert_eq!(prism(CharacterShape::Cylinder, [0.0; 3]).depth(sliver), 0.0);
        }
    }

    #[test]
    fn gaps_between_shapes_follow_from_their_corners() {
        let gap = |first, second| prism(first, [0.0; 3]).gap(&prism(second, [0.8, 0.0, 0.9])).unwrap();
        assert!((gap(CharacterShape::Box, CharacterShape::Box) + 0.1).abs() < 1e-12);
        assert!(gap(CharacterShape::Box, CharacterShape::Cylinder).abs() < 1e-12);
        assert!(
            (prism(CharacterShape::Box, [0.0; 3]).distance([dvec3(0.8, -5.0, 0.9), dvec3(0.8, 9.0, 0.9)]) - 0.5).abs()
                < 1e-6
        );
    }
}
