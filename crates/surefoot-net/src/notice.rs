//! What the server must get to a client, in order.

use serde::{Deserialize, Serialize};
use surefoot::modes::Game;
use surefoot::{BodyId, Config, Pose};

use crate::change::Change;
use crate::message::Message;
use crate::timeline::Entry;
use crate::{NetGame, wire};

/// The most characters whose configs a client is told of, where they differ from those in its welcome.
pub(crate) const MOST_CONFIGS: usize = 256;

#[derive(Serialize, Deserialize)]
#[serde(bound = "G: NetGame")]
pub(crate) enum Notice<G: Game> {
    Welcome(Welcome<G>),
    /// The client has now been told how the world differs from the level, and may start to play.
    CaughtUp,
    /// To the client's own character.
    Change {
        tick: i64,
        change: Change<G>,
    },
    Body(BodyNews),
    /// The configs to simulate another character with. `None` stands for those in the welcome.
    Configs {
        id: BodyId,
        configs: Option<(Box<Config>, G::Config)>,
    },
    Message(Message),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "G: NetGame")]
pub(crate) struct Welcome<G: Game> {
    pub id: BodyId,
    /// The tick at which the server's countdown ends.
    pub start: i64,
    pub rules: wire::Rules,
    pub config: Box<Config>,
    pub game: G::Config,
}

/// What every client is told of a body, however far away it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum BodyNews {
    Changed(Entry),
    /// Its poses are in the snapshots from this tick on.
    Replicated {
        body: BodyId,
        tick: i64,
    },
    /// They no longer are. It ended this tick at `pose`, if it existed.
    Released {
        body: BodyId,
        tick: i64,
        pose: Option<Pose>,
    },
}
