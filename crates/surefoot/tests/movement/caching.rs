//! What is kept between ticks never changes a bit. The judge is a character that has never stepped, given the state.

use surefoot::config::CharacterShape;
use surefoot::{Body, Character, Crowd, Input, Path, Shape, Spawn, Tick, Volume, math};

use crate::support::*;

/// Plays a tick, and checks it against the judge.
#[track_caller]
fn judged(sim: &mut Sim, fresh: &Character, input: Input) {
    let (mut judge, tick) = (fresh.clone(), sim.advance());
    judge.set_config(sim.hero.config().clone()).unwrap();
    judge.set_state(sim.hero.state());
    judge.step(input, &sim.world, tick).unwrap();
    sim.hero.step(input, &sim.world, tick).unwrap();
    assert_eq!(sim.hero.state(), judge.state(), "tick {}", tick.number());
    assert_eq!(format!("{:?}", sim.hero.outcome()), format!("{:?}", judge.outcome()), "tick {}", tick.number());
}

/// Rolling ground, 6 m square.
fn hills(cells: u32) -> Body {
    let at = |number: u32| 6.0 * f64::from(number) / f64::from(cells) - 3.0;
    let height = |x: f64, z: f64| 0.2 * math::sin_cos(90.0 * x).0 * math::sin_cos(70.0 * z).1;
    let corners = (0..=cells).flat_map(|row| (0..=cells).map(move |n| [at(n), height(at(n), at(row)), at(row)]));
    let first = (0..cells).flat_map(|row| (0..cells).map(move |n| row * (cells + 1) + n));
    let faces = first.flat_map(|a| [[a, a + cells + 1, a + 1], [a + 1, a + cells + 1, a + cells + 2]]);
    Body::new(Shape::mesh(corners, faces).unwrap())
}

#[test]
fn coarse_and_fine_meshes_give_the_same_bits_fixed_or_rolling() {
    let sailing = Path::steady([0.0; 3], [3.0, 0.0, 1.0], [2.0, 20.0, 0.0]).unwrap();
    for shape in [CharacterShape::Capsule, CharacterShape::Box] {
        for ground in
            [8, 30, 120].map(hills).into_iter().flat_map(|fixed| [fixed.clone().along(sailing.clone()), fixed])
        {
            let mut sim = Sim::new([ground], tuned(|config| config.shape = shape), [0.0, 0.2, 0.0]);
            let (fresh, mut walked) = (sim.hero.clone(), 0);
            for number in 0..180 {
                judged(&mut sim, &fresh, toward(f64::from(number) * 5.0).jumping(number == 100));
                walked += u32::from(sim.hero.is_grounded());
            }
            assert!(walked > 60, "it was on the ground for only {walked} ticks");
        }
    }
}

#[test]
fn a_character_that_has_stood_still_notices_whatever_happens_next() {
    let piston = || moving(cuboid([1.0, 3.0, 3.0], [-9.0, 1.5, 0.0]), [6.0, 0.0, 0.0], 0.0);
    let changes: [&dyn Fn(&mut Sim) -> Input; 9] = [
        &|_| east(),
        &|_| idle().facing(40.0),
        &|_| idle().crouching(true),
        &|sim| sim.world.remove(0).map(|()| idle()).unwrap(),
        &|sim| sim.world.insert(1, piston()).map(|()| idle()).unwrap(),
        &|sim| sim.world.insert(1, cuboid([9.0; 3], [0.0; 3]).with_volume(Volume::Water)).map(|()| idle()).unwrap(),
        &|sim| sim.world.replace(0, moving(floor(), [0.0, 1.0, 0.0], 0.0)).map(|()| idle()).unwrap(),
        &|sim| sim.hero.add_impulse([0.0, 30.0, 0.0]).map(|()| idle()).unwrap(),
        &|sim| sim.hero.set_config(tuned(|config| config.height = 1.5)).map(|()| idle()).unwrap(),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut sim = Sim::new([floor()], tuned(|config| config.swim.enabled = true), [0.0; 3]);
        let fresh = sim.hero.clone();
        (0..30).for_each(|_| judged(&mut sim, &fresh, idle()));
        let (asleep, input) = (sim.hero.state(), change(&mut sim));
        (0..90).for_each(|_| judged(&mut sim, &fresh, input));
        assert_ne!(sim.hero.state(), asleep, "change {number} did nothing");
    }
}

#[test]
fn a_character_that_has_stood_still_in_a_crowd_is_pushed() {
    let mut world = world_of([floor()]);
    let config = tuned(|config| config.collision.pushing = true);
    let spawn = |(id, x): (u32, f64)| Character::spawn(config.clone(), Spawn::at([x, 0.0, 0.0]).with_id(id), &world);
    let fresh = [(1, 0.0), (2, 4.0), (3, 4.7)].map(spawn).map(Result::unwrap);
    let (mut members, mut crowd, inputs) = (fresh.clone(), Crowd::new(), [east(), idle(), idle()]);
    for tick in (1..=120).map(|number| Tick::at_rate(number, 60.0)) {
        world.advance(tick).unwrap();
        let mut judges = fresh.clone();
        judges.iter_mut().zip(&members).for_each(|(judge, member)| judge.set_state(member.state()));
        Crowd::new().step(&mut judges, &inputs, &world, tick).unwrap();
        crowd.step(&mut members, &inputs, &world, tick).unwrap();
        assert_eq!(members.each_ref().map(Character::state), judges.each_ref().map(Character::state));
    }
    assert!(members[2].position().x > 5.5);
}
