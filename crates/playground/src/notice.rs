//! Telling the player things.

use std::io::Write;

use bevy::prelude::*;

/// The last thing that the player was told, which also goes to standard output.
#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    /// Seconds since it was shown.
    pub age: f32,
}

impl Notice {
    pub fn show(&mut self, text: impl Into<String>) {
        *self = Self { text: text.into(), age: 0.0 };
        // A closed pipe must not end the game.
        let _ = writeln!(std::io::stdout(), "{}", surefoot_scene::printable(&self.text));
    }
}
