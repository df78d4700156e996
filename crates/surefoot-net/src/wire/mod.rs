//! The bytes of packets. Numbers are postcard's: little-endian, with variable-length integers.
//!
//! A packet starts with its kind. The layouts of `Hello`'s first three bytes and of `Bye` are the same in every
//! version, so that a mismatch can always be named.

mod events;
mod inputs;
mod names;
mod picture;
mod scratch;
mod sequence;
mod snapshot;
mod stream;

use serde::{Deserialize, Serialize};

pub(crate) use self::inputs::{InputPacket, canonical};
pub(crate) use self::picture::{Figure, Picture};
pub(crate) use self::sequence::Seen;
pub(crate) use self::snapshot::{Echo, Own, PlatformPose, Report, Snapshot, SnapshotWriter};
pub(crate) use self::stream::{Inbox, Outbox};
use crate::{Reason, Terms};

/// The longest packet, in bytes. With a transport's headers it fits any path's MTU.
pub const MAX_PACKET: usize = 1100;
/// The most bytes that a character's [saved state](surefoot::State::to_bytes) may take, the game's data included.
pub const MAX_STATE: usize = 900;
/// The version of this format.
const FORMAT: u16 = 1;
/// Ticks stay far enough below 2^53 for a clock to hold fractions of them.
pub(crate) const LAST_TICK: i64 = 1 << 44;

const HELLO: u8 = 1;
const BYE: u8 = 2;
const INPUTS: u8 = 3;
const ALL_INPUTS: u8 = 4;
const SNAPSHOT: u8 = 5;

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

pub(crate) trait Put {
    /// For the crate's own plain types, which cannot fail to serialise.
    fn put(&mut self, value: &(impl Serialize + ?Sized));
}

impl Put for Vec<u8> {
    #[inline]
    fn put(&mut self, value: &(impl Serialize + ?Sized)) {
        struct Tail<'a>(&'a mut Vec<u8>);
        impl Extend<u8> for Tail<'_> {
            #[inline]
            fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
                bytes.into_iter().for_each(|byte| self.0.push(byte));
            }
        }
        postcard::to_extend(value, Tail(self)).expect("plain data always serialises");
    }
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
    pub fn read(packet: &[u8]) -> Result<Self, Fault> {
        let (kind, mut reader) = Reader::open(packet)?;
        match kind {
            HELLO if u16::from_le_bytes(reader.take()?) != FORMAT => Ok(Self::Hello(None)),
            HELLO => {
                let (rate, hashes): (f64, [[u8; 8]; 3]) = reader.take()?;
                let [version, level, config] = hashes.map(u64::from_le_bytes);
                require(reader.is_empty()).map(|()| Self::Hello(Some(Terms { version, rate, level, config })))
            }
            INPUTS | ALL_INPUTS => InputPacket::read(reader, kind == ALL_INPUTS).map(Self::Inputs),
            BYE => reader.reason().map(|_| Self::Bye),
            _ => Err(Fault::Malformed),
        }
    }
}

/// From a server.
pub(crate) enum Down<'a> {
    Snapshot(Box<Snapshot<'a>>),
    Bye(Reason),
}

impl<'a> Down<'a> {
    pub fn read(packet: &'a [u8]) -> Result<Self, Fault> {
        match Reader::open(packet)? {
            (SNAPSHOT, reader) => Snapshot::read(reader).map(|snapshot| Self::Snapshot(Box::new(snapshot))),
            (BYE, reader) => reader.reason().map(Self::Bye),
            _ => Err(Fault::Malformed),
        }
    }
}
