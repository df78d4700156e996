//! The server's end of the game's own messages.

use serde::Serialize;

use super::{ClientId, Server};
use crate::error::within;
use crate::message::{Delivery, Mailbox, Message};
use crate::notice::Notice;
use crate::wire::{Envelope, Fault, Inbox, Item, LAST_TICK, OutTray, Seen};
use crate::{Error, NetGame};

/// Past this many unread bytes from one client, its unreliable messages are dropped and its reliable ones wait.
const MOST_UNREAD: usize = 1 << 16;

#[derive(Debug, Default)]
pub(super) struct Messages {
    tray: OutTray,
    mailbox: Mailbox,
    inbox: Inbox,
    seen: Seen,
    /// A piece of the stream has come since the last acknowledgement.
    owes_acknowledgement: bool,
}

impl Messages {
    /// No client can have reached a tick after `latest`.
    fn deliver(&mut self, message: Message, latest: i64) {
        self.mailbox.push(Message { tick: message.tick.min(latest.max(0) as u64), ..message });
    }
}

impl<G: NetGame> Server<G> {
    /// Sends a client a message of the game's own, with its next snapshot. It belongs to the last tick.
    ///
    /// # Errors
    /// If the client has not been admitted or has gone, the message is too long or cannot be serialised, or
    /// [too many wait](Error::Congested).
    pub fn send(
        &mut self,
        client: ClientId,
        delivery: Delivery,
        message: &(impl Serialize + ?Sized),
    ) -> Result<(), Error> {
        self.post(client, delivery, Message::new(self.now, message, delivery)?)
    }

    /// As [`send`](Self::send), to every admitted client.
    ///
    /// # Errors
    /// As for `send`. One client that has too many waiting does not keep it from the others.
    pub fn broadcast(&mut self, delivery: Delivery, message: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let (message, mut result) = (Message::new(self.now, message, delivery)?, Ok(()));
        for (client, _) in self.clients().collect::<Vec<_>>() {
            result = result.and(self.post(client, delivery, message.clone()));
        }
        result
    }

    /// Sends a reliable message that the client hands over once it has played tick number `tick`. With a round trip's
    /// notice, every client gets it on the same tick, such as that of an explosion.
    ///
    /// # Errors
    /// As for [`send`](Self::send), or if the tick is past 2^44.
    pub fn schedule_message(
        &mut self,
        client: ClientId,
        tick: u64,
        message: &(impl Serialize + ?Sized),
    ) -> Result<(), Error> {
        within("the message's tick", tick as f64, 0.0, LAST_TICK as f64)?;
        self.post(client, Delivery::Reliable, Message::new(tick as i64, message, Delivery::Reliable)?)
    }

    /// The next message whose tick has been run, and who sent it. Poll after each step: a client's unread messages go
    /// when it does.
    pub fn poll_message(&mut self) -> Option<(ClientId, Message)> {
        loop {
            let client = *self.senders.front()?;
            match self.peers.get_mut(&client).and_then(|peer| peer.messages.mailbox.pop()) {
                Some(message) => return Some((client, message)),
                None => self.senders.pop_front(),
            };
        }
    }

    fn post(&mut self, client: ClientId, delivery: Delivery, message: Message) -> Result<(), Error> {
        let peer = self.peers.get_mut(&client).filter(|peer| peer.character.is_some());
        let peer = peer.ok_or(Error::UnknownClient(client))?;
        // A message may speak of a body that was changed just before it.
        self.bodies.tell::<G>(&mut peer.cursor, &mut peer.outbox, self.now);
        match delivery {
            Delivery::Reliable if peer.outbox.push(&Notice::<G>::Message(message.clone())) => {}
            Delivery::Unreliable if !peer.messages.tray.is_full() => {
                peer.messages.tray.push(&Item::Message(message), 1);
            }
            _ => return Err(Error::Congested),
        }
        Ok(())
    }

    pub(super) fn open(&mut self, client: ClientId, envelope: Envelope) -> Result<(), Fault> {
        let peer = self.peers.get_mut(&client).filter(|peer| peer.character.is_some()).ok_or(Fault::Unexpected)?;
        let (messages, window) = (&mut peer.messages, self.terms.window());
        messages.seen.note(envelope.number)?;
        for item in envelope.items {
            match item {
                Item::Chunk(offset, chunk) => {
                    messages.inbox.push(offset, &chunk);
                    messages.owes_acknowledgement = true;
                }
                Item::Message(message) if messages.mailbox.weight() < MOST_UNREAD => {
                    messages.deliver(message, self.now + window);
                }
                Item::View(report) if (self.now - window..=self.now + window).contains(&report.tick) => {
                    peer.views.hear(report);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Makes ready the messages of the tick that has just been run.
    pub(super) fn release_messages(&mut self) {
        self.senders.clear();
        for (&client, peer) in &mut self.peers {
            let messages = &mut peer.messages;
            while messages.mailbox.weight() < MOST_UNREAD
                && let Some(message) = messages.inbox.pop()
            {
                match message {
                    Ok(message) => messages.deliver(message, self.now + self.terms.window()),
                    Err(_) => self.stats.traffic.dropped.malformed += 1,
                }
            }
            self.senders.extend(messages.mailbox.release(self.now).then_some(client));
        }
    }

    /// Adds what waits for a client to a packet. Any further packets that this takes are polled next.
    pub(super) fn wrap(&mut self, client: ClientId, packet: Vec<u8>) -> Vec<u8> {
        let Some(peer) = self.peers.get_mut(&client) else { return packet };
        let messages = &mut peer.messages;
        if std::mem::take(&mut messages.owes_acknowledgement) {
            messages.tray.push(&Item::Acknowledged(messages.inbox.received()), 1);
        }
        if messages.tray.is_empty() {
            return packet;
        }
        let (bare_length, mut packets) = (packet.len(), messages.tray.wrap(packet));
        // The bare packet has been counted.
        peer.stats.traffic.packets_sent += packets.len() as u64 - 1;
        peer.stats.traffic.bytes_sent += (packets.iter().map(Vec::len).sum::<usize>() - bare_length) as u64;
        packets.drain(1..).rev().for_each(|packet| self.packets.push_front((client, packet)));
        packets.remove(0)
    }
}
