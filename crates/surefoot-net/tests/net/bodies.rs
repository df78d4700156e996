//! Bodies that the server and the players change, and replicated ones that come and go.

use std::sync::Arc;

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, BuiltinWorld, Input, Key, Path, Pose, Repeat, Shape, Volume, World};
use surefoot_net::{BodyChange, ClientEvent, Reaction, Rules};

use crate::rig::*;

const LIFT: BodyId = BodyId(2);
const PAD: BodyId = BodyId(3);
const BLOCK: BodyId = BodyId(4);

fn block() -> Body {
    Body::new(Shape::cuboid([1.0, 2.0, 4.0]).unwrap())
}

/// A lift that rises 6 m in 2 s once someone is on its pad.
struct Shaft;

impl Rules for Shaft {
    fn prefab(&self, number: u32) -> Option<Body> {
        [block(), block().with_volume(Volume::Trigger), block().posed()].get(number as usize).cloned()
    }

    fn path(&self, number: u32) -> Option<Path> {
        let keys = [Key::new(0.0, [4.0, 0.0, 0.0]), Key::new(2.0, [4.0, 6.0, 0.0])];
        Path::keys(keys, Repeat::Once).ok().filter(|_| number == 0)
    }

    fn react(&self, reaction: &mut Reaction<'_>) {
        if reaction.character.volumes().any(|volume| volume == PAD) && reaction.last_change(LIFT).is_none() {
            reaction.change_body(LIFT, BodyChange::Start { path: 0 });
        }
    }
}

fn with_rules(world: BuiltinWorld) -> Rig {
    let mut rig = Rig::new(world);
    rig.set_rules(Arc::new(Shaft));
    rig
}

fn shaft() -> Rig {
    let mut world = floor();
    world.insert(LIFT, Body::new(Shape::cuboid([4.0, 0.2, 20.0]).unwrap()).at([4.0, 0.0, 0.0])).unwrap();
    let pad = Body::new(Shape::cuboid([1.0; 3]).unwrap()).at([4.0, 0.6, 0.0]).with_volume(Volume::Trigger);
    world.insert(PAD, pad).unwrap();
    with_rules(world)
}

fn presser(time: f64) -> Input {
    if (0.5..1.3).contains(&time) { east(time) } else { idle(time) }
}

fn pose(world: &BuiltinWorld, id: BodyId) -> Option<DVec3> {
    world.body(id, world.now()).map(|view| view.end.position)
}

/// What a player was told of a body: `+` for appearing, `-` for vanishing and `~` for changing.
fn told(rig: &Rig, player: usize, id: BodyId) -> String {
    let sign = |event: &ClientEvent| match *event {
        ClientEvent::BodyAppeared { body, .. } if body == id => Some('+'),
        ClientEvent::BodyVanished { body, .. } if body == id => Some('-'),
        ClientEvent::BodyChanged { body, .. } if body == id => Some('~'),
        _ => None,
    };
    rig.players[player].events.iter().filter_map(sign).collect()
}

#[test]
fn a_lift_starts_on_the_tick_of_the_press_and_stops_where_it_will() {
    for loss in [0.1, 0.3] {
        let mut rig = shaft();
        rig.join([0.0; 3], link(300, 20, loss), presser);
        rig.run_to(5.0);
        assert_eq!((rig.mispredicted(), rig.players[0].client.stats().corrections), (vec![], 0));
        let pressed = rig.truth.iter().find(|(_, state)| state.volumes().any(|volume| volume == PAD)).unwrap().0;
        assert_eq!(rig.players[0].client.last_change(LIFT), Some((pressed + 1, &BodyChange::Start { path: 0 })));
        assert!((rig.feet(HERO).y - 6.11).abs() < 0.011);
        assert_eq!(told(&rig, 0, LIFT), "~");
    }
}

#[test]
fn a_passenger_is_corrected_once_and_rises_smoothly_with_the_drawn_lift() {
    let mut rig = shaft();
    rig.join([4.0, 0.1, 9.0], bad_link(), idle);
    rig.join([0.0; 3], bad_link(), presser);
    rig.run_to(0.5);
    let mut heights = Vec::new();
    for _ in 0..240 {
        rig.frame();
        let player = &rig.players[0];
        heights.push(player.client.body_pose(LIFT, &player.world).unwrap().position.y);
        assert!((player.drawn().y - heights[heights.len() - 1] - 0.11).abs() < 0.011);
    }
    // It is up to 0.9 m behind, and a frame takes up 0.175 of that on top of the lift's own 0.05 m.
    assert!(heights.windows(2).all(|pair| (-1e-9..0.21).contains(&(pair[1] - pair[0])) && pair[1] <= 6.0));
    assert_eq!((heights[239], rig.players[0].client.stats().corrections), (6.0, 1));
}

