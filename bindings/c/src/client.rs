//! The client

use std::sync::Arc;
use std::time::Duration;

use surefoot_net as net;

use crate::any_character::{Either, Held, either, mode_text};
use crate::character::Character;
use crate::custom::Custom;
use crate::edge::{Bytes, BytesOut, Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, Text, object};
use crate::errors::{Status, ask, call};
use crate::input::{self, Button, Input};
use crate::outcome::{Event, EventKind, Placement};
use crate::shape::at_most;
use crate::terms::{Endpoint, MAX_MESSAGE, Message, NetStats, Reason, Terms, changing, delivery, give_packet};
use crate::values::{Form, Pose, Quat, Tick, Vec3, id_or_none};
use crate::world::World;

/// Predicts one character, and keeps track of the others. It has no socket and no clock.
///
/// Each frame: receive packets; update the time; while a tick is due, advance the world to it and step; send the
/// packets that it gives; draw. `now` is in seconds from any one moment, on a clock that never goes back.
pub type Client = Handle<Endpoint<AnyClient>>;
type AnyClient = Either<net::Client, net::Client<Custom>>;
object!(Endpoint<AnyClient>, "sf_client", 13);

/// A client's settings.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ClientDef {
    size: u32,
    /// The buttons that fire. While one is held, the client tells the server what it sees. By default, the game's own.
    pub view_buttons: Button,
    /// The seconds by which inputs should be early at the server, on top of what jitter and loss need.
    pub margin: f64,
    /// The bytes a second that inputs may take.
    pub upload_rate: f64,
    /// The seconds in which what is left of a correction halves on the screen.
    pub smoothing: f64,
    /// A correction of more than this many metres is not smoothed.
    pub snap_distance: f64,
    /// How many snapshots' time other characters are drawn behind.
    pub buffered_snapshots: f64,
    /// The most seconds that another character carries on for without news.
    pub extrapolation: f64,
    /// The seconds of silence after which the client gives up.
    pub timeout: f64,
}

impl Grows for ClientDef {}

/// How far a client has got.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Phase(u32);

impl Phase {
    /// The server has not admitted it yet.
    pub const JOINING: Self = Self(0);
    /// It is admitted, and is setting its clock.
    pub const WAITING: Self = Self(1);
    /// It is predicting.
    pub const PLAYING: Self = Self(2);
    /// It is over. To join again, create a new client.
    pub const ENDED: Self = Self(3);
}

/// Where a client stands.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ClientInfo {
    size: u32,
    /// How far it has got.
    pub phase: Phase,
    /// The id of its character once it is admitted, and until then SF_NO_ID.
    pub id: u32,
    /// Why it ended.
    pub reason: Reason,
    /// The reason in words, or "".
    pub reason_text: Text,
    /// How far through the last predicted tick it draws, from 0 to 1.
    pub fraction: f64,
}

impl Grows for ClientInfo {}

/// Another character, as it should be drawn now.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Remote {
    size: u32,
    /// Its id.
    pub id: u32,
    /// Its feet.
    pub position: Vec3,
    /// The rotation that takes -Z to its facing and Y to its up axis.
    pub rotation: Quat,
    /// The direction to draw the body in.
    pub body_forward: Vec3,
    /// The up axis to draw the body with.
    pub body_up: Vec3,
    /// Its velocity relative to its base.
    pub relative_velocity: Vec3,
    /// Its radius.
    pub radius: f64,
    /// Its height.
    pub height: f64,
    /// Its aim above the horizon.
    pub pitch: f64,
    /// The name of its mode.
    pub mode: Text,
    /// Its form.
    pub form: Form,
    /// The moving body that it rides or has just jumped from, or SF_NO_ID.
    pub platform: u32,
    /// Whether something supports it.
    pub is_grounded: Flag,
    /// Whether it is lower than when standing.
    pub is_crouched: Flag,
    /// Whether news of it is late, so that this is a guess.
    pub is_extrapolated: Flag,
}

impl Grows for Remote {}

/// Sets all but `size` to the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn sf_init_client_def(def: SizedOut<ClientDef>) -> Status {
    call(|| def.fill("def", || Ok(ClientDef::default())))
}

/// Creates a client, which starts to join as soon as its packets are sent.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_create(terms: Terms, def: SizedIn<ClientDef>, client: Out<Client>) -> Status {
    call(|| {
        let (place, agreed, settings) = (client.place("client")?, terms.read()?, def.read("def")?.settings());
        let mut inner = match agreed.game {
            Some(_) => Either::Custom(net::Client::new(agreed.terms, settings)?),
            None => Either::Standard(net::Client::new(agreed.terms, settings)?),
        };
        either!(&mut inner, client => client.set_rules(Arc::new(agreed.prefabs.clone())));
        place.set(Client::new(Endpoint::new(inner, &agreed))?);
        Ok(())
    })
}

