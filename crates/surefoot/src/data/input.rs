//! What a player or a bot asks for in one tick.

use glam::DVec3;
use serde::{Deserialize, Serialize};

const STICK: f64 = i16::MAX as f64;
const STEPS_PER_DEGREE: f64 = 65536.0 / 360.0;
const STEPS_PER_METRE: f64 = (1 << 20) as f64;
const MOST_ROOT_MOTION: f64 = 16.0;

/// One of 32 buttons. Sixteen are kept for Surefoot and sixteen are a game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Button(u8);

impl Button {
    /// Jumps, mantles, and rises in water and in flight.
    pub const JUMP: Self = Self(0);
    /// Raises the top speed.
    pub const SPRINT: Self = Self(1);
    /// Crouches, lies down, and sinks in water and in flight.
    pub const CROUCH: Self = Self(2);
    /// Slides.
    pub const SLIDE: Self = Self(3);
    /// Dashes.
    pub const DASH: Self = Self(4);
    /// Starts and ends flight.
    pub const FLY: Self = Self(5);
    /// Falls through [one-way](crate::Body::one_way) bodies.
    pub const DROP: Self = Self(6);

    /// A game's own button, numbered from 0 to 15. Any other number fails to compile.
    ///
    /// ```
    /// const GRAPPLE: surefoot::Button = surefoot::Button::custom::<0>();
    /// ```
    pub const fn custom<const NUMBER: u8>() -> Self {
        const { assert!(NUMBER < 16, "a game's buttons are numbered from 0 to 15") };
        Self(16 + NUMBER)
    }

    /// Its bit in [`Input::buttons`].
    pub const fn bit(self) -> u32 {
        1 << self.0
    }
}

/// The axes that an input's move and yaw are given in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InputFrame {
    /// The world's.
    #[default]
    World,
    /// The base's, or the world's when there is none. A walk across a ship then means the same on a client that
    /// guessed the ship's heading wrongly. On a ladder, a wall or a ledge, and in water, they are those of the last floor.
    Base,
    /// For the move, the character's: -Z is forward, X is right and Y is up. Yaw is the world's.
    Facing,
}

/// What a character is asked to do for one tick.
///
/// Every value is rounded as it is set, so that a client and a server see the same bits, and setting a value that was
/// read changes nothing. A value that is not finite counts as none. Buttons are held states: the character works out
/// presses itself. Its serde form is for packets between builds of one release; to store inputs, write a scenario.
///
/// ```
/// let input = surefoot::Input::default().moving([1.0, 0.0, 0.0]).sprinting(true).facing(-90.0);
/// assert_eq!(input.yaw(), Some(-90.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use]
pub struct Input {
    movement: [i16; 3],
    buttons: u32,
    frame: InputFrame,
    yaw: Option<i16>,
    turn: i16,
    pitch: i16,
    root_motion: Option<[i32; 3]>,
    axes: [i16; Self::AXES],
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

fn angle_steps(degrees: f64) -> i16 {
    libm::round(libm::remainder(degrees, 360.0) * STEPS_PER_DEGREE) as i32 as i16
}

fn stick_steps(share: f64) -> i16 {
    let steps = share.clamp(-1.0, 1.0) * STICK;
    (steps + 0.5_f64.copysign(steps)) as i16
}

impl Input {
    /// How many axes a game has for its own use.
    pub const AXES: usize = 8;

    /// Moves along `direction`. Its length, up to 1, is how far the stick is pushed.
    #[inline]
    pub fn moving(mut self, direction: impl Into<DVec3>) -> Self {
        let direction: DVec3 = direction.into();
        let direction = if direction.is_finite() { direction } else { DVec3::ZERO };
        // Rounding can leave a full push a little longer than 1, and such a value must survive being set again.
        let is_long = direction.length_squared() > 1.0001;
        let direction = if is_long { (direction / direction.abs().max_element()).normalize() } else { direction };
        self.movement = direction.to_array().map(stick_steps);
        self
    }

    /// Holds a button or lets it go.
    #[inline]
    pub fn holding(self, button: Button, is_held: bool) -> Self {
        self.with_buttons(if is_held { self.buttons | button.bit() } else { self.buttons & !button.bit() })
    }

    /// Holds [`Button::JUMP`] or lets it go.
    pub fn jumping(self, is_held: bool) -> Self {
        self.holding(Button::JUMP, is_held)
    }

    /// Holds [`Button::SPRINT`] or lets it go.
    pub fn sprinting(self, is_held: bool) -> Self {
        self.holding(Button::SPRINT, is_held)
    }

