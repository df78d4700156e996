//! Measurements of Surefoot alone.

mod memory;
mod replay;
mod scale;
mod threads;

use rig::options::Study;
use rig::report::Finding;
use rig::scene::{Mesh, Scene, SceneName};
use rig::timing::Plan;
use rig::wander::Gait;

/// What every study is given.
pub struct Setting<'a> {
    pub characters: usize,
    pub level: &'a Mesh,
    pub gait: Gait,
    pub plan: Plan,
}

impl Setting<'_> {
    pub fn run(&self, study: Study) -> anyhow::Result<Vec<Finding>> {
        match study {
            Study::Replay => replay::run(self),
            Study::LargeCrowd => scale::large_crowd(self),
            Study::LargeLevel => scale::large_level(self),
            Study::Threads => threads::run(self),
            Study::Memory => memory::run(self),
        }
    }

    fn scene(&self, name: SceneName) -> anyhow::Result<Scene> {
        Scene::named(name, self.characters, self.level, &self.gait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Times are not judged here, but a replay or a second thread that changes a state fails its study.
    #[test]
    fn the_studies_run() {
        let plan = Plan { warm_ticks: 5, timed_ticks: 24, tail_ticks: 1, most_turns: 1, ..Plan::SHORT };
        let setting = Setting { characters: 8, level: &rig::scene::generated_level(), gait: crate::peer::gait(), plan };
        for study in [Study::Replay, Study::LargeCrowd, Study::Threads, Study::Memory] {
            let findings = setting.run(study).unwrap();
            assert!(findings.iter().any(|finding| finding.target.is_some()), "{study:?}");
            assert!(findings.iter().all(|finding| finding.value.is_finite()), "{study:?}");
        }
    }
}
