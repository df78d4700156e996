//! Landing and standing on other characters.

use super::*;

fn stacking() -> Config {
    tuned(|c| c.collision.stand_on_characters = true)
}

fn all_but_first(input: Input) -> impl Fn(&Character) -> Input {
    move |member| if member.id() == Some(BodyId(100)) { idle() } else { input }
}

#[test]
fn heads_that_leave_no_way_down_are_ground() {
    let wall = cuboid([1.0, 9.0, 9.0], [-0.81, 4.5, 0.0]);
    let cases: [(&[[f64; 3]], _); 3] = [
        (&[[0.33, 0.0, 0.0], [-0.33, 0.0, 0.0]], None),
        (&[[0.4, 0.0, 0.0], [-0.2, 0.0, 0.35], [-0.2, 0.0, -0.35]], None),
        (&[[0.1, 0.0, 0.0]], Some(wall)),
    ];
    for (below, wall) in cases {
        for has_ids in [true, false] {
            let cast = [[0.0, 2.2, 0.0]].iter().chain(below).map(|&place| (plain(), place));
            let mut group = Group::of([floor()].into_iter().chain(wall.clone()), cast);
            group.members[1..].iter_mut().filter(|_| !has_ids).for_each(|member| member.set_id(None));
            group.wait(60);
            for _ in 0..30 {
                group.wait(1);
                assert!(group.members[0].is_grounded() && group.at(0).y > 1.5, "{below:?} {has_ids}");
            }
            group.run(30, only_first(idle().jumping(true)), &[]);
            assert!(group.at(0).y > 2.7, "{below:?} {has_ids}");
            group.assert_kept_apart();
        }
    }
}

#[test]
fn a_landing_on_riders_is_the_same_at_any_speed_of_the_deck() {
    for (below, config) in [(&[0.33, -0.33][..], plain()), (&[-0.1], plain()), (&[0.1], plain()), (&[0.1], stacking())]
    {
        let [still, fast] = [0.0, 20.0].map(|speed| {
            let cast = [[0.0, 2.4, 0.0]].into_iter().chain(below.iter().map(|&x| [x, 0.0, 0.0]));
            let mut group = Group::new(moving(deck(60.0), [speed, 0.0, 0.0], 0.0), &config, cast);
            group.members[0].set_velocity([speed, 0.0, 0.0]).unwrap();
            group.wait(120);
            group.assert_kept_apart();
            group.at(0) - DVec3::X * (2.0 * speed)
        });
        near_point(fast, still, 0.02);
    }
}

#[test]
fn a_change_of_the_carriers_size_or_place_gives_a_jump_no_speed() {
    type Change = fn(&mut Character);
    let changes: [(Change, f64); 3] = [
        (|_| {}, 1.8),
        (|low| low.set_capsule_scale(1.0, 2.0).unwrap(), 3.6),
        (|low| low.teleport([0.0, 30.0, 5.0]).unwrap(), 1.8),
    ];
    for (change, head) in changes {
        for delay in 0..3 {
            let mut group = Group::new(floor(), &stacking(), [[0.0; 3], [0.0, 2.0, 0.0]]);
            group.run(60, only_first(idle().crouching(true)), &[]);
            change(&mut group.members[0]);
            group.wait(delay);
            for _ in 0..60 {
                group.run(1, all_but_first(idle().jumping(true)), &[]);
                assert!(group.at(1).y < head + 1.25 + 0.02, "{} m after {delay} ticks", group.at(1).y);
            }
            group.assert_kept_apart();
        }
    }
}

#[test]
fn a_carrier_neither_jumps_nor_stands_its_rider_into_a_roof() {
    let roof = |height: f64| cuboid([9.0, 1.0, 9.0], [0.0, height + 0.5, 0.0]);
    let mut group = Group::of([floor(), roof(5.7)], [0.0, 1.9, 3.8].map(|y| (stacking(), [0.0, y, 0.0])));
    group.wait(60);
    let mut highest = 0.0_f64;
    for _ in 0..60 {
        group.run(1, only_first(idle().jumping(true)), &[]);
        highest = highest.max(group.at(0).y);
    }
    near(highest, 0.3 - 3.0 * SKIN, 0.003);
    group.assert_kept_apart();

    let mut group = Group::new(floor(), &stacking(), [[0.0; 3], [0.0, 1.9, 0.0]]);
    group.run(60, only_first(idle().crouching(true)), &[]);
    group.world.insert(1, roof(3.2)).unwrap();
    group.wait(10);
    assert!(group.members[0].is_crouched() && group.members[1].base() == Some(BodyId(100)));
    group.assert_kept_apart();
}

