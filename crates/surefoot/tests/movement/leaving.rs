//! Leaving, landing, changing decks, and platforms that misbehave.

use surefoot::config::{OnLeave, Platform};
use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Key, Pose, Repeat};

use crate::riding::keyed;
use crate::support::*;

/// The velocity with which a jump starts.
fn take_off(base: Body, x: f64, change: impl FnOnce(&mut Platform)) -> DVec3 {
    let mut sim = Sim::new([base], tuned(|c| change(&mut c.platform)), [x, 0.0, 0.0]);
    sim.run(1.0, idle());
    sim.step(idle().jumping(true)).velocity() + DVec3::Y * (10.0 / 60.0)
}

#[test]
fn the_reference_jump_lands_on_its_spot_or_is_left_by_the_deck() {
    for (on_leave, lead) in [(OnLeave::Add, 0.0), (OnLeave::Nothing, 1.95 * 8.0 / 9.8)] {
        let config = tuned(|c| (c.gravity, c.jump.speed, c.platform.on_leave) = (9.8, 4.0, on_leave));
        let mut sim = Sim::new([moving(deck(9.0), [1.95, 0.0, 0.0], 0.0)], config, [0.0; 3]);
        sim.run(2.0, idle().jumping(true));
        near(-sim.position_on(0).x, lead, if lead == 0.0 { 1e-9 } else { 1.95 / 60.0 });
    }
}

#[test]
fn there_are_three_ways_to_leave() {
    for (on_leave, x, y) in [(OnLeave::Add, 2.0, 2.0), (OnLeave::AddUpward, 2.0, 5.0), (OnLeave::Nothing, 0.0, 5.0)] {
        near_point(
            take_off(moving(deck(8.0), [2.0, -3.0, 0.0], 0.0), 0.0, |p| p.on_leave = on_leave),
            [x, y, 0.0],
            1e-9,
        );
    }
}

#[test]
fn inheritance_goes_by_axis_and_by_spin() {
    let slanted = moving(deck(8.0), [2.0, 1.0, 3.0], 0.0);
    near_point(take_off(slanted, 0.0, |p| p.inherit_axes = [false, true, true]), [0.0, 6.0, 3.0], 1e-9);
    for (inherits, speed) in [(true, 3.0), (false, 0.0)] {
        let velocity = take_off(moving(deck(10.0), [0.0; 3], 1.0_f64.to_degrees()), 3.0, |p| p.inherit_spin = inherits);
        near((velocity - DVec3::Y * 5.0).length(), speed, 1e-4);
    }
}

#[test]
fn the_base_is_kept_in_the_air_up_to_a_height() {
    let jump = |height: f64| {
        let mut sim =
            Sim::new([moving(deck(20.0), [0.0; 3], 60.0)], tuned(|c| c.platform.stay_in_air = height), [3.0, 0.0, 0.0]);
        sim.run(1.5, idle().jumping(true));
        sim
    };
    near_point(jump(3.0).position_on(0), [3.0, 0.1 + SKIN, 0.0], 1e-6);
    // 0.8 m is passed after 0.2 s.
    near(jump(0.8).trace.first_where(|s| s.base().is_none()).time, 0.2, 1.01 / 60.0);
}

#[test]
fn world_velocity_is_continuous_on_landing_and_between_decks() {
    let slippery = tuned(|c| c.walk.braking = 0.0);
    let decks =
        [moving(deck(4.0), [0.0, 0.0, 0.5], 0.0), moving(deck(4.0).at([4.0, -0.1, 0.0]), [0.0, 0.0, -0.5], 0.0)];
    let mut sim = Sim::new(decks, slippery, surefoot::Spawn::at([0.0, 0.2, 0.0]).with_velocity([3.0, 0.0, 0.0]));
    let run = sim.run(1.5, idle());
    run.always(|s| (s.velocity().x - 3.0).abs() < 1e-9 && s.velocity().z.abs() < 1e-9 && s.position().z.abs() < 1e-9);
    assert_eq!((run.events("base-changed").len(), sim.hero.base()), (2, Some(BodyId(1))));
}

#[test]
fn hopping_on_a_deck_gains_no_speed() {
    for on_leave in [OnLeave::Add, OnLeave::AddUpward] {
        let config = tuned(|c| (c.platform.on_leave, c.air.acceleration) = (on_leave, 8.0));
        let mut sim = Sim::new([moving(deck(9.0), [5.0, 2.0, 0.0], 0.0)], config, [0.0; 3]);
        for tick in 0..1200 {
            sim.step(idle().jumping(tick % 2 == 0));
        }
        sim.trace.always(|s| (s.position().x - 5.0 * s.time).abs() < 1e-6);
        near(sim.trace.most(|s| s.position().y - 2.0 * s.time), 1.25 + SKIN, 1e-3);
    }
}

