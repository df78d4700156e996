//! A world, a character and a record of every tick.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::ops::Deref;

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::modes::{Game, Standard};
use surefoot::{
    Body, BuiltinWorld, Character, Config, Event, Input, Outcome, Path, Shape, Spawn, State, Tick, World, math,
};

/// How far a resting capsule is from what it touches.
pub const SKIN: f64 = 0.004;
pub const RADIUS: f64 = 0.3;

/// Starts and stops are instant and gravity is 10, so that expected figures are plain arithmetic.
pub fn plain() -> Config {
    let mut config = Config::default();
    (config.gravity, config.jump.speed, config.air.acceleration) = (10.0, 5.0, 0.0);
    let walk = &mut config.walk;
    (walk.speed, walk.sprint_speed, walk.crouch_speed) = (4.0, 8.0, 2.0);
    (walk.acceleration, walk.braking) = (1e12, 1e12);
    config
}

/// [`plain`] with changes.
pub fn tuned(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = plain();
    change(&mut config);
    config
}

/// [`plain`] with another shape.
pub fn shaped(shape: CharacterShape) -> Config {
    tuned(|config| config.shape = shape)
}

pub fn idle() -> Input {
    Input::default()
}

/// A full push, `degrees` from +X toward +Z.
pub fn toward(degrees: f64) -> Input {
    let (sin, cos) = math::sin_cos(degrees);
    idle().moving([cos, 0.0, sin])
}

pub fn east() -> Input {
    toward(0.0)
}

pub fn cuboid(size: [f64; 3], centre: [f64; 3]) -> Body {
    Body::new(Shape::cuboid(size).unwrap()).at(centre)
}

/// A convex profile in X and Y, drawn out along Z by `reach` metres each way.
pub fn prism(profile: &[(f64, f64)], reach: f64) -> Body {
    Body::new(Shape::convex_hull(profile.iter().flat_map(|&(x, y)| [[x, y, -reach], [x, y, reach]])).unwrap())
}

/// 400 m square, with its top at y = 0.
pub fn floor() -> Body {
    cuboid([400.0, 1.0, 400.0], [0.0, -0.5, 0.0])
}

/// A square slab, 0.2 m thick, with its top at y = 0.
pub fn deck(side: f64) -> Body {
    cuboid([side, 0.2, side], [0.0, -0.1, 0.0])
}

/// Sets a body going from where it is: m/s, and degrees a second about Y.
pub fn moving(body: Body, velocity: [f64; 3], spin: f64) -> Body {
    let path = Path::steady(body.pose_at(0.0), velocity, [0.0, spin, 0.0]).unwrap();
    body.along(path)
}

/// A slab whose top starts at (`x`, 0) and runs toward +X, rising by `degrees`.
pub fn ramp(degrees: f64, x: f64, length: f64) -> Body {
    let (sin, cos) = math::sin_cos(degrees);
    let centre = [x + (length * cos + sin) / 2.0, (length * sin - cos) / 2.0, 0.0];
    cuboid([length, 1.0, 40.0], centre).rotated([0.0, 0.0, degrees])
}

/// The feet of a capsule that rests at `x` on a ramp through the origin.
pub fn on_ramp(degrees: f64, x: f64) -> [f64; 3] {
    let (sin, cos) = math::sin_cos(degrees);
    [x, x * sin / cos + (RADIUS + SKIN) / cos - RADIUS, 0.0]
}

/// Bodies get the ids 0, 1, 2 and so on.
pub fn world_of(bodies: impl IntoIterator<Item = Body>) -> BuiltinWorld {
    let mut world = BuiltinWorld::new();
    for (id, body) in (0..).zip(bodies) {
        world.insert(id, body).unwrap();
    }
    world
}

