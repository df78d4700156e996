//! What snapshots cost, and what gives way when a client's budget is short.

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Input, InputFrame, Pose, Shape, World};
use surefoot_net::{ClientId, Remote, ServerSettings, Traffic, UDP_OVERHEAD};

use crate::rig::*;

const WATCHER: ClientId = ClientId(0);
const FIRST: u32 = 2000;

/// One watcher, and characters on a spiral round it, each further off than the last.
fn crowd(count: u32, change: impl FnOnce(&mut ServerSettings)) -> Rig {
    let mut settings = settings();
    settings.max_simulated = 0;
    change(&mut settings);
    let mut rig: Rig = Rig::with(floor(), 60.0, settings);
    rig.join([0.0; 3], link(100, 0, 0.0), idle);
    for index in 0..count {
        let way = surefoot::math::yaw_to_forward(137.5 * f64::from(index), DVec3::Y);
        rig.server.add(rig.spawn(BodyId(FIRST + index), way * 3.0 * f64::from(index + 1).sqrt())).unwrap();
    }
    rig.run_to(0.0);
    rig
}

/// A frame in which the characters run in small circles.
fn circle(rig: &mut Rig) {
    let input = Input::default().in_frame(InputFrame::Facing).moving([0.0, 0.0, -0.5]).turning(4.0);
    let ids: Vec<BodyId> = rig.server.characters().iter().filter_map(|it| it.id()).filter(|id| id.0 >= FIRST).collect();
    ids.into_iter().for_each(|id| rig.server.set_input(id, input).unwrap());
    rig.frame();
}

fn seen(rig: &Rig, player: usize) -> Vec<Remote> {
    rig.players[player].client.remotes(&rig.players[player].world).collect()
}

/// The bytes a second that the watcher is sent over some frames, with headers.
fn download(rig: &mut Rig, frames: u64, mut frame: impl FnMut(&mut Rig)) -> u64 {
    let total = |traffic: Traffic| traffic.bytes_sent + traffic.packets_sent * UDP_OVERHEAD as u64;
    let before = total(rig.server.peer_stats(WATCHER).unwrap().traffic);
    (0..frames).for_each(|_| frame(rig));
    (total(rig.server.peer_stats(WATCHER).unwrap().traffic) - before) * 60 / frames
}

#[test]
fn a_remote_at_rest_takes_under_a_byte_and_a_predicted_owner_almost_nothing() {
    let mut rig = crowd(64, |_| {});
    rig.players[0].script = Box::new(|time| Input::default().turning(time).jumping(time % 1.0 < 0.1));
    rig.run_to(1.0);
    let before = rig.server.stats();
    rig.run_to(4.0);
    let after = rig.server.stats();
    let (remotes, bytes) = (after.remotes_sent - before.remotes_sent, after.remote_bytes - before.remote_bytes);
    assert_eq!(remotes, 64 * 60);
    // Three bits each, and a byte for the list.
    assert!(bytes <= 60 * (24 + 1), "{bytes}");
    let rest = (after.traffic.bytes_sent - before.traffic.bytes_sent - bytes) / 60;
    assert!(rest < 26 && rig.truth[&200].to_bytes().len() > 150, "{rest} bytes a snapshot");
}

#[test]
fn a_short_budget_is_kept_and_costs_near_remotes_nothing() {
    let mut rigs = [8000.0, f64::INFINITY].map(|rate| crowd(120, |settings| settings.download_rate = rate));
    for rig in &mut rigs {
        (0..120).for_each(|_| circle(rig));
    }
    let [short, free] = &mut rigs;
    let (mut compared, mut last) = (0, seen(short, 0));
    let rate = download(short, 120, |short| {
        circle(short);
        circle(free);
        let now = seen(short, 0);
        assert_eq!(now.len(), 120);
        for ((rough, exact), before) in now.iter().zip(seen(free, 0)).zip(&last) {
            // Each circles within 1.5 m of where it started.
            if 3.0 * f64::from(rough.id.0 - FIRST + 1).sqrt() < 8.5 {
                assert_eq!(*rough, exact);
                compared += 1;
            }
            assert!(rough.placement.position.distance(exact.placement.position) < 0.8);
            assert!(rough.placement.position.distance(before.placement.position) < 0.25, "it jumped");
        }
        last = now;
    });
    assert_eq!(compared, 8 * 120);
    assert!((7000..=8300).contains(&rate), "{rate}");
    assert!(download(free, 30, circle) > 8300, "the budget must be short");
}

