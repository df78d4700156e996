//! Being carried.

use surefoot::config::Carry;
use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Key, Layers, Path, Pose, Repeat, Shape, math};

use crate::support::*;

pub fn layer(number: u32) -> Layers {
    Layers::from_numbers([number]).unwrap()
}

pub fn keyed(body: Body, keys: impl IntoIterator<Item = Key>, repeat: Repeat) -> Body {
    body.along(Path::keys(keys, repeat).unwrap())
}

pub fn seesaw(degrees: f64) -> Body {
    let key = |(time, share): (f64, f64)| Key::new(time, [0.0, -0.1, 0.0]).rotated([0.0, 0.0, share * degrees]);
    keyed(deck(10.0), [(0.0, 0.0), (1.0, 1.0), (3.0, -1.0), (4.0, 0.0)].map(key), Repeat::Loop)
}

#[test]
fn the_reference_deck_carries_with_no_slip_and_no_lag() {
    for carry in [Carry::Pose, Carry::Velocity] {
        let mut sim =
            Sim::new([moving(deck(2.0), [1.95, 0.0, 0.0], 0.0)], tuned(|c| c.platform.carry = carry), [0.0; 3]);
        near(sim.hero.velocity().x, 1.95, 1e-6);
        sim.run(10.0, idle()).always(|s| {
            (s.position().x - 1.95 * s.time).abs() < 1e-9
                && (s.velocity().x - 1.95).abs() < 1e-9
                && s.base() == Some(BodyId(0))
        });
    }
}

#[test]
fn without_riding_the_deck_slides_away() {
    let mut sim = Sim::new([moving(deck(2.0), [1.95, 0.0, 0.0], 0.0)], tuned(|c| c.platform.ride = false), [0.0; 3]);
    let run = sim.run(1.0, idle());
    run.always(|s| s.position().x.abs() < 1e-9 && s.base().is_none());
    near(run.first_where(|s| s.position().y < SKIN - 1e-6).time, 1.0 / 1.95, 1.0 / 60.0);
}

#[test]
fn a_turntable_never_slips_and_turns_the_facing_unless_told_not_to() {
    for (carry, turn) in [(Carry::Pose, true), (Carry::Pose, false), (Carry::Velocity, true)] {
        let config = tuned(|c| (c.platform.carry, c.platform.turn) = (carry, turn));
        let table = Body::new(Shape::cylinder(2.0, 0.2).unwrap()).at([0.0, -0.1, 0.0]);
        let mut sim = Sim::new([moving(table, [0.0; 3], 90.0)], config, [0.6, 0.0, 0.0]);
        sim.run(401.0, idle());
        near_point(sim.hero.position(), [0.0, SKIN, -0.6], 1e-8);
        near(sim.hero.yaw(), if turn { 90.0 } else { 0.0 }, 1e-6);
    }
}

#[test]
fn own_velocity_turns_with_the_pose_but_not_with_the_velocity_carry() {
    for (carry, expected) in [(Carry::Pose, [0.0, 0.0, -1.0]), (Carry::Velocity, [1.0, 0.0, 0.0])] {
        let config = tuned(|c| (c.platform.carry, c.walk.braking) = (carry, 0.0));
        let mut sim = Sim::new([moving(deck(20.0), [0.0; 3], 90.0)], config, [0.0; 3]);
        sim.hero.add_impulse([1.0, 0.0, 0.0]).unwrap();
        sim.run(1.0, idle());
        near_point(sim.hero.relative_velocity(), expected, 1e-9);
    }
}

#[test]
fn a_lift_may_reverse_at_once_or_drop_faster_than_gravity() {
    let lift = keyed(deck(4.0), [Key::new(0.0, [0.0, -0.1, 0.0]), Key::new(0.5, [0.0, 29.9, 0.0])], Repeat::PingPong);
    let mut sim = Sim::new([lift], plain(), [0.0; 3]);
    let height = |time: f64| 60.0 * (0.5 - (time % 1.0 - 0.5).abs());
    sim.run(5.0, idle()).always(|s| s.is_grounded() && (s.position().y - SKIN - height(s.time)).abs() < 1e-6);
}

