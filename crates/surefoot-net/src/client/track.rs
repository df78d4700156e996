//! What is known of one remote character, and where that puts it.

use std::collections::VecDeque;

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{BodyId, Bystander, Capsule, Event, Placement, Pose, Tick, World, limits};

use crate::wire::{QuantisedRemote, RemotePose, RemoteState};

const MOST_KEYS: usize = 128;
/// Events are sent for a second, so this many ticks with events are more than can be sent again.
const MOST_EVENT_TICKS: usize = 64;
/// Bases are drawn ahead of their riders, so one that boards or leaves must make up the gap, over this many seconds.
const BOARDING_SECONDS: f64 = 0.4;

/// Another character, as it should be drawn now. All vectors are in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remote {
    /// Its id.
    pub id: BodyId,
    /// Its feet, facing, up axis and height.
    pub placement: Placement,
    /// The form that it collides with.
    pub shape: CharacterShape,
    /// Its capsule's radius, in metres.
    pub radius: f64,
    /// The up axis to draw the body with, which leans in a slide and turns gradually when gravity does.
    pub body_up: DVec3,
    /// The direction to draw the body in, which follows the travel in a slide.
    pub body_forward: DVec3,
    /// Its velocity relative to its base, in m/s: the one to animate legs by.
    pub relative_velocity: DVec3,
    /// Its [aim](surefoot::Input::aiming) above the horizon, in degrees.
    pub pitch: f64,
    /// The name of its mode.
    pub mode_name: &'static str,
    /// Whether something supports it.
    pub is_grounded: bool,
    /// Whether its capsule is lower than when standing.
    pub is_crouched: bool,
    /// The moving body that it rides, or has just jumped from.
    pub platform: Option<BodyId>,
    /// Whether news of it is late, so that this is a guess.
    pub is_extrapolated: bool,
}

impl Remote {
    /// Its capsule, which has its [shape](Self::shape).
    pub fn capsule(&self) -> Capsule {
        self.shape.standing(self.placement.position, self.placement.up, self.radius, self.placement.height)
    }

    /// Where to draw the feet of a body that stands along [`body_up`](Self::body_up). A slight lean is about the feet,
    /// and a turn of gravity is about the middle, so that the body never jumps.
    pub fn body_position(&self) -> DVec3 {
        let Placement { position, up, height, .. } = self.placement;
        position + (up - self.body_up) * (height / 2.0) * (1.0 - up.dot(self.body_up)).min(1.0)
    }
}

/// The moment to draw, and the world to draw it in.
pub(super) struct Moment<'a> {
    /// In ticks.
    pub time: f64,
    pub extrapolation: f64,
    pub world: &'a dyn World,
    /// The predicted tick.
    pub tick: Tick,
}

