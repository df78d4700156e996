//! The co-op ship of the example: driving it, and shooting from it.

#[path = "../../examples/coop_ship/game.rs"]
mod game;

use std::sync::Arc;

use surefoot::glam::DVec3;
use surefoot::{BodyId, Input, InputFrame, World, math};
use surefoot_net::{ClientId, Delivery, ServerSettings};

use self::game::{Crew, FIRE, LIFT, RUDDER, SHIP, ShipRules, THROTTLE, USE};
use crate::rig::*;

const TARGET: BodyId = BodyId(200);

/// Takes the helm at once, and has a new whim every third of a second. It lets go at 14 s.
fn helmsman(time: f64) -> Input {
    let whim = math::sin_cos((time * 3.0).floor() * 137.0).0;
    let is_using = (0.02..0.1).contains(&time) || (14.0..14.1).contains(&time);
    Input::default().holding(USE, is_using).with_axis(THROTTLE, 0.8 + 0.2 * whim).with_axis(RUDDER, whim)
}

fn at_sea(settings: ServerSettings) -> Rig<Crew> {
    let mut rig = Rig::with(game::level(240).unwrap(), 60.0, settings);
    rig.set_rules(Arc::new(ShipRules));
    rig.server.replicate(SHIP).unwrap();
    rig.join([0.0, 0.0, 12.0], bad_link(), helmsman);
    rig
}

#[test]
fn the_driver_predicts_its_ship_bit_for_bit() {
    let (mut rig, mut guesses) = (at_sea(settings()), std::collections::BTreeMap::new());
    rig.join([0.0, 0.2, -12.0], bad_link(), |time| Input::default().holding(USE, (3.0..3.1).contains(&(time % 4.0))));
    rig.run_to(0.0);
    for _ in 0..930 {
        let world = &rig.players[0].world;
        guesses.entry(world.now().number()).or_insert(world.body(SHIP, world.now()).unwrap().end);
        rig.frame();
        let truth = rig.world.body(SHIP, rig.world.now()).unwrap().end;
        assert_eq!(guesses.get(&rig.world.now().number()).unwrap_or(&truth), &truth);
    }
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
    assert!(guesses.len() > 600 && rig.feet(HERO).length() > 100.0, "{} {}", guesses.len(), rig.feet(HERO));
    rig.run_to(18.5);
    assert_eq!(rig.server.character(HERO).unwrap().mode_name(), "walking");
    for player in &rig.players {
        assert_eq!(player.client.stats().corrections, 0);
        assert_eq!(player.client.last_change(LIFT), rig.server.last_change(LIFT));
        let drawn = player.client.body_pose(SHIP, &player.world).unwrap().position;
        assert!(drawn.distance(rig.world.body(SHIP, rig.world.now()).unwrap().end.position) < 1e-3);
    }
}

/// How the gunner's input turns it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    WorldYaw,
    FacingYaw,
    Turn,
}

/// The gunner fires 50 times at the drawn middle of a target that jinks, from a ship that another steers.
fn hits(settings: ServerSettings, target: [f64; 3], aim: Aim, seed: u64) -> usize {
    let mut rig = at_sea(settings);
    rig.join([3.0, 0.0, -8.0], bad_link(), idle).pilot = Some(Box::new(move |client, world, tick| {
        let seen = client.remotes(world).find(|remote| remote.id == TARGET);
        let Some((own, seen)) = client.placement(world).zip(seen) else { return Input::default() };
        let line = seen.placement.position + DVec3::Y * seen.placement.height / 2.0 - game::eye(own.position);
        let input = Input::default().aiming(math::atan2(line.y, line.with_y(0.0).length()));
        let input = input.holding(FIRE, (180..780).contains(&tick) && tick % 12 == 0);
        match aim {
            Aim::WorldYaw => input.facing(math::forward_to_yaw(line, DVec3::Y)),
            Aim::FacingYaw => input.facing(math::forward_to_yaw(line, DVec3::Y)).in_frame(InputFrame::Facing),
            Aim::Turn => input.turning(math::angle_about(DVec3::Y, own.forward, line)),
        }
    }));
    rig.server.add(rig.spawn(TARGET, target)).unwrap();
    let (mut random, mut count) = (fastrand::Rng::with_seed(seed), 0);
    for tick in 1..=800 {
        if tick % 15 == 0 {
            // On the quay it keeps up with the ship. On the deck it keeps near its spot.
            let deck = rig.world.body(SHIP, rig.world.now()).unwrap().end;
            let home =
                if target[0] > 50.0 { deck.position.with_x(target[0]) } else { deck.point_to_world(target.into()) };
            let way =
                (home - rig.feet(TARGET)).clamp_length_max(1.5) + math::yaw_to_forward(random.f64() * 360.0, DVec3::Y);
            rig.server.set_input(TARGET, Input::default().moving(way.with_y(0.0)).sprinting(target[0] > 50.0)).unwrap();
        }
        rig.run_to(f64::from(tick) / 60.0);
        let (gunner, input) = (rig.server.character(OTHER).unwrap(), rig.server.input(OTHER).unwrap());
        let seen = rig.server.capsule_seen_by(ClientId(1), TARGET, &rig.world).unwrap();
        count += usize::from(input.is_held(FIRE) && game::hits(gunner, input.pitch(), &seen));
    }
    count
}

