//! The predicted trajectory, and queries at a drawn moment.

use surefoot::glam::DVec3;
use surefoot::{DrawnWorld, Filter, Key, Path, Pose, Queries, Repeat, World};

use crate::support::*;

#[test]
fn a_forecast_is_what_then_happens_among_platforms_with_paths() {
    let keys = [Key::new(0.0, [0.0, -0.1, 0.0]), Key::new(0.9, [2.0, 1.0, 0.0]).rotated([0.0, 40.0, 0.0])];
    let ship = deck(30.0).along(Path::keys(keys, Repeat::PingPong).unwrap());
    let lift = moving(cuboid([20.0, 0.2, 40.0], [13.0, 0.3, 0.0]), [0.0, 0.2, 0.0], 0.0).child_of(0);
    let mut sim = Sim::new([ship, lift], plain(), [0.0; 3]);
    sim.run(0.3, east());
    let (before, input) = (sim.hero.state(), east().jumping(true));
    let forecast: Vec<_> = sim.hero.forecast(input, &sim.world, 1.0 / 60.0).unwrap().take(90).collect();
    assert_eq!((sim.hero.state(), sim.world.now().number()), (before, 18));
    assert!(forecast.iter().any(|state| state.base() == Some(1.into())));
    for expected in forecast {
        let sample = sim.step(input);
        near_point(sample.position(), expected.position(), 1e-9);
        assert_eq!(sample.mode_name(), expected.mode_name());
    }
}

#[test]
fn a_posed_deck_is_taken_to_keep_its_velocity_at_any_step() {
    let mut sim = Sim::new([deck(30.0).posed()], plain(), [0.0; 3]);
    for tick in 1..=6 {
        sim.world.set_pose(0, Pose::at([0.1 * f64::from(tick), -0.1, 0.0])).unwrap();
        sim.step(idle());
    }
    let after_a_second = sim.hero.forecast(east(), &sim.world, 0.1).unwrap().nth(9).unwrap();
    near_point(after_a_second.position(), [0.6 + 6.0 + 4.0, SKIN, 0.0], 1e-6);
    for dt in [0.0, -1.0, f64::NAN, 2.0] {
        assert!(sim.hero.forecast(east(), &sim.world, dt).is_err());
    }
}

#[test]
fn a_foot_ray_at_a_drawn_moment_meets_the_deck_under_the_drawn_feet() {
    let mut sim = Sim::new([moving(deck(9.0), [3.0, 5.0, 0.0], 90.0)], plain(), [2.0, 0.0, 0.0]);
    sim.run(0.5, idle());
    for fraction in [0.0, 0.3, 1.0, f64::NAN] {
        let feet = sim.hero.outcome().interpolate(fraction).position;
        let drawn = DrawnWorld::new(&sim.world, fraction);
        let hit = drawn.cast_ray(feet + DVec3::Y, DVec3::Y * -2.0, Filter::default(), drawn.now()).unwrap().unwrap();
        near_point(hit.point, feet - DVec3::Y * SKIN, 1e-9);
    }
}
