//! Being pushed and crushed, and pushing dynamic bodies.

use surefoot::glam::DVec3;
use surefoot::{BodyId, Event, Filter, Pose, Queries, World};

use crate::support::*;

fn deepest_overlap(sim: &Sim) -> f64 {
    let overlaps = sim.world.overlaps(sim.hero.capsule(), Filter::default(), sim.world.now()).unwrap();
    overlaps.iter().fold(0.0, |deepest, overlap| overlap.depth.max(deepest))
}

#[test]
fn a_thin_wall_pushes_up_to_the_stated_speed() {
    // 64 parts of a third of the radius, 60 times a second, is 384 m/s.
    for speed in [0.05, 2.0, 20.0, 380.0] {
        for input in [idle(), toward(180.0)] {
            let wall = moving(cuboid([0.02, 9.0, 4.0], [-0.32, 1.5, 0.0]), [speed, 0.0, 0.0], 0.0);
            let mut sim = Sim::new([floor(), wall], plain(), [0.0; 3]);
            let run = sim.run(0.5, input);
            run[10..].always(|s| (s.position().x - (speed * s.time - 0.31) - RADIUS - SKIN).abs() < 0.0013);
            run.always(|s| s.is_grounded() && s.outcome.events().is_empty());
        }
    }
    let too_fast = moving(cuboid([0.02, 9.0, 4.0], [-1.0, 1.5, 0.0]), [500.0, 0.0, 0.0], 0.0);
    assert!(Sim::new([floor(), too_fast], plain(), [0.0; 3]).step(idle()).has("cut-short"));
}

#[test]
fn a_spinning_arm_sweeps_the_character_off_without_overlap() {
    for spin in [60.0, 1500.0] {
        let arm = moving(cuboid([8.0, 2.0, 0.1], [0.0, 1.1, 0.0]), [0.0; 3], spin);
        let mut sim = Sim::new([floor(), arm], plain(), [2.0, 0.0, -1.0]);
        for _ in 0..900 {
            sim.step(idle());
            assert_eq!(deepest_overlap(&sim), 0.0);
        }
        assert!(sim.hero.position().length() > 4.0 && sim.trace.events("crushed").is_empty());
    }
}

#[test]
fn a_wall_that_slides_past_tows_nobody() {
    let wall = moving(cuboid([1.0, 3.0, 200.0], [0.804, 1.5, 0.0]), [0.0, 0.0, 20.0], 0.0);
    let mut sim = Sim::new([floor(), wall], plain(), [0.0; 3]);
    sim.run(2.0, east().jumping(true)).always(|s| s.position().z.abs() < 1e-9);
}

#[test]
fn a_rising_floor_picks_up_a_stander_and_catches_a_jumper() {
    for input in [idle(), idle().jumping(true)] {
        let riser = moving(deck(4.0).at([0.0, -2.1, 0.0]), [0.0, 20.0, 0.0], 0.0);
        let mut sim = Sim::new([floor(), riser], plain(), [0.0; 3]);
        sim.run(1.0, input);
        near(sim.hero.position().y, 18.0 + SKIN, 1e-6);
        near(sim.hero.velocity().y, 20.0, 1e-6);
        assert_eq!(sim.hero.base(), Some(BodyId(1)));
    }
}

#[test]
fn a_crush_names_the_pusher_and_the_depth_and_the_fixed_side_wins() {
    let press = moving(cuboid([6.0, 0.5, 6.0], [0.0, 2.75, 0.0]), [0.0, -1.0, 0.0], 0.0);
    let ram = moving(cuboid([3.0, 3.0, 6.0], [-2.5, 1.5, 0.0]), [1.0, 0.0, 0.0], 0.0);
    for pusher in [press, ram] {
        let mut sim = Sim::new([floor(), pusher, cuboid([1.0, 3.0, 6.0], [0.804, 1.5, 0.0])], plain(), [0.0; 3]);
        let run = sim.run(1.2, idle());
        run.always(|s| s.position().distance(DVec3::Y * SKIN) <= SKIN);
        near(run.first_where(|s| s.has("crushed")).time, 0.7, 0.02);
        let Some(&Event::Crushed { body, depth, .. }) = run.events("crushed").last() else { panic!() };
        assert_eq!(body, BodyId(1));
        near(depth, 0.5, SKIN + 1e-6);
    }
}

#[test]
fn a_lift_under_a_ceiling_is_the_crusher() {
    let mut sim = Sim::new(
        [moving(deck(4.0), [0.0, 1.0, 0.0], 0.0), cuboid([9.0, 1.0, 9.0], [0.0, 3.3, 0.0])],
        plain(),
        [0.0; 3],
    );
    let run = sim.run(1.25, idle());
    assert!(run.most(|s| s.position().y) <= 1.0);
    assert!(matches!(run.events("crushed")[..], [Event::Crushed { body: BodyId(0), .. }, ..]));
}

#[test]
fn closing_doors_share_the_overlap() {
    let door = |side: f64| moving(cuboid([2.0, 3.0, 4.0], [side * 2.0, 1.5, 0.0]), [-side, 0.0, 0.0], 0.0);
    let mut sim = Sim::new([floor(), door(1.0), door(-1.0)], plain(), [0.3, 0.0, 0.0]);
    sim.run(0.75, idle());
    sim.run(0.2, idle()).always(|s| s.has("crushed") && s.position().x.abs() < 1e-6);
}

