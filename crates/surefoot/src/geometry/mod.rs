//! Poses, bounds, and closed-form distances and sweeps for a capsule.

mod aabb;
mod capsule;
mod closest;
mod half_space;
pub mod math;
mod pose;
mod primitive;
mod sweep;
#[cfg(test)]
mod twin;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub(crate) use closest::{Closest, closest, closest_on_segments};
pub(crate) use half_space::{HalfSpace, nearest_allowed};
pub use pose::Pose;
pub(crate) use primitive::{Form, Triangle};
pub(crate) use sweep::{Approach, Impact, Slack, Sweep};
