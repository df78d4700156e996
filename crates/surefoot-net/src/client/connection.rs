//! The client's end of the connection: checking and decoding packets, writing them, and setting the clocks.

use std::time::Duration;

use serde::de::DeserializeOwned;
use surefoot::{BodyId, State};

use super::{Client, RemoteEvent, clock};
use crate::NetGame;
use crate::wire::{
    self, Decoder, Down, Envelope, Fault, Head, InputPacket, LAST_TICK, MOST_CLAIMS, Neighbour, Report, Seen,
};

/// The seconds between hellos.
const HELLO_GAP: f64 = 0.1;
/// The share of each new measure in the smoothed round trip and loss.
const SMOOTHING: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Connection {
    greeted_at: Option<f64>,
    seen: Seen,
    decoder: Decoder,
    /// The newest of the server's packets whose arrival it knows of.
    acknowledged: u16,
    /// The tick of some regular snapshot. The others are whole intervals from it.
    regular: Option<i64>,
}

impl<G: NetGame> Client<G> {
    /// Takes in a packet that arrived at the time `now`. A bad one is dropped and counted.
    pub fn receive(&mut self, packet: &[u8], now: Duration) {
        let now = self.seconds(now).max(self.now);
        let result = Envelope::open(packet).and_then(|(envelope, inner)| {
            inner.map_or(Ok(()), |inner| self.take_packet(inner, now))?;
            envelope.map_or(Ok(()), |envelope| self.messages.open(envelope, now))
        });
        self.stats.traffic.received(packet, result);
    }

    fn take_packet(&mut self, packet: &[u8], now: f64) -> Result<(), Fault> {
        Down::read(packet).and_then(|down| match down {
            Down::Bye(reason) => {
                self.ended.get_or_insert(reason);
                Ok(())
            }
            Down::Snapshot(_) if self.ended.is_some() => Err(Fault::Unexpected),
            Down::Snapshot(head) => self.accept(head, now),
        })
    }

    /// The next packet to send to the server.
    pub fn poll_packet(&mut self) -> Option<Vec<u8>> {
        let packet = if let Some(packet) = self.messages.poll() {
            packet
        } else if let Some(reason) = self.ended {
            self.goodbyes = self.goodbyes.checked_sub(1)?;
            wire::bye(reason)
        } else if self.newest.is_some() {
            let (clock, view_time) = (self.clock().filter(|_| self.prediction.is_some()), self.remote_time());
            if !self.sender.is_due(self.now, clock) {
                return None;
            }
            let (received, ack) = (self.inbox.received(), self.connection.seen.ack(self.connection.acknowledged));
            let news = InputPacket { received, ack, claims: self.claims(), ..InputPacket::default() };
            let packet = self.sender.send(self.now, clock, view_time, news);
            self.messages.wrap(packet, self.now, self.stats.round_trip.as_secs_f64())?
        } else if self.connection.greeted_at.is_none_or(|greeted| self.now - greeted >= HELLO_GAP) {
            self.connection.greeted_at = Some(self.now);
            wire::hello(&self.terms)
        } else {
            return None;
        };
        self.stats.traffic.sent(&packet);
        Some(packet)
    }

    /// The next event of another character, given once, as the tick of it is drawn. Every kind is given but
    /// [`BaseChanged`](surefoot::Event::BaseChanged) and [`CutShort`](surefoot::Event::CutShort). One whose packet was
    /// lost is given late, or not at all if it cannot be sent within a second.
    pub fn poll_remote_event(&mut self) -> Option<RemoteEvent> {
        self.remotes.poll_event()
    }

    /// What the server [shows](crate::Server::show) of another character at the time being drawn. `None` if that is
    /// nothing, the character is not drawn, or the value cannot be read as a `T`.
    pub fn shown<T: DeserializeOwned>(&self, id: impl Into<BodyId>) -> Option<T> {
        postcard::from_bytes(self.remotes.shown(id.into()).filter(|bytes| !bytes.is_empty())?).ok()
    }

    pub(super) fn steer_clocks(&mut self, elapsed: f64) {
        // Until something is drawn, the clocks may jump.
        let steered = if self.prediction.is_some() { elapsed } else { f64::INFINITY };
        self.lead.follow(self.settings.margin + clock::resends(self.stats.loss) * self.sender.gap().min(0.1), steered);
        let interval = self.welcome.as_ref().map_or(1, |welcome| welcome.rules.interval);
        self.lag.follow(self.settings.buffered_snapshots * f64::from(interval) / self.terms.rate, steered);
        self.remotes.advance(self.remote_time(), self.settings.extrapolation, &self.terms);
    }

    /// Hashes of the states newly predicted for ticks on which snapshots are due.
    fn claims(&mut self) -> Vec<(u16, u32)> {
        let (Some(prediction), Some(welcome), Some(regular)) =
            (&self.prediction, &self.welcome, self.connection.regular)
        else {
            return Vec::new();
        };
        let (interval, newest) = (i64::from(welcome.rules.interval.max(1)), self.sender.newest());
        let (decoder, last) = (&mut self.connection.decoder, newest - (newest - regular).rem_euclid(interval));
        let claim = |back: i64| {
            let tick = Some(last - back * interval).filter(|&tick| Some(tick) > decoder.claimed())?;
            let state = prediction.predicted(tick)?.to_bytes();
            Some((u16::try_from(newest - tick).ok()?, decoder.claim(tick, state, &self.terms)))
        };
        (0..MOST_CLAIMS as i64).rev().filter_map(claim).collect()
    }

    fn accept(&mut self, head: Head<'_>, now: f64) -> Result<(), Fault> {
        let Head { number, tick, acknowledged, .. } = head;
        let (window, passed) = (self.terms.window(), self.terms.ticks(now - self.heard_at).min(LAST_TICK));
        match self.newest.map_or(0, |newest| tick - newest) {
            ahead if ahead > window + passed => return Err(Fault::FarFuture),
            ahead if ahead < -window => return Err(Fault::Stale),
            _ => {}
        }
        // Nothing is kept, or acknowledged, until the whole packet has been read.
        let mut seen = self.connection.seen;
        let is_newest = seen.note(number)?;
        let (mut snapshot, lessons) = self.connection.decoder.read(head, &self.terms)?;
        let state = snapshot.own.as_ref().map(|own| State::<G>::from_bytes(&own.state));
        let state = state.transpose().map_err(|_| Fault::Malformed)?;
        let neighbours = snapshot.neighbours.iter().map(|(id, bytes)| Neighbour::read(*id, bytes));
        let neighbours = neighbours.collect::<Result<_, _>>()?;

        self.connection.decoder.accept(&mut snapshot, lessons, &self.terms);
        (self.connection.seen, self.heard_at, self.newest) = (seen, now, self.newest.max(Some(tick)));
        if is_newest {
            self.connection.acknowledged = acknowledged;
        }
        if let Some(own) = &snapshot.own {
            self.connection.regular = Some(tick).filter(|_| own.is_regular).or(self.connection.regular);
            self.take_report(own.report, tick, now);
        }
        self.remotes.hear(tick, std::mem::take(&mut snapshot.remotes), &snapshot.gone);
        self.take_snapshot(snapshot, state, neighbours);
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
}
