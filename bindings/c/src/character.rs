//! Characters

use std::sync::Arc;

use surefoot as sf;

use crate::any_character::{AnyCharacter, Either, Held, Owned, edit, either, inspect, mode_text};
use crate::config::Config;
use crate::custom::Shared;
use crate::edge::{Bytes, BytesOut, Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, Text, object};
use crate::errors::{Status, call};
use crate::game::Game;
use crate::input::{self, Button, Input};
use crate::values::{Form, NO_ID, Tick, Vec3, id_or_none};
use crate::world::World;

/// A buffer of this many bytes holds any saved state.
pub const MAX_STATE: usize = 1024;

/// A capsule, cylinder or box that walks, rides and slides. Its position is its feet.
pub type Character = Handle<Held>;
object!(Held, "sf_character", 6);

/// How a character starts. By default it is at rest at the origin, with Y up, facing along -Z.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CharacterDef {
    size: u32,
    /// The id by which others stand on it and a server knows it, which no body may have. By default, SF_NO_ID.
    pub id: u32,
    /// Its settings, or the null handle for the default ones.
    pub config: Config,
    /// The game's own modes and data, or the null handle for none.
    pub game: Game,
    /// Its feet.
    pub position: Vec3,
    /// Added to the velocity of the ground that it starts on.
    pub velocity: Vec3,
    /// Its up axis. Gravity points against it.
    pub up: Vec3,
    /// Its facing: 0 looks along -Z, and 90 along -X.
    pub yaw: f64,
}

impl Grows for CharacterDef {}

/// Where a character is and how it moves.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct State {
    size: u32,
    /// The form that it collides with now.
    pub form: Form,
    /// Its feet.
    pub position: Vec3,
    /// Its velocity in the world, the base's included.
    pub velocity: Vec3,
    /// Its velocity relative to the base: the one to animate legs by.
    pub relative_velocity: Vec3,
    /// The unit direction that it faces.
    pub forward: Vec3,
    /// Its unit up axis.
    pub up: Vec3,
    /// The direction to draw the body in, which follows the travel in a slide.
    pub body_forward: Vec3,
    /// The up axis to draw the body with, which leans in a slide.
    pub body_up: Vec3,
    /// The unit normal of the face that it stands on, or zero.
    pub ground_normal: Vec3,
    /// Its facing, from -180 to 180 degrees.
    pub yaw: f64,
    /// Its radius now.
    pub radius: f64,
    /// Its height now.
    pub height: f64,
    /// What its top speeds are multiplied by.
    pub speed_scale: f64,
    /// What gravity is multiplied by.
    pub gravity_scale: f64,
    /// The name of its mode, such as "walking" or "falling".
    pub mode: Text,
    /// The body or the character that carries it, or SF_NO_ID.
    pub base: u32,
    /// The body or the character that it stands on, or SF_NO_ID.
    pub ground: u32,
    /// The triangle that it stands on, to look up a material by.
    pub ground_triangle: u32,
    /// The buttons that were held on its last tick.
    pub buttons: Button,
    /// Whether something supports it.
    pub is_grounded: Flag,
    /// Whether it is lower than when standing.
    pub is_crouched: Flag,
}

impl Grows for State {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_character_def(def: SizedOut<CharacterDef>) -> Status {
    call(|| def.fill("def", || Ok(CharacterDef::default())))
}

/// Creates a character. Within 2 cm of walkable ground it starts on it, and inside something at the nearest free place.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_create(world: World, def: SizedIn<CharacterDef>, character: Out<Character>) -> Status {
    create(character, || {
        let (def, world) = (def.read("def")?, world.read()?);
        let config = def.config.read_optional()?.map_or_else(Arc::default, |config| config.clone());
        let spawn = sf::Spawn::at(def.position).with_velocity(def.velocity).with_up(def.up).facing(def.yaw);
        let spawn = spawn.with_id(def.id);
        Ok(match def.game.read_optional()?.map(|game| Shared(game.clone())) {
            Some(game) => Either::Custom(sf::Character::spawn_game(config, game, spawn, &*world)?),
            None => Either::Standard(sf::Character::spawn(config, spawn, &*world)?),
        })
    })
}

/// Creates a copy, with the same id. A copy of a server's or a client's character belongs to neither.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_copy(original: Character, character: Out<Character>) -> Status {
    create(character, || inspect(original, |original| Ok(original.copy())))
}

/// Destroys the handle. A character that belongs to a server or a client stays there.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_destroy(character: Character) -> Status {
    call(|| character.destroy())
}

/// Plays one tick, which the world must have reached. To replay, restore a state and step through old ticks again.
/// Characters that must block each other are stepped by a crowd instead.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_step(character: Character, world: World, tick: Tick, input: SizedIn<Input>) -> Status {
    call(|| {
        let (mut held, world, input) = (character.write()?, world.read()?, input::read(input)?);
        either!(held.own()?, character => character.step(input, &*world, tick.into())?);
        Ok(())
    })
}

