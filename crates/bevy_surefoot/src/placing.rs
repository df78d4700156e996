//! Keeping a character's `Transform` and its state in step, whichever was changed.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{CoreState, Error, Placement, Pose, World as _, math};

use crate::mirror::Hierarchy;
use crate::{CharacterController, CharacterOutcome, CharacterState, CharacterWorld, SmoothView, ToBevy};

/// The `Transform` that was last written, and the state's placement at the time.
#[derive(Component)]
pub(crate) struct Placed {
    transform: Transform,
    state: Placement,
}

impl Placed {
    pub fn new(transform: Transform, state: Placement) -> Self {
        Self { transform, state }
    }

    /// Moves the state to a `Transform` that the game edited. If the state moved too, as in a rollback, it wins.
    fn take_edits(&self, state: &mut CoreState, edited: Transform, pose: Pose) -> Result<(), Error> {
        if edited.translation != self.transform.translation && state.position() == self.state.position {
            state.teleport(pose.position)?;
        }
        if edited.rotation != self.transform.rotation && state.forward() == self.state.forward {
            state.set_yaw(math::forward_to_yaw(pose.rotation * DVec3::NEG_Z, state.up()))?;
        }
        Ok(())
    }
}

#[derive(SystemParam)]
pub(crate) struct Placer<'w, 's, G: Game> {
    characters: Query<
        'w,
        's,
        (
            Entity,
            &'static CharacterController,
            &'static mut CharacterState<G>,
            &'static mut CharacterOutcome,
            &'static mut Placed,
            Option<&'static SmoothView>,
        ),
    >,
    transforms: ParamSet<'w, 's, (Hierarchy<'static, 'static>, Query<'static, 'static, &'static mut Transform>)>,
    world: Res<'w, CharacterWorld>,
}

pub(crate) fn place_exactly<G: Game>(mut placer: Placer<G>) {
    placer.place(None);
}

pub(crate) fn place_drawn<G: Game>(mut placer: Placer<G>, clock: Res<Time<Fixed>>) {
    let fraction = if placer.world.is_running() { clock.overstep_fraction_f64().min(1.0) } else { 1.0 };
    placer.place(Some(fraction));
}

impl<G: Game> Placer<'_, '_, G> {
    fn place(&mut self, fraction: Option<f64>) {
        for (entity, controller, mut state, mut outcome, mut placed, view) in &mut self.characters {
            let hierarchy = self.transforms.p0();
            let found = hierarchy.transform(entity);
            if found != placed.transform
                && let Err(cause) = placed.take_edits(&mut state, found, hierarchy.drawn(entity))
            {
                error!("{entity} ignores its new Transform, because {cause}");
            }

            let mut drawn = state.placement();
            if let Some(fraction) = fraction.filter(|_| drawn.position == outcome.after.position()) {
                let was_turned = drawn.forward != outcome.after.forward();
                let between = outcome.interpolate(fraction);
                drawn = on_drawn_base(between, &state, controller, fraction, &self.world, &hierarchy);
                drawn.forward = if was_turned { state.forward() } else { drawn.forward };
                drawn = view.map_or(drawn, |view| view.turn(drawn, &outcome, fraction));
            }
            (outcome.drawn, outcome.fraction) = (drawn, fraction.unwrap_or(1.0));

            let local = hierarchy.to_local(entity, Pose::new(drawn.position, drawn.rotation()));
            *placed = Placed::new(local.to_bevy().with_scale(found.scale), state.placement());
            if let Ok(mut transform) = self.transforms.p1().get_mut(entity) {
                transform.set_if_neq(placed.transform);
            }
        }
    }
}

/// A platform may be drawn interpolated, as of its last tick, or by an animation. Its rider stays on the same spot.
fn on_drawn_base(
    mut placement: Placement,
    state: &CoreState,
    controller: &CharacterController,
    fraction: f64,
    world: &CharacterWorld,
    hierarchy: &Hierarchy,
) -> Placement {
    let base = state.base().and_then(|id| Some((world.entity(id)?, world.body(id, world.tick())?)));
    let Some((entity, view)) = base.filter(|(_, view)| view.moves()) else { return placement };
    let shift = hierarchy.drawn(entity) * view.start.lerp(&view.end, fraction).inverse();
    if shift.position.is_finite() {
        placement.position = shift.point_to_world(placement.position);
        if controller.config.platform.turn {
            placement.forward = math::twist(shift.rotation, placement.up) * placement.forward;
        }
    }
    placement
}
