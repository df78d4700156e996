//! The order of a tick.
//!
//! 1. `ride`: the base carries the character, and moving bodies push it.
//! 2. `act`: the controls are read, the game's hook runs, and a mode may take over.
//! 3. Root motion or an overriding move plays, and then the mode gets the time that is left.
//! 4. Additive moves play, and the motor wraps up.
//!
//! A crowd does step 1 for everybody before anybody acts, and may `amend` the tick after step 4.

use glam::DVec3;

use super::{Character, State, controls, layered_moves};
use crate::data::{Event, Input};
use crate::limits;
use crate::modes::{Context, Game, Handover, Mode};
use crate::motor::{CarrierMotion, Motor, Runtime};
use crate::tolerances::NEAR_GROUND;
use crate::world::{Layers, Tick, World};

impl<G: Game> Character<G> {
    /// The layers of the bodies and characters that it meets: its config's, unless [the game](Game::collision_mask) says
    /// otherwise.
    #[inline]
    pub fn collision_mask(&self) -> Layers {
        G::collision_mask(&self.state.mode, &self.state.data, self.runtime.config.collision.mask)
    }

    /// The first half of a tick, which does not depend on other characters.
    #[inline]
    pub(crate) fn ride(&mut self, carrier: Option<CarrierMotion>, world: &dyn World, tick: Tick) {
        let (traits, mask) = (self.state.mode.traits(), self.collision_mask());
        if std::mem::replace(&mut self.runtime.mask, mask) != mask {
            self.runtime.cache.forget();
        }
        let mut motor = self.motor(world, tick);
        motor.begin(traits.is_grounded);
        // A teleport names a place at the end of the tick, so there is nothing to be carried by.
        if motor.state().needs_placing { motor.place() } else { motor.ride(carrier, traits.collides) }
    }

    /// The second half, in which it makes its own move. It gives the velocity that the input asked for.
    #[inline]
    pub(crate) fn act(&mut self, input: Input, world: &dyn World, tick: Tick) -> DVec3 {
        if !self.is_drowsy(&input) {
            return self.play_modes(input, world, tick);
        }
        let (before, intent) = (self.state, self.play_modes(input, world, tick));
        self.sleep_if_unchanged(&before, input, world, tick);
        intent
    }

    fn play_modes(&mut self, input: Input, world: &dyn World, tick: Tick) -> DVec3 {
        let State { core, mode, data } = &mut self.state;
        let was_teleported = self.runtime.ride.was_placed;
        let motor = Motor::new(core, &mut self.runtime, world, tick);
        let context = &mut Context::<G>::new(motor, &self.game_config, data);
        context.set_active(mode);
        let dt = context.motor.dt();
        controls::read(context, input);
        if was_teleported {
            fall_back(context, mode);
        }
        let velocity = context.motor.velocity();
        G::tick(context, dt);
        context.motor.state_mut().end_jump_if_launched(velocity);

        let is_overridden = layered_moves::is_overridden(context);
        if !is_overridden
            && mode.traits().is_interruptible
            && let Some(next) = G::Mode::entry(context).filter(|next| next.name() != context.mode_name)
        {
            switch(context, mode, next);
        }
        controls::take_stance(context, mode.traits());
        let mut time_left = dt;
        if is_overridden {
            time_left -= layered_moves::play_override(context, mode.traits());
            match_ground(context, mode);
        }
        step_modes(context, mode, time_left);
        if context.motor.state().moves[0].is_some() {
            layered_moves::play_additive(&mut context.motor, mode.traits());
        }
        match_ground(context, mode);
        let intent = context.wish() * context.top_speed();
        context.motor.wrap_up(intent);
        intent
    }

