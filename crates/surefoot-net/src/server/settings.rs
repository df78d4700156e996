use crate::error::within;
use crate::wire::{MOST_REMOTES, Rules};
use crate::{Error, Terms};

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
    /// The bytes a second that each client is sent, headers included. 24,000 by default; may be infinite. A client's
    /// own state always goes. What does not fit of the rest is sent less often and less exactly, the furthest first.
    pub download_rate: f64,
    /// The bytes that the transport adds to each packet, which count toward `download_rate`.
    /// [`UDP_OVERHEAD`](crate::UDP_OVERHEAD) by default.
    pub packet_overhead: usize,
    /// Characters within this many metres of a client are sent before any others, and always at full precision. 10 by
    /// default.
    pub detail_radius: f64,
    /// A client is sent the exact state and input of at most this many characters, and simulates them with its own.
    /// 4 by default, and at most 16. Each costs about 2 kB a second while it moves.
    pub max_simulated: usize,
    /// Those characters are within this many metres of the client's, or would be after closing for half a second. 6 by
    /// default.
    pub simulation_radius: f64,
    /// A client that is silent for this many seconds is dropped. 5 by default.
    pub timeout: f64,
    /// For this many seconds of late input, the last move is repeated. After that only its buttons are. 1 by default.
    pub repeat_for: f64,
    /// The seconds of poses kept for hit tests, up to 60. 1 by default. It also caps how far into the past a
    /// client can claim to see.
    pub history: f64,
    /// The most metres by which a client's [report](crate::Client::report_view) may put a character away from where the
    /// server would. 8 by default; 0 believes no report. Within it, each is held to what its speed can explain.
    pub view_tolerance: f64,
    /// The seconds before the first tick, in which clients join and set their clocks. 0 by default. See
    /// [`Server::count_down`](crate::Server::count_down).
    pub countdown: f64,
    /// The fastest that a client's [root motion](surefoot::Input::with_root_motion) may move its character, in m/s.
    /// Faster motion is shortened, and clients predict that. 15 by default, which allows a lunge or a roll. A cheat
    /// can move at this speed in any direction, so a game without root motion should set 0, which ignores all of it.
    pub root_motion_speed: f64,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            max_clients: 256,
            snapshot_rate: 20.0,
            interest_radius: 100.0,
            max_remotes: 256,
            download_rate: 24_000.0,
            packet_overhead: crate::UDP_OVERHEAD,
            detail_radius: 10.0,
            max_simulated: 4,
            simulation_radius: 6.0,
            timeout: 5.0,
            repeat_for: 1.0,
            history: 1.0,
            view_tolerance: 8.0,
            countdown: 0.0,
            root_motion_speed: 15.0,
        }
    }
}

impl ServerSettings {
    /// The part that clients are told.
    pub(super) fn rules(&self, terms: &Terms) -> Rules {
        Rules {
            simulation_radius: self.simulation_radius,
            interval: terms.ticks(1.0 / self.snapshot_rate) as u32,
            root_motion_speed: self.root_motion_speed,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("`max_clients`", self.max_clients as f64, 1.0, 65_536.0)?;
        within("`snapshot_rate`", self.snapshot_rate, 1.0, 1000.0)?;
        within("`interest_radius`", self.interest_radius, 0.0, f64::INFINITY)?;
        within("`max_remotes`", self.max_remotes as f64, 0.0, MOST_REMOTES as f64)?;
        within("`download_rate`", self.download_rate, 4000.0, f64::INFINITY)?;
        within("`packet_overhead`", self.packet_overhead as f64, 0.0, 400.0)?;
        within("`detail_radius`", self.detail_radius, 0.0, f64::INFINITY)?;
        within("`max_simulated`", self.max_simulated as f64, 0.0, 16.0)?;
        within("`simulation_radius`", self.simulation_radius, 0.0, f64::INFINITY)?;
        within("`timeout`", self.timeout, 0.1, f64::INFINITY)?;
        within("`repeat_for`", self.repeat_for, 0.0, f64::INFINITY)?;
        within("`history`", self.history, 0.0, 60.0)?;
        within("`root_motion_speed`", self.root_motion_speed, 0.0, f64::INFINITY)?;
        within("`view_tolerance`", self.view_tolerance, 0.0, f64::INFINITY)?;
        within("`countdown`", self.countdown, 0.0, 3600.0)
    }
}