#[test]
fn an_important_character_is_sent_as_if_it_were_near() {
    let far = BodyId(FIRST + 99);
    let mut rigs = [6000.0, f64::INFINITY].map(|rate| crowd(100, |settings| settings.download_rate = rate));
    let mut is_exact = |importance| {
        rigs[0].server.set_importance_for(WATCHER, far, importance).unwrap();
        let [short, free] = rigs.each_mut().map(|rig| {
            (0..90).for_each(|_| circle(rig));
            seen(rig, 0)[99]
        });
        short == free
    };
    assert_eq!([None, Some(4.0), None].map(&mut is_exact), [false, true, false]);
}

#[test]
fn a_hidden_character_is_kept_from_just_the_clients_that_it_is_hidden_from() {
    let (mut rig, spy) = (Rig::new(floor()), BodyId(FIRST));
    rig.join([0.0; 3], link(100, 0, 0.1), idle);
    rig.join([0.0, 0.0, 2.0], link(100, 0, 0.1), idle);
    rig.server.add(rig.spawn(spy, [1.0, 0.0, 1.0])).unwrap();
    rig.run_to(0.0);
    let mut who_sees = |all: f64, watcher: Option<f64>| {
        rig.server.set_importance(spy, all).unwrap();
        rig.server.set_importance_for(WATCHER, spy, watcher).unwrap();
        (0..60).for_each(|_| rig.frame());
        [0, 1].map(|player| seen(&rig, player).iter().any(|remote| remote.id == spy))
    };
    assert_eq!(who_sees(1.0, Some(0.0)), [false, true]);
    assert_eq!(who_sees(0.0, Some(1.0)), [true, false]);
    assert_eq!(who_sees(0.0, None), [false, false]);
    assert_eq!(who_sees(1.0, None), [true, true]);
    assert!(rig.server.set_importance(spy, f64::NAN).unwrap_err().to_string().contains("importance"));
    assert!(rig.server.set_importance_for(ClientId(9), spy, None).unwrap_err().to_string().contains("not here"));
}

#[test]
fn bodies_share_the_budget_and_all_come_to_rest_where_they_are() {
    let (mut world, ids) = (floor(), 10..110_u32);
    let place =
        |id: u32, time: f64| DVec3::new(f64::from(id % 10) * 3.0 + time.sin(), 5.0 + time, f64::from(id / 10) * 3.0);
    for id in ids.clone() {
        world.insert(id, Body::new(Shape::cuboid([1.0; 3]).unwrap()).at(place(id, 0.0)).posed()).unwrap();
    }
    let mut rig = Rig::new(world);
    ids.clone().for_each(|id| rig.server.replicate(id).unwrap());
    rig.join([0.0; 3], link(100, 20, 0.1), idle);
    rig.run_to(0.0);
    let rate = download(&mut rig, 180, |rig| {
        let time = rig.world.now().time();
        ids.clone().for_each(|id| rig.world.set_pose(id, Pose::at(place(id, time))).unwrap());
        rig.frame();
    });
    assert!((20_000..=24_500).contains(&rate), "{rate}");
    rig.run_to(5.0);
    let pose = |world: &dyn World, id| world.body(BodyId(id), world.now()).unwrap().end;
    assert!(ids.clone().all(|id| pose(&rig.players[0].world, id) == pose(&rig.world, id)));
}
