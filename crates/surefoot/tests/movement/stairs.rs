//! Steps on scenery that is slightly wrong, risers that are not square, and flights taken with momentum.

use surefoot::glam::DVec3;
use surefoot::{Body, Config, Event, Input, Key, Path, Preset, Repeat, Shape, Spawn, World, math};

use crate::support::*;

/// The floor, and steps from x = `start` whose risers lean back by `bevel` metres.
fn flight(start: f64, [rise, run]: [f64; 2], bevel: f64, count: u32) -> Vec<Body> {
    let step = |n: f64| {
        let (x, y) = (start + n * run, n * rise);
        prism(&[(x, y), (x + bevel, y + rise), (190.0, y + rise), (190.0, y)], 20.0)
    };
    (0..count).map(f64::from).map(step).chain([floor()]).collect()
}

/// A wall whose foot is at z = 0.35. A negative lean overhangs, and `skew` turns it about the up axis.
fn side_wall(lean: f64, skew: f64) -> Body {
    let (sin, cos) = math::sin_cos(lean);
    cuboid([90.0, 30.0, 1.0], [0.0, -0.5 * sin, 0.35 + 0.5 * cos]).rotated([lean, skew, 0.0])
}

/// The same bodies on a deck that travels at `velocity`.
fn aboard(bodies: Vec<Body>, velocity: [f64; 3]) -> Vec<Body> {
    bodies.into_iter().map(|body| if velocity == [0.0; 3] { body } else { moving(body, velocity, 0.0) }).collect()
}

#[test]
fn a_step_is_climbed_at_full_pace_beside_a_wall_that_is_not_plumb() {
    for lean in [-10.0, -1.0, -0.001, 0.001, 0.01, 1.0, 8.0] {
        for (rise, bevel, skew) in [(0.1, 0.0, 0.0), (0.3, 0.0, 0.0), (0.34, 0.0, 0.02), (0.3, 0.1, -0.02)] {
            for preset in [Preset::Default, Preset::Unreal, Preset::Quake] {
                let bodies = flight(2.5, [rise, 1.0], bevel, 1).into_iter().chain([side_wall(lean, skew)]);
                let mut sim = Sim::new(bodies, preset.config(), [0.0, 0.0, -0.5]);
                let walk = sim.run(2.0, toward(45.0));
                walk.always(|sample| sample.is_grounded());
                let case = format!("{preset:?} at a {rise} m step, with a lean of {lean}");
                assert!(walk[30..].least(|sample| sample.velocity().x) > 1.0, "{case}");
                assert!(sim.hero.position().x > 3.5 && (sim.hero.position().y - rise - SKIN).abs() < 2e-3, "{case}");
            }
        }
    }
}

#[test]
fn bevelled_stairs_are_walked_evenly_up_and_down() {
    for (bevel, speed, rate) in [(0.115, 1.0, 60.0), (0.03, 0.3, 60.0), (0.18, 4.0, 60.0), (0.115, 1.0, 240.0)] {
        let config = tuned(|config| config.walk.speed = speed);
        let mut sim = Sim::new(flight(1.0, [0.2, 0.4], bevel, 8), config, [0.0; 3]).at_rate(rate);
        for (input, sign) in [(east(), 1.0), (toward(180.0), -1.0)] {
            let walk = sim.run(5.0 / speed, input);
            walk.always(|sample| sample.is_grounded());
            walk.windows(2)
                .for_each(|pair| near(pair[1].position().x - pair[0].position().x, sign * speed / rate, 1e-4));
            let heights = walk.events("stepped").into_iter().map(|event| match event {
                Event::Stepped { height, .. } => height,
                _ => 0.0,
            });
            assert_eq!(heights.inspect(|&height| near(height, sign * 0.2, 0.03)).count(), 8, "{bevel} at {speed} m/s");
        }
    }
}

#[test]
fn a_steep_face_that_is_taller_than_a_step_is_neither_climbed_nor_walked_down() {
    for run in [0.05, 0.2, 0.36] {
        let bank = || flight(1.0, [0.4, 1.0], run, 1);
        let mut sim = Sim::new(bank(), tuned(|config| config.walk.speed = 0.5), [0.0; 3]);
        near(sim.run(4.0, east()).most(|sample| sample.position().y), SKIN, 1e-3);
        let mut sim =
            Sim::new(flight(1.0, [2.0, 1.0], 5.0 * run, 1), tuned(|config| config.walk.speed = 0.5), [3.0, 2.0, 0.0]);
        let walk = sim.run(8.0, toward(180.0));
        assert!(walk.first_where(|sample| !sample.is_grounded()).position().y > 2.0 - RADIUS);
    }
}

