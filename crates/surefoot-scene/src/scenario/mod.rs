//! Scenario files: bodies, characters and what they are told to do.

mod actions;
mod actor;
mod body_keys;
mod cues;
mod motion;
mod move_keys;
mod props;
mod timeline;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use serde::Deserialize;
use serde::de::IgnoredAny;
use surefoot::{Aabb, BodyId, BuiltinWorld, CoreState, Tick, World};

pub use self::actor::Actor;
use self::actor::Cast;
pub(crate) use self::body_keys::BodyKeys;
pub(crate) use self::cues::{CueKeys, Held};
pub use self::props::Prop;
use self::props::Props;
pub(crate) use self::timeline::Timeline;
use crate::document::Document;
use crate::error::Error;
use crate::values::Scale;
use crate::{Level, NodeFilter, files, limits, text};

/// How many ticks a world can replay unless it is asked for another number.
const HISTORY: u32 = 128;

/// A checked scenario file, with its levels loaded. Cloning it shares the data.
///
/// Bodies have the ids from 0, in the order of the file, and characters have the ids after them. Every machine that
/// loads the same files gives out the same ids.
#[derive(Clone, Debug)]
pub struct Scenario {
    timeline: Timeline,
    props: Arc<Props>,
    actors: Arc<[Actor]>,
    file: Option<Arc<Path>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopKeys {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    tick_rate: Option<f64>,
    #[serde(default)]
    start_tick: u64,
    duration: f64,
    #[serde(default)]
    body: Vec<BodyKeys>,
    #[serde(default)]
    character: Vec<actor::CharacterKeys>,
}

impl Scenario {
    /// Reads a scenario file and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if Level::is_level_path(path) {
            let help = "write a scenario with a `[[body]]` whose `file` is this level";
            return Err(Error::new("this is a level, not a scenario").with_help(help).in_file(path));
        }
        let read = Self::read(&files::read_text(path)?, path.parent().unwrap_or(path));
        Ok(Self { file: Some(path.into()), ..read.map_err(|error| error.in_file(path))? })
    }

    /// Reads the text of a scenario. The files that it names are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(text, Path::new(""))
    }

    /// Reads a scenario or, if the path has a level's extension, [makes one](Self::of_level) of the level as it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        if Level::is_level_path(&path) { Self::of_level(path, 1.0, DVec3::ZERO) } else { Self::load(path) }
    }

    /// A scenario of no length, at 60 ticks a second, whose one body is a level called `level`. It is scaled, then
    /// turned by degrees about X, Y and Z: `[-90.0, 0.0, 0.0]` stands a Z-up level upright.
    pub fn of_level(path: impl AsRef<Path>, scale: f64, rotation: impl Into<DVec3>) -> Result<Self, Error> {
        Self::of_level_with(path, scale, rotation, &NodeFilter::default())
    }

    /// As [`of_level`](Self::of_level), without the nodes that `filter` leaves out.
    pub fn of_level_with(
        path: impl AsRef<Path>,
        scale: f64,
        rotation: impl Into<DVec3>,
        filter: &NodeFilter,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let body = BodyKeys {
            name: Some("level".to_owned()),
            file: Some(path.to_owned()),
            skip: Some(filter.skip.clone()).filter(|patterns| !patterns.is_empty()),
            conventions: filter.conventions.then_some(true),
            render_meshes: filter.render_meshes,
            scale: (scale != 1.0).then(|| Scale(DVec3::splat(scale).into())),
            rotation: Some(rotation.into()).filter(|&degrees| degrees != DVec3::ZERO).map(Into::into),
            ..BodyKeys::default()
        };
        Ok(Self {
            timeline: Timeline::new(Timeline::DEFAULT_RATE, 0, 0.0)?,
            props: Props::build(vec![body], Path::new(""), DVec3::Y).map_err(|error| error.in_file(path))?.into(),
            actors: Arc::default(),
            file: Some(path.into()),
        })
    }

    /// The same bodies with no characters, on a timeline of `tick_rate` ticks a second that starts and ends at tick 0.
    pub fn without_characters(&self, tick_rate: f64) -> Result<Self, Error> {
        Ok(Self { timeline: Timeline::new(tick_rate, 0, 0.0)?, actors: Arc::default(), ..self.clone() })
    }

    fn read(text: &str, folder: &Path) -> Result<Self, Error> {
        let text = text::tidy(text);
        let document = Document::parse(&text)?;
        Self::build(&document, folder).map_err(|error| document.place(error))
    }

    fn build(document: &Document<'_>, folder: &Path) -> Result<Self, Error> {
        limits::check(document.count("body"), limits::BODIES, "bodies")?;
        limits::check(document.count("character"), limits::CHARACTERS, "characters")?;
        let keys: TopKeys = document.read(document.root.clone())?;
        let timeline = Timeline::new(keys.tick_rate.unwrap_or(Timeline::DEFAULT_RATE), keys.start_tick, keys.duration)?;
        let work = keys.character.len() as u64 * (timeline.last - timeline.first);
        limits::check(work, limits::CHARACTER_TICKS, "ticks for all characters in this `duration`")
            .map_err(|error| error.under("duration"))?;
        let props = Props::build(keys.body, folder, keys.character.first().map_or(DVec3::Y, |first| first.up()))?;
        let mut cast = Cast::new(document, folder, &props, timeline)?;
        let (mut actors, mut names) = (Vec::new(), HashSet::new());
        for (index, character) in keys.character.into_iter().enumerate() {
            let place = format!("character.{index}");
            let actor = cast.actor(index, character).map_err(|error| error.under(&place))?;
            if !names.insert(actor.name().to_owned()) {
                return Err(
                    Error::at_key("name", format!("two characters are called `{}`", actor.name())).under(&place)
                );
            }
            actors.push(actor);
        }
        Ok(Self { timeline, props: props.into(), actors: actors.into(), file: None })
    }

    /// Ticks a second.
    pub fn tick_rate(&self) -> f64 {
        self.timeline.rate
    }

    /// Tick `number` of its timeline.
    pub fn tick(&self, number: u64) -> Tick {
        self.timeline.tick(number)
    }

    /// The tick at whose end the characters spawn: 0, unless the file has a `start_tick`.
    pub fn first_tick(&self) -> Tick {
        self.tick(self.timeline.first)
    }

    /// The last tick of a run.
    pub fn last_tick(&self) -> Tick {
        self.tick(self.timeline.last)
    }

    /// Its characters, in the order of the file.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// Its bodies by rising id, whether or not they exist at the first tick. A level gives one for its fixed triangles
    /// and one for each moving node, solid collider and trigger.
    pub fn bodies(&self) -> &[Prop] {
        &self.props.all
    }

    /// The name of a body or a character.
    pub fn name_of(&self, id: BodyId) -> Option<&str> {
        match (id.0 as usize).checked_sub(self.bodies().len()) {
            Some(index) => self.actors.get(index).map(Actor::name),
            None => Some(self.bodies()[id.0 as usize].name()),
        }
    }

    /// The id of the first body, or else of the character, that has this name.
    pub fn id_of(&self, name: &str) -> Option<BodyId> {
        let name = text::composed(name);
        (0..self.first_free_id().0)
            .map(BodyId)
            .find(|&id| self.name_of(id).is_some_and(|own| text::composed(own) == name))
    }

    /// The least id that no body or character of the scenario has. Every greater one is free too.
    pub fn first_free_id(&self) -> BodyId {
        BodyId((self.bodies().len() + self.actors.len()) as u32)
    }

    /// The box around the bodies that exist at the first tick, in metres.
    pub fn bounds(&self) -> Aabb {
        self.world().bodies().fold(Aabb::EMPTY, |all, view| all.union(view.swept_bounds()))
    }

    /// What the user should know about its levels, such as that one seems to be in centimetres.
    pub fn hints(&self) -> Vec<String> {
        self.props.hints.iter().cloned().collect()
    }

    /// The file that it was read from, if any, and then the levels that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.as_deref().into_iter().chain(self.body_keys().iter().filter_map(|keys| keys.file.as_deref()))
    }

    /// A new world of its bodies, at the first tick.
    pub fn world(&self) -> BuiltinWorld {
        self.world_at(self.timeline.first, HISTORY)
    }

    /// A new world of its bodies at tick `number`, which can replay `history` ticks.
    pub fn world_at(&self, number: u64, history: u32) -> BuiltinWorld {
        let (mut world, tick) = (BuiltinWorld::with_history(history), self.tick(number.min(u64::MAX - 1)));
        for prop in self.bodies().iter().filter(|prop| prop.exists(&self.timeline, tick.number())) {
            world.insert(prop.id(), prop.body_at(tick.time())).expect("bodies are checked when they are read");
        }
        if number > 0 {
            world.advance(tick).expect("the tick rate is checked when it is read");
        }
        world
    }

    /// Takes one of its [worlds](Self::world) to tick `number`: bodies appear, move and are removed as the file says.
    /// Ticks may be skipped or played again, as with [`BuiltinWorld::advance`].
    ///
    /// # Errors
    /// If the game has taken the id of a body that is due, or has removed its parent.
    pub fn advance(&self, world: &mut BuiltinWorld, number: u64) -> Result<Tick, Error> {
        let (tick, before) = (self.tick(number), self.tick(world.now().number()));
        for prop in self.props.scheduled() {
            prop.update(world, &self.timeline, before, tick)?;
        }
        world.advance(tick)?;
        Ok(tick)
    }

    /// The bodies whose `start_on` names a volume that this character is in, whether or not they have been started.
    pub fn started_by<'a>(&'a self, character: &CoreState) -> impl Iterator<Item = &'a Prop> + use<'a> {
        character.volumes().flat_map(|volume| self.props.started_by(volume))
    }

    /// Starts the waiting bodies whose `start_on` names a volume that this character is in, from the next tick. Call it
    /// for each character after each tick. Over a network, use [`started_by`](Self::started_by) in the game's rules
    /// instead.
    ///
    /// # Errors
    /// If the game has removed the parent of such a body.
    pub fn start_bodies(&self, world: &mut BuiltinWorld, character: &CoreState) -> Result<(), Error> {
        let now = self.tick(world.now().number()).time();
        for prop in self.started_by(character) {
            if let (Some(path), Some(waiting)) = (prop.body().path(), world.get(prop.id()))
                && waiting.path().is_none()
            {
                world.replace(prop.id(), waiting.clone().along(path.starting_at(now)))?;
            }
        }
        Ok(())
    }

    pub(crate) fn body_keys(&self) -> &[BodyKeys] {
        &self.props.keys
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        self.file.iter().fold(error, |error, file| error.in_file(file))
    }
}

/// Finds a file that the value at `key` names.
fn locate(folder: &Path, key: &str, name: &Path) -> Result<PathBuf, Error> {
    files::locate(folder, name).map_err(|error| match name.to_string_lossy().contains(char::is_control) {
        // In double quotes, the `\t` of `levels\tower.obj` is a tab.
        true => error.with_help("write a path with `/`, or put it in single quotes").under(key),
        false => error.under(key),
    })
}
