//! Playing root motion and layered moves.

use glam::DVec3;

use super::controls::from_facing;
use crate::character::{Course, Event, Finish, LayeredMove};
use crate::geometry::math;
use crate::limits;
use crate::modes::{Context, Game, Traits};
use crate::motor::Motor;
use crate::world::BodyId;

/// A move with no more than this many seconds left is over. Its clock is an f32.
const OVER: f64 = 1e-5;

#[inline]
pub(super) fn is_overridden<G: Game>(context: &Context<'_, G>) -> bool {
    context.input.root_motion().is_some() || context.motor.state().moves().any(|layered| !layered.is_additive)
}

/// Moves by the root motion or the first override, lets the other overrides age, and gives the seconds used.
pub(super) fn play_override<G: Game>(context: &mut Context<'_, G>, traits: Traits) -> f64 {
    let (root_motion, motor) = (context.input.root_motion(), &mut context.motor);
    let (dt, moves) = (motor.dt(), motor.state().moves);
    let overrides = || {
        moves
            .iter()
            .enumerate()
            .filter_map(|(slot, layered)| Some((slot, layered.filter(|layered| !layered.is_additive)?)))
    };
    let first = overrides().max_by_key(|(_, layered)| layered.priority).filter(|_| root_motion.is_none());
    let mut used = dt;
    if let Some(local) = root_motion {
        travel(motor, from_facing(motor, local) / dt, dt, traits, traits.has_gravity && local.y == 0.0);
    }
    for (slot, layered) in overrides() {
        let (time, is_first) = (dt.min(layered.time_left()), first.is_some_and(|(first, _)| first == slot));
        let velocity = velocity_of(motor, &layered, time);
        if is_first {
            used = if velocity.is_some() { time } else { 0.0 };
            velocity.into_iter().for_each(|velocity| travel(motor, velocity, time, traits, layered.has_gravity));
        }
        if age(motor, slot, time, velocity.is_none()) && is_first {
            let kept = if layered.has_gravity { motor.up() * motor.velocity().dot(motor.up()) } else { DVec3::ZERO };
            leave_behind(motor, layered.finish(), kept, motor.velocity() - kept);
        }
    }
    drop_finished(motor);
    used
}

/// Makes the additive moves' displacement as a move of its own, so that it never enters the velocity.
pub(super) fn play_additive(motor: &mut Motor<'_>, traits: Traits) {
    let mut displacement = DVec3::ZERO;
    for (slot, layered) in motor.state().moves.into_iter().enumerate() {
        let Some(layered) = layered.filter(|layered| layered.is_additive) else { continue };
        let time = motor.dt().min(layered.time_left());
        let velocity = velocity_of(motor, &layered, time);
        displacement += velocity.unwrap_or_default() * time;
        if age(motor, slot, time, velocity.is_none()) {
            leave_behind(motor, layered.finish(), motor.velocity(), velocity.unwrap_or_default());
        }
    }
    drop_finished(motor);
    if displacement == DVec3::ZERO {
        return;
    }
    if !traits.collides {
        motor.pass_through(displacement);
    } else if motor.state().is_grounded() && displacement.dot(motor.up()) <= 1e-9 {
        let walked = motor.walk(displacement).fraction;
        if !motor.state().is_grounded() {
            motor.slide_along(displacement * (1.0 - walked));
        }
    } else {
        motor.leave_ground();
        motor.slide_along(displacement);
    }
}

fn travel(motor: &mut Motor<'_>, velocity: DVec3, dt: f64, traits: Traits, has_gravity: bool) {
    if !traits.collides {
        motor.set_velocity(velocity);
        motor.pass_through(velocity * dt);
    } else if !traits.has_gravity {
        motor.set_velocity(velocity);
        motor.slide_along(velocity * dt);
    } else {
        move_at(motor, velocity, dt, has_gravity);
    }
}

/// Walks where there is ground and the velocity does not rise, and flies otherwise. With gravity, the velocity gives
/// only the part across the up axis.
pub(super) fn move_at(motor: &mut Motor<'_>, velocity: DVec3, mut dt: f64, has_gravity: bool) {
    let up = motor.up();
    let (level, rise) =
        (math::across(velocity, up), if has_gravity { motor.velocity().dot(up) } else { velocity.dot(up) });
    let rises = !has_gravity && rise > 1e-6;
    motor.set_velocity(level + up * rise);
    // Off a ledge and onto the ground below, or the other way round, is as much as one tick needs.
    for _ in 0..3 {
        let level = math::across(motor.velocity(), up);
        let moved = if motor.state().is_grounded() && !rises {
            motor.set_velocity(level);
            motor.walk(level * dt)
        } else {
            let gravity = if has_gravity { motor.gravity() } else { 0.0 };
            motor.fall(motor.velocity() - up * (gravity * dt), dt)
        };
        dt *= 1.0 - moved.fraction;
        if dt < limits::LEAST_TIME_STEP {
            return;
        }
    }
}

/// The mean velocity over the next `time` seconds, or `None` if the move's target is gone.
fn velocity_of(motor: &Motor<'_>, layered: &LayeredMove, time: f64) -> Option<DVec3> {
    let (feet, up, duration) = (motor.position(), motor.up(), f64::from(layered.duration));
    let time_left = layered.time_left().max(OVER);
    Some(match layered.course {
        Course::Constant { velocity } => velocity.as_dvec3(),
        Course::Radial { centre, speed } => {
            let (direction, distance) = (feet + up * (0.5 * motor.state().height()) - centre).normalize_and_length();
            direction * f64::from(speed).max(-distance / time.max(OVER))
        }
        Course::To { target, body: BodyId::ANONYMOUS } => (target - feet) / time_left,
        Course::To { target, body } => {
            (motor.body(body).filter(|view| !view.is_cut)?.end.point_to_world(target) - feet) / time_left
        }
        Course::Arc { travel, height } => {
            let share = (f64::from(layered.elapsed) + 0.5 * time) / duration;
            (travel.as_dvec3() + up * (4.0 * f64::from(height) * (1.0 - 2.0 * share))) / duration
        }
    })
}

/// Says whether the move is now over.
fn age(motor: &mut Motor<'_>, slot: usize, time: f64, is_cancelled: bool) -> bool {
    let Some(layered) = &mut motor.state_mut().moves[slot] else { return false };
    let is_over = is_cancelled || layered.time_left() - time <= OVER;
    // Late in a very long move, a short tick is less than the clock can show.
    let later = (layered.elapsed + time as f32).max(layered.elapsed.next_up());
    layered.elapsed = if is_over { layered.duration } else { later.min(layered.duration) };
    let (tag, is_over) = (layered.tag(), layered.elapsed == layered.duration);
    if is_over {
        motor.emit(Event::MoveFinished { tag });
    }
    is_over
}

fn drop_finished(motor: &mut Motor<'_>) {
    motor.state_mut().retain_moves(|layered| layered.elapsed < layered.duration);
}

/// `own` is the velocity that is the character's whatever the move leaves, and `last` is the move's.
fn leave_behind(motor: &mut Motor<'_>, finish: Finish, own: DVec3, last: DVec3) {
    let up = motor.up();
    let velocity = match finish {
        Finish::Discard => own,
        Finish::Keep => own + last,
        Finish::Clamp(most) => {
            let fall = up * (own + last).dot(up).min(0.0);
            (own + last - fall).clamp_length_max(most) + fall
        }
        Finish::Set(velocity) => velocity,
    };
    if (velocity - own).dot(up) > 1e-6 {
        motor.leave_ground();
    }
    motor.set_velocity(velocity);
}
