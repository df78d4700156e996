//! Changing and replicating bodies, and telling every client of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use surefoot::modes::Game;
use surefoot::{BodyId, Tick, World};

use super::Server;
use crate::error::{invalid, within};
use crate::history::{Access, PoseHistory};
use crate::notice::{BodyNews, Notice};
use crate::timeline::{Entry, MOST_BODIES, Source, Timeline};
use crate::wire::{LAST_TICK, MOST_CHANGES, MOST_PLATFORMS, Outbox};
use crate::{BodyChange, Error, NetGame, Reason, Rules};

/// The log leaves the rest of a client's stream for other notices, once this many bytes wait in it.
const MOST_IN_FLIGHT: usize = 1 << 13;

/// How far through the log a client has been taken.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    next: u64,
    has_caught_up: bool,
    /// The tick since which it has had no room for more.
    stalled_at: Option<i64>,
}

#[derive(Debug, Default)]
pub(super) struct Bodies {
    timeline: Timeline,
    /// How the world differs from the level, by rising number. A late joiner is told all of it, so news is dropped
    /// once later news leaves nothing of it.
    log: BTreeMap<u64, BodyNews>,
    next_number: u64,
    /// The number of each body's last news of being replicated or released.
    replication: BTreeMap<BodyId, u64>,
    /// Bodies that are no longer replicated, whose last poses the next step will tell.
    released: BTreeSet<BodyId>,
}

impl Bodies {
    fn record(&mut self, news: BodyNews) -> u64 {
        let number = self.next_number;
        if let BodyNews::Replicated { body, .. } | BodyNews::Released { body, .. } = news
            && let Some(earlier) = self.replication.insert(body, number)
        {
            self.log.remove(&earlier);
        }
        self.log.insert(number, news);
        self.next_number += 1;
        number
    }

    /// Puts the news that a client lacks on its stream, as far as that has room.
    pub fn tell<G: NetGame>(&self, cursor: &mut Cursor, outbox: &mut Outbox, now: i64) {
        for (&number, news) in self.log.range(cursor.next..) {
            if outbox.pending() > MOST_IN_FLIGHT || !outbox.push(&Notice::<G>::Body(news.clone())) {
                cursor.stalled_at.get_or_insert(now);
                return;
            }
            (cursor.next, cursor.stalled_at) = (number + 1, None);
        }
        (cursor.next, cursor.stalled_at) = (self.next_number, None);
        cursor.has_caught_up = cursor.has_caught_up || outbox.push(&Notice::<G>::CaughtUp);
    }

    /// `told` is the first number that some client has not been told.
    fn forget(&mut self, horizon: i64, told: u64) {
        for source in self.timeline.forget(horizon, |source| matches!(source, Source::Log(number) if number < told)) {
            if let Source::Log(number) = source {
                self.log.remove(&number);
            }
        }
        // Nobody who joins later needs to hear that a body which is gone was released.
        self.replication.retain(|_, number| {
            let is_spent = *number < told && matches!(self.log[number], BodyNews::Released { pose: None, .. });
            !is_spent || self.log.remove(number).is_none()
        });
    }

    fn write<G: Game>(&mut self, world: &mut dyn PoseHistory, rules: &dyn Rules<G>) -> Result<(), surefoot::Error> {
        let mut result = Ok(());
        while let Some(body) = self.timeline.pop_due(world.now().number() as i64) {
            result = result.and(self.timeline.write(body, world, rules).map(drop));
        }
        result
    }
}

impl<G: NetGame> Server<G> {
    /// Sets the game's rules. Do it before the first change, and [step](Self::step_mut) with a world that can change.
    pub fn set_rules(&mut self, rules: Arc<dyn Rules<G>>) {
        self.rules = rules;
    }

    /// Changes a body just before tick number `tick`, on the server and on every client, even one that joins later.
    /// With a round trip's notice nobody is corrected. For what a character causes, use [`Rules::react`], which its
    /// client predicts. The change is made by [`step_mut`](Self::step_mut).
    ///
    /// # Errors
    /// If the tick has been run, the change is not valid or names what the rules lack, 65,536 bodies have changes, or
    /// 256 changes to this one already wait.
    pub fn change_body(&mut self, body: impl Into<BodyId>, tick: u64, change: BodyChange) -> Result<(), Error> {
        within("the change's tick", tick as f64, self.next_tick().number() as f64, LAST_TICK as f64)?;
        self.list(Entry { body: body.into(), tick: tick as i64, caused_at: self.now, change })
    }

    /// The last change that has been made to a body, with the number of its tick.
    pub fn last_change(&self, body: impl Into<BodyId>) -> Option<(u64, &BodyChange)> {
        self.bodies.timeline.written(body.into()).next().map(|(tick, change)| (tick as u64, change))
    }

