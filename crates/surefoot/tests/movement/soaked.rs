//! The smallest case of each kind of fault that the soak has found.

use surefoot::{Body, Filter, Queries, Shape, World};

use crate::support::*;

#[test]
fn a_slot_barely_narrower_than_the_capsule_is_stood_in_or_fallen_through() {
    let mut held = 0;
    for rate in [10.0, 60.0, 240.0] {
        for tenths_of_a_millimetre in 0..50 {
            let width = 2.0 * (RADIUS + SKIN) - 1e-4 * f64::from(tenths_of_a_millimetre);
            let (wall, ledge) =
                (cuboid([1.0, 9.0, 4.0], [-0.5, 4.5, 0.0]), cuboid([1.0, 2.0, 4.0], [width + 0.5, 1.0, 0.0]));
            let mut sim = Sim::new([floor(), wall, ledge], plain(), [RADIUS + SKIN, 2.0, 0.0]).at_rate(rate);
            sim.run(2.0, idle());
            sim.run(0.5, idle()).always(|sample| sample.is_grounded());
            held += u32::from(sim.hero.position().y > 1.0);
        }
    }
    assert!((1..150).contains(&held), "the widths must span both ends, but {held} held");
}

#[test]
fn a_small_capsule_that_spawns_deep_in_a_block_comes_out_above_the_floor() {
    let config = tuned(|config| (config.radius, config.height, config.crouch_height) = (0.1, 0.5, 0.3));
    let (thick_floor, block) = (cuboid([40.0, 3.0, 40.0], [0.0, -1.5, 0.0]), cuboid([3.0; 3], [0.0, 1.4, 0.0]));
    let mut sim = Sim::new([thick_floor, block], config, [0.0; 3]);
    sim.run(1.0, idle()).always(|sample| !sample.has("crushed") && sample.position().y >= 0.0);
    assert!(sim.world.overlaps(sim.hero.capsule(), Filter::default(), sim.world.now()).unwrap().is_empty());
}

fn two_shards(corners: [[f64; 3]; 6]) -> Body {
    Body::new(Shape::mesh(corners, [[0, 1, 2], [3, 4, 5]]).unwrap())
}

#[test]
fn stairs_that_are_nearly_as_steep_as_their_bevels_are_climbed() {
    for speed in [0.3, 4.0] {
        let profile = [(0.0, -0.17), (0.0, -0.06), (0.055, 0.0), (9.0, 0.0), (9.0, -0.17)];
        let steps =
            (0..8).map(f64::from).map(|step| prism(&profile, 3.0).at([1.0 + 0.2 * step, 0.17 * (step + 1.0), 0.0]));
        let config = tuned(|config| (config.radius, config.step_height, config.walk.speed) = (0.5, 0.3, speed));
        let mut sim = Sim::new(steps.chain([floor()]), config, [0.0; 3]).at_rate(240.0);
        sim.run(3.5 / speed, east());
        near(sim.hero.position().y, 8.0 * 0.17 + SKIN, 1e-3);
    }
}

#[test]
fn a_jump_on_stairs_is_no_mantle() {
    for ticks in 18..22 {
        let steps =
            (0..30).map(f64::from).map(|step| cuboid([20.0, 0.2, 6.0], [11.0 + 0.3 * step, 0.1 + 0.2 * step, 0.0]));
        let mut sim = Sim::new(steps.chain([floor()]), tuned(|config| config.mantle.enabled = true), [0.0; 3]);
        let run = east().facing(-90.0).sprinting(true);
        sim.run(f64::from(ticks) / 60.0, run);
        sim.run(0.6, run.jumping(true)).always(|sample| sample.state.mode_name() != "mantling");
        assert_eq!(sim.trace.events("jumped").len(), 1);
    }
}

