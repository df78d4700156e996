//! A game's own modes and data

use std::sync::Arc;

use surefoot::modes::{self, Traits};

use crate::custom::{Declared, Definition, OwnMode};
use crate::edge::{Fault, Flag, Grows, Handle, Out, Result, SizedIn, Text, User, intern, object};
use crate::errors::{Status, call, unknown};
use crate::motor::Motor;
use crate::shape::at_most;
use crate::values::finite;

/// The most bytes of a game's own data in each character.
pub const MAX_DATA: usize = 128;

/// A game's own modes, and a block of plain data in each of its characters that is saved and predicted with the rest.
///
/// To replay exactly, a callback reads nothing but its motor, its data, and things behind `user` that never change. The
/// data starts as zeros, is aligned for any type, and is compared and sent as bytes, so it holds no pointers and no
/// padding of uncertain value. A callback must return: it may not throw or longjmp.
pub type Game = Handle<Arc<Definition>>;
object!(Arc<Definition>, "sf_game", 9);

/// Says whether a mode takes over.
pub type Condition = Option<unsafe extern "C" fn(motor: Motor, data: User, user: User) -> Flag>;
/// Runs as a mode begins or ends.
pub type Hook = Option<unsafe extern "C" fn(motor: Motor, data: User, user: User)>;
/// Plays `dt` seconds, which may be the rest of a tick.
pub type Step = Option<unsafe extern "C" fn(motor: Motor, data: User, user: User, dt: f64)>;
/// Says that no callback will run again.
pub type Release = Option<unsafe extern "C" fn(user: User)>;

/// How tall a character is in a mode. It grows only when there is room.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Stance(u32);

impl Stance {
    /// Crouched or standing, as the input says.
    pub const FREE: Self = Self(0);
    /// Standing.
    pub const STANDING: Self = Self(1);
    /// Crouched.
    pub const CROUCHED: Self = Self(2);
    /// The mode's `height`.
    pub const HEIGHT: Self = Self(3);
    /// Crouched while the button is held, even where crouch toggles.
    pub const CROUCHED_WHILE_HELD: Self = Self(4);
}

/// The part that a mode plays, by which the built-in modes decide whether they may follow it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Role(u32);

impl Role {
    /// No dash, mantle or wall run starts from it.
    pub const NONE: Self = Self(0);
    /// On foot.
    pub const WALK: Self = Self(1);
    /// In the air.
    pub const FALL: Self = Self(2);
    /// A slide.
    pub const SLIDE: Self = Self(3);
    /// Lying down.
    pub const PRONE: Self = Self(4);
    /// Running on a wall.
    pub const WALL_RUN: Self = Self(5);
    /// In water.
    pub const SWIM: Self = Self(6);
    /// On a ladder.
    pub const CLIMB: Self = Self(7);
    /// Hanging from a ledge.
    pub const HANG: Self = Self(8);
    /// Sliding down a wall.
    pub const WALL_SLIDE: Self = Self(9);
}

/// One way of moving. Only `name` and `step` must be set.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ModeDef {
    size: u32,
    /// How tall the character is.
    pub stance: Stance,
    /// A name of up to 48 bytes that no other mode has. Saved states know the mode by it.
    pub name: Text,
    /// Whether it takes over now. It is asked as each tick starts, before the built-in modes, unless it is active.
    pub entry: Condition,
    /// Whether it takes over when another mode leaves, and at spawning.
    pub fallback: Condition,
    /// Runs once as it becomes active.
    pub enter: Hook,
    /// Moves the character. The mode goes on unless this calls `sf_motor_leave` or `sf_motor_switch`.
    pub step: Step,
    /// Runs once as it ends, for whatever reason.
    pub exit: Hook,
    /// Handed to each of its callbacks.
    pub user: User,
    /// For SF_STANCE_HEIGHT.
    pub height: f64,
    /// The part that it plays.
    pub role: Role,
    /// Whether it keeps to the ground, and ends without any.
    pub is_grounded: Flag,
    /// Whether no other mode's `entry` is asked while it is active.
    pub is_uninterruptible: Flag,
    /// Whether root motion leaves it without gravity.
    pub is_weightless: Flag,
    /// Whether nothing blocks, pushes or crushes it. It then moves with `sf_motor_pass_through`.
    pub is_intangible: Flag,
}

impl Grows for ModeDef {}

