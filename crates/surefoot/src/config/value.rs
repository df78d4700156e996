//! The types that settings have, and their values, for code that handles any setting by its key.

use std::fmt;

use crate::Error;
use crate::world::Layers;

/// The type of a setting, with the values that it may have.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// A number within a range, both ends included.
    #[non_exhaustive]
    Number {
        /// The least value.
        least: f64,
        /// The greatest value.
        most: f64,
        /// Whether it must be a whole number.
        is_whole: bool,
    },
    /// On or off.
    Flag,
    /// On or off for each of X, Y and Z.
    Axes,
    /// Three finite numbers, for X, Y and Z.
    Vector,
    /// A set of layers.
    Layers,
    /// One of these names.
    Choice(&'static [&'static str]),
}

/// The value of a setting. Numbers, flags, layers and names convert into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// For [`Kind::Number`].
    Number(f64),
    /// For [`Kind::Flag`].
    Flag(bool),
    /// For [`Kind::Axes`].
    Axes([bool; 3]),
    /// For [`Kind::Vector`].
    Vector([f64; 3]),
    /// For [`Kind::Layers`].
    Layers(Layers),
    /// For [`Kind::Choice`]: the name as files spell it.
    Choice(&'a str),
}

impl Kind {
    /// Refuses a value of another type, or one that is out of range, in the name of the setting `key`.
    pub(super) fn check(self, key: &'static str, value: Value<'_>) -> Result<(), Error> {
        let is_allowed = match (self, value) {
            (Self::Number { least, most, is_whole }, Value::Number(number)) => {
                (least..=most).contains(&number) && (!is_whole || number == libm::trunc(number))
            }
            (Self::Vector, Value::Vector(parts)) => parts.iter().all(|part| part.abs() <= 1e9),
            (Self::Choice(names), Value::Choice(name)) => names.contains(&name),
            (Self::Flag, Value::Flag(_)) | (Self::Axes, Value::Axes(_)) | (Self::Layers, Value::Layers(_)) => true,
            _ => false,
        };
        if is_allowed { Ok(()) } else { Err(Error::Config { key, problem: format!("is {value}, but must be {self}") }) }
    }
}

/// The values that are allowed, as the end of a sentence: "from 0 to 89".
impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number { least, most, is_whole: true } => write!(formatter, "a whole number from {least} to {most}"),
            Self::Number { least, most, .. } if most > 1e9 => write!(formatter, "from {least} to {most:e}"),
            Self::Number { least, most, .. } => write!(formatter, "from {least} to {most}"),
            Self::Flag => formatter.write_str("true or false"),
            Self::Axes => formatter.write_str("true or false for each of three axes"),
            Self::Vector => formatter.write_str("three numbers, each within 1e9 of zero"),
            Self::Layers => formatter.write_str("a set of layers"),
            Self::Choice(names) => write!(formatter, "one of \"{}\"", names.join("\", \"")),
        }
    }
}

/// The value as a config file spells it.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Axes(flags) => write!(formatter, "{flags:?}"),
            Self::Vector(parts) => write!(formatter, "{parts:?}"),
            Self::Layers(layers) => formatter.debug_list().entries(layers.numbers()).finish(),
            Self::Choice(name) => write!(formatter, "{name:?}"),
        }
    }
}

/// A type that a setting may have.
pub(super) trait Field: Sized {
    /// For a number, its widest range.
    const KIND: Kind;

    fn to_value(&self) -> Value<'static>;

    /// `None` for a value of another type.
    fn from_value(value: Value<'_>) -> Option<Self>;
}

macro_rules! plain_fields {
    ($($kind:ty: $variant:ident = $described:expr,)+) => {$(
        impl Field for $kind {
            const KIND: Kind = $described;

            fn to_value(&self) -> Value<'static> {
                Value::from(*self)
            }

            fn from_value(value: Value<'_>) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner as Self) } else { None }
            }
        }

        impl From<$kind> for Value<'_> {
            fn from(inner: $kind) -> Self {
                Self::$variant(inner.into())
            }
        }
    )+};
}

plain_fields! {
    f64: Number = Kind::Number { least: f64::MIN, most: f64::MAX, is_whole: false },
    u8: Number = Kind::Number { least: 0.0, most: 255.0, is_whole: true },
    bool: Flag = Kind::Flag,
    [bool; 3]: Axes = Kind::Axes,
    [f64; 3]: Vector = Kind::Vector,
    Layers: Layers = Kind::Layers,
}

impl From<i32> for Value<'_> {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(name: &'a str) -> Self {
        Self::Choice(name)
    }
}
