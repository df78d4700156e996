//! Standing still under input, where a step or a slide along was possible.

use glam::{DVec2, DVec3};
use surefoot::config::{CharacterShape, LedgeGuard, Model};
use surefoot::{Aabb, Config, math};

use super::sample::{Fault, Sample};
use crate::audit::distance::{Segment, between_segments, clipped, to_triangle};
use crate::audit::findings::Kind;
use crate::audit::judge::Judge;
use crate::audit::prism;

/// A walker has stalled if it stays within this many metres for `PATIENCE` seconds.
const STILL: f64 = 0.005;
const PATIENCE: f64 = 0.4;
const LEAST_PUSH: f64 = 0.3;
/// Ways are tried every 10°, up to 60° from the input.
const TURNS: i32 = 6;
/// How far along a way, and the room that it must have from there on, in metres. The room grows from the start, so a
/// way leads away from all that is touched and is no squeeze.
const ROOM: [(f64, f64); 4] = [(0.0, 0.0), (0.02, 0.007), (0.06, 0.012), (0.2, 0.03)];
/// What is lower than this share of the step height is surely a step, from ground within 3° of level.
const LOW: f64 = 0.85;
const LEVEL: f64 = 0.9986;

#[derive(Default)]
pub struct Stall {
    spot: DVec3,
    seconds: f64,
}

impl Stall {
    pub fn is_waiting(&self) -> bool {
        self.seconds > 0.25 * PATIENCE && self.seconds < PATIENCE
    }

    pub fn watch(&mut self, before: &Sample, now: &Sample, config: &Config, judge: &Judge<'_>) -> Option<Fault> {
        let is_trying =
            now.is_on_foot() && now.input == before.input && is_push_enough(now, config) && !is_guarded(now, config);
        if !is_trying || now.feet.distance(self.spot) > STILL || now.height != before.height {
            *self = Self { spot: now.feet, seconds: 0.0 };
            return None;
        }
        let was_due = self.seconds >= PATIENCE;
        self.seconds += now.dt;
        if was_due || self.seconds < PATIENCE {
            return None;
        }
        way_on(now, config, judge).map(|why| Fault { kind: Kind::Stuck, why, seconds: self.seconds })
    }
}

/// A ledge guard is meant to stop a walker where there is room to go on.
fn is_guarded(now: &Sample, config: &Config) -> bool {
    match config.walk.ledge_guard {
        LedgeGuard::Never => false,
        LedgeGuard::Crouched => now.height < now.standing_height,
        _ => true,
    }
}

/// Whether half of the push, which is what a wall at 60° leaves, moves the walker. In the Quake model friction may win.
fn is_push_enough(now: &Sample, config: &Config) -> bool {
    let (walk, push) = (&config.walk, now.wish().length());
    let upright = if now.height < now.standing_height { walk.crouch_speed } else { walk.speed };
    let speed = push * if now.mode == "prone" { config.prone.speed } else { upright };
    let beats_friction = 0.5 * speed * walk.acceleration / walk.speed > 1.3 * walk.friction * walk.stop_speed;
    push >= LEAST_PUSH && (walk.model != Model::Quake || beats_friction)
}

/// Sweeps an upright cylinder that holds the character: first just off the ground, then above all that is a step.
fn way_on(now: &Sample, config: &Config, judge: &Judge<'_>) -> Option<&'static str> {
    // With no step height every lip is a wall, even one that is too low for the sweep to see.
    now.ground.filter(|normal| normal.dot(now.up) > LEVEL && config.step_height > 0.0)?;
    let (sin, cos) = math::sin_cos(config.max_slope);
    // Far enough to cross a step, and to see that a steep slope goes on above it.
    let length =
        if config.shape == CharacterShape::Box { 3.0 } else { 2.0 } * now.radius + config.step_height * cos / sin + 0.2;

    let (forward, up) = (now.wish().normalize(), now.up);
    let (clear, step, aside) = (ROOM[3].1, config.step_height, forward.cross(up) * length);
    let ends = [DVec3::ZERO, forward * length].map(|ahead| [aside, -aside].map(|aside| now.feet + ahead + aside));
    let around = Aabb::around(ends.as_flattened().iter().flat_map(|&end| [end, end + up * (now.height + step)]));
    let seen = |point: DVec3| {
        let point = point - now.feet;
        DVec3::new(point.dot(forward), point.dot(forward.cross(up)), point.dot(up))
    };
    let triangles: Vec<_> = judge
        .triangles(around.padded(1.5 * now.radius + 2.0 * clear))?
        .into_iter()
        .map(|triangle| triangle.map(seen))
        .collect();

    let sides = [DVec3::X, DVec3::Z].map(|side| seen(now.feet + prism::axes(up) * side));
    let slide = (0.0, now.height + clear, "there was room to go on");
    let climb = (LOW * step, now.height + step + clear, "there was only a step in the way");
    [slide, climb].into_iter().find_map(|(lowest, highest, why)| {
        let is_between = |triangle: &&[DVec3; 3]| {
            triangle.iter().any(|corner| corner.z > lowest) && triangle.iter().any(|corner| corner.z < highest)
        };
        // A steep face that goes higher than a step is a wall down to its foot.
        let cut = |triangle @ &[a, b, c]: &[DVec3; 3]| {
            let is_steep = (b - a).cross(c - a).normalize_or_zero().z.abs() < cos;
            clipped(triangle, &[(DVec3::Z, highest), (DVec3::NEG_Z, if is_steep { 0.0 } else { -lowest })])
        };
        let flat = |corners: Vec<DVec3>| corners.into_iter().map(|corner| corner.with_z(0.0)).collect::<Vec<_>>();
        let outlines: Vec<_> = triangles.iter().filter(is_between).map(cut).map(flat).collect();
        let is_open = |turn: i32| {
            let (sin, cos) = math::sin_cos(10.0 * f64::from(turn));
            let at = |metres: f64| (DVec2::new(cos, sin) * metres).extend(0.0);
            let has_room = |&(from, room): &(f64, f64)| {
                let (way, least) = ([at(from), at(length)], now.radius + room);
                outlines.iter().all(|outline| match config.shape {
                    CharacterShape::Box => is_apart_from_square(way, outline, least, sides),
                    _ => is_apart(way, outline, least),
                })
            };
            ROOM.iter().rev().all(has_room)
        };
        (-TURNS..=TURNS).any(is_open).then_some(why)
    })
}

/// Whether nothing of an outline is in the way of a square with these sides, which reaches `half` from its middle.
fn is_apart_from_square([from, to]: Segment, outline: &[DVec3], half: f64, [x, z]: [DVec3; 2]) -> bool {
    let across = (to - from).cross(DVec3::Z).normalize();
    let most = |way: DVec3| from.dot(way).max(to.dot(way)) + half * (way.dot(x).abs() + way.dot(z).abs());
    clipped(outline, &[x, -x, z, -z, across, -across].map(|way| (way, most(way)))).is_empty()
}

/// The outline is convex and lies in the way's plane. That of an upright face has no area.
fn is_apart(way: Segment, outline: &[DVec3], least: f64) -> bool {
    (0..outline.len()).all(|index| {
        let [from, to] = [index, (index + 1) % outline.len()].map(|corner| outline[corner]);
        between_segments(way, [from, to]) >= least && to_triangle(way, [outline[0], from, to], least).is_none()
    })
}
