//! A pool whose bottom is at y = 0 and whose surface is at y = 6.

use surefoot::{Body, Input, Volume, math};

use crate::stage::*;
use crate::support::*;

/// The feet's height at rest, where the water that is displaced is as heavy as the character.
const AFLOAT: f64 = 6.0 - 1.8 / 1.3;

fn pool(setting: Setting, more: impl IntoIterator<Item = Body>, feet: [f64; 3]) -> Stage {
    let water = cuboid([60.0, 6.0, 60.0], [0.0, 3.0, 0.0]).with_volume(Volume::Water);
    setting.stage([floor(), water].into_iter().chain(more), tuned(|config| config.swim.enabled = true), feet)
}

fn afloat(setting: Setting, more: impl IntoIterator<Item = Body>) -> Stage {
    let mut stage = pool(setting, more, [0.0, AFLOAT, 0.0]);
    stage.run(4.0, idle());
    stage
}

fn speed_after(seconds: f64, terminal: f64) -> f64 {
    terminal * (1.0 - math::exp(-4.0 * seconds))
}

#[test]
fn it_is_off_by_default() {
    at_each_rate(|setting| {
        let mut stage = pool(setting, [], [0.0, 5.0, 0.0]);
        stage.configure(|config| config.swim.enabled = false);
        near(stage.until_mode(idle(), "walking"), 1.0, setting.dt());
    });
}

#[test]
fn a_fall_into_water_ends_afloat() {
    everywhere(|setting| {
        let mut stage = pool(setting, [], [0.0, 9.0, 0.0]);
        stage.run(8.0, idle());
        assert_eq!((stage.modes(), stage.base()), (vec!["falling", "swimming"], Some(1)));
        near_point(stage.at(), [0.0, AFLOAT, 0.0], 0.005);
    });
}

#[test]
fn it_swims_against_drag() {
    everywhere(|setting| {
        let mut stage = afloat(setting, []);
        let from = stage.at();
        stage.run(2.0, east());
        near(stage.velocity().x, speed_after(2.0, 3.0), 1e-3);
        near_point(stage.at() - from, [6.0 - speed_after(2.0, 3.0) / 4.0, 0.0, 0.0], 2e-3);
    });
}

#[test]
fn wholly_under_it_rises_or_sinks_by_its_buoyancy_and_its_stroke() {
    everywhere(|setting| {
        // The net lift is (buoyancy - 1) g, over a drag of 4. A stroke adds 3 m/s.
        for (buoyancy, input, speed) in [
            (1.3, idle(), 0.75),
            (0.8, idle(), -0.5),
            (1.3, idle().crouching(true), -2.25),
            (1.0, east().aiming(-30.0), -1.5),
            (1.0, idle().jumping(true), 3.0),
        ] {
            let mut stage = pool(setting, [], [0.0, 1.0, 0.0]);
            stage.configure(|config| config.swim.buoyancy = buoyancy);
            stage.hero.set_gravity_scale(0.0).unwrap();
            stage.step(idle());
            stage.hero.set_gravity_scale(1.0).unwrap();
            stage.run(0.5, input);
            near(stage.velocity().y, speed_after(0.5, speed), 0.01);
        }
    });
}

#[test]
fn swimming_upward_does_not_hop_out() {
    everywhere(|setting| {
        let mut stage = pool(setting, [], [0.0, 1.0, 0.0]);
        stage.until_mode(idle(), "swimming");
        stage.run(6.0, idle().jumping(true)).always(|sample| sample.mode_name() == "swimming");
        near(stage.at().y, AFLOAT, 0.01);
        assert!(stage.trace.most(|sample| sample.position().y) < AFLOAT + 0.3);
    });
}

#[test]
fn a_high_bank_and_the_bottom_block_it() {
    everywhere(|setting| {
        let mut stage = afloat(setting, [wall_at(2.0, 6.7)]);
        stage.run(2.0, east()).always(|sample| sample.mode_name() == "swimming");
        near(stage.at().x, short_of(2.0), 1e-3);
        stage.run(4.0, idle().crouching(true)).always(|sample| sample.mode_name() == "swimming");
        near(stage.at().y, SKIN, 1e-3);
    });
}

#[test]
fn it_climbs_out_on_a_low_bank() {
    everywhere(|setting| {
        let mut stage = afloat(setting, [wall_at(2.0, 6.5)]);
        stage.until_mode(east(), "walking");
        assert_eq!(stage.modes()[stage.modes().len() - 3..], ["swimming", "mantling", "walking"]);
        near(stage.at().y, 6.5 + SKIN, 1e-3);
    });
}

