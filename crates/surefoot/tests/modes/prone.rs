use surefoot::{Body, Input, math};

use crate::stage::*;
use crate::support::*;

fn crouch() -> Input {
    idle().crouching(true)
}

fn upright(setting: Setting, bodies: impl IntoIterator<Item = Body>) -> Stage {
    setting.stage(bodies, tuned(|config| config.prone.enabled = true), [0.0; 3])
}

fn lying(setting: Setting, bodies: impl IntoIterator<Item = Body>) -> Stage {
    let mut stage = upright(setting, bodies);
    stage.until_mode(crouch(), "prone");
    stage
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        setting.stage([floor()], plain(), [0.0; 3]).run(1.0, crouch()).always(|sample| sample.height() == 1.0);
    });
}

#[test]
fn holding_crouch_lies_down_and_it_crawls() {
    everywhere(|setting| {
        let mut stage = upright(setting, [floor()]);
        near(stage.until_mode(crouch(), "prone"), 0.4 + setting.dt(), 1e-9);
        stage.run(2.0, east()).always(|sample| sample.mode_name() == "prone" && sample.height() == 0.6);
        near_point(stage.at(), [2.4, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn short_presses_do_not_add_up() {
    everywhere(|setting| {
        let mut stage = upright(setting, [floor()]);
        for _ in 0..4 {
            stage.run(0.3, crouch());
            stage.step(idle());
        }
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn jump_stands_without_jumping_and_crouch_kneels() {
    everywhere(|setting| {
        for (press, height) in [(idle().jumping(true), 1.8), (crouch(), 1.0)] {
            let mut stage = lying(setting, [floor()]);
            stage.configure(|config| config.crouch_toggle = true);
            stage.step(idle());
            stage.run(1.0, press).always(|sample| sample.mode_name() == "walking" && sample.height() == height);
        }
    });
}

#[test]
fn a_dive_from_a_slide_adds_its_impulse_and_brakes() {
    everywhere(|setting| {
        let mut stage = upright(setting, [floor()]);
        stage.step(east());
        stage.run(0.4, crouch().sliding(true)).always(|sample| sample.mode_name() == "sliding");
        let (from, speed) = (stage.at().x, 9.0 * math::exp(-1.3 * 0.4) + 3.0);
        stage.run(0.2, crouch().sliding(true)).always(|sample| sample.mode_name() == "prone");
        near(stage.velocity().x, speed - 25.0 * 0.2, 1e-3);
        near(stage.at().x - from, speed * 0.2 - 12.5 * 0.04, 1e-3);
    });
}

#[test]
fn a_crawlway_keeps_it_down_and_a_wall_stops_it() {
    everywhere(|setting| {
        let mut stage = lying(setting, [floor(), roof(1.0, 4.0, 0.7), wall_at(3.0, 3.0)]);
        stage.run(3.0, east());
        stage.run(0.2, idle().jumping(true));
        stage.run(0.2, crouch());
        assert_eq!(stage.modes(), ["walking", "prone"]);
        near_point(stage.at(), [short_of(3.0), SKIN, 0.0], 1e-3);
    });
}

#[test]
fn it_falls_off_a_ledge() {
    everywhere(|setting| {
        let mut stage = lying(setting, [floor_until(1.0)]);
        stage.until_mode(east(), "falling");
        near(stage.at().x, 1.0 + RADIUS, 0.1);
    });
}

#[test]
fn an_impulse_throws_it() {
    everywhere(|setting| {
        let mut stage = lying(setting, [floor()]);
        stage.hero.add_impulse([0.0, 4.0, 0.0]).unwrap();
        near(stage.run(1.0, idle()).most(|sample| sample.position().y), 0.8 + SKIN, 1e-6);
    });
}

#[test]
fn it_lies_down_again_after_a_bump_in_a_crawlway() {
    everywhere(|setting| {
        let mut stage = lying(setting, [floor(), roof(1.0, 4.0, 0.8)]);
        stage.run(2.0, east());
        stage.hero.add_impulse([0.0, 1.0, 0.0]).unwrap();
        stage.run(0.5, idle());
        assert_eq!(stage.modes(), ["walking", "prone", "falling", "prone"]);
    });
}

#[test]
fn switching_it_off_stands_the_character_up() {
    at_each_rate(|setting| {
        let mut stage = lying(setting, [floor()]);
        stage.configure(|config| config.prone.enabled = false);
        assert_eq!(stage.step(idle()).height(), 1.8);
    });
}
