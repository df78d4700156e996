//! Choosing the base, and keeping world velocity continuous when it changes.

use glam::DVec3;

use super::scene::Against;
use super::touch::Source;
use super::{Motor, NEAR_GROUND};
use crate::character::config::OnLeave;
use crate::character::{Base, BaseKind, Event, Support};
use crate::geometry::{Capsule, math};
use crate::limits;
use crate::world::{BodyId, BodyView, Layers};

/// A base's velocity at the feet, and that of its origin.
type Velocities = (DVec3, DVec3);

impl<'a> Motor<'a> {
    /// Takes a body, such as a wall or a ledge, as the base until the mode ends or lets go. The character's own
    /// velocity becomes relative to it at once. It is refused, with `false`, if the body is gone or has just jumped.
    pub fn hold_base(&mut self, body: BodyId) -> bool {
        let Some(view) = self.steady_body(body) else { return false };
        if self.config.platform.ride && self.state.base.is_none_or(|base| base.kind != BaseKind::Parent) {
            let before = self.state.frame;
            self.take_base(Base { body, kind: BaseKind::Held }, |motor| motor.velocities_of(&view));
            // This tick's carry was by the old frame, and the character's own velocity no longer makes up the rest.
            if self.state.frame != before {
                let missed = self.bounded((self.state.frame - before) * self.dt, limits::MOVE);
                self.shove(missed, Against::All);
            }
        }
        true
    }

    /// Lets go of a held base. At the end of the tick the character inherits its velocity, or takes its floor.
    pub fn release_base(&mut self) {
        if let Some(base) = self.state.base.as_mut().filter(|base| base.kind == BaseKind::Held) {
            base.kind = BaseKind::Below;
        }
    }

    /// At the end of the tick, makes any velocity that was inherited from a base the character's own. Modes that brake
    /// to rest with no base, such as flying, call it on every tick.
    pub fn absorb_inherited_velocity(&mut self) {
        self.notes.drops_drift = true;
    }

    /// The part of a base's velocity that is kept on leaving it, and taken off on boarding.
    pub(super) fn inheritance(&self, at_feet: DVec3, of_origin: DVec3) -> DVec3 {
        let (platform, up) = (&self.config.platform, self.state.up);
        let velocity = if platform.inherit_spin { at_feet } else { of_origin };
        let velocity = DVec3::select(platform.inherit_axes.into(), velocity, DVec3::ZERO);
        match platform.on_leave {
            OnLeave::Add => velocity,
            OnLeave::AddUpward => velocity - up * velocity.dot(up).min(0.0),
            OnLeave::Nothing => DVec3::ZERO,
        }
    }

    /// The base is gone or has jumped. What it last really did is inherited.
    pub(super) fn lose_base(&mut self) {
        self.state.frame = self.inheritance(self.state.frame, self.state.frame);
        self.outcome.emit(Event::BaseChanged { from: self.state.base(), to: None });
        self.state.base = None;
    }

    /// A character that is put on a base is at rest relative to it.
    pub(super) fn take_first_base(&mut self) {
        let velocity = self.state.velocity;
        self.choose_base();
        self.state.velocity = velocity;
    }

    #[inline]
    pub(super) fn choose_base(&mut self) {
        // The base that carried it this tick is known to be sound.
        if let (Some(base), Some(footing)) = (self.state.base, self.state.footing)
            && base == (Base { body: footing.body, kind: BaseKind::Floor })
            && self.state.parent().is_none()
            && self.config.platform.ride
            && self.config.platform.floor_layers == Layers::ALL
        {
            return;
        }
        if !self.config.platform.ride || !self.take_best_base() {
            self.go_without_base();
        }
    }

    fn take_best_base(&mut self) -> bool {
        if let Some(footing) = self.state.footing.filter(|footing| footing.support == Support::Character)
            && self.state.parent().is_none()
        {
            let lower = self.scene.cache.fences.iter().find(|fence| fence.primitive.body == footing.body);
            let velocity = lower.map_or(DVec3::ZERO, |fence| fence.velocity);
            self.take_base(Base { body: footing.body, kind: BaseKind::Character }, |_| (velocity, velocity));
            return true;
        }
        let Some((view, kind)) = self.best_body() else { return false };
        self.take_base(Base { body: view.id, kind }, |motor| motor.velocities_of(&view));
        true
    }

