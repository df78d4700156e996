//! Changing a character between ticks

use surefoot as sf;

use crate::any_character::edit;
use crate::character::Character;
use crate::config::Config;
use crate::edge::{Flag, Grows, Result, SizedIn, SizedOut};
use crate::errors::{Status, call, unknown};
use crate::values::{NO_ID, Pose, Vec3, finite, optional_id};

/// Where a layered move goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct MoveKind(u32);

impl MoveKind {
    /// At the velocity `vector`.
    pub const CONSTANT: Self = Self(0);
    /// Away from the point `vector` at the speed `amount`, or toward it if that is negative.
    pub const RADIAL: Self = Self(1);
    /// To the point `vector`, which is in the frame of `body` if there is one.
    pub const TO_POINT: Self = Self(2);
    /// By `vector`, along a parabola that peaks `amount` metres above the straight line.
    pub const JUMP_ARC: Self = Self(3);
}

/// The velocity that a layered move leaves behind.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Finish(u32);

impl Finish {
    /// An arc keeps its last velocity, and the other kinds discard theirs.
    pub const USUAL: Self = Self(0);
    /// None of its own.
    pub const DISCARD: Self = Self(1);
    /// Its last velocity.
    pub const KEEP: Self = Self(2);
    /// Its last velocity, but no faster than `finish_speed`.
    pub const CLAMP: Self = Self(3);
    /// `finish_velocity`.
    pub const SET: Self = Self(4);
}

/// A timed move on top of the mode, such as a knockback or a leap. It collides, rides platforms and is saved.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LayeredMove {
    size: u32,
    /// Where it goes.
    pub kind: MoveKind,
    /// A velocity, a point or a displacement, as the kind says.
    pub vector: Vec3,
    /// A speed or a height, as the kind says.
    pub amount: f64,
    /// In seconds.
    pub duration: f64,
    /// The body that a point is on, or SF_NO_ID.
    pub body: u32,
    /// What velocity it leaves behind.
    pub finish: Finish,
    /// For a finish that clamps.
    pub finish_speed: f64,
    /// For a finish that sets.
    pub finish_velocity: Vec3,
    /// Of several that are not additive, the highest plays.
    pub priority: i8,
    /// A number to cancel it by, and to know its event by.
    pub tag: u8,
    /// Whether it adds to the character's own movement, instead of replacing it.
    pub is_additive: Flag,
    /// Whether it acts only across the up axis, so that the character keeps to the ground or falls.
    pub has_gravity: Flag,
}

impl Grows for LayeredMove {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_layered_move(layered: SizedOut<LayeredMove>) -> Status {
    call(|| layered.fill("layered", || Ok(LayeredMove::default())))
}

/// Adds a velocity. An upward part lifts the character off the ground.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_add_impulse(character: Character, velocity: Vec3) -> Status {
    change(character, |core| core.add_impulse(velocity))
}

/// Sets its velocity in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_velocity(character: Character, velocity: Vec3) -> Status {
    change(character, |core| core.set_velocity(velocity))
}

/// Puts its feet somewhere else, at rest, and ends its mode and its layered moves.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_teleport(character: Character, position: Vec3) -> Status {
    change(character, |core| core.teleport(position))
}

/// Moves and turns it rigidly from one pose to another, keeping its motion, for a portal or a floating origin.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_shift(character: Character, from: Pose, to: Pose) -> Status {
    change(character, |core| core.shift(from.into(), to.into()))
}

/// Sets its facing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_yaw(character: Character, yaw: f64) -> Status {
    change(character, |core| core.set_yaw(yaw))
}

/// Points its up axis, and gravity against it, another way. It turns on the first tick that it has room to.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_up(character: Character, up: Vec3) -> Status {
    change(character, |core| core.set_up(up))
}

/// Multiplies its top speeds, by 0 to 1000.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_speed_scale(character: Character, scale: f64) -> Status {
    change(character, |core| core.set_speed_scale(scale))
}

/// Multiplies its gravity, by 0 to 1000.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_gravity_scale(character: Character, scale: f64) -> Status {
    change(character, |core| core.set_gravity_scale(scale))
}

/// Multiplies its radius and its heights, each by 0.1 to 10. It shrinks at once, and grows when there is room.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_size_scale(character: Character, radius: f64, height: f64) -> Status {
    change(character, |core| core.set_capsule_scale(radius, height))
}

/// Makes a body its base whatever it stands on, as inside a train. SF_NO_ID ends that.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_parent(character: Character, body: u32) -> Status {
    change(character, |core| {
        core.set_parent(optional_id(body));
        Ok(())
    })
}

/// Starts a layered move. At most three run at once.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_add_move(character: Character, layered: SizedIn<LayeredMove>) -> Status {
    call(|| edit(character, &mut |character| Ok(character.add_move(read_move(layered)?)?)))
}

/// Stops the layered moves with this tag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_cancel_moves(character: Character, tag: u8) -> Status {
    change(character, |core| {
        core.cancel_moves(tag);
        Ok(())
    })
}

/// Changes its settings from the next tick. A larger size or another form is taken when there is room.
#[unsafe(no_mangle)]
pub extern "C" fn sf_character_set_config(character: Character, config: Config) -> Status {
    call(|| edit(character, &mut |character| character.set_config(config.read()?.clone())))
}

fn change(character: Character, change: impl Fn(&mut sf::CoreState) -> std::result::Result<(), sf::Error>) -> Status {
    call(|| edit(character, &mut |character| Ok(change(character)?)))
}

pub(crate) fn read_move(layered: SizedIn<LayeredMove>) -> Result<sf::LayeredMove> {
    let given = layered.read("layered")?;
    let LayeredMove { vector, amount, duration, .. } = given;
    let mut layered = match given.kind {
        MoveKind::CONSTANT => sf::LayeredMove::constant(vector, duration),
        MoveKind::RADIAL => sf::LayeredMove::radial(vector, amount, duration),
        MoveKind::TO_POINT => sf::LayeredMove::to_point_on(given.body, vector, duration),
        MoveKind::JUMP_ARC => sf::LayeredMove::jump_arc(vector, amount, duration),
        MoveKind(number) => return Err(unknown("kind", number)),
    };
    layered = layered.with_priority(given.priority).with_tag(given.tag).finishing(match given.finish {
        Finish::USUAL => layered.finish(),
        Finish::DISCARD => sf::Finish::Discard,
        Finish::KEEP => sf::Finish::Keep,
        Finish::CLAMP => sf::Finish::Clamp(finite("finish_speed", given.finish_speed)?),
        Finish::SET => sf::Finish::Set(given.finish_velocity.finite("finish_velocity")?),
        Finish(number) => return Err(unknown("finish", number)),
    });
    layered = if given.is_additive.get() { layered.additive() } else { layered };
    Ok(if given.has_gravity.get() { layered.with_gravity() } else { layered })
}

impl Default for LayeredMove {
    fn default() -> Self {
        Self {
            size: 0,
            kind: MoveKind::CONSTANT,
            vector: Vec3::default(),
            amount: 0.0,
            duration: 0.0,
            body: NO_ID,
            finish: Finish::USUAL,
            finish_speed: 0.0,
            finish_velocity: Vec3::default(),
            priority: 0,
            tag: 0,
            is_additive: false.into(),
            has_gravity: false.into(),
        }
    }
}
