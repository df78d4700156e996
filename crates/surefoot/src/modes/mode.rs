//! What a mode and a game must say about themselves, and what they are given.

use std::fmt::Debug;

use glam::DVec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Role, Traits};
use crate::config::Config;
use crate::data::Input;
use crate::motor::Motor;
use crate::world::Layers;

/// Data that can be part of a state. Derive `Clone, Copy, Debug, PartialEq, Serialize, Deserialize` to get it.
pub trait Plain: Copy + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Copy + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Plain for T {}

/// The modes, data and settings of one game's characters. A game that adds nothing uses [`Standard`](super::Standard)
/// without naming it.
pub trait Game: Sized + 'static {
    /// Every mode, usually joined with [`Or`](super::Or).
    type Mode: Mode<Self>;
    /// State that outlives a mode, such as stamina.
    type Data: Plain + Default;
    /// Settings for the game's own modes. They are not state.
    type Config: Clone + Send + Sync + 'static;

    /// Runs on every tick, after the carry and before any mode. The place for cooldowns, and for starting layered moves
    /// that must be predicted.
    fn tick(context: &mut Context<'_, Self>, dt: f64) {
        let _ = (context, dt);
    }

    /// The layers that a character meets, given those that its config has. It is asked as each tick starts, so a mode
    /// or [`tick`](Self::tick) changes the mask from the next tick by changing the mode or the data, and that is predicted.
    #[inline]
    fn collision_mask(mode: &Self::Mode, data: &Self::Data, configured: Layers) -> Layers {
        let _ = (mode, data);
        configured
    }
}

/// One way of moving. To replay exactly, it reads nothing but its context and takes its trigonometry from
/// [`math`](crate::math).
#[doc(alias = "MovementMode", alias = "PhysCustom")]
pub trait Mode<G: Game>: Plain {
    /// A name that no other mode of the game has, such as `"walking"`.
    fn name(&self) -> &'static str;

    /// How the rest of the tick treats it.
    fn traits(&self) -> Traits;

    /// Whether it takes over now. It is asked at the start of each tick, before the stance changes, unless the active
    /// mode is uninterruptible or a layered move overrides. The answer is ignored while it is itself active.
    fn entry(context: &mut Context<'_, G>) -> Option<Self> {
        let _ = context;
        None
    }

    /// Whether it takes over when another mode leaves without naming the next, and at spawning.
    fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
        let _ = context;
        None
    }

    /// Runs once as it becomes active.
    fn enter(&mut self, context: &mut Context<'_, G>) {
        let _ = context;
    }

    /// Moves the character for `dt` seconds, which may be the rest of a tick and is never under a microsecond.
    fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G>;

    /// Runs once as it ends, for whatever reason. A held base is let go afterwards.
    fn exit(&mut self, context: &mut Context<'_, G>) {
        let _ = context;
    }
}

/// Everything that a mode may read and change during a tick.
#[non_exhaustive]
pub struct Context<'a, G: Game> {
    /// Moves the character and probes the world.
    pub motor: Motor<'a>,
    /// This tick's input.
    pub input: Input,
    /// The character's settings.
    pub config: &'a Config,
    /// The game's own settings.
    pub game_config: &'a G::Config,
    /// The game's own state.
    pub data: &'a mut G::Data,
    /// The bits of the buttons that went down, and of those that came up.
    pub(crate) pressed: u32,
    pub(crate) released: u32,
    /// The move input in the world's axes.
    pub(crate) movement: DVec3,
    pub(crate) mode_name: &'static str,
    pub(crate) role: Option<Role>,
}

/// What follows a mode's step.
#[must_use]
pub struct Next<G: Game>(pub(crate) Option<Handover<G::Mode>>);

pub(crate) struct Handover<M> {
    pub to: Option<M>,
    pub time_left: f64,
}

impl<G: Game> Next<G> {
    /// The mode used all of its time and goes on.
    #[inline]
    pub fn stay() -> Self {
        Self(None)
    }

    /// The mode ends, and hands `time_left` seconds to the first whose [`fallback`](Mode::fallback) accepts.
    #[inline]
    pub fn leave(time_left: f64) -> Self {
        Self(Some(Handover { to: None, time_left }))
    }

    /// The mode ends, and hands `time_left` seconds to this one.
    pub fn switch(to: G::Mode, time_left: f64) -> Self {
        Self(Some(Handover { to: Some(to), time_left }))
    }
}
