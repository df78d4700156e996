//! Rewriting what a built-in world remembers. The judge is a world that was told of each change in time.

use surefoot::glam::DVec3;
use surefoot::{Aabb, Body, BodyId, BuiltinWorld, Character, Config, Input, Path, Pose, Shape, Tick, World};

const LIFT: BodyId = BodyId(1);
const RAIL: BodyId = BodyId(2);

fn tick(number: u64) -> Tick {
    Tick::at_rate(number, 60.0)
}

fn slab() -> Body {
    Body::new(Shape::cuboid([4.0, 0.2, 4.0]).unwrap()).at([0.0, -0.1, 0.0])
}

/// Rises at 3 m/s from the start of this tick.
fn rising(from: u64) -> Body {
    let path = Path::steady([0.0, -0.1, 0.0], [0.0, 3.0, 0.0], [0.0; 3]).unwrap();
    slab().along(path.starting_at(tick(from - 1).time()))
}

fn level() -> BuiltinWorld {
    let mut world = BuiltinWorld::new();
    world.insert(LIFT, slab()).unwrap();
    world.insert(RAIL, slab().at([30.0, 0.0, 0.0]).child_of(LIFT)).unwrap();
    world
}

/// Plays 60 ticks, giving the lift each body just before its tick.
fn played(changes: &[(u64, Option<Body>)]) -> BuiltinWorld {
    let mut world = level();
    for number in 1..=60 {
        match changes.iter().find(|(due, _)| *due == number).cloned() {
            Some((_, Some(body))) if world.contains(LIFT) => world.replace(LIFT, body).unwrap(),
            Some((_, Some(body))) => world.insert(LIFT, body).unwrap(),
            Some((_, None)) => world.remove(LIFT).unwrap(),
            None => {}
        }
        world.advance(tick(number)).unwrap();
    }
    world
}

/// What the trees find round each place that a body can be, on each tick.
fn found(world: &BuiltinWorld) -> Vec<(u64, BodyId, Pose, Pose, bool)> {
    let mut all = Vec::new();
    for number in 1..=world.now().number() {
        for (x, y) in [0.0, 30.0].into_iter().flat_map(|x| [0.0, 1.0, 2.0, 3.0].map(|y| (x, y))) {
            let bounds = Aabb::new([x, y - 0.5, 0.0], [x, y + 0.5, 0.0]);
            let mut note =
                |view: surefoot::BodyView<'_>| all.push((number, view.id, view.start, view.end, view.is_cut));
            world.fixed_near(bounds, tick(number), &mut note);
            world.moving_near(bounds, tick(number), &mut note);
        }
    }
    all
}

#[test]
fn a_rewritten_past_is_the_past_of_a_world_that_knew() {
    let bodies = |from| [None, Some(rising(from)), Some(slab()), Some(slab().at([0.0, 2.0, 0.0]))];
    for (wrong_at, right_at) in [(20, 20), (40, 20), (60, 2), (60, 60)] {
        for (wrong, right) in bodies(wrong_at).iter().flat_map(|wrong| bodies(right_at).map(|right| (wrong, right))) {
            let mut world = played(&[(wrong_at, wrong.clone())]);
            world.rewrite_body(LIFT, tick(right_at), right.clone()).unwrap();
            let mut judge = played(&[(right_at, right)]);
            assert!(found(&world) == found(&judge), "ticks {wrong_at} and {right_at}");
            for number in 61..300 {
                [&mut world, &mut judge].into_iter().for_each(|world| world.advance(tick(number)).unwrap());
            }
            assert!(found(&world) == found(&judge), "ticks {wrong_at} and {right_at}");
            assert_eq!(world.contains(LIFT), judge.contains(LIFT));
        }
    }
}

#[test]
fn a_character_that_has_cached_a_floor_replays_on_what_replaced_it() {
    for (body, height) in [(Some(rising(31)), 1.5), (None, -Config::default().gravity / 8.0)] {
        let mut world = level();
        let mut hero = Character::spawn(Config::default(), DVec3::ZERO, &world).unwrap();
        let mut saved = hero.state();
        for number in 1..=60 {
            world.advance(tick(number)).unwrap();
            hero.step(Input::default(), &world, tick(number)).unwrap();
            saved = if number == 30 { hero.state() } else { saved };
        }
        world.rewrite_body(LIFT, tick(31), body).unwrap();
        hero.set_state(saved);
        (31..=60).for_each(|number| _ = hero.step(Input::default(), &world, tick(number)).unwrap());
        assert!((hero.position().y - height).abs() < 0.2, "{}", hero.position());
    }
}

#[test]
fn a_path_that_starts_elsewhere_is_a_jump() {
    let mut world = played(&[]);
    world.rewrite_body(LIFT, tick(50), Some(rising(10))).unwrap();
    assert_eq!([49, 50, 51].map(|number| world.body(LIFT, tick(number)).unwrap().is_cut), [false, true, false]);
}

#[test]
fn a_hidden_body_and_its_children_are_absent_but_can_be_changed() {
    let mut world = played(&[]);
    let mut hero = Character::spawn(Config::default(), DVec3::ZERO, &world).unwrap();
    world.hide_body(LIFT, true);
    hero.step(Input::default(), &world, tick(60)).unwrap();
    assert!(!hero.is_grounded() && found(&world).is_empty() && world.bodies().count() == 0);
    world.replace(LIFT, rising(61)).unwrap();
    (61..=90).for_each(|number| world.advance(tick(number)).unwrap());
    assert!(world.contains(LIFT) && found(&world).is_empty());
    world.hide_body(LIFT, false);
    assert!(found(&world).iter().any(|&(number, id, _, end, _)| (number, id) == (90, RAIL) && end.position.y > 1.39));
}

#[test]
fn a_bad_rewrite_changes_nothing() {
    let mut world = played(&[]);
    let bad = [(61, slab()), (30, slab().at([f64::NAN; 3])), (30, slab().child_of(RAIL))];
    assert!(bad.into_iter().all(|(number, body)| world.rewrite_body(LIFT, tick(number), Some(body)).is_err()));
    assert_eq!(found(&world), found(&played(&[])));
}
