//! Where bots start.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Character, Config, Filter, Queries, Spawn, World, math};

use super::judge::{Arena, Judge, Placed};

const WANTED: usize = 128;
const TRIES: usize = 16 * WANTED;
/// A place is indoors if walls stand within this many metres in all of `LOOKS` directions.
const SIGHT: f64 = 150.0;
const LOOKS: u32 = 12;

/// A place for the feet. One on a body goes where that does.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    feet: DVec3,
    on: Option<BodyId>,
    up: DVec3,
}

impl Start {
    pub fn new(feet: DVec3, up: DVec3, config: &Arc<Config>, world: &BuiltinWorld) -> Result<Self> {
        let character = Character::spawn(config.clone(), Spawn::at(feet).with_up(up), world)?;
        let below = character.position();
        let mut floor = None;
        character.clone().drive(world, world.now(), |motor, _| floor = motor.find_floor(below, 3.0))?;
        let ground = character.ground().or(floor.map(|floor| floor.contact));
        Ok(match ground.and_then(|ground| world.body(ground.body, world.now())) {
            Some(view) => Self { feet: view.end.point_to_local(below), on: Some(view.id), up },
            None => Self { feet: below, on: None, up },
        })
    }

    pub fn feet(&self, world: &BuiltinWorld) -> Option<DVec3> {
        let Some(body) = self.on else { return Some(self.feet) };
        world.body(body, world.now()).map(|view| view.end.point_to_world(self.feet))
    }

    /// There is none once the body that it is on has gone.
    pub fn spawn(&self, world: &BuiltinWorld) -> Option<Spawn> {
        self.feet(world).map(|feet| Spawn::at(feet).with_up(self.up))
    }
}

/// Seeded places on walkable ground. With `prefers_indoors`, a level with most places between walls keeps only
/// those, which leaves out its roofs.
pub fn find(arena: &Arena, config: &Arc<Config>, up: DVec3, prefers_indoors: bool, seed: u64) -> Result<Vec<Start>> {
    let (world, mut random) = (arena.scenario.world(), Rng::with_seed(seed));
    let judge = Judge::new(arena, &config.collision, &world);
    let (least_rise, mut sides) = (math::sin_cos(config.max_slope).1, [(0.0, Vec::new()), (0.0, Vec::new())]);
    for body in judge.bodies() {
        let local_up = body.end.rotation.conjugate() * up;
        for triangle @ &[a, b, c] in &body.surface.triangles {
            let normal = (b - a).cross(c - a);
            if normal.dot(local_up).abs() > least_rise * normal.length() {
                let (total, floors) = &mut sides[usize::from(normal.dot(local_up) < 0.0)];
                // By area alone, a plane that reaches to the horizon would take every bot.
                *total += normal.length().sqrt();
                floors.push((*total, body, triangle));
            }
        }
    }
    // What faces down is a ceiling or the inside of a hollow slab, unless the level is wound the other way.
    let [upward, downward] = sides;
    let (total, floors) = if upward.0 > 0.1 * downward.0 { upward } else { downward };
    let (mut indoors, mut outdoors) = (Vec::new(), Vec::new());
    for _ in 0..TRIES {
        let drawn = random.f64() * total;
        let Some(&(_, body, &[a, b, c])) = floors.get(floors.partition_point(|floor| floor.0 < drawn)) else { break };
        let point = body.end.point_to_world(a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
        let slope = (body.end.rotation * (b - a).cross(c - a)).normalize().dot(up).abs();
        let feet = point + up * (config.radius * (1.0 / slope - 1.0) + 0.01);
        let character = Character::spawn(config.clone(), Spawn::at(feet).with_up(up), &world)?;
        let verdict = judge.measure(character.capsule(), 0.0);
        let is_buried = !world.overlaps(character.capsule(), Filter::default(), world.now())?.is_empty();
        if character.is_grounded()
            && character.position().distance(feet) < 0.05
            && !verdict.is_near_something
            && !is_buried
        {
            let is_indoors = prefers_indoors && is_walled_in(&judge, feet + up * (0.5 * config.height), up);
            let start = Start { feet: body.end.point_to_local(character.position()), on: Some(body.id), up };
            if is_indoors { &mut indoors } else { &mut outdoors }.push(start);
        }
        if indoors.len() + outdoors.len() == WANTED {
            break;
        }
    }
    if indoors.len() < outdoors.len() {
        indoors.append(&mut outdoors);
    }
    Ok(indoors)
}

fn is_walled_in(judge: &Judge<'_>, eye: DVec3, up: DVec3) -> bool {
    (0..LOOKS).all(|look| {
        let far = eye + math::yaw_to_forward(360.0 * f64::from(look) / f64::from(LOOKS), up) * SIGHT;
        let bars = |body: &Placed<'_>| {
            body.surface.distance([eye, far].map(|end| body.end.point_to_local(end)), 1e-6, 0.0).is_some()
        };
        judge.bodies().any(bars)
    })
}
