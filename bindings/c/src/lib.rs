//! The C interface of Surefoot.
//!
//! `generate` reads the public modules below, in this order, and writes `include/surefoot.h` and the C# declarations.
//! Their `pub` items and comments are therefore the header's, and use its names.
//!
//! `#[unsafe(no_mangle)]` exports a function, and is sound because no other library uses its name. All other `unsafe`
//! is in `edge`, which checks what C hands over, and in `callbacks`, which calls C.

pub mod errors;

pub mod values;

pub mod config;

pub mod shape;

pub mod path;

pub mod world;

pub mod query;

pub mod input;

pub mod character;

pub mod change;

pub mod outcome;

pub mod crowd;

pub mod game;

pub mod motor;

pub mod scenario;

pub mod terms;

pub mod server;

pub mod timeline;

pub mod client;

mod any_character;
mod callbacks;
mod custom;
mod edge;
