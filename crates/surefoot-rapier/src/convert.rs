//! Between Rapier's `f32` types and Surefoot's `f64` ones.

use rapier3d::math;
use surefoot::Pose;
use surefoot::glam::DVec3;

/// Through arrays, so that the two crates need not share a version of glam.
pub(crate) fn widen(vector: math::Vector) -> DVec3 {
    vector.to_array().map(f64::from).into()
}

pub(crate) fn narrow(vector: DVec3) -> math::Vector {
    vector.as_vec3().to_array().into()
}

pub(crate) fn widen_pose(pose: &math::Pose) -> Pose {
    let rotation = surefoot::glam::DQuat::from_array(pose.rotation.to_array().map(f64::from));
    // Rapier's quaternions drift from unit length, which would stretch a child's offset.
    Pose::new(widen(pose.translation), rotation / rotation.length())
}
