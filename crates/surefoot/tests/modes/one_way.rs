//! One-way platforms.

use surefoot::{Body, Button, Shape};

use crate::stage::*;
use crate::support::*;

fn shelf(top: f64) -> Body {
    cuboid([30.0, 0.1, 30.0], [0.0, top - 0.05, 0.0]).one_way(true)
}

#[test]
fn it_is_jumped_through_at_a_run_stood_on_and_dropped_through_by_a_tap() {
    everywhere(|setting| {
        let mut stage = setting.stage([floor(), shelf(1.0), shelf(2.0)], plain(), [-2.0, 0.0, 0.0]);
        stage.run(0.2, east());
        for (top, base) in [(1.0, 1), (2.0, 2)] {
            stage.until_mode(east().jumping(true), "walking");
            near(stage.trace.most(|sample| sample.position().y), top + 0.25 + SKIN, 0.007);
            assert_eq!(stage.base(), Some(base));
            stage.step(east());
        }
        for top in [1.0, 0.0] {
            stage.step(hold(Button::DROP));
            stage.until_mode(idle(), "falling");
            stage.until_mode(idle(), "walking");
            near(stage.at().y, top + SKIN, 1e-6);
        }
    });
}

#[test]
fn it_is_no_wall_and_no_ceiling_however_thick() {
    everywhere(|setting| {
        let block = cuboid([2.0, 3.0, 9.0], [2.0, 1.5, 0.0]).one_way(true);
        let mut stage = setting.stage([floor(), block], plain(), [0.0; 3]);
        stage.run(1.0, east());
        near_point(stage.at(), [4.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn one_mesh_may_hold_a_ramp_a_crest_and_a_storey_above() {
    everywhere(|setting| {
        let profile = [[1.0, 0.0], [3.0, 1.0], [5.0, 0.0], [0.0, 2.2], [6.0, 2.2]];
        let vertices = profile.into_iter().flat_map(|[x, y]| [[x, y, -5.0], [x, y, 5.0]]);
        let faces =
            [0, 2, 6].into_iter().flat_map(|first| [[first, first + 1, first + 2], [first + 1, first + 2, first + 3]]);
        let mut stage =
            setting.stage([floor(), Body::new(Shape::mesh(vertices, faces).unwrap()).one_way(true)], plain(), [0.0; 3]);
        stage.run(1.5, east());
        assert_eq!(stage.modes(), ["walking"]);
        near(stage.trace.most(|sample| sample.position().y), 1.0, 0.03);
        near_point(stage.at(), [6.0, SKIN, 0.0], 1e-3);
    });
}

#[test]
fn a_fast_lift_catches_a_fall_from_above_and_passes_one_from_below() {
    at_each_rate(|setting| {
        let mut stage = setting.stage([moving(shelf(-5.0), [0.0, 30.0, 0.0], 0.0)], plain(), [0.0; 3]);
        assert!(stage.until_mode(idle(), "walking") < 0.25);
        let mut stage = setting.stage([floor(), moving(shelf(5.0), [0.0, -30.0, 0.0], 0.0)], plain(), [0.0; 3]);
        stage.run(0.5, idle()).always(|sample| sample.outcome.events().is_empty());
    });
}
