//! The WebAssembly half of Surefoot's npm package. Only the TypeScript in `../src` calls it.
//!
//! Each export takes handles and ids as arguments, and everything else from two shared buffers, to which it also writes
//! its results. A tick therefore makes no JavaScript object, which a generated binding's `Result` would. Each module
//! has a TypeScript file of the same name, which writes and reads the numbers in the same order.

#![expect(unsafe_code, reason = "`no_mangle` names the exports; the module is linked with nothing else")]

mod character;
#[cfg(feature = "net")]
mod client;
mod config;
mod crowd;
mod events;
mod input;
mod io;
#[cfg(feature = "net")]
mod link;
mod queries;
#[cfg(feature = "net")]
mod server;
mod shape;
mod store;
mod world;

/// JavaScript only sees an error's text.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
