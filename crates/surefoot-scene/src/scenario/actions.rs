//! What the game, rather than the player, does to a character.

use std::any::Any;
use std::sync::Arc;

use glam::DVec3;
use serde::de::DeserializeOwned;
use surefoot::modes::{Game, Standard};
use surefoot::{BodyId, Character, Config, LayeredMove, State};

use super::cues::CueKeys;
use super::props::Props;
use crate::error::{Error, Result};
use crate::values::GameState;

#[derive(Clone, Debug)]
pub(super) enum Action {
    Config(Arc<Config>),
    State(Box<State>),
    GameConfig(toml::Value),
    GameState(GameState),
    Teleport(DVec3),
    Up(DVec3),
    Velocity(DVec3),
    Impulse(DVec3),
    Parent(Option<BodyId>),
    SpeedScale(f64),
    GravityScale(f64),
    CapsuleScale([f64; 2]),
    CancelMoves(u8),
    AddMove(LayeredMove),
}

impl Action {
    /// An entry's actions but its config, each with its key, in the order in which they happen.
    pub fn all_of(keys: CueKeys, props: &Props) -> Result<impl Iterator<Item = (&'static str, Self)>> {
        let parent = keys
            .parent
            .map(|name| if name.is_empty() { Ok(None) } else { props.named(&name).map(|body| Some(body.id())) });
        let parent = parent.transpose().map_err(|error| error.under("parent"))?;
        let layered =
            keys.add_move.map(|keys| keys.build(props)).transpose().map_err(|error| error.of_key("add_move"))?;
        let actions = [
            ("game_config", keys.game_config.map(Self::GameConfig)),
            ("game_state", keys.game_state.map(Self::GameState)),
            ("state", keys.state.map(|state| Self::State(state.0))),
            ("teleport", keys.teleport.map(|feet| Self::Teleport(feet.into()))),
            ("up", keys.up.map(|up| Self::Up(up.into()))),
            ("server_velocity", keys.server_velocity.map(|velocity| Self::Velocity(velocity.into()))),
            ("server_impulse", keys.server_impulse.map(|velocity| Self::Impulse(velocity.into()))),
            ("parent", parent.map(Self::Parent)),
            ("speed_scale", keys.speed_scale.map(|scale| Self::SpeedScale(scale.0))),
            ("gravity_scale", keys.gravity_scale.map(|scale| Self::GravityScale(scale.0))),
            ("capsule_scale", keys.capsule_scale.map(|scales| Self::CapsuleScale(scales.0.map(|scale| scale.0)))),
            ("cancel_moves", keys.cancel_moves.map(Self::CancelMoves)),
            ("add_move", layered.map(Self::AddMove)),
        ];
        Ok(actions.into_iter().filter_map(|(key, action)| Some((key, action?))))
    }

    /// Whether only the game that recorded it can read it.
    pub fn is_games_own(&self) -> bool {
        matches!(self, Self::GameConfig(_) | Self::GameState(_))
    }

    pub fn apply<G: Game<Config: DeserializeOwned>>(&self, character: &mut Character<G>) -> Result<()> {
        match *self {
            Self::Config(ref config) => character.set_config(config.clone())?,
            Self::State(ref state) => match (&**state as &dyn Any).downcast_ref() {
                Some(&state) => character.set_state(state),
                None => return Err(Error::new("a `state` has the built-in modes, and this game has its own")),
            },
            Self::GameConfig(ref config) => character.set_game_config(read_game_config::<G>(config)?),
            Self::GameState(ref state) => {
                refuse_standard::<G>()?;
                let state = State::from_bytes(&state.0);
                character.set_state(state.map_err(|fault| Error::from(fault).about("the `game_state`"))?);
            }
            Self::Teleport(feet) => character.teleport(feet)?,
            Self::Up(up) => character.set_up(up)?,
            Self::Velocity(velocity) => character.set_velocity(velocity)?,
            Self::Impulse(velocity) => character.add_impulse(velocity)?,
            Self::Parent(parent) => character.set_parent(parent),
            Self::SpeedScale(scale) => character.set_speed_scale(scale)?,
            Self::GravityScale(scale) => character.set_gravity_scale(scale)?,
            Self::CapsuleScale([radius, height]) => character.set_capsule_scale(radius, height)?,
            Self::CancelMoves(tag) => character.cancel_moves(tag),
            Self::AddMove(layered) => character.add_move(layered)?,
        }
        Ok(())
    }
}

pub(super) fn read_game_config<G: Game<Config: DeserializeOwned>>(config: &toml::Value) -> Result<G::Config> {
    refuse_standard::<G>()?;
    config
        .clone()
        .try_into()
        .map_err(|fault| Error::new(format!("the `game_config` is not this game's: {}", fault.message())))
}

fn refuse_standard<G: Game>() -> Result<()> {
    if std::any::TypeId::of::<G>() != std::any::TypeId::of::<Standard>() {
        return Ok(());
    }
    let help = "play it in that game, with `Scene::of_game`";
    Err(Error::new("this was recorded by a game with modes or data of its own").with_help(help))
}
