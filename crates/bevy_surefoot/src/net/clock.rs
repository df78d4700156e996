//! Bevy's fixed clock on the netcode's ticks.

use std::time::Duration;

use bevy::prelude::*;
use surefoot::Tick;

use crate::CharacterTick;

/// Makes the fixed schedules' time that of `tick`, so that what moves by it is in the same place on every machine.
pub(super) fn set_to(world: &mut World, tick: Tick) {
    let step = Duration::from_secs_f64(tick.dt());
    let mut clock = Time::<Fixed>::from_duration(step);
    clock.advance_to(Duration::from_secs_f64(tick.time()).saturating_sub(step));
    clock.advance_by(step);
    clock.accumulate_overstep(world.resource::<Time<Fixed>>().overstep());
    *world.resource_mut::<Time>() = clock.as_generic();
    *world.resource_mut::<Time<Fixed>>() = clock;
    world.resource_mut::<CharacterTick>().0 = tick.number();
}

/// Goes back to the frame's time, `fraction` of the way through a tick.
pub(super) fn leave(world: &mut World, fraction: f64) {
    let mut clock = world.resource_mut::<Time<Fixed>>();
    let step = clock.timestep();
    clock.discard_overstep(Duration::MAX);
    clock.accumulate_overstep(step.mul_f64(fraction));
    *world.resource_mut::<Time>() = world.resource::<Time<Virtual>>().as_generic();
}
