//! What a game's mode may do to the motor.

use serde::{Deserialize, Serialize};
use surefoot::glam::DVec3;
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Stance, Traits};
use surefoot::{Capsule, Motor, Timer};

use crate::support::*;
use crate::*;

fn drive(feet: [f64; 3], movement: impl FnOnce(&mut Motor<'_>)) -> Sim {
    let mut sim = Sim::new([moving(floor(), [0.0; 3], 10.0), cuboid([1.0, 9.0, 9.0], [3.0, 0.0, 0.0])], plain(), feet);
    let tick = sim.advance();
    sim.hero.drive(&sim.world, tick, |motor, _| movement(motor)).unwrap();
    assert_sound(&sim.hero);
    sim
}

const MOVES: [fn(&mut Motor<'_>, DVec3); 6] = [
    |motor, vector| _ = motor.safe_move(vector),
    |motor, vector| _ = motor.slide_along(vector),
    |motor, vector| _ = motor.walk(vector),
    |motor, vector| _ = motor.fall(vector, 0.01),
    |motor, vector| motor.pass_through(vector),
    |motor, vector| motor.set_velocity(vector),
];

#[test]
fn a_vector_that_is_not_finite_counts_as_zero() {
    for (bad, call) in vectors(NOT_FINITE).flat_map(|bad| MOVES.map(|call| (bad, call))) {
        for feet in [[0.0; 3], [0.0, 1.0, 0.0]] {
            let zero = drive(feet, |motor| call(motor, DVec3::ZERO));
            assert_eq!(drive(feet, |motor| call(motor, bad)).hero.state(), zero.hero.state());
        }
    }
}

#[test]
fn a_huge_vector_is_cut_short() {
    for (huge, call) in vectors([f64::MAX, -1e200]).flat_map(|huge| MOVES.map(|call| (huge, call))) {
        let sim = drive([0.0; 3], |motor| call(motor, huge));
        assert!(sim.hero.outcome().events().contains(&surefoot::Event::CutShort));
        assert!(sim.hero.position().length() <= surefoot::limits::MOVE + 0.01);
    }
}

#[test]
fn bad_directions_are_ignored() {
    let untouched = drive([0.0; 3], |_| {}).hero.state();
    for bad in vectors(NOT_FINITE).chain([DVec3::ZERO]) {
        let sim = drive([0.0; 3], |motor| {
            motor.face(bad);
            motor.lean_to(bad, DVec3::X);
        });
        assert_eq!(sim.hero.state(), untouched);
        assert_eq!(drive([0.0; 3], |motor| motor.lean_to(DVec3::X, bad)).hero.state(), untouched);
    }
}

#[test]
fn probes_with_bad_numbers_find_nothing() {
    let probe = |motor: &mut Motor<'_>| {
        for bad in vectors(NOT_FINITE) {
            assert_eq!([motor.sweep(bad), motor.cast_ray(DVec3::Y, bad)], [None; 2]);
            assert!(motor.velocity_of(0.into(), bad).is_finite());
        }
        for bad in vectors(BAD) {
            let capsule = Capsule::new(DVec3::Y, bad, 0.1);
            assert_eq!([motor.cast_ray(bad, DVec3::NEG_Y), motor.cast_capsule(capsule, DVec3::X)], [None; 2]);
            assert!(motor.find_floor(bad, 1.0).is_none() && !motor.fits(bad, 1.0) && !motor.capsule_fits(capsule));
        }
        for bad in [f64::NAN, -1.0] {
            assert!(motor.find_floor(DVec3::Y, bad).is_none() && !motor.snap_to_floor(bad));
            assert!(
                motor.nearest_surface(bad, |_| true).is_none() && !motor.capsule_fits(Capsule::sphere(DVec3::Y, bad))
            );
        }
        assert!(!motor.fits(DVec3::Y, f64::INFINITY) && !motor.hold_base(99.into()) && motor.body(99.into()).is_none());
    };
    assert_eq!(drive([0.0, 1.0, 0.0], probe).hero.state(), drive([0.0, 1.0, 0.0], |_| {}).hero.state());
}

#[test]
fn endless_probes_reach_as_far_as_the_limit() {
    drive([0.0, 1.0, 0.0], |motor| {
        assert!(motor.nearest_surface(f64::INFINITY, |_| true).is_some());
        assert!(motor.find_floor(DVec3::Y, f64::INFINITY).is_some() && motor.snap_to_floor(f64::INFINITY));
    });
}

#[test]
fn bad_times_and_scales_leave_it_sound() {
    for bad in BAD {
        let mut sim = drive([0.0, 1.0, 0.0], |motor| {
            assert!((0.0..=1.0).contains(&motor.fall(DVec3::new(1.0, -1.0, 0.0), bad).fraction));
            motor.timers_mut().set(Timer::Coyote, bad);
            assert!(motor.set_speed_scale(bad).is_err() && motor.set_gravity_scale(bad).is_err());
        });
        sim.step(east());
        assert_sound(&sim.hero);
    }
}

/// It starts on a press of jump, and uses the game's config for its height, its jump and the time that it hands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Careless(f64);

struct CarelessGame;

impl Game for CarelessGame {
    type Mode = Or<Careless, Builtin>;
    type Data = ();
    type Config = f64;
}

impl Mode<CarelessGame> for Careless {
    fn name(&self) -> &'static str {
        "careless"
    }

    fn traits(&self) -> Traits {
        Traits::GROUNDED.with_stance(Stance::Height(self.0))
    }

    fn entry(context: &mut Context<CarelessGame>) -> Option<Self> {
        context.is_pressed(surefoot::Button::JUMP).then_some(Self(*context.game_config))
    }

    fn step(&mut self, context: &mut Context<CarelessGame>, _: f64) -> Next<CarelessGame> {
        context.jump(DVec3::splat(self.0));
        Next::leave(self.0)
    }
}

#[test]
fn a_mode_that_gives_bad_numbers_leaves_it_sound() {
    for bad in BAD {
        let mut sim = Sim::<CarelessGame>::of_game([floor()], plain(), bad, [0.0; 3]);
        assert!(sim.step(idle().jumping(true)).has("jumped"));
        assert_sound(&sim.hero);
        assert_eq!(sim.step(idle()).height(), 1.8);
    }
}
