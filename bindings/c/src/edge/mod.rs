//! The edge between C and Rust: checked handles, checked pointers, and calls that turn errors and panics into codes.
//!
//! It knows nothing of Surefoot, and is tested as a crate of its own.
#![cfg_attr(test, allow(dead_code, missing_docs, unused_imports, unused_macros, clippy::new_without_default))]

mod call;
mod handle;
mod pointer;
mod sized;
#[cfg(test)]
mod tests;
mod text;

pub use call::{Cause, Fault, Result, find, guard, last_message};
pub(crate) use handle::object;
pub use handle::{Handle, Object, Table, live_handles};
pub use pointer::{Bytes, BytesOut, Flag, In, Out, User};
pub use sized::{Grows, SizedIn, SizedOut};
pub use text::{Text, intern};
