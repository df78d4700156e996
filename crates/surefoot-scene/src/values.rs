//! The kinds of value that several keys share.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::DVec3;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use surefoot::State;

use crate::limits;

/// A number that is finite and within [`limits::COORDINATE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Number(pub f64);

impl TryFrom<f64> for Number {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        match limits::in_range(value) {
            true => Ok(Self(value)),
            false => Err(format!("found {value:?}, expected a number within {:e} of zero", limits::COORDINATE)),
        }
    }
}

/// A list of exactly `N` items. TOML's reader would drop any beyond an array's length without a word.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(crate) struct Exactly<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Exactly<T, N> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        let found = items.len();
        items.try_into().map(Self).map_err(|_| format!("found a list of {found}, expected one of {N}"))
    }
}

impl<T: Serialize, const N: usize> Serialize for Exactly<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

/// `[x, y, z]`.
pub(crate) type Vector = Exactly<Number, 3>;

impl From<Vector> for DVec3 {
    fn from(vector: Vector) -> Self {
        vector.0.map(|part| part.0).into()
    }
}

impl From<DVec3> for Vector {
    fn from(vector: DVec3) -> Self {
        Self(vector.to_array().map(Number))
    }
}

pub(crate) fn or_zero(vector: Option<Vector>) -> DVec3 {
    vector.map_or(DVec3::ZERO, DVec3::from)
}

/// One factor or three.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Scale(pub Vector);

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrThree;

        impl<'de> Visitor<'de> for OneOrThree {
            type Value = Vector;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("one number or a list of three")
            }

            fn visit_i64<E: de::Error>(self, factor: i64) -> Result<Vector, E> {
                self.visit_f64(factor as f64)
            }

            fn visit_f64<E: de::Error>(self, factor: f64) -> Result<Vector, E> {
                Number::try_from(factor).map(|factor| Exactly([factor; 3])).map_err(E::custom)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, factors: A) -> Result<Vector, A::Error> {
                Vector::deserialize(de::value::SeqAccessDeserializer::new(factors))
            }
        }

        deserializer.deserialize_any(OneOrThree).map(Self)
    }
}

/// A character's state, as the Base64 of its bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct SavedState(pub Box<State>);

impl TryFrom<String> for SavedState {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let GameState(bytes) = text.try_into()?;
        State::from_bytes(&bytes).map(|state| Self(state.into())).map_err(|fault| fault.to_string())
    }
}

impl From<SavedState> for String {
    fn from(state: SavedState) -> Self {
        BASE64_STANDARD.encode(state.0.to_bytes())
    }
}

/// The state of a character whose game has its own modes or data, as the Base64 of bytes that only that game can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct GameState(pub Vec<u8>);

impl TryFrom<String> for GameState {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        BASE64_STANDARD.decode(text).map(Self).map_err(|fault| format!("this is not Base64: {fault}"))
    }
}

impl From<GameState> for String {
    fn from(state: GameState) -> Self {
        BASE64_STANDARD.encode(state.0)
    }
}
