//! Keeping the client's world in step with the server's: its changes, the predicted ones, and replicated poses.

use std::collections::BTreeMap;

use surefoot::modes::Game;
use surefoot::{BodyId, Error, World};

use super::ledger::{ClientEvent, Ledger};
use super::platforms::Platforms;
use super::smoothing::BodyOffsets;
use crate::history::PoseHistory;
use crate::notice::BodyNews;
use crate::timeline::{Entry, MOST_BODIES, Source, Timeline};
use crate::wire::{Fault, LAST_TICK, MOST_CHANGES, require};
use crate::{BodyChange, Rules, Terms};

/// What the game can tell of a body: whether it is there, and its last change.
type Standing = (bool, Option<(i64, BodyChange)>);

#[derive(Debug, Default)]
pub(super) struct Bodies {
    pub timeline: Timeline,
    pub platforms: Platforms,
    pub offsets: BodyOffsets,
    /// The server has told of a change since the last step.
    has_news: bool,
    /// The bodies that this step has touched, as they were before it.
    touched: BTreeMap<BodyId, Standing>,
    /// The tick on which old changes were last dropped.
    tidied_at: i64,
}

impl Bodies {
    pub fn hear(&mut self, news: BodyNews, terms: &Terms) -> Result<(), Fault> {
        let is_tick = |tick: i64| require((-LAST_TICK..=LAST_TICK).contains(&tick));
        match news {
            BodyNews::Changed(entry) => {
                is_tick(entry.tick).and(is_tick(entry.caused_at)).and(require(self.has_room(&entry, terms)))?;
                self.timeline.insert(entry, Source::Server);
                self.has_news = true;
            }
            BodyNews::Replicated { body, tick } => is_tick(tick).map(|()| self.platforms.announce(body, tick))?,
            BodyNews::Released { body, tick, pose } => {
                is_tick(tick).map(|()| self.platforms.release(body, tick, pose))?
            }
        }
        Ok(())
    }

    /// Lists a change that the player's character causes, unless the server would refuse it.
    pub fn predict<G: Game>(&mut self, entry: Entry, rules: &dyn Rules<G>, terms: &Terms) {
        if entry.check(rules).is_ok() && self.has_room(&entry, terms) {
            self.timeline.insert(entry, Source::Prediction);
        }
    }

    /// A client has more room than the server, since it forgets later and also lists what it predicts.
    fn has_room(&self, entry: &Entry, terms: &Terms) -> bool {
        self.timeline.has_room(entry.body, 4 * terms.window() as usize + MOST_CHANGES, 2 * MOST_BODIES)
    }

    /// Writes all that the server has said into the world, and says whether a tick that was played may have changed.
    /// `confirmed` is the tick of the server's newest state.
    pub fn take_news<G: Game>(
        &mut self,
        world: &mut dyn PoseHistory,
        rules: &dyn Rules<G>,
        terms: &Terms,
        confirmed: i64,
    ) -> Result<bool, Error> {
        for id in self.platforms.coming_and_going(confirmed).collect::<Vec<_>>() {
            self.touch(id, world);
        }
        let mut has_changed = std::mem::take(&mut self.has_news);
        self.write_changes(world, rules, terms, confirmed)?;
        let has_moved = |id, since| self.timeline.written(id).any(|(at, change)| at > since && change.is_motion());
        has_changed |= self.platforms.write_released(world, &mut self.offsets, has_moved);
        has_changed |= self.platforms.write(world, terms, confirmed, &mut self.offsets)?;
        if confirmed - self.tidied_at >= terms.ticks(1.0) {
            self.timeline.forget(confirmed - terms.window(), |_| true);
            self.tidied_at = confirmed;
        }
        Ok(has_changed)
    }

    /// Makes the world agree with the list of changes.
    pub fn write_changes<G: Game>(
        &mut self,
        world: &mut dyn PoseHistory,
        rules: &dyn Rules<G>,
        terms: &Terms,
        confirmed: i64,
    ) -> Result<(), Error> {
        let now = world.now().number() as i64;
        let due: Vec<BodyId> = std::iter::from_fn(|| self.timeline.pop_due(now)).collect();
        if due.is_empty() {
            return Ok(());
        }
        for &id in &due {
            self.touch(id, world);
            self.offsets.note(id, world, false);
        }
        // A change to a body that is out of interest must be there when it comes back.
        self.platforms.reveal(world, true);
        let (mut result, mut needs_poses) = (Ok(()), false);
        for id in due {
            match self.timeline.write(id, world, rules) {
                Ok(None) => {}
                Ok(Some(has_jumped)) => {
                    self.offsets.note(id, world, has_jumped);
                    needs_poses |= self.platforms.forget_written(id);
                }
                Err(fault) => result = Err(fault),
            }
        }
        self.platforms.reveal(world, false);
        if needs_poses {
            self.platforms.write(world, terms, confirmed, &mut self.offsets)?;
        }
        result
    }

    /// Tells the game what a whole step made of each body, so that what a replay undoes and does again is no news.
    pub fn report(&mut self, world: &dyn World, ledger: &mut Ledger) {
        for (body, (was_there, old_change)) in std::mem::take(&mut self.touched) {
            let ((is_there, change), tick) = (self.standing(body, world), world.now().number());
            match (was_there, is_there) {
                (false, true) => ledger.tell(ClientEvent::BodyAppeared { tick, body }),
                (true, false) => ledger.tell(ClientEvent::BodyVanished { tick, body }),
                (true, true) if change != old_change => ledger.tell(ClientEvent::BodyChanged { tick, body }),
                _ => {}
            }
        }
    }

    fn touch(&mut self, id: BodyId, world: &dyn World) {
        if !self.touched.contains_key(&id) {
            self.touched.insert(id, self.standing(id, world));
        }
    }

    fn standing(&self, id: BodyId, world: &dyn World) -> Standing {
        let change = self.timeline.written(id).next().map(|(tick, change)| (tick, change.clone()));
        (world.body(id, world.now()).is_some(), change)
    }
}
