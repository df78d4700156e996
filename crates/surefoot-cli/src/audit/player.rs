//! A bot's hands: seeded inputs that use every enabled mode.

use fastrand::Rng;
use glam::DVec3;
use surefoot::{Button, Character, Input, LayeredMove, math};

/// How the buttons are worked until the next change of mind.
#[derive(Clone, Copy, Default)]
struct Whim {
    yaw: f64,
    /// Degrees a second.
    curve: f64,
    push: f64,
    pitch: f64,
    held: u32,
    /// These are pressed and let go, each for `beat` seconds.
    tapped: u32,
    beat: f64,
    seconds_left: f64,
}

pub struct Player {
    pub random: Rng,
    /// Where it tends to go.
    pub goal: Option<DVec3>,
    is_lazy: bool,
    whim: Whim,
}

pub fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}

impl Player {
    pub fn new(random: Rng) -> Self {
        Self { random, goal: None, is_lazy: false, whim: Whim::default() }
    }

    /// A lazy player mostly leaves the stick alone.
    pub fn lazy(self, is_lazy: bool) -> Self {
        Self { is_lazy, ..self }
    }

    pub fn wander(&mut self, character: &Character, dt: f64) -> Input {
        if self.whim.seconds_left <= 0.0 {
            self.whim = self.next_whim(character);
        }
        let whim = &mut self.whim;
        (whim.seconds_left, whim.yaw) = (whim.seconds_left - dt, whim.yaw + whim.curve * dt);
        let is_down = ((whim.seconds_left / whim.beat.max(dt)) as u64).is_multiple_of(2);
        Input::default()
            .moving(math::yaw_to_forward(whim.yaw, character.up()) * whim.push)
            .facing(whim.yaw)
            .aiming(whim.pitch)
            .with_buttons(whim.held | if is_down { whim.tapped } else { 0 })
    }

    fn next_whim(&mut self, character: &Character) -> Whim {
        let random = &mut self.random;
        let mut sometimes = |chance: f64, button: Button| if random.f64() < chance { button.bit() } else { 0 };
        // Flights are short, or the bot would spend its time far from anything.
        let fly = sometimes(if character.mode_name() == "flying" { 0.6 } else { 0.02 }, Button::FLY);
        let held = fly | sometimes(0.45, Button::SPRINT) | sometimes(0.15, Button::CROUCH);
        let held = held | sometimes(0.15, Button::SLIDE) | sometimes(0.12, Button::DASH) | sometimes(0.1, Button::JUMP);
        let tapped = sometimes(0.3, Button::JUMP) | sometimes(0.1, Button::CROUCH) | sometimes(0.1, Button::SLIDE);
        let spread = if random.bool() { 180.0 } else { 40.0 };
        // Otherwise a bot would spend most of its life against walls.
        let is_blocked = math::across(character.relative_velocity(), character.up()).length() < 1.0;
        let yaw =
            self.whim.yaw + if is_blocked && random.bool() { 180.0 } else { 0.0 } + between(random, -spread, spread);
        let to_goal = self.goal.filter(|_| random.u8(..4) > 0).map(|goal| goal - character.position());
        let yaw = to_goal.map_or(yaw, |way| math::forward_to_yaw(way, character.up()));
        let effort = if self.is_lazy && random.u8(..4) > 0 { 0.0 } else { 1.0 };
        Whim {
            // Levels are built along their axes, so moves exactly along them meet seams that others miss.
            yaw: if random.u8(..5) == 0 { (yaw / 45.0).round() * 45.0 } else { yaw },
            curve: if random.u8(..4) == 0 { between(random, -120.0, 120.0) } else { 0.0 },
            push: effort * [0.0, random.f64(), 0.05].get(random.usize(..14)).copied().unwrap_or(1.0),
            pitch: between(random, -70.0, 30.0),
            held: held & !(character.buttons() & Button::FLY.bit()),
            tapped,
            beat: between(random, 0.0, 0.5),
            seconds_left: 0.05 + 2.5 * random.f64() * random.f64(),
        }
    }

    /// Does what a game may do at any moment: a blast, a scripted move, a change of size. It gives any new scale of
    /// the height.
    pub fn meddle(&mut self, character: &mut Character) -> Result<Option<f64>, surefoot::Error> {
        let random = &mut self.random;
        let direction = DVec3::from_array([(); 3].map(|()| between(random, -1.0, 1.0)));
        let direction = direction - character.up() * (0.8 * direction.dot(character.up()).max(0.0));
        let (is_free, mut scale) = (character.moves().next().is_none(), None);
        match random.u8(..8) {
            0 if is_free => character.add_move(LayeredMove::constant(direction * 20.0, 0.3)),
            1 if is_free => character.add_move(LayeredMove::constant(direction * 6.0, 0.8).additive()),
            2 => character.set_capsule_scale(between(random, 0.6, 1.5), *scale.insert(between(random, 0.6, 1.3))),
            3 => character.set_capsule_scale(1.0, *scale.insert(1.0)),
            4 => character.add_impulse(direction * 80.0),
            _ => character.add_impulse(direction * 15.0),
        }?;
        Ok(scale)
    }
}
