//! What the figure, the camera and the readout need to know of a character, whether it is local or remote.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use surefoot::{BodyId, CoreState, Placement, ViewSmoother};

use crate::Frame;

#[derive(Component, Clone, Debug)]
#[require(Eye)]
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
        Self { feet, forward, up, height: drawn.height as f32, ..self }
    }
}

#[derive(Component, Default)]
pub struct Eye(pub ViewSmoother);

pub fn plugin(app: &mut App) {
    app.add_systems(FixedLast, smooth_eyes).add_systems(Update, observe.in_set(Frame::Observe));
}

fn smooth_eyes(mut characters: Query<(&CharacterOutcome, &mut Eye)>, time: Res<Time>) {
    for (outcome, mut eye) in &mut characters {
        eye.0.follow(outcome, time.delta_secs_f64());
    }
}

fn observe(mut characters: Query<(&CharacterController, &CharacterState, &CharacterOutcome, &Eye, &mut Appearance)>) {
    for (controller, state, outcome, eye, mut appearance) in &mut characters {
        let eye_height = eye.0.eye_height(outcome.fraction()) as f32;
        *appearance = Appearance {
            eye_height,
            ..Appearance::of(state, state.mode_name(), &controller.config).at(outcome.drawn())
        };
    }
}
