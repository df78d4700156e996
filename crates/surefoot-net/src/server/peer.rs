//! The server's end of one connection.

use surefoot::{BodyId, Input};

use super::bodies::Cursor;
use super::configs::KnownConfigs;
use super::messages::Messages;
use super::queue::InputQueue;
use super::snapshots::Downlink;
use super::views::Views;
use crate::wire::{Echo, Fault, InputPacket, Outbox, Report, Seen, require};
use crate::{PeerStats, ServerSettings, Terms};

#[derive(Debug)]
pub(super) struct Peer {
    /// None until the game admits it.
    pub character: Option<BodyId>,
    pub queue: InputQueue,
    pub outbox: Outbox,
    pub cursor: Cursor,
    pub configs: KnownConfigs,
    pub messages: Messages,
    pub views: Views,
    pub stats: PeerStats,
    pub heard_at: i64,
    pub downlink: Downlink,
    /// Spreads the snapshots of different clients over the ticks.
    pub phase: i64,
    /// Its character was changed, so it should not wait for its turn.
    pub is_urgent: bool,
    /// In ticks.
    pub view_lag: f64,
    seen: Seen,
    /// The stamp of the slowest packet since the last report, and the first tick that it was in time for.
    slowest: Option<(u16, i64)>,
    newest_at: Option<i64>,
}

impl Peer {
    pub fn new(now: i64, phase: i64) -> Self {
        Self {
            character: None,
            queue: InputQueue::after(now),
            outbox: Outbox::default(),
            cursor: Cursor::default(),
            configs: KnownConfigs::default(),
            messages: Messages::default(),
            views: Views::default(),
            stats: PeerStats::default(),
            heard_at: now,
            downlink: Downlink::default(),
            phase,
            is_urgent: true,
            view_lag: 0.0,
            seen: Seen::default(),
            slowest: None,
            newest_at: None,
        }
    }

    pub fn receive(&mut self, packet: &InputPacket, now: i64, terms: &Terms) -> Result<(), Fault> {
        self.character.ok_or(Fault::Unexpected)?;
        require(packet.received <= self.outbox.written())?;
        match packet.newest - now {
            _ if packet.runs.is_empty() => {}
            ahead if ahead > terms.window() => return Err(Fault::FarFuture),
            ahead if ahead < -terms.window() => return Err(Fault::Stale),
            _ => {}
        }
        if self.seen.note(packet.number)? {
            self.newest_at = Some(now + 1);
            self.view_lag = f64::from(packet.view_lag) / 4.0;
        }
        let is_slower = |&(stamp, tick): &(u16, i64)| {
            (now + 1 - tick) as f64 * 1000.0 / terms.rate > f64::from(packet.stamp.wrapping_sub(stamp) as i16)
        };
        if self.slowest.as_ref().is_none_or(is_slower) {
            self.slowest = Some((packet.stamp, now + 1));
        }
        self.heard_at = now;
        self.outbox.acknowledge(packet.received);
        self.downlink.acknowledge(packet.ack, &self.outbox);
        for &(age, hash) in &packet.claims {
            let tick = packet.newest - i64::from(age);
            if (now + 1..=now + terms.window()).contains(&tick) {
                self.downlink.claim(tick, hash);
            }
        }
        self.queue.receive(packet, now);
        Ok(())
    }

    /// The input to play on the tick `now`, within the server's rules.
    pub fn take_input(&mut self, now: i64, terms: &Terms, settings: &ServerSettings) -> Input {
        let (input, is_late) = self.queue.take(now, terms.window(), terms.ticks(settings.repeat_for));
        self.stats.late_inputs += u64::from(is_late);
        settings.rules(terms).limit(input, terms)
    }

    pub fn report(&mut self, now: i64) -> Report {
        let echo = |(value, tick): (u16, i64)| Some(Echo { value, age: u16::try_from(now - tick).ok()? });
        Report {
            slowest: self.slowest.take().and_then(echo),
            newest: self.newest_at.take().and_then(|tick| echo((self.seen.newest(), tick))),
            loss: self.seen.loss(),
            acknowledged: (self.queue.acknowledged() - now).clamp(i32::MIN.into(), i32::MAX.into()) as i32,
        }
    }
}
