//! Format 1 of a stored state. It is frozen: every name, type and position here is in users' files.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::world::BodyId;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredCore {
    pub position: DVec3,
    pub velocity: DVec3,
    pub frame: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub home_up: Vec3,
    pub lean: Vec3,
    pub body_turn: i16,
    pub radius: f64,
    pub height: f64,
    pub footing: Option<Footing>,
    pub base: Option<Base>,
    pub parent: BodyId,
    pub speed_scale: f32,
    pub gravity_scale: f32,
    pub radius_scale: f32,
    pub height_scale: f32,
    pub buttons: u32,
    pub timers: Timers,
    pub volumes: [BodyId; 4],
    pub moves: [Option<LayeredMove>; 3],
    pub air_jumps: u8,
    pub is_jump_held: bool,
    pub is_crouch_toggled: bool,
    pub is_crouched: bool,
    pub is_unsettled: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Footing {
    pub normal: DVec3,
    pub tread: Vec3,
    pub offset: Vec3,
    pub body: BodyId,
    pub triangle: u32,
    pub support: Support,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Support {
    Face,
    Nose,
    Wedge,
    Character,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Base {
    pub body: BodyId,
    pub kind: BaseKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum BaseKind {
    Floor,
    Character,
    Wall,
    Below,
    Held,
    Parent,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Timers(pub [f32; 8]);

#[derive(Serialize, Deserialize)]
pub(crate) struct LayeredMove {
    pub course: Course,
    pub duration: f32,
    pub elapsed: f32,
    pub finish: StoredFinish,
    pub priority: i8,
    pub tag: u8,
    pub is_additive: bool,
    pub has_gravity: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Course {
    Constant { velocity: Vec3 },
    Radial { centre: DVec3, speed: f32 },
    To { target: DVec3, body: BodyId },
    Arc { travel: Vec3, height: f32 },
}

/// Speeds are in steps of 1/64 m/s.
#[derive(Serialize, Deserialize)]
pub(crate) enum StoredFinish {
    Discard,
    Keep,
    Clamp(u16),
    Set([i16; 3]),
}
