//! One tick of every character.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Character, Crowd, Error, Spawn, math};

use crate::mirror::Hierarchy;
use crate::placing::Placed;
use crate::{
    CharacterController, CharacterEvent, CharacterInput, CharacterOutcome, CharacterState, CharacterWorld, GameConfig,
    Hitbox, StableId,
};

/// The working copy of a character. It holds caches, and nothing that a rollback must restore.
#[derive(Component)]
pub(crate) struct Mover<G: Game> {
    pub character: Character<G>,
    /// Kept for a rollback to before its first tick, since its `Transform` has moved on.
    spawn: Spawn,
}

/// Marks a character that could not be spawned, so that this is logged once.
#[derive(Component)]
pub(crate) struct Refused;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Stepped<G: Game> {
    pub entity: Entity,
    pub controller: Ref<'static, CharacterController>,
    pub game_config: Option<Ref<'static, GameConfig<G>>>,
    pub input: &'static mut CharacterInput,
    pub state: &'static mut CharacterState<G>,
    pub mover: &'static mut Mover<G>,
    pub outcome: &'static mut CharacterOutcome,
}

impl<G: Game> SteppedItem<'_, '_, G> {
    /// Gives the working copy what the game has changed in the components.
    pub fn take_edits(&mut self) {
        let character = &mut self.mover.character;
        character.set_state(self.state.0);
        if self.controller.is_changed()
            && let Err(cause) = character.set_config(self.controller.config.clone())
        {
            error!("{} keeps its old config, because {cause}", self.entity);
        }
        if let Some(config) = self.game_config.as_ref().filter(|config| config.is_changed()) {
            character.set_game_config(config.0.clone());
        }
    }
}

pub(crate) fn step_characters<G: Game>(
    mut characters: Query<Stepped<G>>,
    world: Res<CharacterWorld>,
    mut crowd: Local<Crowd>,
) -> Result {
    let mut all: Vec<_> = characters.iter_mut().collect();
    all.iter_mut().for_each(SteppedItem::take_edits);
    let inputs: Vec<_> = all.iter_mut().map(|one| one.input.take()).collect();
    let mut movers: Vec<_> = all.iter_mut().map(|one| &mut one.mover.character).collect();
    crowd.step(&mut movers, &inputs, &**world, world.tick())?;
    for one in &mut all {
        let character = &one.mover.character;
        one.state.set_if_neq(CharacterState(character.state()));
        one.outcome.follow(character);
    }
    Ok(())
}

#[derive(QueryData)]
pub(crate) struct Newcomer<G: Game> {
    entity: Entity,
    controller: &'static CharacterController,
    game_config: Option<&'static GameConfig<G>>,
    id: Option<&'static StableId>,
    saved: Option<&'static CharacterState<G>>,
    earlier: Option<&'static Mover<G>>,
    is_refused: Has<Refused>,
}

pub(crate) fn spawn_characters<G: Game<Config: Default>>(
    mut commands: Commands,
    newcomers: Query<Newcomer<G>, Or<(Without<Mover<G>>, Without<CharacterState<G>>)>>,
    mut inputs: Query<&mut CharacterInput>,
    hierarchy: Hierarchy,
    mut world: ResMut<CharacterWorld>,
) {
    for new in &newcomers {
        // Left in the latch, it would reach the next tick, but not that tick's replay.
        let _ = inputs.get_mut(new.entity).map(|mut input| input.take());
        let id = world.name(new.entity, new.id);
        let spawn = new.earlier.map_or_else(|| spawn_at(hierarchy.drawn(new.entity)).with_id(id), |mover| mover.spawn);
        match character_of(&new, spawn, &world) {
            Ok(character) => {
                commands.entity(new.entity).remove::<Refused>().insert((
                    CharacterState(character.state()),
                    CharacterOutcome::of(&character),
                    Placed::new(hierarchy.transform(new.entity), character.placement()),
                    Mover { character, spawn },
                ));
            }
            Err(_) if new.is_refused => {}
            Err(cause) => {
                error!("{} cannot become a character while {cause}", new.entity);
                commands.entity(new.entity).insert(Refused);
            }
        }
    }
}

fn spawn_at(pose: surefoot::Pose) -> Spawn {
    let up = pose.rotation * DVec3::Y;
    // An f32 turn about Y must not tilt gravity by its rounding.
    let up = if up.y > 1.0 - 1e-10 { DVec3::Y } else { up };
    Spawn::at(pose.position).with_up(up).facing(math::forward_to_yaw(pose.rotation * DVec3::NEG_Z, up))
}

fn character_of<G: Game<Config: Default>>(
    new: &NewcomerItem<G>,
    spawn: Spawn,
    world: &CharacterWorld,
) -> Result<Character<G>, Error> {
    let game_config = new.game_config.map(|config| config.0.clone()).unwrap_or_default();
    let mut character = Character::<G>::spawn_game(new.controller.config.clone(), game_config, spawn, &**world)?;
    if let Some(saved) = new.saved {
        character.set_state(saved.0);
    }
    Ok(character)
}

pub(crate) fn forget_character<G: Game>(
    removal: On<Remove, CharacterController>,
    mut commands: Commands,
    mut world: ResMut<CharacterWorld>,
) {
    world.forget(removal.entity);
    commands.entity(removal.entity).queue_silenced(|mut entity: EntityWorldMut| {
        entity.despawn_related::<Hitbox>().remove::<(Mover<G>, CharacterState<G>, CharacterOutcome, Placed, Refused)>();
    });
}

pub(crate) fn report_events(
    mut commands: Commands,
    mut messages: MessageWriter<CharacterEvent>,
    outcomes: Query<(Entity, &CharacterOutcome), With<CharacterController>>,
    world: Res<CharacterWorld>,
) {
    for (entity, outcome) in &outcomes {
        for &kind in outcome.events() {
            let event = CharacterEvent::new(entity, kind, &outcome.after, &world);
            messages.write(event);
            commands.trigger(event);
        }
    }
}
