//! Overlap that a carry, a pusher or a spawn makes, and that the whole island must give way to.

use surefoot::{Event, LayeredMove};

use super::*;

fn ram(speed: f64) -> Body {
    moving(cuboid([0.2, 3.0, 20.0], [-0.5, 1.5, 0.0]), [speed, 0.0, 0.0], 0.0)
}

fn queue(count: u32) -> impl Iterator<Item = (Config, [f64; 3])> {
    (0..count).map(|place| (plain(), [0.62 * f64::from(place), 0.0, 0.0]))
}

/// Rows of 0.7 m, each a little out of line.
fn block(count: u32, across: u32) -> impl Iterator<Item = (Config, [f64; 3])> {
    (0..count).map(move |place| {
        let (row, column) = (f64::from(place / across), f64::from(place % across));
        (plain(), [0.7 * row, 0.0, 0.7 * (column - f64::from(across - 1) / 2.0) + 0.04 * (row % 3.0)])
    })
}

#[test]
fn a_push_goes_down_a_queue_in_the_same_tick() {
    for (count, speed) in [(6, 3.0), (40, 3.0), (6, 60.0)] {
        let mut group = Group::of([floor(), ram(speed)], queue(count));
        group.wait(60);
        group.assert_kept_apart();
        for place in 0..count {
            near(
                group.at(place as usize).x,
                speed - 0.4 + RADIUS + SKIN + f64::from(place) * (2.0 * RADIUS + SKIN),
                0.0013 * f64::from(place + 1),
            );
        }
    }
}

#[test]
fn a_ploughed_crowd_keeps_apart_and_is_the_same_in_any_order_and_beside_another() {
    let (mut alone, mut beside) = (Group::of([floor(), ram(4.0)], block(36, 6)), {
        let far = (0..9).map(|_| (plain(), [-50.0, 0.0, 0.0]));
        Group::of([floor(), ram(4.0)], block(36, 6).chain(far))
    });
    beside.members.reverse();
    alone.wait(120);
    beside.wait(120);
    alone.assert_kept_apart();
    assert!((0..36).all(|place| alone.members[place].state() == beside.members[44 - place].state()));
    assert!((0..36).all(|place| alone.at(place).x > 7.6));
}

#[test]
fn a_queue_is_pushed_up_a_step() {
    let mut group = Group::of([floor(), ram(2.0), cuboid([40.0, 0.25, 9.0], [23.0, 0.125, 0.0])], queue(4));
    group.wait(80);
    group.assert_kept_apart();
    near(group.at(3).y, 0.25 + SKIN, 1e-6);
}

#[test]
fn a_belt_packs_its_riders_against_a_wall() {
    let wall = |x: f64, z: f64, size| cuboid(size, [x, 1.5, z]);
    let belt = deck(60.0).with_surface_velocity([3.0, 0.0, 0.0]);
    let walls = [wall(8.0, 0.0, [1.0, 3.0, 9.0]), wall(0.0, 2.3, [30.0, 3.0, 1.0]), wall(0.0, -2.3, [30.0, 3.0, 1.0])];
    let mut group = Group::of([belt].into_iter().chain(walls), block(40, 5));
    group.wait(180);
    group.assert_kept_apart();
    assert!((0..40).all(|place| group.at(place).x > 2.0));
}

#[test]
fn one_whom_a_belt_brings_does_not_push_one_who_stands_beyond_it() {
    let belt = cuboid([10.0, 1.0, 4.0], [-5.0, -0.5, 0.0]).with_surface_velocity([3.0, 0.0, 0.0]);
    let landing = cuboid([10.0, 1.0, 4.0], [5.0, -0.5, 0.0]);
    let mut group = Group::of([belt, landing], [0.4, -1.0, -2.0, -3.0].map(|x| (plain(), [x, 0.0, 0.0])));
    group.wait(90);
    group.assert_kept_apart();
    assert_eq!(group.at(0).x, 0.4);
    near(group.at(3).x, 0.4 - 3.0 * (2.0 * RADIUS + SKIN), 0.005);
}

