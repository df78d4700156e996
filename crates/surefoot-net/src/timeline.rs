//! The changes to each body in the order of their ticks, and making a world agree with them.
//!
//! The server and its clients keep the same list. A client also lists the changes that it predicts, and takes them off
//! again before a replay, so a change is confirmed, moved or withdrawn just by what the list then holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use surefoot::modes::Game;
use surefoot::{Body, BodyId, BuiltinWorld, Character, Error, Input, Path, Tick, World};

use crate::change::BodyChange;
use crate::history::{PoseHistory, first_held};
use crate::rules::{LastChange, Reaction, Rules};
use crate::wire::LAST_TICK;

/// The most bodies that may have changes.
pub(crate) const MOST_BODIES: usize = 1 << 16;
const MOST_KEYS: usize = 64;

/// One change to one body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub body: BodyId,
    /// The first tick that is played with it.
    pub tick: i64,
    /// The tick after which it was decided.
    pub caused_at: i64,
    pub change: BodyChange,
}

impl Entry {
    /// Refuses a change that the rules or a world would.
    pub fn check<G: Game>(&self, rules: &dyn Rules<G>) -> Result<(), Error> {
        if !(0..=LAST_TICK).contains(&self.tick) {
            return Err(Error::invalid("a body change's tick", format!("is {}, which is out of range", self.tick)));
        }
        let stand_in = Body::new(surefoot::Shape::cuboid([1.0; 3])?);
        let (mut trial, tick) = (BuiltinWorld::with_history(0), Tick::new(0, 0.0));
        trial.rewrite_body(self.body, tick, changed(Some(&stand_in), &self.change, 0.0, rules)?)
    }
}

/// What a change makes of a body. `start` is the time at which its tick starts, in seconds.
fn changed<G: Game>(
    body: Option<&Body>,
    change: &BodyChange,
    start: f64,
    rules: &dyn Rules<G>,
) -> Result<Option<Body>, Error> {
    let unknown = |what, number: u32| Error::invalid(what, format!("is {number}, which the game's rules do not have"));
    let prefab = |number| rules.prefab(number).ok_or_else(|| unknown("the prefab's number", number));
    let along = |body: &Body, path: &Path| body.clone().along(path.starting_at(start));
    Ok(Some(match (change, body) {
        (&BodyChange::Insert { prefab: number, pose }, _) => {
            let new = prefab(number)?.with_pose(pose);
            new.path().map(|path| along(&new, path)).unwrap_or(new)
        }
        (BodyChange::Remove, _) | (_, None) => return Ok(None),
        (&BodyChange::Replace { prefab: number }, Some(old)) => {
            let new = old.parent().into_iter().fold(prefab(number)?, Body::child_of).with_pose(old.pose_at(start));
            match old.path() {
                Some(path) => new.along(path.clone()),
                None if old.is_fixed() && new.is_fixed() => new,
                None => new.posed(),
            }
        }
        (&BodyChange::Place(pose), Some(old)) if old.is_fixed() => old.clone().with_pose(pose),
        (&BodyChange::Place(pose), Some(old)) => old.clone().posed().with_pose(pose),
        (&BodyChange::Start { path }, Some(old)) => {
            along(old, &rules.path(path).ok_or_else(|| unknown("the path's number", path))?)
        }
        (BodyChange::Keys { keys, .. }, _) if keys.len() > MOST_KEYS => {
            return Err(Error::invalid("a body change's keys", format!("may number at most {MOST_KEYS}")));
        }
        (BodyChange::Keys { keys, repeat }, Some(old)) => along(old, &Path::keys(keys.iter().copied(), *repeat)?),
        (&BodyChange::Steady { from, velocity, spin }, Some(old)) => along(old, &Path::steady(from, velocity, spin)?),
    }))
}

/// Who put a change on the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// This machine is the server, and has it under this number in its log.
    Log(u64),
    /// The server sent it.
    Server,
    /// This machine is a client, and predicts it.
    Prediction,
}

