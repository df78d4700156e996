//! Players who are near enough to touch.

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, BuiltinWorld, Input, InputFrame, Shape, World, math};
use surefoot_net::{ClientEvent, ClientId};

use crate::rig::*;

fn ahead(time: f64) -> Input {
    east(time).in_frame(InputFrame::Base)
}

fn seen(rig: &Rig, player: usize, id: BodyId) -> DVec3 {
    let player = &rig.players[player];
    player.client.remotes(&player.world).find(|remote| remote.id == id).unwrap().placement.position
}

fn with_block(mut world: BuiltinWorld, id: u32, size: [f64; 3], place: [f64; 3]) -> BuiltinWorld {
    world.insert(id, Body::new(Shape::cuboid(size).unwrap()).at(place)).unwrap();
    world
}

/// The first player's mispredicted ticks from `seconds` on.
fn wrong_from(rig: &Rig, seconds: f64) -> usize {
    rig.mispredicted().into_iter().filter(|&tick| tick as f64 >= seconds * 60.0).count()
}

#[test]
fn a_runner_moves_no_idle_player_whether_it_is_simulated_or_not() {
    let walled = with_block(floor(), 2, [0.2, 3.0, 20.0], [4.0, 1.5, 0.0]);
    let ledge = world_of(deck().at([-95.4, -0.1, 0.0]));
    for (world, simulated) in [floor(), walled, ledge].into_iter().flat_map(|world| [(world.clone(), 4), (world, 0)]) {
        let mut settings = settings();
        settings.max_simulated = simulated;
        let mut rig: Rig = Rig::with(world, 60.0, settings);
        rig.join([4.5, 0.0, 0.0], bad_link(), idle);
        rig.join([-4.0, 0.0, 0.0], bad_link(), |time| east(time).sprinting(true));
        rig.run_to(3.0);
        assert!(rig.feet(OTHER).x > 3.5);
        assert_eq!(wrong_from(&rig, 0.0), 0, "with {simulated} simulated");
    }
}

#[test]
fn two_who_walk_into_each_other_are_exact_on_the_ground_and_on_a_ship() {
    for world in [floor(), scripted_ship()] {
        let mut rig = Rig::new(world);
        rig.join([-5.0, 0.0, 0.0], bad_link(), ahead);
        rig.join([5.0, 0.0, 0.0], bad_link(), |time| ahead(time).moving(DVec3::NEG_X));
        rig.run_to(1.6);
        assert!(rig.feet(HERO).distance(rig.feet(OTHER)) < 0.63);
        rig.run_to(4.0);
        assert_eq!(wrong_from(&rig, 0.0), 0);
    }
}

#[test]
fn a_follower_sees_its_leader_ahead_and_is_held_to_its_pace() {
    let mut rig = Rig::new(scripted_ship());
    rig.join([0.0; 3], bad_link(), ahead);
    // Only its own config says why it is slow, and it is not the follower's.
    rig.join([0.7, 0.0, 0.0], bad_link(), ahead).config.walk.speed = 2.0;
    rig.run_to(1.0);
    for _ in 0..30 {
        rig.frame();
        let truth = rig.feet(OTHER) - rig.feet(HERO);
        let drawn = [seen(&rig, 0, OTHER) - rig.players[0].drawn(), rig.players[1].drawn() - seen(&rig, 1, HERO)];
        // The deck turns 6° a second, and the clients are a fifth of a second ahead.
        assert!(truth.length() < 0.7 && drawn.iter().all(|gap| gap.distance(truth) < 0.03), "{drawn:?} {truth}");
    }
    assert_eq!(wrong_from(&rig, 0.6), 0);
}

#[test]
fn a_steady_push_is_exact_for_the_pusher_and_the_pushed() {
    let corridor =
        with_block(with_block(floor(), 2, [99.0, 3.0, 1.0], [0.0, 1.5, 0.82]), 3, [99.0, 3.0, 1.0], [0.0, 1.5, -0.82]);
    let mut rig = Rig::new(corridor);
    rig.join([5.0, 0.0, 0.0], bad_link(), idle).config.collision.pushing = true;
    rig.join([0.0; 3], bad_link(), east).config.collision.pushing = true;
    rig.run_to(5.0);
    assert!(rig.feet(HERO).x > 6.0);
    assert_eq!((wrong_from(&rig, 0.0), rig.players[1].client.stats().corrections), (0, 0));
}

