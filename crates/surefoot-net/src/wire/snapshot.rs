//! What a server tells one client about one tick. It may take several packets, each of use without the others.
//!
//! A packet has its kind, its number and its tick in bytes. Bits follow: how far back the newest packet that the server
//! knows to have arrived is, and then tagged sections. A baseline is named by how many packets before that one it was.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use surefoot::modes::Game;
use surefoot::{BodyId, Event, Input, State};
use twox_hash::XxHash64;

use super::events::{self, Whose};
use super::inputs::{self, PACKED_INPUT};
use super::motion::Orders;
use super::{BitReader, BitWriter, Fault, MAX_PACKET, NameWriter, PlatformPose, Record, SNAPSHOT, patch, require};

pub(super) const END: u64 = 0;
pub(super) const OWN: u64 = 1;
pub(super) const NEIGHBOUR: u64 = 2;
pub(super) const PLATFORM: u64 = 3;
pub(super) const CHUNK: u64 = 4;
pub(super) const GONE: u64 = 5;
pub(super) const REMOTES: u64 = 6;
pub(super) const TAG_BITS: u32 = 3;
pub(super) const ID_ORDER: u32 = 10;
/// Stands for the owner's id among the baselines that are kept as exact bytes.
pub(crate) const OWNER: BodyId = BodyId::ANONYMOUS;
/// The most bytes of a snapshot's packet. The rest is for an envelope of messages.
pub(crate) const SNAPSHOT_BYTES: usize = MAX_PACKET - 16;
/// Room that the owner's section leaves for the platform that it rides.
const PLATFORM_BYTES: usize = 104;

/// Something that the client sent, and how many whole ticks the server has held it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Echo {
    pub value: u16,
    pub age: u16,
}

/// How the client's packets have been arriving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Report {
    /// The stamp of the slowest packet since the last report.
    pub slowest: Option<Echo>,
    /// The number of the newest.
    pub newest: Option<Echo>,
    /// In 255ths.
    pub loss: u8,
    /// The server needs no input up to this many ticks after the snapshot's.
    pub acknowledged: i32,
}

impl Report {
    fn write(&self, bits: &mut BitWriter) {
        for echo in [self.slowest, self.newest] {
            bits.flag(echo.is_some());
            if let Some(Echo { value, age }) = echo {
                bits.put(value.into(), 16);
                bits.unsigned(age.into(), 0);
            }
        }
        bits.unsigned(self.loss.into(), 0);
        bits.signed(self.acknowledged.into(), 3);
    }

    pub(super) fn read(bits: &mut BitReader<'_>) -> Result<Self, Fault> {
        let mut echo =
            || Ok(if bits.flag()? { Some(Echo { value: bits.take(16)? as u16, age: bits.number(0)? }) } else { None });
        Ok(Self { slowest: echo()?, newest: echo()?, loss: bits.number(0)?, acknowledged: bits.signed(3)? as i32 })
    }
}

/// A client sends this of the state that it predicts, and a server that gets the same need not send the state.
pub(crate) fn state_hash(state: &[u8]) -> u32 {
    let mut hasher = XxHash64::with_seed(0);
    hasher.write(state);
    hasher.finish() as u32
}

/// What a client is told of its own character.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Own {
    pub report: Report,
    /// Whether the snapshot is one of the client's evenly spaced ones.
    pub is_regular: bool,
    pub teleports: u8,
    /// How much the server had written to the stream of messages.
    pub stream_length: u64,
    pub state: Arc<[u8]>,
    /// With their ticks, oldest first.
    pub events: Vec<(i64, Event)>,
    /// The list holds every event after this tick.
    pub events_after: i64,
}

/// A character near enough to the client's to be simulated with it, exactly as it was at the snapshot's tick.
pub(crate) struct Neighbour<G: Game> {
    pub id: BodyId,
    pub state: State<G>,
    /// What it was given on that tick.
    pub input: Input,
    pub teleports: u8,
}

/// What follows a state in the bytes of a neighbour. Its length is fixed, so that like bytes line up in a patch.
pub(crate) const NEIGHBOUR_TAIL: usize = PACKED_INPUT + 1;

