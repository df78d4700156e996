//! Within a mode: the motor

use surefoot as sf;
use surefoot::modes::{self, Next, Or};

use crate::callbacks::{Lent, borrow};
use crate::change::{LayeredMove, read_move};
use crate::character::State;
use crate::custom::Custom;
use crate::edge::{Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, Text, find};
use crate::errors::{Status, ask, call};
use crate::game::Role;
use crate::input::{Button, Input};
use crate::query::Hit;
use crate::values::{NO_ID, Pose, Solid, Tick, Vec3, finite};
use crate::world::pose_during;

/// Moves one character within one callback, and is no use after it. The base has already carried the character, so
/// velocities and displacements here are relative to it. Probes ignore the character and what is attached to it.
pub type Motor = Handle<Lent>;

/// What a mode most often needs, as it is at this point of the tick.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Context {
    size: u32,
    /// The part that the active mode plays.
    pub role: Role,
    /// The tick that is being played.
    pub tick: Tick,
    /// The feet.
    pub position: Vec3,
    /// The character's own velocity, which `sf_motor_set_velocity` sets.
    pub velocity: Vec3,
    /// The unit up axis.
    pub up: Vec3,
    /// The move input in the world's axes, across the up axis, up to 1 long.
    pub wish: Vec3,
    /// The move input for swimming and flying: it follows the aim, jump rises and crouch sinks.
    pub free_wish: Vec3,
    /// Gravity along the down direction, with the game's scale and any updraught.
    pub gravity: f64,
    /// The grip of the ground, or 1 in the air.
    pub grip: f64,
    /// The top speed on foot for the present stance and input.
    pub top_speed: f64,
    /// The buttons that are held.
    pub held: Button,
    /// Those that went down on this tick, and have not been consumed.
    pub pressed: Button,
    /// Those held since a press that has not been consumed. A mode that starts on these starts as soon as it can.
    pub waiting: Button,
    /// Those that came up on this tick.
    pub released: Button,
    /// Whether something supports the character.
    pub is_grounded: Flag,
    /// Whether the input asks for a crouch, held or toggled.
    pub wants_crouch: Flag,
}

impl Grows for Context {}

/// What a move came to.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Moved {
    size: u32,
    /// The last wall or ceiling that deflected it, or SF_NO_ID.
    pub body: u32,
    /// The share of its time that was used. It is below 1 only if a fall landed or a walk lost the ground.
    pub fraction: f64,
    /// Where that wall was touched.
    pub point: Vec3,
    /// The unit direction that the wall pushed in.
    pub normal: Vec3,
    /// Whether anything deflected it.
    pub is_deflected: Flag,
}

impl Grows for Moved {}

/// A velocity at the end of a time step, and the ground covered during it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Motion {
    /// In metres a second.
    pub velocity: Vec3,
    /// In metres.
    pub displacement: Vec3,
}

/// Solves a constant `acceleration` against a `drag` a second exactly, so that the tick rate changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_drag(velocity: Vec3, acceleration: Vec3, drag: f64, dt: f64, motion: Out<Motion>) -> Status {
    model(motion, || {
        let (velocity, acceleration) = (velocity.finite("velocity")?, acceleration.finite("acceleration")?);
        Ok(sf::models::drag(velocity, acceleration, not_negative("drag", drag)?, not_negative("dt", dt)?))
    })
}

/// Moves `velocity` straight toward `target` at `rate` metres a second squared, exactly.
#[unsafe(no_mangle)]
pub extern "C" fn sf_approach(velocity: Vec3, target: Vec3, rate: f64, dt: f64, motion: Out<Motion>) -> Status {
    model(motion, || {
        let (velocity, target) = (velocity.finite("velocity")?, target.finite("target")?);
        Ok(sf::models::approach(velocity, target, not_negative("rate", rate)?, not_negative("dt", dt)?))
    })
}

/// Gets the input and the motion as they are now.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_context(motor: Motor, context: SizedOut<Context>) -> Status {
    act(motor, |lent| context.fill("context", || Ok(Context::of(lent))))
}

/// Gets the character's state as it is now. In `enter`, its mode is the one before.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_state(motor: Motor, state: SizedOut<State>) -> Status {
    act(motor, |lent| state.fill("state", || Ok(State::of(lent.motor.state(), lent.mode_name()))))
}

/// Gets this tick's input, with its aim and the game's own axes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_input(motor: Motor, input: SizedOut<Input>) -> Status {
    act(motor, |lent| input.fill("input", || Ok(lent.input.into())))
}

