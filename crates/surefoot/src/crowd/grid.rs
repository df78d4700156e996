//! Finds which of many boxes overlap, in time that grows with their number and no faster.

use glam::DVec3;

use crate::geometry::Aabb;
use crate::tolerances::LEAST_CELL;

/// A box this many times the mean size would make every cell large, so it is kept apart.
const OVERSIZE: f64 = 3.0;

/// Boxes sorted by the cell of their centres, on the two axes along which they are spread widest. The cells wrap
/// round, so the table's size depends on the count alone.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    boxes: Vec<Aabb>,
    /// The cell of each box that is not oversize.
    homes: Vec<Option<usize>>,
    axes: [usize; 2],
    /// No box in a cell is larger than this along the axes.
    cell: f64,
    /// Cells along each axis: a power of two, at least 4.
    side: usize,
    /// Where each cell's boxes end in `sorted`.
    ends: Vec<u32>,
    sorted: Vec<(Aabb, u32)>,
    oversize: Vec<u32>,
}

impl Grid {
    pub fn rebuild(&mut self, boxes: impl Iterator<Item = Aabb>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        let count = self.boxes.len().max(1) as f64;
        let mean = |measure: &dyn Fn(&Aabb) -> DVec3| self.boxes.iter().map(measure).sum::<DVec3>() / count;
        let (middle, size) = (mean(&Aabb::centre), mean(&Aabb::size));
        let thinnest = (mean(&|one| (one.centre() - middle).abs()) / size).min_position();
        self.axes = [(thinnest + 1) % 3, (thinnest + 2) % 3];
        let most = OVERSIZE * size[self.axes[0]].max(size[self.axes[1]]);
        self.cell =
            self.boxes.iter().map(|one| self.width(one)).filter(|&width| width <= most).fold(LEAST_CELL, f64::max);
        self.side = (2 * self.boxes.len()).isqrt().next_power_of_two().max(4);

        self.ends.clear();
        self.ends.resize(self.side * self.side, 0);
        self.oversize.clear();
        self.homes.clear();
        for index in 0..self.boxes.len() {
            self.homes.push(self.home(&self.boxes[index]));
            match self.homes[index] {
                Some(cell) => self.ends[cell] += 1,
                None => self.oversize.push(index as u32),
            }
        }
        // Each count becomes its cell's start, and then grows to its end as the boxes are dealt.
        let total = self.ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.sorted.resize(total as usize, (Aabb::EMPTY, 0));
        for index in 0..self.boxes.len() {
            if let Some(cell) = self.homes[index] {
                self.sorted[self.ends[cell] as usize] = (self.boxes[index], index as u32);
                self.ends[cell] += 1;
            }
        }
    }

    /// Whether one of the boxes contains these bounds.
    #[inline]
    pub fn holds(&self, index: usize, bounds: &Aabb) -> bool {
        self.boxes[index].contains(bounds)
    }

    /// Visits the other boxes that overlap one.
    #[inline]
    pub fn visit_near(&self, index: usize, mut visit: impl FnMut(usize)) {
        let own = &self.boxes[index];
        let mut offer = |other: &Aabb, place: u32| {
            if other.intersects(own) && place as usize != index {
                visit(place as usize);
            }
        };
        if self.width(own) > self.cell {
            return self.boxes.iter().zip(0..).for_each(|(other, place)| offer(other, place));
        }
        self.oversize.iter().for_each(|&place| offer(&self.boxes[place as usize], place));
        let [column, row] = self.coordinates(own);
        let start_of = |cell: usize| if cell == 0 { 0 } else { self.ends[cell - 1] as usize };
        let mut scan = |first: usize, last: usize| {
            self.sorted[start_of(first)..self.ends[last] as usize]
                .iter()
                .for_each(|(other, place)| offer(other, *place));
        };
        for row in [row - 1, row, row + 1] {
            // Three cells of a row follow each other, unless they wrap round.
            let cells = [column - 1, column, column + 1].map(|column| self.wrapped([column, row]));
            if cells[0] < cells[2] { scan(cells[0], cells[2]) } else { cells.iter().for_each(|&cell| scan(cell, cell)) }
        }
    }

    #[inline]
    fn width(&self, bounds: &Aabb) -> f64 {
        bounds.size()[self.axes[0]].max(bounds.size()[self.axes[1]])
    }

    #[inline]
    fn coordinates(&self, bounds: &Aabb) -> [i64; 2] {
        // Shifted to be positive, so that dropping the fraction rounds down. The cells are a little wide for rounding.
        self.axes.map(|axis| ((bounds.centre()[axis] + 2.0 * crate::limits::COORDINATE) / (self.cell * 1.001)) as i64)
    }

    #[inline]
    fn wrapped(&self, [column, row]: [i64; 2]) -> usize {
        (row as usize & (self.side - 1)) * self.side + (column as usize & (self.side - 1))
    }

    #[inline]
    fn home(&self, bounds: &Aabb) -> Option<usize> {
        (self.width(bounds) <= self.cell).then(|| self.wrapped(self.coordinates(bounds)))
    }
}
