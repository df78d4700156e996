//! Burst loss, outages and drifting clocks, and recovering from them.

use std::time::Duration;

use surefoot::glam::DVec3;
use surefoot::{BodyId, Input, math};
use surefoot_net::{ClientId, Conditions, Delivery, Link};

use crate::rig::*;

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

/// Whether each packet is lost, when one is sent every millisecond.
fn losses(conditions: Conditions, packets: u64) -> Vec<bool> {
    let mut link = Link::new(conditions, 1);
    let is_lost = |now| {
        link.send(Vec::new(), now);
        link.receive(now).is_none()
    };
    (0..packets).map(Duration::from_millis).map(is_lost).collect()
}

#[test]
fn bursts_keep_the_share_that_is_lost() {
    // Nine in ten cannot be lost in runs shorter than nine.
    for (loss, burst, length) in [(0.1, 8.0, 8.0), (0.3, 1.0, 1.0), (0.9, 2.0, 9.0)] {
        let lost = losses(link(0, 0, loss).with_bursts(burst).unwrap(), 100_000);
        let [count, runs] =
            [lost.iter().filter(|&&is| is).count(), lost.windows(2).filter(|at| at[1] && !at[0]).count()];
        assert!(
            (count as f64 / 1e5 / loss - 1.0).abs() < 0.1 && (count as f64 / runs as f64 / length - 1.0).abs() < 0.1
        );
    }
    assert!(link(0, 0, 0.1).with_bursts(f64::NAN).is_err());
}

#[test]
fn an_outage_loses_just_what_is_sent_in_it() {
    let [start, length, every] = [3, 2, 5].map(Duration::from_millis);
    let marks = |every| -> String {
        let lost = losses(Conditions::default().with_outage(start, length, every).unwrap(), 12);
        lost.into_iter().map(|is_lost| if is_lost { '#' } else { '.' }).collect()
    };
    assert_eq!([marks(None), marks(Some(every))], ["...##.......", "...##...##.."]);
    assert!(Conditions::default().with_outage(start, length, Some(length)).is_err());
}

#[test]
fn a_drifting_clock_does_not_jump_when_its_drift_changes() {
    let mut link = Link::new(Conditions::default().with_drift(0.25).unwrap(), 0);
    assert_eq!(link.clock(seconds(4.0)), seconds(5.0));
    link.set_conditions(Conditions::default().with_drift(-0.5).unwrap());
    assert_eq!([6.0, 5.0].map(|now| link.clock(seconds(now))), [seconds(6.0); 2]);
}

#[test]
fn prediction_recovers_from_each_kind_of_bad_link() {
    let clean = link(150, 10, 0.0);
    let links = [
        link(150, 10, 0.2).with_bursts(20.0).unwrap(),
        clean.with_outage(seconds(4.0), seconds(1.5), Some(seconds(2.5))).unwrap(),
        clean.with_drift(0.05).unwrap(),
        clean.with_drift(-0.05).unwrap(),
    ];
    for conditions in links {
        let mut rig = Rig::solo(scripted_ship(), clean, busy);
        rig.players[0].set_conditions(conditions);
        rig.run_to(8.0);
        rig.players[0].set_conditions(clean);
        rig.run_to(15.0);
        assert!(rig.mispredicted().iter().all(|&tick| tick < 9 * 60), "{conditions:?}: {:?}", rig.mispredicted());
        assert_eq!(rig.true_count("jumped"), 5, "{conditions:?}");
    }
}

#[test]
fn a_clock_that_drifts_by_a_hundredth_costs_no_correction() {
    for drift in [-0.01, 0.01] {
        let mut rig = Rig::solo(floor(), link(100, 0, 0.0).with_drift(drift).unwrap(), busy);
        rig.run_to(20.0);
        assert_eq!(rig.mispredicted(), [0_u64; 0], "{drift}");
    }
}

/// Characters run, jump, come, go and change what they show, while either way of the link breaks at random. Soon after
/// they stop, the client must have exactly what the server has.
#[test]
fn no_loss_of_snapshots_or_acknowledgements_leaves_a_remote_wrong() {
    for seed in 0..8 {
        let (mut random, mut settings) = (fastrand::Rng::with_seed(seed), settings());
        (settings.interest_radius, settings.timeout) = (20.0, 60.0);
        settings.download_rate = [4000.0, 24_000.0][seed as usize % 2];
        let mut rig: Rig = Rig::with(floor(), 60.0, settings);
        rig.join([0.0, 0.0, 0.0], link(100, 0, 0.0), idle);
        rig.run_to(0.0);
        let ids = || (200..224).map(BodyId);
        for frame in 0..400 {
            if frame % 40 == 0 {
                let mut any = || link(random.u64(..900), random.u64(..400), [0.0, 0.3, 0.8, 1.0][random.usize(..4)]);
                rig.players[0].down.set_conditions(any());
                // Some runs lose every acknowledgement for longer than a baseline lasts.
                rig.players[0].up.set_conditions(if seed < 3 && frame > 100 { link(0, 0, 1.0) } else { any() });
            }
            let (id, way) = (BodyId(random.u32(200..224)), math::yaw_to_forward(random.f64() * 360.0, DVec3::Y));
            match (rig.server.character(id), random.u8(..8)) {
                (None, _) => rig.server.add(rig.spawn(id, way * (12.0 + 10.0 * random.f64()))).unwrap(),
                (_, 0) => drop(rig.server.remove(id)),
                (_, 1) => rig.server.show(id, &random.u32(..)).unwrap(),
                _ => rig.server.set_input(id, busy(random.f64() * 3.0).moving(way).aiming(way.x * 80.0)).unwrap(),
            }
            rig.frame();
        }
        for id in ids() {
            // Some have gone.
            let _ = (rig.server.set_input(id, Input::default()), rig.server.show(id, &id.0));
        }
        (0..60).for_each(|_| rig.frame());
        rig.players[0].set_conditions(link(100, 0, 0.0));
        (0..270).for_each(|_| rig.frame());

        let (client, here) = (&rig.players[0].client, rig.feet(HERO));
        let in_sight =
            ids().filter(|&id| rig.server.character(id).is_some_and(|it| it.position().distance(here) <= 20.0));
        assert!(client.remotes(&rig.players[0].world).map(|remote| remote.id).eq(in_sight), "seed {seed}");
        for remote in client.remotes(&rig.players[0].world) {
            assert!(remote.placement.position.distance(rig.feet(remote.id)) < 1e-3, "seed {seed}");
            assert_eq!((remote.mode_name, remote.is_crouched, remote.pitch), ("walking", false, 0.0), "seed {seed}");
            assert_eq!(client.shown(remote.id), Some(remote.id.0), "seed {seed}");
        }
        assert_eq!(client.stats().traffic.dropped.malformed, 0, "seed {seed}");
    }
}

#[test]
fn a_long_stream_gets_through_loss_and_reordering() {
    let mut rig = Rig::solo(floor(), link(100, 60, 0.15), idle);
    let messages: Vec<Vec<u8>> = (0..20).map(|index| vec![index; 700]).collect();
    messages.iter().for_each(|message| rig.server.send(ClientId(0), Delivery::Reliable, message).unwrap());
    rig.run_to(8.0);
    let arrived = std::iter::from_fn(|| rig.players[0].client.poll_message());
    assert_eq!(arrived.map(|message| message.read::<Vec<u8>>().unwrap()).collect::<Vec<_>>(), messages);
}
