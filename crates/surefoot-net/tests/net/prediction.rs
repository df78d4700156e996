//! The client's own character, on fixed and scripted ground.

use surefoot::glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Config, Crowd, Input, Tick, math};

use crate::rig::*;

#[test]
fn a_turning_ship_needs_no_correction_at_any_tick_rate() {
    for (rate, round_trip) in [(60.0, 250), (60.0, 0), (60.0, 1000), (5.0, 100), (144.0, 80), (1000.0, 300)] {
        let mut settings = settings();
        settings.countdown = 8.0;
        let mut rig: Rig = Rig::with(scripted_ship(), rate, settings);
        rig.join([5.0, 0.0, 0.0], link(round_trip, 0, 0.0), busy);
        rig.run_to(6.0);
        assert_eq!(rig.mispredicted(), [0_u64; 0], "{rate} Hz");
        let stats = rig.players[0].client.stats();
        assert_eq!((stats.corrections, stats.replayed_ticks, stats.traffic.dropped.total()), (0, 0, 0), "{rate} Hz");
        assert_eq!(rig.true_count("jumped"), 2, "{rate} Hz");
        let extra = stats.round_trip.as_secs_f64() - round_trip as f64 / 1000.0;
        assert!((-1e-6..2.01 / rate).contains(&extra), "the round trip is {extra} s too long at {rate} Hz");
    }
}

#[test]
fn the_server_takes_the_offline_path_with_characters_that_meet() {
    let starts = [[-3.0, 0.0, 0.1], [3.0, 0.0, 0.0], [0.2, 0.0, 3.0]];
    let toward_the_middle = |feet: [f64; 3]| move |_| Input::default().moving(-DVec3::from(feet));
    let mut rig = Rig::new(scripted_ship());
    let mut offline: Vec<_> = (HERO.0..).zip(starts).map(|(id, feet)| rig.spawn(BodyId(id), feet)).collect();
    for (feet, round_trip) in starts.into_iter().zip([30, 120, 300]) {
        rig.join(feet, link(round_trip, 0, 0.0), toward_the_middle(feet));
    }
    let (mut world, mut crowd, mut has_met) = (scripted_ship(), Crowd::new(), false);
    for tick in (1..=180).map(|number| Tick::at_rate(number, 60.0)) {
        rig.run_to(tick.time());
        world.advance(tick).unwrap();
        crowd.step(&mut offline, &starts.map(|feet| toward_the_middle(feet)(0.0)), &world, tick).unwrap();
        assert!(offline.iter().zip(rig.server.characters()).all(|(offline, online)| offline.state() == online.state()));
        has_met |= offline[0].outcome().contacts().iter().any(|contact| contact.is_character);
    }
    assert!(has_met);
}

#[test]
fn loss_and_jitter_cost_no_jump_and_few_ticks() {
    let mut rig = Rig::solo(scripted_ship(), link(200, 20, 0.1), busy);
    rig.run_to(60.0);
    assert!(rig.mispredicted().len() <= 36, "{:?}", rig.mispredicted());
    assert_eq!((rig.true_count("jumped"), rig.players[0].count("jumped")), (20, (20, 0)));
    assert!((0.05..0.25).contains(&rig.players[0].client.stats().loss));
}

#[test]
fn the_lead_grows_with_jitter_and_shrinks_after_it() {
    let mut rig = Rig::solo(floor(), link(200, 0, 0.0), busy);
    let mut lead_after = |conditions, seconds| {
        rig.players[0].set_conditions(conditions);
        rig.run_to(seconds);
        let lead = rig.players[0].predicted.keys().last().unwrap() - rig.truth.keys().last().unwrap();
        (lead, rig.server.peer_stats(surefoot_net::ClientId(0)).unwrap().late_inputs)
    };
    let (calm, _) = lead_after(link(200, 0, 0.0), 2.0);
    let (_, late_while_adapting) = lead_after(link(200, 80, 0.0), 6.0);
    let (rough, late) = lead_after(link(200, 80, 0.0), 16.0);
    // The way there takes 6 ticks, and the jitter adds up to 4.8.
    assert!((6..=9).contains(&calm) && (calm + 4..=calm + 6).contains(&rough), "{calm} then {rough}");
    assert_eq!(late, late_while_adapting);
    assert!(lead_after(link(200, 0, 0.0), 26.0).0 <= calm + 1);
}

