//! Following a route onto a ledge: back from under any lip, up, over, and down onto a floor.

use glam::DVec3;

use crate::tolerances::{ARRIVED, LEANING_BACK, SKIN};
use crate::{Capsule, Motor, math};

/// The feet pass this many metres above the ledge.
pub(super) const CLEARANCE: f64 = 0.02;
/// A rehearsal is played tick by tick, unless the route would take more ticks than this.
const MOST_TICKS: f64 = 512.0;

/// Whether a character of this height who [followed](follow) a route would end standing under its target.
pub(super) fn arrives(motor: &mut Motor<'_>, target: DVec3, height: f64) -> bool {
    let longest = 2.0 * (target.distance(motor.position()) + motor.standing_height());
    let stride = (motor.config().mantle.speed * motor.tick().dt()).max(longest / MOST_TICKS);
    motor.rehearse(height, |motor| {
        motor.state().height() >= height
            && (0..=(longest / stride) as u32 + 1).any(|_| follow(motor, target, stride).is_some())
            && motor.state().is_grounded()
            && math::across(target - motor.position(), motor.up()).length() < 0.5 * motor.state().radius()
    })
}

/// Goes up to `budget` metres along the route to `target`. If the route ends, it gives the metres that are to spare.
pub(super) fn follow(motor: &mut Motor<'_>, target: DVec3, mut budget: f64) -> Option<f64> {
    let (up, speed, way) = (motor.up(), motor.config().mantle.speed, target - motor.position());
    let (over, height) = (math::across(way, up), motor.state().height());
    // Once it is over the ledge, the only way left is down.
    let rise = if over.length() > CLEARANCE { way.dot(up) } else { 0.0 };
    let back = (rise > CLEARANCE).then(|| retreat(motor, over.normalize(), rise, height)).flatten().unwrap_or_default();
    let mut is_blocked = false;
    let legs = [back.normalize_and_length(), (up, rise), (over - back).normalize_and_length()];
    for (leg, (direction, distance)) in legs.into_iter().enumerate() {
        if distance < ARRIVED {
            continue;
        }
        let (from, length) = (motor.position(), budget.min(distance));
        motor.set_velocity(direction * speed);
        motor.slide_along(direction * length);
        // The route was found without the skin, so a leg may end a little early. The next then goes on from there.
        is_blocked = (motor.position() - from).dot(direction) < 0.25 * length - ARRIVED;
        // An overhang that presses the last leg down would send it back to the first, for ever.
        let (sunk, below) = ((from - motor.position()).dot(up), (target - motor.position()).dot(up));
        is_blocked |= leg == 2 && sunk > if below > CLEARANCE { ARRIVED } else { LEANING_BACK * length };
        if is_blocked && distance > 2.0 * CLEARANCE && direction == up {
            break;
        }
        if !is_blocked && length < distance {
            return None;
        }
        budget -= if is_blocked { 0.0 } else { length };
    }
    motor.set_velocity(DVec3::ZERO);
    let (is_short, furthest) = (is_blocked && over.length() > CLEARANCE, 2.0 * motor.standing_height());
    if motor.snap_to_floor(budget + 2.0 * CLEARANCE) || is_short || motor.sweep(up * -furthest).is_none() {
        return Some(budget);
    }
    motor.set_velocity(up * -speed);
    motor.safe_move(up * -budget)?;
    motor.set_velocity(DVec3::ZERO);
    motor.snap_to_floor(2.0 * CLEARANCE);
    Some(0.0)
}

/// The shortest move away from a face after which a capsule of this height is free to rise, if there is one.
pub(super) fn retreat(motor: &mut Motor<'_>, inward: DVec3, rise: f64, height: f64) -> Option<DVec3> {
    let (feet, up, radius) = (motor.position(), motor.up(), motor.state().radius());
    if motor.cast_capsule(probe(motor, feet, height), up * rise).is_none() {
        return Some(DVec3::ZERO);
    }
    let back = room_behind(motor, inward, height);
    let behind = feet - inward * back;
    if motor.cast_capsule(probe(motor, behind, height), up * rise).is_some() {
        return None;
    }
    let spare = free_length(motor, motor.state().shape().standing(behind, up, radius, height + rise), inward, back);
    Some(inward * (spare - back))
}

pub(super) fn room_behind(motor: &mut Motor<'_>, inward: DVec3, height: f64) -> f64 {
    free_length(motor, probe(motor, motor.position(), height), -inward, 1.5 * motor.state().radius())
}

/// The capsule less its skin, so that a wall which it touches, and which is a little out of plumb, is not in its way.
pub(super) fn probe(motor: &Motor<'_>, feet: DVec3, height: f64) -> Capsule {
    let (up, radius) = (motor.up(), motor.state().radius());
    let skin = SKIN.min(0.5 * radius);
    motor.state().shape().standing(feet + up * skin, up, radius - skin, height - 2.0 * skin)
}

pub(super) fn free_length(motor: &mut Motor<'_>, capsule: Capsule, direction: DVec3, most: f64) -> f64 {
    motor.cast_capsule(capsule, direction * most).map_or(most, |hit| hit.distance)
}