#[test]
fn shots_from_a_steered_ship_hit_what_they_were_aimed_at() {
    let mut unbelieving = settings();
    unbelieving.view_tolerance = 0.0;
    for (target, name) in
        [([56.0, 0.0, 0.0], "on the quay"), ([-1.0, 0.0, 6.0], "astern"), ([0.0, 0.0, -7.0], "beside")]
    {
        let with = [Aim::WorldYaw, Aim::FacingYaw, Aim::Turn].map(|aim| hits(settings(), target, aim, aim as u64));
        let without = hits(unbelieving.clone(), target, Aim::WorldYaw, 0);
        println!("{name}: {with:?} of 50 hit, and {without} if the server believes no report");
        assert!(with.iter().all(|&count| count >= 49) && (without < 45 || name != "on the quay"));
    }
}

#[test]
fn a_shot_sent_as_a_message_is_judged_by_the_frame_that_was_reported() {
    let mut rig = at_sea(settings());
    rig.join([3.0, 0.0, -8.0], bad_link(), idle);
    rig.server.add(rig.spawn(TARGET, [56.0, 0.0, -30.0])).unwrap();
    rig.server.set_input(TARGET, Input::default().moving(DVec3::NEG_Z)).unwrap();
    rig.run_to(2.0);
    let mut judged = 0;
    for frame in 0..400 {
        let player = &mut rig.players[1];
        if frame % 10 == 0 && frame < 300 {
            let seen = player.client.remotes(&player.world).find(|remote| remote.id == TARGET).unwrap();
            player.client.report_view(&player.world);
            let shot = (player.drawn(), seen.capsule().low());
            player.client.send(Delivery::Reliable, &shot).unwrap();
        }
        rig.frame();
        while let Some((client, message)) = rig.server.poll_message() {
            let (from, at): (DVec3, DVec3) = message.read().unwrap();
            let view = rig.server.view(client, message.tick()).unwrap();
            let (_, capsule) = view.targets.iter().find(|(id, _)| *id == TARGET).unwrap();
            assert!(view.shooter.position.distance(from) < 1e-3 && capsule.low().distance(at) < 1e-3);
            judged += 1;
        }
    }
    assert_eq!(judged, 30);
}

#[test]
fn a_false_report_moves_nobody_who_stands_still() {
    // The cheat draws its reports in a world whose deck is 5 m off, and whose rider is therefore too.
    let mut world = floor();
    let raft = deck().at([0.0, 0.9, 150.0]).posed();
    world.insert(2, raft.clone()).unwrap();
    let mut rig = Rig::new(world);
    rig.join([0.0; 3], bad_link(), idle);
    rig.server.add(rig.spawn(TARGET, [0.0, 1.0, 60.0])).unwrap();
    rig.run_to(1.0);
    let player = &mut rig.players[0];
    let mut false_world = player.world.clone();
    false_world.rewrite_body(2, player.world.now().numbered(1), Some(raft.at([5.0, 0.9, 150.0]))).unwrap();
    assert_eq!(player.client.remotes(&false_world).next().unwrap().placement.position.x, 5.0);
    player.client.report_view(&false_world);
    let tick = player.world.now().number() + 1;
    rig.run_to(1.5);
    let (_, believed) = rig.server.view(ClientId(0), tick).unwrap().targets[0];
    assert!((believed.low().x - 0.05).abs() < 1e-3, "{believed:?}");
}

#[test]
fn damaged_messages_changes_and_reports_cause_no_panic() {
    let mut rig = at_sea(settings());
    rig.join([0.0, 0.2, -12.0], link(50, 0, 0.0), |time| Input::default().holding(USE, time > 0.3).holding(FIRE, true));
    rig.run_to(0.0);
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..240 {
        // A damaged packet may end the connection or be believed. Neither is a fault.
        let _ = rig.server.broadcast(Delivery::Unreliable, "down");
        let _ = rig.players[1].client.send(Delivery::Reliable, "up");
        rig.frame();
        let player = &mut rig.players[1];
        for _ in 0..20 {
            let [up, down] = [&player.sent, &player.received].map(|packets| {
                let mut packet = packets[packets.len() - 1].clone();
                // A new number gets it past the check for repeats, and cutting it leaves the envelope alone.
                packet[1] = packet[1].wrapping_add(random.u8(..));
                let place = random.usize(..packet.len());
                packet[place] = random.u8(..);
                packet.truncate(random.usize(1..=packet.len()));
                packet
            });
            rig.server.receive(ClientId(1), &up);
            player.client.receive(&down, rig.now);
        }
        while let Some((_, message)) = rig.server.poll_message() {
            let _ = message.read::<String>();
        }
        let seen = rig.server.capsule_seen_by(ClientId(1), HERO, &rig.world);
        assert!(seen.is_none_or(|capsule| capsule.low().is_finite()));
    }
    let dropped = rig.server.stats().traffic.dropped;
    assert!(dropped.malformed > 1000 && rig.mispredicted().is_empty(), "{dropped:?}");
}
