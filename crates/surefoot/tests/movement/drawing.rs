//! Anchors, interpolation and view smoothing.

use surefoot::glam::DVec3;
use surefoot::{Anchor, BodyId, Pose, ViewSmoother, math};

use crate::steps::stairs;
use crate::support::*;

#[test]
fn an_anchor_stays_on_a_turntable_and_on_a_belt() {
    let cases = [
        (moving(deck(9.0), [0.0; 3], 90.0), [0.2, 0.0, -2.0]),
        (floor().with_surface_velocity([1.0, 0.0, 0.0]), [43.0, 0.0, 0.2]),
    ];
    for (base, expected) in cases {
        let mut sim = Sim::new([base], plain(), [2.0, 0.0, 0.0]);
        let mut foot = Anchor::new([2.0, 0.0, 0.2], sim.hero.base());
        sim.run(41.0, idle()).iter().for_each(|s| foot.follow(&s.outcome));
        near_point(foot.point(), expected, 1e-9);
    }
}

#[test]
fn a_rider_drawn_at_144_frames_a_second_keeps_its_place_on_the_deck() {
    let mut sim = Sim::new([moving(deck(30.0), [5.0, 0.0, 0.0], 300.0)], plain(), [10.0, 0.0, 0.0]);
    let ticks = sim.run(1.0, idle());
    for frame in 0..144 {
        let time = f64::from(frame) / 144.0;
        let outcome = &ticks[(time * 60.0) as usize].outcome;
        assert_eq!(outcome.base_motion().unwrap().body, BodyId(0));
        let (drawn, deck) = (
            outcome.interpolate((time * 60.0).fract()),
            Pose::new([5.0 * time, 0.0, 0.0], math::turn(DVec3::Y, 300.0 * time)),
        );
        near_point(deck.point_to_local(drawn.position), [10.0, SKIN, 0.0], 1e-9);
        near_point(drawn.rotation() * DVec3::X, deck.rotation * DVec3::X, 1e-9);
    }
}

/// The eye's height in the world at the end of each tick.
fn eyes(samples: &[Sample]) -> Vec<f64> {
    let mut smoother = ViewSmoother::new(0.05);
    let eye = |sample: &Sample| {
        smoother.follow(&sample.outcome, 1.0 / 60.0);
        sample.position().y + smoother.eye_height(1.0)
    };
    samples.iter().map(eye).collect()
}

#[test]
fn the_view_is_smoothed_over_a_crouch_and_stairs_but_not_a_jump() {
    let crouch = eyes(Sim::new([floor()], plain(), [0.0; 3]).run(0.1, idle().crouching(true)));
    near(crouch[5], SKIN + 1.0 + 0.8 / 4.0, 1e-9);
    let jump = eyes(Sim::new([floor()], plain(), [0.0; 3]).run(0.5, idle().jumping(true)));
    near(jump[29], SKIN + 1.25 + 1.8, 1e-9);

    let mut sim = Sim::new(stairs(), plain(), [0.0; 3]);
    let climb = sim.run(2.0, east());
    let roughness =
        |heights: &[f64]| heights.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).abs()).fold(0.0, f64::max);
    let (raw, smooth): (Vec<_>, _) = (climb.iter().map(|s| s.position().y).collect(), eyes(climb));
    assert!(roughness(&smooth) < roughness(&raw) / 3.0);
    near(smooth[119], 3.8 + SKIN, 1e-4);
}
