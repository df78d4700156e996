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
        if name == SceneName::Level {
            let bytes = mean_bytes(Surefoot::new(&scene)?);
            findings.push(Finding::new("level: bytes for a new character", bytes).against(Target::AtMost(4096.0)));
        }
        let mut game = Surefoot::new(&scene)?;
        game.play(&script[..WARM_TICKS]);
        allocations.push((name, measure(|| game.play(&script[WARM_TICKS..])).count_total));

        let sizes = game.characters.iter().map(|character| size_of_val(character) + character.heap_size());
        largest = sizes.fold(largest, usize::max);
        let limit = match name {
            SceneName::Level => 8192.0,
            SceneName::Terrain | SceneName::Crowd => 16384.0,
            _ => continue,
        };
        let figure = format!("{}: bytes for the mean character", label(name));
        findings.push(Finding::new(figure, mean_bytes(game)).against(Target::AtMost(limit)));
    }
    findings.push(Finding::new("bytes for the largest character of any scene", largest as f64));
    let total: u64 = allocations.iter().map(|(_, count)| count).sum();
    let figure = format!("allocations in {COUNTED_TICKS} steady ticks of every scene");
    findings.push(Finding::new(figure, total as f64).against(Target::AtMost(0.0)));
    for (name, count) in allocations.into_iter().filter(|(_, count)| *count > 0) {
        findings.push(Finding::new(format!("of those, in {}", label(name)), count as f64));
    }
    Ok(findings)
}

/// What is freed with the characters and their crowd.
fn mean_bytes(mut game: Surefoot) -> f64 {
    game.characters.shrink_to_fit();
    let count = game.characters.len();
    (-measure(|| drop((game.characters, game.crowd))).bytes_current as f64 / count as f64).ceil()
}
