//! Skipping the ticks of a character that is left alone.
//!
//! A tick depends only on the state, the input, the time step and the bodies nearby. If one has changed nothing, the
//! next changes nothing either while those stay the same, and has the same outcome. A game's own code may read anything,
//! so only the standard game sleeps.

use std::any::TypeId;

use glam::DVec3;

use super::{Character, State};
use crate::data::Input;
use crate::geometry::Aabb;
use crate::modes::{Game, Standard};
use crate::motor::Sleep;
use crate::tolerances::SURVEY_MARGIN;
use crate::world::{BodyId, Tick, World};

impl<G: Game> Character<G> {
    /// Whether this tick is known to change nothing, unless another character is near.
    #[inline]
    pub(crate) fn sleeps_through(&self, input: &Input, world: &dyn World, tick: Tick) -> bool {
        self.runtime.sleep.as_ref().is_some_and(|sleep| {
            sleep.input == *input
                && tick.dt() == sleep.since.dt()
                && tick.number() > sleep.since.number()
                && world.revision(tick) == sleep.revision
                && !has_movers(world, sleep.bounds, tick)
        })
    }

    /// Whether the tick that has begun may turn out to change nothing.
    #[inline]
    pub(super) fn is_drowsy(&self, input: &Input) -> bool {
        self.state.velocity == DVec3::ZERO
            && TypeId::of::<G>() == TypeId::of::<Standard>()
            && input.buttons() == 0
            && input.movement() == DVec3::ZERO
            && input.root_motion().is_none()
    }

    /// `before` is the state after this tick's ride. With such an input, nothing is looked at further off than the
    /// character is tall.
    #[inline(never)]
    pub(super) fn sleep_if_unchanged(&mut self, before: &State<G>, input: Input, world: &dyn World, tick: Tick) {
        let (state, runtime) = (&self.state, &self.runtime);
        let is_alone = state.ground.is_some_and(|ground| state.base() == Some(ground.body))
            && state.volumes[0] == BodyId::ANONYMOUS
            && state.moves[0].is_none()
            && runtime.cache.is_alone();
        let is_quiet = runtime.outcome.events.is_empty() && runtime.outcome.from == runtime.outcome.to;
        if is_alone && is_quiet && !runtime.ride.was_placed && state == before {
            let tallest = state.height.max(runtime.config.height * f64::from(state.height_scale));
            let bounds = state.capsule().bounds().padded(tallest + SURVEY_MARGIN);
            let sleep = Sleep { input, since: tick, revision: world.revision(tick), bounds };
            self.runtime.sleep = (!has_movers(world, bounds, tick)).then_some(sleep);
            self.runtime.cache.forget_movers();
        }
    }
}

#[inline]
fn has_movers(world: &dyn World, bounds: Aabb, tick: Tick) -> bool {
    let mut has_any = false;
    world.moving_near(bounds, tick, &mut |_| has_any = true);
    has_any
}
