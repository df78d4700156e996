//! The keys of a `[[character.input]]`, and the inputs that they give.

use glam::DVec3;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use surefoot::{Button, Input, InputFrame};

use super::move_keys::MoveKeys;
use super::timeline::{Timeline, checked_time};
use crate::error::{Error, Result};
use crate::values::{Exactly, GameState, Number, SavedState, Vector};

const FIRST_GAME_BUTTON: u32 = Button::custom::<0>().bit();
const GAME_BUTTONS: u8 = 16;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct CueKeys {
    pub time: Option<Number>,
    pub tick: Option<u64>,

    #[serde(rename = "move")]
    pub movement: Option<Vector>,
    pub jump: Option<bool>,
    pub sprint: Option<bool>,
    pub crouch: Option<bool>,
    pub slide: Option<bool>,
    pub dash: Option<bool>,
    pub fly: Option<bool>,
    pub drop: Option<bool>,
    pub buttons: Option<Vec<u8>>,
    pub axes: Option<Vec<Number>>,
    pub frame: Option<InputFrame>,
    pub pitch: Option<Number>,
    pub turn_rate: Option<Number>,
    pub root_velocity: Option<Vector>,

    pub yaw: Option<Number>,
    pub turn: Option<Number>,
    pub root_motion: Option<Vector>,

    #[serde(rename = "config", skip_serializing)]
    pub _config: Option<IgnoredAny>,
    pub game_config: Option<toml::Value>,
    pub game_state: Option<GameState>,
    pub state: Option<SavedState>,
    pub teleport: Option<Vector>,
    pub up: Option<Vector>,
    pub server_velocity: Option<Vector>,
    pub server_impulse: Option<Vector>,
    pub parent: Option<String>,
    pub speed_scale: Option<Number>,
    pub gravity_scale: Option<Number>,
    pub capsule_scale: Option<Exactly<Number, 2>>,
    pub cancel_moves: Option<u8>,
    #[serde(skip_serializing)]
    pub add_move: Option<MoveKeys>,
}

impl CueKeys {
    /// The tick on which it takes effect.
    pub fn due(&self, timeline: &Timeline) -> Result<u64> {
        let due = match (self.time, self.tick) {
            (Some(time), None) => timeline.tick_from(checked_time("time", time.0)?),
            (None, Some(tick)) => tick,
            (None, None) => return Err(Error::new("the key `time` is missing")),
            _ => return Err(Error::at_key("tick", "an input has a `time` or a `tick`, not both")),
        };
        Ok(due.max(timeline.first + 1))
    }

    fn named_buttons(&mut self) -> [(Button, &mut Option<bool>); 7] {
        [
            (Button::JUMP, &mut self.jump),
            (Button::SPRINT, &mut self.sprint),
            (Button::CROUCH, &mut self.crouch),
            (Button::SLIDE, &mut self.slide),
            (Button::DASH, &mut self.dash),
            (Button::FLY, &mut self.fly),
            (Button::DROP, &mut self.drop),
        ]
    }

    /// The keys that turn the input `before` into `input`, as far as keys can.
    pub fn between(before: Input, input: Input) -> Self {
        let game_buttons = |input: Input| -> Vec<u8> {
            (0..GAME_BUTTONS).filter(|number| input.buttons() & FIRST_GAME_BUTTON << number != 0).collect()
        };
        let axes = |input: Input| (0..Input::AXES).map(|axis| short(input.axis(axis))).collect::<Vec<_>>();
        let shortened = Exactly(input.movement().to_array().map(short));
        let movement = if input.moving(shortened) == input { shortened } else { input.movement().into() };
        let mut keys = Self {
            movement: (input.movement() != before.movement()).then_some(movement),
            buttons: Some(game_buttons(input)).filter(|held| *held != game_buttons(before)),
            axes: Some(axes(input)).filter(|values| *values != axes(before)),
            frame: Some(input.frame()).filter(|&frame| frame != before.frame()),
            pitch: (input.pitch() != before.pitch()).then(|| short(input.pitch())),
            yaw: input.yaw().map(short),
            turn: (input.turn() != 0.0).then(|| short(input.turn())),
            root_motion: input.root_motion().map(Into::into),
            ..Self::default()
        };
        for (button, key) in keys.named_buttons() {
            *key = Some(input.is_held(button)).filter(|&is_held| is_held != before.is_held(button));
        }
        keys
    }
}

/// Five decimals, which is finer than an input's steps for sticks and angles.
fn short(value: f64) -> Number {
    Number(libm::round(value * 1e5) / 1e5)
}

/// The input as the entries so far leave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Held {
    /// For the tick of the last entry.
    input: Input,
    /// What `turn_rate` and `root_velocity` give each tick.
    turn: f64,
    root_motion: Option<DVec3>,
    /// What `turn` and `root_motion` give once.
    extra_turn: f64,
    extra_root_motion: Option<DVec3>,
}

impl Held {
    /// The input of the tick that the last entry took effect on.
    pub fn input(&self) -> Input {
        let input = self.input.turning(self.turn + self.extra_turn);
        let root_motion = self.root_motion.into_iter().chain(self.extra_root_motion).reduce(|sum, part| sum + part);
        root_motion.map_or(input, |displacement| input.with_root_motion(displacement))
    }

    /// Without what happens only once.
    pub fn later(self) -> Self {
        Self { input: self.input.repeated(), extra_turn: 0.0, extra_root_motion: None, ..self }
    }

    pub fn apply(&mut self, keys: &mut CueKeys, tick_rate: f64) -> Result<()> {
        let mut input = self.input;
        for (button, key) in keys.named_buttons() {
            input = key.map_or(input, |is_held| input.holding(button, is_held));
        }
        if let Some(numbers) = &keys.buttons {
            if let Some(number) = numbers.iter().find(|&&number| number >= GAME_BUTTONS) {
                return Err(Error::at_key("buttons", format!("`buttons` has {number}, but they go from 0 to 15")));
            }
            let own = input.buttons() & (FIRST_GAME_BUTTON - 1);
            input = input.with_buttons(numbers.iter().fold(own, |bits, number| bits | FIRST_GAME_BUTTON << number));
        }
        if let Some(values) = &keys.axes {
            crate::limits::check(values.len() as u64, Input::AXES as u64, "`axes`")
                .map_err(|error| error.under("axes"))?;
            let value = |axis: usize| values.get(axis).map_or(0.0, |value| value.0);
            input = (0..Input::AXES).fold(input, |input, axis| input.with_axis(axis, value(axis)));
        }
        input = keys.movement.map_or(input, |direction| input.moving(direction));
        input = keys.frame.map_or(input, |frame| input.in_frame(frame));
        input = keys.pitch.map_or(input, |pitch| input.aiming(pitch.0));
        self.input = keys.yaw.map_or(input, |yaw| input.facing(yaw.0));
        self.turn = keys.turn_rate.map_or(self.turn, |rate| rate.0 / tick_rate);
        self.extra_turn += keys.turn.map_or(0.0, |degrees| degrees.0);
        if let Some(velocity) = keys.root_velocity.map(DVec3::from) {
            self.root_motion = (velocity != DVec3::ZERO).then(|| velocity / tick_rate);
        }
        if let Some(displacement) = keys.root_motion {
            *self.extra_root_motion.get_or_insert_default() += DVec3::from(displacement);
        }
        Ok(())
    }
}
