//! Other characters, as a client sees them.

use surefoot::glam::DVec3;
use surefoot::{BodyId, Config, Input, World, math};
use surefoot_net::{ClientId, Remote};

use crate::rig::*;

fn seen(rig: &Rig) -> Vec<Remote> {
    rig.players[0].client.remotes(&rig.players[0].world).collect()
}

fn watching(world: surefoot::BuiltinWorld, script: impl Fn(f64) -> Input + 'static) -> Rig {
    let mut rig = Rig::new(world);
    rig.join([0.0, 0.0, -20.0], link(200, 0, 0.0), idle);
    rig.join([10.0, 0.0, 0.0], link(100, 0, 0.0), script);
    rig.run_to(1.0);
    rig
}

#[test]
fn a_remote_rider_keeps_its_spot_on_the_drawn_deck_even_when_it_jumps() {
    let mut rig = watching(scripted_ship(), |time| Input::default().jumping((2.0..2.1).contains(&time)));
    let mut highest = 0.0_f64;
    for _ in 0..180 {
        rig.frame();
        let deck = rig.players[0].client.body_pose(DECK, &rig.players[0].world).unwrap();
        let local = deck.point_to_local(seen(&rig)[0].placement.position);
        // A jumper flies straight while the deck turns, which is worth ½ ω² r t², or 2 cm.
        assert!(math::across(local, DVec3::Y).distance(DVec3::X * 10.0) < 0.05, "{local}");
        highest = highest.max(local.y - 0.1);
    }
    let config = Config::default();
    assert!((highest - config.jump.speed.powi(2) / (2.0 * config.gravity)).abs() < 0.03, "{highest}");
}

#[test]
fn mode_stance_and_facing_are_shown() {
    let mut rig = watching(floor(), |time| busy(time).facing(30.0));
    let mut looks = Vec::new();
    for _ in 0..240 {
        rig.frame();
        let remote = seen(&rig)[0];
        assert!((math::forward_to_yaw(remote.placement.forward, DVec3::Y) - 30.0).abs() < 0.01);
        looks.push((remote.mode_name, remote.is_grounded, remote.is_crouched, remote.placement.height < 1.01));
    }
    for look in [("sliding", true, true, true), ("falling", false, false, false), ("walking", true, true, true)] {
        assert!(looks.contains(&look), "{look:?}");
    }
}

#[test]
fn a_walker_moves_evenly_through_loss_and_stops_soon_in_an_outage() {
    let (mut rig, speed) = (watching(floor(), east), Config::default().walk.speed);
    rig.players[0].down.set_conditions(link(200, 0, 0.2));
    let step = |rig: &mut Rig| {
        let before = seen(rig)[0].placement.position.x;
        rig.frame();
        seen(rig)[0].placement.position.x - before
    };
    for _ in 0..300 {
        assert!((step(&mut rig) * 60.0 / speed - 1.0).abs() < 0.1);
    }
    rig.players[0].down.set_conditions(link(200, 0, 1.0));
    let last_sent = rig.feet(OTHER).x;
    (0..90).for_each(|_| rig.frame());
    let remote = seen(&rig)[0];
    assert!(remote.is_extrapolated && (0.1..=0.251).contains(&((remote.placement.position.x - last_sent) / speed)));
}

#[test]
fn a_remote_that_walks_off_a_moving_deck_is_drawn_without_a_jolt() {
    use surefoot::{Body, Path, Shape};
    let mut world = floor();
    let raft = Path::steady([10.0, 0.1, 0.0], [6.0, 0.0, 0.0], [0.0; 3]).unwrap();
    world.insert(2, Body::new(Shape::cuboid([4.0, 0.2, 4.0]).unwrap()).along(raft)).unwrap();
    let mut rig = Rig::new(world);
    rig.join([0.0, 0.0, -20.0], link(200, 0, 0.0), idle);
    rig.join([10.0, 0.2, 0.0], link(0, 0, 0.0), |time| Input::default().moving([0.0, 0.0, time.floor()]));
    rig.run_to(1.0);
    let mut look = || {
        rig.frame();
        seen(&rig)[0]
    };
    let path: Vec<Remote> = (0..150).map(|_| look()).collect();
    assert_eq!((path[0].platform, path[149].platform), (Some(BodyId(2)), None));
    assert!(path.windows(2).all(|pair| pair[0].placement.position.distance(pair[1].placement.position) < 0.2));
}

