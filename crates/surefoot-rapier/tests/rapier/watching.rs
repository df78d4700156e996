//! Changes to colliders that have rested, whether the world watches them or is told.

use rapier3d::prelude::*;
use surefoot::{BodyId, Filter, Queries, Tick, World};
use surefoot_rapier::RapierWorld;

use crate::game::*;

/// What characters can tell of each of the first `count` colliders.
fn seen(world: &RapierWorld, count: u32) -> Vec<Option<String>> {
    let describe = |index| {
        let view = world.body(BodyId(1 << 31 | index), world.now())?;
        let body = view.body;
        Some(format!(
            "{:?}",
            (view.end, body.shape().bounds(), body.layers(), body.blocks(), body.volume(), body.mass())
        ))
    };
    (0..count).map(describe).collect()
}

/// Makes the `kind`th edit to a collider or to its body.
fn edit(physics: &mut PhysicsWorld, handle: ColliderHandle, kind: usize, size: f32) {
    let (collider, place) = (&mut physics.colliders[handle], Vector::splat(size));
    match (kind, collider.parent()) {
        (0, _) => collider.set_shape(SharedShape::ball(size)),
        (1, _) => collider.set_sensor(!collider.is_sensor()),
        (2, _) => collider.set_enabled(!collider.is_enabled()),
        (3, _) => collider.set_collision_groups(InteractionGroups::all().with_filter((size as u32).into())),
        (4, _) => collider.shape_mut().as_ball_mut().unwrap().radius = size,
        (5, Some(_)) => collider.set_translation_wrt_parent(place),
        (5 | 6, None) => collider.set_translation(place),
        (6, Some(body)) => physics.bodies[body].set_translation(place, false),
        (7, Some(body)) => physics.bodies[body].set_enabled(size < 5.0),
        (8, Some(body)) => physics.bodies[body].set_body_type(RigidBodyType::Dynamic, true),
        (9, Some(body)) => _ = physics.remove_body(body),
        _ => _ = physics.remove_collider(handle),
    }
}

#[test]
fn after_any_edits_the_world_is_as_one_that_was_made_afresh() {
    for watches in [true, false] {
        let (mut physics, mut world, mut thrown) = (PhysicsWorld::new(), RapierWorld::new(), 0.0_f64);
        world.set_watches_fixed(watches);
        // The squares' multiples of the golden ratio stand in for dice.
        let mut dice = |sides: usize| {
            thrown += 1.0;
            ((thrown * thrown * 1.618_033_988_75).fract() * sides as f64) as usize
        };
        for number in 0..400 {
            for _ in 0..dice(if number == 0 { 60 } else { 4 }) {
                let body = (dice(2) == 0).then(|| physics.insert_body(RigidBodyBuilder::fixed()));
                physics.insert_collider(ColliderBuilder::ball(0.5).translation(Vector::X * dice(900) as f32), body);
            }
            for _ in 0..dice(7) {
                let Some((handle, _)) = physics.colliders.iter().nth(dice(physics.colliders.len())) else { break };
                edit(&mut physics, handle, dice(12), 1.0 + dice(8) as f32);
                if !watches {
                    world.mark_changed(handle);
                }
            }
            world.advance(&mut physics.bodies, &physics.colliders, Tick::new(number, DT)).unwrap();
            let (found, expected) = (seen(&world, 400), seen(&mirror(&mut physics), 400));
            assert_eq!(found.iter().zip(&expected).find(|(found, expected)| found != expected), None, "tick {number}");
        }
        assert!(seen(&world, 400).iter().flatten().count() > 20);
    }
}

#[test]
fn an_unwatched_collider_is_not_read_until_it_is_marked_and_then_is_followed_for_good() {
    let mut physics = PhysicsWorld::new();
    let ground = physics.colliders.insert(floor());
    let mut world = mirror(&mut physics);
    world.set_watches_fixed(false);
    world.mark_changed(ColliderHandle::invalid());
    for (height, is_marked, expected) in [(1.0, false, 0.0), (1.0, true, 1.0), (1.0, false, 1.0), (2.0, false, 2.0)] {
        physics.colliders[ground].set_translation(Vector::Y * (height - 0.5));
        // What comes and goes meanwhile needs no look at the floor.
        let debris = physics.insert(dynamic(9.0, 9.0, 9.0), ColliderBuilder::ball(0.1));
        if is_marked {
            world.mark_changed(ground);
        }
        world.advance(&mut physics.bodies, &physics.colliders, world.now().next()).unwrap();
        assert_eq!(world.collider(world.id(debris.1)), Some(debris.1));
        physics.remove_body(debris.0);
        let hit = world.cast_ray([0.0, 5.0, 0.0], [0.0, -9.0, 0.0], Filter::default(), world.now()).unwrap();
        assert_near(hit.unwrap().point.y, expected, 1e-6);
    }
}
