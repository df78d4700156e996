//! Filling a client's budget with the characters and bodies in its interest, by importance times age.

use std::ops::Range;

use surefoot::BodyId;
use surefoot::glam::DVec3;
use surefoot::modes::Game;

use super::coder::{Coded, Coder, Request};
use super::downlink::{Downlink, Slot};
use super::interest::{Interest, Places, Sighting};
use super::writer::{Platform, SnapshotWriter};
use crate::server::member::Member;
use crate::wire::snapshot::{PacketWriter, distance_bits};
use crate::wire::{Gone, Precision};

/// What is within the detail radius counts this many times as much as what is just beyond it.
const NEAR_WEIGHT: f32 = 64.0;
/// The coarsest precision starts at this many times the distance of the coarse one.
const COARSEST_FROM: f32 = 2.5;
/// Precision drops beyond a distance that shrinks while the fill takes more than the first share of the budget, or
/// leaves something out. It grows while the fill takes less than the second.
const DEAR_SHARE: f64 = 0.25;
const CHEAP_SHARE: f64 = 0.2;
const SHRINK: f32 = 0.8;
const GROW: f32 = 1.02;
/// What is new to a client counts as this many ticks old.
const NEW_AGE: i64 = 8;
const NOBODY: u32 = u32::MAX;

/// A character that could be sent.
#[derive(Debug)]
struct Candidate {
    slot: u32,
    /// Its place among the members.
    member: u32,
    precision: Precision,
    has_events: bool,
    /// Its record if it was chosen, with how many packets before the newest acknowledged one its baseline is.
    chosen: Option<(Coded, Option<u64>)>,
}

#[derive(Debug, Default)]
pub(super) struct Fill {
    coder: Coder,
    /// By rising slot.
    remotes: Vec<Candidate>,
    /// The places of bodies among the platforms, each with its section if it was chosen.
    bodies: Vec<(usize, Option<Range<usize>>)>,
    /// Priorities in the high half, highest first when sorted. The low half counts the remotes and then the bodies.
    ranking: Vec<u64>,
    /// How far the furthest character counts as, in metres.
    furthest: f32,
    /// The place of each seat among the sightings. Between uses every one is `NOBODY`.
    sighting_of: Vec<u32>,
    /// The same, for each slot.
    sighting_in: Vec<u32>,
}

/// `distance` has been divided by `importance`, and `near` is the detail radius.
#[inline]
fn rank(distance: f32, importance: f32, near: f32, age: i64, index: usize) -> u64 {
    let weight = if distance <= near { NEAR_WEIGHT * importance } else { near.max(1.0) / distance };
    // The bits of positive numbers sort as the numbers do.
    u64::from(!(weight * age as f32).to_bits()) << 32 | index as u64
}

impl Fill {
    pub fn begin_round(&mut self, seats: usize) {
        self.coder.begin_round(seats);
        self.sighting_of.resize(seats, NOBODY);
    }

