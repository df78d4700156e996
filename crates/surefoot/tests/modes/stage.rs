//! One level, played at several tick rates, both at rest and on a platform that travels and turns.
//!
//! Every tick is also checked for overlap, and replayed from bytes in a character that has never stepped.

use std::ops::{Deref, DerefMut};

use surefoot::glam::DVec3;
use surefoot::modes::{Game, Standard};
use surefoot::{Body, BodyId, Button, Character, Config, Filter, Input, Pose, Queries, Spawn, State, Tick, World};

use crate::support::*;

const VELOCITY: [f64; 3] = [1.5, 0.0, -1.0];
/// In degrees a second.
const SPIN: f64 = 15.0;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub rate: f64,
    pub turns: bool,
}

/// At 30, 60 and 240 Hz, at rest.
pub fn at_each_rate(test: impl Fn(Setting)) {
    play(false, &test);
}

/// At 30, 60 and 240 Hz, on the turning platform.
pub fn on_the_platform(test: impl Fn(Setting)) {
    play(true, &test);
}

/// At 30, 60 and 240 Hz, at rest and on the turning platform.
pub fn everywhere(test: impl Fn(Setting)) {
    play(false, &test);
    play(true, &test);
}

fn play(turns: bool, test: &impl Fn(Setting)) {
    for rate in [30.0, 60.0, 240.0] {
        let setting = Setting { rate, turns };
        println!("{setting:?}");
        test(setting);
    }
}

pub fn hold(button: Button) -> Input {
    idle().holding(button, true)
}

/// A wall across the way east, whose face is at `x` and whose top is at `height`.
pub fn wall_at(x: f64, height: f64) -> Body {
    cuboid([6.0, height, 40.0], [x + 3.0, height / 2.0, 0.0])
}

/// A roof from `x` to `x + length`, whose underside is at `height`.
pub fn roof(x: f64, length: f64, height: f64) -> Body {
    cuboid([length, 2.0, 40.0], [x + length / 2.0, height + 1.0, 0.0])
}

/// A floor that ends at `x`.
pub fn floor_until(x: f64) -> Body {
    cuboid([40.0, 1.0, 40.0], [x - 20.0, -0.5, 0.0])
}

/// How far east the feet get toward a wall at `x`.
pub fn short_of(x: f64) -> f64 {
    x - RADIUS - SKIN
}

impl Setting {
    pub fn dt(self) -> f64 {
        1.0 / self.rate
    }

    /// The character faces east. Body 0 is the first of `bodies`, which must not be turned, and carries the rest.
    pub fn stage(self, bodies: impl IntoIterator<Item = Body>, config: Config, feet: [f64; 3]) -> Stage {
        self.stage_game(bodies, config, (), feet)
    }

    pub fn stage_game<G: Game>(
        self,
        bodies: impl IntoIterator<Item = Body>,
        config: Config,
        game_config: G::Config,
        feet: [f64; 3],
    ) -> Stage<G> {
        let mut bodies: Vec<Body> = bodies.into_iter().collect();
        let home = bodies[0].pose_at(0.0);
        if self.turns {
            let child = |body: &Body| {
                let pose = body.pose_at(0.0);
                body.clone().with_pose(Pose::new(home.point_to_local(pose.position), pose.rotation)).child_of(0)
            };
            bodies =
                [moving(bodies[0].clone(), VELOCITY, SPIN)].into_iter().chain(bodies[1..].iter().map(child)).collect();
        }
        let sim = Sim::of_game(bodies, config, game_config, Spawn::at(feet).facing(-90.0)).at_rate(self.rate);
        let mut stage = Stage { fresh: sim.hero.clone(), sim, home, turns: self.turns };
        if !stage.hero.is_grounded() {
            let velocity = stage.platform_velocity();
            stage.hero.set_velocity(velocity).unwrap();
        }
        stage
    }
}

/// Its inputs and its answers are in the level's own axes, however the platform has moved.
pub struct Stage<G: Game = Standard> {
    sim: Sim<G>,
    fresh: Character<G>,
    home: Pose,
    turns: bool,
}

