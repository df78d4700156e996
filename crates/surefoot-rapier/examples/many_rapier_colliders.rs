//! Times `RapierWorld::advance` among 100,000 fixed colliders and 100 that move. Run it with `--release`.

use std::time::{Duration, Instant};

use rapier3d::prelude::*;
use surefoot::Tick;
use surefoot_rapier::RapierWorld;

const MOVERS: u32 = 100;
const TICKS: u64 = 40;

fn main() -> Result<(), surefoot_rapier::Error> {
    println!("fixed colliders   watched   first tick, ms   advance, µs   Rapier's step, µs");
    for (count, watches_fixed) in [(0, true), (100_000, true), (100_000, false)] {
        let (mut physics, mut world) = (PhysicsWorld::new(), RapierWorld::new());
        world.set_watches_fixed(watches_fixed);
        let place = |number: u32, height| Vector::new((number % 316) as f32 * 2.0, height, (number / 316) as f32 * 2.0);
        let block = ColliderBuilder::cuboid(0.5, 0.5, 0.5);
        for number in 0..count {
            let (_, collider) =
                physics.insert(RigidBodyBuilder::fixed().translation(place(number, 0.0)), block.clone());
            world.set_id(collider, number);
        }
        for number in 0..MOVERS {
            let deck = RigidBodyBuilder::kinematic_velocity_based().translation(place(number, 5.0)).linvel(Vector::Z);
            physics.insert(deck, block.clone());
        }

        let (mut first, mut advance, mut step) = (None, Duration::MAX, Duration::MAX);
        for number in 0..TICKS {
            let began = Instant::now();
            physics.step();
            let stepped = Instant::now();
            world.advance(&mut physics.bodies, &physics.colliders, Tick::at_rate(number, 60.0))?;
            (advance, step) = (advance.min(stepped.elapsed()), step.min(stepped - began));
            first.get_or_insert(advance);
        }
        let (first, advance, step) = (first.unwrap_or_default().as_millis(), advance.as_micros(), step.as_micros());
        println!("{count:>15}   {watches_fixed:>7}   {first:>14}   {advance:>11}   {step:>17}");
    }
    Ok(())
}