#[test]
fn a_slide_that_rubs_a_wall_gains_no_speed_at_the_foot_of_a_ramp() {
    let bodies =
        [floor(), cuboid([40.0, 9.0, 1.0], [0.0, 0.0, 0.804]), prism(&[(3.0, 0.0), (9.0, 0.0), (9.0, 6.0)], 3.0)];
    let mut sim = Sim::new(bodies, tuned(|config| config.max_slope = 50.0), [0.0; 3]);
    sim.run(0.1, toward(40.0).sprinting(true));
    let slide = sim.run(0.35, toward(40.0).sprinting(true).sliding(true));
    assert!(
        slide.iter().all(|sample| sample.state.mode_name() == "sliding") && slide[slide.len() - 1].position().y > 0.3
    );
    assert!(slide.windows(2).all(|pair| pair[1].velocity().length() <= pair[0].velocity().length()));
}

#[test]
fn a_step_that_would_drop_the_walker_back_is_not_taken() {
    let low = [[0.011, 0.246, -0.934], [-2.108, 0.472, 1.79], [-0.194, 0.454, -0.07]];
    let steep = [[-0.703, -0.041, 0.578], [2.211, 2.081, -0.871], [-0.215, 0.263, 0.351]];
    let mut config = tuned(|config| (config.radius, config.height, config.step_height) = (0.2, 1.9, 0.5));
    (config.walk.speed, config.max_slope) = (0.5, 60.0);
    let shards = two_shards([low[0], low[1], low[2], steep[0], steep[1], steep[2]]);
    let mut sim = Sim::new([floor(), shards], config, [0.03, 0.0, -0.05]).at_rate(20.0);
    sim.run(4.0, toward(100.0)).always(|sample| sample.is_grounded());
}

#[test]
fn a_mantle_does_not_aim_for_a_wedge_between_shards() {
    let corners =
        [[0.9, 1.4, -0.5], [1.0, 1.6, -0.6], [0.4, 1.7, 0.2], [0.8, 0.4, 0.3], [1.1, 0.9, 0.2], [1.1, 0.5, 0.0]];
    let mut sim = Sim::new([floor(), two_shards(corners)], tuned(|config| config.mantle.enabled = true), [0.0; 3]);
    let trace = sim.run(1.0, east().facing(-90.0).jumping(true));
    let has_ended =
        |pair: &&[Sample]| pair[0].state.mode_name() == "mantling" && pair[1].state.mode_name() != "mantling";
    assert!(trace.windows(2).filter(has_ended).all(|pair| pair[1].has("landed")));
    assert!(trace.most(|sample| sample.position().y) > 0.5);
}

#[test]
fn a_jump_keeps_its_speed_on_stairs_whose_bevels_can_be_walked_on() {
    for ticks in 10..30 {
        let profile = [(0.0, -0.17), (0.0, -0.03), (0.05, 0.0), (19.0, 0.0), (19.0, -0.17)];
        let steps =
            (0..40).map(f64::from).map(|step| prism(&profile, 3.0).at([1.0 + 0.3 * step, 0.17 * (step + 1.0), 0.0]));
        let mut sim = Sim::new(steps.chain([floor()]), plain(), [0.0; 3]);
        sim.run(f64::from(ticks) / 60.0, east().sprinting(true));
        sim.run(0.6, east().sprinting(true).jumping(true)).always(|sample| sample.velocity().x > 7.9);
    }
}

#[test]
fn a_deck_does_not_tilt_its_rider_into_the_walls_of_a_slot() {
    let rolling = deck(4.0).along(surefoot::Path::steady([0.0, -0.1, 0.0], [0.0; 3], [0.0, 0.0, 20.0]).unwrap());
    let walls = [-5.31, 5.31].map(|x| cuboid([10.0, 20.0, 20.0], [x, 10.2, 0.0]));
    let config = tuned(|config| config.platform.follow_up = true);
    let mut sim = Sim::new([rolling].into_iter().chain(walls), config, [0.0; 3]);
    for sample in sim.run(0.5, idle()) {
        let ends = [sample.capsule().low(), sample.capsule().high()];
        assert!(ends.iter().all(|end| end.x.abs() + RADIUS < 0.311), "{ends:?}");
    }
}
