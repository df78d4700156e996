//! Every setting, past its range and at its ends.

use proptest::prelude::*;
use serde_json::Value;
use surefoot::{Character, Config, Error};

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
            Err(Error::Config { key, .. }) => assert_eq!(key, path[1..].replace('/', ".")),
            other => panic!("{path} = {number} gave {other:?}"),
        }
    }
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
