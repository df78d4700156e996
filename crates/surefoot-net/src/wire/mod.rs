//! The bytes of packets. Numbers are postcard's, little-endian with variable-length integers, except in the body of a
//! snapshot, which is packed in bits.
//!
//! A packet starts with its kind. The layouts of `Hello`'s first three bytes and of `Bye` are the same in every
//! version, so that a mismatch can always be named.

mod bits;
mod decoder;
mod envelope;
mod events;
mod inputs;
mod motion;
mod names;
mod patch;
mod platform;
mod record;
mod remote;
mod rules;
mod sequence;
pub(crate) mod snapshot;
mod stream;

use serde::Deserialize;

pub(crate) use self::bits::{BitReader, BitWriter};
pub(crate) use self::decoder::{Decoder, Head};
pub(crate) use self::envelope::{Envelope, Item, MOST_TARGETS, OutTray, ViewReport};
pub(crate) use self::events::is_relayed;
pub(crate) use self::inputs::{InputPacket, MOST_CLAIMS};
pub(crate) use self::motion::{Orders, Precision};
pub(crate) use self::names::{NameReader, NameWriter};
pub(crate) use self::platform::PlatformPose;
pub(crate) use self::record::{Baseline, Record, RecordWriter, RemoteState};
pub(crate) use self::remote::{Blocking, QuantisedRemote, RemotePose, stance_between};
pub(crate) use self::rules::Rules;
pub(crate) use self::sequence::{Ack, Seen};
pub(crate) use self::snapshot::{Echo, Gone, Neighbour, Own, Report, Snapshot};
pub(crate) use self::stream::{Inbox, Outbox};
pub(crate) use crate::put::Put;
use crate::{Reason, Terms};

/// The longest packet, in bytes. With a transport's headers it fits any path's MTU.
pub const MAX_PACKET: usize = 1100;
/// The most bytes that a character's [saved state](surefoot::State::to_bytes) may take, the game's data included.
pub const MAX_STATE: usize = 900;
/// The most bytes that a game may [show](crate::Server::show) of a character.
pub const MAX_SHOWN: usize = 128;
/// The bytes that UDP over IPv4 and the `udp` module's encryption add to a packet: 28 and at most 20 for the first 16
/// million packets of a connection.
pub const UDP_OVERHEAD: usize = 48;
/// The version of this format.
const FORMAT: u16 = 2;
/// Ticks stay far enough below 2^53 for a clock to hold fractions of them.
pub(crate) const LAST_TICK: i64 = 1 << 44;

/// The most other characters, replicated bodies and waiting changes that a client is told of.
pub(crate) const MOST_REMOTES: usize = 4096;
pub(crate) const MOST_PLATFORMS: usize = 1024;
pub(crate) const MOST_CHANGES: usize = 1024;
/// A snapshot is coded against one that is at most this many seconds, and this many snapshots, older.
pub(crate) const BASELINE_SECONDS: f64 = 2.0;
pub(crate) const MOST_BASELINES: usize = 256;
/// Nothing acknowledges a goodbye, so it is said this often.
pub(crate) const GOODBYES: usize = 3;

const HELLO: u8 = 1;
const BYE: u8 = 2;
// Kinds 3 to 5 were those of format 1.
const INPUTS: u8 = 6;
const ALL_INPUTS: u8 = 7;
const SNAPSHOT: u8 = 8;

/// Why a packet is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Malformed,
    Oversized,
    Repeated,
    Stale,
    FarFuture,
    Unexpected,
}

pub(crate) fn require(is_sound: bool) -> Result<(), Fault> {
    if is_sound { Ok(()) } else { Err(Fault::Malformed) }
}

pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, Fault> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| Fault::Malformed)?;
        self.0 = rest;
        Ok(value)
    }

    pub fn tick(&mut self) -> Result<i64, Fault> {
        let tick: i64 = self.take()?;
        require((-LAST_TICK..=LAST_TICK).contains(&tick)).map(|()| tick)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn open(packet: &'a [u8]) -> Result<(u8, Self), Fault> {
        if packet.len() > MAX_PACKET {
            return Err(Fault::Oversized);
        }
        packet.split_first().map(|(&kind, rest)| (kind, Self(rest))).ok_or(Fault::Malformed)
    }

    fn reason(mut self) -> Result<Reason, Fault> {
        let code: u8 = self.take()?;
        require(self.is_empty())?;
        Reason::ALL.get(usize::from(code)).copied().ok_or(Fault::Malformed)
    }
}

pub(crate) fn hello(terms: &Terms) -> Vec<u8> {
    let mut packet = vec![HELLO];
    packet.put(&(FORMAT.to_le_bytes(), terms.rate, [terms.version, terms.level, terms.config].map(u64::to_le_bytes)));
    packet
}

pub(crate) fn bye(reason: Reason) -> Vec<u8> {
    vec![BYE, Reason::ALL.iter().take_while(|&&other| other != reason).count() as u8]
}

/// From a client.
pub(crate) enum Up {
    /// With no terms if they are in another format.
    Hello(Option<Terms>),
    Inputs(InputPacket),
    Bye,
}

impl Up {
    /// The sender's inputs are known up to the tick `known`.
    pub fn read(packet: &[u8], known: i64) -> Result<Self, Fault> {
        let (kind, mut reader) = Reader::open(packet)?;
        match kind {
            HELLO if u16::from_le_bytes(reader.take()?) != FORMAT => Ok(Self::Hello(None)),
            HELLO => {
                let (rate, hashes): (f64, [[u8; 8]; 3]) = reader.take()?;
                let [version, level, config] = hashes.map(u64::from_le_bytes);
                require(reader.is_empty()).map(|()| Self::Hello(Some(Terms { version, rate, level, config })))
            }
            INPUTS | ALL_INPUTS => InputPacket::read(reader, kind == ALL_INPUTS, known).map(Self::Inputs),
            BYE => reader.reason().map(|_| Self::Bye),
            _ => Err(Fault::Malformed),
        }
    }
}

/// From a server.
pub(crate) enum Down<'a> {
    Snapshot(Head<'a>),
    Bye(Reason),
}

impl<'a> Down<'a> {
    pub fn read(packet: &'a [u8]) -> Result<Self, Fault> {
        match Reader::open(packet)? {
            (SNAPSHOT, reader) => Head::read(reader).map(Self::Snapshot),
            (BYE, reader) => reader.reason().map(Self::Bye),
            _ => Err(Fault::Malformed),
        }
    }
}