    /// Sends the pose of a body that is not scripted, such as one that a physics engine moves. Clients need a
    /// [posed](surefoot::Body::posed) body with the same id. It must have no parent; its children follow it. On a
    /// client that it is out of interest for, it is [hidden](PoseHistory::hide_body).
    ///
    /// # Errors
    /// If 1,024 bodies are replicated already.
    pub fn replicate(&mut self, body: impl Into<BodyId>) -> Result<(), Error> {
        self.replicate_from(body.into(), self.next_tick())
    }

    /// Stops sending a body's pose. Every client, near or far, leaves it where it is at the end of the next tick.
    pub fn stop_replicating(&mut self, body: impl Into<BodyId>) {
        let body = body.into();
        self.bodies.released.extend(self.platforms.remove(&body).map(|_| body));
    }

    fn replicate_from(&mut self, body: BodyId, tick: Tick) -> Result<(), Error> {
        if self.platforms.contains_key(&body) {
            return Ok(());
        }
        if self.platforms.len() >= MOST_PLATFORMS {
            return Err(invalid("the replicated bodies", format!("may be at most {MOST_PLATFORMS}")));
        }
        self.platforms.insert(body, 0);
        self.bodies.released.remove(&body);
        self.bodies.record(BodyNews::Replicated { body, tick: tick.number() as i64 });
        Ok(())
    }

    fn list(&mut self, entry: Entry) -> Result<(), Error> {
        entry.check(&*self.rules)?;
        let recent = self.bodies.timeline.written(entry.body).count().min(2 * self.terms.window() as usize);
        if !self.bodies.timeline.has_room(entry.body, recent + MOST_CHANGES / 4, MOST_BODIES) {
            return Err(invalid("the changes", format!("have no room for another to body {}", entry.body)));
        }
        let number = self.bodies.record(BodyNews::Changed(entry.clone()));
        self.bodies.timeline.insert(entry, Source::Log(number));
        Ok(())
    }

    pub(super) fn check_access(&self, world: &Access<'_>, tick: Tick) -> Result<(), Error> {
        match world {
            Access::Read(_) if self.bodies.timeline.is_due(tick.number() as i64) => Err(needs_step_mut()),
            _ => Ok(world.read().check(tick)?),
        }
    }

    /// Makes the changes that are due, and moves the bodies that characters drive. A fault stops nothing else.
    pub(super) fn move_bodies(&mut self, world: &mut Access<'_>, tick: Tick) -> Result<(), Error> {
        let mut result = world.write().map_or(Ok(()), |world| Ok(self.bodies.write(world, &*self.rules)?));
        for index in 0..self.characters.len() {
            let (state, last) = (self.characters[index].state(), tick.numbered(tick.number() - 1));
            let steering = self.rules.steer(&state, world.read(), last);
            self.members[index].steered = steering.map(|(body, _)| body);
            if let Some((body, pose)) = steering {
                let moved = world.write().ok_or_else(needs_step_mut);
                let moved = moved.and_then(|world| Ok(world.correct_pose(body, tick, pose, false)?));
                result = result.and(moved.and_then(|()| self.replicate_from(body, tick)));
            }
        }
        for body in std::mem::take(&mut self.bodies.released) {
            let pose = world.read().body(body, tick).map(|view| view.end);
            self.bodies.record(BodyNews::Released { body, tick: self.now, pose });
        }
        result
    }

    /// Lists the changes that follow from the tick just run.
    pub(super) fn react(&mut self, world: &dyn World, tick: Tick) -> Result<(), Error> {
        let mut result = Ok(());
        for index in 0..self.characters.len() {
            let (character, input) = (&self.characters[index], self.members[index].given);
            for entry in self.bodies.timeline.react(&*self.rules, character, input, (world, tick)) {
                result = result.and(self.list(entry));
            }
        }
        result
    }

    /// Tells each client the news, and sends away one that has taken none for as long as the timeout.
    pub(super) fn tell_of_bodies(&mut self) {
        let (mut told, mut stalled) = (u64::MAX, Vec::new());
        let patience = self.terms.ticks(self.settings.timeout).max(self.terms.window());
        for (&client, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.character.is_some()) {
            self.bodies.tell::<G>(&mut peer.cursor, &mut peer.outbox, self.now);
            told = told.min(peer.cursor.next);
            stalled.extend(peer.cursor.stalled_at.filter(|at| self.now - at > patience).map(|_| client));
        }
        stalled.into_iter().for_each(|client| self.dismiss(client, Reason::TimedOut));
        if self.now % self.terms.ticks(1.0) == 0 {
            self.bodies.forget(self.now - self.terms.window(), told);
        }
    }
}

fn needs_step_mut() -> Error {
    invalid("a server whose bodies change or are steered", "must be stepped with `step_mut`")
}
