//! The client's node: the connection, and the players' coming and going.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use surefoot::BodyId;
use surefoot_net::{Client, ClientSettings, Error, Reason, Status};

use super::{Link, peer_of, prediction, retire, start_polling, terms};
use crate::actor::Control;
use crate::body::SurefootBody3D;
use crate::convert::reported;
use crate::space::{self, Clock};

const SERVER: i32 = 1;

/// Predicts this machine's player and draws the others, while the scene's `multiplayer` is a client.
///
/// Each player is a `player_scene`, and becomes this node's sibling. The server says where moving bodies are.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SurefootClient3D {
    /// A player. Its root is a `SurefootBody3D`.
    #[export]
    player_scene: Option<Gd<PackedScene>>,
    /// Must be the server's `level`.
    #[export]
    level: GString,
    /// The connection outlasts a session that has ended, so that the client does not join again by itself.
    link: Option<Link>,
    session: Option<Session>,
    players: BTreeMap<BodyId, Option<InstanceId>>,
    base: Base<Node3D>,
}

struct Session {
    client: Client,
    world: InstanceId,
    /// The sum of the frames' lengths, which is the clock that Godot's physics keeps too.
    time: Duration,
}

#[godot_api]
impl INode3D for SurefootClient3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => start_polling(&mut self.base_mut()),
            Node3DNotification::INTERNAL_PROCESS => self.poll(),
            Node3DNotification::EXIT_TREE => {
                self.stop("the client left the scene");
                self.link = None;
            }
            _ => {}
        }
    }
}

#[godot_api]
impl SurefootClient3D {
    /// A player is in the scene: this machine's own, or one that has come within the server's `interest_radius`.
    #[signal]
    fn player_joined(peer_id: i32, body: Gd<SurefootBody3D>);
    /// A player has left or is too far away, and is about to be freed.
    #[signal]
    fn player_left(peer_id: i32);
    /// The server disagreed with the prediction by this many metres. The picture is smoothed.
    #[signal]
    fn corrected(distance: f64);
    /// The session is over, or was refused. To join again, give `multiplayer` a new peer.
    #[signal]
    fn ended(reason: GString);

    /// A peer's player, or null.
    #[func]
    fn get_player(&self, peer_id: i32) -> Option<Gd<SurefootBody3D>> {
        let (_, body) = self.players.iter().find(|&(&id, _)| peer_of(id) == Some(peer_id))?;
        Gd::try_from_instance_id((*body)?).ok()
    }

    /// The round trip to the server, in seconds.
    #[func]
    fn get_round_trip(&self) -> f64 {
        self.session.as_ref().map_or(0.0, |session| session.client.stats().round_trip.as_secs_f64())
    }
}

impl SurefootClient3D {
    fn poll(&mut self) {
        match &self.link {
            Some(link) if link.is_open() => match self.play() {
                Ok(()) => {}
                Err(cause) => self.stop(&cause),
            },
            Some(_) => {
                self.link = None;
                self.stop("the connection was closed");
            }
            None => {
                let link = Link::open(&self.base(), false);
                let session = link.as_ref().and_then(|_| reported(&self.base(), self.start()));
                (self.link, self.session) = (link, session);
            }
        }
    }

    fn start(&self) -> Result<Session, Error> {
        let taken = || surefoot::Error::invalid("the world", "has a server, a client or a script's clock already");
        let world = space::open(&self.base()).ok_or_else(taken)?;
        let client = Client::new(terms(&self.level)?, ClientSettings::default())?;
        space::with(world, |space, _| {
            if space.host.is_some() || space.clock != Clock::PhysicsFrames {
                return Err(taken().into());
            }
            space.clock = Clock::Client;
            space.mirror.set_client(true);
            Ok(Session { client, world, time: Duration::ZERO })
        })?
    }

    /// Gives the reason if the session is over.
    fn play(&mut self) -> Result<(), String> {
        let (node, delta) = (self.base().instance_id(), self.base().get_process_delta_time());
        let Some((Session { client, world, time }, link)) = self.session.as_mut().zip(self.link.as_mut()) else {
            return Ok(());
        };
        *time += Duration::try_from_secs_f64(delta).unwrap_or_default();
        link.receive().iter().filter(|(peer, _)| *peer == SERVER).for_each(|(_, packet)| client.receive(packet, *time));
        client.update(*time);
        let mut signals = crate::actor::Signals::default();
        let drawn = space::with(*world, |space, _| {
            prediction::predict(client, space, node, &mut signals).map(|()| prediction::draw(client, space))
        });
        self.send();
        let drawn = drawn.map_err(Error::from).flatten().map_err(|cause| cause.to_string())?;
        self.match_players(&drawn);
        let reentry = self.base_mut();
        signals.emit();
        drop(reentry);
        match self.session.as_ref().map(|session| session.client.status()) {
            // The terms have the level's name where other games have their config.
            Some(Status::Ended(Reason::Config)) => Err(Reason::Level.to_string()),
            Some(Status::Ended(reason)) => Err(reason.to_string()),
            _ => Ok(()),
        }
    }

    fn send(&mut self) {
        let Some((session, link)) = self.session.as_mut().zip(self.link.as_mut()) else { return };
        // The server is no peer until it has authenticated this one.
        let is_known = link.is_open() && link.peers().contains(SERVER);
        std::iter::from_fn(|| session.client.poll_packet())
            .filter(|_| is_known)
            .for_each(|packet| link.send(SERVER, &packet));
    }

    /// Spawns and frees players until they are those that are drawn.
    fn match_players(&mut self, drawn: &BTreeSet<BodyId>) {
        let gone: Vec<_> = self.players.keys().filter(|id| !drawn.contains(id)).copied().collect();
        for (id, peer) in gone.into_iter().filter_map(|id| Some((id, peer_of(id)?))) {
            self.base_mut().emit_signal("player_left", vslice![peer]);
            self.get_player(peer).into_iter().for_each(retire);
            self.players.remove(&id);
        }
        for (id, peer) in drawn.iter().filter_map(|&id| Some((id, peer_of(id)?))) {
            if !self.players.contains_key(&id) {
                self.spawn(id, peer);
            }
        }
    }

    fn spawn(&mut self, id: BodyId, peer: i32) {
        let Some(session) = &self.session else { return };
        let control = if session.client.id() == Some(id) { Control::Predicted } else { Control::Server };
        let body = reported(&self.base(), SurefootBody3D::for_peer(self.player_scene.as_ref(), peer, control));
        self.players.insert(id, body.as_ref().map(Gd::instance_id));
        let Some(body) = body else { return };
        self.base_mut().add_sibling(&body);
        if let Some(session) = &self.session {
            let _ = space::with(session.world, |space, _| prediction::draw(&session.client, space));
        }
        self.base_mut().emit_signal("player_joined", vslice![peer, body]);
    }

    fn stop(&mut self, reason: &str) {
        self.session.iter_mut().for_each(|session| session.client.leave());
        self.send();
        let Some(session) = self.session.take() else { return };
        let _ = space::with(session.world, |space, _| {
            space.clock = Clock::PhysicsFrames;
            space.mirror.set_client(false);
            for mut actor in space.actors.iter().map(|actor| actor.borrow_mut()).filter(|actor| actor.peer.is_none()) {
                (actor.control, actor.remote, actor.drawing.online) = (Control::Here, None, None);
            }
        });
        self.match_players(&BTreeSet::new());
        self.base_mut().emit_signal("ended", vslice![reason]);
    }
}
