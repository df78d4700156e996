//! Guesses at a level that was saved in other units or with another axis up.

use glam::DVec3;

use crate::mesh::bounds;

/// No room is lower than this many centimetres, and few levels are this many metres every way.
const LEAST_EXTENT_IN_CENTIMETRES: f64 = 150.0;
/// A typical triangle is at least this many centimetres long, and seldom this many metres.
const LEAST_EDGE_IN_CENTIMETRES: f64 = 15.0;

/// What to tell the user about `triangles`, if they are plainly not in metres or not the right way `up`.
pub(crate) fn hints(triangles: impl Iterator<Item = [DVec3; 3]> + Clone, up: DVec3) -> Vec<String> {
    let Some([low, high]) = bounds(triangles.clone().flatten()) else { return Vec::new() };
    let size = high - low;
    let (mut facing, mut count, mut long) = (DVec3::ZERO, 0_usize, 0);
    for [a, b, c] in triangles {
        facing += (b - a).cross(c - a).abs();
        count += 1;
        long += usize::from(a.distance(b).max(b.distance(c)).max(c.distance(a)) >= LEAST_EDGE_IN_CENTIMETRES);
    }
    let mut hints = Vec::new();
    if size.min_element() >= LEAST_EXTENT_IN_CENTIMETRES && 2 * long > count {
        hints.push(format!(
            "the level measures {:.0} by {:.0} by {:.0} and may be in centimetres; if so, give it `scale = 0.01`",
            size.x, size.y, size.z
        ));
    }
    // Levels are wider than they are tall, and more of their area is floor than is any one wall.
    let lies_across_z = size.z < 0.75 * size.x.min(size.y) && facing.z > 1.2 * facing.x.max(facing.y);
    if lies_across_z && up.y > up.z.abs() {
        hints.push("the level's floors face Z, so it may be Z-up; if so, give it `rotation = [-90, 0, 0]`".to_owned());
    }
    hints
}
