//! A scenario's bodies, built and checked.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use surefoot::{Body, BodyId, BuiltinWorld, Tick, Volume};

use super::body_keys::BodyKeys;
use super::motion::{Animated, Motion};
use super::timeline::{Timeline, checked_time};
use crate::document::unknown_name;
use crate::error::{Error, Result};
use crate::limits::{self, Budget};
use crate::rounds::RoundCounts;
use crate::values::Number;
use crate::{Level, NodeFilter, text};

/// One body of a [`Scenario`](crate::Scenario).
#[derive(Clone, Debug)]
pub struct Prop {
    id: BodyId,
    name: String,
    body: Body,
    /// Seconds. Neither lies outside the parent's.
    appears: Option<f64>,
    vanishes: Option<f64>,
    is_posed: bool,
    start_on: Option<BodyId>,
}

impl Prop {
    /// Its id in the scenario's worlds.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Its name. A level's node has the level's, a slash, and its own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its shape, surface and path.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Whether its worlds are given its pose tick by tick, and do not know its path.
    pub fn is_posed(&self) -> bool {
        self.is_posed
    }

    /// The volume that a character must enter before it starts on its path.
    pub fn start_on(&self) -> Option<BodyId> {
        self.start_on
    }

    pub(super) fn exists(&self, timeline: &Timeline, tick: u64) -> bool {
        let has_come = |time| tick >= timeline.tick_from(time);
        self.appears.is_none_or(has_come) && !self.vanishes.is_some_and(has_come)
    }

    /// What to insert into a world at `time`.
    pub(super) fn body_at(&self, time: f64) -> Body {
        match self.start_on {
            Some(_) => self.body.clone().posed().with_pose(self.pose_at(0.0)),
            None if self.is_posed => self.body.clone().posed().with_pose(self.pose_at(time)),
            None => self.body.clone(),
        }
    }

    fn pose_at(&self, time: f64) -> surefoot::Pose {
        let (pose, most) = (self.body.pose_at(time), DVec3::splat(limits::COORDINATE));
        surefoot::Pose::new(pose.position.clamp(-most, most), pose.rotation)
    }

    /// Makes the changes that take a world from `before` to `tick`.
    pub(super) fn update(&self, world: &mut BuiltinWorld, timeline: &Timeline, before: Tick, tick: Tick) -> Result<()> {
        let done = match (self.exists(timeline, before.number()), self.exists(timeline, tick.number())) {
            (false, true) => world.insert(self.id, self.body_at(tick.time())),
            _ if !world.contains(self.id) => Ok(()),
            (true, false) => world.remove(self.id),
            (true, true) if self.is_posed => {
                let is_cut = self.body.path().is_some_and(|path| path.is_cut(before.time(), tick.time()));
                match is_cut || tick != before.next() {
                    true => world.teleport(self.id, self.pose_at(tick.time())),
                    false => world.set_pose(self.id, self.pose_at(tick.time())),
                }
            }
            _ => Ok(()),
        };
        done.map_err(|fault| Error::from(fault).about(format!("the body `{}`", self.name)))
    }
}

#[derive(Debug, Default)]
pub(super) struct Props {
    pub all: Vec<Prop>,
    /// As they were read, but with each file's full path.
    pub keys: Vec<BodyKeys>,
    pub hints: BTreeSet<String>,
    /// The places of those that appear, vanish or are posed.
    scheduled: Vec<usize>,
    /// The places of those that wait for each volume.
    waiting: HashMap<BodyId, Vec<usize>>,
    /// `None` for a name that several share.
    by_name: HashMap<String, Option<BodyId>>,
}

