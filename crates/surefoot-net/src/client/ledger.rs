//! Which events the game has been given, so that a replay neither repeats one nor leaves a wrong one standing.

use std::collections::VecDeque;

use surefoot::{BodyId, Event};

/// A game that never polls loses the oldest events past this many.
const MOST_WAITING: usize = 4096;

/// What a client tells the game about its own character and the bodies round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// An event, given once: when it is predicted or, if it was not, when the server or a replay shows it.
    #[non_exhaustive]
    Happened {
        /// The number of its tick.
        tick: u64,
        /// The event.
        event: Event,
    },
    /// An event that was given earlier, with this same tick, turned out not to happen.
    #[non_exhaustive]
    Withdrawn {
        /// The tick that it was given with.
        tick: u64,
        /// The event.
        event: Event,
    },
    /// The server's news changed the present state.
    #[non_exhaustive]
    Corrected {
        /// The number of the tick that the server spoke of.
        tick: u64,
        /// How far that moved the character, in metres, in its base's frame.
        distance: f64,
    },
    /// A body is now in the world: it was inserted, or it is replicated and has come into interest. Its children come
    /// and go with it, and get no events of their own.
    #[non_exhaustive]
    BodyAppeared {
        /// The number of the tick on which the client learnt or predicted it.
        tick: u64,
        /// The body.
        body: BodyId,
    },
    /// A body is no longer in the world: it was removed, it is out of interest, or its insertion was withdrawn.
    #[non_exhaustive]
    BodyVanished {
        /// The number of the tick on which the client learnt or predicted it.
        tick: u64,
        /// The body.
        body: BodyId,
    },
    /// A body's [last change](crate::Client::last_change) is another: a new one was made, or a predicted one was moved
    /// or withdrawn.
    #[non_exhaustive]
    BodyChanged {
        /// The number of the tick on which the client learnt or predicted it.
        tick: u64,
        /// The body.
        body: BodyId,
    },
}

#[derive(Debug)]
struct Entry {
    /// When it is now thought to happen.
    tick: i64,
    given_tick: u64,
    event: Event,
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// Given to the game, and not yet confirmed.
    open: Vec<Entry>,
    waiting: VecDeque<ClientEvent>,
}

/// Whether two events are the same one, though their measures may differ.
fn is_same(first: &Event, second: &Event) -> bool {
    match (first, second) {
        (Event::Landed { .. }, Event::Landed { .. }) | (Event::Stepped { .. }, Event::Stepped { .. }) => true,
        (Event::Crushed { body, .. }, Event::Crushed { body: other, .. }) => body == other,
        _ => first == second,
    }
}

impl Ledger {
    pub fn poll(&mut self) -> Option<ClientEvent> {
        self.waiting.pop_front()
    }

    pub fn tell(&mut self, event: ClientEvent) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(event);
    }

    pub fn give(&mut self, tick: i64, event: Event) {
        self.open.push(Entry { tick, given_tick: tick as u64, event });
        self.tell(ClientEvent::Happened { tick: tick as u64, event });
    }

    /// Lets the events up to `tick` stand.
    pub fn confirm(&mut self, tick: i64) {
        self.open.retain(|entry| entry.tick > tick);
    }

    /// Brings the open events into line with what is now believed. One that only moved in time is not given again.
    pub fn revise(&mut self, mut believed: Vec<(i64, Event)>) {
        let mut doubtful = std::mem::take(&mut self.open);
        for must_keep_its_tick in [true, false] {
            believed.retain(|(tick, event)| {
                let is_match =
                    |entry: &Entry| (entry.tick == *tick || !must_keep_its_tick) && is_same(&entry.event, event);
                let Some(index) = doubtful.iter().position(is_match) else { return true };
                self.open.push(Entry { tick: *tick, ..doubtful.remove(index) });
                false
            });
        }
        for Entry { given_tick, event, .. } in doubtful {
            self.tell(ClientEvent::Withdrawn { tick: given_tick, event });
        }
        believed.into_iter().for_each(|(tick, event)| self.give(tick, event));
        self.open.sort_by_key(|entry| entry.tick);
    }
}
