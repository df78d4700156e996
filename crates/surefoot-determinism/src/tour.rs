//! The fixed run: a crowd of every preset, with pseudo-random inputs, visits every body of the grounds.

use std::collections::BTreeSet;

use surefoot::config::{Carry, CharacterShape};
use surefoot::glam::{DVec3, dvec3};
use surefoot::{BuiltinWorld, Character, Config, Crowd, Error, Input, LayeredMove, Layers, Preset, Spawn, Tick};
use surefoot::{Button, Event, Motor, State, Timer, World, math};

use crate::grounds::{self, LADDER_FOOT, POOL, STATIONS};

const CHARACTERS: u32 = 72;
/// The characters after those move alone, by `drive` and `move_and_slide`.
const DRIVEN: u32 = 12;
const TICKS: u64 = 1200;
const VISIT_TICKS: u64 = 200;
const MODES: &str = "climbing dashing falling flying mantling prone sliding swimming walking wall-running";
const FEATS: &str = "air-jump driven-landing root-motion slid-landing";

/// What must make no difference.
pub struct Conditions {
    /// Seeds for the order in which bodies are inserted and characters are listed. With 0 it is by id.
    pub body_order: u64,
    pub crowd_order: u64,
    pub crowd: fn() -> Crowd,
    /// Called on each character before each tick.
    pub disturb: fn(&mut Character, Tick),
}

impl Default for Conditions {
    fn default() -> Self {
        Self { body_order: 0, crowd_order: 0, crowd: Crowd::new, disturb: |_, _| {} }
    }
}

/// FNV-1a, which is the same for every width of pointer.
fn hashed(hash: u64, bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn noise(first: u64, second: u64) -> u64 {
    hashed(0xcbf2_9ce4_8422_2325, [first, second, first].into_iter().flat_map(u64::to_le_bytes)) >> 16
}

fn shuffled(count: u32, seed: u64) -> Vec<u32> {
    let mut ids: Vec<u32> = (0..count).collect();
    ids.sort_by_key(|&id| if seed == 0 { 0 } else { noise(id.into(), seed) });
    ids
}

fn config(number: u32) -> Config {
    let mut config = Preset::ALL[number as usize % Preset::ALL.len()].config();
    (config.prone.enabled, config.dash.enabled, config.mantle.enabled, config.fly.enabled) = (true, true, true, true);
    (config.wall_run.enabled, config.ladder.enabled, config.swim.enabled) = (true, true, true);
    config.collision.stand_on_characters = number.is_multiple_of(5);
    (config.collision.pushing, config.collision.mass) = (number % 7 < 4, f64::from(20 + 30 * (number % 9)));
    config.shape = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box][number as usize / 2 % 3];
    config.jump.air_jumps = (number % 3) as u8;
    match number % 7 {
        1 => config.platform.carry = Carry::Velocity,
        2 => config.platform.follow_up = true,
        3 => (config.platform.stay_in_air, config.platform.wall_layers) = (2.0, Layers::ALL),
        _ => {}
    }
    config
}

fn input(number: u32, tick: u64) -> Input {
    let dice = noise(number.into(), (tick + u64::from(number)) / 35);
    let (yaw, one_in) = ((dice % 360) as f64, |chances: u64| (dice >> 9).is_multiple_of(chances));
    let input = Input::default()
        .moving(math::yaw_to_forward(yaw, DVec3::Y) * if tick % VISIT_TICKS < 30 { 0.1 } else { 1.0 })
        .facing(yaw)
        .aiming(-20.0)
        .sprinting(one_in(2))
        .jumping(one_in(3) && (one_in(2) || tick % 12 < 6))
        .sliding(one_in(5))
        .crouching(one_in(7))
        .holding(Button::DASH, one_in(11))
        .holding(Button::FLY, one_in(37));
    if one_in(13) { input.with_root_motion([0.01, if one_in(2) { 0.02 } else { 0.0 }, -0.06]) } else { input }
}

/// Moves a character as a game with its own acceleration would.
fn drive(character: &mut Character, number: u32, world: &BuiltinWorld, tick: Tick) -> Result<(), Error> {
    let input = input(number, tick.number());
    let jumps = input.is_held(Button::JUMP) && character.is_grounded();
    let rise = if jumps { 5.0 } else { character.relative_velocity().y.min(5.0) - 15.0 * tick.dt() };
    let velocity = (input.movement() * 4.0).with_y(rise);
    if number.is_multiple_of(2) {
        return character.move_and_slide(velocity, world, tick).map(drop);
    }
    let movement = |motor: &mut Motor<'_>, dt: f64| {
        motor.set_velocity(velocity);
        if motor.state().is_grounded() && !jumps {
            motor.walk(velocity * dt);
        } else if motor.safe_move(velocity * dt).is_some() {
            motor.slide_along(velocity * dt);
            motor.snap_to_floor(0.05);
        }
    };
    character.drive(world, tick, movement).map(drop)
}

/// Where a character starts its visit on this tick.
fn destination(number: u32, world: &BuiltinWorld) -> DVec3 {
    let station = (number + 5 * (world.now().number() / VISIT_TICKS) as u32) % (STATIONS + 2);
    let beside = math::yaw_to_forward(90.0 * f64::from(number / (STATIONS + 2)), DVec3::Y) * 0.6;
    match world.body(station.into(), world.now()).filter(|_| station < STATIONS) {
        Some(view) => view.end.position.with_y(view.swept_bounds().max.y + 0.05) + beside,
        None if station == STATIONS => LADDER_FOOT + DVec3::X * (3.0 * beside.x + 1.5 * beside.z),
        None => POOL + beside,
    }
}

