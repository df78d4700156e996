//! Rust's side of `calls.c`: the same work with no C interface, in a library so that one process times both.

use surefoot::glam::DVec3;
use surefoot::{BuiltinWorld, Character, Config, Crowd, Error, Filter, Input, Queries, Spawn, Tick};
use surefoot_scene::Scenario;

const WALKERS: u32 = 200;
const TICKS: u64 = 120;

/// Plays one case, and gives a sum that the C side must match. `clock` is called before and after the timed part.
// The name is exported, and is no other library's.
#[unsafe(no_mangle)]
pub extern "C" fn rust_play(case: u32, is_mesh: bool, clock: extern "C" fn()) -> f64 {
    let text = if is_mesh { include_str!("terrain.toml") } else { include_str!("floor.toml") };
    play(case, Scenario::parse(text).expect("the scene is valid").world(), clock).expect("the case is valid")
}

fn heading(walker: u32, tick: u64) -> DVec3 {
    let (x, z) = [(0.6, 0.8), (-0.8, 0.6), (-0.6, -0.8), (0.8, -0.6)][(walker as usize + tick as usize / 30) % 4];
    DVec3::new(x, 0.0, z)
}

fn start(walker: u32) -> DVec3 {
    DVec3::new(f64::from(walker % 20) * 3.0 - 30.0, 0.6, f64::from(walker / 20) * 3.0 - 15.0)
}

fn play(case: u32, mut world: BuiltinWorld, clock: extern "C" fn()) -> Result<f64, Error> {
    let config = std::sync::Arc::new(Config::default());
    let spawn = |walker| Character::spawn(config.clone(), Spawn::at(start(walker)), &world);
    let mut walkers = (0..WALKERS).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let (mut crowd, mut inputs, mut sum) = (Crowd::new(), Vec::new(), 0.0);
    clock();
    for number in 1..=TICKS {
        let tick = Tick::at_rate(number, 60.0);
        world.advance(tick)?;
        inputs.clear();
        for (place, walker) in (0..).zip(&mut walkers) {
            let heading = heading(place, number);
            match case {
                0 => _ = walker.step(Input::default().moving(heading), &world, tick)?,
                1 => _ = walker.move_and_slide(heading * 4.0 + DVec3::NEG_Y, &world, tick)?,
                2 => inputs.push(Input::default().moving(heading)),
                _ => {
                    let hit = world.cast_ray(start(place), heading * 4.0 + DVec3::NEG_Y, Filter::default(), tick)?;
                    sum += hit.map_or(0.0, |hit| hit.distance);
                }
            }
        }
        if case == 2 {
            crowd.step(&mut walkers, &inputs, &world, tick)?;
        }
    }
    clock();
    Ok(walkers.iter().fold(sum, |sum, walker| sum + walker.position().x))
}