#[test]
fn a_fast_clock_gains_no_speed() {
    let distance = |pace: f64| {
        let mut rig = Rig::new(floor());
        rig.join([0.0; 3], link(100, 0, 0.0), east).pace = pace;
        rig.run_to(10.0);
        rig.feet(HERO).x
    };
    let honest = distance(1.0);
    assert!((honest - 10.0 * Config::default().walk.speed).abs() < 1.5);
    for pace in [1.01, 1.5, 4.0] {
        assert!((honest * 0.9..=honest).contains(&distance(pace)), "{pace}");
    }
}

#[test]
fn a_clock_that_drifts_is_followed() {
    for pace in [0.995, 1.005] {
        let mut rig = Rig::new(floor());
        rig.join([0.0; 3], link(100, 0, 0.0), busy).pace = pace;
        rig.run_to(60.0);
        assert_eq!(rig.players[0].client.stats().corrections, 0);
        assert!(rig.players[0].client.stats().lead < 15);
    }
}

#[test]
fn a_tap_made_during_an_outage_still_jumps_once() {
    let tap = |time: f64| Input::default().jumping((1.2..1.23).contains(&time));
    // A mouse that never rests leaves no room to send every input in every packet.
    let mut rig =
        Rig::solo(floor(), link(100, 0, 0.0), move |time| tap(time).turning(time * 9e3).aiming(time * 7e3 % 80.0));
    rig.run_to(1.0);
    rig.players[0].up.set_conditions(link(100, 0, 1.0));
    rig.run_to(1.6);
    assert_eq!(rig.true_count("jumped"), 0);
    rig.players[0].set_conditions(link(100, 0, 0.0));
    rig.run_to(5.0);
    let (given, withdrawn) = rig.players[0].count("jumped");
    assert_eq!((rig.true_count("jumped"), given - withdrawn), (1, 1));
    assert!(rig.mispredicted().iter().all(|&tick| tick < 130));
}

#[test]
fn prediction_is_exact_again_after_a_hitch_or_a_long_outage() {
    for (is_hitch, seconds) in [(true, 0.2), (true, 2.0), (false, 1.0), (false, 4.5)] {
        let mut rig = Rig::solo(scripted_ship(), link(150, 0, 0.0), busy);
        rig.run_to(1.0);
        rig.players[0].is_frozen = is_hitch;
        rig.players[0].set_conditions(link(150, 0, if is_hitch { 0.0 } else { 1.0 }));
        rig.run_to(1.0 + seconds);
        rig.players[0].is_frozen = false;
        rig.players[0].set_conditions(link(150, 0, 0.0));
        rig.run_to(15.0);
        let last = rig.mispredicted().last().map_or(0.0, |&tick| tick as f64 / 60.0);
        assert!(last < 2.0 + seconds, "wrong until {last} s after {seconds} s");
    }
}

#[test]
fn a_world_that_remembers_too_little_still_comes_to_rest_with_the_server() {
    let mut rig = Rig::new(floor());
    let mut forgetful = BuiltinWorld::with_history(4);
    forgetful.insert(DECK, deck()).unwrap();
    rig.join([0.0; 3], link(300, 0, 0.0), idle).world = forgetful;
    rig.run_to(1.0);
    rig.server.edit(HERO, |hero| hero.add_impulse([6.0, 3.0, 0.0])).unwrap().unwrap();
    rig.run_to(4.0);
    assert!(rig.feet(HERO).x > 1.0 && rig.players[0].drawn().distance(rig.feet(HERO)) < 1e-6);
}

#[test]
fn a_stick_and_a_mouse_that_never_rest_stay_within_the_upload_rate() {
    let restless = |time: f64| {
        let (sin, cos) = math::sin_cos(time * 170.0);
        busy(time).moving([sin, 0.0, cos]).turning(4.0 * sin).aiming(60.0 * cos)
    };
    let mut rig = Rig::solo(floor(), link(300, 10, 0.05), restless);
    let before = rig.players[0].client.stats().traffic.bytes_sent;
    rig.run_to(30.0);
    let rate = (rig.players[0].client.stats().traffic.bytes_sent - before) / 30;
    assert!(rate <= 2850, "{rate} bytes a second");
    assert!(rig.players[0].client.stats().corrections <= 2, "{:?}", rig.players[0].client.stats());
}

#[test]
fn equal_inputs_take_no_more_room_on_a_longer_link() {
    let [short, long] = [50, 800].map(|round_trip| {
        let mut rig = Rig::solo(floor(), link(round_trip, 0, 0.0), east);
        rig.run_to(5.0);
        // One packet in three also has the hash of a state.
        rig.players[0].sent.iter().rev().take(3).map(Vec::len).min().unwrap()
    });
    assert!(long <= short + 2 && long < 24, "{short} and {long} bytes");
}
