//! Platforms that only the server can steer.

use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Input, Pose, Shape, World, math};

use crate::rig::*;

/// Steers at up to 20° a second and sails at up to 12 m/s, with a new whim every third of a second.
struct Helm {
    pose: Pose,
    yaw: f64,
    whim: (f64, f64),
    random: fastrand::Rng,
}

impl Helm {
    fn new() -> Self {
        Self { pose: Pose::at([0.0, -0.1, 0.0]), yaw: 0.0, whim: (0.0, 0.0), random: fastrand::Rng::with_seed(5) }
    }

    fn frame(&mut self, rig: &mut Rig) {
        if rig.world.now().number().is_multiple_of(20) {
            self.whim = (self.random.f64() * 40.0 - 20.0, 8.0 + self.random.f64() * 4.0);
        }
        self.yaw += self.whim.0 / 60.0;
        self.pose.rotation = math::turn(DVec3::Y, self.yaw);
        self.pose.position += self.pose.rotation * DVec3::NEG_Z * self.whim.1 / 60.0;
        rig.world.set_pose(DECK, self.pose).unwrap();
        rig.frame();
    }
}

fn aboard(feet: [f64; 3], loss: f64, script: impl Fn(f64) -> Input + 'static) -> Rig {
    let mut world = world_of(deck().posed());
    let cabin = Body::new(Shape::cuboid([20.0, 2.0, 20.0]).unwrap()).at([-40.0, 1.1, 0.0]).child_of(DECK);
    world.insert(BodyId(2), cabin).unwrap();
    let mut rig = Rig::new(world);
    rig.server.replicate(DECK).unwrap();
    rig.join(feet, link(200, 0, 0.0), script);
    rig.run_to(0.5);
    rig.players[0].down.set_conditions(link(200, 0, loss));
    rig
}

/// The worst errors of the first guesses over 20 s, on the deck and in the world.
fn errors(mut rig: Rig) -> (f64, f64) {
    let (mut helm, mut guesses) = (Helm::new(), std::collections::BTreeMap::new());
    let (mut on_deck, mut in_world) = (0.0_f64, 0.0_f64);
    let place = |world: &dyn World, feet| (world.body(DECK, world.now()).unwrap().end.point_to_local(feet), feet);
    for _ in 0..1200 {
        helm.frame(&mut rig);
        let player = &rig.players[0];
        let guess = place(&player.world, player.client.character().unwrap().position());
        guesses.insert(player.world.now().number(), guess);
        if let Some(guess) = guesses.get(&rig.world.now().number()) {
            let truth = place(&rig.world, rig.feet(HERO));
            (on_deck, in_world) = (on_deck.max(guess.0.distance(truth.0)), in_world.max(guess.1.distance(truth.1)));
        }
    }
    println!("{on_deck:.1e} m on the deck, {in_world:.2} m in the world");
    assert!(rig.players[0].client.stats().largest_correction < 0.01);
    (on_deck, in_world)
}

#[test]
fn a_rider_is_within_a_centimetre_on_a_deck_that_turns_unpredictably() {
    let stroll = |time: f64| Input::default().moving(math::yaw_to_forward(time * 90.0, DVec3::Y));
    let look =
        |time: f64| Input::default().moving(DVec3::NEG_Z).in_frame(surefoot::InputFrame::Facing).facing(time * 90.0);
    let rigs = [
        aboard([20.0, 0.0, 0.0], 0.0, idle),
        aboard([20.0, 0.0, 0.0], 0.0, stroll),
        aboard([20.0, 0.0, 0.0], 0.2, look),
        aboard([-40.0, 2.0, 0.0], 0.0, stroll),
    ];
    for (on_deck, in_world) in rigs.map(errors) {
        assert!(on_deck < 0.01 && in_world > 0.5, "{on_deck} m on the deck, {in_world} m in the world");
    }
}

#[test]
fn the_drawn_ship_does_not_jolt_and_its_rider_stays_on_the_spot() {
    let (mut rig, mut helm) = (aboard([20.0, 0.0, 0.0], 0.0, idle), Helm::new());
    let mut path = Vec::new();
    for _ in 0..600 {
        helm.frame(&mut rig);
        let player = &rig.players[0];
        let pose = player.client.body_pose(DECK, &player.world).unwrap();
        assert!(math::across(pose.point_to_local(player.drawn()), DVec3::Y).distance(DVec3::X * 20.0) < 1e-3);
        path.push((pose.position, player.world.body(DECK, player.world.now()).unwrap().end.position));
    }
    let jolt = |place: fn(&(DVec3, DVec3)) -> DVec3| {
        let bends = path[60..].windows(3).map(|at| (place(&at[0]) + place(&at[2]) - 2.0 * place(&at[1])).length());
        bends.fold(0.0, f64::max)
    };
    assert!(jolt(|places| places.0) < 0.3 * jolt(|places| places.1));
    assert_eq!(rig.players[0].client.stats().corrections, 0);
}

#[test]
fn a_ship_that_jumps_is_not_drawn_on_its_way() {
    let mut rig = aboard([0.0, 50.0, 150.0], 0.0, idle);
    rig.world.teleport(DECK, [1.0, -0.1, 0.0]).unwrap();
    let mut look = || {
        rig.frame();
        rig.players[0].client.body_pose(DECK, &rig.players[0].world).unwrap().position.x
    };
    let places: Vec<f64> = (0..30).map(|_| look()).collect();
    assert!(places.iter().all(|&x| x == 0.0 || x == 1.0) && places[29] == 1.0, "{places:?}");
}
