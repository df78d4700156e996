//! One client's snapshot: its packets, its budget, and the parts that go first.

use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;
use std::sync::Arc;

use surefoot::{Aabb, BodyId};

use super::downlink::{Credit, Downlink, Flight};
use super::rounds::Rounds;
use crate::wire::snapshot::{self, ExactBaseline, OWNER, PacketWriter, SNAPSHOT_BYTES};
use crate::wire::{BitWriter, Gone, Outbox, Own, PlatformPose, Put};
use crate::{MAX_STATE, ServerSettings, Terms, Traffic};

/// The share of a snapshot's budget that neighbours may take: half, less what the other characters took last time, within
/// these bounds.
const NEIGHBOURS_SHARE: (f64, f64) = (0.2, 0.4);
/// The share that news of departures may take.
const GONE_SHARE: f64 = 0.25;
/// This many bytes of the stream are repeated in every snapshot until they arrive. More are sent again only if lost.
const REPEATED_STREAM: usize = 256;
/// However small the budget, the stream and the rest each get this many bytes, so that nothing waits for ever.
const LEAST_BYTES: usize = 96;
/// A packet is not begun for fewer bytes than this. They are saved for a later snapshot.
const LEAST_PACKET: usize = 256;
/// The most that one snapshot takes, well within what one acknowledgement covers.
const MOST_PACKETS: usize = 48;
/// The most that a packet's head takes, in bytes.
const HEAD_BYTES: usize = 12;

/// A replicated body, as it is sent.
pub(super) struct Platform {
    pub id: BodyId,
    pub bytes: Arc<[u8]>,
    pub bounds: Aabb,
}

impl Platform {
    pub fn of((pose, bounds): &(PlatformPose, Aabb)) -> Self {
        let mut bytes = Vec::with_capacity(96);
        bytes.put(pose);
        Self { id: pose.id, bytes: bytes.into(), bounds: *bounds }
    }
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// Sections are written here first, since where they go depends on their length.
    pub scratch: BitWriter,
    pub packet: PacketWriter,
    finished: Vec<Vec<u8>>,
}

pub(super) struct SnapshotWriter<'a> {
    pub downlink: &'a mut Downlink,
    pub buffers: &'a mut Buffers,
    pub rounds: &'a Rounds,
    pub terms: &'a Terms,
    pub settings: &'a ServerSettings,
    pub tick: i64,
    /// What the open packet holds.
    pub flight: Flight,
    /// In bytes: what each regular snapshot adds to the credit, and the credit less the packets that are finished.
    pub allowance: f64,
    credit: f64,
    own_state: Option<Arc<[u8]>>,
    neighbour_bits: usize,
}

impl<'a> SnapshotWriter<'a> {
    pub fn new(
        downlink: &'a mut Downlink,
        buffers: &'a mut Buffers,
        rounds: &'a Rounds,
        terms: &'a Terms,
        settings: &'a ServerSettings,
        traffic: &Traffic,
    ) -> Self {
        let tick = rounds.now().tick;
        let earned =
            |ticks| (settings.download_rate * terms.seconds(ticks)).min((MOST_PACKETS * SNAPSHOT_BYTES) as f64);
        let allowance = earned(settings.rules(terms).interval.into());
        // The game's messages count too.
        let spent = traffic.bytes_sent + traffic.packets_sent * settings.packet_overhead as u64;
        let credit =
            downlink.credit.map_or(allowance, |old| old.bytes + earned(tick - old.tick) - (spent - old.spent) as f64);
        let credit = credit.clamp(-settings.download_rate, allowance + 2.0 * LEAST_PACKET as f64);
        downlink.credit = Some(Credit { tick, bytes: credit, spent });
        downlink.expire(|round| rounds.is_kept(round));
        buffers.scratch.truncate(0);
        buffers.packet.begin(downlink.next, downlink.acknowledged, tick);
        let flight = Flight { round: rounds.number(), ..Flight::default() };
        Self {
            downlink,
            buffers,
            rounds,
            terms,
            settings,
            tick,
            flight,
            allowance,
            credit,
            own_state: None,
            neighbour_bits: 0,
        }
    }

    /// The tick of the newest state of its own that the client is known to have.
    pub fn owner_acknowledged(&self) -> i64 {
        let round = self.downlink.exact.get(&OWNER).and_then(|(sent, _)| self.rounds.get(sent.round));
        round.map_or(i64::MIN, |round| round.tick)
    }

    /// Comes first.
    pub fn own(&mut self, own: Own) {
        let is_predicted = self.downlink.take_claim(self.tick) == Some(snapshot::state_hash(&own.state));
        let Downlink { exact, acknowledged, names, .. } = &mut *self.downlink;
        let old = exact.get(&OWNER).zip(*acknowledged).map(|((sent, old), newest)| (newest - sent.packet, &**old));
        self.buffers.packet.add_own(&own, is_predicted, old, names);
        self.flight.exact.push((OWNER, Arc::clone(&own.state)));
        self.own_state = Some(own.state);
    }

    /// A body that the owner's prediction depends on, which goes whatever the budget.
    pub fn carrier(&mut self, platform: &Platform) {
        if self.downlink.platforms.insert(platform.id, self.tick) != Some(self.tick) {
            self.downlink.gone.remove(&Gone::Platform(platform.id));
            let section = self.code_platform(platform);
            self.add_platform(platform, section);
        }
    }

