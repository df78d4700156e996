//! Coming and going.

use surefoot::{Config, Shape};
use surefoot_net::{Client, ClientId, ClientSettings, Reason, Server, ServerEvent, ServerSettings, Status, Terms};

use crate::rig::*;

#[test]
fn other_terms_are_refused_by_name() {
    let mut heavier = Config::default();
    heavier.gravity += 1e-9;
    let terms = |rate, world, config| Terms::new(rate, &world, &config).unwrap();
    let wider = deck().with_shape(Shape::cuboid([200.0, 0.2, 200.001]).unwrap());
    let cases = [
        (terms(30.0, floor(), Config::default()), Reason::TickRate),
        (terms(60.0, scripted_ship(), Config::default()), Reason::Level),
        (terms(60.0, world_of(wider), Config::default()), Reason::Level),
        (terms(60.0, world_of(deck().with_grip(0.5)), Config::default()), Reason::Level),
        (terms(60.0, floor(), heavier), Reason::Config),
        (terms(60.0, floor(), Config::default()).with_game(&"build 7").unwrap(), Reason::Config),
    ];
    for (terms, reason) in cases {
        let mut rig = Rig::new(floor());
        rig.join([0.0; 3], link(50, 0, 0.0), idle).client = Client::new(terms, ClientSettings::default()).unwrap();
        rig.run_to(0.0);
        assert_eq!(rig.players[0].client.status(), Status::Ended(reason));
        assert!(rig.server.characters().is_empty());
    }
}

#[test]
fn another_version_is_refused_whatever_follows_its_number() {
    let mut rig = Rig::new(floor());
    rig.server.receive(ClientId(0), &[1, 1, 0, 99, 99]);
    let mut client: Client = Client::new(rig.terms, ClientSettings::default()).unwrap();
    client.receive(&rig.server.poll_packet().unwrap().1, rig.now);
    assert_eq!(client.status(), Status::Ended(Reason::Version));
}

#[test]
fn a_client_that_joins_midway_is_predicted_exactly() {
    let mut rig = Rig::new(scripted_ship());
    rig.run_to(10.0);
    rig.join([50.0, 0.0, 0.0], link(200, 0, 0.0), busy);
    rig.run_to(16.0);
    assert_eq!((rig.players[0].client.status(), rig.players[0].client.id()), (Status::Playing, Some(HERO)));
    assert_eq!(rig.players[0].client.stats().corrections, 0);
    assert!(rig.players[0].predicted.len() > 300 && rig.true_count("jumped") >= 1);
}

#[test]
fn every_way_of_going_frees_the_place() {
    type Way = fn(&mut Rig);
    let ways: [(Way, Reason); 5] = [
        (|rig| rig.players[0].client.leave(), Reason::Left),
        (|rig| rig.players[0].set_conditions(link(0, 0, 1.0)), Reason::TimedOut),
        (|rig| rig.server.kick(ClientId(0)), Reason::Kicked),
        (|rig| drop(rig.server.remove(HERO)), Reason::Kicked),
        (|rig| rig.server.close(), Reason::Closed),
    ];
    for (go, expected) in ways {
        let mut settings = settings();
        settings.max_clients = 1;
        let mut rig: Rig = Rig::with(floor(), 60.0, settings);
        for _ in 0..2 {
            rig.join([0.0; 3], link(50, 0, 0.0), idle);
        }
        rig.run_to(1.0);
        assert_eq!(rig.players[1].client.status(), Status::Ended(Reason::Full));
        go(&mut rig);
        rig.run_to(6.3);
        assert_eq!(rig.players[0].client.status(), Status::Ended(expected));
        let is_the_news = |event: &&ServerEvent| matches!(event, ServerEvent::Left { character: Some(HERO), reason, .. } if *reason == expected);
        assert_eq!((rig.events.iter().filter(is_the_news).count(), rig.server.characters().len()), (1, 0));
        rig.join([0.0; 3], link(50, 0, 0.0), idle);
        rig.run_to(7.3);
        assert_eq!(rig.players[2].client.status(), Status::Playing);
    }
}

#[test]
fn misuse_is_an_error_that_names_the_cause() {
    let mut rig = Rig::solo(floor(), link(0, 0, 0.0), idle);
    let says = |result: Result<(), surefoot_net::Error>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    says(rig.server.add(rig.spawn(HERO, [0.0; 3])), "which another has");
    says(rig.server.admit(ClientId(9), rig.spawn(OTHER, [0.0; 3])), "not waiting");
    says(rig.server.set_input(HERO, idle(0.0)), "from the client");
    says(rig.server.step(&rig.world), "advance it");
    let player = &mut rig.players[0];
    says(player.client.step(idle(0.0), &mut player.world).map(drop), "next tick");
    says(Terms::new(f64::NAN, &floor(), &Config::default()).map(drop), "tick rate");
    let mut settings = ServerSettings::default();
    settings.interest_radius = f64::NAN;
    says(<Server>::new(rig.terms, settings, 0).map(drop), "interest_radius");
    rig.run_to(1.0);
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
}
