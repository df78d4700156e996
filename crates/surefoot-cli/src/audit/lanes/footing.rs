//! Lanes to be walked: rooms, stairs, logs and rocks.

use glam::{DVec3, dvec3};
use surefoot::config::Model;
use surefoot::{Button, math};

use super::builder::{Builder, ERROR, HEIGHT, LENGTH, WIDTH};
use crate::audit::drill::{Drill, Press};

/// Where the first obstacle is, in metres. A sprinter is at full speed by then.
const FIRST: f64 = 7.0;

/// A height that is surely a step. A character that takes no steps has none.
fn any_rise(lane: &mut Builder<'_>) -> Option<f64> {
    let most = lane.config.step_height - 3.0 * ERROR;
    (most > 0.05).then(|| most * lane.number(0.25, 1.0))
}

/// A walk from `start` to `x`, at some speed and up to `most_heading` degrees toward the wall.
fn walk(lane: &mut Builder<'_>, start: DVec3, x: f64, most_heading: f64, why: &'static str) -> Drill {
    let walk = &lane.config.walk;
    // The Quake model's friction stops a light push.
    let least = if walk.model == Model::Quake { 0.85 } else { 0.2 };
    let push = lane.number(least, 1.5).min(1.0);
    let heading = lane.number(-0.3 * most_heading, most_heading).max(0.0);
    let seconds = 1.0 + 1.3 * (x - start.x) / (walk.speed * push * math::sin_cos(heading).1);
    Drill { heading, push, goal: Some(([x, -1.0], why)), ..Drill::new(start, seconds) }
}

/// Steps up and down beside a wall of panels that is not plumb.
pub fn room(lane: &mut Builder<'_>) {
    let (lean, side) = (lane.one_of([0.0, 0.0, 0.001, -0.001, 0.03, -0.03, 1.0, -1.0]), 1.0);
    let (mut x, mut level) = (0.0, 0.0_f64);
    while x < LENGTH {
        let length = lane.number(2.0, 9.0);
        lane.cuboid(dvec3(length, 2.0 * HEIGHT, 0.2), dvec3(x + length / 2.0, 0.0, side + 0.1), DVec3::X * lean, "");
        x += length;
    }
    let (mut x, mut stops) = (FIRST, vec![dvec3(FIRST - 1.5, 0.0, 0.0)]);
    while x < LENGTH - 8.0 {
        let (length, rise) = (lane.number(0.3, 3.0), any_rise(lane).unwrap_or(0.0));
        level = (level + if lane.random.u8(..5) < 3 { rise } else { -rise }).max(0.0);
        if level > 0.0 {
            lane.across([x, x + length], [-0.2, level]);
        }
        stops.extend((length > 2.5).then_some(dvec3(x + length / 2.0, level, 0.0)));
        x += length;
    }
    for stop in stops {
        let start = dvec3(stop.x, stop.y + ERROR, side - lane.reach(DVec3::Z) - 0.2);
        let drill = walk(lane, start, stop.x + 5.0, 45.0, "it did not get along a wall and over its steps");
        lane.drill(drill);
    }
}

