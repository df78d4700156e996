//! Bodies, paths and queries.

use surefoot::glam::{DQuat, DVec3};
use surefoot::{
    Body, Capsule, Error, Filter, Key, Layers, Path, Pose, Queries, Repeat, Tick, Trajectory, Volume, World, limits,
};

use crate::support::*;
use crate::*;

fn bad_bodies() -> Vec<Body> {
    let with_vector = |bad| {
        let push = deck(1.0).with_volume(Volume::Push(bad));
        [deck(1.0).at(bad), deck(1.0).with_surface_velocity(bad), deck(1.0).with_surface_spin(bad), push]
    };
    let with_number = |bad| [deck(1.0).with_grip(bad), deck(1.0).with_mass(bad)];
    let mut bodies: Vec<_> = vectors(BAD).flat_map(with_vector).collect();
    bodies.extend(BAD.into_iter().chain([-1.0]).flat_map(with_number));
    bodies.extend(vectors(NOT_FINITE).map(|bad| deck(1.0).rotated(bad)));
    bodies.extend([deck(1.0).with_rotation(DQuat::from_xyzw(0.0, 0.0, 0.0, 0.0)), deck(1.0).child_of(99)]);
    bodies
}

#[test]
fn bad_changes_are_refused_and_leave_the_world_as_it_was() {
    let mut sim = Sim::new([floor().posed()], plain(), [0.0; 3]);
    sim.step(idle());
    let (world, now) = (&mut sim.world, Tick::at_rate(1, 60.0));
    for body in bad_bodies() {
        assert!(world.insert(1, body.clone()).is_err() && world.replace(0, body.clone()).is_err(), "{body:?}");
    }
    for pose in vectors(BAD).map(Pose::at) {
        assert!(world.set_pose(0, pose).is_err() && world.teleport(0, pose).is_err());
        assert!(world.correct_pose(0, now, pose, false).is_err());
    }
    for bad in BAD.into_iter().chain([-1.0]) {
        assert!(world.advance(Tick::new(2, bad)).is_err());
    }
    assert!(world.advance(Tick::at_rate(u64::MAX, 60.0)).is_err());
    assert_eq!(world.insert(0, deck(1.0)), Err(Error::DuplicateBody(0.into())));
    for result in [world.remove(1), world.replace(1, deck(1.0)), world.set_pose(1, [0.0; 3])] {
        assert_eq!(result, Err(Error::UnknownBody(1.into())));
    }
    assert!(world.replace(0, floor().child_of(0)).is_err());
    assert_eq!((world.now(), world.bodies().count()), (now, 1));
    sim.run(1.0, east());
    near_point(sim.hero.position(), [4.0, SKIN, 0.0], 1e-6);
}

#[test]
fn a_ring_or_too_long_a_chain_of_parents_is_refused() {
    let mut world = world_of([deck(1.0), deck(1.0).child_of(0)]);
    assert!(world.replace(0, deck(1.0).child_of(1)).is_err());
    let refused = (2..100).find(|&id| world.insert(id, deck(1.0).child_of(id - 1)).is_err());
    near(refused.unwrap().into(), limits::PARENT_DEPTH as f64 + 0.5, 0.5);
}

#[test]
fn bad_paths_and_layers_are_refused() {
    for bad in vectors(BAD) {
        let zero = DVec3::ZERO;
        assert!(
            [(bad, zero, zero), (zero, bad, zero), (zero, zero, bad)]
                .iter()
                .all(|&(at, velocity, spin)| Path::steady(at, velocity, spin).is_err())
        );
        assert!(
            [Key::new(0.0, bad), Key::new(0.0, zero).rotated(bad)]
                .iter()
                .all(|&key| Path::keys([key], Repeat::Loop).is_err())
        );
    }
    for time in BAD.into_iter().chain([-1.0, 0.5, 1.0]) {
        assert!(Path::keys([Key::new(1.0, [0.0; 3]), Key::new(time, [1.0; 3])], Repeat::Once).is_err());
    }
    assert!(Path::keys([], Repeat::Once).is_err());
    assert!([0, 33, u32::MAX].iter().all(|&number| Layers::from_numbers([number]).is_err()));
}

#[test]
fn a_path_asked_about_a_bad_time_does_not_panic() {
    for repeat in [Repeat::Once, Repeat::Loop, Repeat::PingPong] {
        let path = Path::keys([Key::new(0.0, [0.0; 3]), Key::new(1.0, [1.0; 3]).cut()], repeat).unwrap();
        for bad in BAD {
            let _ = (path.pose(bad), path.is_cut(0.0, bad), path.is_cut(bad, 0.0));
        }
        assert_eq!(path.pose(0.5).position, DVec3::ZERO);
    }
}

/// It goes east at 1 m/s, and gives this pose from half a second on.
#[derive(Debug)]
struct Breaks(Pose);

impl Trajectory for Breaks {
    fn pose(&self, time: f64) -> Pose {
        if time < 0.501 { Pose::at([time, -0.1, 0.0]) } else { self.0 }
    }
}

#[test]
fn a_path_that_stops_making_sense_stays_where_it_was() {
    let unturnable = Pose::new([0.0; 3], DQuat::from_xyzw(f64::NAN, 0.0, 0.0, 1.0));
    for pose in vectors(BAD).map(Pose::at).chain([unturnable]) {
        let mut sim = Sim::new([deck(4.0).along(Path::custom(Breaks(pose)))], plain(), [0.0; 3]);
        sim.run(1.0, idle());
        near_point(sim.hero.position(), [0.5, SKIN, 0.0], 1e-9);
    }
}

#[test]
fn bad_queries_are_refused() {
    let (world, filter, now) = (world_of([floor()]), Filter::default(), Tick::at_rate(0, 60.0));
    let radii = BAD.into_iter().chain([-1.0]).map(|bad| Capsule::sphere(DVec3::Y, bad));
    for capsule in vectors(BAD).map(|bad| Capsule::new(DVec3::Y, bad, 0.1)).chain(radii) {
        assert!(world.overlaps(capsule, filter, now).is_err());
        assert!(world.cast_capsule(capsule, DVec3::NEG_Y, filter, now).is_err());
    }
    for bad in vectors(BAD) {
        assert!(world.cast_ray(bad, DVec3::NEG_Y, filter, now).is_err());
        assert!(world.cast_ray(DVec3::Y, bad, filter, now).is_err());
    }
    assert!(world.cast_ray(DVec3::Y, DVec3::NEG_Y, filter, now.next()).is_err());
    assert_eq!(world.cast_ray(DVec3::Y, DVec3::ZERO, filter, now), Ok(None));
}
