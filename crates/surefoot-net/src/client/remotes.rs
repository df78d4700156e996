//! Other characters, drawn a little in the past and on their bases as those are now.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;

use surefoot::glam::DVec3;
use surefoot::{BodyId, Bystander, Capsule, CoreState, Layers, Placement, Pose, Tick, World, limits};

use crate::wire::{Figure, Picture};

pub(crate) const MOST_REMOTES: usize = 4096;
const MOST_PICTURES: usize = 128;
/// Bases are drawn ahead of their riders, so one that boards or leaves must make up the gap, over this many seconds.
const BOARDING_SECONDS: f64 = 0.4;
/// A character whose part of the snapshots has been lost for this many seconds is forgotten.
const UNHEARD_SECONDS: f64 = 3.0;
/// Remote characters further than this many metres past a tick's travel cannot be met.
const MEETING_MARGIN: f64 = 4.0;

/// Another character, as it should be drawn now. All vectors are in the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remote {
    /// Its id.
    pub id: BodyId,
    /// Its feet, facing, up axis and height.
    pub placement: Placement,
    /// Its capsule's radius, in metres.
    pub radius: f64,
    /// The up axis to draw the body with, which leans in a slide.
    pub body_up: DVec3,
    /// The direction to draw the body in, which follows the travel in a slide.
    pub body_forward: DVec3,
    /// Its velocity relative to its base, in m/s: the one to animate legs by.
    pub relative_velocity: DVec3,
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
    /// Its capsule.
    pub fn capsule(&self) -> Capsule {
        Capsule::standing(self.placement.position, self.placement.up, self.radius, self.placement.height)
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
    /// Where a frame was at a time in ticks, or else where it is.
    fn pose_then(&self, frame: Option<BodyId>, time: f64) -> Option<Pose> {
        let Some(frame) = frame else { return Some(Pose::IDENTITY) };
        let then = Some(self.tick.numbered(time.ceil() as u64)).filter(|&then| self.world.check(then).is_ok());
        match then.and_then(|then| self.world.body(frame, then)) {
            Some(view) => Some(view.start.lerp(&view.end, 1.0 - (time.ceil() - time))),
            None => self.world.body(frame, self.tick).map(|view| view.end),
        }
    }
}

#[derive(Debug, Default)]
struct Track {
    /// By rising tick, and never empty.
    pictures: VecDeque<(i64, Picture)>,
    /// The first tick whose snapshot lacked it.
    gone_at: Option<i64>,
}

fn carried_on(picture: &Picture, seconds: f64) -> Figure {
    Figure { position: picture.position_after(seconds), ..picture.figure() }
}

impl Track {
    fn newest(&self) -> &(i64, Picture) {
        &self.pictures[self.pictures.len() - 1]
    }

    fn draw(&self, moment: &Moment<'_>, pose_now: &impl Fn(BodyId) -> Option<Pose>) -> Option<Remote> {
        let (time, dt) = (moment.time, moment.tick.dt());
        let index = self.pictures.partition_point(|&(tick, _)| tick as f64 <= time).checked_sub(1)?;
        let (tick, picture) = &self.pictures[index];
        let since = time - *tick as f64;
        let local = match self.pictures.get(index + 1) {
            Some((_, next)) if next.has_teleported_since(picture) => picture.figure(),
            Some((next_tick, next)) => {
                let mut to = next.figure();
                if next.frame != picture.frame {
                    let pose = |frame| moment.pose_then(frame, *next_tick as f64);
                    to = to.moved(&(pose(picture.frame)?.inverse() * pose(next.frame)?));
                }
                picture.figure().lerp(&to, since / (next_tick - tick) as f64)
            }
            None => carried_on(picture, (since * dt).min(moment.extrapolation)),
        };
        let drawn = |frame: Option<BodyId>| frame.map_or(Some(Pose::IDENTITY), pose_now);
        let place = |frame| {
            let change = moment.pose_then(frame, time)?.inverse() * moment.pose_then(picture.frame, time)?;
            Some(local.moved(&(drawn(frame)? * change)))
        };
        let mut figure = local.moved(&drawn(picture.frame).or_else(|| moment.pose_then(picture.frame, time))?);
        // Each recent change of frame still holds a share of the place, which fades.
        let mut share_left = 1.0;
        for later in (1..=index).rev() {
            let ((_, before), (changed_at, after)) = (&self.pictures[later - 1], &self.pictures[later]);
            let progress = (time - *changed_at as f64) * dt / BOARDING_SECONDS;
            if progress >= 1.0 || after.has_teleported_since(before) {
                break;
            }
            if let Some((old, new)) =
                (before.frame != after.frame).then(|| place(before.frame).zip(place(after.frame))).flatten()
            {
                share_left *= 1.0 - progress;
                figure.position += (old.position - new.position) * share_left;
                figure.forward =
                    (figure.forward + (old.forward - new.forward) * share_left).normalize_or(figure.forward);
            }
        }
        let mut placement = Placement::default();
        (placement.position, placement.forward) = (figure.position, figure.forward);
        (placement.up, placement.height) = (figure.up, figure.height);
        Some(Remote {
            id: picture.id(),
            placement,
            radius: figure.radius,
            body_up: figure.body_up,
            body_forward: figure.body_forward,
            relative_velocity: figure.velocity - figure.drift,
            mode_name: picture.mode,
            is_grounded: picture.is_grounded(),
            is_crouched: picture.is_crouched(),
            platform: picture.frame,
            is_extrapolated: index + 1 == self.pictures.len() && since > 0.0,
        })
    }

