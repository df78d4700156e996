//! The server's part of a tick, which takes the place of the space's own crowd.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use surefoot::{BodyId, Input, Tick};
use surefoot_net::{ClientId, Error, Server};

use crate::actor::{Actor, Control, Signals};
use crate::convert::reported;
use crate::space::Space;

pub struct Host {
    pub server: Server,
    node: Gd<Node>,
    /// The node of each character that the server has been given.
    enrolled: BTreeMap<BodyId, InstanceId>,
    replicated: BTreeSet<BodyId>,
}

impl Host {
    pub fn new(server: Server, node: Gd<Node>) -> Self {
        Self { server, node, enrolled: BTreeMap::new(), replicated: BTreeSet::new() }
    }

    pub fn node(&self) -> Gd<Node> {
        self.node.clone()
    }

    pub fn next_tick(&self) -> Tick {
        self.server.next_tick()
    }

    pub fn step(&mut self, space: &mut Space, signals: &mut Signals) {
        if space.now() != self.next_tick() {
            return;
        }
        self.replicate(space);
        let shared = space.actors.clone();
        let mut actors: Vec<_> =
            shared.iter().map(|actor| actor.borrow_mut()).filter(|actor| actor.is_automatic).collect();
        let present: BTreeMap<_, _> = actors.iter().map(|actor| (actor.id(), actor.node.instance_id())).collect();
        for (id, _) in self.enrolled.extract_if(.., |id, node| present.get(id) != Some(node)) {
            // It is gone already if its client left.
            let _ = self.server.remove(id);
        }
        for actor in &mut actors {
            let result = self.enrol(actor);
            reported(&actor.node, result);
        }
        let tick = self.next_tick();
        reported(&self.node, self.server.step(&space.mirror.store.world));
        for actor in &mut actors {
            let Some(stepped) = self.server.character(actor.id()) else { continue };
            actor.follow(stepped);
            if actor.control == Control::Peer {
                actor.input = self.server.input(actor.id()).unwrap_or_default().repeated();
            }
            space.end_tick(actor, tick, Some(signals));
        }
    }

    /// Sends the poses of the colliders whose classes move.
    fn replicate(&mut self, space: &Space) {
        let movers = space.mirror.sources().iter().filter(|source| source.is_replicated());
        let wanted: BTreeSet<_> =
            movers.flat_map(|source| source.ids()).filter(|&id| space.mirror.store.world.contains(id)).collect();
        self.replicated.difference(&wanted).for_each(|&id| self.server.stop_replicating(id));
        for &id in wanted.difference(&self.replicated) {
            reported(&self.node, self.server.replicate(id));
        }
        self.replicated = wanted;
    }

    /// Gives the server a new character, or what scripts have done to an old one, and its input.
    fn enrol(&mut self, actor: &mut Actor) -> Result<(), Error> {
        actor.read_edits();
        actor.take_velocity();
        let (id, edited) = (actor.id(), &actor.character);
        if self.enrolled.insert(id, actor.node.instance_id()).is_none() {
            match actor.peer.filter(|_| actor.control == Control::Peer) {
                Some(peer) => self.server.admit(ClientId(peer as u64), edited.clone())?,
                None => self.server.add(edited.clone())?,
            }
        }
        let Some(known) = self.server.character(id) else { return Ok(()) };
        let has_new_config = known.config() != edited.config();
        if has_new_config || known.state() != edited.state() {
            self.server.edit(id, |character| {
                character.set_state(edited.state());
                if has_new_config { character.set_config(edited.config().clone()) } else { Ok(()) }
            })??;
        }
        if actor.control == Control::Here {
            // A server's crowd cannot leave one out, so a paused character stands.
            let input = if actor.node.can_process() { actor.take_input() } else { Input::default() };
            self.server.set_input(id, input)?;
        }
        Ok(())
    }
}
