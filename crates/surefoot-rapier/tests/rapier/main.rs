//! Characters in real Rapier worlds.

mod colliders;
mod dynamics;
mod game;
mod riding;
mod shapes;
