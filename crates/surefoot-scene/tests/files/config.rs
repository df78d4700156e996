use surefoot::config::{Carry, SlideTrigger};
use surefoot::{Config, Layers, Preset};
use surefoot_scene::ConfigFile;

use crate::{assert_refused, fixture, scenario};

#[test]
fn every_preset_is_saved_and_loaded_exactly() {
    let folder = tempfile::tempdir().unwrap();
    for preset in Preset::ALL {
        let path = folder.path().join("설정.toml");
        ConfigFile::save(&preset.config(), &path).unwrap();
        assert_eq!(ConfigFile::load(&path).unwrap(), preset.config());
    }
}

#[test]
fn format_1_still_opens() {
    let config = ConfigFile::load(fixture("config-1.toml")).unwrap();
    assert_eq!((config.radius, config.jump.air_jumps, config.swim.enabled), (0.25, 2, true));
    assert_eq!((config.platform.carry, config.slide.trigger), (Carry::Velocity, SlideTrigger::SecondCrouch));
    assert_eq!(
        (config.platform.wall_layers, config.platform.inherit_axes),
        (Layers::from_bits(6), [true, false, true])
    );
}

#[test]
fn settings_are_laid_over_the_preset() {
    let mut wanted = Preset::Quake.config();
    wanted.walk.speed = 9.0;
    assert_eq!(ConfigFile::parse("format = 1\npreset = 'quake'\n[walk]\nspeed = 9").unwrap(), wanted);
    let inline = scenario("[[character]]\npreset = 'quake'\nconfig.walk.speed = 9").unwrap();
    assert_eq!(**inline.actors()[0].config(), wanted);
}

#[test]
fn bad_files_are_refused_with_their_line() {
    for (text, words) in [
        ("radius = 0.3", ["`format` is missing", "format = 1"]),
        ("format = 7", ["1:10", "newer"]),
        ("format = 1\npreset = 'doom'", ["2:10", "unknown `preset` `doom`"]),
        ("format = 1\n[jump]\nspeed = -1", ["3:9", "`jump.speed` is -1"]),
        ("format = 1\nstep_heigth = 1", ["2:1", "`step_height`"]),
    ] {
        assert_refused(ConfigFile::parse(text), &words);
    }
}

#[test]
fn a_bad_config_does_not_replace_a_good_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut config) = (folder.path().join("hero.toml"), Config::default());
    ConfigFile::save(&config, &path).unwrap();
    config.gravity = f64::NAN;
    assert_refused(ConfigFile::save(&config, &path), &["hero.toml", "`gravity`"]);
    assert_eq!(ConfigFile::load(&path).unwrap(), Config::default());
}
