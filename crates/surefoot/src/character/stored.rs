//! Format 1 of a stored state, and the check that every one passes as it is read.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Base, CoreState, Footing, LayeredMove, Timers};
use crate::world::BodyId;
use crate::{Error, limits};

/// A change to these fields, or to the types in them, needs a new format and a migration from this one.
#[derive(Serialize, Deserialize)]
#[serde(remote = "CoreState")]
pub(crate) struct StoredCore {
    position: DVec3,
    velocity: DVec3,
    frame: DVec3,
    forward: DVec3,
    up: DVec3,
    home_up: Vec3,
    lean: Vec3,
    body_turn: i16,
    radius: f64,
    height: f64,
    footing: Option<Footing>,
    base: Option<Base>,
    parent: BodyId,
    speed_scale: f32,
    gravity_scale: f32,
    radius_scale: f32,
    height_scale: f32,
    buttons: u32,
    timers: Timers,
    volumes: [BodyId; limits::VOLUMES],
    moves: [Option<LayeredMove>; limits::LAYERED_MOVES],
    air_jumps: u8,
    is_jump_held: bool,
    is_crouch_toggled: bool,
    is_crouched: bool,
    is_unsettled: bool,
}

impl CoreState {
    /// Refuses what no tick could have left, since a state may come from a file or a packet.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let unit = |what, vector: DVec3| limits::number(what, vector.length(), 0.999_999, 1.000_001);
        limits::point("the position", self.position)?;
        limits::vector("the velocity", self.velocity, 2.0 * limits::SPEED)?;
        limits::vector("the base's velocity", self.frame, 2.0 * limits::SPEED)?;
        limits::vector("the lean", self.lean.as_dvec3(), 2.0)?;
        unit("the length of the up axis", self.up)?;
        unit("the length of the wanted up axis", self.home_up.as_dvec3())?;
        unit("the length of the facing across the up axis", self.forward.cross(self.up))?;
        unit("the length of the facing", self.forward)?;
        limits::number("the radius", self.radius, 0.001, 1001.0)?;
        limits::number("the height", self.height, 2.0 * self.radius - 1e-9, 10_001.0)?;
        for scale in [self.speed_scale, self.gravity_scale] {
            limits::number("a scale", scale.into(), 0.0, 1e3)?;
        }
        for scale in [self.radius_scale, self.height_scale] {
            limits::number("the capsule's scale", scale.into(), 0.099, 10.0)?;
        }
        if let Some(footing) = self.footing {
            unit("the length of the ground's normal", footing.normal)?;
            unit("the length of the tread's normal", footing.tread.as_dvec3())?;
            limits::vector("the offset of the ground", footing.offset.as_dvec3(), 1e4)?;
        }
        if !self.timers.is_sound() || !self.volumes.is_sorted() {
            return Err(Error::invalid("a timer or the list of volumes", "is out of range"));
        }
        self.moves().try_for_each(LayeredMove::check)
    }
}
