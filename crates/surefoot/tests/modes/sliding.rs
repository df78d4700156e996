//! The slide's default figures: 3.5 m/s, 5 m/s more, 50 m/s² down slopes and a drag of 1.3 a second.

use surefoot::config::SlideTrigger;
use surefoot::glam::DVec3;
use surefoot::{Body, Config, Input, math};

use crate::stage::*;
use crate::support::*;

fn slide() -> Input {
    idle().sliding(true)
}

/// It has run east for a tick, at 4 m/s, so a slide starts at 9 m/s.
fn runner(setting: Setting, bodies: impl IntoIterator<Item = Body>, feet: [f64; 3]) -> Stage {
    let mut stage = setting.stage(bodies, plain(), feet);
    stage.step(east());
    stage
}

fn hill(setting: Setting, degrees: f64) -> Stage {
    let far_below = cuboid([1.0; 3], [0.0, -500.0, 0.0]);
    runner(setting, [far_below, ramp(degrees, 0.0, 200.0)], on_ramp(degrees, 2.0))
}

#[test]
fn it_adds_its_impulse_and_decays_to_the_least_speed() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        let start = stage.at();
        stage.run(0.5, slide()).always(|sample| sample.mode_name() == "sliding" && sample.height() == 1.0);
        near(stage.velocity().x, 9.0 * math::exp(-0.65), 1e-3);
        let duration = 0.5 + stage.until_mode(slide(), "walking");
        near(duration - setting.dt() / 2.0, math::ln(9.0 / 3.5) / 1.3, setting.dt() / 2.0);
        near_point(stage.at() - start, [(9.0 - 3.5) / 1.3, 0.0, 0.0], 1e-3);
        assert_eq!(stage.hero.height(), 1.8);
    });
}

#[test]
fn the_rest_of_its_last_tick_is_walked() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        let start = stage.at().x;
        stage.run(1.0, east().sliding(true));
        near(stage.at().x - start, 5.5 / 1.3 + 4.0 * (1.0 - math::ln(9.0 / 3.5) / 1.3), 1e-3);
    });
}

#[test]
fn it_needs_the_least_speed_relative_to_the_base() {
    everywhere(|setting| {
        for (speed, mode) in [(3.49, "walking"), (3.51, "sliding")] {
            // On the platform, this far out, the ground itself does more than 5 m/s.
            let mut stage = setting.stage([floor()], tuned(|config| config.walk.speed = speed), [20.0, 0.0, 0.0]);
            stage.step(east());
            assert_eq!(stage.step(east().sliding(true)).mode_name(), mode);
        }
    });
}

#[test]
fn it_needs_ground_and_the_config() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.step(east().jumping(true));
        stage.run(0.5, slide()).always(|sample| sample.mode_name() == "falling");

        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.configure(|config| config.slide.enabled = false);
        assert_eq!(stage.step(east().sliding(true)).mode_name(), "walking");
    });
}

#[test]
fn downhill_it_reaches_the_terminal_speed() {
    everywhere(|setting| {
        let mut stage = hill(setting, -20.0);
        stage.run(6.0, slide()).always(|sample| sample.mode_name() == "sliding");
        let terminal = 50.0 * math::sin_cos(20.0).0 / 1.3;
        near(stage.velocity().length(), terminal, 0.01);
        let from = stage.at();
        stage.run(1.0, slide());
        near(stage.at().distance(from), terminal, 0.01);
    });
}

#[test]
fn uphill_it_ends_early() {
    everywhere(|setting| {
        let mut stage = hill(setting, 20.0);
        let from = stage.at();
        stage.until_mode(slide(), "walking");
        let terminal = 50.0 * math::sin_cos(20.0).0 / 1.3;
        let duration = math::ln((9.0 + terminal) / (3.5 + terminal)) / 1.3;
        near(stage.at().distance(from), 5.5 / 1.3 - terminal * duration, 0.002);
    });
}

#[test]
fn only_input_more_than_30_degrees_off_steers_and_it_adds_no_speed() {
    everywhere(|setting| {
        for (degrees, share) in [(0.0, 0.0), (29.0, 0.0), (180.0, 0.0), (90.0, 1.0), (-90.0, -1.0), (45.0, 0.68)] {
            let mut stage = runner(setting, [floor()], [0.0; 3]);
            stage.run(0.1, toward(degrees).sliding(true));
            let velocity = stage.velocity();
            near(velocity.length(), 9.0 * math::exp(-0.13), 1e-3);
            // It turns at 15 m/s² over its speed, and less as the input comes into line.
            let turn = share * 15.0 / 9.0 * (math::exp(0.13) - 1.0) / 1.3;
            near(math::atan2(velocity.z, velocity.x).to_radians(), turn, if share == 0.0 { 1e-4 } else { 0.008 });
        }
    });
}

