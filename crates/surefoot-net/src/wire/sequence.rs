//! Which numbered packets have arrived.

use super::Fault;

/// The newest packets may only be out of order, so they do not count as lost.
const SETTLING: u32 = 32;

/// Which of the server's newest packets have arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ack {
    pub newest: u16,
    /// Bit 0 is the newest. With no bit set, nothing has arrived.
    pub arrived: u64,
}

/// The last 128 of a series of packets whose numbers wrap.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seen {
    newest: u16,
    /// Bit 0 is the newest.
    arrived: u128,
    /// How many of those bits stand for packets since the first.
    span: u32,
}

impl Seen {
    /// Notes a packet, and says whether it is the newest so far.
    pub fn note(&mut self, number: u16) -> Result<bool, Fault> {
        let ahead = if self.span == 0 { 1 } else { number.wrapping_sub(self.newest) as i16 };
        let distance = u32::from(ahead.unsigned_abs());
        if ahead > 0 {
            self.arrived = self.arrived.checked_shl(distance).unwrap_or(0) | 1;
            (self.newest, self.span) = (number, (self.span + distance).min(u128::BITS));
            return Ok(true);
        }
        let bit = 1_u128.checked_shl(distance).ok_or(Fault::Stale)?;
        if self.arrived & bit != 0 {
            return Err(Fault::Repeated);
        }
        self.arrived |= bit;
        Ok(false)
    }

    pub fn newest(&self) -> u16 {
        self.newest
    }

    /// Covers at least the packets after `known`, as far as it can.
    pub fn ack(&self, known: u16) -> Ack {
        // Seven bits take one byte.
        let span = u32::from(self.newest.wrapping_sub(known)).clamp(7, u64::BITS);
        Ack { newest: self.newest, arrived: self.arrived as u64 & u64::MAX >> (u64::BITS - span) }
    }

    /// The share that is missing, in 255ths.
    pub fn loss(&self) -> u8 {
        let settled = self.span.saturating_sub(SETTLING);
        let missing = settled.saturating_sub((self.arrived >> SETTLING).count_ones());
        (missing * 255 / settled.max(SETTLING)) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_wrap_and_count_once() {
        let mut seen = Seen::default();
        assert_eq!([65_534, 1, 65_535].map(|number| seen.note(number)), [Ok(true), Ok(true), Ok(false)]);
        assert_eq!([1, 65_535, 65_000].map(|number| seen.note(number).err()), {
            [Fault::Repeated, Fault::Repeated, Fault::Stale].map(Some)
        });
    }

    #[test]
    fn every_fourth_packet_missing_is_a_quarter_lost() {
        let mut seen = Seen::default();
        assert!((0..400).filter(|number| number % 4 != 0).all(|number| seen.note(number).is_ok()));
        assert_eq!(seen.loss(), 255 / 4);
    }
}
