//! Between Godot's types and Surefoot's, and from Surefoot's errors to Godot's log.

use std::fmt::Display;

use godot::prelude::*;
use surefoot::Pose;
use surefoot::glam::{DAffine3, DMat3, DQuat, DVec3};

pub fn dvec(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn vector(vector: DVec3) -> Vector3 {
    Vector3::new(vector.x as real, vector.y as real, vector.z as real)
}

pub fn matrix(basis: Basis) -> DMat3 {
    DMat3::from_cols(dvec(basis.col_a()), dvec(basis.col_b()), dvec(basis.col_c()))
}

pub fn basis(matrix: DMat3) -> Basis {
    Basis::from_cols(vector(matrix.x_axis), vector(matrix.y_axis), vector(matrix.z_axis))
}

pub fn affine(transform: Transform3D) -> DAffine3 {
    DAffine3::from_mat3_translation(matrix(transform.basis), dvec(transform.origin))
}

pub fn transform(pose: Pose) -> Transform3D {
    Transform3D::new(basis(DMat3::from_quat(pose.rotation)), vector(pose.position))
}

/// Splits a transform into a pose and the scale, mirroring and shear that come before it. `None` if it is flat or not
/// finite.
pub fn split(transform: DAffine3) -> Option<(Pose, DMat3)> {
    let whole = transform.matrix3;
    let y = whole.y_axis.try_normalize()?;
    let z = whole.z_axis.reject_from_normalized(y).try_normalize()?;
    let turn = DMat3::from_cols(y.cross(z), y, z);
    let pose = Pose::new(transform.translation, DQuat::from_mat3(&turn).normalize());
    (transform.is_finite() && whole.determinant() != 0.0).then(|| (pose, turn.transpose() * whole))
}

/// How a message names a node.
pub fn name_of(node: &Node) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { format!("a {} outside the tree", node.get_class()) }
}

/// Gives the value, or logs the error in the node's name.
pub fn reported<T>(node: &Node, result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|cause| godot_error!("Surefoot: {}: {cause}", name_of(node))).ok()
}
