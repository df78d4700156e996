//! A brief soak: a crowd of all shapes plays among Rapier's bodies, and Rapier's own contact query is the judge.

use rapier3d::parry::query::contact;
use rapier3d::prelude::*;
use surefoot::glam::DVec3;
use surefoot::{Character, Crowd, Event, Input, Spawn, Tick};
use surefoot_rapier::Proxy;

use crate::game::*;

const BOTS: u32 = 24;
const TICKS: u64 = 1500;

/// A closed room with a step, a ramp, a boulder, a turntable, a paddle, a piston and crates. It gives the piston too.
fn room() -> (PhysicsWorld, RigidBodyHandle) {
    let mut physics = on(floor());
    for side in [Vector::X, Vector::NEG_X, Vector::Z, Vector::NEG_Z] {
        let half = Vector::splat(9.0) - side.abs() * 8.5;
        physics.colliders.insert(ColliderBuilder::cuboid(half.x, 20.0, half.z).translation(side * 7.5));
    }
    for (collider, place) in [
        (ColliderBuilder::cuboid(1.5, 0.25, 1.5), Vector::new(5.0, 0.0, 5.0)),
        (ColliderBuilder::cuboid(2.0, 0.1, 1.0).rotation(Vector::Z * 0.4), Vector::new(4.0, 0.6, -5.0)),
        (ColliderBuilder::ball(1.0), Vector::new(5.0, 0.2, 0.0)),
    ] {
        physics.colliders.insert(collider.translation(place));
    }
    let turning =
        |x, z| RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(x, 0.0, z)).angvel(Vector::Y);
    physics.insert(turning(-3.0, 4.5), ColliderBuilder::cuboid(1.5, 0.2, 1.5));
    physics.insert(turning(-3.0, -4.5), ColliderBuilder::cuboid(1.5, 2.0, 0.05));
    for number in 0..4 {
        physics.insert(dynamic(2.0 * number as f32 - 3.0, 4.0, 0.0), ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(20.0));
    }
    let piston = RigidBodyBuilder::kinematic_position_based().translation(Vector::X * -7.5);
    let (piston, _) = physics.insert(piston, ColliderBuilder::cuboid(0.5, 3.0, 2.0));
    (physics, piston)
}

/// Mostly toward the middle, with a change of mind twice a second. Multiples of the golden ratio stand in for dice.
fn whim(bot: &Character, place: usize, tick: u64) -> Input {
    let dice =
        |salt: f64| (((tick + 7 * place as u64) / 30 * 31 + place as u64) as f64 * salt * 1.618_033_988_75).fract();
    let aim = DVec3::new(dice(1.0) - 0.5, 0.0, dice(3.7) - 0.5) * 12.0 - bot.position().with_y(0.0);
    let input = Input::default().moving(aim).sprinting(dice(5.3) < 0.5).jumping(dice(7.1) < 0.2);
    input.crouching(dice(11.9) < 0.15).sliding(dice(13.3) < 0.15)
}

/// The gap in metres, if it is under 2 cm.
fn gap(one: &Collider, other: &Collider) -> Option<f32> {
    contact(one.position(), one.shape(), other.position(), other.shape(), 0.02).unwrap().map(|contact| contact.dist)
}

#[test]
fn a_crowd_stays_out_of_the_scenery_and_of_each_other() {
    let (mut physics, piston) = room();
    let mut world = mirror(&mut physics);
    let spawn = |number: u32| {
        let mut config = shaped(SHAPES[number as usize % 3]);
        config.collision.stand_on_characters = number.is_multiple_of(2);
        let feet = [f64::from(number % 6) - 2.5, 0.0, f64::from(number / 6) - 1.5];
        Character::spawn(config, Spawn::at(feet).with_id(1_000_000 + number), &world).unwrap()
    };
    let mut bots: Vec<_> = (0..BOTS).map(spawn).collect();
    let insert = |bot: &Character| Proxy::insert(bot, &mut world, &mut physics.bodies, &mut physics.colliders);
    let (mut proxies, mut crowd, mut touches) = (bots.iter().map(insert).collect::<Vec<_>>(), Crowd::new(), [0; 2]);
    for number in 1..=TICKS {
        bots.iter().for_each(|bot| world.apply_impulses(bot.outcome(), &mut physics.bodies));
        let stroke = 5.0 * (1.0 - (number as f32 * 0.01).cos());
        physics.bodies[piston].set_next_kinematic_translation(Vector::X * (stroke - 7.5));
        physics.step();
        let tick = Tick::new(number, DT);
        world.advance(&mut physics.bodies, &physics.colliders, tick).unwrap();
        let inputs: Vec<_> = bots.iter().enumerate().map(|(place, bot)| whim(bot, place, number)).collect();
        crowd.step(&mut bots, &inputs, &world, tick).unwrap();
        for (proxy, bot) in proxies.iter_mut().zip(&bots) {
            proxy.follow(bot, &world, &mut physics.bodies, &mut physics.colliders);
        }

        let is_crushed =
            |place: usize| bots[place].outcome().events().iter().any(|event| matches!(event, Event::Crushed { .. }));
        let capsule = |place: usize| &physics.colliders[proxies[place].collider()];
        for (place, bot) in bots.iter().enumerate() {
            let feet = bot.position();
            assert!(feet.y > -0.001 && feet.with_y(0.0).abs().max_element() < 7.0, "out at {feet} on tick {number}");
            for (_, body) in physics.colliders.iter() {
                let is_judged =
                    body.parent().is_none_or(|body| physics.bodies[body].is_kinematic() && !is_crushed(place));
                let Some(gap) = is_judged.then(|| gap(capsule(place), body)).flatten() else { continue };
                assert!(gap > -0.002, "bot {place} is {gap} m from a body on tick {number}");
                touches[0] += u32::from(body.parent().is_some());
            }
            for other in (0..place).filter(|&other| !is_crushed(place) && !is_crushed(other)) {
                let Some(gap) = gap(capsule(place), capsule(other)) else { continue };
                assert!(gap > -0.01, "bots {other} and {place} are {gap} m apart on tick {number}");
                touches[1] += 1;
            }
        }
    }
    assert!(touches.iter().all(|&count| count > 500), "too few touches of movers and of each other: {touches:?}");
}
