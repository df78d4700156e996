//! Characters that push each other.

use super::*;

fn pusher(mass: f64, x: f64) -> (Config, [f64; 3]) {
    (tuned(|c| (c.collision.pushing, c.collision.mass) = (true, mass)), [x, 0.0, 0.0])
}

#[test]
fn a_walker_moves_a_queue_at_its_share_of_their_mass() {
    for (walker, others, rate) in [(800.0, 1, 30), (80.0, 1, 120), (2.0, 1, 60), (80.0, 3, 60), (0.0, 1, 60)] {
        let queue = (1..=others).map(|place| pusher(80.0, 0.604 * f64::from(place)));
        let mut group = Group::of(corridor(), [pusher(walker, 0.0)].into_iter().chain(queue));
        group.rate = rate.into();
        group.run(rate, only_first(east()), &[]);
        near(group.at(0).x, 4.0 * walker / (walker + 80.0 * f64::from(others)), 0.01);
        group.assert_kept_apart();
        assert!(group.members[1].outcome().contacts().iter().any(|side| side.is_character && side.body == BodyId(100)));
    }
}

#[test]
fn one_who_does_not_push_is_not_pushed() {
    let mut group = Group::of(corridor(), [pusher(2000.0, 0.0), pusher(20.0, 1.0), (plain(), [3.0, 0.0, 0.0])]);
    group.run(120, only_first(east()), &[]);
    group.assert_kept_apart();
    assert_eq!(group.at(2).x, 3.0);
    near(group.at(0).x, 3.0 - 2.0 * (2.0 * RADIUS + SKIN), 0.003);
}

#[test]
fn a_push_against_a_wall_neither_shakes_nor_crushes() {
    let end = cuboid([1.0, 3.0, 4.0], [4.5, 1.5, 0.0]);
    let cast = [pusher(2000.0, 0.0), pusher(20.0, 1.0), pusher(20.0, 2.0)];
    let mut group = Group::of(corridor().into_iter().chain([end]), cast);
    group.run(90, only_first(east()), &[]);
    let before = [0, 1, 2].map(|place| group.at(place));
    for _ in 0..30 {
        group.run(1, only_first(east()), &[]);
        (0..3).for_each(|place| near_point(group.at(place), before[place], 5e-4));
    }
    group.assert_kept_apart();
    near(group.at(2).x, 4.0 - RADIUS - SKIN, 1e-3);
}

#[test]
fn equals_who_push_head_on_stay_put() {
    let mut group = Group::of(corridor(), [pusher(80.0, -1.0), pusher(80.0, 1.0)]);
    group.run(240, |member| if member.position().x < 0.0 { east() } else { toward(180.0) }, &[]);
    near(group.at(0).x, -RADIUS - SKIN / 2.0, 0.005);
}

#[test]
fn an_ogre_wades_through_goblins_who_cannot_move_it() {
    let mut ogre = pusher(2000.0, 0.0).0;
    (ogre.radius, ogre.height, ogre.crouch_height) = (0.7, 3.0, 2.0);
    let goblin = tuned(|c| (c.height, c.collision.pushing, c.collision.mass) = (1.2, true, 10.0));
    let horde = (0..49).map(|n| (goblin.clone(), [2.0 + 0.65 * f64::from(n / 7), 0.0, 0.65 * f64::from(n % 7) - 1.9]));
    let mut group = Group::of([floor()], [(ogre, [0.0; 3])].into_iter().chain(horde));
    group.run(120, only_first(east()), &[]);
    assert!(group.at(0).x > 7.5, "{}", group.at(0));
    // They mob it, and the push of all 49 at once would move it at a fifth of their pace.
    let from = group.at(0);
    let mob = |member: &Character| if member.radius() > 0.5 { idle() } else { idle().moving(from - member.position()) };
    group.run(120, mob, &[]);
    assert!(group.at(0).distance(from) < 8.0 * 490.0 / 2490.0, "{}", group.at(0));
    group.assert_kept_apart();
}

#[test]
fn two_who_enter_a_door_together_get_through() {
    for (width, config) in [(0.7, plain()), (0.9, Config::default()), (1.1, Config::default()), (1.1, plain())] {
        let mut config = config;
        config.collision.pushing = true;
        let jamb = |side: f64| cuboid([0.3, 3.0, 10.0], [0.15, 1.5, side * (5.0 + width / 2.0)]);
        let mut group =
            Group::of([floor(), jamb(1.0), jamb(-1.0)], [-0.4, 0.4].map(|z| (config.clone(), [-2.0, 0.0, z])));
        let input = |member: &Character| idle().moving([1.0, 0.0, -member.position().z.clamp(-0.3, 0.3)]);
        group.run(240, input, &[]);
        assert!(group.at(0).x > 1.0 && group.at(1).x > 1.0, "{width} m: {} {}", group.at(0), group.at(1));
        group.assert_kept_apart();
    }
}

#[test]
fn a_leap_at_a_heavy_one_loses_its_momentum() {
    let mut group = Group::of([floor()], [pusher(20.0, 0.0), pusher(2000.0, 1.5)]);
    group.members[0].add_impulse([12.0, 3.0, 0.0]).unwrap();
    group.wait(20);
    assert!(!group.members[0].is_grounded() && group.members[0].velocity().x < 0.2 && group.at(1).x < 1.51);
}

#[test]
fn one_who_is_pushed_off_a_ledge_falls_in_that_tick() {
    let mut group = Group::of([deck(4.0)], [pusher(800.0, 0.0), pusher(20.0, 1.0)]);
    let mut departures = 0;
    for _ in 0..40 {
        group.run(1, only_first(east()), &[]);
        let pushed = &group.members[1];
        departures += pushed.outcome().events().iter().filter(|event| event.name() == "left-ground").count();
        assert_eq!(pushed.mode_name() == "walking", pushed.is_grounded());
        near_point(pushed.outcome().interpolate(1.0).position, pushed.position(), 1e-12);
    }
    assert_eq!(departures, 1);
}
