//! Replicated bodies: the server's poses for the past, and a guess from there to the present.

use std::collections::BTreeMap;

use surefoot::glam::DVec3;
use surefoot::{BodyId, BodyView, Error, Filter, Pose, Queries, Tick, World};

use super::smoothing::BodyOffsets;
use crate::Terms;
use crate::history::{PoseHistory, ancestry, first_held};
use crate::wire::{MOST_PLATFORMS, PlatformPose};

/// A body with no news is guessed to stop after this many seconds.
const GUESS_SECONDS: f64 = 2.0;

/// What moves a body past the server's newest pose. News of a later tick makes it `Free` again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Guide {
    /// It keeps its speed and its rudder.
    #[default]
    Free,
    /// The same, and it may push the player, since the server had it doing so.
    Pushing,
    /// The player drives it, or did up to the tick `until` and has left it at rest.
    Steered { until: i64 },
    /// It would have run into the player on tick `since`, and stays there, on the player's `base`.
    Held { since: i64, base: Option<BodyId> },
}

#[derive(Debug, Default)]
struct Platform {
    /// The tick from which the server replicates it, once the stream has said so.
    announced_at: Option<i64>,
    /// The server's newest pose, with its tick.
    heard: Option<(i64, PlatformPose)>,
    /// The newest tick on which it was out of interest.
    lost_at: Option<i64>,
    /// The pose that the world's history was last written from.
    written: Option<(i64, PlatformPose)>,
    /// The newest pose in that history.
    guess: (i64, Pose),
    guide: Guide,
    is_hidden: bool,
    /// The world has taken a pose for it. If it refuses one later, the game has made it something else.
    was_posed: bool,
}

impl Platform {
    /// `confirmed` is the tick of the newest snapshot that the prediction has taken in.
    fn is_absent(&self, confirmed: i64) -> bool {
        match self.heard {
            Some((tick, _)) => self.lost_at > Some(tick),
            None => self.announced_at.is_some_and(|tick| tick <= confirmed),
        }
    }

    fn put(
        &mut self,
        id: BodyId,
        world: &mut dyn PoseHistory,
        tick: Tick,
        pose: Pose,
        is_cut: bool,
    ) -> Result<(), Error> {
        self.guess = (tick.number() as i64, pose);
        match world.correct_pose(id, tick, pose, is_cut) {
            Ok(()) => self.was_posed = true,
            // The world may have forgotten an earlier tick, or not have held the body then.
            Err(fault) if tick.number() == world.now().number() && !self.was_posed => return Err(fault),
            Err(_) => {}
        }
        Ok(())
    }

    /// The guess for a tick, from the pose at the end of the one before.
    fn carried_on(&self, id: BodyId, pose: Pose, world: &dyn World, tick: Tick) -> Pose {
        let Some((heard_at, heard)) = self.heard else { return pose };
        if (tick.number() as i64 - heard_at) as f64 * tick.dt() > GUESS_SECONDS {
            return pose;
        }
        let next = heard.carry_on(pose);
        let loose = world.body(id, tick).filter(|view| view.body.mass().is_some() && next != pose);
        loose.map_or(next, |view| stopped_by_walls(&view, (pose, next), world, tick))
    }

    /// Writes poses up to the world's newest tick.
    fn write(&mut self, id: BodyId, world: &mut dyn PoseHistory, terms: &Terms) -> Result<(), Error> {
        let (Some((tick, heard)), now) = (self.heard, world.now().number() as i64) else { return Ok(()) };
        if self.has_news() {
            let earlier = self.written.filter(|_| !self.has_jumped());
            self.written = self.heard;
            if !matches!(self.guide, Guide::Steered { until } if tick <= until) {
                self.guide = Guide::Free;
            }
            if let Some((from, earlier)) = earlier {
                for at in from.max(now - terms.window()) + 1..tick {
                    let pose = earlier.pose.lerp(&heard.pose, (at - from) as f64 / (tick - from) as f64);
                    self.put(id, world, terms.tick(at), pose, false)?;
                }
            }
            self.put(id, world, terms.tick(tick), heard.pose, earlier.is_none())?;
        }
        for at in (self.guess.0.max(now - terms.window()) + 1..=now).map(|number| terms.tick(number)) {
            let pose = self.carried_on(id, self.guess.1, world, at);
            self.put(id, world, at, pose, false)?;
        }
        Ok(())
    }

    fn has_news(&self) -> bool {
        self.heard.map(|(tick, _)| tick) > self.written.map(|(tick, _)| tick)
    }

    fn has_jumped(&self) -> bool {
        self.written.zip(self.heard).is_none_or(|((_, written), (_, heard))| written.cuts != heard.cuts)
    }
}

