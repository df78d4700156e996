//! Shapes with bad sizes, and degenerate hulls and meshes.

use proptest::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{Body, Pose, Shape, limits};

use crate::arena::runner;
use crate::support::*;
use crate::*;

const CORNERS: [DVec3; 4] = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];

#[test]
fn bad_sizes_are_refused() {
    let ball = Shape::sphere(1.0).unwrap();
    for bad in BAD.into_iter().chain([0.0, -1.0]) {
        let with_two = [Shape::capsule, Shape::cylinder, Shape::cone].map(|make| [make(bad, 3.0), make(1.0, bad)]);
        assert!(with_two.as_flattened().iter().all(Result::is_err), "{bad}");
        assert!(Shape::cuboid([1.0, bad, 1.0]).is_err() && Shape::sphere(bad).is_err());
        assert!(Shape::heightfield(&[0.0; 4], 2, [1.0, bad]).is_err());
        assert_eq!(ball.scaled([1.0, bad, 1.0]).is_ok(), bad == -1.0);
    }
    assert!(Shape::capsule(1.0, 1.9).is_err() && Shape::compound([]).is_err());
}

#[test]
fn bad_points_and_indices_are_refused() {
    for bad in vectors(BAD) {
        assert!(Shape::convex_hull(CORNERS.into_iter().chain([bad])).is_err());
        assert!(Shape::mesh([DVec3::ZERO, DVec3::X, bad], [[0, 1, 2]]).is_err());
        assert!(Shape::capsule_between(DVec3::ZERO, bad, 1.0).is_err());
        assert!(Shape::compound([(Pose::at(bad), Shape::sphere(1.0).unwrap())]).is_err());
        assert!(Shape::heightfield(&[0.0, bad.x, bad.y, bad.z], 2, [1.0; 2]).is_err());
    }
    assert!(Shape::mesh(CORNERS, [[0, 1, 4]]).is_err() && Shape::mesh(CORNERS, []).is_err());
    assert!([0, 1, 4, 6, usize::MAX].iter().all(|&columns| Shape::heightfield(&[0.0; 6], columns, [1.0; 2]).is_err()));
}

#[test]
fn a_hull_with_no_inside_or_no_end_is_refused() {
    let line = (0..9).map(|step| DVec3::ONE * f64::from(step)).collect();
    let tilted_plane = (0..9)
        .map(|step| DVec3::new(1.0, 0.3, 0.0) * f64::from(step % 3) + DVec3::new(0.0, 0.7, 1.0) * f64::from(step / 3))
        .collect();
    for cloud in [vec![], vec![DVec3::ONE; 9], CORNERS[..3].to_vec(), line, tilted_plane] {
        assert!(Shape::convex_hull(cloud.clone()).is_err(), "{cloud:?}");
    }
    let endless = Shape::convex_hull(CORNERS.into_iter().cycle()).unwrap_err();
    assert!(endless.to_string().contains(&limits::HULL_POINTS.to_string()), "{endless}");
}

#[test]
fn triangles_with_no_area_are_walked_through() {
    let corners = [[1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 2.0, 0.0]];
    let slivers = Body::new(Shape::mesh(corners, [[0, 0, 0], [0, 1, 1], [0, 1, 2]]).unwrap());
    let mut sim = Sim::new([floor(), slivers], plain(), [0.0; 3]);
    sim.run(1.0, east());
    near_point(sim.hero.position(), [4.0, SKIN, 0.0], 1e-6);
}

#[test]
fn nearly_degenerate_hulls_and_meshes_are_refused_or_leave_a_character_sound() {
    // Points on a coarse grid repeat and line up, and the squash makes the whole thing thin.
    let point = (prop::array::uniform3(-2..=2), prop::sample::select(&[0.0, 1e-12, 1e-7, 1e-4]));
    let cases = (prop::collection::vec(point, 3..14), prop::sample::select(&[1e-9, 1e-6, 1e-3, 1.0, 1e6]), 0..3_usize);
    let walk_into = |(cloud, squash, axis): (Vec<([i32; 3], f64)>, f64, usize)| {
        let place = |&(cell, nudge): &([i32; 3], f64)| {
            let mut point = DVec3::from(cell.map(f64::from)) + nudge;
            point[axis] *= squash;
            point
        };
        let points: Vec<DVec3> = cloud.iter().map(place).collect();
        let strip = (2..points.len() as u32).map(|last| [last - 2, last - 1, last]);
        for shape in Shape::convex_hull(points.clone()).into_iter().chain([Shape::mesh(points.clone(), strip).unwrap()])
        {
            let mut sim = Sim::new([floor(), Body::new(shape)], plain(), [-2.5, 0.0, 0.1]);
            for tick in 0..60 {
                sim.step(east().jumping(tick == 30));
                assert_sound(&sim.hero);
            }
        }
        Ok(())
    };
    runner(200).run(&cases, walk_into).unwrap();
}
