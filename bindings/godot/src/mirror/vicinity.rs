//! A coarse map of where characters are, which says whose details are worth reading on every tick.

use surefoot::Aabb;
use surefoot::glam::DVec3;

/// A cell's side, in metres.
const CELL: f64 = 4.0;

/// A bit for each of 64 by 64 cells in X and Z. The map wraps round, so it may take a far place for a near one.
pub struct Vicinity([u64; 64]);

impl Vicinity {
    pub fn of(characters: impl Iterator<Item = Aabb>) -> Self {
        let mut rows = [0; 64];
        for bounds in characters {
            let columns = columns(bounds);
            cells(bounds, 2).for_each(|row| rows[row] |= columns);
        }
        Self(rows)
    }

    pub fn touches(&self, bounds: Aabb) -> bool {
        let columns = columns(bounds);
        cells(bounds, 2).any(|row| self.0[row] & columns != 0)
    }
}

fn columns(bounds: Aabb) -> u64 {
    cells(bounds, 0).fold(0, |bits, column| bits | 1 << column)
}

fn cells(bounds: Aabb, axis: usize) -> impl Iterator<Item = usize> {
    let cell = |corner: DVec3| (corner[axis] / CELL + 1e9) as usize;
    (cell(bounds.min)..=cell(bounds.max)).take(64).map(|cell| cell % 64)
}
