use std::fs;

use fastrand::Rng;
use glam::DVec3;
use surefoot::{Character, Config, Input, InputFrame, Preset};
use surefoot_scene::{Recording, Scenario, Take};

use crate::{assert_near, assert_refused, fixture, play};

/// `input` with one thing changed at random.
fn changed(dice: &mut Rng, input: Input) -> Input {
    let mut signed = || dice.f64() * 2.0 - 1.0;
    let (vector, share, input) = (DVec3::new(signed(), signed(), signed()), signed(), input.repeated());
    match dice.u8(..12) {
        0 | 1 => input.moving(vector * 1.5),
        2 => input.with_buttons(dice.u32(..) & 0xFFFF_003F),
        3 => input.facing(share * 400.0),
        4 => input.turning(share * 180.0),
        5 => input.aiming(share * 100.0),
        6 => input.with_root_motion(vector * 0.1 * f64::from(dice.u8(..2))),
        7 => input.with_axis(dice.usize(..Input::AXES), share),
        8 => input.in_frame(dice.choice([InputFrame::World, InputFrame::Base, InputFrame::Facing]).unwrap()),
        _ => input,
    }
}

#[test]
fn any_input_is_written_exactly() {
    let (mut dice, mut input) = (Rng::with_seed(1), Input::default());
    let inputs: Vec<Input> = (0..5000)
        .map(|_| {
            input = changed(&mut dice, input);
            input
        })
        .collect();
    let empty = Scenario::parse("format = 1\ntick_rate = 59.94\nduration = 0").unwrap();
    let mut take = Take::from_spawn("\"주인공\"\n", Preset::Source.config(), [0.1, 600_000.001, -0.3], 12.5);
    take.extend(inputs.iter().copied());
    let text = Recording::new(&empty, 1 << 33).with_note("one\ntwo\r\u{0}").with_take(take).to_toml(".").unwrap();
    let read = Scenario::parse(&text).unwrap();
    let (actor, ticks) = (&read.actors()[0], read.first_tick().number() + 1..=read.last_tick().number());
    assert_eq!((*ticks.start(), read.tick_rate(), actor.name()), ((1 << 33) + 1, 59.94, "\"주인공\"\n"));
    assert_eq!((actor.position().y, actor.yaw(), &**actor.config()), (600_000.001, 12.5, &Preset::Source.config()));
    assert!(ticks.map(|tick| actor.input(tick)).eq(inputs));
}

#[test]
fn a_recording_from_mid_run_replays_bit_for_bit_in_another_folder() {
    let level = Scenario::load(fixture("scenario-1.toml")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..8 {
        let (mut dice, mut input, mut world) = (Rng::with_seed(seed), Input::default(), level.world());
        let (mut config, start) = (Config::default(), 5 + 7 * seed);
        (config.dash.enabled, config.mantle.enabled) = (true, true);
        let mut hero = Character::spawn(config.clone(), DVec3::Y, &world).unwrap();
        let (mut take, mut wanted) = (Take::from_state("hero", config.clone(), hero.state()), Vec::new());
        for number in 1..=200 {
            if number == 100 {
                hero.teleport([2.0, 2.0, 0.0]).unwrap();
                take.set_state(hero.state());
                config.walk.speed = 1.0 / 3.0;
                hero.set_config(config.clone()).unwrap();
                take.set_config(config.clone());
            }
            input = changed(&mut dice, input);
            let tick = level.advance(&mut world, number).unwrap();
            hero.step(input, &world, tick).unwrap();
            take.push(input);
            if number == start {
                (take, wanted) = (Take::from_state("hero", config.clone(), hero.state()), Vec::new());
            }
            wanted.push(hero.state().to_bytes());
        }
        let path = folder.path().join("replay.toml");
        Recording::new(&level, start).with_take(take).save(&path).unwrap();
        assert!(fs::read_to_string(&path).unwrap().contains("file = \"../"));
        let replayed = play(&Scenario::load(&path).unwrap());
        assert!(replayed.iter().map(|states| states[0].to_bytes()).eq(wanted), "seed {seed}");
    }
}

#[test]
fn a_recording_of_format_1_still_opens() {
    // It starts half a second in, at rest on a deck that moves at 2 m/s, and lasts another second.
    let states = play(&Scenario::load(fixture("recording-1.toml")).unwrap());
    assert_near(states[0][0].position(), [1.0, 0.01, 0.0], 0.011);
    assert_near(states[60][0].position(), [3.0, 0.01, 0.0], 0.011);
    assert!(!states[20][0].is_grounded());
}

#[test]
fn what_could_not_be_read_again_is_not_written() {
    let empty = Scenario::parse("format = 1\nduration = 0").unwrap();
    let take = |position: DVec3| Take::from_spawn("hero", Config::default(), position, 0.0);
    let written =
        |takes: Vec<Take>| takes.into_iter().fold(Recording::new(&empty, 0), Recording::with_take).to_toml(".");
    assert_refused(written(vec![take(DVec3::NAN)]), &["`hero`", "out of range"]);
    assert_refused(written(vec![take(DVec3::ZERO); 2]), &["two characters"]);
    let mut reserved = take(DVec3::ZERO);
    reserved.push(Input::default().with_buttons(1 << 10));
    assert_refused(written(vec![reserved]), &["tick 1", "reserved button"]);
}