/// What a game adds to its characters.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct GameDef {
    size: u32,
    /// Up to 64 modes, which are asked in this order.
    pub modes: SizedIn<ModeDef>,
    /// How many there are.
    pub mode_count: usize,
    /// The size of the data in each character, up to SF_MAX_DATA.
    pub data_size: usize,
    /// Runs on every tick, before any mode: the place for stamina and cooldowns. It may be null.
    pub tick: Step,
    /// Runs once the handle and all that were made with it are destroyed, on the thread that ends the last. It may be
    /// null, and does not run if creating the game fails.
    pub release: Release,
    /// Handed to `tick` and `release`.
    pub user: User,
}

impl Grows for GameDef {}

/// Creates a game. The definitions are copied.
#[unsafe(no_mangle)]
pub extern "C" fn sf_game_create(def: SizedIn<GameDef>, game: Out<Game>) -> Status {
    call(|| {
        let (place, def) = (game.place("game")?, def.read("def")?);
        let data_size = at_most("data_size", def.data_size, MAX_DATA)?;
        let mut modes = Vec::<Declared>::new();
        for (index, mode) in def.modes.each("modes", at_most("mode_count", def.mode_count, 64)?)?.enumerate() {
            let mode = mode.checked(index)?;
            if modes.iter().any(|other| other.mode.name == mode.mode.name) {
                return Err(Fault::invalid(format!("two modes are called {:?}", mode.mode.name)));
            }
            modes.push(mode);
        }
        let GameDef { tick, release, user, .. } = def;
        let game = Game::new(Arc::new(Definition { modes, data_size, tick, release: None, user }))?;
        // Only a game that was created is released.
        Arc::get_mut(&mut *game.write()?).expect("nobody else has it yet").release = release;
        place.set(game);
        Ok(())
    })
}

/// Destroys the handle. Characters keep the game for as long as they need it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_game_destroy(game: Game) -> Status {
    call(|| game.destroy())
}

impl ModeDef {
    fn checked(self, index: usize) -> Result<Declared> {
        let name = self.name.get("name")?;
        if !(1..=48).contains(&name.len()) || name.contains(char::is_control) {
            return Err(Fault::invalid(format!("the mode's name {name:?} is not 1 to 48 bytes of printable text")));
        }
        if self.step.is_none() {
            return Err(Fault::new(crate::edge::Cause::Null, format!("the `step` of the mode {name:?} is null")));
        }
        let Self { entry, fallback, enter, step, exit, user, .. } = self;
        let mode = OwnMode { index, traits: self.traits()?, name: intern(name).0 };
        Ok(Declared { mode, entry, fallback, enter, step, exit, user })
    }

    fn traits(&self) -> Result<Traits> {
        let mut traits = if self.is_grounded.get() { Traits::GROUNDED } else { Traits::AIRBORNE };
        traits = traits.with_stance(match self.stance {
            Stance::FREE => modes::Stance::Free,
            Stance::STANDING => modes::Stance::Standing,
            Stance::CROUCHED => modes::Stance::Crouched,
            Stance::HEIGHT => modes::Stance::Height(finite("height", self.height)?),
            Stance::CROUCHED_WHILE_HELD => modes::Stance::CrouchedWhileHeld,
            Stance(number) => return Err(unknown("stance", number)),
        });
        if self.role != Role::NONE {
            traits =
                traits.with_role(*ROLES.get(self.role.0 as usize - 1).ok_or_else(|| unknown("role", self.role.0))?);
        }
        traits = if self.is_uninterruptible.get() { traits.uninterruptible() } else { traits };
        traits = if self.is_weightless.get() { traits.without_gravity() } else { traits };
        Ok(if self.is_intangible.get() { traits.without_collision() } else { traits })
    }
}

/// In the order of `Role`'s numbers, from 1.
const ROLES: [modes::Role; 9] = {
    use modes::Role::{Climb, Fall, Hang, Prone, Slide, Swim, Walk, WallRun, WallSlide};
    [Walk, Fall, Slide, Prone, WallRun, Swim, Climb, Hang, WallSlide]
};

impl From<Option<modes::Role>> for Role {
    fn from(role: Option<modes::Role>) -> Self {
        ROLES.iter().position(|&known| Some(known) == role).map_or(Self::NONE, |place| Self(place as u32 + 1))
    }
}
