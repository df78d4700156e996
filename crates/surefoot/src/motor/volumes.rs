//! The volumes that the character is in: triggers, water, ladders and wind.
//!
//! The state lists a limited number of them, for the events. What a volume does is read from the world, so that no
//! number of others can hide it.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use crate::collision::QueryMask;
use crate::data::Event;
use crate::geometry::{Aabb, Capsule, Slack, Sweep, math};
use crate::limits;
use crate::tolerances::{SAME_PUSH, WATER_SEAM};
use crate::world::{BodyId, BodyView, Volume, nearest_to_body, sweep_body};

type Ids = ArrayVec<BodyId, { limits::VOLUMES }>;

/// How many layers of water above the head are followed to the surface.
const LAYERS: usize = 8;

/// The water that a character is in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// The volume that has the surface.
    pub body: BodyId,
    /// How far the feet are below its surface, in metres, up to twice the standing height.
    pub depth: f64,
}

impl<'a> Motor<'a> {
    /// The volumes that the character was in at the end of the last tick, by rising id, up to [`limits::VOLUMES`].
    pub fn volumes(&self) -> impl Iterator<Item = (BodyView<'a>, Volume)> + use<'a> {
        let (world, tick) = (self.query.world, self.query.tick);
        self.state
            .volumes()
            .filter_map(move |id| world.body(id, tick))
            .filter_map(|view| Some((view, view.body.volume()?)))
    }

    /// Of all the volumes that a capsule overlaps, the one that `rank` gives the least number. One that it gives none
    /// is left out, and the lowest id breaks a tie.
    #[inline]
    pub fn find_volume(
        &self,
        capsule: Capsule,
        mut rank: impl FnMut(&BodyView<'_>, Volume) -> Option<f64>,
    ) -> Option<BodyView<'a>> {
        let mut best = None;
        self.visit_volumes(capsule.checked().ok()?.bounds(), |view, volume| {
            if let Some(found) = rank(view, volume).filter(|rank| !rank.is_nan()).map(|rank| (rank, view.id))
                && best.is_none_or(|best| found < best)
                && nearest_to_body(view, &capsule).is_some()
            {
                best = Some(found);
            }
        });
        self.body(best?.1)
    }

    /// How deep the character is in water, if it was in a volume at the end of the last tick. Water volumes that touch
    /// count as one.
    pub fn immersion(&self) -> Option<Immersion> {
        self.state.volumes().next()?;
        let (feet, up, most) = (self.state.position, self.state.up, 2.0 * self.standing_height());
        let mut water = self.surface_over(Capsule::new(feet, feet + up * self.state.height, WATER_SEAM), most)?;
        for _ in 0..LAYERS {
            if water.depth < self.state.height - 2.0 * WATER_SEAM || water.depth >= most {
                break;
            }
            match self.surface_over(Capsule::sphere(feet + up * water.depth, 2.0 * WATER_SEAM), most) {
                Some(higher) if higher.depth > water.depth => water = higher,
                _ => break,
            }
        }
        Some(water)
    }

    /// The highest surface, up to `most` metres above the feet, of the water that a capsule overlaps.
    fn surface_over(&self, capsule: Capsule, most: f64) -> Option<Immersion> {
        let (feet, up) = (self.state.position, self.state.up);
        let above = Capsule::sphere(feet + up * (most + WATER_SEAM), WATER_SEAM);
        let depth_in = |view: &BodyView<'_>| {
            if nearest_to_body(view, &above).is_some() {
                return Some(most);
            }
            let mut surface = None;
            sweep_body(view, &Sweep::new(above, up * -most, Slack::NONE), &mut surface);
            surface.map(|hit| (hit.point - feet).dot(up).clamp(0.0, most))
        };
        let view =
            self.find_volume(capsule, |view, volume| Some(-(volume == Volume::Water).then(|| depth_in(view))??))?;
        Some(Immersion { body: view.id, depth: depth_in(&view)? })
    }

    pub(super) fn meets_ladder(&self, capsule: Capsule) -> bool {
        self.find_volume(capsule, |_, volume| (volume == Volume::Ladder).then_some(0.0)).is_some()
    }

