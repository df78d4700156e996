//! The whole route onto a ledge: back from under any lip, up, over, and down onto a floor.
//!
//! 1. Find the face that is to be climbed.
//! 2. Try the bottom of the capsule over it at several heights, lowest first, and look for a floor behind each opening.
//! 3. Check that the whole capsule can make that route, standing or else crouched.
//! 4. Rehearse it. Those checks leave out the skin, and only the move itself shows that it ends on its feet.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::tolerances::{ARRIVED, IN_TOUCH, LEANING_BACK, SKIN};
use crate::{BodyId, Capsule, Motor, math};

/// The feet pass this many metres above the ledge.
pub(super) const CLEARANCE: f64 = 0.02;
/// The face is tried for an opening at this many heights.
const TRIES: u32 = 8;
/// A rehearsal is played tick by tick, unless the route would take more ticks than this.
const MOST_TICKS: f64 = 512.0;

/// A way onto a ledge that is free from end to end.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub ledge: BodyId,
    /// Where the feet end the move over, straight above the floor.
    pub target: DVec3,
    /// The point of the floor that is stood on, and the direction in which it pushes.
    pub point: DVec3,
    pub normal: DVec3,
    /// Whether there is room only to crouch.
    pub is_low: bool,
}

/// What is to be climbed.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// The level direction into it.
    pub inward: DVec3,
    /// The metres to it from the capsule's axis.
    pub distance: f64,
}

/// The route onto a ledge along `direction`, whose top is within `heights` metres above the feet.
pub(super) fn route_ahead(motor: &mut Motor<'_>, direction: DVec3, heights: RangeInclusive<f64>) -> Option<Route> {
    let mantle = &motor.config().mantle;
    let (feet, up, radius, height) = (motor.position(), motor.up(), motor.state().radius(), motor.state().height());
    // Hands reach a slab that is above the head, so the second try is as tall as the highest ledge.
    let arms = free_length(motor, motor.state().capsule(), up, (heights.end() + radius - height).max(0.0));
    let mut tried = f64::INFINITY;
    [height, height + arms].into_iter().find_map(|height| {
        // In a corner, the thinner probe meets the wall that it faces before the one that it rubs.
        let wall = motor.cast_capsule(probe(motor, feet, height), direction * (mantle.reach.max(CLEARANCE) + SKIN))?;
        let inward = -math::across(wall.normal, up).try_normalize()?;
        let is_new = std::mem::replace(&mut tried, wall.distance) > wall.distance + IN_TOUCH;
        let is_faced = inward.dot(direction) >= math::sin_cos(mantle.max_angle).1;
        if !is_new || !is_faced || wall.is_character || motor.is_walkable(wall.normal) {
            return None;
        }
        let route = route_over(motor, Face { inward, distance: (wall.point - feet).dot(inward) }, heights.clone())?;
        let leaves_steps_to_walking = *heights.start() > motor.config().step_height;
        (!leaves_steps_to_walking || !has_stairs_to(motor, &route)).then_some(route)
    })
}

/// Whether treads lead down from a ledge to the feet, each within a step of the last.
fn has_stairs_to(motor: &mut Motor<'_>, route: &Route) -> bool {
    let (feet, up, step) = (motor.position(), motor.up(), motor.config().step_height);
    let (way, top) = (math::across(route.point - feet, up), (route.point - feet).dot(up));
    let lowest = (0..TRIES).rev().fold(top, |level, number| {
        let above = feet + way * (f64::from(number) / f64::from(TRIES)) + up * (level + CLEARANCE);
        let tread = motor.cast_ray(above, up * -(step + 2.0 * CLEARANCE)).filter(|hit| motor.is_walkable(hit.normal));
        tread.map_or(level, |tread| (tread.point - feet).dot(up))
    });
    lowest <= step
}

/// The route over a face, onto a floor that is within `heights` metres above the feet.
pub(super) fn route_over(motor: &mut Motor<'_>, face: Face, heights: RangeInclusive<f64>) -> Option<Route> {
    let route = lowest_route(motor, face, &heights)?;
    // A face that leans back or is bevelled has its edge further in, and that route ends hanging on the edge.
    let distance = (route.point - motor.position()).dot(face.inward);
    let is_short = !motor.is_walkable(route.normal) && distance > face.distance + CLEARANCE;
    is_short.then(|| lowest_route(motor, Face { distance, ..face }, &heights)).flatten().or(Some(route))
}

