//! Timed moves that run on top of whatever mode is active.

use glam::{DQuat, DVec3, Vec3};

use crate::tolerances::{HOMING_SPEED, SHORTEST_MOVE};
use crate::world::BodyId;
use crate::{Error, limits};

/// A velocity left behind is kept in steps of this many metres a second.
const LEFT_STEP: f64 = 1.0 / 64.0;

/// The velocity that a layered move leaves behind, relative to the base.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finish {
    /// None of its own: after an override the character is at rest, and after an additive move it is as it was.
    Discard,
    /// Its last velocity. An additive move adds it, once.
    Keep,
    /// As `Keep`, but no faster than this many m/s. A fall is not slowed.
    Clamp(f64),
    /// This velocity, rounded to 1/64 m/s and at most 511 m/s along each axis.
    Set(DVec3),
}

/// A [`Finish`] in steps of `LEFT_STEP`, which keeps the state small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PackedFinish {
    Discard,
    Keep,
    Clamp(u16),
    Set([i16; 3]),
}

/// Where a layered move goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Course {
    Constant {
        velocity: Vec3,
    },
    Radial {
        centre: DVec3,
        speed: f32,
    },
    /// The target is in the world's frame when the body is anonymous.
    To {
        target: DVec3,
        body: BodyId,
    },
    Arc {
        travel: Vec3,
        height: f32,
    },
}

/// A timed move, such as a knockback or a leap. Start one with [`CoreState::add_move`](crate::CoreState::add_move).
///
/// By default it overrides: the one with the highest priority, or the newest of those, moves the character in place
/// of its mode. [Additive](Self::additive) ones all move it as well, and never enter its stored velocity. Either kind
/// collides, rides platforms and is saved with the state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias = "RootMotionSource")]
pub struct LayeredMove {
    pub(crate) course: Course,
    pub(crate) duration: f32,
    pub(crate) elapsed: f32,
    pub(super) finish: PackedFinish,
    pub(crate) priority: i8,
    pub(super) tag: u8,
    pub(crate) is_additive: bool,
    pub(crate) has_gravity: bool,
}

impl LayeredMove {
    /// Moves at `velocity` m/s for `duration` seconds. The direction turns with the base.
    pub fn constant(velocity: impl Into<DVec3>, duration: f64) -> Self {
        Self::new(Course::Constant { velocity: velocity.into().as_vec3() }, duration)
    }

    /// Moves the capsule's middle away from `centre` at `speed` m/s, or toward it if that is negative.
    pub fn radial(centre: impl Into<DVec3>, speed: f64, duration: f64) -> Self {
        Self::new(Course::Radial { centre: centre.into(), speed: speed as f32 }, duration)
    }

    /// Brings the feet to a point in the world when `duration` seconds are up.
    pub fn to_point(target: impl Into<DVec3>, duration: f64) -> Self {
        Self::to_point_on(BodyId::ANONYMOUS, target, duration)
    }

    /// Brings the feet to a point in a body's frame, and by default leaves the character at rest relative to that point.
    /// The move ends early if the body is removed or jumps.
    pub fn to_point_on(body: impl Into<BodyId>, target: impl Into<DVec3>, duration: f64) -> Self {
        Self::new(Course::To { target: target.into(), body: body.into() }, duration)
    }

    /// Leaps by `travel` metres along a parabola that peaks `height` metres above the straight line. It keeps its last
    /// velocity.
    pub fn jump_arc(travel: impl Into<DVec3>, height: f64, duration: f64) -> Self {
        Self::new(Course::Arc { travel: travel.into().as_vec3(), height: height as f32 }, duration)
            .finishing(Finish::Keep)
    }

    /// Adds to the character's own movement instead of replacing it.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Makes it act only across the up axis, so that the character keeps to the ground or falls.
    pub fn with_gravity(self) -> Self {
        Self { has_gravity: true, ..self }
    }