#[test]
fn a_thin_capsule_crosses_a_log_below_its_step_height_and_no_taller_one() {
    // A log turns walkable at 85% of its diameter.
    for (diameter, crosses) in [(0.25, true), (0.55, true), (0.78, true), (1.0, false)] {
        for (speed, degrees) in [(0.5, 0.0), (5.0, 50.0)] {
            let log = Body::new(Shape::cylinder(diameter / 2.0, 60.0).unwrap()).at([1.0, diameter / 2.0, 0.0]);
            let config = tuned(|config| (config.radius, config.step_height, config.walk.speed) = (0.1, 0.8, speed));
            let mut sim = Sim::new([floor(), log.rotated([90.0, 0.0, 0.0])], config, [0.0; 3]);
            sim.run(4.0 / speed, toward(degrees)).always(|sample| sample.is_grounded());
            assert_eq!(sim.hero.position().x > 2.0, crosses, "{diameter} m at {speed} m/s");
        }
    }
}

#[test]
fn a_thin_steep_rod_is_not_climbed() {
    for aside in [0.0, 0.01, 0.1] {
        let rod = Body::new(Shape::capsule_between([1.0, 0.0, aside], [6.0, 8.0, aside], 0.02).unwrap());
        let mut sim = Sim::new([floor(), rod], plain(), [0.0; 3]);
        assert!(sim.run(2.0, east()).most(|sample| sample.position().y) < 0.35);
    }
}

#[test]
fn a_walker_among_rocks_does_not_hop_for_ever() {
    let rocks = [
        ([1.434, 0.844, 1.462], [1.2, 0.2, -1.1], [307.0, 86.0, 349.0]),
        ([1.405, 1.372, 1.291], [2.35, 0.2, -2.85], [145.0, 249.0, 276.0]),
        ([0.713, 1.283, 0.558], [1.52, 0.2, -1.89], [345.0, 61.0, 150.0]),
        ([0.959, 0.639, 1.549], [2.92, 0.2, -2.34], [184.0, 67.0, 259.0]),
    ];
    for degrees in (0..360).step_by(4).map(f64::from) {
        let bodies = rocks.map(|(size, centre, turn)| cuboid(size, centre).rotated(turn)).into_iter().chain([floor()]);
        let mut sim = Sim::new(bodies, Config::default(), [2.24, 0.63, -1.82]);
        sim.run(3.0, toward(degrees));
        assert!(sim.run(5.0, toward(degrees)).events("landed").len() <= 2, "heading {degrees}");
    }
}

#[test]
fn a_kerb_below_a_slope_is_reported_as_a_step() {
    for bevel in [0.0, 0.25] {
        let bank = prism(&[(1.0, 0.0), (1.0 + bevel, 0.3), (5.0 + bevel, 3.65), (5.0 + bevel, 0.0)], 20.0);
        let mut sim = Sim::new([floor(), bank], tuned(|config| config.walk.speed = 1.5), [0.0; 3]);
        let [Event::Stepped { height, .. }] = sim.run(2.0, east()).events("stepped")[..] else { panic!("{bevel}") };
        near(height, 0.3, 0.05);
    }
}

#[test]
fn a_crushed_rider_takes_no_steps() {
    for input in [idle(), idle().moving([0.05, 0.0, 0.0])] {
        let keys = [Key::new(0.0, [0.0, -0.1, 0.0]), Key::new(2.0, [0.0, 1.5, 0.0])];
        let lift = deck(4.0).along(Path::keys(keys, Repeat::PingPong).unwrap());
        let mut sim = Sim::new([cuboid([9.0, 1.0, 9.0], [0.0, 3.5, 0.0]), lift], plain(), [0.0; 3]);
        let ride = sim.run(4.0, input);
        assert!(!ride.events("crushed").is_empty() && ride.events("stepped").len() <= 1);
    }
}

const FLIGHTS: [[f64; 2]; 4] = [[0.1, 0.4], [0.15, 0.3], [0.18, 0.28], [0.25, 0.3]];

