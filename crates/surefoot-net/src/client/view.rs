//! Where to draw things. Nothing here changes the prediction.

use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{BaseMotion, BodyId, Character, Placement, Pose, Tick, World, math};

use super::platforms::Platforms;
use super::prediction::Saved;
use super::remotes::Moment;
use super::{Client, Remote};
use crate::{NetGame, Terms};

fn moved(mut placement: Placement, pose: Option<Pose>) -> Placement {
    if let Some(pose) = pose {
        placement.position = pose.point_to_world(placement.position);
        (placement.forward, placement.up) = (pose.rotation * placement.forward, pose.rotation * placement.up);
    }
    placement
}

/// Where a state is drawn on its platform, before the character's own smoothing.
pub(super) fn drawn<G: Game>(saved: &Saved<G>, platforms: &Platforms, world: &dyn World, terms: &Terms) -> Placement {
    let tick = Some(terms.tick(saved.tick)).filter(|&tick| world.check(tick).is_ok());
    moved(saved.state.placement(), tick.and_then(|tick| platforms.shift(saved.state.base(), world, tick)))
}

/// What is left of corrections: from where the character is to where it is drawn.
#[derive(Debug, Default)]
pub(super) struct Offset {
    position: DVec3,
    /// In degrees, to the left.
    yaw: f64,
}

impl Offset {
    pub fn fade(&mut self, kept: f64) {
        (self.position, self.yaw) = (self.position * kept, self.yaw * kept);
    }

    /// Keeps the character where it was drawn, unless that is further than `snap` metres from where it now is.
    pub fn absorb(&mut self, from: &Placement, to: &Placement, snap: f64) {
        self.position += from.position - to.position;
        self.yaw += math::atan2(to.forward.cross(from.forward).dot(to.up), to.forward.dot(from.forward));
        if self.position.length() > snap || snap == 0.0 {
            *self = Self::default();
        }
    }

    /// Turns with the base through a tick, and takes over what was left of the smoothing of a platform that the
    /// character left in it.
    pub fn follow<G: Game>(
        &mut self,
        character: &Character<G>,
        old_base: Option<BodyId>,
        platforms: &Platforms,
        world: &dyn World,
        tick: Tick,
    ) {
        if let Some(motion) = character.outcome().base_motion() {
            self.position = motion.turn() * self.position;
        }
        if character.base() != old_base {
            let on = |base| moved(character.placement(), platforms.shift(base, world, tick));
            self.absorb(&on(old_base), &on(character.base()), f64::INFINITY);
        }
    }
}

impl<G: NetGame> Client<G> {
    /// How far through the last predicted tick to draw, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let time = self.clock().zip(self.prediction.as_ref());
        time.map_or(1.0, |(clock, prediction)| (clock - prediction.present().tick as f64).clamp(0.0, 1.0))
    }

    /// Where to draw the client's own character, between ticks and with corrections smoothed.
    pub fn placement(&self, world: &dyn World) -> Option<Placement> {
        let character = self.character()?;
        let between = character.outcome().interpolate(self.fraction());
        let mut placement = moved(between, self.platforms.shift(character.base(), world, world.now()));
        // The offset has already turned with the base to the end of the tick.
        let unturn =
            |base: &BaseMotion| base.start.lerp(&base.end, self.fraction()).rotation * base.end.rotation.conjugate();
        placement.position += character.outcome().base_motion().map(unturn).unwrap_or_default() * self.offset.position;
        placement.forward = math::turn(placement.up, self.offset.yaw) * placement.forward;
        Some(placement)
    }

    /// Where to draw a body, between ticks and with corrections smoothed. Riders are drawn to match.
    pub fn body_pose(&self, id: impl Into<BodyId>, world: &dyn World) -> Option<Pose> {
        let view = world.body(id.into(), world.now())?;
        let pose = view.start.lerp(&view.end, self.fraction());
        Some(self.platforms.shift(Some(view.id), world, world.now()).map_or(pose, |shift| shift * pose))
    }

    /// Where to draw the server's latest word on the client's own character, as a ghost: on its base as that is now.
    pub fn server_placement(&self, world: &dyn World) -> Option<Placement> {
        let confirmed = &self.prediction.as_ref()?.confirmed;
        let then = Some(self.terms.tick(confirmed.tick)).filter(|&then| world.check(then).is_ok());
        let carry = confirmed
            .state
            .base()
            .zip(then)
            .and_then(|(base, then)| Some(self.body_pose(base, world)? * world.body(base, then)?.end.inverse()));
        Some(moved(confirmed.state.placement(), carry))
    }

    /// The other characters within the server's interest radius, by rising id, as they should be drawn now.
    pub fn remotes<'a>(&'a self, world: &'a dyn World) -> impl Iterator<Item = Remote> + 'a {
        let (time, tick) = (self.remote_time(), self.terms.tick(world.now().number() as i64));
        let moment = Moment { time, extrapolation: self.settings.extrapolation, world, tick };
        self.remotes.draw(moment, move |frame| self.body_pose(frame, world))
    }
}