impl Props {
    pub fn build(list: Vec<BodyKeys>, folder: &Path, up: DVec3) -> Result<Self> {
        let (props, trial) = (Self::default(), BuiltinWorld::with_history(0));
        let [claimed, built] = [(); 2].map(|()| Budget::new(limits::TRIANGLES, "triangles in all bodies"));
        let (levels, rounds) = Default::default();
        let mut builder = Builder { props, trial, levels, rounds, claimed, built, folder, up };
        let placed = |index: usize| move |error: Error| error.under(&format!("body.{index}"));
        // Every body is counted before any is built, so that too many triangles are refused quickly.
        let levels = list.iter().enumerate().map(|(index, keys)| builder.level_of(keys).map_err(placed(index)));
        let levels = levels.collect::<Result<Vec<_>>>()?;
        let mut places = Vec::new();
        for (index, (keys, level)) in list.into_iter().zip(levels).enumerate() {
            let first = builder.props.all.len();
            builder.add(index, keys, level).map_err(placed(index))?;
            places.push(first..builder.props.all.len());
        }
        // A volume may be listed after the bodies that wait for it.
        for (index, places) in places.into_iter().enumerate() {
            builder.props.make_wait(index, places).map_err(|error| placed(index)(error.under("start_on")))?;
        }
        Ok(builder.props)
    }

    /// Makes the moving bodies that the `[[body]]` at `index` gave wait for its `start_on`, if it has one.
    fn make_wait(&mut self, index: usize, places: std::ops::Range<usize>) -> Result<()> {
        let Some(name) = &self.keys[index].start_on else { return Ok(()) };
        let volume = self.named(name)?;
        if volume.body.volume().is_none() {
            let help = "give it `volume = \"trigger\"`";
            return Err(Error::new(format!("`start_on` names `{name}`, which is not a volume")).with_help(help));
        }
        let (volume, movers) = (volume.id, places.filter(|&place| self.all[place].body.path().is_some()));
        let movers: Vec<usize> = movers.collect();
        if movers.is_empty() {
            return Err(Error::new("`start_on` needs a motion to start: `keys`, `velocity`, `spin` or an animation"));
        }
        for &place in &movers {
            self.all[place].start_on = Some(volume);
        }
        self.waiting.entry(volume).or_default().extend(movers);
        Ok(())
    }

    pub fn started_by(&self, volume: BodyId) -> impl Iterator<Item = &Prop> {
        self.waiting.get(&volume).into_iter().flatten().map(|&place| &self.all[place])
    }

    pub fn scheduled(&self) -> impl Iterator<Item = &Prop> {
        self.scheduled.iter().map(|&place| &self.all[place])
    }

    pub fn named(&self, name: &str) -> Result<&Prop> {
        match self.by_name.get(&text::composed(name)) {
            Some(Some(id)) => Ok(&self.all[id.0 as usize]),
            Some(None) => Err(Error::new(format!("several bodies are called `{name}`"))),
            None => Err(unknown_name("body", name, self.all.iter().map(Prop::name))),
        }
    }
}

struct Builder<'a> {
    props: Props,
    /// Takes every body once, so that the worlds made later cannot refuse one.
    trial: BuiltinWorld,
    levels: HashMap<(PathBuf, NodeFilter), Arc<Level>>,
    rounds: RoundCounts,
    /// Triangles, as estimated from below before building and as built.
    claimed: Budget,
    built: Budget,
    folder: &'a Path,
    up: DVec3,
}

