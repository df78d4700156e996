//! One predicted tick, and the correction that comes before it.

use surefoot::{Character, Input, Outcome, Spawn, Tick, World};

use super::prediction::{Prediction, Saved, Stage};
use super::{Client, ClientEvent, ServerState, guesses};
use crate::error::invalid;
use crate::history::{Access, PoseHistory};
use crate::{Error, NetGame};

/// After a longer hitch than this many seconds, the missed ticks are not asked for one by one.
const LONGEST_CATCH_UP: f64 = 0.25;

/// What a new state from the server brought.
#[derive(Default)]
struct News {
    events: Vec<(i64, surefoot::Event)>,
    has_teleported: bool,
    /// How far the velocity that the client did not know of may have taken the character since, in metres.
    knockback: f64,
}

impl<G: NetGame> Client<G> {
    /// The tick to predict, if one is due. Advance the world to it and call [`step`](Self::step), until there is none.
    ///
    /// Ticks are skipped on joining and after a hitch, and never go back. None comes once the server has been silent
    /// for as long as [`Terms::history`](crate::Terms::history).
    pub fn next_tick(&self) -> Option<Tick> {
        let start = self.welcome.as_ref().filter(|_| self.ended.is_none() && self.has_caught_up)?.start;
        let heard = self.newest_own?.max(start);
        let due = (self.clock()?.floor() as i64).min(heard + self.terms.window());
        let (done, may_lag) = match &self.prediction {
            Some(prediction) => (prediction.present().tick.max(heard), true),
            None => (heard, heard == start),
        };
        let is_near = may_lag && due.saturating_sub(done) <= self.terms.ticks(LONGEST_CATCH_UP);
        (due > done).then(|| self.terms.tick(if is_near { done + 1 } else { due }))
    }

    /// Takes in the server's latest state, replays if it must, and predicts [`next_tick`](Self::next_tick) with
    /// `input`. The outcome is that tick's alone, so its impulses are never those of a replay.
    ///
    /// [Body changes](crate::BodyChange) and the poses of [replicated](crate::Server::replicate) bodies are written
    /// into the world. On a replicated body, the input is restated in the base's axes.
    ///
    /// # Errors
    /// If no tick is due, the world is not at that tick, a replicated body is not [posed](surefoot::Body::posed) in
    /// it, or the server names a prefab or a path that the client's [rules](Self::set_rules) lack.
    pub fn step(&mut self, input: Input, world: &mut impl PoseHistory) -> Result<&Outcome, Error> {
        self.predict(input, &mut Access::Write(world))
    }

    /// As [`step`](Self::step), in a world that cannot be rewritten. It does without body changes, steering and the
    /// poses of replicated bodies.
    ///
    /// # Errors
    /// If no tick is due, or the world is not at that tick.
    pub fn step_in(&mut self, input: Input, world: &dyn World) -> Result<&Outcome, Error> {
        self.predict(input, &mut Access::Read(world))
    }

    fn due(&self, world: &dyn World) -> Result<Tick, Error> {
        let tick = self.next_tick().ok_or_else(|| invalid("a client", "steps only when it has a next tick"))?;
        match (world.now().number(), tick.number()) {
            (at, wanted) if at == wanted => Ok(tick),
            (at, wanted) => Err(invalid("the world", format!("is at tick {at}; advance it to tick {wanted} first"))),
        }
    }

    fn predict(&mut self, input: Input, world: &mut Access<'_>) -> Result<&Outcome, Error> {
        let number = self.due(world.read())?.number() as i64;
        let sight = self.sight_for(input, world.read());
        let mut believed = self.correct(world)?;

        let rules = self.welcome.as_ref().map(|welcome| welcome.rules);
        let (prediction, mut stage) = self.stage(world);
        prediction.catch_up(number, &mut stage)?;
        prediction.prepare(&mut stage)?;
        let played = guesses::restated(input, &prediction.character, &stage.bodies.platforms, stage.world.read());
        let (played, base) =
            (rules.map_or(played, |rules| rules.limit(played, stage.terms)), prediction.character.base());
        prediction.finish(played, &mut stage)?;
        believed.extend(prediction.events());
        let confirmed = prediction.confirmed.tick;

        self.sender.push(number, played, self.terms.window());
        self.send_view(sight, input, world.read());
        self.bodies.offsets.absorb(world.read(), self.settings.snap_distance);
        self.follow_bases(base, world.read());
        self.bodies.report(world.read(), &mut self.ledger);
        self.ledger.revise(believed);
        self.ledger.confirm(confirmed);
        self.messages.mailbox.release(number);
        self.stats.ticks += 1;
        self.stats.lead = (number - confirmed) as u64;
        Ok(self.predicting().character.outcome())
    }

