use surefoot::config::CharacterShape;
use surefoot::{Body, Input, LayeredMove, Shape, Spawn};

use crate::stage::*;
use crate::support::*;

fn jump() -> Input {
    idle().jumping(true)
}

/// Its body 1 is a ledge whose face is at x = 0.5.
fn below(setting: Setting, height: f64, more: impl IntoIterator<Item = Body>) -> Stage {
    let bodies = [floor(), wall_at(0.5, height)].into_iter().chain(more);
    setting.stage(bodies, tuned(|config| config.mantle.enabled = true), [0.0; 3])
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([floor(), wall_at(0.5, 2.0)], plain(), [0.0; 3]);
        stage.run(1.5, jump());
        assert_eq!(stage.modes(), ["falling", "walking"]);
    });
}

#[test]
fn it_goes_up_and_over_at_its_speed() {
    everywhere(|setting| {
        for height in [0.5, 1.3, 2.15] {
            let mut stage = below(setting, height, []);
            stage.step(jump());
            assert_eq!((stage.mode(), stage.base()), ("mantling", Some(1)));
            // Up to 2 cm above the top, then half a radius past the edge.
            let duration = stage.until_mode(jump(), "walking") + setting.dt();
            near(duration - setting.dt() / 2.0, (height + 0.02 + 0.65) / 5.0, setting.dt() / 2.0 + 1e-6);
            stage.run(0.5, jump());
            near_point(stage.at(), [0.65, height + SKIN, 0.0], 1e-3);
            assert_eq!(stage.modes(), ["mantling", "walking"]);
            assert!(stage.trace.events("jumped").is_empty());
        }
    });
}

#[test]
fn a_higher_ledge_is_caught_during_a_held_jump() {
    everywhere(|setting| {
        let mut stage = below(setting, 3.2, []);
        stage.until_mode(jump(), "walking");
        assert_eq!(stage.modes(), ["falling", "mantling", "walking"]);
        near(stage.at().y, 3.2 + SKIN, 1e-3);

        // The jump's 1.25 m and the reach of 2.2 m are not enough for this one.
        let mut stage = below(setting, 3.5, []);
        stage.until_mode(jump(), "walking");
        assert_eq!(stage.modes(), ["falling", "walking"]);
    });
}

#[test]
fn it_needs_a_ledge_that_is_near_faced_and_wanted() {
    at_each_rate(|setting| {
        for (input, mode) in [
            (jump().turning(40.0), "mantling"),
            (jump().turning(50.0), "falling"),
            (toward(180.0).jumping(true), "falling"),
            (east(), "walking"),
        ] {
            assert_eq!(below(setting, 1.5, []).step(input).mode_name(), mode);
        }
        let mut stage = below(setting, 1.5, []);
        stage.hero.teleport([-0.25, 0.0, 0.0]).unwrap();
        assert_eq!(stage.step(jump()).mode_name(), "falling");
        assert_eq!(below(setting, 0.3, []).step(jump()).mode_name(), "falling");
    });
}

#[test]
fn it_needs_room_on_top_and_on_the_way() {
    everywhere(|setting| {
        for roof in [roof(0.5, 6.0, 2.4), roof(-3.0, 3.4, 2.0)] {
            assert_eq!(below(setting, 1.5, [roof]).step(jump()).mode_name(), "falling");
        }
    });
}

#[test]
fn it_crouches_into_a_low_opening() {
    everywhere(|setting| {
        let mut stage = below(setting, 1.5, [roof(0.5, 6.0, 2.6)]);
        stage.until_mode(jump(), "walking");
        near_point(stage.at(), [0.65, 1.5 + SKIN, 0.0], 1e-3);
        assert_eq!(stage.hero.height(), 1.0);
    });
}

#[test]
fn it_gets_onto_a_fence_a_sloping_top_and_a_mesh() {
    everywhere(|setting| {
        let corners =
            [[0.5, 0.0, -5.0], [0.5, 0.0, 5.0], [0.5, 1.5, 5.0], [0.5, 1.5, -5.0], [5.0, 1.5, 5.0], [5.0, 1.5, -5.0]];
        let mesh = Shape::mesh(corners, [[0, 1, 2], [0, 2, 3], [3, 2, 4], [3, 4, 5]]).unwrap();
        let wedge = Shape::convex_hull(corners.into_iter().chain([[5.0, 4.0, 5.0], [5.0, 4.0, -5.0]])).unwrap();
        for ledge in [cuboid([0.1, 1.5, 10.0], [0.55, 0.75, 0.0]), Body::new(mesh), Body::new(wedge)] {
            let mut stage = setting.stage([floor(), ledge], tuned(|config| config.mantle.enabled = true), [0.0; 3]);
            stage.run(1.0, jump());
            assert_eq!((stage.modes(), stage.base()), (vec!["mantling", "walking"], Some(1)));
        }
    });
}

