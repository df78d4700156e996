//! A `[[character]]`: how it starts, and what it is told on each tick.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use surefoot::modes::Game;
use surefoot::{BodyId, BuiltinWorld, Character, Config, Input, Preset, Spawn, World};

use super::actions::{Action, read_game_config};
use super::cues::{CueKeys, Held};
use super::props::Props;
use super::timeline::Timeline;
use crate::document::{Document, Node};
use crate::error::Error;
use crate::values::{GameState, Number, SavedState, Vector, or_zero};
use crate::{ConfigFile, config_file};

/// One character of a [`Scenario`](crate::Scenario): how it starts, and what it is told on each tick.
#[derive(Clone, Debug)]
pub struct Actor {
    name: String,
    id: BodyId,
    config: Arc<Config>,
    position: DVec3,
    velocity: DVec3,
    yaw: f64,
    up: DVec3,
    game_config: Option<toml::Value>,
    /// It sets the state that the character starts with.
    state: Option<Action>,
    /// By rising tick, one for each.
    cues: Vec<Cue>,
    /// By rising tick.
    actions: Vec<(u64, Action)>,
}

#[derive(Clone, Copy, Debug)]
struct Cue {
    tick: u64,
    input: Input,
    afterwards: Input,
}

impl Actor {
    /// What traces call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its id, which no body of the scenario has.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The settings that it starts with.
    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    /// Where its feet start, in metres.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The facing that it starts with, in degrees.
    pub fn yaw(&self) -> f64 {
        self.yaw
    }

    /// The unit up axis that it starts with.
    pub fn up(&self) -> DVec3 {
        self.up
    }

    /// Makes the character, in a world that is at the scenario's first tick.
    pub fn spawn(&self, world: &dyn World) -> Result<Character, Error> {
        self.spawn_game(world)
    }

    /// As [`spawn`](Self::spawn), for a game with modes, data or config of its own. That config is the file's
    /// `game_config`, or else the default.
    pub fn spawn_game<G: Game<Config: DeserializeOwned + Default>>(
        &self,
        world: &dyn World,
    ) -> Result<Character<G>, Error> {
        let named = |error: Error| error.about(format!("`{}`", self.name));
        let game_config = self.game_config.as_ref().map(read_game_config::<G>).transpose().map_err(named)?;
        let spawn = Spawn::at(self.position).with_up(self.up).facing(self.yaw).with_velocity(self.velocity);
        let mut character =
            Character::spawn_game(self.config.clone(), game_config.unwrap_or_default(), spawn.with_id(self.id), world)?;
        self.state.iter().try_for_each(|state| state.apply(&mut character)).map_err(named)?;
        Ok(character)
    }

    /// What its player asks for on tick `number`.
    pub fn input(&self, number: u64) -> Input {
        match self.cues[..self.cues.partition_point(|cue| cue.tick <= number)].last() {
            Some(cue) if cue.tick == number => cue.input,
            Some(cue) => cue.afterwards,
            None => Input::default(),
        }
    }

    /// Does what the game does to the character just before tick `number`: impulses, teleports, layered moves and so
    /// on. In a networked run, only the server does this.
    ///
    /// # Errors
    /// If the character has no room for another layered move.
    pub fn act(&self, number: u64, character: &mut Character) -> Result<(), Error> {
        self.act_game(number, character)
    }

    /// As [`act`](Self::act), for a game with modes, data or config of its own.
    ///
    /// # Errors
    /// As for `act`, or if a state or a config in the file is not this game's.
    pub fn act_game<G: Game<Config: DeserializeOwned>>(
        &self,
        number: u64,
        character: &mut Character<G>,
    ) -> Result<(), Error> {
        let done = self.actions_on(number).try_for_each(|action| action.apply(character));
        done.map_err(|error| error.about(format!("`{}` on tick {number}", self.name)))
    }

    /// The settings that [`act`](Self::act) gives it before tick `number`, if they change then.
    pub fn config_change(&self, number: u64) -> Option<&Arc<Config>> {
        self.actions_on(number)
            .filter_map(|action| if let Action::Config(new) = action { Some(new) } else { None })
            .last()
    }

    fn actions_on(&self, number: u64) -> impl Iterator<Item = &Action> {
        let from = &self.actions[self.actions.partition_point(|(tick, _)| *tick < number)..];
        from.iter().take_while(move |(tick, _)| *tick == number).map(|(_, action)| action)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct CharacterKeys {
    name: Option<String>,
    position: Option<Vector>,
    velocity: Option<Vector>,
    yaw: Option<Number>,
    up: Option<Vector>,
    state: Option<SavedState>,
    game_state: Option<GameState>,
    game_config: Option<toml::Value>,
    preset: Option<Preset>,
    config_file: Option<PathBuf>,
    #[serde(rename = "config")]
    _config: Option<IgnoredAny>,
    #[serde(default)]
    input: Vec<CueKeys>,
}

impl CharacterKeys {
    pub fn up(&self) -> DVec3 {
        self.state.as_ref().map(|state| state.0.up()).or(self.up.map(DVec3::from)).unwrap_or(DVec3::Y)
    }
}

/// Turns the keys of characters into actors.
pub(super) struct Cast<'a> {
    document: &'a Document<'a>,
    folder: &'a Path,
    props: &'a Props,
    timeline: Timeline,
    /// Every action is tried on a copy of this, so that a bad number is found before the run.
    stand_in: Character,
    /// A crowd with the same settings shares them.
    last_config: Arc<Config>,
}

impl<'a> Cast<'a> {
    pub fn new(
        document: &'a Document<'a>,
        folder: &'a Path,
        props: &'a Props,
        timeline: Timeline,
    ) -> Result<Self, Error> {
        let last_config = Arc::new(Config::default());
        let stand_in = Character::spawn(last_config.clone(), DVec3::ZERO, &BuiltinWorld::new())?;
        Ok(Self { document, folder, props, timeline, stand_in, last_config })
    }

