//! glTF's integers.

use serde::Deserialize;

/// An index, a count or a size. glTF allows `8`, `8.0` and `8e0` alike.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl Whole {
    pub fn wide(self) -> u64 {
        self.0 as u64
    }
}

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match number >= 0.0 && number.fract() == 0.0 {
            true => Ok(Self(number as usize)),
            false => Err(format!("found {number:?}, expected a whole number, 0 or more")),
        }
    }
}
