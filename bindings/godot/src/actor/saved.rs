//! A body's state as bytes: the format's number, a flag and a velocity that a script has set, and Surefoot's own state.

use surefoot::glam::DVec3;
use surefoot::{Error, InputLatch, State};

use super::Actor;

const FORMAT: u8 = 1;

impl Actor {
    pub fn save(&mut self) -> Vec<u8> {
        self.read_edits();
        let mut bytes = vec![FORMAT, self.wanted.is_some().into()];
        bytes.extend(self.wanted.iter().flat_map(DVec3::to_array).flat_map(f64::to_le_bytes));
        bytes.extend(self.character.state().to_bytes());
        bytes
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let damaged = || Error::BadState("its bytes are damaged or cut short".into());
        let (wanted, state) = match bytes {
            [FORMAT, 0, state @ ..] => (None, state),
            [FORMAT, 1, rest @ ..] => {
                let (parts, state) = rest.split_first_chunk::<24>().ok_or_else(damaged)?;
                let velocity = DVec3::from(std::array::from_fn(|axis| f64::from_le_bytes(parts.as_chunks().0[axis])));
                (Some(velocity.is_finite().then_some(velocity).ok_or_else(damaged)?), state)
            }
            [] | [FORMAT, ..] => return Err(damaged()),
            [format, ..] => {
                return Err(Error::BadState(format!("it has format {format}, and this version reads {FORMAT}")));
            }
        };
        let state = State::from_bytes(state)?;
        self.read_edits();
        self.character.set_state(state);
        (self.wanted, self.is_restored, self.latch) = (wanted, true, InputLatch::default());
        // What is held now is no press, if the next input lets go of it.
        self.latch.record(self.input);
        let _ = self.latch.take();
        self.write_transform();
        Ok(())
    }
}
