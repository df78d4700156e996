//! One life of one bot: it plays, is judged on every tick, and remembers enough to be replayed.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Capsule, Character, Config, Event, Input, State, Tick};
use surefoot_scene::{Recording, Scenario, Take};

use super::findings::{Finding, Kind, Tally};
use super::judge::{Judge, SUPPORT};
use super::player::Player;
use super::trap::{Outlook, Trap};
use crate::console::point;

/// More metres of overlap than this is a fault.
const TOLERANCE: f64 = 0.001;
/// After this many seconds of falling the bot lets go of the controls, and must then drop `LEAST_DROP` metres in as
/// many again.
const LONG_FALL: f64 = 2.0;
const LEAST_DROP: f64 = 0.05;
/// A replay starts at least this many seconds before what it shows, and goes on for at most `LONGEST_REPLAY`.
const LEAD_IN: f64 = 0.5;
const LONGEST_REPLAY: f64 = 12.0;

/// A state at the end of a tick, from which a replay can start.
struct Mark {
    tick: u64,
    state: State,
    is_meddled: bool,
}

pub struct Bot {
    character: Character,
    born: u64,
    inputs: Vec<Input>,
    marks: Vec<Mark>,
    trap: Trap,
    /// The height of the last ground, and where and when the feet were last as high.
    ground_height: f64,
    brink: (DVec3, u64),
    seconds_falling: f64,
    /// The lowest and highest that the feet have been since the controls were let go.
    heights: [f64; 2],
    was_crushed: bool,
    pub is_done: bool,
}

impl Bot {
    pub fn new(character: Character, tick: u64) -> Self {
        let feet = character.position();
        Self {
            born: tick,
            inputs: Vec::new(),
            marks: vec![Mark { tick, state: character.state(), is_meddled: false }],
            trap: Trap::new(feet, tick),
            ground_height: feet.dot(character.up()),
            brink: (feet, tick),
            seconds_falling: 0.0,
            heights: [f64::MAX, f64::MIN],
            was_crushed: false,
            is_done: false,
            character,
        }
    }

