//! Modes that end short of their goal, and presses that are lost.

use glam::DVec3;
use surefoot::config::SlideTrigger;
use surefoot::{Button, Config};

use super::sample::{Fault, Sample};
use crate::audit::findings::Kind;
use crate::audit::judge::Judge;

/// Water this share of the height deeper than `swim.depth` leaves no doubt.
const DEEPER: f64 = 0.1;
/// So does a point this many metres inside it.
const INSIDE: f64 = 0.02;
/// A landing this many m/s faster than `slide.min_speed` leaves no doubt.
const FASTER: f64 = 1.0;

#[derive(Default)]
pub struct Modes {
    /// The seconds of a mantle whose start was seen.
    mantle: Option<f64>,
    /// The seconds since slide was pressed in the air, while it is held and has done nothing.
    slide_press: Option<f64>,
}

impl Modes {
    pub fn watch(&mut self, before: &Sample, now: &Sample, config: &Config, judge: &Judge<'_>) -> Option<Fault> {
        let fault = |why, seconds| Fault { kind: Kind::StoppedShort, why, seconds };
        (self.mantle(before, now).map(|seconds| fault("a mantle ended in the air", seconds)))
            .or_else(|| self.slide(before, now, config).map(|seconds| fault("a held slide did not start", seconds)))
            .or_else(|| is_jump_lost(before, now, config).then(|| fault("a jump did not leave the ground", 0.0)))
            .or_else(|| has_sunk(before, now, config, judge).then(|| fault("it did not swim in deep water", 0.0)))
    }

    fn mantle(&mut self, before: &Sample, now: &Sample) -> Option<f64> {
        if now.mode == "mantling" {
            self.mantle = if before.mode == "mantling" { self.mantle.map(|time| time + now.dt) } else { Some(0.0) };
            return None;
        }
        self.mantle.take().filter(|_| now.mode == "falling" && !now.has_landed && !now.has_jumped)
    }

    fn slide(&mut self, before: &Sample, now: &Sample, config: &Config) -> Option<f64> {
        let is_in_air = |sample: &Sample| sample.mode == "falling" && !sample.has_changed_mode;
        let pressed = self.slide_press.take();
        if !now.input.is_held(Button::SLIDE) || !config.slide.enabled || config.slide.trigger != SlideTrigger::Button {
            return None;
        }
        let is_fast = |speed: f64| speed > config.slide.min_speed + FASTER;
        let lands_fast = now.mode == "walking"
            && !now.has_hit_wall
            && !now.was_caught
            && is_fast(before.level_speed() - now.air_push(config));
        if before.mode == "falling" && (is_in_air(now) || lands_fast) {
            let is_new = is_in_air(now) && !before.input.is_held(Button::SLIDE);
            self.slide_press = pressed.map(|time| time + now.dt).or(is_new.then_some(0.0));
            return None;
        }
        pressed.filter(|_| is_fast(now.level_speed()) && now.mode == "walking" && now.is_on_foot())
    }
}

fn is_jump_lost(before: &Sample, now: &Sample, config: &Config) -> bool {
    let is_pressed = now.input.is_held(Button::JUMP) && !before.input.is_held(Button::JUMP);
    is_pressed && config.jump.speed > 0.0 && now.mode == "walking" && now.is_on_foot() && !now.has_jumped
}

fn has_sunk(before: &Sample, now: &Sample, config: &Config, judge: &Judge<'_>) -> bool {
    let is_deep = |sample: &Sample| {
        let at = |share: f64| sample.feet + sample.up * (share * sample.standing_height);
        let is_wet = |point: DVec3| {
            DVec3::AXES.iter().all(|&axis| [-INSIDE, INSIDE].iter().all(|&way| judge.is_in_water(point + axis * way)))
        };
        is_wet(at(DEEPER)) && is_wet(at(config.swim.depth + DEEPER))
    };
    let is_dry_mode = matches!(now.mode, "falling" | "walking") && (before.mode == "swimming" || !now.has_changed_mode);
    config.swim.enabled && is_dry_mode && is_deep(now) && is_deep(before)
}
