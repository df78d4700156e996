//! Reflection for Surefoot's config, which knows nothing of Bevy. It is made from the library's table of settings.

use bevy::prelude::*;
use bevy::reflect::reflect_remote;
use surefoot::{Config, Layers, config};

/// A value that is set whole. Bevy cannot reflect the variants of a foreign enum that may gain more.
macro_rules! reflect_value {
    ($name:ident = $remote:path) => {
        #[reflect_remote($remote)]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {}
    };
}

/// A table. Its fields are taken one at a time, since those of Surefoot's own types must name a wrapper.
macro_rules! reflect_table {
    ($name:ident = $remote:path, [$($done:tt)*]) => {
        #[reflect_remote($remote)]
        #[derive(Clone, Default)]
        #[reflect(Clone, Default)]
        pub struct $name { $($done)* }
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident Layers $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* #[reflect(remote = LayerSet)] pub $field: Layers,] $($rest)*);
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident f64 $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* pub $field: f64,] $($rest)*);
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident u8 $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* pub $field: u8,] $($rest)*);
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident bool $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* pub $field: bool,] $($rest)*);
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident [$part:ident; 3] $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* pub $field: [$part; 3],] $($rest)*);
    };
    ($name:ident = $remote:path, [$($done:tt)*] $field:ident $own:ident $($rest:tt)*) => {
        reflect_table!($name = $remote, [$($done)* #[reflect(remote = $own)] pub $field: config::$own,] $($rest)*);
    };
}

/// Keeps the name and the type of each row, and adds the inner tables.
macro_rules! reflect_rows {
    (
        $name:ident = $remote:path,
        { $($(#[$doc:meta])* $field:ident: $kind:tt = $default:expr $(=> $range:tt $(aka $($alias:literal)+)?)?;)+ }
        $($inner:tt)*
    ) => {
        reflect_table!($name = $remote, [] $($field $kind)+ $($inner)*);
    };
}

macro_rules! reflect_settings {
    (
        choices { $($(#[$choice_doc:meta])* $choice:ident $variants:tt)+ }
        root $root:tt
        $($(#[$doc:meta])* $field:ident: $table:ident $rows:tt)+
    ) => {
        $(reflect_value!($choice = config::$choice);)+
        $(reflect_rows!($table = config::$table, $rows);)+
        reflect_rows!(ConfigFields = Config, $root $($field $table)+);
    };
}

reflect_value!(LayerSet = Layers);
surefoot::with_settings_table!(reflect_settings);
