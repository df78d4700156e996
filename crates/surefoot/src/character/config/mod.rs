//! Everything that a designer tunes.

mod presets;
mod tables;
mod traversal;
mod validate;

use serde::{Deserialize, Serialize};

pub use self::presets::Preset;
pub use self::tables::{Air, Carry, Collision, Facing, Jump, Model, OnLeave, Platform, Slide, SlideTrigger, Walk};
pub use self::traversal::{Dash, Fly, Ladder, Mantle, Prone, Swim, WallRun};

/// Declares a table of settings, each with its default.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty = $default:expr,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")] pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}
use settings;

settings! {
    /// A character's settings, in metres, seconds and degrees.
    ///
    /// Start from the default or a [`Preset`] and change fields. With serde, a missing key keeps its default and an
    /// unknown one is an error.
    ///
    /// ```
    /// let mut config = surefoot::Config::default();
    /// config.walk.speed = 6.0;
    /// config.dash.enabled = true;
    /// assert!(config.validate().is_ok());
    /// ```
    Config {
        /// The capsule's radius, from 0.02 to 100 m. A thinner capsule falls into narrower gaps.
        radius: f64 = 0.3,
        /// The standing capsule's height in metres, both caps included, so at least twice the radius.
        height: f64 = 1.8,
        /// The crouched capsule's height in metres, from twice the radius to `height`.
        crouch_height: f64 = 1.0,
        /// The tallest step, in metres from the ground to its top, that walking climbs or follows down. With 0, every
        /// lip is a wall.
        step_height: f64 = 0.35,
        /// The steepest walkable ground, from 0° to 89°.
        max_slope: f64 = 45.0,
        /// Acceleration against the up axis, in m/s².
        gravity: f64 = 18.0,
        /// Whether each press of crouch flips it. Otherwise it lasts while held.
        crouch_toggle: bool = false,
        /// Whether a crouch may start in the air. It tucks the legs up, so a jump clears more.
        crouch_in_air: bool = false,
        /// What the character collides with, and how hard it pushes.
        collision: Collision = Collision::default(),
        /// How facing follows movement.
        facing: Facing = Facing::default(),
        /// Moving on the ground.
        walk: Walk = Walk::default(),
        /// Moving in the air.
        air: Air = Air::default(),
        /// Jumping.
        jump: Jump = Jump::default(),
        /// Riding moving bodies.
        platform: Platform = Platform::default(),
        /// The momentum slide.
        slide: Slide = Slide::default(),
        /// Lying down.
        prone: Prone = Prone::default(),
        /// A short burst of speed.
        dash: Dash = Dash::default(),
        /// Pulling up onto ledges.
        mantle: Mantle = Mantle::default(),
        /// Running along walls.
        wall_run: WallRun = WallRun::default(),
        /// Climbing in ladder volumes.
        ladder: Ladder = Ladder::default(),
        /// Swimming in water volumes.
        swim: Swim = Swim::default(),
        /// Flying.
        fly: Fly = Fly::default(),
    }
}
