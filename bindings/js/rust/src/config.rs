//! Settings. A config crosses as three numbers for each entry of [`Config::settings`], in that order.

use std::sync::Arc;

use surefoot::config::{Kind, Value};
use surefoot::glam::DVec3;
use surefoot::{Config, Layers, Preset};

use crate::Result;
use crate::io::Io;
use crate::store::{Store, call};

pub fn read_config(store: &mut Store, io: &mut Io) -> Result<Arc<Config>> {
    let mut config = Config::default();
    for setting in Config::settings() {
        let parts = io.vector().to_array();
        let value = match setting.kind() {
            Kind::Number { .. } => Value::Number(parts[0]),
            Kind::Flag => Value::Flag(parts[0] == 1.0),
            Kind::Axes => Value::Axes(parts.map(|part| part == 1.0)),
            Kind::Vector => Value::Vector(parts),
            Kind::Layers => Value::Layers(Layers::from_bits(parts[0] as u32)),
            Kind::Choice(names) => Value::Choice(names.get(parts[0] as usize).unwrap_or(&"")),
            _ => return Err(unknown(setting.key())),
        };
        config.set(setting.key(), value)?;
    }
    config.validate()?;
    if config != *store.last_config {
        store.last_config = Arc::new(config);
    }
    Ok(store.last_config.clone())
}

pub fn put_config(io: &mut Io, config: &Config) -> Result {
    for setting in Config::settings() {
        io.put_vector(match (config.get(setting.key())?, setting.kind()) {
            (Value::Number(number), _) => DVec3::splat(number),
            (Value::Flag(flag), _) => DVec3::splat(flag.into()),
            (Value::Axes(flags), _) => flags.map(f64::from).into(),
            (Value::Vector(parts), _) => parts.into(),
            (Value::Layers(layers), _) => DVec3::splat(layers.bits().into()),
            (Value::Choice(name), Kind::Choice(names)) => {
                DVec3::splat(names.iter().take_while(|other| **other != name).count() as f64)
            }
            _ => return Err(unknown(setting.key())),
        });
    }
    Ok(())
}

fn unknown(key: &str) -> Box<dyn std::error::Error> {
    format!("the setting `{key}` has a type that this binding lacks").into()
}

fn put_names(io: &mut Io, names: impl ExactSizeIterator<Item = &'static str>) {
    io.put(names.len() as u32);
    names.for_each(|name| io.put_name(name));
}

#[unsafe(no_mangle)]
extern "C" fn config_describe() -> u32 {
    call(|_, io| {
        io.bytes.clear();
        put_names(io, Preset::ALL.iter().map(|preset| preset.name()));
        io.put(Config::settings().count() as u32);
        for setting in Config::settings() {
            let (kind, range, choices) = match setting.kind() {
                Kind::Number { least, most, is_whole, .. } => ("number", [least, most, is_whole.into()], &[][..]),
                Kind::Flag => ("flag", [0.0; 3], &[][..]),
                Kind::Axes => ("axes", [0.0; 3], &[][..]),
                Kind::Vector => ("vector", [0.0; 3], &[][..]),
                Kind::Layers => ("layers", [0.0; 3], &[][..]),
                Kind::Choice(names) => ("choice", [0.0; 3], names),
                _ => return Err(unknown(setting.key())),
            };
            // These are read once, so they stay out of the table of names, which every tick searches.
            let words = [&[setting.key(), setting.unit(), setting.text(), kind], choices].concat();
            io.bytes.extend(words.join("\t").bytes().chain([0]));
            io.put_all(&range);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn config_preset(index: usize) -> u32 {
    call(|_, io| put_config(io, &Preset::ALL.get(index).ok_or("there is no such preset")?.config()))
}

#[unsafe(no_mangle)]
extern "C" fn config_check() -> u32 {
    call(|store, io| read_config(store, io).map(drop))
}
