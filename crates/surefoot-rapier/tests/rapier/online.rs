//! A server and a client that each have the level in Rapier.

use std::time::Duration;

use rapier3d::prelude::*;
use surefoot::{BodyId, Character, Config, Input, Spawn, Tick, World};
use surefoot_net::{
    BodyChange, Client, ClientId, ClientSettings, Conditions, Link, Server, ServerEvent, ServerSettings, Terms,
};
use surefoot_rapier::RapierWorld;

use crate::game::{DT, assert_near, dynamic, floor};

const RAFT: BodyId = BodyId(1);
const DOOR: BodyId = BodyId(2);

struct Level {
    physics: PhysicsWorld,
    world: RapierWorld,
    raft: RigidBodyHandle,
}

impl Level {
    /// A floor, a weightless raft whose deck is at a height of 1 and is offset from its body, and a door.
    fn new() -> Self {
        let (mut physics, mut world) = (PhysicsWorld::new(), RapierWorld::new());
        let deck = ColliderBuilder::cuboid(3.0, 0.1, 3.0).translation(Vector::Y * 0.4).mass(1e4);
        let (raft, deck) = physics.insert(dynamic(0.0, 0.5, 0.0).gravity_scale(0.0).can_sleep(false), deck);
        world.set_id(physics.colliders.insert(floor()), 0);
        world.set_id(deck, RAFT);
        world.set_id(physics.colliders.insert(ColliderBuilder::ball(1.0).translation(Vector::Z * 9.0)), DOOR);
        world.advance(&mut physics.bodies, &physics.colliders, Tick::new(0, DT)).unwrap();
        Self { physics, world, raft }
    }

    fn advance(&mut self, tick: Tick) {
        self.physics.step();
        self.world.advance(&mut self.physics.bodies, &self.physics.colliders, tick).unwrap();
    }

    fn write_back(&mut self) {
        self.world.write_back(&mut self.physics.bodies, &mut self.physics.colliders);
    }

    fn collider(&self, id: BodyId) -> &Collider {
        &self.physics.colliders[self.world.collider(id).unwrap()]
    }
}

struct Session {
    host: Level,
    guest: Level,
    server: Server,
    client: Client,
    links: [Link; 2],
    now: Duration,
}

impl Session {
    /// At a round trip of 150 ms, with a twentieth of the packets lost.
    fn new() -> Self {
        let (host, guest) = (Level::new(), Level::new());
        let [ours, theirs] = [&host, &guest].map(|level| Terms::new(60.0, &level.world, &Config::default()).unwrap());
        let mut server = Server::new(ours, ServerSettings::default(), 0).unwrap();
        server.replicate(RAFT).unwrap();
        let client = Client::new(theirs, ClientSettings::default()).unwrap();
        let conditions = Conditions::new(Duration::from_millis(150), Duration::from_millis(10), 0.05).unwrap();
        Self { host, guest, server, client, links: [1, 2].map(|seed| Link::new(conditions, seed)), now: Duration::ZERO }
    }

    fn play(&mut self, frames: u32) {
        let Self { host, guest, server, client, links: [up, down], now } = self;
        for _ in 0..frames {
            *now += Duration::from_secs(1) / 60;
            std::iter::from_fn(|| down.receive(*now)).for_each(|packet| client.receive(&packet, *now));
            client.update(*now);
            while let Some(tick) = client.next_tick() {
                guest.advance(tick);
                client.step(Input::default(), &mut guest.world).unwrap();
                guest.write_back();
            }
            std::iter::from_fn(|| client.poll_packet()).for_each(|packet| up.send(packet, *now));
            std::iter::from_fn(|| up.receive(*now)).for_each(|packet| server.receive(ClientId(1), &packet));
            if let Some(ServerEvent::Asked(id)) = server.poll_event() {
                let spawn = Spawn::at([1.0, 1.0, 0.0]).with_id(100);
                server.admit(id, Character::spawn(Config::default(), spawn, &host.world).unwrap()).unwrap();
            }
            host.advance(server.next_tick());
            server.step_mut(&mut host.world).unwrap();
            host.write_back();
            std::iter::from_fn(|| server.poll_packet()).for_each(|(_, packet)| down.send(packet, *now));
        }
    }
}

#[test]
fn a_client_rides_a_raft_that_only_the_servers_rapier_moves() {
    let mut session = Session::new();
    session.play(90);
    session.host.physics.bodies[session.host.raft].set_linvel(Vector::X * 3.0, true);
    let start = session.host.world.now().number();
    session.play(180);

    let Session { guest, client, .. } = &session;
    let travel = 3.0 * DT * (guest.world.now().number() - start) as f64;
    let (hero, raft) = (client.character().unwrap(), &guest.physics.bodies[guest.raft]);
    assert_eq!(hero.base(), Some(RAFT));
    assert_near(hero.position().x, 1.0 + travel, 0.02);
    assert_near(raft.translation().x, travel, 0.02);
    assert_near(raft.translation().y, 0.5, 0.002);
    assert_near(raft.linvel().x, 3.0, 0.05);
}

#[test]
fn rapier_follows_a_change_and_loses_what_is_out_of_interest() {
    let mut session = Session::new();
    session.play(90);
    let next = session.server.next_tick().number();
    session.server.change_body(DOOR, next, BodyChange::Place([0.0, 5.0, 9.0].into())).unwrap();
    for (x, is_near) in [(5000.0, false), (-20.0, true)] {
        let deck = session.host.world.collider(RAFT).unwrap();
        session.host.world.mark_teleported(deck);
        session.host.physics.bodies[session.host.raft].set_translation(Vector::new(x, 0.5, 0.0), true);
        session.play(120);
        let guest = &session.guest;
        assert_eq!(guest.world.body(RAFT, guest.world.now()).is_some(), is_near);
        assert_eq!(guest.collider(RAFT).is_enabled(), is_near);
    }
    assert_near(session.guest.collider(RAFT).translation().x, -20.0, 0.01);
    for level in [&session.host, &session.guest] {
        assert_eq!(level.collider(DOOR).translation(), Vector::new(0.0, 5.0, 9.0));
    }

    let (door, guest) = (session.guest.world.collider(DOOR).unwrap(), &mut session.guest);
    guest.world.release(door);
    guest.physics.colliders[door].set_translation(Vector::Y * 7.0);
    guest.advance(guest.world.now().next());
    assert_eq!(guest.world.body(DOOR, guest.world.now()).unwrap().end.position.y, 7.0);
}
