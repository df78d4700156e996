//! Calls on a character, and its input.

use surefoot::glam::{DQuat, DVec3};
use surefoot::{
    Anchor, Bystander, Capsule, Character, Crowd, Error, Finish, InputLatch, LayeredMove, Pose, Spawn, Tick,
    ViewSmoother, World,
};

use crate::support::*;
use crate::*;

fn walker() -> Sim {
    let mut sim = Sim::new([floor()], plain(), [0.0; 3]);
    sim.step(east());
    sim
}

/// The call is an error, and the character goes on as if it had not been made.
#[track_caller]
fn refused<T>(call: impl FnOnce(&mut Sim) -> Result<T, Error>) {
    let (mut sim, mut untouched) = (walker(), walker());
    assert!(call(&mut sim).is_err(), "it was accepted");
    assert_eq!(sim.hero.state(), untouched.hero.state());
    assert_eq!(sim.step(east()).state, untouched.step(east()).state);
}

#[test]
fn bad_vectors_are_refused() {
    for bad in vectors(BAD) {
        refused(|sim| sim.hero.add_impulse(bad));
        refused(|sim| sim.hero.set_velocity(bad));
        refused(|sim| sim.hero.teleport(bad));
        refused(|sim| sim.hero.shift(Pose::at(bad), Pose::IDENTITY));
        refused(|sim| sim.hero.shift(Pose::IDENTITY, Pose::new([0.0; 3], DQuat::from_xyzw(bad.x, bad.y, bad.z, 0.0))));
        refused(|sim| Character::spawn(plain(), bad, &sim.world));
        refused(|sim| Character::spawn(plain(), Spawn::at([0.0; 3]).with_velocity(bad), &sim.world));
    }
    for bad in vectors(NOT_FINITE) {
        refused(|sim| sim.hero.move_and_slide(bad, &sim.world, sim.world.now()).map(drop));
    }
    for bad in vectors(NOT_FINITE).chain([DVec3::ZERO]) {
        refused(|sim| sim.hero.set_up(bad));
        refused(|sim| Character::spawn(plain(), Spawn::at([0.0; 3]).with_up(bad), &sim.world));
    }
}

#[test]
fn bad_numbers_are_refused() {
    for bad in BAD {
        refused(|sim| sim.hero.set_yaw(bad));
        refused(|sim| Character::spawn(plain(), Spawn::at([0.0; 3]).facing(bad), &sim.world));
    }
    for bad in BAD.into_iter().chain([-1.0]) {
        refused(|sim| sim.hero.set_speed_scale(bad));
        refused(|sim| sim.hero.set_gravity_scale(bad));
        refused(|sim| sim.hero.set_capsule_scale(2.0, bad));
        refused(|sim| sim.hero.set_capsule_scale(bad, 2.0));
        refused(|sim| sim.hero.set_config(tuned(|config| config.walk.speed = bad)));
        refused(|sim| sim.hero.step(east(), &sim.world, Tick::new(1, bad)).map(drop));
        refused(|sim| sim.hero.drive(&sim.world, Tick::new(1, bad), |_, _| panic!("it was driven")).map(drop));
    }
}

#[test]
fn a_tick_that_the_world_does_not_hold_is_refused() {
    for number in [2, u64::MAX] {
        refused(|sim| sim.hero.step(east(), &sim.world, Tick::at_rate(number, 60.0)).map(drop));
    }
    let mut sim = walker();
    sim.run(5.0, idle());
    let forgotten = sim.hero.step(east(), &sim.world, Tick::at_rate(1, 60.0));
    assert!(matches!(forgotten, Err(Error::TickOutOfHistory { tick: 1, newest: 301, .. })));
}

#[test]
fn bad_layered_moves_are_refused() {
    for bad in vectors(BAD) {
        for layered in [
            LayeredMove::constant(bad, 1.0),
            LayeredMove::radial(bad, 1.0, 1.0),
            LayeredMove::to_point(bad, 1.0),
            LayeredMove::to_point_on(0, bad, 1.0),
            LayeredMove::jump_arc(bad, 1.0, 1.0),
        ] {
            refused(|sim| sim.hero.add_move(layered));
        }
    }
    for bad in BAD {
        refused(|sim| sim.hero.add_move(LayeredMove::radial(DVec3::X, bad, 1.0)));
        refused(|sim| sim.hero.add_move(LayeredMove::jump_arc(DVec3::X, bad, 1.0)));
    }
    for bad in BAD.into_iter().chain([0.0, -1.0]) {
        refused(|sim| sim.hero.add_move(LayeredMove::constant(DVec3::X, bad)));
    }
}

