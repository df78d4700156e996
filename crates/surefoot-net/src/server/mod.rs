//! The authority.

mod bodies;
mod characters;
mod configs;
mod member;
mod messages;
mod peer;
mod queue;
mod settings;
mod showing;
mod snapshots;
mod tick;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use surefoot::modes::{Game, Standard};
use surefoot::{BodyId, Character, Crowd, Input};

use self::bodies::Bodies;
use self::member::Member;
use self::peer::Peer;
pub use self::settings::ServerSettings;
use self::snapshots::Snapshots;
pub use self::views::View;
use crate::error::within;
use crate::rules::NoRules;
use crate::wire::{self, Envelope, Fault, GOODBYES, LAST_TICK, Up};
use crate::{ClientId, Error, NetGame, PeerStats, Reason, Rules, ServerStats, Terms};

/// Strangers get no answer while this many packets or events wait to be polled.
const MOST_WAITING: usize = 1 << 14;

/// What a server tells the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client with the right terms wants to join. Answer with [`Server::admit`] or [`Server::kick`].
    Asked(ClientId),
    /// A client was turned away, for its terms or for want of room.
    #[non_exhaustive]
    Refused {
        /// The client.
        client: ClientId,
        /// Why.
        reason: Reason,
    },
    /// A client that had asked to join has gone, and its character with it.
    #[non_exhaustive]
    Left {
        /// The client.
        client: ClientId,
        /// The id of its character, if it had been admitted.
        character: Option<BodyId>,
        /// Why.
        reason: Reason,
    },
}

/// Steps every character, one input a tick, and tells each client what it needs to know.
///
/// Each tick: [`receive`](Self::receive) packets, answer [events](Self::poll_event), advance the world to
/// [`next_tick`](Self::next_tick), [`step`](Self::step), and send what [`poll_packet`](Self::poll_packet) gives. Its
/// only clock is its count of ticks.
pub struct Server<G: Game = Standard> {
    terms: Terms,
    settings: ServerSettings,
    /// The last tick that was run. It is below `start` during the countdown.
    now: i64,
    start: i64,
    peers: BTreeMap<ClientId, Peer>,
    arrivals: i64,
    /// These three are side by side, by rising id.
    characters: Vec<Character<G>>,
    members: Vec<Member<G>>,
    inputs: Vec<Input>,
    crowd: Crowd,
    snapshots: Snapshots,
    /// With a count of their jumps.
    platforms: BTreeMap<BodyId, u8>,
    rules: Arc<dyn Rules<G>>,
    bodies: Bodies,
    /// The clients that may have messages ready.
    senders: VecDeque<ClientId>,
    events: VecDeque<ServerEvent>,
    packets: VecDeque<(ClientId, Vec<u8>)>,
    stats: ServerStats,
}

impl<G: NetGame> Server<G> {
    /// A server with no characters, whose world is at tick `start`.
    ///
    /// # Errors
    /// If a setting is out of range, or `start` is past 2^43.
    pub fn new(terms: Terms, settings: ServerSettings, start: u64) -> Result<Self, Error> {
        settings.check()?;
        within("the first tick", start as f64, 0.0, (LAST_TICK / 2) as f64)?;
        Ok(Self {
            now: start as i64 - (settings.countdown * terms.rate).ceil() as i64,
            start: start as i64,
            terms,
            settings,
            peers: BTreeMap::new(),
            arrivals: 0,
            characters: Vec::new(),
            members: Vec::new(),
            inputs: Vec::new(),
            crowd: Crowd::new(),
            snapshots: Snapshots::default(),
            platforms: BTreeMap::new(),
            rules: Arc::new(NoRules),
            bodies: Bodies::default(),
            senders: VecDeque::new(),
            events: VecDeque::new(),
            packets: VecDeque::new(),
            stats: ServerStats::default(),
        })
    }