    /// Lists the candidates, and says what has left the interest of the client at `feet`.
    pub fn list(
        &mut self,
        writer: &mut SnapshotWriter<'_>,
        interest: &Interest,
        places: &Places,
        (platforms, feet): (&[Platform], DVec3),
        carriers: &[Option<BodyId>],
    ) {
        let (tick, near, downlink) = (writer.tick, writer.settings.detail_radius as f32, &mut *writer.downlink);
        self.assign_slots(downlink, &interest.sightings, places, tick);
        downlink.learn_records();
        self.remotes.clear();
        self.ranking.clear();
        self.furthest = 0.0;
        let radius = downlink.detail_radius.unwrap_or(f32::INFINITY);
        for (index, (slot, &sighting)) in (0..).zip(downlink.slots.iter().zip(&self.sighting_in)) {
            let Some(slot) = slot else { continue };
            let Sighting { place, distance, importance, .. } = interest.sightings[sighting as usize];
            let (seen, distance) = (&places.all()[place], distance / importance);
            // One at rest costs as little at any precision.
            let coarseness = usize::from(distance > radius) + usize::from(distance > radius * COARSEST_FROM);
            let precision = Precision::ALL[coarseness * usize::from(!seen.is_at_rest)];
            let (member, has_events) = (seen.index as u32, seen.last_event > slot.events_sent);
            self.ranking.push(rank(distance, importance, near, tick - slot.sent_at, self.remotes.len()));
            self.remotes.push(Candidate { slot: index, member, precision, has_events, chosen: None });
            self.furthest = self.furthest.max(distance);
        }

        self.bodies.clear();
        let mut before = std::mem::take(&mut downlink.platforms);
        for (place, platform) in platforms.iter().enumerate() {
            let distance = feet.clamp(platform.bounds.min, platform.bounds.max).distance(feet);
            let is_carrier = carriers.contains(&Some(platform.id));
            if is_carrier || distance <= writer.settings.interest_radius {
                let sent_at = before.remove(&platform.id).unwrap_or(tick - NEW_AGE);
                downlink.platforms.insert(platform.id, sent_at);
                downlink.gone.remove(&Gone::Platform(platform.id));
                if !is_carrier {
                    self.ranking.push(rank(distance as f32, 1.0, near, tick - sent_at, self.ranking.len()));
                    self.bodies.push((place, None));
                }
            }
        }
        before.into_keys().for_each(|id| downlink.lose_sight_of(Gone::Platform(id)));
        writer.departures();
    }

    /// Frees the slots of characters that are no longer sighted, and gives slots to new ones.
    fn assign_slots(&mut self, downlink: &mut Downlink, sightings: &[Sighting], places: &Places, tick: i64) {
        (0..).zip(sightings).for_each(|(index, sighting)| self.sighting_of[sighting.seat] = index);
        let (id_of, mut kept) = (|sighting: &Sighting| places.all()[sighting.place].id, 0);
        self.sighting_in.clear();
        for index in 0..downlink.slots.len() {
            let mut found = NOBODY;
            if let Some(Slot { id, seat, .. }) = downlink.slots[index] {
                match self.sighting_of.get_mut(seat as usize) {
                    Some(at) if sightings.get(*at as usize).is_some_and(|sighting| id_of(sighting) == id) => {
                        (found, kept) = (std::mem::replace(at, NOBODY), kept + 1);
                    }
                    _ => {
                        downlink.slots[index] = None;
                        downlink.lose_sight_of(Gone::Remote(id));
                    }
                }
            }
            self.sighting_in.push(found);
        }
        let mut free = 0;
        for sighting in sightings.iter().filter(|_| kept < sightings.len()) {
            let found = std::mem::replace(&mut self.sighting_of[sighting.seat], NOBODY);
            if found == NOBODY {
                continue;
            }
            free += downlink.slots[free..].iter().take_while(|slot| slot.is_some()).count();
            if free == downlink.slots.len() {
                downlink.slots.push(None);
                self.sighting_in.push(NOBODY);
            }
            let (id, seat, since) = (id_of(sighting), sighting.seat as u32, downlink.next);
            downlink.gone.remove(&Gone::Remote(id));
            downlink.slots[free] =
                Some(Slot { id, seat, since, sent_at: tick - NEW_AGE, events_sent: tick, baseline: None });
            self.sighting_in[free] = found;
        }
    }

