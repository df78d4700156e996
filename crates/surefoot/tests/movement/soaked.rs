//! The smallest case of each kind of fault that the soak has found.

use surefoot::{Filter, Queries, World};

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
