//! Other characters, drawn a little in the past and on their bases as those are now.

use std::collections::{BTreeMap, VecDeque};

use surefoot::modes::Game;
use surefoot::{BodyId, Bystander, Character, Event, Pose};

pub(super) use super::track::Moment;
pub use super::track::Remote;
use super::track::{DrawnTime, Track};
use crate::Terms;
use crate::wire::{Blocking, Gone, MOST_REMOTES, Record};

/// After this many seconds with no snapshot at all, nobody is drawn or met.
const UNHEARD_SECONDS: f64 = 3.0;
/// Remote characters further than this many metres past a tick's travel cannot be met.
const MEETING_MARGIN: f64 = 4.0;
/// A game that never polls loses the oldest events past this many.
const MOST_EVENTS: usize = 4096;

/// Something that another character did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RemoteEvent {
    /// The character.
    pub id: BodyId,
    /// The number of its tick. For a change of mode, ground or stance, it is that of the first snapshot to show it.
    pub tick: u64,
    /// The event. Its measure is rounded to 1/256.
    pub event: Event,
}

#[derive(Debug, Default)]
pub(super) struct Remotes {
    tracks: BTreeMap<BodyId, Track>,
    /// The newest snapshot's tick.
    heard: i64,
    drawn: Option<DrawnTime>,
    /// By rising tick. Each waits until its tick is drawn.
    events: VecDeque<RemoteEvent>,
}

fn queue(events: &mut VecDeque<RemoteEvent>, id: BodyId, tick: i64, event: Event) {
    let tick = tick.max(0) as u64;
    if events.len() == MOST_EVENTS {
        events.pop_front();
    }
    events.insert(events.partition_point(|earlier| earlier.tick <= tick), RemoteEvent { id, tick, event });
}

impl Remotes {
    pub fn hear(&mut self, tick: i64, records: Vec<Record>, gone: &[Gone]) {
        self.heard = self.heard.max(tick);
        for Record { state, events, .. } in records {
            let id = state.id();
            let Some(track) = track(&mut self.tracks, id) else { continue };
            track.hear(tick, state, self.drawn);
            for together in events.chunk_by(|a, b| a.0 == b.0).filter(|together| track.hear_events(together[0].0)) {
                together.iter().for_each(|&(at, event)| queue(&mut self.events, id, at, event));
            }
        }
        for gone in gone {
            // One that was never heard of gets a track too, so that a late packet cannot bring it in for good.
            if let Gone::Remote(id) = *gone
                && let Some(track) = track(&mut self.tracks, id)
            {
                track.hear_gone(tick);
            }
        }
    }

    /// `time` is the one being drawn, in ticks.
    pub fn advance(&mut self, time: f64, extrapolation: f64, terms: &Terms) {
        let drawn = *self.drawn.insert(DrawnTime { time, dt: terms.seconds(1), extrapolation });
        self.tracks.retain(|&id, track| {
            track.advance(drawn, |tick, event| queue(&mut self.events, id, tick, event));
            // Older packets than this are dropped unread.
            track.gone.is_none_or(|(_, last)| last >= self.heard - terms.window())
        });
    }

    pub fn poll_event(&mut self) -> Option<RemoteEvent> {
        let time = self.drawn?.time;
        self.events.pop_front_if(|event| event.tick as f64 <= time)
    }

    pub fn shown(&self, id: BodyId) -> Option<&[u8]> {
        self.tracks.get(&id)?.shown(self.drawn?.time)
    }

    pub fn draw<'a>(
        &'a self,
        moment: Moment<'a>,
        pose_now: impl Fn(BodyId) -> Option<Pose> + 'a,
    ) -> impl Iterator<Item = Remote> + 'a {
        self.current().filter_map(move |track| track.draw(&moment, &pose_now))
    }

    pub fn draw_one(
        &self,
        id: BodyId,
        moment: &Moment<'_>,
        pose_now: impl Fn(BodyId) -> Option<Pose>,
    ) -> Option<Remote> {
        self.tracks.get(&id)?.draw(moment, &pose_now)
    }

    /// Lists those that a character might meet in `tick`, except those to `skip`.
    pub fn near<G: Game>(
        &self,
        own: &Character<G>,
        moment: &Moment<'_>,
        skip: impl Fn(BodyId) -> bool,
        found: &mut Vec<Bystander>,
    ) {
        // A mode may begin to collide within the tick, so its traits do not count here.
        let blocking = Blocking { layers: own.config().collision.layers, mask: own.collision_mask() };
        let reach = own.height() + own.velocity().length() * moment.tick.dt() + MEETING_MARGIN;
        let is_solid = |track: &&Track| track.newest().is_some_and(|it| blocking.meets(&it.blocking) && !skip(it.id));
        found
            .extend(self.current().filter(is_solid).filter_map(|track| track.bystander(moment, own.position(), reach)));
    }

    fn current(&self) -> impl Iterator<Item = &Track> {
        let is_heard = self.drawn.is_none_or(|drawn| (drawn.time - self.heard as f64) * drawn.dt < UNHEARD_SECONDS);
        self.tracks.values().filter(move |_| is_heard)
    }
}

fn track(tracks: &mut BTreeMap<BodyId, Track>, id: BodyId) -> Option<&mut Track> {
    (tracks.len() < 4 * MOST_REMOTES || tracks.contains_key(&id)).then(|| tracks.entry(id).or_default())
}
