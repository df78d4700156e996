//! Starting points that feel like other engines.

use serde::{Deserialize, Serialize};

use super::{Config, Model, OnLeave};
use crate::geometry::math;

/// One unit of Source and Quake, in metres.
const INCH: f64 = 0.0254;

/// An engine's sizes, speeds, platform rules and acceleration model. It keeps the engine's choices, not its drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// Surefoot's own.
    #[default]
    Default,
    /// Unreal's `CharacterMovementComponent`.
    Unreal,
    /// Godot 4's `CharacterBody3D`, with the jump of its script template.
    Godot,
    /// Unity's character controllers: the classic one's size, and the platform rules of the one for Entities.
    Unity,
    /// Half-Life 2.
    Source,
    /// Quake III, without its rounding.
    Quake,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Default, Self::Unreal, Self::Godot, Self::Unity, Self::Source, Self::Quake];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Unreal => "unreal",
            Self::Godot => "godot",
            Self::Unity => "unity",
            Self::Source => "source",
            Self::Quake => "quake",
        }
    }

    /// Its settings.
    pub fn config(self) -> Config {
        let mut config = Config::default();
        match self {
            Self::Default => {}
            Self::Unreal => unreal(&mut config),
            Self::Godot => godot(&mut config),
            Self::Unity => unity(&mut config),
            Self::Source => source(&mut config),
            Self::Quake => quake(&mut config),
        }
        config
    }
}

impl From<Preset> for Config {
    fn from(preset: Preset) -> Self {
        preset.config()
    }
}

fn slope_of(normal_up: f64) -> f64 {
    math::atan2((1.0 - normal_up * normal_up).sqrt(), normal_up)
}

fn unreal(config: &mut Config) {
    (config.radius, config.height, config.crouch_height) = (0.34, 1.76, 0.8);
    (config.step_height, config.max_slope, config.gravity) = (0.45, slope_of(0.71), 9.8);
    // In the air its capsule shrinks about its centre.
    (config.crouch_in_air, config.air_crouch_lift) = (true, 0.5);
    let walk = &mut config.walk;
    (walk.model, walk.speed, walk.crouch_speed) = (Model::Unreal, 6.0, 3.0);
    (walk.acceleration, walk.braking) = (20.48, 20.48);
    (walk.friction, walk.braking_friction, walk.stop_speed) = (8.0, 16.0, 0.1);
    let air = &mut config.air;
    (air.model, air.acceleration, air.max_fall_speed) = (Model::Unreal, 0.05 * 20.48, 40.0);
    (air.boost, air.boost_below) = (2.0, 0.25);
    (config.jump.speed, config.jump.coyote_time, config.jump.buffer_time) = (4.2, 0.0, 0.0);
}

fn godot(config: &mut Config) {
    config.max_slope = 45.0 + 0.01_f64.to_degrees();
    config.platform.turn = false;
    // Its snap length, and the project's gravity and the jump of the editor's script template.
    (config.step_height, config.gravity) = (0.1, 9.8);
    (config.jump.speed, config.jump.coyote_time, config.jump.buffer_time) = (4.5, 0.0, 0.0);
}

fn unity(config: &mut Config) {
    (config.radius, config.height, config.crouch_height) = (0.5, 2.0, 1.2);
    (config.step_height, config.max_slope) = (0.3, 45.0);
}

/// What Source and Quake share.
fn strafing(config: &mut Config, speed: f64, friction: f64, air_acceleration: f64) {
    (config.step_height, config.max_slope, config.crouch_in_air) = (18.0 * INCH, slope_of(0.7), true);
    let walk = &mut config.walk;
    (walk.model, walk.speed, walk.acceleration) = (Model::Quake, speed, 10.0 * speed);
    (walk.friction, walk.stop_speed) = (friction, 100.0 * INCH);
    (config.air.model, config.air.acceleration, config.air.surf) = (Model::Quake, air_acceleration * speed, true);
    (config.jump.coyote_time, config.jump.buffer_time) = (0.0, 0.0);
}

fn source(config: &mut Config) {
    strafing(config, 190.0 * INCH, 4.0, 10.0);
    (config.radius, config.height, config.crouch_height) = (16.0 * INCH, 72.0 * INCH, 36.0 * INCH);
    (config.walk.sprint_speed, config.walk.crouch_speed) = (320.0 * INCH, 190.0 / 3.0 * INCH);
    (config.gravity, config.jump.speed, config.air.max_wish_speed) = (600.0 * INCH, 160.0 * INCH, 30.0 * INCH);
    config.platform.inherit_spin = false;
}

fn quake(config: &mut Config) {
    strafing(config, 320.0 * INCH, 6.0, 1.0);
    (config.radius, config.height, config.crouch_height) = (15.0 * INCH, 56.0 * INCH, 40.0 * INCH);
    (config.walk.sprint_speed, config.walk.crouch_speed) = (320.0 * INCH, 80.0 * INCH);
    (config.gravity, config.jump.speed) = (800.0 * INCH, 270.0 * INCH);
    config.platform.on_leave = OnLeave::Nothing;
    config.air_crouch_lift = 0.0;
}