#[test]
fn a_press_that_the_server_prevents_is_withdrawn_and_one_that_it_delays_is_moved() {
    for (place, ends_at) in [(-30.0, 0.0), (1.0, 6.0)] {
        let mut rig = shaft();
        rig.join([0.0; 3], link(400, 10, 0.1), |time| if (0.5..2.0).contains(&time) { east(time) } else { idle(time) });
        while rig.players[0].client.last_change(LIFT).is_none() {
            rig.frame();
        }
        let predicted = rig.players[0].client.last_change(LIFT).unwrap().0;
        rig.server.edit(HERO, |hero| hero.teleport([place, 0.0, 0.0])).unwrap().unwrap();
        rig.run_to(6.0);
        let player = &rig.players[0];
        assert_eq!(player.client.last_change(LIFT), rig.server.last_change(LIFT));
        assert_ne!(rig.server.last_change(LIFT).map(|(tick, _)| tick), Some(predicted));
        assert_eq!([&rig.world, &player.world].map(|world| pose(world, LIFT).unwrap().y), [ends_at; 2]);
    }
}

#[test]
fn changes_with_notice_are_predicted_and_a_sudden_one_costs_one_correction() {
    let changes = [
        (30, BodyChange::Insert { prefab: 0, pose: Pose::at([9.0, 1.0, 0.0]) }),
        (70, BodyChange::Steady { from: Pose::at([9.0, 1.0, 0.0]), velocity: DVec3::NEG_X, spin: DVec3::ZERO }),
        (130, BodyChange::Place(Pose::at([8.0, 1.0, 0.0]))),
        (150, BodyChange::Replace { prefab: 1 }),
        (200, BodyChange::Remove),
    ];
    let mut rig = with_rules(floor());
    rig.join([5.0, 0.0, 0.0], bad_link(), east);
    changes.into_iter().rev().for_each(|(tick, change)| rig.server.change_body(BLOCK, tick, change).unwrap());
    rig.run_to(4.0);
    assert_eq!((rig.mispredicted(), told(&rig, 0, BLOCK).as_str()), (vec![], "+~~~-"));
    // It is stopped half a block and a radius short, pushed back a metre, and let through.
    assert!([(69, 8.2), (149, 7.2)].iter().all(|(tick, x)| (rig.truth[tick].position().x - x).abs() < 0.021));
    assert_eq!(rig.true_count("entered"), 1);

    let wall = Pose::at(rig.feet(HERO) + DVec3::new(1.0, 1.0, 0.0));
    rig.server.change_body(BLOCK, 241, BodyChange::Insert { prefab: 0, pose: wall }).unwrap();
    rig.run_to(6.0);
    assert_eq!((rig.players[0].client.stats().corrections, rig.players[0].client.prefab_of(BLOCK)), (1, Some(0)));
    assert!(rig.mispredicted().iter().all(|tick| (241..270).contains(tick)));
}

#[test]
fn a_late_joiner_starts_in_the_world_as_it_is_and_is_not_told_what_is_over() {
    let mut rig = shaft();
    rig.join([0.0; 3], link(50, 0, 0.0), presser);
    for index in 0..6000 {
        let (id, tick, pose) = (BodyId(1000 + index), u64::from(1 + index / 50), Pose::at([0.0, 9.0, index.into()]));
        rig.server.change_body(id, tick, BodyChange::Insert { prefab: 0, pose }).unwrap();
        if index >= 1200 {
            rig.server.change_body(id, tick + 5, BodyChange::Remove).unwrap();
        }
    }
    rig.server.change_body(PAD, 100, BodyChange::Remove).unwrap();
    let drift = BodyChange::Steady { from: Pose::IDENTITY, velocity: DVec3::Z, spin: DVec3::Y * 30.0 };
    rig.server.change_body(1000, 10, drift).unwrap();
    rig.run_to(16.0);
    rig.join([4.0, 6.1, 9.0], bad_link(), idle);
    while rig.players[1].predicted.is_empty() {
        rig.frame();
    }
    let (joiner, tick) = (rig.players[1].world.clone(), rig.players[1].world.now());
    rig.run_to(tick.time());
    let bodies = |world: &BuiltinWorld| world.bodies().map(|view| (view.id, view.start, view.end)).collect::<Vec<_>>();
    assert!(bodies(&joiner) == bodies(&rig.world) && bodies(&joiner).len() == 1202);
    assert!(
        !rig.players[1]
            .events
            .iter()
            .any(|event| matches!(event, ClientEvent::BodyVanished { body, .. } if *body != PAD))
    );
    rig.run_to(tick.time() + 1.0);
    assert_eq!(rig.players[1].client.stats().corrections, 0);
}