/// Gets a number from the character's settings.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_setting(motor: Motor, key: Text, value: Out<f64>) -> Status {
    act(motor, |lent| value.fill("value", || crate::config::number(lent.config, key)))
}

/// Uses up the presses of these buttons, so that nothing later acts on them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_consume(motor: Motor, buttons: Button) -> Status {
    set(motor, || Ok(buttons), |lent, buttons| buttons.each().for_each(|button| _ = lent.consume(button)))
}

/// Refuses these buttons for the rest of the tick. Call it from the game's `tick`, for stamina or a stun.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_veto(motor: Motor, buttons: Button) -> Status {
    set(motor, || Ok(buttons), |lent, buttons| buttons.each().for_each(|button| lent.veto(button)))
}

/// Sets a toggled crouch, as a press would. It does nothing where crouch is held.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_set_crouch_toggle(motor: Motor, is_crouched: Flag) -> Status {
    set(motor, || Ok(is_crouched.get()), |lent, is_crouched| lent.set_crouch_toggle(is_crouched))
}

/// Sets the character's own velocity. Moves clip it when they meet something.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_set_velocity(motor: Motor, velocity: Vec3) -> Status {
    set(motor, || velocity.finite("velocity"), |lent, velocity| lent.motor.set_velocity(velocity))
}

/// Moves along the ground, over slopes and steps and along walls. If the ground ends, so does the move.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_walk(motor: Motor, displacement: Vec3, moved: SizedOut<Moved>) -> Status {
    act(motor, |lent| moved.fill("moved", || Ok(lent.motor.walk(displacement.finite("displacement")?).into())))
}

/// Flies for `dt` seconds while the velocity changes evenly to `end_velocity`, and stops on landing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_fall(motor: Motor, end_velocity: Vec3, dt: f64, moved: SizedOut<Moved>) -> Status {
    act(motor, |lent| {
        let (end_velocity, dt) = (end_velocity.finite("end_velocity")?, not_negative("dt", dt)?);
        moved.fill("moved", || Ok(lent.motor.fall(end_velocity, dt).into()))
    })
}

/// Moves, sliding along whatever is in the way. It lets go of the ground, and finds none.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_slide_along(motor: Motor, displacement: Vec3, moved: SizedOut<Moved>) -> Status {
    act(motor, |lent| moved.fill("moved", || Ok(lent.motor.slide_along(displacement.finite("displacement")?).into())))
}

/// Moves as far as is free, and finds what stopped it, or gives SF_NONE. It lets go of the ground.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_safe_move(motor: Motor, displacement: Vec3, hit: SizedOut<Hit>) -> Status {
    probe(motor, hit, |motor| Ok(motor.safe_move(displacement.finite("displacement")?)))
}

/// Moves through anything, in a mode that is intangible.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_pass_through(motor: Motor, displacement: Vec3) -> Status {
    set(motor, || displacement.finite("displacement"), |lent, displacement| lent.motor.pass_through(displacement))
}

/// Lowers the character onto ground within `depth` metres, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_snap_to_floor(motor: Motor, depth: f64) -> Status {
    answer(motor, |lent| Ok(lent.motor.snap_to_floor(not_negative("depth", depth)?)))
}

/// Lets go of the ground, so that the next is a landing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_leave_ground(motor: Motor) -> Status {
    set(motor, || Ok(()), |lent, ()| lent.motor.leave_ground())
}

/// Jumps if that is asked for and allowed, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_try_jump(motor: Motor) -> Status {
    answer(motor, |lent| Ok(lent.try_jump()))
}

/// Jumps with this velocity, whether or not that is allowed, and uses up the press.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_jump(motor: Motor, velocity: Vec3) -> Status {
    set(motor, || velocity.finite("velocity"), |lent, velocity| lent.jump(velocity))
}

/// Gets the ground's unit normal as momentum meets it: on stairs, that of their ramp. In the air it gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_ramp_normal(motor: Motor, normal: Out<Vec3>) -> Status {
    answer(motor, |lent| {
        let place = normal.place("normal")?;
        Ok(lent.motor.ramp_normal().map(|normal| place.set(normal.into())).is_some())
    })
}

/// Finds where the feet would rest if they were lowered by up to `depth` metres from `feet`, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_find_floor(motor: Motor, feet: Vec3, depth: f64, rest: Out<Vec3>) -> Status {
    answer(motor, |lent| {
        let place = rest.place("rest")?;
        let floor = lent.motor.find_floor(feet.finite("feet")?, not_negative("depth", depth)?);
        Ok(floor.map(|floor| place.set(floor.feet.into())).is_some())
    })
}

