//! Why a call was refused, and why a connection ended.

use surefoot::BodyId;

use crate::ClientId;

/// Why a call was refused. A bad packet is never an error: it is [dropped and counted](crate::Dropped).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range, or a character could not be stepped.
    #[error(transparent)]
    Core(#[from] surefoot::Error),
    /// The client has not asked to join, has been answered already, or has gone.
    #[error("client {0} is not waiting to join")]
    NotWaiting(ClientId),
    /// The server holds no character with this id.
    #[error("character {0} is not on the server")]
    UnknownCharacter(BodyId),
    /// Too many changes wait for their tick, or for the client to acknowledge them.
    #[error("too many changes are waiting for character {0}")]
    Backlog(BodyId),
    /// The client has not been admitted, or has gone.
    #[error("client {0} is not playing")]
    UnknownClient(ClientId),
    /// Too many messages wait to be sent or acknowledged: 64 kB of reliable ones, or 16 kB of the others.
    #[error("too many messages are waiting to be sent")]
    Congested,
    /// A socket failed.
    #[cfg(feature = "renet")]
    #[error("{action}: {cause}")]
    #[non_exhaustive]
    Socket {
        /// What was being done.
        action: String,
        /// What the system said.
        cause: std::io::Error,
    },
}

pub(crate) fn invalid(what: &'static str, problem: impl Into<String>) -> Error {
    surefoot::Error::invalid(what, problem).into()
}

pub(crate) fn within(what: &'static str, value: f64, least: f64, most: f64) -> Result<(), Error> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(invalid(what, format!("is {value}, but must be from {least} to {most}"))),
    }
}

/// Why a connection ended, or never began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The two sides run different versions of Surefoot.
    #[error("the server runs another version of Surefoot")]
    Version,
    /// The two sides tick at different rates.
    #[error("the server has another tick rate")]
    TickRate,
    /// The two sides loaded different levels.
    #[error("the server has another level")]
    Level,
    /// The two sides have different configs, or different [game data](crate::Terms::with_game).
    #[error("the server has another config")]
    Config,
    /// The server holds as many clients as it may.
    #[error("the server is full")]
    Full,
    /// The game [sent the client away](crate::Server::kick).
    #[error("the server sent the client away")]
    Kicked,
    /// The server [closed](crate::Server::close).
    #[error("the server closed")]
    Closed,
    /// The client [left](crate::Client::leave).
    #[error("the client left")]
    Left,
    /// Nothing usable came from the other side for too long.
    #[error("the connection timed out")]
    TimedOut,
    /// The transport lost the connection, or was not let in.
    #[error("the connection was lost")]
    Lost,
}

impl Reason {
    /// In the order of their codes on the wire, which no version may change.
    pub(crate) const ALL: [Self; 10] = [
        Self::Version,
        Self::TickRate,
        Self::Level,
        Self::Config,
        Self::Full,
        Self::Kicked,
        Self::Closed,
        Self::Left,
        Self::TimedOut,
        Self::Lost,
    ];
}
