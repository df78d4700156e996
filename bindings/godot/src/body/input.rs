//! The controls of the built-in modes.

use godot::prelude::*;
use surefoot::{Button, Error, Input, InputFrame};

use super::SurefootBody3D;
use crate::convert::dvec;

pub(super) const FRAMES: [InputFrame; 3] = [InputFrame::World, InputFrame::Base, InputFrame::Facing];

#[godot_api(secondary)]
impl SurefootBody3D {
    /// Jumps, mantles, and rises in water and in flight.
    #[constant]
    const BUTTON_JUMP: u32 = Button::JUMP.bit();
    /// Raises the top speed.
    #[constant]
    const BUTTON_SPRINT: u32 = Button::SPRINT.bit();
    /// Crouches, lies down, and sinks in water and in flight.
    #[constant]
    const BUTTON_CROUCH: u32 = Button::CROUCH.bit();
    /// Slides.
    #[constant]
    const BUTTON_SLIDE: u32 = Button::SLIDE.bit();
    /// Dashes.
    #[constant]
    const BUTTON_DASH: u32 = Button::DASH.bit();
    /// Starts and ends flight.
    #[constant]
    const BUTTON_FLY: u32 = Button::FLY.bit();
    /// Falls through one-way floors.
    #[constant]
    const BUTTON_DROP: u32 = Button::DROP.bit();
    /// The first of the game's own 16 buttons, which reach the server with the rest. Shift it left for the others.
    #[constant]
    const BUTTON_CUSTOM: u32 = Button::custom::<0>().bit();
    /// `move_input` is in the world's axes.
    #[constant]
    const FRAME_WORLD: u32 = 0;
    /// It is in the axes of the platform, or of the world if there is none.
    #[constant]
    const FRAME_PLATFORM: u32 = 1;
    /// It is in the body's axes: -Z is forward.
    #[constant]
    const FRAME_FACING: u32 = 2;

    /// Holds one of the `BUTTON_` constants, or lets it go.
    #[func]
    fn set_button(&self, button: i64, held: bool) {
        let buttons = self.get_input_buttons();
        self.set_input_buttons(if held { buttons | button } else { buttons & !button });
    }

    /// Turns left by an angle in radians, on the next tick. A view shows it at once, so it suits a mouse.
    #[func]
    fn turn(&self, angle: f64) {
        self.edit_input("the angle", angle.is_finite(), |input| input.turning(angle.to_degrees()));
    }

    /// Moves by an animation's displacement on the next tick, in the body's axes, in place of the mode's own move.
    #[func]
    fn add_root_motion(&self, motion: Vector3) {
        self.edit_input("the root motion", motion.is_finite(), |input| input.with_root_motion(dvec(motion)));
    }
}

impl SurefootBody3D {
    pub(super) fn edit_input(&self, what: &'static str, is_finite: bool, edit: impl FnOnce(Input) -> Input) {
        self.change(|actor| {
            is_finite.then(|| actor.edit_input(edit)).ok_or_else(|| Error::invalid(what, "is not finite"))
        });
    }
}
