//! Each station does what its sign says.

use glam::DVec3;
use surefoot::config::CharacterShape;
use surefoot::{BuiltinWorld, Button, Character, Config, Input, World};

use crate::{Scenario, Scene};

#[test]
fn each_orange_rider_shows_the_rule_that_it_lacks() {
    let course = Scenario::course();
    let mut scene = Scene::new(&course).unwrap();
    while scene.tick().time() < 3.5 {
        scene.step().unwrap();
    }
    let rider = |name: &str| scene.characters().iter().find(|one| one.id() == course.id_of(name)).unwrap();
    for rig in ["ride", "jump"] {
        assert_eq!(rider(&format!("blue-{rig}")).base(), course.id_of(&format!("rig-{rig}-blue")));
        assert!(rider(&format!("orange-{rig}")).position().y < 0.1, "orange stayed on the {rig} deck");
    }
    assert!((rider("blue-turn").yaw() + 45.0).abs() < 0.01 && rider("orange-turn").yaw().abs() < 0.01);
    assert_eq!(rider("player").base(), course.id_of("ground"));
}

#[test]
fn the_plane_lock_and_the_heavier_fall_each_part_a_pair() {
    let course = Scenario::course();
    let mut scene = Scene::new(&course).unwrap();
    let mut feet_at = |time: f64, names: [&str; 2]| {
        while scene.tick().time() < time {
            scene.step().unwrap();
        }
        names.map(|name| scene.characters().iter().find(|one| one.id() == course.id_of(name)).unwrap().position())
    };
    // At 10 m/s and 18 m/s², they rise for 0.56 s. Blue comes down in 0.32 s, and orange in 0.56 s.
    let [blue, orange] = feet_at(2.95, ["blue-fall", "orange-fall"]);
    assert!(blue.y < 0.05 && orange.y > 1.0, "{blue} {orange}");
    let [blue, orange] = feet_at(6.0, ["blue-lock", "orange-lock"]);
    assert!((blue.z + 2.6).abs() < 1e-6 && blue.x > 56.0, "{blue}");
    assert!((orange.z + 1.4).abs() > 0.5, "{orange}");
}

/// The player, alone on the course.
struct Visit {
    course: Scenario,
    world: BuiltinWorld,
    player: Character,
}

impl Visit {
    fn in_each_shape(feet: [f64; 3]) -> [Self; 3] {
        let course = Scenario::course();
        [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box].map(|shape| {
            let (world, mut config) = (course.world(), Config::clone(course.actors()[0].config()));
            config.shape = shape;
            Self { course: course.clone(), player: Character::spawn(config, feet, &world).unwrap(), world }
        })
    }

    /// Returns the height of the feet at their highest.
    fn hold(&mut self, input: Input, ticks: u32) -> f64 {
        let step = |_| {
            let number = self.world.now().number() + 1;
            let tick = self.course.advance(&mut self.world, number).unwrap();
            self.player.step(input, &self.world, tick).unwrap();
            self.player.position().y
        };
        (0..ticks).map(step).fold(f64::MIN, f64::max)
    }

    fn jump(&mut self, input: Input, ticks: u32) {
        self.hold(input.jumping(true), 20);
        self.hold(input, ticks);
    }

    #[track_caller]
    fn assert_is(&self, mode: &str, base: &str) {
        let player = &self.player;
        let found = (player.mode_name(), player.base().and_then(|id| self.course.name_of(id)));
        assert_eq!(found, (mode, Some(base)), "{:?} at {}", player.shape(), player.position());
    }
}

fn toward(direction: DVec3) -> Input {
    Input::default().moving(direction)
}

#[test]
fn the_plank_keeps_only_one_who_crouches() {
    for mut visit in Visit::in_each_shape([40.0, 0.0, 7.0]) {
        // It would lie down, with crouch held for so long.
        let mut config = Config::clone(visit.player.config());
        config.prone.enabled = false;
        visit.player.set_config(config).unwrap();
        visit.hold(toward(DVec3::Z), 90);
        visit.hold(toward(DVec3::X).crouching(true), 90);
        visit.assert_is("walking", "mode-guard-plank");
        visit.hold(toward(DVec3::X), 60);
        visit.assert_is("walking", "ground-east");
    }
}

