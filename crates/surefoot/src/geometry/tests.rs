//! Property tests of the closed forms against slow searches that share no code with them.

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The least of a convex function on 0..=1, as (place, value).
fn least(steps: u32, value: impl Fn(f64) -> f64) -> (f64, f64) {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..steps {
        let third = (high - low) / 3.0;
        if value(low + third) < value(high - third) { high -= third } else { low += third }
    }
    (low, value(low))
}

fn point_to_segment(point: DVec3, start: DVec3, end: DVec3) -> f64 {
    let along = ((point - start).dot(end - start) / start.distance_squared(end).max(1e-300)).clamp(0.0, 1.0);
    point.distance(start + (end - start) * along)
}

fn point_to_geometry(point: DVec3, geometry: &Geometry) -> f64 {
    match *geometry {
        Geometry::Triangle(Triangle { corners: [a, b, c], .. }) => {
            least(55, |share| point_to_segment(point, a + (c - a) * share, b + (c - b) * share)).1
        }
        Geometry::Round(round) => point_to_segment(point, round.low, round.high()) - round.radius,
        Geometry::Plane(plane) => plane.clearance(point),
    }
}

fn distance(geometry: &Geometry, low: DVec3, axis: DVec3) -> f64 {
    least(45, |share| point_to_geometry(low + axis * share, geometry)).1
}

/// Half of the values lie on a coarse grid, so that parallel and coplanar cases come up.
fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    let free = [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from);
    let grid = [-2..=2, -2..=2, -2..=2].prop_map(move |parts| DVec3::from(parts.map(f64::from)) * (reach / 2.0));
    prop_oneof![free, grid]
}

fn geometry() -> impl Strategy<Value = Geometry> {
    let triangle = [vector(2.0), vector(2.0), vector(2.0)]
        .prop_filter_map("degenerate", |corners| Triangle::new(corners, false).map(Geometry::Triangle));
    let round =
        (vector(1.0), vector(1.0), 0.05..0.5).prop_map(|(a, b, radius)| Geometry::Round(Capsule::new(a, b, radius)));
    prop_oneof![3 => triangle, 1 => round]
}

/// The distance from an axis along `up` to a point, as a flat shape measures it.
fn flat_distance(shape: &Capsule, up: DVec3, point: DVec3) -> f64 {
    let point = math::arc(DVec3::Y, up).conjugate() * (point - shape.low);
    let level = if shape.form == Form::Box { point.x.abs().max(point.z.abs()) } else { point.with_y(0.0).length() };
    level.max(-point.y).max(point.y - shape.axis.length())
}

/// Positive if a flat shape and a primitive are apart, and zero where they touch.
fn flat_gap(shape: &Capsule, up: DVec3, geometry: &Geometry) -> f64 {
    let measure = |point: DVec3| flat_distance(shape, up, point) - shape.radius;
    match *geometry {
        Geometry::Triangle(Triangle { corners: [a, b, c], .. }) => {
            least(45, |share| least(45, |along| measure(a.lerp(b, along).lerp(c, share))).1).1
        }
        Geometry::Round(round) => {
            let to_solid = |point: DVec3| {
                let point = math::arc(DVec3::Y, up).conjugate() * (point - shape.low - shape.axis * 0.5);
                let point = if shape.form == Form::Box {
                    point.abs()
                } else {
                    DVec3::new(point.with_y(0.0).length(), point.y.abs(), 0.0)
                };
                (point - shape.radius - DVec3::Y * (0.5 * shape.axis.length())).max(DVec3::ZERO).length()
            };
            least(55, |share| to_solid(round.low + round.axis * share)).1 - round.radius
        }
        Geometry::Plane(_) => unreachable!("none is drawn"),
    }
}

