//! The game's own traffic, which rides in front of another packet so that it costs no datagram of its own.

use serde::{Deserialize, Serialize};
use surefoot::BodyId;
use surefoot::glam::{DVec3, Vec3};

use super::{Fault, MAX_PACKET, Put, Reader, require};
use crate::message::Message;

const ENVELOPE: u8 = 16;
/// The kind, a number and a count.
const HEADER: usize = 4;
/// The most bytes that wait for the next packet.
const MOST_WAITING: usize = 1 << 14;
/// The most other characters that a report places.
pub(crate) const MOST_TARGETS: usize = 12;

/// What a client had drawn when its player made the input for a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ViewReport {
    pub tick: i64,
    /// How many ticks before that one the interpolated characters were drawn.
    pub age: f32,
    pub feet: DVec3,
    /// The facing that the player meant, in the world as it was drawn.
    pub forward: Vec3,
    /// Other characters' feet, from `feet`.
    pub targets: Vec<(BodyId, Vec3)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Item {
    /// A piece of the client's stream of reliable messages, with its place in it.
    Chunk(u64, Vec<u8>),
    /// How much of that stream the server has.
    Acknowledged(u64),
    /// An unreliable message.
    Message(Message),
    View(ViewReport),
}

#[derive(Debug)]
pub(crate) struct Envelope {
    pub number: u16,
    pub items: Vec<Item>,
}

impl Envelope {
    /// Parts a packet into its envelope and the packet within. It may lack either.
    pub fn open(packet: &[u8]) -> Result<(Option<Self>, Option<&[u8]>), Fault> {
        let (ENVELOPE, mut reader) = Reader::open(packet)? else { return Ok((None, Some(packet))) };
        let (number, count): ([u8; 2], u8) = reader.take()?;
        let items = (0..count).map(|_| reader.take()).collect::<Result<Vec<Item>, _>>()?;
        require(count > 0 && items.iter().all(is_sound))?;
        Ok((Some(Self { number: u16::from_le_bytes(number), items }), Some(reader.0).filter(|rest| !rest.is_empty())))
    }
}

fn is_sound(item: &Item) -> bool {
    let Item::View(view) = item else { return true };
    let are_targets_sound = view.targets.len() <= MOST_TARGETS && view.targets.iter().all(|(_, at)| at.is_finite());
    are_targets_sound && view.age.is_finite() && view.feet.as_vec3().is_finite() && view.forward.is_finite()
}

/// Items that wait for the next packet.
#[derive(Debug, Default)]
pub(crate) struct OutTray {
    number: u16,
    /// Each with the number of packets that are still to carry it.
    waiting: Vec<(Vec<u8>, u8)>,
    bytes: usize,
}

impl OutTray {
    /// Whether too much waits for the game to add more.
    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_WAITING
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The item fits a packet, and goes in the next `copies` of them.
    pub fn push(&mut self, item: &Item, copies: u8) {
        let mut bytes = Vec::new();
        bytes.put(item);
        self.bytes += bytes.len();
        self.waiting.push((bytes, copies));
    }

    /// Puts the waiting items in front of a packet, in as many packets as they need.
    pub fn wrap(&mut self, packet: Vec<u8>) -> Vec<Vec<u8>> {
        let mut packets: Vec<Vec<u8>> = Vec::new();
        for (item, copies) in &mut self.waiting {
            let has_room = |last: &&mut Vec<u8>| last.len() + item.len() <= MAX_PACKET && last[HEADER - 1] < u8::MAX;
            if let Some(last) = packets.last_mut().filter(has_room) {
                last[HEADER - 1] += 1;
                last.extend_from_slice(item);
            } else {
                packets.push([&[ENVELOPE][..], &self.number.to_le_bytes(), &[1], item].concat());
                self.number = self.number.wrapping_add(1);
            }
            *copies -= 1;
        }
        self.waiting.retain(|&(_, copies)| copies > 0);
        self.bytes = self.waiting.iter().map(|(item, _)| item.len()).sum();
        match packets.last_mut() {
            Some(last) if last.len() + packet.len() <= MAX_PACKET => last.extend(packet),
            _ => packets.push(packet),
        }
        packets
    }
}
