//! What small triangles cost.

use rig::peers::PeerName;
use rig::report::{Finding, Target};
use rig::scene::{Scene, SceneName};
use rig::timing::{Plan, race};

use super::Setting;
use crate::peer::build;

/// The same rolling ground in finer and finer cells.
pub fn cells(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let scenes = [0.5, 0.1, 0.03].map(|cell| Scene::field(setting.characters.div_ceil(10), cell));
    let [coarse, finer @ ..] = setting.compare(scenes.each_ref().map(|scene| (build as _, scene)), setting.plan)?;
    let mut findings = vec![Finding::new("µs a tick on 50 cm cells", coarse.micros_per_tick)];
    for (figures, (centimetres, limit)) in finer.into_iter().zip([(10, 3.0), (3, 15.0)]) {
        let walked = figures.metres_walked / coarse.metres_walked;
        anyhow::ensure!(walked > 0.9, "walkers on {centimetres} cm cells went only {walked:.2} times as far");
        let ratio = figures.micros_per_tick / coarse.micros_per_tick;
        findings.push(
            Finding::new(format!("a tick on {centimetres} cm cells ÷ that"), ratio).against(Target::AtMost(limit)),
        );
    }
    Ok(findings)
}

/// The slowest ticks among furniture. Rapier is left out, since it would take minutes.
pub fn spikes(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let scene = Scene::named(SceneName::Level, setting.characters.div_ceil(20), setting.interior, &setting.gait)?;
    let peers: Vec<_> = PeerName::all().iter().filter(|peer| **peer != PeerName::Rapier).collect();
    let entrants: Vec<_> = peers.iter().map(|peer| (peer.builder(build), &scene)).collect();
    let plan = Plan { tail_ticks: 200, most_turns: setting.turns(), ..setting.plan };
    let triangles = Finding::new("triangles", setting.interior.triangles.len() as f64);
    let of_peers = peers.into_iter().zip(race(&entrants, &setting.gait, &plan)?).flat_map(|(peer, figures)| {
        let peer = rig::options::label(*peer);
        [
            Finding::new(format!("{peer}: µs of the mean tick"), figures.micros_per_tick),
            Finding::new(format!("{peer}: µs of the worst tick (99.9%)"), figures.micros_p999),
            Finding::new(format!("{peer}: metres walked"), figures.metres_walked),
        ]
    });
    Ok(std::iter::once(triangles).chain(of_peers).collect())
}
