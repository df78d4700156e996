//! Comparing a run on still ground with the same run on a deck at constant velocity.

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use surefoot::{BuiltinWorld, Character, Input, Pose, State, World, math};

use super::findings::Kind;
use super::play::Fault;
use super::player::between;

/// Two runs agree within this many metres, and differ to a player's eye beyond `VISIBLE`.
const ROUNDING: f64 = 1e-6;
const VISIBLE: f64 = 0.05;
/// Slopes and corners magnify rounding, so runs that take more than this many seconds to part prove nothing.
const SUDDEN: f64 = 0.5;
/// How many times a run is nudged, to see whether it was on a knife's edge.
const NUDGES: u32 = 48;

#[derive(Debug, PartialEq)]
pub enum Agreement {
    Together,
    Drifted,
    Parted(Fault),
}

#[derive(Default)]
pub struct Comparison {
    seconds_apart: f64,
    /// The still bot's state when the two last agreed, and its inputs since.
    agreed: Option<State>,
    inputs: Vec<Input>,
}

impl Comparison {
    /// Notes the still bot's tick before it is played.
    pub fn begin(&mut self, character: &Character, input: Input) {
        if self.seconds_apart == 0.0 {
            self.agreed = Some(character.state());
            self.inputs.clear();
        }
        self.inputs.push(input);
    }

    /// Whether a nudge as small as rounding sends the still bot elsewhere too, as when its speed is exactly at a limit.
    /// The deck is then not the cause. Nothing near it moves, so any tick of the world serves for the replay.
    pub fn is_on_a_knife_edge(&self, character: &Character, world: &BuiltinWorld) -> Result<bool> {
        let (mut random, mut nudged) = (Rng::with_seed(0), character.clone());
        for (state, size) in self.agreed.iter().cycle().zip([1e-10, ROUNDING].into_iter().cycle()).take(NUDGES as usize)
        {
            let mut nudge = || DVec3::from_array([(); 3].map(|()| between(&mut random, -size, size)));
            nudged.set_state(*state);
            nudged.shift(Pose::IDENTITY, Pose::at(nudge()))?;
            nudged.add_impulse(if state.is_grounded() { math::across(nudge(), state.up()) * 1e-3 } else { nudge() })?;
            for &input in &self.inputs {
                nudged.step(input, world, world.now())?;
            }
            if nudged.position().distance(character.position()) > 0.5 * VISIBLE {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `gap` is the metres between the two, each in its own hall.
    pub fn watch(&mut self, gap: f64, dt: f64) -> Agreement {
        self.seconds_apart = if gap > ROUNDING { self.seconds_apart + dt } else { 0.0 };
        if gap > VISIBLE {
            let why = "the run on a deck left the run on still ground";
            return Agreement::Parted(Fault { kind: Kind::Diverged, why, seconds: self.seconds_apart });
        }
        if self.seconds_apart > SUDDEN { Agreement::Drifted } else { Agreement::Together }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_that_a_nudge_changes_is_on_a_knife_edge() {
        let text = "format = 1\nduration = 0\nbody = [{ box = [90, 1, 90] }]";
        let scenario = surefoot_scene::Scenario::parse(text).unwrap();
        let (world, config) = (scenario.world_at(1, 0), surefoot::Config::default());
        let is_on_edge = |speed: f64| {
            let spawn = surefoot::Spawn::at([0.0, 0.5, 0.0]).with_velocity([speed, 0.0, 0.0]);
            let (mut hero, mut comparison) =
                (Character::spawn(config.clone(), spawn, &world).unwrap(), Comparison::default());
            for input in [Input::default().sliding(true); 10] {
                comparison.begin(&hero, input);
                hero.step(input, &world, world.now()).unwrap();
                comparison.watch(0.01, 0.01);
            }
            comparison.is_on_a_knife_edge(&hero, &world).unwrap()
        };
        assert!(is_on_edge(config.slide.min_speed) && !is_on_edge(config.slide.min_speed + 0.01));
    }

    #[test]
    fn a_sudden_gap_is_a_fault_and_a_slow_one_proves_nothing() {
        let end = |speed: f64| {
            let mut comparison = Comparison::default();
            (0..200)
                .map(|tick| comparison.watch(speed * f64::from(tick) / 60.0, 1.0 / 60.0))
                .find(|end| *end != Agreement::Together)
        };
        assert!(matches!(end(0.2), Some(Agreement::Parted(Fault { kind: Kind::Diverged, .. }))));
        assert_eq!([end(0.01), end(1e-9)], [Some(Agreement::Drifted), None]);
    }
}
