//! The character as Rapier sees it.

use rapier3d::math;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, ColliderSet, InteractionGroups, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet, SharedShape,
};
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Character, ContactKind, World};

use crate::RapierWorld;
use crate::convert::narrow;

/// A capsule in Rapier's sets that stands for a character, so that bodies bounce off it and queries and sensors find it.
///
/// It has the character's size, mass and layers. It is a dynamic body that is put back in place every tick: a
/// kinematic one would shove crates with no limit, and would stop a raft from rising under the character's feet.
///
/// Characters do not see it or any collider attached to its body; a [`Crowd`](surefoot::Crowd) makes them block each
/// other. To remove it, remove its [body](Self::body) from Rapier as usual.
#[derive(Clone, Debug)]
pub struct Proxy {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// The velocity of the last floor.
    drift: DVec3,
}

impl Proxy {
    /// Adds a capsule where the character is.
    pub fn insert<G: Game>(
        character: &Character<G>,
        world: &mut RapierWorld,
        bodies: &mut RigidBodySet,
        colliders: &mut ColliderSet,
    ) -> Self {
        let body = bodies.insert(RigidBodyBuilder::dynamic().lock_rotations().gravity_scale(0.0));
        let capsule = ColliderBuilder::ball(1.0).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
        let mut proxy =
            Self { body, collider: colliders.insert_with_parent(capsule, body, bodies), drift: DVec3::ZERO };
        world.add_proxy(body);
        proxy.follow(character, world, bodies, colliders);
        proxy
    }

    /// Its rigid body, whose origin is at the feet, with Y up and -Z forward.
    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    /// Its capsule.
    pub fn collider(&self) -> ColliderHandle {
        self.collider
    }

    /// Puts the capsule where the character is. Call it after each step. It does nothing once the body is removed.
    pub fn follow<G: Game>(
        &mut self,
        character: &Character<G>,
        world: &RapierWorld,
        bodies: &mut RigidBodySet,
        colliders: &mut ColliderSet,
    ) {
        let (Some(body), Some(collider)) = (bodies.get_mut(self.body), colliders.get_mut(self.collider)) else {
            return;
        };
        let rotation = math::Rotation::from_array(character.placement().rotation().to_array().map(|part| part as f32));
        let pose = math::Pose::from_parts(narrow(character.position()), rotation);
        body.set_position(pose, true);
        body.set_linvel(narrow(self.velocity(character, world)), false);
        collider.set_position(pose);

        let (radius, height) = (character.radius() as f32, character.height() as f32);
        let (low, high) = (math::Vector::Y * radius, math::Vector::Y * (height - radius));
        if collider.shape().as_capsule().is_none_or(|old| old.radius != radius || old.segment.b != high) {
            collider.set_shape(SharedShape::capsule(low, high, radius));
        }
        let settings = &character.config().collision;
        collider.set_mass(settings.mass as f32);
        let groups = InteractionGroups::all().with_memberships(settings.layers.bits().into());
        collider.set_collision_groups(groups.with_filter(settings.mask.bits().into()));
    }

    /// It goes along with the floor and with whatever shoves it, so that it brakes none of them. Its own walking is
    /// left out, because that reaches bodies through the tick's impulses, which are limited.
    fn velocity<G: Game>(&mut self, character: &Character<G>, world: &RapierWorld) -> DVec3 {
        let tick = world.now();
        let velocity_of = |id, point| world.body(id, tick).map(|view| view.velocity_at(point, tick.dt()));
        self.drift = match character.ground() {
            Some(floor) => velocity_of(floor.body, floor.point).unwrap_or_default(),
            None => self.drift.clamp_length_max(character.velocity().length()),
        };
        let sides = character.outcome().contacts().iter().filter(|contact| contact.kind != ContactKind::Floor);
        // What is lighter than the character should bounce off instead.
        let is_light = |id| {
            let mass = world.body(id, tick).and_then(|view| view.body.mass());
            mass.is_some_and(|mass| mass < character.config().collision.mass)
        };
        sides.filter(|side| !is_light(side.body)).fold(self.drift, |velocity, side| {
            let closing = velocity_of(side.body, side.point).map_or(0.0, |other| (other - velocity).dot(side.normal));
            velocity + side.normal * closing.max(0.0)
        })
    }
}
