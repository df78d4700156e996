//! Input

use surefoot as sf;

use crate::edge::{Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, object};
use crate::errors::{Status, call, unknown};
use crate::values::{Vec3, finite};

/// A set of buttons.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Button(pub(crate) u32);

impl Button {
    /// Jumps, mantles, and rises in water and in flight.
    pub const JUMP: Self = Self(1 << 0);
    /// Raises the top speed.
    pub const SPRINT: Self = Self(1 << 1);
    /// Crouches, lies down, and sinks in water and in flight.
    pub const CROUCH: Self = Self(1 << 2);
    /// Slides.
    pub const SLIDE: Self = Self(1 << 3);
    /// Dashes.
    pub const DASH: Self = Self(1 << 4);
    /// Starts and ends flight.
    pub const FLY: Self = Self(1 << 5);
    /// Falls through one-way bodies.
    pub const DROP: Self = Self(1 << 6);
    /// The first of the game's own 16 buttons. Shift it left for the others.
    pub const GAME: Self = Self(1 << 16);
}

/// The axes that an input's move and yaw are in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Frame(u32);

impl Frame {
    /// The world's.
    pub const WORLD: Self = Self(0);
    /// The base's, or the world's when there is none.
    pub const BASE: Self = Self(1);
    /// For the move, the character's: -Z is forward and X is right. The yaw is the world's.
    pub const FACING: Self = Self(2);
}

/// What a character is asked to do for one tick. Values are rounded as they are read, so that every machine agrees.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Input {
    size: u32,
    /// The buttons that are held. The character works out presses itself.
    pub buttons: Button,
    /// The direction to move in. Its length, up to 1, is how far the stick is pushed.
    pub movement: Vec3,
    /// With `has_yaw`, the facing to take: 0 looks along -Z, and 90 along -X.
    pub yaw: f64,
    /// Degrees to turn left by. Unlike `yaw` this adds to a base's turn, so it suits a mouse.
    pub turn: f64,
    /// The aim above the horizon, from -90 to 90 degrees.
    pub pitch: f64,
    /// With `has_root_motion`, an animation's displacement in the character's axes, in place of the mode's move.
    pub root_motion: Vec3,
    /// The game's own axes, each from -1 to 1.
    pub axes: [f64; 8],
    /// The axes that `movement` and `yaw` are in.
    pub frame: Frame,
    /// Whether `yaw` counts.
    pub has_yaw: Flag,
    /// Whether `root_motion` counts.
    pub has_root_motion: Flag,
}

impl Grows for Input {}

/// Turns input that is sampled every frame into one input a tick, without losing a tap between two ticks.
pub type Latch = Handle<sf::InputLatch>;
object!(sf::InputLatch, "sf_latch", 5);

/// Creates a latch.
#[unsafe(no_mangle)]
pub extern "C" fn sf_latch_create(latch: Out<Latch>) -> Status {
    call(|| latch.fill("latch", || Latch::new(sf::InputLatch::default())))
}

/// Destroys the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_latch_destroy(latch: Latch) -> Status {
    call(|| latch.destroy())
}

/// Notes one frame's input. Turns and root motion add up until the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_latch_record(latch: Latch, input: SizedIn<Input>) -> Status {
    call(|| {
        latch.write()?.record(read(input)?);
        Ok(())
    })
}

/// Gets the degrees turned since the last tick. A camera adds them, to answer the mouse on every frame.
#[unsafe(no_mangle)]
pub extern "C" fn sf_latch_get_pending_turn(latch: Latch, degrees: Out<f64>) -> Status {
    call(|| degrees.fill("degrees", || Ok(latch.read()?.pending_turn())))
}

/// Takes the input for the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_latch_take(latch: Latch, input: SizedOut<Input>) -> Status {
    call(|| input.fill("input", || Ok(latch.write()?.take().into())))
}

#[inline]
pub(crate) fn read(input: SizedIn<Input>) -> Result<sf::Input> {
    input.read("input")?.checked()
}

impl Input {
    /// What is at its default is skipped, since rounding it would cost a twentieth of a tick.
    #[inline]
    pub(crate) fn checked(&self) -> Result<sf::Input> {
        let frame = match self.frame {
            Frame::WORLD => sf::InputFrame::World,
            Frame::BASE => sf::InputFrame::Base,
            Frame::FACING => sf::InputFrame::Facing,
            Frame(number) => return Err(unknown("frame", number)),
        };
        let mut input = sf::Input::default().moving(self.movement.finite("movement")?);
        input = input.with_buttons(self.buttons.0).in_frame(frame);
        if self.has_yaw.get() {
            input = input.facing(finite("yaw", self.yaw)?);
        }
        if self.turn != 0.0 {
            input = input.turning(finite("turn", self.turn)?);
        }
        if self.pitch != 0.0 {
            input = input.aiming(finite("pitch", self.pitch)?);
        }
        if self.has_root_motion.get() {
            input = input.with_root_motion(self.root_motion.finite("root_motion")?);
        }
        if self.axes.iter().fold(0, |bits, axis| bits | axis.to_bits()) != 0 {
            for (index, &axis) in self.axes.iter().enumerate() {
                input = input.with_axis(index, finite("axes", axis)?);
            }
        }
        Ok(input)
    }
}

impl From<sf::Input> for Input {
    fn from(input: sf::Input) -> Self {
        Self {
            size: 0,
            buttons: Button(input.buttons()),
            movement: input.movement().into(),
            yaw: input.yaw().unwrap_or_default(),
            turn: input.turn(),
            pitch: input.pitch(),
            root_motion: input.root_motion().unwrap_or_default().into(),
            axes: std::array::from_fn(|index| input.axis(index)),
            frame: match input.frame() {
                sf::InputFrame::Base => Frame::BASE,
                sf::InputFrame::Facing => Frame::FACING,
                _ => Frame::WORLD,
            },
            has_yaw: input.yaw().is_some().into(),
            has_root_motion: input.root_motion().is_some().into(),
        }
    }
}

impl Button {
    /// The library has no way from a bit to a button, so they are listed.
    const EACH: [sf::Button; 23] = {
        use sf::Button as B;
        macro_rules! with_custom {
            ($($number:literal)+) => {
                [B::JUMP, B::SPRINT, B::CROUCH, B::SLIDE, B::DASH, B::FLY, B::DROP, $(B::custom::<$number>()),+]
            };
        }
        with_custom!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };

    pub(crate) fn those(is_in: impl Fn(sf::Button) -> bool) -> Self {
        Self(Self::EACH.into_iter().filter(|&button| is_in(button)).fold(0, |bits, button| bits | button.bit()))
    }

    pub(crate) fn each(self) -> impl Iterator<Item = sf::Button> {
        Self::EACH.into_iter().filter(move |button| self.0 & button.bit() != 0)
    }
}
