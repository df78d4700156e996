//! A ship that travels, turns and rolls, with something aboard for every mode, and random play on it.

use proptest::prelude::*;
use proptest::test_runner::{Config as Proptest, RngSeed, TestRunner};
use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{
    Body, BuiltinWorld, Button, Character, Config, Finish, Input, Key, LayeredMove, Path, Repeat, Shape, Tick, Volume,
    World,
};

use crate::support::*;

pub const BUILTIN_MODES: [&str; 10] =
    ["climbing", "dashing", "falling", "flying", "mantling", "prone", "sliding", "swimming", "walking", "wall-running"];

/// Places on the ship: before the ladder, a crate, the pool, a long wall, a ramp, a crawlway and the turntable.
const STATIONS: [[f64; 3]; 7] = [
    [7.0, 0.1, 0.0],
    [-1.0, 0.1, 5.0],
    [-8.0, 1.5, -8.0],
    [-6.0, 2.0, 11.6],
    [-1.0, 0.1, -4.0],
    [2.0, 0.1, -10.0],
    [-9.0, 0.6, 4.0],
];

pub fn every_mode() -> Config {
    let mut config = Config::default();
    (config.prone.enabled, config.dash.enabled, config.mantle.enabled) = (true, true, true);
    (config.wall_run.enabled, config.ladder.enabled, config.swim.enabled, config.fly.enabled) =
        (true, true, true, true);
    config
}

pub fn ship() -> BuiltinWorld {
    let keys = [
        Key::new(0.0, [0.0; 3]),
        Key::new(3.0, [9.0, 1.0, -3.0]).rotated([3.0, 40.0, -2.0]),
        Key::new(7.0, [4.0, -1.0, 8.0]).rotated([-3.0, 130.0, 3.0]),
    ];
    let hull = Body::new(Shape::cuboid([60.0, 0.2, 60.0]).unwrap()).along(Path::keys(keys, Repeat::PingPong).unwrap());
    let aboard = [
        cuboid([4.0, 3.5, 8.0], [10.0, 1.75, 0.0]),
        cuboid([6.0, 4.0, 0.3], [7.85, 2.0, 0.0]).rotated([0.0, -90.0, 0.0]).with_volume(Volume::Ladder),
        cuboid([2.0, 1.4, 3.0], [1.0, 0.7, 5.0]),
        cuboid([7.0, 3.0, 7.0], [-8.0, 1.5, -8.0]).with_volume(Volume::Water),
        cuboid([1.0, 3.3, 7.0], [-4.5, 1.65, -8.0]),
        cuboid([30.0, 6.0, 0.5], [0.0, 3.0, 12.25]),
        cuboid([6.0, 0.2, 3.0], [2.0, 0.8, -4.0]).rotated([0.0, 0.0, 20.0]),
        cuboid([3.0, 0.3, 3.0], [5.0, 1.0, -10.0]),
        moving(Body::new(Shape::cylinder(2.5, 0.5).unwrap()).at([-10.0, 0.25, 4.0]), [0.0; 3], 70.0),
        // Something overhead for a grapple, which moves across the ship.
        moving(cuboid([50.0, 0.5, 50.0], [0.0, 9.0, 0.0]), [0.0; 3], -10.0),
    ];
    world_of([hull].into_iter().chain(aboard.map(|body| body.child_of(0))))
}

/// An input that is held for a while, and what the game does to the character first.
#[derive(Clone, Debug)]
pub struct Beat {
    seconds: f64,
    /// Degrees from the ship's +X axis, or no push.
    heading: Option<f64>,
    input: Input,
    station: Option<usize>,
    layered: Option<LayeredMove>,
}

fn layered_move() -> impl Strategy<Value = LayeredMove> {
    let vector = prop::array::uniform3(-6.0..6.0).prop_map(DVec3::from);
    (0..4, vector, 0.05..0.6, -1_i8..2, any::<[bool; 3]>()).prop_map(|(kind, vector, duration, priority, flags)| {
        let layered = match kind {
            0 => LayeredMove::constant(vector, duration),
            1 => LayeredMove::radial(vector, vector.x, duration),
            2 => LayeredMove::to_point_on(9, vector * 0.5, duration),
            _ => LayeredMove::jump_arc(vector, 1.0, duration),
        };
        let layered = if flags[0] { layered.additive() } else { layered.with_priority(priority) };
        let layered = if flags[1] { layered.with_gravity() } else { layered };
        layered.finishing(if flags[2] { Finish::Clamp(6.0) } else { Finish::Discard })
    })
}

pub fn beats(count: usize) -> impl Strategy<Value = Vec<Beat>> {
    use prop::{bool::weighted, option::weighted as sometimes};
    let held = |button: Button, chance| weighted(chance).prop_map(move |is_held| u32::from(is_held) * button.bit());
    let buttons = [
        held(Button::JUMP, 0.35),
        held(Button::SPRINT, 0.3),
        held(Button::CROUCH, 0.15),
        held(Button::SLIDE, 0.25),
        held(Button::DASH, 0.1),
        held(Button::FLY, 0.03),
        held(Button::custom::<0>(), 0.25),
    ];
    let root_motion = sometimes(0.04, prop::array::uniform3(-0.1..0.1));
    let input = (buttons, -30.0..90.0, root_motion).prop_map(|(buttons, pitch, root_motion)| {
        let input = idle().with_buttons(buttons.into_iter().sum()).aiming(pitch);
        root_motion.map_or(input, |motion| input.with_root_motion(motion))
    });
    let heading = sometimes(0.9, prop_oneof![-20.0..20.0, -180.0..180.0]);
    let parts = (0.04..0.7, heading, input, sometimes(0.25, 0..STATIONS.len()), sometimes(0.1, layered_move()));
    let beat = parts.prop_map(|(seconds, heading, input, station, layered)| Beat {
        seconds,
        heading,
        input,
        station,
        layered,
    });
    prop::collection::vec(beat, 1..=count)
}

/// The same cases on every run.
pub fn runner(cases: u32) -> TestRunner {
    let defaults = Proptest::default();
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(4), None);
    TestRunner::new(Proptest { cases, rng_seed, failure_persistence, max_shrink_iters: 200, ..defaults })
}

/// Moves the world on tick by tick, and leaves it to `step` to step the character.
pub fn perform<G: Game>(
    hero: &mut Character<G>,
    world: &mut BuiltinWorld,
    beats: &[Beat],
    rate: f64,
    mut step: impl FnMut(&mut Character<G>, Input, &BuiltinWorld, Tick),
) {
    for beat in beats {
        for index in 0..(beat.seconds * rate).ceil() as u32 {
            let tick = Tick::at_rate(world.now().number() + 1, rate);
            world.advance(tick).unwrap();
            let pose = world.body(0.into(), tick).unwrap().end;
            if let Some(station) = beat.station.filter(|_| index == 0) {
                hero.teleport(pose.point_to_world(STATIONS[station].into())).unwrap();
            }
            if let Some(layered) = beat.layered.filter(|_| index == 0 && hero.moves().count() < 3) {
                hero.add_move(layered).unwrap();
            }
            let input = beat.heading.map_or(beat.input, |heading| {
                let direction = pose.rotation * toward(heading).movement();
                beat.input.moving(direction).facing(surefoot::math::forward_to_yaw(direction, DVec3::Y))
            });
            step(hero, input, world, tick);
        }
    }
}