#[test]
fn a_hop_from_fixed_ground_does_not_keep_the_lifts_rise() {
    let bodies = [moving(deck(1.0), [0.0, 3.0, 0.0], 0.0), floor().at([202.0, -0.5, 0.0])];
    let mut sim = Sim::new(bodies, plain(), [0.0; 3]);
    sim.step(east());
    for tick in 0..200 {
        sim.step(east().jumping(tick % 2 == 0));
    }
    near(sim.trace[120..].most(|s| s.position().y), 1.25 + SKIN, 1e-3);
}

#[test]
fn a_cut_or_a_wrap_carries_nobody() {
    let (start, end) = (Key::new(0.0, [0.0, -0.1, 0.0]), Key::new(5.0, [10.0, -0.1, 0.0]));
    let cut = keyed(deck(2.0), [start, end, Key::new(5.01, [0.0, -0.1, 0.0]).cut()], Repeat::Once);
    for body in [cut, keyed(deck(2.0), [start, end], Repeat::Loop)] {
        let mut sim = Sim::new([body], plain(), [0.0; 3]);
        sim.run(6.0, idle())
            .always(|s| (s.position().x - 2.0 * s.time).abs() < 1e-6 && (s.velocity().x - 2.0).abs() < 1e-6);
        assert!(!sim.hero.is_grounded());
    }
}

#[test]
fn a_base_that_is_removed_teleported_or_replaced_by_another_gives_only_its_real_velocity() {
    let changes: [fn(&mut Sim); 3] = [
        |sim| sim.world.remove(0).unwrap(),
        |sim| sim.world.teleport(0, Pose::at([90.0, 0.0, 0.0])).unwrap(),
        |sim| {
            sim.world.remove(0).unwrap();
            sim.world.insert(0, moving(deck(2.0).at([0.0, 50.0, 0.0]), [0.0, 0.0, 9.0], 0.0)).unwrap();
        },
    ];
    for change in changes {
        let mut sim = Sim::new([moving(deck(4.0), [2.0, 0.0, 0.0], 0.0)], plain(), [0.0; 3]);
        sim.run(1.0, idle());
        change(&mut sim);
        sim.run(1.0, idle());
        near_point(sim.hero.position(), [4.0, SKIN - 5.0, 0.0], 1e-6);
    }
}

#[test]
fn a_base_that_is_rescaled_or_made_again_in_place_keeps_its_rider() {
    let original = moving(deck(4.0), [2.0, 0.0, 0.0], 0.0);
    let mut sim = Sim::new([original.clone()], tuned(|c| c.walk.braking = 1.0), [0.0; 3]);
    sim.run(1.0, idle());
    sim.world.replace(0, original.clone().with_shape(original.shape().scaled([2.0; 3]).unwrap())).unwrap();
    sim.run(1.0, idle());
    near(sim.hero.position().y, 0.1 + SKIN, 1e-9);
    sim.world.remove(0).unwrap();
    sim.world.insert(0, original).unwrap();
    sim.run(1.0, idle());
    sim.trace
        .always(|s| s.is_grounded() && (s.position().x - 2.0 * s.time).abs() < 1e-9 && s.velocity().y.abs() < 1e-9);
}

#[test]
fn a_teleport_to_the_pose_just_set_still_carries_nobody() {
    let mut sim = Sim::new([deck(4.0)], plain(), [0.0; 3]);
    sim.step(idle());
    sim.world.set_pose(0, [9.0, -0.1, 0.0]).unwrap();
    sim.world.teleport(0, [9.0, -0.1, 0.0]).unwrap();
    assert_eq!(sim.step(idle()).position().x, 0.0);
}

#[test]
fn a_shifted_state_takes_its_moves_targets_along() {
    let mut sim = Sim::new([floor()], plain(), [0.0; 3]);
    sim.hero.add_move(surefoot::LayeredMove::to_point([2.0, 0.0, 0.0], 0.5)).unwrap();
    sim.hero.shift(Pose::IDENTITY, Pose::at([100.0, 0.0, 0.0])).unwrap();
    sim.run(0.5, idle());
    near(sim.hero.position().x, 102.0, 1e-4);
}
