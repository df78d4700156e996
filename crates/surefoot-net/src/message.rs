//! The game's own messages.

use std::collections::VecDeque;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::invalid;

/// How hard a message is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// It arrives once, in order, unless the connection ends first. It may take up to 16,000 bytes.
    Reliable,
    /// It is sent once, so it may be lost or overtaken, but never arrives twice. It may take up to 1,000 bytes.
    Unreliable,
}

/// Something that the game on the other side sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub(crate) tick: u64,
    pub(crate) bytes: Vec<u8>,
}

impl Message {
    pub(crate) fn new(tick: i64, value: &(impl Serialize + ?Sized), delivery: Delivery) -> Result<Self, Error> {
        let bytes = postcard::to_allocvec(value);
        let bytes = bytes.map_err(|cause| invalid("a message", format!("cannot be serialised: {cause}")))?;
        match (bytes.len(), if delivery == Delivery::Reliable { 16_000 } else { 1000 }) {
            (length, most) if length > most => {
                Err(invalid("a message", format!("takes {length} bytes, but one that is sent so may take {most}")))
            }
            _ => Ok(Self { tick: tick.max(0) as u64, bytes }),
        }
    }

    /// The number of the tick that it belongs to. It is handed over once that tick has been played, or later if it
    /// comes late.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The value that was sent. Send one enum, since a message does not say what type it holds.
    ///
    /// # Errors
    /// If the bytes are not those of a `T`. The other side is free to send any.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        match postcard::take_from_bytes(&self.bytes) {
            Ok((value, [])) => Ok(value),
            Ok((_, rest)) => Err(invalid("a message", format!("has {} bytes more than its type", rest.len()))),
            Err(cause) => Err(invalid("a message", format!("is not of the type that was asked for: {cause}"))),
        }
    }

    /// What it costs to keep, in bytes.
    fn weight(&self) -> usize {
        self.bytes.len() + size_of::<Self>()
    }
}

/// Messages that have arrived, until their ticks are played and the game takes them.
#[derive(Debug, Default)]
pub(crate) struct Mailbox {
    /// Both are in the order of arrival.
    early: VecDeque<Message>,
    ready: VecDeque<Message>,
    weight: usize,
}

impl Mailbox {
    /// The bytes that it holds.
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn push(&mut self, message: Message) {
        self.weight += message.weight();
        self.early.push_back(message);
    }

    /// Makes ready the messages up to `tick`, and says whether any is ready.
    pub fn release(&mut self, tick: i64) -> bool {
        for _ in 0..self.early.len() {
            let Some(message) = self.early.pop_front() else { break };
            if message.tick <= tick.max(0) as u64 { &mut self.ready } else { &mut self.early }.push_back(message);
        }
        !self.ready.is_empty()
    }

    pub fn pop(&mut self) -> Option<Message> {
        self.ready.pop_front().inspect(|message| self.weight -= message.weight())
    }
}
