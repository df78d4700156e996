//! Writing what was played as a scenario.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;
use surefoot::modes::Game;
use surefoot::{Character, Config, Input, State};
use toml::{Table, Value};

use crate::config_file::differences;
use crate::document::{FORMAT, check_size, dotted, table_of, write_table};
use crate::error::{Error, printable};
use crate::scenario::{CueKeys, Held, Timeline};
use crate::values::{GameState, SavedState};
use crate::{OutputFile, Scenario, limits};

/// One character's part in a [`Recording`]: how it started, and its input on every tick after that.
#[derive(Clone, Debug)]
pub struct Take {
    name: String,
    config: Arc<Config>,
    game_config: Option<Value>,
    start: Start,
    inputs: Vec<Input>,
    /// Each with the number of inputs that came before it.
    changes: Vec<(usize, Change)>,
}

#[derive(Clone, Debug)]
enum Start {
    Spawn {
        position: DVec3,
        yaw: f64,
    },
    State(SavedState),
    /// With the feet, for those who cannot read the state.
    GameState(GameState, DVec3),
}

#[derive(Clone, Debug)]
enum Change {
    State(SavedState),
    Config(Arc<Config>),
    GameState(GameState),
    GameConfig(Value),
}

/// The state as the built-in modes have it, if that is what it is.
fn standard<G: Game>(state: &State<G>) -> Option<State> {
    (state as &dyn Any).downcast_ref().copied()
}

/// `None` for a config that holds nothing, which TOML has no way to write.
fn value_of<C: Serialize>(config: &C) -> Result<Option<Value>, Error> {
    let value = (size_of::<C>() > 0).then(|| Value::try_from(config)).transpose();
    value.map_err(|fault| Error::new(format!("the game's config has no form in TOML: {fault}")))
}

impl Take {
    /// A character that has `state` at the end of the recording's start tick.
    pub fn from_state(name: impl Into<String>, config: impl Into<Arc<Config>>, state: State) -> Self {
        Self::new(name.into(), config.into(), Start::State(SavedState(state.into())))
    }

    /// A character that spawns at the recording's start tick, with its feet at `position` and facing `yaw` degrees.
    pub fn from_spawn(
        name: impl Into<String>,
        config: impl Into<Arc<Config>>,
        position: impl Into<DVec3>,
        yaw: f64,
    ) -> Self {
        Self::new(name.into(), config.into(), Start::Spawn { position: position.into(), yaw })
    }

    /// A character of a game with modes, data or config of its own, as it is at the end of the recording's start tick.
    /// That game plays the recording with [`Scene::of_game`](crate::Scene::of_game).
    ///
    /// # Errors
    /// If the game's config cannot be written as TOML.
    pub fn of_game<G: Game<Config: Serialize>>(
        name: impl Into<String>,
        character: &Character<G>,
    ) -> Result<Self, Error> {
        let start = match standard(&character.state()) {
            Some(state) => Start::State(SavedState(state.into())),
            None => Start::GameState(GameState(character.state().to_bytes()), character.position()),
        };
        let take = Self::new(name.into(), character.config().clone().into(), start);
        Ok(Self { game_config: value_of(character.game_config())?, ..take })
    }

    fn new(name: String, config: Arc<Config>, start: Start) -> Self {
        Self { name, config, game_config: None, start, inputs: Vec::new(), changes: Vec::new() }
    }

    /// Adds the input of the next tick.
    pub fn push(&mut self, input: Input) {
        self.inputs.push(input);
    }

    /// Records that the game changed the character before the next tick, by a respawn or an impulse, say.
    pub fn set_state(&mut self, state: State) {
        self.changes.push((self.inputs.len(), Change::State(SavedState(state.into()))));
    }

    /// Records that the character was given other settings before the next tick.
    pub fn set_config(&mut self, config: impl Into<Arc<Config>>) {
        self.changes.push((self.inputs.len(), Change::Config(config.into())));
    }

    /// As [`set_state`](Self::set_state), for a game with modes or data of its own.
    pub fn set_game_state<G: Game>(&mut self, state: State<G>) {
        match standard(&state) {
            Some(state) => self.set_state(state),
            None => self.changes.push((self.inputs.len(), Change::GameState(GameState(state.to_bytes())))),
        }
    }

    /// Records that the game's own settings changed before the next tick.
    ///
    /// # Errors
    /// If they cannot be written as TOML.
    pub fn set_game_config(&mut self, config: &impl Serialize) -> Result<(), Error> {
        self.changes.extend(value_of(config)?.map(|config| (self.inputs.len(), Change::GameConfig(config))));
        Ok(())
    }

    fn write(&self, text: &mut String, timeline: &Timeline) -> Result<(), Error> {
        self.config.validate()?;
        let mut head = Table::from_iter([("name".to_owned(), self.name.as_str().into())]);
        head.extend(self.game_config.clone().map(|config| ("game_config".to_owned(), config)));
        match &self.start {
            Start::State(state) => head.extend([("state".to_owned(), String::from(state.clone()).into())]),
            Start::GameState(state, feet) => head.extend([
                ("game_state".to_owned(), String::from(state.clone()).into()),
                ("position".to_owned(), feet.to_array().to_vec().into()),
            ]),
            Start::Spawn { position, yaw } if position.to_array().into_iter().chain([*yaw]).all(limits::in_range) => {
                head.extend([
                    ("position".to_owned(), position.to_array().to_vec().into()),
                    ("yaw".to_owned(), (*yaw).into()),
                ]);
            }
            Start::Spawn { .. } => return Err(Error::new("the spawn's position or yaw is out of range")),
        }
        write_table(text, "[[character]]", &head);
        if let Start::State(SavedState(state)) = &self.start {
            text.push_str(&format!("# It is {} at {:.3}.\n", state.mode_name(), state.position()));
        }
        self.write_inputs(text, timeline)?;
        // Every setting is listed, so that a change to a preset or a default cannot alter the run.
        write_table(text, "[character.config]", &dotted(table_of(&*self.config)));
        Ok(())
    }