/// Destroys the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_destroy(client: Client) -> Status {
    call(|| client.destroy())
}

/// Takes in a packet that arrived at the time `now`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_receive(client: Client, packet: Bytes, count: usize, now: f64) -> Status {
    call(|| {
        let (packet, now) = (packet.slice("packet", count)?, time(now)?);
        changing!(client, client => client.receive(packet, now));
        Ok(())
    })
}

/// Moves its clocks and its smoothing on to the time `now`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_update(client: Client, now: f64) -> Status {
    call(|| {
        let now = time(now)?;
        changing!(client, client => client.update(now));
        Ok(())
    })
}

/// Gets the tick to predict, or gives SF_NONE if none is due.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_next_tick(client: Client, tick: Out<Tick>) -> Status {
    ask(|| {
        let place = tick.place("tick")?;
        Ok(either!(&client.read()?.inner, client => client.next_tick()).map(|tick| place.set(tick.into())).is_some())
    })
}

/// Takes in the server's news, replays if it must, and predicts the tick that is due, which the world must be at.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_step(client: Client, world: World, input: SizedIn<Input>) -> Status {
    call(|| {
        let (mut world, input) = (world.write()?, input::read(input)?);
        Ok(changing!(client, client => client.step(input, &mut *world).map(drop))?)
    })
}

/// Takes the next packet to send, or gives SF_NONE. `capacity` must be at least SF_MAX_PACKET.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_poll_packet(
    client: Client,
    packet: BytesOut,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    ask(|| give_packet((packet, capacity, count), || Ok(changing!(client, client => client.poll_packet()))))
}

/// Takes the next event of its own character, the bodies or the other characters, or gives SF_NONE. Each is given once,
/// however often it is replayed, and one that proves wrong is given again as withdrawn.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_poll_event(client: Client, event: SizedOut<Event>) -> Status {
    ask(|| {
        let place = event.place("event")?;
        Ok(place.set_any(changing!(client, client => match client.poll_event() {
            Some(own) => Some(own_event(own, client.id())),
            None => client.poll_remote_event().map(|it| Event::from(it.event).on_client(it.tick, Some(it.id))),
        })))
    })
}

/// Gets where it stands.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_info(client: Client, info: SizedOut<ClientInfo>) -> Status {
    call(|| {
        let (status, id, fraction) = either!(&client.read()?.inner, it => (it.status(), it.id(), it.fraction()));
        let of = |phase| ClientInfo { phase, id: id_or_none(id), fraction, ..ClientInfo::default() };
        info.place("info")?.set(match status {
            net::Status::Joining => of(Phase::JOINING),
            net::Status::Playing => of(Phase::PLAYING),
            net::Status::Ended(reason) => ClientInfo {
                reason: reason.into(),
                reason_text: Text::lasting(&reason.to_string()),
                ..of(Phase::ENDED)
            },
            _ => of(Phase::WAITING),
        });
        Ok(())
    })
}

/// Creates a handle that reads its predicted character. Until the first step, that gives SF_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_create_character_handle(client: Client, character: Out<Character>) -> Status {
    call(|| character.fill("character", || client.read().and_then(|_| Character::new(Held::OfClient(client)))))
}

/// Gets where to draw its own character, between ticks and with corrections smoothed. Before it plays, SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_placement(client: Client, world: World, placement: SizedOut<Placement>) -> Status {
    ask(|| {
        let (place, world) = (placement.place("placement")?, world.read()?);
        Ok(place.set_any(either!(&client.read()?.inner, client => client.placement(&*world))))
    })
}

/// Gets where to draw a body, to match its riders, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_body_pose(client: Client, world: World, body: u32, pose: Out<Pose>) -> Status {
    ask(|| {
        let (place, world) = (pose.place("pose")?, world.read()?);
        let found = either!(&client.read()?.inner, client => client.body_pose(body, &*world));
        Ok(found.map(|pose| place.set(pose.into())).is_some())
    })
}

/// Gets the number of the prefab to draw a body as. SF_NONE if it is as the level has it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_prefab(client: Client, body: u32, prefab: Out<u32>) -> Status {
    ask(|| {
        let place = prefab.place("prefab")?;
        Ok(either!(&client.read()?.inner, client => client.prefab_of(body)).map(|number| place.set(number)).is_some())
    })
}

/// Lists the other characters, by rising id.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_remotes(
    client: Client,
    world: World,
    remotes: SizedOut<Remote>,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    call(|| {
        let world = world.read()?;
        let all: Vec<_> = either!(&client.read()?.inner, client => client.remotes(&*world).collect());
        remotes.list("remotes", capacity, count, &all)
    })
}

/// Gets the bytes that the server shows with another character, or gives SF_NONE.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_shown(
    client: Client,
    id: u32,
    bytes: BytesOut,
    capacity: usize,
    count: Out<usize>,
) -> Status {
    ask(|| match either!(&client.read()?.inner, client => client.shown::<Vec<u8>>(id)) {
        Some(shown) => bytes.list("bytes", capacity, count, &shown).map(|()| true),
        None => Ok(false),
    })
}

