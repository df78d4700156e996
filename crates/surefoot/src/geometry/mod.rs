//! Poses, bounds, and the distances and sweeps of a capsule, a cylinder and a box.

mod aabb;
mod capsule;
mod closest;
mod flat;
mod frame;
mod half_space;
pub mod math;
mod pose;
mod primitive;
mod sweep;
#[cfg(test)]
mod tests;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub(crate) use capsule::Form;
pub(crate) use closest::{Closest, closest, closest_on_segments};
pub(crate) use flat::{Flat, parting, way_past};
pub(crate) use frame::Frame;
pub(crate) use half_space::{HalfSpace, nearest_allowed, rest_of_move};
pub use pose::Pose;
pub(crate) use primitive::{Geometry, Triangle};
pub(crate) use sweep::{Approach, Impact, Slack, Sweep};
