//! When everything runs.

use std::marker::PhantomData;

use avian3d::interpolation::TransformEasingSystems;
use avian3d::prelude::*;
use bevy::app::AnimationSystems;
use bevy::ecs::intern::Interned;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use surefoot::modes::{Game, Standard};

use crate::mirror::{self, frames};
use crate::placing::{place_drawn, place_exactly};
use crate::{CharacterController, CharacterEvent, CharacterTick, CharacterWorld, hitbox, impulses, step};

/// Steps every [`CharacterController`] once after each of Avian's steps. An app has one.
pub struct SurefootPlugin<G: Game = Standard> {
    schedule: Interned<dyn ScheduleLabel>,
    interpolates: bool,
    history: u32,
    game: PhantomData<fn() -> G>,
}

/// The plugin's systems, to order a game's by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurefootSystems {
    /// Brings the [`CharacterWorld`] up to date. It is part of Avian's `PhysicsSystems::Last`.
    Mirror,
    /// Steps the characters and reports what happened. It follows `Mirror`.
    Step,
    /// Interpolates their `Transform`s: in `RunFixedMainLoop`, and again in `PostUpdate` once animations have played.
    Draw,
}

/// Where characters take their tick, within [`SurefootSystems::Step`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stepping {
    /// Whatever steps them.
    Any,
    /// The plugin's own stepping, which a server turns off.
    Local,
}

/// The schedule that the plugin was given.
#[derive(Resource, Clone, Copy)]
#[cfg(feature = "net")]
pub(crate) struct TickSchedule(pub Interned<dyn ScheduleLabel>);

impl Default for SurefootPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl SurefootPlugin {
    /// Runs in `schedule`, which must be the one that `PhysicsPlugins` was given. The default is `FixedPostUpdate`.
    /// Characters are drawn interpolated only in that one and in `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        let schedule = schedule.intern();
        let interpolates = [FixedPostUpdate.intern(), FixedUpdate.intern()].contains(&schedule);
        Self { schedule, interpolates, history: 128, game: PhantomData }
    }
}

impl<G: Game> SurefootPlugin<G> {
    /// Gives every character a game's own modes and data. Their state is then a `CharacterState<Own>`.
    pub fn with_game<Own: Game>(self) -> SurefootPlugin<Own> {
        let Self { schedule, interpolates, history, .. } = self;
        SurefootPlugin { schedule, interpolates, history, game: PhantomData }
    }

    /// Does nothing between ticks, so `Transform`s stay as the last tick left them. It suits a server, or a network
    /// library that smooths for itself.
    #[must_use]
    pub fn without_interpolation(self) -> Self {
        Self { interpolates: false, ..self }
    }

    /// Sets how many ticks a rollback may go back, up to 65,536. The default is 128.
    #[must_use]
    pub fn with_history(self, ticks: u32) -> Self {
        Self { history: ticks, ..self }
    }
}

impl<G: Game<Config: Default>> Plugin for SurefootPlugin<G> {
    fn build(&self, app: &mut App) {
        app.insert_resource(CharacterWorld::new(self.history))
            .init_resource::<CharacterTick>()
            .init_resource::<frames::FrameMoves>()
            .add_message::<CharacterEvent>()
            .register_type::<(CharacterController, CharacterTick, crate::StableId, crate::Surface, crate::Unwatched)>()
            .add_observer(step::forget_character::<G>)
            .add_observer(hitbox::drop_when_disabled);
        mirror::observe_changes(app);
        #[cfg(feature = "net")]
        app.insert_resource(TickSchedule(self.schedule));

        let tick = (SurefootSystems::Mirror, SurefootSystems::Step).chain().in_set(PhysicsSystems::Last);
        let step = (
            place_exactly::<G>.before(Stepping::Any),
            step::step_characters::<G>.in_set(Stepping::Any).in_set(Stepping::Local),
            step::spawn_characters::<G>.after(Stepping::Any),
            impulses::push_bodies,
            place_exactly::<G>,
            hitbox::follow::<G>,
            hitbox::renew_bounds,
            step::report_events,
        );
        app.add_systems(PhysicsSchedule, mirror::note_step.in_set(PhysicsStepSystems::First))
            .configure_sets(self.schedule, tick.run_if(mirror::has_physics_stepped))
            .add_systems(
                self.schedule,
                (
                    (mirror::await_step, hitbox::follow::<G>)
                        .chain()
                        .after(PhysicsSystems::First)
                        .before(PhysicsSystems::Prepare),
                    mirror::follow_colliders.in_set(SurefootSystems::Mirror),
                    step.chain().in_set(SurefootSystems::Step),
                ),
            );

        if self.interpolates {
            let draw = || place_drawn::<G>.in_set(SurefootSystems::Draw);
            let after_ticks = (draw(), frames::start_watching).chain().after(TransformEasingSystems::Ease);
            app.add_systems(RunFixedMainLoop, place_exactly::<G>.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
                .add_systems(RunFixedMainLoop, after_ticks.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
                .add_systems(PostUpdate, draw().after(AnimationSystems).before(TransformSystems::Propagate))
                .add_systems(FixedLast, crate::smooth_view::follow.after(SurefootSystems::Step))
                .add_systems(Last, frames::sample);
        }
    }

    fn finish(&self, app: &mut App) {
        assert!(app.is_plugin_added::<PhysicsSchedulePlugin>(), "SurefootPlugin needs Avian's PhysicsPlugins too");
    }

    /// The same for every game, so that Bevy refuses a second one.
    fn name(&self) -> &str {
        "bevy_surefoot::SurefootPlugin"
    }
}
