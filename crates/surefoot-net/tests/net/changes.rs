//! What the server does to a character, and how its owner shows it.

use surefoot::glam::DVec3;
use surefoot::{Config, Input, LayeredMove, Pose, State, World, math};
use surefoot_net::{Change, Error, Rules};

use crate::rig::*;

fn quicker() -> Config {
    let mut config = Config::default();
    config.walk.speed = 5.5;
    config
}

#[test]
fn a_shove_is_corrected_once_and_its_events_are_given_once() {
    let mut rig = Rig::solo(scripted_ship(), link(200, 0, 0.0), east);
    rig.run_to(2.0);
    rig.server.edit(HERO, |hero| hero.add_impulse([0.0, 4.0, 6.0])).unwrap().unwrap();
    rig.run_to(5.0);
    let wrong = rig.mispredicted();
    // The news takes half a round trip to come, and the client is as far again ahead.
    assert!(wrong[0] == 121 && (12..=16).contains(&wrong.len()), "{wrong:?}");
    assert_eq!(rig.players[0].client.stats().corrections, 1);
    assert_eq!([rig.players[0].count("mode-changed"), rig.players[0].count("landed")], [(2, 0), (1, 0)]);
}

#[test]
fn changes_scheduled_ahead_are_predicted() {
    let mut rig = Rig::solo(scripted_ship(), link(200, 0, 0.0), east);
    let changes = [
        Change::Impulse(DVec3::new(0.0, 5.0, 0.0)),
        Change::Config(Box::new(quicker())),
        Change::Teleport(DVec3::new(0.0, 1.0, 30.0)),
        Change::Move(LayeredMove::constant([0.0, 0.0, 4.0], 0.25)),
    ];
    for (tick, change) in (60..).step_by(45).zip(changes) {
        rig.server.schedule(HERO, tick, change).unwrap();
    }
    rig.run_to(5.0);
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
    assert!(rig.feet(HERO).z > 25.0 && rig.true_count("move-finished") == 1 && rig.true_count("landed") == 2);
    assert_eq!(rig.players[0].client.character().unwrap().config().walk.speed, 5.5);
}

#[test]
fn a_new_config_is_replayed_from_its_tick_even_through_loss() {
    for loss in [0.0, 0.4] {
        let mut rig = Rig::solo(floor(), link(200, 0, 0.0), east);
        rig.run_to(1.0);
        rig.players[0].down.set_conditions(link(200, 0, loss));
        rig.server.edit(HERO, |hero| hero.set_config(quicker())).unwrap().unwrap();
        rig.run_to(4.0);
        let wrong = rig.mispredicted();
        assert!(wrong[0] == 61 && wrong.len() <= if loss == 0.0 { 16 } else { 40 }, "{wrong:?}");
    }
}

#[test]
fn bad_changes_are_refused_and_a_backlog_is_bounded() {
    let mut rig = Rig::solo(floor(), link(0, 0, 0.0), idle);
    let push = |speed: f64| Change::Impulse(DVec3::splat(speed));
    assert!(rig.server.schedule(HERO, 1, push(1.0)).unwrap_err().to_string().contains("the change's tick"));
    assert!(rig.server.schedule(HERO, 9, push(f64::NAN)).unwrap_err().to_string().contains("the impulse"));
    assert!(matches!(rig.server.schedule(7, 9, push(1.0)), Err(Error::UnknownCharacter(_))));
    assert_eq!((0..1000).filter(|_| rig.server.schedule(HERO, 9000, push(1.0)).is_ok()).count(), 256);
    let configs = || (0..1000).map(|index| if index % 2 == 0 { quicker() } else { Config::default() });
    let refused = configs().find(|config| rig.server.edit(HERO, |hero| hero.set_config(config.clone())).is_err());
    assert_ne!(rig.server.character(HERO).unwrap().config().walk.speed, refused.unwrap().walk.speed);
}

#[test]
fn a_jump_that_the_server_prevents_is_withdrawn() {
    let mut rig = Rig::solo(floor(), link(300, 0, 0.0), |time| Input::default().jumping((1.1..1.15).contains(&time)));
    rig.run_to(1.0);
    assert_eq!(rig.players[0].count("jumped"), (1, 0));
    rig.server.edit(HERO, |hero| hero.teleport([0.0, 30.0, 0.0])).unwrap().unwrap();
    rig.run_to(5.0);
    assert_eq!((rig.true_count("jumped"), rig.players[0].count("jumped")), (0, (1, 1)));
    assert_eq!(rig.players[0].count("landed"), (1, 0));
}

#[test]
fn replays_give_no_event_twice() {
    let mut rig = Rig::solo(floor(), link(300, 0, 0.0), busy);
    for tenth in 1..=110 {
        rig.run_to(f64::from(tenth) / 10.0);
        rig.server.edit(HERO, |hero| hero.add_impulse([0.01, 0.0, 0.0])).unwrap().unwrap();
    }
    assert!(rig.players[0].client.stats().corrections > 50);
    assert_eq!((rig.true_count("jumped"), rig.players[0].count("jumped")), (4, (4, 0)));
}

