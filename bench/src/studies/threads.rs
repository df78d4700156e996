//! What a second thread gives a crowd.

use std::time::Instant;

use anyhow::ensure;
use rig::options::label;
use rig::peers::Peer;
use rig::report::{Finding, Target};
use rig::scene::{Scene, SceneName};
use rig::timing::Least;

use super::Setting;
use crate::peer::Surefoot;

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let measure = |name| {
        let scene = Scene { solid_characters: true, ..setting.scene(name)? };
        let (mut one, mut two) = (Least::default(), Least::default());
        for _ in 0..setting.plan.study_turns() {
            let alone = play(setting, &scene, false, &mut one)?;
            let shared = pool.install(|| play(setting, &scene, true, &mut two))?;
            ensure!(alone == shared, "two threads gave other bits than one");
        }
        let figure = format!("{}: one thread's time ÷ two's, with the same bits", label(name));
        Ok(Finding::new(figure, one.mean_micros() / two.mean_micros()).against(Target::AtLeast(1.7)))
    };
    [SceneName::Terrain, SceneName::Crowd].into_iter().map(measure).collect()
}

/// Times ticks on the wall clock, and returns the bytes of the last states.
fn play(setting: &Setting, scene: &Scene, is_parallel: bool, times: &mut Least) -> anyhow::Result<Vec<Vec<u8>>> {
    let (plan, mut game) = (setting.plan, Surefoot::new(scene)?);
    game.crowd.iter_mut().for_each(|crowd| crowd.set_parallel(is_parallel));
    let script = plan.script(scene, &setting.gait);
    let (warm, timed) = script.split_at(plan.warm_ticks);
    game.play(warm);
    for (piece, wishes) in timed.iter().take(plan.timed_ticks).enumerate() {
        game.advance_world(plan.warm_ticks + piece + 1);
        let start = Instant::now();
        game.step_all(wishes);
        times.note(piece, start.elapsed());
    }
    Ok(game.characters.iter().map(|character| character.state().to_bytes()).collect())
}
