//! A small level, and a session that can be played from a list of packets.

use std::time::Duration;

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Character, Config, Input, Path, Shape, Spawn, Volume};
use surefoot_net::{Client, ClientId, ClientSettings, MAX_PACKET, Server, ServerEvent, ServerSettings, Terms};

/// The client whose packets are fuzzed, or which is sent fuzzed packets.
pub const CLIENT: ClientId = ClientId(1);
pub const PLAYER: u32 = 100;
pub const OTHERS: [u32; 3] = [101, 102, 103];
pub const RAFT: u32 = 2;
/// With one snapshot a tick, few packets reach deep.
pub const RATE: u32 = 20;

/// A floor, a turntable, a raft that is replicated, and a pool.
pub fn level() -> BuiltinWorld {
    let slab = |side: f64| Body::new(Shape::cuboid([side, 0.2, side]).unwrap());
    let turning = Path::steady([6.0, 0.1, 0.0], [0.0; 3], [0.0, 30.0, 0.0]).unwrap();
    let pool = Body::new(Shape::cuboid([4.0; 3]).unwrap()).at([0.0, 0.0, 8.0]).with_volume(Volume::Water);
    let mut world = BuiltinWorld::with_history(4 * RATE);
    let bodies =
        [slab(200.0).at([0.0, -0.1, 0.0]), slab(4.0).along(turning), slab(4.0).at([0.0, 0.1, 0.0]).posed(), pool];
    (0_u32..).zip(bodies).for_each(|(id, body)| world.insert(id, body).unwrap());
    world
}

pub fn terms(world: &BuiltinWorld) -> Terms {
    Terms::new(RATE.into(), world, &Config::default()).unwrap()
}

pub fn spawn(id: u32, world: &BuiltinWorld) -> Character {
    let feet = [f64::from(id - PLAYER) * 2.0, 0.2, 0.0];
    let mut config = Config::default();
    config.shape = [CharacterShape::Capsule, CharacterShape::Box, CharacterShape::Cylinder][(id - PLAYER) as usize % 3];
    Character::spawn(config, Spawn::at(feet).with_id(id), world).unwrap()
}

pub fn input(tick: u64) -> Input {
    let input =
        Input::default().moving(if tick % 16 < 8 { DVec3::X } else { DVec3::Z }).turning(3.0).aiming(tick as f64);
    input.sprinting(true).jumping(tick % 13 == 5).sliding(tick % 23 > 18)
}

/// An input is a list of packets, each after two bytes of length. Any bytes are such a list.
pub fn packets(mut data: &[u8]) -> impl Iterator<Item = &[u8]> {
    let next = move || {
        let (length, rest) = data.split_first_chunk()?;
        let (packet, rest) =
            rest.split_at((usize::from(u16::from_le_bytes(*length)) % (MAX_PACKET + 2)).min(rest.len()));
        data = rest;
        Some(packet)
    };
    std::iter::from_fn(next).take(64)
}

pub struct Host {
    pub server: Server,
    pub world: BuiltinWorld,
}

impl Default for Host {
    fn default() -> Self {
        let world = level();
        let mut server = Server::new(terms(&world), ServerSettings::default(), 0).unwrap();
        server.replicate(RAFT).unwrap();
        OTHERS.into_iter().for_each(|id| server.add(spawn(id, &world)).unwrap());
        Self { server, world }
    }
}

impl Host {
    /// Runs a tick, which nothing that a client sends may make fail, and returns its packets.
    pub fn tick(&mut self) -> Vec<Vec<u8>> {
        while let Some(event) = self.server.poll_event() {
            if let ServerEvent::Asked(client) = event {
                self.server.admit(client, spawn(PLAYER, &self.world)).unwrap();
            }
        }
        while self.server.poll_message().is_some() {}
        let tick = self.server.next_tick();
        self.world.advance(tick).unwrap();
        self.server.set_input(OTHERS[0], input(tick.number() + 4)).unwrap();
        self.server.step_mut(&mut self.world).unwrap();
        assert!(self.server.characters().iter().all(|character| character.position().is_finite()));
        let seen = self.server.capsule_seen_by(CLIENT, OTHERS[0], &self.world);
        assert!(seen.is_none_or(|capsule| capsule.low().is_finite()));
        let packets: Vec<_> = std::iter::from_fn(|| self.server.poll_packet()).map(|(_, packet)| packet).collect();
        assert!(packets.iter().all(|packet| packet.len() <= MAX_PACKET));
        packets
    }
}

pub struct Player {
    pub client: Client,
    pub world: BuiltinWorld,
    now: Duration,
}

impl Default for Player {
    fn default() -> Self {
        let world = level();
        Self { client: Client::new(terms(&world), ClientSettings::default()).unwrap(), world, now: Duration::ZERO }
    }
}

impl Player {
    /// Takes in a packet, plays and draws one frame, and returns its packets.
    pub fn frame(&mut self, packet: &[u8]) -> Vec<Vec<u8>> {
        let Self { client, world, now } = self;
        *now += Duration::from_secs(1) / RATE;
        client.receive(packet, *now);
        client.update(*now);
        while let Some(tick) = client.next_tick() {
            // A server may ask for what cannot be played. That is an error, which ends a game's loop too.
            if world.advance(tick).is_err() || client.step(input(tick.number()), world).is_err() {
                break;
            }
        }
        assert!(client.placement(world).is_none_or(|drawn| drawn.position.is_finite()));
        for remote in client.remotes(world) {
            assert!(
                remote.placement.position.is_finite() && remote.capsule().low().is_finite() && remote.pitch.is_finite()
            );
            client.shown::<(u8, String)>(remote.id);
        }
        while client.poll_event().is_some() || client.poll_remote_event().is_some() || client.poll_message().is_some() {
        }
        let packets: Vec<_> = std::iter::from_fn(|| client.poll_packet()).collect();
        assert!(packets.iter().all(|packet| packet.len() <= MAX_PACKET));
        packets
    }
}