/// A crate on ice, which runs into an idle character at 5 m/s. It gives the character's travel and the crate's speed
/// after each tick.
fn struck_by(mass: f64, push_force: f64) -> Vec<(f64, f64)> {
    let (mut x, mut speed) = (-1.0, 5.0);
    let cargo = cuboid([1.0; 3], [x, 0.5, 0.0]).with_mass(mass).posed();
    let mut sim = Sim::new([floor(), cargo], tuned(|c| c.collision.push_force = push_force), [0.0; 3]);
    let tick = |_| {
        x += speed / 60.0;
        sim.world.set_pose(1, Pose::at([x, 0.5, 0.0])).unwrap();
        let sample = sim.step(idle());
        assert!(!sample.has("crushed") && sample.outcome.impulses().iter().all(|push| push.is_reaction));
        speed += sample.outcome.impulses().iter().map(|push| push.impulse.x / mass).sum::<f64>();
        (sample.position().x, speed)
    };
    (0..120).map(tick).collect()
}

#[test]
fn a_body_shares_its_momentum_by_mass() {
    for mass in [0.5, 20.0, 80.0, 2000.0] {
        let run = struck_by(mass, 0.0);
        let after = run.iter().find(|tick| tick.1 < 5.0).unwrap().1;
        near(after, 5.0 * mass / (mass + 80.0), 1e-9);
    }
}

#[test]
fn a_light_body_hardly_moves_the_character_and_a_heavy_one_drives_it_on() {
    let [pebble, barrel, truck] = [0.5, 200.0, 2000.0].map(|mass| struck_by(mass, 600.0)[119]);
    assert!(pebble.0 < 0.001 && (-0.6..=0.0).contains(&pebble.1), "{pebble:?}");
    // From 5 × 200 / 280 m/s at the third tick, against 600 N.
    let shared = 5.0 * 200.0 / 280.0;
    near(barrel.0, shared * shared / 6.0, 0.1);
    near(truck.1, 5.0 * 2000.0 / 2080.0 - 0.3 * 117.0 / 60.0, 0.01);
}

#[test]
fn a_light_body_that_ignores_its_impulses_passes_through() {
    let guess = moving(cuboid([1.0; 3], [-1.0, 0.5, 0.0]), [5.0, 0.0, 0.0], 0.0).with_mass(0.5);
    let mut sim = Sim::new([floor(), guess], plain(), [0.0; 3]);
    sim.run(1.0, idle()).always(|s| s.position().length() < 0.01 && s.outcome.events().is_empty());
}

#[test]
fn a_fall_out_of_a_squeeze_is_no_faster_than_the_fall() {
    for height in [0.1, 0.2] {
        let slab = moving(cuboid([4.0, 0.2, 4.0], [-3.0, -0.1, 0.0]), [1.0, 0.0, 0.0], 0.0);
        let mut sim = Sim::new([cuboid([5.0, 40.0, 9.0], [2.5, 0.0, 0.0]), slab], plain(), [-0.35, height, 0.0]);
        let run = sim.run(0.95, idle());
        assert!(!run.events("crushed").is_empty());
        for pair in run.windows(2) {
            let most = (pair[1].velocity().length() + 2.5) / 60.0 + 0.01;
            assert!(pair[0].position().distance(pair[1].position()) < most, "at {} s", pair[1].time);
        }
    }
}

#[test]
fn a_fall_out_of_the_underside_of_a_crusher_is_no_faster_either() {
    let slab = cuboid([4.0, 2.0, 4.0], [-2.0, -1.0, 0.0]).posed();
    let mut sim = Sim::new([cuboid([5.0, 40.0, 9.0], [2.5, 0.0, 0.0]), slab], plain(), [-0.304, 9.0, 0.0]);
    // The head is 0.25 m into the slab, as a crush would have left it.
    let inside = Sim::new([], plain(), [-0.304, -3.55, 0.0]).hero.state();
    sim.step(idle());
    sim.hero.set_state(inside);
    let sample = sim.step(idle());
    assert!(sample.has("crushed"));
    near(sample.position().y, -3.55 - 2.5 / 60.0 - 5.0 / 3600.0, 1e-6);
}

#[test]
fn weight_and_a_limited_push_are_reported_for_dynamic_bodies() {
    for (mass, push) in [(1.0, 4.0), (500.0, 600.0 / 60.0)] {
        let bodies = [deck(9.0).with_mass(300.0), cuboid([1.0; 3], [0.81, 0.5, 0.0]).with_mass(mass)];
        let mut sim = Sim::new(bodies, plain(), [0.0; 3]);
        let [on_crate, on_raft] = sim.step(east()).outcome.impulses() else { panic!("two bodies are touched") };
        near_point(on_crate.impulse, [push, 0.0, 0.0], 1e-9);
        near_point(on_raft.impulse, [0.0, -800.0 / 60.0, 0.0], 1e-9);
        assert_eq!((on_crate.body, on_raft.body), (BodyId(1), BodyId(0)));
    }
}

#[test]
fn a_crate_that_is_grazed_early_in_a_long_move_is_pushed_whatever_is_cached() {
    for padding in [0.0, 16.0] {
        let bodies = [floor(), cuboid([1.0; 3], [1.0, 0.5, 0.79]).with_mass(10.0)];
        let mut sim = Sim::new(bodies, tuned(|c| c.walk.speed = 600.0), [0.0; 3]);
        sim.hero.set_cache_padding(padding);
        assert_eq!(sim.step(east()).outcome.impulses().len(), 1);
    }
}
