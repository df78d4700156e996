//! Walking and falling, as modes.

use surefoot::Event;

use crate::stage::*;
use crate::support::*;

#[test]
fn walking_starts_on_ground_and_covers_its_speed() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], plain(), [2.0, 0.0, 0.0]);
        stage.run(2.0, east());
        assert_eq!(stage.modes(), ["walking"]);
        near_point(stage.at(), [10.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn walking_is_stopped_by_a_wall() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor(), wall_at(3.0, 3.0)], plain(), [0.0; 3]);
        stage.run(2.0, east());
        assert_eq!(stage.modes(), ["walking"]);
        near_point(stage.at(), [short_of(3.0), SKIN, 0.0], 1e-3);
        near(stage.velocity().length(), 0.0, 1e-3);
    });
}

#[test]
fn walking_ends_at_a_ledge() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor_until(2.0)], plain(), [0.0; 3]);
        stage.until_mode(east(), "falling");
        assert!((2.0..2.0 + RADIUS + 4.0 * setting.dt()).contains(&stage.at().x), "{}", stage.at());
    });
}

#[test]
fn a_jump_falls_for_twice_its_speed_over_gravity_and_walks_again() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0; 3]);
        near(stage.until_mode(idle().jumping(true), "walking"), 1.0, setting.dt() + 1e-9);
        near(stage.trace.most(|sample| sample.position().y), 1.25 + SKIN, 1e-6);
        let changes = [Event::mode_changed("walking", "falling"), Event::mode_changed("falling", "walking")];
        assert_eq!(stage.trace.events("mode-changed"), changes);
        // At the platform's axis the ground goes in a straight line, as the jump does.
        near_point(stage.at(), [0.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn a_jump_from_a_turning_platform_follows_the_tangent() {
    on_the_platform(|setting| {
        let mut stage = setting.stage([floor()], plain(), [4.0, 0.0, 0.0]);
        stage.step(idle());
        stage.until_mode(idle().jumping(true), "walking");
        // A second along the tangent, at 4 m and 15° a second.
        let tangent = 4.0 * 15f64.to_radians();
        near(stage.at().length(), (16.0 + tangent * tangent).sqrt(), 0.01);
    });
}

#[test]
fn falling_is_stopped_by_a_ceiling_and_a_wall() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor(), roof(-20.0, 40.0, 2.3), wall_at(1.0, 3.0)], plain(), [0.0; 3]);
        stage.step(east());
        stage.until_mode(east().jumping(true), "walking");
        near(stage.trace.most(|sample| sample.position().y), 2.3 - 1.8 - SKIN, 0.006);
        near(stage.at().x, short_of(1.0), 0.02);
    });
}
