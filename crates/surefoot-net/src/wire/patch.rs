//! Bytes, without loss, as their differences from bytes that the other side has.
//!
//! They are compared in words of eight. A word that differs has a mask, and then the bytes that differ. A serialised
//! state grows and shrinks in its middle, so when the lengths differ each word says whether it lines up with the old
//! bytes from their start or from their end.

use super::bits::word_at;
use super::{BitReader, BitWriter, Fault, require};

/// One bit for each byte that is not zero.
#[inline]
fn mask_of(word: u64) -> u64 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    ((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56
}

/// It takes at most four bytes more than `new`.
pub(super) fn write(bits: &mut BitWriter, new: &[u8], old: &[u8]) {
    if !bits.flag(new != old) {
        return;
    }
    let shift = old.len() as isize - new.len() as isize;
    bits.signed(shift as i64, 0);
    let start = bits.len();
    bits.flag(true);
    for at in (0..new.len() as isize).step_by(8) {
        let (word, within) = (word_at(new, at), 0xff >> (at + 8 - new.len() as isize).max(0));
        let differing = |from: isize| mask_of(word ^ word_at(old, from)) & within;
        let mut mask = differing(at);
        if shift != 0 {
            let from_end = differing(at + shift);
            if bits.flag(from_end.count_ones() < mask.count_ones()) {
                mask = from_end;
            }
        }
        if bits.flag(mask != 0) {
            let (mut packed, mut count) = (0_u64, 0);
            for index in 0..8 {
                let differs = mask >> index & 1;
                (packed, count) =
                    (packed | ((word >> (8 * index) & 0xff) * differs) << (count % 64), count + 8 * differs as u32);
            }
            bits.put(mask, 8);
            bits.put_long(packed, count);
        }
    }
    if bits.len() - start > 8 * new.len() {
        bits.truncate(start);
        bits.flag(false);
        bits.bytes(new);
    }
}

pub(super) fn read(bits: &mut BitReader<'_>, old: &[u8], longest: usize) -> Result<Vec<u8>, Fault> {
    if !bits.flag()? {
        return Ok(old.to_vec());
    }
    let shift = bits.signed(0)?;
    let length = (old.len() as i64).saturating_sub(shift);
    require((0..=longest as i64).contains(&length))?;
    if !bits.flag()? {
        return bits.bytes(length as usize);
    }
    let mut new = Vec::with_capacity(length as usize + 8);
    for at in (0..length).step_by(8) {
        let from = if shift != 0 && bits.flag()? { at + shift } else { at };
        let mut word = word_at(old, from as isize).to_le_bytes();
        let mask = if bits.flag()? { bits.take(8)? } else { 0 };
        for (_, byte) in word.iter_mut().enumerate().filter(|(index, _)| mask >> index & 1 == 1) {
            *byte = bits.take(8)? as u8;
        }
        new.extend_from_slice(&word);
    }
    new.truncate(length as usize);
    Ok(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes that the patch takes.
    fn patched(new: &[u8], old: &[u8]) -> usize {
        let mut bits = BitWriter::default();
        write(&mut bits, new, old);
        let bytes = bits.to_bytes();
        assert_eq!(read(&mut BitReader::new(&bytes), old, 900).as_deref(), Ok(new));
        bytes.len()
    }

    #[test]
    fn any_bytes_survive_and_never_grow_much() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let most = [1, 3, 255][random.usize(..3)];
            let [new, old]: [Vec<u8>; 2] =
                [(); 2].map(|()| (0..random.usize(..90)).map(|_| random.u8(..=most)).collect());
            assert!(patched(&new, &old) <= new.len() + 4);
        }
    }

    #[test]
    fn bytes_put_in_the_middle_cost_little_more_than_themselves() {
        let old: Vec<u8> = (0..=255).collect();
        let new = [&old[..96], &[9; 8], &old[96..]].concat();
        // Two bits for each of 33 words, a mask, the eight bytes, and 10 bits at the start.
        assert_eq!((patched(&old, &old), patched(&new, &old)), (1, (66 + 8 + 64 + 10_usize).div_ceil(8)));
    }
}
