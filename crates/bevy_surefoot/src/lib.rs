//! [Surefoot](surefoot) character movement for Bevy, colliding with Avian.
//!
//! Add [`SurefootPlugin`] beside Avian's `PhysicsPlugins`, spawn a [`CharacterController`], and write its
//! [`CharacterInput`]. `docs/bevy.md` in the repository is the guide.
#![allow(clippy::type_complexity, reason = "queries are written as types")]
#![allow(unexpected_cfgs, reason = "deriving `Reflect` names targets that this compiler does not know")]

mod components;
mod convert;
mod event;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hitbox;
mod impulses;
mod mirror;
#[cfg(feature = "net")]
pub mod net;
mod placing;
mod plugin;
mod reflect;
mod smooth_view;
mod step;

pub use components::{
    CharacterController, CharacterInput, CharacterOutcome, CharacterState, GameConfig, Hitbox, HitboxOf,
};
pub use convert::{ToBevy, ToSurefoot};
pub use event::CharacterEvent;
#[cfg(feature = "gizmos")]
pub use gizmos::{CharacterGizmos, CharacterGizmosPlugin};
pub use mirror::{CharacterTick, CharacterWorld, StableId, Surface, Unwatched};
pub use plugin::{SurefootPlugin, SurefootSystems};
pub use smooth_view::SmoothView;
pub use surefoot;

/// What most games use.
pub mod prelude {
    pub use surefoot::{Config, Input, InputFrame, Preset, Volume};

    pub use crate::{
        CharacterController, CharacterEvent, CharacterInput, CharacterOutcome, CharacterState, CharacterWorld,
        SurefootPlugin, SurefootSystems, Surface, ToBevy, ToSurefoot,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Guide;

#[cfg(all(doctest, feature = "net"))]
#[doc = include_str!("../../../docs/bevy-multiplayer.md")]
struct MultiplayerGuide;
