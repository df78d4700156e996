//! Playing root motion and layered moves.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::controls::from_facing;
use crate::data::{Course, Event, Finish, LayeredMove};
use crate::geometry::math;
use crate::limits;
use crate::modes::{Context, Game, Traits};
use crate::motor::Motor;
use crate::tolerances::{ALONG_GROUND, RISING, TIMER_SLACK};
use crate::world::BodyId;

#[inline]
pub(super) fn is_overridden<G: Game>(context: &Context<'_, G>) -> bool {
    context.input.root_motion().is_some() || context.motor.state().moves().any(|layered| !layered.is_additive)
}

/// Moves by the root motion or the first override, lets the other overrides age, and gives the seconds used. When an
/// override ends within the tick, the next in rank has the rest of it.
pub(super) fn play_override<G: Game>(context: &mut Context<'_, G>, traits: Traits) -> f64 {
    let (root_motion, motor) = (context.input.root_motion(), &mut context.motor);
    let (dt, mut used) = (motor.dt(), 0.0);
    if let Some(local) = root_motion {
        travel(motor, from_facing(motor, local) / dt, dt, traits, traits.has_gravity && local.y == 0.0);
        used = dt;
    }
    let mut overrides: ArrayVec<_, { limits::LAYERED_MOVES }> =
        motor.state().moves().copied().enumerate().filter(|(_, layered)| !layered.is_additive).collect();
    overrides.sort_unstable_by_key(|&(slot, layered)| Reverse((layered.priority, slot)));
    for (slot, layered) in overrides {
        let until = dt.min(layered.time_left());
        let pace = pace_of(motor, &layered, used, until);
        let has_a_turn = until - used >= limits::LEAST_TIME_STEP;
        if let Some(pace) = pace.filter(|_| has_a_turn) {
            travel(motor, pace.own + pace.of_target, until - used, traits, layered.has_gravity);
            used = until;
        }
        if age(motor, slot, until, pace.is_none()) && has_a_turn {
            let (up, velocity) = (motor.up(), motor.velocity());
            let rest = pace.map_or(DVec3::ZERO, |pace| pace.of_target);
            let kept = if layered.has_gravity { math::across(rest, up) + up * velocity.dot(up) } else { rest };
            leave_behind(motor, layered.finish(), kept, velocity - kept);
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
        let velocity = pace_of(motor, &layered, 0.0, time)
            .map(|pace| pace.own + pace.of_target)
            .map(|velocity| if layered.has_gravity { math::across(velocity, motor.up()) } else { velocity });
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
    } else if keeps_to_ground(motor, displacement) {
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
    motor.set_velocity(level + up * rise);
    // Off a ledge and onto the ground below, or the other way round, is as much as one tick needs.
    for _ in 0..3 {
        let level = math::across(motor.velocity(), up);
        let moved = if motor.state().is_grounded() && (has_gravity || keeps_to_ground(motor, motor.velocity())) {
            motor.set_velocity(level);
            motor.walk(level * dt)
        } else {
            let (gravity, rise) = (if has_gravity { motor.gravity() } else { 0.0 }, motor.velocity().dot(up));
            motor.fall(level + up * (rise - gravity * dt).max(rise.min(-motor.config().air.max_fall_speed)), dt)
        };
        dt *= 1.0 - moved.fraction;
        if dt < limits::LEAST_TIME_STEP {
            return;
        }
    }
}

/// Whether there is ground, and a motion either does not rise or rises no faster than the ground does.
fn keeps_to_ground(motor: &Motor<'_>, motion: DVec3) -> bool {
    let rise_from = |normal: DVec3| motion.dot(normal).min(motion.dot(motor.up()));
    motor.state().ground().is_some_and(|ground| rise_from(ground.surface_normal) <= ALONG_GROUND * motion.length())
}

/// A move's mean velocity over part of a tick, in two parts.
#[derive(Clone, Copy)]
struct Pace {
    own: DVec3,
    /// What it takes to keep up with a moving target. A move that ends at rest ends at this.
    of_target: DVec3,
}

/// The pace between two times, in seconds from the start of the tick, or `None` if the move's target is gone.
fn pace_of(motor: &Motor<'_>, layered: &LayeredMove, from: f64, until: f64) -> Option<Pace> {
    let (feet, up, duration) = (motor.position(), motor.up(), f64::from(layered.duration));
    let (time_left, mut of_target) = ((layered.time_left() - from).max(TIMER_SLACK), DVec3::ZERO);
    let own = match layered.course {
        Course::Constant { velocity } => velocity.as_dvec3(),
        Course::Radial { centre, speed } => {
            let (direction, distance) = (feet + up * (0.5 * motor.state().height()) - centre).normalize_and_length();
            direction * f64::from(speed).max(-distance / (until - from).max(TIMER_SLACK))
        }
        Course::To { target, body: BodyId::ANONYMOUS } => (target - feet) / time_left,
        Course::To { target, body } => {
            let point = motor.body(body).filter(|view| !view.is_cut)?.end.point_to_world(target);
            of_target = motor.velocity_of(body, point);
            (point - of_target * (motor.dt() - from) - feet) / time_left
        }
        Course::Arc { travel, height } => {
            let share = (f64::from(layered.elapsed) + from.midpoint(until)) / duration;
            (travel.as_dvec3() + up * (4.0 * f64::from(height) * (1.0 - 2.0 * share))) / duration
        }
    };
    Some(Pace { own, of_target })
}

/// Says whether the move is now over.
fn age(motor: &mut Motor<'_>, slot: usize, time: f64, is_cancelled: bool) -> bool {
    let Some(layered) = &mut motor.state_mut().moves[slot] else { return false };
    let is_over = is_cancelled || layered.time_left() - time <= TIMER_SLACK;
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
    if (velocity - own).dot(up) > RISING && !keeps_to_ground(motor, velocity) {
        motor.leave_ground();
    }
    motor.set_velocity(velocity);
    motor.state_mut().end_jump_if_launched(own);
}
