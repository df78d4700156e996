//! A copy of Avian's colliders that remembers recent ticks.

#[cfg(feature = "net")]
mod authority;
mod colliders;
pub(crate) mod frames;
mod hierarchy;

use std::collections::BTreeMap;
use std::time::Duration;

use avian3d::prelude::*;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use surefoot::{BodyId, BuiltinWorld, Tick, Volume, World as _};

use self::colliders::Mirrored;
pub(crate) use self::colliders::follow_colliders;
pub(crate) use self::hierarchy::Hierarchy;

/// Ids from here up are handed out, and those below are the game's.
const FIRST_AUTOMATIC_ID: u32 = 1 << 31;

/// The id of a collider or a character, below 2³¹. A saved or networked state names its base by id, and automatic ids
/// differ from run to run, so such games spawn this with everything that can be stood on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
pub struct StableId(pub u32);

/// Spares a collider that stays as it is the check for changes that every other gets on each tick.
///
/// It is still read whenever it gains or loses a component that matters, and whenever a watched ancestor moves. After
/// an edit in place, such as of its `Transform`, insert this again.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
pub struct Unwatched;

/// What a collider does to characters, beyond blocking them.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Scales acceleration, braking and a slide's drag: 1 is ordinary ground, 0.1 is ice.
    pub grip: f64,
    /// A belt's velocity in the collider's axes, in metres a second.
    pub velocity: Vec3,
    /// How the surface turns about the collider's origin: an axis scaled to degrees a second.
    pub spin: Vec3,
    /// A slope limit in degrees, in place of each character's.
    pub max_slope: Option<f64>,
    /// Whether it is solid only to feet that come from the collider's own +Y side. Avian's bodies still meet all of it.
    pub is_one_way: bool,
    /// Makes it water, a ladder, wind or a field of gravity. Add Avian's `Sensor` too, so that other bodies pass through it.
    #[reflect(ignore, clone)]
    pub volume: Option<Volume>,
}

impl Default for Surface {
    fn default() -> Self {
        Self { grip: 1.0, velocity: Vec3::ZERO, spin: Vec3::ZERO, max_slope: None, is_one_way: false, volume: None }
    }
}

impl Surface {
    /// Ground with this grip.
    pub fn with_grip(grip: f64) -> Self {
        Self { grip, ..default() }
    }

    /// A platform that is jumped through from below, and dropped through.
    pub fn one_way() -> Self {
        Self { is_one_way: true, ..default() }
    }

    /// A belt that runs at this many metres a second, in the collider's axes.
    pub fn belt(velocity: Vec3) -> Self {
        Self { velocity, ..default() }
    }
}

impl From<Volume> for Surface {
    fn from(volume: Volume) -> Self {
        Self { volume: Some(volume), ..default() }
    }
}

/// The number of the next tick, counted from 0. A rollback library must restore it with the [`CharacterState`]s.
///
/// [`CharacterState`]: crate::CharacterState
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Resource, Default, Clone, Debug, PartialEq)]
pub struct CharacterTick(pub u64);

/// Avian's colliders as characters meet them. It dereferences to a world that takes Surefoot's
/// [`Queries`](surefoot::Queries), for this tick and recent ones.
#[derive(Resource, Deref)]
pub struct CharacterWorld {
    #[deref]
    world: BuiltinWorld,
    mirrored: EntityHashMap<Mirrored>,
    ids: EntityHashMap<BodyId>,
    entities: HashMap<BodyId, Entity>,
    next_id: u32,
    /// Entities that lost a component, or gained one unwatched. Bevy's own list is cleared by frames that have no tick.
    stale: Vec<Entity>,
    cuts: EntityHashSet,
    /// The bodies that the netcode moves in place of Avian.
    taken: BTreeMap<BodyId, Authority>,
    /// The length of the step that Avian has just taken, or none while it is paused.
    step: Option<Duration>,
}

/// What the netcode has taken over of a body, beyond its pose.
#[derive(Clone, Copy, Default)]
struct Authority {
    /// Its shape and surface, and whether it exists.
    has_body: bool,
    /// Its collider is disabled for the netcode's sake, and so is still mirrored.
    is_absent: bool,
}

