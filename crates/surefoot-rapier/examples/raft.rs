//! A character rides a raft that Rapier moves, then walks into a crate on it and pushes it along.

use rapier3d::prelude::*;
use surefoot::{Character, Config, Input, Tick};
use surefoot_rapier::{Proxy, RapierWorld};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // An ordinary Rapier scene: a raft that glides over ice at 2 m/s, with a 30 kg crate on it.
    let mut physics = PhysicsWorld::new();
    let ice = ColliderBuilder::cuboid(50.0, 0.5, 50.0).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
    physics.colliders.insert(ice.translation(Vector::Y * -0.5));
    let gliding = |x, y, z| RigidBodyBuilder::dynamic().translation(Vector::new(x, y, z)).linvel(Vector::X * 2.0);
    let (raft, _) = physics.insert(gliding(0.0, 0.2, 0.0), ColliderBuilder::cuboid(2.0, 0.2, 6.0).mass(2000.0));
    let (cargo, _) = physics.insert(gliding(0.0, 0.8, -1.0), ColliderBuilder::cuboid(0.6, 0.4, 0.6).mass(30.0));

    let mut tick = Tick::new(0, physics.integration_parameters.dt.into());
    let mut world = RapierWorld::new();
    world.advance(&mut physics.bodies, &physics.colliders, tick)?;
    let mut hero = Character::spawn(Config::default(), [0.0, 0.4, 1.0], &world)?;
    let mut proxy = Proxy::insert(&hero, &mut world, &mut physics.bodies, &mut physics.colliders);

    for second in 1..=4 {
        let input = if second > 2 { Input::default().moving([0.0, 0.0, -0.4]) } else { Input::default() };
        for _ in 0..60 {
            tick = tick.next();
            world.apply_impulses(hero.outcome(), &mut physics.bodies);
            physics.step();
            world.advance(&mut physics.bodies, &physics.colliders, tick)?;
            hero.step(input, &world, tick)?;
            proxy.follow(&hero, &world, &mut physics.bodies, &mut physics.colliders);
        }
        let [raft, cargo] = [raft, cargo].map(|body| physics.bodies[body].translation());
        println!("{second} s: hero {:.2}, raft {raft:.2}, crate {cargo:.2}", hero.position());
    }
    Ok(())
}
