//! What a server and its clients share

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot as sf;
use surefoot_net as net;

use crate::config::Config;
use crate::custom::{Definition, reading_for};
use crate::edge::{BytesOut, Cause, Fault, Flag, Grows, Handle, Out, Result, SizedIn, SizedOut, object};
use crate::errors::{Status, call};
use crate::game::Game;
use crate::world::{BodyDef, World};

/// The longest packet. Packets may be lost, repeated and reordered, and a bad one is dropped and counted.
pub const MAX_PACKET: usize = 1100;
const _: () = assert!(MAX_PACKET >= net::MAX_PACKET);
/// The longest message. One that is not reliable may take 1,000 bytes, less two for its length.
pub const MAX_MESSAGE: usize = 15_998;
/// The most bytes that a server shows with a character.
pub const MAX_SHOWN: usize = 127;

/// The version, tick rate, level, settings and game. A client whose terms differ from the server's is refused.
pub type Terms = Handle<Agreed>;
object!(Agreed, "sf_terms", 11);

/// Why a connection ended, or never began.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Reason(u32);

impl Reason {
    /// It has not ended.
    pub const NONE: Self = Self(0);
    /// The two sides run different versions of Surefoot.
    pub const VERSION: Self = Self(1);
    /// They tick at different rates.
    pub const TICK_RATE: Self = Self(2);
    /// They loaded different levels.
    pub const LEVEL: Self = Self(3);
    /// They have different settings, games or builds.
    pub const CONFIG: Self = Self(4);
    /// The server holds as many clients as it may.
    pub const FULL: Self = Self(5);
    /// The server sent the client away.
    pub const KICKED: Self = Self(6);
    /// The server closed.
    pub const CLOSED: Self = Self(7);
    /// The client left.
    pub const LEFT: Self = Self(8);
    /// Nothing usable came for too long.
    pub const TIMED_OUT: Self = Self(9);
    /// The transport lost the connection.
    pub const LOST: Self = Self(10);
}

/// A message of the game's own that has arrived.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Message {
    size: u32,
    /// How many bytes it has.
    pub length: u32,
    /// The number of the tick that it belongs to.
    pub tick: u64,
    /// On a server, the client that sent it.
    pub client: u64,
}

impl Grows for Message {}

/// The counters of one connection.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct NetStats {
    size: u32,
    /// Bytes sent, without the transport's headers.
    pub bytes_sent: u64,
    /// Bytes received.
    pub bytes_received: u64,
    /// Packets that were received and dropped, as malformed, repeated or stale.
    pub dropped_packets: u64,
    /// On a server, the ticks for which the input had not arrived.
    pub late_inputs: u64,
    /// On a client, how often the server's state was not the predicted one.
    pub corrections: u64,
    /// On a client, the ticks that were run again.
    pub replayed_ticks: u64,
    /// On a client, the furthest that a correction moved the character.
    pub largest_correction: f64,
    /// On a client, the smoothed round trip in seconds.
    pub round_trip: f64,
    /// On a client, the share of its packets that have lately been lost.
    pub loss: f64,
}

impl Grows for NetStats {}

/// Creates the terms for `tick_rate` ticks a second, the bodies now in `world`, and the settings that characters start
/// from. Do it straight after loading the level. `game` may be the null handle. `build` is any number of the game's
/// that must match too, such as a hash of its code and tuning, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_terms_create(
    tick_rate: f64,
    world: World,
    config: Config,
    game: Game,
    build: u64,
    terms: Out<Terms>,
) -> Status {
    call(|| {
        let (place, game) = (terms.place("terms")?, game.read_optional()?.map(|game| game.clone()));
        let mut terms = net::Terms::new(tick_rate, &*world.read()?, &*config.read()?)?;
        if let Some(game) = &game {
            let modes: Vec<_> = game.modes.iter().map(|declared| declared.mode.name).collect();
            terms = terms.with_game(&(modes, game.data_size))?;
        }
        terms = if build == 0 { terms } else { terms.with_game(&build)? };
        place.set(Terms::new(Agreed { terms, game, prefabs: Prefabs::default() })?);
        Ok(())
    })
}

/// Destroys the handle. Servers and clients keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn sf_terms_destroy(terms: Terms) -> Status {
    call(|| terms.destroy())
}

/// Gives a number to a body that the server may insert later. Do the same on both sides, before creating either.
#[unsafe(no_mangle)]
pub extern "C" fn sf_terms_add_prefab(terms: Terms, number: u32, def: SizedIn<BodyDef>) -> Status {
    call(|| {
        let body = def.read("def")?.checked()?;
        terms.write()?.prefabs.0.insert(number, body);
        Ok(())
    })
}

