use surefoot::{Input, LayeredMove};

use crate::stage::*;
use crate::support::*;

/// An animation that moves at this velocity in the character's axes.
fn animated(setting: Setting, velocity: [f64; 3]) -> Input {
    idle().with_root_motion(velocity.map(|speed| speed * setting.dt()))
}

#[test]
fn it_moves_in_the_characters_axes_in_place_of_the_input() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0; 3]);
        stage.run(1.0, animated(setting, [1.0, 0.0, -3.0]).moving([-1.0, 0.0, 0.0]));
        near_point(stage.at(), [3.0, SKIN, 1.0], 1e-3);
        near_point(stage.velocity(), [3.0, 0.0, 1.0], 1e-3);
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn it_takes_steps_and_stops_at_walls() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor(), wall_at(1.0, 0.3), wall_at(3.0, 3.0)], plain(), [0.0; 3]);
        stage.run(2.0, animated(setting, [0.0, 0.0, -3.0]));
        near_point(stage.at(), [short_of(3.0), 0.3 + SKIN, 0.0], 1e-3);
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn with_no_vertical_part_it_falls_and_lands() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0, 5.0, 0.0]);
        stage.run(0.5, animated(setting, [0.0, 0.0, -2.0]));
        near_point(stage.at(), [1.0, 3.75, 0.0], 1e-3);
        stage.run(1.0, animated(setting, [0.0, 0.0, -2.0]));
        near_point(stage.at(), [3.0, SKIN, 0.0], 1e-3);
        assert_eq!(stage.modes(), ["falling", "walking"]);
    });
}

#[test]
fn its_fall_keeps_to_the_fastest_fall() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor()], tuned(|config| config.air.max_fall_speed = 3.0), [0.0, 50.0, 0.0]);
        stage.run(1.0, animated(setting, [0.0; 3]));
        near(stage.velocity().y, -3.0, 1e-9);
    });
}

#[test]
fn a_vertical_part_replaces_gravity() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0; 3]);
        stage.run(1.0, animated(setting, [0.0, 2.0, 0.0]));
        near_point(stage.at(), [0.0, 2.0 + SKIN, 0.0], 1e-3);
        assert_eq!(stage.modes(), ["falling"]);
    });
}

#[test]
fn it_outranks_every_override_and_additive_moves_add_to_it() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0; 3]);
        stage.hero.add_move(LayeredMove::constant([-9.0, 0.0, 0.0], 0.5).with_priority(i8::MAX)).unwrap();
        stage.hero.add_move(LayeredMove::constant([0.0, 0.0, 2.0], 0.5).additive()).unwrap();
        stage.run(1.0, animated(setting, [0.0, 0.0, -3.0]));
        near_point(stage.at(), [3.0, SKIN, 1.0], 1e-3);
        assert_eq!(stage.hero.moves().count(), 0);
    });
}

#[test]
fn a_repeated_input_does_not_play_it_again() {
    at_each_rate(|setting| {
        let (mut stage, input) =
            (setting.stage([floor()], plain(), [0.0; 3]), idle().with_root_motion([0.0, 0.0, -0.25]));
        stage.step(input);
        stage.run(0.5, input.repeated());
        near(stage.at().x, 0.25, 1e-6);
    });
}
