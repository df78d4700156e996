//! Triggers and wind.

use surefoot::glam::DVec3;
use surefoot::{BodyId, Event, Volume};

use crate::support::*;

#[test]
fn a_trigger_reports_entering_and_leaving_and_blocks_nothing() {
    let mut sim =
        Sim::new([floor(), cuboid([4.0, 9.0, 9.0], [4.0, 0.0, 0.0]).with_volume(Volume::Trigger)], plain(), [0.0; 3]);
    let run = sim.run(2.0, east());
    near(run.first_where(|s| s.has("entered")).time, 1.7 / 4.0, 1.0 / 60.0);
    near(run.first_where(|s| s.has("exited")).time, 6.3 / 4.0, 1.0 / 60.0);
    assert_eq!(
        [run.events("entered"), run.events("exited")],
        [[Event::entered(BodyId(1))], [Event::exited(BodyId(1))]]
    );
}

#[test]
fn a_thin_trigger_is_not_skipped_at_speed() {
    let gate = cuboid([0.01, 9.0, 9.0], [5.0, 0.0, 0.0]).with_volume(Volume::Trigger);
    let mut sim = Sim::new([floor(), gate], tuned(|c| c.walk.speed = 600.0), [0.0; 3]);
    assert_eq!(sim.step(east()).outcome.events(), [Event::entered(BodyId(1)), Event::exited(BodyId(1))]);
}

#[test]
fn a_trigger_that_moves_in_and_is_removed_is_seen_by_an_idle_character() {
    let cloud = moving(cuboid([2.0; 3], [3.3, 1.0, 0.0]), [-2.0, 0.0, 0.0], 0.0).with_volume(Volume::Trigger);
    let mut sim = Sim::new([floor(), cloud], plain(), [0.0; 3]);
    near(sim.run(1.5, idle()).first_where(|s| s.has("entered")).time, 1.0, 1.01 / 60.0);
    sim.world.remove(1).unwrap();
    assert!(sim.step(idle()).has("exited"));
}

#[test]
fn wind_moves_the_character_and_an_updraught_lifts_it() {
    let blow = |push: [f64; 3]| {
        let mut sim =
            Sim::new([floor(), cuboid([90.0; 3], [0.0; 3]).with_volume(Volume::Push(push.into()))], plain(), [0.0; 3]);
        sim.step(idle());
        sim.run(1.0, idle());
        sim.hero.position() - DVec3::Y * SKIN
    };
    near_point(blow([3.0, 9.0, 0.0]), [3.0, 0.0, 0.0], 1e-9);
    near_point(blow([0.0, 14.0, 0.0]), [0.0, 0.5 * 4.0, 0.0], 1e-9);
}

#[test]
fn a_rider_of_a_fast_train_crosses_a_thin_trigger_but_not_one_that_travels_with_it() {
    let gate = |x: f64| cuboid([0.01, 9.0, 9.0], [x, 0.0, 0.0]).with_volume(Volume::Trigger);
    let bodies = [moving(deck(9.0), [600.0, 0.0, 0.0], 0.0), gate(5.0), moving(gate(-2.0), [600.0, 0.0, 0.0], 0.0)];
    assert_eq!(Sim::new(bodies, plain(), [0.0; 3]).run(0.1, idle()).events("entered"), [Event::entered(BodyId(1))]);
}

#[test]
fn each_of_a_dozen_triggers_reports_entering_and_leaving() {
    let zones = vec![cuboid([4.0, 9.0, 9.0], [4.0, 0.0, 0.0]).with_volume(Volume::Trigger); 12];
    let mut sim = Sim::new([floor()].into_iter().chain(zones), plain(), [0.0; 3]);
    assert_eq!(sim.run(1.0, east()).events("entered").len(), 12);
    let restored = surefoot::State::from_bytes(&sim.hero.state().to_bytes()).unwrap();
    assert!(restored == sim.hero.state() && restored.volumes().eq((1..=12).map(BodyId)));
    assert_eq!(sim.run(1.0, east()).events("exited").len(), 12);
}

#[test]
fn one_wind_in_two_volumes_does_not_double_at_their_seam() {
    let wind = |x: f64| cuboid([2.0, 9.0, 9.0], [x, 0.0, 0.0]).with_volume(Volume::Push(DVec3::X * 2.0));
    let mut sim = Sim::new([floor(), wind(0.0), wind(2.0)], plain(), [0.0; 3]);
    sim.step(idle());
    sim.run(1.0, idle());
    near(sim.hero.position().x, 2.0, 1e-9);
}
