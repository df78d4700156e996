//! Reading snapshots, and keeping what later ones may be coded against.
//!
//! The server codes only against packets that the client has acknowledged, and for at most [`BASELINE_SECONDS`]. A
//! packet whose baseline is missing is dropped, and so never acknowledged. Whatever is lost, the server is therefore
//! soon back to a baseline that the client has, or to none.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use surefoot::{BodyId, Event};

use super::events::{self, Whose};
use super::motion::Orders;
use super::snapshot::*;
use super::{
    BASELINE_SECONDS, Baseline, BitReader, Fault, MAX_STATE, MOST_BASELINES, MOST_PLATFORMS, MOST_REMOTES, NameReader,
    PlatformPose, Precision, Reader, Record, RemoteState, patch, require,
};
use crate::Terms;

/// Once the server has moved on to a newer baseline, older ones are kept for packets that are this many seconds late.
const REORDER_SECONDS: f64 = 0.4;
const MOST_OWN_EVENTS: usize = 64;

/// One thing as it was in each recent packet, by rising tick.
#[derive(Debug)]
struct History<T>(VecDeque<(u16, i64, T)>);

impl<T> Default for History<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> History<T> {
    fn find(&self, number: u16) -> Option<(i64, &T)> {
        self.0.iter().rfind(|entry| entry.0 == number).map(|(_, tick, value)| (*tick, value))
    }

    fn keep(&mut self, number: u16, tick: i64, value: T, oldest: i64) {
        while self.0.front().is_some_and(|entry| entry.1 < oldest) || self.0.len() >= 2 * MOST_BASELINES {
            self.0.pop_front();
        }
        let index = self.0.iter().rposition(|entry| entry.1 <= tick).map_or(0, |earlier| earlier + 1);
        self.0.insert(index, (number, tick, value));
    }
}

/// The start of a snapshot's packet, which can be read without any baseline.
pub(crate) struct Head<'a> {
    pub number: u16,
    pub tick: i64,
    /// The newest packet that the server knew to have arrived.
    pub acknowledged: u16,
    bits: BitReader<'a>,
}

impl<'a> Head<'a> {
    pub(super) fn read(mut reader: Reader<'a>) -> Result<Self, Fault> {
        let (number, tick) = (u16::from_le_bytes(reader.take()?), reader.tick()?);
        let mut bits = BitReader::new(reader.0);
        Ok(Self { number, tick, acknowledged: number.wrapping_sub(bits.number(2)?), bits })
    }

    /// The number of the packet that holds the next baseline.
    fn baseline(&mut self) -> Result<Option<u16>, Fault> {
        Ok(read_distance(&mut self.bits)?.map(|distance| self.acknowledged.wrapping_sub(distance as u16)))
    }
}