impl<G: Game> Deref for Stage<G> {
    type Target = Sim<G>;

    fn deref(&self) -> &Sim<G> {
        &self.sim
    }
}

impl<G: Game> DerefMut for Stage<G> {
    fn deref_mut(&mut self) -> &mut Sim<G> {
        &mut self.sim
    }
}

impl<G: Game> Stage<G> {
    fn pose(&self, time: f64) -> Pose {
        self.world.get(0).unwrap().pose_at(time)
    }

    /// The feet.
    pub fn at(&self) -> DVec3 {
        self.home.point_to_world(self.pose(self.time()).point_to_local(self.hero.position()))
    }

    /// The velocity of the platform's point that the feet are at, in the world's axes.
    pub fn platform_velocity(&self) -> DVec3 {
        let arm = self.hero.position() - self.pose(self.time()).position;
        if self.turns { DVec3::from(VELOCITY) + (DVec3::Y * SPIN.to_radians()).cross(arm) } else { DVec3::ZERO }
    }

    /// From the world's axes to the level's.
    pub fn local(&self, vector: DVec3) -> DVec3 {
        self.pose(self.time()).rotation.conjugate() * vector
    }

    pub fn velocity(&self) -> DVec3 {
        self.local(self.hero.relative_velocity())
    }

    pub fn mode(&self) -> &'static str {
        self.hero.mode_name()
    }

    pub fn base(&self) -> Option<u32> {
        (0..16).find(|&id| self.hero.base() == Some(BodyId::from(id)))
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Config)) {
        let mut config = self.hero.config().clone();
        change(&mut config);
        self.fresh.set_config(config.clone()).unwrap();
        self.hero.set_config(config).unwrap();
    }

    #[track_caller]
    pub fn step(&mut self, input: Input) -> &Sample<G> {
        let tick = Tick::at_rate(self.world.now().number() + 1, self.rate);
        let input = input.moving(self.pose(tick.time()).rotation * input.movement());
        let mut twin = self.fresh.clone();
        twin.set_id(self.hero.id());
        twin.set_state(State::from_bytes(&self.hero.state().to_bytes()).unwrap());
        self.sim.step(input);
        twin.step(input, &self.world, tick).unwrap();
        assert!(twin.state().to_bytes() == self.hero.state().to_bytes(), "{twin:?} is not {:?}", self.hero);

        let filter = self.hero.id().map_or(Filter::default(), |id| Filter::default().ignoring(id));
        for overlap in self.world.overlaps(self.hero.capsule(), filter, tick).unwrap() {
            let is_open = self.hero.config().fly.no_clip || self.world.get(overlap.body).is_some_and(Body::is_one_way);
            assert!(overlap.depth <= 0.001 || is_open, "{overlap:?} by {:?}", self.hero);
        }
        self.trace.last().unwrap()
    }

    /// Holds an input for this long, and gives those ticks.
    #[track_caller]
    pub fn run(&mut self, seconds: f64, input: Input) -> &[Sample<G>] {
        let first = self.trace.len();
        for _ in 0..(seconds * self.rate).round() as usize {
            self.step(input);
        }
        &self.trace[first..]
    }

    /// Holds an input until something holds after a tick, and gives the seconds that it took.
    #[track_caller]
    pub fn until(&mut self, input: Input, holds: impl Fn(&Self) -> bool) -> f64 {
        let start = self.time();
        while self.time() < start + 10.0 {
            self.step(input);
            if holds(self) {
                return self.time() - start;
            }
        }
        panic!("it has not happened in 10 s, and the character is {} at {}", self.mode(), self.at());
    }

    #[track_caller]
    pub fn until_mode(&mut self, input: Input, mode: &str) -> f64 {
        self.until(input, |stage| stage.mode() == mode)
    }

    /// The modes that it has been in at the ends of ticks, in order.
    pub fn modes(&self) -> Vec<&'static str> {
        let mut modes: Vec<_> = self.trace.iter().map(|sample| sample.mode_name()).collect();
        modes.dedup();
        modes
    }
}
