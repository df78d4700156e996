//! Characters in real Rapier worlds.

mod colliders;
mod dynamics;
mod game;
mod online;
mod riding;
mod shapes;
mod soak;
mod watching;
