//! What the game does to a character at a stated tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Game, Standard};
use surefoot::{Character, Config, LayeredMove};

use crate::NetGame;

/// Something that the server does to a character just before a tick. The owner is told of it with that tick, so a
/// replay has it in the right place, and one that is [scheduled](crate::Server::schedule) early enough is predicted.
#[derive(Serialize, Deserialize)]
#[serde(bound = "G: NetGame")]
#[non_exhaustive]
pub enum Change<G: Game = Standard> {
    /// Adds a velocity, in m/s.
    Impulse(DVec3),
    /// Puts the feet somewhere else. Nobody sees the character travel there.
    Teleport(DVec3),
    /// Starts a layered move, if a slot is free by then.
    Move(LayeredMove),
    /// Replaces the config.
    Config(Box<Config>),
    /// Replaces the game's own config.
    GameConfig(G::Config),
}

impl<G: Game> Change<G> {
    pub(crate) fn apply(&self, character: &mut Character<G>) -> Result<(), surefoot::Error> {
        match self {
            Self::Impulse(velocity) => character.add_impulse(*velocity),
            Self::Teleport(position) => character.teleport(*position),
            Self::Move(layered) => character.add_move(*layered),
            Self::Config(config) => character.set_config(Arc::new(Config::clone(config))),
            Self::GameConfig(config) => {
                character.set_game_config(config.clone());
                Ok(())
            }
        }
    }
}

/// What must reach a client, in order.
#[derive(Serialize, Deserialize)]
#[serde(bound = "G: NetGame")]
pub(crate) enum Message<G: Game> {
    /// The server's countdown ends at tick `start`, and it sends a snapshot every `interval` ticks.
    Welcome {
        id: surefoot::BodyId,
        start: i64,
        interval: u32,
        config: Box<Config>,
        game: G::Config,
    },
    Change {
        tick: i64,
        change: Change<G>,
    },
}
