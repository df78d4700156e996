//! Says whether a capsule overlaps, floats or has passed through something, without asking the motor.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::{DVec3, IVec3};
use surefoot::config::Collision;
use surefoot::{Aabb, Body, BodyId, BuiltinWorld, Capsule, Pose, Revision, Shape, Volume, World};
use surefoot_scene::Scenario;

use super::distance::{Segment, Triangle};
use super::prism::Prism;
use super::surfaces::{Boxes, Surface};

/// A grounded capsule has something within this many metres.
pub const SUPPORT: f64 = 0.025;
/// Water goes on across a gap of twice this many metres.
const SEAM: f64 = 0.005;

/// What all the bots in a scenario share.
pub struct Arena {
    pub scenario: Scenario,
    /// By body id. A volume has none.
    pub surfaces: Vec<Option<Surface>>,
}

impl Arena {
    pub fn new(scenario: Scenario) -> Self {
        let surface = |body: &Body| body.volume().is_none().then(|| Surface::of(body.shape()));
        Self { surfaces: scenario.bodies().iter().map(|prop| surface(prop.body())).collect(), scenario }
    }
}

/// A body during one tick.
pub struct Placed<'a> {
    pub id: BodyId,
    pub surface: &'a Surface,
    pub end: Pose,
    start: Pose,
    bounds: Aabb,
    is_cut: bool,
    /// It may be inside a character, and be passed through.
    is_one_way: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// The deepest overlap in metres, with a body that has always stood still and with any other.
    pub in_fixed: Option<(BodyId, f64)>,
    pub in_moving: Option<(BodyId, f64)>,
    pub is_near_something: bool,
}

/// The bodies that one kind of character collides with, as they are on one tick.
pub struct Judge<'a> {
    arena: &'a Arena,
    /// The bodies that are there from the start and never move, while they last.
    fixed: Vec<Placed<'a>>,
    fixed_boxes: Boxes,
    moving: Vec<Placed<'a>>,
    ids: [Vec<BodyId>; 2],
    revision: Option<Revision>,
    fixed_bounds: Aabb,
    /// Around each belt, slippery floor and wind that stands still, and `None` for a wind that does not.
    restless: Vec<Option<Aabb>>,
    /// The pose and the box of each box of water that stands still.
    pools: Vec<(Pose, Aabb)>,
}

impl<'a> Judge<'a> {
    pub fn new(arena: &'a Arena, collision: &Collision, world: &BuiltinWorld) -> Self {
        let (mut ids, mut restless, mut pools) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for prop in arena.scenario.bodies() {
            let body = prop.body();
            if collision.mask.intersects(body.layers()) && collision.layers.intersects(body.blocks()) {
                let is_still = body.is_fixed() && !prop.is_posed() && world.contains(prop.id());
                ids[usize::from(!is_still)].push(prop.id());
                let (pose, bounds) = (body.pose_at(0.0), body.shape().bounds());
                let is_belt = body.surface_velocity() != DVec3::ZERO || body.surface_spin() != DVec3::ZERO;
                match body.volume() {
                    Some(Volume::Push(_) | Volume::Up(_) | Volume::UpOutward) => {
                        restless.push(is_still.then(|| bounds.posed(&pose)))
                    }
                    Some(Volume::Water) if is_still && is_box(body.shape()) => pools.push((pose, bounds.padded(SEAM))),
                    None if is_still
                        && (is_belt || body.grip() != 1.0 || body.is_one_way() || body.max_slope().is_some()) =>
                    {
                        restless.push(Some(bounds.posed(&pose)))
                    }
                    _ => {}
                }
            }
        }
        let (fixed, moving, fixed_boxes) = (Vec::new(), Vec::new(), Boxes::new(&[]));
        let mut judge =
            Self { arena, fixed, fixed_boxes, moving, ids, revision: None, fixed_bounds: Aabb::EMPTY, restless, pools };
        judge.follow(world);
        judge
    }

