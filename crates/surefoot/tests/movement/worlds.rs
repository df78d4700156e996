//! Paths, history and changes in the built-in world.

use surefoot::glam::DVec3;
use surefoot::{Aabb, BodyId, BuiltinWorld, Error, Key, Path, Pose, Repeat, Tick, World};

use crate::support::*;

fn tick(number: u64) -> Tick {
    Tick::at_rate(number, 60.0)
}

/// Where body 0 is along X at the start and the end of a tick.
fn span(world: &BuiltinWorld, number: u64) -> Option<(f64, f64)> {
    world.body(BodyId(0), tick(number)).map(|view| (view.start.position.x, view.end.position.x))
}

#[test]
fn keys_wait_repeat_and_cut() {
    let key = |time: f64, x: f64| Key::new(time, [x, 0.0, 0.0]);
    let keys = [key(1.0, 0.0), key(2.0, 4.0), key(3.0, 10.0).cut(), key(4.0, 12.0)];
    let expected = [
        (Repeat::Once, [0.0, 2.0, 4.0, 11.0, 12.0, 12.0, 12.0], vec![3]),
        (Repeat::Loop, [0.0, 2.0, 4.0, 11.0, 0.0, 2.0, 4.0], vec![3, 4, 7, 8]),
        (Repeat::PingPong, [0.0, 2.0, 4.0, 11.0, 11.0, 4.0, 2.0], vec![3, 5]),
    ];
    for (repeat, places, cuts) in expected {
        let path = Path::keys(keys, repeat).unwrap();
        assert_eq!([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5].map(|time| path.pose(time).position.x), places);
        let is_cut = |second: &u32| path.is_cut(f64::from(*second) - 1.0, f64::from(*second));
        assert_eq!((1..=8).filter(is_cut).collect::<Vec<_>>(), cuts);
    }
    assert!(Path::keys([key(2.0, 0.0), key(1.0, 0.0)], Repeat::Once).is_err());
}

#[test]
fn a_full_turn_in_keys_loops_without_a_cut() {
    let path = Path::keys([Key::new(0.0, [0.0; 3]), Key::new(4.0, [0.0; 3]).rotated([0.0, 360.0, 0.0])], Repeat::Loop)
        .unwrap();
    near_point(path.pose(5.0).rotation * DVec3::X, DVec3::NEG_Z, 1e-12);
    assert!(!path.is_cut(0.0, 100.0));
}

#[test]
fn the_past_is_remembered_for_a_bounded_time() {
    let mut world = BuiltinWorld::with_history(10);
    world.insert(0, moving(deck(1.0), [60.0, 0.0, 0.0], 0.0)).unwrap();
    for number in (1..=50).chain([500]) {
        world.advance(tick(number)).unwrap();
        for past in number.saturating_sub(10).max(1)..=number {
            let (start, end) = span(&world, past).unwrap();
            near(start, past as f64 - 1.0, 1e-9);
            let mut seen = 0;
            world.moving_near(Aabb::new([end, -0.1, 0.0], [end, -0.1, 0.0]), tick(past), &mut |_| seen += 1);
            assert_eq!(seen, 1);
        }
    }
    assert_eq!(world.check(tick(489)), Err(Error::tick_out_of_history(489, 490, 500)));
    assert!(world.check(tick(501)).is_err());
}

#[test]
fn a_replay_meets_the_bodies_of_its_own_time() {
    let mut sim = Sim::new([floor(), cuboid([1.0, 4.0, 4.0], [1.5, 2.0, 0.0])], plain(), [0.0; 3]);
    let start = sim.hero.state();
    sim.run(0.5, east());
    sim.world.remove(1).unwrap();
    sim.run(0.5, east());
    sim.world.insert(1, cuboid([1.0, 4.0, 4.0], [4.0, 2.0, 0.0])).unwrap();
    sim.run(0.5, east());
    near(sim.trace[59].position().x, 1.0 - RADIUS - SKIN + 2.0, 1e-9);
    near(sim.hero.position().x, 3.5 - RADIUS - SKIN, 1e-9);
    sim.hero.set_state(start);
    for (number, sample) in (1..).zip(&sim.trace) {
        assert_eq!(*sim.hero.step(east(), &sim.world, tick(number)).unwrap(), sample.outcome);
        assert_eq!(sim.hero.state(), sample.state);
    }
}

#[test]
fn a_resting_character_notices_its_floor_go_and_another_world() {
    let mut sim = Sim::new([floor()], plain(), [0.0; 3]);
    sim.run(0.5, idle());
    let (mut twin, mut empty) = (sim.hero.clone(), BuiltinWorld::new());
    empty.advance(tick(31)).unwrap();
    twin.step(idle(), &empty, tick(31)).unwrap();
    sim.world.remove(0).unwrap();
    assert!(!sim.step(idle()).is_grounded() && !twin.is_grounded());
}

#[test]
fn going_back_overwrites_later_poses_and_a_correction_rewrites_one() {
    let mut world = world_of([deck(1.0)]);
    for number in 1..=5 {
        world.set_pose(0, [number as f64, 0.0, 0.0]).unwrap();
        world.advance(tick(number)).unwrap();
    }
    world.set_pose(0, [30.0, 0.0, 0.0]).unwrap();
    world.advance(tick(3)).unwrap();
    world.advance(tick(4)).unwrap();
    assert_eq!([2, 3, 4].map(|number| span(&world, number).unwrap()), [(1.0, 2.0), (2.0, 30.0), (30.0, 30.0)]);
    world.correct_pose(0, tick(2), Pose::at([-7.0, 0.0, 0.0]), false).unwrap();
    assert_eq!([2, 3].map(|number| span(&world, number).unwrap()), [(1.0, -7.0), (-7.0, 30.0)]);
}

#[test]
fn ids_and_parents_are_checked() {
    let mut world = world_of([deck(1.0), deck(1.0).child_of(0)]);
    assert_eq!(world.insert(0, deck(1.0)), Err(Error::DuplicateBody(BodyId(0))));
    assert_eq!(world.remove(7), Err(Error::UnknownBody(BodyId(7))));
    assert_eq!(world.insert(2, deck(1.0).child_of(7)), Err(Error::UnknownBody(BodyId(7))));
    assert!(world.replace(0, deck(1.0).child_of(1)).is_err());
    world.remove(0).unwrap();
    assert_eq!(world.bodies().count(), 0);
}

#[test]
fn thousands_of_bodies_come_and_go() {
    let mut world = BuiltinWorld::with_history(4);
    for number in 1..=3000_u32 {
        let body = cuboid([1.0; 3], [f64::from(number % 50) * 2.0, 0.0, 0.0]);
        world.insert(number, if number % 2 == 0 { body } else { body.posed() }).unwrap();
        if number > 20 {
            world.remove(number - 20).unwrap();
        }
        world.advance(tick(number.into())).unwrap();
        let (everywhere, mut seen) = (Aabb::new([-9.0; 3], [200.0; 3]), 0);
        world.fixed_near(everywhere, world.now(), &mut |_| seen += 1);
        world.moving_near(everywhere, world.now(), &mut |_| seen += 1);
        assert_eq!(seen, number.min(20));
    }
}