impl Builder<'_> {
    fn level_of(&mut self, keys: &BodyKeys) -> Result<Option<(PathBuf, Arc<Level>)>> {
        self.claimed.spend(keys.least_triangles(&mut self.rounds))?;
        let filter = keys.filter()?;
        let Some(file) = &keys.file else { return Ok(None) };
        let path = super::locate(self.folder, "file", file)?;
        let level = match self.levels.entry((path.clone(), filter.clone())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(Level::load_with(&path, &filter)?.into()).clone(),
        };
        let in_pieces: usize = level.pieces.iter().map(|piece| piece.triangle_count()).sum();
        self.claimed.spend((level.fixed.indices.len() + in_pieces) as u64)?;
        Ok(Some((path, level)))
    }

    fn add(&mut self, index: usize, mut keys: BodyKeys, level: Option<(PathBuf, Arc<Level>)>) -> Result<()> {
        let name = keys.name.clone().unwrap_or_else(|| format!("body{}", index + 1));
        let motion = Motion::of(&keys)?;
        if let Some(shape) = keys.shape()? {
            self.push(&keys, name, keys.surfaced(shape), motion)?;
        } else if let Some((path, level)) = level {
            self.add_level(&keys, &name, (&path, &level), motion)?;
            keys.file = Some(path.canonicalize().unwrap_or(path));
        }
        self.props.keys.push(keys);
        Ok(())
    }

    fn add_level(&mut self, keys: &BodyKeys, name: &str, (path, level): (&Path, &Level), motion: Motion) -> Result<()> {
        let scale = keys.scale()?;
        let placement = DAffine3::from_scale_rotation_translation(scale, motion.pose(0.0).rotation, DVec3::ZERO);
        for hint in level.hints_when_placed(&placement, self.up) {
            self.props.hints.insert(format!("{}: {hint}", path.display()));
        }
        if !level.fixed.indices.is_empty() {
            let shape = level.fixed.shape(&DAffine3::from_scale(scale)).map_err(|error| error.under("scale"))?;
            self.push(keys, name.to_owned(), keys.surfaced(shape), motion.clone())?;
        }
        for piece in &level.pieces {
            let (bake, motion) = match &piece.joint {
                Some(joint) => {
                    let node = Animated::new(motion.clone(), scale, joint.clone());
                    (node.bake(), Motion::Along(surefoot::Path::custom(node)))
                }
                None => (DAffine3::from_scale(scale), motion.clone()),
            };
            let body = keys.surfaced(piece.shape(&bake).map_err(|error| error.under("scale"))?);
            let volume = body.volume().or(piece.is_trigger.then_some(Volume::Trigger));
            self.push(keys, format!("{name}/{}", piece.name), body.with_volume(volume), motion)?;
        }
        Ok(())
    }

    fn push(&mut self, keys: &BodyKeys, name: String, body: Body, motion: Motion) -> Result<()> {
        self.built.spend(body.shape().triangle_count() as u64)?;
        let place = self.props.all.len();
        limits::check(place as u64 + 1, limits::BODIES, "bodies")?;
        let time = |key, time: Option<Number>| time.map(|time| checked_time(key, time.0)).transpose();
        let mut prop = Prop {
            id: BodyId(place as u32),
            name,
            body: motion.applied_to(body),
            appears: time("appear_at", keys.appear_at)?,
            vanishes: time("remove_at", keys.remove_at)?,
            is_posed: keys.posed == Some(true) && keys.start_on.is_none(),
            start_on: None,
        };
        if prop.appears.zip(prop.vanishes).is_some_and(|(appears, vanishes)| vanishes <= appears) {
            return Err(Error::at_key("remove_at", "`remove_at` must be later than `appear_at`"));
        }
        if let Some(parent) = &keys.parent {
            let unfound = |error: Error| error.about("a `parent` is listed before its children").under("parent");
            let parent = self.props.named(parent).map_err(unfound)?;
            prop.body = prop.body.child_of(parent.id);
            prop.appears = prop.appears.into_iter().chain(parent.appears).reduce(f64::max);
            prop.vanishes = prop.vanishes.into_iter().chain(parent.vanishes).reduce(f64::min);
        }
        self.trial.insert(prop.id, prop.body.clone()).map_err(at_its_key)?;
        if prop.appears.is_some() || prop.vanishes.is_some() || prop.is_posed {
            self.props.scheduled.push(place);
        }
        self.props.by_name.entry(text::composed(&prop.name)).and_modify(|id| *id = None).or_insert(Some(prop.id));
        self.props.all.push(prop);
        Ok(())
    }
}

/// Finds the key behind a world's complaint about a body.
fn at_its_key(fault: surefoot::Error) -> Error {
    let key = match &fault {
        surefoot::Error::Invalid { what: "the push" | "the up axis", .. } => "volume".to_owned(),
        surefoot::Error::Invalid { what: "a body's parents", .. } => "parent".to_owned(),
        surefoot::Error::Invalid { what, .. } => what.trim_start_matches("the ").replace(' ', "_"),
        _ => return fault.into(),
    };
    Error::from(fault).under(&key)
}