    /// Takes the poses of the world's newest tick.
    pub fn follow(&mut self, world: &BuiltinWorld) {
        let (arena, tick) = (self.arena, world.now());
        let place = |&id: &BodyId| {
            let (view, surface) = (world.body(id, tick)?, arena.surfaces[id.0 as usize].as_ref()?);
            let (start, end, is_cut) = (view.start, view.end, view.is_cut);
            Some(Placed {
                id,
                surface,
                start,
                end,
                is_cut,
                bounds: view.swept_bounds(),
                is_one_way: view.body.is_one_way(),
            })
        };
        self.moving.clear();
        self.moving.extend(self.ids[1].iter().filter_map(place));
        if self.revision.replace(world.revision(tick)) != self.revision {
            self.fixed = self.ids[0].iter().filter_map(place).collect();
            self.fixed_boxes = Boxes::new(&self.fixed.iter().map(|body| body.bounds).collect::<Vec<_>>());
            self.fixed_bounds = self.fixed.iter().fold(Aabb::EMPTY, |all, body| all.union(body.bounds));
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Placed<'a>> {
        self.fixed.iter().chain(&self.moving)
    }

    pub fn is_fixed(&self, body: BodyId) -> bool {
        self.ids[0].contains(&body)
    }

    /// Whether every body is above `point`.
    pub fn is_below_all(&self, point: DVec3, up: DVec3) -> bool {
        let is_above = |bounds: &Aabb| (bounds.centre() - point).dot(up) > bounds.size().dot(up.abs()) / 2.0;
        (self.fixed.is_empty() || is_above(&self.fixed_bounds)) && self.moving.iter().all(|body| is_above(&body.bounds))
    }

    /// Whether nothing within `bounds` moves, blows or is slippery.
    pub fn is_calm(&self, bounds: &Aabb) -> bool {
        !self.moving.iter().any(|body| body.bounds.intersects(bounds))
            && self.restless.iter().all(|place| place.is_some_and(|place| !place.intersects(bounds)))
    }

    pub fn is_in_water(&self, point: DVec3) -> bool {
        self.pools.iter().any(|(pose, pool)| pool.contains(&Aabb::around([pose.point_to_local(point)])))
    }

    /// Every triangle that may meet `bounds`, in the world's axes, unless something round is there.
    pub fn triangles(&self, bounds: Aabb) -> Option<Vec<Triangle>> {
        let mut all = Some(Vec::new());
        self.visit(bounds, |body, _| {
            match (&mut all, body.surface.triangles_near(&bounds.posed(&body.end.inverse()))) {
                (Some(all), Some(near)) => {
                    all.extend(near.iter().map(|near| near.map(|at| body.end.point_to_world(at))))
                }
                _ => all = None,
            }
        });
        all
    }

    fn visit(&self, bounds: Aabb, mut visit: impl FnMut(&Placed<'a>, bool)) {
        self.fixed_boxes.visit(&bounds, |place| visit(&self.fixed[place], false));
        self.moving.iter().filter(|body| body.bounds.intersects(&bounds)).for_each(|body| visit(body, true));
    }

    /// Looks for overlap, and for anything within `reach` metres.
    pub fn measure(&self, capsule: Capsule, up: DVec3, reach: f64) -> Verdict {
        let (mut verdict, radius) = (Verdict::default(), capsule.radius());
        let (prism, bounds) = (Prism::of(&capsule, up), capsule.grown(reach).bounds());
        self.visit(bounds, |body, is_moving| {
            let axis = [capsule.low(), capsule.high()].map(|end| body.end.point_to_local(end));
            let limit = if verdict.is_near_something { radius } else { radius + reach };
            let distance = match &prism {
                Some(prism) => {
                    body.surface.depth_in(prism, &bounds, &body.end, limit - radius).map(|depth| radius - depth)
                }
                None => body.surface.distance(axis, limit, radius),
            };
            let Some(distance) = distance else { return };
            verdict.is_near_something = true;
            let deepest = if is_moving { &mut verdict.in_moving } else { &mut verdict.in_fixed };
            if !body.is_one_way && radius - distance > deepest.map_or(0.0, |(_, depth)| depth) {
                *deepest = Some((body.id, radius - distance));
            }
        });
        verdict
    }

    /// A body that the centre of either cap went through on this tick. A cap may have gone `leap` metres out of its
    /// way, as it does over a step.
    pub fn passed(&self, before: Capsule, after: Capsule, leap: f64, counts_moving: bool) -> Option<BodyId> {
        let (radius, mut passed) = (before.radius().min(after.radius()), None);
        self.visit(before.bounds().union(after.bounds()), |body, is_moving| {
            if body.is_one_way || is_moving && (body.is_cut || !counts_moving) {
                return;
            }
            for (from, to) in [(before.low(), after.low()), (before.high(), after.high())] {
                let way = [body.start.point_to_local(from), body.end.point_to_local(to)];
                // With both ends clear by a radius, a shorter way cannot have crossed anything.
                if way[0].distance_squared(way[1]) < radius * radius || body.surface.distance(way, 1e-6, 0.0).is_none()
                {
                    continue;
                }
                let is_free = |leg: Segment| match is_moving {
                    true => body.surface.distance(leg, 0.05 * radius, 0.0).is_none(),
                    false => self.is_clear_of_fixed(leg.map(|end| body.end.point_to_world(end)), 0.05 * radius),
                };
                if !has_detour(way, radius, leap, is_free) {
                    passed = Some(body.id);
                }
            }
        });
        passed
    }

    pub fn is_clear_of_fixed(&self, segment: Segment, clearance: f64) -> bool {
        let mut is_clear = true;
        self.fixed_boxes.visit(&Aabb::new(segment[0], segment[1]).padded(clearance), |place| {
            let Placed { surface, end, .. } = &self.fixed[place];
            is_clear &= surface.distance(segment.map(|point| end.point_to_local(point)), clearance, 0.0).is_none();
        });
        is_clear
    }
}

fn is_box(shape: &Shape) -> bool {
    let (bounds, triangles) = (shape.bounds(), shape.triangles());
    let is_corner = |point: &DVec3| (point.cmpeq(bounds.min) | point.cmpeq(bounds.max)).all();
    triangles.len() == 12 && triangles.as_flattened().iter().all(is_corner)
}

/// Whether a slide could have gone round what lies on the straight way. It searches a lattice, nearest the goal first,
/// that is fine enough to follow any way that a ball of `radius` can take.
fn has_detour([from, to]: Segment, radius: f64, leap: f64, is_free: impl Fn(Segment) -> bool) -> bool {
    const MOST_NODES: usize = 100_000;
    let (spacing, longest) = (0.8 * radius, 1.5 * from.distance(to) + 2.0 * leap);
    let point = |node: IVec3| from + node.as_dvec3() * spacing;
    let (mut open, mut seen) = (BinaryHeap::from([(Reverse(0), [0; 3])]), HashSet::from([IVec3::ZERO]));
    while let Some((_, node)) = open.pop().filter(|_| seen.len() < MOST_NODES) {
        let here = point(node.into());
        if here.distance(to) < 2.0 * spacing && is_free([here, to]) {
            return true;
        }
        for next in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|step| IVec3::from(node) + step) {
            let (there, left) = (point(next), point(next).distance(to));
            if from.distance(there) + left <= longest && !seen.contains(&next) && is_free([here, there]) {
                seen.insert(next);
                open.push((Reverse(left.to_bits()), next.to_array()));
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODIES: &str = "format = 1\nduration = 1\ntick_rate = 10\nbody = [
        { box = [40, 1, 40], position = [0, -0.5, 0] },
        { box = [0.02, 6, 10], position = [5, 3, 0] },
        { sphere = 3, position = [-10, 1, 0] },
        { box = [0.02, 12, 10], position = [0, 1, 12], velocity = [30, 0, 0] },
        { box = [9, 9, 9], volume = 'water' },
    ]";

    fn judged<T>(ask: impl Fn(&Judge<'_>) -> T) -> T {
        let arena = Arena::new(Scenario::parse(BODIES).unwrap());
        ask(&Judge::new(&arena, &Collision::default(), &{
            let mut world = arena.scenario.world();
            arena.scenario.advance(&mut world, 1).unwrap();
            world
        }))
    }

    fn at(x: f64, y: f64, z: f64) -> Capsule {
        Capsule::standing([x, y, z], DVec3::Y, 0.3, 1.8)
    }

    #[test]
    fn overlap_is_measured_against_faces_rounds_and_movers() {
        let depth = |capsule| judged(|judge| judge.measure(capsule, DVec3::Y, SUPPORT));
        let is = |found: Option<(BodyId, f64)>, id, metres: f64| {
            found.is_some_and(|(body, depth)| body.0 == id && (depth - metres).abs() < 1e-9)
        };
        assert!(is(depth(at(0.0, -0.002, 0.0)).in_fixed, 0, 0.002));
        assert!(is(depth(at(-6.7015, 0.01, 0.0)).in_fixed, 2, 0.0015));
        assert!(is(depth(at(3.2, 0.01, 12.0)).in_moving, 3, 0.11));
        let (resting, floating) = (depth(at(0.0, 0.02, 0.0)), depth(at(0.0, 0.03, 0.0)));
        assert!(resting.is_near_something && resting.in_fixed.is_none() && !floating.is_near_something);
    }

    #[test]
    fn going_through_a_wall_is_told_from_going_round_its_end() {
        let passed = |from, to| judged(|judge| judge.passed(from, to, 0.35, true));
        assert_eq!(passed(at(4.5, 0.01, 0.0), at(5.5, 0.01, 0.0)), Some(BodyId(1)));
        assert_eq!(passed(at(0.0, 0.01, 0.0), at(0.0, -3.0, 0.0)), Some(BodyId(0)));
        assert_eq!(passed(at(4.0, 0.01, 4.9), at(6.0, 0.01, 4.9)), None);
        assert_eq!(passed(at(1.5, 0.01, 12.0), at(1.5, 0.01, 12.0)), Some(BodyId(3)));
        assert_eq!(passed(at(1.5, 0.01, 12.0), at(3.4, 0.01, 12.0)), None);
    }
}
