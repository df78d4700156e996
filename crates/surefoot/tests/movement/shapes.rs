//! Every shape, through the public queries and under the feet.

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Capsule, Filter, Pose, Queries, Shape, Volume, World, math};

use crate::riding::layer;
use crate::support::*;

/// Each with its volume, and its top at y = 1.
fn solids() -> Vec<(Shape, f64)> {
    let pi = std::f64::consts::PI;
    let pyramid =
        [[1.0, -1.0, 1.0], [-1.0, -1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, -1.0, -1.0], [0.0, 1.0, 0.0], [0.1, 0.0, 0.1]];
    let brick = Shape::cuboid([1.0; 3]).unwrap();
    [
        (Shape::cuboid([3.0, 2.0, 4.0]), 24.0),
        (Shape::sphere(1.0), 4.0 / 3.0 * pi),
        (Shape::capsule(0.5, 2.0), pi * 0.25 + pi / 6.0),
        (Shape::cylinder(3.0, 2.0), 18.0 * pi),
        (Shape::cone(1.0, 2.0), 2.0 / 3.0 * pi),
        (Shape::convex_hull(pyramid), 8.0 / 3.0),
        (Shape::sphere(1.0).and_then(|ball| ball.scaled([3.0, 1.0, -2.0])), 8.0 * pi),
        (Shape::compound([-3.0, 0.5].map(|y| (Pose::at([0.0, y, 0.0]), brick.clone()))), 2.0),
    ]
    .map(|(shape, volume)| (shape.unwrap(), volume))
    .into()
}

#[test]
fn every_solid_is_closed_faces_outward_and_has_its_volume() {
    for (shape, expected) in solids() {
        let volume: f64 = shape.triangles().iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        near(volume / expected, 1.0, 0.01);
    }
}

#[test]
fn every_solid_stops_a_ray_and_a_character_at_its_top_and_has_an_inside() {
    for (shape, _) in solids() {
        let mut sim = Sim::new([Body::new(shape.clone())], plain(), [0.0, 2.0, 0.0]);
        let hit = sim.world.cast_ray([0.0, 5.0, 0.0], [0.0, -10.0, 0.0], Filter::default(), sim.world.now()).unwrap();
        near(hit.unwrap_or_else(|| panic!("{shape:?}")).distance, 4.0, 1e-6);
        let inside = sim.world.overlaps(Capsule::sphere([0.0, 0.4, 0.0], 0.01), Filter::default(), sim.world.now());
        assert_eq!(inside.unwrap().len(), 1);
        sim.run(1.0, idle());
        assert!(sim.hero.is_grounded());
        near_point(sim.hero.position(), [0.0, 1.0 + SKIN, 0.0], 1e-6);
    }
}

#[test]
fn a_heightfield_runs_along_x_then_z() {
    let world = world_of([Body::new(Shape::heightfield(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0], 3, [2.0, 4.0]).unwrap())]);
    let hit = world.cast_ray([1.0, 20.0, -1.0], [0.0, -40.0, 0.0], Filter::default(), world.now()).unwrap().unwrap();
    near(hit.point.y, 1.5 + 2.5, 1e-9);
    near_point(hit.surface_normal, DVec3::new(-0.5, 1.0, -2.5).normalize(), 1e-9);
}

#[test]
fn a_sweep_against_a_kilometre_box_is_exact() {
    let turn = math::euler(DVec3::new(10.0, 20.0, 30.0));
    let world = world_of([cuboid([1000.0; 3], [0.0; 3]).with_rotation(turn)]);
    let ball = Capsule::sphere(turn * DVec3::new(100.0, 510.0, -200.0), 0.5);
    let hit =
        world.cast_capsule(ball, turn * DVec3::new(30.0, -19.0, 0.0), Filter::default(), world.now()).unwrap().unwrap();
    near(hit.fraction, 0.5, 1e-12);
    near_point(hit.point, turn * DVec3::new(115.0, 500.0, -200.0), 1e-9);
}

#[test]
fn an_overlap_gives_its_depth_and_way_out() {
    let world = world_of([floor(), cuboid([1.0; 3], [9.0, 0.5, 0.0])]);
    let found = world
        .overlaps(Capsule::standing([0.0, -0.1, 0.0], DVec3::Y, 0.3, 1.8), Filter::default(), world.now())
        .unwrap();
    let [overlap] = found[..] else { panic!("only the floor overlaps") };
    near(overlap.depth, 0.1, 1e-12);
    assert_eq!((overlap.body, overlap.normal), (BodyId(0), DVec3::Y));
}

#[test]
fn filters_choose_what_queries_and_characters_meet() {
    let wall = |x: f64| cuboid([0.2, 9.0, 9.0], [x + 0.1, 0.0, 0.0]);
    let walls = [
        wall(1.0).with_volume(Volume::Water),
        wall(2.0).attached_to(50),
        wall(3.0).with_layers(layer(2)),
        wall(4.0).with_blocks(layer(7)),
        wall(5.0),
        floor(),
    ];
    let world = world_of(walls.clone());
    let reach = |filter: Filter| {
        world.cast_ray([0.0, 1.0, 0.0], [9.0, 0.0, 0.0], filter, world.now()).unwrap().unwrap().distance
    };
    let (all, not_mine) = (Filter::default(), Filter::default().ignoring(50));
    for (filter, distance) in
        [(all.with_volumes(), 1.0), (all, 2.0), (not_mine, 3.0), (not_mine.with_layers(layer(1)), 4.0)]
    {
        near(reach(filter), distance, 1e-9);
    }
    let mut sim = Sim::new(walls, tuned(|c| c.collision.mask = !layer(2)), surefoot::Spawn::at([0.0; 3]).with_id(50));
    sim.run(2.0, east());
    near(sim.hero.position().x, 5.0 - RADIUS - SKIN, 1e-9);
}
