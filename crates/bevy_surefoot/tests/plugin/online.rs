//! A server and its clients, each an app with the same Avian level.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::net::surefoot_net::udp::{Access, UdpClient, UdpServer};
use bevy_surefoot::net::surefoot_net::{
    BodyChange, Client, ClientId, ClientSettings, Conditions, Link, Server, ServerSettings, Status,
};
use bevy_surefoot::net::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::{Hitbox, StableId};
use surefoot::{BodyId, Key};

use crate::rig::*;

const RAFT: BodyId = BodyId(1);
const FERRY: BodyId = BodyId(2);
const LIFT: BodyId = BodyId(3);

/// It moves by the clock, so it needs no replication.
#[derive(Component)]
struct Ferry;

/// An app with a floor, and decks at z = 10, 20 and 30: a raft that is a child collider, a ferry and a lift.
fn level(plugin: impl Plugin) -> Rig {
    let mut rig = Rig::with(|app| {
        app.add_plugins((PhysicsPlugins::default(), SurefootPlugin::default(), plugin));
        app.add_systems(FixedUpdate, |mut ferry: Single<&mut Transform, With<Ferry>>, time: Res<Time>| {
            ferry.translation.x = time.elapsed_secs().sin();
        });
    });
    let floor = rig.floor();
    rig.entity(floor).insert(StableId(0));
    let raft = rig.spawn((RigidBody::Dynamic, GravityScale(0.0), Replicated, Transform::from_xyz(0.0, 0.5, 10.0)));
    rig.spawn((ChildOf(raft), deck(), Mass(1e9), StableId(RAFT.0), Transform::from_xyz(0.0, 0.4, 0.0)));
    rig.spawn((RigidBody::Kinematic, deck(), Ferry, StableId(FERRY.0), Transform::from_xyz(0.0, 0.9, 20.0)));
    rig.spawn((RigidBody::Kinematic, deck(), StableId(LIFT.0), Transform::from_xyz(0.0, 0.9, 30.0)));
    rig
}

/// Client n starts at `spawns[n]`, or else at the first.
fn host(spawns: &'static [[f32; 3]], wrap: impl FnOnce(NetServer) -> NetServer) -> Rig {
    let mut rig = level(ServerPlugin::default());
    rig.insert_resource(wrap(NetServer::new(Server::new(terms(60.0, &"yard").unwrap(), default(), 0).unwrap())));
    rig.add_observer(move |request: On<JoinRequest>, mut commands: Commands| {
        let feet = *spawns.get(request.client.0 as usize).unwrap_or(&spawns[0]);
        commands.spawn((
            CharacterController::default(),
            PlayedBy(request.client),
            Transform::from_translation(feet.into()),
        ));
    });
    rig
}

fn connection() -> NetClient {
    NetClient::new(Client::new(terms(60.0, &"yard").unwrap(), default()).unwrap())
}

struct Guest {
    rig: Rig,
    player: Entity,
    links: [Link; 2],
}

struct Session {
    host: Rig,
    guests: Vec<Guest>,
    now: Duration,
}

impl Session {
    /// At a round trip of 150 ms with a twentieth of the packets lost, two seconds after everyone has set out to join.
    fn new(spawns: &'static [[f32; 3]]) -> Self {
        let conditions = Conditions::new(Duration::from_millis(150), Duration::from_millis(10), 0.05).unwrap();
        let guest = |number: usize| {
            let mut rig = level(ClientPlugin::default());
            rig.insert_resource(connection());
            let links = [0, 1].map(|way| Link::new(conditions, 2 * number as u64 + way));
            Guest { player: rig.spawn(LocalPlayer), rig, links }
        };
        let guests = (0..spawns.len()).map(guest).collect();
        let mut session = Self { host: host(spawns, |net| net), guests, now: Duration::ZERO };
        session.play(120);
        session
    }

