//! What input does in every mode: presses, facing, the jump's buffer and release, and the stance.

use glam::{DQuat, DVec3};

use crate::data::{BaseKind, Button, Input, InputFrame, Timer};
use crate::geometry::math;
use crate::modes::{Context, Game, Role, Stance, Traits};
use crate::motor::Motor;

/// The seconds for which one-way bodies stay open after drop is let go, so that a tap gets the feet below the top.
const DROP_TIME: f64 = 0.1;

#[inline]
pub(super) fn read<G: Game>(context: &mut Context<'_, G>, input: Input) {
    let (dt, jump) = (context.motor.dt(), &context.config.jump);
    context.motor.adjust_up();
    context.motor.adjust_radius();
    let movement = aim(&mut context.motor, &input);
    context.movement = context.motor.in_plane(movement);
    let is_on_wall = matches!(context.role, Some(Role::WallRun | Role::WallSlide));
    let state = context.motor.state_mut();
    let before = std::mem::replace(&mut state.buttons, input.buttons());
    (context.input, context.pressed, context.released) = (input, input.buttons() & !before, before & !input.buttons());
    state.waiting = (state.waiting | context.pressed) & input.buttons();
    state.timers.run_down(dt);
    if state.is_grounded() || !is_on_wall && state.base.is_some_and(|base| base.kind == BaseKind::Held) {
        state.wall_jump = None;
    }
    if context.pressed & Button::JUMP.bit() != 0 {
        state.timers.set(Timer::JumpBuffer, jump.buffer_time);
    }
    if state.is_jump_held && !input.is_held(Button::JUMP) {
        state.velocity -= state.up * (state.velocity.dot(state.up).max(0.0) * (1.0 - jump.release_scale));
        state.is_jump_held = false;
    }
}

/// Turns the facing, and gives the move input in the world's axes.
#[inline]
fn aim(motor: &mut Motor<'_>, input: &Input) -> DVec3 {
    let (up, facing) = (motor.up(), &motor.config().facing);
    let frame = if input.frame() == InputFrame::Base { base_axes(motor) } else { None };
    if let Some(yaw) = input.yaw() {
        let forward = math::yaw_to_forward(yaw, up);
        motor.face(frame.map_or(forward, |frame| frame * forward));
    }
    if input.turn() != 0.0 {
        motor.state_mut().turn_facing(math::turn(up, input.turn()));
    }
    let movement = input.movement().clamp_length_max(1.0);
    let movement = match input.frame() {
        InputFrame::Facing => from_facing(motor, movement),
        _ => frame.map_or(movement, |frame| frame * movement),
    };
    if facing.follows_movement
        && input.frame() != InputFrame::Facing
        && let Some(wanted) = math::across(movement, up).try_normalize()
    {
        let (forward, most) = (motor.state().forward(), facing.turn_rate * motor.dt());
        let angle = math::angle_about(up, forward, wanted);
        motor.face(if angle.abs() <= most { wanted } else { math::turn(up, most.copysign(angle)) * forward });
    }
    movement
}

/// The turn of the base about the up axis. A ladder's or a wall's axes point any way, so taking hold keeps the last.
fn base_axes(motor: &mut Motor<'_>) -> Option<DQuat> {
    let base = motor.state().base?;
    if base.kind != BaseKind::Held {
        motor.state_mut().input_base = base.body;
    }
    let view = motor.body(motor.state().input_base).or_else(|| motor.body(motor.body(base.body)?.body.parent()?))?;
    Some(math::twist(view.end.rotation, motor.up()))
}

/// From the character's axes, in which -Z is forward and Y is up, to the world's.
pub(super) fn from_facing(motor: &Motor<'_>, local: DVec3) -> DVec3 {
    let (forward, up) = (motor.state().forward(), motor.up());
    forward.cross(up) * local.x + up * local.y - forward * local.z
}

#[inline]
pub(super) fn take_stance<G: Game>(context: &mut Context<'_, G>, traits: Traits) {
    // This comes after the game's hook, which may veto it.
    if context.input.is_held(Button::DROP) {
        context.motor.timers_mut().set(Timer::DropThrough, DROP_TIME);
    }
    let is_toggled_here = matches!(traits.stance, Stance::Free | Stance::Crouched) && context.toggles_crouch();
    if is_toggled_here && context.consume(Button::CROUCH) {
        context.set_crouch_toggle(!context.wants_crouch());
    }
    let (wants_crouch, crouch_in_air, motor) =
        (context.wants_crouch(), context.config.crouch_in_air, &mut context.motor);
    let may_crouch = traits.is_grounded || crouch_in_air || motor.state().is_crouched();
    let height = match traits.stance {
        Stance::Free if wants_crouch && may_crouch => motor.crouch_height(),
        Stance::CrouchedWhileHeld if context.input.is_held(Button::CROUCH) => motor.crouch_height(),
        Stance::Free | Stance::Standing | Stance::CrouchedWhileHeld => motor.standing_height(),
        Stance::Crouched => motor.crouch_height(),
        Stance::Height(height) => motor.scaled_height(if height > 0.0 { height.min(1000.0) } else { 0.0 }),
    };
    motor.adjust_height(height, crouch_in_air && !traits.is_grounded && traits.stance == Stance::Free);
}
