//! The whole state of a character, and its stored form.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::character::CoreState;
use crate::modes::{Game, Mode, Standard};

/// The version of the stored form.
const FORMAT: u32 = 1;

const _: () = assert!(size_of::<State>() <= 512);

/// Everything that a character's next tick depends on, apart from its input, its config and the world.
///
/// Saving is a copy, and [`Character::set_state`](crate::Character::set_state) restores. It dereferences to
/// [`CoreState`]. With serde it carries a version and is checked as it is read; a text format must round-trip floats.
pub struct State<G: Game = Standard> {
    pub(super) core: CoreState,
    pub(super) mode: G::Mode,
    pub(super) data: G::Data,
}

impl<G: Game> State<G> {
    /// The active mode and its data.
    #[inline]
    pub fn mode(&self) -> &G::Mode {
        &self.mode
    }

    /// The active mode's name, such as `"walking"`.
    #[inline]
    pub fn mode_name(&self) -> &'static str {
        self.mode.name()
    }

    /// The game's own state.
    pub fn data(&self) -> &G::Data {
        &self.data
    }

    /// The game's own state.
    pub fn data_mut(&mut self) -> &mut G::Data {
        &mut self.data
    }

    /// A compact form without loss, which later versions can read.
    ///
    /// # Panics
    /// If the game's own types refuse to be serialised.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a game's mode and data can be serialised")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// [`Error::BadState`] if the bytes are damaged, come from a later version, or hold an impossible state.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |error: postcard::Error| Error::BadState(format!("its bytes are damaged or cut short ({error})"));
        check_format(postcard::take_from_bytes(bytes).map_err(damaged)?.0)?;
        match postcard::take_from_bytes(bytes).map_err(damaged)? {
            (stored, []) => Self::checked(stored),
            (_, rest) => Err(Error::BadState(format!("{} bytes follow its end", rest.len()))),
        }
    }

    fn checked(Stored { format, core, mode, data }: Stored<G::Mode, G::Data>) -> Result<Self, Error> {
        check_format(format)?;
        core.check().map_err(|error| Error::BadState(error.to_string()))?;
        let state = Self { core, mode, data };
        // Only a NaN differs from itself.
        if state.eq(&state) {
            Ok(state)
        } else {
            Err(Error::BadState("its mode or its game's data holds a NaN".into()))
        }
    }
}

fn check_format(format: u32) -> Result<(), Error> {
    match format {
        FORMAT => Ok(()),
        _ => Err(Error::BadState(format!("it has format {format}, and this version reads format {FORMAT}"))),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "State")]
struct Stored<M, D> {
    format: u32,
    #[serde(with = "crate::character::StoredCore")]
    core: CoreState,
    mode: M,
    data: D,
}

impl<G: Game> Serialize for State<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { format: FORMAT, core: self.core, mode: self.mode, data: self.data }.serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for State<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(Stored::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl<G: Game> Deref for State<G> {
    type Target = CoreState;

    #[inline]
    fn deref(&self) -> &CoreState {
        &self.core
    }
}

impl<G: Game> DerefMut for State<G> {
    fn deref_mut(&mut self) -> &mut CoreState {
        &mut self.core
    }
}

// These are written out because deriving them would ask the same of the game's marker type.

impl<G: Game> Clone for State<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for State<G> {}

impl<G: Game> PartialEq for State<G> {
    fn eq(&self, other: &Self) -> bool {
        self.core == other.core && self.mode == other.mode && self.data == other.data
    }
}

impl<G: Game> fmt::Debug for State<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("State")
            .field("core", &self.core)
            .field("mode", &self.mode)
            .field("data", &self.data)
            .finish()
    }
}