/// What a packet adds to the baselines once it is accepted. Each has the tick of the baseline that it used.
#[derive(Default)]
pub(crate) struct Lessons {
    exact: Vec<(BodyId, Option<i64>, Arc<[u8]>)>,
    /// The slots of the snapshot's records.
    slots: Vec<(usize, Option<i64>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Decoder {
    names: NameReader,
    /// By slot.
    remotes: Vec<History<(RemoteState, Precision)>>,
    /// The owner's state, its neighbours and replicated bodies.
    exact: BTreeMap<BodyId, History<Arc<[u8]>>>,
    /// The states whose hashes were sent, by rising tick.
    predicted: VecDeque<(i64, Arc<[u8]>)>,
    /// The owner's recent events, which are all those in a range of ticks that leaves out its start.
    events: Vec<(i64, Event)>,
    events_known: Option<(i64, i64)>,
}

impl Decoder {
    /// Keeps a predicted state, and gives the hash by which the server can confirm it.
    pub fn claim(&mut self, tick: i64, state: Vec<u8>, terms: &Terms) -> u32 {
        while self.predicted.pop_front_if(|&mut (old, _)| old < tick - 2 * terms.window()).is_some() {}
        let hash = state_hash(&state);
        self.predicted.push_back((tick, state.into()));
        hash
    }

    /// The newest tick that was claimed.
    pub fn claimed(&self) -> Option<i64> {
        self.predicted.back().map(|&(tick, _)| tick)
    }

    pub fn read<'a>(&mut self, mut head: Head<'a>, terms: &Terms) -> Result<(Snapshot<'a>, Lessons), Fault> {
        let mut snapshot = Snapshot { number: head.number, tick: head.tick, ..Snapshot::default() };
        let mut lessons = Lessons::default();
        loop {
            match head.bits.take(TAG_BITS)? {
                END => return require(head.bits.is_finished()).map(|()| (snapshot, lessons)),
                OWN if snapshot.own.is_none() => snapshot.own = Some(self.read_own(&mut head, &mut lessons)?),
                NEIGHBOUR => {
                    let fallback = neighbour_fallback(&snapshot.own.as_ref().ok_or(Fault::Malformed)?.state);
                    let id = BodyId(head.bits.number(ID_ORDER)?);
                    snapshot.neighbours.push((id, self.read_exact(&mut head, id, &fallback, &mut lessons)?));
                }
                PLATFORM => {
                    let id = BodyId(head.bits.number(ID_ORDER)?);
                    let platform: PlatformPose = Reader(&self.read_exact(&mut head, id, &[], &mut lessons)?).take()?;
                    require(platform.id == id && platform.is_sound())?;
                    snapshot.platforms.push(platform);
                }
                CHUNK => {
                    let (offset, length) = (head.bits.unsigned(10)?, head.bits.number(5)?);
                    snapshot.chunks.push((offset, head.bits.aligned(length)?));
                }
                GONE => {
                    let kind = if head.bits.flag()? { Gone::Platform } else { Gone::Remote };
                    snapshot.gone.push(kind(BodyId(head.bits.number(ID_ORDER)?)));
                }
                REMOTES if lessons.slots.is_empty() => {
                    snapshot.remotes = self.read_records(&mut head, terms, &mut lessons)?;
                }
                _ => return Err(Fault::Malformed),
            }
        }
    }

    /// Takes in a packet that will be acknowledged, and completes its owner's events with those of earlier ones.
    pub fn accept(&mut self, snapshot: &mut Snapshot<'_>, lessons: Lessons, terms: &Terms) {
        let (number, tick, lateness) = (snapshot.number, snapshot.tick, terms.ticks(REORDER_SECONDS).max(2));
        let expired = tick - terms.ticks(BASELINE_SECONDS) - lateness;
        let oldest = |used: Option<i64>| used.map_or(expired, |used| used - lateness);
        self.exact.retain(|_, history| history.0.back().is_some_and(|newest| newest.1 >= expired));
        for (id, used, bytes) in lessons.exact {
            if self.exact.len() < MOST_PLATFORMS + MOST_REMOTES || self.exact.contains_key(&id) {
                self.exact.entry(id).or_default().keep(number, tick, bytes, oldest(used));
            }
        }
        for ((slot, used), record) in lessons.slots.into_iter().zip(&snapshot.remotes) {
            self.remotes.resize_with(self.remotes.len().max(slot + 1), History::default);
            self.remotes[slot].keep(number, tick, (record.state.clone(), record.precision), oldest(used));
        }
        if let Some(own) = snapshot.own.as_mut().filter(|_| self.events_known.is_none_or(|(_, newest)| newest < tick)) {
            self.complete_events(own, tick);
        }
    }

    fn complete_events(&mut self, own: &mut Own, tick: i64) {
        let known = self.events_known.filter(|&(_, newest)| own.events_after <= newest);
        let mut after = known.map_or(own.events_after, |(after, _)| after.min(own.events_after));
        self.events.retain(|&(at, _)| known.is_some() && at <= own.events_after);
        self.events.extend(own.events.iter().filter(|&&(at, _)| at > own.events_after));
        let excess = self.events.len().saturating_sub(MOST_OWN_EVENTS);
        after = self.events.drain(..excess).next_back().map_or(after, |(at, _)| at.max(after));
        (own.events, own.events_after, self.events_known) = (self.events.clone(), after, Some((after, tick)));
    }

    fn read_own(&mut self, head: &mut Head<'_>, lessons: &mut Lessons) -> Result<Own, Fault> {
        let (report, is_regular) = (Report::read(&mut head.bits)?, head.bits.flag()?);
        let (teleports, stream_length) = (head.bits.number(0)?, head.bits.unsigned(10)?);
        let state = if head.bits.flag()? {
            let index = self.predicted.binary_search_by_key(&head.tick, |&(tick, _)| tick).map_err(|_| Fault::Stale)?;
            lessons.exact.push((OWNER, None, Arc::clone(&self.predicted[index].1)));
            Arc::clone(&self.predicted[index].1)
        } else {
            self.read_exact(head, OWNER, &[], lessons)?
        };
        let events = events::read(&mut head.bits, (head.tick, Whose::Owner), &mut self.names)?;
        let events_after = head.tick - i64::from(head.bits.number::<u32>(3)?);
        Ok(Own { report, is_regular, teleports, stream_length, state, events, events_after })
    }

    fn read_exact(
        &self,
        head: &mut Head<'_>,
        id: BodyId,
        fallback: &[u8],
        lessons: &mut Lessons,
    ) -> Result<Arc<[u8]>, Fault> {
        let find = |number| self.exact.get(&id).and_then(|history| history.find(number)).ok_or(Fault::Stale);
        let baseline = head.baseline()?.map(find).transpose()?;
        let old = baseline.map_or(fallback, |(_, bytes)| bytes);
        let bytes: Arc<[u8]> = patch::read(&mut head.bits, old, MAX_STATE + NEIGHBOUR_TAIL)?.into();
        lessons.exact.push((id, baseline.map(|(tick, _)| tick), Arc::clone(&bytes)));
        Ok(bytes)
    }

    fn read_records(
        &mut self,
        head: &mut Head<'_>,
        terms: &Terms,
        lessons: &mut Lessons,
    ) -> Result<Vec<Record>, Fault> {
        let mut orders = [Orders::default(); 3];
        for orders in &mut orders {
            if head.bits.flag()? {
                *orders = Orders::read(&mut head.bits)?;
            }
        }
        let (mut records, mut slot) = (Vec::new(), 0);
        loop {
            let skipped = u64::from(head.bits.number::<u16>(0)?);
            if skipped == LIST_END {
                return Ok(records);
            }
            slot += (skipped - u64::from(skipped > LIST_END)) as usize;
            require(slot < MOST_REMOTES)?;
            let find = |number| self.remotes.get(slot).and_then(|history| history.find(number)).ok_or(Fault::Stale);
            let (held, unknown) = (head.baseline()?.map(find).transpose()?, &mut None);
            let baseline = match held {
                Some((tick, (state, precision))) => {
                    Baseline { state, precision: *precision, seconds: terms.seconds(head.tick - tick) }
                }
                None => {
                    let state = unknown.insert(RemoteState::unknown(BodyId(head.bits.number(ID_ORDER)?)));
                    Baseline { state, precision: Precision::Full, seconds: 0.0 }
                }
            };
            records.push(Record::read(&mut head.bits, head.tick, &baseline, &orders, &mut self.names)?);
            lessons.slots.push((slot, held.map(|(tick, _)| tick)));
            slot += 1;
        }
    }
}
