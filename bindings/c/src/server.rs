//! The server

use std::sync::Arc;

use surefoot as sf;
use surefoot::World as _;
use surefoot_net::{self as net, ClientId};

use crate::any_character::{AnyCharacter, Either, Held, Kind, Owned, either};
use crate::character::Character;
use crate::custom::Custom;
use crate::edge::{Bytes, BytesOut, Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, Text, object};
use crate::errors::{Status, ask, call};
use crate::input::{self, Input};
use crate::query::Hit;
use crate::shape::at_most;
use crate::terms::{
    Endpoint, MAX_MESSAGE, MAX_SHOWN, Message, NetStats, Reason, Terms, changing, delivery, give_packet,
};
use crate::values::{NO_ID, Tick, Vec3, id_or_none};
use crate::world::World;

/// Steps every character as one crowd, and has the last word. It has no socket and no clock.
///
/// Each tick: receive packets, answer events, advance the world to the next tick, step, and send the packets that it
/// gives. The transport names each connection by a number, `client`, which it never uses again.
pub type Server = Handle<Endpoint<AnyServer>>;
type AnyServer = Either<net::Server, net::Server<Custom>>;
object!(Endpoint<AnyServer>, "sf_server", 12);

/// A server's settings.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ServerDef {
    size: u32,
    /// The most clients, counting those that wait to be admitted.
    pub max_clients: u32,
    /// The number of the tick that the world is at.
    pub start_tick: u64,
    /// Snapshots a second for each client.
    pub snapshot_rate: f64,
    /// A client is sent the characters and replicated bodies within this many metres. It may be infinite.
    pub interest_radius: f64,
    /// Characters within this many metres are sent before any others, at full precision.
    pub detail_radius: f64,
    /// The bytes a second that each client is sent, headers included. It may be infinite.
    pub download_rate: f64,
    /// A client simulates the nearest characters within this many metres with its own.
    pub simulation_radius: f64,
    /// A client that is silent for this many seconds is dropped.
    pub timeout: f64,
    /// For this many seconds of late input, the last move is repeated.
    pub repeat_for: f64,
    /// The seconds of poses that are kept for hit tests.
    pub history: f64,
    /// The most metres by which a client's report of its view is believed.
    pub view_tolerance: f64,
    /// The fastest that a client's root motion may move it. A game without root motion should set 0.
    pub root_motion_speed: f64,
    /// The most other characters that a client is sent.
    pub max_remotes: u32,
    /// The most of them that it simulates.
    pub max_simulated: u32,
    /// The bytes that the transport adds to each packet.
    pub packet_overhead: u32,
    /// Whether to step on a pool of threads, as a parallel crowd does.
    pub is_parallel: Flag,
}

impl Grows for ServerDef {}

/// What a server tells the game.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ServerEventKind(u32);

impl ServerEventKind {
    /// Something that this header has no constant for.
    pub const OTHER: Self = Self(0);
    /// A client with the right terms wants to join. Admit it or kick it.
    pub const ASKED: Self = Self(1);
    /// A client was turned away.
    pub const REFUSED: Self = Self(2);
    /// A client has gone, and its character with it.
    pub const LEFT: Self = Self(3);
}

/// Something that a client did.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ServerEvent {
    size: u32,
    /// What it did.
    pub kind: ServerEventKind,
    /// The client.
    pub client: u64,
    /// The id of the character that left with it, or SF_NO_ID.
    pub character: u32,
    /// Why it was refused, or left.
    pub reason: Reason,
    /// The reason in words, or "".
    pub reason_text: Text,
}

impl Grows for ServerEvent {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_server_def(def: SizedOut<ServerDef>) -> Status {
    call(|| def.fill("def", || Ok(ServerDef::default())))
}

/// Creates a server with no characters.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_create(terms: Terms, def: SizedIn<ServerDef>, server: Out<Server>) -> Status {
    call(|| {
        let (place, agreed, def) = (server.place("server")?, terms.read()?, def.read("def")?);
        let mut inner = match agreed.game {
            Some(_) => Either::Custom(net::Server::new(agreed.terms, def.settings(), def.start_tick)?),
            None => Either::Standard(net::Server::new(agreed.terms, def.settings(), def.start_tick)?),
        };
        either!(&mut inner, server => {
            server.set_rules(Arc::new(agreed.prefabs.clone()));
            server.crowd_mut().set_parallel(def.is_parallel.get());
        });
        place.set(Server::new(Endpoint::new(inner, &agreed))?);
        Ok(())
    })
}

/// Destroys the handle and the server's characters. The handles to those must still be destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_destroy(server: Server) -> Status {
    call(|| server.destroy())
}

/// Takes in a packet from a client.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_receive(server: Server, client: u64, packet: Bytes, count: usize) -> Status {
    call(|| {
        let packet = packet.slice("packet", count)?;
        changing!(server, server => server.receive(ClientId(client), packet));
        Ok(())
    })
}