pub(crate) fn neighbour_bytes(state: &[u8], input: &Input, teleports: u8) -> Arc<[u8]> {
    [state, &inputs::pack(input), &[teleports]].concat().into()
}

impl<G: Game> Neighbour<G> {
    pub fn read(id: BodyId, bytes: &[u8]) -> Result<Self, Fault> {
        let (&teleports, rest) = bytes.split_last().ok_or(Fault::Malformed)?;
        let (state, input) = rest.split_last_chunk().ok_or(Fault::Malformed)?;
        let state = State::from_bytes(state).map_err(|_| Fault::Malformed)?;
        require(id != BodyId::ANONYMOUS).map(|()| Self { id, state, input: inputs::unpack(input), teleports })
    }
}

/// Something that has left the client's interest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gone {
    Remote(BodyId),
    Platform(BodyId),
}

/// One packet of a snapshot, decoded.
#[derive(Debug, Default)]
pub(crate) struct Snapshot<'a> {
    pub number: u16,
    pub tick: i64,
    pub own: Option<Own>,
    /// Each is for [`Neighbour::read`].
    pub neighbours: Vec<(BodyId, Arc<[u8]>)>,
    /// The one that the owner rides is first.
    pub platforms: Vec<PlatformPose>,
    pub chunks: Vec<(u64, &'a [u8])>,
    pub gone: Vec<Gone>,
    pub remotes: Vec<Record>,
}

/// Bytes that the client has, and how many packets before the newest acknowledged one they came.
pub(crate) type ExactBaseline<'a> = Option<(u64, &'a [u8])>;

fn write_exact(bits: &mut BitWriter, bytes: &[u8], baseline: ExactBaseline<'_>, fallback: &[u8]) {
    write_distance(bits, baseline.map(|(distance, _)| distance));
    patch::write(bits, bytes, baseline.map_or(fallback, |(_, old)| old));
}

/// No baseline is rare, so it takes the code of one that is eight packets back.
const NO_BASELINE: u64 = 8;

#[inline]
fn write_distance(bits: &mut BitWriter, distance: Option<u64>) {
    bits.unsigned(distance.map_or(NO_BASELINE, |distance| distance + u64::from(distance >= NO_BASELINE)), 0);
}

/// The bits that [`write_distance`] takes.
#[inline]
pub(crate) fn distance_bits(distance: Option<u64>) -> usize {
    (2 * super::bits::width(distance.map_or(NO_BASELINE, |distance| distance + u64::from(distance >= NO_BASELINE))))
        .max(1) as usize
}

pub(super) fn read_distance(bits: &mut BitReader<'_>) -> Result<Option<u64>, Fault> {
    bits.unsigned(0).map(|code| (code != NO_BASELINE).then(|| code - u64::from(code > NO_BASELINE)))
}

pub(crate) fn write_id(bits: &mut BitWriter, id: BodyId) {
    bits.unsigned(id.0.into(), ID_ORDER);
}

/// A neighbour that the client has nothing of is coded against the owner, which is standing on much the same ground.
pub(super) fn neighbour_fallback(own_state: &[u8]) -> Vec<u8> {
    [own_state, &[0; NEIGHBOUR_TAIL]].concat()
}

pub(crate) fn write_neighbour(bits: &mut BitWriter, id: BodyId, bytes: &[u8], old: ExactBaseline<'_>, own: &[u8]) {
    bits.put(NEIGHBOUR, TAG_BITS);
    write_id(bits, id);
    write_exact(bits, bytes, old, &if old.is_none() { neighbour_fallback(own) } else { Vec::new() });
}

pub(crate) fn write_platform(bits: &mut BitWriter, id: BodyId, bytes: &[u8], old: ExactBaseline<'_>) {
    bits.put(PLATFORM, TAG_BITS);
    write_id(bits, id);
    write_exact(bits, bytes, old, &[]);
}

pub(crate) fn write_gone(bits: &mut BitWriter, gone: Gone) {
    let (Gone::Remote(id) | Gone::Platform(id)) = gone;
    bits.put(GONE, TAG_BITS);
    bits.flag(matches!(gone, Gone::Platform(_)));
    write_id(bits, id);
}

