//! The range of every setting.

use super::Config;
use crate::{Error, limits};

/// Large enough for "instant", and small enough that no product of settings overflows.
const HUGE: f64 = 1e30;

macro_rules! check {
    ($config:ident, $least:expr, $most:expr; $($first:ident $(.$second:ident)?),+) => {$(
        within(concat!(stringify!($first) $(, ".", stringify!($second))?), $config.$first$(.$second)?, $least, $most)?;
    )+};
}

fn within(key: &'static str, value: f64, least: f64, most: f64) -> Result<(), Error> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let range = if most == HUGE { format!("from {least} to {most:e}") } else { format!("from {least} to {most}") };
    Err(Error::Config { key, problem: format!("is {value}, but must be {range}") })
}

impl Config {
    /// Checks every setting. A character does this when it is given a config.
    ///
    /// # Errors
    /// [`Error::Config`], naming the first setting that is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check!(self, 0.02, 100.0; radius);
        check!(self, 0.0, 1000.0; height, crouch_height);
        for (key, height) in [("height", self.height), ("crouch_height", self.crouch_height)] {
            if height < 2.0 * self.radius {
                let problem = format!("is {height}, but must be at least twice the `radius` of {}", self.radius);
                return Err(Error::Config { key, problem });
            }
        }
        if self.crouch_height > self.height {
            let problem = format!("is {}, but must be at most the `height` of {}", self.crouch_height, self.height);
            return Err(Error::Config { key: "crouch_height", problem });
        }
        check!(self, 0.0, 100.0; step_height, prone.height, mantle.max_height, mantle.reach, wall_run.min_height,
            swim.climb_height, swim.buoyancy, wall_run.gravity_scale, air.boost);
        check!(self, 0.0, limits::MOVE; platform.stay_in_air);
        check!(self, 0.0, 89.0; max_slope, slide.steering_dead_angle, mantle.max_angle);
        check!(self, 0.0, 1.0; jump.release_scale);
        check!(self, 0.05, 1.0; swim.depth);
        check!(self, 0.0, 1e6; gravity, slide.gravity, walk.friction, walk.braking_friction, slide.friction,
            collision.mass, jump.coyote_time, jump.buffer_time, slide.cooldown, slide.second_press_time,
            prone.hold_time, dash.cooldown, wall_run.max_time);
        check!(self, 1e-3, 1e3; dash.duration, mantle.speed, swim.drag);
        check!(self, 0.0, limits::SPEED; walk.speed, walk.sprint_speed, walk.crouch_speed, walk.stop_speed,
            air.max_wish_speed, air.boost_below, air.max_fall_speed, jump.speed, slide.min_speed, slide.impulse,
            prone.speed, prone.slide_impulse, dash.speed, wall_run.min_speed, wall_run.speed, wall_run.max_fall_speed,
            wall_run.max_rise_speed, wall_run.jump_push, ladder.speed, ladder.jump_push, swim.speed, fly.speed,
            fly.sprint_speed);
        check!(self, 0.0, HUGE; walk.acceleration, walk.braking, air.acceleration, slide.steering, slide.lean_rate,
            prone.braking, wall_run.acceleration, fly.acceleration, facing.turn_rate, platform.follow_up_rate,
            collision.push_force);
        Ok(())
    }
}
