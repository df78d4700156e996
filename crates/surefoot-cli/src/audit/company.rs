//! Judging character against character.

use glam::DVec3;
use surefoot::{Capsule, Character, Event};

use super::distance::between_segments;
use super::findings::{Finding, Kind};
use super::judge::SUPPORT;
use super::prism::Prism;

/// Characters may overlap by this many metres.
const TOLERANCE: f64 = 0.01;

/// One of a crowd, at the end of a tick.
pub struct Member {
    pub feet: DVec3,
    pub capsule: Capsule,
    pub prism: Option<Prism>,
    pub is_crushed: bool,
    /// Whether it came down on another character in this tick, who may have moved on since.
    pub has_boarded: bool,
}

impl Member {
    pub fn of(character: &Character) -> Self {
        let is_crushed = character.outcome().events().iter().any(|event| matches!(event, Event::Crushed { .. }));
        let is_new_ground = |event: &Event| matches!(event, Event::Landed { .. } | Event::BaseChanged { .. });
        let is_on_character = character.ground().is_some_and(|ground| ground.is_character);
        let has_boarded = is_on_character && character.outcome().events().iter().any(is_new_ground);
        Self {
            feet: character.position(),
            capsule: character.capsule(),
            prism: Prism::of(&character.capsule(), character.up()),
            is_crushed,
            has_boarded,
        }
    }

    /// The metres between two, which is negative if they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        let [ours, theirs] = [self, other].map(|member| [member.capsule.low(), member.capsule.high()]);
        let exact = match (&self.prism, &other.prism) {
            (Some(first), Some(second)) => first.gap(second),
            (Some(prism), None) => Some(prism.distance(theirs) - other.capsule.radius()),
            (None, Some(prism)) => Some(prism.distance(ours) - self.capsule.radius()),
            (None, None) => return between_segments(ours, theirs) - self.capsule.radius() - other.capsule.radius(),
        };
        // Of two that lean differently, each is held against the capsule within the other, and touch is not doubted.
        let against = |own: &Self, axis, radius| own.prism.map_or(f64::MAX, |prism| prism.distance(axis) - radius);
        exact.unwrap_or_else(|| {
            against(self, theirs, other.capsule.radius())
                .min(against(other, ours, self.capsule.radius()))
                .min(0.8 * SUPPORT)
        })
    }
}

/// What one character has to do with the others.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    /// The deepest overlap that neither one's crush excuses, in metres.
    pub overlap: f64,
    pub is_touching: bool,
}

impl Meeting {
    pub fn finding(&self, member: &Member, tick: u64) -> Option<Finding> {
        let finding = Finding::new(Kind::Merged, member.feet, tick);
        (self.overlap > TOLERANCE).then_some(Finding { depth: Some(self.overlap), ..finding })
    }
}

pub fn measure(members: &[Member]) -> Vec<Meeting> {
    let mut meetings = vec![Meeting::default(); members.len()];
    let bounds: Vec<_> = members.iter().map(|member| member.capsule.bounds().padded(SUPPORT)).collect();
    for (first, one) in members.iter().enumerate() {
        for second in (0..first).filter(|&second| bounds[first].intersects(&bounds[second])) {
            let gap = one.gap(&members[second]);
            let overlap = if one.is_crushed || members[second].is_crushed { 0.0 } else { -gap };
            for meeting in [first, second] {
                meetings[meeting].overlap = meetings[meeting].overlap.max(overlap);
                meetings[meeting].is_touching |= gap < SUPPORT;
            }
        }
    }
    meetings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(x: f64, y: f64, is_crushed: bool) -> Member {
        let feet = DVec3::new(x, y, 0.0);
        Member {
            feet,
            capsule: Capsule::standing(feet, DVec3::Y, 0.3, 1.8),
            prism: None,
            is_crushed,
            has_boarded: false,
        }
    }

    #[test]
    fn more_than_a_centimetre_of_overlap_needs_a_crush() {
        let depth = |other: Member| {
            let members = [member(0.0, 0.0, false), member(9.0, 0.0, true), other];
            measure(&members)[0]
                .finding(&members[0], 1)
                .and_then(|finding| finding.depth)
                .map(|depth| (depth * 1e3).round())
        };
        assert_eq!([depth(member(0.585, 0.5, false)), depth(member(0.0, 1.75, false))], [Some(15.0), Some(50.0)]);
        assert_eq!([depth(member(0.592, 0.0, false)), depth(member(0.1, 0.0, true))], [None; 2]);
    }
}
