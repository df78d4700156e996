//! The cylinder and the box.

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{Body, Character, Crowd, Shape, Spawn, State, Tick, math};

use crate::support::*;

const FLAT: [CharacterShape; 2] = [CharacterShape::Cylinder, CharacterShape::Box];

#[test]
fn the_very_edge_of_a_ledge_is_stood_on_without_sinking() {
    for shape in FLAT {
        let stands_at = |x: f64| {
            let mut sim = Sim::new([cuboid([4.0, 1.0, 4.0], [-2.0, -0.5, 0.0])], shaped(shape), [x, SKIN, 0.0]);
            sim.run(1.0, idle());
            sim.hero.position()
        };
        near_point(stands_at(RADIUS - 0.02), [RADIUS - 0.02, SKIN, 0.0], 1e-9);
        assert!(stands_at(RADIUS + 0.02).y < -4.0);
    }
}

#[test]
fn only_a_box_meets_a_slanted_wall_with_its_corner() {
    let wall = || cuboid([1.0, 4.0, 40.0], [2.0, 2.0, 2.0]).rotated([0.0, -45.0, 0.0]);
    for (shape, reach) in FLAT.into_iter().zip([1.0, 2.0_f64.sqrt()]) {
        let mut sim = Sim::new([floor(), wall()], shaped(shape), [0.0; 3]);
        sim.run(1.0, toward(45.0));
        let along = sim.hero.position().dot(DVec3::new(1.0, 0.0, 1.0).normalize());
        near(along, 8.0_f64.sqrt() - 0.5 - reach * (RADIUS + SKIN), 1e-6);
    }
}

#[test]
fn tiles_and_panels_that_are_out_of_line_cost_no_pace() {
    for shape in FLAT {
        let off = |number: i32| 0.002 * f64::from(number % 3 - 1);
        let tiles = (0..12).map(|n| cuboid([1.0, 1.0, 4.0], [f64::from(n), off(n) - 0.5, 0.0]));
        let panels = (0..12).map(|n| cuboid([1.0, 3.0, 1.0], [f64::from(n), 1.5, 0.81 + off(n + 1)]));
        let mut sim = Sim::new(tiles.chain(panels), shaped(shape), [0.0, 0.01, 0.0]);
        sim.run(2.0, toward(20.0)).always(|sample| sample.is_grounded());
        near(sim.hero.position().x, 8.0 * math::sin_cos(20.0).1, 0.02);
    }
}

#[test]
fn a_step_is_climbed_at_full_pace_and_a_taller_one_is_a_wall() {
    for shape in FLAT {
        let end = |spare: f64| {
            let height = plain().step_height + spare;
            let mut sim =
                Sim::new([floor(), cuboid([9.0, height, 9.0], [5.5, height / 2.0, 0.0])], shaped(shape), [0.0; 3]);
            sim.run(1.0, east());
            sim.hero.position()
        };
        near_point(end(0.0), [4.0, plain().step_height + SKIN, 0.0], 0.005);
        near_point(end(0.01), [1.0 - RADIUS - SKIN, SKIN, 0.0], 1e-6);
    }
}

#[test]
fn a_slope_holds_the_uphill_side_of_the_foot() {
    let (sin, cos) = math::sin_cos(30.0);
    for shape in FLAT {
        let mut sim = Sim::new([floor(), ramp(30.0, 0.0, 20.0)], shaped(shape), [-1.0, 0.0, 0.0]);
        sim.run(1.0, east()).always(|sample| sample.is_grounded());
        near_point(sim.hero.position(), [3.0, (3.0 + RADIUS + SKIN) * sin / cos + SKIN, 0.0], 1e-6);
    }
}

#[test]
fn a_turntable_brings_a_rider_back_to_its_place() {
    for shape in FLAT {
        let mut sim = Sim::new([moving(deck(10.0), [0.0; 3], 90.0)], shaped(shape), [3.0, 0.0, 0.0]);
        sim.run(4.0, idle());
        near_point(sim.hero.position(), [3.0, SKIN, 0.0], 1e-9);
    }
}

#[test]
fn a_new_shape_is_taken_only_where_it_has_room_and_is_saved() {
    let wall = |side: f64| cuboid([1.0, 4.0, 9.0], [0.6 * side, 2.0, 0.6 * side]).rotated([0.0, -45.0, 0.0]);
    let mut sim = Sim::new([floor(), wall(1.0), wall(-1.0)], plain(), [0.0; 3]);
    sim.hero.set_config(shaped(CharacterShape::Box)).unwrap();
    sim.run(0.5, toward(-45.0)).always(|sample| sample.shape() == CharacterShape::Capsule);
    sim.run(1.5, toward(-45.0));
    assert_eq!(<State>::from_bytes(&sim.hero.state().to_bytes()).unwrap().shape(), CharacterShape::Box);
}

#[test]
fn any_two_shapes_block_each_other_at_their_radii() {
    let all = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];
    for (first, second) in all.into_iter().flat_map(|first| all.map(|second| (first, second))) {
        let (mut world, mut crowd) = (world_of([floor()]), Crowd::new());
        let mut pair = [(first, 7), (second, 9)].map(|(shape, id)| {
            Character::spawn(shaped(shape), Spawn::at([f64::from(id), 0.0, 0.0]).with_id(id), &world).unwrap()
        });
        for tick in (1..60).map(|number| Tick::at_rate(number, 60.0)) {
            world.advance(tick).unwrap();
            crowd.step(&mut pair, &[east(), idle()], &world, tick).unwrap();
        }
        near(pair[1].position().x - pair[0].position().x, 2.0 * RADIUS + SKIN, SKIN + 1e-6);
    }
}