#[test]
fn a_rider_goes_along_when_its_carrier_is_pushed() {
    let ram = moving(cuboid([0.2, 1.0, 4.0], [-1.5, 0.5, 0.0]), [1.0, 0.0, 0.0], 0.0);
    let cast = [[0.0; 3], [0.7, 0.0, 0.0], [0.7, 1.85, 0.0]].map(|place| (stacking(), place));
    let mut group = Group::of([floor(), ram], cast);
    group.wait(180);
    group.assert_kept_apart();
    near_point(group.at(2), group.at(1) + DVec3::Y * (1.8 + SKIN), 1e-3);
    near(group.at(1).x, 1.6 + 3.0 * RADIUS + 2.0 * SKIN, 0.005);
}

#[test]
fn a_lintel_scrapes_a_rider_off() {
    let lintel = cuboid([1.0, 3.0, 9.0], [2.5, 3.6, 0.0]);
    let mut group = Group::of([floor(), lintel], [[0.0; 3], [0.1, 1.85, 0.0]].map(|place| (stacking(), place)));
    group.wait(20);
    group.run(120, only_first(east()), &[]);
    group.assert_kept_apart();
    assert!(group.at(0).x > 7.0 && group.at(1).y < 0.01, "{} {}", group.at(0), group.at(1));
}

#[test]
fn a_rider_who_runs_over_a_head_keeps_to_its_curve() {
    let mut group = Group::new(floor(), &stacking(), [[0.0; 3], [0.0, 1.85, 0.0]]);
    group.wait(20);
    for _ in 0..3 {
        group.run(1, all_but_first(east().sprinting(true)), &[]);
        assert!(group.members[1].is_grounded());
        near(overlap(&group.members[0], &group.members[1]), -SKIN, 1e-5);
    }
}

#[test]
fn a_rider_who_steps_off_is_not_run_into_by_the_one_that_it_left() {
    for jump in 0..12 {
        let mut group = Group::new(floor(), &stacking(), [[0.0; 3], [0.0, 1.85, 0.0], [0.61, 0.0, 0.0]]);
        group.wait(20);
        for tick in 0..12 {
            let input = |member: &Character| match member.id().unwrap().0 {
                100 => idle().jumping(tick == jump),
                101 => east(),
                _ => idle(),
            };
            group.run(1, input, &[]);
        }
        group.assert_kept_apart();
    }
}

#[test]
fn a_rider_who_is_held_back_from_its_carrier_is_not_grounded_in_the_air() {
    let shelf = cuboid([1.0, 0.1, 4.0], [0.81, 1.8, 0.0]);
    let mut group = Group::of([floor(), shelf], [[0.0; 3], [0.1, 1.85, 0.0]].map(|place| (stacking(), place)));
    group.wait(20);
    assert_eq!(group.members[1].base(), Some(BodyId(100)));
    // The head drops by 0.8 m, and the shelf's edge turns the rider aside.
    group.run(1, only_first(idle().crouching(true)), &[]);
    let rider = &group.members[1];
    assert!(overlap(&group.members[0], rider) < -0.02 && !rider.is_grounded() && rider.mode_name() == "falling");
}

#[test]
fn one_who_does_not_ride_keeps_to_a_head_that_sinks() {
    let config = tuned(|c| (c.collision.stand_on_characters, c.platform.ride, c.crouch_height) = (true, false, 1.6));
    let mut group = Group::new(floor(), &config, [[0.0; 3], [0.0, 1.85, 0.0]]);
    group.wait(40);
    group.run(1, only_first(idle().crouching(true)), &[]);
    assert!(group.members[1].is_grounded());
    near(group.at(1).y, 1.6 + 2.0 * SKIN, 1e-4);
}
