use std::ops::{BitOr, Not};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, limits};

/// A set of the layers 1 to 32. It is stored as a list of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Layer 1, where bodies and characters start.
    pub const FIRST: Self = Self(1);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// The set in which bit 0 is layer 1.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The set of these layers.
    ///
    /// # Errors
    /// If a number is not from 1 to 32.
    pub fn from_numbers(numbers: impl IntoIterator<Item = u32>) -> Result<Self, Error> {
        numbers.into_iter().try_fold(Self::NONE, |layers, number| {
            limits::number("a layer", number.into(), 1.0, 32.0).map(|_| layers | Self(1 << (number - 1)))
        })
    }

    /// Bit 0 is layer 1.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The layers' numbers, rising.
    pub fn numbers(self) -> impl Iterator<Item = u32> {
        (1..=32).filter(move |number| self.0 >> (number - 1) & 1 == 1)
    }

    /// Whether the sets share a layer.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Serialize for Layers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.numbers().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_numbers(Vec::<u32>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
