//! What a mode can ask of its context: presses, the move input, speeds and jumps.

use glam::DVec3;

use super::{Context, Game, Mode, Role};
use crate::config::SlideTrigger;
use crate::data::{Button, Event, Input, Timer};
use crate::geometry::math;
use crate::motor::Motor;
use crate::tolerances::LEAST_GROUND_COSINE;

/// A jump rises faster than the ground under it by at least this share of `jump.speed`.
const CLEAR_OF_RAMP: f64 = 0.25;

impl<'a, G: Game> Context<'a, G> {
    #[inline]
    pub(crate) fn new(motor: Motor<'a>, game_config: &'a G::Config, data: &'a mut G::Data) -> Self {
        let (input, config) = (Input::default(), motor.config());
        Self {
            motor,
            input,
            config,
            game_config,
            data,
            pressed: 0,
            released: 0,
            movement: DVec3::ZERO,
            mode_name: "",
            role: None,
        }
    }

    #[inline]
    pub(crate) fn set_active(&mut self, mode: &G::Mode) {
        (self.mode_name, self.role) = (mode.name(), mode.traits().role);
    }

    /// The name of the active mode. During [`enter`](super::Mode::enter), that of the one before.
    #[inline]
    pub fn mode_name(&self) -> &'static str {
        self.mode_name
    }

    /// The role of the active mode, if it has one. During [`enter`](super::Mode::enter), that of the one before.
    #[inline]
    pub fn role(&self) -> Option<Role> {
        self.role.or_else(|| Role::of_name(self.mode_name))
    }

    /// Whether a button went down on this tick and has not been [consumed](Self::consume).
    #[inline]
    pub fn is_pressed(&self, button: Button) -> bool {
        self.pressed & button.bit() != 0
    }

    /// Whether a button has been held since a press that has not been [consumed](Self::consume). A mode that starts on
    /// this starts as soon as it can: after a landing, a cooldown or another mode.
    #[inline]
    pub fn is_waiting(&self, button: Button) -> bool {
        self.motor.state().waiting & self.input.buttons() & button.bit() != 0
    }

    /// Whether a button came up on this tick.
    #[inline]
    pub fn is_released(&self, button: Button) -> bool {
        self.released & button.bit() != 0
    }

    /// Uses up a press, so that nothing later in the tick acts on it, and says whether there was one. For jump, a
    /// buffered press counts.
    #[inline]
    pub fn consume(&mut self, button: Button) -> bool {
        let mut was_pressed = self.is_pressed(button);
        self.pressed &= !button.bit();
        self.motor.state_mut().waiting &= !button.bit();
        if button == Button::JUMP && self.motor.state().timers().is_running(Timer::JumpBuffer) {
            self.motor.timers_mut().set(Timer::JumpBuffer, 0.0);
            was_pressed = true;
        }
        was_pressed
    }

    /// Refuses a button: for the rest of this tick it is not held, and its press is dropped, even one that is buffered
    /// or waiting. Call it from [`Game::tick`], for stamina, a stun or an ability that is not unlocked.
    pub fn veto(&mut self, button: Button) {
        self.consume(button);
        self.input = self.input.holding(button, false);
    }

    /// The move input in the world's axes, across the up axis, up to 1 long.
    #[inline]
    pub fn wish(&self) -> DVec3 {
        math::across(self.movement, self.motor.up())
    }

    /// The move input for swimming and flying, up to 1 long: its forward part follows the aim's pitch, jump rises and
    /// crouch sinks.
    pub fn free_wish(&self) -> DVec3 {
        let (up, forward) = (self.motor.up(), self.motor.state().forward());
        let (sin, cos) = math::sin_cos(self.input.pitch());
        let rise = f64::from(i8::from(self.input.is_held(Button::JUMP)) - i8::from(self.input.is_held(Button::CROUCH)));
        (self.movement + (forward * (cos - 1.0) + up * sin) * self.movement.dot(forward) + up * rise)
            .clamp_length_max(1.0)
    }

    /// The top speed on foot for the present stance and input, in m/s, with the game's scale.
    #[inline]
    pub fn top_speed(&self) -> f64 {
        let state = self.motor.state();
        if state.is_crouched() { self.config.walk.crouch_speed * state.speed_scale() } else { self.upright_speed() }
    }

    /// The walking or sprinting speed, whichever the input asks for, in m/s, with the game's scale.
    #[inline]
    pub fn upright_speed(&self) -> f64 {
        let walk = &self.config.walk;
        self.motor.state().speed_scale()
            * if self.input.is_held(Button::SPRINT) { walk.sprint_speed } else { walk.speed }
    }

    /// Whether the input asks for a crouch, held or toggled, or for a slide that has left the ground.
    #[inline]
    pub fn wants_crouch(&self) -> bool {
        let state = self.motor.state();
        state.timers().is_running(Timer::SlideResume) && self.input.is_held(Button::SLIDE)
            || if self.toggles_crouch() { state.is_crouch_toggled } else { self.input.is_held(Button::CROUCH) }
    }

    /// Sets a toggled crouch, as a press would. It does nothing when crouch is held rather than toggled.
    pub fn set_crouch_toggle(&mut self, is_crouched: bool) {
        self.motor.state_mut().is_crouch_toggled = is_crouched && self.toggles_crouch();
    }

    /// Jumps if that is asked for and allowed: from the ground, in coyote time, or as an air jump.
    #[inline]
    pub fn try_jump(&mut self) -> bool {
        let (state, jump) = (self.motor.state(), &self.config.jump);
        if !self.is_pressed(Button::JUMP) && !state.timers().is_running(Timer::JumpBuffer) || jump.speed == 0.0 {
            return false;
        }
        let has_ground = state.is_grounded() || state.timers().is_running(Timer::Coyote);
        let has_air_jump = self.is_pressed(Button::JUMP) && state.air_jumps < jump.air_jumps;
        if !has_ground && !has_air_jump {
            return false;
        }
        let (up, level) = (state.up(), math::across(state.velocity, state.up()));
        let rise = match self.motor.ramp_normal() {
            // Running up a steep ramp or stairs rises faster than a jump, which would land at once.
            Some(ramp) => CLEAR_OF_RAMP * jump.speed - level.dot(ramp) / ramp.dot(up).max(LEAST_GROUND_COSINE),
            None => self.motor.velocity().dot(up),
        };
        let velocity = level + up * jump.speed.max(rise);
        self.motor.state_mut().air_jumps += u8::from(!has_ground);
        self.jump(velocity);
        true
    }

    /// Jumps with this velocity of the character's own, whether or not that is allowed, and uses up the press.
    pub fn jump(&mut self, velocity: DVec3) {
        self.consume(Button::JUMP);
        self.motor.leave_ground();
        self.motor.set_velocity(velocity);
        self.motor.timers_mut().set(Timer::Coyote, 0.0);
        self.motor.state_mut().is_jump_held = true;
        self.motor.emit(Event::Jumped);
    }

    #[inline]
    pub(crate) fn toggles_crouch(&self) -> bool {
        let slide = &self.config.slide;
        self.config.crouch_toggle || slide.enabled && slide.trigger == SlideTrigger::SecondCrouch
    }
}