#[test]
fn it_passes_under_a_roof_and_stands_only_after_it() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor(), roof(2.0, 6.0, 1.2)], [0.0; 3]);
        stage.until_mode(slide(), "walking");
        assert!(stage.at().x > 4.0 && stage.hero.height() == 1.0);
        stage.until(east(), |stage| stage.hero.height() == 1.8);
        near(stage.at().x, 8.0 + RADIUS + SKIN + 5.0 * setting.dt(), 1.1 * setting.dt());
    });
}

#[test]
fn the_body_leans_and_faces_its_travel_while_the_view_does_not_turn() {
    everywhere(|setting| {
        let mut stage = hill(setting, -20.0);
        stage.step(east().turning(90.0));
        stage.run(1.0, slide());
        let (sin, cos) = math::sin_cos(20.0);
        near_point(stage.local(stage.hero.body_up()), [sin, cos, 0.0], 1e-3);
        near_point(stage.local(stage.hero.body_forward()), [cos, -sin, 0.0], 1e-3);
        near_point(stage.local(stage.hero.forward()), DVec3::NEG_Z, 1e-6);
        assert_eq!(stage.hero.up(), DVec3::Y);

        assert_eq!(stage.step(idle()).mode_name(), "walking");
        stage.run(0.2, idle());
        assert_eq!(stage.hero.body_up(), DVec3::Y);
        near_point(stage.hero.body_forward(), stage.hero.forward(), 1e-9);
    });
}

#[test]
fn a_jump_keeps_its_momentum() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.run(0.2, slide());
        assert!(stage.step(slide().jumping(true)).has("jumped"));
        near_point(stage.velocity(), [9.0 * math::exp(-0.26), 5.0 - 10.0 * setting.dt(), 0.0], 1e-3);
        stage.run(0.5, idle()).always(|sample| sample.mode_name() == "falling");
        near(stage.velocity().with_y(0.0).length(), 9.0 * math::exp(-0.26), 1e-3);
    });
}

#[test]
fn a_wall_ahead_ends_it_on_the_same_tick() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor(), wall_at(2.0, 3.0)], [0.0; 3]);
        stage.until(slide(), |stage| stage.at().x > short_of(2.0) - 1e-4);
        assert_eq!(stage.mode(), "walking");
    });
}

#[test]
fn a_glancing_wall_deflects_it() {
    everywhere(|setting| {
        let wall = cuboid([40.0, 3.0, 0.2], [3.0, 1.5, 0.0]).rotated([0.0, 15.0, 0.0]);
        let mut stage = runner(setting, [floor(), wall], [0.0; 3]);
        stage.run(0.5, slide()).always(|sample| sample.mode_name() == "sliding");
        let (sin, cos) = math::sin_cos(15.0);
        near_point(stage.velocity(), DVec3::new(cos, 0.0, -sin) * (9.0 * math::exp(-0.65) * cos), 1e-3);
    });
}

#[test]
fn off_a_ledge_it_falls_with_its_speed_under_ordinary_gravity() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor_until(2.0)], [0.0; 3]);
        let time = stage.until_mode(slide(), "falling");
        let before = stage.hero.velocity();
        near(stage.velocity().x, 9.0 * math::exp(-1.3 * time), 0.02);
        stage.run(0.5, slide());
        near_point(stage.hero.velocity() - before, [0.0, -5.0, 0.0], 1e-6);
    });
}

#[test]
fn it_takes_steps_up_and_down() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor(), cuboid([1.5, 0.2, 10.0], [1.75, 0.1, 0.0])], [0.0; 3]);
        let start = stage.at().x;
        stage.until_mode(slide(), "walking");
        assert_eq!(stage.modes(), ["walking", "sliding", "walking"]);
        near(stage.trace.most(|sample| sample.position().y), 0.2 + SKIN, 1e-3);
        near_point(stage.at(), [start + 5.5 / 1.3, SKIN, 0.0], 0.05);
    });
}

#[test]
fn ice_lessens_its_drag() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor().with_grip(0.1)], [0.0; 3]);
        stage.run(1.0, slide());
        near(stage.velocity().x, 9.0 * math::exp(-0.13), 1e-3);
    });
}

