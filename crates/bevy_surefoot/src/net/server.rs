//! The server, which steps every character in place of the plugin.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use bevy::prelude::*;
use surefoot::modes::Standard;
use surefoot::{BodyId, State};
use surefoot_net::udp::UdpServer;
use surefoot_net::{ClientId, NetGame, Server, ServerEvent};

use super::bodies::{self, Replicated};
use super::clock;
use crate::plugin::{Stepping, TickSchedule};
use crate::step::{Stepped, SteppedItem};
use crate::{CharacterState, CharacterWorld, SurefootSystems};

/// While there is a [`NetServer`], it steps every [`CharacterController`](crate::CharacterController) and tells its
/// clients of them. Add it after the [`SurefootPlugin`](crate::SurefootPlugin), with the same game.
pub struct ServerPlugin<G: NetGame = Standard>(PhantomData<fn() -> G>);

impl Default for ServerPlugin {
    fn default() -> Self {
        Self::for_game()
    }
}

impl<G: NetGame> ServerPlugin<G> {
    /// For a game with its own modes and data.
    pub fn for_game() -> Self {
        Self(PhantomData)
    }
}

/// A running server. It dereferences to the [`Server`], for messages, body changes and hit tests.
#[derive(Resource, Deref, DerefMut)]
pub struct NetServer<G: NetGame = Standard> {
    #[deref]
    server: Server<G>,
    udp: Option<UdpServer>,
    /// The state that each character's entity was last given, by which the game's edits are told.
    enrolled: BTreeMap<BodyId, (Entity, State<G>)>,
    replicated: BTreeSet<BodyId>,
}

impl<G: NetGame> NetServer<G> {
    /// A server whose packets the game carries itself, through [`Server::receive`] and [`Server::poll_packet`].
    pub fn new(server: Server<G>) -> Self {
        Self { server, udp: None, enrolled: BTreeMap::new(), replicated: BTreeSet::new() }
    }

    /// Has the plugin carry its packets over `udp`. Dropping the server then tells the clients.
    #[must_use]
    pub fn over(mut self, udp: UdpServer) -> Self {
        self.udp = Some(udp);
        self
    }
}

impl<G: NetGame> Drop for NetServer<G> {
    fn drop(&mut self) {
        if let Some(udp) = self.udp.take() {
            udp.close(&mut self.server);
        }
    }
}

/// Triggered when a client wants to join. Spawn a character that is [`PlayedBy`] it, or [kick](Server::kick) it.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JoinRequest {
    /// The client.
    pub client: ClientId,
}

/// Every event of the [`Server`], as a message.
#[derive(Message, Clone, Debug, Deref)]
pub struct NetServerEvent(pub ServerEvent);

/// Gives a character to a client, whose input it then takes. Spawn it with the controller. The entity is despawned
/// when the client leaves, and despawning or disabling it sends the client away.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct PlayedBy(pub ClientId);

impl<G: NetGame> Plugin for ServerPlugin<G> {
    fn build(&self, app: &mut App) {
        let TickSchedule(schedule) = *app.world().get_resource().expect("add SurefootPlugin before ServerPlugin");
        let is_serving = resource_exists::<NetServer<G>>;
        let step = (replicate::<G>, enrol::<G>, step::<G>, bodies::write_back).chain().run_if(is_serving);
        app.add_message::<NetServerEvent>()
            .configure_sets(schedule, Stepping::Local.run_if(not(is_serving)))
            .add_systems(schedule, step.in_set(Stepping::Any).in_set(SurefootSystems::Step))
            .add_systems(
                PreUpdate,
                (receive::<G>.run_if(is_serving), bodies::release.run_if(resource_removed::<NetServer<G>>)),
            )
            .add_systems(FixedFirst, keep_time::<G>.run_if(is_serving))
            .add_systems(PostUpdate, send::<G>.run_if(is_serving));
    }
}

fn receive<G: NetGame>(
    mut commands: Commands,
    mut net: ResMut<NetServer<G>>,
    mut events: MessageWriter<NetServerEvent>,
    players: Query<(Entity, &PlayedBy)>,
) {
    let NetServer { server, udp, .. } = &mut *net;
    if let Some(Err(cause)) = udp.as_mut().map(|udp| udp.receive(server)) {
        error_once!("the server cannot receive, because {cause}");
    }
    let heard: Vec<_> = std::iter::from_fn(|| server.poll_event()).collect();
    for event in heard {
        match event {
            ServerEvent::Asked(client) => commands.trigger(JoinRequest { client }),
            ServerEvent::Left { client, .. } => {
                let own = players.iter().filter(|(_, player)| player.0 == client);
                own.for_each(|(entity, _)| commands.entity(entity).try_despawn());
            }
            _ => {}
        }
        events.write(NetServerEvent(event));
    }
}

