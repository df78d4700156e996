//! A closed hall of lanes, in which no body is quite where it was meant to be.

use anyhow::Result;
use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};
use surefoot::{Config, Pose, math};
use surefoot_scene::Scenario;

use crate::audit::drill::Drill;
use crate::audit::generated::FAR_AWAY;
use crate::audit::player::between;

/// A lane runs along X from 0, with its floor at a Y of 0 and its middle at a Z of 0. In metres.
pub const LENGTH: f64 = 44.0;
pub const WIDTH: f64 = 6.0;
pub const HEIGHT: f64 = 16.0;
const LANES: u32 = 3;
/// The most that a body is moved, and that tilting moves any part of it, in metres.
const MOST_ERROR: f64 = 0.0015;
/// No surface is further than this many metres from where it was meant to be.
pub const ERROR: f64 = 4.0 * MOST_ERROR;

/// A copy of the hall that moves at a constant velocity.
#[derive(Clone, Copy)]
pub struct Deck {
    start: DVec3,
    pub velocity: DVec3,
}

impl Deck {
    /// From the still hall to this one.
    pub fn offset(&self, time: f64) -> DVec3 {
        self.start + self.velocity * time
    }
}

pub struct Hall {
    pub scenario: Scenario,
    /// Each with its lane's place in the world.
    pub drills: Vec<(Drill, Pose)>,
    pub deck: Option<Deck>,
}

pub struct Builder<'a> {
    pub random: Rng,
    pub config: &'a Config,
    lane: Pose,
    /// Each body's keys, and its pose in the world.
    bodies: Vec<(String, Pose)>,
    drills: Vec<(Drill, Pose)>,
}

impl Hall {
    /// One in three has another up axis. Of those with no deck, one in three lies far from the origin.
    pub fn new(recipe: fn(&mut Builder<'_>), config: &Config, has_deck: bool, seed: u64) -> Result<Self> {
        let (lane, bodies, drills) = (Pose::IDENTITY, Vec::new(), Vec::new());
        let mut hall = Builder { random: Rng::with_seed(seed), config, lane, bodies, drills };
        let ups = [DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, hall.vector(1.0).normalize_or(DVec3::X)];
        let up = ups.get(hall.random.usize(..12)).copied().unwrap_or(DVec3::Y);
        let yaw = if hall.random.bool() { 0.0 } else { hall.number(-180.0, 180.0) };
        let origin = if !has_deck && hall.random.u8(..3) == 0 { FAR_AWAY } else { DVec3::ZERO };
        let rotation = math::arc(DVec3::Y, up) * math::turn(DVec3::Y, yaw);
        // Every body that moves costs time on every tick.
        for lane in 0..if has_deck { 1 } else { LANES } {
            hall.lane = Pose::new(origin + rotation * DVec3::Z * (f64::from(lane) * (WIDTH + 1.0)), rotation);
            hall.enclose();
            recipe(&mut hall);
        }
        let velocity = math::yaw_to_forward(hall.number(0.0, 360.0), up) * hall.number(3.0, 25.0)
            + up * if hall.random.bool() { 0.0 } else { hall.number(-6.0, 6.0) };
        // It starts ahead, so that the two never meet.
        let deck = has_deck.then(|| Deck { start: velocity.normalize() * 4.0 * LENGTH, velocity });
        Ok(Self { scenario: Scenario::parse(&hall.text(deck))?, drills: hall.drills, deck })
    }
}

impl Builder<'_> {
    pub fn number(&mut self, least: f64, most: f64) -> f64 {
        between(&mut self.random, least, most)
    }

