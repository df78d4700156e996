//! Plays scenes and times them.
//!
//! A turn sets a scene up afresh and plays it, so every turn does the same work and only the machine's noise
//! differs. Each tick keeps the least time that any turn gave it.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use glam::{Vec3, Vec3Swizzles};

use crate::peers::{Build, Peer};
use crate::scene::Scene;
use crate::wander::{Gait, Wish, script};

/// How long to measure for.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Untimed ticks in which characters land, speed up and fill their caches.
    pub warm_ticks: usize,
    /// Ticks timed for all characters together, on the thread's CPU clock.
    pub timed_ticks: usize,
    /// Further ticks timed for each character alone, on the wall clock, which is cheaper to read.
    pub tail_ticks: usize,
    pub least_turns: usize,
    pub most_turns: usize,
    /// A peer that has had its least turns and used this much time takes no more.
    pub budget: Duration,
}

impl Plan {
    pub const FULL: Self = Self {
        warm_ticks: 20,
        timed_ticks: 60,
        tail_ticks: 15,
        least_turns: 2,
        most_turns: 9,
        budget: Duration::from_secs(3),
    };
    pub const SHORT: Self = Self { least_turns: 1, most_turns: 5, budget: Duration::from_secs(1), ..Self::FULL };

    /// How many turns a study of Surefoot alone takes.
    pub fn study_turns(&self) -> usize {
        self.most_turns.div_ceil(2)
    }

    pub fn script(&self, scene: &Scene, gait: &Gait) -> Vec<Vec<Wish>> {
        script(scene.roam, scene.spawns.len(), self.warm_ticks + self.timed_ticks + self.tail_ticks, gait)
    }
}

/// The least time seen for each piece of a job that is done several times.
#[derive(Default)]
pub struct Least(Vec<Duration>);

impl Least {
    /// Notes a time. Pieces are numbered from 0, in the order in which they are first done.
    pub fn note(&mut self, piece: usize, time: Duration) {
        match self.0.get_mut(piece) {
            Some(least) => *least = time.min(*least),
            None => self.0.push(time),
        }
    }

    pub fn mean_micros(&self) -> f64 {
        self.0.iter().sum::<Duration>().as_secs_f64() * 1e6 / self.0.len() as f64
    }

    /// The time, in microseconds, that so many pieces in a thousand stay within.
    fn permille_micros(mut self, permille: usize) -> f64 {
        let rank = (self.0.len() * permille).div_ceil(1000) - 1;
        self.0.select_nth_unstable(rank).1.as_secs_f64() * 1e6
    }
}

/// The CPU time that this thread spends on a job.
pub fn cpu_time(job: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    job();
    start.elapsed()
}

/// What one peer did in one scene.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Figures {
    /// One character's mean tick.
    pub micros_per_tick: f64,
    /// One character's 99.9th-percentile tick. A crowd is stepped as a whole, so there it is that of the mean tick.
    pub micros_p999: f64,
    /// The mean length, seen from above, of a character's path over the timed ticks.
    pub metres_walked: f64,
    /// The share of timed ticks that ended on the ground, from 0 to 1.
    pub grounded_share: f64,
    pub characters: usize,
    pub turns: usize,
}

#[derive(Default)]
struct Tally {
    whole_ticks: Least,
    single_ticks: Least,
    metres: f64,
    grounded_ticks: usize,
    turns: usize,
    spent: Duration,
}

/// Lets the entrants take turns, so that a slow spell of the machine falls on all of them.
pub fn race(entrants: &[(Build, &Scene)], gait: &Gait, plan: &Plan) -> anyhow::Result<Vec<Figures>> {
    let scripts: Vec<_> = entrants.iter().map(|(_, scene)| plan.script(scene, gait)).collect();
    let mut tallies: Vec<_> = entrants.iter().map(|_| Tally::default()).collect();
    for turn in 0..plan.most_turns {
        for (((build, scene), script), tally) in entrants.iter().zip(&scripts).zip(&mut tallies) {
            if turn < plan.least_turns || tally.spent < plan.budget {
                let start = ThreadTime::now();
                let plan = Plan { tail_ticks: if scene.solid_characters { 0 } else { plan.tail_ticks }, ..*plan };
                tally.take_turn(build(scene, gait)?.as_mut(), script, &plan);
                tally.spent += start.elapsed();
            }
        }
    }
    Ok(tallies.into_iter().zip(entrants).map(|(tally, (_, scene))| tally.figures(scene.spawns.len(), plan)).collect())
}

impl Tally {
    fn take_turn(&mut self, peer: &mut dyn Peer, script: &[Vec<Wish>], plan: &Plan) {
        let characters = script[0].len();
        let mut ticks = (1..).zip(script);
        for (tick, wishes) in ticks.by_ref().take(plan.warm_ticks) {
            peer.advance_world(tick);
            peer.step_all(wishes);
        }
        let mut feet: Vec<Vec3> = (0..characters).map(|character| peer.read(character).0).collect();
        for (piece, (tick, wishes)) in ticks.by_ref().take(plan.timed_ticks).enumerate() {
            peer.advance_world(tick);
            self.whole_ticks.note(piece, cpu_time(|| peer.step_all(wishes)));
            for (character, before) in feet.iter_mut().enumerate() {
                let (now, grounded) = peer.read(character);
                self.metres += f64::from(now.xz().distance(before.xz()));
                self.grounded_ticks += usize::from(grounded);
                *before = now;
            }
        }
        for (row, (tick, wishes)) in ticks.take(plan.tail_ticks).enumerate() {
            peer.advance_world(tick);
            for (character, wish) in wishes.iter().enumerate() {
                let start = Instant::now();
                peer.step(character, *wish);
                self.single_ticks.note(row * characters + character, start.elapsed());
            }
        }
        self.turns += 1;
    }

    fn figures(self, characters: usize, plan: &Plan) -> Figures {
        let paths = (characters * self.turns) as f64;
        Figures {
            micros_per_tick: self.whole_ticks.mean_micros() / characters as f64,
            micros_p999: match self.single_ticks.0.is_empty() {
                true => self.whole_ticks.permille_micros(999) / characters as f64,
                false => self.single_ticks.permille_micros(999),
            },
            metres_walked: self.metres / paths,
            grounded_share: self.grounded_ticks as f64 / paths / plan.timed_ticks as f64,
            characters,
            turns: self.turns,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_piece_keeps_its_least_time() {
        let mut least = Least::default();
        for (piece, micros) in [(0, 9), (1, 2), (0, 4), (1, 7)] {
            least.note(piece, Duration::from_micros(micros));
        }
        assert!((least.mean_micros() - 3.0).abs() < 1e-9);
    }

    #[test]
    fn the_percentile_leaves_out_one_piece_in_a_thousand() {
        let least = Least((1..=2000).rev().map(Duration::from_micros).collect());
        assert!((least.permille_micros(999) - 1998.0).abs() < 1e-6);
    }
}