/// Finds what the character would first touch if it moved, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_sweep(motor: Motor, displacement: Vec3, hit: SizedOut<Hit>) -> Status {
    probe(motor, hit, |motor| Ok(motor.sweep(displacement.finite("displacement")?)))
}

/// Finds the first surface within 4 mm of the line from `origin` to `origin + reach`, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_cast_ray(motor: Motor, origin: Vec3, reach: Vec3, hit: SizedOut<Hit>) -> Status {
    probe(motor, hit, |motor| Ok(motor.cast_ray(origin.finite("origin")?, reach.finite("reach")?)))
}

/// Finds what another solid would first touch, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_cast_solid(motor: Motor, solid: Solid, displacement: Vec3, hit: SizedOut<Hit>) -> Status {
    probe(motor, hit, |motor| Ok(motor.cast_capsule(solid.checked()?, displacement.finite("displacement")?)))
}

/// Finds the nearest surface within `reach` metres that is too steep to walk on, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_find_wall(motor: Motor, reach: f64, hit: SizedOut<Hit>) -> Status {
    probe(motor, hit, |motor| {
        let (up, flattest) = (motor.up(), sf::math::sin_cos(motor.config().max_slope).1);
        Ok(motor.nearest_surface(not_negative("reach", reach)?, |hit| hit.normal.dot(up).abs() < flattest))
    })
}

/// Gives SF_OK if a solid would overlap nothing, and otherwise SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_fits(motor: Motor, solid: Solid) -> Status {
    answer(motor, |lent| Ok(lent.motor.capsule_fits(solid.checked()?)))
}

/// Gets a body's pose a `fraction` of the way through this tick, from 0 to 1. SF_NONE if it is not there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_body_pose(motor: Motor, body: u32, fraction: f64, pose: Out<Pose>) -> Status {
    answer(motor, |lent| pose_during(lent.motor.body(body.into()), fraction, pose))
}

/// Gets the velocity of a body's point, in the same frame as the character's own.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_get_velocity_of(motor: Motor, body: u32, point: Vec3, velocity: Out<Vec3>) -> Status {
    act(motor, |lent| {
        velocity.fill("velocity", || Ok(lent.motor.velocity_of(body.into(), point.finite("point")?).into()))
    })
}

/// Takes a body, such as a wall, as the base until the mode ends. SF_NONE if the body is gone or has just jumped.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_hold_base(motor: Motor, body: u32) -> Status {
    answer(motor, |lent| Ok(lent.motor.hold_base(body.into())))
}

/// Lets go of a held base. At the end of the tick the character inherits its velocity, or takes its floor.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_release_base(motor: Motor) -> Status {
    set(motor, || Ok(()), |lent, ()| lent.motor.release_base())
}

/// Makes velocity that was inherited from a base the character's own. A mode that brakes to rest in the air calls it on
/// every tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_absorb_inherited_velocity(motor: Motor) -> Status {
    set(motor, || Ok(()), |lent, ()| lent.motor.absorb_inherited_velocity())
}

/// Turns the facing to a direction.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_face(motor: Motor, direction: Vec3) -> Status {
    set(motor, || direction.finite("direction"), |lent, direction| lent.motor.face(direction))
}

/// Leans and turns the drawn body toward these directions. It rights itself on ticks without this call.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_lean_to(motor: Motor, body_up: Vec3, body_forward: Vec3) -> Status {
    let checked = || Ok((body_up.finite("body_up")?, body_forward.finite("body_forward")?));
    set(motor, checked, |lent, (up, forward)| lent.motor.lean_to(up, forward))
}

/// Points the up axis another way, from the next tick that there is room.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_set_up(motor: Motor, up: Vec3) -> Status {
    act(motor, |lent| Ok(lent.motor.set_up(up.into())?))
}

/// Multiplies the character's top speeds, until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_set_speed_scale(motor: Motor, scale: f64) -> Status {
    act(motor, |lent| Ok(lent.motor.set_speed_scale(scale)?))
}

/// Multiplies gravity, until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_set_gravity_scale(motor: Motor, scale: f64) -> Status {
    act(motor, |lent| Ok(lent.motor.set_gravity_scale(scale)?))
}

/// Starts a layered move, which a client then predicts.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_add_move(motor: Motor, layered: SizedIn<LayeredMove>) -> Status {
    act(motor, |lent| Ok(lent.motor.add_move(read_move(layered)?)?))
}

