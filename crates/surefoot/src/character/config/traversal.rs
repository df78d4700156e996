//! The settings of the modes that are off until enabled.

use serde::{Deserialize, Serialize};

use super::settings;

settings! {
    /// Lying down. Holding crouch starts it, on foot or in a slide; a press of crouch or jump ends it. It goes
    /// with `crouch_toggle`, since a held crouch would last only for `hold_time`.
    Prone {
        /// Whether the character can lie down.
        enabled: bool = false,
        /// The capsule's height in metres. It is never less than twice the radius, nor more than `crouch_height`.
        height: f64 = 0.6,
        /// How long crouch is held first, in seconds.
        hold_time: f64 = 0.4,
        /// The top speed, in m/s.
        speed: f64 = 1.2,
        /// How fast extra speed is lost, in m/s².
        braking: f64 = 25.0,
        /// Added along the travel when diving out of a slide, in m/s.
        slide_impulse: f64 = 3.0,
    }
}

settings! {
    /// A burst along the move input, or the facing if there is none. A held press waits for the cooldown.
    Dash {
        /// Whether the character can dash.
        enabled: bool = false,
        /// Relative to the base, in m/s.
        speed: f64 = 14.0,
        /// In seconds. Gravity waits until it is over.
        duration: f64 = 0.2,
        /// From the start of one dash to the next, in seconds.
        cooldown: f64 = 1.0,
        /// Whether it may start in the air.
        in_air: bool = true,
    }
}

settings! {
    /// Pulling up onto a ledge that the character faces, on a press of jump or while it is held in the air.
    Mantle {
        /// Whether the character can mantle.
        enabled: bool = false,
        /// The highest ledge, in metres above the feet. The lowest is just above `step_height`.
        max_height: f64 = 2.2,
        /// The furthest wall, in metres from the capsule.
        reach: f64 = 0.4,
        /// The most that the facing may differ from straight at the wall, in degrees.
        max_angle: f64 = 45.0,
        /// How fast the character moves up and over, in m/s.
        speed: f64 = 5.0,
    }
}

settings! {
    /// Running along a wall. It starts in the air, beside a wall, with input along or into it. Without that input
    /// the wall holds the character for `jump.coyote_time`.
    WallRun {
        /// Whether the character can run on walls.
        enabled: bool = false,
        /// The least speed along the wall to start and to go on, in m/s.
        min_speed: f64 = 2.0,
        /// The speed along the wall that input leads to, in m/s.
        speed: f64 = 8.0,
        /// Toward that speed, in m/s².
        acceleration: f64 = 10.0,
        /// The fastest fall that can be caught, and the one at which the run ends, in m/s.
        max_fall_speed: f64 = 6.0,
        /// The most upward speed that is kept at the start, in m/s.
        max_rise_speed: f64 = 2.0,
        /// Multiplies gravity during the run.
        gravity_scale: f64 = 0.2,
        /// The least height above the floor to start, in metres.
        min_height: f64 = 0.5,
        /// The longest run, in seconds.
        max_time: f64 = 2.0,
        /// A wall jump's speed away from the wall, in m/s. Its upward speed is `jump.speed`.
        jump_push: f64 = 4.0,
    }
}

settings! {
    /// Climbing in a [ladder volume](crate::Volume::Ladder). Input toward the ladder climbs, and away from it descends.
    /// Walking off the top takes it too.
    Ladder {
        /// Whether the character can climb.
        enabled: bool = false,
        /// In m/s.
        speed: f64 = 3.0,
        /// A jump's speed away from the ladder, in m/s. Its upward speed is half of `jump.speed`.
        jump_push: f64 = 3.0,
    }
}

settings! {
    /// Swimming in a [water volume](crate::Volume::Water). Jump rises, crouch dives, and pushing against a bank climbs out.
    Swim {
        /// Whether the character can swim. Otherwise water does not slow it.
        enabled: bool = false,
        /// The top speed from input, in m/s.
        speed: f64 = 3.0,
        /// How fast velocity settles, per second. A low value makes a dive go deep.
        drag: f64 = 4.0,
        /// The share of the height that must be under water to swim, from 0.05 to 1.
        depth: f64 = 0.6,
        /// The lift when wholly under, as a multiple of gravity. The character floats with `1 / buoyancy` of its height
        /// under water, and below 1 it sinks.
        buoyancy: f64 = 1.3,
        /// The highest bank to climb out on, in metres above the water.
        climb_height: f64 = 0.6,
    }
}

settings! {
    /// Flying. A press of fly starts and ends it; jump rises and crouch sinks.
    Fly {
        /// Whether the character can fly.
        enabled: bool = false,
        /// The top speed, in m/s.
        speed: f64 = 8.0,
        /// The top speed while sprint is held, in m/s.
        sprint_speed: f64 = 20.0,
        /// With input and without, in m/s².
        acceleration: f64 = 30.0,
        /// Whether it passes through everything. Flight then ends only where the capsule fits.
        no_clip: bool = false,
    }
}
