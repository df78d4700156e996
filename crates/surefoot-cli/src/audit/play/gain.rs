//! Speed, distance or height from nothing.

use surefoot::config::Model;
use surefoot::{Config, math};

use super::sample::{Fault, Sample};
use crate::audit::findings::Kind;
use crate::audit::judge::Judge;

/// A walker may cover this much more ground than its speed allows.
const PACE: f64 = 1.1;
/// For rounding, in m/s and in metres.
const SLACK: f64 = 0.05;
/// The tangent of the steepest stairs.
const STEEPEST: f64 = 5.0;

/// What has been gained beyond the mode's due. Losses pay it back but are not saved up, so one step is excused and a
/// flight of them is not. Only a slide saves them: on stairs it has a speed down their pitch that a trace does not show.
#[derive(Default)]
pub struct Gain {
    metres: f64,
    seconds: f64,
    is_in_slide: bool,
}

impl Gain {
    pub fn watch(&mut self, before: &Sample, now: &Sample, config: &Config, judge: &Judge<'_>) -> Option<Fault> {
        let fault = |why, seconds| Some(Fault { kind: Kind::Gained, why, seconds });
        let (travel, resized) = (now.feet - before.feet, (now.height - before.height).abs());
        if travel.length() > longest_move(before, now, config) + resized {
            return fault("it leapt in one tick", 0.0);
        }
        let is_unbroken = !now.has_changed_mode && !now.has_jumped && !now.has_landed;
        // Energy is counted as the height that it would reach.
        let energy = |gravity: f64| {
            travel.dot(now.up) + (now.velocity.length_squared() - before.velocity.length_squared()) / (2.0 * gravity)
        };
        let (gained, most, why) = match now.mode {
            _ if now.is_on_foot() => {
                let fastest = fastest_walk(before, now, config);
                if now.level_speed() > fastest + SLACK {
                    return fault("it walked faster than its input asked", 0.0);
                }
                let gained = math::across(travel, now.up).length() - PACE * fastest * now.dt;
                (gained, now.radius, "it covered more ground than its speed allows")
            }
            "falling" if is_unbroken => {
                let gained = energy(config.gravity) - air_work(before, now, config) / config.gravity - resized;
                (gained, config.step_height, "it gained energy in the air")
            }
            "sliding" if is_unbroken => {
                (energy(config.slide.gravity), 2.0 * config.step_height + now.radius, "it gained energy in a slide")
            }
            _ => (f64::MIN, 0.0, ""),
        };
        let was_in_slide = std::mem::replace(&mut self.is_in_slide, now.mode == "sliding" && is_unbroken);
        if self.is_in_slide && !was_in_slide {
            let unseen = if is_in_the_open(before, judge) { 0.0 } else { STEEPEST * before.level_speed() };
            self.metres = -unseen * unseen / (2.0 * config.slide.gravity);
        }
        self.metres = (self.metres + gained).max(if self.is_in_slide { f64::MIN } else { 0.0 });
        self.seconds = if self.metres != 0.0 { self.seconds + now.dt } else { 0.0 };
        fault(why, self.seconds).filter(|_| self.metres > most + SLACK)
    }
}

/// Whether nothing that could be a step is within a tread of the feet.
fn is_in_the_open(sample: &Sample, judge: &Judge<'_>) -> bool {
    let (normal, reach) = (sample.ground.unwrap_or(sample.up), 1.3 + sample.radius);
    let (along, across) = normal.any_orthonormal_pair();
    [0.15, 0.4, 0.65].into_iter().all(|height| {
        let middle = sample.feet + sample.up * sample.radius + normal * (height - sample.radius);
        [along, across]
            .into_iter()
            .all(|way| judge.is_clear_of_fixed([middle - way * reach, middle + way * reach], 0.13))
    })
}

/// The furthest that a tick can take the feet, in metres: a step, and travel at any mode's speed up the steepest stairs.
fn longest_move(before: &Sample, now: &Sample, config: &Config) -> f64 {
    let of_modes = config.dash.speed.max(config.fly.sprint_speed).max(config.walk.sprint_speed + config.slide.impulse);
    let is_plain = !now.has_changed_mode && now.mode == "falling";
    let speed = before.velocity.length().max(now.velocity.length()) + config.gravity * now.dt;
    let speed = if is_plain { speed + config.jump.speed } else { STEEPEST * speed.max(of_modes) };
    config.step_height + 2.0 * now.radius + speed * now.dt
}

/// The most level speed that the walk's model can give in a tick, in m/s.
fn fastest_walk(before: &Sample, now: &Sample, config: &Config) -> f64 {
    let (walk, asked) = (&config.walk, now.asked_speed(config));
    match walk.model {
        // It limits only the speed along the input.
        Model::Quake => before.level_speed() + asked * (walk.acceleration / walk.speed * now.dt).min(2.0),
        _ => before.level_speed().max(asked),
    }
}

/// The most energy for each kilogram that input, and stepping gravity along a slope, can add in a tick.
fn air_work(before: &Sample, now: &Sample, config: &Config) -> f64 {
    let (pushed, pulled) = (now.air_push(config), config.gravity * now.dt);
    pushed * (before.level_speed() + 0.5 * pushed) + 0.5 * pulled * pulled
}
