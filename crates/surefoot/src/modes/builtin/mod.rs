//! The built-in modes. They use only the public API, and know each other only by [`Role`](super::Role).
//!
//! Their fields are frozen as format 1 of a stored state, since games embed them in types of their own, where no
//! version reaches them. What a mode needs besides goes in the core state, which has a version.

mod climbing;
mod dashing;
mod falling;
mod flying;
mod grip;
mod hanging;
mod ladder;
mod ledge;
mod mantling;
mod prone;
mod route;
mod sliding;
mod swimming;
mod walking;
mod wall;
mod wall_running;
mod wall_sliding;

use serde::{Deserialize, Serialize};

pub use self::climbing::Climbing;
pub use self::dashing::Dashing;
pub use self::falling::Falling;
pub use self::flying::Flying;
pub use self::hanging::Hanging;
pub use self::mantling::Mantling;
pub use self::prone::Prone;
pub use self::sliding::Sliding;
pub use self::swimming::Swimming;
pub use self::walking::Walking;
pub use self::wall_running::WallRunning;
pub use self::wall_sliding::WallSliding;
use super::sets::set_of_modes;
use super::{Context, Game, Mode, Next, Traits};

/// The game that adds nothing: the built-in modes, and no data or config of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standard;

impl Game for Standard {
    type Mode = Builtin;
    type Data = ();
    type Config = ();
}

/// Every built-in mode. The traversal ones start only if the config enables them.
// Saved states hold a variant's position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Builtin {
    /// On foot.
    Walking(Walking),
    /// In the air.
    Falling(Falling),
    /// In the momentum slide.
    Sliding(Sliding),
    /// Lying down.
    Prone(Prone),
    /// In a dash.
    Dashing(Dashing),
    /// Pulling up onto a ledge.
    Mantling(Mantling),
    /// Running along a wall.
    WallRunning(WallRunning),
    /// On a ladder.
    Climbing(Climbing),
    /// In water.
    Swimming(Swimming),
    /// In free flight.
    Flying(Flying),
    /// Hanging from a ledge.
    Hanging(Hanging),
    /// Sliding down a wall.
    WallSliding(WallSliding),
}

set_of_modes!(
    Builtin,
    [],
    Flying(Flying),
    Climbing(Climbing),
    Mantling(Mantling),
    Swimming(Swimming),
    Dashing(Dashing),
    Hanging(Hanging),
    WallRunning(WallRunning),
    WallSliding(WallSliding),
    Prone(Prone),
    Sliding(Sliding),
    Walking(Walking),
    Falling(Falling)
);
