//! A wall whose face is at x = 0.31.

use surefoot::Body;

use crate::stage::*;
use crate::support::*;

fn sliding(setting: Setting, more: impl IntoIterator<Item = Body>) -> Stage {
    let bodies = [floor(), wall_at(0.31, 40.0)].into_iter().chain(more);
    let config = tuned(|config| (config.wall_slide.enabled, config.air.acceleration) = (true, 20.0));
    let mut stage = setting.stage(bodies, config, [0.0, 10.0, 0.0]);
    assert_eq!(stage.step(east()).mode_name(), "wall-sliding");
    stage
}

#[test]
fn it_gathers_its_speed_and_keeps_it_over_a_proud_panel_down_to_the_floor() {
    everywhere(|setting| {
        let mut stage = sliding(setting, [wall_at(0.305, 5.0)]);
        // The first 0.2 s cover 0.2 m.
        near(stage.until_mode(east(), "walking"), 0.2 + 9.8 / 2.0, 0.01 + 2.0 * setting.dt());
        assert_eq!(stage.modes(), ["wall-sliding", "walking"]);
    });
}

#[test]
fn it_caps_a_fast_fall_and_lets_go_after_the_coyote_time() {
    everywhere(|setting| {
        let mut stage = sliding(setting, []);
        stage.hero.add_impulse([0.0, -20.0, 0.0]).unwrap();
        stage.step(east());
        near(stage.velocity().y, -2.0, 1e-9);
        near(stage.until_mode(idle(), "falling"), 0.1 + setting.dt(), 1e-9);
    });
}

#[test]
fn a_jump_pushes_off_and_climbs_a_chimney_but_not_one_wall() {
    at_each_rate(|setting| {
        let (mut lone, mut chimney) = (sliding(setting, []), sliding(setting, [wall_at(-8.3, 40.0)]));
        for jump in 0..4 {
            lone.step(east().jumping(true));
            near(lone.velocity().x, -4.0 + 20.0 * setting.dt(), 1e-6);
            lone.until_mode(east(), "wall-sliding");
            let across = toward(if jump % 2 == 0 { 180.0 } else { 0.0 });
            chimney.step(across.jumping(true));
            chimney.until_mode(across, "wall-sliding");
        }
        assert!(lone.trace.most(|sample| sample.position().y) < 10.0 + 1.25 + 0.01);
        near(chimney.at().y, 10.0 + 4.0 * 1.25, 0.15);
    });
}

#[test]
fn in_a_corner_it_holds_the_wall_that_is_pushed() {
    at_each_rate(|setting| {
        let mut stage = sliding(setting, [cuboid([9.0, 40.0, 1.0], [0.0, 20.0, 0.5 + RADIUS + SKIN])]);
        for (degrees, wall) in [(20.0, 1), (70.0, 2), (0.0, 1)] {
            let held =
                |sample: &Sample| sample.mode_name() == "wall-sliding" && sample.base() == Some(surefoot::BodyId(wall));
            stage.run(0.5, toward(degrees)).always(held);
        }
    });
}

#[test]
fn crouching_between_slides_gains_no_height() {
    at_each_rate(|setting| {
        let mut stage = sliding(setting, []);
        stage.configure(|config| config.crouch_in_air = true);
        for _ in 0..8 {
            stage.run(0.15, idle().crouching(true));
            stage.run(0.15, east().crouching(true));
        }
        // One crouch lifts the feet, and after that they only fall.
        let heights: Vec<_> = stage.trace.iter().map(|sample| sample.position().y).collect();
        assert_eq!(heights.windows(2).filter(|pair| pair[1] > pair[0] + 0.01).count(), 1);
    });
}