/// The places on the deck at which the hero is drawn in the two seconds after a change.
fn drawn_on_deck(change: Change) -> Vec<DVec3> {
    let mut rig = Rig::solo(scripted_ship(), link(200, 0, 0.0), idle);
    rig.run_to(1.0);
    rig.server.schedule(HERO, rig.world.now().number() + 1, change).unwrap();
    let mut look = || {
        rig.frame();
        let player = &rig.players[0];
        player.client.body_pose(DECK, &player.world).unwrap().point_to_local(player.drawn())
    };
    (0..120).map(|_| look()).collect()
}

fn longest_step(path: &[DVec3]) -> f64 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max)
}

#[test]
fn a_small_correction_is_smoothed_on_the_deck_and_a_large_one_snaps() {
    // It is over within a tick, so no state has a velocity that explains it.
    let slide = |metres: f64| drawn_on_deck(Change::Move(LayeredMove::constant([0.0, 0.0, metres * 100.0], 0.01)));
    let (small, large) = (slide(1.0), slide(3.0));
    let whole = small[119] - small[0];
    assert!((whole.length() - 1.0).abs() < 0.01);
    // With a half-life of 0.06 s, a frame takes up 1 - 2^(-1 / 3.6) of what is left.
    assert!((longest_step(&small) - 0.175).abs() < 0.005, "{}", longest_step(&small));
    assert!(small.iter().all(|&place| (place - small[0]).reject_from(whole).length() < 1e-4));
    assert!(longest_step(&large) > 2.99);
}

#[test]
fn a_teleport_snaps_however_short() {
    assert!(longest_step(&drawn_on_deck(Change::Teleport(DVec3::new(10.0, 0.0, 0.5)))) > 0.9);
}

#[test]
fn a_knockback_fades_in_however_far_it_has_gone() {
    let mut rig = Rig::solo(floor(), link(250, 10, 0.1), idle);
    rig.run_to(1.0);
    rig.server.edit(HERO, |hero| hero.add_impulse([15.0, 6.0, 0.0])).unwrap().unwrap();
    let mut look = || {
        rig.frame();
        rig.players[0].drawn()
    };
    let path: Vec<DVec3> = (0..180).map(|_| look()).collect();
    assert!(rig.players[0].client.stats().largest_correction > 3.9);
    // Its own 0.27 m a frame, and at most 0.175 of the snap distance.
    assert!(longest_step(&path) < 0.63 && path[179].distance(rig.feet(HERO)) < 1e-3, "{}", longest_step(&path));
}

struct Halving;

impl Rules for Halving {
    fn edit(&self, code: u64, state: &mut State) {
        let scale = state.speed_scale() / code as f64;
        state.set_speed_scale(scale).unwrap();
    }
}

#[test]
fn all_that_an_edit_can_do_can_be_scheduled() {
    let mut rig = Rig::new(scripted_ship());
    rig.set_rules(std::sync::Arc::new(Halving));
    rig.join([0.0; 3], bad_link(), east);
    rig.run_to(0.0);
    let saved = rig.truth[&1];
    let portal = Pose::new([0.0, 0.0, 40.0], math::turn(DVec3::Y, 90.0));
    type Check = fn(&State) -> bool;
    let changes: [(Change, Check); 12] = [
        (Change::Velocity(DVec3::Y * 9.0), |state| state.velocity().y > 8.0),
        (Change::GravityScale(2.0), |state| state.gravity_scale() == 2.0),
        (Change::Yaw(77.0), |state| (state.yaw() - 77.0).abs() < 0.2),
        (Change::SpeedScale(0.5), |state| state.speed_scale() == 0.5),
        (Change::Custom(2), |state| state.speed_scale() == 0.25),
        (Change::CapsuleScale { radius: 0.5, height: 1.0 }, |state| state.radius() == 0.15),
        (Change::Parent(Some(DECK)), |state| state.parent() == Some(DECK)),
        (Change::Move(LayeredMove::constant(DVec3::Z, 9.0).with_tag(3)), |state| state.moves().count() == 1),
        (Change::CancelMoves(3), |state| state.moves().count() == 0),
        (Change::Shift { from: Pose::IDENTITY, to: portal }, |state| (state.yaw() - 167.0).abs() < 20.0),
        (Change::Up(DVec3::new(0.1, 1.0, 0.0)), |state| state.up().x > 0.09),
        (Change::State(Box::new(saved)), |state| state.radius() == 0.3),
    ];
    let mut checks = Vec::new();
    for (tick, (change, check)) in (60..).step_by(10).zip(changes) {
        rig.server.schedule(HERO, tick, change).unwrap();
        checks.push((tick, check));
    }
    rig.run_to(4.0);
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
    for (tick, check) in checks {
        assert!(check(&rig.truth[&tick]) && !check(&rig.truth[&(tick - 1)]), "tick {tick}");
    }
}
