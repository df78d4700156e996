use bevy::prelude::*;
use surefoot::Event;

use crate::CharacterWorld;

/// Something that happened to a character. Read it with a `MessageReader`, or observe it on the entity or globally.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub kind: Event,
    /// The collider that it concerns, if that still exists: the ground landed on, the new base, the crusher or the
    /// volume.
    pub other: Option<Entity>,
    /// The tick that it happened on. A rollback plays a tick again, and so reports its events again.
    pub tick: u64,
}

impl CharacterEvent {
    pub(crate) fn new(entity: Entity, kind: Event, state: &surefoot::CoreState, world: &CharacterWorld) -> Self {
        let body = match kind {
            Event::Landed { .. } => state.ground().map(|ground| ground.body),
            Event::BaseChanged { to, .. } => to,
            Event::Crushed { body, .. } | Event::Entered { body, .. } | Event::Exited { body, .. } => Some(body),
            _ => None,
        };
        Self { entity, kind, other: body.and_then(|body| world.entity(body)), tick: world.tick().number() }
    }
}