    fn server(&mut self) -> Mut<'_, NetServer> {
        self.host.world_mut().resource_mut()
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.now += Duration::from_secs(1) / 60;
            let (now, mut server) = (self.now, self.host.world_mut().resource_mut::<NetServer>());
            while let Some((to, packet)) = server.poll_packet() {
                self.guests[to.0 as usize].links[1].send(packet, now);
            }
            for (number, Guest { rig, links: [up, down], .. }) in self.guests.iter_mut().enumerate() {
                if let Some(mut client) = rig.world_mut().get_resource_mut::<NetClient>() {
                    std::iter::from_fn(|| client.poll_packet()).for_each(|packet| up.send(packet, now));
                    std::iter::from_fn(|| down.receive(now)).for_each(|packet| client.receive(&packet, now));
                    Client::update(&mut client, now);
                }
                std::iter::from_fn(|| up.receive(now))
                    .for_each(|packet| server.receive(ClientId(number as u64), &packet));
                rig.update();
            }
            self.host.update();
        }
    }

    /// The server's entity for a client.
    fn player(&mut self, number: u64) -> Option<Entity> {
        let mut players = self.host.world_mut().query::<(Entity, &PlayedBy)>();
        players.iter(self.host.world()).find(|(_, player)| player.0 == ClientId(number)).map(|(entity, _)| entity)
    }
}

impl Guest {
    fn corrections(&self) -> u64 {
        self.rig.world().resource::<NetClient>().stats().corrections
    }

    fn drawn(&self) -> Vec3 {
        self.rig.get::<Transform>(self.player).translation
    }

    fn remotes(&mut self) -> Vec<Vec3> {
        let mut remotes = self.rig.world_mut().query_filtered::<&Transform, With<RemotePlayer>>();
        remotes.iter(self.rig.world()).map(|transform| transform.translation).collect()
    }
}

fn collider(rig: &Rig, id: BodyId) -> Entity {
    rig.world().resource::<CharacterWorld>().entity(id).unwrap()
}

fn raft(rig: &Rig) -> Entity {
    rig.get::<ChildOf>(collider(rig, RAFT)).0
}

#[test]
fn a_player_is_predicted_exactly_and_others_see_an_entity_come_and_go() {
    let mut session = Session::new(&[[0.0; 3], [0.0, 1.0, 20.0]]);
    let before = session.guests.iter().map(Guest::corrections).collect::<Vec<_>>();
    for (input, frames) in [
        (Input::default().moving([1.0, 0.0, 0.0]).jumping(true), 1),
        (Input::default().moving([1.0, 0.0, 0.0]), 59),
        (Input::default(), 60),
    ] {
        let Guest { rig, player, .. } = &mut session.guests[0];
        rig.steer(*player, input);
        session.play(frames);
    }
    assert_eq!(session.guests.iter().map(Guest::corrections).collect::<Vec<_>>(), before);
    let walker = session.player(0).unwrap();
    let feet = session.host.feet(walker);
    assert!(feet.x > 2.0 && session.host.entity(walker).contains::<Hitbox>());
    assert!(session.guests[0].drawn().distance(feet) < 1e-4);
    assert!(matches!(session.guests[1].remotes()[..], [seen] if seen.distance(feet) < 0.01));
    assert_eq!([&session.host, &session.guests[0].rig].map(|rig| rig.heard("jumped").len()), [1, 1]);
    assert_eq!(session.guests[1].rig.base(session.guests[1].player), Some(collider(&session.guests[1].rig, FERRY)));

    session.guests[0].rig.world_mut().resource_mut::<NetClient>().leave();
    session.play(60);
    assert_eq!((session.player(0), session.guests[1].remotes().len()), (None, 0));
}

#[test]
fn the_servers_own_characters_and_edits_reach_the_client() {
    let mut session = Session::new(&[[0.0; 3]]);
    let (player, guard) = (session.player(0).unwrap(), session.host.hero([9.0, 0.0, 0.0]));
    session.host.steer(guard, Input::default().moving([0.0, 0.0, -1.0]));
    session.host.edit::<Transform>(player).translation = Vec3::new(-7.0, 0.0, 0.0);
    session.host.edit::<CharacterController>(player).config.walk.speed = 2.0;
    session.play(60);
    let guest = &mut session.guests[0];
    assert_near(guest.drawn().x, -7.0, 1e-3);
    assert_eq!(guest.rig.world().resource::<NetClient>().character().unwrap().config().walk.speed, 2.0);
    assert!(matches!(guest.remotes()[..], [seen] if seen.z < -3.0));

    session.host.entity(guard).despawn();
    session.host.entity(player).despawn();
    session.play(60);
    assert!(session.server().characters().is_empty());
    assert!(matches!(session.guests[0].rig.world().resource::<NetClient>().status(), Status::Ended(_)));
    session.guests[0].rig.world_mut().remove_resource::<NetClient>();
    session.play(1);
    assert!(session.guests[0].remotes().is_empty());
}

