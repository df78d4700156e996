//! Places where two obstacles meet, for every shape.

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{Body, Shape, Spawn};

use crate::support::*;

const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

#[test]
fn a_corner_between_steep_skirtings_is_leant_on_without_bobbing() {
    let side = |yaw: f64| {
        let (skirting, wall) =
            ([(0.72, 0.0), (1.0, 0.0), (1.0, 0.354)], [(1.0, 0.0), (2.0, 0.0), (2.0, 4.0), (1.0, 4.0)]);
        [&skirting[..], &wall[..]].map(|profile| prism(profile, 3.0).rotated([0.0, yaw, 0.0]))
    };
    for (shape, rate) in SHAPES.into_iter().flat_map(|shape| [(shape, 10.0), (shape, 30.0), (shape, 60.0)]) {
        for degrees in [30.0, 45.0, 55.0] {
            let bodies = side(0.0).into_iter().chain(side(-90.0)).chain([floor()]);
            let mut config = shaped(shape);
            (config.walk.acceleration, config.max_slope) = (20.0, 45.0);
            let mut sim = Sim::new(bodies, config, [0.6, 0.5, 0.6]).at_rate(rate);
            sim.run(4.0, toward(degrees));
            let leaning = sim.run(2.0, toward(degrees));
            leaning.always(|sample| sample.is_grounded());
            assert!(leaning.spread(|sample| sample.position().y) < 0.01, "{shape:?} at {rate} Hz and {degrees}°");
        }
    }
}

#[test]
fn a_flat_foot_lands_on_a_slot_that_is_just_too_narrow() {
    let half = RADIUS + SKIN - 0.004;
    let sides = [-1.0, 1.0].map(|side| cuboid([2.0, 2.0, 4.0], [side * (half + 1.0), -1.0, 0.0]));
    let mut sim = Sim::new(sides, shaped(CharacterShape::Box), [0.0039, 0.5, 0.0]);
    sim.run(0.5, idle());
    sim.run(0.5, idle()).always(|sample| sample.is_grounded() && sample.velocity() == DVec3::ZERO);
    near(sim.hero.position().y, SKIN, 1e-6);
}

#[test]
fn a_flat_side_does_not_shake_in_a_doorway_that_is_just_too_narrow() {
    let half = RADIUS + SKIN - 0.005;
    let posts = [-1.0, 1.0].map(|side| cuboid([1.0, 6.0, 2.0], [1.5, 0.0, side * (half + 1.0)]));
    let mut sim = Sim::new(posts.into_iter().chain([floor()]), shaped(CharacterShape::Box), [0.0; 3]);
    sim.run(0.5, east());
    sim.run(0.5, east()).always(|sample| sample.velocity().length() < 1e-9);
    near_point(sim.hero.position(), [1.0 - RADIUS - SKIN, SKIN, 0.0], 1e-6);
}

#[test]
fn a_log_that_lies_askew_to_a_wall_is_crossed_beside_it() {
    for (shape, yaw) in SHAPES.into_iter().flat_map(|shape| [(shape, -20.0), (shape, -10.0), (shape, 20.0)]) {
        let log = Body::new(Shape::cylinder(0.15, 8.0).unwrap()).at([2.0, 0.15, 0.0]).rotated([90.0, yaw, 0.0]);
        let mut config = shaped(shape);
        config.walk.speed = 0.5;
        let mut sim = Sim::new([floor(), log, cuboid([40.0, 9.0, 1.0], [0.0, 0.0, 0.804])], config, [1.0, 0.0, 0.0]);
        sim.run(6.0, toward(30.0));
        assert!(sim.hero.position().x > 3.0, "{shape:?} stops at {} by a log at {yaw}°", sim.hero.position());
    }
}

#[test]
fn a_flat_foot_crosses_a_low_spike_that_only_its_rim_meets() {
    for z in [0.0, 0.15, 0.28] {
        let points = [[0.9, 0.0, z - 0.05], [1.1, 0.0, z - 0.05], [1.0, 0.0, z + 0.1], [1.0, 0.25, z]];
        let mut config = shaped(CharacterShape::Box);
        config.walk.speed = 0.5;
        let mut sim = Sim::new([floor(), Body::new(Shape::convex_hull(points).unwrap())], config, [0.0; 3]);
        sim.run(4.0, east());
        assert!(sim.hero.position().x > 1.5, "it stops at {}", sim.hero.position());
    }
}

#[test]
fn a_cylinder_steps_into_a_recess_whose_riser_goes_on_up_beside_it() {
    // The riser's triangles end in a corner that is under the wall.
    let corners = [[1.0, -0.05, -0.2], [1.0, -0.05, 0.45], [1.0, 0.3, 0.45]];
    let riser = Body::new(Shape::mesh(corners, [[0, 1, 2]]).unwrap());
    let (tread, wall) = (cuboid([2.0, 0.16, 4.0], [2.001, 0.08, 0.0]), cuboid([2.0, 6.0, 2.0], [2.0, 0.0, 1.35]));
    let mut sim = Sim::new([floor(), riser, tread, wall], shaped(CharacterShape::Cylinder), [0.0; 3]);
    sim.run(0.5, east());
    near(sim.hero.position().x, 2.0, 0.01);
}

