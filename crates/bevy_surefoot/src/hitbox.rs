//! The body through which Avian sees a character.
//!
//! It is dynamic, with the character's mass, and is put back every tick. A kinematic one would stop a truck dead and
//! hold down a rising raft. It moves with the base alone, since the character's own pushing is limited in force and
//! arrives as impulses.

use avian3d::collider_tree::{ColliderTreeProxyKey, ColliderTrees};
use avian3d::collision::collider::EnlargedAabb;
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::config::CharacterShape;
use surefoot::glam::{DQuat, DVec3};
use surefoot::modes::Game;
use surefoot::{Config, CoreState, Placement, Pose, World as _, math};

use crate::step::Mover;
use crate::{CharacterController, CharacterState, CharacterWorld, Hitbox, HitboxOf, ToBevy};

/// How far, in metres, a body is expected to come in one step.
const LOOKAHEAD: f32 = 0.2;

/// What a hitbox was built from.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Build {
    shape: CharacterShape,
    radius: f32,
    height: f32,
    mass: f32,
    layers: CollisionLayers,
}

impl Build {
    fn of(state: &CoreState, config: &Config) -> Self {
        let collision = &config.collision;
        Self {
            shape: state.shape(),
            radius: state.radius() as f32,
            height: state.height() as f32,
            // To Avian, no mass means an infinite one.
            mass: collision.mass.max(1e-3) as f32,
            layers: CollisionLayers::from_bits(collision.layers.bits(), collision.mask.bits()),
        }
    }

    fn bundle(self) -> impl Bundle {
        let Self { radius, height, .. } = self;
        let on_feet = |part: Collider| Collider::compound(vec![(Vec3::Y * height / 2.0, Quat::IDENTITY, part)]);
        let collider = match self.shape {
            CharacterShape::Cylinder => on_feet(Collider::cylinder(radius, height)),
            CharacterShape::Box => on_feet(Collider::cuboid(2.0 * radius, height, 2.0 * radius)),
            _ => Collider::capsule_endpoints(radius, Vec3::Y * radius, Vec3::Y * (height - radius)),
        };
        (collider, Mass(self.mass), self.layers, self)
    }
}

/// How a character's shape is turned. A box takes no part in its facing.
pub(crate) fn rotation_of(shape: CharacterShape, placement: Placement) -> DQuat {
    if shape == CharacterShape::Box { math::arc(DVec3::Y, placement.up) } else { placement.rotation() }
}

/// A character stands at a body's true surface, which is inside its `CollisionMargin`, and Avian would drive the two
/// apart with no limit. The hitbox cancels such a margin with a negative one.
#[derive(SystemParam)]
pub(crate) struct Margins<'w, 's> {
    margins: Query<'w, 's, &'static CollisionMargin, Without<HitboxOf>>,
    colliders: Query<'w, 's, &'static ColliderOf>,
    world: Res<'w, CharacterWorld>,
}

impl Margins<'_, '_> {
    fn thickest(&self) -> f32 {
        self.margins.iter().map(|margin| margin.0).fold(0.0, f32::max)
    }

    /// The thickest among the dynamic bodies within `reach` of a character.
    fn near(&self, state: &CoreState, reach: f32) -> f32 {
        let (bounds, mut thickest) = (state.capsule().bounds().padded(reach.into()), 0.0_f32);
        self.world.moving_near(bounds, self.world.tick(), &mut |view| {
            let Some(entity) = self.world.entity(view.id).filter(|_| view.body.mass().is_some()) else { return };
            let of_body = || self.margins.get(self.colliders.get(entity).ok()?.body).ok();
            thickest = thickest.max(self.margins.get(entity).ok().or_else(of_body).map_or(0.0, |margin| margin.0));
        });
        thickest
    }
}

/// Whether a character is passing through a dynamic one-way body, or may be in the next step. To Avian that body is
/// solid, so the hitbox is a sensor meanwhile.
fn is_passing_through(state: &CoreState, world: &CharacterWorld) -> bool {
    surefoot_parry::is_passing_through(state, &**world, LOOKAHEAD.into())
}

