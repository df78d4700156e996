//! A tower 2.9 m high and 4 m square, whose west face is at x = 0.5.

use surefoot::glam::DVec3;
use surefoot::{Body, InputFrame};

use crate::stage::*;
use crate::support::*;

const HANGING: f64 = 2.9 - 1.8;

fn tower() -> Body {
    cuboid([4.0, 2.9, 4.0], [2.5, 1.45, 0.0])
}

fn jumper(setting: Setting, more: impl IntoIterator<Item = Body>) -> Stage {
    let bodies = [floor()].into_iter().chain(more);
    let mut stage = setting.stage(bodies, tuned(|config| config.hang.enabled = true), [0.15, 0.0, 0.0]);
    stage.step(idle().jumping(true));
    stage
}

fn hanging(setting: Setting, more: impl IntoIterator<Item = Body>) -> Stage {
    let mut stage = jumper(setting, more);
    stage.until_mode(east(), "hanging");
    stage.run(0.3, idle());
    stage
}

#[test]
fn it_holds_a_wall_a_slab_or_a_fence_with_its_head_at_the_edge_and_climbs_up() {
    everywhere(|setting| {
        let (slab, fence) = (cuboid([4.0, 0.05, 4.0], [2.5, 2.875, 0.0]), cuboid([0.05, 2.9, 4.0], [0.525, 1.45, 0.0]));
        for ledge in [tower(), slab, fence] {
            let mut stage = hanging(setting, [ledge]);
            stage.run(1.0, east());
            near_point(stage.at().with_z(0.0), [short_of(0.5), HANGING, 0.0], 1e-3);
            stage.until_mode(idle().jumping(true), "walking");
            assert_eq!((stage.modes(), stage.base()), (vec!["falling", "hanging", "mantling", "walking"], Some(1)));
        }
    });
}

#[test]
fn it_needs_input_an_edge_in_reach_and_no_floor() {
    at_each_rate(|setting| {
        let seam = vec![tower(), cuboid([4.0, 3.0, 4.0], [2.502, 4.4, 0.0])];
        for (bodies, input) in [
            (vec![tower()], idle()),
            (vec![wall_at(0.5, 3.4)], east()),
            (vec![wall_at(0.5, 1.75)], east()),
            (seam, east()),
        ] {
            let mut stage = jumper(setting, bodies);
            stage.until_mode(input, "walking");
            assert_eq!(stage.modes(), ["falling", "walking"]);
        }
    });
}

#[test]
fn it_catches_a_fast_fall() {
    at_each_rate(|setting| {
        let mut stage = jumper(setting, [tower()]);
        stage.hero.teleport([0.1, 30.0, 0.0]).unwrap();
        stage.until_mode(east(), "hanging");
        stage.run(0.5, idle());
        near(stage.at().y, HANGING, 1e-6);
    });
}

#[test]
fn it_shimmies_round_outer_corners_at_its_speed() {
    everywhere(|setting| {
        let mut stage = hanging(setting, [tower()]);
        let from = stage.at();
        // Four sides, and a quarter circle at each corner.
        let lap = (16.0 + std::f64::consts::TAU * (RADIUS + SKIN)) / 1.5;
        for _ in 0..(lap * setting.rate).round() as u32 {
            Sim::step(&mut stage, idle().moving(DVec3::X).in_frame(InputFrame::Facing));
        }
        assert_eq!(stage.modes(), ["falling", "hanging"]);
        // It leans into each corner, which costs a few centimetres.
        near_point(stage.at(), from, 0.4);
    });
}

#[test]
fn it_turns_an_inner_corner_and_stops_at_a_wall() {
    everywhere(|setting| {
        let (wing, end) = (cuboid([4.0, 2.9, 1.0], [-1.5, 1.45, 1.5]), cuboid([1.0, 9.0, 9.0], [-2.5, 4.5, 0.0]));
        let mut stage = hanging(setting, [tower(), wing, end]);
        for _ in 0..(3.0 * setting.rate) as u32 {
            Sim::step(&mut stage, idle().moving(DVec3::X).in_frame(InputFrame::Facing));
        }
        assert_eq!((stage.mode(), stage.base()), ("hanging", Some(2)));
        near_point(stage.at(), [-2.0 + RADIUS, HANGING, 1.0 - RADIUS], 0.2);
    });
}

#[test]
fn crouch_drops_a_jump_away_pushes_off_and_a_low_roof_keeps_it_hanging() {
    everywhere(|setting| {
        let mut stage = hanging(setting, [tower()]);
        stage.until_mode(east().crouching(true), "walking");
        assert_eq!((stage.modes(), stage.base()), (vec!["falling", "hanging", "falling", "walking"], Some(0)));

        let mut stage = hanging(setting, [tower()]);
        stage.step(toward(180.0).jumping(true));
        near_point(stage.velocity(), [-4.0, 5.0 - 10.0 * setting.dt(), 0.0], 1e-3);

        let mut stage = hanging(setting, [tower(), roof(0.5, 4.0, 3.6)]);
        stage.run(0.5, idle().jumping(true)).always(|sample| sample.mode_name() == "hanging");
    });
}

#[test]
fn a_shimmy_into_a_slanted_beam_stops_there() {
    at_each_rate(|setting| {
        let beam = cuboid([2.0, 0.2, 3.0], [0.0, 1.2, 1.5]).rotated([-55.0, 0.0, 0.0]);
        let mut stage = hanging(setting, [tower(), beam]);
        stage.run(2.0, toward(90.0));
        let stopped = stage.run(1.0, toward(90.0));
        stopped.always(|sample| sample.mode_name() == "hanging");
        assert!(stopped.spread(|sample| sample.position().y) < 1e-3 && stopped[0].position().z < 1.5);
    });
}

#[test]
fn a_shimmy_comes_to_rest_at_a_shelf_that_sticks_out_over_the_head() {
    for height in [2.82, 2.86, 2.95] {
        let shelf = cuboid([2.0, 0.02, 1.0], [-0.5, height - 0.01, 1.5]);
        let mut sim = Sim::new([floor(), tower(), shelf], tuned(|config| config.hang.enabled = true), [0.15, 0.0, 0.0]);
        sim.step(idle().jumping(true));
        sim.run(1.0, east());
        sim.run(2.0, toward(80.0));
        let resting = sim.run(1.0, toward(80.0));
        resting.always(|sample| sample.state.mode_name() == "hanging");
        assert!(resting.spread(|sample| sample.position().y) + resting.spread(|sample| sample.position().z) < 1e-3);
    }
}
