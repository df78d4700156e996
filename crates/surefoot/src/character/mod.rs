//! [`Character`]: a state, a config and a cache, with the calls that a game makes. `tick` has the order of a tick.

mod controls;
mod forecast;
mod layered_moves;
mod sleep;
mod spawn;
mod state;
mod stored;
mod tick;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::DVec3;

pub use self::spawn::Spawn;
pub use self::state::State;
use crate::collision::Cache;
use crate::config::Config;
use crate::data::{CoreState, Input, Outcome};
use crate::modes::{Context, Game, Mode, Standard};
use crate::motor::{Motor, Runtime, SlopeLimit};
use crate::world::{BodyId, Tick, World};
use crate::{Error, limits};

/// A capsule that walks, rides and slides.
///
/// It dereferences to its [`CoreState`], which has the position, the velocity, impulses, teleports and the like.
/// Besides its [`State`] it holds a cache of nearby geometry, which never changes a result.
#[doc(alias = "CharacterVirtual", alias = "CharacterMovementComponent", alias = "CharacterBody3D")]
#[doc(alias = "CharacterController", alias = "KinematicCharacterController")]
pub struct Character<G: Game = Standard> {
    pub(crate) state: State<G>,
    pub(crate) runtime: Runtime,
    pub(crate) game_config: G::Config,
}

impl Character {
    /// A character with the built-in modes. Within 2 cm of walkable ground it starts on it, at rest relative to it,
    /// and inside something it starts at the nearest free place. Characters can share a config through an [`Arc`].
    ///
    /// # Errors
    /// If a setting is out of range or a number of the spawn is not finite.
    pub fn spawn(config: impl Into<Arc<Config>>, spawn: impl Into<Spawn>, world: &dyn World) -> Result<Self, Error> {
        Self::spawn_game(config, (), spawn, world)
    }
}

impl<G: Game> Character<G> {
    /// As [`spawn`](Character::spawn), for a game with modes, data or config of its own.
    ///
    /// # Errors
    /// As for `spawn`, or if no mode's [`fallback`](Mode::fallback) accepts the character.
    pub fn spawn_game(
        config: impl Into<Arc<Config>>,
        game_config: G::Config,
        spawn: impl Into<Spawn>,
        world: &dyn World,
    ) -> Result<Self, Error> {
        let (config, spawn) = (config.into(), spawn.into());
        config.validate()?;
        let (position, up) =
            (limits::point("the position", spawn.position)?, limits::direction("the up axis", spawn.up)?);
        let mut core = CoreState::new(&config, position, up);
        core.set_yaw(spawn.yaw)?;
        limits::vector("the velocity", spawn.velocity, limits::SPEED)?;
        let mut runtime = Runtime::new(config, spawn.id);

        let mut data = G::Data::default();
        let mut context =
            Context::<G>::new(Motor::new(&mut core, &mut runtime, world, world.now()), &game_config, &mut data);
        context.motor.begin(false);
        context.motor.place();
        context.motor.state_mut().add_impulse(spawn.velocity)?;
        let no_mode = || Error::invalid("the game's modes", "have none whose fallback accepts a character here");
        let mut mode = G::Mode::fallback(&mut context).ok_or_else(no_mode)?;
        mode.enter(&mut context);
        context.motor.wrap_up_spawn();
        drop(context);
        // A character that is never stepped, such as one in a pool, needs no cache.
        runtime.cache = Cache::default();
        Ok(Self { state: State { core, mode, data }, runtime, game_config })
    }

    /// Plays one tick. The world must have reached it; to replay, restore a state and step through old ticks again.
    /// Characters that must block each other are stepped by a [`Crowd`](crate::Crowd) instead.
    ///
    /// A time step under a microsecond changes nothing, and one over a second is cut short.
    ///
    /// # Errors
    /// If the world does not hold the tick, or its time step is negative or not finite.
    #[doc(alias = "ExtendedUpdate", alias = "PerformMovement")]
    pub fn step(&mut self, input: Input, world: &dyn World, tick: Tick) -> Result<&Outcome, Error> {
        if !is_playable(world, tick)? {
            self.pass();
        } else if !self.sleeps_through(&input, world, tick) {
            self.ride(None, world, tick);
            self.act(input, world, tick);
        }
        Ok(&self.runtime.outcome)
    }

    /// Plays one tick with no mode: the base carries the character, `movement` moves it for the given seconds, and
    /// the base, volumes and contacts are brought up to date.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn drive(
        &mut self,
        world: &dyn World,
        tick: Tick,
        movement: impl FnOnce(&mut Motor<'_>, f64),
    ) -> Result<&Outcome, Error> {
        if is_playable(world, tick)? {
            self.ride(None, world, tick);
            self.act_by(world, tick, movement);
        } else {
            self.pass();
        }
        Ok(&self.runtime.outcome)
    }

