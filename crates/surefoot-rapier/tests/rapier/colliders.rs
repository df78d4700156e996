//! Groups, sensors, ids, and colliders that come, go and change.

use rapier3d::prelude::*;
use surefoot::{BodyId, Event, Tick, World};
use surefoot_rapier::Error;

use crate::game::*;

fn wall() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 2.0, 5.0).translation(Vector::X * 2.5)
}

/// Walks at the wall from the origin.
fn is_blocked(game: &mut Game) -> bool {
    game.hero.teleport([0.0; 3]).unwrap();
    game.play(60, east());
    game.hero.position().x < 2.0
}

fn walled(wall: ColliderBuilder) -> (Game, RigidBodyHandle, ColliderHandle) {
    let mut physics = on(floor());
    let (body, wall) = physics.insert(RigidBodyBuilder::fixed(), wall);
    (Game::new(physics, [0.0; 3]), body, wall)
}

#[test]
fn both_sides_groups_must_meet() {
    let (mut game, _, wall) = walled(wall());
    let mut config = surefoot::Config::default();
    config.collision.mask = surefoot::Layers::from_numbers([1, 2]).unwrap();
    game.hero.set_config(config).unwrap();
    let [one, two, three] = [Group::GROUP_1, Group::GROUP_2, Group::GROUP_3];
    for (memberships, filter, blocks) in [(two, one, true), (three, one, false), (two, two, false), (one, one, true)] {
        let groups = InteractionGroups::new(memberships, filter, InteractionTestMode::And);
        game.physics.colliders[wall].set_collision_groups(groups);
        assert_eq!(is_blocked(&mut game), blocks, "{groups:?}");
    }
}

#[test]
fn a_sensor_is_entered_and_left() {
    let (mut game, _, sensor) = walled(wall().sensor(true));
    let mut seen = Vec::new();
    for _ in 0..60 {
        game.step(east());
        seen.extend(game.hero.outcome().events().iter().filter_map(|event| match event {
            Event::Entered { body, .. } => Some((true, game.world.collider(*body))),
            Event::Exited { body, .. } => Some((false, game.world.collider(*body))),
            _ => None,
        }));
    }
    assert_eq!(seen, [(true, Some(sensor)), (false, Some(sensor))]);
}

#[test]
fn every_way_of_switching_a_collider_off_and_on_is_noticed() {
    let (mut game, body, wall) = walled(wall());
    type Switch<'a> = &'a dyn Fn(&mut Game, bool);
    let switches: [Switch; 5] = [
        &|game, on| game.physics.colliders[wall].set_enabled(on),
        &|game, on| game.physics.bodies[body].set_enabled(on),
        &|game, on| game.physics.colliders[wall].set_sensor(!on),
        &|game, on| game.world.set_hidden(wall, !on),
        &|game, on| {
            let cuboid = game.physics.colliders[wall].shape_mut().as_cuboid_mut().unwrap();
            cuboid.half_extents.y = if on { 2.0 } else { 0.01 };
        },
    ];
    for (index, switch) in switches.iter().enumerate() {
        for on in [false, true] {
            switch(&mut game, on);
            assert_eq!(is_blocked(&mut game), on, "switch {index}");
        }
    }
    game.physics.remove_body(body);
    assert!(!is_blocked(&mut game));
    game.physics.colliders.insert(self::wall());
    assert!(is_blocked(&mut game));
}

#[test]
fn a_reused_handle_index_inherits_nothing() {
    let (mut game, _, old) = walled(wall());
    game.world.adjust(old, |body| body.with_grip(0.1));
    game.advance().unwrap();
    game.physics.remove_collider(old);
    let new = game.physics.colliders.insert(ColliderBuilder::ball(1.0).translation(Vector::Z * 9.0));
    game.advance().unwrap();
    assert_eq!(game.world.id(new), game.world.id(old));
    let view = game.world.body(game.world.id(new), game.tick).unwrap();
    assert_eq!((view.body.grip(), view.moves(), view.end.position.z), (1.0, false, 9.0));
    assert_eq!((game.world.collider(view.id), game.world.rigid_body(view.id)), (Some(new), None));
}

#[test]
fn an_id_names_one_collider_and_can_be_handed_on() {
    let (mut game, body, first) = walled(wall());
    let (id, default) = (BodyId(7), game.world.id(first));
    game.world.set_id(first, id);
    game.advance().unwrap();
    assert_eq!((game.world.rigid_body(id), game.world.collider(default)), (Some(body), None));

    let second = game.physics.colliders.insert(wall());
    game.world.set_id(second, id);
    assert_eq!(game.advance().unwrap_err().to_string(), "collider 3 is left out: body 7 is already in the world");
    assert_eq!(game.world.collider(id), Some(first));

    game.physics.remove_collider(first);
    game.advance().unwrap();
    assert_eq!((game.world.collider(id), game.world.left_out().count()), (Some(second), 0));
}

#[test]
fn a_broken_collider_is_reported_once_and_stops_nothing() {
    let (mut game, _, wall) = walled(wall());
    game.physics.colliders[wall].set_translation_wrt_parent(Vector::NAN);
    let ball = game.physics.colliders.insert(ColliderBuilder::ball(-1.0));
    assert!(matches!(game.advance(), Err(Error::Collider { collider, .. }) if collider == wall));
    assert_eq!(game.world.now(), game.tick);
    game.advance().unwrap();
    let causes: Vec<_> = game.world.left_out().map(|(_, cause)| cause.to_string()).collect();
    assert!(causes[0].contains("position") && causes[1].contains("radius is -1"), "{causes:?}");

    game.physics.remove_collider(ball);
    game.physics.colliders[wall].set_translation_wrt_parent(Vector::X * 2.5);
    assert!(is_blocked(&mut game));
    assert_eq!(game.world.left_out().count(), 0);
}

#[test]
fn a_bad_tick_leaves_the_world_where_it_was() {
    let (mut game, ..) = walled(wall());
    let result = game.world.advance(&mut game.physics.bodies, &game.physics.colliders, Tick::new(1, f64::NAN));
    assert!(matches!(result, Err(Error::Tick(_))));
    assert_eq!(game.world.now().number(), 0);
    assert!(is_blocked(&mut game));
}

#[test]
fn a_one_way_collider_is_no_wall_but_is_landed_on_and_dropped_through() {
    let (mut game, _, wall) = walled(wall());
    game.world.adjust(wall, |body| body.one_way(true));
    assert!(!is_blocked(&mut game));
    game.hero.teleport([2.5, 3.0, 0.0]).unwrap();
    game.wait(60);
    assert_near(game.hero.position().y, 2.0, 0.01);
    game.play(60, surefoot::Input::default().holding(surefoot::Button::DROP, true));
    assert_near(game.hero.position().y, 0.0, 0.01);
}
