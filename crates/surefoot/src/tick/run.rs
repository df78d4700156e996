//! The order of a tick: carry and push, controls, mode and stance, layered moves, floor and base.

use super::{Character, State, controls, layers};
use crate::character::{Event, Input};
use crate::limits;
use crate::modes::{Context, Game, Handover, Mode};
use crate::motor::{Lower, Motor, NEAR_GROUND};
use crate::world::{Tick, World};

impl<G: Game> Character<G> {
    /// The first half of a tick, which does not depend on other characters.
    #[inline]
    pub(super) fn ride(&mut self, lower: Option<Lower>, world: &dyn World, tick: Tick) {
        let traits = self.state.mode.traits();
        let mut motor = Motor::new(&mut self.state.core, &mut self.rig, world, tick);
        motor.begin(traits.is_grounded);
        // A teleport names a place at the end of the tick, so there is nothing to be carried by.
        if motor.state().is_unsettled { motor.settle() } else { motor.ride(lower, traits.collides) }
    }

    /// The second half.
    pub(super) fn act(&mut self, input: Input, world: &dyn World, tick: Tick) {
        let State { core, mode, data } = &mut self.state;
        let was_teleported = self.rig.notes.was_settled;
        let motor = Motor::new(core, &mut self.rig, world, tick);
        let context = &mut Context::<G>::new(motor, &self.game_config, data, mode.name());
        let dt = context.motor.dt();
        context.motor.part_from_characters();
        controls::read(context, input);
        if was_teleported {
            fall_back(context, mode);
        }
        G::tick(context, dt);

        let is_overridden = layers::is_overridden(context);
        if !is_overridden
            && mode.traits().is_interruptible
            && let Some(next) = G::Mode::entry(context).filter(|next| next.name() != context.mode_name)
        {
            switch(context, mode, next);
        }
        controls::take_stance(context, mode.traits());
        let mut time_left = dt;
        if is_overridden {
            time_left -= layers::play_override(context, mode.traits());
            match_ground(context, mode);
        }
        step_modes(context, mode, time_left);
        if context.motor.state().moves[0].is_some() {
            layers::play_additive(&mut context.motor, mode.traits());
        }
        match_ground(context, mode);
        context.motor.wrap_up(context.wish() * context.top_speed());
    }

    /// Reads what a tick will need. A large crowd does not fit the processor's cache, and these loads wait for memory
    /// all at once, where a tick would wait for each in turn.
    #[inline]
    pub(super) fn warm(&self) {
        let (outcome, lists) = (&self.rig.outcome, (self.rig.outcome.events.len(), self.rig.outcome.impulses.len()));
        std::hint::black_box((self.state, self.rig.notes, self.rig.id, lists));
        std::hint::black_box((outcome.contacts.first().copied(), outcome.base_motion, outcome.from, outcome.to));
        self.rig.cache.warm();
    }

    /// A tick too short to matter.
    pub(super) fn pass(&mut self) {
        self.rig.outcome.restart(self.state.placement());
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
    (*mode, context.mode_name) = (next, to);
}