/// On a hitbox that is a sensor only while its character passes through something.
#[derive(Component)]
pub(crate) struct Passing;

pub(crate) fn follow<G: Game>(
    mut commands: Commands,
    characters: Query<(Entity, &CharacterController, &CharacterState<G>, &Mover<G>, Option<&Hitbox>)>,
    mut hitboxes: Query<(
        &Build,
        &mut Transform,
        &mut Position,
        &mut Rotation,
        &mut LinearVelocity,
        Option<&CollisionMargin>,
        (Has<Sensor>, Has<Passing>),
    )>,
    margins: Margins,
) {
    let thickest = margins.thickest();
    for (character, controller, state, mover, hitbox) in &characters {
        let build = Build::of(state, mover.character.config());
        let place = Pose::new(state.position(), rotation_of(state.shape(), state.placement())).to_bevy();
        let carried = LinearVelocity((state.velocity() - state.relative_velocity()).to_bevy());
        match (hitbox.map(Hitbox::entity), controller.has_hitbox) {
            (None, false) => {}
            (Some(entity), false) => commands.entity(entity).despawn(),
            (None, true) => {
                let slippery = Friction::ZERO.with_combine_rule(CoefficientCombine::Multiply);
                let upright = (LockedAxes::ROTATION_LOCKED, GravityScale(0.0), SleepingDisabled, NoTransformEasing);
                let body = (RigidBody::Dynamic, build.bundle(), slippery, upright, place, carried);
                commands
                    .spawn((Name::new("Character hitbox"), HitboxOf(character), body))
                    .insert_if((Sensor, Passing), || is_passing_through(state, &margins.world));
            }
            (Some(entity), true) => {
                let Ok((
                    built,
                    mut transform,
                    mut position,
                    mut rotation,
                    mut velocity,
                    margin,
                    (is_sensor, was_passing),
                )) = hitboxes.get_mut(entity)
                else {
                    continue;
                };
                (*transform, position.0, rotation.0, *velocity) = (place, place.translation, place.rotation, carried);
                if *built != build {
                    commands.entity(entity).insert(build.bundle());
                }
                match is_passing_through(state, &margins.world) {
                    true if !is_sensor => _ = commands.entity(entity).insert((Sensor, Passing)),
                    false if was_passing => _ = commands.entity(entity).remove::<(Sensor, Passing)>(),
                    _ => {}
                }
                let near = if thickest > 0.0 { margins.near(state, thickest + LOOKAHEAD) } else { 0.0 };
                let cancelling = -near.min(0.99 * build.radius);
                if cancelling != margin.map_or(0.0, |margin| margin.0.min(0.0)) {
                    commands.entity(entity).insert(CollisionMargin(cancelling));
                }
            }
        }
    }
}

/// Avian finds colliders by their bounds from its last step, which a hitbox that has moved since may have left.
pub(crate) fn renew_bounds(
    hitboxes: Query<(&Collider, &Position, &Rotation, &EnlargedAabb, &ColliderTreeProxyKey), With<HitboxOf>>,
    trees: Option<ResMut<ColliderTrees>>,
) {
    let Some(mut trees) = trees else { return };
    for (collider, position, rotation, known, &key) in &hitboxes {
        if key != ColliderTreeProxyKey::PLACEHOLDER && trees.get_proxy(key).is_some() {
            // The tree must still hold the bounds that Avian believes it to hold.
            let both = collider.aabb(position.0, *rotation).merged(known.get());
            let tree = trees.tree_for_type_mut(key.tree_type());
            tree.bvh.init_primitives_to_nodes_if_uninit();
            tree.resize_proxy_aabb(key.id(), both.into());
        }
    }
}

/// No query sees a disabled character, so nothing would keep its hitbox in place. It gets a new one when it returns.
pub(crate) fn drop_when_disabled(
    addition: On<Add, Disabled>,
    characters: Query<&Hitbox, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(hitbox) = characters.get(addition.entity) {
        commands.entity(hitbox.entity()).try_despawn();
    }
}
