//! The stored forms of a character's data, kept apart from the live types so that those can change.

mod check;
mod convert;
pub(crate) mod format1;
pub(crate) mod format2;
