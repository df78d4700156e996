use surefoot::{Body, Button};

use crate::stage::*;
use crate::support::*;

/// At rest 2 m up. The platform is its parent, as a ship's hold would be.
fn hovering(setting: Setting, more: impl IntoIterator<Item = Body>, no_clip: bool) -> Stage {
    let config = tuned(|config| (config.fly.enabled, config.fly.no_clip) = (true, no_clip));
    let mut stage = setting.stage([floor()].into_iter().chain(more), config, [0.0, 2.0, 0.0]);
    stage.hero.set_parent(Some(0.into()));
    stage.run(0.1, hold(Button::FLY));
    stage.run(0.3, idle());
    assert_eq!(stage.modes(), ["flying"]);
    stage
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        assert_eq!(setting.stage([floor()], plain(), [0.0; 3]).step(hold(Button::FLY)).mode_name(), "walking");
    });
}

#[test]
fn it_follows_the_input_and_the_aim_and_brakes_to_a_hover() {
    everywhere(|setting| {
        for (input, travel) in [
            (east(), [8.0, 0.0, 0.0]),
            (east().sprinting(true), [20.0, 0.0, 0.0]),
            (idle().jumping(true), [0.0, 8.0, 0.0]),
            (east().aiming(30.0), [4.0 * 3f64.sqrt(), 4.0, 0.0]),
        ] {
            let mut stage = hovering(setting, [], false);
            let from = stage.at();
            // Braking gives back what speeding up lost.
            stage.run(1.0, input);
            stage.run(1.0, idle());
            near_point(stage.at() - from, travel, 0.015);
        }
    });
}

#[test]
fn another_press_ends_it() {
    everywhere(|setting| {
        let mut stage = hovering(setting, [], false);
        near(stage.until_mode(hold(Button::FLY), "walking"), 0.4f64.sqrt(), setting.dt());
        assert_eq!(stage.modes(), ["flying", "falling", "walking"]);
    });
}

#[test]
fn walls_and_floors_block_it() {
    everywhere(|setting| {
        let mut stage = hovering(setting, [wall_at(2.0, 10.0)], false);
        stage.run(2.0, east().crouching(true)).always(|sample| sample.mode_name() == "flying");
        near(stage.at().x, short_of(2.0), 1e-3);
        near(stage.at().y, SKIN, 1e-3);
    });
}

#[test]
fn with_no_parent_it_brakes_to_rest_in_the_world() {
    on_the_platform(|setting| {
        let mut stage = setting.stage([floor()], tuned(|config| config.fly.enabled = true), [8.0, 0.0, 0.0]);
        stage.step(idle());
        stage.run(0.2, hold(Button::FLY).jumping(true));
        stage.run(0.5, idle());
        assert_eq!((stage.hero.velocity().length(), stage.base()), (0.0, None));
    });
}

#[test]
fn no_clip_passes_through_and_ends_only_where_there_is_room() {
    everywhere(|setting| {
        let mut stage = hovering(setting, [wall_at(2.0, 10.0)], true);
        let from = stage.at();
        stage.run(0.5, east());
        stage.run(0.5, idle());
        stage.run(0.5, hold(Button::FLY));
        near_point(stage.at() - from, [4.0, 0.0, 0.0], 1e-3);
        stage.run(1.0, east());
        assert_eq!(stage.modes(), ["flying"]);
        assert!(stage.trace.events("crushed").is_empty());
        assert_eq!(stage.step(hold(Button::FLY)).mode_name(), "falling");
    });
}
