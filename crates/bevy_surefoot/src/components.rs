//! What a character's entity holds.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::modes::{Game, Standard};
use surefoot::{Character, Config, CoreState, Input, InputLatch, Outcome, Placement, State};

use crate::reflect::ConfigFields;

/// Makes an entity a character whose feet are at its `Transform`.
///
/// Its first tick places it, and gives it a [`CharacterState`], a [`CharacterOutcome`] and a
/// [`Hitbox`](crate::Hitbox). Give it no `RigidBody` or `Collider` of its own.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform, CharacterInput)]
#[non_exhaustive]
pub struct CharacterController {
    /// Its settings. An edit takes effect on the next tick; one that is out of range is logged and not used.
    #[reflect(remote = ConfigFields)]
    pub config: Config,
    /// Whether it has a [`Hitbox`](crate::Hitbox), through which Avian's bodies, sensors and ray casts see it.
    pub has_hitbox: bool,
}

impl CharacterController {
    /// A character with these settings, or those of a [`Preset`](surefoot::Preset).
    pub fn new(config: impl Into<Config>) -> Self {
        Self { config: config.into(), has_hitbox: true }
    }

    /// Hides it from Avian, which saves a rigid body for each character of a crowd.
    #[must_use]
    pub fn without_hitbox(self) -> Self {
        Self { has_hitbox: false, ..self }
    }
}

impl Default for CharacterController {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

/// The settings of a game's own modes. A character without it uses their default.
#[derive(Component, Deref, DerefMut)]
pub struct GameConfig<G: Game>(pub G::Config);

/// What a character is asked to do. Set it every frame or every tick; it is held until it is set again.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct CharacterInput {
    latch: InputLatch,
    played: Input,
}

impl CharacterInput {
    /// Asks for `input`. A tap between two ticks is not lost, and turns add up until a tick takes them.
    pub fn set(&mut self, input: Input) {
        self.latch.record(input);
    }

    /// The degrees turned since the last tick. A camera adds them, to answer the mouse on every frame.
    pub fn pending_turn(&self) -> f64 {
        self.latch.pending_turn()
    }

    /// The input that the last tick took.
    pub fn played(&self) -> Input {
        self.played
    }

    #[cfg(feature = "net")]
    pub(crate) fn show_played(&mut self, input: Input) {
        self.played = input;
    }

    /// Takes the input for a tick. The plugin does this for every [`CharacterController`].
    pub fn take(&mut self) -> Input {
        self.played = self.latch.take();
        self.played
    }
}

/// Everything that a character's next tick depends on. Read it, change it, or let a rollback library own it.
///
/// Spawning it with the controller resumes a saved character. Removing it starts the character again from where it
/// first stood.
#[derive(Component, Deref, DerefMut, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct CharacterState<G: Game = Standard>(pub State<G>);

// Deriving these would ask them of `G`, which is only a name.
impl<G: Game> Copy for CharacterState<G> {}

impl<G: Game> Clone for CharacterState<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> PartialEq for CharacterState<G> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<G: Game> std::fmt::Debug for CharacterState<G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What happened in a character's last tick, and where it is drawn. None of it is state.
#[derive(Component, Clone, Debug, Deref)]
pub struct CharacterOutcome {
    #[deref]
    pub(crate) outcome: Outcome,
    /// The state that the tick left.
    pub(crate) after: CoreState,
    pub(crate) drawn: Placement,
    pub(crate) fraction: f64,
    /// How many ticks it has followed.
    pub(crate) ticks: u64,
}

impl CharacterOutcome {
    pub(crate) fn of<G: Game>(character: &Character<G>) -> Self {
        Self {
            outcome: character.outcome().clone(),
            after: **character,
            drawn: character.placement(),
            fraction: 1.0,
            ticks: 0,
        }
    }

    /// Takes the tick that a character has just played.
    pub(crate) fn follow<G: Game>(&mut self, character: &Character<G>) {
        self.outcome.clone_from(character.outcome());
        self.after = **character;
        self.ticks += 1;
    }

    /// Where its `Transform` puts it in the world on this frame, with its height.
    pub fn drawn(&self) -> Placement {
        self.drawn
    }

    /// How far through the last tick it is drawn, from 0 to 1, for an [`Anchor`](surefoot::Anchor) or a
    /// [`ViewSmoother`](surefoot::ViewSmoother).
    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

/// On a character: the entity of the collider that Avian's bodies, sensors and ray casts meet.
#[derive(Component, Debug)]
#[relationship_target(relationship = HitboxOf, linked_spawn)]
pub struct Hitbox(Entity);

impl Hitbox {
    /// The collider's entity. Leave it out of the character's own ray casts.
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// On the entity that a ray or a collision reports: the character that was hit.
#[derive(Component, Clone, Copy, Debug)]
#[relationship(relationship_target = Hitbox)]
pub struct HitboxOf(pub Entity);