/// Takes the next packet to send, and to whom, or gives SF_NONE. `capacity` must be at least SF_MAX_PACKET.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_poll_packet(
    server: Server,
    client: Out<u64>,
    packet: BytesOut,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    ask(|| {
        let place = client.place("client")?;
        give_packet((packet, capacity, count), || {
            let Some((client, bytes)) = changing!(server, server => server.poll_packet()) else { return Ok(None) };
            place.set(client.0);
            Ok(Some(bytes))
        })
    })
}

/// Takes the next event, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_poll_event(server: Server, event: SizedOut<ServerEvent>) -> Status {
    ask(|| Ok(event.place("event")?.set_any(changing!(server, server => server.poll_event()))))
}

/// Lets in a client that asked, to play a character that has an id and the terms' game.
///
/// The character then belongs to the server, which steps it. Its handle still reads and changes it, and the client
/// hears of each change. Once it has left, the handle gives SF_ERROR_NOT_FOUND, and must still be destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_admit(server: Server, client: u64, character: Character) -> Status {
    call(|| adopt(server, Some(ClientId(client)), character))
}

/// As `sf_server_admit`, for a character that no client plays.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_add(server: Server, character: Character) -> Status {
    call(|| adopt(server, None, character))
}

/// Removes the character with this id, and kicks the client that plays it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_remove(server: Server, id: u32) -> Status {
    call(|| Ok(changing!(server, server => server.remove(id).map(drop))?))
}

/// Sends a client away, whether it was admitted or only asked.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_kick(server: Server, client: u64) -> Status {
    call(|| {
        changing!(server, server => server.kick(ClientId(client)));
        Ok(())
    })
}

/// Says that the transport has lost a client, so that its character goes now and not at the timeout.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_lose(server: Server, client: u64) -> Status {
    call(|| {
        changing!(server, server => server.lose(ClientId(client)));
        Ok(())
    })
}

/// Sends every client away. Poll and send the packets afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_close(server: Server) -> Status {
    call(|| {
        changing!(server, server => server.close());
        Ok(())
    })
}

/// Gets the tick that the next step will run.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_get_next_tick(server: Server, tick: Out<Tick>) -> Status {
    call(|| tick.fill("tick", || Ok(either!(&server.read()?.inner, server => server.next_tick()).into())))
}

/// Runs the next tick, which the world must have been advanced to, and writes the snapshots that are due. If a
/// change that is due cannot be made, it gives an error, and the tick has run without that change.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_step(server: Server, world: World) -> Status {
    call(|| {
        let mut world = world.write()?;
        Ok(changing!(server, server => server.step_mut(&mut *world))?)
    })
}

/// Sets the input of a character that no client plays. It is repeated, without what happens once, until it is set
/// again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_set_input(server: Server, id: u32, input: SizedIn<Input>) -> Status {
    call(|| {
        let input = input::read(input)?;
        Ok(changing!(server, server => server.set_input(id, input))?)
    })
}

/// Gets the input that a character was given on the last tick, for the game's own buttons, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_get_input(server: Server, id: u32, input: SizedOut<Input>) -> Status {
    ask(|| Ok(input.place("input")?.set_any(either!(&server.read()?.inner, server => server.input(id)))))
}

/// Tests a client's shot of the last tick against the other characters as that client saw them, and against the world.
/// Cast it from where the client's character now is. A miss gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_cast_ray_as_seen(
    server: Server,
    world: World,
    client: u64,
    origin: Vec3,
    reach: Vec3,
    hit: SizedOut<Hit>,
) -> Status {
    ask(|| {
        let (place, world, client) = (hit.place("hit")?, world.read()?, ClientId(client));
        let (shooter, seen): (_, Vec<_>) = either!(&server.read()?.inner, server => {
            let playing = server.clients().find(|&(other, _)| other == client);
            let ids = server.characters().iter().filter_map(sf::Character::id);
            let seen = |id| Some(sf::Bystander::new(server.capsule_seen_by(client, id, &*world)?).with_id(id));
            (playing.ok_or(net::Error::UnknownClient(client))?.1, ids.filter_map(seen).collect())
        });
        let filter = sf::Filter::default().ignoring(shooter);
        Ok(place.set_any(sf::Among::new(&*world, &seen).cast_ray(origin, reach, filter, world.now())?))
    })
}

/// Sends a client a message of the game's own. A reliable one arrives once and in order.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_send(server: Server, client: u64, is_reliable: Flag, bytes: Bytes, count: usize) -> Status {
    call(|| {
        let bytes = bytes.slice("bytes", at_most("count", count, MAX_MESSAGE)?)?;
        Ok(changing!(server, server => server.send(ClientId(client), delivery(is_reliable), bytes))?)
    })
}

