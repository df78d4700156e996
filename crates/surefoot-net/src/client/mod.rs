//! The predicting side.

mod aim;
mod bodies;
mod clock;
mod connection;
mod guesses;
mod ledger;
mod messages;
mod neighbours;
mod platforms;
mod prediction;
mod receive;
mod remotes;
mod sender;
mod settings;
mod smoothing;
mod step;
mod track;
mod view;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use surefoot::modes::{Game, Standard};
use surefoot::{BodyId, Character, Event, State, math};

use self::aim::Sight;
use self::bodies::Bodies;
use self::clock::ClockOffset;
use self::connection::Connection;
pub use self::ledger::ClientEvent;
use self::ledger::Ledger;
use self::messages::Messages;
use self::neighbours::{Configs, Neighbours};
use self::prediction::{Prediction, Saved};
use self::remotes::Remotes;
pub use self::remotes::{Remote, RemoteEvent};
use self::sender::Sender;
pub use self::settings::ClientSettings;
use self::smoothing::Offset;
use crate::rules::NoRules;
use crate::wire::{self, GOODBYES, Inbox, Neighbour};
use crate::{BodyChange, Change, ClientStats, Error, NetGame, Reason, Rules, Terms};

/// How far a client has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The server has not admitted it yet.
    Joining,
    /// It is admitted, and is setting its clock or waiting out the countdown.
    Waiting,
    /// It is predicting.
    Playing,
    /// It is over. To join again, make a new client.
    Ended(Reason),
}

struct Welcome<G: Game> {
    id: BodyId,
    start: i64,
    rules: wire::Rules,
    configs: Configs<G>,
}

/// The server's newest state of the client's own character, until a step takes it in.
struct ServerState<G: Game> {
    saved: Saved<G>,
    teleports: u8,
    events: Vec<(i64, Event)>,
    events_after: i64,
    neighbours: Vec<Neighbour<G>>,
    /// How long the stream of notices was on that tick.
    stream_length: u64,
}

/// Predicts one character, and keeps track of the others.
///
/// Each frame: [`receive`](Self::receive) packets; [`update`](Self::update) the time; for each
/// [`next_tick`](Self::next_tick), advance the world and [`step`](Self::step); send what
/// [`poll_packet`](Self::poll_packet) gives; draw. Times are measured from any one moment, on a clock that never goes
/// back.
pub struct Client<G: Game = Standard> {
    terms: Terms,
    settings: ClientSettings,
    ended: Option<Reason>,
    goodbyes: usize,
    /// All times are in seconds since this one, which is the first that the client was given.
    epoch: Option<Duration>,
    now: f64,
    heard_at: f64,
    /// The newest snapshot's tick, and that of the newest with the client's own state.
    newest: Option<i64>,
    newest_own: Option<i64>,
    connection: Connection,
    inbox: Inbox,
    sender: Sender,
    /// From the client's time to the predicted time, and from the time of remote characters to the client's.
    lead: ClockOffset,
    lag: ClockOffset,
    welcome: Option<Welcome<G>>,
    /// It has been told how the world differs from the level.
    has_caught_up: bool,
    server_state: Option<ServerState<G>>,
    /// Confirmed ticks whose notices have not all come, each with the stream's length then.
    unsettled: Vec<(i64, u64)>,
    rules: Arc<dyn Rules<G>>,
    changes: VecDeque<(i64, Change<G>)>,
    prediction: Option<Prediction<G>>,
    teleports: u8,
    offset: Offset,
    ledger: Ledger,
    bodies: Bodies,
    neighbours: Neighbours<G>,
    remote_offsets: BTreeMap<BodyId, Offset>,
    messages: Messages,
    /// The frame that the next step reports.
    sight: Option<Sight>,
    remotes: Remotes,
    stats: ClientStats,
}

