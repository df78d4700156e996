//! Messages that must arrive, as a stream of bytes that is sent again until it is acknowledged.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Fault, Put, Reader};

/// The most bytes that either end holds.
const CAPACITY: usize = 1 << 16;
const CHUNK: usize = 1000;
const CHUNKS_AT_ONCE: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    acknowledged: u64,
    waiting: Vec<u8>,
}

impl Outbox {
    /// Returns false, and keeps nothing, if there is no room or the message cannot be serialised.
    pub fn push(&mut self, message: &impl Serialize) -> bool {
        let bytes = postcard::to_allocvec(message).ok().filter(|bytes| self.waiting.len() + bytes.len() < CAPACITY - 8);
        bytes.map(|bytes| self.waiting.put(&bytes)).is_some()
    }

    /// The bytes that have not been acknowledged.
    pub fn pending(&self) -> usize {
        self.waiting.len()
    }

    pub fn written(&self) -> u64 {
        self.acknowledged + self.waiting.len() as u64
    }

    /// `count` is at most [`Self::written`].
    pub fn acknowledge(&mut self, count: u64) {
        self.waiting.drain(..count.saturating_sub(self.acknowledged) as usize);
        self.acknowledged = self.acknowledged.max(count);
    }

    /// How much the other side is known to have.
    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    /// All from a place that has not been acknowledged.
    pub fn rest(&self, from: u64) -> &[u8] {
        &self.waiting[(from - self.acknowledged) as usize..]
    }

    /// Pieces to send, each with its place in the stream.
    pub fn chunks(&self) -> impl Iterator<Item = (u64, &[u8])> {
        (self.acknowledged..).step_by(CHUNK).zip(self.waiting.chunks(CHUNK)).take(CHUNKS_AT_ONCE)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    received: u64,
    unread: Vec<u8>,
}

impl Inbox {
    pub fn received(&self) -> u64 {
        self.received
    }

    /// A chunk that leaves a gap is ignored, since it will come again.
    pub fn push(&mut self, offset: u64, chunk: &[u8]) {
        let known = self.received.checked_sub(offset).and_then(|known| usize::try_from(known).ok());
        let new = known.and_then(|known| chunk.get(known..)).unwrap_or_default();
        if self.unread.len() + new.len() <= CAPACITY {
            self.unread.extend_from_slice(new);
            self.received += new.len() as u64;
        }
    }

    pub fn pop<T: DeserializeOwned>(&mut self) -> Option<Result<T, Fault>> {
        let mut reader = Reader(&self.unread);
        let message = Reader(reader.take().ok()?).take();
        let used = self.unread.len() - reader.0.len();
        self.unread.drain(..used);
        Some(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_messages_arrive_once_and_in_order_through_loss() {
        let messages: Vec<Vec<u8>> = (0..20).map(|index| vec![index; usize::from(index) * 170]).collect();
        let (mut outbox, mut inbox, mut random) = (Outbox::default(), Inbox::default(), fastrand::Rng::with_seed(1));
        assert!(messages.iter().all(|message| outbox.push(message)));
        assert!(!outbox.push(&vec![0_u8; CAPACITY / 2 + 1000]));
        let mut arrived: Vec<Vec<u8>> = Vec::new();
        for _ in 0..200 {
            outbox.chunks().filter(|_| random.bool()).for_each(|(offset, chunk)| inbox.push(offset, chunk));
            arrived.extend(std::iter::from_fn(|| inbox.pop::<Vec<u8>>()).flatten());
            if random.bool() {
                outbox.acknowledge(inbox.received());
            }
        }
        assert_eq!(arrived, messages);
        assert_eq!(outbox.chunks().count(), 0);
    }
}
