//! Two feet, planted as an IK rig would plant them, stay on their marks on a turntable.
//!
//! The character turns on the spot meanwhile. It fails if a foot strays by more than 1 mm, at a tick or between two.

use std::process::ExitCode;

use surefoot::glam::DVec3;
use surefoot::{Anchor, Body, BuiltinWorld, Character, Config, Error, Input, Path, Shape, Tick};

/// In degrees a second, for a minute: fifteen turns.
const SPIN: f64 = 90.0;
const TICKS: u64 = 3600;
const FRAMES_PER_TICK: u32 = 4;

fn main() -> Result<ExitCode, Error> {
    let mut world = BuiltinWorld::new();
    let turntable = Path::steady([0.0, -0.1, 0.0], [0.0; 3], [0.0, SPIN, 0.0])?;
    world.insert(1, Body::new(Shape::cylinder(4.0, 0.2)?).along(turntable.clone()))?;
    let mut hero = Character::spawn(Config::default(), [3.0, 0.0, 0.0], &world)?;

    let spots = [DVec3::new(2.85, 0.0, 0.1), DVec3::new(3.15, 0.0, -0.1)];
    let mut feet = spots.map(|spot| Anchor::new(spot, hero.base()));
    // Chalk marks, which the turntable's own path moves, to measure against.
    let marks = spots.map(|spot| turntable.pose(0.0).point_to_local(spot));

    let (mut strayed, mut travelled) = ([0.0_f64; 2], [0.0; 2]);
    for tick in (1..=TICKS).map(|number| Tick::at_rate(number, 60.0)) {
        world.advance(tick)?;
        let outcome = hero.step(Input::default().turning(-0.5), &world, tick)?;
        for (side, foot) in feet.iter_mut().enumerate() {
            foot.follow(outcome);
            travelled[side] += foot.point().distance(foot.interpolate(0.0));
            for frame in 1..=FRAMES_PER_TICK {
                let fraction = f64::from(frame) / f64::from(FRAMES_PER_TICK);
                let mark = turntable.pose(tick.time() - tick.dt() * (1.0 - fraction)).point_to_world(marks[side]);
                strayed[side] = strayed[side].max(foot.interpolate(fraction).distance(mark));
            }
        }
    }

    for (side, name) in ["left", "right"].into_iter().enumerate() {
        let (metres, millimetres) = (travelled[side], strayed[side] * 1e3);
        println!("the {name} foot was carried {metres:.1} m and strayed at most {millimetres:.6} mm from its mark");
    }
    Ok(if strayed.iter().all(|&metres| metres <= 0.001) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
