//! Lists of a character's events, each with its tick.

use surefoot::{BodyId, Event};

use super::{BitReader, BitWriter, Fault, NameReader, NameWriter, require};

/// The steps in a metre, or in a metre a second, of a remote character's events.
const STEPS: f64 = 256.0;
const ID_ORDER: u32 = 6;

/// Whose events they are. The owner's measures are exact, and a remote's are rounded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whose {
    Owner,
    Remote,
}

/// Whether other clients are sent this event. They work out changes of mode, ground and stance from what they draw.
pub(crate) fn is_relayed(event: &Event) -> bool {
    use Event::*;
    !matches!(event, LeftGround | Crouched | Stood | ModeChanged { .. } | BaseChanged { .. } | CutShort)
}

/// Writes events, newest first, while the writer is within `limit` bits. Returns the tick of the first that it left out.
pub(super) fn write(
    bits: &mut BitWriter,
    (tick, whose): (i64, Whose),
    events: impl Iterator<Item = (i64, Event)>,
    names: &mut NameWriter,
    limit: usize,
) -> Option<i64> {
    let (mut later, mut left_out) = (tick, None);
    for (at, event) in events {
        let before = bits.len();
        bits.flag(true);
        bits.unsigned((later - at) as u64, 1);
        if !write_one(bits, &event, whose, names) || bits.len() > limit {
            bits.truncate(before);
            left_out = Some(at);
            break;
        }
        later = at;
    }
    bits.flag(false);
    left_out
}

/// Gives them oldest first.
pub(super) fn read(
    bits: &mut BitReader<'_>,
    (mut tick, whose): (i64, Whose),
    names: &mut NameReader,
) -> Result<Vec<(i64, Event)>, Fault> {
    let mut events = Vec::new();
    while bits.flag()? {
        tick -= i64::from(bits.number::<u16>(1)?);
        events.push((tick, read_one(bits, whose, names)?));
    }
    events.reverse();
    Ok(events)
}

/// Returns false for a kind of event that this format lacks.
fn write_one(bits: &mut BitWriter, event: &Event, whose: Whose, names: &mut NameWriter) -> bool {
    let optional = |body: Option<BodyId>| body.map_or(0, |body| u64::from(body.0) + 1);
    let (kind, numbers, measure): (u64, &[u64], _) = match *event {
        Event::Jumped => (0, &[], None),
        Event::Landed { speed, .. } => (1, &[], Some(speed)),
        Event::LeftGround => (2, &[], None),
        Event::Stepped { height, .. } => (3, &[], Some(height)),
        Event::Crouched => (4, &[], None),
        Event::Stood => (5, &[], None),
        Event::ModeChanged { .. } => (6, &[], None),
        Event::BaseChanged { from, to, .. } => (7, &[optional(from), optional(to)], None),
        Event::Crushed { body, depth, .. } => (8, &[body.0.into()], Some(depth)),
        Event::Entered { body, .. } => (9, &[body.0.into()], None),
        Event::Exited { body, .. } => (10, &[body.0.into()], None),
        Event::MoveFinished { tag, .. } => (11, &[tag.into()], None),
        Event::CutShort => (12, &[], None),
        Event::Custom(code) => (13, &[code.into()], None),
        _ => return false,
    };
    bits.put(kind, 4);
    numbers.iter().for_each(|&number| bits.unsigned(number, ID_ORDER));
    match (measure, whose) {
        (Some(measure), Whose::Owner) => bits.put_long(measure.to_bits(), 64),
        (Some(measure), Whose::Remote) => bits.signed((measure * STEPS).round() as i64, 9),
        (None, _) => {}
    }
    if let Event::ModeChanged { from, to, .. } = *event {
        names.write(bits, from);
        names.write(bits, to);
    }
    true
}

fn read_one(bits: &mut BitReader<'_>, whose: Whose, names: &mut NameReader) -> Result<Event, Fault> {
    let measure = |bits: &mut BitReader<'_>| match whose {
        Whose::Owner => bits.take(64).map(f64::from_bits).and_then(|value| require(value.is_finite()).map(|()| value)),
        Whose::Remote => bits.signed(9).map(|steps| steps as f64 / STEPS),
    };
    let body = |bits: &mut BitReader<'_>| bits.number(ID_ORDER).map(BodyId);
    let optional = |bits: &mut BitReader<'_>| bits.unsigned(ID_ORDER).map(|id| Some(BodyId(id.checked_sub(1)? as u32)));
    Ok(match bits.take(4)? {
        0 => Event::Jumped,
        1 => Event::landed(measure(bits)?),
        2 => Event::LeftGround,
        3 => Event::stepped(measure(bits)?),
        4 => Event::Crouched,
        5 => Event::Stood,
        6 => Event::mode_changed(names.read(bits)?, names.read(bits)?),
        7 => Event::base_changed(optional(bits)?, optional(bits)?),
        8 => Event::crushed(body(bits)?, measure(bits)?),
        9 => Event::entered(body(bits)?),
        10 => Event::exited(body(bits)?),
        11 => Event::move_finished(bits.number(ID_ORDER)?),
        12 => Event::CutShort,
        13 => Event::Custom(bits.number(ID_ORDER)?),
        _ => return Err(Fault::Malformed),
    })
}
