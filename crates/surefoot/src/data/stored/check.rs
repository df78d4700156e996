//! The check that every stored state passes as it is read.

use glam::DVec3;

use crate::data::{CoreState, LayeredMove, WallJump};
use crate::tolerances::{TINY, UNIT_DIRECTION};
use crate::{Error, limits};

impl CoreState {
    /// Refuses what no tick could have left, since a state may come from a file or a packet.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let unit =
            |what, vector: DVec3| limits::number(what, vector.length(), 1.0 - UNIT_DIRECTION, 1.0 + UNIT_DIRECTION);
        limits::point("the position", self.position)?;
        limits::vector("the velocity", self.velocity, 2.0 * limits::SPEED)?;
        limits::vector("the base's velocity", self.base_velocity, 2.0 * limits::SPEED)?;
        limits::vector("the lean", self.lean.as_dvec3(), 2.0)?;
        unit("the length of the up axis", self.up)?;
        unit("the length of the wanted up axis", self.home_up.as_dvec3())?;
        unit("the length of the facing across the up axis", self.forward.cross(self.up))?;
        unit("the length of the facing", self.forward)?;
        limits::number("the radius", self.radius, 0.001, 1001.0)?;
        limits::number("the height", self.height, 2.0 * self.radius - TINY, 10_001.0)?;
        for scale in [self.speed_scale, self.gravity_scale] {
            limits::number("a scale", scale.into(), 0.0, 1e3)?;
        }
        for scale in [self.radius_scale, self.height_scale] {
            limits::number("the capsule's scale", scale.into(), 0.099, 10.0)?;
        }
        if let Some(ground) = self.ground {
            unit("the length of the ground's normal", ground.normal)?;
            unit("the length of the ground's face's normal", ground.surface_normal.as_dvec3())?;
            limits::vector("the offset of the ground", ground.offset.as_dvec3(), 1e4)?;
        }
        limits::number("the distance from the plane", self.off_plane.into(), -limits::COORDINATE, limits::COORDINATE)?;
        if let Some(WallJump { normal, headroom }) = self.wall_jump {
            unit("the length of the last wall's normal", normal.as_dvec3())?;
            limits::number("a wall jump's headroom", headroom.into(), -WallJump::HIGHEST, WallJump::HIGHEST)?;
        }
        if !self.timers.is_sound() || !self.volumes.is_sorted() {
            return Err(Error::invalid("a timer or the list of volumes", "is out of range"));
        }
        self.moves().try_for_each(LayeredMove::check)
    }
}