    /// Returns false if it is left out, for want of budget or of room beside the owner's state.
    pub fn neighbour(&mut self, id: BodyId, bytes: &Arc<[u8]>) -> bool {
        let own = self.own_state.as_ref().filter(|_| self.buffers.finished.is_empty());
        let Some(own) = own.filter(|_| bytes.len() <= MAX_STATE + snapshot::NEIGHBOUR_TAIL) else { return false };
        let Buffers { scratch, packet, .. } = self.buffers;
        let start = scratch.len();
        snapshot::write_neighbour(scratch, id, bytes, baseline(self.downlink, id), own);
        let total = self.neighbour_bits + scratch.len() - start;
        let (budget, (least, most)) = (8.0 * self.allowance, NEIGHBOURS_SHARE);
        let share = (0.5 - self.downlink.last_fill as f64 / budget).clamp(least, most);
        let is_affordable = self.neighbour_bits == 0 || total as f64 <= budget * share;
        let is_added = is_affordable && packet.add(scratch, start..scratch.len());
        if is_added {
            self.neighbour_bits = total;
            self.flight.exact.push((id, Arc::clone(bytes)));
        }
        is_added
    }

    /// The stream may take half of what is left of the budget, and more if the rest has not been needing it.
    pub fn stream(&mut self, outbox: &Outbox) {
        let first = outbox.acknowledged();
        let mut at =
            if outbox.rest(first).len() <= REPEATED_STREAM { first } else { self.downlink.stream_sent.max(first) };
        let room = self.room() / 8;
        let end =
            outbox.written().min(at + (room - (room / 2).min(self.downlink.last_fill / 8)).max(LEAST_BYTES) as u64);
        while at < end {
            let added = self.buffers.packet.add_chunk(at, &outbox.rest(at)[..(end - at) as usize]);
            at += added as u64;
            if added > 0 {
                self.flight.stream_end = at;
            }
            if at < end {
                self.next_packet();
            }
        }
        self.downlink.stream_sent = at;
    }

    /// Says what has left the client's interest. If that is much, each snapshot goes on from where the last stopped.
    pub fn departures(&mut self) {
        let Downlink { gone, last_gone, .. } = &*self.downlink;
        let later = gone.range((last_gone.map_or(Unbounded, Excluded), Unbounded));
        // Each takes about three bytes.
        let most = gone.len().min(1 + (self.allowance * GONE_SHARE / 3.0) as usize);
        for gone in later.chain(gone).take(most).map(|(&gone, _)| gone).collect::<Vec<_>>() {
            let start = self.buffers.scratch.len();
            snapshot::write_gone(&mut self.buffers.scratch, gone);
            self.add(start..self.buffers.scratch.len());
            self.flight.gone.push(gone);
            self.downlink.last_gone = Some(gone);
        }
    }

    /// Writes a body's section in the scratch space.
    pub fn code_platform(&mut self, platform: &Platform) -> Range<usize> {
        let (scratch, old) = (&mut self.buffers.scratch, baseline(self.downlink, platform.id));
        let start = scratch.len();
        snapshot::write_platform(scratch, platform.id, &platform.bytes, old);
        start..scratch.len()
    }

    pub fn add_platform(&mut self, platform: &Platform, section: Range<usize>) {
        self.add(section);
        self.flight.exact.push((platform.id, Arc::clone(&platform.bytes)));
        self.downlink.platforms.insert(platform.id, self.tick);
    }

    /// The bits of sections that the budget still allows, in this packet and further ones.
    pub fn room(&self) -> usize {
        let (packet, overhead) = (&self.buffers.packet, self.settings.packet_overhead);
        let left = (self.credit as usize).saturating_sub(overhead + packet.len().div_ceil(8));
        let here = left.min(packet.room() / 8);
        let (whole, part) = ((left - here) / (SNAPSHOT_BYTES + overhead), (left - here) % (SNAPSHOT_BYTES + overhead));
        let part = part.checked_sub(overhead + HEAD_BYTES).filter(|&part| part >= LEAST_PACKET).unwrap_or(0);
        8 * (here + whole * (SNAPSHOT_BYTES - HEAD_BYTES) + part).max(LEAST_BYTES)
    }

    pub fn next_packet(&mut self) {
        self.end_packet();
        self.buffers.packet.begin(self.downlink.next, self.downlink.acknowledged, self.tick);
    }

    pub fn finish(mut self) -> impl Iterator<Item = Vec<u8>> + use<'a> {
        self.end_packet();
        self.buffers.finished.drain(..)
    }

    fn add(&mut self, section: Range<usize>) {
        while !self.buffers.packet.add(&self.buffers.scratch, section.clone()) {
            self.next_packet();
        }
    }

    fn end_packet(&mut self) {
        let packet = self.buffers.packet.finish();
        self.credit -= (packet.len() + self.settings.packet_overhead) as f64;
        self.buffers.finished.push(packet);
        let next = Flight { round: self.flight.round, ..Flight::default() };
        self.downlink.launch(std::mem::replace(&mut self.flight, next));
    }
}

fn baseline(downlink: &Downlink, id: BodyId) -> ExactBaseline<'_> {
    downlink.exact.get(&id).zip(downlink.acknowledged).map(|((sent, old), newest)| (newest - sent.packet, &**old))
}
