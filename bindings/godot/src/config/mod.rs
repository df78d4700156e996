//! The resource that holds a character's settings.

mod properties;

use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use surefoot::config::{Kind, Setting, Value};
use surefoot::{Config, Layers, Preset};

pub use self::properties::{register_help, register_properties};
use crate::convert::{dvec, vector};

#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct SurefootConfig {
    pub settings: Config,
    /// A menu in the inspector, which stores nothing itself.
    #[var(get = no_preset, set = choose_preset, usage_flags = [EDITOR])]
    load_preset: PhantomVar<GString>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for SurefootConfig {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "load_preset" {
            let names: Vec<_> = Preset::ALL.iter().map(|preset| preset.name()).collect();
            property.hint_info.hint = PropertyHint::ENUM;
            property.hint_info.hint_string = format!("{NO_PRESET},{}", names.join(",")).as_str().into();
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }
}

const NO_PRESET: &str = "(choose)";

#[godot_api]
impl SurefootConfig {
    #[func]
    fn from_preset(name: GString) -> Option<Gd<Self>> {
        let settings = preset(&name)?;
        Some(Gd::from_init_fn(|base| Self { settings, load_preset: PhantomVar::default(), base }))
    }

    #[func]
    pub fn get_problem(&self) -> GString {
        self.settings.validate().err().map(|cause| cause.to_string()).unwrap_or_default().as_str().into()
    }

    #[func(rename = _no_preset)]
    fn no_preset(&self) -> GString {
        NO_PRESET.into()
    }

    #[func(rename = _choose_preset)]
    fn choose_preset(&mut self, name: GString) {
        if name != NO_PRESET
            && let Some(settings) = preset(&name)
        {
            self.settings = settings;
            self.note_change();
            self.base_mut().notify_property_list_changed();
        }
    }

    // The inspector asks what else a change overwrites, so that Undo restores that too.
    #[func]
    fn _get_linked_undo_properties(&self, property: GString, _value: Variant) -> PackedStringArray {
        if property == "load_preset" { properties::names() } else { PackedStringArray::new() }
    }

    #[func]
    fn _get_setting(&self, index: i64) -> Variant {
        setting_at(index).map(|setting| to_variant(setting, &self.settings)).unwrap_or_default()
    }

    #[func]
    fn _set_setting(&mut self, index: i64, value: Variant) {
        let Some(setting) = setting_at(index) else { return };
        let (key, kind, text) = (setting.key(), setting.kind(), value.to_string());
        let Some(value) = from_variant(kind, &value, &text) else {
            return godot_error!("Surefoot: `{key}` is {text}, but must be {kind}");
        };
        match self.settings.set(key, value) {
            Ok(()) => self.note_change(),
            Err(cause) => godot_error!("Surefoot: {cause}"),
        }
    }
}

impl SurefootConfig {
    fn note_change(&mut self) {
        EDITION.fetch_add(1, Ordering::Relaxed);
        self.base_mut().emit_changed();
    }
}

static EDITION: AtomicU64 = AtomicU64::new(0);

/// A count of the changes to all configs, which is cheaper for a body to watch than its own.
pub fn edition() -> u64 {
    EDITION.load(Ordering::Relaxed)
}

fn preset(name: &GString) -> Option<Config> {
    let found = Preset::ALL.iter().find(|preset| *name == preset.name());
    if found.is_none() {
        let names: Vec<_> = Preset::ALL.iter().map(|preset| preset.name()).collect();
        godot_error!("Surefoot: \"{name}\" is not one of the presets {names:?}");
    }
    found.map(|preset| preset.config())
}

fn setting_at(index: i64) -> Option<&'static Setting> {
    Config::settings().nth(index.try_into().ok()?)
}

fn to_variant(setting: &Setting, config: &Config) -> Variant {
    match (config.get(setting.key()), setting.kind()) {
        (Ok(Value::Number(number)), Kind::Number { is_whole: true, .. }) => (number as i64).to_variant(),
        (Ok(Value::Number(number)), _) => number.to_variant(),
        (Ok(Value::Flag(flag)), _) => flag.to_variant(),
        (Ok(Value::Axes([x, y, z])), _) => (u32::from(x) | u32::from(y) << 1 | u32::from(z) << 2).to_variant(),
        (Ok(Value::Vector(parts)), _) => vector(parts.into()).to_variant(),
        (Ok(Value::Layers(layers)), _) => layers.bits().to_variant(),
        (Ok(Value::Choice(name)), _) => name.to_variant(),
        _ => Variant::nil(),
    }
}

fn from_variant<'a>(kind: Kind, value: &Variant, text: &'a str) -> Option<Value<'a>> {
    let whole = value.try_to::<i64>().ok();
    Some(match kind {
        Kind::Number { .. } => Value::Number(whole.map(|whole| whole as f64).or_else(|| value.try_to().ok())?),
        Kind::Flag => Value::Flag(value.try_to().ok()?),
        Kind::Axes => Value::Axes(whole.map(|bits| [1, 2, 4].map(|bit| bits & bit != 0))?),
        Kind::Vector => Value::Vector(dvec(value.try_to().ok()?).into()),
        Kind::Layers => Value::Layers(Layers::from_bits(whole? as u32)),
        _ => Value::Choice(text),
    })
}
