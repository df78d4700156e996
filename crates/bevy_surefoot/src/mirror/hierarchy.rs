//! Poses worked out from `Transform`s.
//!
//! Avian's own will not do. A child collider's `Position` is a step late, `GlobalTransform` is too, and `Rotation`
//! ignores a `Transform` that turns by less than 0.1°.

use avian3d::physics_transform::PhysicsTransformConfig;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::Pose;
use surefoot::glam::DVec3;

use crate::ToSurefoot;

/// A collider hangs from this entity, or once did.
#[derive(Component)]
pub(crate) struct HoldsCollider;

/// Colliders, and the entities that they hang from.
pub(crate) type Solid = Or<(With<Collider>, With<HoldsCollider>)>;

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    bodies: Query<'w, 's, (&'static Position, &'static Rotation), With<RigidBody>>,
    config: Res<'w, PhysicsTransformConfig>,
}

impl Hierarchy<'_, '_> {
    /// An entity and then its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// Where an entity is drawn.
    pub fn drawn(&self, entity: Entity) -> Pose {
        self.lineage(entity).fold(Pose::IDENTITY, |below, above| self.lift(below, above, None))
    }

    /// Where an entity is at the end of the tick. `resampled` may stand in for any `Transform` on the way up.
    pub fn simulated(&self, entity: Entity, resampled: impl Fn(Entity) -> Option<Pose>) -> Pose {
        let mut pose = Pose::IDENTITY;
        for above in self.lineage(entity) {
            if let (false, Ok((position, rotation))) = (self.config.position_to_transform, self.bodies.get(above)) {
                return self.lift(pose, above, Some(Pose::new(position.0.to_surefoot(), rotation.0.to_surefoot())));
            }
            pose = self.lift(pose, above, resampled(above));
        }
        pose
    }

    /// The local pose that puts an entity at `pose` in the world.
    pub fn to_local(&self, entity: Entity, pose: Pose) -> Pose {
        let Ok(parent) = self.parents.get(entity) else { return pose };
        let local = self.drawn(parent.0).inverse() * pose;
        let scale: DVec3 = self.lineage(parent.0).map(|above| self.transform(above).scale.to_surefoot()).product();
        Pose::new(local.position / scale, local.rotation)
    }

    pub fn transform(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    /// Takes a pose in an entity's space to its parent's.
    fn lift(&self, pose: Pose, entity: Entity, instead: Option<Pose>) -> Pose {
        let transform = self.transform(entity);
        let scaled = Pose::new(pose.position * transform.scale.to_surefoot(), pose.rotation);
        instead.unwrap_or_else(|| transform.to_surefoot()) * scaled
    }
}
