//! The transport, over loopback.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use surefoot_net::udp::{Access, Key, Token, UdpClient, UdpServer};
use surefoot_net::{Client, ClientId, ClientSettings, Reason, ServerEvent, ServerSettings, Status};

use crate::rig::*;

const MINUTE: Duration = Duration::from_secs(60);

fn any_port() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

#[test]
fn only_a_token_made_with_the_key_gets_in() {
    let key: Key = Key::generate().to_text().parse().unwrap();
    let mut udp = UdpServer::bind(any_port(), Access::Tokens { key: key.clone(), public: None }).unwrap();
    let token = |key: &Key, id| key.token(ClientId(id), udp.address(), MINUTE).unwrap().to_text().parse().unwrap();
    let mut rig: Rig = Rig::with(floor(), 60.0, ServerSettings::default());
    let mut players = [
        UdpClient::connect(udp.address()),
        UdpClient::connect_with(token(&Key::generate(), 6)),
        UdpClient::connect_with(token(&key, 7)),
    ]
    .map(|udp| (udp.unwrap(), <Client>::new(rig.terms, ClientSettings::default()).unwrap(), floor()));

    let began = Instant::now();
    while rig.server.character(HERO).is_none_or(|hero| hero.position().x < 1.0) {
        assert!(began.elapsed() < MINUTE);
        for (udp, client, world) in &mut players {
            udp.receive(client);
            while let Some(tick) = client.next_tick() {
                world.advance(tick).unwrap();
                client.step_in(east(0.0), world).unwrap();
            }
            udp.send(client);
        }
        udp.receive(&mut rig.server).unwrap();
        while let Some(event) = rig.server.poll_event() {
            assert_eq!(event, ServerEvent::Asked(ClientId(7)));
            rig.server.admit(ClientId(7), rig.spawn(HERO, [0.0; 3])).unwrap();
        }
        rig.world.advance(rig.server.next_tick()).unwrap();
        rig.server.step(&rig.world).unwrap();
        udp.send(&mut rig.server);
        std::thread::sleep(Duration::from_secs(1) / 60);
    }
    assert_eq!(players.each_ref().map(|(_, client, _)| client.id()), [None, None, Some(HERO)]);

    udp.close(&mut rig.server);
    let (udp, client, _) = &mut players[2];
    while client.status() == Status::Playing {
        udp.receive(client);
    }
    assert_eq!(client.status(), Status::Ended(Reason::Closed));
}

#[test]
fn local_access_refuses_any_other_address_before_it_opens_a_socket() {
    let everywhere = ([0, 0, 0, 0], 0).into();
    assert!(UdpServer::bind(everywhere, Access::Local).unwrap_err().to_string().contains("needs a key"));
    let unnamed = UdpServer::bind(everywhere, Access::Tokens { key: Key::generate(), public: None });
    assert!(unnamed.unwrap_err().to_string().contains("public address"));
}

#[test]
fn damaged_keys_and_tokens_are_named() {
    let key: Key = format!("surefoot-key-1:{}\r\n", "0f".repeat(32)).parse().unwrap();
    assert_eq!(format!("{key:?}"), "Key { .. }");
    let token = key.token(ClientId(1), ([127, 0, 0, 1], 1).into(), MINUTE).unwrap().to_text();
    assert!(token.parse::<Key>().unwrap_err().to_string().contains("does not start with `surefoot-key-1:`"));
    assert!(key.to_text()[..41].parse::<Key>().unwrap_err().to_string().contains("32 bytes"));
    assert!((0..token.len()).step_by(7).all(|length| token[..length].parse::<Token>().is_err()));
    assert!(key.token(ClientId(1), any_port(), MINUTE).is_err());
}
