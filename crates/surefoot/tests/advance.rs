//! The built-in world spares itself work on bodies that rest or that nobody is near. None of it may show.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use surefoot::glam::DVec3;
use surefoot::{Aabb, Body, BodyId, BuiltinWorld, Key, Path, Pose, Repeat, Shape, Tick, Trajectory, World, math};

/// A path of which the world knows nothing, and so must follow on every tick.
#[derive(Debug)]
struct Opaque(Path);

impl Trajectory for Opaque {
    fn pose(&self, time: f64) -> Pose {
        self.0.pose(time)
    }

    fn is_cut(&self, from: f64, to: f64) -> bool {
        self.0.is_cut(from, to)
    }
}

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    /// Each part is zero half of the time.
    fn vector(&mut self, size: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.below(2) as f64 * (self.below(2001) as f64 / 1000.0 - 1.0) * size))
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.vector(30.0), math::euler(self.vector(180.0)))
    }

    fn path(&mut self) -> Path {
        let path = match self.below(8) {
            // It soon leaves the limits, and must then stay where it was.
            0 => Path::steady([surefoot::limits::COORDINATE - 400.0, 0.0, 0.0], [60.0, 0.0, 0.0], [0.0; 3]),
            1..4 => Path::steady(self.pose(), self.vector(20.0), self.vector(200.0)),
            _ => {
                let (tilt, turn) = (self.vector(90.0), self.vector(200.0));
                let repeat = [Repeat::Once, Repeat::Loop, Repeat::PingPong][self.below(3) as usize];
                let keys = [0.3, 2.0, 5.0, 9.0].map(|time| {
                    let key = Key::new(time, self.vector(60.0)).rotated(tilt + turn * self.below(3) as f64);
                    if self.below(6) == 0 { key.cut() } else { key }
                });
                Path::keys(keys, repeat)
            }
        };
        if self.below(4) == 0 { path.unwrap().starting_at(self.below(9) as f64) } else { path.unwrap() }
    }
}

fn plank() -> Body {
    Body::new(Shape::cuboid([6.0, 0.2, 1.0]).unwrap())
}

/// Checks that the tree finds a body at each corner of its shape, and returns its poses.
fn look(world: &BuiltinWorld, id: u32, tick: Tick) -> Option<(Pose, Pose, bool)> {
    let view = world.body(BodyId::from(id), tick)?;
    for pose in [view.start, view.end] {
        for corner in [[3.0, 0.1, 0.5], [-3.0, 0.1, -0.5], [3.0, -0.1, -0.5], [-3.0, -0.1, 0.5]] {
            let (bounds, mut count) = (Aabb::around([pose.point_to_world(corner.into())]).padded(1e-6), 0);
            world.moving_near(bounds, tick, &mut |found| count += u32::from(found.id == view.id));
            assert_eq!(count, 1, "body {id} on {tick:?}, with the world at {:?}", world.now());
        }
    }
    Some((view.start, view.end, view.is_cut))
}

#[test]
fn known_paths_give_the_poses_of_paths_that_are_followed_on_every_tick() {
    for seed in 0..40 {
        let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
        let history = [0, 5, 40, 128][usize::from(seed % 4)];
        let mut worlds = [(); 2].map(|()| BuiltinWorld::with_history(history));
        let (mut number, mut rate) = (0_u64, 60.0);
        for _ in 0..800 {
            let (id, past) = (dice.below(6) as u32, number.saturating_sub(dice.below(u64::from(history) + 1)));
            let (change, path, pose, has_parent) = (dice.below(150), dice.path(), dice.pose(), dice.below(5) == 0);
            let paths = [path.clone(), Path::custom(Opaque(path))];
            let results = [0, 1].map(|side| {
                let (world, past) = (&mut worlds[side], Tick::at_rate(past, rate));
                let body = if has_parent { plank().child_of(0_u32) } else { plank() }.along(paths[side].clone());
                match change {
                    0 => world.replace(id, body),
                    1 => world.remove(id),
                    2 => world.set_pose(id, pose),
                    3 => world.rewrite_body(id, past, Some(body)),
                    4 => world.correct_pose(id, past, pose, false),
                    5..40 => world.insert(id, body),
                    _ => Ok(()),
                }
            });
            assert_eq!(results[0], results[1]);
            match dice.below(400) {
                0 => rate = 90.0 - rate,
                1 => number = number.saturating_sub(dice.below(300)),
                2..5 => number += dice.below(300),
                5..20 => number = number.saturating_sub(dice.below(8)),
                _ => number += 1,
            }
            worlds.iter_mut().for_each(|world| world.advance(Tick::at_rate(number, rate)).unwrap());
            // Body 0 is always watched, and the others seldom.
            for (id, tick) in [(0, number), (id, past), (id, number)].map(|(id, at)| (id, Tick::at_rate(at, rate))) {
                if worlds[0].check(tick).is_ok() {
                    assert_eq!(look(&worlds[0], id, tick), look(&worlds[1], id, tick), "seed {seed}, {tick:?}");
                }
            }
        }
    }
}

#[test]
fn rollbacks_do_not_make_the_world_lose_a_body_in_its_past() {
    let mut world = BuiltinWorld::new();
    world.insert(0_u32, plank().posed()).unwrap();
    for newest in 8..400 {
        for number in newest - 7..=newest {
            world.set_pose(0_u32, [number as f64, 0.0, 0.0]).unwrap();
            world.advance(Tick::at_rate(number, 60.0)).unwrap();
        }
        let past = newest.saturating_sub(120).max(1);
        assert_eq!(look(&world, 0, Tick::at_rate(past, 60.0)).unwrap().1.position.x, past as f64);
    }
}

#[test]
fn a_body_that_has_long_rested_moves_again() {
    let mut world = BuiltinWorld::with_history(10);
    world.insert(0_u32, plank().posed()).unwrap();
    for number in 1..500_u64 {
        world.set_pose(0_u32, [(number / 100 * 50) as f64, 0.0, 0.0]).unwrap();
        world.advance(Tick::at_rate(number, 60.0)).unwrap();
        for past in number.saturating_sub(10)..=number {
            assert_eq!(look(&world, 0, Tick::at_rate(past, 60.0)).unwrap().1.position.x, (past / 100 * 50) as f64);
        }
    }
}
