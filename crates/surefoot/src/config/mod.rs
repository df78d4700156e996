//! Everything that a designer tunes: the tables of a [`Config`], the presets, and settings by key.

mod declare;
mod keys;
mod presets;
mod shape;
mod table;
mod value;

pub use self::declare::*;
pub use self::presets::Preset;
pub use self::value::{Kind, Value};
