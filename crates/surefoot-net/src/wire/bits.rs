//! Reading and writing bits, lowest first.
//!
//! A number is written in an exponential Golomb code of some order: its length past the order in unary, then its bits.
//! One that fits in `order` bits takes one more than that, and each further bit costs two.

use std::ops::Range;

use super::{Fault, require};

/// The bits that a value needs.
#[inline]
pub(super) fn width(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// Maps 0, -1, 1, -2 and so on to 0, 1, 2, 3.
#[inline]
pub(super) fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[inline]
pub(super) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

#[inline]
fn low(value: u64, count: u32) -> u64 {
    value & u64::MAX.checked_shr(u64::BITS - count).unwrap_or(0)
}

/// Eight bytes from `start`, with zeros outside the slice.
#[inline]
pub(super) fn word_at(bytes: &[u8], start: isize) -> u64 {
    let whole = bytes.get(start as usize..).and_then(<[u8]>::first_chunk).copied();
    let byte = |index: usize| bytes.get((start + index as isize) as usize).copied().unwrap_or(0);
    u64::from_le_bytes(whole.unwrap_or_else(|| std::array::from_fn(byte)))
}

/// The most bits that are written at once. With those that wait for their byte to fill, they fit a word.
const AT_ONCE: u32 = 56;

#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    /// It holds every bit, and is longer than they need so that a whole word can be stored without a branch.
    bytes: Vec<u8>,
    /// In bits.
    length: usize,
    /// The bits of the byte that is being filled.
    last: u64,
}

impl BitWriter {
    /// In bits.
    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn truncate(&mut self, length: usize) {
        (self.last, self.length) = (low(self.word(length / 8), length as u32 % 8), length);
        self.put(0, 0);
    }

    /// `value` has no more than `count` bits, which is at most 56.
    #[inline(always)]
    pub fn put(&mut self, value: u64, count: u32) {
        let (at, used) = (self.length / 8, self.length as u32 % 8);
        let word = self.last | value << used;
        match self.bytes.get_mut(at..at + 8) {
            Some(room) => room.copy_from_slice(&word.to_le_bytes()),
            None => self.grow(word),
        }
        (self.last, self.length) = (word >> ((used + count) & !7), self.length + count as usize);
    }

    #[cold]
    fn grow(&mut self, word: u64) {
        let at = self.length / 8;
        self.bytes.resize(2 * at + 256, 0);
        self.bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
    }

    /// Writes the low `count` bits of a value, up to all 64.
    pub fn put_long(&mut self, value: u64, count: u32) {
        let first = count.min(32);
        self.put(low(value, first), first);
        self.put(low(value >> 32, count - first), count - first);
    }

    /// Returns the flag, so that what depends on it can follow in an `if`.
    #[inline]
    pub fn flag(&mut self, is_set: bool) -> bool {
        self.put(is_set.into(), 1);
        is_set
    }

    #[inline(always)]
    pub fn unsigned(&mut self, value: u64, order: u32) {
        let extra = width(value >> order);
        // The length implies the highest bit.
        let count = extra.saturating_sub(1) + order;
        if extra + count < AT_ONCE {
            self.put(((value & ((1 << count) - 1)) << 1 | 1) << extra, extra + 1 + count);
        } else {
            self.put_long(0, extra);
            self.put(1, 1);
            self.put_long(value, count);
        }
    }

    #[inline]
    pub fn signed(&mut self, value: i64, order: u32) {
        self.unsigned(zigzag(value), order);
    }

    /// Pads with zeros to a whole byte, and then writes bytes that a reader can borrow.
    pub fn aligned(&mut self, bytes: &[u8]) {
        self.put(0, (self.length as u32).wrapping_neg() % 8);
        self.bytes(bytes);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.put(byte.into(), 8));
    }

    #[inline]
    pub fn append(&mut self, other: &Self, bits: Range<usize>) {
        let mut at = bits.start;
        while at < bits.end {
            let count = (bits.end - at).min(AT_ONCE as usize);
            self.put(other.word(at / 8) >> (at % 8) & ((1 << count) - 1), count as u32);
            at += count;
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes[..self.length.div_ceil(8)].to_vec()
    }

    /// The eight bytes from one, with zeros past the end.
    #[inline]
    fn word(&self, at: usize) -> u64 {
        word_at(&self.bytes, at as isize)
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    #[inline]
    pub fn take(&mut self, count: u32) -> Result<u64, Fault> {
        let value = low(self.peek(), count);
        self.at += count as usize;
        require(self.at <= self.bytes.len() * 8).map(|()| value)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Fault> {
        self.take(1).map(|bit| bit == 1)
    }

    #[inline]
    pub fn unsigned(&mut self, order: u32) -> Result<u64, Fault> {
        let extra = self.peek().trailing_zeros();
        self.take(extra)?;
        require(self.flag()? && extra + order <= 64)?;
        let count = extra.saturating_sub(1) + order;
        Ok(self.take(count)? | u64::from(extra > 0) << count)
    }

    #[inline]
    pub fn signed(&mut self, order: u32) -> Result<i64, Fault> {
        self.unsigned(order).map(unzigzag)
    }

    /// An unsigned number that must fit its type.
    pub fn number<T: TryFrom<u64>>(&mut self, order: u32) -> Result<T, Fault> {
        T::try_from(self.unsigned(order)?).map_err(|_| Fault::Malformed)
    }

    pub fn aligned(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let start = self.at.div_ceil(8);
        let bytes = self.bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or(Fault::Malformed)?;
        self.at = (start + length) * 8;
        Ok(bytes)
    }

    pub fn bytes(&mut self, length: usize) -> Result<Vec<u8>, Fault> {
        (0..length).map(|_| self.take(8).map(|byte| byte as u8)).collect()
    }

    /// Whether only the padding of the last byte is left.
    pub fn is_finished(&self) -> bool {
        self.at.div_ceil(8) == self.bytes.len() && self.peek() == 0
    }

    /// The next 64 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        (u128::from_le_bytes(window) >> (self.at % 8)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_and_order_survive_being_moved() {
        let edges = (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1_i64 << bit).wrapping_add(step)));
        let cases: Vec<(i64, u32)> = edges.flat_map(|value| [(value, 0), (!value, 0), (value, 15)]).collect();
        let (mut scratch, mut writer) = (BitWriter::default(), BitWriter::default());
        for &(value, order) in &cases {
            let start = scratch.len();
            scratch.put_long(u64::MAX, 64);
            scratch.truncate(start);
            scratch.signed(value, order);
            writer.flag(true);
            writer.append(&scratch, start..scratch.len());
        }
        let bytes = writer.to_bytes();
        let mut reader = BitReader::new(&bytes);
        for (value, order) in cases {
            assert_eq!((reader.flag(), reader.signed(order)), (Ok(true), Ok(value)));
        }
        assert!(reader.is_finished() && reader.take(8).is_err());
    }

    #[test]
    fn each_bit_past_the_order_costs_two() {
        let length = |value| {
            let mut writer = BitWriter::default();
            writer.unsigned(value, 3);
            writer.len()
        };
        assert_eq!([0, 7, 8, 15, 16, 31, 32].map(length), [4, 4, 5, 5, 7, 7, 9]);
    }
}
