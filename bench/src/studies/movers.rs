//! What it costs that the ground moves.

use rig::peers::{Build, Peer};
use rig::report::{Finding, Target};
use rig::scene::{Scene, SceneName};
use rig::wander::Gait;
use surefoot::{Config, Key, Path, Repeat};

use super::Setting;
use crate::peer::{Surefoot, build};

/// Cells along each side of the ship, which is 80 m long.
const SHIP_CELLS: u32 = 160;

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let cases: [(_, Build, _, _); 2] = [
        (setting.scene(SceneName::Box)?, travelling, "a box that travels and turns", 1.5),
        (Scene::terrain(setting.characters, SHIP_CELLS), sailing, "a mesh ship that sails and rolls", 1.3),
    ];
    let mut findings = Vec::new();
    for (scene, moving, name, limit) in cases {
        let [fixed, moving] = setting.compare([(build, &scene), (moving, &scene)], setting.plan)?;
        anyhow::ensure!(moving.grounded_share > 0.95 * fixed.grounded_share, "the walkers fell off {name}");
        let ratio = moving.micros_per_tick / fixed.micros_per_tick;
        findings.push(Finding::new(format!("µs a tick on {name}"), moving.micros_per_tick));
        findings.push(Finding::new("that ÷ a tick on the same, fixed", ratio).against(Target::AtMost(limit)));
    }
    Ok(findings)
}

fn travelling(scene: &Scene, _: &Gait) -> anyhow::Result<Box<dyn Peer>> {
    let path = Path::steady(scene.blocks[0].centre.as_dvec3(), [3.0, 0.0, 1.0], [0.0, 10.0, 0.0])?;
    Ok(Box::new(Surefoot::with(scene, Config::default(), Some(path))?))
}

fn sailing(scene: &Scene, _: &Gait) -> anyhow::Result<Box<dyn Peer>> {
    let key = |time: f64, roll| Key::new(time, [5.0 * time, 0.0, 0.0]).rotated([roll, 2.0 * time, 0.0]);
    let path = Path::keys([key(0.0, 0.0), key(2.0, 5.0), key(6.0, -5.0)], Repeat::Once)?;
    Ok(Box::new(Surefoot::with(scene, Config::default(), Some(path))?))
}
