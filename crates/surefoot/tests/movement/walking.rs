//! Speed, jumping, crouching and facing on flat ground.

use surefoot::glam::DVec3;
use surefoot::{Button, ContactKind, Event, InputFrame, InputLatch, Spawn};

use crate::support::*;

fn on_floor(config: surefoot::Config) -> Sim {
    Sim::new([floor()], config, [0.0; 3])
}

#[test]
fn spawns_on_near_ground_without_landing() {
    let mut sim = Sim::new([floor()], plain(), [0.0, 0.015, 0.0]);
    assert!(sim.hero.is_grounded());
    near(sim.hero.position().y, SKIN, 1e-9);
    assert!(sim.run(0.5, idle()).events("landed").is_empty());
    assert!(!Sim::new([floor()], plain(), [0.0, 0.05, 0.0]).hero.is_grounded());
}

#[test]
fn speed_follows_the_stick_the_stance_and_the_scale() {
    let half = idle().moving([0.5, 0.0, 0.0]);
    let long = idle().moving([30.0, 0.0, 0.0]);
    for (input, speed) in [(long, 4.0), (half, 2.0), (east().sprinting(true), 8.0), (east().crouching(true), 2.0)] {
        let mut sim = on_floor(plain());
        sim.run(1.0, input);
        near(sim.hero.position().x, speed, 1e-3);
        sim.hero.set_speed_scale(0.5).unwrap();
        near(sim.step(input).velocity().x, speed / 2.0, 1e-3);
    }
}

#[test]
fn starts_and_stops_take_the_same_ground_at_any_rate() {
    for rate in [10.0, 60.0, 240.0] {
        let mut sim = on_floor(tuned(|c| (c.walk.acceleration, c.walk.braking) = (7.0, 9.0))).at_rate(rate);
        sim.run(1.0, east());
        near(sim.hero.position().x, 4.0 - 16.0 / 14.0, 1e-9);
        sim.run(1.0, idle());
        near(sim.hero.position().x, 4.0 - 16.0 / 14.0 + 16.0 / 18.0, 1e-9);
    }
}

#[test]
fn a_held_jump_is_one_parabola_at_any_rate() {
    for rate in [20.0, 60.0, 144.0] {
        let mut sim = on_floor(plain()).at_rate(rate);
        let jump = sim.run(3.0, idle().jumping(true));
        near(jump.most(|s| s.position().y), 1.25 + SKIN, 1e-9);
        assert_eq!([jump.events("jumped").len(), jump.events("left-ground").len()], [1, 1]);
        let [Event::Landed { speed, .. }] = jump.events("landed")[..] else { panic!("it lands once") };
        near(speed, 5.0, 0.02);
    }
}

#[test]
fn letting_go_cuts_a_jump_when_that_is_on() {
    let mut sim = on_floor(tuned(|c| c.jump.release_scale = 0.5));
    sim.run(0.1, idle().jumping(true));
    // 0.45 m in the first 0.1 s, then 2 m/s rather than 4.
    near(sim.run(1.0, idle()).most(|s| s.position().y), SKIN + 0.45 + 0.2, 1e-9);
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut sim = on_floor(tuned(|c| (c.jump.air_jumps, c.jump.buffer_time) = (1, 0.0)));
    for _ in 0..2 {
        for _ in 0..3 {
            sim.run(0.25, idle().jumping(true));
            sim.run(0.25, idle());
        }
        sim.run(1.0, idle());
    }
    assert_eq!(sim.trace.events("jumped").len(), 4);
    near(sim.trace.most(|s| s.position().y), 2.5 + SKIN, 1e-9);
}

#[test]
fn a_jump_works_just_after_a_ledge_and_no_later() {
    for (wait, jumps) in [(0.05, 1), (0.15, 0)] {
        let mut sim = Sim::new([deck(2.0)], plain(), [0.0; 3]);
        while sim.step(east()).is_grounded() {}
        sim.run(wait, east());
        assert_eq!(sim.run(0.5, east().jumping(true)).events("jumped").len(), jumps);
    }
}

#[test]
fn a_press_just_before_landing_is_kept() {
    // The fall takes 0.5 s.
    for (pressed_at, jumps) in [(0.45, 1), (0.3, 0)] {
        let mut sim = Sim::new([floor()], plain(), [0.0, 1.25, 0.0]);
        sim.run(pressed_at, idle());
        sim.step(idle().jumping(true));
        assert_eq!(sim.run(0.5, idle()).events("jumped").len(), jumps);
    }
}

