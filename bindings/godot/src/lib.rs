//! Surefoot as a Godot 4 add-on. `docs/godot.md` is its manual.
//!
//! A `space` holds what the characters of one `World3D` share: a `mirror` of the scene's colliders, and the clock.
//! `body` is the node, an `actor` is the character behind it, and `net` has the server and the client. Comments on what
//! Godot sees become the editor's help.

mod actor;
mod body;
mod config;
mod convert;
#[allow(unsafe_code)]
mod entry;
mod mirror;
mod net;
mod space;
mod view;
mod volume;
