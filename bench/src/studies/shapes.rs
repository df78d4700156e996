//! What a cylinder and a box cost beside the capsule.

use rig::options::label;
use rig::peers::{Build, Peer};
use rig::report::{Finding, Target};
use rig::scene::{Scene, SceneName};
use surefoot::Config;

use super::Setting;
use crate::peer::{Surefoot, build};

const SCENES: [SceneName; 6] =
    [SceneName::Box, SceneName::Terrain, SceneName::Level, SceneName::Stairs, SceneName::Platforms, SceneName::Crowd];

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let builds: [Build; 3] = [build, |scene, _| shaped(scene, "cylinder"), |scene, _| shaped(scene, "box")];
    let mut findings = Vec::new();
    for name in SCENES {
        let scene = Scene::named(name, setting.characters.div_ceil(5), setting.level, &setting.gait)?;
        let [capsule, others @ ..] = setting.compare(builds.map(|build| (build, &scene)), setting.plan)?;
        for (figures, shape) in others.into_iter().zip(["cylinder", "box"]) {
            let walked = 100.0 * figures.metres_walked / capsule.metres_walked;
            let figure = format!("{}: {shape} ÷ capsule, going {walked:.0}% as far", label(name));
            let ratio = figures.micros_per_tick / capsule.micros_per_tick;
            findings.push(Finding::new(figure, ratio).against(Target::AtMost(2.0)));
        }
    }
    Ok(findings)
}

fn shaped(scene: &Scene, shape: &'static str) -> anyhow::Result<Box<dyn Peer>> {
    let mut config = Config::default();
    config.set("shape", shape)?;
    Ok(Box::new(Surefoot::with(scene, config, None)?))
}