#[test]
fn it_wades_in_and_out_by_a_beach_without_flicker() {
    everywhere(|setting| {
        for degrees in [15.0, 35.0] {
            let (sin, cos) = math::sin_cos(degrees);
            let mut stage = pool(setting, [ramp(degrees, 0.0, 40.0)], on_ramp(degrees, 6.5 * cos / sin));
            let swim = |stage: &mut Stage, input: Input, mode| {
                stage.until_mode(input, mode);
                (6.0 - stage.at().y) / 1.8
            };
            near(swim(&mut stage, toward(180.0), "swimming"), 0.62, 0.04);
            stage.run(1.0, toward(180.0));
            // It wades from 85% of 0.6, and is seen a tick or two of climbing later.
            near(swim(&mut stage, east(), "walking"), 0.51 - 1.3 * setting.dt(), 1.3 * setting.dt());
            stage.run(1.0, east());
            assert_eq!(stage.modes(), ["walking", "swimming", "walking"]);
        }
    });
}

#[test]
fn it_falls_out_of_the_side_of_the_water() {
    everywhere(|setting| {
        let mut stage = pool(setting, [], [28.0, AFLOAT, 0.0]);
        stage.until_mode(east(), "swimming");
        stage.until_mode(east(), "falling");
        near(stage.at().x, 30.1, 0.15);
    });
}

#[test]
fn water_of_many_volumes_under_many_triggers_is_one_pool() {
    everywhere(|setting| {
        // Four columns and twelve layers, 4 mm apart, with a seam along the way east.
        let tiles = (0..48).map(|tile| {
            let [x, z, y] = [tile % 2, tile / 2 % 2, tile / 4].map(f64::from);
            cuboid([9.996, 0.496, 9.996], [10.0 * x - 3.0, 0.252 + 0.5 * y, 10.0 * z - 5.0]).with_volume(Volume::Water)
        });
        let zones = vec![cuboid([90.0; 3], [0.0; 3]).with_volume(Volume::Trigger); 13];
        let bodies = [floor()].into_iter().chain(zones).chain(tiles);
        let mut stage = setting.stage(bodies, tuned(|config| config.swim.enabled = true), [0.0, 3.0, 0.0]);
        stage.until_mode(idle(), "swimming");
        stage.run(6.0, idle());
        stage.run(2.0, east()).always(|sample| (sample.position().y - AFLOAT).abs() < 0.005);
        assert_eq!(stage.modes(), ["falling", "swimming"]);
    });
}

#[test]
fn a_pool_on_the_floor_above_is_other_water() {
    at_each_rate(|setting| {
        let above = cuboid([60.0, 2.0, 60.0], [0.0, 7.6, 0.0]).with_volume(Volume::Water);
        near(afloat(setting, [above]).at().y, AFLOAT, 0.005);
    });
}

#[test]
fn crouch_fits_it_through_a_duct_and_it_stands_afterwards() {
    everywhere(|setting| {
        let mut stage = pool(setting, [roof(1.0, 3.0, 1.1)], [0.0; 3]);
        stage.until(east().crouching(true), |stage| stage.at().x > 2.0);
        stage.until(east(), |stage| stage.at().x > 5.0);
        assert_eq!((stage.mode(), stage.hero.height()), ("swimming", 1.8));
    });
}

#[test]
fn a_slow_swimmer_gets_out_by_a_steep_beach_or_by_steps() {
    everywhere(|setting| {
        let steps = (0..12).map(f64::from).map(|step| wall_at(1.0 + 0.3 * step, 4.2 + 0.18 * step)).collect();
        for way_out in [vec![ramp(43.0, -4.0, 40.0)], steps] {
            let mut stage = afloat(setting, way_out);
            stage.configure(|config| config.gravity = 18.0);
            stage.until(idle().moving([0.4, 0.0, 0.0]), |stage| stage.at().y > 6.0);
            assert_eq!(stage.mode(), "walking");
        }
    });
}

#[test]
fn it_climbs_out_onto_a_jetty() {
    everywhere(|setting| {
        let mut stage = afloat(setting, [cuboid([20.0, 0.05, 20.0], [12.0, 6.475, 0.0])]);
        stage.until_mode(east(), "walking");
        near(stage.at().y, 6.5 + SKIN, 1e-3);
    });
}

#[test]
fn a_heavy_swimmer_goes_along_the_bottom_without_bobbing() {
    at_each_rate(|setting| {
        let mut stage = pool(setting, [], [0.0, 0.5, 0.0]);
        stage.configure(|config| config.swim.buoyancy = 0.8);
        let input = idle().moving([0.9, 0.05, 0.0]);
        stage.run(6.0, input);
        assert!(stage.run(2.0, input).spread(|sample| sample.position().y) < 1e-3);
    });
}
