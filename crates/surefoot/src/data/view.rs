//! Helpers for drawing. They never change the simulation.

use glam::{DQuat, DVec3};

use super::{Outcome, Placement};
use crate::geometry::{Pose, math};
use crate::tolerances::SHARP_TURN;
use crate::world::{BodyId, within_tick};

/// How fast a view follows a sharp turn of the up axis, in degrees a second.
const ROLL_RATE: f64 = 240.0;

/// A point that stays fixed to a character's base: a planted foot, or a camera's pivot.
///
/// Call [`follow`](Self::follow) after every tick. It goes with belts too, and stays put in the world on a tick when
/// its body does not carry the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    body: Option<BodyId>,
    local: DVec3,
    start: Pose,
    end: Pose,
}

impl Anchor {
    /// Fixes a world `point` to `base`, which is usually the character's [base](crate::CoreState::base).
    pub fn new(point: impl Into<DVec3>, base: Option<BodyId>) -> Self {
        Self { body: base, local: point.into(), start: Pose::IDENTITY, end: Pose::IDENTITY }
    }

    /// Moves the point as its base moved in a tick.
    pub fn follow(&mut self, outcome: &Outcome) {
        match outcome.base_motion().filter(|motion| Some(motion.body) == self.body) {
            Some(motion) => {
                // Rewritten only when the base's poses do not join up, so that rounding cannot build up.
                if motion.start != self.end {
                    self.local = motion.start.point_to_local(self.point());
                }
                (self.start, self.end) = (motion.start, motion.end);
            }
            None => self.start = self.end,
        }
    }

    /// Where the point is at the end of the tick.
    pub fn point(&self) -> DVec3 {
        self.end.point_to_world(self.local)
    }

    /// Where to draw it a `fraction` of the way through the tick.
    pub fn interpolate(&self, fraction: f64) -> DVec3 {
        self.start.lerp(&self.end, within_tick(fraction)).point_to_world(self.local)
    }

    /// The body that it is fixed to.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }
}

/// Takes the jolt out of steps, crouching and turns of the up axis for a camera.
///
/// Call [`follow`](Self::follow) after every tick, and put the eye [`eye_height`](Self::eye_height) above the
/// feet of its [`placement`](Self::placement). Slopes, jumps and lifts are not delayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewSmoother {
    half_life: f64,
    /// How far the eye is above its true place, at the start and the end of the tick.
    offset: [f64; 2],
    height: [f64; 2],
    /// The turn from the capsule to the view, at the start and the end of the tick.
    lag: [DQuat; 2],
}

impl Default for ViewSmoother {
    fn default() -> Self {
        Self::new(0.05)
    }
}

impl ViewSmoother {
    /// A jolt halves every `half_life` seconds. With 0 or NaN nothing is smoothed. The default is 0.05.
    pub fn new(half_life: f64) -> Self {
        Self { half_life, offset: [0.0; 2], height: [0.0; 2], lag: [DQuat::IDENTITY; 2] }
    }

    /// Takes in a tick of `dt` seconds.
    pub fn follow(&mut self, outcome: &Outcome, dt: f64) {
        self.height = [outcome.from.height, outcome.to.height];
        let jolt = outcome.stepped() + self.height[1] - self.height[0];
        let halvings = if self.half_life > 0.0 && (0.0..f64::INFINITY).contains(&dt) {
            dt / self.half_life
        } else {
            f64::INFINITY
        };
        let kept = math::exp(-std::f64::consts::LN_2 * halvings);
        let most = self.height[0].max(self.height[1]);
        self.offset = [self.offset[1], ((self.offset[1] - jolt) * kept).clamp(-most, most)];

        let (Outcome { from, to, .. }, before) = (outcome, self.lag[1]);
        let is_sharp = from.up.dot(to.up) < SHARP_TURN;
        let lag = if is_sharp { before * from.rotation() * to.rotation().conjugate() } else { before };
        let degrees = 2.0 * math::atan2(lag.xyz().length(), lag.w.abs());
        let share = if halvings.is_finite() && degrees > ROLL_RATE * dt { ROLL_RATE * dt / degrees } else { 1.0 };
        self.lag = [before, Pose::new(DVec3::ZERO, lag).lerp(&Pose::IDENTITY, share).rotation];
    }

    /// Where to put the view a `fraction` of the way through the tick that was last followed. It is
    /// [`Outcome::interpolate`], but for a sharp turn of the up axis, which it follows about the capsule's middle at 240° a
    /// second.
    pub fn placement(&self, outcome: &Outcome, fraction: f64) -> Placement {
        let placement = outcome.interpolate(fraction);
        if self.lag == [DQuat::IDENTITY; 2] {
            return placement;
        }
        let middle =
            |end: &Placement, lag: DQuat| Pose::new(end.position + end.up * (0.5 * end.height), lag * end.rotation());
        let pose = middle(&outcome.from, self.lag[0]).lerp(&middle(&outcome.to, self.lag[1]), within_tick(fraction));
        let (forward, up) = (pose.rotation * DVec3::NEG_Z, pose.rotation * DVec3::Y);
        Placement { position: pose.position - up * (0.5 * placement.height), forward, up, ..placement }
    }

    /// The smoothed height of the capsule's top above the feet, in metres, a `fraction` of the way through the tick.
    pub fn eye_height(&self, fraction: f64) -> f64 {
        let [from, to] = [0, 1].map(|end| self.height[end] + self.offset[end]);
        from + (to - from) * within_tick(fraction)
    }
}
