//! The character as Rapier sees it.

use rapier3d::math;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ColliderHandle, ColliderSet, InteractionGroups, RigidBodyBuilder,
    RigidBodyHandle, RigidBodySet,
};
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Character, ContactKind, World};

use crate::RapierWorld;
use crate::convert::narrow;
use crate::solid::Solid;

/// A collider in Rapier's sets that stands for a character, so that bodies bounce off it and queries and sensors find it.
///
/// It has the character's shape, size, mass and layers. It is a dynamic body that is put back in place every tick: a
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
    /// A slimmer collider that does the pushing near a contact skin.
    core: Option<ColliderHandle>,
    /// The collider's own solver groups, while the core has them.
    lent_groups: Option<InteractionGroups>,
}

impl Proxy {
    /// Adds a collider where the character is.
    pub fn insert<G: Game>(
        character: &Character<G>,
        world: &mut RapierWorld,
        bodies: &mut RigidBodySet,
        colliders: &mut ColliderSet,
    ) -> Self {
        let body = bodies.insert(RigidBodyBuilder::dynamic().lock_rotations().gravity_scale(0.0));
        let slippery = ColliderBuilder::ball(1.0).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
        let mut proxy = Self {
            body,
            collider: colliders.insert_with_parent(slippery, body, bodies),
            drift: DVec3::ZERO,
            core: None,
            lent_groups: None,
        };
        world.add_proxy(body);
        proxy.follow(character, world, bodies, colliders);
        proxy
    }

    /// Its rigid body, whose origin is at the feet, with Y up and -Z forward.
    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    /// Its collider.
    pub fn collider(&self) -> ColliderHandle {
        self.collider
    }

    /// Puts the collider where the character is. Call it after each step. It does nothing once the body is removed.
    pub fn follow<G: Game>(
        &mut self,
        character: &Character<G>,
        world: &RapierWorld,
        bodies: &mut RigidBodySet,
        colliders: &mut ColliderSet,
    ) {
        let skins = world.skins_near(character.capsule().bounds(), bodies, colliders);
        let (Some(body), Some(collider)) = (bodies.get_mut(self.body), colliders.get_mut(self.collider)) else {
            return;
        };
        let rotation = math::Rotation::from_array(character.placement().rotation().to_array().map(|part| part as f32));
        let pose = math::Pose::from_parts(narrow(character.position()), rotation);
        body.set_position(pose, true);
        body.set_linvel(narrow(self.velocity(character, world)), false);

        let solid = Solid::of(character);
        collider.set_position(pose * solid.offset);
        // Soft bodies pay no heed to solver groups, so for them the collider itself must be slimmer.
        solid.fit(collider, skins.soft);
        let settings = &character.config().collision;
        collider.set_mass(settings.mass as f32);
        let groups = InteractionGroups::all().with_memberships(settings.layers.bits().into());
        collider.set_collision_groups(groups.with_filter(settings.mask.bits().into()));
        // To Rapier a one-way body is solid. A skin that is thicker than the character leaves no core to knock it with.
        let skin = if world.is_passing_through(character) { f32::INFINITY } else { skins.any };
        self.make_room_for(skin, solid, bodies, colliders);
    }

    /// A character stands at a body's true surface, which is inside its contact skin, and Rapier would drive the two
    /// apart with no limit. So near a skin the collider is only there to be found, and a core that is slimmer by the
    /// skin takes its contacts.
    fn make_room_for(&mut self, skin: f32, solid: Solid, bodies: &mut RigidBodySet, colliders: &mut ColliderSet) {
        if skin == 0.0 && self.lent_groups.is_none() {
            return;
        }
        let outer = &mut colliders[self.collider];
        let groups = self.lent_groups.take().unwrap_or(outer.solver_groups());
        self.lent_groups = (skin > 0.0).then_some(groups);
        outer.set_solver_groups(if skin > 0.0 { InteractionGroups::none() } else { groups });
        let (material, layers) = (*outer.material(), outer.collision_groups());
        let handle = self.core.filter(|&core| colliders.contains(core));
        let handle = handle.unwrap_or_else(|| {
            colliders.insert_with_parent(ColliderBuilder::ball(1.0).density(0.0), self.body, bodies)
        });
        let core = &mut colliders[*self.core.insert(handle)];
        core.set_enabled(skin > 0.0 && skin < solid.radius);
        solid.fit(core, skin);
        core.set_collision_groups(layers);
        core.set_solver_groups(groups);
        core.set_friction(material.friction);
        core.set_friction_combine_rule(material.friction_combine_rule);
        core.set_restitution(material.restitution);
        core.set_restitution_combine_rule(material.restitution_combine_rule);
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
