//! Settings

use std::sync::Arc;

use surefoot as sf;
use surefoot::config::{Kind, Value};
use surefoot_scene::ConfigFile;

use crate::edge::{BytesOut, Fault, Flag, Grows, Handle, Out, Result, SizedOut, Text, object};
use crate::errors::{Status, ask, call};
use crate::values::Vec3;

/// A character's settings, by dotted keys such as "walk.speed". Changing it does not change the characters that were
/// given it.
pub type Config = Handle<Arc<sf::Config>>;
object!(Arc<sf::Config>, "sf_config", 1);

/// The type of a setting, which says which functions read and write it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct SettingKind(u32);

impl SettingKind {
    /// One that this header has no functions for.
    pub const OTHER: Self = Self(0);
    /// A number.
    pub const NUMBER: Self = Self(1);
    /// On or off.
    pub const FLAG: Self = Self(2);
    /// One of some names.
    pub const CHOICE: Self = Self(3);
    /// Three numbers.
    pub const VECTOR: Self = Self(4);
    /// A set of layers, as bits.
    pub const LAYERS: Self = Self(5);
    /// A set of axes, as bits: 1 is X, 2 is Y and 4 is Z.
    pub const AXES: Self = Self(6);
}

/// What a setting is, for building an editor.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Setting {
    size: u32,
    /// Its type.
    pub kind: SettingKind,
    /// Its dotted key.
    pub key: Text,
    /// Its unit, such as "m/s", or "".
    pub unit: Text,
    /// What it does.
    pub text: Text,
    /// For a choice, its names with commas between them.
    pub choices: Text,
    /// For a number, its least value.
    pub least: f64,
    /// For a number, its greatest value.
    pub most: f64,
    /// For a number, whether it must be whole.
    pub is_whole: Flag,
}

impl Grows for Setting {}

/// Describes the setting at `index`, from 0. Past the last it gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_describe_setting(index: usize, setting: SizedOut<Setting>) -> Status {
    ask(|| Ok(setting.place("setting")?.set_any(sf::Config::settings().nth(index))))
}

/// Creates the settings of a preset: "default", "unreal", "godot", "unity", "source" or "quake".
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_create(preset: Text, config: Out<Config>) -> Status {
    create(config, || {
        let name = preset.get("preset")?;
        let names = || sf::Preset::ALL.iter().map(|preset| preset.name()).collect::<Vec<_>>();
        let unknown = || Fault::invalid(format!("{name:?} is none of the presets {:?}", names()));
        Ok(sf::Preset::ALL.iter().find(|preset| preset.name() == name).ok_or_else(unknown)?.config())
    })
}

/// Creates settings from the text of a config file.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_parse(toml: Text, config: Out<Config>) -> Status {
    create(config, || Ok(ConfigFile::parse(toml.get("toml")?)?))
}

/// Creates settings from a config file.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_load(file: Text, config: Out<Config>) -> Status {
    create(config, || Ok(ConfigFile::load(file.get("file")?)?))
}

/// Creates a copy.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_copy(config: Config, copy: Out<Config>) -> Status {
    call(|| copy.fill("copy", || Config::new(config.read()?.clone())))
}

/// Destroys the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_destroy(config: Config) -> Status {
    call(|| config.destroy())
}

/// Writes the text of a config file. `count` includes the zero at its end.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_to_toml(config: Config, toml: BytesOut, capacity: usize, count: Out<usize>) -> Status {
    call(|| toml.list("toml", capacity, count, (ConfigFile::to_toml(&*config.read()?) + "\0").as_bytes()))
}

/// Checks the rules between settings, such as a height of at least two radii. A character does so when it is given
/// them, so they can be set in any order.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_validate(config: Config) -> Status {
    call(|| Ok(config.read()?.validate()?))
}

/// Sets a number.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_set_number(config: Config, key: Text, value: f64) -> Status {
    call(|| set(config, key, value.into()))
}

/// Sets a flag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_set_flag(config: Config, key: Text, value: Flag) -> Status {
    call(|| set(config, key, value.get().into()))
}

/// Sets a choice by its name.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_set_choice(config: Config, key: Text, value: Text) -> Status {
    call(|| set(config, key, value.get("value")?.into()))
}

