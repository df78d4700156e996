//! The volumes that the character is in: triggers, water, ladders and wind.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::scene::Against;
use crate::character::Event;
use crate::geometry::{Capsule, Slack, Sweep, math};
use crate::limits;
use crate::world::{BodyId, BodyView, Volume, nearest_to_body, sweep_body};

type Ids = ArrayVec<BodyId, { limits::VOLUMES }>;

/// The water that a character is in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// The volume.
    pub body: BodyId,
    /// How far the feet are below its surface, in metres, up to twice the standing height.
    pub depth: f64,
}

impl<'a> Motor<'a> {
    /// The volumes that the character was in at the end of the last tick, by rising id.
    pub fn volumes(&self) -> impl Iterator<Item = (BodyView<'a>, Volume)> + use<'a> {
        let (world, tick) = (self.scene.world, self.scene.tick);
        self.state
            .volumes()
            .filter_map(move |id| world.body(id, tick))
            .filter_map(|view| Some((view, view.body.volume()?)))
    }

    /// How deep the character now is in the water that it was in at the end of the last tick.
    pub fn immersion(&self) -> Option<Immersion> {
        let (feet, up, most) = (self.state.position, self.state.up, 2.0 * self.standing_height());
        let depth_in = |view: &BodyView<'_>| {
            let above = Capsule::sphere(feet + up * most, 0.0);
            if nearest_to_body(view, &above).is_some() {
                return Some(most);
            }
            let mut surface = None;
            sweep_body(view, &Sweep::new(above, up * -most, Slack::NONE), &mut surface);
            surface.map(|hit| most - hit.distance)
        };
        let waters = self.volumes().filter(|(_, volume)| *volume == Volume::Water);
        let depths = waters.filter_map(|(view, _)| Some(Immersion { body: view.id, depth: depth_in(&view)? }));
        depths.reduce(|deepest, other| if other.depth > deepest.depth { other } else { deepest })
    }

    pub(super) fn meets_ladder(&self, capsule: Capsule) -> bool {
        let mut meets = false;
        self.scene.visit_bodies(capsule.bounds(), Against::All, |view, _| {
            meets |= view.body.volume() == Some(Volume::Ladder) && nearest_to_body(view, &capsule).is_some();
        });
        meets
    }

    /// The push volumes' velocity across the up axis. Their part along it is noted, to act with gravity.
    #[inline]
    pub(super) fn wind(&mut self) -> DVec3 {
        if self.state.volumes[0] == BodyId::ANONYMOUS {
            return DVec3::ZERO;
        }
        let push = |(view, volume): (BodyView<'_>, Volume)| match volume {
            Volume::Push(push) => view.end.rotation * push,
            _ => DVec3::ZERO,
        };
        let total: DVec3 = self.volumes().map(push).sum();
        self.notes.updraught = total.dot(self.state.up);
        math::across(total, self.state.up)
    }

    #[inline]
    pub(super) fn track_volumes(&mut self) {
        let (capsule, travel) = (self.state.capsule(), self.state.position - self.outcome.from.position);
        if self.state.volumes[0] != BodyId::ANONYMOUS || self.scene.may_have_volumes(&capsule.bounds().swept(-travel)) {
            self.find_volumes(capsule, travel);
        }
    }

    fn find_volumes(&mut self, capsule: Capsule, travel: DVec3) {
        let before: Ids = self.state.volumes().collect();
        let (mut stayed, mut entered, mut crossed) = (Ids::new(), Ids::new(), Ids::new());
        self.scene.visit_bodies(capsule.bounds().swept(-travel), Against::All, |view, _| {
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
