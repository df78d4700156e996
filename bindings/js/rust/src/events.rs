//! What a tick reports.

use surefoot::{Contact, ContactKind, Event, Outcome};

use crate::io::Io;

/// Its name, and then what that kind of event has.
pub fn put_event(io: &mut Io, event: Event) {
    io.put_name(event.name());
    match event {
        Event::Landed { speed: number, .. } | Event::Stepped { height: number, .. } => io.put(number),
        Event::ModeChanged { from, to, .. } => [from, to].into_iter().for_each(|name| io.put_name(name)),
        Event::BaseChanged { from, to, .. } => [from, to].into_iter().for_each(|base| io.put_id(base)),
        Event::Crushed { body, depth, .. } => io.put_all(&[body.0.into(), depth]),
        Event::Entered { body, .. } | Event::Exited { body, .. } => io.put(body.0),
        Event::MoveFinished { tag, .. } => io.put(tag),
        _ => {}
    }
}

#[inline]
pub fn put_events(io: &mut Io, outcome: &Outcome) {
    io.put(outcome.events().len() as u32);
    outcome.events().iter().for_each(|event| put_event(io, *event));
}

pub fn put_contact(io: &mut Io, contact: Contact) {
    io.put_name(match contact.kind {
        ContactKind::Floor => "floor",
        ContactKind::Ceiling => "ceiling",
        _ => "wall",
    });
    io.put_all(&[contact.body.0.into(), contact.triangle.into(), contact.is_character.into()]);
    for vector in [contact.point, contact.normal, contact.surface_normal] {
        io.put_vector(vector);
    }
}
