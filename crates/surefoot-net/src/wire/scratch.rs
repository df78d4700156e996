//! Postcard's integers, written directly. A server writes a remote character's for every client that sees it, which
//! is too often to go through serde.

/// Room for the longest run of numbers that is written at once, and for the spare bytes of the last.
const ROOM: usize = 64;

pub(super) struct Scratch<'a> {
    bytes: &'a mut [u8],
    length: usize,
}

impl Scratch<'_> {
    /// Appends what `write` writes, with one check of the vector's capacity.
    #[inline]
    pub fn append(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Scratch<'_>)) {
        let start = bytes.len();
        bytes.extend_from_slice(&[0; ROOM]);
        let mut scratch = Scratch { bytes: &mut bytes[start..], length: 0 };
        write(&mut scratch);
        let end = start + scratch.length;
        bytes.truncate(end);
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes[self.length] = byte;
        self.length += 1;
    }

    #[inline]
    pub fn unsigned(&mut self, mut value: u64) {
        while value >= 1 << 21 {
            self.byte(value as u8 | 0x80);
            value >>= 7;
        }
        // The last three bytes take no branch, since their number cannot be guessed.
        let (value, has_second, has_third) = (value as u32, u32::from(value >= 1 << 7), u32::from(value >= 1 << 14));
        let spread = (value & 0x7f) | ((value << 1) & 0x7f00) | ((value << 2) & 0x7f_0000);
        let marked = spread | (has_second << 7) | (has_third << 15);
        self.bytes[self.length..self.length + 4].copy_from_slice(&marked.to_le_bytes());
        self.length += (1 + has_second + has_third) as usize;
    }

    #[inline]
    pub fn signed(&mut self, value: i64) {
        self.unsigned(((value << 1) ^ (value >> 63)) as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_postcards() {
        let edges = (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1_i64 << bit).wrapping_add(step)));
        for value in edges.flat_map(|value| [value, value.wrapping_neg()]) {
            let mut bytes = Vec::new();
            Scratch::append(&mut bytes, |scratch| {
                scratch.signed(value);
                scratch.unsigned(value as u64);
            });
            assert_eq!(bytes, postcard::to_allocvec(&(value, value as u64)).unwrap());
        }
    }
}