/// Fills one packet with sections. Each `add` that returns false found no room, and wrote nothing.
#[derive(Debug, Default)]
pub(crate) struct PacketWriter {
    bits: BitWriter,
    tick: i64,
    /// The slot after that of the last record, while a list of them is open.
    next_slot: Option<usize>,
}

impl PacketWriter {
    /// The most that the head of a list of records takes, with the code that ends it.
    pub const LIST_BITS: usize = TAG_BITS as usize + 3 + 3 * Orders::BITS + 8;

    pub fn begin(&mut self, number: u64, acknowledged: Option<u64>, tick: i64) {
        let mut room = [0; 16];
        let head = postcard::to_slice(&(SNAPSHOT, (number as u16).to_le_bytes(), tick), &mut room).unwrap_or_default();
        self.bits.truncate(0);
        self.bits.bytes(head);
        self.bits.unsigned(u64::from((number - acknowledged.unwrap_or(number)) as u16), 2);
        (self.tick, self.next_slot) = (tick, None);
    }

    pub fn len(&self) -> usize {
        self.bits.len()
    }

    /// In bits.
    #[inline]
    pub fn room(&self) -> usize {
        (8 * SNAPSHOT_BYTES - TAG_BITS as usize).saturating_sub(self.bits.len())
    }

    /// Comes first. With `is_predicted` the state is not sent. The oldest events are left out if there is no room.
    pub fn add_own(&mut self, own: &Own, is_predicted: bool, old: ExactBaseline<'_>, names: &mut NameWriter) {
        let bits = &mut self.bits;
        bits.put(OWN, TAG_BITS);
        own.report.write(bits);
        bits.flag(own.is_regular);
        bits.unsigned(own.teleports.into(), 0);
        bits.unsigned(own.stream_length, 10);
        if !bits.flag(is_predicted) {
            write_exact(bits, &own.state, old, &[]);
        }
        let (events, limit) = (own.events.iter().rev().copied(), 8 * (SNAPSHOT_BYTES - PLATFORM_BYTES));
        let left_out = events::write(bits, (self.tick, Whose::Owner), events, names, limit);
        bits.unsigned((self.tick - left_out.unwrap_or(own.events_after)) as u64, 3);
    }

    /// Adds a section that was written elsewhere.
    pub fn add(&mut self, from: &BitWriter, section: Range<usize>) -> bool {
        let has_room = section.len() <= self.room();
        if has_room {
            self.bits.append(from, section);
        }
        has_room
    }

    /// Adds as much of a piece of the stream as fits, and says how many bytes that was.
    pub fn add_chunk(&mut self, offset: u64, chunk: &[u8]) -> usize {
        let length = chunk.len().min((self.room() / 8).saturating_sub(24));
        if length > 0 {
            self.bits.put(CHUNK, TAG_BITS);
            self.bits.unsigned(offset, 10);
            self.bits.unsigned(length as u64, 5);
            self.bits.aligned(&chunk[..length]);
        }
        length
    }

    /// Records come last, by rising slot. `orders` has those of each precision that any of them needs.
    #[inline]
    pub fn add_record(
        &mut self,
        (slot, distance): (usize, Option<u64>),
        from: &BitWriter,
        record: Range<usize>,
        orders: &[Option<Orders>; 3],
    ) -> bool {
        let before = self.bits.len();
        if self.next_slot.is_none() {
            self.bits.put(REMOTES, TAG_BITS);
            for orders in orders {
                self.bits.flag(orders.is_some());
                orders.iter().for_each(|orders| orders.write(&mut self.bits));
            }
        }
        let skipped = (slot - self.next_slot.unwrap_or(0)) as u64;
        self.bits.unsigned(skipped + u64::from(skipped >= LIST_END), 0);
        write_distance(&mut self.bits, distance);
        if record.len() + 8 > self.room() {
            self.bits.truncate(before);
            return false;
        }
        self.bits.append(from, record);
        self.next_slot = Some(slot + 1);
        true
    }

    pub fn finish(&mut self) -> Vec<u8> {
        if self.next_slot.is_some() {
            self.bits.unsigned(LIST_END, 0);
        }
        self.bits.put(END, TAG_BITS);
        self.bits.to_bytes()
    }
}

/// In place of a count of skipped slots, this ends a list of records.
pub(super) const LIST_END: u64 = 15;
