//! The client's end of the game's own messages.

use std::collections::VecDeque;

use serde::Serialize;

use super::Client;
use crate::message::{Delivery, Mailbox, Message};
use crate::wire::{Envelope, Fault, Item, OutTray, Outbox, Seen};
use crate::{Error, NetGame};

/// Each packet repeats this many of the last unacknowledged bytes, so that a small message that is lost is not late by
/// a round trip.
const REPEATED_BYTES: u64 = 96;
/// A game that never polls loses the oldest messages past this many bytes.
const MOST_UNREAD: usize = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Messages {
    pub tray: OutTray,
    pub mailbox: Mailbox,
    outbox: Outbox,
    /// How much of the stream has been sent, and how much acknowledged.
    sent: u64,
    acknowledged: u64,
    /// When the server was last known to lack nothing that it could have had, in seconds.
    progress_at: f64,
    seen: Seen,
    /// Packets that are written and not yet polled.
    packets: VecDeque<Vec<u8>>,
}

impl Messages {
    pub fn deliver(&mut self, message: Message) {
        while self.mailbox.weight() > MOST_UNREAD && self.mailbox.pop().is_some() {}
        if self.mailbox.weight() <= MOST_UNREAD {
            self.mailbox.push(message);
        }
    }

    pub fn open(&mut self, envelope: Envelope, now: f64) -> Result<(), Fault> {
        self.seen.note(envelope.number)?;
        for item in envelope.items {
            match item {
                Item::Acknowledged(count) if (self.acknowledged + 1..=self.outbox.written()).contains(&count) => {
                    self.outbox.acknowledge(count);
                    (self.acknowledged, self.progress_at) = (count, now);
                }
                Item::Message(message) => self.deliver(message),
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds what waits to a packet, and returns the first of the packets that this makes. [`Self::poll`] has the rest.
    pub fn wrap(&mut self, packet: Vec<u8>, now: f64, round_trip: f64) -> Option<Vec<u8>> {
        // An acknowledgement waits for a snapshot, so it may take a good deal more than a round trip.
        if self.sent <= self.acknowledged || now - self.progress_at > 1.5 * round_trip + 0.1 {
            (self.sent, self.progress_at) = (self.acknowledged, now);
        }
        let from = self.sent.saturating_sub(REPEATED_BYTES);
        for (offset, chunk) in self.outbox.chunks().filter(|(offset, chunk)| offset + chunk.len() as u64 > from) {
            let skipped = from.saturating_sub(offset);
            self.tray.push(&Item::Chunk(offset + skipped, chunk[skipped as usize..].to_vec()), 1);
            self.sent = offset + chunk.len() as u64;
        }
        if self.tray.is_empty() {
            return Some(packet);
        }
        self.packets.extend(self.tray.wrap(packet));
        self.poll()
    }

    pub fn poll(&mut self) -> Option<Vec<u8>> {
        self.packets.pop_front()
    }
}

impl<G: NetGame> Client<G> {
    /// Sends the server a message of the game's own. It belongs to the next tick that the client plays, and the server
    /// hands it over straight after that tick. One that is sent before the first tick is handed over as it arrives.
    ///
    /// # Errors
    /// If the message is too long or cannot be serialised, or [too many wait](Error::Congested).
    pub fn send(&mut self, delivery: Delivery, message: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let tick = self.prediction.as_ref().map_or(0, |prediction| prediction.present().tick + 1);
        let (message, messages) = (Message::new(tick, message, delivery)?, &mut self.messages);
        match delivery {
            Delivery::Reliable if messages.outbox.push(&message) => {}
            Delivery::Unreliable if !messages.tray.is_full() => messages.tray.push(&Item::Message(message), 1),
            _ => return Err(Error::Congested),
        }
        Ok(())
    }

    /// The next message from the server whose tick has been played. A game that never polls loses the oldest past 4 MB.
    pub fn poll_message(&mut self) -> Option<Message> {
        // While it plays, a step releases them, so that the body changes which came before one have been made.
        if self.prediction.is_none() || self.ended.is_some() {
            self.messages.mailbox.release(self.newest.max(self.prediction.as_ref().map(|_| i64::MAX)).unwrap_or(0));
        }
        self.messages.mailbox.pop()
    }
}
