//! The fixed run: a crowd of every preset, with pseudo-random inputs, visits every body of the grounds.

use std::collections::BTreeSet;

use surefoot::config::Carry;
use surefoot::glam::{DVec3, dvec3};
use surefoot::{BuiltinWorld, Character, Config, Crowd, Error, Input, LayeredMove, Layers, Preset, Spawn, Tick};
use surefoot::{Button, World, math};

use crate::grounds::{self, LADDER_FOOT, POOL, STATIONS};

const CHARACTERS: u32 = 72;
const TICKS: u64 = 1200;
const VISIT_TICKS: u64 = 200;
const MODES: &str = "climbing dashing falling flying mantling prone sliding swimming walking wall-running";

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
    Input::default()
        .moving(math::yaw_to_forward(yaw, DVec3::Y) * if tick % VISIT_TICKS < 30 { 0.1 } else { 1.0 })
        .facing(yaw)
        .aiming(-20.0)
        .sprinting(one_in(2))
        .jumping(one_in(3))
        .sliding(one_in(5))
        .crouching(one_in(7))
        .holding(Button::DASH, one_in(11))
        .holding(Button::FLY, one_in(37))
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
/// If the run has missed a mode or a station, since the hash would then prove less than it claims.
pub fn play(conditions: &Conditions) -> Result<u64, Error> {
    let (mut world, bodies) = (BuiltinWorld::new(), grounds::bodies()?);
    let mut order = shuffled(bodies.len() as u32, conditions.body_order);
    order.sort_by_key(|&id| bodies[id as usize].parent().is_some());
    for id in order {
        world.insert(id, bodies[id as usize].clone())?;
    }
    let numbers = shuffled(CHARACTERS, conditions.crowd_order);
    let spawn = |&n: &u32| Character::spawn(config(n), Spawn::at(destination(n, &world)).with_id(1000 + n), &world);
    let mut characters = numbers.iter().map(spawn).collect::<Result<Vec<_>, _>>()?;
    let (mut crowd, mut hashes) = ((conditions.crowd)(), [0_u64; CHARACTERS as usize]);
    let (mut modes, mut grounds) = (BTreeSet::new(), BTreeSet::new());
    for tick in (1..=TICKS).map(|number| Tick::at_rate(number, 60.0)) {
        for (character, &number) in characters.iter_mut().zip(&numbers) {
            meddle(character, number, &world)?;
            (conditions.disturb)(character, tick);
        }
        grounds::advance(&mut world, tick)?;
        let inputs: Vec<_> = numbers.iter().map(|&number| input(number, tick.number())).collect();
        crowd.step(&mut characters, &inputs, &world, tick)?;
        for (character, &number) in characters.iter().zip(&numbers) {
            hashes[number as usize] = hashed(hashes[number as usize], record(character));
            modes.insert(character.mode_name());
            grounds.extend(character.ground().map(|ground| ground.body.0));
        }
    }
    assert_eq!(Vec::from_iter(modes).join(" "), MODES);
    assert_eq!((0..STATIONS).find(|station| !grounds.contains(station)), None, "nobody stood on this body");
    Ok(hashed(0, hashes.into_iter().flat_map(u64::to_le_bytes)))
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
