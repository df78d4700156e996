//! Moves that are tried and taken back, and the mantle, which relies on them.

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{Body, Motor, Shape, math};

use crate::support::*;

#[test]
fn a_rehearsal_tells_where_a_move_would_end_and_leaves_no_trace() {
    let play = |movement: &dyn Fn(&mut Motor<'_>)| {
        let (lintel, wall) = (cuboid([1.0, 1.0, 4.0], [1.5, 1.8, 0.0]), cuboid([1.0, 9.0, 4.0], [4.5, 0.0, 0.0]));
        let mut sim = Sim::new([floor(), lintel, wall], plain(), [0.0; 3]);
        let tick = sim.advance();
        sim.hero.drive(&sim.world, tick, |motor, _| movement(motor)).unwrap();
        (sim.hero.state(), sim.hero.outcome().clone())
    };
    let rehearsed = play(&|motor| {
        for (height, wall) in [(1.8, 1.0), (1.0, 4.0), (0.0, 4.0), (f64::NAN, 1.0)] {
            let end = motor.rehearse(height, |motor| {
                motor.set_velocity(DVec3::ONE);
                motor.slide_along(DVec3::X * 9.0);
                motor.leave_ground();
                motor.position()
            });
            near(end.x, wall - RADIUS - SKIN, 1e-6);
        }
    });
    assert_eq!(rehearsed, play(&|_| {}));
}

#[test]
fn among_shards_every_mantle_that_starts_ends_on_its_feet() {
    let mut seed = 1_u64;
    let mut number = move |least: f64, most: f64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        least + (most - least) * (seed >> 40) as f64 / f64::from(1 << 24)
    };
    let mut mantles = 0;
    for shape in [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box].repeat(150) {
        let mut corners = Vec::new();
        for _ in 0..5 {
            let middle = DVec3::new(number(0.3, 1.1), number(1.0, 3.2), number(-0.7, 0.7));
            corners.extend([(); 3].map(|()| middle + DVec3::from([(); 3].map(|()| number(-0.4, 0.4)))));
        }
        let shards = Shape::mesh(corners, (0..5).map(|shard| [0, 1, 2].map(|corner| 3 * shard + corner))).unwrap();
        let bodies = [floor(), cuboid([2.0, 1.0, 4.0], [1.4, 0.5, 0.0]), Body::new(shards)];
        let config = tuned(|config| (config.shape, config.mantle.enabled) = (shape, true));
        let mut sim = Sim::new(bodies, config, [0.0; 3]).at_rate(30.0);
        let trace = sim.run(0.8, idle().facing(-90.0).jumping(true));
        let is_mantling = |sample: &Sample| sample.state.mode_name() == "mantling";
        for pair in trace.windows(2).filter(|pair| is_mantling(&pair[0]) && !is_mantling(&pair[1])) {
            assert!(pair[1].has("landed"), "{shape:?} is left at {}", pair[1].position());
            mantles += 1;
        }
    }
    assert!(mantles > 100, "only {mantles} were made");
}

#[test]
fn a_mantle_that_an_overhang_is_lowered_onto_comes_to_an_end() {
    for (degrees, rate) in [10.0, 30.0, 45.0, 60.0].into_iter().flat_map(|degrees| [(degrees, 60.0), (degrees, 240.0)])
    {
        let bodies = [floor(), cuboid([2.0, 1.0, 4.0], [1.4, 0.5, 0.0])];
        let mut sim = Sim::new(bodies, tuned(|config| config.mantle.enabled = true), [0.0; 3]).at_rate(rate);
        sim.run(0.05, idle().facing(-90.0).jumping(true));
        assert_eq!(sim.hero.mode_name(), "mantling");
        // It just clears the head at the top of the rise, and slopes down over the ledge.
        let (sin, cos) = math::sin_cos(degrees);
        let middle = DVec3::new(0.1, 2.524, 0.0) + DVec3::new(sin, cos, 0.0) * (RADIUS + SKIN + 0.06);
        sim.world.insert(9, cuboid([2.0, 0.1, 4.0], middle.into()).rotated([0.0, 0.0, -degrees])).unwrap();
        sim.run(1.0, idle());
        sim.run(0.5, idle()).always(|sample| sample.state.mode_name() != "mantling");
    }
}