/// A change as the world has it.
#[derive(Debug)]
struct Written {
    tick: i64,
    change: BodyChange,
    /// The body that it was made to, to undo it with.
    before: Option<Body>,
}

#[derive(Debug, Default)]
struct Line {
    /// By rising tick.
    listed: Vec<(Entry, Source)>,
    written: Vec<Written>,
    /// Whether the body was there before its first change.
    is_in_level: Option<bool>,
}

impl Line {
    /// How many of the first changes the world has just as they are listed.
    fn agreed(&self) -> usize {
        let pairs = self.listed.iter().zip(&self.written);
        pairs.take_while(|((entry, _), written)| entry.tick == written.tick && entry.change == written.change).count()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    lines: BTreeMap<BodyId, Line>,
    /// Bodies that the world will have wrong from some tick on.
    due: BTreeSet<(i64, BodyId)>,
    /// The bodies that have predicted changes.
    predicted: BTreeSet<BodyId>,
}

impl Timeline {
    /// Whether one more change fits, if a body may have `most`.
    pub fn has_room(&self, body: BodyId, most: usize, most_bodies: usize) -> bool {
        self.lines.get(&body).map_or(self.lines.len() < most_bodies, |line| line.listed.len() < most)
    }

    pub fn insert(&mut self, entry: Entry, source: Source) {
        self.due.insert((entry.tick, entry.body));
        self.predicted.extend((source == Source::Prediction).then_some(entry.body));
        let listed = &mut self.lines.entry(entry.body).or_default().listed;
        let order = |entry: &Entry| (entry.tick, entry.caused_at);
        listed.insert(listed.partition_point(|(other, _)| order(other) <= order(&entry)), (entry, source));
    }

    /// Takes off the predicted changes whose causes lie in these ticks, and says whether there were any.
    pub fn withdraw(&mut self, causes: impl std::ops::RangeBounds<i64>) -> bool {
        let mut has_withdrawn = false;
        self.predicted.retain(|body| {
            let Some(line) = self.lines.get_mut(body) else { return false };
            let is_withdrawn = |(entry, source): &mut (Entry, Source)| {
                *source == Source::Prediction && causes.contains(&entry.caused_at)
            };
            for (entry, _) in line.listed.extract_if(.., is_withdrawn) {
                self.due.insert((entry.tick, *body));
                has_withdrawn = true;
            }
            line.listed.iter().any(|(_, source)| *source == Source::Prediction)
        });
        has_withdrawn
    }

    /// Runs the game's rules on the tick that a character has just played, and returns the changes that they ask for.
    pub fn react<G: Game>(
        &self,
        rules: &dyn Rules<G>,
        character: &Character<G>,
        input: Input,
        (world, tick): (&dyn World, Tick),
    ) -> Vec<Entry> {
        let mut reaction = Reaction { character, input, world, tick, earlier: self, changes: Vec::new() };
        rules.react(&mut reaction);
        let caused_at = tick.number() as i64;
        let entry = |(body, tick, change): (_, u64, _)| Entry { body, tick: tick.cast_signed(), caused_at, change };
        reaction.changes.into_iter().map(entry).collect()
    }

    pub fn is_due(&self, now: i64) -> bool {
        self.due.first().is_some_and(|&(tick, _)| tick <= now)
    }

    /// The next body that a world at tick `now` may have wrong. [Write](Self::write) it.
    pub fn pop_due(&mut self, now: i64) -> Option<BodyId> {
        self.is_due(now).then(|| self.due.pop_first()).flatten().map(|(_, body)| body)
    }

