//! The server's settings that a client must know.

use serde::{Deserialize, Serialize};
use surefoot::Input;
use surefoot::glam::DVec3;

use super::inputs::canonical;
use crate::Terms;

/// Two steps of an input's rounding, in metres. With it, motion that has been limited passes the limit unchanged.
const ROUNDING: f64 = 2.0 / (1 << 20) as f64;

/// Sent in the welcome.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    /// The ticks between snapshots.
    pub interval: u32,
    /// In m/s.
    pub root_motion_speed: f64,
    /// In metres.
    pub simulation_radius: f64,
}

impl Rules {
    /// How far a simulated character is drawn from its past toward its present, from 0 to 1. It is `distance` metres
    /// from the player, and the two places are `gap` metres apart.
    pub fn simulated_share(&self, distance: f64, gap: f64) -> f64 {
        let share = (2.0 - 2.0 * distance / self.simulation_radius).clamp(0.0, 1.0);
        match share {
            // Nothing is drawn part of the way through a teleport.
            _ if share > 0.0 && gap > 2.0 * self.simulation_radius => 1.0,
            _ if share > 0.0 => share,
            _ => 0.0,
        }
    }

    /// A client's input as the server will play it.
    pub fn limit(&self, input: Input, terms: &Terms) -> Input {
        let (input, most) = (canonical(input), self.root_motion_speed / terms.rate);
        match input.root_motion() {
            // Even motion of no length replaces the mode's own move.
            Some(_) if most <= 0.0 => input.with_root_motion(DVec3::NAN),
            Some(motion) if motion.length() > most + ROUNDING => input.with_root_motion(motion.normalize() * most),
            _ => input,
        }
    }
}