#[test]
fn the_shelves_are_jumped_up_and_dropped_through_one_at_a_time() {
    for mut visit in Visit::in_each_shape([47.0, 0.0, 14.0]) {
        for shelf in 1..=3 {
            visit.jump(Input::default(), 30);
            visit.assert_is("walking", &format!("mode-one-way-{shelf}"));
        }
        visit.hold(Input::default().holding(Button::DROP, true), 3);
        visit.hold(Input::default(), 60);
        visit.assert_is("walking", "mode-one-way-2");
    }
}

#[test]
fn the_ledge_is_held_shimmied_along_and_climbed() {
    for mut visit in Visit::in_each_shape([55.0, 0.0, 12.0]) {
        visit.hold(toward(DVec3::Z).facing(180.0).jumping(true), 6);
        visit.hold(toward(DVec3::Z), 60);
        visit.assert_is("hanging", "mode-hang");
        visit.hold(toward(DVec3::X), 40);
        assert!(visit.player.position().x > 55.5);
        visit.jump(Input::default(), 90);
        visit.assert_is("walking", "mode-hang");
    }
}

#[test]
fn the_chimney_is_climbed_from_wall_to_wall() {
    for mut visit in Visit::in_each_shape([63.5, 0.0, 15.0]) {
        for way in [DVec3::X, DVec3::NEG_X, DVec3::X, DVec3::NEG_X] {
            visit.jump(toward(way), 0);
            let slides = (0..30).any(|_| {
                visit.hold(toward(way), 1);
                visit.player.mode_name() == "wall-sliding"
            });
            assert!(slides, "{:?} at {}", visit.player.shape(), visit.player.position());
        }
        assert!(visit.player.position().y > 3.0, "{}", visit.player.position());
    }
}

#[test]
fn a_leap_from_the_sea_lands_on_the_raft() {
    for mut visit in Visit::in_each_shape([52.0, -2.0, 26.0]) {
        visit.hold(Input::default(), 120);
        visit.assert_is("swimming", "sea");
        visit.jump(Input::default(), 60);
        visit.assert_is("walking", "mode-leap-hoop");
    }
}

#[test]
fn a_jump_reaches_the_planet() {
    for mut visit in Visit::in_each_shape([42.0, 0.0, -18.0]) {
        visit.jump(Input::default(), 60);
        visit.assert_is("walking", "mode-planet");
    }
}

#[test]
fn the_gravity_room_is_crossed_on_its_roof() {
    for mut visit in Visit::in_each_shape([53.0, 0.0, -14.0]) {
        visit.hold(toward(DVec3::NEG_Z), 30);
        visit.hold(Input::default(), 90);
        visit.assert_is("walking", "mode-gravity-roof");
        visit.hold(toward(DVec3::X), 50);
        visit.hold(Input::default(), 90);
        visit.assert_is("walking", "ground-east");
    }
}

#[test]
fn starting_again_from_the_gravity_room_ends_upright_at_the_start() {
    for mut visit in Visit::in_each_shape([53.0, 0.0, -18.0]) {
        visit.hold(Input::default(), 90);
        visit.assert_is("walking", "mode-gravity-roof");
        visit.player.teleport([0.0, 0.0, 14.0]).unwrap();
        visit.hold(Input::default(), 60);
        visit.assert_is("walking", "ground");
        assert!(visit.player.position().distance(DVec3::Z * 14.0) < 0.05, "{}", visit.player.position());
    }
}

#[test]
fn the_steep_net_is_walked_up_and_the_gentle_scree_is_not() {
    for (x, heights) in [(62.0, 0.0..0.5), (66.0, 2.3..3.0)] {
        for mut visit in Visit::in_each_shape([x, 0.0, -14.0]) {
            let highest = visit.hold(toward(DVec3::NEG_Z), 80);
            assert!(heights.contains(&highest), "{:?} reached {highest} at x = {x}", visit.player.shape());
        }
    }
}
