//! Plain f64 distances. They share nothing with the motor's sweeps, so that a fault there cannot hide here.

use glam::DVec3;

pub type Segment = [DVec3; 2];
pub type Triangle = [DVec3; 3];

fn point_to_segment(point: DVec3, [from, to]: Segment) -> f64 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    point.distance_squared(from + along * share.clamp(0.0, 1.0))
}

/// The square of the distance, if the nearest points of the two lines lie within both segments.
fn between_interiors([a, b]: Segment, [c, d]: Segment) -> f64 {
    let normal = (b - a).cross(d - c);
    let area = normal.length_squared();
    let is_within = |other: DVec3| (0.0..area).contains(&(c - a).cross(other).dot(normal));
    if area > 1e-24 && is_within(d - c) && is_within(b - a) { (c - a).dot(normal).powi(2) / area } else { f64::MAX }
}

pub fn between_segments(first: Segment, second: Segment) -> f64 {
    let ends = [(first[0], second), (first[1], second), (second[0], first), (second[1], first)];
    let least = ends.into_iter().map(|(end, other)| point_to_segment(end, other));
    least.fold(between_interiors(first, second), f64::min).sqrt()
}

/// The distance from a segment to a triangle, if it is under `limit`.
pub fn to_triangle(segment @ [from, to]: Segment, [a, b, c]: Triangle, limit: f64) -> Option<f64> {
    let normal = (b - a).cross(c - a).try_normalize()?;
    let heights = segment.map(|end| (end - a).dot(normal));
    if heights[0].min(heights[1]) >= limit || heights[0].max(heights[1]) <= -limit {
        return None;
    }
    let edges = [[a, b], [b, c], [c, a]];
    let is_over =
        |point: DVec3| edges.iter().all(|&[start, end]| (end - start).cross(point - start).dot(normal) >= 0.0);
    let nearer = usize::from(heights[1].abs() < heights[0].abs());
    if heights[0] * heights[1] >= 0.0 && is_over(segment[nearer]) {
        return Some(heights[nearer].abs());
    }
    if heights[0] * heights[1] < 0.0 && is_over(from.lerp(to, heights[0] / (heights[0] - heights[1]))) {
        return Some(0.0);
    }
    let mut least = f64::MAX;
    for (end, height) in segment.into_iter().zip(heights) {
        if height.abs() < limit {
            let to_rim = || edges.iter().map(|&edge| point_to_segment(end, edge)).fold(f64::MAX, f64::min);
            least = least.min(if is_over(end) { height * height } else { to_rim() });
        }
    }
    for edge in edges {
        least = least.min(point_to_segment(edge[0], segment)).min(between_interiors(segment, edge));
    }
    (least < limit * limit).then(|| least.sqrt())
}

/// The part of a convex outline that is behind every plane, each a normal and the most distance along it.
pub fn clipped(outline: &[DVec3], planes: &[(DVec3, f64)]) -> Vec<DVec3> {
    planes.iter().fold(outline.to_vec(), |corners, &(normal, most)| {
        let mut kept = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            let [out, next_out] = [corner, next].map(|point| point.dot(normal) - most);
            if out <= 0.0 {
                kept.push(corner);
            }
            if out * next_out < 0.0 {
                kept.push(corner.lerp(next, out / (out - next_out)));
            }
        }
        kept
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_match_a_search_over_sampled_points() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::from_array([(); 3].map(|()| random.f64()));
        for _ in 0..200 {
            let (segment, triangle @ [a, b, c]) = ([point(), point()], [point(), point(), point()]);
            let shares = (0..=50).flat_map(|u| (0..=50 - u).map(move |v| (f64::from(u) / 50.0, f64::from(v) / 50.0)));
            let samples = shares.map(|(u, v)| point_to_segment(a + (b - a) * u + (c - a) * v, segment).sqrt());
            let (sampled, exact) = (samples.fold(f64::MAX, f64::min), to_triangle(segment, triangle, 9.0).unwrap());
            assert!(exact <= sampled + 1e-12 && sampled < exact + 0.02, "{exact} against {sampled}");
            assert_eq!(to_triangle(segment, triangle, exact + 1e-9), Some(exact));
            assert!(exact == 0.0 || to_triangle(segment, triangle, exact - 1e-9).is_none());
        }
    }
}
