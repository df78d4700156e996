use surefoot::glam::DVec3;
use surefoot::{Body, Error, Event, Finish, LayeredMove, limits};

use crate::stage::*;
use crate::support::*;

fn with_moves(setting: Setting, more: impl IntoIterator<Item = Body>, moves: &[LayeredMove]) -> Stage {
    let mut stage = setting.stage([floor()].into_iter().chain(more), plain(), [0.0; 3]);
    moves.iter().for_each(|&layered| stage.hero.add_move(layered).unwrap());
    stage
}

fn eastward(speed: f64, duration: f64) -> LayeredMove {
    LayeredMove::constant([speed, 0.0, 0.0], duration)
}

#[test]
fn a_constant_override_replaces_the_input_for_exactly_its_time() {
    everywhere(|setting| {
        let mut stage = with_moves(setting, [], &[eastward(6.0, 0.31).with_tag(7)]);
        stage.run(1.0, toward(90.0));
        near_point(stage.at(), [6.0 * 0.31, SKIN, 4.0 * 0.69], 1e-3);
        assert_eq!(stage.trace.events("move-finished"), [Event::move_finished(7)]);
        assert_eq!(stage.modes(), ["walking"]);
    });
}

#[test]
fn the_highest_priority_moves_and_the_others_age() {
    everywhere(|setting| {
        let (urgent, long) = (LayeredMove::constant([0.0, 0.0, 5.0], 0.21).with_priority(1), eastward(2.0, 0.5));
        for moves in [[urgent, long], [long, urgent], [long, urgent.with_priority(0)]] {
            let mut stage = with_moves(setting, [], &moves);
            stage.run(1.0, idle());
            near_point(stage.at(), [2.0 * 0.29, SKIN, 5.0 * 0.21], 1e-3);
        }
    });
}

#[test]
fn additive_moves_add_up_and_never_enter_the_velocity() {
    everywhere(|setting| {
        let mut stage = with_moves(setting, [], &[eastward(2.0, 0.51).additive(), eastward(1.0, 0.8).additive()]);
        near(stage.run(1.0, east()).most(|sample| sample.relative_velocity().length()), 4.0, 1e-3);
        near_point(stage.at(), [4.0 + 1.02 + 0.8, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn an_additive_move_does_not_pile_up_in_the_air() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0, 20.0, 0.0]);
        stage.hero.add_move(LayeredMove::constant([3.0, 2.0, 0.0], 0.5).additive()).unwrap();
        stage.run(1.0, idle());
        near_point(stage.at(), [1.5, 20.0 + 1.0 - 5.0, 0.0], 1e-5);
        near_point(stage.velocity(), [0.0, -10.0, 0.0], 1e-9);
    });
}

#[test]
fn each_finish_leaves_its_velocity() {
    at_each_rate(|setting| {
        let set = Finish::Set(DVec3::new(0.0, 0.0, 1.5));
        // The character's own velocity is 1 m/s east, and the move's is 6.
        for (finish, after_override, after_additive) in [
            (Finish::Discard, [0.0; 3], [1.0, 0.0, 0.0]),
            (Finish::Keep, [6.0, 0.0, 0.0], [7.0, 0.0, 0.0]),
            (Finish::Clamp(2.5), [2.5, 0.0, 0.0], [2.5, 0.0, 0.0]),
            (set, [0.0, 0.0, 1.5], [0.0, 0.0, 1.5]),
        ] {
            let layered = eastward(6.0, 0.31).finishing(finish);
            for (layered, velocity) in [(layered, after_override), (layered.additive(), after_additive)] {
                let mut stage = setting.stage([floor()], tuned(|config| config.gravity = 0.0), [0.0, 5.0, 0.0]);
                stage.hero.set_velocity([1.0, 0.0, 0.0]).unwrap();
                stage.hero.add_move(layered).unwrap();
                stage.run(0.5, idle());
                near_point(stage.velocity(), velocity, 1e-6);
            }
        }
    });
}

