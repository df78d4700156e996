//! The inputs, worked out before a run so that every peer gets the same ones at no cost.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

pub const TICK_RATE: f32 = 60.0;
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE;

/// The character that every peer is set up as, in metres, seconds and radians.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    pub radius: f32,
    pub height: f32,
    pub step_height: f32,
    pub max_slope: f32,
    pub gravity: f32,
    pub speed: f32,
    pub acceleration: f32,
}

/// How characters choose where to go.
#[derive(Clone, Copy, Default)]
pub enum Roam {
    /// In gentle curves, with a sharp turn about every second and a half.
    #[default]
    Wander,
    /// In circles of one metre's radius.
    Circle,
    Idle,
}

/// One character's input for one tick.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// The stick: level, and of unit length or zero.
    pub direction: Vec3,
    /// The walking velocity that the stick leads to, in m/s, for peers that leave acceleration to the game.
    pub velocity: Vec3,
}

/// Every character's wish, for each tick.
pub fn script(roam: Roam, characters: usize, ticks: usize, gait: &Gait) -> Vec<Vec<Wish>> {
    let mut script = vec![vec![Wish::default(); characters]; ticks];
    for character in 0..characters {
        let mut random = fastrand::Rng::with_seed(character as u64);
        let (mut heading, mut curve, mut velocity) = (random.f32() * TAU, random.f32() - 0.5, Vec3::ZERO);
        for wishes in &mut script {
            match roam {
                Roam::Idle => break,
                Roam::Circle => curve = gait.speed,
                Roam::Wander if random.f32() < TICK_SECONDS / 1.5 => {
                    heading += (random.f32() - 0.5) * TAU / 2.0;
                    curve = random.f32() - 0.5;
                }
                Roam::Wander => {}
            }
            heading += curve * TICK_SECONDS;
            let direction = vec3(heading.cos(), 0.0, heading.sin());
            velocity = velocity.move_towards(direction * gait.speed, gait.acceleration * TICK_SECONDS);
            wishes[character] = Wish { direction, velocity };
        }
    }
    script
}
