//! What the rules of play read, and what they say.

use glam::DVec3;
use surefoot::{Button, Character, Config, ContactKind, Event, Input, math};

use crate::audit::findings::Kind;

/// A character at the end of a tick, in a world at rest.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub dt: f64,
    pub input: Input,
    pub feet: DVec3,
    pub velocity: DVec3,
    pub up: DVec3,
    pub radius: f64,
    pub height: f64,
    /// Its height when it stands, with the game's scale.
    pub standing_height: f64,
    pub mode: &'static str,
    /// The normal by which the ground holds it.
    pub ground: Option<DVec3>,
    pub has_jumped: bool,
    pub has_landed: bool,
    pub has_changed_mode: bool,
    /// Whether a fall gave way to a slide, a wall slide or a mantle. At a low tick rate, all of one fits in a tick.
    pub was_caught: bool,
    pub has_hit_wall: bool,
    pub has_hit_overhang: bool,
}

impl Sample {
    pub fn of(character: &Character, input: Input, standing_height: f64, dt: f64) -> Self {
        let has = |is_it: fn(&Event) -> bool| character.outcome().events().iter().any(is_it);
        Self {
            dt,
            input,
            feet: character.position(),
            velocity: character.velocity(),
            up: character.up(),
            radius: character.radius(),
            height: character.height(),
            standing_height,
            mode: character.mode_name(),
            ground: character.ground().map(|ground| ground.normal),
            has_hit_wall: character.outcome().contacts().iter().any(|contact| contact.kind != ContactKind::Floor),
            has_hit_overhang: character
                .outcome()
                .contacts()
                .iter()
                .any(|contact| contact.normal.dot(character.up()) < -0.1),
            was_caught: has(|event| {
                matches!(event, Event::ModeChanged { to: "sliding" | "wall-sliding" | "mantling", .. })
            }),
            has_jumped: has(|event| matches!(event, Event::Jumped)),
            has_landed: has(|event| matches!(event, Event::Landed { .. })),
            has_changed_mode: has(|event| matches!(event, Event::ModeChanged { .. })),
        }
    }

    /// The default character, standing at the origin.
    #[cfg(test)]
    pub fn idle(dt: f64) -> Self {
        let character = Character::spawn(Config::default(), [0.0, 0.004, 0.0], &surefoot::BuiltinWorld::new()).unwrap();
        Self { mode: "walking", ground: Some(DVec3::Y), ..Self::of(&character, Input::default(), 1.8, dt) }
    }

    pub fn level_speed(&self) -> f64 {
        math::across(self.velocity, self.up).length()
    }

    pub fn wish(&self) -> DVec3 {
        math::across(self.input.movement().clamp_length_max(1.0), self.up)
    }

    /// Whether it walked or crawled for the whole tick.
    pub fn is_on_foot(&self) -> bool {
        matches!(self.mode, "walking" | "prone") && !self.has_changed_mode && !self.has_landed
    }

    /// The most that the input changes its velocity by in a tick in the air, in m/s.
    pub fn air_push(&self, config: &Config) -> f64 {
        config.air.acceleration * config.air.boost * self.asked_speed(config) / config.walk.speed * self.dt
    }

    /// The speed that the input asks for while upright, in m/s.
    pub fn asked_speed(&self, config: &Config) -> f64 {
        let walk = &config.walk;
        self.wish().length() * if self.input.is_held(Button::SPRINT) { walk.sprint_speed } else { walk.speed }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    pub kind: Kind,
    pub why: &'static str,
    /// How long it took to show.
    pub seconds: f64,
}