#[test]
fn bad_changes_are_refused_by_name() {
    let mut rig = shaft();
    let far = BodyChange::glide([0.0; 3], [f64::NAN; 3], 1.0);
    let long = BodyChange::Keys { keys: vec![Key::new(0.0, [0.0; 3]).cut(); 65], repeat: Repeat::Once };
    let refusals = [
        (0, BodyChange::Remove, "the change's tick"),
        (5, BodyChange::Replace { prefab: 9 }, "the prefab's number is 9"),
        (5, BodyChange::Start { path: 7 }, "the path's number is 7"),
        (5, BodyChange::Place(Pose::at([f64::INFINITY; 3])), "the position"),
        (5, far, "a key's position"),
        (5, long, "at most 64"),
    ];
    for (tick, change, words) in refusals {
        let refusal = rig.server.change_body(LIFT, tick, change).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
    assert_eq!((0..999).filter(|_| rig.server.change_body(LIFT, 1, BodyChange::Remove).is_ok()).count(), 256);
    rig.world.advance(rig.server.next_tick()).unwrap();
    assert!(rig.server.step(&rig.world).unwrap_err().to_string().contains("step_mut"));
    rig.server.step_mut(&mut rig.world).unwrap();
    assert_eq!(pose(&rig.world, LIFT), None);
}

/// A replicated raft with a mast, 10 m from the origin.
fn harbour() -> Rig {
    let mut world = floor();
    world.insert(LIFT, block().at([10.0, 1.0, 0.0]).posed()).unwrap();
    world.insert(BLOCK, block().at([0.0, 2.0, 0.0]).child_of(LIFT)).unwrap();
    let mut rig = with_rules(world);
    rig.server.replicate(LIFT).unwrap();
    rig
}

/// Takes the raft along Z at `speed` m/s until `seconds`.
fn sail(rig: &mut Rig, speed: f64, seconds: f64) {
    while rig.world.now().time() < seconds {
        rig.world.set_pose(LIFT, pose(&rig.world, LIFT).unwrap() + DVec3::Z * speed / 60.0).unwrap();
        rig.frame();
    }
}

#[test]
fn a_replicated_body_out_of_interest_is_absent_until_it_comes_back() {
    let mut rig = harbour();
    rig.join([0.0; 3], bad_link(), idle);
    rig.run_to(0.5);
    sail(&mut rig, 100.0, 5.0);
    rig.join([5.0, 0.0, 0.0], bad_link(), east);
    // It is changed while nobody can see it.
    rig.server.change_body(BLOCK, 330, BodyChange::Place(Pose::at([0.0, 7.0, 0.0]))).unwrap();
    rig.run_to(9.0);
    assert!(rig.players.iter().all(|player| [LIFT, BLOCK].map(|id| pose(&player.world, id)) == [None; 2]));
    assert!(rig.feet(OTHER).x > 12.0 && rig.players[1].predicted.values().all(|state| state.velocity().x > 0.0));

    sail(&mut rig, -100.0, 13.0);
    rig.run_to(14.0);
    for (index, player) in rig.players.iter().enumerate() {
        assert_eq!([LIFT, BLOCK].map(|id| pose(&player.world, id)), [LIFT, BLOCK].map(|id| pose(&rig.world, id)));
        assert_eq!((told(&rig, index, LIFT).as_str(), pose(&player.world, BLOCK).unwrap().y), ("-+", 8.0));
    }
}

#[test]
fn a_body_that_is_no_longer_replicated_stays_put_and_can_be_made_fixed() {
    for (speed, is_replaced) in [(5.0, false), (5.0, true), (100.0, false)] {
        let mut rig = harbour();
        rig.join([0.0; 3], bad_link(), idle);
        rig.run_to(0.5);
        sail(&mut rig, speed, 3.0);
        rig.server.stop_replicating(LIFT);
        let berth = pose(&rig.world, LIFT).unwrap();
        if is_replaced {
            // The client's game does it at once, before the news can have come.
            rig.world.replace(LIFT, block().at(berth)).unwrap();
            rig.players[0].world.replace(LIFT, block().at(berth)).unwrap();
        }
        rig.run_to(9.0);
        rig.join([0.0, 0.0, 5.0], bad_link(), idle);
        rig.run_to(12.0);
        assert!(rig.players.iter().all(|player| pose(&player.world, LIFT) == Some(berth)), "{speed} {is_replaced}");
    }
}

#[test]
fn an_inserted_body_can_be_replicated_and_removed() {
    let mut rig = with_rules(floor());
    rig.join([0.0; 3], bad_link(), idle);
    rig.server.change_body(LIFT, 30, BodyChange::Insert { prefab: 2, pose: Pose::at([9.0, 1.0, 0.0]) }).unwrap();
    rig.run_to(0.5);
    rig.server.replicate(LIFT).unwrap();
    sail(&mut rig, 3.0, 2.0);
    rig.server.change_body(LIFT, rig.server.next_tick().number(), BodyChange::Replace { prefab: 1 }).unwrap();
    sail(&mut rig, 3.0, 3.0);
    let world = &rig.players[0].world;
    let ahead = (world.now().time() - rig.world.now().time()) * 3.0;
    assert!((pose(world, LIFT).unwrap().z - pose(&rig.world, LIFT).unwrap().z - ahead).abs() < 1e-3);
    rig.server.change_body(LIFT, rig.server.next_tick().number(), BodyChange::Remove).unwrap();
    rig.server.stop_replicating(LIFT);
    rig.run_to(4.0);
    assert_eq!(told(&rig, 0, LIFT), "+~-");
}
