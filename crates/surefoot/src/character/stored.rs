//! A state as bytes and through serde, with the number of its format.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::State;
use crate::Error;
use crate::data::CoreState;
use crate::data::stored::format1::StoredCore;
use crate::data::stored::format2::Added;
use crate::modes::Game;

/// The format that is written. Every earlier one is read.
const FORMAT: u32 = 2;

impl<G: Game> State<G> {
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
            (Unchecked(stored), []) => Self::checked(stored),
            (_, rest) => Err(Error::BadState(format!("{} bytes follow its end", rest.len()))),
        }
    }

    fn checked(Stored { format, core, added, mode, data }: Stored<G::Mode, G::Data>) -> Result<Self, Error> {
        check_format(format)?;
        let added = if format == 1 { Some(Added::implied_by(&core)) } else { added };
        let added = added.ok_or_else(|| Error::BadState(format!("it has format {format}, but no field `added`")))?;
        let core = CoreState::from_stored(core, added);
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
        1..=FORMAT => Ok(()),
        _ => Err(Error::BadState(format!("it has format {format}, and this version reads formats 1 to {FORMAT}"))),
    }
}

/// A state of any format. Format 1 has no `added`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "State")]
struct Stored<M, D> {
    format: u32,
    core: StoredCore,
    added: Option<Added>,
    mode: M,
    data: D,
}

/// Reads a [`Stored`]. Where fields have no names, the format says which follow, and a derived reader cannot ask it.
struct Unchecked<M, D>(Stored<M, D>);

struct StoredVisitor<M, D>(PhantomData<(M, D)>);

impl<'de, M: Deserialize<'de>, D: Deserialize<'de>> Visitor<'de> for StoredVisitor<M, D> {
    type Value = Stored<M, D>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a character's state")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| de::Error::custom("the saved state is cut short"))
        }
        let format = next(&mut fields)?;
        check_format(format).map_err(de::Error::custom)?;
        let core = next(&mut fields)?;
        let added = if format == 1 { None } else { next(&mut fields)? };
        Ok(Stored { format, core, added, mode: next(&mut fields)?, data: next(&mut fields)? })
    }
}

impl<'de, M: Deserialize<'de>, D: Deserialize<'de>> Deserialize<'de> for Unchecked<M, D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let fields = &["format", "core", "added", "mode", "data"];
        deserializer.deserialize_struct("State", fields, StoredVisitor(PhantomData)).map(Self)
    }
}

impl<G: Game> Serialize for State<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (core, added) = self.core.to_stored();
        Stored { format: FORMAT, core, added: Some(added), mode: self.mode, data: self.data }.serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for State<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(Unchecked::deserialize(deserializer)?.0).map_err(de::Error::custom)
    }
}
