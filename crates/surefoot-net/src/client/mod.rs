//! The predicting side.

mod clock;
mod ledger;
mod platforms;
mod prediction;
mod receive;
mod remotes;
mod sender;
mod settings;
mod step;
mod view;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use surefoot::modes::{Game, Standard};
use surefoot::{BodyId, Character, Config, Event, State, math};

use self::clock::Follower;
pub use self::ledger::ClientEvent;
use self::ledger::Ledger;
pub(crate) use self::platforms::MOST_PLATFORMS;
use self::platforms::Platforms;
pub use self::platforms::PoseHistory;
pub(crate) use self::prediction::MOST_CHANGES;
use self::prediction::{Prediction, Saved};
pub(crate) use self::remotes::MOST_REMOTES;
pub use self::remotes::Remote;
use self::remotes::Remotes;
use self::sender::Sender;
pub use self::settings::ClientSettings;
use self::view::Offset;
use crate::server::GOODBYES;
use crate::wire::{self, Inbox, Seen};
use crate::{Change, ClientStats, Error, NetGame, Reason, Terms};

/// The seconds between hellos.
const HELLO_GAP: f64 = 0.1;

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
    /// The ticks between snapshots.
    interval: u32,
    config: Box<Config>,
    game: G::Config,
}

/// The server's newest word on the client's own character, until a step takes it in.
struct Word<G: Game> {
    saved: Saved<G>,
    teleports: u8,
    events: Vec<(i64, Event)>,
    events_after: i64,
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
    greeted_at: Option<f64>,
    /// The newest snapshot's tick, and that of the newest with the client's own state.
    newest: Option<i64>,
    newest_own: Option<i64>,
    seen: Seen,
    inbox: Inbox,
    sender: Sender,
    /// From the client's time to the predicted time, and from the time of remote characters to the client's.
    lead: Follower,
    lag: Follower,
    welcome: Option<Welcome<G>>,
    word: Option<Word<G>>,
    changes: VecDeque<(i64, Change<G>)>,
    prediction: Option<Prediction<G>>,
    teleports: u8,
    offset: Offset,
    ledger: Ledger,
    platforms: Platforms,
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
            greeted_at: None,
            newest: None,
            newest_own: None,
            seen: Seen::default(),
            inbox: Inbox::default(),
            lead: Follower::default(),
            lag: Follower::default(),
            welcome: None,
            word: None,
            changes: VecDeque::new(),
            prediction: None,
            teleports: 0,
            offset: Offset::default(),
            ledger: Ledger::default(),
            platforms: Platforms::default(),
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
        // Until something is drawn, the clocks may jump.
        let steered = if self.prediction.is_some() { elapsed } else { f64::INFINITY };
        self.lead.follow(self.settings.margin + clock::resends(self.stats.loss) * self.sender.gap().min(0.1), steered);
        let interval = self.welcome.as_ref().map_or(1, |welcome| welcome.interval);
        self.lag.follow(self.settings.buffered_snapshots * f64::from(interval) / self.terms.rate, steered);
        self.remotes.forget(self.remote_time(), self.terms.rate);

        let halvings = if self.settings.smoothing > 0.0 { elapsed / self.settings.smoothing } else { f64::INFINITY };
        let kept = math::exp(-std::f64::consts::LN_2 * halvings);
        self.offset.fade(kept);
        self.platforms.fade(kept);
    }

    /// The next packet to send to the server.
    pub fn poll_packet(&mut self) -> Option<Vec<u8>> {
        let packet = if let Some(reason) = self.ended {
            self.goodbyes = self.goodbyes.checked_sub(1)?;
            wire::bye(reason)
        } else if self.newest.is_some() {
            let (clock, view_time) = (self.clock().filter(|_| self.prediction.is_some()), self.remote_time());
            self.sender.poll(self.now, clock, self.inbox.received(), view_time)?
        } else if self.greeted_at.is_none_or(|greeted| self.now - greeted >= HELLO_GAP) {
            self.greeted_at = Some(self.now);
            wire::hello(&self.terms)
        } else {
            return None;
        };
        self.stats.traffic.sent(&packet);
        Some(packet)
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

    /// The server's word that the prediction starts from, with the number of its tick.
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

impl<G: Game> fmt::Debug for Client<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("ended", &self.ended).field("stats", &self.stats).finish_non_exhaustive()
    }
}