    /// The best guess at the end of a tick that the server has not run yet, if that is within `reach` of `feet`.
    fn bystander(&self, moment: &Moment<'_>, feet: DVec3, reach: f64) -> Option<Bystander> {
        let (end, dt) = (moment.tick.number() as i64, moment.tick.dt());
        let (at, picture) = self.pictures.iter().rfind(|&&(at, _)| at <= end).unwrap_or(&self.pictures[0]);
        let ahead = (end - at).max(0) as f64 * dt;
        let frame = match picture.frame {
            Some(frame) => Some(moment.world.body(frame, moment.tick)?),
            None => None,
        };
        let local = picture.position_after(ahead.min(moment.extrapolation));
        let position = frame.map_or(local, |view| view.end.point_to_world(local));
        let carried = frame.map_or(DVec3::ZERO, |view| view.velocity_at(position, dt));
        if position.distance(feet) > reach + picture.reach(dt) + carried.length() * dt {
            return None;
        }
        let figure = Figure { position, ..picture.figure().moved(&frame.map_or(Pose::IDENTITY, |view| view.end)) };
        let velocity = if ahead > moment.extrapolation { carried } else { carried + figure.velocity };
        let is_sound =
            velocity.length() <= limits::SPEED && figure.capsule().low().abs().max_element() <= limits::COORDINATE;
        let bystander = Bystander::new(figure.capsule()).with_velocity(velocity);
        is_sound.then(|| bystander.with_id(picture.id()).with_layers(picture.layers()))
    }
}

#[derive(Debug, Default)]
pub(super) struct Remotes(BTreeMap<BodyId, Track>);

impl Remotes {
    pub fn hear(&mut self, tick: i64, ids: RangeInclusive<BodyId>, pictures: &[Picture]) {
        for picture in pictures {
            if self.0.len() >= 2 * MOST_REMOTES && !self.0.contains_key(&picture.id()) {
                continue;
            }
            let track = self.0.entry(picture.id()).or_default();
            if track.gone_at.is_some_and(|gone| gone < tick) {
                *track = Track::default();
            }
            // Nearly every picture belongs at the end.
            let index = track.pictures.iter().rposition(|&(at, _)| at <= tick).map_or(0, |earlier| earlier + 1);
            if index == 0 || track.pictures[index - 1].0 < tick {
                track.pictures.insert(index, (tick, *picture));
            }
            if track.pictures.len() > MOST_PICTURES {
                track.pictures.pop_front();
            }
        }
        if !ids.is_empty() {
            for (_, track) in self.0.range_mut(ids).filter(|(_, track)| track.newest().0 < tick) {
                track.gone_at.get_or_insert(tick);
            }
        }
    }

    /// `time` is the one being drawn, in ticks.
    pub fn forget(&mut self, time: f64, rate: f64) {
        self.0.retain(|_, track| {
            while track.pictures.get(1).is_some_and(|&(tick, _)| (tick as f64) < time - BOARDING_SECONDS * rate) {
                track.pictures.pop_front();
            }
            let unheard = track.newest().0 as f64 + UNHEARD_SECONDS * rate;
            // A gone one is kept for a while, so that a late packet cannot bring it back.
            time < unheard
        });
    }

    pub fn draw<'a>(
        &'a self,
        moment: Moment<'a>,
        pose_now: impl Fn(BodyId) -> Option<Pose> + 'a,
    ) -> impl Iterator<Item = Remote> + 'a {
        let time = moment.time;
        let present = self.0.values().filter(move |track| track.gone_at.is_none_or(|gone| time < gone as f64));
        present.filter_map(move |track| track.draw(&moment, &pose_now))
    }

    /// Lists those that a character with this state and mask might meet in `tick`.
    pub fn near(&self, own: &CoreState, mask: Layers, moment: &Moment<'_>, found: &mut Vec<Bystander>) {
        let reach = own.height() + own.velocity().length() * moment.tick.dt() + MEETING_MARGIN;
        let solid =
            self.0.values().filter(|track| track.gone_at.is_none() && track.newest().1.layers().intersects(mask));
        found.extend(solid.filter_map(|track| track.bystander(moment, own.position(), reach)));
    }
}
