//! Voxels as solid boxes.

use std::collections::BTreeSet;

use surefoot::glam::{DVec3, I64Vec3};
use surefoot::{Error, Pose, Shape};

/// Few boxes that fill `cells` exactly. Cell zero reaches from the origin to `size`.
pub(crate) fn boxes(mut cells: BTreeSet<[i64; 3]>, size: DVec3) -> Result<Vec<(Pose, Shape)>, Error> {
    let mut boxes = Vec::new();
    while let Some(low) = cells.pop_first().map(I64Vec3::from) {
        // Each box grows along one axis after another, for as long as the next layer is full.
        let mut high = low;
        for axis in 0..3 {
            loop {
                let (mut from, mut to) = (low, high);
                (from[axis], to[axis]) = (high[axis] + 1, high[axis] + 1);
                if !block(from, to).all(|cell| cells.contains(&cell)) {
                    break;
                }
                block(from, to).for_each(|cell| _ = cells.remove(&cell));
                high = to;
            }
        }
        let [from, to] = [low, high + 1].map(|corner| corner.as_dvec3() * size);
        boxes.push((Pose::from((from + to) / 2.0), Shape::cuboid((to - from).abs())?));
    }
    Ok(boxes)
}

/// The cells between two, both included.
fn block(from: I64Vec3, to: I64Vec3) -> impl Iterator<Item = [i64; 3]> {
    (from.x..=to.x).flat_map(move |x| (from.y..=to.y).flat_map(move |y| (from.z..=to.z).map(move |z| [x, y, z])))
}
