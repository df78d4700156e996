//! Seams, slopes, corners, speed and distance.

use surefoot::glam::DVec3;
use surefoot::{Body, Pose, Shape, Spawn, math};

use crate::steps::stairs;
use crate::support::*;

fn grid() -> Body {
    Body::new(Shape::heightfield(&[0.0; 61 * 61], 61, [0.5, 0.5]).unwrap())
}

#[test]
fn floor_seams_cost_nothing() {
    let tiles = || (0..225).map(|n| cuboid([1.0; 3], [f64::from(n % 15 - 1), -0.5, f64::from(n / 15 - 1)])).collect();
    for bodies in [vec![grid()], tiles()] {
        for degrees in [0.0, 17.0, 45.0] {
            let mut sim = Sim::new(bodies.clone(), plain(), [0.0; 3]);
            let walk = sim.run(3.0, toward(degrees));
            walk.always(|s| s.is_grounded() && (s.position().y - SKIN).abs() < 1e-9 && !s.has("stepped"));
            near(math::across(sim.hero.position(), DVec3::Y).length(), 12.0, 1e-3);
        }
    }
}

#[test]
fn wall_seams_do_not_catch() {
    let wall = (0..25).map(|n| cuboid([1.0, 3.0, 1.0], [f64::from(n), 1.5, 0.82]));
    let mut sim = Sim::new(wall.chain([floor()]), plain(), [0.0; 3]);
    sim.run(2.0, toward(30.0));
    sim.run(3.0, toward(30.0).jumping(true));
    near_point(sim.hero.position(), [20.0 * math::sin_cos(30.0).1, SKIN, 0.02 - SKIN], 1e-3);
}

#[test]
fn slopes_change_neither_speed_nor_rest() {
    for degrees in [5.0, 30.0, 45.0] {
        let mut sim = Sim::new([ramp(degrees, 0.0, 40.0)], plain(), on_ramp(degrees, 5.0));
        sim.run(20.0, idle()).always(|s| s.position().x == 5.0);
        sim.run(2.0, east()).always(|s| s.is_grounded());
        near_point(sim.hero.position(), on_ramp(degrees, 13.0), 1e-6);
        let (sin, cos) = math::sin_cos(degrees);
        near_point(sim.hero.velocity(), [4.0, 4.0 * sin / cos, 0.0], 1e-6);
        sim.run(1.0, toward(180.0).sprinting(true)).always(|s| s.is_grounded());
        near_point(sim.hero.position(), on_ramp(degrees, 5.0), 1e-6);
    }
}

#[test]
fn a_crest_is_followed_even_with_no_step_height() {
    let roof = Shape::heightfield(&[0.0, 4.0, 0.0, 0.0, 4.0, 0.0], 3, [5.0, 9.0]).unwrap();
    let mut sim = Sim::new([floor(), Body::new(roof)], tuned(|c| c.step_height = 0.0), [-8.0, 0.0, 0.3]);
    sim.run(2.0, east().sprinting(true)).always(|s| s.is_grounded());
    near(sim.hero.position().x, 8.0, 1e-6);
}

#[test]
fn a_slide_keeps_its_speed_where_the_slope_changes() {
    let config = tuned(|c| (c.slide.friction, c.slide.gravity) = (0.0, 0.0));
    let mut sim = Sim::new([floor(), ramp(30.0, 2.0, 20.0)], config, [0.0; 3]);
    sim.step(east());
    sim.run(1.0, east().sliding(true)).always(|s| (s.velocity().length() - 9.0).abs() < 1e-9);
    near(sim.hero.velocity().y, 4.5, 1e-9);
}