    fn best_body(&mut self) -> Option<(BodyView<'a>, BaseKind)> {
        let (platform, base) = (&self.config.platform, self.state.base);
        if let Some(view) = self.state.parent().and_then(|parent| self.steady_body(parent)) {
            return Some((view, BaseKind::Parent));
        }
        if let Some(view) = base.filter(|base| base.kind == BaseKind::Held).and_then(|base| self.steady_body(base.body))
        {
            return Some((view, BaseKind::Held));
        }
        if let Some(footing) = self.state.footing {
            let view = self.steady_body(footing.body)?;
            return platform.floor_layers.intersects(view.body.layers()).then_some((view, BaseKind::Floor));
        }
        if let Some(view) = self.carrying_wall() {
            return Some((view, BaseKind::Wall));
        }
        let base =
            base.filter(|base| platform.stay_in_air > 0.0 && matches!(base.kind, BaseKind::Floor | BaseKind::Below))?;
        let sphere = Capsule::sphere(self.state.capsule().low, self.state.radius);
        let below = self.scene.cast(sphere, self.state.up * -platform.stay_in_air, Against::All)?;
        // A crate on the deck, or a mast, is as good as the deck.
        let root = |id| self.body(id).and_then(|view| view.body.parent()).unwrap_or(id);
        Some((self.steady_body(base.body).filter(|_| root(below.body) == root(base.body))?, BaseKind::Below))
    }

    fn carrying_wall(&mut self) -> Option<BodyView<'a>> {
        let layers = Some(self.config.platform.wall_layers).filter(|&layers| layers != Layers::NONE)?;
        self.scene.touching(self.state.capsule(), NEAR_GROUND, Against::All, false);
        let walls = self.scene.cache.touches.iter().filter(|touch| {
            let rise = touch.normal.dot(self.state.up);
            touch.source != Source::Character && rise.abs() < self.slope.cos
        });
        walls.filter_map(|wall| self.steady_body(wall.body)).find(|view| layers.intersects(view.body.layers()))
    }

    fn take_base(&mut self, base: Base, velocities: impl FnOnce(&Self) -> Velocities) {
        if self.state.base() != Some(base.body) {
            let (at_feet, of_origin) = velocities(self);
            let inherited = self.inheritance(at_feet, of_origin);
            // Nothing brakes in the air, so a wall that took its own velocity off would never seem to carry.
            if base.kind != BaseKind::Wall {
                self.gain(self.velocity_on_leaving() - inherited);
            }
            self.outcome.emit(Event::BaseChanged { from: self.state.base(), to: Some(base.body) });
            (self.state.frame, self.notes.inherited) = (at_feet, inherited);
        }
        self.state.base = Some(base);
    }

    fn go_without_base(&mut self) {
        self.state.frame = self.velocity_on_leaving();
        if let Some(base) = self.state.base.take() {
            self.outcome.emit(Event::BaseChanged { from: Some(base.body), to: None });
        }
        if self.state.frame == DVec3::ZERO {
            return;
        }
        // A floor that has just appeared has no velocity yet, so the change of frame waits a tick.
        let is_on_firm_ground =
            self.state.footing.is_some_and(|footing| self.body(footing.body).is_none_or(|view| !view.is_cut));
        if is_on_firm_ground || self.notes.drops_drift {
            let drift = std::mem::take(&mut self.state.frame);
            self.gain(drift);
        }
    }

    fn velocity_on_leaving(&self) -> DVec3 {
        if self.state.base.is_some() { self.notes.inherited } else { self.state.frame }
    }

    fn gain(&mut self, velocity: DVec3) {
        self.state.velocity += if self.state.is_grounded() { math::across(velocity, self.state.up) } else { velocity };
    }

    fn steady_body(&self, id: BodyId) -> Option<BodyView<'a>> {
        self.body(id).filter(|view| !view.is_cut)
    }

    fn velocities_of(&self, view: &BodyView<'_>) -> Velocities {
        let (mut view, mut dt) = (*view, self.scene.tick.dt());
        // Before the first tick nothing has moved yet, so a path is asked what it is about to do.
        if dt < limits::LEAST_TIME_STEP {
            dt = 1e-4;
            if let Some(path) = view.body.path().filter(|path| view.body.parent().is_none() && !path.is_cut(0.0, dt)) {
                view.end = path.pose(self.scene.tick.time() + dt).checked().unwrap_or(view.end);
            }
        }
        let surface = view.with_surface_motion(dt);
        let at = |point: DVec3| surface.velocity_at(point, dt).clamp_length_max(limits::SPEED);
        (at(self.state.position), at(surface.end.position))
    }
}