/// Gets how many ticks a client's world should remember: four seconds' worth.
#[unsafe(no_mangle)]
pub extern "C" fn sf_terms_get_history(terms: Terms, history: Out<u32>) -> Status {
    call(|| history.fill("history", || Ok(terms.read()?.terms.history())))
}

#[doc(hidden)]
pub struct Agreed {
    pub(crate) terms: net::Terms,
    pub(crate) game: Option<Arc<Definition>>,
    pub(crate) prefabs: Prefabs,
}

#[derive(Clone, Default)]
pub(crate) struct Prefabs(BTreeMap<u32, sf::Body>);

impl<G: sf::modes::Game> net::Rules<G> for Prefabs {
    fn prefab(&self, number: u32) -> Option<sf::Body> {
        self.0.get(&number).cloned()
    }
}

/// A server or a client, with what C needs besides.
#[doc(hidden)]
pub struct Endpoint<T> {
    pub(crate) inner: T,
    pub(crate) game: Option<Arc<Definition>>,
    /// A message that did not fit the caller's buffer, and who sent it.
    unread: Option<(u64, net::Message)>,
}

/// Runs code that changes the server or the client behind a handle, whichever game it has.
macro_rules! changing {
    ($handle:expr, $inner:ident => $code:expr) => {
        $handle.write()?.with(|inner| $crate::any_character::either!(inner, $inner => $code))
    };
}
pub(crate) use changing;

impl<T> Endpoint<T> {
    pub(crate) fn new(inner: T, terms: &Agreed) -> Self {
        Self { inner, game: terms.game.clone(), unread: None }
    }

    /// Every call that changes it goes through here, since it may read a state.
    pub(crate) fn with<R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        reading_for(self.game.as_ref(), || work(&mut self.inner))
    }

    pub(crate) fn poll_message(
        &mut self,
        poll: impl FnOnce(&mut T) -> Option<(u64, net::Message)>,
        (bytes, capacity): (BytesOut, usize),
        message: SizedOut<Message>,
    ) -> Result<bool> {
        let place = message.place("message")?;
        let Some((client, next)) = self.unread.take().or_else(|| self.with(poll)) else { return Ok(false) };
        let not_bytes = |_| Fault::new(Cause::BadData, "a message was dropped, since it is no list of bytes");
        let content: Vec<u8> = next.read().map_err(not_bytes)?;
        place.set(Message { size: 0, length: content.len() as u32, tick: next.tick(), client });
        bytes.copy("bytes", capacity, &content).inspect_err(|_| self.unread = Some((client, next)))?;
        Ok(true)
    }
}

/// Hands out the packet that `poll` gives, which is run only if the buffer holds any packet.
pub(crate) fn give_packet(
    (packet, capacity, count): (BytesOut, usize, Out<usize>),
    poll: impl FnOnce() -> Result<Option<Vec<u8>>>,
) -> Result<bool> {
    let place = count.place("count")?;
    if let Err(fault) = packet.check("packet", capacity, MAX_PACKET) {
        place.set(MAX_PACKET);
        return Err(fault);
    }
    poll()?.map(|bytes| packet.list("packet", capacity, count, &bytes)).transpose().map(|given| given.is_some())
}

pub(crate) fn delivery(is_reliable: Flag) -> net::Delivery {
    if is_reliable.get() { net::Delivery::Reliable } else { net::Delivery::Unreliable }
}

impl From<net::Reason> for Reason {
    fn from(reason: net::Reason) -> Self {
        match reason {
            net::Reason::Version => Self::VERSION,
            net::Reason::TickRate => Self::TICK_RATE,
            net::Reason::Level => Self::LEVEL,
            net::Reason::Config => Self::CONFIG,
            net::Reason::Full => Self::FULL,
            net::Reason::Kicked => Self::KICKED,
            net::Reason::Closed => Self::CLOSED,
            net::Reason::Left => Self::LEFT,
            net::Reason::TimedOut => Self::TIMED_OUT,
            _ => Self::LOST,
        }
    }
}

impl From<net::Traffic> for NetStats {
    fn from(net::Traffic { bytes_sent, bytes_received, dropped, .. }: net::Traffic) -> Self {
        Self { bytes_sent, bytes_received, dropped_packets: dropped.total(), ..Self::default() }
    }
}

impl From<net::PeerStats> for NetStats {
    fn from(stats: net::PeerStats) -> Self {
        Self { late_inputs: stats.late_inputs, ..stats.traffic.into() }
    }
}

impl From<net::ClientStats> for NetStats {
    fn from(stats: net::ClientStats) -> Self {
        let net::ClientStats { corrections, replayed_ticks, largest_correction, loss, .. } = stats;
        let round_trip = stats.round_trip.as_secs_f64();
        Self { corrections, replayed_ticks, largest_correction, round_trip, loss, ..stats.traffic.into() }
    }
}
