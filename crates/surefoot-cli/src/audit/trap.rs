//! Noticing that a bot cannot leave a place, after it has tried in earnest.

use glam::DVec3;
use surefoot::{Aabb, Button, Character, Input, math};

/// A bot that stays within this many metres of one point for `PATIENCE` seconds starts trying to get out.
const REACH: f64 = 8.0;
const PATIENCE: f64 = 12.0;
/// It goes back the way that it came for this many seconds, and then makes `RUNS` runs of `RUN` seconds.
const RETRACING: f64 = 12.0;
const RUNS: f64 = 24.0;
const RUN: f64 = 2.0;
/// The trail has a mark every so many metres.
const STRIDE: f64 = 0.7;

pub struct Trap {
    anchor: DVec3,
    seconds: f64,
    /// Where it has stood in this life, and on which tick.
    trail: Vec<(DVec3, u64)>,
    /// The mark that it is going back to.
    goal: usize,
    /// Around where it has been since it started trying.
    cell: Aabb,
}

pub enum Outlook {
    Free,
    /// It has been in this small place since it spawned.
    SpawnedHere,
    /// It came from elsewhere, which it left on this tick.
    Trapped(u64),
}

impl Trap {
    pub fn new(feet: DVec3, tick: u64) -> Self {
        Self { anchor: feet, seconds: 0.0, trail: vec![(feet, tick)], goal: 0, cell: Aabb::EMPTY }
    }

    pub fn is_trying(&self) -> bool {
        self.seconds > PATIENCE
    }

    pub fn watch(&mut self, character: &Character, tick: u64, dt: f64) -> Outlook {
        let feet = character.position();
        self.seconds += dt;
        if feet.distance_squared(self.anchor) > REACH * REACH {
            (self.anchor, self.seconds, self.cell) = (feet, 0.0, Aabb::EMPTY);
        }
        if !self.is_trying() {
            if character.is_grounded() && self.trail.last().is_none_or(|(mark, _)| mark.distance(feet) > STRIDE) {
                self.trail.push((feet, tick));
            }
            self.goal = self.trail.len() - 1;
            return Outlook::Free;
        }
        if character.is_grounded() || character.mode_name() == "swimming" {
            self.cell = self.cell.union(Aabb::new(feet, feet).padded(STRIDE));
        }
        if self.seconds < PATIENCE + RETRACING + RUNS * RUN {
            return Outlook::Free;
        }
        let is_inside = |mark: DVec3| self.cell.contains(&Aabb::new(mark, mark));
        match self.trail.iter().rfind(|(mark, _)| !is_inside(*mark)) {
            Some(&(_, left)) if !is_inside(self.trail[0].0) => Outlook::Trapped(left),
            _ => Outlook::SpawnedHere,
        }
    }

    pub fn centre(&self) -> DVec3 {
        Some(self.cell.centre()).filter(|centre| centre.is_finite()).unwrap_or(self.anchor)
    }

    /// The next input of the attempt to get out.
    pub fn escape(&mut self, character: &Character) -> Input {
        let (up, time) = (character.up(), self.seconds - PATIENCE);
        let beat = |seconds: f64| ((time / seconds) as u64).is_multiple_of(2);
        let (direction, style) = if time < RETRACING {
            let way = |goal: usize| self.trail[goal].0 - character.position();
            // The earliest mark within reach cuts the loops out of the trail.
            let reached = (0..=self.goal).find(|&goal| way(goal).length() < STRIDE);
            self.goal = reached.map_or(self.goal, |goal| goal.saturating_sub(1));
            let is_slow = math::across(character.velocity(), up).length() < 0.3;
            (math::across(way(self.goal), up).normalize_or_zero(), if is_slow { (time / RUN) as u64 % 3 } else { 3 })
        } else {
            // Each run starts from the far side, by the golden angle, so that it has a run-up.
            let run = ((time - RETRACING) / RUN).floor();
            (math::yaw_to_forward(137.5 * run, up), run as u64 % 4)
        };
        let input = Input::default().moving(direction).facing(math::forward_to_yaw(direction, up));
        match style {
            0 => input.sprinting(true).jumping(beat(0.3)),
            1 => input.jumping(beat(0.2)).crouching(!character.is_grounded()).holding(Button::DASH, beat(0.7)),
            2 => input.crouching(true),
            _ => input.jumping(character.mode_name() == "swimming"),
        }
    }
}
