//! The keys of an `add_move`.

use serde::Deserialize;
use surefoot::{Finish, LayeredMove};

use super::props::Props;
use crate::error::{Error, Result};
use crate::values::{Number, Vector};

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
    pub(super) fn build(self, props: &Props) -> Result<LayeredMove> {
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
