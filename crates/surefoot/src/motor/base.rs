//! Choosing the base, and keeping world velocity continuous when it changes.
//!
//! The base is the first of these that there is: the game's parent, what a mode holds, the ground, a wall that
//! carries, and the last floor while that is still below.

use glam::DVec3;

use super::Motor;
use crate::collision::{QueryMask, Source};
use crate::config::OnLeave;
use crate::data::{Base, BaseKind, Event, GroundKind};
use crate::geometry::math;
use crate::limits;
use crate::tolerances::{NEAR_GROUND, PATH_LOOK_AHEAD};
use crate::world::{BodyId, BodyView, Layers};

/// A base's velocity at the feet, and that of its origin.
type Velocities = (DVec3, DVec3);

impl<'a> Motor<'a> {
    /// Takes a body, such as a wall or a ledge, as the base until the mode ends or lets go. The character's own
    /// velocity becomes relative to it at once. It is refused, with `false`, if the body is gone or has just jumped.
    #[doc(alias = "SetBase")]
    pub fn hold_base(&mut self, body: BodyId) -> bool {
        let Some(view) = self.steady_body(body) else { return false };
        if self.config.platform.ride && self.state.base.is_none_or(|base| base.kind != BaseKind::Parent) {
            let before = self.state.base_velocity;
            self.take_base(Base { body, kind: BaseKind::Held }, |motor| motor.velocities_of(&view));
            // This tick's carry was at the old base velocity, and its own velocity no longer makes up the rest.
            if self.state.base_velocity != before {
                let missed = self.bounded((self.state.base_velocity - before) * self.dt, limits::MOVE);
                self.slide_position(missed, QueryMask::ALL);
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
        self.requests.absorbs_inherited = true;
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
        self.state.base_velocity = self.inheritance(self.state.base_velocity, self.state.base_velocity);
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
        if let (Some(base), Some(ground)) = (self.state.base, self.state.ground)
            && base == (Base { body: ground.body, kind: BaseKind::Floor })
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
        if let Some(ground) = self.state.ground.filter(|ground| ground.kind == GroundKind::Character)
            && self.state.parent().is_none()
        {
            let carrier = self.query.separating_planes().iter().find(|plane| plane.primitive.body == ground.body);
            let velocity = carrier.map_or(DVec3::ZERO, |plane| plane.velocity);
            if ground.body != BodyId::ANONYMOUS {
                self.take_base(Base { body: ground.body, kind: BaseKind::Character }, |_| (velocity, velocity));
            } else {
                // One with no id cannot be found again, so its velocity is inherited afresh on each tick.
                let inherited = self.inheritance(velocity, velocity);
                self.gain(self.velocity_on_leaving() - inherited);
                self.state.base_velocity = inherited;
                if let Some(base) = self.state.base.take() {
                    self.outcome.emit(Event::BaseChanged { from: Some(base.body), to: None });
                }
            }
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
        if let Some(ground) = self.state.ground {
            let view = self.steady_body(ground.body)?;
            return platform.floor_layers.intersects(view.body.layers()).then_some((view, BaseKind::Floor));
        }
        if let Some(view) = self.carrying_wall() {
            return Some((view, BaseKind::Wall));
        }
        let base =
            base.filter(|base| platform.stay_in_air > 0.0 && matches!(base.kind, BaseKind::Floor | BaseKind::Below))?;
        let foot = self.state.capsule_at(self.state.position, 0.0);
        let below = self.query.cast(foot, self.state.up * -platform.stay_in_air, QueryMask::ALL)?;
        // A crate on the deck, or a mast, is as good as the deck.
        let root = |id| self.body(id).and_then(|view| view.body.parent()).unwrap_or(id);
        Some((self.steady_body(base.body).filter(|_| root(below.body) == root(base.body))?, BaseKind::Below))
    }

    fn carrying_wall(&mut self) -> Option<BodyView<'a>> {
        let layers = Some(self.config.platform.wall_layers).filter(|&layers| layers != Layers::NONE)?;
        let (up, cos, world, tick) = (self.state.up, self.slope.cos, self.query.world, self.query.tick);
        let contacts = self.query.touching(self.state.capsule(), NEAR_GROUND, QueryMask::ALL, false);
        contacts
            .iter()
            .filter(|contact| contact.source != Source::Character && contact.normal.dot(up).abs() < cos)
            .filter_map(|wall| world.body(wall.body, tick))
            .find(|view| !view.is_cut && layers.intersects(view.body.layers()))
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
            (self.state.base_velocity, self.ride.inherited) = (at_feet, inherited);
        }
        self.state.base = Some(base);
    }

    fn go_without_base(&mut self) {
        self.state.base_velocity = self.velocity_on_leaving();
        if let Some(base) = self.state.base.take() {
            self.outcome.emit(Event::BaseChanged { from: Some(base.body), to: None });
        }
        if self.state.base_velocity == DVec3::ZERO {
            return;
        }
        // A floor that has just appeared has no velocity yet, so taking it waits a tick.
        let is_on_firm_ground =
            self.state.ground.is_some_and(|ground| self.body(ground.body).is_none_or(|view| !view.is_cut));
        if is_on_firm_ground || self.requests.absorbs_inherited {
            let drift = std::mem::take(&mut self.state.base_velocity);
            self.gain(drift);
        }
    }

    fn velocity_on_leaving(&self) -> DVec3 {
        if self.state.base.is_some() { self.ride.inherited } else { self.state.base_velocity }
    }

    fn gain(&mut self, velocity: DVec3) {
        self.state.velocity += if self.state.is_grounded() { math::across(velocity, self.state.up) } else { velocity };
    }

    fn steady_body(&self, id: BodyId) -> Option<BodyView<'a>> {
        self.body(id).filter(|view| !view.is_cut)
    }

    fn velocities_of(&self, view: &BodyView<'_>) -> Velocities {
        let (mut view, mut dt) = (*view, self.query.tick.dt());
        // Before the first tick nothing has moved yet, so a path is asked what it is about to do.
        if dt < limits::LEAST_TIME_STEP {
            dt = PATH_LOOK_AHEAD;
            if let Some(path) = view.body.path().filter(|path| view.body.parent().is_none() && !path.is_cut(0.0, dt)) {
                view.end = path.pose(self.query.tick.time() + dt).checked().unwrap_or(view.end);
            }
        }
        let surface = view.with_surface_motion(dt);
        let at = |point: DVec3| surface.velocity_at(point, dt).clamp_length_max(limits::SPEED);
        (at(self.state.position), at(surface.end.position))
    }
}