/// A flight up, a landing and a flight down: closed, open or bevelled.
pub fn stairs(lane: &mut Builder<'_>) {
    let Some(rise) = any_rise(lane) else { return room(lane) };
    let (config, tread) = (lane.config, (rise * lane.number(0.9, 2.5)).clamp(0.2, 0.8));
    let (count, kind, bevel) = (lane.random.u32(6..=14), lane.random.u8(..3), rise * lane.number(0.1, 0.4));
    let top = FIRST + tread * f64::from(count);
    let end = 2.0 * top - FIRST + 3.0;
    for step in (0..count).map(f64::from) {
        let (near, far, height) = (FIRST + tread * step, end - tread * step, rise * (step + 1.0));
        if kind == 0 {
            let half = (far - near) / 2.0;
            let profile = [(half, -rise), (half, -bevel), (half - bevel, 0.0)];
            let corners = |(x, y): (f64, f64)| [-x, x].map(|x| [-0.51, 0.51].map(|z| dvec3(x, y, z * WIDTH)));
            lane.hull(profile.map(corners).as_flattened().as_flattened(), dvec3(near + half, height, 0.0));
        } else if kind == 1 && step + 1.0 < f64::from(count) {
            lane.across([near, near + tread + 0.02], [height - 0.3 * rise, height]);
            lane.across([far - tread - 0.02, far], [height - 0.3 * rise, height]);
        } else {
            lane.across([near, far], [height - rise, height]);
        }
    }
    for z in [0.0, WIDTH / 2.0 - lane.reach(DVec3::Z) - 0.05] {
        let start = dvec3(FIRST - 1.5, ERROR, z);
        let drill = walk(lane, start, top + 1.0, 45.0, "it did not get up the stairs");
        lane.drill(drill);
    }
    let run = Drill { held: Button::SPRINT.bit(), ..Drill::new(dvec3(1.0, ERROR, 0.0), 3.5) };
    let press = |button, x| Some(Press { button, x, beat: f64::INFINITY });
    let x = lane.number(FIRST - 1.5, FIRST);
    lane.drill(Drill { press: press(Button::SLIDE, x), ..run });
    let start = dvec3(top, rise * f64::from(count) + ERROR, 0.0);
    lane.drill(Drill { start, press: press(Button::SLIDE, top + 2.5), ..run });
    if math::atan2(rise, tread) < config.max_slope - 5.0 {
        let (press, least_speed) =
            (press(Button::JUMP, lane.number(FIRST, top - tread)), 0.3 * config.walk.sprint_speed);
        let goal = Some(([top, 0.0], "a jump did not get up the stairs"));
        lane.drill(Drill { press, least_speed, goal, ..run });
    }
}

/// Round logs and thin boards that are lower than a step, lying askew.
pub fn logs(lane: &mut Builder<'_>) {
    for number in 0..6 {
        let Some(height) = any_rise(lane) else { return room(lane) };
        let (x, yaw, radius) = (FIRST + 6.0 * f64::from(number), lane.number(-20.0, 20.0), height / 2.0);
        let keys = match lane.one_of(["cylinder", "cylinder", "capsule", "box"]) {
            "box" => format!("box = [{}, 8, {height}]", lane.number(0.01, 0.2)),
            round => format!("{round} = {{ radius = {radius}, height = 8 }}"),
        };
        let y = radius * lane.number(0.3, 2.0).min(1.0);
        lane.body(&keys, 4.0, dvec3(x, y, 0.0), dvec3(90.0, yaw, 0.0));
        let start = dvec3(x - 2.2, ERROR, lane.number(-2.0, 2.0));
        let drill = walk(lane, start, x + 1.5, 30.0, "it did not get over a log");
        lane.drill(drill);
    }
}

/// Heaps of rocks of the character's own size, to be dropped on and leant on.
pub fn rocks(lane: &mut Builder<'_>) {
    for number in 0..4 {
        let (middle, size) =
            (dvec3(FIRST + 3.5 * f64::from(number), 0.0, 0.0), lane.config.radius * lane.number(1.0, 3.0));
        for _ in 0..lane.random.u32(4..9) {
            let (points, place) =
                ([(); 10].map(|()| lane.vector(size)), middle + lane.vector(1.5 * size).with_y(0.3 * size));
            match lane.random.u8(..4) {
                0 => lane.body(&format!("sphere = {}", 0.7 * size), size, place, DVec3::ZERO),
                _ => lane.hull(&points, place),
            }
        }
        for _ in 0..4 {
            let start = middle + lane.vector(size.min(1.5)).with_y(1.4 * size + lane.number(1.0, 2.0));
            let (heading, push) = (lane.number(0.0, 360.0), lane.one_of([0.0, 0.1, 0.4, 1.0]));
            lane.drill(Drill { heading, push, ..Drill::new(start, 2.0) });
        }
    }
}