#[test]
fn a_clamp_does_not_slow_a_fall_and_a_set_rise_leaves_the_ground() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor()], plain(), [0.0, 50.0, 0.0]);
        stage.hero.add_move(LayeredMove::constant([6.0, -9.0, 0.0], 0.2).finishing(Finish::Clamp(1.0))).unwrap();
        stage.run(0.2, idle());
        near_point(stage.velocity(), [1.0, -9.0, 0.0], 1e-4);

        let mut stage = with_moves(setting, [], &[eastward(1.0, 0.2).finishing(Finish::Set(DVec3::Y * 4.0))]);
        near(stage.run(1.0, idle()).most(|sample| sample.position().y), 0.8 + SKIN, 1e-4);
    });
}

#[test]
fn an_override_holds_off_gravity_unless_it_is_asked_for() {
    at_each_rate(|setting| {
        for (layered, height) in [(eastward(4.0, 0.5), 20.0), (eastward(4.0, 0.5).with_gravity(), 18.75)] {
            let mut stage = setting.stage([floor()], plain(), [0.0, 20.0, 0.0]);
            stage.hero.add_move(layered).unwrap();
            stage.run(0.5, idle());
            near_point(stage.at(), [2.0, height, 0.0], 1e-4);
            near_point(stage.velocity(), [0.0, (height - 20.0) * 4.0, 0.0], 1e-4);
        }
    });
}

#[test]
fn a_radial_move_pushes_away_or_pulls_in_without_overshooting() {
    at_each_rate(|setting| {
        let centre = [-3.0, 0.9 + SKIN, -4.0];
        for (speed, end) in [(5.0, [3.0, SKIN, 4.0]), (-20.0, [-3.0, SKIN, -4.0])] {
            let mut stage = with_moves(setting, [], &[LayeredMove::radial(centre, speed, 1.0)]);
            stage.run(1.0, idle());
            near_point(stage.at(), end, 1e-3);
        }
    });
}

#[test]
fn a_blast_from_the_floor_can_be_kept_to_the_ground() {
    everywhere(|setting| {
        let blast = LayeredMove::radial([-2.0, 0.0, 0.0], 5.0, 0.3).with_gravity();
        for layered in [blast, blast.additive()] {
            let mut stage = with_moves(setting, [], &[layered]);
            stage.run(0.5, idle());
            assert_eq!(stage.modes(), ["walking"]);
            near(stage.at().x, 1.4, 0.1);
        }
    });
}

#[test]
fn a_move_to_a_point_arrives_on_time_in_a_straight_line() {
    at_each_rate(|setting| {
        let mut stage = with_moves(setting, [], &[LayeredMove::to_point([4.0, 2.0 + SKIN, -2.0], 1.0)]);
        stage.run(0.5, east());
        near_point(stage.at(), [2.0, 1.0 + SKIN, -1.0], 1e-4);
        stage.run(0.5, east());
        near_point(stage.at(), [4.0, 2.0 + SKIN, -2.0], 1e-4);
    });
}

#[test]
fn a_move_to_a_point_on_a_moving_body_ends_at_rest_on_it() {
    at_each_rate(|setting| {
        for duration in [1.0, 0.91] {
            let raft = moving(cuboid([2.0, 0.2, 2.0], [6.0, -2.0, 0.0]), [0.0, 0.0, 8.0], 30.0);
            let mut config = plain();
            config.walk.braking = 10.0;
            let mut stage = setting.stage([deck(0.2), raft], config, [0.0; 3]);
            stage.step(idle().jumping(true));
            stage.run(0.5, idle());
            stage.hero.add_move(LayeredMove::to_point_on(1, [0.5, 0.1 + SKIN, 0.0], duration)).unwrap();
            stage.run(2.0, idle());
            near_point(stage.position_on(1), [0.5, 0.1 + SKIN, 0.0], 0.015);
        }
    });
}

