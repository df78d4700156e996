//! What a rollback costs.

use anyhow::ensure;
use rig::options::label;
use rig::peers::Peer;
use rig::report::{Finding, Target};
use rig::scene::SceneName;
use rig::timing::{Least, cpu_time};
use rig::wander::Wish;
use surefoot::{Character, State};

use super::Setting;
use crate::peer::{Surefoot, input, tick};

const DEPTH: usize = 12;

pub fn run(setting: &Setting) -> anyhow::Result<Vec<Finding>> {
    let Setting { plan, gait, .. } = setting;
    let measure = |name| {
        let scene = setting.scene(name)?;
        let script = plan.script(&scene, gait);
        let (warm, timed) = script[..plan.warm_ticks + plan.timed_ticks].split_at(plan.warm_ticks);
        let (mut ordinary, mut replayed) = (Least::default(), Least::default());
        for _ in 0..plan.study_turns() {
            let mut game = Surefoot::new(&scene)?;
            game.play(warm);
            for (piece, stretch) in timed.chunks_exact(DEPTH).enumerate() {
                let first = plan.warm_ticks + piece * DEPTH + 1;
                (first..first + DEPTH).for_each(|number| game.advance_world(number));
                let saved = states(&game);
                ordinary.note(piece, cpu_time(|| step_through(&mut game, first, stretch)));
                let reached = states(&game);
                let replay = || {
                    game.characters.iter_mut().zip(&saved).for_each(|(character, state)| character.set_state(*state));
                    step_through(&mut game, first, stretch);
                };
                replayed.note(piece, cpu_time(replay));
                ensure!(states(&game) == reached, "a replay from tick {first} ended in another state");
            }
        }
        let figure = format!("{}: restore and {DEPTH} ticks ÷ {DEPTH} ordinary ticks", label(name));
        Ok(Finding::new(figure, replayed.mean_micros() / ordinary.mean_micros()).against(Target::AtMost(1.0)))
    };
    [SceneName::Terrain, SceneName::Level].into_iter().map(measure).collect()
}

fn states(game: &Surefoot) -> Vec<State> {
    game.characters.iter().map(Character::state).collect()
}

/// One tick for everybody and then the next, both times, so that the processor's caches favour neither.
fn step_through(game: &mut Surefoot, first: usize, stretch: &[Vec<Wish>]) {
    for (number, wishes) in (first..).zip(stretch) {
        for (character, wish) in game.characters.iter_mut().zip(wishes) {
            character.step(input(wish), &game.world, tick(number)).expect("the world remembers the tick");
        }
    }
}
