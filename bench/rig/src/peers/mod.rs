//! The controllers that Surefoot is measured against, and what the benchmark asks of each.

#[cfg(feature = "jolt")]
mod jolt;
mod rapier;

use clap::ValueEnum;
use glam::Vec3;

use crate::scene::Scene;
use crate::wander::{Gait, Wish};

pub use rapier::build_trimesh;

/// How far down, in metres, Rapier and Jolt look for a floor to stay on.
const SNAP: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum PeerName {
    Surefoot,
    Rapier,
    #[cfg(feature = "jolt")]
    Jolt,
}

/// Sets a scene up in one controller.
pub type Build = fn(&Scene, &Gait) -> anyhow::Result<Box<dyn Peer>>;

impl PeerName {
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    /// How to build this peer, given how to build Surefoot.
    pub fn builder(self, surefoot: Build) -> Build {
        match self {
            Self::Surefoot => surefoot,
            Self::Rapier => rapier::build,
            #[cfg(feature = "jolt")]
            Self::Jolt => jolt::build,
        }
    }
}

/// A scene and its characters in one controller.
pub trait Peer {
    /// Moves the platforms and steps the physics. It is not timed, since a game pays for it with or without characters.
    fn advance_world(&mut self, tick: usize);

    /// Steps one character.
    fn step(&mut self, character: usize, wish: Wish);

    /// Steps every character, with whatever work they share.
    fn step_all(&mut self, wishes: &[Wish]) {
        for (character, wish) in wishes.iter().enumerate() {
            self.step(character, *wish);
        }
    }

    /// A character's feet, and whether it is on the ground.
    fn read(&self, character: usize) -> (Vec3, bool);
}
