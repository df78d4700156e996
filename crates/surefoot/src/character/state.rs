//! The whole state of a character.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::data::CoreState;
use crate::modes::{Game, Mode, Standard};

// Prediction copies a state on every tick, so it must stay small.
const _: () = assert!(size_of::<State>() <= 640);

/// Everything that a character's next tick depends on, apart from its input, its config and the world.
///
/// Saving is a copy, and [`Character::set_state`](crate::Character::set_state) restores. It dereferences to
/// [`CoreState`]. With serde it carries a version and is checked as it is read; a text format must round-trip floats.
#[doc(alias = "SavedMove", alias = "SaveState")]
pub struct State<G: Game = Standard> {
    pub(crate) core: CoreState,
    pub(crate) mode: G::Mode,
    pub(crate) data: G::Data,
}

impl<G: Game> State<G> {
    /// The active mode and its data.
    #[inline]
    pub fn mode(&self) -> &G::Mode {
        &self.mode
    }

    /// The active mode's name, such as `"walking"`.
    #[inline]
    pub fn mode_name(&self) -> &'static str {
        self.mode.name()
    }

    /// The game's own state.
    pub fn data(&self) -> &G::Data {
        &self.data
    }

    /// The game's own state.
    pub fn data_mut(&mut self) -> &mut G::Data {
        &mut self.data
    }
}

impl<G: Game> Deref for State<G> {
    type Target = CoreState;

    #[inline]
    fn deref(&self) -> &CoreState {
        &self.core
    }
}

impl<G: Game> DerefMut for State<G> {
    fn deref_mut(&mut self) -> &mut CoreState {
        &mut self.core
    }
}

// These are written out because deriving them would ask the same of the game's marker type.

impl<G: Game> Clone for State<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for State<G> {}

impl<G: Game> PartialEq for State<G> {
    fn eq(&self, other: &Self) -> bool {
        self.core == other.core && self.mode == other.mode && self.data == other.data
    }
}

impl<G: Game> fmt::Debug for State<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("State")
            .field("core", &self.core)
            .field("mode", &self.mode)
            .field("data", &self.data)
            .finish()
    }
}
