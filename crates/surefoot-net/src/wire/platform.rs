//! What is sent of a replicated body.

use serde::{Deserialize, Serialize};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{BodyId, BodyView, Pose, limits, math};

/// Where a body that is not scripted was at the end of a tick, and how it moved in that tick, in its own axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlatformPose {
    pub id: BodyId,
    pub pose: Pose,
    travel: Vec3,
    /// An axis, scaled to degrees.
    turn: Vec3,
    /// Counts its jumps.
    pub cuts: u8,
}

impl PlatformPose {
    pub fn of(view: &BodyView<'_>, cuts: u8) -> Self {
        let (mut travel, mut turn) = (DVec3::ZERO, DVec3::ZERO);
        if view.moves() {
            let step = view.start.inverse() * view.end;
            let rotation = if step.rotation.w < 0.0 { -step.rotation } else { step.rotation };
            turn = rotation.xyz().normalize_or_zero() * 2.0 * math::atan2(rotation.xyz().length(), rotation.w);
            travel = step.position;
        }
        Self { id: view.id, pose: view.end, travel: travel.as_vec3(), turn: turn.as_vec3(), cuts }
    }

    /// Where it is a tick after `pose`, if it keeps its speed and its rudder.
    pub fn carry_on(&self, pose: Pose) -> Pose {
        if self.travel == Vec3::ZERO && self.turn == Vec3::ZERO {
            return pose;
        }
        let next = pose * Pose::new(self.travel.as_dvec3(), math::turn_by(self.turn.as_dvec3()));
        let position = next.position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
        Pose::new(position, next.rotation.normalize())
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_near = self.pose.position.abs().cmple(DVec3::splat(limits::COORDINATE)).all();
        let is_unit = (self.pose.rotation.length_squared() - 1.0).abs() < 1e-6;
        is_near && is_unit && self.travel.is_finite() && self.turn.abs().cmple(Vec3::splat(360.0)).all()
    }
}
