//! Finding a ledge that there is a whole route onto.
//!
//! 1. Find the face that is to be climbed.
//! 2. Try the bottom of the capsule over it at several heights, lowest first, and look for a floor behind each opening.
//! 3. Check that the whole capsule can make that route, standing or else crouched.
//! 4. Rehearse it. Those checks leave out the skin, and only the move itself shows that it ends on its feet.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::route::{CLEARANCE, arrives, free_length, probe, retreat, room_behind};
use crate::tolerances::{IN_TOUCH, SKIN};
use crate::{BodyId, Motor, math};

/// The face is tried for an opening at this many heights.
const TRIES: u32 = 8;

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
