//! Every character as it was in each recent round of snapshots. All clients' baselines are found here.

use std::collections::VecDeque;

use surefoot::modes::Game;

use crate::Terms;
use crate::server::member::Member;
use crate::wire::{BASELINE_SECONDS, MOST_BASELINES, RemoteState};

#[derive(Debug, Default)]
pub(super) struct Round {
    pub tick: i64,
    /// By seat. A character keeps its seat for as long as it is on the server.
    pub remotes: Vec<Option<RemoteState>>,
}

impl Round {
    /// A slot's seat is filled in the present round, and in every round in which that slot was sent.
    pub fn seated(&self, seat: u32) -> &RemoteState {
        self.remotes[seat as usize].as_ref().expect("a character that is sent has a seat")
    }
}

#[derive(Debug, Default)]
pub(super) struct Rounds {
    /// The newest is first.
    kept: VecDeque<Round>,
    /// The number of the newest. They count from 1.
    newest: u64,
    characters: usize,
}

impl Rounds {
    /// Begins a round, and gives seats to new characters. Returns whether any character has gone since the last.
    pub fn record<G: Game>(&mut self, tick: i64, members: &mut [Member<G>], terms: &Terms) -> bool {
        let (oldest, mut remotes) = (tick - terms.ticks(BASELINE_SECONDS), Vec::new());
        while self.kept.len() >= MOST_BASELINES || self.kept.back().is_some_and(|round| round.tick < oldest) {
            remotes = self.kept.pop_back().unwrap_or_default().remotes;
        }
        let previous = self.kept.front().map_or(&[][..], |round| &round.remotes);
        let state = |member: &Member<G>| {
            let remote = member.newest()?.with_pitch(member.given.pitch());
            let before = member.seat.and_then(|seat| previous.get(seat)?.as_ref());
            Some(RemoteState::new(remote, &member.shown, before))
        };
        remotes.clear();
        remotes.resize(members.iter().filter_map(|member| member.seat).max().map_or(0, |last| last + 1), None);
        let (mut stayed, mut free) = (0, 0);
        for (seat, member) in members.iter().filter_map(|member| Some((member.seat?, member))) {
            (remotes[seat], stayed) = (state(member), stayed + 1);
        }
        for member in members.iter_mut().filter(|member| member.seat.is_none() && member.newest().is_some()) {
            free += remotes[free..].iter().take_while(|seated| seated.is_some()).count();
            remotes.resize(remotes.len().max(free + 1), None);
            (remotes[free], member.seat) = (state(member), Some(free));
        }
        let has_anyone_gone = stayed < std::mem::replace(&mut self.characters, remotes.iter().flatten().count());
        self.kept.push_front(Round { tick, remotes });
        self.newest += 1;
        has_anyone_gone
    }

    pub fn number(&self) -> u64 {
        self.newest
    }

    /// There is one after the first [`record`](Self::record).
    pub fn now(&self) -> &Round {
        &self.kept[0]
    }

    #[inline]
    pub fn is_kept(&self, number: u64) -> bool {
        self.newest - number < self.kept.len() as u64
    }

    /// `None` once it is too old to be a baseline.
    #[inline]
    pub fn get(&self, number: u64) -> Option<&Round> {
        self.kept.get((self.newest - number) as usize)
    }
}