#[test]
fn one_who_is_carried_is_drawn_on_its_carrier_and_neither_is_corrected() {
    let mut rig = Rig::new(floor());
    rig.join([0.0; 3], bad_link(), |time| if time > 1.0 { east(time) } else { idle(time) });
    rig.join([0.0, 1.83, 0.0], bad_link(), idle).config.collision.stand_on_characters = true;
    rig.run_to(2.0);
    let corrections = rig.players[1].client.stats().corrections;
    for _ in 0..180 {
        rig.frame();
        let gaps = [seen(&rig, 0, OTHER) - rig.players[0].drawn(), rig.players[1].drawn() - seen(&rig, 1, HERO)];
        assert!(gaps.iter().all(|gap| gap.with_y(0.0).length() < 0.01), "{gaps:?}");
    }
    assert!(rig.feet(OTHER).x > 15.0 && rig.feet(OTHER).y > 1.8);
    assert_eq!((wrong_from(&rig, 0.0), rig.players[1].client.stats().corrections), (0, corrections));
}

#[test]
fn a_passer_by_is_drawn_without_a_jolt_and_found_by_hit_tests_where_it_is_drawn() {
    let mut rig = Rig::new(floor());
    rig.join([0.0; 3], bad_link(), idle);
    rig.join([-15.0, 0.0, 1.0], bad_link(), east);
    rig.run_to(1.0);
    let (mut path, mut drawn) = (Vec::new(), std::collections::BTreeMap::new());
    for _ in 0..330 {
        rig.frame();
        path.push(seen(&rig, 0, OTHER).x);
        drawn.insert(rig.players[0].world.now().number(), path[path.len() - 1]);
        let rewound = rig.server.capsule_seen_by(ClientId(0), OTHER, &rig.world).unwrap().low().x;
        assert!(drawn.get(&rig.world.now().number()).is_none_or(|x| (x - rewound).abs() < 0.2), "{rewound}");
    }
    // It makes up about 1.7 m as it comes within 6 m and then 3, and gives that back as it goes.
    let pace = surefoot::Config::default().walk.speed / 60.0;
    let steps: Vec<f64> = path.windows(2).map(|pair| (pair[1] - pair[0]) / pace).collect();
    assert!(steps.iter().all(|step| (0.2..1.9).contains(step)), "{steps:.1?}");
}

/// The distances of the corrections of four players who run at random in a pen 4 m square for 20 s, sorted.
fn jostle(simulated: usize) -> Vec<f64> {
    let walls = [([9.0, 3.0, 1.0], DVec3::Z), ([1.0, 3.0, 9.0], DVec3::X)];
    let walls = walls.into_iter().flat_map(|(size, axis)| [(size, axis * 2.5), (size, axis * -2.5)]);
    let pen =
        walls.zip(2..).fold(floor(), |world, ((size, at), id)| with_block(world, id, size, at.with_y(1.5).into()));
    let mut settings = settings();
    settings.max_simulated = simulated;
    let mut rig: Rig = Rig::with(pen, 60.0, settings);
    for (player, [x, z]) in (0..).zip([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]) {
        rig.join([x, 0.0, z], bad_link(), move |time| {
            let whim = (time * 2.0 + player as f64 / 4.0) as u64;
            Input::default()
                .moving(math::yaw_to_forward(fastrand::Rng::with_seed(whim * 4 + player).f64() * 360.0, DVec3::Y))
        });
    }
    rig.run_to(20.0);
    let distance = |event: &ClientEvent| match *event {
        ClientEvent::Corrected { distance, .. } => Some(distance),
        _ => None,
    };
    let mut distances: Vec<f64> = rig.players.iter().flat_map(|player| &player.events).filter_map(distance).collect();
    distances.sort_by(f64::total_cmp);
    distances
}

#[test]
fn simulating_neighbours_lessens_the_corrections_of_a_jostle() {
    let [guessed, simulated] = [0, 4].map(|most| {
        let all = jostle(most);
        let (median, worst, sum) = (all[all.len() / 2], all[all.len() - 1], all.iter().sum::<f64>());
        println!(
            "{most} simulated: {} corrections, median {median:.3} m, worst {worst:.2} m, {sum:.1} m in all",
            all.len()
        );
        sum
    });
    assert!(simulated < 0.6 * guessed);
}