#[test]
fn steep_faces_give_no_footing_and_no_lift() {
    for degrees in [46.0, 60.0, 85.0] {
        let (sin, cos) = math::sin_cos(degrees);
        let heights: Vec<f64> = (0..41 * 41).map(|n| f64::from(n % 41 - 20) * 0.2 * sin).collect();
        let tiled = Body::new(Shape::heightfield(&heights, 41, [0.2 * cos, 0.2]).unwrap()).at([1.0, 0.0, 0.0]);
        for face in [ramp(degrees, 1.0, 30.0), tiled] {
            let mut sim = Sim::new([floor(), face], tuned(|c| c.air.acceleration = 30.0), [0.0; 3]);
            for tick in 0..600 {
                sim.step(toward(1.0).jumping(tick % 4 < 2 && tick > 60));
            }
            near(sim.trace.most(|s| s.position().y), 1.25 + SKIN, 0.01);
            sim.trace.always(|s| !s.is_grounded() || s.position().y < 0.01);
            assert!(sim.trace.events("jumped").len() >= 7);
        }
    }
}

#[test]
fn a_v_is_ground_to_rest_walk_and_jump_on() {
    let sides = [ramp(60.0, 0.0, 10.0), ramp(60.0, 0.0, 10.0).with_pose(ramp_mirror(60.0))];
    let mut sim = Sim::new(sides, plain(), [0.1, 3.0, 0.0]);
    sim.run(2.0, idle());
    let bottom = 2.0 * (RADIUS + SKIN) - RADIUS;
    sim.run(1.0, idle()).always(|s| s.is_grounded() && (s.position().y - bottom).abs() < 0.004);
    sim.run(1.0, toward(90.0)).always(|s| s.is_grounded());
    near(sim.hero.position().z, 4.0, 1e-6);
    near(sim.run(1.0, idle().jumping(true)).most(|s| s.position().y), bottom + 1.25, 0.004);
}

fn ramp_mirror(degrees: f64) -> Pose {
    Pose::new([0.0; 3], math::turn(DVec3::Y, 180.0)) * ramp(degrees, 0.0, 10.0).pose_at(0.0)
}

#[test]
fn corners_are_still_at_the_depth_that_the_capsule_fits() {
    for opening in [10.0, 30.0, 90.0, 150.0] {
        let (sin, cos) = math::sin_cos(opening / 2.0);
        let wall = |side: f64| {
            cuboid([12.0, 4.0, 0.2], [8.0 - 6.0 * cos + 0.1 * sin, 2.0, side * (6.0 * sin + 0.1 * cos)]).rotated([
                0.0,
                side * opening / 2.0,
                0.0,
            ])
        };
        let mut sim = Sim::new([floor(), wall(1.0), wall(-1.0)], plain(), [0.0, 0.0, 0.01]);
        sim.run(4.0, east());
        let corner = DVec3::new(8.0 - (RADIUS + SKIN) / sin, SKIN, 0.0);
        sim.run(1.0, east()).always(|s| s.position().distance(corner) < 1e-4 && s.velocity().length() < 1e-9);
    }
}

#[test]
fn nothing_is_passed_through_at_any_speed() {
    let sheet = Shape::mesh([[10.0, -50.0, -50.0], [10.0, 50.0, 0.0], [10.0, -50.0, 50.0]], [[0, 1, 2]]).unwrap();
    for (rate, speed) in [(60.0, 200.0), (2.0, 30.0), (60.0, 20_000.0)] {
        let mut sim =
            Sim::new([floor(), Body::new(sheet.clone())], tuned(|c| c.walk.speed = speed), [0.0; 3]).at_rate(rate);
        near(sim.run(2.0, east()).most(|s| s.position().x), 10.0 - RADIUS - SKIN, 1e-6);
        let mut dive =
            Sim::new([grid()], plain(), Spawn::at([0.3, 20.0, 0.2]).with_velocity([0.0, -speed, 0.0])).at_rate(rate);
        near(dive.run(2.0, idle()).least(|s| s.position().y), SKIN, 1e-6);
    }
}

#[test]
fn the_path_is_the_same_far_from_the_origin() {
    let climb = |shift: DVec3| {
        let bodies = stairs().map(|body| body.clone().at(body.pose_at(0.0).position + shift));
        let mut sim = Sim::new(bodies, plain(), shift);
        sim.run(3.0, toward(20.0)).iter().map(|s| s.position() - shift).collect::<Vec<_>>()
    };
    for (home, far) in climb(DVec3::ZERO).into_iter().zip(climb(DVec3::new(1e5, 5e3, 6e6))) {
        near_point(far, home, 1e-5);
    }
}

