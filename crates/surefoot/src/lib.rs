//! Character movement for games, on any engine or none: a kinematic capsule that walks, steps, crouches, jumps and
//! slides, rides moving platforms exactly, and replays bit for bit.
//!
//! ```
//! use surefoot::{Body, BuiltinWorld, Character, Config, Input, Path, Shape, Tick};
//!
//! let mut world = BuiltinWorld::new();
//! let path = Path::steady([0.0, 0.7, 0.0], [2.0, 0.0, 0.0], [0.0; 3])?;
//! world.insert(1, Body::new(Shape::cuboid([2.0, 0.2, 2.0])?).along(path))?;
//! let mut hero = Character::spawn(Config::default(), [0.0, 0.8, 0.0], &world)?;
//!
//! for number in 1..=120 {
//!     let tick = Tick::at_rate(number, 60.0);
//!     world.advance(tick)?;
//!     hero.step(Input::default().jumping(number == 30), &world, tick)?;
//! }
//! // It jumped, kept the deck's speed, and landed on the same spot.
//! assert!(hero.is_grounded() && (hero.position().x - 4.0).abs() < 1e-9);
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! | to | start at |
//! | --- | --- |
//! | describe a level | [`BuiltinWorld`], [`Body`], [`Shape`], [`Path`]; [`World`] for another source |
//! | move a character | [`Character`], [`Input`], [`Config`]; [`Crowd`] for many |
//! | react and draw | [`Outcome`], [`Event`], [`Anchor`], [`ViewSmoother`] |
//! | save and replay | [`State`] |
//! | write a mode | [`modes`], [`Motor`], [`LayeredMove`] |
//!
//! Units are metres, seconds and degrees. Axes are right-handed, and Y is up unless a character says otherwise. There
//! is no I/O and no clock.

mod character;
mod collision;
pub mod config;
mod crowd;
mod data;
mod docs;
mod error;
mod geometry;
mod id;
pub mod limits;
pub mod modes;
mod motor;
mod tolerances;
mod world;

pub use character::{Character, Spawn, State};
pub use config::{Config, Preset};
pub use crowd::{Among, Bystander, Crowd};
pub use data::{
    Anchor, BaseMotion, Button, Contact, ContactKind, CoreState, Event, Finish, Impulse, Input, InputFrame, InputLatch,
    LayeredMove, Outcome, Placement, Timer, Timers, ViewSmoother,
};
pub use error::Error;
pub use geometry::{Aabb, Capsule, Pose, math};
pub use glam;
pub use motor::{Floor, Immersion, Motor, Moved, models};
pub use world::{
    Body, BodyId, BodyView, BuiltinWorld, DrawnWorld, Filter, Hit, Key, Layers, Overlap, Path, Queries, Repeat,
    Revision, Shape, Tick, Trajectory, Volume, World,
};