/// Shortens a guessed move of a physics engine's body, so that its box stops at the fixed surface ahead of its centre.
fn stopped_by_walls(view: &BodyView<'_>, (from, to): (Pose, Pose), world: &dyn World, tick: Tick) -> Pose {
    let bounds = view.body.shape().bounds();
    let centre = from.point_to_world(bounds.centre());
    let Some((way, length)) =
        Some((to.point_to_world(bounds.centre()) - centre).normalize_and_length()).filter(|it| it.1 > 0.0)
    else {
        return to;
    };
    let extent = |direction: DVec3| (from.rotation.conjugate() * direction).abs().dot(bounds.size()) / 2.0;
    let hit =
        world.cast_ray(centre, way * (length + bounds.size().length()), Filter::default().ignoring(view.id), tick);
    let wall = hit.ok().flatten().filter(|hit| world.body(hit.body, tick).is_some_and(|wall| wall.body.is_fixed()));
    let Some(wall) = wall else { return to };
    let gap = ((centre - wall.point).dot(wall.normal) - extent(wall.normal)).max(0.0);
    Pose::new(to.position + wall.normal * (-way.dot(wall.normal) * length - gap).max(0.0), to.rotation)
}

#[derive(Debug, Default)]
pub(super) struct Platforms {
    all: BTreeMap<BodyId, Platform>,
    /// Bodies that were released, with the tick, so that a late snapshot cannot bring them back.
    released: BTreeMap<BodyId, i64>,
    /// Those of them that the world has not been told of, with their last poses.
    unwritten: Vec<(BodyId, i64, Option<Pose>)>,
}

impl Platforms {
    pub fn hear(&mut self, tick: i64, pose: PlatformPose) {
        if let Some(platform) = self.entry(pose.id, tick).filter(|it| it.heard.is_none_or(|(at, _)| at < tick)) {
            platform.heard = Some((tick, pose));
        }
    }

    /// Notes that a body was out of interest on a tick.
    pub fn lose(&mut self, tick: i64, id: BodyId) {
        if let Some(platform) = self.all.get_mut(&id) {
            platform.lost_at = platform.lost_at.max(Some(tick));
        }
    }

    pub fn announce(&mut self, id: BodyId, tick: i64) {
        self.released.remove(&id);
        if let Some(platform) = self.entry(id, tick) {
            platform.announced_at = Some(tick);
        }
    }

    pub fn release(&mut self, id: BodyId, tick: i64, pose: Option<Pose>) {
        // It may be replicated again already, with the snapshots ahead of the stream.
        self.all.retain(|&other, platform| other != id || platform.heard.is_some_and(|(at, _)| at > tick));
        if self.unwritten.len() < crate::timeline::MOST_BODIES && self.released.len() < crate::timeline::MOST_BODIES {
            self.released.insert(id, tick);
            self.unwritten.push((id, tick, pose));
        }
    }

    fn entry(&mut self, id: BodyId, tick: i64) -> Option<&mut Platform> {
        let has_room = self.all.len() < 2 * MOST_PLATFORMS || self.all.contains_key(&id);
        let is_released = self.released.get(&id).is_some_and(|&released| tick < released);
        (has_room && !is_released).then(|| self.all.entry(id).or_default())
    }

    /// The bodies that the next write will hide or show.
    pub fn coming_and_going(&self, confirmed: i64) -> impl Iterator<Item = BodyId> {
        let changing = self.all.iter().filter(move |(_, it)| it.is_absent(confirmed) != it.is_hidden);
        changing.map(|(&id, _)| id).chain(self.unwritten.iter().map(|&(id, ..)| id))
    }

    /// Shows the hidden bodies for a moment, or hides them again.
    pub fn reveal(&self, world: &mut dyn PoseHistory, is_revealed: bool) {
        let hidden = self.all.iter().filter(|(_, platform)| platform.is_hidden);
        hidden.for_each(|(&id, _)| world.hide_body(id, !is_revealed));
    }

    /// Notes that a body's history was rewritten, and says whether it is replicated and so needs its poses again.
    pub fn forget_written(&mut self, id: BodyId) -> bool {
        self.all.get_mut(&id).map(|platform| (platform.written, platform.was_posed) = (None, true)).is_some()
    }

    /// Leaves each released body at its last pose, unless `has_moved_since` a tick. Says whether there was any.
    pub fn write_released(
        &mut self,
        world: &mut dyn PoseHistory,
        offsets: &mut BodyOffsets,
        has_moved_since: impl Fn(BodyId, i64) -> bool,
    ) -> bool {
        let (now, mut has_written) = (world.now(), false);
        for (id, tick, pose) in self.unwritten.extract_if(.., |&mut (_, tick, _)| tick <= now.number() as i64) {
            offsets.note(id, world, false);
            world.hide_body(id, self.all.get(&id).is_some_and(|platform| platform.is_hidden));
            has_written = true;
            let Some(pose) = pose.filter(|_| !has_moved_since(id, tick)) else { continue };
            let first = first_held(world, tick).number();
            for at in first..=now.number() {
                // The game may have made it fixed since.
                let _ = world.correct_pose(id, now.numbered(at), pose, at == first);
            }
        }
        has_written
    }