impl<G: NetGame> Client<G> {
    /// A client that starts to join as soon as its packets are polled.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(terms: Terms, settings: ClientSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            sender: Sender::new(terms.rate, settings.upload_rate),
            terms,
            settings,
            ended: None,
            goodbyes: 0,
            epoch: None,
            now: 0.0,
            heard_at: 0.0,
            newest: None,
            newest_own: None,
            connection: Connection::default(),
            inbox: Inbox::default(),
            lead: ClockOffset::default(),
            lag: ClockOffset::default(),
            welcome: None,
            has_caught_up: false,
            server_state: None,
            unsettled: Vec::new(),
            rules: Arc::new(NoRules),
            changes: VecDeque::new(),
            prediction: None,
            teleports: 0,
            offset: Offset::default(),
            ledger: Ledger::default(),
            bodies: Bodies::default(),
            neighbours: Neighbours::new(),
            remote_offsets: BTreeMap::new(),
            messages: Messages::default(),
            sight: None,
            remotes: Remotes::default(),
            stats: ClientStats::default(),
        })
    }

    /// Moves the client's clocks and smoothing on to the time `now`.
    pub fn update(&mut self, now: Duration) {
        let now = self.seconds(now).max(self.now);
        let elapsed = now - std::mem::replace(&mut self.now, now);
        if now - self.heard_at > self.settings.timeout.max(4.0 / self.terms.rate) {
            self.end(Reason::TimedOut);
        }
        self.steer_clocks(elapsed);

        let halvings = if self.settings.smoothing > 0.0 { elapsed / self.settings.smoothing } else { f64::INFINITY };
        let kept = math::exp(-std::f64::consts::LN_2 * halvings);
        self.offset.fade(kept, self.settings.snap_distance);
        self.bodies.offsets.fade(kept);
        self.remote_offsets.retain(|_, offset| {
            offset.fade(kept, self.settings.snap_distance);
            !offset.is_spent()
        });
    }

    /// Sets the game's rules, which must be the server's. Do it before the first step.
    pub fn set_rules(&mut self, rules: Arc<dyn Rules<G>>) {
        self.rules = rules;
    }

    /// The last change that has been made to a body, with the number of its tick. It may be a predicted one.
    pub fn last_change(&self, body: impl Into<BodyId>) -> Option<(u64, &BodyChange)> {
        self.bodies.timeline.written(body.into()).next().map(|(tick, change)| (tick as u64, change))
    }

    /// The number of the prefab to draw a body as, if it is not as the level has it.
    pub fn prefab_of(&self, body: impl Into<BodyId>) -> Option<u32> {
        let prefab = |(_, change): (_, &BodyChange)| match *change {
            BodyChange::Insert { prefab, .. } | BodyChange::Replace { prefab } => Some(Some(prefab)),
            BodyChange::Remove => Some(None),
            _ => None,
        };
        self.bodies.timeline.written(body.into()).find_map(prefab).flatten()
    }

    /// The next thing that the game should know. Use these, not the events of an [`Outcome`](surefoot::Outcome).
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.ledger.poll()
    }

    /// Leaves the server. Poll and send the packets afterwards.
    pub fn leave(&mut self) {
        self.end(Reason::Left);
    }

    /// Says that the transport has lost the server.
    pub fn lose(&mut self) {
        self.ended.get_or_insert(Reason::Lost);
    }

    /// How far it has got.
    pub fn status(&self) -> Status {
        match (self.ended, &self.prediction, &self.welcome) {
            (Some(reason), ..) => Status::Ended(reason),
            (_, Some(_), _) => Status::Playing,
            (.., Some(_)) => Status::Waiting,
            _ => Status::Joining,
        }
    }

    /// The id of its character, once it is admitted.
    pub fn id(&self) -> Option<BodyId> {
        self.welcome.as_ref().map(|welcome| welcome.id)
    }

    /// Its character as predicted, from the first step on.
    pub fn character(&self) -> Option<&Character<G>> {
        self.prediction.as_ref().map(|prediction| &prediction.character)
    }

    /// The server's state that the prediction starts from, with the number of its tick.
    pub fn server_state(&self) -> Option<(u64, State<G>)> {
        self.prediction.as_ref().map(|prediction| (prediction.confirmed.tick as u64, prediction.confirmed.state))
    }

    /// Its counters and measures.
    pub fn stats(&self) -> ClientStats {
        self.stats
    }

    fn end(&mut self, reason: Reason) {
        if self.ended.is_none() {
            (self.ended, self.goodbyes) = (Some(reason), GOODBYES);
        }
    }

    fn seconds(&mut self, time: Duration) -> f64 {
        time.saturating_sub(*self.epoch.get_or_insert(time)).as_secs_f64()
    }

    /// The predicted time, in ticks. A tick is run as the clock reaches its number.
    fn clock(&self) -> Option<f64> {
        self.lead.value().filter(|_| self.lead.is_settled()).map(|lead| (self.now + lead) * self.terms.rate)
    }

    /// The time at which remote characters are drawn, in ticks.
    fn remote_time(&self) -> f64 {
        self.lag.value().map_or(f64::NEG_INFINITY, |lag| (self.now - lag) * self.terms.rate)
    }
}

// The game's rules and paths are pure functions, so a panic leaves nothing of theirs half changed.
impl<G: Game> UnwindSafe for Client<G> {}
impl<G: Game> RefUnwindSafe for Client<G> {}

impl<G: Game> fmt::Debug for Client<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("ended", &self.ended).field("stats", &self.stats).finish_non_exhaustive()
    }
}