    /// The second half with no mode, in which `movement` moves it.
    pub(super) fn act_by(&mut self, world: &dyn World, tick: Tick, movement: impl FnOnce(&mut Motor<'_>, f64)) {
        // The mode is not played, so it says nothing of where the character was.
        self.runtime.ground.was_grounded = self.runtime.ride.began_grounded;
        let mut motor = self.motor(world, tick);
        motor.adjust_up();
        motor.adjust_radius();
        motor.adjust_height(motor.standing_height(), false);
        let dt = motor.dt();
        motor.state_mut().timers.run_down(dt);
        movement(&mut motor, dt);
        motor.wrap_up(motor.velocity());
    }

    /// The second half as a plain move-and-slide. It gives the velocity that was asked for.
    pub(crate) fn act_at(&mut self, velocity: DVec3, world: &dyn World, tick: Tick) -> DVec3 {
        self.act_by(world, tick, |motor, dt| layered_moves::move_at(motor, velocity, dt, false));
        velocity.clamp(DVec3::splat(-limits::SPEED), DVec3::splat(limits::SPEED))
    }

    /// Changes a tick that is over, for other characters. That may take the ground away, and so end the mode.
    pub(crate) fn amend(
        &mut self,
        plays_modes: bool,
        world: &dyn World,
        tick: Tick,
        change: impl FnOnce(&mut Motor<'_>),
    ) {
        let State { core, mode, data } = &mut self.state;
        let mut motor = Motor::new(core, &mut self.runtime, world, tick);
        let was_grounded = motor.state().is_grounded();
        change(&mut motor);
        if plays_modes && was_grounded && !motor.state().is_grounded() {
            let context = &mut Context::<G>::new(motor, &self.game_config, data);
            context.set_active(mode);
            match_ground(context, mode);
        }
    }

    #[inline]
    pub(crate) fn motor<'a>(&'a mut self, world: &'a dyn World, tick: Tick) -> Motor<'a> {
        Motor::new(&mut self.state.core, &mut self.runtime, world, tick)
    }

    /// Reads what a tick will need. A large crowd does not fit the processor's cache, and these loads wait for memory
    /// all at once, where a tick would wait for each in turn.
    #[inline]
    pub(crate) fn warm(&self) {
        if self.runtime.sleep.is_some() {
            return;
        }
        let (state, Runtime { outcome, ride, id, .. }) = (&self.state.core, &self.runtime);
        let (contact, base) = (outcome.contacts.first().map(|contact| contact.body), outcome.base_motion.is_some());
        std::hint::black_box((state.position.x, state.up.x, state.ground.is_some(), state.base, state.buttons));
        std::hint::black_box((state.volumes[0], state.moves[0].is_some(), state.needs_placing, ride.updraught, *id));
        std::hint::black_box((outcome.events.len(), outcome.impulses.len(), contact, base, outcome.to.height));
        self.runtime.cache.warm();
    }

    /// A tick too short to matter.
    pub(crate) fn pass(&mut self) {
        self.runtime.sleep = None;
        self.runtime.outcome.restart(self.state.placement());
    }
}

/// Each mode may hand the rest of its time to the next.
#[inline]
fn step_modes<G: Game>(context: &mut Context<'_, G>, mode: &mut G::Mode, mut time: f64) {
    for _ in 0..limits::MODE_SWITCHES {
        if time < limits::LEAST_TIME_STEP {
            return;
        }
        let Some(Handover { to, time_left }) = mode.step(context, time).0 else { return };
        match to {
            Some(next) => switch(context, mode, next),
            None => fall_back(context, mode),
        }
        controls::take_stance(context, mode.traits());
        time = if time_left > 0.0 { time_left.min(time) } else { 0.0 };
    }
    if time >= limits::LEAST_TIME_STEP {
        context.motor.emit(Event::CutShort);
    }
}

/// A move that the mode did not make may have found or lost the ground.
#[inline]
fn match_ground<G: Game>(context: &mut Context<'_, G>, mode: &mut G::Mode) {
    let traits = mode.traits();
    if traits.is_grounded == context.motor.state().is_grounded() {
        return;
    }
    if traits.is_grounded && !context.motor.is_airborne() && context.motor.snap_to_floor(NEAR_GROUND) {
        return;
    }
    if traits.is_grounded || traits.has_gravity {
        fall_back(context, mode);
    }
    if !mode.traits().is_grounded {
        context.motor.leave_ground();
    }
}

/// If no mode accepts, the active one goes on.
fn fall_back<G: Game>(context: &mut Context<'_, G>, mode: &mut G::Mode) {
    if let Some(next) = G::Mode::fallback(context) {
        switch(context, mode, next);
    }
}

fn switch<G: Game>(context: &mut Context<'_, G>, mode: &mut G::Mode, mut next: G::Mode) {
    mode.exit(context);
    context.motor.release_base();
    if !next.traits().is_grounded {
        context.motor.leave_ground();
    }
    next.enter(context);
    let (from, to) = (context.mode_name, next.name());
    if from != to {
        context.motor.emit(Event::ModeChanged { from, to });
    }
    *mode = next;
    context.set_active(mode);
}
