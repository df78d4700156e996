//! The ways that input and drag change a velocity. They are pure functions, in metres and seconds.

use glam::DVec3;

use crate::config::{Config, Model, Walk};
use crate::geometry::math;
use crate::tolerances::{LEAST_DRAG, LEAST_SPEED};

/// The share of the squared top speed above which the Unreal model brakes.
const OVER_SPEED: f64 = 1.01;

/// A velocity at the end of a time step, and the ground covered during it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// In m/s.
    pub velocity: DVec3,
    /// In metres.
    pub displacement: DVec3,
}

/// Moves `velocity` straight toward `target` at `rate` m/s². The result does not depend on how time is split.
#[inline]
pub fn approach(velocity: DVec3, target: DVec3, rate: f64, dt: f64) -> Motion {
    if velocity == target {
        return Motion { velocity, displacement: velocity * dt };
    }
    let change = target - velocity;
    let needed = change.length();
    if rate * dt >= needed && rate > 0.0 {
        return Motion { velocity: target, displacement: target * dt - change * (0.5 * needed / rate) };
    }
    let end = if needed > 0.0 { velocity + change * (rate * dt / needed) } else { target };
    Motion { velocity: end, displacement: (velocity + end) * (0.5 * dt) }
}

/// A constant `acceleration` against a `drag` per second, solved exactly.
pub fn drag(velocity: DVec3, acceleration: DVec3, drag: f64, dt: f64) -> Motion {
    if drag * dt < LEAST_DRAG {
        let end = velocity + (acceleration - velocity * drag) * dt;
        return Motion { velocity: end, displacement: (velocity + end) * (0.5 * dt) };
    }
    let (terminal, kept) = (acceleration / drag, math::exp(-drag * dt));
    let excess = velocity - terminal;
    Motion { velocity: terminal + excess * kept, displacement: terminal * dt + excess * ((1.0 - kept) / drag) }
}

/// One step on the ground by `walk.model`. `wish` is the move input, up to 1 long, and `grip` scales every rate.
#[inline]
pub fn ground(walk: &Walk, velocity: DVec3, wish: DVec3, top_speed: f64, grip: f64, dt: f64) -> Motion {
    let velocity = match walk.model {
        Model::Linear => {
            let rate = if wish == DVec3::ZERO { walk.braking } else { walk.acceleration };
            return approach(velocity, wish * top_speed, rate * grip, dt);
        }
        Model::Unreal => steer_and_brake(walk, velocity, wish, top_speed, grip * dt),
        Model::Quake => {
            let speed = velocity.length();
            let loss = walk.friction * speed.max(walk.stop_speed) * grip * dt;
            let slowed = if speed > loss { velocity * (1.0 - loss / speed) } else { DVec3::ZERO };
            push_along(
                slowed,
                wish * top_speed,
                f64::INFINITY,
                walk.acceleration / walk.speed.max(LEAST_SPEED) * grip * dt,
            )
        }
    };
    Motion { velocity, displacement: velocity * dt }
}

/// The velocity across the up axis after one step in the air by `air.model`.
#[inline]
pub fn air(config: &Config, velocity: DVec3, wish: DVec3, top_speed: f64, dt: f64) -> DVec3 {
    if wish == DVec3::ZERO {
        return velocity;
    }
    let (air, speed) = (&config.air, velocity.length());
    let gain = air.acceleration * dt * if speed < air.boost_below { air.boost } else { 1.0 };
    match air.model {
        Model::Quake => {
            push_along(velocity, wish * top_speed, air.max_wish_speed, gain / config.walk.speed.max(LEAST_SPEED))
        }
        Model::Linear | Model::Unreal => {
            (velocity + wish * gain).clamp_length_max(speed.max(top_speed * wish.length()))
        }
    }
}

/// Adds up to `share` of the wanted velocity, as far as the speed along it stays within that speed and `cap`.
fn push_along(velocity: DVec3, wanted: DVec3, cap: f64, share: f64) -> DVec3 {
    let (direction, speed) = wanted.normalize_and_length();
    velocity + direction * (speed.min(cap) - velocity.dot(direction)).clamp(0.0, speed * share)
}

fn steer_and_brake(walk: &Walk, velocity: DVec3, wish: DVec3, top_speed: f64, dt: f64) -> DVec3 {
    let (speed, most) = (velocity.length(), top_speed * wish.length());
    let Some(direction) = wish.try_normalize() else { return brake(walk, velocity, dt) };
    let velocity = if speed * speed > OVER_SPEED * most * most {
        let braked = brake(walk, velocity, dt);
        if braked.length() < most && velocity.dot(wish) > 0.0 { velocity * (most / speed) } else { braked }
    } else {
        velocity + (direction * speed - velocity) * (walk.friction * dt).min(1.0)
    };
    let limit = if velocity.length_squared() > OVER_SPEED * most * most { velocity.length() } else { most };
    (velocity + wish * (walk.acceleration * dt)).clamp_length_max(limit)
}

/// In slices, since the drag is stepped and not solved.
fn brake(walk: &Walk, velocity: DVec3, dt: f64) -> DVec3 {
    let (direction, mut speed) = velocity.normalize_and_length();
    let slices = libm::ceil(dt * 33.0).clamp(1.0, 64.0);
    for _ in 0..slices as u32 {
        speed = (speed - (walk.braking_friction * speed + walk.braking) * (dt / slices)).max(0.0);
    }
    if speed < walk.stop_speed && walk.braking > 0.0 { DVec3::ZERO } else { direction * speed }
}