#[test]
fn air_control_stops_at_the_top_speed_and_never_brakes() {
    let config = tuned(|c| c.air.acceleration = 5.0);
    let mut sim = Sim::new([], config.clone(), [0.0; 3]);
    sim.run(0.4, east());
    near(sim.hero.position().x, 0.5 * 5.0 * 0.16, 1e-9);
    sim.run(1.0, east());
    near(sim.hero.velocity().x, 4.0, 1e-9);
    let mut fast = Sim::new([], config, Spawn::at([0.0; 3]).with_velocity([9.0, 0.0, 0.0]));
    fast.run(0.5, east());
    fast.run(0.5, idle());
    near(fast.hero.position().x, 9.0, 1e-9);
}

#[test]
fn a_ceiling_ends_a_jump_and_is_reported() {
    let mut sim = Sim::new([floor(), cuboid([4.0, 1.0, 4.0], [0.0, 2.8, 0.0])], plain(), [0.0; 3]);
    let jump = sim.run(1.0, idle().jumping(true));
    let bump = jump.first_where(|s| s.outcome.contacts().iter().any(|contact| contact.kind == ContactKind::Ceiling));
    near(bump.position().y, 0.5 - SKIN, 1e-9);
    near(bump.velocity().y, 0.0, 1e-9);
}

#[test]
fn stands_up_only_where_there_is_room() {
    let mut sim = Sim::new([floor(), cuboid([2.0, 1.0, 4.0], [2.0, 1.7, 0.0])], plain(), [0.0; 3]);
    assert_eq!(sim.run(1.0, east().crouching(true)).events("crouched").len(), 1);
    sim.run(1.0, idle()).always(|s| s.height() == 1.0 && s.is_crouched());
    let standing = sim.run(1.0, east()).first_where(|s| s.has("stood"));
    assert!((3.3..3.4).contains(&standing.position().x) && standing.height() == 1.8);
}

#[test]
fn a_toggled_crouch_flips_on_each_press() {
    let mut sim = on_floor(tuned(|c| c.crouch_toggle = true));
    for height in [1.0, 1.8, 1.0] {
        sim.run(0.1, idle().crouching(true));
        sim.run(0.1, idle()).always(|s| s.height() == height);
    }
}

#[test]
fn crouching_in_the_air_is_an_option_that_tucks_the_legs() {
    for (is_on, height, feet) in [(false, 1.8, 1.25), (true, 1.0, 2.05)] {
        let mut sim = on_floor(tuned(|c| c.crouch_in_air = is_on));
        sim.run(0.25, idle().jumping(true));
        sim.run(0.25, idle().crouching(true));
        assert_eq!(sim.hero.height(), height);
        near(sim.hero.position().y, feet + SKIN, 1e-9);
    }
}

#[test]
fn facing_is_set_turned_or_led_by_the_movement() {
    let mut sim = on_floor(plain());
    near(sim.step(east()).yaw(), 0.0, 1e-9);
    near_point(sim.step(idle().facing(90.0)).forward(), DVec3::NEG_X, 1e-9);
    near(sim.step(idle().turning(45.0)).yaw(), 135.0, 1e-9);
    let ahead = idle().facing(-90.0).moving([0.0, 0.0, -1.0]).in_frame(InputFrame::Facing);
    near_point(sim.step(ahead).velocity(), [4.0, 0.0, 0.0], 1e-9);

    let mut sim = on_floor(tuned(|c| (c.facing.follows_movement, c.facing.turn_rate) = (true, 180.0)));
    sim.run(0.25, east());
    near(sim.hero.yaw(), -45.0, 1e-9);
    sim.run(1.0, east());
    near(sim.hero.yaw(), -90.0, 1e-9);
}

#[test]
fn an_impulse_lifts_and_gravity_can_be_scaled() {
    let mut sim = on_floor(plain());
    sim.hero.set_gravity_scale(0.5).unwrap();
    sim.hero.add_impulse([3.0, 5.0, 0.0]).unwrap();
    assert_eq!(sim.run(1.0, idle()).events("left-ground").len(), 1);
    near_point(sim.hero.position(), [3.0, 2.5 + SKIN, 0.0], 1e-9);
}