    pub fn mode_name(&self) -> &'static str {
        self.character.mode_name()
    }

    /// Whether it has lived for `ticks` and is not in the middle of finding something out.
    pub fn has_lived(&self, ticks: f64) -> bool {
        self.inputs.len() as f64 >= ticks && !self.trap.is_trying() && self.seconds_falling == 0.0
    }

    pub fn meddle(&mut self, player: &mut Player) -> Result<()> {
        if self.seconds_falling < 0.5 * LONG_FALL {
            player.meddle(&mut self.character)?;
            self.mark(true);
        }
        Ok(())
    }

    fn mark(&mut self, is_meddled: bool) {
        let tick = self.born + self.inputs.len() as u64;
        self.marks.push(Mark { tick, state: self.character.state(), is_meddled });
    }

    pub fn play(
        &mut self,
        player: &mut Player,
        (world, tick): (&BuiltinWorld, Tick),
        judge: &Judge<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Finding>> {
        let input = match self.seconds_falling > LONG_FALL {
            true => Input::default(),
            false if self.trap.is_trying() && self.mode_name() != "flying" => self.trap.escape(&self.character),
            false => player.wander(&self.character, tick.dt()),
        };
        let (before, from) = (self.character.capsule(), self.character.position());
        self.character.step(input, world, tick)?;
        self.inputs.push(input);
        if self.inputs.len().is_multiple_of((LEAD_IN / tick.dt()).ceil() as usize) {
            self.mark(false);
            tally.footprints.extend(self.character.is_grounded().then_some(self.character.position()));
        }
        let (now, state) = (tick.number(), &self.character);
        let at_start = Finding { kind: Kind::NotFinite, feet: from, body: None, depth: None, ticks: [now; 2] };
        if !(state.position() + state.velocity() + state.forward() + state.body_up() + state.height()).is_finite() {
            self.is_done = true;
            return Ok(Some(at_start));
        }
        tally.metres += from.distance(state.position());
        let here = Finding { feet: state.position(), ..at_start };
        let crush = state.outcome().events().iter().find_map(|event| match *event {
            Event::Crushed { body, depth, .. } => Some((body, depth)),
            _ => None,
        });
        // The judge knows only surfaces, so it would miss a capsule that is wholly inside a solid.
        let buried =
            crush.filter(|&(body, _)| judge.is_fixed(body)).map(|found| overlap(Kind::Overlapped, found, here));
        let last = (self.check_capsule(judge, before, crush.is_some(), here, tally))
            .or(buried)
            .or_else(|| self.check_fall(judge, here, tick.dt()))
            .or_else(|| self.check_trap(here, tick.dt()));
        self.is_done |= last.is_some();
        let was_crushed = std::mem::replace(&mut self.was_crushed, crush.is_some());
        Ok(last.or(crush.filter(|_| !was_crushed).map(|crush| overlap(Kind::Crushed, crush, here))))
    }

    /// A crush excuses overlap with a body that moves or appears, and never with the level itself.
    fn check_capsule(
        &self,
        judge: &Judge<'_>,
        before: Capsule,
        is_crushed: bool,
        here: Finding,
        tally: &mut Tally,
    ) -> Option<Finding> {
        let (capsule, is_grounded) = (self.character.capsule(), self.character.is_grounded());
        let leap = self.character.config().step_height + capsule.radius();
        if let Some(body) = judge.passed(before, capsule, leap, !is_crushed && !self.was_crushed) {
            return Some(Finding { kind: Kind::PassedThrough, body: Some(body), ..here });
        }
        let verdict = judge.measure(capsule, if is_grounded { SUPPORT } else { 0.0 });
        for found @ (_, depth) in verdict.in_fixed.into_iter().chain(verdict.in_moving.filter(|_| !is_crushed)) {
            tally.deepest = tally.deepest.max(depth);
            if depth > TOLERANCE {
                return Some(overlap(Kind::Overlapped, found, here));
            }
        }
        (is_grounded && !verdict.is_near_something && !is_crushed).then_some(Finding { kind: Kind::Hung, ..here })
    }

    fn check_fall(&mut self, judge: &Judge<'_>, here: Finding, dt: f64) -> Option<Finding> {
        let (character, now) = (&self.character, here.ticks[1]);
        let (up, is_falling) = (character.up(), character.mode_name() == "falling");
        let height = here.feet.dot(up);
        if !is_falling {
            self.ground_height = height;
        }
        if height >= self.ground_height {
            self.brink = (here.feet, now);
        }
        if !character.is_grounded() && judge.is_below_all(here.feet + up * (character.height() + 2.0), up) {
            return Some(Finding { kind: Kind::Fell, feet: self.brink.0, ticks: [self.brink.1, now], ..here });
        }
        // An updraught may hold a character up for good, and so may a crush.
        let must_drop = character.config().gravity >= 0.1 && character.volumes().next().is_none() && !self.was_crushed;
        self.seconds_falling = if is_falling && must_drop { self.seconds_falling + dt } else { 0.0 };
        let [lowest, highest] = self.heights;
        self.heights = [lowest.min(height), highest.max(height)];
        if self.seconds_falling <= LONG_FALL || highest - lowest > LEAST_DROP {
            (self.seconds_falling, self.heights) = (self.seconds_falling.min(LONG_FALL + 1e-9), [height; 2]);
        }
        let since = now.saturating_sub((self.seconds_falling / dt) as u64);
        (self.seconds_falling > 2.0 * LONG_FALL).then_some(Finding { kind: Kind::Hung, ticks: [since, now], ..here })
    }

    fn check_trap(&mut self, here: Finding, dt: f64) -> Option<Finding> {
        let now = here.ticks[1];
        match self.trap.watch(&self.character, now, dt) {
            Outlook::Free => return None,
            Outlook::Trapped(since) => {
                return Some(Finding { kind: Kind::Trapped, feet: self.trap.centre(), ticks: [since, now], ..here });
            }
            Outlook::SpawnedHere => self.is_done = true,
        }
        None
    }

    /// A short scenario that shows a finding of this life.
    pub fn replay(&self, finding: &Finding, scenario: &Scenario, config: &Arc<Config>) -> Recording {
        let ticks = |seconds: f64| (seconds * scenario.tick_rate()).ceil() as u64;
        let [first, last] = finding.ticks;
        let start = self.marks.iter().rposition(|mark| mark.tick + ticks(LEAD_IN) <= first).unwrap_or(0);
        let last = if finding.kind == Kind::Trapped { last.min(first + ticks(LONGEST_REPLAY)) } else { last };
        let Mark { tick: start_tick, state, .. } = self.marks[start];
        let mut take = Take::from_state("bot", config.clone(), state);
        let mut changes = self.marks[start + 1..].iter().filter(|mark| mark.is_meddled).peekable();
        for tick in start_tick..last {
            while let Some(change) = changes.next_if(|mark| mark.tick == tick) {
                take.set_state(change.state);
            }
            take.push(self.inputs[(tick - self.born) as usize]);
        }
        let note = format!("Found by an audit: {} at {}.", finding.kind.name(), point(finding.feet));
        Recording::new(scenario, start_tick).with_note(note).with_take(take)
    }
}

fn overlap(kind: Kind, (body, depth): (BodyId, f64), here: Finding) -> Finding {
    Finding { kind, body: Some(body), depth: Some(depth), ..here }
}