#[test]
fn a_spawn_inside_something_takes_the_short_way_out() {
    let wall = cuboid([0.2, 4.0, 4.0], [0.02, 2.0, 0.0]);
    let cases = [
        (vec![floor()], [0.0, -0.2, 0.0], [0.0, SKIN, 0.0]),
        (vec![grid()], [0.1, -0.5, 0.2], [0.1, SKIN, 0.2]),
        (vec![floor(), wall], [0.0; 3], [-0.08 - RADIUS - SKIN, SKIN, 0.0]),
        (vec![floor(), cuboid([6.0, 9.0, 6.0], [1.0, 1.0, 0.0])], [0.0; 3], [-2.0 - RADIUS - SKIN, SKIN, 0.0]),
    ];
    for (bodies, start, expected) in cases {
        let mut sim = Sim::new(bodies, plain(), start);
        sim.run(0.1, idle()).always(|s| s.is_grounded() && s.velocity() == DVec3::ZERO);
        near_point(sim.hero.position(), expected, 1e-6);
    }
    // The shortest way out of this one is down, where the floor is.
    let boxed = Sim::new([floor(), cuboid([6.0; 3], [1.0, 3.0, 0.0])], plain(), [0.0; 3]);
    assert!((-2.5..-2.3).contains(&boxed.hero.position().x) && boxed.hero.is_grounded());
    let duct = Sim::new([floor(), cuboid([40.0, 9.0, 40.0], [0.0, 5.7, 0.0])], plain(), [0.0; 3]);
    assert_eq!((duct.hero.height(), duct.hero.position().x, duct.hero.is_crouched()), (1.0, 0.0, true));
}

#[test]
fn a_body_that_fills_a_closet_does_not_put_the_character_through_its_wall() {
    let closet = Shape::cuboid([0.8, 2.2, 0.8]).unwrap().triangles();
    let closet = Shape::mesh(closet.concat(), (0..12).map(|n| [3 * n, 3 * n + 1, 3 * n + 2])).unwrap();
    let mut sim = Sim::new([floor(), Body::new(closet).at([0.0, 1.0, 0.0])], plain(), [0.0; 3]);
    sim.step(idle());
    sim.world.insert(9, cuboid([0.4, 2.2, 0.8], [0.2, 1.0, 0.0])).unwrap();
    sim.run(0.2, idle()).always(|s| s.has("crushed") && s.position().length() < 0.11);
}

#[test]
fn a_wall_that_appears_on_the_character_moves_it_aside_with_no_velocity() {
    let mut sim = Sim::new([floor()], plain(), [0.0; 3]);
    sim.run(0.1, idle());
    sim.world.insert(9, cuboid([1.0, 4.0, 4.0], [0.7, 2.0, 0.0])).unwrap();
    let after = sim.step(idle());
    near_point(after.position(), [0.2 - RADIUS - SKIN, SKIN, 0.0], 1e-9);
    assert!(after.velocity() == DVec3::ZERO && !after.has("crushed"));
}

#[test]
fn ice_scales_braking_and_the_ground_names_its_triangle() {
    let mut sim = Sim::new([floor().with_grip(0.1)], tuned(|c| c.walk.braking = 20.0), [0.0; 3]);
    sim.step(east());
    let from = sim.hero.position().x;
    sim.run(3.0, idle());
    near(sim.hero.position().x - from, 16.0 / (2.0 * 2.0), 1e-6);

    let quad =
        Shape::mesh([[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 0.0, 9.0], [0.0, 0.0, 9.0]], [[0, 1, 2], [0, 2, 3]])
            .unwrap();
    let mut sim = Sim::new([Body::new(quad)], plain(), [1.0, 0.0, 4.0]);
    assert_eq!(sim.hero.ground().unwrap().triangle, 1);
    sim.run(1.0, east());
    assert_eq!(sim.hero.ground().unwrap().triangle, 0);
}