/// As `sf_server_send`, to every admitted client. If too many wait for one, it gives an error, and the others get it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_broadcast(server: Server, is_reliable: Flag, bytes: Bytes, count: usize) -> Status {
    call(|| {
        let bytes = bytes.slice("bytes", at_most("count", count, MAX_MESSAGE)?)?;
        Ok(changing!(server, server => server.broadcast(delivery(is_reliable), bytes))?)
    })
}

/// Takes the next message whose tick has been run, or gives SF_NONE. One that does not fit waits, with its length
/// written.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_poll_message(
    server: Server,
    bytes: BytesOut,
    capacity: usize,
    message: SizedOut<Message>,
) -> Status {
    let poll = |inner: &mut AnyServer| either!(inner, server => server.poll_message()).map(|(from, it)| (from.0, it));
    ask(|| server.write()?.poll_message(poll, (bytes, capacity), message))
}

/// Shows other clients up to SF_MAX_SHOWN bytes with a character, such as its health, until others are shown.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_show(server: Server, id: u32, bytes: Bytes, count: usize) -> Status {
    call(|| {
        let bytes = bytes.slice("bytes", at_most("count", count, MAX_SHOWN)?)?;
        Ok(changing!(server, server => server.show(id, &bytes))?)
    })
}

/// Sets how much a character matters to other clients when bandwidth is short. It is 1 at first, and 0 hides it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_set_importance(server: Server, id: u32, importance: f64) -> Status {
    call(|| Ok(changing!(server, server => server.set_importance(id, importance))?))
}

/// Gets the counters of a client, or gives SF_NONE if it has gone.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_get_stats(server: Server, client: u64, stats: SizedOut<NetStats>) -> Status {
    ask(|| {
        let place = stats.place("stats")?;
        Ok(place.set_any(either!(&server.read()?.inner, server => server.peer_stats(ClientId(client)))))
    })
}

/// Moves a character from its handle to a server.
fn adopt(handle: Server, client: Option<ClientId>, character: Character) -> Result {
    fn give<G: Kind>(server: &mut net::Server<G>, client: Option<ClientId>, own: &mut Owned) -> Result<sf::BodyId> {
        let character = G::pick(own).ok_or_else(other_game)?.clone();
        let id = character.id().unwrap_or(sf::BodyId::ANONYMOUS);
        match client {
            Some(client) => server.admit(client, character)?,
            None => server.add(character)?,
        }
        Ok(id)
    }
    let (mut held, mut server) = (character.write()?, handle.write()?);
    let own = held.own()?;
    if either!(&*own, character => character.definition()).map(Arc::as_ptr) != server.game.as_ref().map(Arc::as_ptr) {
        return Err(other_game());
    }
    *held = Held::OnServer(handle, server.with(|inner| either!(inner, server => give(server, client, own)))?);
    Ok(())
}

fn other_game() -> Fault {
    Fault::invalid("the character's game is not the one in the server's terms")
}

/// Converts the settings that have one name on both sides, in both directions.
macro_rules! same_settings {
    (numbers: $($number:ident)+; counts: $($count:ident)+) => {
        impl Default for ServerDef {
            fn default() -> Self {
                let usual = net::ServerSettings::default();
                let is_parallel = false.into();
                Self { size: 0, start_tick: 0, is_parallel, $($number: usual.$number,)+ $($count: usual.$count as u32,)+ }
            }
        }

        impl ServerDef {
            fn settings(&self) -> net::ServerSettings {
                let mut settings = net::ServerSettings::default();
                $(settings.$number = self.$number;)+
                $(settings.$count = self.$count as usize;)+
                settings
            }
        }
    };
}

same_settings! {
    numbers: snapshot_rate interest_radius detail_radius download_rate simulation_radius timeout repeat_for history
        view_tolerance root_motion_speed;
    counts: max_clients max_remotes max_simulated packet_overhead
}

impl From<net::ServerEvent> for ServerEvent {
    fn from(event: net::ServerEvent) -> Self {
        let of = |kind, client: ClientId| Self { kind, client: client.0, character: NO_ID, ..Self::default() };
        let ended = |kind, client, reason: net::Reason| Self {
            reason: reason.into(),
            reason_text: Text::lasting(&reason.to_string()),
            ..of(kind, client)
        };
        match event {
            net::ServerEvent::Asked(client) => of(ServerEventKind::ASKED, client),
            net::ServerEvent::Refused { client, reason, .. } => ended(ServerEventKind::REFUSED, client, reason),
            net::ServerEvent::Left { client, character, reason, .. } => {
                Self { character: id_or_none(character), ..ended(ServerEventKind::LEFT, client, reason) }
            }
            _ => of(ServerEventKind::OTHER, ClientId(0)),
        }
    }
}
