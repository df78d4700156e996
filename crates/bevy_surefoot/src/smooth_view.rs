//! Drawing a character without the jolts of its simulation.

use bevy::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{Placement, Pose, ViewSmoother};

use crate::CharacterOutcome;

/// Makes a character's `Transform` turn smoothly when its up axis jumps, as on entering a gravity room, and gives a
/// camera an eye height that is smoothed over steps. The simulation and the hitbox still turn at once.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct SmoothView {
    smoother: ViewSmoother,
    /// The outcome's count of ticks when it was last followed.
    followed: Option<u64>,
}

impl From<ViewSmoother> for SmoothView {
    fn from(smoother: ViewSmoother) -> Self {
        Self { smoother, followed: None }
    }
}

impl SmoothView {
    /// The smoothed height of the character's top above its drawn feet on this frame, in metres.
    pub fn eye_height(&self, outcome: &CharacterOutcome) -> f64 {
        self.followed.map_or(outcome.drawn.height, |_| self.smoother.eye_height(outcome.fraction))
    }

    /// Holds `drawn` back by as much as the view lags behind the last tick's turn.
    pub(crate) fn turn(&self, mut drawn: Placement, outcome: &CharacterOutcome, fraction: f64) -> Placement {
        let (plain, smooth) = (outcome.interpolate(fraction), self.smoother.placement(outcome, fraction));
        if plain != smooth {
            let pose = |of: Placement| Pose::new(of.position, of.rotation());
            let lag = pose(plain).inverse() * pose(smooth);
            let turned = pose(drawn) * lag;
            (drawn.position, drawn.up) = (turned.position, turned.rotation * DVec3::Y);
            drawn.forward = turned.rotation * DVec3::NEG_Z;
        }
        drawn
    }
}

/// A fixed step in which a character did not move, as when Avian is paused, leaves its view as it is.
pub(crate) fn follow(mut views: Query<(&CharacterOutcome, &mut SmoothView)>, time: Res<Time>) {
    for (outcome, mut view) in &mut views {
        if view.followed.replace(outcome.ticks) != Some(outcome.ticks) {
            view.smoother.follow(outcome, time.delta_secs_f64());
        }
    }
}