    /// One line for each tick on which something changes, and one more for each change by the game.
    fn write_inputs(&self, text: &mut String, timeline: &Timeline) -> Result<(), Error> {
        let (mut held, mut config, mut changes) = (Held::default(), &*self.config, self.changes.iter().peekable());
        text.push_str("input = [\n");
        for (index, &input) in self.inputs.iter().enumerate() {
            let tick = timeline.first + 1 + index as u64;
            let mut write = |keys: Table, prefix: &str| {
                let pairs: Vec<_> = keys.iter().map(|(key, value)| format!("{prefix}{key} = {value}")).collect();
                if !pairs.is_empty() {
                    text.push_str(&format!("  {{ tick = {tick}, {} }},\n", pairs.join(", ")));
                }
            };
            while let Some((_, change)) = changes.next_if(|(before, _)| *before == index) {
                match change {
                    Change::State(state) => {
                        write(table_of(&CueKeys { state: Some(state.clone()), ..CueKeys::default() }), "")
                    }
                    Change::GameState(state) => {
                        write(table_of(&CueKeys { game_state: Some(state.clone()), ..CueKeys::default() }), "")
                    }
                    Change::GameConfig(config) => write(Table::from_iter([("game_config".into(), config.clone())]), ""),
                    Change::Config(new) => {
                        new.validate()?;
                        write(differences(new, std::mem::replace(&mut config, new)), "config.");
                    }
                }
            }
            held = held.later();
            let mut keys = CueKeys::between(held.input(), input);
            held.apply(&mut keys, timeline.rate)?;
            if held.input() != input {
                return Err(Error::new(format!(
                    "the input of tick {tick} has a reserved button or a value out of range"
                )));
            }
            write(table_of(&keys), "");
        }
        text.push_str("]\n");
        Ok(())
    }
}

impl Extend<Input> for Take {
    fn extend<I: IntoIterator<Item = Input>>(&mut self, inputs: I) {
        self.inputs.extend(inputs);
    }
}

/// A scenario to be written: the bodies of another, and characters whose inputs were recorded.
///
/// Playing it gives the same bits as the recorded run, if that stepped the same characters as one crowd in a
/// [world of the scenario](Scenario::world).
///
/// ```
/// use surefoot::{Config, Input};
/// use surefoot_scene::{Recording, Scenario, Take};
///
/// let level = Scenario::parse("format = 1\nduration = 0\nbody = [{ box = [9, 1, 9] }]")?;
/// let mut take = Take::from_spawn("hero", Config::default(), [0.0, 0.5, 0.0], 0.0);
/// take.extend((0..30).map(|tick| Input::default().jumping(tick >= 10)));
/// let text = Recording::new(&level, 0).with_take(take).to_toml(".")?;
/// assert!(text.contains("{ tick = 11, jump = true }"));
/// # Ok::<(), surefoot_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Recording {
    scenario: Scenario,
    start_tick: u64,
    note: String,
    takes: Vec<Take>,
}

impl Recording {
    /// A recording among the bodies of `scenario`, at its tick rate. The first input is that of `start_tick + 1`.
    pub fn new(scenario: &Scenario, start_tick: u64) -> Self {
        Self { scenario: scenario.clone(), start_tick, note: String::new(), takes: Vec::new() }
    }

    /// Puts a comment at the top of the file.
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Adds a character. The run lasts as long as the longest take.
    pub fn with_take(mut self, take: Take) -> Self {
        self.takes.push(take);
        self
    }

    /// The scenario's text, naming levels relative to the `folder` that it will be saved in.
    ///
    /// # Errors
    /// If the text could not be read again, or would not give the same inputs.
    pub fn to_toml(&self, folder: impl AsRef<Path>) -> Result<String, Error> {
        limits::check(self.takes.len() as u64, limits::CHARACTERS, "characters")?;
        let rate = self.scenario.tick_rate();
        let duration = self.takes.iter().map(|take| take.inputs.len()).max().unwrap_or(0) as f64 / rate;
        let timeline = Timeline::new(rate, self.start_tick, duration)?;
        let mut text: String = self.note.lines().map(|line| format!("# {}\n", printable(line))).collect();
        text +=
            &format!("format = {FORMAT}\ntick_rate = {rate}\nstart_tick = {}\nduration = {duration}\n", timeline.first);
        let folder = Path::new(".").join(folder);
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder);
        for keys in self.scenario.body_keys() {
            let mut keys = keys.clone();
            let file = keys.file.take().map(|file| portable(&file, &folder)).transpose()?;
            let mut table = table_of(&keys);
            table.extend(file.map(|file| ("file".to_owned(), file)));
            write_table(&mut text, "[[body]]", &table);
        }
        let mut names = std::collections::HashSet::new();
        for take in &self.takes {
            if !names.insert(&take.name) {
                return Err(Error::new(format!("two characters are called `{}`", take.name)));
            }
            take.write(&mut text, &timeline).map_err(|error| error.about(format!("`{}`", take.name)))?;
        }
        check_size(&text)?;
        Ok(text)
    }

    /// Writes the scenario, all at once or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        OutputFile::save(path, self.to_toml(path.parent().unwrap_or(path)).map_err(|error| error.in_file(path))?)
    }
}

fn portable(file: &Path, folder: &Path) -> Result<Value, Error> {
    let relative = pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.to_owned());
    let text = relative.to_str().ok_or_else(|| Error::new(format!("the path `{}` is not Unicode", file.display())))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/").into())
}
