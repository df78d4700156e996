//! How a scenario's body moves, and how a level's nodes move with it.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use surefoot::{Body, Key, Path, Pose, Trajectory, math};

use super::body_keys::{BodyKeys, PoseKeys};
use super::timeline::checked_time;
use crate::error::{Error, Result};
use crate::level::Joint;
use crate::values::or_zero;

/// Where a body is, relative to its parent.
#[derive(Clone, Debug)]
pub(super) enum Motion {
    Fixed(Pose),
    Along(Path),
}

impl Motion {
    pub fn of(keys: &BodyKeys) -> Result<Self> {
        let (position, degrees) = (or_zero(keys.position), or_zero(keys.rotation));
        let (velocity, spin) = (or_zero(keys.velocity), or_zero(keys.spin));
        let is_steady = velocity != DVec3::ZERO || spin != DVec3::ZERO;
        let steady = |start: Pose| {
            Path::steady(start, velocity, DVec3::ZERO).map_err(|fault| Error::from(fault).under("velocity"))?;
            Path::steady(start, velocity, spin).map_err(|fault| Error::from(fault).under("spin"))
        };
        let Some(list) = &keys.keys else {
            if keys.repeat.is_some() {
                return Err(Error::at_key("repeat", "`repeat` needs `keys` to repeat"));
            }
            let pose = Pose::new(position, math::euler(degrees));
            return Ok(if is_steady { Self::Along(steady(pose)?) } else { Self::Fixed(pose) });
        };
        let keyed = filled_in(list, position, degrees)
            .and_then(|list| Ok(Path::keys(list, keys.repeat.unwrap_or_default())?))
            .map_err(|error| error.of_key("keys"))?;
        Ok(Self::Along(if is_steady {
            Path::custom(Drifting { keyed, drift: steady(Pose::IDENTITY)? })
        } else {
            keyed
        }))
    }

    pub fn pose(&self, time: f64) -> Pose {
        match self {
            Self::Fixed(pose) => *pose,
            Self::Along(path) => path.pose(time),
        }
    }

    pub fn applied_to(self, body: Body) -> Body {
        match self {
            Self::Fixed(pose) => body.with_pose(pose),
            Self::Along(path) => body.along(path),
        }
    }
}

/// Gives each key what it leaves out. The body's own pose stands in for a missing key at time 0.
fn filled_in(list: &[PoseKeys], mut position: DVec3, mut degrees: DVec3) -> Result<Vec<Key>> {
    let starts_late = list.first().is_some_and(|first| first.time.0 > 0.0);
    let mut keys = Vec::from_iter(starts_late.then(|| Key::new(0.0, position).rotated(degrees)));
    for (index, given) in list.iter().enumerate() {
        let time = checked_time("time", given.time.0).map_err(|error| error.under(&index.to_string()))?;
        position = given.position.map_or(position, DVec3::from);
        degrees = given.rotation.map_or(degrees, DVec3::from);
        let key = Key::new(time, position).rotated(degrees);
        keys.push(if given.cut == Some(true) { key.cut() } else { key });
    }
    Ok(keys)
}

/// Keys with a constant velocity and spin on top.
#[derive(Debug)]
struct Drifting {
    keyed: Path,
    drift: Path,
}

impl Trajectory for Drifting {
    fn pose(&self, time: f64) -> Pose {
        let (keyed, drift) = (self.keyed.pose(time), self.drift.pose(time));
        Pose::new(keyed.position + drift.position, drift.rotation * keyed.rotation)
    }

    fn is_cut(&self, from: f64, to: f64) -> bool {
        self.keyed.is_cut(from, to)
    }
}

/// A level's animated node. Bodies are rigid, so whatever scale, mirror or shear it has at time 0 goes into its mesh,
/// and its pose holds only what changes after that.
#[derive(Debug)]
pub(super) struct Animated {
    level: Motion,
    scale: DAffine3,
    joint: Arc<Joint>,
    /// Undoes the node's axes at time 0. It is zero if they are flat, and the node then does not turn.
    to_rest: DMat3,
}

impl Animated {
    pub fn new(level: Motion, scale: DVec3, joint: Arc<Joint>) -> Self {
        let scale = DAffine3::from_scale(scale);
        Self { level, scale, to_rest: (scale * joint.unscaled_at(0.0)).matrix3.inverse_or_zero(), joint }
    }

    /// Takes the node's vertices to the body's own frame.
    pub fn bake(&self) -> DAffine3 {
        DAffine3::from_mat3((self.scale * self.joint.at(0.0)).matrix3)
    }
}

impl Trajectory for Animated {
    fn pose(&self, time: f64) -> Pose {
        let node = self.scale * self.joint.unscaled_at(time);
        self.level.pose(time) * Pose::new(node.translation, rotation_in(node.matrix3 * self.to_rest))
    }

    fn is_cut(&self, from: f64, to: f64) -> bool {
        self.joint.jumps_between(from, to) || matches!(&self.level, Motion::Along(path) if path.is_cut(from, to))
    }
}

/// The rotation that takes Y where `matrix` does, and X as near as it can. They differ only under an uneven scale.
fn rotation_in(matrix: DMat3) -> DQuat {
    let axes = || {
        let y = matrix.y_axis.try_normalize()?;
        let x = math::across(matrix.x_axis, y).try_normalize()?;
        Some(DMat3::from_cols(x, y, x.cross(y)))
    };
    axes().map_or(DQuat::IDENTITY, |axes| DQuat::from_mat3(&axes).normalize())
}
