//! A character's settings as a file, or as a table of a scenario.

use std::path::Path;

use serde::Deserialize;
use surefoot::{Config, Preset};
use toml::Table;
use toml::de::DeValue;

use crate::document::{Document, FORMAT, Node, dotted, table_of, write_table};
use crate::error::Error;
use crate::values::Exactly;
use crate::{OutputFile, files, text};

/// Reads and writes a [`Config`] as TOML: `format = 1`, an optional `preset`, and the settings that differ from it.
///
/// ```
/// let config = surefoot_scene::ConfigFile::parse("format = 1\npreset = 'unreal'\nwalk.speed = 4")?;
/// assert_eq!((config.walk.speed, config.radius), (4.0, 0.34));
/// # Ok::<(), surefoot_scene::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct ConfigFile;

impl ConfigFile {
    /// Reads a config file and checks every setting.
    pub fn load(path: impl AsRef<Path>) -> Result<Config, Error> {
        let path = path.as_ref();
        Self::parse(&files::read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads the text of a config file and checks every setting.
    pub fn parse(text: &str) -> Result<Config, Error> {
        let text = text::tidy(text);
        let document = Document::parse(&text)?;
        let mut settings = document.root.clone();
        let mut preset = Preset::Default;
        if let DeValue::Table(table) = settings.get_mut() {
            table.remove("format");
            preset = table
                .remove("preset")
                .map_or(Ok(preset), |_| document.read::<Head>(document.root.clone()).map(|head| head.preset))?;
        }
        changed(&document, &preset.config(), &settings).map_err(|error| document.place(error))
    }

    /// The text of a config file. It lists every setting, so that a change of defaults cannot alter it.
    pub fn to_toml(config: &Config) -> String {
        let mut text = format!("format = {FORMAT}\n");
        let (tables, plain): (Vec<_>, Vec<_>) = table_of(config).into_iter().partition(|(_, value)| value.is_table());
        write_table(&mut text, "", &plain.into_iter().collect());
        for (name, table) in tables.iter().filter_map(|(name, value)| Some((name, value.as_table()?))) {
            write_table(&mut text, &format!("[{name}]"), table);
        }
        text
    }

    /// Writes a config file, all at once or not at all. A config that could not be read again is refused.
    pub fn save(config: &Config, path: impl AsRef<Path>) -> Result<(), Error> {
        config.validate().map_err(|fault| Error::from(fault).in_file(path.as_ref()))?;
        OutputFile::save(path, Self::to_toml(config))
    }
}

#[derive(Deserialize)]
struct Head {
    preset: Preset,
}

/// The lists of a config that have a fixed length, which its own reader does not hold them to.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FixedLists {
    platform: Option<Box<FixedLists>>,
    inherit_axes: Option<Exactly<bool, 3>>,
}

/// `base` with the settings of a table laid over it, checked.
pub(crate) fn changed(document: &Document<'_>, base: &Config, settings: &Node<'_>) -> Result<Config, Error> {
    if !settings.get_ref().is_table() {
        return Err(Error::new("`config` must be a table of settings").with_help("to name a file, use `config_file`"));
    }
    let config: Config = document.read_over(base, settings)?;
    document.read::<FixedLists>(settings.clone())?;
    config.validate()?;
    Ok(config)
}

/// The settings of `config` that `base` does not share, by dotted name.
pub(crate) fn differences(config: &Config, base: &Config) -> Table {
    let base = dotted(table_of(base));
    dotted(table_of(config)).into_iter().filter(|(name, value)| base.get(name) != Some(value)).collect()
}