#[test]
fn tapping_neither_stacks_impulses_nor_holds_the_top_speed() {
    everywhere(|setting| {
        let config = tuned(|config| (config.walk.acceleration, config.walk.braking) = (20.0, 20.0));
        let mut stage = setting.stage([floor()], config, [0.0; 3]);
        stage.run(0.5, east());
        let start = stage.at().x;
        for tap in 0..90 {
            stage.run(1.0 / 15.0, east().sliding(tap % 2 == 0));
        }
        near(
            stage.trace.most(|sample| sample.relative_velocity().length()),
            9.0 * math::exp(-1.3 * setting.dt()),
            1e-3,
        );
        let mean_speed = (stage.at().x - start) / 6.0;
        assert!(mean_speed < 5.5, "{mean_speed}");
    });
}

#[test]
fn the_impulse_comes_back_after_the_cooldown() {
    everywhere(|setting| {
        for (wait, speed) in [(0.9, 4.0), (1.0, 9.0)] {
            let mut stage = runner(setting, [floor()], [0.0; 3]);
            stage.run(0.1, slide());
            stage.run(wait, east());
            stage.step(slide());
            near(stage.velocity().x, speed * math::exp(-1.3 * setting.dt()), 1e-3);
        }
    });
}

#[test]
fn a_press_in_the_air_starts_it_on_the_tick_of_the_landing() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.run(0.3, east().jumping(true));
        stage.until(slide(), |stage| stage.hero.is_grounded());
        assert_eq!(stage.mode(), "sliding");
        near(stage.velocity().length(), 9.0, 9.0 * 1.3 * setting.dt() + 0.1);
    });
}

#[test]
fn it_stays_low_through_a_drop_and_goes_on_with_no_second_impulse() {
    everywhere(|setting| {
        for trigger in [SlideTrigger::Button, SlideTrigger::SecondCrouch] {
            let below = cuboid([400.0, 1.0, 400.0], [0.0, -1.5, 0.0]);
            let mut stage = runner(setting, [floor_until(2.0), below], [0.0; 3]);
            stage.configure(|config| (config.slide.cooldown, config.slide.trigger) = (0.0, trigger));
            let held = if trigger == SlideTrigger::Button { slide() } else { east() };
            for is_down in [true, false, true].into_iter().filter(|_| trigger == SlideTrigger::SecondCrouch) {
                stage.step(east().crouching(is_down));
            }
            stage.until_mode(held, "falling");
            let speed = stage.velocity().with_y(0.0).length();
            stage.until_mode(held, "sliding");
            // The platform turns under it meanwhile, but an impulse would add over 2 m/s.
            near(stage.velocity().length(), speed, 1.0);
            stage.trace[4..].always(|sample| sample.height() == 1.0);
        }
    });
}

#[test]
fn after_it_has_run_out_or_was_too_slow_another_needs_a_new_press() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.until_mode(slide(), "walking");
        stage.run(0.1, east().sliding(true).jumping(true));
        stage.run(2.0, east().sliding(true)).always(|sample| sample.mode_name() != "sliding");
        stage.run(0.1, idle());
        stage.run(0.5, east().sliding(true)).always(|sample| sample.mode_name() == "walking");
    });
}

#[test]
fn letting_go_in_the_air_ends_it() {
    everywhere(|setting| {
        let mut stage = runner(setting, [floor()], [0.0; 3]);
        stage.run(0.1, slide());
        stage.run(0.1, slide().jumping(true));
        stage.run(1.5, east()).always(|sample| sample.mode_name() != "sliding" && sample.height() == 1.8);
    });
}

fn by_crouch() -> Config {
    tuned(|config| config.slide.trigger = SlideTrigger::SecondCrouch)
}

#[test]
fn a_second_press_of_crouch_starts_it_and_a_third_ends_it() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], by_crouch(), [0.0; 3]);
        stage.step(east());
        for (mode, height) in [("walking", 1.0), ("sliding", 1.0), ("walking", 1.8)] {
            stage.step(east().crouching(true));
            stage.run(0.2, east()).always(|sample| (sample.mode_name(), sample.height()) == (mode, height));
        }
    });
}

#[test]
fn a_late_second_press_only_stands_up() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], by_crouch(), [0.0; 3]);
        stage.step(east());
        stage.step(east().crouching(true));
        stage.run(0.6, east());
        stage.step(east().crouching(true));
        assert_eq!((stage.mode(), stage.hero.height()), ("walking", 1.8));
    });
}