#[test]
fn it_follows_a_ledge_that_moves_past_the_floor() {
    at_each_rate(|setting| {
        let ledge = moving(wall_at(0.5, 1.5), [0.5, 0.5, 3.0], 0.0);
        let mut stage = setting.stage([floor(), ledge], tuned(|config| config.mantle.enabled = true), [0.0; 3]);
        stage.step(jump());
        stage.run(1.0, idle());
        near_point(stage.position_on(1), [-2.85, 0.75 + SKIN, -3.0 * setting.dt()], 1e-3);
        near_point(stage.hero.velocity(), [0.5, 0.5, 3.0], 1e-6);
    });
}

#[test]
fn something_that_gets_in_the_way_ends_it() {
    at_each_rate(|setting| {
        let mut stage = below(setting, 2.0, []);
        stage.step(jump());
        stage.world.insert(2, roof(-3.0, 6.0, 2.8)).unwrap();
        stage.run(1.0, idle());
        assert_eq!(stage.modes(), ["mantling", "falling", "walking"]);
        near_point(stage.at(), [0.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn it_drops_if_the_ledge_goes_or_a_knockback_takes_it_away() {
    at_each_rate(|setting| {
        let (mut bereft, mut struck) = (below(setting, 2.0, []), below(setting, 2.0, []));
        bereft.run(0.2, jump());
        struck.run(0.2, jump());
        bereft.world.remove(1).unwrap();
        struck.hero.add_move(LayeredMove::constant([-10.0, 0.0, 0.0], 0.2)).unwrap();
        for mut stage in [bereft, struck] {
            near(stage.run(1.0, idle()).most(|sample| sample.position().y), 1.0, 0.01);
            assert_eq!(stage.modes(), ["mantling", "falling", "walking"]);
        }
    });
}

#[test]
fn it_ends_on_a_slab_and_never_in_the_air_beneath() {
    everywhere(|setting| {
        for (top, thickness) in [(1.0, 0.05), (1.8, 0.05), (2.1, 0.2), (2.6, 0.05), (3.2, 0.4)] {
            let slab = cuboid([20.0, thickness, 20.0], [10.5, top - thickness / 2.0, 0.0]);
            let mut stage = setting.stage([floor(), slab], tuned(|config| config.mantle.enabled = true), [0.0; 3]);
            stage.until_mode(jump(), "walking");
            assert!(stage.modes().ends_with(&["mantling", "walking"]));
            near(stage.at().y, top + SKIN, 1e-3);
        }
    });
}

#[test]
fn it_backs_out_from_under_a_cornice_or_a_wall_that_is_out_of_plumb() {
    everywhere(|setting| {
        let cornice = cuboid([0.4, 0.1, 20.0], [0.5, 1.95, 0.0]);
        for (lean, more) in [(0.05, None), (-0.05, None), (5.0, None), (0.0, Some(cornice))] {
            let wall = cuboid([2.0, 4.0, 20.0], [1.5, 0.0, 0.0]).rotated([0.0, 0.0, lean]);
            let bodies = [floor(), wall].into_iter().chain(more);
            let mut stage = setting.stage(bodies, tuned(|config| config.mantle.enabled = true), [0.0; 3]);
            stage.run(0.2, east());
            stage.until_mode(jump(), "mantling");
            stage.until_mode(jump(), "walking");
            assert_eq!(stage.modes(), ["walking", "mantling", "walking"]);
            near(stage.at().y, 2.0, 0.1);
        }
    });
}

#[test]
fn it_comes_down_behind_a_lip_at_its_speed() {
    at_each_rate(|setting| {
        let mut stage = setting.stage(
            [floor(), wall_at(0.5, 1.5), cuboid([0.02, 1.6, 20.0], [0.51, 0.8, 0.0])],
            tuned(|config| config.mantle.enabled = true),
            [0.0; 3],
        );
        stage.until_mode(jump(), "walking");
        assert_eq!(stage.modes(), ["mantling", "walking"]);
        for pair in stage.trace.windows(2) {
            assert!(pair[0].position().distance(pair[1].position()) <= 5.0 * setting.dt() + 0.041);
        }
    });
}

#[test]
fn a_ledge_that_only_the_rim_of_a_flat_foot_would_reach_is_not_taken() {
    let mode_beside = |side: f64| {
        let ledge = cuboid([2.0, 0.1, 2.0], [1.5, 1.45, 1.0 + side]);
        let mut config = tuned(|config| config.mantle.enabled = true);
        config.shape = CharacterShape::Box;
        Sim::new([floor(), wall_at(0.5, 0.2), ledge], config, Spawn::at([0.0; 3]).facing(-90.0))
            .step(jump())
            .mode_name()
    };
    assert_eq!([0.2, RADIUS + 0.002].map(mode_beside), ["mantling", "falling"]);
}
