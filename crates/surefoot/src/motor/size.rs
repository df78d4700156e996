//! Changing the capsule: its height, its radius and its up axis.

use glam::DVec3;

use super::Motor;
use super::scene::Against;
use crate::character::Event;
use crate::geometry::{Capsule, math};

/// A radius grows by at most this share in a tick, so that the axis cannot end up behind a wall.
const GROWTH: f64 = 0.25;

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

    /// Takes the radius that the game wants, if there is room.
    #[inline]
    pub(crate) fn adjust_radius(&mut self) {
        let wanted = self.config.radius * f64::from(self.state.radius_scale);
        if wanted != self.state.radius {
            self.change_radius(wanted.min(self.state.radius * (1.0 + GROWTH)));
        }
    }

    fn change_radius(&mut self, radius: f64) {
        let before = *self.state;
        (self.state.radius, self.state.height) = (radius, before.height.max(2.0 * radius));
        if self.separate(0.0).is_some() && radius > before.radius {
            *self.state = before;
        }
    }

    /// Shrinks at once, and grows if there is room for all of it. With `tucks`, the head stays put rather than the feet.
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
        if growth < 0.0 {
            self.state.position -= up * if tucks { growth } else { 0.0 };
            self.state.height = height;
            return;
        }
        let capsule = self.state.capsule();
        let mut room =
            |motion: DVec3| self.scene.cast(capsule, motion, Against::All).map_or(1.0, |touch| touch.fraction);
        let down = if tucks { growth * room(up * -growth) } else { 0.0 };
        if growth - down < 1e-9 || room(up * (growth - down)) == 1.0 {
            (self.state.position, self.state.height) = (from - up * down, height);
        } else if self.state.height < self.crouch_height() && self.crouch_height() < height {
            self.change_height(self.crouch_height(), tucks);
        }
    }

    /// Turns toward the up axis that the game wants, or the base's, if there is room.
    #[inline]
    pub(crate) fn adjust_up(&mut self) {
        let platform = &self.config.platform;
        if !platform.follow_up && self.state.up.as_vec3().abs_diff_eq(self.state.home_up, 3e-7) {
            return;
        }
        let home = self.state.home_up.as_dvec3().normalize();
        if !platform.follow_up {
            return self.turn_up_to(home);
        }
        // In the air it keeps the axis that it left with, so that a jump comes down where it went up.
        let Some(base) = self.state.base().and_then(|base| self.body(base)) else { return };
        let wanted = if base.body.is_fixed() { home } else { base.end.rotation * home };
        if wanted.distance_squared(self.state.up) > 1e-16 {
            self.turn_up_to(math::turn_toward(self.state.up, wanted.normalize(), platform.follow_up_rate * self.dt));
        }
    }

    fn turn_up_to(&mut self, up: DVec3) {
        let (before, capsule) = (*self.state, self.state.capsule());
        // About the bottom cap it stays on its floor. About the middle it can turn right over in a corridor.
        for share in [0.0, 0.5, 1.0] {
            let pivot = capsule.low + capsule.axis * share;
            self.state.position = pivot - up * (capsule.radius + capsule.axis.length() * share);
            self.tilt(up);
            let thin = Capsule { radius: 0.5 * capsule.radius, ..self.state.capsule() };
            if self.capsule_fits(thin) && self.separate(0.0).is_none() {
                self.state.velocity = before.velocity;
                if self.state.footing.is_some_and(|footing| !self.is_walkable(footing.surface_normal())) {
                    self.leave_ground();
                }
                return;
            }
            (*self.state, self.scene.up) = (before, before.up);
        }
    }

    /// Turns the up axis about the feet, and the facing and the velocity with it.
    pub(super) fn tilt(&mut self, up: DVec3) {
        let turn = math::arc(self.state.up, up);
        (self.state.up, self.scene.up, self.notes.is_clear) = (up, up, false);
        self.state.turn_facing(turn);
        self.state.turn_own_motion(turn);
    }
}
