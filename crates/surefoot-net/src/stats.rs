//! Counters.

use std::time::Duration;

use crate::wire::Fault;

/// Packets that were dropped, by cause. A dropped packet changes nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// It did not decode, or held a value that no sender writes.
    pub malformed: u64,
    /// It was longer than [`MAX_PACKET`](crate::MAX_PACKET).
    pub oversized: u64,
    /// It had been received before.
    pub repeated: u64,
    /// It was too old to be of use.
    pub stale: u64,
    /// It named a tick that its sender cannot have reached.
    pub far_future: u64,
    /// Its sender has not joined, or has left.
    pub unexpected: u64,
}

impl Dropped {
    /// All causes together.
    pub fn total(&self) -> u64 {
        self.malformed + self.oversized + self.repeated + self.stale + self.far_future + self.unexpected
    }
}

/// What was sent and received. A client and a server count payload, and the `udp` module counts the headers too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Packets sent.
    pub packets_sent: u64,
    /// Bytes sent.
    pub bytes_sent: u64,
    /// Packets received, dropped ones included.
    pub packets_received: u64,
    /// Bytes received, in dropped packets too.
    pub bytes_received: u64,
    /// Packets received and dropped.
    pub dropped: Dropped,
}

impl Traffic {
    pub(crate) fn sent(&mut self, packet: &[u8]) {
        self.packets_sent += 1;
        self.bytes_sent += packet.len() as u64;
    }

    pub(crate) fn received(&mut self, packet: &[u8], result: Result<(), Fault>) {
        self.packets_received += 1;
        self.bytes_received += packet.len() as u64;
        let Err(fault) = result else { return };
        *match fault {
            Fault::Malformed => &mut self.dropped.malformed,
            Fault::Oversized => &mut self.dropped.oversized,
            Fault::Repeated => &mut self.dropped.repeated,
            Fault::Stale => &mut self.dropped.stale,
            Fault::FarFuture => &mut self.dropped.far_future,
            Fault::Unexpected => &mut self.dropped.unexpected,
        } += 1;
    }
}

/// A client's counters since it was made, and its latest measures of the link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Packets and bytes.
    pub traffic: Traffic,
    /// Ticks predicted.
    pub ticks: u64,
    /// Ticks run again in replays.
    pub replayed_ticks: u64,
    /// How often the server's state was not the predicted one.
    pub corrections: u64,
    /// The furthest that a correction moved the character, in metres, in its base's frame.
    pub largest_correction: f64,
    /// The smoothed round trip. It includes the wait for the server's next tick and for the client's next frame.
    pub round_trip: Duration,
    /// The share of the client's packets that have lately not reached the server, from 0 to 1.
    pub loss: f64,
    /// How many ticks the prediction is ahead of the server's latest word.
    pub lead: u64,
}

/// What the server has counted for one client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerStats {
    /// Packets and bytes.
    pub traffic: Traffic,
    /// Ticks, since its first input, for which the input had not arrived.
    pub late_inputs: u64,
}

/// A server's counters since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerStats {
    /// Packets and bytes, for all clients and strangers.
    pub traffic: Traffic,
    /// Remote characters written into snapshots.
    pub remotes_sent: u64,
    /// The bytes that they took.
    pub remote_bytes: u64,
}
