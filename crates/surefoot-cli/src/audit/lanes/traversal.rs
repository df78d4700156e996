//! Lanes for the other modes: panels to run along, slabs to mantle, ladders and water.

use glam::{DVec3, dvec3};
use surefoot::{Button, math};

use super::builder::{Builder, ERROR, HEIGHT, LENGTH, WIDTH};
use crate::audit::drill::{Drill, Press};

/// A wall of panels that are out of line or bent at their joints, beside a high platform. The far wall is flat.
pub fn panels(lane: &mut Builder<'_>) {
    let (config, edge, level) = (lane.config, 7.0, 7.0);
    lane.block([0.0, level - 0.3, 0.0], [edge, level, WIDTH / 2.0], "");
    let (bend, mut joint, mut length) = (lane.one_of([0.0, 0.0, 1.0, 2.5]), dvec3(0.0, HEIGHT / 2.0, 2.0), edge + 2.0);
    let mut degrees = 0.0;
    while joint.x < LENGTH {
        let (sin, cos) = math::sin_cos(degrees);
        let (along, behind) = (dvec3(cos, 0.0, sin) * length, dvec3(-sin, 0.0, cos) * 0.1);
        lane.cuboid(dvec3(length, HEIGHT, 0.2), joint + along / 2.0 + behind, DVec3::Y * -degrees, "");
        joint += along;
        (length, degrees) = (lane.number(1.5, 4.0), if joint.z > 2.0 { -bend } else { bend });
    }
    let (run, held) = (&config.wall_run, Button::SPRINT.bit());
    let lasts = run.max_time.min(run.max_fall_speed / (config.gravity * run.gravity_scale));
    // It falls for a moment before it is clear of the platform, and has that much less time on the wall.
    let goal = Some(([edge + 0.5 * lasts * run.speed, level - 4.0], "a wall run ended at a joint"));
    let (start, heading) =
        (dvec3(lane.number(1.0, 2.0), level + ERROR, 1.98 - lane.reach(DVec3::Z)), lane.number(8.0, 20.0));
    lane.drill(Drill { heading, held, goal, lasting: Some("wall-running"), ..Drill::new(start, 4.0) });

    let (jump, rise) = (config.jump.speed, run.max_rise_speed);
    let highest = 3.0 * (jump * jump + rise * rise / run.gravity_scale) / (2.0 * config.gravity);
    let press = Some(Press { button: Button::JUMP, x: 4.0, beat: lane.number(0.1, 0.35) });
    let (start, heading) = (dvec3(1.0, ERROR, lane.reach(DVec3::Z) + 0.05 - WIDTH / 2.0), lane.number(-60.0, -20.0));
    lane.drill(Drill { heading, held, press, highest, ..Drill::new(start, 4.0) });
}

/// Slabs with open air beneath. Those that meet a standing character's side must be mantled.
pub fn slabs(lane: &mut Builder<'_>) {
    let config = lane.config;
    for number in 0..6 {
        let (x, lowest) = (4.0 + 6.5 * f64::from(number), config.step_height + 0.15);
        let (top, thickness) = (lane.number(lowest, 3.0), lane.one_of([0.03, 0.1, 0.3, 0.8]));
        lane.across([x, x + 3.0], [top - thickness, top]);
        let is_sure = top < config.mantle.max_height - 0.05 && top - thickness < config.height - config.radius;
        let goal = is_sure.then_some(([x, top - 2.0 * ERROR], "it did not get onto a slab"));
        let start = dvec3(x - lane.reach(DVec3::X) - lane.number(0.1, 0.6) * config.mantle.reach, ERROR, 0.0);
        let press = Some(Press { button: Button::JUMP, x: 0.0, beat: f64::INFINITY });
        let heading = lane.number(-25.0, 25.0);
        lane.drill(Drill { heading, push: 0.3, press, goal, ..Drill::new(start, 2.0) });
    }
}

