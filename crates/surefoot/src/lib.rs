//! Kinematic character movement for games.
#![allow(dead_code, unused_imports)]

mod error;
mod geometry;
pub mod limits;
mod world;

pub use error::Error;
pub use geometry::{Aabb, Capsule, Pose, math};
pub use glam;
pub use world::{
    Body, BodyId, BodyView, BuiltinWorld, Filter, Hit, Key, Layers, Overlap, Path, Queries, Repeat, Revision, Shape,
    Tick, Trajectory, Volume, World,
};