#[track_caller]
pub fn near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn near_point(value: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(value.distance(expected) <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// The end of one tick. It dereferences to the state.
pub struct Sample<G: Game = Standard> {
    pub time: f64,
    pub state: State<G>,
    pub outcome: Outcome,
}

impl<G: Game> Deref for Sample<G> {
    type Target = State<G>;

    fn deref(&self) -> &State<G> {
        &self.state
    }
}

impl<G: Game> Sample<G> {
    pub fn has(&self, event: &str) -> bool {
        self.outcome.events().iter().any(|found| found.name() == event)
    }
}

/// Questions about a run of ticks.
pub trait Samples<G: Game> {
    fn samples(&self) -> &[Sample<G>];

    fn events(&self, name: &str) -> Vec<Event> {
        let all = self.samples().iter().flat_map(|sample| sample.outcome.events());
        all.filter(|event| event.name() == name).copied().collect()
    }

    fn most(&self, measure: impl Fn(&Sample<G>) -> f64) -> f64 {
        assert!(!self.samples().is_empty());
        self.samples().iter().map(measure).fold(f64::NEG_INFINITY, f64::max)
    }

    fn least(&self, measure: impl Fn(&Sample<G>) -> f64) -> f64 {
        -self.most(|sample| -measure(sample))
    }

    fn spread(&self, measure: impl Fn(&Sample<G>) -> f64) -> f64 {
        self.most(&measure) - self.least(&measure)
    }

    #[track_caller]
    fn always(&self, holds: impl Fn(&Sample<G>) -> bool) {
        assert!(!self.samples().is_empty());
        if let Some(sample) = self.samples().iter().find(|sample| !holds(sample)) {
            panic!("it fails at {} s: {:?}", sample.time, sample.state);
        }
    }

    #[track_caller]
    fn first_where(&self, holds: impl Fn(&Sample<G>) -> bool) -> &Sample<G> {
        self.samples().iter().find(|sample| holds(sample)).expect("it happens")
    }
}

impl<G: Game> Samples<G> for [Sample<G>] {
    fn samples(&self) -> &[Sample<G>] {
        self
    }
}

pub struct Sim<G: Game = Standard> {
    pub world: BuiltinWorld,
    pub hero: Character<G>,
    pub rate: f64,
    /// Every tick so far, from tick 1.
    pub trace: Vec<Sample<G>>,
}

impl Sim {
    /// At 60 Hz.
    pub fn new(bodies: impl IntoIterator<Item = Body>, config: Config, spawn: impl Into<Spawn>) -> Self {
        Self::of_game(bodies, config, (), spawn)
    }
}

impl<G: Game> Sim<G> {
    pub fn of_game(
        bodies: impl IntoIterator<Item = Body>,
        config: Config,
        game_config: G::Config,
        spawn: impl Into<Spawn>,
    ) -> Self {
        let world = world_of(bodies);
        let hero = Character::spawn_game(config, game_config, spawn, &world).unwrap();
        Self { world, hero, rate: 60.0, trace: Vec::new() }
    }

    pub fn at_rate(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    /// Moves the world on, for a test that steps the character itself.
    pub fn advance(&mut self) -> Tick {
        let tick = Tick::at_rate(self.world.now().number() + 1, self.rate);
        self.world.advance(tick).unwrap();
        tick
    }

    pub fn step(&mut self, input: Input) -> &Sample<G> {
        let tick = self.advance();
        let outcome = self.hero.step(input, &self.world, tick).unwrap().clone();
        self.trace.push(Sample { time: tick.time(), state: self.hero.state(), outcome });
        &self.trace[self.trace.len() - 1]
    }

    /// Holds an input for this long, and gives those ticks.
    pub fn run(&mut self, seconds: f64, input: Input) -> &[Sample<G>] {
        let first = self.trace.len();
        for _ in 0..(seconds * self.rate).round() as usize {
            self.step(input);
        }
        &self.trace[first..]
    }

    pub fn time(&self) -> f64 {
        self.world.now().time()
    }

    /// The feet in a body's frame, now.
    pub fn position_on(&self, body: u32) -> DVec3 {
        self.world.body(body.into(), self.world.now()).unwrap().end.point_to_local(self.hero.position())
    }
}
