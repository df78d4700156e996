//! A yard with every kind of shape, platform and volume.

use surefoot::glam::{DVec3, dvec3};
use surefoot::{Body, BuiltinWorld, Error, Key, Path, Pose, Repeat, Shape, Tick, Trajectory, Volume, math};

/// The bodies with ids below this stand on a grid, and characters are put on each in turn.
pub const STATIONS: u32 = 21;
const TURNTABLE: u32 = 11;
const RAFT: u32 = 19;
const DOOMED: u32 = 20;
pub const LADDER_FOOT: DVec3 = dvec3(0.0, 0.0, -16.4);
pub const POOL: DVec3 = dvec3(14.0, 1.3, 14.0);

fn spot(station: u32) -> DVec3 {
    dvec3(f64::from(station % 5) * 6.0 - 12.0, 0.4, f64::from(station / 5) * 6.0 - 12.0)
}

#[derive(Debug)]
struct Swell(DVec3);

impl Trajectory for Swell {
    fn pose(&self, time: f64) -> Pose {
        let (sin, cos) = math::sin_cos(70.0 * time);
        Pose::new(self.0 + dvec3(sin, 0.3 * cos + 0.4, 0.0), math::euler(dvec3(9.0 * sin, 20.0 * time, 6.0 * cos)))
    }
}

fn shapes() -> Result<[Shape; 9], Error> {
    let corner =
        |n: u32| math::euler(dvec3(37.0, 101.0, 59.0) * f64::from(n)) * dvec3(2.0, 0.0, 0.0) * dvec3(1.0, 0.4, 1.0);
    let heights: Vec<f64> = (0..144).map(|n| 0.12 * math::sin_cos(f64::from(n * n)).0).collect();
    let ramp = [[-2.0, -0.4, -2.0], [2.0, -0.4, -2.0], [2.0, 1.4, 2.0], [-2.0, 1.1, 2.0]];
    let tread = Shape::cuboid([0.5, 0.2, 3.0])?;
    Ok([
        Shape::sphere(1.5)?,
        Shape::capsule_between([-1.0, 0.0, -1.0], [1.0, 0.0, 1.0], 0.8)?,
        Shape::cylinder(1.2, 2.2)?,
        Shape::cone(2.0, 1.2)?,
        Shape::sphere(1.0)?.scaled([2.0, 0.5, 1.2])?,
        Shape::convex_hull((0..40).map(corner))?,
        Shape::mesh(ramp, [[0, 2, 1], [0, 3, 2]])?,
        Shape::heightfield(&heights, 12, [0.4, 0.4])?,
        Shape::compound((-1..6).map(|step| (Pose::at(dvec3(0.4, 0.2, 0.0) * f64::from(step)), tread.clone())))?,
    ])
}

/// Every body, by id.
pub fn bodies() -> Result<Vec<Body>, Error> {
    let mut all: Vec<Body> = shapes()?.into_iter().zip(0..).map(|(shape, id)| Body::new(shape).at(spot(id))).collect();
    let deck = Body::new(Shape::cuboid([3.5, 0.3, 3.5])?);
    let keyed = |id: u32, offset: [f64; 3], degrees: [f64; 3], repeat: Repeat| {
        let far = Key::new(2.3, spot(id) + DVec3::from(offset)).rotated(degrees);
        Path::keys([Key::new(0.0, spot(id)), far], repeat).map(|path| deck.clone().along(path))
    };
    let jumps = [Key::new(0.0, spot(14)), Key::new(1.1, spot(14) + 0.5).cut(), Key::new(2.0, spot(14))];
    all.extend([
        keyed(9, [0.0, 3.0, 0.0], [0.0; 3], Repeat::PingPong)?,
        keyed(10, [2.0, 0.5, 1.0], [25.0, 70.0, -10.0], Repeat::Loop)?,
        Body::new(Shape::cylinder(2.5, 0.3)?).along(Path::steady(spot(TURNTABLE), [0.0; 3], [0.0, 75.0, 0.0])?),
        deck.clone().along(Path::steady(spot(12), [0.11, 0.02, -0.07], [0.0; 3])?),
        deck.clone().along(Path::custom(Swell(spot(13)))),
        deck.clone().along(Path::keys(jumps, Repeat::Loop)?),
        deck.clone().at(spot(15)).with_surface_velocity([1.5, 0.0, 0.4]),
        deck.clone().at(spot(16)).with_surface_spin([0.0, -50.0, 0.0]),
        deck.clone().at(spot(17)).rotated([12.0, 30.0, 0.0]).with_grip(0.1),
        Body::new(Shape::cuboid([1.5, 0.4, 1.5])?).at([1.6, 0.5, 0.0]).child_of(TURNTABLE),
        deck.clone().at(spot(RAFT)).posed().with_mass(200.0),
        keyed(DOOMED, [1.0, 1.0, 1.0], [0.0, 40.0, 0.0], Repeat::Once)?,
    ]);
    let block = |size: [f64; 3], position: DVec3| Shape::cuboid(size).map(|shape| Body::new(shape).at(position));
    // Two floors in one plane make ties, which only ids may break.
    all.extend([block([40.0, 1.0, 40.0], dvec3(0.0, -0.5, 0.0))?, block([20.0, 1.0, 20.0], dvec3(5.0, -0.5, -5.0))?]);
    for side in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
        all.push(block((dvec3(36.0, 30.0, 36.0) - side.abs() * 35.0).into(), side * 17.5)?);
    }
    all.extend([
        block([6.0, 2.8, 6.0], POOL)?.with_volume(Volume::Water),
        block([8.0, 12.0, 0.6], LADDER_FOOT - DVec3::Z * 0.3)?.with_volume(Volume::Ladder),
        block([5.0, 6.0, 5.0], spot(2))?.with_volume(Volume::Push(dvec3(1.0, 6.0, 0.5))),
        block([5.0, 6.0, 5.0], spot(7))?.with_volume(Volume::Trigger),
    ]);
    Ok(all)
}

/// Moves the world to `tick`, as a game would.
pub fn advance(world: &mut BuiltinWorld, tick: Tick) -> Result<(), Error> {
    world.set_pose(RAFT, Swell(spot(RAFT)).pose(1.3 * tick.time()))?;
    if tick.number() == 1000 {
        world.remove(DOOMED)?;
    }
    world.advance(tick)
}
