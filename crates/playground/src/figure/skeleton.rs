//! Where a figure's limbs go, for one that is 1.8 m tall and faces -Z.

use bevy::prelude::*;

use crate::appearance::Appearance;

const THIGH: f32 = 0.44;
const ARM: f32 = 0.28;
const SPINE: f32 = 0.52;
const ANKLE: f32 = 0.06;

/// A capsule along Y.
#[derive(Clone, Copy)]
pub struct Part {
    pub radius: f32,
    pub length: f32,
    pub is_trim: bool,
}

const fn part(radius: f32, length: f32, is_trim: bool) -> Part {
    Part { radius, length, is_trim }
}

/// The torso, head, visor and pack, then for each side the thigh, shin, boot, upper arm and forearm.
pub const PARTS: [Part; 14] = {
    let (thigh, shin, boot) = (part(0.088, THIGH, false), part(0.072, THIGH, false), part(0.07, 0.14, true));
    let (upper, fore) = (part(0.06, ARM, false), part(0.055, ARM, false));
    let (torso, head) = (part(0.19, 0.3, false), part(0.155, 0.02, false));
    [
        torso,
        head,
        part(0.07, 0.12, true),
        part(0.12, 0.16, true),
        thigh,
        shin,
        boot,
        upper,
        fore,
        thigh,
        shin,
        boot,
        upper,
        fore,
    ]
};

#[derive(Clone, Copy)]
pub struct Posture {
    hips: Vec3,
    /// How far the spine leans forward, in degrees.
    lean: f32,
    /// Where the feet are when they take no steps.
    pub feet: [Vec3; 2],
    /// How far the arms are raised, in degrees.
    arms: f32,
    /// How far the body is turned from its facing toward its travel, in radians.
    twist: f32,
    /// From 0 to 1, how much it walks on its feet.
    upright: f32,
}

impl Posture {
    pub fn of(body: &Appearance) -> Self {
        let speed = body.relative_velocity.reject_from_normalized(body.up).length();
        let height = (body.height / scale(body)).min(1.8);
        let feet =
            |left: (f32, f32), right: (f32, f32)| [Vec3::new(-0.12, left.0, left.1), Vec3::new(0.12, right.0, right.1)];
        let squat = ((1.8 - height) / 0.8).min(1.0);
        let standing = Self {
            hips: Vec3::new(0.0, 0.92 - 0.55 * squat - 0.015 * speed.min(8.0) * (1.0 - squat), 0.2 * squat),
            lean: 48.0 * squat + 1.8 * speed.min(8.0),
            feet: feet((0.0, 0.0), (0.0, 0.0)),
            arms: 45.0 * squat,
            twist: 0.0,
            upright: 1.0,
        };
        let off_feet = Self { upright: 0.0, ..standing };
        let lying = |hips: f32| Self {
            hips: Vec3::new(0.0, hips, 0.15),
            lean: 80.0,
            feet: feet((hips - 0.2, 0.98), (hips - 0.15, 0.85)),
            arms: 85.0,
            ..off_feet
        };
        match body.mode {
            "sliding" => {
                let travel = body.relative_velocity;
                let twist = body.forward.cross(travel).dot(body.up).atan2(body.forward.dot(travel));
                Self {
                    hips: Vec3::Y * 0.2,
                    lean: -42.0,
                    feet: feet((0.0, -0.82), (0.0, -0.45)),
                    arms: -25.0,
                    twist,
                    upright: 0.0,
                }
            }
            "prone" => lying(0.2),
            "swimming" | "flying" if speed > 1.0 => lying(1.1),
            "climbing" | "mantling" | "hanging" | "wall-sliding" => {
                Self { feet: feet((0.35, -0.2), (0.05, -0.15)), arms: 140.0, ..off_feet }
            }
            "dashing" => Self { lean: 35.0, feet: feet((0.3, 0.3), (0.2, 0.6)), arms: -60.0, ..off_feet },
            _ if body.is_grounded => standing,
            _ => Self { feet: feet((0.3 * (1.0 - squat), -0.2), (0.12, 0.25)), arms: 50.0, ..off_feet },
        }
    }

    pub fn toward(&self, other: &Self, share: f32) -> Self {
        Self {
            hips: self.hips.lerp(other.hips, share),
            lean: self.lean.lerp(other.lean, share),
            feet: [0, 1].map(|side| self.feet[side].lerp(other.feet[side], share)),
            arms: self.arms.lerp(other.arms, share),
            twist: self.twist.lerp(other.twist, share),
            upright: self.upright.lerp(other.upright, share),
        }
    }

    pub fn is_upright(&self) -> bool {
        self.upright > 0.5
    }

    /// Takes the figure's space to the world.
    pub fn root(&self, body: &Appearance) -> Transform {
        let facing =
            Transform::default().looking_to(body.forward, body.up).rotation * Quat::from_rotation_y(self.twist);
        let rotation = Quat::from_rotation_arc(body.up, body.body_up) * facing;
        Transform { translation: body.feet, rotation, scale: Vec3::splat(scale(body)) }
    }

    /// Each of the [`PARTS`], given where the soles are.
    pub fn parts(&self, soles: [Vec3; 2]) -> impl Iterator<Item = Transform> {
        let bend = Quat::from_rotation_x(-self.lean.to_radians());
        let along_spine = |length: f32| self.hips + bend * Vec3::Y * length;
        let head = along_spine(SPINE + 0.19);
        let trunk = [
            bone(along_spine(0.1), along_spine(0.4)),
            Transform::from_translation(head),
            bone(head + Vec3::new(-0.06, 0.02, -0.1), head + Vec3::new(0.06, 0.02, -0.1)),
            Transform::from_translation(along_spine(0.32) + bend * Vec3::Z * 0.15).with_rotation(bend),
        ];
        let limbs = [0, 1].map(|side| {
            let out = Vec3::X * if side == 0 { -1.0 } else { 1.0 };
            let hip = self.hips + out * 0.1;
            let ankle = hip + (soles[side] + Vec3::Y * ANKLE - hip).clamp_length_max(2.0 * THIGH);
            let knee = joint(hip, ankle, THIGH, Vec3::X.cross(ankle - hip));
            let shoulder = along_spine(SPINE - 0.06) + out * 0.24;
            // Each arm swings against the leg on its side.
            let raised = self.arms.to_radians() + 1.5 * (soles[side].z - self.feet[side].z);
            let elbow = shoulder + (Quat::from_rotation_x(raised) * Vec3::NEG_Y + out * 0.2).normalize() * ARM;
            let hand =
                elbow + Quat::from_rotation_x(raised + 0.35 + self.lean.clamp(0.0, 14.0) * 0.06) * Vec3::NEG_Y * ARM;
            let boot = bone(ankle + Vec3::Z * 0.02, ankle - Vec3::Z * 0.12);
            [bone(hip, knee), bone(knee, ankle), boot, bone(shoulder, elbow), bone(elbow, hand)]
        });
        trunk.into_iter().chain(limbs.into_iter().flatten())
    }
}

fn scale(body: &Appearance) -> f32 {
    body.standing_height / 1.8
}

fn bone(from: Vec3, to: Vec3) -> Transform {
    Transform::from_translation(from.midpoint(to))
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)))
}

/// The joint between two bones of one length, bent toward `pole`.
fn joint(from: Vec3, to: Vec3, length: f32, pole: Vec3) -> Vec3 {
    from.midpoint(to) + pole.normalize_or_zero() * (length * length - from.distance_squared(to) / 4.0).max(0.0).sqrt()
}
