//! One predicted tick, and the correction that comes before it.

use surefoot::{Character, Input, Outcome, Placement, Spawn, Tick, World};

use super::prediction::{Prediction, Saved, Stage};
use super::view::drawn;
use super::{Client, ClientEvent, PoseHistory, Word};
use crate::error::invalid;
use crate::{Error, NetGame, wire};

/// After a longer hitch than this many seconds, the missed ticks are not asked for one by one.
const LONGEST_CATCH_UP: f64 = 0.25;

impl<G: NetGame> Client<G> {
    /// The tick to predict, if one is due. Advance the world to it and call [`step`](Self::step), until there is none.
    ///
    /// Ticks are skipped on joining and after a hitch, and never go back. None comes once the server has been silent
    /// for as long as [`Terms::history`](crate::Terms::history).
    pub fn next_tick(&self) -> Option<Tick> {
        let start = self.welcome.as_ref().filter(|_| self.ended.is_none())?.start;
        let heard = self.newest_own?.max(start);
        let due = (self.clock()?.floor() as i64).min(heard + self.terms.window());
        let (done, may_lag) = match &self.prediction {
            Some(prediction) => (prediction.present().tick.max(heard), true),
            None => (heard, heard == start),
        };
        let is_near = may_lag && due.saturating_sub(done) <= self.terms.ticks(LONGEST_CATCH_UP);
        (due > done).then(|| self.terms.tick(if is_near { done + 1 } else { due }))
    }

    /// Takes in the server's latest word, replays if it must, and predicts [`next_tick`](Self::next_tick) with
    /// `input`. The outcome is that tick's alone, so its impulses are never those of a replay.
    ///
    /// On a [replicated](crate::Server::replicate) body, the input is restated in the base's axes.
    ///
    /// # Errors
    /// If no tick is due, the world is not at that tick, or a replicated body is not
    /// [posed](surefoot::Body::posed) in it.
    pub fn step(&mut self, input: Input, world: &mut impl PoseHistory) -> Result<&Outcome, Error> {
        let (tick, was_drawn) = (self.due(world)?, self.drawn_now(world));
        let have_platforms_moved = self.platforms.write(world, &self.terms, self.settings.snap_distance)?;
        self.prediction.iter_mut().for_each(|prediction| prediction.is_outdated |= have_platforms_moved);
        self.predict(input, world, tick, was_drawn)
    }

    /// As [`step`](Self::step), in any world, such as a physics engine's. The poses of replicated bodies are not
    /// written into it.
    ///
    /// # Errors
    /// If no tick is due, or the world is not at that tick.
    pub fn step_in(&mut self, input: Input, world: &dyn World) -> Result<&Outcome, Error> {
        self.predict(input, world, self.due(world)?, self.drawn_now(world))
    }

    fn due(&self, world: &dyn World) -> Result<Tick, Error> {
        let tick = self.next_tick().ok_or_else(|| invalid("a client", "steps only when it has a next tick"))?;
        match (world.now().number(), tick.number()) {
            (at, wanted) if at == wanted => Ok(tick),
            (at, wanted) => Err(invalid("the world", format!("is at tick {at}; advance it to tick {wanted} first"))),
        }
    }

    fn drawn_now(&self, world: &dyn World) -> Option<Placement> {
        self.prediction.as_ref().map(|prediction| drawn(prediction.present(), &self.platforms, world, &self.terms))
    }

    fn predict(
        &mut self,
        input: Input,
        world: &dyn World,
        tick: Tick,
        was_drawn: Option<Placement>,
    ) -> Result<&Outcome, Error> {
        let number = tick.number() as i64;
        if self.prediction.is_none() {
            self.begin(world)?;
        }
        let (terms, extrapolation) = (&self.terms, self.settings.extrapolation);
        let stage = Stage { terms, world, platforms: &self.platforms, remotes: &self.remotes, extrapolation };
        let Some(prediction) = &mut self.prediction else { unreachable!("a prediction was just begun") };

        let before = Saved { ..*prediction.present() };
        let (mut believed, mut has_teleported) = (Vec::new(), false);
        if let Some(Word { saved, teleports, events, events_after }) = self.word.take()
            && saved.tick >= prediction.confirmed.tick
        {
            let known = prediction.confirmed.tick.max(events_after.min(saved.tick));
            self.ledger.confirm(known);
            believed.extend(events.into_iter().filter(|&(at, _)| at > known));
            has_teleported = std::mem::replace(&mut self.teleports, teleports) != teleports;
            prediction.confirm(saved);
        }
        self.stats.replayed_ticks += prediction.replay(&stage)? as u64;
        if let Some(was_drawn) = was_drawn {
            let present = prediction.present();
            let (distance, is_correction) =
                if present.tick == before.tick { present.difference(&before) } else { (0.0, false) };
            self.stats.largest_correction = self.stats.largest_correction.max(distance);
            if is_correction {
                self.stats.corrections += 1;
                self.ledger.tell(ClientEvent::Corrected { tick: prediction.confirmed.tick as u64, distance });
            }
            let snap = if has_teleported || present.tick != before.tick { 0.0 } else { self.settings.snap_distance };
            self.offset.absorb(&was_drawn, &drawn(present, &self.platforms, world, terms), snap);
        }

        prediction.catch_up(number, &stage)?;
        let (input, base) = (wire::canonical(prediction.aboard(input, &stage)), prediction.character.base());
        prediction.play(input, &stage)?;
        self.sender.push(number, input, terms.window());
        believed.extend(prediction.events());
        self.ledger.revise(believed);
        self.ledger.confirm(prediction.confirmed.tick);
        self.offset.follow(&prediction.character, base, &self.platforms, world, tick);
        self.stats.ticks += 1;
        self.stats.lead = (number - prediction.confirmed.tick) as u64;
        Ok(prediction.character.outcome())
    }

    fn begin(&mut self, world: &dyn World) -> Result<(), Error> {
        let (Some(welcome), Some(word)) = (&self.welcome, &self.word) else {
            unreachable!("no tick is due before the welcome and a state")
        };
        let spawn = Spawn::at(word.saved.state.position()).with_id(welcome.id);
        let character = Character::spawn_game((*welcome.config).clone(), welcome.game.clone(), spawn, world)?;
        let mut prediction =
            Prediction::new(character, Saved { tick: word.saved.tick.max(welcome.start), ..word.saved });
        self.changes.drain(..).for_each(|(tick, change)| prediction.learn(tick, change));
        (self.teleports, self.word, self.prediction) = (word.teleports, None, Some(prediction));
        Ok(())
    }
}
