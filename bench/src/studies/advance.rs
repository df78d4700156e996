//! What `BuiltinWorld::advance` costs for bodies that nobody is near.

use rig::report::{Finding, Target};
use rig::scene::SceneName;
use rig::timing::{Least, cpu_time};
use surefoot::glam::DVec3;
use surefoot::{Body, BuiltinWorld, Error, Key, Path, Pose, Repeat, Shape, Trajectory};

use super::Setting;
use crate::peer::{build, tick};

/// A world remembers 128 ticks and tidies up about as often, so the timed ticks hold that work.
const WARM_TICKS: usize = 260;
const TIMED_TICKS: usize = 260;
/// Reading the clock takes longer than an idle tick, so ticks are timed in batches.
const BATCH: usize = 20;

/// A game's own path, whose extent the world cannot know.
#[derive(Debug)]
struct Own(Path);

impl Trajectory for Own {
    fn pose(&self, time: f64) -> Pose {
        self.0.pose(time)
    }
}

type Move = fn(Body, u32, DVec3) -> Result<Body, Error>;

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let [unit] = setting.compare([(build, &setting.scene(SceneName::Box)?)], setting.plan)?;
    let count = 10 * setting.characters as u32;
    let cases: [(_, Move, _); 3] = [
        ("posed bodies at rest", |body, _, place| Ok(body.at(place).posed()), Some(10.0)),
        ("bodies on paths", |body, id, place| Ok(body.along(path(id, place)?)), Some(1000.0)),
        ("bodies on a game's own paths", |body, id, place| Ok(body.along(Path::custom(Own(path(id, place)?)))), None),
    ];
    let measure = |(name, moved, limit): (_, Move, Option<f64>)| {
        let mut least = Least::default();
        for _ in 0..limit.map_or(1, |_| setting.turns()) {
            let (mut world, slab) = (BuiltinWorld::new(), Body::new(Shape::cuboid([4.0, 0.4, 4.0])?));
            for id in 0..count {
                let place = DVec3::new((id % 100).into(), 0.0, (id / 100).into()) * 20.0;
                world.insert(id, moved(slab.clone(), id, place)?)?;
            }
            let mut ticks = (1..).map(tick);
            let mut play =
                |count| ticks.by_ref().take(count).for_each(|tick| world.advance(tick).expect("a good tick"));
            play(WARM_TICKS);
            (0..TIMED_TICKS / BATCH).for_each(|piece| least.note(piece, cpu_time(|| play(BATCH))));
        }
        let value = least.mean_micros() / BATCH as f64 / unit.micros_per_tick;
        let name = format!("{count} {name}, in character ticks on the box");
        Ok(Finding { name, value, target: limit.map(Target::AtMost) })
    };
    cases.into_iter().map(measure).collect()
}

/// Lifts, shuttles that turn, turntables, and barges that never come back.
fn path(id: u32, place: DVec3) -> Result<Path, Error> {
    let to_and_fro = |end: Key| Path::keys([Key::new(0.0, place), end], Repeat::PingPong);
    let seconds = 2.0 + f64::from(id % 7);
    match id % 4 {
        0 => to_and_fro(Key::new(seconds, place + DVec3::Y * 6.0)),
        1 => to_and_fro(Key::new(seconds, place + DVec3::X * 12.0).rotated([0.0, 90.0, 0.0])),
        2 => Path::steady(place, [0.0; 3], [0.0, 30.0, 0.0]),
        _ => Path::steady(place, [2.0, 0.0, 1.0], [0.0, 5.0, 0.0]),
    }
}
