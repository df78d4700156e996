//! The limits past which input is refused or a tick is cut short.

use glam::DVec3;

use crate::Error;

/// The furthest that anything may lie from the origin along an axis, in metres.
pub const COORDINATE: f64 = 1e9;
/// The highest speed, in metres a second. A character's velocity is clamped to it.
pub const SPEED: f64 = 1e5;
/// The longest time step, in seconds. A longer one is cut short.
pub const TIME_STEP: f64 = 1.0;
/// A time step shorter than this, in seconds, changes nothing.
pub const LEAST_TIME_STEP: f64 = 1e-6;
/// The longest single move or probe of a character, in metres. A longer one is cut short.
pub const MOVE: f64 = 500.0;
/// How many parts a tick is split into for a fast pusher. Each part covers a third of the capsule's radius.
pub const PUSH_STEPS: u32 = 64;
/// How often the mode may change in one tick.
pub const MODE_SWITCHES: u32 = 8;
/// How many layered moves a character runs at once.
pub const LAYERED_MOVES: usize = 3;
const _: () = assert!(LAYERED_MOVES == 3, "`Error::TooManyLayeredMoves` gives this number");
/// How many volumes, of all kinds, a character is listed in, and gets events for, at once. It enters another when it
/// leaves one. Water, ladders and up axes act whether or not they are listed.
pub const VOLUMES: usize = 12;
/// How many other characters one is kept apart from in a tick. With more in reach, the nearest count.
pub const NEIGHBOURS: usize = 64;
/// How many triangles one shape may have.
pub const TRIANGLES: usize = 50_000_000;
/// How many points a convex hull may be built from.
pub const HULL_POINTS: usize = 100_000;
/// How long a chain of parent bodies may be.
pub const PARENT_DEPTH: usize = 32;

pub(crate) fn number(what: &'static str, value: f64, least: f64, most: f64) -> Result<f64, Error> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::invalid(what, format!("is {value}, but must be from {least} to {most}")))
    }
}

pub(crate) fn vector(what: &'static str, value: DVec3, most: f64) -> Result<DVec3, Error> {
    if is_within(value, most) {
        Ok(value)
    } else {
        Err(Error::invalid(what, format!("is {value}, but each part must be a number within {most:e} of zero")))
    }
}

pub(crate) fn point(what: &'static str, value: DVec3) -> Result<DVec3, Error> {
    vector(what, value, COORDINATE)
}

pub(crate) fn direction(what: &'static str, value: DVec3) -> Result<DVec3, Error> {
    value.try_normalize().ok_or_else(|| Error::invalid(what, format!("is {value}, which has no direction")))
}

/// False for NaN too.
pub(crate) fn is_within(value: DVec3, most: f64) -> bool {
    value.abs().cmple(DVec3::splat(most)).all()
}
