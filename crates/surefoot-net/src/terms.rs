//! What a client and a server must agree on.

use std::hash::Hasher;

use serde::Serialize;
use serde::de::DeserializeOwned;
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Aabb, Body, BodyView, Config, Tick, Volume, World, limits};
use twox_hash::XxHash64;

use crate::error::{invalid, within};
use crate::put::Put;
use crate::{Error, Reason};

/// The hash of the golden run, which changes whenever movement does. `.ci/determinism --update` writes it.
const REVISION: &str = include_str!("revision.txt");
/// A client predicts at most this many seconds past the server's latest word.
const WINDOW_SECONDS: f64 = 4.0;
/// The times, in seconds, at which paths are compared. They share no period that a designer would choose.
const PATH_TIMES: [f64; 8] = [0.0, 0.37, 1.13, 2.71, 6.89, 17.3, 47.9, 211.7];

/// A [`Game`] whose config can be sent. Every such game has this trait; there is nothing to implement.
pub trait NetGame: Game<Config: Serialize + DeserializeOwned> {}

impl<G: Game<Config: Serialize + DeserializeOwned>> NetGame for G {}

/// The version, tick rate, level and config. A client whose terms differ from the server's is refused, with the
/// [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub(crate) version: u64,
    pub(crate) rate: f64,
    pub(crate) level: u64,
    pub(crate) config: u64,
}

impl Terms {
    /// The terms for `rate` ticks a second, the bodies now in `world`, and the config that the game's characters
    /// start from. Make them straight after loading the level, before anything is added to it or removed.
    ///
    /// # Errors
    /// If the rate is not from 1 to 1000.
    pub fn new(rate: f64, world: &dyn World, config: &Config) -> Result<Self, Error> {
        within("the tick rate", rate, 1.0, 1000.0)?;
        let everywhere = Aabb::new(DVec3::ZERO, DVec3::ZERO).padded(4.0 * limits::COORDINATE);
        let mut level = 0_u64;
        // A sum, since worlds visit in any order.
        let mut add = |view: BodyView<'_>| level = level.wrapping_add(fingerprint(&view));
        world.fixed_near(everywhere, world.now(), &mut add);
        world.moving_near(everywhere, world.now(), &mut add);
        Self { version: version(REVISION), rate, level, config: 0 }.with_game(config)
    }

    /// Adds anything else that must match, such as the game's own config or its build number.
    ///
    /// # Errors
    /// If the value cannot be serialised.
    pub fn with_game(self, value: &impl Serialize) -> Result<Self, Error> {
        let bytes = postcard::to_allocvec(value).map_err(|cause| invalid("the game's terms", cause.to_string()))?;
        Ok(Self { config: XxHash64::oneshot(self.config, &bytes), ..self })
    }

    /// Ticks a second.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The most ticks that a client replays at this rate: four seconds' worth. Its world should
    /// [remember](surefoot::BuiltinWorld::with_history) as many. With fewer, a link whose round trip is longer than
    /// the world remembers gets inexact corrections.
    pub fn history(&self) -> u32 {
        self.window() as u32
    }

    pub(crate) fn window(&self) -> i64 {
        self.ticks(WINDOW_SECONDS).max(16)
    }

    /// At least one.
    pub(crate) fn ticks(&self, seconds: f64) -> i64 {
        ((seconds * self.rate).round() as i64).max(1)
    }

    pub(crate) fn seconds(&self, ticks: i64) -> f64 {
        ticks as f64 / self.rate
    }

    /// The ticks of a countdown may be negative, and stand for tick 0.
    pub(crate) fn tick(&self, number: i64) -> Tick {
        Tick::at_rate(number.max(0) as u64, self.rate)
    }

    pub(crate) fn difference(&self, other: &Self) -> Option<Reason> {
        let checks = [
            (self.version == other.version, Reason::Version),
            (self.rate == other.rate, Reason::TickRate),
            (self.level == other.level, Reason::Level),
            (self.config == other.config, Reason::Config),
        ];
        checks.into_iter().find_map(|(is_same, reason)| (!is_same).then_some(reason))
    }
}

/// A checkout may change the revision's line ending.
fn version(revision: &str) -> u64 {
    XxHash64::oneshot(0, [env!("CARGO_PKG_VERSION"), revision.trim()].join(" ").as_bytes())
}

fn fingerprint(view: &BodyView<'_>) -> u64 {
    let body: &Body = view.body;
    let mut bytes = Vec::new();
    bytes.put(&(view.id, body.parent(), body.owner(), body.layers(), body.blocks(), body.grip(), body.mass()));
    bytes.put(&(body.surface_velocity(), body.surface_spin(), body.max_slope(), body.is_one_way()));
    bytes.put(&match body.volume() {
        None => (0_u8, DVec3::ZERO),
        Some(Volume::Water) => (1, DVec3::ZERO),
        Some(Volume::Ladder) => (2, DVec3::ZERO),
        Some(Volume::Push(push)) => (3, push),
        Some(Volume::Up(axis)) => (5, axis),
        Some(Volume::UpOutward) => (6, DVec3::ZERO),
        Some(_) => (4, DVec3::ZERO),
    });
    // A posed body may be anywhere by now.
    if body.is_fixed() || body.path().is_some() {
        bytes.put(&PATH_TIMES.map(|time| body.pose_at(time)));
    }
    let mut hasher = XxHash64::with_seed(0);
    hasher.write(&bytes);
    for corner in body.shape().triangles().as_flattened() {
        hasher.write(corner.to_array().map(f64::to_le_bytes).as_flattened());
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_revision_is_the_golden_hash() {
        let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/../surefoot-determinism/golden.txt");
        let golden = std::fs::read_to_string(golden).unwrap();
        assert_eq!(REVISION.trim(), golden.trim(), "run .ci/determinism --update");
    }

    #[test]
    fn builds_that_move_differently_refuse_each_other() {
        let ours = Terms::new(60.0, &surefoot::BuiltinWorld::new(), &Config::default()).unwrap();
        let built_at = |revision: &str| ours.difference(&Terms { version: version(revision), ..ours });
        assert_eq!(built_at("0123456789abcdef"), Some(Reason::Version));
        assert_eq!(built_at(&format!("{}\r\n", REVISION.trim())), None);
    }
}