#[test]
fn a_fast_trains_own_walls_are_as_if_at_rest() {
    let end = moving(cuboid([0.1, 3.0, 4.0], [-5.05, 1.5, 0.0]), [300.0, 0.0, 0.0], 0.0);
    let mut sim = Sim::new([moving(deck(40.0), [300.0, 0.0, 0.0], 0.0), end], plain(), [0.0; 3]);
    sim.run(1.0, toward(180.0));
    near(sim.position_on(0).x, -4.0, 1e-6);
    sim.run(2.0, toward(180.0).jumping(true));
    near(sim.position_on(0).x, -5.0 + RADIUS + SKIN, 1e-6);
    assert!(sim.trace.events("cut-short").is_empty() && sim.hero.is_grounded());
}

#[test]
fn a_tilting_base_keeps_the_capsule_upright_over_the_same_point() {
    let mut sim = Sim::new([seesaw(20.0)], plain(), [2.0, 0.0, 0.0]);
    sim.run(21.0, idle()).always(|s| s.is_grounded() && s.up() == DVec3::Y);
    let below = Pose::new([0.0, -0.1, 0.0], math::turn(DVec3::Z, 20.0)).point_to_world(DVec3::new(2.0, 0.1, 0.0));
    near_point(sim.hero.position(), below + DVec3::Y * ((RADIUS + SKIN) / math::sin_cos(20.0).1 - RADIUS), 1e-5);
}

#[test]
fn up_can_follow_a_ship_that_rolls_and_rights_itself_ashore() {
    let mut sim = Sim::new([seesaw(70.0)], tuned(|c| c.platform.follow_up = true), [2.0, 0.0, 0.0]);
    sim.run(1.0, idle()).always(|s| s.is_grounded());
    near_point(sim.hero.up(), math::turn(DVec3::Z, 70.0) * DVec3::Y, 1e-6);
    near_point(sim.position_on(0), [2.0, 0.1 + SKIN, 0.0], 1e-6);
    sim.run(0.75, idle());
    sim.world.remove(0).unwrap();
    sim.world.insert(1, floor().at([0.0, -1.0, 0.0])).unwrap();
    sim.run(2.0, idle());
    near_point(sim.hero.up(), DVec3::Y, 1e-7);
}

#[test]
fn a_belt_carries_along_its_slope_and_a_spinning_surface_round() {
    let mut sim = Sim::new([ramp(20.0, 0.0, 20.0).with_surface_velocity([2.0, 0.0, 0.0])], plain(), on_ramp(20.0, 2.0));
    sim.run(3.0, idle());
    near_point(sim.hero.position(), on_ramp(20.0, 2.0 + 6.0 * math::sin_cos(20.0).1), 1e-6);
    let mut sim = Sim::new([deck(9.0).with_surface_spin([0.0, 45.0, 0.0])], plain(), [3.0, 0.0, 0.0]);
    sim.run(2.0, idle());
    near_point(sim.hero.position(), [0.0, SKIN, -3.0], 1e-6);
    near(sim.hero.yaw(), 90.0, 1e-6);
}

#[test]
fn floor_layers_choose_what_carries() {
    for (layers, travel) in [(layer(2), 2.0), (layer(1) | layer(3), 0.0)] {
        let body = moving(deck(20.0), [2.0, 0.0, 0.0], 0.0).with_layers(layer(2));
        let mut sim = Sim::new([body], tuned(|c| c.platform.floor_layers = layers), [0.0; 3]);
        sim.run(1.0, idle());
        near(sim.hero.position().x, travel, 1e-9);
    }
}

