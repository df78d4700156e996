//! The one error type of the crate.

use crate::id::BodyId;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is NaN, infinite, out of range or makes no sense.
    #[error("{what} {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The argument at fault.
        what: &'static str,
        /// What is wrong with it, as the rest of a sentence.
        problem: String,
    },
    /// A setting of a [`Config`](crate::Config) is out of range.
    #[error("`{key}` {problem}")]
    #[non_exhaustive]
    Config {
        /// The setting's dotted name, such as `walk.speed`.
        key: &'static str,
        /// What is wrong with it, as the rest of a sentence.
        problem: String,
    },
    /// The world already holds a body with this id.
    #[error("body {0} is already in the world")]
    DuplicateBody(BodyId),
    /// The world holds no body with this id.
    #[error("body {0} is not in the world")]
    UnknownBody(BodyId),
    /// The world has not reached this tick, or has forgotten it.
    #[error("the world holds ticks {oldest} to {newest}, not tick {tick}; advance it before stepping characters")]
    #[non_exhaustive]
    TickOutOfHistory {
        /// The tick that was asked for.
        tick: u64,
        /// The oldest tick that the world holds.
        oldest: u64,
        /// The newest tick that the world holds.
        newest: u64,
    },
    /// Every slot for a layered move is taken.
    #[error("a character runs at most 3 layered moves at once")]
    TooManyLayeredMoves,
    /// Bytes or a deserialised value do not hold a usable state.
    #[error("the saved state cannot be used: {0}")]
    BadState(String),
}

impl Error {
    /// An [`Error::Invalid`], for worlds and modes written outside this crate.
    pub fn invalid(what: &'static str, problem: impl Into<String>) -> Self {
        Self::Invalid { what, problem: problem.into() }
    }

    /// An [`Error::TickOutOfHistory`], for worlds written outside this crate.
    pub fn tick_out_of_history(tick: u64, oldest: u64, newest: u64) -> Self {
        Self::TickOutOfHistory { tick, oldest, newest }
    }
}
