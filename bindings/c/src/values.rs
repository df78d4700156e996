//! Plain values

use surefoot as sf;
use surefoot::glam::{DQuat, DVec3};

use crate::edge::{Fault, Result};
use crate::errors::unknown;

/// Stands for no body and no character. Bodies and characters share their ids, which the game chooses.
pub const NO_ID: u32 = 0xFFFF_FFFF;
/// Every layer. In a set of layers, bit 0 is layer 1.
pub const ALL_LAYERS: u32 = 0xFFFF_FFFF;

/// A point or a vector.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Vec3 {
    /// To the right.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Backward.
    pub z: f64,
}

/// A rotation, as a unit quaternion. One that was rounded to floats will do.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Quat {
    /// The vector part's X.
    pub x: f64,
    /// The vector part's Y.
    pub y: f64,
    /// The vector part's Z.
    pub z: f64,
    /// The scalar part, which is 1 for no rotation.
    pub w: f64,
}

/// A rotation followed by a move.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Pose {
    /// Where the local origin lies.
    pub position: Vec3,
    /// How the local axes are turned.
    pub rotation: Quat,
}

/// One step of the simulation. Tick n covers the time from (n - 1) * dt to n * dt, and tick 0 is the start.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Tick {
    /// Its place on the timeline.
    pub number: u64,
    /// Its length in seconds. A world with paths needs the same one on every tick.
    pub dt: f64,
}

/// The form of a character, or of what a query moves. A character gets it from the setting `shape`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Form(u32);

impl Form {
    /// Round at both ends.
    pub const CAPSULE: Self = Self(0);
    /// Flat at both ends.
    pub const CYLINDER: Self = Self(1);
    /// Two radii wide, and along the world's axes whichever way it faces.
    pub const BOX: Self = Self(2);
}

/// A capsule, a cylinder or a box that stands on a point. A capsule of height 0 is a sphere.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Solid {
    /// The middle of its lower end.
    pub feet: Vec3,
    /// Its axis, of any length but 0.
    pub up: Vec3,
    /// Half of its width.
    pub radius: f64,
    /// Its whole height, which counts as at least two radii.
    pub height: f64,
    /// Its form.
    pub form: Form,
}

/// The rotation by `degrees` about X, then Y, then Z, all fixed axes, with the bits that a scenario file gets.
#[unsafe(no_mangle)]
pub extern "C" fn sf_euler(degrees: Vec3) -> Quat {
    sf::math::euler(degrees.into()).into()
}

/// The sine of an angle in degrees. This and the next four give the same bits on every machine, as a mode needs.
#[unsafe(no_mangle)]
pub extern "C" fn sf_sin(degrees: f64) -> f64 {
    sf::math::sin_cos(degrees).0
}

/// The cosine of an angle in degrees.
#[unsafe(no_mangle)]
pub extern "C" fn sf_cos(degrees: f64) -> f64 {
    sf::math::sin_cos(degrees).1
}

/// The angle of the point (x, y) from the X axis, from -180 to 180 degrees.
#[unsafe(no_mangle)]
pub extern "C" fn sf_atan2(y: f64, x: f64) -> f64 {
    sf::math::atan2(y, x)
}

/// Euler's number to the power of `x`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_exp(x: f64) -> f64 {
    sf::math::exp(x)
}

/// The natural logarithm.
#[unsafe(no_mangle)]
pub extern "C" fn sf_ln(x: f64) -> f64 {
    sf::math::ln(x)
}

/// Refuses NaN and infinity, where the library would pass over them.
#[inline]
pub(crate) fn finite(name: &str, number: f64) -> Result<f64> {
    if number.is_finite() { Ok(number) } else { Err(not_finite(name, &number)) }
}

#[cold]
fn not_finite(name: &str, value: &dyn std::fmt::Display) -> Fault {
    Fault::invalid(format!("`{name}` is {value}, but must be finite"))
}

pub(crate) fn optional_id(id: u32) -> Option<sf::BodyId> {
    (id != NO_ID).then_some(sf::BodyId(id))
}

pub(crate) fn id_or_none(id: Option<sf::BodyId>) -> u32 {
    id.map_or(NO_ID, |id| id.0)
}

impl Vec3 {
    #[inline]
    pub(crate) fn finite(self, name: &str) -> Result<DVec3> {
        let vector = DVec3::from(self);
        if vector.is_finite() { Ok(vector) } else { Err(not_finite(name, &vector)) }
    }
}

impl Solid {
    pub(crate) fn checked(self) -> Result<sf::Capsule> {
        let shape = match self.form {
            Form::CAPSULE => sf::config::CharacterShape::Capsule,
            Form::CYLINDER => sf::config::CharacterShape::Cylinder,
            Form::BOX => sf::config::CharacterShape::Box,
            Form(number) => return Err(unknown("form", number)),
        };
        let up = self.up.finite("up")?.try_normalize().ok_or_else(|| Fault::invalid("`up` has no direction"))?;
        if finite("radius", self.radius)? < 0.0 || finite("height", self.height)? < 0.0 {
            return Err(Fault::invalid("the solid's `radius` or `height` is negative"));
        }
        Ok(shape.standing(self.feet.finite("feet")?, up, self.radius, self.height))
    }
}

impl From<sf::config::CharacterShape> for Form {
    fn from(shape: sf::config::CharacterShape) -> Self {
        match shape {
            sf::config::CharacterShape::Cylinder => Self::CYLINDER,
            sf::config::CharacterShape::Box => Self::BOX,
            _ => Self::CAPSULE,
        }
    }
}

impl From<Vec3> for DVec3 {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<DVec3> for Vec3 {
    #[inline]
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl Default for Quat {
    fn default() -> Self {
        DQuat::IDENTITY.into()
    }
}

impl From<DQuat> for Quat {
    fn from(turn: DQuat) -> Self {
        Self { x: turn.x, y: turn.y, z: turn.z, w: turn.w }
    }
}

impl From<Pose> for sf::Pose {
    fn from(Pose { position, rotation: Quat { x, y, z, w } }: Pose) -> Self {
        Self::new(position, DQuat::from_xyzw(x, y, z, w))
    }
}

impl From<sf::Pose> for Pose {
    fn from(pose: sf::Pose) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

impl From<Tick> for sf::Tick {
    #[inline]
    fn from(tick: Tick) -> Self {
        Self::new(tick.number, tick.dt)
    }
}

impl From<sf::Tick> for Tick {
    fn from(tick: sf::Tick) -> Self {
        Self { number: tick.number(), dt: tick.dt() }
    }
}