#[test]
fn a_flight_has_the_normal_of_its_ramp_and_a_single_step_has_none() {
    for ([rise, run], bevel) in FLIGHTS.into_iter().zip([0.0, 0.05, 0.0, 0.1]) {
        for (count, expected) in [(30, DVec3::new(-rise, run, 0.0).normalize()), (1, DVec3::Y)] {
            let bodies = flight(1.0, [rise, run], bevel, count).into_iter().chain([side_wall(0.01, 0.01)]);
            let mut sim = Sim::new(bodies, tuned(|config| config.walk.speed = 1.0), [0.0; 3]);
            sim.run(1.0, toward(10.0));
            for _ in 0..60 {
                sim.step(toward(10.0));
                let (tick, mut twin, mut normal) = (sim.world.now(), sim.hero.clone(), None);
                twin.drive(&sim.world, tick, |motor, _| normal = motor.ramp_normal()).unwrap();
                near_point(normal.unwrap(), expected, 0.01);
            }
        }
    }
}

#[test]
fn a_jump_on_stairs_leaves_them_and_keeps_its_pace() {
    for (stair, deck) in FLIGHTS.into_iter().zip([[0.0; 3], [20.0, 0.0, 5.0], [0.0; 3], [0.0; 3]]) {
        for preset in [Preset::Default, Preset::Unreal, Preset::Source] {
            for (phase, bevel) in [(0, 0.0), (1, 0.0), (2, 0.04), (3, 0.0)] {
                let mut sim = Sim::new(aboard(flight(0.5, stair, bevel, 50), deck), preset.config(), [0.0; 3]);
                sim.run(0.6 + f64::from(phase) / 60.0, east().sprinting(true));
                let (pace, case) = (sim.hero.velocity().x, format!("{preset:?} on {stair:?}, phase {phase}"));
                let jump = sim.run(1.2, east().sprinting(true).jumping(true));
                assert!(jump.iter().take_while(|sample| !sample.is_grounded()).count() >= 6, "{case}");
                assert!(jump.least(|sample| sample.velocity().x) > pace - 0.2, "{case}");
                assert_eq!(jump.events("landed").len(), 1, "{case}");
            }
        }
    }
}

#[test]
fn a_ledge_that_is_taller_than_a_step_still_stops_a_jump_that_falls_short() {
    // The jump peaks at 1.25 m, and the capsule's edge catches up to 0.21 m above its feet.
    let mut sim = Sim::new(flight(2.0, [1.5, 1.0], 0.0, 1), plain(), [0.0; 3]);
    sim.step(east());
    assert!(sim.run(2.0, east().jumping(true)).most(|sample| sample.position().x) < 2.0);
}

fn pitch([rise, run]: [f64; 2]) -> f64 {
    math::atan2(rise, run)
}

fn slide() -> Input {
    east().sprinting(true).sliding(true)
}

#[test]
fn a_slide_climbs_stairs_as_far_as_their_ramp() {
    for stair in FLIGHTS {
        let top = |bodies: Vec<Body>| {
            let mut sim = Sim::new(bodies, plain(), [0.0; 3]);
            sim.step(east().sprinting(true));
            let run = sim.run(1.0, slide());
            run.most(|sample| if sample.mode_name() == "sliding" { sample.position().y } else { 0.0 })
        };
        near(top(flight(1.0, stair, 0.0, 40)), top(vec![floor(), ramp(pitch(stair), 1.0, 30.0)]), stair[0] + 0.05);
    }
}

#[test]
fn a_slide_down_stairs_speeds_up_as_on_their_ramp() {
    for ([rise, run], rate) in FLIGHTS.into_iter().zip([60.0, 144.0, 60.0, 30.0]) {
        let start = Spawn::at([120.5 * run, 121.0 * rise, 0.0]);
        let mut sim = Sim::new(flight(0.0, [rise, run], 0.0, 130), plain(), start).at_rate(rate);
        sim.run(0.5, toward(180.0));
        sim.run(1.5, toward(180.0).sliding(true)).always(|sample| sample.mode_name() == "sliding");
        let (sin, cos) = math::sin_cos(pitch([rise, run]));
        let terminal = 50.0 * sin / 1.3;
        near(-sim.hero.velocity().x / cos, terminal + (9.0 - terminal) * math::exp(-1.3 * 1.5), 0.1);
    }
}
