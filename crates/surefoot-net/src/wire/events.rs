//! A character's events.

use surefoot::Event;

use super::{Fault, Put, Reader, names, require};

/// Writes nothing, and returns false, for a kind of event that this format lacks.
pub(super) fn write(bytes: &mut Vec<u8>, event: &Event) -> bool {
    match *event {
        Event::Jumped => bytes.push(0),
        Event::Landed { speed, .. } => bytes.put(&(1_u8, speed)),
        Event::LeftGround => bytes.push(2),
        Event::Stepped { height, .. } => bytes.put(&(3_u8, height)),
        Event::Crouched => bytes.push(4),
        Event::Stood => bytes.push(5),
        Event::ModeChanged { from, to, .. } => {
            bytes.push(6);
            [from, to].into_iter().for_each(|name| names::write(bytes, names::code(name), name));
        }
        Event::BaseChanged { from, to, .. } => bytes.put(&(7_u8, from, to)),
        Event::Crushed { body, depth, .. } => bytes.put(&(8_u8, body, depth)),
        Event::Entered { body, .. } => bytes.put(&(9_u8, body)),
        Event::Exited { body, .. } => bytes.put(&(10_u8, body)),
        Event::MoveFinished { tag, .. } => bytes.put(&(11_u8, tag)),
        Event::CutShort => bytes.push(12),
        Event::Custom(code) => bytes.put(&(13_u8, code)),
        _ => return false,
    }
    true
}

pub(super) fn read(reader: &mut Reader<'_>) -> Result<Event, Fault> {
    let number = |reader: &mut Reader<'_>| reader.take().and_then(|n: f64| require(n.is_finite()).map(|()| n));
    Ok(match reader.take::<u8>()? {
        0 => Event::Jumped,
        1 => Event::landed(number(reader)?),
        2 => Event::LeftGround,
        3 => Event::stepped(number(reader)?),
        4 => Event::Crouched,
        5 => Event::Stood,
        6 => Event::mode_changed(names::read(reader)?, names::read(reader)?),
        7 => Event::base_changed(reader.take()?, reader.take()?),
        8 => Event::crushed(reader.take()?, number(reader)?),
        9 => Event::entered(reader.take()?),
        10 => Event::exited(reader.take()?),
        11 => Event::move_finished(reader.take()?),
        12 => Event::CutShort,
        13 => Event::Custom(reader.take()?),
        _ => return Err(Fault::Malformed),
    })
}
