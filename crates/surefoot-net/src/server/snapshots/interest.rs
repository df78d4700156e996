//! Which characters a client is told of, and which of them it simulates.

use std::collections::BTreeMap;

use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Aabb, BodyId, Character};

use crate::ServerSettings;
use crate::server::member::Member;
use crate::wire::{Blocking, is_relayed};

/// A character counts as near by where it would be after closing for this many seconds, up to this many metres.
const CLOSING_SECONDS: f64 = 0.5;
const MOST_CLOSING: f64 = 20.0;

/// What choosing needs to know of a character.
#[derive(Debug)]
pub(super) struct Place {
    pub id: BodyId,
    /// Among the server's members.
    pub index: usize,
    /// `None` until it has run a tick.
    pub seat: Option<usize>,
    /// The tick of its newest event that others are sent.
    pub last_event: i64,
    pub is_at_rest: bool,
    importance: f32,
    velocity: DVec3,
    base: Option<BodyId>,
    blocking: Blocking,
}

/// Every character, in order along the axis on which they are most spread out.
#[derive(Debug, Default)]
pub(super) struct Places {
    axis: usize,
    /// These two are side by side.
    feet: Vec<DVec3>,
    places: Vec<Place>,
}

impl Places {
    pub fn list<G: Game>(&mut self, members: &[Member<G>], characters: &[Character<G>]) {
        let feet: Vec<DVec3> = characters.iter().map(|character| character.position()).collect();
        self.axis = Aabb::around(feet.iter().copied()).size().max_position();
        let mut order: Vec<usize> = (0..feet.len()).collect();
        order.sort_by(|&a, &b| feet[a][self.axis].total_cmp(&feet[b][self.axis]));
        self.feet.clear();
        self.feet.extend(order.iter().map(|&index| feet[index]));
        self.places.clear();
        self.places.extend(order.into_iter().map(|index| {
            let (member, character) = (&members[index], &characters[index]);
            Place {
                id: member.id,
                index,
                seat: member.seat,
                last_event: member.events.iter().rfind(|(_, event)| is_relayed(event)).map_or(i64::MIN, |&(at, _)| at),
                is_at_rest: member.newest().is_some_and(|remote| remote.motion.is_at_rest()),
                importance: member.importance,
                velocity: character.velocity(),
                base: character.base(),
                blocking: Blocking::of(character),
            }
        }));
    }

    pub fn all(&self) -> &[Place] {
        &self.places
    }
}

/// A character in a client's interest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    /// Among the [`Places`].
    pub place: usize,
    pub seat: usize,
    /// In metres.
    pub distance: f32,
    pub importance: f32,
}

#[derive(Debug, Default)]
pub(super) struct Interest {
    pub sightings: Vec<Sighting>,
    /// Places with their squared distances, or with how near they count as.
    ranked: Vec<(f64, usize)>,
}

impl Interest {
    /// Finds the characters in the interest of the one at the place `own`.
    pub fn find(&mut self, places: &Places, own: usize, importance: &BTreeMap<BodyId, f32>, settings: &ServerSettings) {
        let (here, radius, axis) = (places.feet[own], settings.interest_radius, places.axis);
        let first = places.feet.partition_point(|feet| here[axis] - feet[axis] > radius);
        let end = places.feet.partition_point(|feet| feet[axis] - here[axis] <= radius);
        // Each is written and only then kept or not, since a branch here could not be predicted.
        self.ranked.resize(end - first, (0.0, 0));
        let mut count = 0;
        for (feet, place) in places.feet[first..end].iter().zip(first..) {
            let squared = feet.distance_squared(here);
            self.ranked[count] = (squared, place);
            count += usize::from(squared <= radius * radius);
        }
        self.sightings.clear();
        self.sightings.extend(self.ranked[..count].iter().filter_map(|&(squared, place)| {
            let other = &places.places[place];
            let importance = importance.get(&other.id).copied().unwrap_or(other.importance);
            let sighting = Sighting { place, seat: other.seat?, distance: (squared as f32).sqrt(), importance };
            (place != own && importance > 0.0).then_some(sighting)
        }));
        if self.sightings.len() > settings.max_remotes {
            let rank = |seen: &Sighting| ((seen.distance / seen.importance).to_bits(), seen.seat);
            self.sightings.select_nth_unstable_by_key(settings.max_remotes, rank);
            self.sightings.truncate(settings.max_remotes);
        }
    }

    /// The members that the one at `own` should simulate, the likeliest to touch it first.
    pub fn neighbours<'a>(
        &'a mut self,
        places: &'a Places,
        own: usize,
        settings: &ServerSettings,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let (owner, reach) = (&places.places[own], (settings.simulation_radius + MOST_CLOSING) as f32);
        self.ranked.clear();
        for seen in self.sightings.iter().filter(|seen| seen.distance <= reach) {
            let (other, distance) = (&places.places[seen.place], f64::from(seen.distance));
            let closing = (owner.velocity - other.velocity).dot(places.feet[seen.place] - places.feet[own]);
            let closing = (closing / distance * CLOSING_SECONDS).max(0.0);
            if distance - closing <= settings.simulation_radius && owner.blocking.meets(&other.blocking) {
                let is_stacked = owner.base == Some(other.id) || other.base == Some(owner.id);
                // One that closes comes before one as near that does not, but never before one that touches.
                let rank = if is_stacked { -1.0 } else { distance - (closing / 2.0).min((distance - 1.0).max(0.0)) };
                self.ranked.push((rank, other.index));
            }
        }
        self.ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.ranked.iter().take(settings.max_simulated).map(|&(_, index)| index)
    }
}
