//! The loop that a game runs.

use rapier3d::prelude::*;
use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::{Character, Config, Input, Tick};
use surefoot_rapier::{Error, Proxy, RapierWorld};

pub const DT: f64 = 1.0 / 60.0;

pub const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

pub fn shaped(shape: CharacterShape) -> Config {
    let mut config = Config::default();
    config.shape = shape;
    config
}

pub struct Game {
    pub physics: PhysicsWorld,
    pub world: RapierWorld,
    pub tick: Tick,
    pub hero: Character,
    pub proxy: Proxy,
}

impl Game {
    pub fn new(physics: PhysicsWorld, feet: [f64; 3]) -> Self {
        Self::with_config(physics, feet, Config::default())
    }

    pub fn with_config(mut physics: PhysicsWorld, feet: [f64; 3], config: Config) -> Self {
        let mut world = mirror(&mut physics);
        let hero = Character::spawn(config, feet, &world).unwrap();
        let proxy = Proxy::insert(&hero, &mut world, &mut physics.bodies, &mut physics.colliders);
        Self { physics, world, tick: Tick::new(0, DT), hero, proxy }
    }

    /// Reads Rapier's sets as the next tick, with no physics step.
    pub fn advance(&mut self) -> Result<(), Error> {
        self.tick = self.tick.next();
        self.world.advance(&mut self.physics.bodies, &self.physics.colliders, self.tick)
    }

    pub fn step(&mut self, input: Input) {
        self.world.apply_impulses(self.hero.outcome(), &mut self.physics.bodies);
        self.physics.step();
        self.advance().unwrap();
        self.hero.step(input, &self.world, self.tick).unwrap();
        self.proxy.follow(&self.hero, &self.world, &mut self.physics.bodies, &mut self.physics.colliders);
    }

    pub fn play(&mut self, ticks: usize, input: Input) {
        (0..ticks).for_each(|_| self.step(input));
    }

    pub fn wait(&mut self, ticks: usize) {
        self.play(ticks, Input::default());
    }

    /// The feet in a collider's frame.
    pub fn feet_on(&self, collider: ColliderHandle) -> Vector {
        self.physics.colliders[collider].position().inverse_transform_point(self.hero.position().as_vec3())
    }
}

pub fn mirror(physics: &mut PhysicsWorld) -> RapierWorld {
    let mut world = RapierWorld::new();
    world.advance(&mut physics.bodies, &physics.colliders, Tick::new(0, DT)).unwrap();
    world
}

/// A floor whose top is at zero.
pub fn floor() -> ColliderBuilder {
    ColliderBuilder::cuboid(200.0, 0.5, 200.0).translation(Vector::Y * -0.5)
}

pub fn ice() -> ColliderBuilder {
    floor().friction(0.0).friction_combine_rule(CoefficientCombineRule::Min)
}

pub fn on(ground: ColliderBuilder) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.colliders.insert(ground);
    physics
}

pub fn dynamic(x: f32, y: f32, z: f32) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(Vector::new(x, y, z))
}

pub fn east() -> Input {
    Input::default().moving(DVec3::X)
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: f64, within: f64) {
    let value = value.into();
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}