#[test]
fn wall_layers_let_a_wall_carry() {
    for (layers, travel) in [(layer(1), 2.0 * 59.0 / 60.0), (Layers::NONE, 0.0)] {
        let wall = moving(cuboid([1.0, 40.0, 40.0], [0.804, 0.0, 0.0]), [0.0, 0.0, 2.0], 0.0);
        let mut sim =
            Sim::new([wall], tuned(|c| (c.platform.wall_layers, c.air.acceleration) = (layers, 5.0)), [0.0; 3]);
        sim.run(1.0, east());
        near(sim.hero.position().z, travel, 2.1 / 60.0);
    }
}

#[test]
fn a_posed_platform_carries_and_pushes_with_the_same_bits_as_a_scripted_one() {
    let scripted = [
        moving(deck(30.0), [1.0, 0.5, 0.0], 20.0),
        moving(cuboid([1.0, 20.0, 9.0], [-2.0, 5.0, 0.0]), [3.0, 0.0, 0.0], 0.0),
    ];
    let still = scripted.clone().map(|body| Body::new(body.shape().clone()).with_pose(body.pose_at(0.0)));
    let (mut by_path, mut by_pose) =
        (Sim::new(scripted.clone(), plain(), [0.0; 3]), Sim::new(still, plain(), [0.0; 3]));
    for tick in 1..=180 {
        for (id, body) in (0..).zip(&scripted) {
            by_pose.world.set_pose(id, body.pose_at(surefoot::Tick::at_rate(tick, 60.0).time())).unwrap();
        }
        let input = idle().jumping(tick > 90);
        assert_eq!(by_pose.step(input).state, by_path.step(input).state);
    }
    assert!(by_pose.hero.position().x > 7.0);
}

#[test]
fn platforms_ride_on_platforms() {
    let cart = moving(deck(2.0).at([2.0, 0.6, 0.0]), [1.0, 0.0, 0.0], 0.0).child_of(0);
    let mut sim = Sim::new([moving(deck(20.0), [0.0, 1.0, 0.0], 45.0), cart], plain(), [2.0, 0.6, 0.0]);
    sim.run(2.0, idle()).always(|s| s.base() == Some(BodyId(1)));
    near_point(sim.hero.position(), [0.0, 2.6 + SKIN, -4.0], 1e-6);
}

#[test]
fn a_parent_set_by_the_game_carries_in_the_air() {
    let mut sim = Sim::new([moving(deck(20.0), [0.0; 3], 60.0)], plain(), [3.0, 0.0, 0.0]);
    sim.hero.set_parent(Some(BodyId(0)));
    sim.run(2.0, idle().jumping(true)).always(|s| s.base() == Some(BodyId(0)));
    near_point(sim.position_on(0), [3.0, 0.1 + SKIN, 0.0], 1e-6);
}

#[test]
fn a_rider_is_scraped_off_by_a_wall_and_inherits_nothing_from_it() {
    let bodies = [moving(deck(12.0), [6.0, 0.0, 0.0], 0.0), cuboid([0.05, 9.0, 20.0], [3.025, 4.7, 0.0])];
    let mut sim = Sim::new(bodies, plain(), [0.0; 3]);
    let run = sim.run(1.7, idle());
    near(run.most(|s| s.position().x), 3.0 - RADIUS - SKIN, 1e-6);
    near(run.first_where(|s| !s.is_grounded()).velocity().x, 0.0, 1e-9);
}

#[test]
fn a_belt_or_a_deck_set_flush_into_the_floor_carries() {
    let strip = cuboid([4.0, 0.2, 40.0], [0.0, -0.1, 0.0]);
    for body in [strip.clone().with_surface_velocity([0.0, 0.0, 3.0]), moving(strip, [0.0, 0.0, 3.0], 0.0)] {
        let mut sim = Sim::new([floor(), body], plain(), [-4.0, 0.0, 0.0]);
        assert_eq!(sim.run(2.0, east()).events("base-changed").len(), 2);
        near(sim.hero.position().z, 3.0, 0.051);
    }
}
