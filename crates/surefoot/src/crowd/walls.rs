//! The walls that have stopped characters while their island was being parted, in this tick.
//!
//! Nobody looks for walls. A character is moved as it would move itself, steps and slopes included, and whatever part
//! of the move is refused shows which way a wall faces.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::member::Member;
use super::solver::MOST_WALLS;
use crate::geometry::{Capsule, HalfSpace};

#[derive(Clone, Copy, Debug)]
struct Wall {
    /// Where the capsule's low end was stopped.
    place: DVec3,
    normal: DVec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walls(Vec<ArrayVec<Wall, MOST_WALLS>>);

impl Walls {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes that a capsule can go no further against `normal`. The oldest wall makes way.
    pub fn add(&mut self, member: &mut Member, capsule: &Capsule, normal: DVec3) {
        let index = *member.walls.get_or_insert_with(|| {
            self.0.push(ArrayVec::new());
            self.0.len() as u32 - 1
        });
        let walls = &mut self.0[index as usize];
        if walls.is_full() {
            walls.remove(0);
        }
        walls.push(Wall { place: capsule.low, normal });
    }

    /// The limits on a shift from where the capsule is now. A wall that it has moved far from may have been a corner.
    pub fn around(&self, member: &Member, capsule: &Capsule) -> ArrayVec<HalfSpace, MOST_WALLS> {
        let walls = member.walls.iter().flat_map(|&index| &self.0[index as usize]);
        walls
            .filter(|wall| wall.place.distance(capsule.low) < 0.5 * capsule.radius)
            .map(|&Wall { place, normal }| HalfSpace { normal, offset: normal.dot(place - capsule.low).min(0.0) })
            .collect()
    }
}
