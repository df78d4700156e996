//! Feet that stay where they are put, on whatever moves under them.

use std::f32::consts::PI;

use bevy::prelude::*;

/// The ground under a walker on this frame.
pub struct Footing {
    /// The frame of the body that it stands on.
    pub base: Transform,
    /// How far a belt's surface moved since the last frame, in the body's axes.
    pub creep: Vec3,
    /// Where each foot rests when standing still.
    pub rests: [Vec3; 2],
    /// Relative to the base.
    pub velocity: Vec3,
    pub up: Vec3,
    /// How far from its rest a foot can be, in metres.
    pub reach: f32,
}

#[derive(Default)]
pub struct Gait {
    /// Through a cycle of two steps, from 0 to 1.
    phase: f32,
    /// In the base's frame. A foot in the air has none.
    planted: [Option<Vec3>; 2],
    /// From its rest to where each foot left the ground.
    lifted: [Vec3; 2],
}

impl Gait {
    /// Forgets where the feet were, on leaving the ground or changing base.
    pub fn lift(&mut self) {
        self.planted = [None; 2];
    }

    /// Where each foot is, `dt` seconds after the last call.
    pub fn feet(&mut self, ground: &Footing, dt: f32) -> [Vec3; 2] {
        let speed = ground.velocity.length();
        let cycle = ground.reach * (2.4 + 0.7 * speed);
        let stance = (1.7 * ground.reach / cycle).min(0.5);
        let spot = |local: Vec3| ground.base.transform_point(local);
        let is_astray = |side: usize| {
            self.planted[side].is_none_or(|local| spot(local).distance(ground.rests[side]) > 0.3 * ground.reach)
        };
        let is_still = speed < 0.1;
        if is_still {
            // Turning on the spot, or coming to a halt, takes small steps.
            let stray = (0..2).filter(|&side| is_astray(side));
            self.lifted = [Vec3::ZERO; 2];
            let rests: Vec<_> = stray.map(|side| (side, ground.rests[side])).collect();
            for (side, rest) in rests {
                let from = self.planted[side].map_or(rest, spot);
                self.planted[side] = Some(to_local(&ground.base, from.lerp(rest, (12.0 * dt).min(1.0))));
            }
        } else {
            self.phase = (self.phase + speed * dt / cycle).fract();
        }
        let ahead = ground.velocity.normalize_or_zero() * (stance * cycle / 2.0);
        std::array::from_fn(|side| {
            let (rest, phase) = (ground.rests[side], (self.phase + side as f32 / 2.0).fract());
            if is_still || phase < stance {
                let landing = || to_local(&ground.base, rest + ahead * (1.0 - 2.0 * phase / stance));
                let local = self.planted[side].map_or_else(landing, |local| local + ground.creep);
                self.planted[side] = Some(local);
                self.lifted[side] = (spot(local) - rest).clamp_length_max(ground.reach);
                return rest + self.lifted[side];
            }
            self.planted[side] = None;
            let swing = (phase - stance) / (1.0 - stance);
            let rise = (swing * PI).sin() * ground.reach * (0.2 + 0.08 * speed).min(0.7);
            rest + self.lifted[side].lerp(ahead, swing * swing * (3.0 - 2.0 * swing)) + ground.up * rise
        })
    }
}

fn to_local(base: &Transform, point: Vec3) -> Vec3 {
    base.rotation.inverse() * (point - base.translation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foot_that_is_down_keeps_its_spot_on_a_turning_deck() {
        let (mut gait, mut last, mut frames_down) = (Gait::default(), None, 0);
        for frame in 0..240 {
            let time = frame as f32 / 120.0;
            let base = Transform::from_xyz(3.0 * time, 0.0, 0.0).with_rotation(Quat::from_rotation_y(time));
            let rests = [-0.1, 0.1].map(|side| base.transform_point(Vec3::new(side, 0.0, -2.0 * time)));
            let velocity = base.rotation * Vec3::NEG_Z * 2.0;
            let ground = Footing { base, creep: Vec3::ZERO, rests, velocity, up: Vec3::Y, reach: 0.5 };
            let foot = to_local(&base, gait.feet(&ground, 1.0 / 120.0)[0]);
            let down = gait.planted[0].map(|_| foot);
            if let Some((before, now)) = Option::zip(last, down) {
                assert!(now.distance(before) < 1e-4, "slid from {before} to {now}");
                frames_down += 1;
            }
            last = down;
        }
        assert!((60..130).contains(&frames_down), "{frames_down}");
    }
}