#[test]
fn a_move_to_a_body_that_goes_ends_at_once() {
    at_each_rate(|setting| {
        let target = cuboid([1.0; 3], [10.0, 0.0, 0.0]);
        let mut stage = with_moves(setting, [target], &[LayeredMove::to_point_on(1, [-2.0, 0.0, 0.0], 2.0)]);
        stage.run(0.5, idle());
        stage.world.remove(1).unwrap();
        assert!(stage.step(idle()).has("move-finished"));
        stage.run(0.5, idle());
        near(stage.at().x, 2.0, 1e-3);
    });
}

#[test]
fn a_jump_arc_peaks_at_its_height_and_lands_at_its_end() {
    at_each_rate(|setting| {
        let mut stage = with_moves(setting, [wall_at(5.0, 1.0)], &[LayeredMove::jump_arc([6.0, 1.0, 0.0], 2.0, 1.0)]);
        stage.run(0.5, idle());
        near_point(stage.at(), [3.0, 2.5 + SKIN, 0.0], 1e-4);
        stage.run(1.0, idle());
        near_point(stage.at(), [6.0, 1.0 + SKIN, 0.0], 1e-3);
        assert_eq!(stage.modes(), ["falling", "walking"]);
    });
}

#[test]
fn a_jump_arc_keeps_the_platforms_velocity() {
    on_the_platform(|setting| {
        let mut stage = with_moves(setting, [], &[LayeredMove::jump_arc([0.0; 3], 2.0, 1.0)]);
        stage.run(1.5, idle());
        near_point(stage.at(), [0.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn every_kind_is_stopped_by_a_wall() {
    everywhere(|setting| {
        for layered in [
            eastward(60.0, 0.3),
            LayeredMove::radial([-5.0, 0.9, 0.0], 60.0, 0.3),
            LayeredMove::to_point([20.0, 0.0, 0.0], 0.3),
            LayeredMove::jump_arc([20.0, 0.0, 0.0], 1.0, 0.3),
        ] {
            for layered in [layered, layered.additive()] {
                let mut stage = with_moves(setting, [cuboid([0.02, 10.0, 40.0], [2.01, 5.0, 0.0])], &[layered]);
                stage.run(0.2, idle());
                near(stage.at().x, short_of(2.0), 0.002);
            }
        }
    });
}

#[test]
fn a_move_that_rises_less_than_the_ground_walks_up_it() {
    at_each_rate(|setting| {
        let layered = LayeredMove::constant([5.0, 0.5, 0.0], 1.0);
        for layered in [layered, layered.additive()] {
            let mut stage = setting.stage([floor(), ramp(20.0, 0.0, 20.0)], plain(), on_ramp(20.0, 1.0));
            stage.hero.add_move(layered).unwrap();
            stage.run(1.0, idle());
            near_point(stage.at(), on_ramp(20.0, 6.0), 1e-3);
            assert_eq!(stage.modes(), ["walking"]);
        }
    });
}

#[test]
fn one_too_many_is_refused_and_a_cancelled_one_frees_its_slot() {
    at_each_rate(|setting| {
        let moves: Vec<_> =
            (0..limits::LAYERED_MOVES as u8).map(|tag| eastward(1.0, 1.0).additive().with_tag(tag)).collect();
        let mut stage = with_moves(setting, [], &moves);
        let before = stage.hero.state();
        assert_eq!(stage.hero.add_move(eastward(9.0, 1.0)), Err(Error::TooManyLayeredMoves));
        assert_eq!(stage.hero.state(), before);
        stage.hero.cancel_moves(1);
        stage.hero.add_move(eastward(9.0, 1.0).additive()).unwrap();
        stage.run(1.5, idle());
        near(stage.at().x, (moves.len() - 1) as f64 + 9.0, 1e-3);
    });
}