/// Tells the server, with the next input, what is drawn now. Call it on the frame that the player fires on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_report_view(client: Client, world: World) -> Status {
    call(|| {
        let world = world.read()?;
        changing!(client, client => client.report_view(&*world));
        Ok(())
    })
}

/// Sends the server a message of the game's own, which belongs to the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_send(client: Client, is_reliable: Flag, bytes: Bytes, count: usize) -> Status {
    call(|| {
        let bytes = bytes.slice("bytes", at_most("count", count, MAX_MESSAGE)?)?;
        Ok(changing!(client, client => client.send(delivery(is_reliable), bytes))?)
    })
}

/// As `sf_server_poll_message`, for the server's messages.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_poll_message(
    client: Client,
    bytes: BytesOut,
    capacity: usize,
    message: SizedOut<Message>,
) -> Status {
    let poll = |inner: &mut AnyClient| either!(inner, client => client.poll_message()).map(|message| (0, message));
    ask(|| client.write()?.poll_message(poll, (bytes, capacity), message))
}

/// Leaves the server. Poll and send the packets afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_leave(client: Client) -> Status {
    call(|| {
        changing!(client, client => client.leave());
        Ok(())
    })
}

/// Says that the transport has lost the server.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_lose(client: Client) -> Status {
    call(|| {
        changing!(client, client => client.lose());
        Ok(())
    })
}

/// Gets its counters.
#[unsafe(no_mangle)]
pub extern "C" fn sf_client_get_stats(client: Client, stats: SizedOut<NetStats>) -> Status {
    call(|| stats.fill("stats", || Ok(either!(&client.read()?.inner, client => client.stats()).into())))
}

fn time(now: f64) -> Result<Duration> {
    match (0.0..=1e10).contains(&now) {
        true => Ok(Duration::from_secs_f64(now)),
        false => Err(Fault::invalid(format!("`now` is {now}, but must be from 0 to 1e10 seconds"))),
    }
}

fn own_event(event: net::ClientEvent, id: Option<surefoot::BodyId>) -> Event {
    use net::ClientEvent::{BodyAppeared, BodyChanged, BodyVanished, Corrected, Happened, Withdrawn};
    let of_body = |kind, name, tick, body: surefoot::BodyId| {
        let mut event = Event::new(kind, name).on_client(tick, None);
        event.body = body.0;
        event
    };
    match event {
        Happened { tick, event, .. } => Event::from(event).on_client(tick, id),
        Withdrawn { tick, event, .. } => {
            let mut event = Event::from(event).on_client(tick, id);
            event.is_withdrawn = true.into();
            event
        }
        Corrected { tick, distance, .. } => {
            let mut event = Event::new(EventKind::CORRECTED, "corrected").on_client(tick, id);
            event.value = distance;
            event
        }
        BodyAppeared { tick, body, .. } => of_body(EventKind::BODY_APPEARED, "body-appeared", tick, body),
        BodyVanished { tick, body, .. } => of_body(EventKind::BODY_VANISHED, "body-vanished", tick, body),
        BodyChanged { tick, body, .. } => of_body(EventKind::BODY_CHANGED, "body-changed", tick, body),
        _ => Event::new(EventKind::OTHER, "other"),
    }
}

/// Converts the settings that have one name on both sides, in both directions.
macro_rules! same_settings {
    ($($number:ident)+) => {
        impl Default for ClientDef {
            fn default() -> Self {
                let usual = net::ClientSettings::default();
                Self { size: 0, view_buttons: Button(usual.view_buttons), $($number: usual.$number,)+ }
            }
        }

        impl ClientDef {
            fn settings(&self) -> net::ClientSettings {
                let mut settings = net::ClientSettings::default();
                settings.view_buttons = self.view_buttons.0;
                $(settings.$number = self.$number;)+
                settings
            }
        }
    };
}

same_settings!(margin upload_rate smoothing snap_distance buffered_snapshots extrapolation timeout);

impl From<net::Remote> for Remote {
    fn from(remote: net::Remote) -> Self {
        Self {
            size: 0,
            id: remote.id.0,
            position: remote.placement.position.into(),
            rotation: remote.placement.rotation().into(),
            body_forward: remote.body_forward.into(),
            body_up: remote.body_up.into(),
            relative_velocity: remote.relative_velocity.into(),
            radius: remote.radius,
            height: remote.placement.height,
            pitch: remote.pitch,
            mode: mode_text(remote.mode_name),
            form: remote.capsule().shape().into(),
            platform: id_or_none(remote.platform),
            is_grounded: remote.is_grounded.into(),
            is_crouched: remote.is_crouched.into(),
            is_extrapolated: remote.is_extrapolated.into(),
        }
    }
}
