//! A character's shape as a collider on its proxy's body.

use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::{Collider, SharedShape};
use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{CoreState, math};

#[derive(Clone, Copy)]
pub(crate) struct Solid {
    shape: CharacterShape,
    pub radius: f32,
    /// Between the centres of the caps that a capsule would have.
    length: f32,
    /// On the body, whose origin is at the feet.
    pub offset: Pose,
}

impl Solid {
    pub fn of(state: &CoreState) -> Self {
        let (shape, radius, height) = (state.shape(), state.radius() as f32, state.height() as f32);
        // The body faces as the character does, and a box does not.
        let turn = math::turn(DVec3::Y, if shape == CharacterShape::Box { -state.yaw() } else { 0.0 });
        let offset = match shape {
            CharacterShape::Cylinder | CharacterShape::Box => {
                Pose::from_parts(Vector::Y * height / 2.0, Rotation::from_array(turn.as_quat().to_array()))
            }
            _ => Pose::IDENTITY,
        };
        Self { shape, radius, length: height - 2.0 * radius, offset }
    }

    /// Gives it to a collider, smaller by `inset` metres on every side. A new shape costs Rapier its contacts, so one
    /// that already fits is kept.
    pub fn fit(&self, collider: &mut Collider, inset: f32) {
        let (old, radius) = (collider.shape(), (self.radius - inset).max(0.01 * self.radius));
        let half = Vector::new(radius, self.length / 2.0 + radius, radius);
        let new = match self.shape {
            CharacterShape::Cylinder => old
                .as_cylinder()
                .is_none_or(|old| (old.half_height, old.radius) != (half.y, radius))
                .then(|| SharedShape::cylinder(half.y, radius)),
            CharacterShape::Box => old
                .as_cuboid()
                .is_none_or(|old| old.half_extents != half)
                .then(|| SharedShape::cuboid(half.x, half.y, half.z)),
            _ => {
                let (low, high) = (Vector::Y * self.radius, Vector::Y * (self.radius + self.length));
                old.as_capsule()
                    .is_none_or(|old| (old.segment.a, old.segment.b, old.radius) != (low, high, radius))
                    .then(|| SharedShape::capsule(low, high, radius))
            }
        };
        new.into_iter().for_each(|shape| collider.set_shape(shape));
        if collider.position_wrt_parent() != Some(&self.offset) {
            collider.set_position_wrt_parent(self.offset);
        }
    }
}