/// Towers with ladders in pieces, under triggers. Some lean, and some lead to a landing too narrow to stand on.
pub fn ladder(lane: &mut Builder<'_>) {
    for number in 0..3 {
        let (x, top, lean) =
            (6.0 + 12.0 * f64::from(number), lane.number(2.0, 5.0), lane.one_of([0.0, 0.0, 0.05, 12.0]));
        let (sin, cos) = math::sin_cos(lean);
        let (rails, outward, edge) = (dvec3(sin, cos, 0.0), dvec3(-cos, sin, 0.0), top * sin / cos);
        let corners = |(x, y)| [-0.51, 0.51].map(|z| dvec3(x, y, z * WIDTH));
        lane.hull([(0.0, 0.0), (edge, top), (5.0, top), (5.0, 0.0)].map(corners).as_flattened(), DVec3::X * x);
        let (length, pieces) = (top / cos + lane.one_of([2.0 * ERROR, 0.3, 1.1]), lane.one_of([1, 1, 3, 7]));
        let piece = length / f64::from(pieces);
        for place in (0..pieces).map(|place| (f64::from(place) + 0.5) * piece) {
            let middle = DVec3::X * x + rails * place + outward * 0.15;
            lane.cuboid(dvec3(1.2, piece, 0.3), middle, dvec3(-lean, -90.0, 0.0), "volume = 'ladder'");
        }
        triggers(lane, [x - 3.0, x + 3.0]);
        let is_narrow = lane.random.u8(..4) == 0;
        if is_narrow {
            let width = lane.config.radius * lane.number(0.3, 2.2);
            lane.across([x + edge + width, x + 5.0], [top, top + 4.0]);
        }
        let (push, heading) = (lane.one_of([0.6, 1.0]), lane.number(-10.0, 10.0));
        let goal = (!is_narrow).then_some(([x + edge + 0.5, top - 2.0 * ERROR], "it did not get off a ladder's top"));
        let seconds = 2.0 + top / (lane.config.ladder.speed * push);
        let start = dvec3(x - lane.reach(DVec3::X) - 0.4, ERROR, 0.0);
        lane.drill(Drill { heading, push, goal, ..Drill::new(start, seconds) });
        if !is_narrow {
            let start = dvec3(x + edge + 1.0, top + ERROR, 0.0);
            lane.drill(Drill { heading: 180.0, push, ..Drill::new(start, seconds) });
        }
    }
}

/// A pool of many volumes between two banks.
pub fn water(lane: &mut Builder<'_>) {
    let config = lane.config;
    let (depth, bank, [near, far]) = (1.5 * config.height + 0.5, lane.number(0.05, 0.4), [4.0, 10.0]);
    lane.across([0.0, near], [0.0, depth + bank]);
    lane.across([far, far + 4.0], [0.0, depth + bank]);
    let counts = dvec3(lane.one_of([2.0, 4.0]), lane.one_of([1.0, 2.0, 3.0]), lane.one_of([1.0, 2.0]));
    let size = dvec3(far - near, depth, WIDTH) / counts;
    for tile in (0..counts.element_product() as u32).map(f64::from) {
        let place = dvec3(tile, tile / counts.x, tile / counts.x / counts.y).floor() % counts;
        let corner = dvec3(near, 0.0, -WIDTH / 2.0) + place * size;
        lane.block(corner.into(), (corner + size).into(), "volume = 'water'");
    }
    triggers(lane, [near, far]);
    let goal = Some(([far, depth], "it did not swim across and climb out"));
    for z in [0.0, lane.number(-2.0, 2.0)] {
        let start = dvec3(near - 1.0, depth + bank + ERROR, z);
        lane.drill(Drill { goal, ..Drill::new(start, 4.0 + (far - near) / config.swim.speed) });
    }
}

/// Zones for sound or fog, which must hide nothing.
fn triggers(lane: &mut Builder<'_>, [near, far]: [f64; 2]) {
    for _ in 0..lane.one_of([0, 0, 2, 5]) {
        lane.block([near - 1.0, 0.0, -WIDTH / 2.0], [far + 1.0, HEIGHT, WIDTH / 2.0], "volume = 'trigger'");
    }
}
