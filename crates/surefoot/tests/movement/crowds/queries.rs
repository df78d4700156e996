//! Rays, sweeps and overlaps against characters.

use surefoot::{Among, Filter};

use super::*;

#[test]
fn a_ray_and_a_sweep_meet_a_capsule_where_arithmetic_says() {
    let target = Capsule::standing([5.0, 0.0, 0.0], DVec3::Y, 0.5, 2.0);
    let ray = |y: f64, z: f64| target.cast_ray([0.0, y, z], [10.0, 0.0, 0.0]).unwrap();
    // A 3-4-5 triangle, on the side and on the top cap.
    for (hit, normal) in [(ray(1.0, 0.3), [-0.8, 0.0, 0.6]), (ray(1.8, 0.0), [-0.8, 0.6, 0.0])] {
        near(hit.unwrap().distance, 4.6, 1e-9);
        near_point(hit.unwrap().normal, normal, 1e-9);
    }
    assert!(ray(1.0, 0.501).is_none() && ray(2.001, 0.0).is_none());
    assert!(target.cast_ray([0.0, 1.0, 0.0], [4.4, 0.0, 0.0]).unwrap().is_none());
    let blade = Capsule::new([0.0, 1.0, -2.0], [0.0, 1.0, 2.0], 0.1);
    near_point(target.cast_capsule(blade, [9.0, 0.0, 0.0]).unwrap().unwrap().point, [4.5, 1.0, 0.0], 1e-9);
    assert!(
        target.cast_ray([f64::NAN; 3], [1.0; 3]).is_err() && target.cast_ray([0.0; 3], [f64::INFINITY; 3]).is_err()
    );
    assert!(Capsule::sphere([0.0; 3], f64::NAN).cast_ray([1.0; 3], [1.0; 3]).is_err());
}

#[test]
fn a_filter_picks_among_characters_and_bodies() {
    let enemy = tuned(|c| c.collision.layers = layer(2));
    let cast = [(plain(), [2.0, 0.0, 0.0]), (enemy.clone(), [4.0, 0.0, 0.0]), (enemy, [8.0, 0.0, 0.0])];
    let group = Group::of([floor(), cuboid([1.0, 3.0, 3.0], [6.0, 1.5, 0.0])], cast);
    let (among, now, all) = (Among::new(&group.world, &group.members), group.world.now(), Filter::default());
    let shoot = |x: f64, filter| {
        let hit = among.cast_ray([x, 1.0, 0.0], [20.0, 0.0, 0.0], filter, now).unwrap().unwrap();
        (hit.body.0, hit.is_character, (hit.point.x * 1e6).round() / 1e6)
    };
    assert_eq!(shoot(0.0, all), (100, true, 1.7));
    assert_eq!(shoot(0.0, all.ignoring(100)), (101, true, 3.7));
    assert_eq!(shoot(5.0, all), (1, false, 5.5));
    assert_eq!(shoot(5.0, all.with_layers(layer(2))), (102, true, 7.7));

    let blast = among.overlaps(Capsule::sphere([3.0, 1.0, 0.0], 0.9), all, now).unwrap();
    assert_eq!(
        blast.iter().map(|found| (found.body.0, found.is_character)).collect::<Vec<_>>(),
        [(100, true), (101, true)]
    );
    near(blast[0].depth, 0.2, 1e-9);
    near_point(blast[0].normal, DVec3::X, 1e-9);
}
