//! The transport, over loopback.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use surefoot_net::udp::{Access, Key, Token, UdpClient, UdpServer};
use surefoot_net::{Client, ClientId, ClientSettings, Reason, ServerEvent, ServerSettings, Status};

use crate::rig::*;

/// Only a test that has hung waits this long. Nothing else here may depend on how fast the machine is.
const PATIENCE: Duration = Duration::from_secs(600);

fn patient_rig(max_clients: usize) -> Rig {
    let mut settings = ServerSettings::default();
    (settings.max_clients, settings.timeout) = (max_clients, f64::INFINITY);
    Rig::with(floor(), 60.0, settings)
}

fn patient_client(rig: &Rig) -> Client {
    let mut settings = ClientSettings::default();
    settings.timeout = f64::INFINITY;
    Client::new(rig.terms, settings).unwrap()
}

fn any_port() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

#[test]
fn only_a_token_made_with_the_key_gets_in() {
    let key: Key = Key::generate().to_text().parse().unwrap();
    let mut udp = UdpServer::bind(any_port(), Access::Tokens { key: key.clone(), public: None }).unwrap();
    let token = |key: &Key, id| key.token(ClientId(id), udp.address(), PATIENCE).unwrap().to_text().parse().unwrap();
    let mut rig = patient_rig(256);
    let mut players = [
        UdpClient::connect(udp.address()),
        UdpClient::connect_with(token(&Key::generate(), 6)),
        UdpClient::connect_with(token(&key, 7)),
    ]
    .map(|udp| (udp.unwrap(), patient_client(&rig), floor()));

    let began = Instant::now();
    while rig.server.character(HERO).is_none_or(|hero| hero.position().x < 1.0) {
        assert!(began.elapsed() < PATIENCE);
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
        assert!(began.elapsed() < PATIENCE);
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
    let token = key.token(ClientId(1), ([127, 0, 0, 1], 1).into(), PATIENCE).unwrap().to_text();
    assert!(token.parse::<Key>().unwrap_err().to_string().contains("does not start with `surefoot-key-1:`"));
    assert!(key.to_text()[..41].parse::<Key>().unwrap_err().to_string().contains("32 bytes"));
    assert!((0..token.len()).step_by(7).all(|length| token[..length].parse::<Token>().is_err()));
    assert!(key.token(ClientId(1), any_port(), PATIENCE).is_err());
}

/// A server that admits everyone, and its clients, on loopback.
struct Loopback {
    rig: Rig,
    udp: UdpServer,
    clients: Vec<(UdpClient, Client, surefoot::BuiltinWorld)>,
}

impl Loopback {
    fn new(access: Access, max_clients: usize) -> Self {
        Self { rig: patient_rig(max_clients), udp: UdpServer::bind(any_port(), access).unwrap(), clients: Vec::new() }
    }

    fn join(&mut self, udp: Result<UdpClient, surefoot_net::Error>) {
        self.clients.push((udp.unwrap(), patient_client(&self.rig), floor()));
    }

    /// One tick of the server, and eight frames of each client.
    fn tick(&mut self) {
        for _ in 0..8 {
            for (udp, client, world) in &mut self.clients {
                udp.receive(client);
                while let Some(tick) = client.next_tick() {
                    world.advance(tick).unwrap();
                    client.step(east(0.0), world).unwrap();
                }
                udp.send(client);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let Self { rig, udp, .. } = self;
        udp.receive(&mut rig.server).unwrap();
        while let Some(event) = rig.server.poll_event() {
            if let ServerEvent::Asked(client) = event {
                let count = rig.server.characters().len() as u32;
                rig.server
                    .admit(client, rig.spawn(surefoot::BodyId(HERO.0 + count), [0.0, 0.0, count.into()]))
                    .unwrap();
            }
        }
        rig.world.advance(rig.server.next_tick()).unwrap();
        rig.server.step(&rig.world).unwrap();
        udp.send(&mut rig.server);
    }

    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE);
            self.tick();
        }
    }

    fn is_playing(&self, client: usize) -> bool {
        self.clients[client].1.status() == Status::Playing
    }
}

#[test]
fn each_packet_is_one_datagram_whatever_the_frame_rate() {
    let (mut net, began) = (Loopback::new(Access::Local, 256), Instant::now());
    net.join(UdpClient::connect(net.udp.address()));
    net.run_until(|net| {
        net.clients[0].1.stats().ticks >= 60
            && net.udp.traffic().bytes_received == net.clients[0].0.traffic().bytes_sent
    });
    let (wire, core) = (net.clients[0].0.traffic(), net.clients[0].1.stats().traffic);
    // The handshake takes two more. Netcode repeats it, or keeps the connection alive, at most four times a second.
    let spare = 4 + (4.0 * began.elapsed().as_secs_f64()) as u64;
    assert!((2..=spare).contains(&(wire.packets_sent - core.packets_sent)), "{wire:?} for {core:?}");
    assert!(wire.bytes_sent > core.bytes_sent + 45 * core.packets_sent);
}

#[test]
fn a_token_works_once_however_many_clients_the_server_is_made_for() {
    let key = Key::generate();
    let mut net = Loopback::new(Access::Tokens { key: key.clone(), public: None }, 4000);
    let tokens: Vec<Token> = (0..6).map(|id| key.token(ClientId(id), net.udp.address(), PATIENCE).unwrap()).collect();
    tokens.iter().for_each(|token| net.join(UdpClient::connect_with(token.clone())));
    net.run_until(|net| (0..6).all(|client| net.is_playing(client)));
    // Nor may another token with the id of a player who is there.
    net.join(UdpClient::connect_with(key.token(ClientId(0), net.udp.address(), PATIENCE).unwrap()));
    tokens.into_iter().for_each(|token| net.join(UdpClient::connect_with(token)));
    (0..45).for_each(|_| net.tick());
    assert!((0..13).all(|client| net.is_playing(client) == (client < 6)));
    assert_eq!(net.rig.server.clients().count(), 6);
}

#[test]
fn no_datagram_stops_a_server() {
    let mut net = Loopback::new(Access::Local, 256);
    let (stranger, address) = (std::net::UdpSocket::bind(any_port()).unwrap(), net.udp.address());
    // It starts a handshake, since only a known address gets its datagrams decrypted.
    let protocol_id = u64::from_le_bytes(*b"surefoot");
    let open =
        renetcode::ClientAuthentication::Unsecure { protocol_id, client_id: 9, server_addr: address, user_data: None };
    let mut netcode = renetcode::NetcodeClient::new(std::time::UNIX_EPOCH.elapsed().unwrap(), open).unwrap();
    stranger.send_to(netcode.update(Duration::ZERO).unwrap().0, address).unwrap();
    net.run_until(|net| net.udp.traffic().packets_sent > 0);
    // Too long for any packet; then sequence numbers too long for a number, for the datagram, and to add to.
    let huge_number = [&[0x85][..], &[0xff; 40]].concat();
    for datagram in [vec![5; 9000], vec![0xf5; 40], vec![0x75; 18], huge_number, Vec::new()] {
        stranger.send_to(&datagram, address).unwrap();
    }
    net.join(UdpClient::connect(address));
    net.run_until(|net| net.is_playing(0));
    let dropped = net.udp.traffic().dropped;
    assert_eq!((dropped.oversized, dropped.malformed), (1, 4));
}
