//! What a climber asks of a ladder: where it is, where it ends, and whether a landing is in reach.

use glam::DVec3;

use super::ledge::{self, Face, Route};
use crate::tolerances::{IN_TOUCH, SKIN};
use crate::{BodyId, BodyView, Capsule, Motor, Volume, math};

/// A landing's edge may be this many metres from the capsule, since a ladder may stand clear of its wall.
pub(super) const REACH: f64 = 0.5;
/// The climber pulls up onto a landing that is this many metres above the middle of the bottom cap.
const PULL_UP: f64 = 0.25;
/// Ground that is more than this many metres beyond a step down is a drop.
const DROP: f64 = 0.1;

/// One ladder volume that the character is in front of.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    pub body: BodyId,
    /// The level direction that it faces.
    pub outward: DVec3,
    /// The direction up it, which leans as it does.
    pub rails: DVec3,
    /// How far the middle of the bottom cap is in front of its back face, in metres.
    pub distance: f64,
    /// How far the capsule is from resting on that face, in metres.
    pub gap: f64,
}

impl Ladder {
    /// The ladder that the character is in: the one that it holds, or else the one most in line with `wish`.
    pub fn at_hand(motor: &Motor<'_>, wish: DVec3) -> Option<Self> {
        Self::meeting(motor, motor.state().capsule(), wish)
    }

    /// The same, with one that ends level with the feet.
    pub fn at_hand_or_foot(motor: &Motor<'_>, wish: DVec3) -> Option<Self> {
        let (up, radius) = (motor.up(), motor.state().radius());
        let lower =
            motor.state().shape().standing(motor.position() - up * radius, up, radius, motor.state().height() + radius);
        Self::meeting(motor, lower, wish)
    }

    fn meeting(motor: &Motor<'_>, capsule: Capsule, wish: DVec3) -> Option<Self> {
        let view = motor.find_volume(capsule, |view, volume| {
            let ladder = (volume == Volume::Ladder).then(|| Self::of(motor, view))??;
            Some(if motor.state().base() == Some(view.id) { -2.0 } else { -wish.dot(ladder.outward).abs() })
        })?;
        Self::of(motor, &view)
    }

    fn of(motor: &Motor<'_>, view: &BodyView<'_>) -> Option<Self> {
        let (up, normal, capsule) = (motor.up(), view.end.rotation * DVec3::Z, motor.state().capsule());
        let from_back = |point: DVec3| view.end.point_to_local(point).z - view.body.shape().bounds().min.z;
        let (outward, distance) = (math::across(normal, up).try_normalize()?, from_back(capsule.low()));
        let gap = distance.min(from_back(capsule.high())) - capsule.grown(SKIN).reach(normal);
        let rails = math::across(up, normal).normalize_or(up);
        (distance >= 0.0).then_some(Self { body: view.id, outward, rails, distance, gap })
    }

    /// Whether climbing by `travel` metres would leave this ladder and every one that continues it.
    pub fn ends_within(&self, motor: &Motor<'_>, travel: f64) -> bool {
        let (feet, state) = (motor.position() + self.rails * (travel + IN_TOUCH), motor.state());
        Self::meeting(motor, state.shape().standing(feet, motor.up(), state.radius(), state.height()), DVec3::ZERO)
            .is_none()
    }

    /// Whether there is a floor under the place of a climber, within `depth` metres below the feet.
    pub fn has_floor(&self, motor: &mut Motor<'_>, depth: f64) -> bool {
        let (up, radius) = (motor.up(), motor.state().radius());
        let origin = motor.position() + up * radius + self.outward * (radius - self.distance).max(0.0);
        motor.cast_ray(origin, up * -(radius + depth)).is_some_and(|hit| motor.is_walkable(hit.surface_normal))
    }

    /// Whether the ladder goes down more than a step from a point that is `height` metres above the feet.
    pub fn drops_from(&self, motor: &mut Motor<'_>, height: f64) -> bool {
        let depth = motor.config().step_height + DROP - height;
        !self.has_floor(motor, depth)
    }

    /// The route onto a landing that is in reach, with the landing's height above the feet in metres.
    pub fn landing(&self, motor: &mut Motor<'_>) -> Option<(Route, f64)> {
        let (feet, up, radius, standing) =
            (motor.position(), motor.up(), motor.state().radius(), motor.standing_height());
        let (inward, travel) = (-self.outward, motor.config().ladder.speed * motor.tick().dt());
        let wall = motor.sweep(inward * REACH).filter(|wall| !wall.is_character);
        let distance = wall.map_or(self.distance, |wall| (wall.point - feet).dot(inward));
        if distance > motor.state().capsule().reach(inward) + REACH {
            return None;
        }
        // Where it can climb no further, it takes any landing that its hands reach.
        let is_roofed = motor.sweep(self.rails * travel).is_some_and(|hit| hit.normal.dot(up) < -0.5);
        let highest = if is_roofed || self.ends_within(motor, travel) { standing } else { radius + PULL_UP + travel };
        let route = ledge::route_over(motor, Face { inward, distance }, -standing..=highest)?;
        let height = (route.point - feet).dot(up);
        // The floor that a free-standing ladder rises from is no landing, and nor is a duct that it passes.
        let is_foot = height <= motor.config().step_height && !self.drops_from(motor, height);
        let is_passed = route.is_low && !is_roofed && !self.ends_within(motor, height + standing);
        (!is_foot && !is_passed).then_some((route, height))
    }
}
