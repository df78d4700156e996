//! The one Rust `Game` that stands for every game written in C: its modes call back, and its data is bytes.

use std::cell::RefCell;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};

use crate::callbacks;
use crate::edge::User;
use crate::game::{Condition, Hook, MAX_DATA, Release, Step};

pub struct Custom;

impl Game for Custom {
    type Mode = Or<OwnMode, Builtin>;
    type Data = Block;
    type Config = Shared;

    fn tick(context: &mut Context<'_, Self>, dt: f64) {
        let game = &context.game_config.0;
        callbacks::tick(context, game.tick, game.user, dt);
    }
}

/// A checked `sf_game_def`.
pub struct Definition {
    pub modes: Vec<Declared>,
    pub data_size: usize,
    pub tick: Step,
    pub release: Release,
    pub user: User,
}

impl Drop for Definition {
    fn drop(&mut self) {
        callbacks::release(self.release, self.user);
    }
}

/// A checked `sf_mode_def`.
pub struct Declared {
    pub mode: OwnMode,
    pub entry: Condition,
    pub fallback: Condition,
    pub enter: Hook,
    pub step: Step,
    pub exit: Hook,
    pub user: User,
}

/// One of the game's modes, as a state holds it. It is stored as its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnMode {
    /// Its place in the definition of the character that holds it.
    pub index: usize,
    pub name: &'static str,
    pub traits: Traits,
}

impl OwnMode {
    fn declared<'a>(&self, context: &Context<'a, Custom>) -> &'a Declared {
        &context.game_config.0.modes[self.index]
    }
}

impl Mode<Custom> for OwnMode {
    fn name(&self) -> &'static str {
        self.name
    }

    fn traits(&self) -> Traits {
        self.traits
    }

    fn entry(context: &mut Context<'_, Custom>) -> Option<Self> {
        let (modes, active) = (&context.game_config.0.modes, context.mode_name());
        let accepts = |one: &&Declared| one.mode.name != active && callbacks::condition(context, one.entry, one.user);
        modes.iter().find(accepts).map(|one| one.mode)
    }

    fn fallback(context: &mut Context<'_, Custom>) -> Option<Self> {
        let modes = &context.game_config.0.modes;
        modes.iter().find(|one| callbacks::condition(context, one.fallback, one.user)).map(|one| one.mode)
    }

    fn enter(&mut self, context: &mut Context<'_, Custom>) {
        let declared = self.declared(context);
        callbacks::hook(context, declared.enter, declared.user);
    }

    fn step(&mut self, context: &mut Context<'_, Custom>, dt: f64) -> Next<Custom> {
        let declared = self.declared(context);
        callbacks::step(context, declared.step, declared.user, dt)
    }

    fn exit(&mut self, context: &mut Context<'_, Custom>) {
        let declared = self.declared(context);
        callbacks::hook(context, declared.exit, declared.user);
    }
}

/// The game's data. Past its `data_size` it is zero, and it is stored without the zeros at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block(pub [u8; MAX_DATA]);

impl Default for Block {
    fn default() -> Self {
        Self([0; MAX_DATA])
    }
}

/// A character's definition. It is stored as nothing, since each machine has its own callbacks.
#[derive(Clone)]
pub struct Shared(pub Arc<Definition>);

thread_local! {
    /// The game whose states are being read. Serde has no other way to hand a reader its context.
    static READING: RefCell<Option<Arc<Definition>>> = const { RefCell::new(None) };
}

/// Runs `work`, in which states and configs are read as this game's.
pub fn reading_for<T>(game: Option<&Arc<Definition>>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<Definition>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            drop(READING.replace(self.0.take()));
        }
    }
    let _restore = Restore(READING.replace(game.cloned()));
    work()
}

fn being_read<E: serde::de::Error>() -> Result<Arc<Definition>, E> {
    READING.with_borrow(Clone::clone).ok_or_else(|| E::custom("no game is being read"))
}

impl Default for Shared {
    /// The game that is being read, for a scenario's characters.
    fn default() -> Self {
        Self(READING.with_borrow(Clone::clone).expect("a character is spawned within `reading_for`"))
    }
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer)?;
        being_read().map(Self)
    }
}

impl Serialize for OwnMode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OwnMode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let mode = being_read()?.modes.iter().map(|one| one.mode).find(|mode| mode.name == name);
        mode.ok_or_else(|| D::Error::custom("the game has no such mode"))
    }
}

impl Serialize for Block {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0[..self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Block {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (bytes, mut block) = (Vec::<u8>::deserialize(deserializer)?, Self::default());
        if bytes.len() > being_read()?.data_size {
            return Err(D::Error::custom("the data is longer than the game's"));
        }
        block.0[..bytes.len()].copy_from_slice(&bytes);
        Ok(block)
    }
}