/// Sets a vector.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_set_vector(config: Config, key: Text, value: Vec3) -> Status {
    call(|| set(config, key, [value.x, value.y, value.z].into()))
}

/// Sets a set of layers or of axes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_set_bits(config: Config, key: Text, value: u32) -> Status {
    call(|| {
        let is_axes = matches!(config.read()?.get(key.get("key")?)?, Value::Axes(_));
        match is_axes {
            true if value > 7 => Err(Fault::invalid(format!("`value` is {value}, but a set of axes is at most 7"))),
            true => set(config, key, [1, 2, 4].map(|bit| value & bit != 0).into()),
            false => set(config, key, sf::Layers::from_bits(value).into()),
        }
    })
}

/// Gets a number.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_get_number(config: Config, key: Text, value: Out<f64>) -> Status {
    call(|| value.fill("value", || number(&*config.read()?, key)))
}

/// Gets a flag.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_get_flag(config: Config, key: Text, value: Out<Flag>) -> Status {
    get(config, key, "a flag", value, |value| if let Value::Flag(flag) = value { Some(flag.into()) } else { None })
}

/// Gets the name of a choice.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_get_choice(config: Config, key: Text, value: Out<Text>) -> Status {
    get(config, key, "a choice", value, |value| match value {
        Value::Choice(name) => Some(Text::lasting(name)),
        _ => None,
    })
}

/// Gets a vector.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_get_vector(config: Config, key: Text, value: Out<Vec3>) -> Status {
    get(config, key, "a vector", value, |value| match value {
        Value::Vector([x, y, z]) => Some(Vec3 { x, y, z }),
        _ => None,
    })
}

/// Gets a set of layers or of axes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_config_get_bits(config: Config, key: Text, value: Out<u32>) -> Status {
    get(config, key, "a set of layers or axes", value, |value| match value {
        Value::Layers(layers) => Some(layers.bits()),
        Value::Axes([x, y, z]) => Some(u32::from(x) | u32::from(y) << 1 | u32::from(z) << 2),
        _ => None,
    })
}

fn create(config: Out<Config>, make: impl FnOnce() -> Result<sf::Config>) -> Status {
    call(|| config.fill("config", || Config::new(Arc::new(make()?))))
}

fn set(config: Config, key: Text, value: Value<'_>) -> Result {
    Ok(Arc::make_mut(&mut *config.write()?).set(key.get("key")?, value)?)
}

fn get<T: Copy>(config: Config, key: Text, kind: &str, out: Out<T>, pick: fn(Value<'_>) -> Option<T>) -> Status {
    call(|| out.fill("value", || picked(&*config.read()?, key, kind, pick)))
}

pub(crate) fn number(config: &sf::Config, key: Text) -> Result<f64> {
    picked(config, key, "a number", |value| if let Value::Number(number) = value { Some(number) } else { None })
}

fn picked<T>(config: &sf::Config, key: Text, kind: &str, pick: fn(Value<'_>) -> Option<T>) -> Result<T> {
    let key = key.get("key")?;
    let value = config.get(key)?;
    pick(value).ok_or_else(|| Fault::invalid(format!("`{key}` is {value}, which is not {kind}")))
}

impl From<&sf::config::Setting> for Setting {
    fn from(setting: &sf::config::Setting) -> Self {
        let [key, unit, text] = [setting.key(), setting.unit(), setting.text()].map(Text::lasting);
        let of_kind = |kind| Self { kind, key, unit, text, ..Self::default() };
        match setting.kind() {
            Kind::Number { least, most, is_whole, .. } => {
                Self { least, most, is_whole: is_whole.into(), ..of_kind(SettingKind::NUMBER) }
            }
            Kind::Flag => of_kind(SettingKind::FLAG),
            Kind::Choice(names) => Self { choices: Text::lasting(&names.join(",")), ..of_kind(SettingKind::CHOICE) },
            Kind::Vector => of_kind(SettingKind::VECTOR),
            Kind::Layers => of_kind(SettingKind::LAYERS),
            Kind::Axes => of_kind(SettingKind::AXES),
            _ => of_kind(SettingKind::OTHER),
        }
    }
}
