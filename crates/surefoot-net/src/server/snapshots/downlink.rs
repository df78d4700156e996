//! What one client has been sent, and what it is known to have.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use surefoot::BodyId;

use crate::wire::{Ack, Gone, NameWriter, Outbox, Precision};

/// A packet is forgotten once this many later ones have been acknowledged, since no acknowledgement reaches so far.
const ACK_SPAN: u64 = u64::BITS as u64;
/// A client that acknowledges nothing is not told of more departures than this.
const MOST_GONE: usize = 1 << 14;

/// Which packet held something, and of which round it was.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sent {
    pub packet: u64,
    pub round: u64,
}

/// A character in the client's interest. Records name it by the place of this in a list, which is shorter than its id.
#[derive(Debug)]
pub(super) struct Slot {
    pub id: BodyId,
    pub seat: u32,
    /// The first packet that can have held this character in this slot.
    pub since: u64,
    pub sent_at: i64,
    /// Its events up to this tick are on their way, or have arrived.
    pub events_sent: i64,
    pub baseline: Option<(Sent, Precision)>,
}

/// The bytes that a client could be sent as the snapshot of a tick was begun, and all that it had been sent by then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Credit {
    pub tick: i64,
    /// Negative is a debt.
    pub bytes: f64,
    pub spent: u64,
}

/// A packet that has not been acknowledged.
#[derive(Debug, Default)]
pub(super) struct Flight {
    pub round: u64,
    /// Slots, each with the precision that it was sent at.
    pub records: Vec<(u16, Precision)>,
    /// Slots whose records held the events after a tick.
    pub events: Vec<(u16, i64)>,
    pub names: Vec<u8>,
    pub exact: Vec<(BodyId, Arc<[u8]>)>,
    pub gone: Vec<Gone>,
    /// The end of its piece of the stream.
    pub stream_end: u64,
}

#[derive(Debug, Default)]
pub(in crate::server) struct Downlink {
    /// The game's choices for this client.
    pub importance: BTreeMap<BodyId, f32>,
    pub(super) slots: Vec<Option<Slot>>,
    /// The replicated bodies in its interest, with the tick on which each was last sent.
    pub(super) platforms: BTreeMap<BodyId, i64>,
    /// The newest acknowledged bytes of its own state, its neighbours and its bodies.
    pub(super) exact: BTreeMap<BodyId, (Sent, Arc<[u8]>)>,
    /// What has left its interest, with the first packet that can have said so. Each is repeated until one arrives.
    pub(super) gone: BTreeMap<Gone, u64>,
    /// The last of them that was sent.
    pub(super) last_gone: Option<Gone>,
    pub(super) names: NameWriter,
    /// The records of acknowledged packets, which wait until the slots are next in the processor's cache.
    arrived: Vec<(Sent, Vec<(u16, Precision)>)>,
    /// Hashes of the states that it predicts, by rising tick.
    claims: VecDeque<(i64, u32)>,

    /// The last is the packet before `next`. One that has been acknowledged is `None`.
    flights: VecDeque<Option<Flight>>,
    pub(super) next: u64,
    pub(super) acknowledged: Option<u64>,
    /// The packets before this one have been acknowledged or taken for lost.
    judged: u64,

    /// How far the stream has been sent, and the first packet since it was last wound back.
    pub(super) stream_sent: u64,
    stream_restart: u64,
    pub(super) credit: Option<Credit>,
    /// The bits that the last filling of its budget took, and whether it left anything out.
    pub(super) last_fill: usize,
    pub(super) was_short: bool,
    /// While the budget is short, characters beyond this many metres are sent coarsely.
    pub(super) detail_radius: Option<f32>,
}

impl Downlink {
    /// `outbox` must have taken in the acknowledgement that came with this one.
    pub fn acknowledge(&mut self, ack: Ack, outbox: &Outbox) {
        let Some(last) = self.next.checked_sub(1).filter(|_| ack.arrived & 1 == 1) else { return };
        let Some(newest) = last.checked_sub((last as u16).wrapping_sub(ack.newest).into()) else { return };
        self.acknowledged = self.acknowledged.max(Some(newest));
        let first = self.next - self.flights.len() as u64;
        for packet in first.max(newest.saturating_sub(ACK_SPAN - 1))..=newest {
            if ack.arrived >> (newest - packet) & 1 == 1
                && let Some(flight) = self.flights[(packet - first) as usize].take()
            {
                self.check_stream(packet, flight.stream_end, outbox.acknowledged());
                self.learn(packet, flight);
            }
        }
        self.judge(newest, outbox.acknowledged());
        let is_over = |index: u64, flight: &Option<Flight>| flight.is_none() || first + index + ACK_SPAN <= newest;
        let over = (0..).zip(&self.flights).take_while(|&(index, flight)| is_over(index, flight)).count();
        self.flights.drain(..over);
    }