    pub fn vector(&mut self, most: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.number(-most, most)))
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.random.usize(..N)]
    }

    /// How far the character reaches from its axis along a direction of the lane.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let (config, turn) = (self.config, self.lane.rotation);
        config.shape.standing(DVec3::ZERO, turn * DVec3::Y, config.radius, config.height).reach(turn * direction)
    }

    pub fn drill(&mut self, drill: Drill) {
        self.drills.push((drill, self.lane));
    }

    /// A body that reaches at most `reach` metres from its origin, a little out of line.
    pub fn body(&mut self, keys: &str, reach: f64, position: DVec3, degrees: DVec3) {
        let tilt = self.one_of([0.0, 0.001, 0.01, 0.05_f64]).min((MOST_ERROR / reach).to_degrees());
        let shift = self.one_of([0.0, 0.1, 1.0]) * MOST_ERROR;
        let rotation = self.lane.rotation * math::euler(self.vector(tilt)) * math::euler(degrees);
        let position = position + self.vector(shift);
        self.bodies.push((keys.to_owned(), Pose::new(self.lane.point_to_world(position), rotation)));
    }

    pub fn cuboid(&mut self, size: DVec3, position: DVec3, degrees: DVec3, rest: &str) {
        self.body(&format!("box = {size}\n{rest}"), size.length() / 2.0, position, degrees);
    }

    /// A box between two corners.
    pub fn block(&mut self, from: [f64; 3], to: [f64; 3], rest: &str) {
        let [from, to] = [from, to].map(DVec3::from);
        self.cuboid((to - from).abs(), from.midpoint(to), DVec3::ZERO, rest);
    }

    /// A box from wall to wall.
    pub fn across(&mut self, [near, far]: [f64; 2], [bottom, top]: [f64; 2]) {
        self.block([near, bottom, -WIDTH / 2.0 - 0.1], [far, top, WIDTH / 2.0 + 0.1], "");
    }

    pub fn hull(&mut self, points: &[DVec3], position: DVec3) {
        let reach = points.iter().fold(0.0, |reach, point| point.length().max(reach));
        let points: Vec<_> = points.iter().map(DVec3::to_string).collect();
        self.body(&format!("hull = [{}]", points.join(", ")), reach, position, DVec3::ZERO);
    }

    fn enclose(&mut self) {
        for y in [-0.5, HEIGHT] {
            self.across([-0.5, LENGTH + 0.5], [y, y + 0.5]);
        }
        for x in [-0.3, LENGTH] {
            self.across([x, x + 0.3], [-0.5, HEIGHT + 0.5]);
        }
        for z in [-WIDTH / 2.0 - 0.3, WIDTH / 2.0] {
            self.block([-0.5, -0.5, z], [LENGTH + 0.5, HEIGHT + 0.5, z + 0.3], "");
        }
    }

    /// The deck's bodies are either children of its first, or each move on their own.
    fn text(&mut self, deck: Option<Deck>) -> String {
        let mut text = "format = 1\nduration = 0\n".to_owned();
        let mut write = |keys: &str, pose: Pose, motion: &str| {
            let (position, rotation) = (pose.position, degrees_of(pose.rotation));
            text += &format!("[[body]]\n{keys}\nposition = {position}\nrotation = {rotation}\n{motion}\n");
        };
        self.bodies.iter().for_each(|(keys, pose)| write(keys, *pose, ""));
        let Some(Deck { start, velocity }) = deck else { return text };
        let (motion, has_parent) = (format!("velocity = {velocity}"), self.random.bool());
        let first = self.bodies[0].1;
        for (index, (keys, pose)) in self.bodies.iter().enumerate() {
            match (index, has_parent) {
                (0, _) => {
                    write(keys, Pose::new(start + pose.position, pose.rotation), &format!("name = 'deck'\n{motion}"))
                }
                (_, false) => write(keys, Pose::new(start + pose.position, pose.rotation), &motion),
                (_, true) => {
                    let rotation = first.rotation.conjugate() * pose.rotation;
                    write(keys, Pose::new(first.point_to_local(pose.position), rotation), "parent = 'deck'");
                }
            }
        }
        text
    }
}

/// Undoes [`math::euler`]. Taking the last turn off first keeps it exact where two of the axes line up.
fn degrees_of(rotation: DQuat) -> DVec3 {
    let x_axis = rotation * DVec3::X;
    let about_z = math::atan2(x_axis.y, x_axis.x);
    let rest = math::turn(DVec3::Z, -about_z) * rotation;
    let [x_axis, y_axis, z_axis] = DVec3::AXES.map(|axis| rest * axis);
    dvec3(math::atan2(-z_axis.y, y_axis.y), math::atan2(-x_axis.z, x_axis.x), about_z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_give_the_rotation_back() {
        for degrees in [dvec3(10.0, -20.0, 130.0), dvec3(40.0, 90.0, 15.0), dvec3(90.0, -90.001, 0.0), DVec3::ZERO] {
            let (rotation, again) = (math::euler(degrees), math::euler(degrees_of(math::euler(degrees))));
            assert!(DVec3::AXES.iter().all(|&axis| (rotation * axis).distance(again * axis) < 1e-12), "{degrees}");
        }
    }
}
