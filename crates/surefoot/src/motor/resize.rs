//! Changing the capsule: its height and its radius. It grows only where there is room.

use glam::DVec3;

use super::Motor;
use crate::collision::QueryMask;
use crate::data::Event;
use crate::tolerances::{GROWTH, TINY};

impl Motor<'_> {
    /// The standing capsule's height in metres, with the game's scale.
    #[inline]
    pub fn standing_height(&self) -> f64 {
        self.scaled_height(self.config.height)
    }

    /// The crouched capsule's height in metres, with the game's scale.
    #[inline]
    pub fn crouch_height(&self) -> f64 {
        self.scaled_height(self.config.crouch_height)
    }

    #[inline]
    pub(crate) fn scaled_height(&self, height: f64) -> f64 {
        (height * f64::from(self.state.height_scale)).max(2.0 * self.state.radius)
    }

    /// Takes the radius and the shape that the game wants, if there is room.
    #[inline]
    pub(crate) fn adjust_radius(&mut self) {
        let wanted = self.config.radius * f64::from(self.state.radius_scale);
        if wanted != self.state.radius || self.config.shape != self.state.shape {
            self.change_radius(wanted.min(self.state.radius * (1.0 + GROWTH)));
        }
    }

    fn change_radius(&mut self, radius: f64) {
        let before = *self.state;
        (self.state.radius, self.state.height) = (radius, before.height.max(2.0 * radius));
        self.state.shape = self.config.shape;
        if self.separate(0.0).is_some() && (radius > before.radius || self.state.shape != before.shape) {
            *self.state = before;
        }
    }

    /// Shrinks at once, and grows if there is room for all of it. With `tucks`, the feet move too, by `air_crouch_lift`.
    #[inline]
    pub(crate) fn adjust_height(&mut self, height: f64, tucks: bool) {
        if height != self.state.height {
            self.change_height(height, tucks);
        }
        let is_crouched =
            self.state.height < self.standing_height() && (self.state.is_crouched || height < self.standing_height());
        if is_crouched != std::mem::replace(&mut self.state.is_crouched, is_crouched) {
            self.outcome.emit(if is_crouched { Event::Crouched } else { Event::Stood });
        }
    }

    fn change_height(&mut self, height: f64, tucks: bool) {
        let (up, from, growth) = (self.state.up, self.state.position, height - self.state.height);
        let at_feet = if tucks { growth * self.config.air_crouch_lift } else { 0.0 };
        if growth < 0.0 {
            self.state.position -= up * at_feet;
            self.state.height = height;
            return;
        }
        let capsule = self.state.capsule();
        let mut room =
            |motion: DVec3| self.query.cast(capsule, motion, QueryMask::ALL).map_or(1.0, |contact| contact.fraction);
        let down = if at_feet > 0.0 { at_feet * room(up * -at_feet) } else { 0.0 };
        if growth - down < TINY || room(up * (growth - down)) == 1.0 {
            (self.state.position, self.state.height) = (from - up * down, height);
        } else if self.state.height < self.crouch_height() && self.crouch_height() < height {
            self.change_height(self.crouch_height(), tucks);
        }
    }
}
