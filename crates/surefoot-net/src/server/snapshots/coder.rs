//! Coding remote characters' records, once for all the clients that need the same one.
//!
//! A record depends on the character, the round of its baseline and two precisions. Clients have few different
//! baselines between them, so most records in a round have been coded before.

use std::ops::Range;

use surefoot::modes::Game;

use super::downlink::Slot;
use super::rounds::Rounds;
use crate::Terms;
use crate::server::member::Member;
use crate::wire::{
    Baseline, BitWriter, NameWriter, Orders, Precision, RecordWriter, RemoteState, is_relayed, snapshot,
};

/// How many records of each character are remembered. It is a prime, since baselines are whole intervals apart.
const WAYS: usize = 31;

/// A record among the coder's bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coded {
    start: u32,
    length: u16,
    /// The number of a name that it spells.
    pub spelled: Option<u8>,
}

impl Coded {
    pub fn bits(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

#[derive(Debug, Default)]
pub(super) struct Coder {
    pub bits: BitWriter,
    writer: RecordWriter,
    /// `WAYS` for each seat, each with its key. A key of zero is none.
    known: Vec<(u16, u16, u32)>,
}

/// What one client needs of one character.
pub(super) struct Request<'a> {
    pub slot: &'a Slot,
    pub precision: Precision,
    /// The round and the precision of a baseline that is still kept.
    pub baseline: Option<(u64, Precision)>,
    pub has_events: bool,
}

impl Coder {
    pub fn begin_round(&mut self, seats: usize) {
        self.bits.truncate(0);
        self.writer.begin_round();
        self.known.clear();
        self.known.resize(seats * WAYS, (0, 0, 0));
    }

    pub fn orders(&self) -> [Orders; 3] {
        self.writer.orders
    }

    #[inline]
    pub fn code<G: Game>(
        &mut self,
        request: &Request<'_>,
        member: &Member<G>,
        names: &mut NameWriter,
        (rounds, terms): (&Rounds, &Terms),
    ) -> Coded {
        let (age, old) =
            request.baseline.map_or((0, 0), |(round, old)| ((rounds.number() - round) as usize, old as usize));
        let key = 1 + 9 * age + 3 * old + request.precision as usize;
        let place = request.slot.seat as usize * WAYS + key % WAYS;
        let (known, length, start) = self.known[place];
        if usize::from(known) == key && !request.has_events {
            return Coded { start, length, spelled: None };
        }
        let coded = self.write(request, member, names, (rounds, terms));
        // Events, and the names that a client knows, differ from one client to the next.
        if !request.has_events && member.newest().is_some_and(|remote| NameWriter::is_built_in(remote.mode)) {
            self.known[place] = (key as u16, coded.length, coded.start);
        }
        coded
    }

    #[inline(never)]
    fn write<G: Game>(
        &mut self,
        &Request { slot, precision, baseline, has_events }: &Request<'_>,
        member: &Member<G>,
        names: &mut NameWriter,
        (rounds, terms): (&Rounds, &Terms),
    ) -> Coded {
        let (now, start, mut unknown) = (rounds.now(), self.bits.len(), None);
        let held = baseline.and_then(|(round, precision)| Some((rounds.get(round)?, precision)));
        let baseline = match held {
            Some((round, precision)) => {
                Baseline { state: round.seated(slot.seat), precision, seconds: terms.seconds(now.tick - round.tick) }
            }
            None => {
                snapshot::write_id(&mut self.bits, slot.id);
                Baseline {
                    state: unknown.insert(RemoteState::unknown(slot.id)),
                    precision: Precision::Full,
                    seconds: 0.0,
                }
            }
        };
        let events = has_events.then(|| {
            let new = member.events.iter().rev().copied().take_while(|&(at, _)| at > slot.events_sent);
            (now.tick, new.filter(|(_, event)| is_relayed(event)))
        });
        let spelled = self.writer.write(&mut self.bits, (now.seated(slot.seat), precision), &baseline, names, events);
        Coded { start: start as u32, length: (self.bits.len() - start) as u16, spelled }
    }
}