/// Stops the layered moves with this tag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_cancel_moves(motor: Motor, tag: u8) -> Status {
    set(motor, || Ok(tag), |lent, tag| lent.motor.cancel_moves(tag))
}

/// Reports an event of the kind SF_EVENT_CUSTOM. Use this for sounds and effects, since a replay runs callbacks again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_emit(motor: Motor, code: u32) -> Status {
    set(motor, || Ok(code), |lent, code| lent.motor.emit(sf::Event::Custom(code)))
}

/// In a mode's `step`: ends the mode once that returns, and hands `time_left` seconds to whichever mode fits.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_leave(motor: Motor, time_left: f64) -> Status {
    hand_over(motor, |_| Ok(Next::leave(finite("time_left", time_left)?)))
}

/// As `sf_motor_leave`, but hands over to the game's mode at this place in its list.
#[unsafe(no_mangle)]
pub extern "C" fn sf_motor_switch(motor: Motor, mode: usize, time_left: f64) -> Status {
    hand_over(motor, |lent| {
        let next = find(&lent.game_config.0.modes, "mode", mode)?.mode;
        Ok(Next::switch(Or::First(next), finite("time_left", time_left)?))
    })
}

type Playing<'a> = modes::Context<'a, Custom>;

fn answer(motor: Motor, work: impl FnOnce(&mut Playing<'_>) -> Result<bool>) -> Status {
    ask(|| borrow(motor, |loan| work(loan.context)))
}

fn act(motor: Motor, work: impl FnOnce(&mut Playing<'_>) -> Result) -> Status {
    answer(motor, |lent| work(lent).map(|()| true))
}

/// For what cannot fail once its argument is checked.
fn set<T>(motor: Motor, checked: impl FnOnce() -> Result<T>, work: impl FnOnce(&mut Playing<'_>, T)) -> Status {
    act(motor, |lent| checked().map(|value| work(lent, value)))
}

fn probe(motor: Motor, hit: SizedOut<Hit>, work: impl FnOnce(&mut sf::Motor<'_>) -> Result<Option<sf::Hit>>) -> Status {
    answer(motor, |lent| Ok(hit.place("hit")?.set_any(work(&mut lent.motor)?)))
}

fn hand_over(motor: Motor, next: impl FnOnce(&Playing<'_>) -> Result<Next<Custom>>) -> Status {
    call(|| {
        borrow(motor, |loan| {
            *loan.next.as_mut().ok_or_else(|| Fault::invalid("a mode can end only in its `step`"))? =
                next(loan.context)?;
            Ok(())
        })
    })
}

fn model(motion: Out<Motion>, solve: impl FnOnce() -> Result<sf::models::Motion>) -> Status {
    let convert =
        |end: sf::models::Motion| Motion { velocity: end.velocity.into(), displacement: end.displacement.into() };
    call(|| motion.fill("motion", || solve().map(convert)))
}

fn not_negative(name: &str, number: f64) -> Result<f64> {
    match finite(name, number)? >= 0.0 {
        true => Ok(number),
        false => Err(Fault::invalid(format!("`{name}` is {number}, but must not be negative"))),
    }
}

impl Context {
    fn of(lent: &Playing<'_>) -> Self {
        Self {
            size: 0,
            role: lent.role().into(),
            tick: lent.motor.tick().into(),
            position: lent.motor.position().into(),
            velocity: lent.motor.velocity().into(),
            up: lent.motor.up().into(),
            wish: lent.wish().into(),
            free_wish: lent.free_wish().into(),
            gravity: lent.motor.gravity(),
            grip: lent.motor.grip(),
            top_speed: lent.top_speed(),
            held: Button(lent.input.buttons()),
            pressed: Button::those(|button| lent.is_pressed(button)),
            waiting: Button::those(|button| lent.is_waiting(button)),
            released: Button::those(|button| lent.is_released(button)),
            is_grounded: lent.motor.state().is_grounded().into(),
            wants_crouch: lent.wants_crouch().into(),
        }
    }
}

impl From<sf::Moved> for Moved {
    fn from(moved: sf::Moved) -> Self {
        let free = Self { body: NO_ID, fraction: moved.fraction, ..Self::default() };
        moved.hit.map_or(free, |hit| {
            let (point, normal) = (hit.point.into(), hit.normal.into());
            Self { body: hit.body.0, point, normal, is_deflected: true.into(), ..free }
        })
    }
}