    /// Hides the bodies that are absent and writes the others' poses. Says whether an earlier tick changed.
    pub fn write(
        &mut self,
        world: &mut dyn PoseHistory,
        terms: &Terms,
        confirmed: i64,
        offsets: &mut BodyOffsets,
    ) -> Result<bool, Error> {
        let (now, mut has_changed) = (world.now(), false);
        self.released.retain(|_, tick| *tick > confirmed - terms.window());
        for (&id, platform) in &mut self.all {
            if platform.is_absent(confirmed) != platform.is_hidden {
                (platform.is_hidden, platform.written, has_changed) = (!platform.is_hidden, None, true);
                world.hide_body(id, platform.is_hidden);
            }
            let is_due = platform.heard.is_some_and(|(tick, _)| tick <= now.number() as i64) && !platform.is_hidden;
            let Some(view) = world.body(id, now).filter(|view| is_due && view.body.path().is_none()) else { continue };
            let (before, has_news, was_free) = (view.start, platform.has_news(), platform.guide == Guide::Free);
            if has_news {
                offsets.note(id, world, platform.has_jumped());
            }
            platform.write(id, world, terms)?;
            has_changed |= has_news && (!was_free || world.body(id, now).is_some_and(|view| view.start != before));
        }
        Ok(has_changed)
    }

    /// Rewrites one tick for the body that the player drives, and for those that it drove or that are held.
    pub fn guide(
        &mut self,
        steering: Option<(BodyId, Pose)>,
        world: &mut dyn PoseHistory,
        tick: Tick,
        offsets: &mut BodyOffsets,
    ) {
        let (number, last) = (tick.number() as i64, tick.numbered(tick.number().saturating_sub(1)));
        for (&id, platform) in &mut self.all {
            let steered = steering.filter(|&(body, _)| body == id).map(|(_, pose)| pose);
            if steered.is_none() && matches!(platform.guide, Guide::Free | Guide::Pushing) {
                continue;
            }
            let Some(before) = world.body(id, last) else { continue };
            if platform.heard.is_none() {
                // No snapshot has had it yet, so it is where the level has it.
                platform.heard = platform.announced_at.map(|at| (at - 1, PlatformPose::of(&before, 0)));
                platform.written = platform.heard;
            }
            let pose = match (steered, platform.guide) {
                (Some(pose), _) => pose,
                (_, Guide::Held { since, base }) if since <= number => {
                    let base = base.and_then(|base| world.body(base, tick)).filter(BodyView::moves);
                    base.map_or(before.end, |base| base.end * base.start.inverse() * before.end)
                }
                (_, Guide::Steered { .. }) => before.end,
                _ => platform.carried_on(id, before.end, world, tick),
            };
            if steered.is_some() {
                platform.guide = Guide::Steered { until: number };
            }
            if platform.heard.is_some_and(|(heard_at, _)| heard_at < number) {
                offsets.note(id, world, false);
                // A pose that the world refuses is refused on the server too, and reported there.
                let _ = platform.put(id, world, tick, pose, false);
            }
        }
    }

    /// Decides on a body whose guess runs into the player on tick `since`, and says whether it is now held.
    /// `is_known` says that the server had it pushing.
    pub fn hold(&mut self, id: BodyId, since: i64, base: Option<BodyId>, is_known: bool) -> bool {
        let Some(platform) = self.all.get_mut(&id).filter(|platform| platform.guide == Guide::Free) else {
            return false;
        };
        platform.guide = if is_known { Guide::Pushing } else { Guide::Held { since, base } };
        !is_known
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The replicated body that `body` is or hangs from, with its pose at the end of `tick`.
    pub fn root_of(&self, body: Option<BodyId>, world: &dyn World, tick: Tick) -> Option<(BodyId, Pose)> {
        let root = ancestry(body.filter(|_| !self.is_empty()), world, tick).find(|id| self.all.contains_key(id))?;
        Some((root, world.body(root, tick)?.end))
    }

    /// Whether a body's pose is a guess.
    pub fn is_guess(&self, body: BodyId, world: &dyn World, tick: Tick) -> bool {
        self.root_of(Some(body), world, tick)
            .is_some_and(|(root, _)| !matches!(self.all[&root].guide, Guide::Steered { .. }))
    }
}
