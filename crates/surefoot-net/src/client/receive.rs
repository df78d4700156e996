//! Taking in what the server says.

use surefoot::State;

use super::prediction::Saved;
use super::{Client, ServerState, Welcome};
use crate::NetGame;
use crate::notice::{self, Notice};
use crate::wire::{Fault, Gone, LAST_TICK, MOST_CHANGES, Neighbour, Own, Snapshot, require};

impl<G: NetGame> Client<G> {
    /// Takes in one checked packet of a snapshot. `state` is that of its owner's section.
    pub(super) fn take_snapshot(
        &mut self,
        snapshot: Snapshot<'_>,
        state: Option<State<G>>,
        neighbours: Vec<Neighbour<G>>,
    ) {
        let Snapshot { tick, own, platforms, chunks, gone, .. } = snapshot;
        if let Some((own, state)) = own.zip(state)
            && Some(tick) > self.newest_own
        {
            let saved = Saved { tick, state, replicated_base: platforms.first().map(|first| (first.id, first.pose)) };
            let Own { teleports, events, events_after, stream_length, .. } = own;
            self.server_state = Some(ServerState { saved, teleports, events, events_after, neighbours, stream_length });
            self.newest_own = Some(tick);
        }
        platforms.into_iter().for_each(|platform| self.bodies.platforms.hear(tick, platform));
        for gone in gone {
            if let Gone::Platform(id) = gone {
                self.bodies.platforms.lose(tick, id);
            }
        }
        chunks.into_iter().for_each(|(offset, chunk)| self.inbox.push(offset, chunk));
        while let Some(notice) = self.inbox.pop() {
            if notice.and_then(|notice| self.take_notice(notice)).is_err() {
                self.stats.traffic.dropped.malformed += 1;
            }
        }
    }

    fn take_notice(&mut self, notice: Notice<G>) -> Result<(), Fault> {
        match notice {
            Notice::Welcome(notice::Welcome { id, start, rules, config, game }) => {
                require(self.welcome.is_none() && (0..LAST_TICK).contains(&start) && config.validate().is_ok())?;
                self.welcome = Some(Welcome { id, start, rules, configs: (config.into(), game) });
            }
            Notice::CaughtUp => self.has_caught_up = true,
            Notice::Change { tick, change } => match &mut self.prediction {
                Some(prediction) => prediction.learn(tick, change),
                None => {
                    // Before the first step only the latest changes can matter, and the configs.
                    if self.changes.len() == MOST_CHANGES {
                        self.changes.remove(self.changes.iter().position(|(_, old)| !old.is_config()).unwrap_or(0));
                    }
                    self.changes.push_back((tick, change));
                }
            },
            Notice::Body(news) => self.bodies.hear(news, &self.terms)?,
            Notice::Configs { id, configs } => self.neighbours.learn(id, configs)?,
            Notice::Message(message) => self.messages.deliver(message),
        }
        Ok(())
    }
}