#[test]
fn two_with_no_room_are_both_crushed_and_stay_out_of_the_walls() {
    let stop = cuboid([1.0, 3.0, 4.0], [1.5, 1.5, 0.0]);
    let mut group = Group::of(corridor().into_iter().chain([stop, ram(0.5)]), queue(2));
    // There is room until the 1.4 m between the faces have shrunk to 1.2 m.
    group.wait(22);
    group.assert_kept_apart();
    group.wait(38);
    for (place, other) in [(0, 101), (1, 100)] {
        let [Event::Crushed { body, depth, .. }] = group.members[place].outcome().events() else { panic!() };
        assert_eq!(*body, BodyId(other));
        near(*depth, 0.3 + 2.0 * SKIN, 0.005);
    }
    near(group.at(1).x, 1.0 - RADIUS - SKIN, 1e-3);
}

#[test]
fn a_shared_spawn_point_clears_in_one_tick() {
    for count in [3, 30, 60] {
        let mut group = Group::new(floor(), &plain(), vec![[0.0; 3]; count]);
        group.wait(1);
        group.assert_kept_apart();
        assert!((0..count).all(|place| group.at(place).length() < 0.7 * (count as f64).sqrt()));
    }
}

#[test]
fn one_who_is_teleported_into_another_gives_way() {
    let mut group = Group::new(floor(), &plain(), [[0.0; 3], [9.0, 0.0, 0.0]]);
    group.members[1].teleport([0.1, 0.0, 0.0]).unwrap();
    group.wait(1);
    assert_eq!(group.at(0).x, 0.0);
    near(group.at(1).x, 2.0 * RADIUS + SKIN, 1e-4);
}

#[test]
fn a_move_that_is_faster_than_anyone_expected_ends_clear() {
    struct Blink;
    impl Game for Blink {
        type Mode = Builtin;
        type Data = bool;
        type Config = ();

        fn tick(context: &mut Context<'_, Self>, _: f64) {
            if *context.data {
                context.motor.add_move(LayeredMove::constant([162.0, 0.0, 0.0], 1.0)).unwrap();
            }
        }
    }
    let mut world = world_of([floor()]);
    let mut pair = [0.0, 3.0].map(|x| Character::<Blink>::spawn_game(plain(), (), [x, 0.0, 0.0], &world).unwrap());
    *pair[0].data_mut() = true;
    world.advance(Tick::at_rate(1, 60.0)).unwrap();
    Crowd::new().step(&mut pair, &[idle(); 2], &world, world.now()).unwrap();
    assert_eq!(pair[1].position().x, 3.0);
    near(pair[0].position().x, 3.0 - 2.0 * RADIUS - SKIN, 1e-4);
}

#[test]
fn a_jumping_crowd_in_a_cabin_keeps_apart_at_any_speed() {
    for speed in [0.0, 20.0] {
        let part = |size, centre| moving(cuboid(size, centre), [speed, 0.0, 0.0], 0.0);
        let mut bodies = vec![part([9.0, 1.0, 9.0], [1.4, -0.5, 0.0])];
        for side in [-2.7, 2.7] {
            bodies.extend([part([1.0, 20.0, 9.0], [1.4 + side, 10.0, 0.0]), part([9.0, 20.0, 1.0], [1.4, 10.0, side])]);
        }
        let mut group = Group::of(bodies, block(25, 5).map(|(_, place)| (Config::default(), place)));
        for spell in 0..24 {
            let input = |member: &Character| {
                let dice = (member.id().unwrap().0 * 31 + spell).wrapping_mul(2_654_435_761) >> 8;
                toward(f64::from(dice % 360))
                    .jumping(dice.is_multiple_of(3))
                    .crouching(dice.is_multiple_of(7))
                    .sprinting(true)
            };
            group.run(15, input, &[]);
        }
        group.assert_kept_apart();
    }
}