fn meddle(character: &mut Character, number: u32, world: &BuiltinWorld) -> Result<(), Error> {
    match (world.now().number() % VISIT_TICKS, number % 8) {
        (0, _) => character.teleport(destination(number, world)),
        (120, 0) => character.add_impulse([7.0, 5.0, -3.0]),
        (120, 1) => character.add_move(LayeredMove::jump_arc([3.0, 0.0, 2.0], 1.5, 0.7)),
        (120, 2) => character.add_move(LayeredMove::radial(dvec3(0.0, 1.0, 0.0), 4.0, 0.5).additive()),
        (120, 3) => character.set_capsule_scale(1.2, 0.8),
        (120, 4) => character.set_up([0.2, 1.0, -0.1]),
        _ => Ok(()),
    }
}

/// The hash of every character's state, events, contacts and impulses on every tick.
///
/// # Panics
/// If the run has missed a mode, a station or a way of moving, since the hash would then prove less than it claims.
pub fn play(conditions: &Conditions) -> Result<u64, Error> {
    let (mut world, bodies) = (BuiltinWorld::new(), grounds::bodies()?);
    let mut order = shuffled(bodies.len() as u32, conditions.body_order);
    order.sort_by_key(|&id| bodies[id as usize].parent().is_some());
    for id in order {
        world.insert(id, bodies[id as usize].clone())?;
    }
    let mut numbers = shuffled(CHARACTERS, conditions.crowd_order);
    numbers.extend(CHARACTERS..CHARACTERS + DRIVEN);
    let spawn = |&n: &u32| Character::spawn(config(n), Spawn::at(destination(n, &world)).with_id(1000 + n), &world);
    let mut characters = numbers.iter().map(spawn).collect::<Result<Vec<_>, _>>()?;
    let (mut crowd, mut hashes) = ((conditions.crowd)(), vec![0_u64; numbers.len()]);
    let (mut modes, mut grounds, mut feats) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for tick in (1..=TICKS).map(|number| Tick::at_rate(number, 60.0)) {
        for (character, &number) in characters.iter_mut().zip(&numbers) {
            meddle(character, number, &world)?;
            (conditions.disturb)(character, tick);
        }
        grounds::advance(&mut world, tick)?;
        let inputs: Vec<_> = numbers.iter().map(|&number| input(number, tick.number())).collect();
        let before: Vec<State> = characters.iter().map(Character::state).collect();
        let (in_crowd, driven) = characters.split_at_mut(CHARACTERS as usize);
        crowd.step(in_crowd, &inputs[..in_crowd.len()], &world, tick)?;
        for (character, number) in driven.iter_mut().zip(CHARACTERS..) {
            drive(character, number, &world, tick)?;
        }
        for ((character, &number), before) in characters.iter().zip(&numbers).zip(&before) {
            feats.extend(feat(character, number, before, tick));
            hashes[number as usize] = hashed(hashes[number as usize], record(character));
            modes.insert(character.mode_name());
            grounds.extend(character.ground().map(|ground| ground.body.0));
        }
    }
    assert_eq!(Vec::from_iter(modes).join(" "), MODES);
    assert_eq!(Vec::from_iter(feats).join(" "), FEATS);
    assert_eq!((0..STATIONS).find(|station| !grounds.contains(station)), None, "nobody stood on this body");
    crate::moves::play(|character, tick| {
        hashes[0] = hashed(hashes[0], record(character));
        (conditions.disturb)(character, tick);
    })?;
    Ok(hashed(0, hashes.into_iter().flat_map(u64::to_le_bytes)))
}

/// A way of moving that this tick showed, and that no mode's name does.
fn feat(character: &Character, number: u32, before: &State, tick: Tick) -> Option<&'static str> {
    let events = character.outcome().events();
    if number >= CHARACTERS {
        let landed = events.iter().any(|event| matches!(event, Event::Landed { .. }));
        return landed.then_some(if number.is_multiple_of(2) { "slid-landing" } else { "driven-landing" });
    }
    let was_in_air = before.mode_name() == "falling" && !before.timers().is_running(Timer::Coyote);
    if was_in_air && events == [Event::Jumped] {
        return Some("air-jump");
    }
    (input(number, tick.number()).root_motion().is_some() && character.position() != before.position())
        .then_some("root-motion")
}

fn record(character: &Character) -> Vec<u8> {
    let (outcome, mut bytes) = (character.outcome(), character.state().to_bytes());
    bytes.extend(format!("{:?}", outcome.events()).bytes());
    bytes.extend(
        outcome.contacts().iter().flat_map(|contact| [contact.body.0, contact.triangle]).flat_map(u32::to_le_bytes),
    );
    let contacts = outcome.contacts().iter().flat_map(|contact| [contact.point, contact.normal]);
    let vectors = contacts.chain(outcome.impulses().iter().map(|push| push.impulse));
    // Outside the state, the sign of a zero is not promised.
    bytes.extend(vectors.flat_map(|vector| (vector + 0.0).to_array()).flat_map(f64::to_le_bytes));
    bytes
}