    /// Undoes the changes to a body that are no longer listed, and makes those that are due. If that rewrote
    /// anything, says whether the body jumped. A change that fails does not keep the later ones from being made.
    pub fn write<G: Game>(
        &mut self,
        body: BodyId,
        world: &mut dyn PoseHistory,
        rules: &dyn Rules<G>,
    ) -> Result<Option<bool>, Error> {
        let (Some(line), now) = (self.lines.get_mut(&body), world.now()) else { return Ok(None) };
        let (agreed, mut rewritten, mut result) = (line.agreed(), None, Ok(()));
        // A body that the game itself has removed since must not come back.
        let is_gone =
            world.body(body, now).is_none() && line.written.last().is_none_or(|last| last.change != BodyChange::Remove);
        if let Some(undone) = line.written.drain(agreed..).next().filter(|_| !is_gone) {
            let from = first_held(world, undone.tick);
            world.rewrite_body(body, from, undone.before)?;
            rewritten = Some(false);
        }
        for (entry, _) in line.listed[agreed..].iter().take_while(|(entry, _)| entry.tick <= now.number() as i64) {
            let from = first_held(world, entry.tick);
            let before = world.body(body, now).and(world.body(body, from)).map(|view| view.body.clone());
            line.is_in_level.get_or_insert(before.is_some());
            line.written.push(Written { tick: entry.tick, change: entry.change.clone(), before: before.clone() });
            if before.is_none() && !entry.change.is_whole() {
                continue;
            }
            let start = now.numbered((entry.tick - 1).max(0) as u64).time();
            let after = changed(before.as_ref(), &entry.change, start, rules);
            let is_posed = matches!(&after, Ok(Some(after)) if !after.is_fixed() && after.path().is_none());
            if let Err(fault) = after.and_then(|after| world.rewrite_body(body, from, after)) {
                result = Err(fault);
                continue;
            }
            if let (BodyChange::Place(pose) | BodyChange::Insert { pose, .. }, true) = (&entry.change, is_posed)
                && world.body(body, from).is_some_and(|view| view.moves())
            {
                // Riders are not flung there. A child that the game does not pose cannot be told so, and slides.
                let _ = world.correct_pose(body, from, *pose, true);
            }
            let has_jumped = world.body(body, from).is_none_or(|view| view.is_cut);
            rewritten = Some(has_jumped || rewritten == Some(true));
        }
        result.map(|()| rewritten)
    }

    /// The changes that the world has had made to a body, newest first.
    pub fn written(&self, body: BodyId) -> impl Iterator<Item = (i64, &BodyChange)> {
        let written = self.lines.get(&body).into_iter().flat_map(|line| line.written.iter().rev());
        written.map(|written| (written.tick, &written.change))
    }

    /// Drops the changes that nothing was left of by tick `horizon`, and returns where they came from. The removal of
    /// a body that was not in the level goes too, if `is_told` says that everyone has it.
    pub fn forget(&mut self, horizon: i64, is_told: impl Fn(Source) -> bool) -> Vec<Source> {
        let mut forgotten = Vec::new();
        self.lines.retain(|_, line| {
            let is_settled =
                |(entry, source): &&(Entry, Source)| entry.tick <= horizon && *source != Source::Prediction;
            let mut settled = line.listed[..line.agreed()].iter().take_while(is_settled).count();
            for index in (0..settled).rev() {
                let (earlier, _) = &line.listed[index];
                if line.listed[index + 1..settled].iter().any(|(later, _)| later.change.supersedes(&earlier.change)) {
                    forgotten.push(line.listed.remove(index).1);
                    line.written.remove(index);
                    settled -= 1;
                }
            }
            if let ([(only, source)], 1, Some(false)) = (&line.listed[..], settled, line.is_in_level)
                && only.change == BodyChange::Remove
                && is_told(*source)
            {
                forgotten.push(*source);
                return false;
            }
            !line.listed.is_empty() || !line.written.is_empty()
        });
        forgotten
    }
}

impl LastChange for Timeline {
    /// In a replay, the server may already have told of changes that this tick or a later one causes.
    fn last_change(&self, body: BodyId, known_at: i64) -> Option<(u64, &BodyChange)> {
        let is_known = |(entry, source): &&(Entry, Source)| entry.caused_at < known_at || *source != Source::Server;
        let (entry, _) = self.lines.get(&body)?.listed.iter().rfind(is_known)?;
        Some((entry.tick as u64, &entry.change))
    }
}
