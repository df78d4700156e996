//! Cylinders and boxes, over a link with lag and loss.

use surefoot::config::CharacterShape::{self, Box as Cuboid, Capsule as Round, Cylinder};
use surefoot::glam::DVec3;
use surefoot::{Body, BodyId, Button, Capsule, Config, Input, InputFrame, Shape, World};
use surefoot_net::{Change, ClientId, Remote};

use crate::rig::*;

const SHAPES: [CharacterShape; 3] = [Round, Cylinder, Cuboid];

fn shaped(shape: CharacterShape) -> Config {
    let mut config = Config::default();
    config.shape = shape;
    config
}

fn seen(rig: &Rig, id: BodyId) -> Remote {
    let player = &rig.players[0];
    player.client.remotes(&player.world).find(|remote| remote.id == id).unwrap()
}

/// What an upright figure of the default size is, by two rays: one past its shoulder, which misses a capsule, and one
/// down through a corner, which only a box has.
fn shape_by_rays(figure: Capsule) -> CharacterShape {
    let feet = figure.low() - DVec3::Y * 0.3;
    let hits = |from: [f64; 3], reach: DVec3| figure.cast_ray(feet + DVec3::from(from), reach).unwrap().is_some();
    assert!(hits([-5.0, 0.9, 0.28], DVec3::X * 10.0) && !hits([-5.0, 0.9, 0.32], DVec3::X * 10.0));
    let (shoulder, corner) = (hits([-5.0, 1.77, 0.27], DVec3::X * 10.0), hits([0.27, 3.0, 0.27], DVec3::Y * -4.0));
    SHAPES[usize::from(shoulder) + usize::from(corner)]
}

#[test]
fn a_flat_shape_is_predicted_exactly_over_kerbs_on_a_ship() {
    for shape in [Cylinder, Cuboid] {
        let mut world = scripted_ship();
        let kerb = Body::new(Shape::cuboid([60.0, 0.2, 3.0]).unwrap()).at([0.0, 0.2, -6.0]);
        world.insert(2, kerb.child_of(DECK)).unwrap();
        let mut rig = Rig::new(world);
        rig.join([5.0, 0.0, 0.0], bad_link(), busy).config.shape = shape;
        rig.run_to(12.0);
        assert!(rig.truth.values().any(|state| state.base() == Some(BodyId(2))));
        assert_eq!((rig.players[0].client.character().unwrap().shape(), rig.mispredicted()), (shape, vec![]));
    }
}

#[test]
fn a_remote_stops_the_player_as_its_own_shape_whether_it_is_simulated_or_not() {
    // Along a diagonal, a box reaches √2 radii.
    let reach = |shape| if shape == Cuboid { 0.3 * std::f64::consts::SQRT_2 } else { 0.3 };
    for (own, other) in [(Round, Cuboid), (Cuboid, Cylinder), (Cuboid, Cuboid), (Cylinder, Round)] {
        for simulated in [4, 0] {
            let mut settings = settings();
            settings.max_simulated = simulated;
            let mut rig: Rig = Rig::with(floor(), 60.0, settings);
            rig.join([-4.0, 0.0, -4.0], bad_link(), |_| Input::default().moving([1.0, 0.0, 1.0])).config.shape = own;
            rig.join([0.0; 3], bad_link(), idle).config.shape = other;
            rig.run_to(2.0);
            let gap = |state: &surefoot::State| state.position().length() - reach(own) - reach(other);
            let nearest = rig.truth.values().map(gap).fold(f64::INFINITY, f64::min);
            let guessed = rig.players[0].predicted.values().map(gap).fold(f64::INFINITY, f64::min);
            let case = format!("{own:?} at {other:?} with {simulated} simulated: {nearest} and {guessed}");
            assert!((0.0..0.02).contains(&nearest) && (guessed - nearest).abs() < 0.002, "{case}");
            assert!(simulated == 0 || rig.mispredicted().is_empty(), "{case}");
        }
    }
}

#[test]
fn two_flat_shapes_that_walk_into_each_other_on_a_ship_are_exact() {
    let mut rig = Rig::new(scripted_ship());
    let along = |way: f64| move |_| Input::default().moving(DVec3::X * way).in_frame(InputFrame::Base);
    rig.join([-5.0, 0.0, 0.0], bad_link(), along(1.0)).config.shape = Cuboid;
    rig.join([5.0, 0.0, 0.0], bad_link(), along(-1.0)).config.shape = Cylinder;
    let apart = |tick| {
        rig.run_to(f64::from(tick) / 60.0);
        rig.feet(HERO).distance(rig.feet(OTHER))
    };
    let nearest = (1..=180).map(apart).fold(f64::INFINITY, f64::min);
    assert!((0.6..0.63).contains(&nearest), "{nearest}");
    assert_eq!(rig.mispredicted(), [0_u64; 0]);
}

#[test]
fn a_remote_is_drawn_and_hit_as_its_shape_near_and_far_with_or_without_a_report() {
    for (shape, away) in SHAPES.into_iter().flat_map(|shape| [(shape, 1.5), (shape, 20.0)]) {
        let mut rig = Rig::new(floor());
        rig.join([0.0; 3], bad_link(), |time| east(time).holding(Button::custom::<0>(), time > 2.0));
        rig.join([0.0, 0.0, away], bad_link(), |time| east(time).turning(3.0)).config.shape = shape;
        for (seconds, has_report) in [(1.5, false), (3.0, true)] {
            rig.run_to(seconds);
            let now = rig.world.now().number();
            assert_eq!((now - 2..=now).any(|tick| rig.server.view(ClientId(0), tick).is_some()), has_report);
            let rewound = rig.server.capsule_seen_by(ClientId(0), OTHER, &rig.world).unwrap();
            let past = rig.server.capsule_at(OTHER, now as f64 - 10.5).unwrap();
            assert_eq!([seen(&rig, OTHER).capsule(), rewound, past].map(shape_by_rays), [shape; 3], "{away} m away");
        }
    }
}

#[test]
fn a_shot_meets_the_shape_that_was_drawn_while_a_change_is_on_its_way() {
    let mut rig = Rig::new(floor());
    rig.join([0.0; 3], bad_link(), idle);
    rig.join([0.0, 0.0, 20.0], bad_link(), east);
    rig.run_to(1.0);
    rig.server.schedule(OTHER, 120, Change::Config(Box::new(shaped(Cuboid)))).unwrap();
    rig.run_to(2.05);
    let shapes = |rig: &Rig| {
        let rewound = rig.server.capsule_seen_by(ClientId(0), OTHER, &rig.world).unwrap();
        [rig.server.character(OTHER).unwrap().shape(), seen(rig, OTHER).shape, rewound.shape()]
    };
    assert_eq!(shapes(&rig), [Cuboid, Round, Round]);
    rig.run_to(2.8);
    assert_eq!(shapes(&rig), [Cuboid; 3]);
    assert_eq!([119.0, 120.0].map(|tick| rig.server.capsule_at(OTHER, tick).unwrap().shape()), [Round, Cuboid]);
    assert_eq!(rig.players[1].client.stats().corrections, 0);
}
