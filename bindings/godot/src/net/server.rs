//! The server's node: the connection, and the players' coming and going.

use std::collections::BTreeMap;

use godot::classes::Marker3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use surefoot_net::{ClientId, Error, Server, ServerEvent, ServerSettings};

use super::{Host, Link, start_polling, terms};
use crate::actor::Control;
use crate::body::SurefootBody3D;
use crate::convert::reported;
use crate::space::{self, Clock};

/// Runs the game's characters for its clients, while the scene's `multiplayer` is a server.
///
/// Each client that joins gets a `player_scene`, which starts at this node's place and becomes its sibling.
#[derive(GodotClass)]
#[class(init, base = Marker3D)]
pub struct SurefootServer3D {
    /// A player. Its root is a `SurefootBody3D`.
    #[export]
    player_scene: Option<Gd<PackedScene>>,
    /// Whether the server has a player of its own. A dedicated server has none.
    #[export]
    #[init(val = true)]
    host_plays: bool,
    /// Names the level and the game's version. A client whose `level` differs is refused.
    #[export]
    level: GString,
    /// Snapshots a second for each client.
    #[export(range = (1.0, 120.0))]
    #[init(val = ServerSettings::default().snapshot_rate)]
    snapshot_rate: f64,
    /// A client is told of the characters and platforms within this many metres.
    #[export(range = (1.0, 1000.0, or_greater, suffix = "m"))]
    #[init(val = ServerSettings::default().interest_radius)]
    interest_radius: f64,
    /// The fastest that a client's root motion may move it. A game without root motion leaves this at 0, so that no cheat
    /// can use it.
    #[export(range = (0.0, 50.0, or_greater, suffix = "m/s"))]
    root_motion_speed: f64,
    /// With the world that it serves, unless it could not start.
    link: Option<(Link, Option<InstanceId>)>,
    players: BTreeMap<i32, InstanceId>,
    base: Base<Marker3D>,
}

#[godot_api]
impl godot::classes::IMarker3D for SurefootServer3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => start_polling(&mut self.base_mut()),
            Node3DNotification::INTERNAL_PROCESS => self.poll(),
            Node3DNotification::EXIT_TREE => self.stop(),
            _ => {}
        }
    }
}

#[godot_api]
impl SurefootServer3D {
    /// A peer's player is in the scene, and has yet to move. Place it or change its config now.
    #[signal]
    fn player_joined(peer_id: i32, body: Gd<SurefootBody3D>);
    /// A peer has gone, and its player is about to be freed. Freeing a player sends its peer away.
    #[signal]
    fn player_left(peer_id: i32);

    /// A peer's player, or null.
    #[func]
    fn get_player(&self, peer_id: i32) -> Option<Gd<SurefootBody3D>> {
        Gd::try_from_instance_id(*self.players.get(&peer_id)?).ok()
    }
}

impl SurefootServer3D {
    fn poll(&mut self) {
        match &self.link {
            Some((link, _)) if link.is_open() => self.exchange(),
            Some(_) => self.stop(),
            None => {
                let Some(link) = Link::open(&self.base(), true) else { return };
                let world = reported(&self.base(), self.start());
                self.link = Some((link, world));
                if self.host_plays && world.is_some() {
                    self.spawn(1, Control::Here);
                }
            }
        }
    }

    fn start(&self) -> Result<InstanceId, Error> {
        let taken = || surefoot::Error::invalid("the world", "has a server, a client or a script's clock already");
        let (world, terms) = (space::open(&self.base()).ok_or_else(taken)?, terms(&self.level)?);
        let mut settings = ServerSettings::default();
        (settings.snapshot_rate, settings.interest_radius) = (self.snapshot_rate, self.interest_radius);
        settings.root_motion_speed = self.root_motion_speed;
        space::with(world, |space, _| {
            if space.host.is_some() || space.clock != Clock::PhysicsFrames {
                return Err(taken().into());
            }
            space.host = Some(Host::new(Server::new(terms, settings, space.now().number())?, self.to_gd().upcast()));
            Ok(world)
        })?
    }

    /// Works on the server and then sends what it has to say.
    fn serve<T>(&mut self, work: impl FnOnce(&mut Server, &mut Link) -> T) -> Option<T> {
        let (link, Some(world)) = self.link.as_mut()? else { return None };
        let (result, packets) = space::with(*world, |space, _| {
            let server = &mut space.host.as_mut()?.server;
            Some((work(server, link), std::iter::from_fn(|| server.poll_packet()).collect::<Vec<_>>()))
        })
        .ok()??;
        let peers = if link.is_open() { link.peers() } else { PackedInt32Array::new() };
        for (client, packet) in packets.iter().filter(|(client, _)| peers.contains(client.0 as i32)) {
            link.send(client.0 as i32, packet);
        }
        Some(result)
    }

    fn exchange(&mut self) {
        let events = self.serve(|server, link| {
            link.receive().iter().for_each(|(peer, packet)| server.receive(ClientId(*peer as u64), packet));
            let peers = link.peers();
            let lost: Vec<_> = server.clients().filter(|(client, _)| !peers.contains(client.0 as i32)).collect();
            lost.into_iter().for_each(|(client, _)| server.lose(client));
            std::iter::from_fn(|| server.poll_event()).collect::<Vec<_>>()
        });
        for event in events.into_iter().flatten() {
            match event {
                ServerEvent::Asked(client) => {
                    self.spawn(client.0 as i32, Control::Peer);
                    if self.get_player(client.0 as i32).is_none_or(|body| body.is_queued_for_deletion()) {
                        self.serve(|server, _| server.kick(client));
                    }
                }
                ServerEvent::Left { client, .. } => self.despawn(client.0 as i32),
                _ => {}
            }
        }
    }

    fn spawn(&mut self, peer: i32, control: Control) {
        let body = SurefootBody3D::for_peer(self.player_scene.as_ref(), peer, control);
        let Some(mut body) = reported(&self.base(), body) else { return };
        self.players.insert(peer, body.instance_id());
        let mut node = self.base_mut();
        body.set_transform(node.get_transform().orthonormalized());
        node.add_sibling(&body);
        node.emit_signal("player_joined", vslice![peer, body]);
    }

    fn despawn(&mut self, peer: i32) {
        if self.players.contains_key(&peer) {
            self.base_mut().emit_signal("player_left", vslice![peer]);
            self.get_player(peer).into_iter().for_each(super::retire);
            self.players.remove(&peer);
        }
    }

    fn stop(&mut self) {
        self.serve(|server, _| server.close());
        if let Some((_, Some(world))) = self.link.take() {
            let _ = space::with(world, |space, _| space.host = None);
        }
        self.players.keys().copied().collect::<Vec<_>>().into_iter().for_each(|peer| self.despawn(peer));
    }
}
