//! Steps, stairs and ledges.

use surefoot::{Body, Event, Shape};

use crate::support::*;

/// From x = 2 onward.
fn block(height: f64) -> Body {
    cuboid([40.0, height, 40.0], [22.0, height / 2.0, 0.0])
}

/// Ten steps of 0.2 by 0.3 from x = 1, and the floor.
pub fn stairs() -> impl Iterator<Item = Body> {
    let step = |n: f64| cuboid([40.0 - 0.3 * n, 0.2, 60.0], [21.0 + 0.15 * n, 0.2 * n + 0.1, 0.0]);
    (0..10).map(f64::from).map(step).chain([floor()])
}

#[test]
fn the_step_height_is_exact_for_any_limit_speed_and_angle() {
    for limit in [0.0, 0.05, 0.2, 0.35, 0.7] {
        for (speed, rate, degrees) in [(4.0, 60.0, 0.0), (0.2, 300.0, 0.0), (9.0, 30.0, 0.0), (2.0, 60.0, 60.0)] {
            for (height, climbs) in [(f64::max(limit, 0.0005), true), (limit + 0.01, false)] {
                let config = tuned(|c| (c.step_height, c.walk.speed) = (limit, speed));
                let mut sim = Sim::new([floor(), block(height)], config, [1.6, 0.0, 0.0]).at_rate(rate);
                let walk = sim.run(2.0 / speed, toward(degrees));
                walk.always(|s| s.is_grounded());
                let case = format!("{height} m with a limit of {limit} m at {speed} m/s");
                assert!(walk.most(|s| s.position().y) < if climbs { height } else { 0.0 } + SKIN + 0.002, "{case}");
                assert_eq!(sim.hero.position().x > 2.3, climbs, "{case}");
            }
        }
    }
}

#[test]
fn stairs_cost_no_time_and_report_their_height() {
    for rate in [30.0, 60.0, 360.0] {
        for speed in [0.25, 4.0, 10.0] {
            let mut sim = Sim::new(stairs(), tuned(|c| c.walk.speed = speed), [0.0; 3]).at_rate(rate);
            let climb = sim.run(5.0 / speed, east());
            climb.always(|s| s.is_grounded());
            let height = |event: &Event| if let Event::Stepped { height, .. } = event { *height } else { 0.0 };
            near(climb.events("stepped").iter().map(height).sum(), 2.0, 1e-3);
            near(climb.iter().map(|s| s.outcome.stepped()).sum(), 2.0, 0.02);
            near(sim.hero.position().x, speed * sim.time(), 0.01);
            near(sim.hero.position().y, 2.0 + SKIN, 1e-6);
            sim.run(5.0 / speed, toward(180.0)).always(|s| s.is_grounded());
            near(sim.hero.position().y, SKIN, 1e-6);
        }
    }
}

#[test]
fn stairs_beside_a_wall_add_no_speed_along_it() {
    let mut sim = Sim::new(stairs().chain([cuboid([40.0, 9.0, 1.0], [0.0, 0.0, 0.804])]), plain(), [0.0; 3]);
    sim.run(2.0, toward(45.0)).always(|s| s.is_grounded());
    near_point(sim.hero.position(), [8.0 * 0.5_f64.sqrt(), 2.0 + SKIN, 0.0], 0.005);
}

#[test]
fn a_bevelled_kerb_is_climbed_slowly_too() {
    let profile = [[2.0, 0.0], [2.1, 0.25], [9.0, 0.25], [9.0, 0.0]];
    let kerb = Shape::convex_hull(profile.into_iter().flat_map(|[x, y]| [[x, y, -3.0], [x, y, 3.0]])).unwrap();
    let mut sim = Sim::new([floor(), Body::new(kerb)], tuned(|c| c.walk.speed = 0.5), [1.5, 0.0, 0.0]);
    sim.run(3.0, east()).always(|s| s.is_grounded());
    near_point(sim.hero.position(), [3.0, 0.25 + SKIN, 0.0], 0.11);
}

#[test]
fn a_sill_under_a_lintel_needs_only_its_own_height() {
    for (sill, passes) in [(0.1, true), (0.3, false)] {
        let bodies =
            [floor(), cuboid([2.0, 1.0, 9.0], [3.0, 2.45, 0.0]), cuboid([2.0, sill, 9.0], [3.0, sill / 2.0, 0.0])];
        let mut sim = Sim::new(bodies, plain(), [0.0; 3]);
        sim.run(1.5, east());
        assert_eq!(sim.hero.position().x > 5.99, passes);
        assert!(passes || sim.hero.position().x < 2.0);
    }
}

#[test]
fn a_drop_is_followed_only_up_to_the_step_height() {
    for (height, falls) in [(0.34, false), (0.37, true)] {
        for speed in [0.5, 6.0] {
            let mut sim = Sim::new([floor(), block(height)], tuned(|c| c.walk.speed = speed), [2.5, height, 0.0]);
            let walk = sim.run(4.0, toward(180.0));
            assert_eq!(walk.events("landed").len(), usize::from(falls), "{height} m at {speed} m/s");
        }
    }
}

#[test]
fn a_runner_flies_off_a_tall_ledge_without_sinking_round_it() {
    let mut sim = Sim::new([deck(2.0)], plain(), [0.0; 3]);
    let run = sim.run(1.0, east());
    let off = run.first_where(|s| !s.is_grounded());
    assert!(off.position().y > -0.02, "{}", off.position());
    assert!(run.events("landed").is_empty());
}

#[test]
fn the_nose_of_a_ledge_is_ground_with_the_treads_normal() {
    let mut sim = Sim::new([deck(2.0)], plain(), [1.25, 0.5, 0.0]);
    sim.run(1.0, idle());
    sim.run(5.0, idle()).always(|s| s.is_grounded() && s.position().x == 1.25);
    let ground = sim.hero.ground().unwrap();
    near(ground.normal.x, 0.25 / (RADIUS + SKIN), 1e-6);
    near_point(ground.surface_normal, [0.0, 1.0, 0.0], 1e-6);
}
