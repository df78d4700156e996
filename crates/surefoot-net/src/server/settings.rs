use crate::Error;
use crate::error::within;

/// A server's settings. Start from the default and change fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerSettings {
    /// The most clients, counting those that wait to be admitted. 256 by default.
    pub max_clients: usize,
    /// Snapshots a second for each client, at most one a tick. 20 by default. Fewer save bandwidth, and show remote
    /// characters later.
    pub snapshot_rate: f64,
    /// A client is sent the characters and platforms within this many metres. 100 by default; may be infinite.
    pub interest_radius: f64,
    /// A client is sent at most this many other characters, the nearest. 256 by default, and at most 4,096.
    pub max_remotes: usize,
    /// A client that is silent for this many seconds is dropped. 5 by default.
    pub timeout: f64,
    /// For this many seconds of late input, the last move is repeated. After that only its buttons are. 1 by default.
    pub repeat_for: f64,
    /// The seconds of poses kept for hit tests, up to 60. 1 by default. It also caps how far into the past a
    /// client can claim to see.
    pub history: f64,
    /// The seconds before the first tick, in which clients join and set their clocks. 0 by default. See
    /// [`Server::count_down`](crate::Server::count_down).
    pub countdown: f64,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            max_clients: 256,
            snapshot_rate: 20.0,
            interest_radius: 100.0,
            max_remotes: 256,
            timeout: 5.0,
            repeat_for: 1.0,
            history: 1.0,
            countdown: 0.0,
        }
    }
}

impl ServerSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        within("`max_clients`", self.max_clients as f64, 1.0, 65_536.0)?;
        within("`snapshot_rate`", self.snapshot_rate, 1.0, 1000.0)?;
        within("`interest_radius`", self.interest_radius, 0.0, f64::INFINITY)?;
        within("`max_remotes`", self.max_remotes as f64, 0.0, crate::client::MOST_REMOTES as f64)?;
        within("`timeout`", self.timeout, 0.1, f64::INFINITY)?;
        within("`repeat_for`", self.repeat_for, 0.0, f64::INFINITY)?;
        within("`history`", self.history, 0.0, 60.0)?;
        within("`countdown`", self.countdown, 0.0, 3600.0)
    }
}
