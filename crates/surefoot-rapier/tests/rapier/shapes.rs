//! Every kind of shape, against Rapier's own idea of where its surface is.

use rapier3d::parry::shape::HeightFieldCellStatus;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use surefoot::{Capsule, Filter, Queries, World};

use crate::game::*;

fn cloud() -> Vec<Vector> {
    [[-1.0, -0.5, -1.0], [1.2, -0.4, -0.8], [0.9, -0.6, 1.1], [-0.8, -0.3, 0.9], [0.1, 0.9, 0.0], [0.5, 0.6, 0.4]]
        .map(Vector::from)
        .to_vec()
}

fn hills() -> SharedShape {
    let heights = (0..35).map(|index| (index as f32 * 1.7).sin()).collect();
    let mut field = HeightField::new(Array2::new(5, 7, heights), Vector::new(3.0, 0.3, 2.0));
    field.set_cell_status(1, 2, HeightFieldCellStatus::CELL_REMOVED);
    field.set_cell_status(2, 3, HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    field.set_cell_status(2, 1, HeightFieldCellStatus::LEFT_TRIANGLE_REMOVED);
    SharedShape::new(field)
}

/// Each with how far inside the true surface, in metres, its copy may lie.
fn shapes() -> Vec<(SharedShape, f64)> {
    let (points, exact) = (cloud(), 2e-4);
    let [a, b, c] = [points[0], points[2], points[4]];
    let parts = vec![
        (Pose::new(Vector::X, Vector::Z), SharedShape::cuboid(0.5, 0.2, 0.9)),
        (Pose::new(Vector::NEG_X, Vector::X), SharedShape::capsule_y(0.5, 0.4)),
    ];
    let cells = [IVector::ZERO, IVector::NEG_X, IVector::NEG_Y, IVector::new(-1, -1, -1)];
    vec![
        (SharedShape::ball(1.0), exact),
        (SharedShape::cuboid(1.0, 0.5, 0.7), exact),
        (SharedShape::cuboid(1.0, 0.0, 0.7), exact),
        (SharedShape::capsule(a, c, 0.4), exact),
        (SharedShape::segment(a, c), exact),
        (SharedShape::polyline(points.clone(), None), exact),
        (SharedShape::triangle(a, b, c), exact),
        (SharedShape::trimesh(points.clone(), vec![[0, 1, 4], [1, 2, 5], [3, 4, 2]]).unwrap(), exact),
        (SharedShape::convex_hull(&points).unwrap(), exact),
        (SharedShape::halfspace(Vector::new(0.6, 0.8, 0.0)), exact),
        (SharedShape::compound(parts), exact),
        (SharedShape::voxels(Vector::new(1.0, 0.5, 0.8), &cells), exact),
        (hills(), exact),
        (SharedShape::round_cuboid(1.0, 0.5, 0.7, 0.2), exact),
        (SharedShape::round_cuboid(1.0, 0.5, 0.7, 0.0), exact),
        (SharedShape::round_triangle(a, b, c, 0.2), exact),
        (SharedShape::round_convex_hull(&points, 0.2).unwrap(), exact),
        (SharedShape::cylinder(0.6, 1.0), 1.1e-3),
        (SharedShape::cone(0.8, 1.0), 1.1e-3),
        (SharedShape::round_cylinder(0.6, 1.5, 0.05), 1e-3),
        (SharedShape::round_cone(0.8, 1.5, 0.05), 1e-3),
    ]
}

/// Rapier's distances to round shapes are rough, but those to the shapes inside them are not.
fn without_border(shape: &SharedShape) -> (&dyn Shape, f32) {
    match shape.as_typed_shape() {
        TypedShape::RoundCuboid(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundTriangle(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundConvexPolyhedron(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundCylinder(round) => (&round.inner_shape, round.border_radius),
        TypedShape::RoundCone(round) => (&round.inner_shape, round.border_radius),
        _ => (&*shape.0, 0.0),
    }
}

/// Evenly spread over the sphere.
fn directions() -> impl Iterator<Item = Vector> {
    (0..200).map(|index| {
        let (up, (sin, cos)) = (1.0 - (index as f32 + 0.5) / 100.0, (index as f32 * 2.399_963).sin_cos());
        Vector::new(cos, 0.0, sin) * (1.0 - up * up).sqrt() + Vector::Y * up
    })
}

#[test]
fn a_swept_ball_stops_at_rapiers_surface() {
    const RADIUS: f64 = 0.1;
    let pose = Pose::new(Vector::new(3.0, -2.0, 1.0), Vector::new(0.3, 0.5, -0.2));
    for (shape, within) in shapes() {
        let world = mirror(&mut on(ColliderBuilder::new(shape.clone()).position(pose)));
        let (inner, border) = without_border(&shape);
        let gap = |point: surefoot::glam::DVec3| {
            let point = pose.inverse_transform_point(point.as_vec3());
            f64::from(inner.project_local_point(point, false).point.distance(point) - border) - RADIUS
        };
        let mut hits = 0;
        for (direction, aim) in directions().zip(directions().step_by(7).collect::<Vec<_>>().into_iter().cycle()) {
            let from = pose.transform_point(direction * 4.0);
            if shape.as_halfspace().is_some_and(|plane| plane.normal.dot(direction) < 0.1) {
                continue;
            }
            let motion = (pose.transform_point(aim * 0.6) - from).as_dvec3() * 2.0;
            let ball = Capsule::sphere(from.as_dvec3(), RADIUS);
            let hit = world.cast_capsule(ball, motion, Filter::default(), world.now()).unwrap();
            let free = motion * hit.map_or(1.0, |hit| hit.fraction);
            let least = (0..=100).map(|step| gap(ball.low() + free * f64::from(step) / 100.0)).fold(1.0, f64::min);
            assert!(least > -within, "{:?} was entered by {least} m", shape.shape_type());
            if hit.is_some() {
                let gap = gap(ball.low() + free);
                assert!(gap < 2e-4, "{:?} was met {gap} m early", shape.shape_type());
                hits += 1;
            }
        }
        assert!(hits >= 5, "{:?} was hit {hits} times", shape.shape_type());
    }
}

#[test]
fn a_character_walks_on_every_flat_floor() {
    let square = [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [9.0, 0.0, 9.0], [-9.0, 0.0, 9.0]].map(Vector::from);
    let cells: Vec<_> = (0..36).map(|index| IVector::new(index % 9 - 2, -1, index / 9 - 2)).collect();
    let sunk = |collider: ColliderBuilder| collider.translation(Vector::Y * -0.5);
    for floor in [
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
        ColliderBuilder::trimesh(square.to_vec(), vec![[0, 2, 1], [0, 3, 2]]).unwrap(),
        ColliderBuilder::heightfield(Array2::new(9, 9, vec![0.0; 81]), Vector::new(18.0, 1.0, 18.0)),
        ColliderBuilder::voxels(Vector::ONE, &cells),
        sunk(ColliderBuilder::round_cuboid(9.0, 0.4, 9.0, 0.1)),
        sunk(ColliderBuilder::round_cylinder(0.4, 9.0, 0.1)),
    ] {
        let kind = floor.shape.shape_type();
        let mut game = Game::new(on(floor), [0.0; 3]);
        for _ in 0..60 {
            game.step(east());
            assert!(game.hero.is_grounded() && game.hero.position().y.abs() < 0.02, "{kind:?}");
        }
        assert_near(game.hero.position().x, 5.0 - 5.0 / 16.0, 0.05);
    }
}

#[test]
fn an_empty_shape_is_no_fault() {
    let mut field = HeightField::new(Array2::new(2, 2, vec![0.0; 4]), Vector::ONE);
    field.set_cell_status(0, 0, HeightFieldCellStatus::CELL_REMOVED);
    let mut physics = on(ColliderBuilder::new(SharedShape::new(field)));
    let world = mirror(&mut physics);
    let (handle, _) = physics.colliders.iter().next().unwrap();
    assert!(world.body(world.id(handle), world.now()).is_none());
}

#[test]
fn a_volume_of_voxels_is_solid_all_through() {
    // A hall from x = 1 to 5, with a notch so that one box cannot fill it.
    let cells = (0..64).map(|index| IVector::new(index % 4 + 1, index / 4 % 4 - 1, index / 16 - 2)).skip(1);
    let hall = ColliderBuilder::voxels(Vector::ONE, &cells.collect::<Vec<_>>());
    for is_sensor in [true, false] {
        let mut game = Game::new(on(floor()), [0.0; 3]);
        let handle =
            game.physics.colliders.insert(hall.clone().sensor(is_sensor).solver_groups(InteractionGroups::none()));
        if !is_sensor {
            game.world.adjust(handle, |body| body.with_volume(surefoot::Volume::Trigger));
        }
        for _ in 0..90 {
            game.step(east());
            let x = game.hero.position().x;
            assert_eq!(game.hero.volumes().count() == 1, (0.7..5.3).contains(&x), "at {x}");
        }
        let notch = Capsule::sphere([1.5, -0.5, -1.5], 0.4);
        let found = game.world.overlaps(notch, Filter::default().with_volumes(), game.tick).unwrap();
        assert!(found.iter().all(|overlap| overlap.body != game.world.id(handle)));
    }
}
