//! Packets that no honest peer sends.

use std::time::Duration;

use surefoot_net::{Change, Client, ClientId, ClientSettings, Dropped, MAX_PACKET, Status};

use crate::rig::*;

const SENDER: ClientId = ClientId(0);

/// Has every kind of section in its snapshots.
fn eventful() -> Rig {
    let mut rig = Rig::new(world_of(deck().posed()));
    rig.server.replicate(DECK).unwrap();
    rig.join([0.0; 3], link(100, 0, 0.0), |time| busy(time).turning(time).with_axis(1, time / 9.0));
    rig.join([1.0, 0.0, 1.0], link(100, 0, 0.0), busy);
    rig.run_to(0.5);
    rig.server.schedule(HERO, 100, Change::Config(Box::default())).unwrap();
    rig.server.schedule(HERO, 110, Change::Impulse([1.0, 2.0, 3.0].into())).unwrap();
    rig.run_to(2.0);
    rig
}

/// An input packet that holds one idle input, written out by hand.
fn inputs_for(number: u16, tick: i64) -> Vec<u8> {
    postcard::to_allocvec(&(7_u8, number.to_le_bytes(), [0_u8; 2], 0_u64, tick, [0_u8; 3])).unwrap()
}

fn causes(dropped: Dropped) -> [u64; 6] {
    [dropped.malformed, dropped.oversized, dropped.repeated, dropped.stale, dropped.far_future, dropped.unexpected]
}

#[test]
fn the_server_drops_each_kind_of_bad_packet_and_plays_on() {
    let mut rig = Rig::solo(floor(), link(100, 0, 0.0), busy);
    rig.run_to(6.0);
    let sent = rig.players[0].sent.clone();
    let next = sent.len() as u16;
    let packets = [
        (SENDER, vec![], 0),
        (SENDER, vec![9; 20], 0),
        (SENDER, sent[sent.len() - 1][..4].to_vec(), 0),
        (SENDER, vec![4; MAX_PACKET + 1], 1),
        (SENDER, sent[sent.len() - 20].clone(), 2),
        (SENDER, sent[sent.len() - 200].clone(), 3),
        (SENDER, inputs_for(next, 1), 3),
        (SENDER, inputs_for(next, 360 + 241), 4),
        (ClientId(5), inputs_for(next, 361), 5),
    ];
    let mut expected = [0; 6];
    for (client, packet, cause) in packets {
        rig.server.receive(client, &packet);
        expected[cause] += 1;
        assert_eq!(causes(rig.server.stats().traffic.dropped), expected, "{packet:?}");
    }
    rig.run_to(9.0);
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
}

#[test]
fn the_client_drops_each_kind_of_bad_packet_and_plays_on() {
    let mut rig = Rig::solo(floor(), link(100, 0, 0.0), busy);
    rig.run_to(6.0);
    let player = &mut rig.players[0];
    let (last, first) = (player.received.last().unwrap().clone(), player.received[5].clone());
    let far = postcard::to_allocvec(&(8_u8, [0_u8, 9], 100_000_i64, 1_u8)).unwrap();
    // A fresh number gets it past the check for repeats.
    let cut_short = [&[last[0], last[1].wrapping_add(1)], &last[2..last.len() - 2]].concat();
    for packet in [cut_short, vec![5; MAX_PACKET + 1], last, first, far] {
        player.client.receive(&packet, rig.now);
    }
    assert_eq!(causes(player.client.stats().traffic.dropped), [1, 1, 1, 1, 1, 0]);
    rig.run_to(9.0);
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
}

fn mutate(packet: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut packet = packet.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..packet.len());
        match random.u8(..6) {
            0 => packet[at] ^= 1 << random.u8(..8),
            1 => packet[at] = random.u8(..),
            2 => packet.truncate(at + 1),
            3 => packet.insert(at, random.u8(..)),
            // The largest numbers, and the bytes of a NaN.
            4 => drop(packet.splice(at..=at, std::iter::repeat_n(0xff, random.usize(1..10)).chain([1]))),
            _ => packet.iter_mut().skip(at).take(8).for_each(|byte| *byte = 0xff),
        }
    }
    packet
}