    /// Notes the hash of the state that the client predicts for a tick that has not been run.
    pub fn claim(&mut self, tick: i64, hash: u32) {
        if let Err(index) = self.claims.binary_search_by_key(&tick, |&(tick, _)| tick) {
            self.claims.insert(index, (tick, hash));
        }
    }

    pub(super) fn take_claim(&mut self, now: i64) -> Option<u32> {
        let due = std::iter::from_fn(|| self.claims.pop_front_if(|&mut (tick, _)| tick <= now));
        due.last().filter(|&(tick, _)| tick == now).map(|(_, hash)| hash)
    }

    pub(super) fn launch(&mut self, flight: Flight) {
        self.flights.push_back(Some(flight));
        self.next += 1;
    }

    /// Forgets all that belongs to rounds which can no longer be baselines.
    pub(super) fn expire(&mut self, is_kept: impl Fn(u64) -> bool) {
        self.exact.retain(|_, (sent, _)| is_kept(sent.round));
        let expired =
            self.flights.iter().take_while(|flight| flight.as_ref().is_none_or(|it| !is_kept(it.round))).count();
        self.judge(self.next - (self.flights.len() - expired) as u64, 0);
        self.flights.drain(..expired);
    }

    pub(super) fn lose_sight_of(&mut self, gone: Gone) {
        if self.gone.len() < MOST_GONE {
            self.gone.insert(gone, self.next);
        }
    }

    /// Takes the packets before `end` that are not acknowledged for lost. One that was only late costs a few bytes.
    fn judge(&mut self, end: u64, stream_acknowledged: u64) {
        let first = self.next - self.flights.len() as u64;
        for packet in self.judged.max(first)..end {
            let Some(flight) = &self.flights[(packet - first) as usize] else { continue };
            for &(slot, after) in &flight.events {
                if let Some(slot) = slot_in(&mut self.slots, slot, packet) {
                    slot.events_sent = slot.events_sent.min(after);
                }
            }
            self.check_stream(packet, flight.stream_end, stream_acknowledged);
        }
        self.judged = self.judged.max(end);
    }

    /// A piece of the stream that was lost, or that came before an earlier one, has left a gap.
    fn check_stream(&mut self, packet: u64, end: u64, acknowledged: u64) {
        if end > acknowledged && packet >= self.stream_restart {
            (self.stream_sent, self.stream_restart) = (0, self.next);
        }
    }

    /// Makes baselines of the records that have been acknowledged.
    pub(super) fn learn_records(&mut self) {
        for (sent, records) in self.arrived.drain(..) {
            for (slot, precision) in records {
                if let Some(slot) = slot_in(&mut self.slots, slot, sent.packet)
                    && slot.baseline.is_none_or(|(old, _)| old.packet < sent.packet)
                {
                    slot.baseline = Some((sent, precision));
                }
            }
        }
    }

    fn learn(&mut self, packet: u64, flight: Flight) {
        let sent = Sent { packet, round: flight.round };
        self.arrived.push((sent, flight.records));
        for (id, bytes) in flight.exact {
            if self.exact.get(&id).is_none_or(|(old, _)| old.packet < packet) {
                self.exact.insert(id, (sent, bytes));
            }
        }
        for gone in flight.gone {
            if self.gone.get(&gone).is_some_and(|&since| since <= packet) {
                self.gone.remove(&gone);
            }
        }
        flight.names.into_iter().for_each(|code| self.names.acknowledge(code));
    }
}

/// The slot, if it still has the character that it had in `packet`.
#[inline]
fn slot_in(slots: &mut [Option<Slot>], slot: u16, packet: u64) -> Option<&mut Slot> {
    slots.get_mut(usize::from(slot))?.as_mut().filter(|slot| slot.since <= packet)
}
