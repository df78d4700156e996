//! Measurements of Surefoot alone.

mod advance;
mod density;
mod memory;
mod movers;
mod replay;
mod scale;
mod shapes;
mod threads;

use rig::options::Study;
use rig::peers::Build;
use rig::report::Finding;
use rig::scene::{Mesh, Scene, SceneName};
use rig::timing::{Figures, Plan, race};
use rig::wander::Gait;

/// What every study is given.
pub struct Setting<'a> {
    pub characters: usize,
    pub level: &'a Mesh,
    pub interior: &'a Mesh,
    pub gait: Gait,
    pub plan: Plan,
}

impl Setting<'_> {
    pub fn run(&self, study: Study) -> anyhow::Result<Vec<Finding>> {
        match study {
            Study::Movers => movers::run(self),
            Study::Density => density::cells(self),
            Study::Spikes => density::spikes(self),
            Study::Shapes => shapes::run(self),
            Study::Advance => advance::run(self),
            Study::Replay => replay::run(self),
            Study::LargeCrowd => scale::large_crowd(self),
            Study::LargeLevel => scale::large_level(self),
            Study::Threads => threads::run(self),
            Study::Memory => memory::run(self),
        }
    }

    fn turns(&self) -> usize {
        self.plan.study_turns().min(3)
    }

    /// Mean ticks, from the same count of turns for all, since more turns find a lower least time.
    fn compare<const N: usize>(&self, entrants: [(Build, &Scene); N], plan: Plan) -> anyhow::Result<[Figures; N]> {
        let turns = self.turns().min(plan.most_turns);
        let plan = Plan { least_turns: turns, most_turns: turns, tail_ticks: 0, ..plan };
        let figures = race(&entrants, &self.gait, &plan)?;
        Ok(std::array::from_fn(|index| figures[index]))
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
        let level = &rig::scene::generated_level();
        let setting = Setting { characters: 8, level, interior: level, gait: crate::peer::gait(), plan };
        for study in [Study::Movers, Study::Advance, Study::Replay, Study::LargeCrowd, Study::Threads, Study::Memory] {
            let findings = setting.run(study).unwrap();
            assert!(findings.iter().any(|finding| finding.target.is_some()), "{study:?}");
            assert!(findings.iter().all(|finding| finding.value.is_finite()), "{study:?}");
        }
    }
}
