//! Finding the colliders that changed, and copying them.

use std::sync::Arc;

use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::{Body, BodyId, Error, Layers, Pose, Shape, Tick, Volume};
use surefoot_parry::v0_27::{convert, convert_volume};

use super::frames::FrameMoves;
use super::hierarchy::{HoldsCollider, Solid};
use super::{CharacterTick, CharacterWorld, Hierarchy, StableId, Surface, Unwatched, seconds};
use crate::{CharacterController, HitboxOf, ToSurefoot};

/// What a body was made from, to tell whether it must be made again.
pub(super) struct Mirrored {
    source: SharedShape,
    scale: Vec3,
    /// `None` is a shape with nothing in it.
    shape: Result<Option<Shape>, Error>,
    traits: Traits,
    /// Its fault has been logged.
    is_refused: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Traits {
    layers: CollisionLayers,
    surface: Surface,
    mass: Option<f64>,
    owner: Option<BodyId>,
}

impl Traits {
    fn body(&self, shape: Shape) -> Body {
        let body = Body::new(shape)
            .with_layers(Layers::from_bits(self.layers.memberships.0))
            .with_blocks(Layers::from_bits(self.layers.filters.0))
            .with_grip(self.surface.grip)
            .with_surface_velocity(self.surface.velocity.to_surefoot())
            .with_surface_spin(self.surface.spin.to_surefoot())
            .with_max_slope(self.surface.max_slope)
            .one_way(self.surface.is_one_way)
            .with_volume(self.surface.volume)
            .with_mass(self.mass);
        let body = if self.mass.is_some() { body.posed() } else { body };
        self.owner.into_iter().fold(body, Body::attached_to)
    }
}

#[derive(QueryData)]
struct Source {
    collider: &'static Collider,
    layers: &'static CollisionLayers,
    surface: Option<&'static Surface>,
    id: Option<&'static StableId>,
    of: Option<&'static ColliderOf>,
    is_sensor: Has<Sensor>,
}

type Moved = Or<(Changed<Transform>, Changed<ChildOf>, Changed<Position>, Changed<Rotation>)>;
type Altered =
    Or<(Changed<Collider>, Changed<CollisionLayers>, Changed<Surface>, Added<Sensor>, Added<ColliderDisabled>)>;
type Rebodied = Or<(Changed<ColliderOf>, Changed<RigidBody>, Added<RigidBodyDisabled>)>;

#[derive(SystemParam)]
pub(crate) struct Colliders<'w, 's> {
    changed: Query<'w, 's, Entity, (Solid, Without<HitboxOf>, Without<Unwatched>, Or<(Moved, Altered, Rebodied)>)>,
    reweighed: Query<'w, 's, (Entity, &'static RigidBody), (Solid, Without<HitboxOf>, Changed<ComputedMass>)>,
    children: Query<'w, 's, &'static Children>,
    holders: Query<'w, 's, (), With<HoldsCollider>>,
    sources: Query<'w, 's, Source, (Without<ColliderDisabled>, Without<HitboxOf>, Without<CharacterController>)>,
    all: Query<'w, 's, (), With<Collider>>,
    bodies: Query<'w, 's, (&'static RigidBody, &'static ComputedMass), Without<RigidBodyDisabled>>,
    characters: Query<'w, 's, Option<&'static StableId>, With<CharacterController>>,
    hierarchy: Hierarchy<'w, 's>,
}

/// The shapes made on this tick, so that a thousand copies of one collider share one.
type Shapes = HashMap<(*const (), [u32; 3], bool), Result<Option<Shape>, Error>>;

pub(crate) fn follow_colliders(
    mut commands: Commands,
    mut world: ResMut<CharacterWorld>,
    mut next: ResMut<CharacterTick>,
    colliders: Colliders,
    moves: Res<FrameMoves>,
    time: Res<Time>,
) -> Result {
    let mut entities = std::mem::take(&mut world.stale);
    entities.extend(colliders.changed.iter().chain(moves.entities()));
    // Avian also weighs a static level anew when one part of it moves, which is no reason to read all the others.
    entities.extend(colliders.reweighed.iter().filter(|(_, body)| body.is_dynamic()).map(|(entity, _)| entity));
    let below: Vec<_> = entities.iter().flat_map(|&entity| colliders.children.iter_descendants(entity)).collect();
    entities.extend(below);
    entities.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
    entities.dedup();

    // Removals come first, so that a replacement can take over its id.
    for &entity in &entities {
        let is_absent = world.id(entity).and_then(|id| world.taken.get(&id)).is_some_and(|taken| taken.is_absent);
        let is_kept = colliders.sources.contains(entity) || is_absent && colliders.all.contains(entity);
        if !is_kept && world.mirrored.contains_key(&entity) {
            world.forget(entity);
        }
    }
    let mut shapes = Shapes::new();
    for entity in entities {
        let Ok(source) = colliders.sources.get(entity) else { continue };
        let pose = colliders.hierarchy.simulated(entity, |above| moves.pose_at(above, time.elapsed_secs_f64()));
        world.follow(entity, &source, pose, &colliders, &mut shapes);
        for above in colliders.hierarchy.lineage(entity).skip(1).filter(|&above| !colliders.holders.contains(above)) {
            commands.entity(above).insert(HoldsCollider);
        }
    }
    world.cuts.clear();

    let tick = Tick::new(next.0, seconds(world.step.unwrap_or_default()));
    world.world.advance(tick)?;
    next.0 += 1;
    Ok(())
}

impl CharacterWorld {
    fn follow(&mut self, entity: Entity, source: &SourceItem, pose: Pose, colliders: &Colliders, shapes: &mut Shapes) {
        let id = self.name(entity, source.id);
        let taken = self.taken.get(&id).copied();
        if taken.is_some_and(|taken| taken.has_body) {
            return;
        }
        let traits = self.traits(entity, source, colliders);
        let (shared, scale) = (source.collider.shape(), source.collider.scale());
        let known = self.mirrored.remove(&entity);
        let is_volume = traits.surface.volume.is_some();
        let same_shape = known.as_ref().filter(|known| {
            Arc::ptr_eq(&known.source.0, &shared.0)
                && (known.scale, known.traits.surface.volume.is_some()) == (scale, is_volume)
        });
        let shape = same_shape.map(|known| known.shape.clone()).unwrap_or_else(|| {
            let key = (Arc::as_ptr(&shared.0).cast(), scale.to_array().map(f32::to_bits), is_volume);
            // Avian's own scaling keeps border radii, drops the sign, and scales each part in its own axes.
            let scaled = &*source.collider.shape_scaled().0;
            shapes
                .entry(key)
                .or_insert_with(|| if is_volume { convert_volume(scaled) } else { convert(scaled) })
                .clone()
        });

        let is_cut = colliders.hierarchy.lineage(entity).any(|above| self.cuts.contains(&above));
        let result = shape.clone().and_then(|shape| {
            let Some(shape) = shape else { return self.world.remove(id).or(Ok(())) };
            let Some(old) = self.world.get(id) else {
                return self.world.insert(id, traits.body(shape).with_pose(pose));
            };
            if same_shape.is_none_or(|known| known.traits != traits) {
                let body = traits.body(shape).with_pose(old.pose_at(0.0));
                self.world.replace(id, if old.is_fixed() { body } else { body.posed() })?;
            }
            match taken {
                Some(_) => Ok(()),
                None if is_cut => self.world.teleport(id, pose),
                None => self.world.set_pose(id, pose),
            }
        });
        if let Err(cause) = &result {
            let _ = self.world.remove(id);
            if !known.is_some_and(|known| known.is_refused) {
                error!("characters pass through the collider of {entity}, because {cause}");
            }
        }
        self.mirrored
            .insert(entity, Mirrored { source: shared.clone(), scale, shape, traits, is_refused: result.is_err() });
    }

    fn traits(&mut self, entity: Entity, source: &SourceItem, colliders: &Colliders) -> Traits {
        let mut surface = source.surface.copied().unwrap_or_default();
        surface.volume = surface.volume.or(source.is_sensor.then_some(Volume::Trigger));
        let body = source.of.and_then(|of| colliders.bodies.get(of.body).ok());
        let mass = body.filter(|(kind, mass)| kind.is_dynamic() && mass.is_finite()).map(|(_, mass)| mass.value());
        let owner =
            colliders.hierarchy.lineage(entity).find_map(|above| Some((above, colliders.characters.get(above).ok()?)));
        let owner = owner.map(|(character, id)| self.name(character, id));
        Traits { layers: *source.layers, surface, mass: mass.map(f64::from), owner }
    }
}