/// Plays one tick at `velocity`, relative to the base, with no mode, gravity or acceleration. On the ground, a velocity
/// that does not rise walks, with steps and slopes. The state's `relative_velocity` is then what walls and floors left.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_move_and_slide(
    character: Character,
    world: World,
    tick: Tick,
    velocity: Vec3,
) -> Status {
    call(|| {
        let (mut held, world) = (character.write()?, world.read()?);
        either!(held.own()?, character => character.move_and_slide(velocity, &*world, tick.into())?);
        Ok(())
    })
}

/// Gets where its feet are.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_position(character: Character, position: Out<Vec3>) -> Status {
    call(|| position.fill("position", || inspect(character, |character| Ok(character.position().into()))))
}

/// Gets where it is and how it moves.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_state(character: Character, state: SizedOut<State>) -> Status {
    call(|| state.fill("state", || state_of(character)))
}

/// Gets its id, or SF_NO_ID.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_id(character: Character, id: Out<u32>) -> Status {
    call(|| id.fill("id", || inspect(character, |character| Ok(id_or_none(character.id())))))
}

/// Lists the volumes that it is in, by rising id. There are at most 12.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_volumes(
    character: Character,
    ids: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    let list = |character: &dyn AnyCharacter| Ok(character.volumes().map(|id| id.0).collect::<Vec<_>>());
    call(|| ids.list("ids", capacity, count, &inspect(character, list)?))
}

/// Creates a copy of its settings.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_copy_config(character: Character, config: Out<Config>) -> Status {
    call(|| config.fill("config", || inspect(character, |character| Config::new(character.config().clone().into()))))
}

/// Copies out the game's own data. `count` must be the game's `data_size`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_get_data(character: Character, data: BytesOut, count: usize) -> Status {
    call(|| inspect(character, |character| data.copy("data", data_size(character, count)?, character.data())))
}

/// Replaces the game's own data. `count` must be the game's `data_size`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_data(character: Character, data: Bytes, count: usize) -> Status {
    call(|| {
        edit(character, &mut |character| {
            let data = data.slice("data", data_size(character, count)?)?;
            character.data_mut().copy_from_slice(data);
            Ok(())
        })
    })
}

/// Writes its whole state, with its mode and the game's data. Later versions can read the bytes, on any machine.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_save(
    character: Character,
    bytes: BytesOut,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| bytes.list("bytes", capacity, count, &inspect(character, |character| Ok(character.save()))?))
}

/// Restores a state that this character or another of the same game saved. The bytes are checked.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_restore(character: Character, bytes: Bytes, count: usize) -> Status {
    call(|| edit(character, &mut |character| character.restore(bytes.slice("bytes", count)?)))
}

/// Writes where its feet would be after each of `count` steps of `dt` seconds if `input` were held, for motion matching
/// and for aiming a jump. It must have played the world's newest tick, and is not changed. `count` is at most 10,000.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_forecast(
    character: Character,
    world: World,
    input: SizedIn<Input>,
    dt: f64,
    positions: Out<Vec3>,
    count: usize,
) -> Status {
    call(|| {
        positions.check("positions", crate::shape::at_most("count", count, 10_000)?, count)?;
        let (copy, world) = (inspect(character, |character| Ok(character.copy()))?, world.read()?);
        let ahead: Vec<Vec3> = either!(copy, copy => {
            copy.forecast(input::read(input)?, &*world, dt)?.take(count).map(|state| state.position().into()).collect()
        });
        positions.copy("positions", count, &ahead)
    })
}

pub(crate) fn create(character: Out<Character>, make: impl FnOnce() -> Result<Owned>) -> Status {
    call(|| character.fill("character", || Character::new(Held::Own(make()?))))
}

pub(crate) fn state_of(character: Character) -> Result<State> {
    inspect(character, |character| Ok(State::of(character, character.mode_name())))
}

fn data_size(character: &dyn AnyCharacter, count: usize) -> Result<usize> {
    match character.data().len() {
        size if size == count => Ok(size),
        size => Err(Fault::invalid(format!("`count` is {count}, but the game's data has {size} bytes"))),
    }
}

impl Default for CharacterDef {
    fn default() -> Self {
        let (config, game, zero) = (Config::default(), Game::default(), Vec3::default());
        Self { size: 0, id: NO_ID, config, game, position: zero, velocity: zero, up: Vec3 { y: 1.0, ..zero }, yaw: 0.0 }
    }
}

impl State {
    pub(crate) fn of(core: &sf::CoreState, mode: &str) -> Self {
        let ground = core.ground();
        Self {
            size: 0,
            form: core.shape().into(),
            position: core.position().into(),
            velocity: core.velocity().into(),
            relative_velocity: core.relative_velocity().into(),
            forward: core.forward().into(),
            up: core.up().into(),
            body_forward: core.body_forward().into(),
            body_up: core.body_up().into(),
            ground_normal: ground.map(|ground| ground.surface_normal.into()).unwrap_or_default(),
            yaw: core.yaw(),
            radius: core.radius(),
            height: core.height(),
            speed_scale: core.speed_scale(),
            gravity_scale: core.gravity_scale(),
            mode: mode_text(mode),
            base: id_or_none(core.base()),
            ground: id_or_none(ground.map(|ground| ground.body)),
            ground_triangle: ground.map_or(0, |ground| ground.triangle),
            buttons: Button(core.buttons()),
            is_grounded: core.is_grounded().into(),
            is_crouched: core.is_crouched().into(),
        }
    }
}
