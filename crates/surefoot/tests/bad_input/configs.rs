//! Every setting, past its range and at its ends.

use proptest::prelude::*;
use serde_json::Value;
use surefoot::config::{self, Kind};
use surefoot::{Character, Config, Error, Layers};

use crate::arena::*;
use crate::states::numbers_in;
use crate::*;

fn with(config: &Config, path: &str, number: f64) -> Config {
    let mut json = serde_json::to_value(config).unwrap();
    *json.pointer_mut(path).unwrap() = number.into();
    serde_json::from_value(json).unwrap()
}

/// Found by looking, so that a new setting is tested without being listed.
fn settings() -> Vec<String> {
    let json = serde_json::to_value(Config::default()).unwrap();
    let paths: Vec<_> =
        numbers_in(&json).into_iter().filter(|path| json.pointer(path).is_some_and(Value::is_f64)).collect();
    assert!(paths.len() > 60);
    paths
}

#[test]
fn a_negative_or_enormous_setting_is_refused_by_name() {
    for (path, number) in settings().iter().flat_map(|path| [(path, -1.0), (path, f64::MAX)]) {
        match with(&Config::default(), path, number).validate() {
            // A part of a vector may be negative, and goes by the vector's name.
            Ok(()) if path.starts_with("/plane/") && number < 0.0 => {}
            Err(Error::Config { key, .. }) if path.starts_with("/plane/") => assert_eq!(key, "plane"),
            Err(Error::Config { key, .. }) => assert_eq!(key, path[1..].replace('/', ".")),
            other => panic!("{path} = {number} gave {other:?}"),
        }
    }
}

#[test]
fn every_key_reads_and_writes_the_field_that_files_call_by_it() {
    let defaults = serde_json::to_value(Config::default()).unwrap();
    let in_files: usize =
        defaults.as_object().unwrap().values().map(|value| value.as_object().map_or(1, |table| table.len())).sum();
    assert_eq!(Config::settings().count(), in_files);
    for setting in Config::settings() {
        let (mut config, mut expected, key) = (Config::default(), defaults.clone(), setting.key());
        let stored = expected.pointer_mut(&format!("/{}", key.replace('.', "/"))).unwrap();
        let (value, json): (config::Value<'_>, Value) = match setting.kind() {
            Kind::Number { is_whole: true, .. } => (7.into(), 7.into()),
            Kind::Number { least, .. } => ((least + 0.123).into(), (least + 0.123).into()),
            Kind::Flag => ((stored == false).into(), (stored == false).into()),
            Kind::Axes => ([false, true, false].into(), [false, true, false].into()),
            Kind::Vector => ([0.5, 0.0, 1.0].into(), [0.5, 0.0, 1.0].into()),
            Kind::Layers => (Layers::from_bits(0b110).into(), [2, 3].into()),
            Kind::Choice(names) => (names[1].into(), names[1].into()),
            other => panic!("{other:?} is not tested"),
        };
        assert_ne!(std::mem::replace(stored, json), *stored, "{key}");
        config.set(key, value).unwrap();
        assert_eq!((config.get(key), serde_json::to_value(&config).unwrap()), (Ok(value), expected));
        assert!(setting.text().ends_with('.') && !setting.text().starts_with(' '), "{key}");
    }
}

#[test]
fn a_wrong_key_type_or_value_is_refused_with_its_cause() {
    let mut config = Config::default();
    let cases: [(&str, config::Value<'_>, &str); 6] = [
        ("walk.sped", 1.0.into(), "the key \"walk.sped\" names no setting"),
        ("max_slope", 90.into(), "`max_slope` is 90, but must be from 0 to 89"),
        ("radius", f64::NAN.into(), "`radius` is NaN, but must be from 0.02 to 100"),
        ("jump.air_jumps", 1.5.into(), "`jump.air_jumps` is 1.5, but must be a whole number from 0 to 255"),
        ("dash.enabled", 1.into(), "`dash.enabled` is 1, but must be true or false"),
        ("platform.carry", "glue".into(), "`platform.carry` is \"glue\", but must be one of \"pose\", \"velocity\""),
    ];
    for (key, value, message) in cases {
        assert_eq!(config.set(key, value).unwrap_err().to_string(), message);
    }
    assert_eq!(config, Config::default());
}

#[test]
fn a_setting_that_is_not_finite_is_refused() {
    for bad in NOT_FINITE {
        let changes: [fn(&mut Config) -> &mut f64; 3] =
            [|config| &mut config.radius, |config| &mut config.walk.acceleration, |config| &mut config.swim.drag];
        for setting in changes {
            let mut config = Config::default();
            *setting(&mut config) = bad;
            assert!(matches!(config.validate(), Err(Error::Config { .. })));
        }
    }
}

#[test]
fn extreme_settings_leave_a_character_sound_in_every_mode() {
    let numbers = prop::sample::select(&[0.0, 1e-300, 1e-3, 0.02, 0.05, 1.0, 89.0, 100.0, 1e3, 1e5, 1e6, 1e30]);
    let changes = prop::collection::vec((prop::sample::select(settings()), numbers), 1..60);
    let play = |(changes, beats, no_clip): (Vec<(String, f64)>, Vec<Beat>, bool)| {
        let change = |config: Config, (path, number): &(String, f64)| {
            Some(with(&config, path, *number)).filter(|changed| changed.validate().is_ok()).unwrap_or(config)
        };
        let (mut config, mut world) = (changes.iter().fold(every_mode(), change), ship());
        config.fly.no_clip = no_clip;
        let mut hero = Character::spawn(config, [0.0, 0.1, 0.0], &world).unwrap();
        perform(&mut hero, &mut world, &beats, 30.0, |hero, input, world, tick| {
            hero.step(input, world, tick).unwrap();
            assert_sound(hero);
        });
        Ok(())
    };
    runner(150).run(&(changes, beats(30), any::<bool>()), play).unwrap();
}