    #[inline]
    fn visit_volumes(&self, bounds: Aabb, mut visit: impl FnMut(&BodyView<'_>, Volume)) {
        if self.query.may_have_volumes(&bounds) {
            self.query.visit_bodies(bounds, QueryMask::ALL, |view, _| {
                view.body.volume().into_iter().for_each(|volume| visit(view, volume));
            });
        }
    }

    /// The push volumes' velocity across the up axis. Their part along it is noted, to act with gravity.
    #[inline]
    pub(super) fn wind(&mut self) -> DVec3 {
        if self.state.volumes[0] == BodyId::ANONYMOUS {
            return DVec3::ZERO;
        }
        let (capsule, mut ids) = (self.state.capsule(), Ids::new());
        self.visit_volumes(capsule.bounds(), |view, volume| {
            // The character has not been carried yet.
            let before = BodyView { end: view.start, ..*view };
            if matches!(volume, Volume::Push(_)) && nearest_to_body(&before, &capsule).is_some() {
                keep_lowest(&mut ids, view.id);
            }
        });
        let mut winds = ArrayVec::<DVec3, { limits::VOLUMES }>::new();
        for view in ids.into_iter().filter_map(|id| self.body(id)) {
            if let Some(Volume::Push(push)) = view.body.volume() {
                let wind = view.end.rotation * push;
                if winds.iter().all(|known| known.distance(wind) > SAME_PUSH * wind.length()) {
                    winds.push(wind);
                }
            }
        }
        let total: DVec3 = winds.into_iter().sum();
        self.ride.updraught = total.dot(self.state.up);
        math::across(total, self.state.up)
    }

    #[inline]
    pub(super) fn track_volumes(&mut self) {
        let (capsule, travel) = (self.state.capsule(), self.state.position - self.outcome.from.position);
        if self.state.volumes[0] != BodyId::ANONYMOUS || self.query.may_have_volumes(&capsule.bounds().swept(-travel)) {
            self.find_volumes(capsule, travel);
        }
    }

    fn find_volumes(&mut self, capsule: Capsule, travel: DVec3) {
        let before: Ids = self.state.volumes().collect();
        let (mut stayed, mut entered, mut crossed) = (Ids::new(), Ids::new(), Ids::new());
        self.query.visit_bodies(capsule.bounds().swept(-travel), QueryMask::ALL, |view, _| {
            if view.body.volume().is_none() {
                return;
            }
            // Against a volume that moves, the way that the character came is where the volume would have put its start.
            let travel = travel - view.travel_from(self.outcome.from.position);
            let was_inside = before.contains(&view.id);
            if nearest_to_body(view, &capsule).is_some() {
                keep_lowest(if was_inside { &mut stayed } else { &mut entered }, view.id);
            } else if !was_inside && travel.length() > capsule.radius {
                let mut hit = None;
                sweep_body(view, &Sweep::new(capsule.moved(-travel), travel, Slack::NONE), &mut hit);
                hit.into_iter().for_each(|hit| keep_lowest(&mut crossed, hit.body));
            }
        });
        for &body in before.iter().filter(|body| !stayed.contains(body)) {
            self.outcome.emit(Event::Exited { body });
        }
        for body in crossed {
            self.outcome.emit(Event::Entered { body });
            self.outcome.emit(Event::Exited { body });
        }
        for body in entered.into_iter().take(stayed.remaining_capacity()) {
            self.outcome.emit(Event::Entered { body });
            keep_lowest(&mut stayed, body);
        }
        self.state.volumes = std::array::from_fn(|place| stayed.get(place).copied().unwrap_or(BodyId::ANONYMOUS));
    }
}

/// Keeps the list sorted, and drops the highest id when it is full.
fn keep_lowest(ids: &mut Ids, id: BodyId) {
    let place = ids.partition_point(|&kept| kept < id);
    if place < ids.capacity() {
        ids.truncate(ids.capacity() - 1);
        ids.insert(place, id);
    }
}
