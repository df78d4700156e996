//! A scenario's bodies as Avian colliders.

mod collider;
mod dressing;
pub mod stations;

use avian3d::prelude::*;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{CharacterTick, StableId};
use surefoot::{Aabb, BodyId, BuiltinWorld, World as _};
use surefoot_scene::{Prop, Scenario};

use crate::look::{Finish, Grid, gridded_mesh};

#[derive(Resource)]
pub struct Stage {
    pub scenario: Scenario,
    /// Where the scenario says that its bodies are.
    pub script: BuiltinWorld,
    pub bounds: Aabb,
    /// The course's characters start again when it ends.
    pub is_course: bool,
    /// The bodies are then only drawn.
    pub is_online: bool,
    /// By id.
    entities: Vec<Entity>,
}

impl Stage {
    pub fn new(scenario: Scenario, is_course: bool) -> Self {
        Self {
            script: scenario.world(),
            bounds: scenario.bounds(),
            scenario,
            is_course,
            is_online: false,
            entities: Vec::new(),
        }
    }

    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        self.entities.get(id.0 as usize).copied()
    }
}

/// A body that the scenario moves, or only makes appear and vanish.
#[derive(Component)]
struct Scripted;

/// A body that Avian moves.
#[derive(Component)]
pub struct Loose;

pub fn plugin(app: &mut App) {
    let scenario = &app.world().resource::<Stage>().scenario;
    let (rate, first) = (scenario.tick_rate(), scenario.first_tick().number());
    app.insert_resource(Time::<Fixed>::from_hz(rate))
        .insert_resource(CharacterTick(first))
        .add_systems(Startup, (build, stations::put_up_signs))
        .add_systems(FixedUpdate, follow_script.run_if(is_offline))
        .add_systems(Update, dressing::run_belts);
}

pub fn is_offline(stage: Res<Stage>) -> bool {
    !stage.is_online
}

fn build(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    grid: Res<Grid>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut finishes = bevy::platform::collections::HashMap::new();
    for prop in stage.scenario.clone().bodies() {
        let (body, finish) = (prop.body(), dressing::finish(prop));
        let triangles: Vec<_> = body.shape().triangles().iter().map(|corners| corners.map(ToBevy::to_bevy)).collect();
        let pose =
            stage.script.body(prop.id(), stage.script.now()).map_or(body.pose_at(0.0), |view| view.end).to_bevy();
        // Each belt scrolls its own material.
        let key = (finish, (finish == Finish::Belt).then_some(prop.id()));
        let material = finishes.entry(key).or_insert_with(|| materials.add(grid.material(finish))).clone();
        let mut entity =
            commands.spawn((Name::new(prop.name().to_owned()), StableId(prop.id().0), pose, surface(prop)));
        entity.insert((Visibility::default(), CollisionLayers::from_bits(body.layers().bits(), body.blocks().bits())));
        let collider = if stage.is_online { None } else { collider::of(body.shape(), &triangles)? };
        let drawn = dressing::stand_in(prop).unwrap_or(triangles);
        entity.insert((Mesh3d(meshes.add(gridded_mesh(drawn))), MeshMaterial3d(material)));
        entity.insert_if(NotShadowCaster, || finish.is_clear()).insert_if(Sensor, || body.volume().is_some());

        stage.entities.push(entity.id());
        let Some(collider) = collider else { continue };
        entity.insert(collider);

        let is_crate = prop.name().starts_with("crate-");
        if stage.is_course && (is_crate || prop.name() == "seesaw") {
            entity.insert((
                Loose,
                RigidBody::Dynamic,
                ColliderDensity(if is_crate { 40.0 } else { 60.0 }),
                TransformInterpolation,
            ));
            if !is_crate {
                let plank = entity.insert(AngularDamping(1.0)).id();
                let pivot = commands.spawn((RigidBody::Static, pose)).id();
                commands.spawn(RevoluteJoint::new(pivot, plank).with_hinge_axis(Vec3::X));
            }
        } else if body.is_fixed() {
            entity.insert((Scripted, RigidBody::Static));
        } else {
            entity.insert((Scripted, RigidBody::Kinematic, TransformInterpolation));
        }
    }
    Ok(())
}

fn surface(prop: &Prop) -> Surface {
    let (body, mut surface) = (prop.body(), Surface::with_grip(prop.body().grip()));
    (surface.velocity, surface.spin) = (body.surface_velocity().to_bevy(), body.surface_spin().to_bevy());
    (surface.volume, surface.max_slope, surface.is_one_way) = (body.volume(), body.max_slope(), body.is_one_way());
    surface
}

fn follow_script(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    mut world: ResMut<CharacterWorld>,
    mut bodies: Query<(Entity, &StableId, &mut Position, &mut Rotation, Has<ColliderDisabled>), With<Scripted>>,
    characters: Query<&CharacterState>,
    next: Res<CharacterTick>,
) -> Result {
    let Stage { scenario, script, .. } = &mut *stage;
    characters.iter().try_for_each(|state| scenario.start_bodies(script, state))?;
    let tick = scenario.advance(script, next.0)?;
    for (entity, id, mut position, mut rotation, is_gone) in &mut bodies {
        let view = script.body(BodyId(id.0), tick);
        match (view, is_gone) {
            (None, false) => _ = commands.entity(entity).insert((ColliderDisabled, Visibility::Hidden)),
            (Some(_), true) => _ = commands.entity(entity).remove::<ColliderDisabled>().insert(Visibility::Inherited),
            _ => {}
        }
        let Some(view) = view.filter(|view| !view.body.is_fixed()) else { continue };
        (position.0, rotation.0) = (view.end.position.to_bevy(), view.end.rotation.to_bevy());
        if view.is_cut {
            world.cut(entity);
        }
    }
    Ok(())
}