#[test]
fn a_client_rides_a_raft_that_only_the_servers_avian_moves() {
    let mut session = Session::new(&[[1.0, 1.0, 10.0]]);
    let body = raft(&session.host);
    session.host.edit::<LinearVelocity>(body).0 = Vec3::X * 3.0;
    for _ in 0..120 {
        session.play(1);
        let guest = &session.guests[0];
        let aboard = guest.drawn() - guest.rig.get::<Transform>(raft(&guest.rig)).translation;
        assert!(aboard.distance(Vec3::new(1.0, 0.504, 0.0)) < 0.01, "{aboard}");
    }
    let guest = &session.guests[0].rig;
    let [ours, theirs] = [guest, &session.host].map(|rig| rig.world().resource::<CharacterWorld>().tick().number());
    let ahead = 3.0 * DT * (ours - theirs) as f32;
    assert_near(guest.get::<Position>(raft(guest)).x, 6.0 + ahead, 0.02);
    assert_near(guest.get::<LinearVelocity>(raft(guest)).x, 3.0, 0.05);
}

#[test]
fn a_body_out_of_interest_is_absent_until_it_returns() {
    let mut session = Session::new(&[[0.0; 3]]);
    for (x, is_absent) in [(5000.0, true), (-20.0, false), (5000.0, true)] {
        let body = raft(&session.host);
        session.host.edit::<Position>(body).x = x;
        session.host.world_mut().resource_mut::<CharacterWorld>().cut(body);
        session.play(90);
        let guest = &mut session.guests[0].rig;
        let deck = collider(guest, RAFT);
        assert_eq!(
            [guest.entity(deck).contains::<Absent>(), guest.entity(deck).contains::<ColliderDisabled>()],
            [is_absent; 2]
        );
        assert!(is_absent || (guest.get::<Position>(raft(guest)).x - x).abs() < 0.01);
    }
    let guest = &mut session.guests[0].rig;
    guest.world_mut().remove_resource::<NetClient>();
    guest.run(3);
    let world = guest.world().resource::<CharacterWorld>();
    assert!(surefoot::World::body(&**world, RAFT, world.tick()).is_some());
}

#[test]
fn a_lift_that_the_server_starts_carries_the_player_and_avians_collider() {
    let mut session = Session::new(&[[0.0, 1.0, 30.0]]);
    let (before, start) = (session.guests[0].corrections(), session.server().next_tick().number() + 40);
    let keys = vec![Key::new(0.0, [0.0, 0.9, 30.0]), Key::new(1.0, [0.0, 3.9, 30.0])];
    session.server().change_body(LIFT, start, BodyChange::Keys { keys, repeat: default() }).unwrap();
    session.play(120);
    assert_eq!(session.guests[0].corrections(), before);
    assert_rests_at(session.guests[0].drawn().y, 4.0);
    for rig in [&session.host, &session.guests[0].rig] {
        assert_near(rig.get::<Position>(collider(rig, LIFT)).y, 3.9, 1e-4);
    }
}

#[test]
fn a_client_joins_and_leaves_over_udp() {
    let udp = UdpServer::bind((Ipv4Addr::LOCALHOST, 0).into(), Access::Local).unwrap();
    let (address, mut guest) = (udp.address(), level(ClientPlugin::default()));
    // With no timeouts, the machine's speed does not matter, and only a goodbye can free the place.
    let (terms, mut hosting, mut joining) =
        (terms(60.0, &"yard").unwrap(), ServerSettings::default(), ClientSettings::default());
    (hosting.timeout, joining.timeout) = (f64::INFINITY, f64::INFINITY);
    let mut host = host(&[[4.0, 0.0, 0.0]], |_| NetServer::new(Server::new(terms, hosting, 0).unwrap()).over(udp));
    guest.insert_resource(
        NetClient::new(<Client>::new(terms, joining).unwrap()).over(UdpClient::connect(address).unwrap()),
    );
    let (player, began) = (guest.spawn(LocalPlayer), Instant::now());
    let mut play_until = |guest: &mut Rig, is_done: &dyn Fn(&Rig, &Rig) -> bool| {
        while !is_done(&host, guest) {
            assert!(began.elapsed() < Duration::from_secs(600), "it has hung");
            std::thread::sleep(Duration::from_millis(8));
            host.update();
            guest.update();
        }
    };
    play_until(&mut guest, &|_, guest| (guest.get::<Transform>(player).translation.x - 4.0).abs() < 1e-3);
    guest.world_mut().remove_resource::<NetClient>();
    play_until(&mut guest, &|host, _| host.world().resource::<NetServer>().characters().is_empty());
}
