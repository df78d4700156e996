//! Being pushed and crushed, and pushing dynamic bodies.

use surefoot::glam::DVec3;
use surefoot::{BodyId, Event, Filter, Queries, World};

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

#[test]
fn an_idle_character_does_not_brake_what_pushes_it() {
    let truck = moving(cuboid([2.0; 3], [-1.4, 1.0, 0.0]), [3.0, 0.0, 0.0], 0.0).with_mass(2000.0);
    let mut sim = Sim::new([floor(), truck], plain(), [0.0; 3]);
    sim.run(1.0, idle()).always(|s| s.outcome.impulses().is_empty());
    near(sim.hero.position().x, 2.6 + RADIUS + SKIN, 1e-6);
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
