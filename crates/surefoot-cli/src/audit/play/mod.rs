//! Judging play from a trace: what a player would call a bug although nothing overlaps.
//!
//! Each rule speaks only where it is sure, so the referee looks away while anything but the character's own input
//! moves it.

mod gain;
mod hopping;
mod modes;
mod sample;
mod stuck;
#[cfg(test)]
mod tests;

use surefoot::Config;

use self::gain::Gain;
use self::hopping::Hopping;
use self::modes::Modes;
pub use self::sample::{Fault, Sample};
use self::stuck::Stall;
use super::judge::Judge;

/// The rules of play, and what they remember of one character.
#[derive(Default)]
pub struct Referee {
    last: Option<Sample>,
    stall: Stall,
    hopping: Hopping,
    gain: Gain,
    modes: Modes,
}

impl Referee {
    pub fn watch(&mut self, now: &Sample, config: &Config, judge: &Judge<'_>) -> Option<Fault> {
        let before = self.last.replace(*now)?;
        (self.gain.watch(&before, now, config, judge))
            .or_else(|| self.modes.watch(&before, now, config, judge))
            .or_else(|| self.stall.watch(&before, now, config, judge))
            .or_else(|| self.hopping.watch(&before, now, judge))
    }

    /// Whether the input should stay as it is, to show if something that has begun ever ends.
    pub fn is_waiting(&self) -> bool {
        self.stall.is_waiting() || self.hopping.is_waiting()
    }
}