    /// Holds [`Button::CROUCH`] or lets it go.
    pub fn crouching(self, is_held: bool) -> Self {
        self.holding(Button::CROUCH, is_held)
    }

    /// Holds [`Button::SLIDE`] or lets it go.
    pub fn sliding(self, is_held: bool) -> Self {
        self.holding(Button::SLIDE, is_held)
    }

    /// Holds exactly the buttons whose [bits](Button::bit) are set.
    #[inline]
    pub fn with_buttons(self, buttons: u32) -> Self {
        Self { buttons, ..self }
    }

    /// Sets the facing, once, in degrees: 0 looks along -Z and 90 along -X.
    pub fn facing(self, yaw: f64) -> Self {
        Self { yaw: finite(yaw).map(angle_steps), ..self }
    }

    /// Turns the facing left, once, by up to 180° either way. Unlike [`facing`](Self::facing), this adds to a base's
    /// turn, so it suits a mouse.
    pub fn turning(self, degrees: f64) -> Self {
        Self { turn: finite(degrees).map_or(0, angle_steps), ..self }
    }

    /// Aims up or down, from -90° to 90°. Swimming and flying follow it, and a game's modes may.
    pub fn aiming(self, pitch: f64) -> Self {
        Self { pitch: finite(pitch).map_or(0, |pitch| angle_steps(pitch.clamp(-90.0, 90.0))), ..self }
    }

    /// Says which axes the move and the yaw are in.
    pub fn in_frame(self, frame: InputFrame) -> Self {
        Self { frame, ..self }
    }

    /// Moves, once, as an animation says, in place of the mode's own move. The displacement is in the character's
    /// axes (-Z is forward), up to 16 m along each. With no vertical part, the character keeps to the ground or falls.
    pub fn with_root_motion(self, displacement: impl Into<DVec3>) -> Self {
        let displacement: DVec3 = displacement.into();
        let steps =
            |metres: f64| libm::round(metres.clamp(-MOST_ROOT_MOTION, MOST_ROOT_MOTION) * STEPS_PER_METRE) as i32;
        Self { root_motion: displacement.is_finite().then(|| displacement.to_array().map(steps)), ..self }
    }

    /// Sets one of the game's own axes, from -1 to 1. An index past [`AXES`](Self::AXES) is ignored.
    pub fn with_axis(mut self, index: usize, value: f64) -> Self {
        if let Some(axis) = self.axes.get_mut(index) {
            *axis = finite(value).map_or(0, stick_steps);
        }
        self
    }

    /// What stands in for the next input when that is late: the same, without what happens only once.
    pub fn repeated(self) -> Self {
        Self { yaw: None, turn: 0, root_motion: None, ..self }
    }

    /// The move, in the input's [frame](Self::frame). Rounding may leave it 0.005% longer than 1.
    #[inline]
    pub fn movement(&self) -> DVec3 {
        DVec3::from(self.movement.map(f64::from)) / STICK
    }

    /// Whether a button is held.
    #[inline]
    pub fn is_held(&self, button: Button) -> bool {
        self.buttons & button.bit() != 0
    }

    /// The [bits](Button::bit) of the held buttons.
    #[inline]
    pub fn buttons(&self) -> u32 {
        self.buttons
    }

    /// The facing to set, from -180° to 180°.
    #[inline]
    pub fn yaw(&self) -> Option<f64> {
        self.yaw.map(degrees)
    }

    /// The turn to the left, in degrees.
    #[inline]
    pub fn turn(&self) -> f64 {
        degrees(self.turn)
    }

    /// The aim above the horizon, in degrees.
    #[inline]
    pub fn pitch(&self) -> f64 {
        degrees(self.pitch).clamp(-90.0, 90.0)
    }

    /// The axes that the move and the yaw are in.
    #[inline]
    pub fn frame(&self) -> InputFrame {
        self.frame
    }

    /// The animation's displacement in the character's axes, in metres.
    #[inline]
    pub fn root_motion(&self) -> Option<DVec3> {
        let metres = |steps: i32| (f64::from(steps) / STEPS_PER_METRE).clamp(-MOST_ROOT_MOTION, MOST_ROOT_MOTION);
        self.root_motion.map(|steps| steps.map(metres).into())
    }

    /// One of the game's own axes, from -1 to 1, or 0 if there is no such axis.
    pub fn axis(&self, index: usize) -> f64 {
        self.axes.get(index).map_or(0.0, |&steps| (f64::from(steps) / STICK).max(-1.0))
    }
}

#[inline]
fn degrees(steps: i16) -> f64 {
    f64::from(steps) * (360.0 / 65536.0)
}