fn send<G: NetGame>(mut net: ResMut<NetServer<G>>) {
    if let NetServer { server, udp: Some(udp), .. } = &mut *net {
        udp.send(server);
    }
}

fn keep_time<G: NetGame>(world: &mut World) {
    clock::set_to(world, world.resource::<NetServer<G>>().next_tick());
}

fn replicate<G: NetGame>(
    mut net: ResMut<NetServer<G>>,
    marked: Query<Entity, With<Replicated>>,
    children: Query<&Children>,
    world: Res<CharacterWorld>,
) {
    let entities = marked.iter().flat_map(|top| std::iter::once(top).chain(children.iter_descendants(top)));
    let wanted: BTreeSet<_> = entities.filter_map(|entity| world.id(entity)).filter(|&id| world.contains(id)).collect();
    let NetServer { server, replicated, .. } = &mut *net;
    replicated.difference(&wanted).for_each(|&id| server.stop_replicating(id));
    for &id in wanted.difference(replicated) {
        if let Some(entity) = world.unnamed(id) {
            error!("{entity} is not replicated, because it has no StableId");
        } else if let Err(cause) = server.replicate(id) {
            error!("{id:?} is not replicated, because {cause}");
        }
    }
    *replicated = wanted;
}

/// Gives the server the characters that the game has spawned, edited or removed.
fn enrol<G: NetGame>(
    mut commands: Commands,
    mut net: ResMut<NetServer<G>>,
    mut characters: Query<(Stepped<G>, Option<&PlayedBy>)>,
) {
    let NetServer { server, enrolled, .. } = &mut *net;
    enrolled.retain(|&id, &mut (entity, _)| {
        let is_kept = characters.contains(entity);
        if !is_kept {
            // It is gone already if its client left.
            let _ = server.remove(id);
        }
        is_kept
    });
    for (mut one, player) in &mut characters {
        one.take_edits();
        let Some(id) = one.mover.character.id() else { continue };
        let outcome = match (enrolled.get(&id), player) {
            (Some((_, last)), _) => pass_on_edits(server, id, &one, last),
            (None, Some(player)) => server.admit(player.0, one.mover.character.clone()),
            (None, None) => server.add(one.mover.character.clone()),
        };
        match outcome {
            Ok(()) => _ = enrolled.insert(id, (one.entity, one.state.0)),
            Err(cause) if enrolled.contains_key(&id) => {
                error!("the server ignores an edit of {}, because {cause}", one.entity)
            }
            // Its client may have left while it was being spawned.
            Err(cause) => {
                warn!("{} is despawned, because {cause}", one.entity);
                commands.entity(one.entity).despawn();
            }
        }
        if player.is_none() {
            let _ = server.set_input(id, one.input.take());
        }
    }
}

/// Only what the game has changed is passed on, so that an edit made through the server itself stands.
fn pass_on_edits<G: NetGame>(
    server: &mut Server<G>,
    id: BodyId,
    one: &SteppedItem<G>,
    last: &State<G>,
) -> Result<(), surefoot_net::Error> {
    let (state, game_config) = (one.state.0, one.game_config.as_ref().filter(|config| config.is_changed()));
    let config = one.controller.is_changed().then(|| one.mover.character.config());
    if state == *last && config.is_none() && game_config.is_none() {
        return Ok(());
    }
    server.edit(id, |character| {
        if state != *last {
            character.set_state(state);
        }
        if let Some(config) = config.filter(|&config| config != character.config()) {
            // The working copy has checked it.
            let _ = character.set_config(config.clone());
        }
        game_config.into_iter().for_each(|config| character.set_game_config(config.0.clone()));
    })
}

fn step<G: NetGame>(
    mut net: ResMut<NetServer<G>>,
    mut characters: Query<(Stepped<G>, Has<PlayedBy>)>,
    mut world: ResMut<CharacterWorld>,
) {
    let NetServer { server, enrolled, .. } = &mut *net;
    if server.count_down() {
        return;
    }
    if let Err(cause) = server.step_mut(&mut world.rewritable()) {
        error!("the server's tick is incomplete, because {cause}");
    }
    for (&id, (entity, last)) in enrolled {
        let (Some(character), Ok((mut one, is_played))) = (server.character(id), characters.get_mut(*entity)) else {
            continue;
        };
        *last = character.state();
        one.state.set_if_neq(CharacterState(*last));
        one.outcome.follow(character);
        if let Some(input) = server.input(id).filter(|_| is_played) {
            one.input.show_played(input);
        }
        if let Some(entity) = character.base().filter(|_| is_played).and_then(|base| world.unnamed(base)) {
            warn_once!("a player stands on {entity}, which has no StableId, so its client will mispredict");
        }
    }
}