    /// A plain move-and-slide: one tick at `velocity` m/s, relative to the base, with no gravity or acceleration.
    ///
    /// On the ground, a velocity that does not rise walks, with steps and slopes. Afterwards
    /// [`relative_velocity`](CoreState::relative_velocity) is what walls and floors left of it.
    ///
    /// # Errors
    /// As for [`step`](Self::step), or if the velocity is not finite.
    #[doc(alias = "move_shape")]
    pub fn move_and_slide(
        &mut self,
        velocity: impl Into<DVec3>,
        world: &dyn World,
        tick: Tick,
    ) -> Result<&Outcome, Error> {
        let velocity = limits::vector("the velocity", velocity.into(), f64::MAX)?;
        self.drive(world, tick, |motor, dt| layered_moves::move_at(motor, velocity, dt, false))
    }

    /// A copy of the state, to keep or to send.
    #[inline]
    pub fn state(&self) -> State<G> {
        self.state
    }

    /// Restores a state, from this character or any other. The last outcome is left as it was.
    #[inline]
    pub fn set_state(&mut self, state: State<G>) {
        (self.state, self.runtime.sleep) = (state, None);
    }

    /// What happened in the last tick.
    #[inline]
    pub fn outcome(&self) -> &Outcome {
        &self.runtime.outcome
    }

    /// The active mode and its data.
    pub fn mode(&self) -> &G::Mode {
        &self.state.mode
    }

    /// The active mode's name, such as `"walking"`.
    pub fn mode_name(&self) -> &'static str {
        self.state.mode_name()
    }

    /// The game's own state.
    pub fn data(&self) -> &G::Data {
        &self.state.data
    }

    /// The game's own state.
    pub fn data_mut(&mut self) -> &mut G::Data {
        &mut self.state.data
    }

    /// Its settings.
    pub fn config(&self) -> &Config {
        &self.runtime.config
    }

    /// Changes its settings from the next tick. A larger capsule is taken when there is room.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn set_config(&mut self, config: impl Into<Arc<Config>>) -> Result<(), Error> {
        let config = config.into();
        config.validate()?;
        (self.runtime.slope, self.runtime.config) = (SlopeLimit::of(&config), config);
        self.runtime.forget();
        Ok(())
    }

    /// The game's own settings.
    pub fn game_config(&self) -> &G::Config {
        &self.game_config
    }

    /// Changes the game's own settings.
    pub fn set_game_config(&mut self, game_config: G::Config) {
        self.game_config = game_config;
    }

    /// The id that names it in other characters' contacts and lets them stand on it. It ignores a body with this id,
    /// and bodies [attached](crate::Body::attached_to) to it.
    pub fn id(&self) -> Option<BodyId> {
        Some(self.runtime.id).filter(|&id| id != BodyId::ANONYMOUS)
    }

    /// Changes its id.
    pub fn set_id(&mut self, id: Option<BodyId>) {
        self.runtime.id = id.unwrap_or(BodyId::ANONYMOUS);
        self.runtime.forget();
    }

    /// Scales how much geometry is cached beyond what a tick needs, by 0 to 16; the default is 1. More means fewer
    /// gathers and more memory, and never another result. NaN is ignored.
    pub fn set_cache_padding(&mut self, scale: f64) {
        if !scale.is_nan() {
            self.runtime.cache.set_padding(scale.clamp(0.0, 16.0));
        }
    }

    /// The bytes that its cache holds on the heap.
    pub fn heap_size(&self) -> usize {
        self.runtime.cache.heap_size()
    }
}

/// False for a tick that is too short to matter.
#[inline]
pub(crate) fn is_playable(world: &dyn World, tick: Tick) -> Result<bool, Error> {
    world.check(tick.checked()?)?;
    Ok(tick.dt() >= limits::LEAST_TIME_STEP)
}

impl<G: Game> Deref for Character<G> {
    type Target = CoreState;

    #[inline]
    fn deref(&self) -> &CoreState {
        &self.state.core
    }
}

impl<G: Game> DerefMut for Character<G> {
    fn deref_mut(&mut self) -> &mut CoreState {
        self.runtime.sleep = None;
        &mut self.state.core
    }
}

impl<G: Game> Clone for Character<G> {
    fn clone(&self) -> Self {
        Self { state: self.state, runtime: self.runtime.clone(), game_config: self.game_config.clone() }
    }
}

impl<G: Game> fmt::Debug for Character<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Character").field("id", &self.id()).field("state", &self.state).finish_non_exhaustive()
    }
}