    /// Brings the prediction into line with what the server has said, and keeps everything drawn where it was. Returns
    /// the server's events that the game may not have had.
    fn correct(&mut self, world: &mut Access<'_>) -> Result<Vec<(i64, surefoot::Event)>, Error> {
        let before = self.prediction.as_ref().map(|prediction| Saved { ..*prediction.present() });
        let was_drawn = self.drawn_at_present(world.read());
        if self.prediction.is_none() {
            self.begin(world.read())?;
        }
        let news = self.take_server_state();
        let (prediction, mut stage) = self.stage(world);
        if let Some(world) = stage.world.write() {
            prediction.is_outdated |=
                stage.bodies.take_news(world, stage.rules, stage.terms, prediction.confirmed.tick)?;
        }
        let replayed = prediction.replay(&mut stage)?;
        let (present, confirmed) = (Saved { ..*prediction.present() }, prediction.confirmed.tick);
        self.stats.replayed_ticks += replayed as u64;
        self.bodies.offsets.absorb(world.read(), self.settings.snap_distance);

        let before = before.filter(|before| before.tick == present.tick);
        let (distance, is_correction) = before.as_ref().map_or((0.0, false), |before| present.difference(before));
        self.stats.largest_correction = self.stats.largest_correction.max(distance);
        if is_correction {
            self.stats.corrections += 1;
            self.ledger.tell(ClientEvent::Corrected { tick: confirmed as u64, distance });
        }
        let snap = self.settings.snap_distance;
        let snap = if news.has_teleported || snap == 0.0 { 0.0 } else { snap + news.knockback };
        self.keep_drawn(was_drawn.filter(|_| before.is_some()), snap, world.read());
        Ok(news.events)
    }

    fn take_server_state(&mut self) -> News {
        let (Some(prediction), Some(welcome)) = (&mut self.prediction, &self.welcome) else { return News::default() };
        let mut news = News::default();
        if let Some(ServerState { saved, teleports, events, events_after, neighbours, stream_length }) =
            self.server_state.take()
            && saved.tick >= prediction.confirmed.tick
        {
            let known = prediction.confirmed.tick.max(events_after.min(saved.tick));
            self.ledger.confirm(known);
            news.events.extend(events.into_iter().filter(|&(at, _)| at > known));
            news.has_teleported = std::mem::replace(&mut self.teleports, teleports) != teleports;
            if let Some(guess) = prediction.predicted(saved.tick) {
                let seconds = (prediction.present().tick - prediction.confirmed.tick) as f64 / self.terms.rate;
                news.knockback = guess.velocity().distance(saved.state.velocity()) * seconds;
            }
            self.unsettled.retain(|&(_, length)| length < stream_length);
            self.unsettled.push((saved.tick, stream_length));
            prediction.confirm(saved);
            prediction.is_outdated |= self.neighbours.confirm(neighbours, &prediction.character, &welcome.configs);
        }
        // A predicted change stands until the stream has brought all that the server did on the tick of its cause.
        let received = self.inbox.received();
        if let Some((tick, _)) = self.unsettled.extract_if(.., |&mut (_, length)| length <= received).last() {
            prediction.is_outdated |= self.bodies.timeline.withdraw(..=tick);
        }
        self.unsettled.drain(..self.unsettled.len().saturating_sub(self.terms.window() as usize));
        news
    }

    fn begin(&mut self, world: &dyn World) -> Result<(), Error> {
        let (Some(welcome), Some(first)) = (&self.welcome, &mut self.server_state) else {
            unreachable!("no tick is due before the welcome and a state")
        };
        let (spawn, (config, game)) = (Spawn::at(first.saved.state.position()).with_id(welcome.id), &welcome.configs);
        let character = Character::spawn_game(config.clone(), game.clone(), spawn, world)?;
        first.saved.tick = first.saved.tick.max(welcome.start);
        let mut prediction = Prediction::new(character, Saved { ..first.saved });
        self.changes.drain(..).for_each(|(tick, change)| prediction.learn(tick, change));
        (self.teleports, self.prediction) = (first.teleports, Some(prediction));
        Ok(())
    }

    fn predicting(&self) -> &Prediction<G> {
        self.prediction.as_ref().expect("a step begins a prediction first")
    }

    fn stage<'a, 'w>(&'a mut self, world: &'a mut Access<'w>) -> (&'a mut Prediction<G>, Stage<'a, 'w, G>) {
        let stage = Stage {
            terms: &self.terms,
            rules: &*self.rules,
            world,
            bodies: &mut self.bodies,
            neighbours: &mut self.neighbours,
            remotes: &self.remotes,
            extrapolation: self.settings.extrapolation,
        };
        (self.prediction.as_mut().expect("a step begins a prediction first"), stage)
    }
}
