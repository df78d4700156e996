//! What the game, rather than the player, does to a character.

use std::sync::Arc;

use glam::DVec3;
use serde::Deserialize;
use surefoot::{BodyId, Character, Config, Finish, LayeredMove, State};

use super::cues::CueKeys;
use super::props::Props;
use crate::error::{Error, Result};
use crate::values::{Number, Vector};

#[derive(Clone, Debug)]
pub(super) enum Action {
    Config(Arc<Config>),
    State(Box<State>),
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

    pub fn apply(&self, character: &mut Character) -> Result<()> {
        match *self {
            Self::Config(ref config) => character.set_config(config.clone())?,
            Self::State(ref state) => character.set_state(**state),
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

/// The keys of a layered move.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct MoveKeys {
    duration: Number,
    velocity: Option<Vector>,
    from: Option<Vector>,
    speed: Option<Number>,
    to: Option<Vector>,
    on: Option<String>,
    arc: Option<Vector>,
    height: Option<Number>,
    #[serde(default)]
    additive: bool,
    #[serde(default)]
    gravity: bool,
    #[serde(default)]
    priority: i8,
    #[serde(default)]
    tag: u8,
    finish: Option<FinishKeys>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum FinishKeys {
    Discard,
    Keep,
    Clamp(Number),
    Set(Vector),
}

impl MoveKeys {
    fn build(self, props: &Props) -> Result<LayeredMove> {
        let seconds = self.duration.0;
        let layered = match (self.velocity, (self.from, self.speed), (self.to, self.on), (self.arc, self.height)) {
            (Some(velocity), (None, None), (None, None), (None, None)) => LayeredMove::constant(velocity, seconds),
            (None, (Some(from), Some(speed)), (None, None), (None, None)) => {
                LayeredMove::radial(from, speed.0, seconds)
            }
            (None, (None, None), (Some(to), None), (None, None)) => LayeredMove::to_point(to, seconds),
            (None, (None, None), (Some(to), Some(body)), (None, None)) => {
                LayeredMove::to_point_on(props.named(&body)?.id(), to, seconds)
            }
            (None, (None, None), (None, None), (Some(arc), Some(height))) => {
                LayeredMove::jump_arc(arc, height.0, seconds)
            }
            _ => {
                return Err(Error::new("the keys do not make one kind of move").with_help(
                    "give `velocity`; or `from` and `speed`; or `to` and perhaps `on`; or `arc` and `height`",
                ));
            }
        };
        let finish = self.finish.map_or(layered.finish(), |finish| match finish {
            FinishKeys::Discard => Finish::Discard,
            FinishKeys::Keep => Finish::Keep,
            FinishKeys::Clamp(speed) => Finish::Clamp(speed.0),
            FinishKeys::Set(velocity) => Finish::Set(velocity.into()),
        });
        let layered = if self.additive { layered.additive() } else { layered };
        let layered = if self.gravity { layered.with_gravity() } else { layered };
        Ok(layered.with_priority(self.priority).with_tag(self.tag).finishing(finish))
    }
}
