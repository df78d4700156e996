//! A client's frame: predicting the ticks that are due, and drawing the player, the others and the movers.

use std::collections::BTreeSet;

use godot::prelude::*;
use surefoot::{BodyId, Input, math};
use surefoot_net::{Client, ClientEvent, Error};

use crate::actor::{Control, Signals};
use crate::space::Space;

/// Plays the ticks that are due. `node` is the client's, for its signals.
pub fn predict(client: &mut Client, space: &mut Space, node: InstanceId, signals: &mut Signals) -> Result<(), Error> {
    let player = client.id().and_then(|id| space.actor(id));
    let mut player = player.as_ref().map(|player| player.borrow_mut());
    if let Some(player) = &mut player {
        let turn = player.node_turn();
        player.edit_input(|input| input.turning(turn));
        player.wanted = None;
    }
    while let Some(tick) = client.next_tick() {
        space.advance(tick)?;
        let input = player.as_mut().map_or_else(Input::default, |player| player.take_input());
        client.step(input, &mut space.mirror.store.world)?;
        if let Some((player, character)) = player.as_mut().zip(client.character()) {
            player.follow(character);
            player.end_tick(tick);
            space.note_place(player);
        }
    }
    let names = &space.mirror.store.names;
    while let Some(event) = client.poll_event() {
        match (event, &player) {
            (ClientEvent::Happened { event, .. }, Some(player)) => {
                signals.add_event(player.node.instance_id(), event, names)
            }
            (ClientEvent::Corrected { distance, .. }, _) => signals.add(node, "corrected", vslice![distance]),
            _ => {}
        }
    }
    while let Some(remote) = client.poll_remote_event() {
        names.instance(remote.id).into_iter().for_each(|body| signals.add_event(body, remote.event, names));
    }
    Ok(())
}

/// Puts every node where the client draws it, and gives the ids of the characters that it draws.
pub fn draw(client: &Client, space: &mut Space) -> BTreeSet<BodyId> {
    space.mirror.take_news();
    let world = &space.mirror.store.world;
    let mut movers: Vec<_> = space.mirror.sources().iter().filter(|source| source.is_replicated()).collect();
    // A parent takes its children along, so it goes first.
    movers.sort_by_key(|source| source.depth);
    for source in movers {
        source.ids().find_map(|id| client.body_pose(id, world)).into_iter().for_each(|pose| source.show_at(pose));
    }

    let (own, remotes) = (client.id().zip(client.placement(world)), client.remotes(world).collect::<Vec<_>>());
    let drawn = remotes.iter().map(|remote| remote.id).chain(own.map(|(id, _)| id)).collect();
    for shared in space.actors.clone() {
        let actor = &mut *shared.borrow_mut();
        let remote = remotes.binary_search_by_key(&actor.id(), |remote| remote.id).ok().map(|place| &remotes[place]);
        if let Some((_, mut placement)) = own.filter(|&(id, _)| id == actor.id()) {
            actor.drawing.online = Some((placement, client.fraction()));
            placement.forward = math::turn(placement.up, actor.turn_ahead(client.fraction())) * placement.forward;
            actor.put(placement, actor.character.radius());
        } else if let Some(remote) = remote {
            (actor.control, actor.remote) = (Control::Server, Some(*remote));
            actor.drawing.cut();
            actor.drawing.online = Some((remote.placement, 1.0));
            // Its copy goes along, so that it is found there by other nodes, and stays there if the session ends.
            actor
                .character
                .teleport(remote.placement.position)
                .and_then(|()| {
                    actor.character.set_yaw(math::forward_to_yaw(remote.placement.forward, remote.placement.up))
                })
                .unwrap_or_default();
            actor.put(remote.placement, remote.radius);
            space.note_place(actor);
        } else {
            continue;
        }
        crate::mirror::stop_interpolating(&mut actor.node);
    }
    drawn
}