#[test]
fn a_step_is_climbed_while_rubbing_a_wall() {
    for (shape, degrees) in FLAT.into_iter().flat_map(|shape| [10.0, 30.0, 50.0].map(|degrees| (shape, degrees))) {
        for turn in [-0.02, 0.02] {
            let wall = cuboid([40.0, 4.0, 1.0], [0.0, 2.0, 0.82]).rotated([turn, turn, 0.0]);
            let mut sim = Sim::new([floor(), wall, cuboid([9.0, 0.2, 9.0], [5.5, 0.1, 0.0])], shaped(shape), [0.0; 3]);
            sim.run(1.0, toward(degrees));
            near(sim.hero.position().x, 4.0 * math::sin_cos(degrees).1, 0.05);
        }
    }
}

#[test]
fn a_log_is_crossed_on_foot_and_from_a_low_fall() {
    for (shape, drop) in FLAT.into_iter().flat_map(|shape| [0.0, 0.05, 0.1].map(|drop| (shape, drop))) {
        let log = Body::new(Shape::capsule(0.12, 6.0).unwrap()).at([0.6, 0.12, 0.0]).rotated([90.0, 0.0, 0.0]);
        let mut sim = Sim::new([floor(), log], shaped(shape), [0.0, drop, 0.0]);
        sim.hero.set_velocity([4.0, 0.0, 0.0]).unwrap();
        sim.run(1.0, east());
        assert!(sim.hero.position().x > 3.5, "{shape:?} from {drop} m got to {}", sim.hero.position());
    }
}

#[test]
fn a_flat_head_is_stood_on() {
    for (below, above) in [(FLAT[0], FLAT[1]), (FLAT[1], CharacterShape::Capsule), (CharacterShape::Capsule, FLAT[0])] {
        let mut world = world_of([floor()]);
        let spawn = |(shape, y, id): (_, f64, u32)| {
            Character::spawn(shaped(shape), Spawn::at([0.0, y, 0.0]).with_id(id), &world).unwrap()
        };
        let (mut pair, mut crowd) = ([(below, 0.0, 1), (above, 2.5, 2)].map(spawn), Crowd::new());
        for tick in (1..=120).map(|number| Tick::at_rate(number, 60.0)) {
            world.advance(tick).unwrap();
            crowd.step(&mut pair, &[idle(); 2], &world, tick).unwrap();
        }
        assert!(pair[1].is_grounded(), "{above:?} on {below:?}");
        near(pair[1].position().y, 1.8, 0.02);
    }
}

#[test]
fn a_slow_step_onto_a_tilted_slab_is_kept() {
    for (shape, turn) in FLAT.into_iter().flat_map(|shape| [-35.0, -17.0, 17.0, 35.0].map(|turn| (shape, turn))) {
        let slab = cuboid([2.0, 1.0, 2.0], [1.8, -0.3, 0.0]).rotated([15.0, turn, 10.0]);
        let mut sim = Sim::new([floor(), slab], shaped(shape), [-0.5, 0.0, 0.0]);
        let walk = sim.run(4.0, idle().moving([0.12, 0.0, 0.0]));
        assert!(walk.windows(2).all(|pair| pair[1].position().y > pair[0].position().y - 0.02), "{shape:?} at {turn}");
        assert!(sim.hero.position().x > 1.3, "{shape:?} at {turn} got to {}", sim.hero.position());
    }
}

#[test]
fn the_side_of_a_ramp_is_ridden_up_along_a_wall() {
    // The wall keeps the axis this far from the ramp, so only the rim of the foot is on it.
    for (side, rise) in [0.27, 0.285, 0.295, 0.3].into_iter().flat_map(|side| [1.0, 2.0, 3.0].map(|rise| (side, rise)))
    {
        let wall = cuboid([40.0, 4.0, 1.0], [0.0, 2.0, -0.5 - RADIUS - SKIN]);
        let corners = [side, 2.0].map(|z| [[0.2, 0.0, z], [4.2, 0.0, z], [4.2, rise, z]]);
        let ramp = Body::new(Shape::convex_hull(corners.concat()).unwrap());
        let mut sim = Sim::new([floor(), wall, ramp], shaped(CharacterShape::Cylinder), [0.0; 3]);
        sim.run(2.0, idle().moving([0.25, 0.0, -0.01]));
        assert!(sim.hero.position().x > 1.9, "{side} m from a rise of {rise} m, it got to {}", sim.hero.position());
    }
}

#[test]
fn a_neighbour_hides_no_edge_from_one_who_grows() {
    // The bar's edge is at x = 0.31, above the neighbour's head.
    let bar = cuboid([0.2, 0.2, 9.0], [0.31 + 0.1 * std::f64::consts::SQRT_2, 1.5, 0.0]).rotated([0.0, 0.0, 45.0]);
    let mut world = world_of([floor(), bar]);
    let spawn = |(height, x, id): (f64, f64, u32)| {
        let mut config = shaped(CharacterShape::Box);
        (config.height, config.crouch_height) = (height, 0.8);
        Character::spawn(config, Spawn::at([x, 0.0, 0.0]).with_id(id), &world).unwrap()
    };
    let beside = 2.0 * RADIUS + SKIN;
    let (mut row, mut crowd) = ([(1.8, 0.0, 10), (1.0, beside, 11), (1.0, -beside, 12)].map(spawn), Crowd::new());
    row[0].set_capsule_scale(1.25, 1.0).unwrap();
    for tick in (1..=5).map(|number| Tick::at_rate(number, 60.0)) {
        world.advance(tick).unwrap();
        crowd.step(&mut row, &[idle(); 3], &world, tick).unwrap();
        assert!(row[0].position().x + row[0].radius() < 0.31, "tick {}", tick.number());
    }
    near(row[0].radius(), 1.25 * RADIUS, 1e-6);
}
