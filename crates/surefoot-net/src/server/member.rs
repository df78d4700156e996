//! What the server keeps beside each character.

use std::collections::VecDeque;

use surefoot::modes::Game;
use surefoot::{BodyId, Character, Event, Input, Pose, Tick, World};

use super::ClientId;
use super::views::Pace;
use crate::wire::{QuantisedRemote, RemotePose};
use crate::{Change, Terms};

/// Events are repeated in snapshots for this many seconds, so that one of them arrives.
const EVENT_SECONDS: f64 = 1.0;
const MOST_EVENTS: usize = 32;
/// A character that leaves a moving base is still sent in its frame for this many seconds in the air. Clients draw
/// bases ahead of remote characters, so in the world's frame a jump on a deck would land astern.
const AIRBORNE_SECONDS: f64 = 3.0;

pub(super) struct Member<G: Game> {
    pub id: BodyId,
    pub owner: Option<ClientId>,
    /// In the order of their ticks.
    pub scheduled: VecDeque<(i64, Change<G>)>,
    pub given: Input,
    pub teleports: u8,
    /// A hash of its configs.
    pub config_key: u64,
    /// The body that it drives.
    pub steered: Option<BodyId>,
    /// The characters that its client simulates.
    pub neighbours: Vec<BodyId>,
    pub pace: Pace,
    pub events: VecDeque<(i64, Event)>,
    /// `events` holds all that came after this tick.
    pub events_after: i64,
    /// Its place in each round of snapshots.
    pub seat: Option<usize>,
    pub importance: f32,
    pub shown: Vec<u8>,
    /// One for each tick, with the pose of its frame. The newest is last.
    past: VecDeque<(QuantisedRemote, Pose)>,
    /// The last moving base, and the last tick on it.
    ridden: Option<(BodyId, i64)>,
}

impl<G: Game> Member<G> {
    pub fn new(id: BodyId, owner: Option<ClientId>, now: i64, config_key: u64) -> Self {
        let (scheduled, events, past, given) = Default::default();
        Self {
            id,
            owner,
            scheduled,
            given,
            teleports: 0,
            config_key,
            steered: None,
            neighbours: Vec::new(),
            pace: Pace::default(),
            events,
            events_after: now,
            seat: None,
            importance: 1.0,
            shown: Vec::new(),
            past,
            ridden: None,
        }
    }

    /// Notes the tick that the character has just run.
    pub fn record(&mut self, character: &Character<G>, world: &dyn World, tick: Tick, terms: &Terms, kept: usize) {
        let now = tick.number() as i64;
        self.pace.record(character, tick.dt());
        self.events.extend(character.outcome().events().iter().map(|&event| (now, event)));
        let too_old = now - terms.ticks(EVENT_SECONDS).max(4);
        while self.events.len() > MOST_EVENTS || self.events.front().is_some_and(|&(at, _)| at <= too_old) {
            self.events_after = self.events.pop_front().map_or(now, |(at, _)| at);
        }
        self.events_after = self.events_after.max(too_old);

        self.ridden = match character.base() {
            Some(base) => Some((base, now)),
            None => self.ridden.filter(|&(_, at)| !character.is_grounded() && now - at < terms.ticks(AIRBORNE_SECONDS)),
        };
        let frame = self.ridden.and_then(|(base, _)| world.body(base, tick));
        let frame = frame.filter(|view| !view.body.is_fixed() && !view.is_cut);
        self.ridden = self.ridden.filter(|_| frame.is_some());
        let picture = QuantisedRemote::of(character, self.id, frame.as_ref(), tick.dt()).with_teleports(self.teleports);
        if self.past.len() > kept {
            self.past.pop_front();
        }
        self.past.push_back((picture, frame.map_or(Pose::IDENTITY, |view| view.end)));
    }

    pub fn newest(&self) -> Option<&QuantisedRemote> {
        self.past.back().map(|(picture, _)| picture)
    }

    pub fn oldest_age(&self) -> f64 {
        self.past.len() as f64 - 1.0
    }

    /// Its shape and place `age` ticks ago. `pose_now` may put the body that it then rode somewhere else.
    pub fn figure(&self, age: f64, pose_now: impl Fn(BodyId) -> Option<Pose>) -> Option<RemotePose> {
        let place = Some(self.oldest_age() - age).filter(|&place| place >= 0.0 && age >= 0.0)?;
        let (from, to) = (self.past.get(place.floor() as usize)?, self.past.get(place.ceil() as usize)?);
        let figure = |(picture, pose): &(QuantisedRemote, Pose)| -> RemotePose {
            picture.pose().moved(&picture.base.and_then(&pose_now).unwrap_or(*pose))
        };
        let share = if to.0.has_teleported_since(&from.0) { 0.0 } else { place.fract() };
        Some(figure(from).lerp(&figure(to), share))
    }
}
