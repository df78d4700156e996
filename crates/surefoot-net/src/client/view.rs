//! Where to draw things. Nothing here changes the prediction.

use surefoot::modes::Game;
use surefoot::{BaseMotion, BodyId, Character, Placement, Pose, Tick, World};

use super::remotes::Moment;
use super::smoothing::{Offset, moved};
use super::{Client, Remote};
use crate::NetGame;
use crate::wire::stance_between;

/// A time to draw.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub world: &'a dyn World,
    /// The last tick that was played.
    pub tick: Tick,
    /// How far through it, from 0 to 1.
    pub fraction: f64,
}

/// Where the simulated characters are drawn at the end of the last tick, before their own smoothing.
pub(super) struct Drawn {
    own: Placement,
    /// Each with its count of teleports.
    neighbours: Vec<(BodyId, u8, Placement)>,
}

impl<G: NetGame> Client<G> {
    /// How far through the last predicted tick to draw, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let time = self.clock().zip(self.prediction.as_ref());
        time.map_or(1.0, |(clock, prediction)| (clock - prediction.present().tick as f64).clamp(0.0, 1.0))
    }

    /// Where to draw the client's own character, between ticks and with corrections smoothed.
    pub fn placement(&self, world: &dyn World) -> Option<Placement> {
        self.placement_in(self.frame(world))
    }

    /// Where to draw a body, between ticks and with corrections smoothed. Riders are drawn to match.
    pub fn body_pose(&self, id: impl Into<BodyId>, world: &dyn World) -> Option<Pose> {
        self.body_pose_in(id.into(), self.frame(world))
    }

    /// Where to draw the server's latest state of the client's own character, as a ghost: on its base as that is now.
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

    /// The other characters within the server's interest radius, by rising id, as they should be drawn now. The
    /// nearest are where the player collides with them, and those further off are a little in the past.
    pub fn remotes<'a>(&'a self, world: &'a dyn World) -> impl Iterator<Item = Remote> + 'a {
        self.remotes_in(self.frame(world))
    }

    pub(super) fn frame<'a>(&self, world: &'a dyn World) -> Frame<'a> {
        Frame { world, tick: self.terms.tick(world.now().number() as i64), fraction: self.fraction() }
    }

    /// The end of the last tick that was played, in a world that may have been advanced since.
    pub(super) fn last_frame<'a>(&self, world: &'a dyn World) -> Option<Frame<'a>> {
        let tick = self.terms.tick(self.prediction.as_ref()?.present().tick);
        world.check(tick).ok().map(|()| Frame { world, tick, fraction: 1.0 })
    }

    pub(super) fn placement_in(&self, frame: Frame<'_>) -> Option<Placement> {
        let character = self.character()?;
        Some(turned_back(self.offset, character, frame).applied_to(self.unsmoothed(character, frame)))
    }

    pub(super) fn body_pose_in(&self, id: BodyId, frame: Frame<'_>) -> Option<Pose> {
        let view = frame.world.body(id, frame.tick)?;
        let pose = view.start.lerp(&view.end, frame.fraction);
        Some(self.bodies.offsets.shift(Some(id), frame.world, frame.tick).map_or(pose, |shift| shift * pose))
    }

    pub(super) fn remotes_in<'a>(&'a self, frame: Frame<'a>) -> impl Iterator<Item = Remote> + 'a {
        let interpolated = self.remotes.draw(self.moment(frame), move |base| self.body_pose_in(base, frame));
        interpolated.map(move |remote| {
            let mut remote = self.blended(remote, frame);
            if let Some(offset) = self.remote_offsets.get(&remote.id) {
                remote.placement = offset.applied_to(remote.placement);
            }
            remote
        })
    }

    fn moment<'a>(&self, Frame { world, tick, .. }: Frame<'a>) -> Moment<'a> {
        Moment { time: self.remote_time(), extrapolation: self.settings.extrapolation, world, tick }
    }

    /// Where a simulated character is on its base as that is drawn.
    fn unsmoothed(&self, character: &Character<G>, frame: Frame<'_>) -> Placement {
        // A state that was restored has no outcome of its own to draw between.
        let is_end = frame.fraction == 1.0;
        let placement = if is_end { character.placement() } else { character.outcome().interpolate(frame.fraction) };
        moved(placement, self.bodies.offsets.shift(self.ground_of(character), frame.world, frame.tick))
    }

    /// The body that carries a character, through any simulated characters that it stands on.
    fn ground_of(&self, character: &Character<G>) -> Option<BodyId> {
        let simulated = |id| {
            self.neighbours
                .get(id)
                .map(|other| &other.character)
                .or(self.character().filter(|own| own.id() == Some(id)))
        };
        let stack = std::iter::successors(character.base(), |&id| simulated(id)?.base());
        stack.take(self.neighbours.iter().count() + 2).last()
    }

    /// Moves an interpolated remote toward its simulation, if it has one, by how near that is.
    fn blended(&self, mut remote: Remote, frame: Frame<'_>) -> Remote {
        let (Some(other), Some(own), Some(welcome)) = (self.neighbours.get(remote.id), self.character(), &self.welcome)
        else {
            return remote;
        };
        let (other, past) = (&other.character, remote.placement);
        let present = self.unsmoothed(other, frame);
        let distance = present.position.distance(self.unsmoothed(own, frame).position);
        let share = welcome.rules.simulated_share(distance, present.position.distance(past.position));
        let drawn = &mut remote.placement;
        drawn.height += (present.height - past.height) * share;
        (drawn.position, drawn.up) =
            stance_between((past.position, past.up), (present.position, present.up), drawn.height, share);
        drawn.forward = past.forward.lerp(present.forward, share).normalize_or(present.forward);
        remote.body_up = remote.body_up.lerp(other.body_up(), share).normalize_or(other.body_up());
        remote.body_forward = remote.body_forward.lerp(other.body_forward(), share).normalize_or(other.body_forward());
        remote.relative_velocity = remote.relative_velocity.lerp(other.relative_velocity(), share);
        if share > 0.5 {
            (remote.mode_name, remote.shape, remote.radius) = (other.mode_name(), other.shape(), other.radius());
            (remote.is_grounded, remote.is_crouched) = (other.is_grounded(), other.is_crouched());
        }
        remote
    }

    fn interpolated(&self, id: BodyId, frame: Frame<'_>) -> Option<Remote> {
        self.remotes.draw_one(id, &self.moment(frame), |base| self.body_pose_in(base, frame))
    }

    pub(super) fn drawn_at_present(&self, world: &dyn World) -> Option<Drawn> {
        let (frame, own) = (self.last_frame(world)?, self.character()?);
        let neighbours = self.neighbours.iter().filter_map(|other| {
            let remote = self.blended(self.interpolated(other.heard.id, frame)?, frame);
            Some((remote.id, other.heard.teleports, remote.placement))
        });
        Some(Drawn { own: self.unsmoothed(own, frame), neighbours: neighbours.collect() })
    }

    /// After a correction, keeps each character where it `was_drawn`. The player jumps if that is over `snap` metres.
    pub(super) fn keep_drawn(&mut self, was_drawn: Option<Drawn>, snap: f64, world: &dyn World) {
        let (Some(before), Some(after), Some(frame)) =
            (was_drawn, self.drawn_at_present(world), self.last_frame(world))
        else {
            return (self.offset, self.remote_offsets) = Default::default();
        };
        self.offset.absorb(&before.own, &after.own, snap);
        let find = |drawn: &Drawn, id| drawn.neighbours.iter().find(|other| other.0 == id).copied();
        let gone = before.neighbours.iter().filter(|other| find(&after, other.0).is_none());
        for &(id, ..) in after.neighbours.iter().chain(gone) {
            let Some(interpolated) = self.interpolated(id, frame).map(|remote| remote.placement) else { continue };
            let (from, to) = (find(&before, id), find(&after, id));
            let has_teleported = from.zip(to).is_some_and(|(from, to)| from.1 != to.1) || snap == 0.0;
            let [from, to] = [from, to].map(|drawn| drawn.map_or(interpolated, |(.., placement)| placement));
            // Another player's surprises are larger than one's own, and a jump of theirs is never wanted.
            let snap = if has_teleported { 0.0 } else { 4.0 * self.settings.snap_distance };
            self.remote_offsets.entry(id).or_default().absorb(&from, &to, snap);
        }
    }

    /// Turns the player's offset with its base through the tick just played, and takes over what was left of the
    /// smoothing of a body that it left.
    pub(super) fn follow_bases(&mut self, old_base: Option<BodyId>, world: &dyn World) {
        let Some(character) = self.prediction.as_ref().map(|prediction| &prediction.character) else { return };
        if let Some(motion) = character.outcome().base_motion() {
            self.offset.position = motion.turn() * self.offset.position;
        }
        if character.base() != old_base {
            let on = |base| moved(character.placement(), self.bodies.offsets.shift(base, world, world.now()));
            self.offset.absorb(&on(old_base), &on(character.base()), f64::INFINITY);
        }
    }
}

/// An offset has already turned with the base to the end of the tick. This is the one for a time within it.
fn turned_back<G: Game>(offset: Offset, character: &Character<G>, frame: Frame<'_>) -> Offset {
    let unturn =
        |base: &BaseMotion| base.start.lerp(&base.end, frame.fraction).rotation * base.end.rotation.conjugate();
    Offset { position: character.outcome().base_motion().map(unturn).unwrap_or_default() * offset.position, ..offset }
}
