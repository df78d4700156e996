//! Bodies that are not scripted: the server's poses for the past, and a guess from there to the present.

use std::collections::BTreeMap;

use surefoot::{BodyId, BuiltinWorld, Pose, Tick, World, limits};

use crate::Terms;
use crate::wire::PlatformPose;

pub(crate) const MOST_PLATFORMS: usize = 1024;
/// A platform with no news is guessed to stop after this many seconds.
const GUESS_SECONDS: f64 = 2.0;

/// A world whose remembered poses can be rewritten, as a [`Client`](crate::Client) must do for
/// [replicated](crate::Server::replicate) bodies. A world that wraps a [`BuiltinWorld`] passes the call on.
pub trait PoseHistory: World {
    /// As [`BuiltinWorld::correct_pose`].
    ///
    /// # Errors
    /// If the tick is not held, or no posed body had this id then.
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), surefoot::Error>;
}

impl PoseHistory for BuiltinWorld {
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), surefoot::Error> {
        Self::correct_pose(self, id, tick, pose, is_cut)
    }
}

#[derive(Debug)]
struct Platform {
    /// The server's newest word, with its tick.
    heard: (i64, PlatformPose),
    /// The word that the world's history was last written from.
    written: Option<(i64, PlatformPose)>,
    /// The newest pose in that history.
    guess: (i64, Pose),
    /// From where it is to where it is drawn, in its own frame.
    offset: Pose,
}

#[derive(Debug, Default)]
pub(super) struct Platforms(BTreeMap<BodyId, Platform>);

impl Platforms {
    pub fn hear(&mut self, tick: i64, word: PlatformPose) {
        if let Some(platform) = self.0.get_mut(&word.id) {
            if tick > platform.heard.0 {
                platform.heard = (tick, word);
            }
            return;
        }
        if self.0.len() == MOST_PLATFORMS {
            let stalest = self.0.iter().min_by_key(|(_, platform)| platform.heard.0).map(|(&id, _)| id);
            self.0.retain(|&id, _| Some(id) != stalest);
        }
        let (heard, guess) = ((tick, word), (tick, word.pose));
        self.0.insert(word.id, Platform { heard, written: None, guess, offset: Pose::IDENTITY });
    }

    /// Writes poses up to the world's newest tick, and says whether any for an earlier tick changed.
    pub fn write(&mut self, world: &mut impl PoseHistory, terms: &Terms, snap: f64) -> Result<bool, surefoot::Error> {
        let (now, mut has_changed) = (world.now().number() as i64, false);
        for (&id, platform) in self.0.iter_mut().filter(|(_, platform)| platform.heard.0 <= now) {
            let Some(view) = world.body(id, terms.tick(now)) else { continue };
            let (before, reach) = (view.start, view.body.shape().bounds().size().length() / 2.0);
            let (tick, word) = platform.heard;
            let is_news = platform.written.is_none_or(|(written, _)| written < tick);
            let earlier = platform.written.replace(platform.heard).filter(|(_, earlier)| earlier.cuts == word.cuts);
            let mut put = |at: i64, pose: Pose, is_cut: bool| match world.correct_pose(id, terms.tick(at), pose, is_cut)
            {
                // The world may have forgotten an earlier tick, or not have held the body then.
                Err(_) if at < now => Ok(()),
                result => result,
            };
            if is_news {
                if let Some((from, earlier)) = earlier {
                    for at in from.max(now - terms.window()) + 1..tick {
                        put(at, earlier.pose.lerp(&word.pose, (at - from) as f64 / (tick - from) as f64), false)?;
                    }
                }
                put(tick, word.pose, earlier.is_none())?;
                platform.guess = (tick, word.pose);
            }
            for at in platform.guess.0.max(now - terms.window()) + 1..=now {
                let (_, pose) = platform.guess;
                platform.guess = (at, if at - tick <= terms.ticks(GUESS_SECONDS) { word.carry_on(pose) } else { pose });
                put(at, platform.guess.1, false)?;
            }
            let after = world.body(id, terms.tick(now)).map_or(before, |view| view.start);
            if is_news && after != before {
                let offset = after.inverse() * before * platform.offset;
                // A long ship's bow moves far in a small turn, and snapping it would jolt everyone aboard.
                let is_smooth = earlier.is_some() && offset.position.length() <= snap.max(reach.min(4.0 * snap));
                platform.offset = if is_smooth { offset } else { Pose::IDENTITY };
                has_changed = true;
            }
        }
        Ok(has_changed)
    }

    pub fn fade(&mut self, kept: f64) {
        for platform in self.0.values_mut() {
            platform.offset = Pose::IDENTITY.lerp(&platform.offset, kept);
        }
    }

    /// The replicated body that `body` is or hangs from, with its pose at the end of `tick`.
    pub fn deck(&self, body: Option<BodyId>, world: &dyn World, tick: Tick) -> Option<(BodyId, Pose)> {
        let chain =
            std::iter::successors(body.filter(|_| !self.0.is_empty()), |&id| world.body(id, tick)?.body.parent());
        let deck = chain.take(limits::PARENT_DEPTH + 1).find(|id| self.0.contains_key(id))?;
        Some((deck, world.body(deck, tick)?.end))
    }

    /// What takes things on `body` from where they are at the end of `tick` to where they are drawn.
    pub fn shift(&self, body: Option<BodyId>, world: &dyn World, tick: Tick) -> Option<Pose> {
        self.deck(body, world, tick).map(|(deck, pose)| pose * self.0[&deck].offset * pose.inverse())
    }
}
