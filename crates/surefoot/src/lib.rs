//! Kinematic character movement for games.
#![allow(dead_code, unused_imports)]

mod character;
mod error;
mod geometry;
pub mod limits;
mod world;

pub use character::{
    Anchor, BaseMotion, Button, Config, Contact, ContactKind, CoreState, Event, Finish, Impulse, Input, InputFrame,
    InputLatch, LayeredMove, Outcome, Placement, Preset, Timer, Timers, ViewSmoother, config,
};
pub use error::Error;
pub use geometry::{Aabb, Capsule, Pose, math};
pub use glam;
pub use world::{
    Body, BodyId, BodyView, BuiltinWorld, Filter, Hit, Key, Layers, Overlap, Path, Queries, Repeat, Revision, Shape,
    Tick, Trajectory, Volume, World,
};
