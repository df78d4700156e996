//! The settings that the soak draws for its bots.

use fastrand::Rng;
use surefoot::config::{Carry, CharacterShape, LedgeGuard, OnLeave, Platform};
use surefoot::{Config, Preset};

/// Radius, height and step height, in metres. Other bots keep their preset's.
const SIZES: [[f64; 3]; 4] = [[0.1, 0.5, 0.12], [0.2, 1.9, 0.5], [0.5, 1.0, 0.0], [0.8, 3.0, 0.6]];

/// A preset with every mode on and one of the shapes, often with another capsule and other ways of riding.
pub fn any(random: &mut Rng, shapes: &[CharacterShape]) -> Config {
    let mut config = Preset::ALL[random.usize(..Preset::ALL.len())].config();
    if let Some(&[radius, height, step]) = SIZES.get(random.usize(..2 * SIZES.len())) {
        (config.radius, config.height, config.step_height) = (radius, height, step);
        config.crouch_height = (0.55 * height).max(2.0 * radius);
    }
    let Config { prone, dash, mantle, wall_run, ladder, swim, fly, platform, .. } = &mut config;
    (prone.enabled, dash.enabled, mantle.enabled, wall_run.enabled) = (true, true, true, true);
    (ladder.enabled, swim.enabled, fly.enabled) = (true, true, true);
    match random.u8(..10) {
        0 => platform.carry = Carry::Velocity,
        1 => platform.ride = false,
        2 => platform.follow_up = true,
        3 => (platform.stay_in_air, platform.on_leave) = (2.0, OnLeave::AddUpward),
        4 => platform.wall_layers = surefoot::Layers::ALL,
        _ => {}
    }
    let extras = random.u8(..);
    (config.hang.enabled, config.wall_slide.enabled) = (extras & 1 != 0, extras & 2 != 0);
    config.walk.ledge_guard = if extras & 4 != 0 { LedgeGuard::Crouched } else { LedgeGuard::Never };
    config.crouch_in_air |= random.u8(..4) == 0;
    config.max_slope = [30.0, 60.0].get(random.usize(..8)).copied().unwrap_or(config.max_slope);
    if random.u8(..6) == 0 {
        config.air.acceleration = 30.0;
    }
    config.shape = *random.clone().choice(shapes).unwrap_or(&config.shape);
    config
}

/// Without the settings that are meant to tell a deck from still ground. Flight brakes to rest in the world.
pub fn for_deck(mut config: Config) -> Config {
    (config.platform, config.fly.enabled) = (Platform::default(), false);
    config
}

/// One kind of character, or several.
pub fn for_crowd(random: &mut Rng, shapes: &[CharacterShape], is_stacked: bool) -> Vec<Config> {
    let (kinds, stands) = (if random.bool() { 1 } else { 3 }, is_stacked || random.u8(..4) == 0);
    let one = |_| {
        let mut config = any(random, shapes);
        config.collision.stand_on_characters = stands;
        (config.collision.pushing, config.collision.mass) = (random.bool(), [20.0, 80.0, 800.0][random.usize(..3)]);
        config
    };
    (0..kinds).map(one).collect()
}
