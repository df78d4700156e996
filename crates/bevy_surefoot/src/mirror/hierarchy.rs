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

type Standalone = (Ref<'static, Position>, Ref<'static, Rotation>, &'static GlobalTransform);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    bodies: Query<'w, 's, (&'static Position, &'static Rotation), With<RigidBody>>,
    standalone: Query<'w, 's, Standalone, (Without<RigidBody>, Without<ColliderOf>)>,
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
        self.with_own_position(entity, pose)
    }

    /// Avian never writes a `Transform` for a collider that has no body, but does heed its `Position` and `Rotation`.
    /// Where those differ from the `GlobalTransform` that Avian last saw, the game has set them.
    fn with_own_position(&self, entity: Entity, mut pose: Pose) -> Pose {
        let Ok((position, rotation, seen)) = self.standalone.get(entity) else { return pose };
        let (_, turn, place) = seen.to_scale_rotation_translation();
        // Avian leaves alone those that are within 0.01 mm or 0.1°, unless they have just been set.
        let is_set = !position.is_added() && position.is_changed() && position.0 != place;
        if is_set || !position.0.abs_diff_eq(place, 1e-3) {
            pose.position = position.0.to_surefoot();
        }
        let is_set = !rotation.is_added() && rotation.is_changed() && rotation.0 != turn;
        if is_set || rotation.0.dot(turn).abs() < 1.0 - 1e-5 {
            pose.rotation = rotation.0.to_surefoot();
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
