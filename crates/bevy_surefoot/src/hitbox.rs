//! The body through which Avian sees a character.
//!
//! It is dynamic, with the character's mass, and is put back every tick. A kinematic one would stop a truck dead and
//! hold down a rising raft. It moves with the base alone, since the character's own pushing is limited in force and
//! arrives as impulses.

use avian3d::prelude::*;
use bevy::prelude::*;
use surefoot::modes::Game;
use surefoot::{Config, CoreState, Pose};

use crate::step::Mover;
use crate::{CharacterController, CharacterState, ToBevy};

/// On a character: the entity of the capsule that Avian's bodies, sensors and ray casts meet.
#[derive(Component, Debug)]
#[relationship_target(relationship = HitboxOf, linked_spawn)]
pub struct Hitbox(Entity);

impl Hitbox {
    /// The capsule's entity. Leave it out of the character's own ray casts.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// On the entity that a ray or a collision reports: the character that was hit.
#[derive(Component, Clone, Copy, Debug)]
#[relationship(relationship_target = Hitbox)]
pub struct HitboxOf(pub Entity);

/// What a hitbox was built from.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Build {
    radius: f32,
    height: f32,
    mass: f32,
    layers: CollisionLayers,
}

impl Build {
    fn of(state: &CoreState, config: &Config) -> Self {
        let collision = &config.collision;
        Self {
            radius: state.radius() as f32,
            height: state.height() as f32,
            // To Avian, no mass means an infinite one.
            mass: collision.mass.max(1e-3) as f32,
            layers: CollisionLayers::from_bits(collision.layers.bits(), collision.mask.bits()),
        }
    }

    fn bundle(self) -> impl Bundle {
        let [low, high] = [self.radius, self.height - self.radius].map(|height| Vec3::Y * height);
        (Collider::capsule_endpoints(self.radius, low, high), Mass(self.mass), self.layers, self)
    }
}

pub(crate) fn follow<G: Game>(
    mut commands: Commands,
    characters: Query<(Entity, &CharacterController, &CharacterState<G>, &Mover<G>, Option<&Hitbox>)>,
    mut hitboxes: Query<(&Build, &mut Transform, &mut Position, &mut Rotation, &mut LinearVelocity)>,
) {
    for (character, controller, state, mover, hitbox) in &characters {
        let build = Build::of(state, mover.character.config());
        let place = Pose::new(state.position(), state.placement().rotation()).to_bevy();
        let carried = LinearVelocity((state.velocity() - state.relative_velocity()).to_bevy());
        match (hitbox.map(Hitbox::entity), controller.has_hitbox) {
            (None, false) => {}
            (Some(entity), false) => commands.entity(entity).despawn(),
            (None, true) => {
                let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Multiply);
                let upright = (LockedAxes::ROTATION_LOCKED, GravityScale(0.0), SleepingDisabled, NoTransformEasing);
                let body = (RigidBody::Dynamic, build.bundle(), slippery, upright, place, carried);
                commands.spawn((Name::new("Character hitbox"), HitboxOf(character), body));
            }
            (Some(entity), true) => {
                let Ok((built, mut transform, mut position, mut rotation, mut velocity)) = hitboxes.get_mut(entity)
                else {
                    continue;
                };
                (*transform, position.0, rotation.0, *velocity) = (place, place.translation, place.rotation, carried);
                if *built != build {
                    commands.entity(entity).insert(build.bundle());
                }
            }
        }
    }
}