#[test]
fn a_teleport_settles_at_rest_and_is_not_smeared() {
    let mut sim = on_floor(plain());
    sim.run(0.2, east().jumping(true));
    sim.hero.teleport([50.0, -0.1, 0.0]).unwrap();
    let after = sim.step(idle());
    assert!(after.mode_name() == "walking" && !after.has("landed"));
    near_point(after.outcome.interpolate(0.0).position, [50.0, SKIN, 0.0], 1e-9);
    assert_eq!(after.velocity(), DVec3::ZERO);
}

#[test]
fn the_capsule_grows_only_where_it_fits() {
    let walls = [-1.0, 1.0].map(|side| cuboid([4.0, 9.0, 1.0], [0.0, 4.5, side * 0.9]));
    let mut sim = Sim::new(walls.into_iter().chain([floor()]), plain(), [0.0; 3]);
    sim.hero.set_capsule_scale(2.0, 2.0).unwrap();
    sim.run(0.5, idle()).always(|s| s.radius() < 0.4 && s.position().z.abs() < 1e-9);
    sim.run(1.0, east());
    assert_eq!((sim.hero.radius(), sim.hero.height()), (0.6, 3.6));
}

#[test]
fn up_can_point_anywhere_and_change_in_play() {
    let wall = cuboid([1.0, 100.0, 100.0], [-0.5, 0.0, 0.0]);
    let mut sim = Sim::new([wall], plain(), Spawn::at([0.0; 3]).with_up([2.0, 0.0, 0.0]));
    let climb = sim.run(2.0, idle().moving([0.0, 1.0, 0.0]).jumping(false));
    climb.always(|s| s.is_grounded());
    near_point(sim.hero.position(), [SKIN, 8.0, 0.0], 1e-9);

    let mut sim = Sim::new([floor(), cuboid([9.0, 1.0, 9.0], [0.0, 3.5, 0.0])], plain(), [0.0; 3]);
    sim.hero.set_up([0.0, -1.0, 0.0]).unwrap();
    sim.run(1.0, idle()).always(|s| s.capsule().bounds().min.y >= 0.0);
    assert!(sim.hero.is_grounded());
    near_point(sim.hero.position(), [0.0, 3.0 - SKIN, 0.0], 1e-9);
}

#[test]
fn the_motor_alone_is_a_move_and_slide() {
    let step = cuboid([2.0, 0.2, 9.0], [2.0, 0.1, 0.0]);
    let mut sim = Sim::new([floor(), step, cuboid([1.0, 4.0, 9.0], [3.0, 2.0, 0.0])], plain(), [0.0, 1.0, 0.0]);
    for _ in 0..120 {
        let tick = sim.advance();
        sim.hero.move_and_slide([2.0, -3.0, 1.0], &sim.world, tick).unwrap();
    }
    near_point(sim.hero.position(), [2.2 - SKIN, 0.2 + SKIN, 2.0], 1e-6);
    near_point(sim.hero.relative_velocity(), [0.0, 0.0, 1.0], 1e-9);
    let kinds: Vec<_> = sim.hero.outcome().contacts().iter().map(|contact| (contact.kind, contact.body.0)).collect();
    assert_eq!(kinds, [(ContactKind::Wall, 2), (ContactKind::Floor, 1)]);
}

#[test]
fn input_survives_being_read_and_set_again() {
    for degrees in 0..720 {
        let input = toward(f64::from(degrees) * 0.7).facing(f64::from(degrees) * 1.3).aiming(f64::from(degrees) / 9.0);
        assert_eq!(idle().moving(input.movement()).facing(input.yaw().unwrap()).aiming(input.pitch()), input);
    }
    let once = east().jumping(true).facing(10.0).turning(5.0).with_root_motion([0.0, 0.0, -0.1]);
    assert_eq!(once.repeated(), east().jumping(true));
}

#[test]
fn the_latch_keeps_every_tap_and_adds_up_turns() {
    let mut latch = InputLatch::default();
    let mut tick = |frames: &[bool]| {
        frames.iter().for_each(|&is_down| latch.record(idle().jumping(is_down).turning(22.5)));
        let input = latch.take();
        (input.is_held(Button::JUMP), input.turn())
    };
    assert_eq!(tick(&[true, false]), (true, 45.0));
    // A second tap straight after needs a tick with the button up, or it would be no press.
    assert_eq!([tick(&[true, false]), tick(&[]), tick(&[])], [(false, 45.0), (true, 0.0), (false, 0.0)]);
    assert_eq!([tick(&[true]).0, tick(&[false, true]).0, tick(&[true]).0], [true, false, true]);
}
