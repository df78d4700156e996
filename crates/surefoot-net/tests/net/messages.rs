//! The game's own messages.

use surefoot::World;
use surefoot_net::{ClientId, Delivery, Error};

use crate::rig::*;

const CLIENT: ClientId = ClientId(0);

/// The number of a message, and padding.
type Note = (u32, Vec<u8>);

/// The number and the tick of each message, with the tick on which it was handed over.
type Log = Vec<(u32, u64, u64)>;

/// Sends 300 notes each way, one a tick, and returns what the server and the client got.
fn exchange(delivery: Delivery, loss: f64, length: impl Fn(u32) -> usize) -> (Log, Log) {
    let mut rig = Rig::solo(floor(), link(150, 30, loss), busy);
    let (mut up, mut down) = (Vec::new(), Vec::new());
    for number in 0..900 {
        if number < 300 {
            let note: Note = (number, vec![7; length(number)]);
            rig.players[0].client.send(delivery, &note).unwrap();
            rig.server.send(CLIENT, delivery, &note).unwrap();
        }
        rig.frame();
        let read = |message: surefoot_net::Message, now: u64| {
            let (number, padding) = message.read::<Note>().unwrap();
            assert!(padding == vec![7; length(number)]);
            (number, message.tick(), now)
        };
        while let Some((_, message)) = rig.server.poll_message() {
            up.push(read(message, rig.world.now().number()));
        }
        let player = &mut rig.players[0];
        while let Some(message) = player.client.poll_message() {
            down.push(read(message, player.world.now().number()));
        }
    }
    assert!(up.iter().chain(&down).all(|&(_, tick, handed_over)| tick <= handed_over));
    (up, down)
}

#[test]
fn reliable_messages_arrive_once_and_in_order_through_heavy_loss() {
    let (up, down) =
        exchange(Delivery::Reliable, 0.3, |number| if number == 100 { 15_000 } else { number as usize % 40 });
    assert!([up, down].iter().all(|log| log.iter().map(|entry| entry.0).eq(0..300)));
}

#[test]
fn a_small_message_is_handed_over_on_its_own_tick_despite_loss() {
    let (up, down) = exchange(Delivery::Reliable, 0.1, |_| 4);
    assert!(up.iter().filter(|(_, tick, handed_over)| tick == handed_over).count() >= 297);
    assert!(down.iter().all(|&(number, tick, _)| tick == u64::from(number) + 1));
}

#[test]
fn unreliable_messages_are_lost_with_their_packets_and_never_repeated() {
    let (up, down) = exchange(Delivery::Unreliable, 0.2, |number| if number % 10 == 0 { 990 } else { 3 });
    for log in [up, down] {
        let numbers: std::collections::BTreeSet<u32> = log.iter().map(|entry| entry.0).collect();
        assert!(numbers.len() == log.len() && (200..275).contains(&log.len()), "{}", log.len());
    }
}

#[test]
fn a_scheduled_message_waits_for_its_tick_and_holds_up_no_other() {
    let mut rig = Rig::solo(floor(), bad_link(), idle);
    rig.server.schedule_message(CLIENT, 120, "boom").unwrap();
    rig.server.broadcast(Delivery::Reliable, "tick").unwrap();
    let mut heard = Vec::new();
    for _ in 0..180 {
        rig.frame();
        let player = &mut rig.players[0];
        let message = player.client.poll_message();
        heard.extend(message.map(|message| (message.read::<String>().unwrap(), player.world.now().number())));
    }
    assert!(heard.len() == 2 && heard[0].0 == "tick" && (120..=121).contains(&heard[1].1), "{heard:?}");
}

#[test]
fn what_cannot_be_sent_or_read_is_refused_and_an_unread_flood_loses_nothing() {
    let mut rig = Rig::solo(floor(), link(20, 0, 0.0), idle);
    let refusal = rig.server.send(CLIENT, Delivery::Unreliable, &vec![0_u8; 1000]).unwrap_err().to_string();
    assert!(refusal.contains("1002 bytes"), "{refusal}");
    assert!(matches!(rig.server.send(ClientId(9), Delivery::Reliable, &1), Err(Error::UnknownClient(_))));
    let mut sent = 0_u32;
    for _ in 0..300 {
        while rig.players[0].client.send(Delivery::Reliable, &(sent, vec![0_u8; 500])).is_ok() {
            sent += 1;
        }
        rig.frame();
    }
    // The client's stream, the server's end of it and the server's unread messages each hold 64 kB.
    assert!((300..400).contains(&sent), "{sent}");
    let mut numbers = Vec::new();
    for _ in 0..300 {
        while let Some((_, message)) = rig.server.poll_message() {
            assert!(message.read::<u32>().is_err() && message.read::<(Note, u8)>().is_err());
            numbers.push(message.read::<Note>().unwrap().0);
        }
        rig.frame();
    }
    assert!(numbers.into_iter().eq(0..sent) && rig.mispredicted().is_empty());
}