impl CharacterWorld {
    pub(crate) fn new(history: u32) -> Self {
        Self {
            world: BuiltinWorld::with_history(history),
            mirrored: default(),
            ids: default(),
            entities: default(),
            next_id: FIRST_AUTOMATIC_ID,
            stale: Vec::new(),
            cuts: default(),
            taken: default(),
            step: None,
        }
    }

    /// The last tick that was played.
    pub fn tick(&self) -> Tick {
        self.world.now()
    }

    /// The collider or the character with this id.
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// The id of a collider or a character, once a tick has seen it.
    pub fn id(&self, entity: Entity) -> Option<BodyId> {
        self.ids.get(&entity).copied()
    }

    /// Says that the next move of this entity and its children is a jump, which carries nobody and has no velocity.
    pub fn cut(&mut self, entity: Entity) {
        self.cuts.insert(entity);
    }

    pub(crate) fn is_running(&self) -> bool {
        self.step.is_some()
    }

    pub(crate) fn name(&mut self, entity: Entity, wanted: Option<&StableId>) -> BodyId {
        if let Some(id) = self.id(entity) {
            return id;
        }
        let is_free = |id: u32| id < FIRST_AUTOMATIC_ID && !self.entities.contains_key(&BodyId(id));
        let id = match wanted {
            Some(&StableId(id)) if is_free(id) => BodyId(id),
            _ => {
                if let Some(wanted) = wanted {
                    error!("{entity} cannot have {wanted:?}, which is taken or is not below 2^31");
                }
                self.automatic_id()
            }
        };
        self.ids.insert(entity, id);
        self.entities.insert(id, entity);
        id
    }

    fn automatic_id(&mut self) -> BodyId {
        loop {
            let id = BodyId(self.next_id);
            self.next_id = if id.0 + 1 == BodyId::ANONYMOUS.0 { FIRST_AUTOMATIC_ID } else { id.0 + 1 };
            if !self.entities.contains_key(&id) {
                return id;
            }
        }
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        self.mirrored.remove(&entity);
        if let Some(id) = self.ids.remove(&entity) {
            self.entities.remove(&id);
            self.taken.remove(&id);
            // A character, or a collider that was refused, has an id and no body.
            let _ = self.world.remove(id);
        }
    }
}

pub(crate) fn observe_changes(app: &mut App) {
    type Watched = (Collider, ColliderOf, ColliderDisabled, Sensor, Surface, ChildOf, RigidBodyDisabled, Disabled);
    app.add_observer(
        |insertion: On<Insert, (Watched, Unwatched, Transform, CollisionLayers, RigidBody)>,
         unwatched: Query<(), With<Unwatched>>,
         mut world: ResMut<CharacterWorld>| {
            world.stale.extend(unwatched.contains(insertion.entity).then_some(insertion.entity));
        },
    );
    app.add_observer(
        |removal: On<Remove, (Watched, Unwatched)>,
         bodies: Query<(), (hierarchy::Solid, Allow<Disabled>)>,
         mut world: ResMut<CharacterWorld>| {
            world.stale.extend(bodies.contains(removal.entity).then_some(removal.entity));
        },
    );
    app.add_observer(|addition: On<Add, Disabled>, mut world: ResMut<CharacterWorld>| {
        if world.mirrored.contains_key(&addition.entity) {
            world.stale.push(addition.entity);
        }
    });
}

pub(crate) fn await_step(mut world: ResMut<CharacterWorld>) {
    world.step = None;
}

/// Runs inside Avian's step, so that pausing, single steps and slow motion are all seen.
pub(crate) fn note_step(time: Res<Time>, mut world: ResMut<CharacterWorld>) {
    world.step = Some(time.delta());
}

pub(crate) fn has_physics_stepped(world: Res<CharacterWorld>) -> bool {
    world.is_running()
}

/// A `Duration` cannot hold 1/60 s. Taking the rate that was meant gives the same bits as a server without Bevy.
fn seconds(step: Duration) -> f64 {
    let given = step.as_secs_f64();
    let meant = 1.0 / (1.0 / given).round();
    if (given - meant).abs() < 1.5e-9 { meant } else { given }
}