impl Moment<'_> {
    /// Where a base was at a time in ticks, or else where it is.
    fn pose_then(&self, base: Option<BodyId>, time: f64) -> Option<Pose> {
        let Some(base) = base else { return Some(Pose::IDENTITY) };
        let then = Some(self.tick.numbered(time.ceil() as u64)).filter(|&then| self.world.check(then).is_ok());
        match then.and_then(|then| self.world.body(base, then)) {
            Some(view) => Some(view.start.lerp(&view.end, 1.0 - (time.ceil() - time))),
            None => self.world.body(base, self.tick).map(|view| view.end),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Track {
    /// States with their times in ticks, rising.
    keys: VecDeque<(f64, RemoteState)>,
    /// The first and the last tick since its newest state on which the server said that it had gone.
    pub gone: Option<(i64, i64)>,
    /// The ticks whose events have been heard, rising.
    event_ticks: VecDeque<i64>,
    /// Its mode, and whether it was grounded and crouched, when it was last drawn.
    stance: Option<(&'static str, bool, bool)>,
    /// Until the drawn time reaches this, there is nothing to forget or to tell.
    next_key: f64,
}

/// The time being drawn, in ticks, and for how many seconds a character is carried on without news.
#[derive(Clone, Copy, Debug)]
pub(super) struct DrawnTime {
    pub time: f64,
    pub dt: f64,
    pub extrapolation: f64,
}

impl Track {
    pub fn hear(&mut self, tick: i64, state: RemoteState, drawn: Option<DrawnTime>) {
        if let Some((first, last)) = self.gone
            && first < tick
        {
            self.keys.clear();
            (self.gone, self.stance) = (Some((last, last)).filter(|_| last > tick), None);
        }
        let time = tick as f64;
        // One that was being carried on goes from where it is drawn to where it is now known to be, without a jump.
        if let Some(((at, newest), drawn)) = self.keys.back().zip(drawn)
            && *at < drawn.time
            && drawn.time < time
        {
            let motion = newest.motion.carried_on(((drawn.time - at) * drawn.dt).min(drawn.extrapolation));
            self.keys.push_back((drawn.time, RemoteState { motion, ..newest.clone() }));
        }
        self.next_key = self.next_key.min(time);
        // Nearly every state belongs at the end.
        let index = self.keys.iter().rposition(|&(at, _)| at <= time).map_or(0, |earlier| earlier + 1);
        if index == 0 || self.keys[index - 1].0 < time {
            self.keys.insert(index, (time, state));
        }
        if self.keys.len() > MOST_KEYS {
            self.keys.pop_front();
        }
    }

    pub fn hear_gone(&mut self, tick: i64) {
        if self.keys.back().is_none_or(|&(at, _)| at < tick as f64) {
            self.gone = Some(self.gone.map_or((tick, tick), |(first, last)| (first.min(tick), last.max(tick))));
        }
    }

    /// Notes that the events of a tick have come, and says whether that is the first time.
    pub fn hear_events(&mut self, tick: i64) -> bool {
        let Err(index) = self.event_ticks.binary_search(&tick) else { return false };
        self.event_ticks.insert(index, tick);
        if self.event_ticks.len() > MOST_EVENT_TICKS {
            self.event_ticks.pop_front();
        }
        true
    }

    /// Forgets what is too old to draw, and tells of changes of mode, ground and stance as they are drawn.
    pub fn advance(&mut self, drawn: DrawnTime, mut tell: impl FnMut(i64, Event)) {
        if drawn.time < self.next_key {
            return;
        }
        self.next_key =
            self.keys.iter().rev().map(|key| key.0).take_while(|&at| at > drawn.time).last().unwrap_or(f64::INFINITY);
        while self.keys.get(1).is_some_and(|&(at, _)| at < drawn.time - BOARDING_SECONDS / drawn.dt) {
            self.keys.pop_front();
        }
        let Some((at, state)) = self.index_at(drawn.time).map(|index| &self.keys[index]) else { return };
        let QuantisedRemote { mode, is_grounded, is_crouched, .. } = state.details.remote;
        let Some((old_mode, was_grounded, was_crouched)) = self.stance.replace((mode, is_grounded, is_crouched)) else {
            return;
        };
        let changes = [
            (was_grounded && !is_grounded, Event::LeftGround),
            (old_mode != mode, Event::mode_changed(old_mode, mode)),
            (was_crouched != is_crouched, if is_crouched { Event::Crouched } else { Event::Stood }),
        ];
        changes.into_iter().filter(|&(has_happened, _)| has_happened).for_each(|(_, event)| tell(*at as i64, event));
    }

    /// The last key at or before a time at which it is to be seen.
    fn index_at(&self, time: f64) -> Option<usize> {
        let is_present = self.gone.is_none_or(|(first, _)| time < first as f64);
        self.keys.partition_point(|&(at, _)| at <= time).checked_sub(1).filter(|_| is_present)
    }

    pub fn shown(&self, time: f64) -> Option<&[u8]> {
        self.index_at(time).map(|index| self.keys[index].1.details.shown.as_slice())
    }

    pub fn draw(&self, moment: &Moment<'_>, pose_now: &impl Fn(BodyId) -> Option<Pose>) -> Option<Remote> {
        let (time, dt) = (moment.time, moment.tick.dt());
        let index = self.index_at(time)?;
        let (at, remote) = (self.keys[index].0, self.keys[index].1.quantised());
        let since = time - at;
        let local = match self.keys.get(index + 1).map(|(next_at, next)| (*next_at, next.quantised())) {
            Some((_, next)) if next.has_teleported_since(&remote) => remote.pose(),
            Some((next_at, next)) => {
                let mut to = next.pose();
                if next.base != remote.base {
                    let pose = |base| moment.pose_then(base, next_at);
                    to = to.moved(&(pose(remote.base)?.inverse() * pose(next.base)?));
                }
                remote.pose().lerp(&to, since / (next_at - at))
            }
            None => {
                let position = remote.motion.position_after((since * dt).min(moment.extrapolation));
                RemotePose { position, ..remote.pose() }
            }
        };
        let drawn = |base: Option<BodyId>| base.map_or(Some(Pose::IDENTITY), pose_now);
        let place = |base| {
            let change = moment.pose_then(base, time)?.inverse() * moment.pose_then(remote.base, time)?;
            Some(local.moved(&(drawn(base)? * change)))
        };
        let mut pose = local.moved(&drawn(remote.base).or_else(|| moment.pose_then(remote.base, time))?);
        // Each recent change of base still holds a share of the place, which fades.
        let mut share_left = 1.0;
        for later in (1..=index).rev() {
            let [before, after] = [later - 1, later].map(|index| &self.keys[index].1.details.remote);
            let progress = (time - self.keys[later].0) * dt / BOARDING_SECONDS;
            if progress >= 1.0 || after.has_teleported_since(before) {
                break;
            }
            if let Some((old, new)) =
                (before.base != after.base).then(|| place(before.base).zip(place(after.base))).flatten()
            {
                share_left *= 1.0 - progress;
                pose.position += (old.position - new.position) * share_left;
                pose.forward = (pose.forward + (old.forward - new.forward) * share_left).normalize_or(pose.forward);
            }
        }
        let mut placement = Placement::default();
        (placement.position, placement.forward) = (pose.position, pose.forward);
        (placement.up, placement.height) = (pose.up, pose.height);
        Some(Remote {
            id: remote.id,
            placement,
            shape: pose.shape,
            radius: pose.radius,
            body_up: pose.body_up,
            body_forward: pose.body_forward,
            relative_velocity: pose.velocity - pose.drift,
            pitch: pose.pitch,
            mode_name: remote.mode,
            is_grounded: remote.is_grounded,
            is_crouched: remote.is_crouched,
            platform: remote.base,
            is_extrapolated: index + 1 == self.keys.len() && since > 0.0,
        })
    }

    /// Its newest details, unless it has gone.
    pub fn newest(&self) -> Option<&QuantisedRemote> {
        self.keys.back().filter(|_| self.gone.is_none()).map(|(_, state)| &state.details.remote)
    }

    /// The best guess at the end of a tick that the server has not run yet, if that is within `reach` of `feet`.
    pub fn bystander(&self, moment: &Moment<'_>, feet: DVec3, reach: f64) -> Option<Bystander> {
        let (end, dt) = (moment.tick.number() as f64, moment.tick.dt());
        let (at, state) = self.keys.iter().rfind(|&&(at, _)| at <= end).or(self.keys.front())?;
        let (ahead, remote) = ((end - at).max(0.0) * dt, &state.details.remote);
        let base = match remote.base {
            Some(base) => Some(moment.world.body(base, moment.tick)?),
            None => None,
        };
        let local = state.motion.position_after(ahead.min(moment.extrapolation));
        let position = base.map_or(local, |view| view.end.point_to_world(local));
        let carried = base.map_or(DVec3::ZERO, |view| view.velocity_at(position, dt));
        if position.distance(feet)
            > reach + remote.height() + (state.motion.velocity().length() + carried.length()) * dt
        {
            return None;
        }
        let pose =
            RemotePose { position, ..state.quantised().pose().moved(&base.map_or(Pose::IDENTITY, |view| view.end)) };
        let velocity = if ahead > moment.extrapolation { carried } else { carried + pose.velocity };
        let is_sound =
            velocity.length() <= limits::SPEED && pose.capsule().low().abs().max_element() <= limits::COORDINATE;
        let bystander = Bystander::new(pose.capsule()).with_velocity(velocity).guessed();
        is_sound
            .then(|| bystander.with_id(remote.id).with_layers(remote.blocking.layers).with_mask(remote.blocking.mask))
    }
}