#[test]
fn a_bad_finish_counts_as_zero_or_its_limit() {
    let finish = |finish| LayeredMove::constant(DVec3::X, 1.0).finishing(finish).finish();
    assert_eq!([f64::NAN, -1.0].map(|speed| finish(Finish::Clamp(speed))), [Finish::Clamp(0.0); 2]);
    assert_eq!(finish(Finish::Set(DVec3::new(f64::NAN, 0.0, -1e99))), Finish::Set(DVec3::new(0.0, 0.0, -512.0)));
}

#[test]
fn input_that_is_not_finite_counts_as_none() {
    for bad in vectors(NOT_FINITE) {
        assert_eq!(idle().moving(bad).with_root_motion(bad), idle());
    }
    for bad in NOT_FINITE {
        assert_eq!(idle().facing(bad).turning(bad).aiming(bad).with_axis(0, bad), idle());
    }
    assert_eq!((idle().with_axis(usize::MAX, 1.0), idle().axis(usize::MAX)), (idle(), 0.0));
}

#[test]
fn huge_input_is_clamped() {
    let huge = idle().moving([f64::MAX, 0.0, 0.0]).facing(1e300).turning(1e300).aiming(1e300).with_axis(0, -1e300);
    assert_eq!((huge.movement(), huge.pitch(), huge.axis(0)), (DVec3::X, 90.0, -1.0));
    let mut latch = InputLatch::default();
    (0..1000).for_each(|_| latch.record(huge.with_root_motion([0.0, 0.0, -1e300])));
    let input = latch.take();
    assert_eq!(input.root_motion(), Some(DVec3::NEG_Z * 16.0));
    let mut sim = walker();
    sim.step(input.with_buttons(u32::MAX));
    assert_sound(&sim.hero);
}

#[test]
fn input_from_a_hostile_packet_gives_no_more_speed() {
    let mut json = serde_json::to_value(idle()).unwrap();
    json["movement"] = serde_json::json!([i16::MIN, 0, i16::MIN]);
    json["pitch"] = i16::MIN.into();
    let mut sim = walker();
    near(sim.step(serde_json::from_value(json).unwrap()).velocity().length(), 4.0, 1e-9);
}

#[test]
fn a_crowd_refuses_before_anybody_moves() {
    let among = |inputs: usize, bystander: Bystander, dt: f64| {
        refused(|sim| {
            let (tick, inputs) = (Tick::new(1, dt), vec![east(); inputs]);
            Crowd::new().step_among(&mut [&mut sim.hero], &inputs, &[bystander], &sim.world, tick)
        });
    };
    let sound = Bystander::new(Capsule::sphere([1.0, 0.5, 0.0], 0.3));
    for (inputs, dt) in [(0, 0.01), (2, 0.01), (1, f64::NAN), (1, -1.0)] {
        among(inputs, sound, dt);
    }
    for bad in vectors(BAD) {
        among(1, sound.with_velocity(bad), 0.01);
        among(1, Bystander::new(Capsule::new([0.0; 3], bad, 0.3)), 0.01);
    }
    for bad in BAD.into_iter().chain([-1.0]) {
        among(1, Bystander::new(Capsule::sphere([0.0; 3], bad)), 0.01);
    }
}

#[test]
fn a_parent_that_does_not_exist_and_any_cache_padding_change_nothing() {
    for bad in BAD {
        let mut sim = walker();
        sim.hero.set_parent(Some(99.into()));
        sim.hero.set_cache_padding(bad);
        sim.run(1.0, east());
        near_point(sim.hero.position(), [4.0 * 61.0 / 60.0, SKIN, 0.0], 1e-6);
    }
}

#[test]
fn drawing_helpers_give_numbers_for_any_fraction() {
    let mut sim = Sim::new([moving(floor(), [1.0, 0.0, 0.0], 30.0)], plain(), [1.0, 0.0, 0.0]);
    let outcome = sim.step(east().crouching(true)).outcome.clone();
    for bad in BAD {
        let (mut anchor, mut smoother) = (Anchor::new([1.0, 0.0, 0.0], Some(0.into())), ViewSmoother::new(bad));
        anchor.follow(&outcome);
        smoother.follow(&outcome, bad);
        near_point(outcome.interpolate(bad).position, [1.0, 0.0, 0.0], 0.1);
        near_point(anchor.interpolate(bad), [1.0, 0.0, 0.0], 0.1);
        near(smoother.eye_height(bad), 1.4, 0.4 + 1e-9);
        smoother.follow(&outcome, 0.01);
        assert!(smoother.eye_height(0.5).is_finite());
    }
}