fn lowest_route(motor: &mut Motor<'_>, face: Face, heights: &RangeInclusive<f64>) -> Option<Route> {
    let (feet, up, radius, inward) = (motor.position(), motor.up(), motor.state().radius(), face.inward);
    // The bottom cap alone finds the opening, so that a window is not missed between two tries.
    let cap = |motor: &Motor<'_>, feet: DVec3| probe(motor, feet, 2.0 * radius);
    let (lowest, wanted) = (heights.start().max(0.0), heights.end() + CLEARANCE);
    let (mut back, mut top) = (0.0, free_length(motor, cap(motor, feet), up, wanted));
    if top < wanted {
        let further = room_behind(motor, inward, 2.0 * radius);
        let higher = free_length(motor, cap(motor, feet - inward * further), up, wanted);
        (back, top) = if higher > top { (further, higher) } else { (back, top) };
    }
    let (edge, whole) = (back + face.distance, back + face.distance + 0.5 * radius);
    let openings = (1..=TRIES).map(|number| lowest + (top - lowest) * f64::from(number) / f64::from(TRIES));
    openings.filter(|&opening| opening > lowest).find_map(|opening| {
        let start = feet - inward * back + up * opening;
        let length = match motor.cast_capsule(cap(motor, start), inward * whole) {
            None => whole,
            // A shelf will do if the middle of the capsule gets over it.
            Some(wall) if !motor.is_walkable(wall.normal) && wall.distance - CLEARANCE >= edge => {
                wall.distance - CLEARANCE
            }
            Some(_) => return None,
        };
        let above = start + inward * length;
        let floor = motor.find_floor(above, opening - heights.start().min(0.0))?;
        let (point, normal) = (floor.contact.point, floor.contact.normal);
        // A wedge between steep things is lost by a millimetre, so the floor must bear the capsule by itself.
        let bears = (floor.feet + up * radius - point).dot(normal) >= radius - IN_TOUCH.min(0.02 * radius);
        let is_underfoot = bears && (point - floor.feet).dot(up) < radius;
        if !heights.contains(&(point - feet).dot(up)) || !is_underfoot || floor.contact.is_character {
            return None;
        }
        // The very rim of a flat foot would stand there, but not for long.
        motor.cast_capsule(cap(motor, floor.feet), up * (-2.0 * CLEARANCE))?;
        // A lip at the edge needs more height than the floor behind it.
        let (snug, crouched) = (((floor.feet - feet).dot(up) + CLEARANCE).max(0.0), motor.crouch_height());
        let (over, standing) = (inward * (length - back), motor.state().height().max(crouched));
        let ways = [(snug, standing), (opening, standing), (snug, crouched), (opening, crouched)];
        let (rise, height) = ways.into_iter().find(|&(rise, height)| {
            retreat(motor, inward, rise, height).is_some_and(|retreat| {
                motor.cast_capsule(probe(motor, feet + retreat + up * rise, height), over - retreat).is_none()
            }) && arrives(motor, feet + up * rise + over, height)
        })?;
        let is_low = height < motor.standing_height();
        Some(Route { ledge: floor.contact.body, target: feet + up * rise + over, point, normal, is_low })
    })
}

/// Whether a character of this height who [followed](follow) a route would end standing under its target.
fn arrives(motor: &mut Motor<'_>, target: DVec3, height: f64) -> bool {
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
fn retreat(motor: &mut Motor<'_>, inward: DVec3, rise: f64, height: f64) -> Option<DVec3> {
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

fn room_behind(motor: &mut Motor<'_>, inward: DVec3, height: f64) -> f64 {
    free_length(motor, probe(motor, motor.position(), height), -inward, 1.5 * motor.state().radius())
}

/// The capsule less its skin, so that a wall which it touches, and which is a little out of plumb, is not in its way.
fn probe(motor: &Motor<'_>, feet: DVec3, height: f64) -> Capsule {
    let (up, radius) = (motor.up(), motor.state().radius());
    let skin = SKIN.min(0.5 * radius);
    motor.state().shape().standing(feet + up * skin, up, radius - skin, height - 2.0 * skin)
}

fn free_length(motor: &mut Motor<'_>, capsule: Capsule, direction: DVec3, most: f64) -> f64 {
    motor.cast_capsule(capsule, direction * most).map_or(most, |hit| hit.distance)
}