#[test]
fn a_remote_turns_over_smoothly_in_a_gravity_room_and_is_hit_where_it_is_drawn() {
    use surefoot::{Body, Shape, Volume};
    let mut world = floor();
    let room = Body::new(Shape::cuboid([8.0, 4.0, 4.0]).unwrap()).at([6.0, 1.0, 0.0]);
    world.insert(2, room.with_volume(Volume::Up(DVec3::NEG_Y))).unwrap();
    world.insert(3, deck().at([0.0, 2.1, 0.0])).unwrap();
    // From the one it is interpolated, from the next blended, and from the last simulated.
    for distance in [20.0, 4.5, 2.8] {
        let mut rig = Rig::new(world.clone());
        rig.join([2.0, 0.0, distance], link(200, 0, 0.0), idle);
        rig.join([0.0; 3], link(100, 0, 0.0), |time| if (1.0..1.6).contains(&time) { east(time) } else { idle(time) });
        rig.run_to(1.0);
        let mut look = || {
            rig.frame();
            let rewound = rig.server.capsule_seen_by(ClientId(0), OTHER, &rig.world).unwrap();
            (seen(&rig)[0], rewound)
        };
        let path: Vec<_> = (0..150).map(|_| look()).collect();
        assert!(path[149].0.body_up.y < -0.999 && (path[149].0.body_position().y - 2.0).abs() < 0.01);
        for (remote, rewound) in &path {
            // There is 0.2 m of headroom, so the middle stays within that of 0.9 m.
            for capsule in [remote.capsule(), *rewound] {
                let middle = (capsule.low().y + capsule.high().y) / 2.0;
                assert!((0.89..1.11).contains(&middle), "{middle} from {distance} m");
            }
        }
        let hips = |remote: &Remote| remote.body_position() + remote.body_up * 0.9;
        for [(before, _), (after, _)] in path.array_windows() {
            assert!(before.body_up.angle_between(after.body_up).to_degrees() < 20.0, "from {distance} m");
            assert!((hips(before).y - hips(after).y).abs() < 0.15, "from {distance} m");
        }
    }
}

#[test]
fn a_teleport_is_not_drawn_as_a_dash() {
    let mut rig = watching(floor(), idle);
    rig.server.edit(OTHER, |other| other.teleport([12.0, 0.0, 0.0])).unwrap().unwrap();
    for _ in 0..30 {
        rig.frame();
        assert!([10.0, 12.0].contains(&seen(&rig)[0].placement.position.x));
    }
    assert_eq!(seen(&rig)[0].placement.position.x, 12.0);
}

#[test]
fn only_the_nearest_within_the_interest_radius_are_sent() {
    for (radius, most, expected) in [(20.5, 256, 20), (1000.0, 256, 95), (1000.0, 7, 7)] {
        let mut settings = settings();
        (settings.interest_radius, settings.max_remotes) = (radius, most);
        let mut rig: Rig = Rig::with(floor(), 60.0, settings);
        rig.join([0.0; 3], link(100, 0, 0.0), idle);
        // The nearest has the highest id.
        (1..=95)
            .for_each(|metres| rig.server.add(rig.spawn(BodyId(2000 - metres), [metres.into(), 0.0, 0.0])).unwrap());
        rig.run_to(1.0);
        assert!(seen(&rig).iter().map(|remote| remote.id.0).eq(2000 - expected..2000));
        rig.server.remove(1999).unwrap();
        rig.run_to(1.5);
        assert_eq!(seen(&rig).last().unwrap().id, BodyId(1998));
    }
}

#[test]
fn the_predicted_character_is_stopped_by_a_remote_one() {
    for world in [floor(), scripted_ship()] {
        let mut rig = Rig::new(world);
        let ahead = |time: f64| east(time).in_frame(surefoot::InputFrame::Base);
        rig.join(
            [0.0; 3],
            link(200, 0, 0.0),
            move |time| if (1.0..1.7).contains(&time) { ahead(time) } else { idle(time) },
        );
        rig.join([2.0, 0.0, 0.0], link(100, 0, 0.0), idle);
        rig.run_to(3.0);
        assert!((0.6..0.63).contains(&rig.feet(HERO).distance(rig.feet(OTHER))));
        let error = |(tick, truth): (&u64, &surefoot::State)| {
            rig.players[0].predicted[tick].position().distance(truth.position())
        };
        let worst = rig.truth.iter().map(error).fold(0.0, f64::max);
        assert!(worst < 0.02, "{worst}");
    }
}

#[test]
fn a_hit_test_finds_a_character_where_the_shooter_saw_it() {
    let mut rig = watching(scripted_ship(), east);
    rig.run_to(2.0);
    let player = &rig.players[0];
    let (tick, remote) = (player.world.now(), seen(&rig)[0]);
    let on_deck = player.client.body_pose(DECK, &player.world).unwrap().point_to_local(remote.capsule().low());
    rig.run_to(tick.time());
    let deck = rig.world.body(DECK, tick).unwrap().end;
    let rewound = rig.server.capsule_seen_by(ClientId(0), OTHER, &rig.world).unwrap();
    assert!(deck.point_to_local(rewound.low()).distance(on_deck) < 0.02);
    assert!(rewound.low().distance(rig.server.character(OTHER).unwrap().capsule().low()) > 1.0);

    let halfway = (rig.truth[&100].capsule().low() + rig.truth[&101].capsule().low()) / 2.0;
    assert!(rig.server.capsule_at(HERO, 100.5).unwrap().low().distance(halfway) < 1e-3);
    assert!([10.0, 1000.0, f64::NAN].iter().all(|&tick| rig.server.capsule_at(HERO, tick).is_none()));
}