    /// Sets its rank among overrides. The default is 0, and root motion outranks them all.
    pub fn with_priority(self, priority: i8) -> Self {
        Self { priority, ..self }
    }

    /// Gives it a number, to cancel it by and to know its [`Event::MoveFinished`](crate::Event::MoveFinished).
    pub fn with_tag(self, tag: u8) -> Self {
        Self { tag, ..self }
    }

    /// Says what velocity it leaves behind. The default is [`Finish::Discard`]. NaN counts as 0.
    pub fn finishing(self, finish: Finish) -> Self {
        let finish = match finish {
            Finish::Discard => PackedFinish::Discard,
            Finish::Keep => PackedFinish::Keep,
            Finish::Clamp(speed) => PackedFinish::Clamp(libm::round(speed / LEFT_STEP) as u16),
            Finish::Set(velocity) => {
                PackedFinish::Set(velocity.to_array().map(|part| libm::round(part / LEFT_STEP) as i16))
            }
        };
        Self { finish, ..self }
    }

    /// Its tag.
    pub fn tag(&self) -> u8 {
        self.tag
    }

    /// The seconds that it has left.
    pub fn time_left(&self) -> f64 {
        f64::from(self.duration) - f64::from(self.elapsed)
    }

    /// What velocity it leaves behind.
    pub fn finish(&self) -> Finish {
        match self.finish {
            PackedFinish::Discard => Finish::Discard,
            PackedFinish::Keep => Finish::Keep,
            PackedFinish::Clamp(steps) => Finish::Clamp(f64::from(steps) * LEFT_STEP),
            PackedFinish::Set(steps) => Finish::Set(DVec3::from(steps.map(f64::from)) * LEFT_STEP),
        }
    }

    fn new(course: Course, duration: f64) -> Self {
        let (duration, finish) = (duration as f32, PackedFinish::Discard);
        Self { course, duration, elapsed: 0.0, finish, priority: 0, tag: 0, is_additive: false, has_gravity: false }
    }

    /// About how fast it may move a character that is at `feet`, in m/s.
    pub(crate) fn top_speed(&self, feet: DVec3) -> f64 {
        match self.course {
            Course::Constant { velocity } => velocity.length().into(),
            Course::Radial { speed, .. } => speed.abs().into(),
            Course::To { target, body: BodyId::ANONYMOUS } => {
                target.distance(feet) / self.time_left().max(SHORTEST_MOVE)
            }
            // The target is in a frame that is not known here.
            Course::To { .. } => HOMING_SPEED,
            Course::Arc { travel, height } => ((travel.length() + 4.0 * height.abs()) / self.duration).into(),
        }
    }

    /// Moves the point that it aims at or from, if that is in the world's frame.
    pub(crate) fn move_target(&mut self, to_place: impl Fn(DVec3) -> DVec3) {
        if let Course::Radial { centre: point, .. } | Course::To { target: point, body: BodyId::ANONYMOUS } =
            &mut self.course
        {
            let most = DVec3::splat(limits::COORDINATE);
            *point = to_place(*point).clamp(-most, most);
        }
    }

    pub(crate) fn turn(&mut self, turn: DQuat) {
        if let Course::Constant { velocity: vector } | Course::Arc { travel: vector, .. } = &mut self.course {
            *vector = (turn * vector.as_dvec3()).as_vec3();
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        limits::number("a move's duration", self.duration.into(), SHORTEST_MOVE, 1e4)?;
        limits::number("a move's elapsed time", self.elapsed.into(), 0.0, self.duration.into())?;
        let (vector, number) = match self.course {
            Course::Constant { velocity } => (velocity.as_dvec3(), 0.0),
            Course::Radial { centre, speed } => (centre, speed),
            Course::To { target, .. } => (target, 0.0),
            Course::Arc { travel, height } => (travel.as_dvec3(), height),
        };
        limits::point("a move's velocity or point", vector)?;
        limits::number("a move's speed or height", number.into(), -limits::SPEED, limits::SPEED).map(drop)
    }
}
