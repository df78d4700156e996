//! Time steps of nothing, and steps and speeds that are far too large.

use std::sync::atomic::{AtomicU32, Ordering};

use surefoot::glam::DVec3;
use surefoot::{Aabb, BodyId, BodyView, Error, Event, LayeredMove, Revision, Tick, World, limits};

use crate::states::moments;
use crate::support::*;
use crate::*;

#[test]
fn a_zero_time_step_changes_nothing_in_any_mode() {
    for mut moment in moments() {
        let before = moment.hero.state();
        for dt in [0.0, 1e-300, 0.9 * limits::LEAST_TIME_STEP] {
            let (input, tick) = (east().with_buttons(u32::MAX).turning(30.0), Tick::new(moment.tick.number() + 1, dt));
            assert!(moment.hero.step(input, &moment.world, tick).unwrap().events().is_empty());
            moment.hero.move_and_slide(DVec3::X, &moment.world, tick).unwrap();
            assert_eq!(moment.hero.state(), before);
        }
    }
}

#[test]
fn a_huge_time_step_is_cut_short_in_any_mode() {
    for mut moment in moments() {
        for dt in [1.001, 1e3, 1e9] {
            let (mut hero, tick) = (moment.hero.clone(), Tick::new(moment.tick.number() + 1, dt));
            moment.world.advance(tick).unwrap();
            assert!(hero.step(moment.input, &moment.world, tick).unwrap().events().contains(&Event::CutShort));
            assert_sound(&hero);
        }
    }
}

#[test]
fn a_huge_time_step_plays_one_second() {
    let mut sim = Sim::new([floor()], plain(), [0.0; 3]).at_rate(1e-6);
    near(sim.step(east()).position().x, 4.0, 1e-6);
}

#[test]
fn the_highest_speed_leaves_any_mode_sound() {
    for moment in moments() {
        for direction in [DVec3::X, DVec3::NEG_Y, DVec3::ONE] {
            let mut hero = moment.hero.clone();
            hero.add_impulse(direction * limits::SPEED).unwrap();
            hero.step(moment.input, &moment.world, moment.tick.next()).unwrap();
            assert_sound(&hero);
        }
    }
}

#[test]
fn a_huge_speed_is_cut_short_and_passes_no_wall() {
    let starts: [fn(&mut Sim); 3] = [
        |sim| sim.hero.add_impulse([limits::SPEED, 1.0, 0.0]).unwrap(),
        |sim| sim.hero.add_move(LayeredMove::constant([1e9, 0.0, 0.0], 1.0)).unwrap(),
        |sim| sim.hero.add_move(LayeredMove::to_point([1e9, 0.0, 0.0], 1e-3).additive()).unwrap(),
    ];
    for start in starts {
        let mut sim = Sim::new([floor(), cuboid([0.001, 9.0, 9.0], [150.0005, 0.0, 0.0])], plain(), [0.0; 3]);
        start(&mut sim);
        assert!(sim.step(idle()).has("cut-short"));
        near(sim.hero.position().x, 150.0 - RADIUS - SKIN, 1e-3);
    }
}

#[test]
fn the_edge_of_the_world_stops_it() {
    let mut sim = Sim::new([], plain(), [limits::COORDINATE, 0.0, 0.0]);
    sim.hero.add_impulse([100.0, 0.0, 0.0]).unwrap();
    assert!(sim.step(idle()).has("cut-short"));
    assert_eq!(sim.hero.position().x, limits::COORDINATE);
}

/// Counts the questions that a character asks of its world.
struct Counting<'a>(&'a surefoot::BuiltinWorld, AtomicU32);

impl Counting<'_> {
    fn asked(&self) -> &surefoot::BuiltinWorld {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0
    }
}

impl World for Counting<'_> {
    fn now(&self) -> Tick {
        self.asked().now()
    }

    fn check(&self, tick: Tick) -> Result<(), Error> {
        self.asked().check(tick)
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.asked().fixed_near(bounds, tick, visit)
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.asked().moving_near(bounds, tick, visit)
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.asked().body(id, tick)
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.asked().revision(tick)
    }
}

#[test]
fn work_stops_growing_at_the_limits() {
    let questions = |dt: f64, speed: f64, spin: f64| {
        let arm = moving(cuboid([100.0, 1.0, 0.2], [40.0, 0.5, 0.35]), [0.0; 3], spin);
        let config = tuned(|config| config.walk.speed = speed);
        let mut sim = Sim::new([floor(), arm], config, [0.0; 3]).at_rate(1.0 / dt);
        let tick = sim.advance();
        let world = Counting(&sim.world, AtomicU32::new(0));
        assert!(sim.hero.step(east(), &world, tick).unwrap().events().contains(&Event::CutShort));
        world.1.into_inner()
    };
    for (dt, speed, spin) in [(1e9, 4.0, 1.0), (0.1, limits::SPEED, 1.0), (1e9, limits::SPEED, 1e6), (0.01, 4.0, 1e6)] {
        let count = questions(dt, speed, spin);
        assert!(count < 5000, "{count} questions for a step of {dt} s at {speed} m/s and {spin}° a second");
    }
}
