//! Where `serve` puts a player.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::DVec3;
use surefoot::{Aabb, BodyId, BuiltinWorld, Character, Config, Filter, Pose, Queries, Spawn, World, math};
use surefoot_scene::Scenario;

/// How many places round the first are tried.
const PLACES: u32 = 4096;
/// The turn from one place of a sunflower's spiral to the next, in degrees.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// A character this many metres below the level has fallen off it.
const DEPTH: f64 = 50.0;

fn spiral(place: u32, spacing: f64, up: DVec3) -> DVec3 {
    math::yaw_to_forward(f64::from(place) * GOLDEN_ANGLE, up) * spacing * f64::from(place).sqrt()
}

pub struct Spawner {
    config: Arc<Config>,
    yaw: f64,
    up: DVec3,
    /// The first place, in the frame of the body under it, and in the world as it began.
    home: (Option<BodyId>, DVec3, DVec3),
    lowest: f64,
}

impl Spawner {
    /// Players start round `chosen`, or the scenario's first character, or a floor near the middle of the level.
    pub fn new(scenario: &Scenario, chosen: Option<DVec3>) -> Result<Self> {
        let (world, first, bounds) = (scenario.world(), scenario.actors().first(), scenario.bounds());
        let (yaw, up) = first.map_or((0.0, DVec3::Y), |actor| (actor.yaw(), actor.up().normalize()));
        let config = super::level::players_config(scenario);
        let mut spawner = Self { config, yaw, up, home: Default::default(), lowest: 0.0 };
        let feet = chosen.or(first.map(|actor| actor.position())).or_else(|| spawner.middle(&world, bounds));
        let feet = feet.context("no floor was found to start on; give one with --spawn X,Y,Z")?;
        let base = Character::spawn(Arc::clone(&spawner.config), Spawn::at(feet).with_up(up), &world)?.base();
        let pose = base.and_then(|base| world.body(base, world.now())).map_or(Pose::IDENTITY, |view| view.end);
        spawner.home = (base, pose.point_to_local(feet), feet);
        spawner.lowest = (bounds.min * up).min(bounds.max * up).element_sum().min(feet.dot(up)) - DEPTH;
        Ok(spawner)
    }

    /// The free floor nearest to the first place, or that place itself if there is none.
    pub fn place(&self, world: &BuiltinWorld, others: &[Character]) -> DVec3 {
        let (base, local, fixed) = self.home;
        let home =
            base.and_then(|base| world.body(base, world.now())).map_or(fixed, |view| view.end.point_to_world(local));
        let (gap, lift) = (3.0 * self.config.radius, self.config.step_height + 0.05);
        let is_free = |feet: &DVec3| {
            let apart = |other: &Character| other.position() - *feet;
            others.iter().map(apart).all(|apart| {
                math::across(apart, self.up).length() > gap || apart.dot(self.up).abs() > self.config.height
            })
        };
        let places = (0..PLACES).map(|place| home + spiral(place, gap, self.up)).filter(is_free);
        let mut floors = places.filter_map(|feet| self.floor(world, feet + self.up * lift, lift + self.config.height));
        floors.find(is_free).unwrap_or(home)
    }

    pub fn spawn(&self, id: BodyId, world: &BuiltinWorld, others: &[Character]) -> Result<Character> {
        let spawn = Spawn::at(self.place(world, others)).facing(self.yaw).with_up(self.up).with_id(id);
        Ok(Character::spawn(Arc::clone(&self.config), spawn, world)?)
    }

    /// Whether it is falling far below the level as that began. A platform may since have taken it there.
    pub fn has_fallen_off(&self, character: &Character, world: &BuiltinWorld) -> bool {
        let height = character.position().dot(self.up);
        let is_below = |view: surefoot::BodyView<'_>| {
            let bounds = view.swept_bounds();
            (bounds.min * self.up).min(bounds.max * self.up).element_sum() - DEPTH < height
        };
        height < self.lowest && !character.is_grounded() && !world.bodies().any(is_below)
    }

    /// The walkable ground within `depth` below a place that has room for a character.
    fn floor(&self, world: &BuiltinWorld, feet: DVec3, depth: f64) -> Option<DVec3> {
        let capsule = self.config.shape.standing(feet, self.up, self.config.radius, self.config.height);
        let filter = Filter::default().with_layers(self.config.collision.mask);
        world.overlaps(capsule, filter, world.now()).ok().filter(Vec::is_empty)?;
        let hit = world.cast_capsule(capsule, -self.up * depth, filter, world.now()).ok()??;
        let is_walkable = hit.normal.dot(self.up) >= math::sin_cos(self.config.max_slope).1;
        is_walkable.then(|| feet - self.up * (hit.distance - 0.005))
    }

    /// The lowest floor of the first column that has one, so that a roof is not chosen over the room below it.
    fn middle(&self, world: &BuiltinWorld, bounds: Aabb) -> Option<DVec3> {
        let (size, top) = (bounds.size(), ((bounds.min + bounds.max) / 2.0).with_y(bounds.max.y + 1.0));
        (0..PLACES).find_map(|place| {
            let mut from = top + spiral(place, size.x.max(size.z) / f64::from(PLACES).sqrt() / 2.0, self.up);
            let surfaces = std::iter::from_fn(|| {
                let hit =
                    world.cast_ray(from, DVec3::NEG_Y * (size.y + 2.0), Filter::default(), world.now()).ok()??;
                from = hit.point - DVec3::Y * 0.01;
                Some(hit.point)
            });
            surfaces.take(32).filter_map(|point| self.floor(world, point + DVec3::Y * 0.2, 0.4)).last()
        })
    }
}
