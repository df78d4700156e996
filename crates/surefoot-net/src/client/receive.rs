//! Taking in the server's packets.

use std::time::Duration;

use surefoot::State;

use super::prediction::Saved;
use super::{Client, MOST_CHANGES, Welcome, Word, clock};
use crate::NetGame;
use crate::change::Message;
use crate::wire::{Down, Fault, LAST_TICK, Report, Snapshot, require};

/// The share of each new measure in the smoothed round trip and loss.
const SMOOTHING: f64 = 0.1;

impl<G: NetGame> Client<G> {
    /// Takes in a packet that arrived at the time `now`. A bad one is dropped and counted.
    pub fn receive(&mut self, packet: &[u8], now: Duration) {
        let now = self.seconds(now).max(self.now);
        let result = Down::read(packet).and_then(|down| match down {
            Down::Bye(reason) => {
                self.ended.get_or_insert(reason);
                Ok(())
            }
            Down::Snapshot(_) if self.ended.is_some() => Err(Fault::Unexpected),
            Down::Snapshot(snapshot) => self.take_snapshot(*snapshot, now),
        });
        self.stats.traffic.received(packet, result);
    }

    fn take_snapshot(&mut self, snapshot: Snapshot<'_>, now: f64) -> Result<(), Fault> {
        let Snapshot { number, tick, own, platforms, chunks, remotes } = snapshot;
        let (window, passed) = (self.terms.window(), self.terms.ticks(now - self.heard_at).min(LAST_TICK));
        match self.newest.map_or(0, |newest| tick - newest) {
            ahead if ahead > window + passed => return Err(Fault::FarFuture),
            ahead if ahead < -window => return Err(Fault::Stale),
            _ => {}
        }
        let state =
            own.as_ref().map(|own| State::<G>::from_bytes(own.state)).transpose().map_err(|_| Fault::Malformed)?;
        self.seen.note(number)?;
        (self.heard_at, self.newest) = (now, self.newest.max(Some(tick)));

        if let Some((own, state)) = own.zip(state) {
            self.take_report(own.report, tick, now);
            if Some(tick) > self.newest_own {
                let saved = Saved { tick, state, deck: platforms.first().map(|first| (first.id, first.pose)) };
                let (teleports, events, events_after) = (own.teleports, own.events, own.events_after);
                (self.word, self.newest_own) = (Some(Word { saved, teleports, events, events_after }), Some(tick));
            }
        }
        platforms.into_iter().for_each(|platform| self.platforms.hear(tick, platform));
        if let Some((ids, pictures)) = remotes {
            self.remotes.hear(tick, ids, &pictures);
        }
        chunks.into_iter().for_each(|(offset, chunk)| self.inbox.push(offset, chunk));
        while let Some(message) = self.inbox.pop() {
            if message.and_then(|message| self.take_message(message)).is_err() {
                self.stats.traffic.dropped.malformed += 1;
            }
        }
        Ok(())
    }

    fn take_report(&mut self, report: Report, tick: i64, now: f64) {
        let seconds = |ticks: i64| ticks as f64 / self.terms.rate;
        self.lag.sample(now, now - seconds(tick));
        self.sender.acknowledge(tick + i64::from(report.acknowledged));
        self.sender.is_missed = report.acknowledged < 0;
        if let Some(slowest) = report.slowest {
            self.lead.sample(now, seconds(tick - i64::from(slowest.age)) - clock::time_of(slowest.value, now));
        }
        if let Some((sent, newest)) = report.newest.and_then(|echo| Some((self.sender.sent_at(echo.value)?, echo))) {
            let sample = (now - sent - seconds(newest.age.into())).max(0.0);
            let known = self.stats.round_trip.as_secs_f64();
            let share = if known == 0.0 { 1.0 } else { SMOOTHING };
            self.stats.round_trip = Duration::from_secs_f64(known + (sample - known) * share);
        }
        // Loss is believed at once, and forgotten slowly.
        let loss = f64::from(report.loss) / 255.0;
        self.stats.loss = loss.max(self.stats.loss + (loss - self.stats.loss) * SMOOTHING);
    }

    fn take_message(&mut self, message: Message<G>) -> Result<(), Fault> {
        match message {
            Message::Welcome { id, start, interval, config, game } => {
                require(self.welcome.is_none() && (0..LAST_TICK).contains(&start) && config.validate().is_ok())?;
                self.welcome = Some(Welcome { id, start, interval, config, game });
            }
            Message::Change { tick, change } => match &mut self.prediction {
                Some(prediction) => prediction.learn(tick, change),
                None => {
                    // Before the first step only the latest changes can matter, and the configs.
                    if self.changes.len() == MOST_CHANGES {
                        let is_config =
                            |change: &_| matches!(change, crate::Change::Config(_) | crate::Change::GameConfig(_));
                        self.changes.remove(self.changes.iter().position(|(_, old)| !is_config(old)).unwrap_or(0));
                    }
                    self.changes.push_back((tick, change));
                }
            },
        }
        Ok(())
    }
}
