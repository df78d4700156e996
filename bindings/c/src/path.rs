//! Paths

use surefoot as sf;

use crate::edge::{Flag, Grows, Handle, Out, Result, SizedIn, object};
use crate::errors::{Status, call, unknown};
use crate::values::{Pose, Vec3, finite};

/// A body's pose as a function of time. It never changes, and is the same on every machine.
pub type Path = Handle<sf::Path>;
object!(sf::Path, "sf_path", 3);

/// What a path of keys does after its last one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Repeat(u32);

impl Repeat {
    /// It stays there.
    pub const ONCE: Self = Self(0);
    /// It starts again from time 0. If the ends differ, that is a cut.
    pub const LOOP: Self = Self(1);
    /// It plays backward to time 0, then forward again.
    pub const PING_PONG: Self = Self(2);
}

/// A pose at a time.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Key {
    size: u32,
    /// Whether the body waits at the key before and then jumps here, carrying nobody.
    pub is_cut: Flag,
    /// In seconds.
    pub time: f64,
    /// Where the body is.
    pub position: Vec3,
    /// Degrees about X, then Y, then Z. The angles are interpolated, so 0 to 360 is a full turn.
    pub degrees: Vec3,
}

impl Grows for Key {}

/// Creates constant motion from `start`. `spin` is an axis through the body's origin, scaled to degrees a second.
#[unsafe(no_mangle)]
pub extern "C" fn sf_path_create_steady(start: Pose, velocity: Vec3, spin: Vec3, path: Out<Path>) -> Status {
    call(|| path.fill("path", || Path::new(sf::Path::steady(start, velocity, spin)?)))
}

/// Creates straight lines between keys, whose times must rise.
#[unsafe(no_mangle)]
pub extern "C" fn sf_path_create_keys(keys: SizedIn<Key>, count: usize, repeat: Repeat, path: Out<Path>) -> Status {
    call(|| path.fill("path", || Path::new(sf::Path::keys(read_keys(keys, count)?, repeat.checked()?)?)))
}

/// Creates the same motion, begun at `start` seconds. Until then the body waits at its first pose.
#[unsafe(no_mangle)]
pub extern "C" fn sf_path_create_delayed(original: Path, start: f64, path: Out<Path>) -> Status {
    call(|| path.fill("path", || Path::new(original.read()?.starting_at(finite("start", start)?))))
}

/// Destroys the handle. Bodies keep the path for as long as they need it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_path_destroy(path: Path) -> Status {
    call(|| path.destroy())
}

/// Gets the pose at `time` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sf_path_get_pose(path: Path, time: f64, pose: Out<Pose>) -> Status {
    call(|| pose.fill("pose", || Ok(path.read()?.pose(finite("time", time)?).into())))
}

pub(crate) fn read_keys(keys: SizedIn<Key>, count: usize) -> Result<Vec<sf::Key>> {
    let convert = |key: Key| {
        let plain = sf::Key::new(key.time, key.position).rotated(key.degrees);
        if key.is_cut.get() { plain.cut() } else { plain }
    };
    Ok(keys.each("keys", crate::shape::at_most("count", count, 1 << 24)?)?.map(convert).collect())
}

impl Repeat {
    pub(crate) fn checked(self) -> Result<sf::Repeat> {
        match self {
            Self::ONCE => Ok(sf::Repeat::Once),
            Self::LOOP => Ok(sf::Repeat::Loop),
            Self::PING_PONG => Ok(sf::Repeat::PingPong),
            Self(number) => Err(unknown("repeat", number)),
        }
    }
}