    /// Takes in a packet from a client. A bad one is dropped and counted.
    pub fn receive(&mut self, client: ClientId, packet: &[u8]) {
        let result = Envelope::open(packet).and_then(|(envelope, inner)| {
            inner.map_or(Ok(()), |inner| self.take_packet(client, inner))?;
            envelope.map_or(Ok(()), |envelope| self.open(client, envelope))
        });
        self.stats.traffic.received(packet, result);
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.stats.traffic.received(packet, result);
        }
    }

    /// The next packet to send, and to whom.
    pub fn poll_packet(&mut self) -> Option<(ClientId, Vec<u8>)> {
        let (client, packet) = self.packets.pop_front()?;
        let packet = self.wrap(client, packet);
        self.stats.traffic.sent(&packet);
        Some((client, packet))
    }

    /// The next thing that the game should know.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// Sends a client away, whether it has been admitted or only asked, and removes its character.
    pub fn kick(&mut self, client: ClientId) {
        self.dismiss(client, Reason::Kicked);
    }

    /// Says that the transport has lost a client, so that its character goes now rather than at the timeout.
    pub fn lose(&mut self, client: ClientId) {
        self.part(client, Reason::Lost);
    }

    /// Sends every client away. Poll and send the packets afterwards.
    pub fn close(&mut self) {
        while let Some(&client) = self.peers.keys().next() {
            self.dismiss(client, Reason::Closed);
        }
    }

    /// The admitted clients with the ids of their characters.
    pub fn clients(&self) -> impl Iterator<Item = (ClientId, BodyId)> {
        self.peers.iter().filter_map(|(&client, peer)| Some((client, peer.character?)))
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &ServerSettings {
        &self.settings
    }

    /// Its counters.
    pub fn stats(&self) -> ServerStats {
        self.stats
    }

    /// Its counters for a client that has not gone.
    pub fn peer_stats(&self, client: ClientId) -> Option<PeerStats> {
        self.peers.get(&client).map(|peer| peer.stats)
    }

    fn take_packet(&mut self, client: ClientId, packet: &[u8]) -> Result<(), Fault> {
        let known = self.peers.get(&client).map_or(i64::MIN, |peer| peer.queue.acknowledged());
        match Up::read(packet, known)? {
            Up::Hello(terms) => self.greet(client, terms),
            Up::Inputs(inputs) => {
                self.peers.get_mut(&client).ok_or(Fault::Unexpected)?.receive(&inputs, self.now, &self.terms)
            }
            Up::Bye => self.part(client, Reason::Left).then_some(()).ok_or(Fault::Unexpected),
        }
    }

    fn greet(&mut self, client: ClientId, terms: Option<Terms>) -> Result<(), Fault> {
        // A client says hello until it hears back, so more of them are no fault. They do not keep it alive.
        if self.peers.contains_key(&client) {
            return Ok(());
        }
        if self.events.len().max(self.packets.len()) >= MOST_WAITING {
            return Err(Fault::Unexpected);
        }
        let difference = terms.map_or(Some(Reason::Version), |terms| self.terms.difference(&terms));
        if let Some(reason) = difference.or((self.peers.len() >= self.settings.max_clients).then_some(Reason::Full)) {
            self.packets.push_back((client, wire::bye(reason)));
            self.events.push_back(ServerEvent::Refused { client, reason });
        } else {
            self.arrivals += 1;
            self.peers.insert(client, Peer::new(self.now, self.arrivals));
            self.events.push_back(ServerEvent::Asked(client));
        }
        Ok(())
    }

    fn dismiss(&mut self, client: ClientId, reason: Reason) {
        if self.part(client, reason) {
            self.packets.extend(std::iter::repeat_n((client, wire::bye(reason)), GOODBYES));
        }
    }

    fn part(&mut self, client: ClientId, reason: Reason) -> bool {
        let Some(Peer { character, .. }) = self.peers.remove(&client) else { return false };
        if let Some(index) = character.and_then(|id| self.index(id).ok()) {
            self.take_out(index);
        }
        // A game that has not yet heard of the client need never.
        let waiting = self.events.len();
        self.events.retain(|&event| event != ServerEvent::Asked(client));
        if self.events.len() == waiting || character.is_some() {
            self.events.push_back(ServerEvent::Left { client, character, reason });
        }
        true
    }
}

// The game's rules and paths are pure functions, so a panic leaves nothing of theirs half changed.
impl<G: Game> UnwindSafe for Server<G> {}
impl<G: Game> RefUnwindSafe for Server<G> {}

impl<G: Game> fmt::Debug for Server<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("tick", &self.now).field("stats", &self.stats).finish_non_exhaustive()
    }
}
