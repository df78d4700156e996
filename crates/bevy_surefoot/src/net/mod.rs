//! Multiplayer: an authoritative [`ServerPlugin`] and a predicting [`ClientPlugin`].
//!
//! Each does nothing until its resource, a [`NetServer`] or a [`NetClient`], is inserted. `docs/bevy-multiplayer.md`
//! in the repository is the guide.

mod bodies;
mod client;
mod clock;
mod server;

pub use surefoot_net;

pub use self::bodies::{Absent, Replicated};
pub use self::client::{ClientPlugin, LocalPlayer, NetClient, NetClientEvent, OwnWorld, RemotePlayer};
pub use self::server::{JoinRequest, NetServer, NetServerEvent, PlayedBy, ServerPlugin};

/// The terms that a server and its clients must share: `rate` ticks a second, and any value that names the game's build
/// and level. Avian's colliders are not compared, since they may still be loading.
///
/// # Errors
/// If the rate is not from 1 to 1000, or the value cannot be serialised.
pub fn terms(rate: f64, game: &impl serde::Serialize) -> Result<surefoot_net::Terms, surefoot_net::Error> {
    surefoot_net::Terms::new(rate, &surefoot::BuiltinWorld::new(), &surefoot::Config::default())?.with_game(game)
}
