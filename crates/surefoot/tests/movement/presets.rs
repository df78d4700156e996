//! Each preset against figures worked out from its engine's formulas.

use surefoot::glam::DVec3;
use surefoot::{Preset, Spawn, math};

use crate::support::*;

const INCH: f64 = 0.0254;

#[test]
fn starts_stops_and_jumps_match_the_formulas() {
    let figures = [
        (Preset::Unreal, 60.0, 6.0, 18, 0.156, 4.2 * 4.2 / 19.6),
        (Preset::Source, 1.0 / 0.015, 190.0 * INCH, 9, 32.89 * INCH, 160.0 * 160.0 / 1200.0 * INCH),
        (Preset::Quake, 125.0, 320.0 * INCH, 19, 42.84 * INCH, 270.0 * 270.0 / 1600.0 * INCH),
    ];
    for (preset, rate, speed, ticks, stop, apex) in figures {
        let mut sim = Sim::new([floor()], preset.config(), [0.0; 3]).at_rate(rate);
        assert_eq!(sim.run(1.0, east()).iter().position(|s| s.velocity().x > 0.9999 * speed), Some(ticks - 1));
        let from = sim.hero.position().x;
        sim.run(1.0, idle());
        near(sim.hero.position().x - from, stop, 5e-4);
        near(sim.run(1.0, idle().jumping(true)).most(|s| s.position().y), apex + SKIN, 5e-4);
    }
}

#[test]
fn unreal_friction_turns_velocity_toward_the_input() {
    let mut sim = Sim::new([floor()], Preset::Unreal.config(), Spawn::at([0.0; 3]).with_velocity([3.0, 0.0, 0.0]));
    let turned = 3.0 * 8.0 / 60.0;
    near_point(sim.step(toward(90.0)).velocity(), [3.0 - turned, 0.0, turned + 20.48 / 60.0], 1e-9);
}

#[test]
fn an_ideal_air_strafe_gains_what_the_formula_says() {
    // Each tick adds A (2L - A) to the squared speed, where A is the step and L the cap along the input.
    for (preset, dt, start, step, cap, expected) in
        [(Preset::Source, 0.015, 190.0, 28.5, 30.0, 354.79), (Preset::Quake, 0.008, 320.0, 2.56, 320.0, 515.35)]
    {
        let mut sim = Sim::new([], preset.config(), Spawn::at([0.0; 3]).with_velocity([start * INCH, 0.0, 0.0]))
            .at_rate(1.0 / dt);
        let level = |sim: &Sim| math::across(sim.hero.velocity(), DVec3::Y) / INCH;
        for _ in 0..100 {
            let (heading, speed) = level(&sim).normalize_and_length();
            let along = (cap - step) / speed;
            sim.step(idle().moving(heading * along + heading.cross(DVec3::Y) * (1.0 - along * along).sqrt()));
        }
        near(level(&sim).length(), expected, 0.2);
    }
}

#[test]
fn surfing_turns_speed_into_height() {
    let rise = |preset: Preset| {
        let mut sim = Sim::new(
            [ramp(50.0, 0.0, 90.0)],
            preset.config(),
            Spawn::at([0.0, 2.0, 0.0]).with_velocity([30.0, 0.0, 0.0]),
        );
        sim.run(0.1, idle()).most(|s| s.velocity().y)
    };
    // What is left along a 50° face is 30 cos 50°, and sin 50° of that is upward.
    near(rise(Preset::Source), 15.0 * math::sin_cos(100.0).0, 0.7);
    assert!(rise(Preset::Default) <= 0.0);
}

#[test]
fn each_preset_has_its_engines_platform_rules() {
    for &preset in Preset::ALL {
        let mut sim = Sim::new([moving(deck(20.0), [2.0, 0.0, 0.0], 45.0)], preset.config(), [3.0, 0.0, 0.0]);
        sim.run(2.0, idle());
        near_point(sim.position_on(0), [3.0, 0.1 + SKIN, 0.0], 1e-6);
        near(sim.hero.yaw(), if preset == Preset::Godot { 0.0 } else { 90.0 }, 1e-6);
        let expected = match preset {
            Preset::Quake => 0.0,
            Preset::Source => 2.0,
            _ => 2.0 - 3.0 * 45.0_f64.to_radians(),
        };
        near(sim.step(idle().jumping(true)).velocity().x, expected, 1e-3);
    }
}

#[test]
fn each_engine_crouches_in_the_air_in_its_own_way() {
    // The head comes down, the capsule shrinks about its centre, or the feet come up.
    for (preset, lift) in [(Preset::Quake, 0.0), (Preset::Unreal, (1.76 - 0.8) / 2.0), (Preset::Source, 36.0 * INCH)] {
        let [mut plain, mut crouching] = [(); 2].map(|()| Sim::new([floor()], preset.config(), [0.0, 9.0, 0.0]));
        for (is_held, height, lift) in
            [(true, preset.config().crouch_height, lift), (false, preset.config().height, 0.0)]
        {
            plain.run(0.2, idle());
            crouching.run(0.2, idle().crouching(is_held));
            near(crouching.hero.position().y - plain.hero.position().y, lift, 1e-9);
            assert_eq!(crouching.hero.height(), height);
        }
    }
}

#[test]
fn godot_jumps_as_its_template_does_and_snaps_down_a_tenth_of_a_metre() {
    let mut sim = Sim::new([floor()], Preset::Godot.config(), [0.0; 3]);
    near(sim.run(1.0, idle().jumping(true)).most(|s| s.position().y), 4.5 * 4.5 / 19.6 + SKIN, 1e-3);
    for (drop, stays_grounded) in [(0.09, true), (0.3, false)] {
        let ledge = surefoot::Body::new(surefoot::Shape::cuboid([2.0, 2.0 * drop, 2.0]).unwrap());
        let mut sim = Sim::new([floor(), ledge], Preset::Godot.config(), [0.0, drop, 0.0]);
        assert_eq!(sim.run(1.0, east()).most(|s| f64::from(!s.is_grounded())) == 0.0, stays_grounded);
    }
}