    pub fn actor(&mut self, index: usize, keys: CharacterKeys) -> Result<Actor, Error> {
        let node = inner(Some(&self.document.root), "character", index);
        let is_placed = keys.position.or(keys.velocity).or(keys.up).is_some() || keys.yaw.is_some();
        if keys.state.is_some() && is_placed {
            return Err(Error::at_key("state", "a `state` has its own `position`, `velocity`, `yaw` and `up`"));
        }
        if keys.state.is_some() && keys.game_state.is_some() {
            return Err(Error::at_key("game_state", "a character has a `state` or a `game_state`, not both"));
        }
        self.check("up", &Action::Up(keys.up()))?;
        self.check("velocity", &Action::Impulse(or_zero(keys.velocity)))?;
        let (config, up) = (self.config(&keys, node)?, keys.up().normalize());
        let state = keys.state.map(|state| state.0);
        let mut actor = Actor {
            name: keys.name.unwrap_or_else(|| format!("character{}", index + 1)),
            id: BodyId((self.props.all.len() + index) as u32),
            config,
            position: state.as_ref().map_or(or_zero(keys.position), |state| state.position()),
            velocity: or_zero(keys.velocity),
            yaw: state.as_ref().map_or(keys.yaw.unwrap_or_default().0, |state| state.yaw()),
            up,
            game_config: keys.game_config,
            state: state.map(Action::State).or(keys.game_state.map(Action::GameState)),
            cues: Vec::new(),
            actions: Vec::new(),
        };
        self.script(&mut actor, keys.input, node)?;
        Ok(actor)
    }

    fn config(&mut self, keys: &CharacterKeys, node: Option<&Node<'_>>) -> Result<Arc<Config>, Error> {
        let base = match (&keys.config_file, keys.preset) {
            (None, Some(preset)) if keys.state.is_some() => as_recorded(preset),
            (None, preset) => preset.unwrap_or_default().config(),
            (Some(file), None) => ConfigFile::load(super::locate(self.folder, "config_file", file)?)?,
            _ => return Err(Error::at_key("preset", "a `config_file` names its own `preset`")),
        };
        let config = self.changed(&base, node)?.unwrap_or(base);
        if config != *self.last_config {
            self.last_config = config.into();
        }
        Ok(self.last_config.clone())
    }

    /// `base` as the `config` table of `node` changes it, if there is one.
    fn changed(&self, base: &Config, node: Option<&Node<'_>>) -> Result<Option<Config>, Error> {
        let settings = node.and_then(|node| node.get_ref().get("config"));
        let config = settings.map(|settings| config_file::changed(self.document, base, settings));
        config.transpose().map_err(|error| error.under("config"))
    }

    fn check(&self, key: &str, action: &Action) -> Result<(), Error> {
        if action.is_games_own() {
            return Ok(());
        }
        action.apply(&mut self.stand_in.clone()).map_err(|error| error.of_key(key))
    }

    fn script(&self, actor: &mut Actor, list: Vec<CueKeys>, node: Option<&Node<'_>>) -> Result<(), Error> {
        let placed = |index: usize| move |error: Error| error.under(&format!("input.{index}"));
        let mut order = Vec::with_capacity(list.len());
        for (index, keys) in list.iter().enumerate() {
            order.push((keys.due(&self.timeline).map_err(placed(index))?, keys.time.unwrap_or_default().0, index));
        }
        order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (mut list, mut held, mut config) = (list, Held::default(), actor.config.clone());
        for (tick, _, index) in order {
            let mut keys = std::mem::take(&mut list[index]);
            if actor.cues.pop_if(|cue| cue.tick == tick).is_none() {
                held = held.later();
            }
            held.apply(&mut keys, self.timeline.rate).map_err(placed(index))?;
            actor.cues.push(Cue { tick, input: held.input(), afterwards: held.later().input() });
            if let Some(changed) = self.changed(&config, inner(node, "input", index)).map_err(placed(index))? {
                config = changed.into();
                actor.actions.push((tick, Action::Config(config.clone())));
            }
            for (key, action) in Action::all_of(keys, self.props).map_err(placed(index))? {
                self.check(key, &action).map_err(placed(index))?;
                actor.actions.push((tick, action));
            }
        }
        Ok(())
    }
}

/// An entry of the list at `key`.
fn inner<'n, 't>(node: Option<&'n Node<'t>>, key: &str, index: usize) -> Option<&'n Node<'t>> {
    node?.get_ref().get(key)?.get_ref().get(index)
}

/// A preset as release 0.1 had it. That release recorded a `state` with only its differences from a preset, so a later
/// correction to the preset would alter the run.
fn as_recorded(preset: Preset) -> Config {
    let (mut config, plain) = (preset.config(), Config::default());
    config.air_crouch_lift = plain.air_crouch_lift;
    match preset {
        Preset::Unreal => config.crouch_in_air = false,
        Preset::Godot => {
            (config.step_height, config.gravity, config.jump) = (plain.step_height, plain.gravity, plain.jump)
        }
        _ => {}
    }
    config
}
