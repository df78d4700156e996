//! The names of modes. Built-in ones take a byte, and a game's own are spelled out.

use std::sync::{Mutex, PoisonError};

use super::{Fault, Put, Reader, require};

const BUILT_IN: [&str; 10] =
    ["walking", "falling", "sliding", "prone", "dashing", "mantling", "wall-running", "climbing", "swimming", "flying"];
const SPELLED: u8 = u8::MAX;
const LONGEST: usize = 48;
const MOST_KEPT: usize = 1024;

#[inline]
pub(super) fn code(name: &str) -> u8 {
    BUILT_IN.iter().position(|&known| known == name).map_or(SPELLED, |index| index as u8)
}

#[inline]
pub(super) fn write(bytes: &mut Vec<u8>, code: u8, name: &str) {
    bytes.push(code);
    if code == SPELLED {
        bytes.put(&name[..name.floor_char_boundary(LONGEST)]);
    }
}

pub(super) fn read(reader: &mut Reader<'_>) -> Result<&'static str, Fault> {
    match reader.take()? {
        SPELLED => {
            let name: &str = reader.take()?;
            require(name.len() <= LONGEST && !name.contains(char::is_control)).map(|()| keep(name))
        }
        code => BUILT_IN.get(usize::from(code)).copied().ok_or(Fault::Malformed),
    }
}

/// Events name modes by static strings, so each name that arrives is kept for good, up to a limit.
fn keep(name: &str) -> &'static str {
    static KEPT: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    match kept.binary_search(&name) {
        Ok(index) => kept[index],
        Err(_) if kept.len() >= MOST_KEPT => "unknown",
        Err(index) => {
            kept.insert(index, String::from(name).leak());
            kept[index]
        }
    }
}
