//! From frames to ticks.

use glam::DVec3;

use super::Input;

/// Turns input sampled every frame into one input a tick, without losing a tap made between two ticks.
///
/// ```
/// use surefoot::{Button, Input, InputLatch};
///
/// let mut latch = InputLatch::default();
/// latch.record(Input::default().jumping(true));
/// latch.record(Input::default());
/// assert!(latch.take().is_held(Button::JUMP));
/// assert!(!latch.take().is_held(Button::JUMP));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InputLatch {
    latest: Input,
    /// The buttons of the last tick.
    taken: u32,
    pressed: u32,
    released: u32,
    yaw: Option<f64>,
    turn: f64,
    root_motion: Option<DVec3>,
}

impl InputLatch {
    /// Notes one frame's input. Turns and root motion add up until the next tick.
    pub fn record(&mut self, input: Input) {
        self.pressed |= input.buttons() & !self.latest.buttons();
        self.released |= self.latest.buttons() & !input.buttons();
        if input.yaw().is_some() {
            (self.yaw, self.turn) = (input.yaw(), 0.0);
        }
        self.turn += input.turn();
        if let Some(more) = input.root_motion() {
            self.root_motion = Some(self.root_motion.unwrap_or_default() + more);
        }
        self.latest = input;
    }

    /// The degrees turned since the last tick. A camera adds them, to answer the mouse on every frame.
    pub fn pending_turn(&self) -> f64 {
        self.turn
    }

    /// The input for the next tick. A button that was let go and pressed again is up for one tick, then down.
    pub fn take(&mut self) -> Input {
        let lifted = self.taken & self.released;
        self.taken = (self.latest.buttons() | self.pressed) & !lifted;
        (self.pressed, self.released) = (self.pressed & lifted, self.taken & !self.latest.buttons());
        let input = self.latest.repeated().with_buttons(self.taken).turning(std::mem::take(&mut self.turn));
        let input = self.yaw.take().map_or(input, |yaw| input.facing(yaw));
        self.root_motion.take().map_or(input, |displacement| input.with_root_motion(displacement))
    }
}
