//! The end of a tick: the base, volumes, lean and what is reported.

use glam::DVec3;

use super::Motor;
use crate::character::Event;
use crate::limits;

impl Motor<'_> {
    /// `intent` is the velocity that the input asks for, which is what pushes crates.
    pub(crate) fn wrap_up(&mut self, intent: DVec3) {
        self.choose_base();
        self.track_volumes();
        self.lean();
        self.tidy();
        match self.state.ground() {
            Some(floor) => self.outcome.contacts.push(floor),
            None if self.notes.was_grounded => self.outcome.emit(Event::LeftGround),
            None => {}
        }
        if self.outcome.contacts.iter().any(|contact| Some(contact.body) != self.notes.firm_base) {
            self.push_bodies(intent);
        }
        self.scene.cache.clear = self.notes.is_clear.then(|| self.state.capsule());
        self.outcome.to = self.state.placement();
    }

    /// A spawn reports nothing.
    pub(crate) fn wrap_up_spawn(&mut self) {
        self.outcome.restart(self.state.placement());
        self.tidy();
    }

    /// Keeps the state within the limits, and turns -0 into 0: which of them `min` and `max` give differs by machine.
    #[inline]
    fn tidy(&mut self) {
        if !limits::is_within(self.state.position, limits::COORDINATE) {
            self.state.position =
                self.state.position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
            self.notes.is_clear = false;
            self.outcome.emit(Event::CutShort);
        }
        self.state.position += 0.0;
        self.state.forward += 0.0;
        self.state.velocity = self.bounded(self.state.velocity, limits::SPEED) + 0.0;
        self.state.frame = self.bounded(self.state.frame, limits::SPEED) + 0.0;
        if let Some(footing) = &mut self.state.footing {
            (footing.normal, footing.tread, footing.offset) =
                (footing.normal + 0.0, footing.tread + 0.0, footing.offset + 0.0);
        }
    }
}
