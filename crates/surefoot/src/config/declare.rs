//! The config's types and the list of its settings, made from the table.

use serde::{Deserialize, Serialize};

use super::value::{Field, Kind, Value};
use crate::limits::{MOVE, SPEED};
use crate::world::Layers;

/// Large enough for "instant", and small enough that no product of settings overflows.
const HUGE: f64 = 1e30;

/// What one setting of a [`Config`] is. [`Config::settings`] lists them all.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub(super) key: &'static str,
    pub(super) kind: Kind,
    pub(super) unit: &'static str,
    pub(super) text: &'static str,
    pub(super) get: fn(&Config) -> Value<'static>,
    /// It is given only a value that `kind` allows.
    pub(super) set: fn(&mut Config, Value<'_>),
}

macro_rules! declare_choice {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant,)+
        }

        impl Field for $name {
            const KIND: Kind = Kind::Choice(&[$($text),+]);

            fn to_value(&self) -> Value<'static> {
                Value::Choice(match self { $(Self::$variant => $text,)+ })
            }

            fn from_value(value: Value<'_>) -> Option<Self> {
                [$(Self::$variant),+].into_iter().find(|choice| choice.to_value() == value)
            }
        }
    };
}

/// A struct of rows and of inner tables, and the list of its rows. `path` leads to it from a `Config`.
macro_rules! declare_struct {
    (
        $(#[$about:meta])* $name:ident at $path:tt {$(
            $(#[doc = $doc:literal])* $field:ident: $kind:tt = $default:expr
            $(=> ($unit:literal, $least:expr, $most:expr) $(aka $($alias:literal)+)?)?;
        )+}
        $($(#[$inner_doc:meta])* $inner:ident: $table:ident)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[doc = $doc])*
                #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")]
                $($($(#[doc(alias = $alias)])+)?)?
                pub $field: $kind,
            )+
            $($(#[$inner_doc])* pub $inner: $table,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ $($inner: $table::default(),)* }
            }
        }

        impl $name {
            const ROWS: &[Setting] =
                &[$(declare_row!($path $field: $kind, concat!($($doc),*) $(, $unit, $least, $most)?),)+];
        }
    };
}

macro_rules! declare_row {
    ([$($table:ident)?] $field:ident: $kind:ty, $text:expr) => {
        Setting {
            key: concat!($(stringify!($table), ".",)? stringify!($field)),
            kind: <$kind>::KIND,
            unit: "",
            text: $text.trim_ascii(),
            get: |config| config$(.$table)?.$field.to_value(),
            set: |config, value| {
                if let Some(value) = Field::from_value(value) {
                    config$(.$table)?.$field = value;
                }
            },
        }
    };
    ($path:tt $field:ident: $kind:ty, $text:expr, $unit:literal, $least:expr, $most:expr) => {
        Setting {
            kind: Kind::Number { least: $least, most: $most, is_whole: false },
            unit: $unit,
            ..declare_row!($path $field: $kind, $text)
        }
    };
}

macro_rules! declare {
    (
        choices { $($(#[$choice_doc:meta])* $choice:ident $variants:tt)+ }
        root $root:tt
        $($(#[$doc:meta])* $field:ident: $table:ident $rows:tt)+
    ) => {
        $(declare_choice!($(#[$choice_doc])* $choice $variants);)+
        $(declare_struct!($(#[$doc])* $table at [$field] $rows);)+

        declare_struct! {
            /// A character's settings, in metres, seconds and degrees.
            ///
            /// Start from the default or a [`Preset`](super::Preset) and change fields. With serde, a missing key keeps
            /// its default and an unknown one is an error.
            ///
            /// ```
            /// let mut config = surefoot::Config::default();
            /// config.walk.speed = 6.0;
            /// config.dash.enabled = true;
            /// assert!(config.validate().is_ok());
            /// ```
            Config at [] $root
            $($(#[$doc])* $field: $table)+
        }

        /// Every setting, table by table.
        pub(super) const SETTINGS: &[&[Setting]] = &[Config::ROWS, $($table::ROWS),+];
    };
}

crate::with_settings_table!(declare);
