//! The player, and what they ask for.

use bevy::prelude::*;

/// What a key or the panel asks for, other than movement.
#[derive(Message, Clone, Copy, PartialEq)]
pub enum Request {
    Respawn,
    Visit(usize),
    SwitchView,
    Pause,
    Step,
    Record,
    NextShape,
    Gizmos,
    Panel,
}

/// The character that the camera follows.
#[derive(Component)]
pub struct Player;

/// The player has touched a control.
#[derive(Component)]
pub struct Steered;