    /// Sends the candidates that fit. Returns how many characters that was, and the bytes that they took.
    pub fn write<G: Game>(
        &mut self,
        writer: &mut SnapshotWriter<'_>,
        platforms: &[Platform],
        members: &[Member<G>],
    ) -> (u64, u64) {
        // There is no need to sort if everything fits again.
        let mut is_whole = !writer.downlink.was_short && self.choose(writer, platforms, members);
        if !is_whole {
            self.remotes.iter_mut().for_each(|candidate| candidate.chosen = None);
            self.bodies.iter_mut().for_each(|(_, section)| *section = None);
            self.ranking.sort_unstable();
            is_whole = self.choose(writer, platforms, members);
        }
        self.adapt_precision(writer, is_whole);

        for (place, section) in self.bodies.drain(..) {
            section.into_iter().for_each(|section| writer.add_platform(&platforms[place], section));
        }
        // A record of one bit needs no orders.
        let mut orders = [None; 3];
        for candidate in self.remotes.iter().filter(|it| it.chosen.is_some_and(|(coded, _)| coded.bits().len() > 1)) {
            orders[candidate.precision as usize] = Some(self.coder.orders()[candidate.precision as usize]);
        }
        let (mut count, mut bits, mut start) = (0, 0, writer.buffers.packet.len());
        writer.flight.records.reserve(self.remotes.len());
        for candidate in &self.remotes {
            let (Some((coded, distance)), slot) = (candidate.chosen, candidate.slot as usize) else { continue };
            while !writer.buffers.packet.add_record((slot, distance), &self.coder.bits, coded.bits(), &orders) {
                bits += writer.buffers.packet.len() - start;
                writer.next_packet();
                start = writer.buffers.packet.len();
            }
            count += 1;
            writer.flight.records.push((slot as u16, candidate.precision));
            if let Some(code) = coded.spelled {
                writer.flight.names.push(code);
            }
            if let Some(held) = &mut writer.downlink.slots[slot] {
                if candidate.has_events {
                    writer.flight.events.push((slot as u16, held.events_sent));
                }
                (held.sent_at, held.events_sent) = (writer.tick, writer.tick);
            }
        }
        (count, (bits + writer.buffers.packet.len() - start).div_ceil(8) as u64)
    }

    /// Codes candidates, in the order of the ranking, until one does not fit. Returns whether all did.
    fn choose<G: Game>(
        &mut self,
        writer: &mut SnapshotWriter<'_>,
        platforms: &[Platform],
        members: &[Member<G>],
    ) -> bool {
        let (room, slots, rounds) =
            (writer.room() - PacketWriter::LIST_BITS, writer.downlink.slots.len(), writer.rounds);
        writer.downlink.last_fill = 0;
        for (chosen, index) in self.ranking.iter().map(|&rank| rank as u32 as usize).enumerate() {
            // Naming the slots takes about a bit for each that is chosen, and more for the gaps between them.
            let naming = slots.min(3 * chosen + 3) + (chosen + 1).min(slots.saturating_sub(chosen)) * 3 / 2;
            let left = if chosen == 0 { usize::MAX } else { room.saturating_sub(writer.downlink.last_fill + naming) };
            let count = self.remotes.len();
            let Some(candidate) = self.remotes.get_mut(index) else {
                let (place, chosen) = &mut self.bodies[index - count];
                let section = writer.code_platform(&platforms[*place]);
                if section.len() > left {
                    return false;
                }
                writer.downlink.last_fill += section.len();
                *chosen = Some(section);
                continue;
            };
            let Downlink { slots, names, acknowledged, last_fill, .. } = &mut *writer.downlink;
            let Some(slot) = &slots[candidate.slot as usize] else { continue };
            let held = slot.baseline.filter(|(sent, _)| rounds.is_kept(sent.round)).zip(*acknowledged);
            let baseline = held.map(|((sent, precision), _)| (sent.round, precision));
            let request = Request { slot, precision: candidate.precision, baseline, has_events: candidate.has_events };
            let coded = self.coder.code(&request, &members[candidate.member as usize], names, (rounds, writer.terms));
            let distance = held.map(|((sent, _), newest)| newest - sent.packet);
            let length = coded.bits().len() + distance_bits(distance);
            if length > left {
                return false;
            }
            (candidate.chosen, *last_fill) = (Some((coded, distance)), *last_fill + length);
        }
        true
    }

    fn adapt_precision(&self, writer: &mut SnapshotWriter<'_>, is_whole: bool) {
        let (downlink, least) = (&mut *writer.downlink, writer.settings.detail_radius as f32);
        let share = downlink.last_fill as f64 / 8.0 / writer.allowance;
        downlink.was_short = !is_whole;
        downlink.detail_radius = match downlink.detail_radius {
            radius if !is_whole || share > DEAR_SHARE => Some((radius.unwrap_or(self.furthest) * SHRINK).max(least)),
            Some(radius) if share < CHEAP_SHARE => {
                Some(radius.max(1.0) * GROW).filter(|&radius| radius < self.furthest)
            }
            radius => radius,
        };
    }
}
