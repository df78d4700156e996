//! Where bots start.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use surefoot::{BodyId, BuiltinWorld, Capsule, Character, Config, Filter, Queries, Spawn, World, math};

use super::judge::{Arena, Judge};

const WANTED: usize = 128;
const TRIES: usize = 16 * WANTED;
/// A place is indoors if walls stand within this many metres in all of `LOOKS` directions.
const SIGHT: f64 = 150.0;
const LOOKS: u32 = 12;
/// How far, in metres, spawning may move the feet from the place that was drawn.
const SLACK: f64 = 0.05;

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
    search(arena, config, up, prefers_indoors, seed, &ProgressBar::hidden())
}

pub fn progress_bar() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} finding places to start, {percent}%")?;
    Ok(ProgressBar::new(TRIES as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// As [`find`], showing how far it has come.
pub fn search(
    arena: &Arena,
    config: &Arc<Config>,
    up: DVec3,
    prefers_indoors: bool,
    seed: u64,
    progress: &ProgressBar,
) -> Result<Vec<Start>> {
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
    let solid = Filter::default().with_layers(config.collision.mask);
    for tried in 0..TRIES {
        progress.set_position(tried.max((indoors.len() + outdoors.len()) * TRIES / WANTED) as u64);
        let drawn = random.f64() * total;
        let Some(&(_, body, &[a, b, c])) = floors.get(floors.partition_point(|floor| floor.0 < drawn)) else { break };
        let point = body.end.point_to_world(a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
        let normal = (body.end.rotation * (b - a).cross(c - a)).normalize();
        let reach = config.shape.standing(point, up, config.radius, config.height).reach(normal);
        let feet = point + up * (reach / normal.dot(up).abs() - config.radius + 0.01);
        // Most tries in a furnished room are inside something, and pushing a capsule out of fine detail is slow.
        let core = Capsule::standing(
            feet + up * SLACK,
            up,
            (config.radius - SLACK).max(0.0),
            (config.height - 2.0 * SLACK).max(0.0),
        );
        if !world.overlaps(core, solid, world.now())?.is_empty() {
            continue;
        }
        let character = Character::spawn(config.clone(), Spawn::at(feet).with_up(up), &world)?;
        let verdict = judge.measure(character.capsule(), up, 0.0);
        let is_buried = !world.overlaps(character.capsule(), Filter::default(), world.now())?.is_empty();
        if character.is_grounded()
            && character.position().distance(feet) < SLACK
            && !verdict.is_near_something
            && !is_buried
        {
            let is_indoors = prefers_indoors && is_walled_in(&world, solid, feet + up * (0.5 * config.height), up);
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

fn is_walled_in(world: &BuiltinWorld, solid: Filter, eye: DVec3, up: DVec3) -> bool {
    (0..LOOKS).all(|look| {
        let reach = math::yaw_to_forward(360.0 * f64::from(look) / f64::from(LOOKS), up) * SIGHT;
        world.cast_ray(eye, reach, solid, world.now()).is_ok_and(|hit| hit.is_some())
    })
}