#[test]
fn a_step_beside_a_wall_is_climbed_on_a_deck_as_on_still_ground() {
    for (rate, degrees) in [10.0, 20.0, 30.0].into_iter().flat_map(|rate| [(rate, 35.0), (rate, 55.0), (rate, 70.0)]) {
        let run = |velocity: [f64; 3]| {
            let steps =
                (0..10).map(f64::from).map(|n| cuboid([20.0, 0.26, 6.0], [11.0 + 0.9 * n, 0.13 + 0.26 * n, 0.0]));
            let bodies = [floor(), cuboid([40.0, 20.0, 1.0], [0.0, 0.0, 0.804])].into_iter().chain(steps);
            let mut config = plain();
            (config.walk.speed, config.walk.acceleration) = (3.0, 20.0);
            let mut sim = Sim::new(bodies.map(|body| moving(body, velocity, 0.0)), config, Spawn::at([0.0; 3]));
            sim.rate = rate;
            let place = |_| {
                sim.step(toward(degrees));
                sim.position_on(0)
            };
            (0..4 * rate as u32).map(place).collect::<Vec<_>>()
        };
        for (still, carried) in run([0.0; 3]).into_iter().zip(run([4.968, 0.0, 2.707])) {
            near_point(carried, still, 1e-6);
        }
    }
}

#[test]
fn a_box_gets_past_the_end_of_a_tall_thin_panel() {
    // The end's long diagonal offers a way past that leans back against the move.
    let corners = [[1.001_487, -16.4566, 0.203_04], [0.999, 15.5434, 0.204_018], [0.998_987, 15.5434, 0.404_018]];
    let panel = Body::new(Shape::mesh(corners, [[0, 1, 2]]).unwrap());
    let mut config = shaped(CharacterShape::Box);
    (config.radius, config.height) = (0.2, 1.9);
    let bodies = [floor(), cuboid([9.0, 9.0, 1.0], [0.0, 0.0, 0.704]), panel];
    let mut sim = Sim::new(bodies, config, [0.796_372, SKIN, 0.0]);
    sim.run(0.5, toward(38.0));
    assert!(sim.hero.position().x > 2.0, "it stops at {}", sim.hero.position());
}

#[test]
fn a_box_that_rubs_a_wall_takes_a_step_just_before_a_proud_panel() {
    let (step, panel) = (cuboid([9.0, 0.4, 4.0], [5.5, 0.0, 0.0]), cuboid([9.0, 9.0, 1.0], [5.53, 0.0, 0.799]));
    let bodies = [floor(), step.rotated([0.0, -0.05, 0.0]), cuboid([40.0, 9.0, 1.0], [0.0, 0.0, 0.804]), panel];
    let mut sim = Sim::new(bodies, shaped(CharacterShape::Box), [0.0; 3]);
    sim.run(1.0, toward(20.0));
    assert!(sim.hero.position().x > 3.0, "it stops at {}", sim.hero.position());
}

#[test]
fn a_box_that_meets_a_ledge_corner_on_does_not_glance_straight_back() {
    let corners = [(1.0, 0.304_05), (2.0, -0.695_95), (2.0, 1.0)].map(|(x, z)| [[x, 0.0, z], [x, 0.1, z]]);
    let ledge = Body::new(Shape::convex_hull(corners.concat()).unwrap());
    let mut sim = Sim::new([floor(), ledge], shaped(CharacterShape::Box), [0.0; 3]).at_rate(128.0);
    sim.run(1.0, east());
    assert!(sim.hero.position().x > 3.0, "it stops at {}", sim.hero.position());
}

#[test]
fn a_flat_foot_that_slides_over_a_ridge_keeps_level_and_gains_nothing() {
    let roof = prism(&[(-2.0, -1.5), (0.0, 0.0), (2.0, -1.5)], 9.0);
    let spawn = Spawn::at([-0.25, SKIN, 0.0]).with_velocity([1.0, 0.0, 7.0]);
    let mut sim = Sim::new([roof], shaped(CharacterShape::Cylinder), spawn);
    let slide = sim.run(0.25, idle().sliding(true));
    slide.always(|sample| sample.state.mode_name() == "sliding" && sample.velocity().y.abs() < 1e-9);
    assert!(slide.windows(2).all(|pair| pair[1].velocity().x < pair[0].velocity().x));
    near(slide.spread(|sample| sample.position().y), 0.0, 1e-9);
}

#[test]
fn a_flat_foot_that_fills_a_shaft_stands_on_the_top_of_a_steep_skirting() {
    let side = RADIUS + SKIN;
    for shape in [CharacterShape::Cylinder, CharacterShape::Box] {
        let walls = [-1.0, 1.0].map(|way| cuboid([2.0, 9.0, 6.0], [way * (side + 1.0), 0.0, 0.0]));
        let skirting = prism(&[(-0.4, 0.0), (side, 1.0), (side, 0.0)], 3.0);
        let mut sim = Sim::new(walls.into_iter().chain([skirting]), shaped(shape), [0.0, 1.2, 0.0]).at_rate(10.0);
        sim.run(1.0, idle());
        sim.run(1.0, idle()).always(|sample| sample.is_grounded());
        near(sim.hero.position().y, 1.0 + SKIN, 1e-3);
    }
}
