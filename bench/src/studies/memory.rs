//! Allocations and bytes, as the allocator counts them.

use allocation_counter::measure;
use rig::options::label;
use rig::report::{Finding, Target};
use rig::scene::SceneName;
use rig::wander::script;

use super::Setting;
use crate::peer::Surefoot;

/// Longer than the world's history, which grows until it is full.
const WARM_TICKS: usize = 140;
const COUNTED_TICKS: usize = 60;

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let (mut findings, mut allocations, mut largest) = (Vec::new(), Vec::new(), 0);
    for &name in SceneName::all() {
        let scene = setting.scene(name)?;
        let script = script(scene.roam, setting.characters, WARM_TICKS + COUNTED_TICKS, &setting.gait);
        let mut game = Surefoot::new(&scene)?;
        game.play(&script[..WARM_TICKS]);
        allocations.push((name, measure(|| game.play(&script[WARM_TICKS..])).count_total));

        let sizes = game.characters.iter().map(|character| size_of_val(character) + character.heap_size());
        largest = sizes.fold(largest, usize::max);
        game.characters.shrink_to_fit();
        let freed = -measure(|| drop((game.characters, game.crowd))).bytes_current;
        if matches!(name, SceneName::Terrain | SceneName::Level | SceneName::Crowd) {
            let kibibytes = freed as f64 / 1024.0 / setting.characters as f64;
            let figure = format!("{}: KiB for the mean character", label(name));
            findings.push(Finding::new(figure, kibibytes).against(Target::AtMost(16.0)));
        }
    }
    findings.push(Finding::new("KiB for the largest character of any scene", largest as f64 / 1024.0));
    let total: u64 = allocations.iter().map(|(_, count)| count).sum();
    let figure = format!("allocations in {COUNTED_TICKS} steady ticks of every scene");
    findings.push(Finding::new(figure, total as f64).against(Target::AtMost(0.0)));
    for (name, count) in allocations.into_iter().filter(|(_, count)| *count > 0) {
        findings.push(Finding::new(format!("of those, in {}", label(name)), count as f64));
    }
    Ok(findings)
}
