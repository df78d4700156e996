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

fn point_to_form(point: DVec3, form: &Form) -> f64 {
    match *form {
        Form::Triangle(Triangle { corners: [a, b, c], .. }) => {
            least(55, |share| point_to_segment(point, a + (c - a) * share, b + (c - b) * share)).1
        }
        Form::Round(round) => point_to_segment(point, round.low, round.high()) - round.radius,
        Form::Fence(fence) => fence.clearance(point),
    }
}

fn distance(form: &Form, low: DVec3, axis: DVec3) -> f64 {
    least(45, |share| point_to_form(low + axis * share, form)).1
}

/// Half of the values lie on a coarse grid, so that parallel and coplanar cases come up.
fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    let free = [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from);
    let grid = [-2..=2, -2..=2, -2..=2].prop_map(move |parts| DVec3::from(parts.map(f64::from)) * (reach / 2.0));
    prop_oneof![free, grid]
}

fn form() -> impl Strategy<Value = Form> {
    let triangle = [vector(2.0), vector(2.0), vector(2.0)]
        .prop_filter_map("degenerate", |corners| Triangle::new(corners, false).map(Form::Triangle));
    let round =
        (vector(1.0), vector(1.0), 0.05..0.5).prop_map(|(a, b, radius)| Form::Round(Capsule::new(a, b, radius)));
    prop_oneof![3 => triangle, 1 => round]
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn distance_matches_a_search(form in form(), low in vector(2.0), axis in vector(1.0)) {
        let (found, expected) = (closest(&form, low, axis), distance(&form, low, axis));
        prop_assert!((found.distance.max(0.0) - expected.max(0.0)).abs() < 1e-6, "{found:?} against {expected}");
        prop_assert!(expected < 1e-3 || point_to_form(low + found.point, &form).abs() < 1e-6);
    }

    #[test]
    fn sweep_stops_at_the_first_touch(
        form in form(), low in vector(3.0), axis in vector(1.0), aim in vector(1.0), radius in 0.05..0.6,
    ) {
        let motion = (aim - low) * 1.5;
        let gap = |fraction: f64| distance(&form, low + motion * fraction, axis) - radius;
        if gap(0.0) > 1e-4 {
            match Sweep::new(Capsule { low, axis, radius }, motion, Slack::NONE).against(&form, 1.0) {
                None => prop_assert!(least(25, gap).1 > -1e-6),
                Some(Impact { fraction, closest }) => {
                    prop_assert!(gap(fraction).abs() < 1e-6 && gap(fraction * 0.99) > -1e-6);
                    prop_assert!(point_to_form(low + motion * fraction + closest.point, &form).abs() < 1e-6);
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
