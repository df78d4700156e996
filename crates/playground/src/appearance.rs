//! What the figure, the camera and the readout need to know of a character, whether it is local or remote.

use bevy::prelude::*;
use bevy_surefoot::SmoothView;
use bevy_surefoot::prelude::*;
use surefoot::{BodyId, CoreState, Placement};

use crate::Frame;

#[derive(Component, Clone, Debug)]
#[require(SmoothView)]
pub struct Appearance {
    pub feet: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    /// Leans with the ground in a slide.
    pub body_up: Vec3,
    pub height: f32,
    /// Smoothed over steps.
    pub eye_height: f32,
    pub standing_height: f32,
    pub velocity: Vec3,
    pub relative_velocity: Vec3,
    pub is_grounded: bool,
    pub base: Option<BodyId>,
    pub mode: &'static str,
}

impl Appearance {
    pub fn of(state: &CoreState, mode: &'static str, config: &Config) -> Self {
        Self {
            feet: state.position().to_bevy(),
            forward: state.forward().to_bevy(),
            up: state.up().to_bevy(),
            body_up: state.body_up().to_bevy(),
            height: state.height() as f32,
            eye_height: state.height() as f32,
            standing_height: config.height as f32,
            velocity: state.velocity().to_bevy(),
            relative_velocity: state.relative_velocity().to_bevy(),
            is_grounded: state.is_grounded(),
            base: state.base(),
            mode,
        }
    }

    pub fn at(self, drawn: Placement) -> Self {
        let (feet, forward, up) = (drawn.position.to_bevy(), drawn.forward.to_bevy(), drawn.up.to_bevy());
        // The drawn axis lags behind a flip of gravity.
        let body_up = Quat::from_rotation_arc(self.up, up) * self.body_up;
        Self { feet, forward, up, body_up, height: drawn.height as f32, ..self }
    }

    /// As the plugin draws it on this frame.
    pub fn drawn(self, outcome: &CharacterOutcome, view: &SmoothView) -> Self {
        Self { eye_height: view.eye_height(outcome) as f32, ..self.at(outcome.drawn()) }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, observe.in_set(Frame::Observe));
}

fn observe(
    mut characters: Query<(&CharacterController, &CharacterState, &CharacterOutcome, &SmoothView, &mut Appearance)>,
) {
    for (controller, state, outcome, view, mut appearance) in &mut characters {
        *appearance = Appearance::of(state, state.mode_name(), &controller.config).drawn(outcome, view);
    }
}
