//! Two shapes of which at least one is flat: a character against another, or against a round body.

use glam::DVec3;

use super::Flat;
use crate::geometry::{Capsule, closest_on_segments, math};
use crate::tolerances::{PARALLEL, TINY};

/// Halving a capsule's axis this often finds its nearest point to well within the slack.
const HALVINGS: u32 = 40;

/// The metres between two shapes, the direction in which the first gets away, and the point of the second that is
/// nearest to it. The direction is zero if their axes meet. Two flat shapes that lean differently may be further apart
/// than this says, and never nearer.
pub(crate) fn parting(first: &Capsule, second: &Capsule) -> (f64, DVec3, DVec3) {
    let (ours, theirs) = closest_on_segments(first.axis, second.low - first.low, second.axis);
    if ours.distance(theirs) <= TINY {
        return (-first.radius - second.radius, DVec3::ZERO, first.low + theirs);
    }
    let gap = |normal: DVec3| {
        let between_axes = first.axis.dot(normal).min(0.0) - second.axis.dot(normal).max(0.0);
        (first.low - second.low).dot(normal) + between_axes - (first.reach(normal) + second.reach(normal))
    };
    if !second.is_flat() {
        let (normal, centre) = from_round(first, second);
        return (gap(normal), normal, centre + normal * second.radius);
    }
    if !first.is_flat() {
        let (normal, centre) = from_round(second, first);
        return (gap(-normal), -normal, centre + normal * (first.radius + gap(-normal)));
    }
    let (apart, mut best) = (ours - theirs, (f64::MIN, DVec3::ZERO));
    let mut offer = |direction: DVec3| {
        for normal in direction.try_normalize().into_iter().flat_map(|normal| [normal, -normal]) {
            if gap(normal) > best.0 + TINY {
                best = (gap(normal), normal);
            }
        }
    };
    let flats = [Flat::of(first), Flat::of(second)];
    let [our_axes, their_axes] = flats.map(|flat| flat.axes());
    offer(our_axes[1]);
    if our_axes[1].cross(their_axes[1]).length_squared() > PARALLEL {
        offer(their_axes[1]);
        our_axes.iter().for_each(|ours| their_axes.iter().for_each(|theirs| offer(ours.cross(*theirs))));
    }
    for (flat, radius) in flats.iter().zip([first.radius, second.radius]) {
        let [x, up, z] = flat.axes();
        // From the nearest upright edge of a box, or from the axis of a cylinder.
        let corner =
            if flat.is_box { (x * apart.dot(x).signum() + z * apart.dot(z).signum()) * radius } else { DVec3::ZERO };
        if flat.is_box {
            offer(x);
            offer(z);
        }
        offer(math::across(apart - corner, up));
    }
    let ((gap, normal), up) = (best, our_axes[1]);
    let middle = flats[0].world(flats[0].support(flats[0].local(normal), first.radius));
    let level = if normal.dot(up).abs() < PARALLEL { math::across(middle, up) + ours } else { middle };
    (gap, normal, first.low + level - normal * gap)
}

/// The direction from a capsule to a flat shape, and the point of the capsule's axis that it comes from.
fn from_round(shape: &Capsule, round: &Capsule) -> (DVec3, DVec3) {
    let flat = Flat::of(shape);
    let (start, axis) = (flat.local(round.low - shape.low), flat.local(round.axis));
    let normal_at = |share: f64| from_sphere(&flat, start + axis * share, round.radius);
    // The distance is convex along the axis, and the normal gives its slope.
    let (first, last) = (normal_at(0.0), normal_at(1.0));
    if first.dot(axis) <= 0.0 || last.dot(axis) > 0.0 {
        let (normal, centre) = if first.dot(axis) <= 0.0 { (first, round.low) } else { (last, round.high()) };
        return (flat.world(normal), centre);
    }
    let (mut low, mut high, mut share, mut normal) = (0.0, 1.0, 1.0, last);
    for _ in 0..HALVINGS {
        if normal.dot(axis) == 0.0 {
            break;
        }
        share = f64::midpoint(low, high);
        normal = normal_at(share);
        *if normal.dot(axis) > 0.0 { &mut low } else { &mut high } = share;
    }
    (flat.world(math::across(normal, axis.normalize()).normalize_or(normal)), round.low + round.axis * share)
}

/// The local normal at which the shape, growing, would first touch a sphere.
fn from_sphere(flat: &Flat, centre: DVec3, radius: f64) -> DVec3 {
    let rise = centre.y - 0.5 * flat.length;
    let (level, distance) = centre.with_y(0.0).normalize_and_length();
    let along = (rise.abs() - 0.5 * flat.length, DVec3::Y * rise.signum());
    // How far the centre is from the axis in each direction that the shape has a face in, furthest first.
    let mut parts = match flat.is_box {
        true => [along, (centre.x.abs(), DVec3::X * centre.x.signum()), (centre.z.abs(), DVec3::Z * centre.z.signum())],
        false => [along, (distance, level), (f64::MIN, DVec3::ZERO)],
    };
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    // A face touches first, or else an edge, or else a corner.
    let mut reach = parts[0].0 - radius;
    for count in 2..=3 {
        if parts[count - 1].0 > reach {
            let mean = parts[..count].iter().map(|part| part.0).sum::<f64>() / count as f64;
            let spread: f64 = parts[..count].iter().map(|part| (part.0 - mean) * (part.0 - mean)).sum();
            reach = mean - ((radius * radius - spread).max(0.0) / count as f64).sqrt();
        }
    }
    let outward: DVec3 = parts.iter().map(|(part, way)| *way * (part - reach).max(0.0)).sum();
    -outward.normalize_or(parts[0].1)
}