/// `SUREFOOT_FUZZ` sets how many rounds, for a longer search.
fn rounds() -> u64 {
    std::env::var("SUREFOOT_FUZZ").map_or(30, |rounds| rounds.parse().unwrap())
}

#[test]
fn damaged_packets_from_one_client_harm_no_other() {
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = Rig::new(floor());
        rig.join([0.0; 3], link(50, 0, 0.0), busy);
        rig.join([80.0, 0.0, 80.0], link(50, 0, 0.0), |time| busy(time).turning(time).with_root_motion([0.0; 3]));
        rig.run_to(0.2);
        for _ in 0..60 {
            rig.frame();
            for _ in 0..20 {
                let sent = &rig.players[1].sent;
                let mut packet = sent[if random.u8(..20) == 0 { 0 } else { sent.len() - 1 }].clone();
                if packet[0] > 2 {
                    // A fresh number gets it past the check for repeats.
                    packet[1] = random.u8(..);
                }
                rig.server.receive(ClientId(1), &mutate(&packet, &mut random));
            }
        }
        assert_eq!(rig.mispredicted(), [0_u64; 0], "seed {seed}");
    }
}

#[test]
fn damaged_snapshots_never_panic_a_client() {
    let rig = eventful();
    let (mut steps, mut dropped) = (0, 0);
    for seed in 0..rounds() * 4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut client: Client = Client::new(rig.terms, ClientSettings::default()).unwrap();
        let mut world = world_of(deck().posed());
        for (index, packet) in (1..).zip(&rig.players[0].received) {
            let now = Duration::from_millis(index * 50);
            client.receive(&if random.u8(..3) == 0 { mutate(packet, &mut random) } else { packet.clone() }, now);
            client.update(now);
            while let Some(tick) = client.next_tick() {
                world.advance(tick).unwrap();
                if client.step(busy(tick.time()), &mut world).is_err() {
                    break;
                }
                steps += 1;
            }
            while client.poll_packet().is_some() {}
            assert!(client.placement(&world).is_none_or(|drawn| drawn.position.is_finite()), "seed {seed}");
            assert!(client.remotes(&world).all(|remote| remote.placement.position.is_finite()), "seed {seed}");
        }
        dropped += client.stats().traffic.dropped.malformed;
    }
    assert!(steps > rounds() * 100 && dropped > rounds() * 4, "{steps} steps, {dropped} dropped");
}

#[test]
fn a_flood_of_strangers_is_held_within_bounds() {
    let mut rig = Rig::solo(floor(), link(0, 0, 0.0), idle);
    let hello = rig.players[0].sent[0].clone();
    (1..100_000).for_each(|client| rig.server.receive(ClientId(client), &hello));
    assert!(std::iter::from_fn(|| rig.server.poll_packet()).count() <= 1 << 14);
    assert_eq!((1..100_000).filter(|&client| rig.server.peer_stats(ClientId(client)).is_some()).count(), 255);
    rig.run_to(5.5);
    assert!((1..300).all(|client| rig.server.peer_stats(ClientId(client)).is_none()));
}

/// The file has the snapshots that the first player of `eventful` was sent in format 1.
#[test]
fn snapshots_of_format_1_are_dropped() {
    let packets: Vec<Vec<u8>> = postcard::from_bytes(include_bytes!("format-1.bin")).unwrap();
    let mut client: Client = Client::new(Rig::new(floor()).terms, ClientSettings::default()).unwrap();
    packets.iter().for_each(|packet| client.receive(packet, Duration::ZERO));
    assert_eq!((client.stats().traffic.dropped.malformed, client.status()), (packets.len() as u64, Status::Joining));
}