fn flat_shape() -> impl Strategy<Value = (Capsule, DVec3)> {
    let up = prop_oneof![Just(DVec3::Y), vector(1.0).prop_map(|up| up.normalize_or(DVec3::Z))];
    (any::<bool>(), vector(3.0), up, 0.05..0.6, 0.0..2.0).prop_map(|(is_box, feet, up, radius, height)| {
        (Capsule::flat(if is_box { Form::Box } else { Form::Cylinder }, feet, up, radius, height), up)
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn distance_matches_a_search(geometry in geometry(), low in vector(2.0), axis in vector(1.0)) {
        let (found, expected) = (closest(&geometry, &Capsule::new(low, low + axis, 0.0)), distance(&geometry, low, axis));
        prop_assert!((found.distance.max(0.0) - expected.max(0.0)).abs() < 1e-6, "{found:?} against {expected}");
        prop_assert!(expected < 1e-3 || point_to_geometry(low + found.point, &geometry).abs() < 1e-6);
    }

    #[test]
    fn sweep_stops_at_the_first_touch(
        geometry in geometry(), low in vector(3.0), axis in vector(1.0), aim in vector(1.0), radius in 0.05..0.6,
    ) {
        let motion = (aim - low) * 1.5;
        let gap = |fraction: f64| distance(&geometry, low + motion * fraction, axis) - radius;
        if gap(0.0) > 1e-4 {
            match Sweep::new(Capsule::new(low, low + axis, radius), motion, Slack::NONE).against(&geometry, 1.0) {
                None => prop_assert!(least(25, gap).1 > -1e-6),
                Some(Impact { fraction, closest }) => {
                    prop_assert!(gap(fraction).abs() < 1e-6 && gap(fraction * 0.99) > -1e-6);
                    prop_assert!(point_to_geometry(low + motion * fraction + closest.point, &geometry).abs() < 1e-6);
                }
            }
        }
    }

    #[test]
    fn a_flat_shape_touches_at_its_distance(geometry in geometry(), (shape, up) in flat_shape()) {
        let found = closest(&geometry, &shape);
        if found.distance > 1e-3 {
            prop_assert!(flat_gap(&Capsule { radius: found.distance, ..shape }, up, &geometry).abs() < 1e-6, "{found:?}");
        } else {
            prop_assert!(flat_gap(&Capsule { radius: 2e-3, ..shape }, up, &geometry) <= 0.0, "{found:?}");
        }
    }

    #[test]
    fn a_flat_sweep_stops_at_the_first_touch(geometry in geometry(), (shape, up) in flat_shape(), aim in vector(1.0)) {
        let motion = (aim - shape.low) * 1.5;
        let gap = |fraction: f64| flat_gap(&shape.moved(motion * fraction), up, &geometry);
        if gap(0.0) > 1e-4 {
            match Sweep::new(shape, motion, Slack::NONE).against(&geometry, 1.0) {
                None => prop_assert!(least(14, gap).1 > -1e-6),
                Some(Impact { fraction, closest }) => {
                    prop_assert!(gap(fraction).abs() < 1e-6 && gap(fraction * 0.99) > -1e-6);
                    prop_assert!(point_to_geometry(shape.low + motion * fraction + closest.point, &geometry).abs() < 1e-6);
                }
            }
        }
    }

    #[test]
    fn solver_matches_slow_projections(
        target in vector(2.0), planes in prop::collection::vec((vector(1.0), 0.01..1.0_f64), 1..7),
    ) {
        let spaces: Vec<_> = planes.iter()
            .filter_map(|&(normal, room)| Some(HalfSpace { normal: normal.try_normalize()?, offset: -room }))
            .collect();
        // Hildreth's method: raise each plane's push until it is just enough.
        let (mut expected, mut pushes) = (target, vec![0.0; spaces.len()]);
        for _ in 0..20_000 {
            for (space, push) in spaces.iter().zip(&mut pushes) {
                let more = f64::max(-space.clearance(expected), -*push);
                *push += more;
                expected += space.normal * more;
            }
        }
        prop_assert!(nearest_allowed(target, &spaces).unwrap().distance(expected) < 1e-4);
    }
}

#[test]
fn opposed_planes_with_no_room_have_no_answer() {
    let spaces = [DVec3::Y, DVec3::NEG_Y].map(|normal| HalfSpace { normal, offset: 0.1 });
    assert_eq!(nearest_allowed(DVec3::ZERO, &spaces), None);
}

#[test]
fn a_move_that_was_carried_out_of_its_limits_goes_no_further_than_it_was_asked_to() {
    let (done, target) = (DVec3::new(0.0, 0.0, -0.002), DVec3::new(0.01, 0.0, -0.002));
    let mut limits =
        [DVec3::Z, DVec3::new(-0.001, 0.0, -1.0).normalize()].map(|normal| HalfSpace { normal, offset: 0.0 });
    limits[1].offset = 0.002;
    // These two first leave room 2 m back.
    assert!(nearest_allowed(target, &limits).unwrap().x < -1.99);
    assert!(rest_of_move(done, target, &mut limits).length() <= 0.01);
}
