//! One life of one bot: it plays, is judged on every tick, and remembers enough to be replayed.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use surefoot::{BodyId, BuiltinWorld, Capsule, Character, Config, Event, Input, State, Tick};
use surefoot_scene::{Recording, Scenario, Take};

use super::drill::{Attempt, Progress};
use super::findings::{Finding, Kind, Tally};
use super::judge::{Judge, SUPPORT};
use super::play::{Fault, Referee, Sample};
use super::player::Player;
use super::trap::{Outlook, Trap};
use crate::console::point;

/// More metres of overlap than this is a fault.
const TOLERANCE: f64 = 0.001;
/// After this many seconds of falling the bot lets go of the controls, and must then drop `LEAST_DROP` metres in as
/// many again.
const LONG_FALL: f64 = 2.0;
const LEAST_DROP: f64 = 0.05;
/// The game meddles with a bot about this often, in seconds.
const MEDDLING: f64 = 6.0;
/// Play is judged only while nothing moves within this many metres.
const CALM: f64 = 1.0;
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
    pub character: Character,
    config: Arc<Config>,
    height_scale: f64,
    /// The capsule and the feet at the start of this tick.
    before: (Capsule, DVec3),
    /// Whether nothing but its own input was moving it then.
    was_calm: bool,
    referee: Option<Referee>,
    attempt: Option<Attempt>,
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
    pub fn new(character: Character, config: Arc<Config>, tick: u64) -> Self {
        let feet = character.position();
        Self {
            config,
            height_scale: 1.0,
            before: (character.capsule(), feet),
            was_calm: true,
            referee: None,
            attempt: None,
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

    /// Has its play judged too.
    pub fn refereed(self) -> Self {
        Self { referee: Some(Referee::default()), ..self }
    }

    /// Starts with a drill.
    pub fn drilled(self, attempt: Attempt) -> Self {
        Self { attempt: Some(attempt), ..self }
    }

    /// Whether it has lived for `ticks` and is not in the middle of finding something out.
    pub fn has_lived(&self, ticks: f64) -> bool {
        let is_busy = self.trap.is_trying() || self.seconds_falling > 0.0 || self.attempt.is_some();
        self.inputs.len() as f64 >= ticks && !is_busy
    }

    /// Now and then, does what a game may do to a character in `dt` seconds.
    pub fn meddle(&mut self, player: &mut Player, dt: f64) -> Result<()> {
        if player.random.f64() * MEDDLING < dt && self.seconds_falling < 0.5 * LONG_FALL && self.attempt.is_none() {
            self.height_scale = player.meddle(&mut self.character)?.unwrap_or(self.height_scale);
            self.referee = self.referee.take().map(|_| Referee::default());
            self.mark(true);
        }
        Ok(())
    }

    fn is_due_a_mark(&self, dt: f64) -> bool {
        self.inputs.len().is_multiple_of((LEAD_IN / dt).ceil() as usize)
    }

    fn mark(&mut self, is_meddled: bool) {
        let tick = self.born + self.inputs.len() as u64;
        self.marks.push(Mark { tick, state: self.character.state(), is_meddled });
    }

    pub fn choose(&mut self, player: &mut Player, dt: f64) -> Input {
        let is_waiting = self.referee.as_ref().is_some_and(Referee::is_waiting);
        match (&self.attempt, self.inputs.last()) {
            (Some(attempt), _) => attempt.input(),
            _ if self.seconds_falling > LONG_FALL => Input::default(),
            (_, Some(&last)) if is_waiting => last,
            _ if self.trap.is_trying() && self.character.mode_name() != "flying" => self.trap.escape(&self.character),
            _ => player.wander(&self.character, dt),
        }
    }

    /// Plays a tick alone.
    pub fn play(
        &mut self,
        input: Input,
        (world, tick): (&BuiltinWorld, Tick),
        judge: &Judge<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Finding>> {
        self.begin(input, tick.dt());
        self.character.step(input, world, tick)?;
        Ok(self.judge(tick, judge, false, tally))
    }

    /// Notes what the character is about to be stepped from, and with.
    pub fn begin(&mut self, input: Input, dt: f64) {
        if self.is_due_a_mark(dt) && !self.inputs.is_empty() {
            self.mark(false);
        }
        self.before = (self.character.capsule(), self.character.position());
        self.was_calm = self.is_left_alone();
        self.inputs.push(input);
    }

    /// Judges the tick that was just played. With `has_company` it touches another character, who may hold it up.
    pub fn judge(&mut self, tick: Tick, judge: &Judge<'_>, has_company: bool, tally: &mut Tally) -> Option<Finding> {
        *tally.mode_ticks.entry(self.character.mode_name()).or_default() += 1;
        tally.ticks += 1;
        if self.is_due_a_mark(tick.dt()) {
            tally.footprints.extend(self.character.is_grounded().then_some(self.character.position()));
        }
        let (from, state) = (self.before.1, &self.character);
        let at_start = Finding::new(Kind::NotFinite, from, tick.number());
        if !(state.position() + state.velocity() + state.forward() + state.body_up() + state.height()).is_finite() {
            self.is_done = true;
            return Some(at_start);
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
        let last = (self.check_capsule(judge, crush.is_some(), has_company, here, tally))
            .or(buried)
            .or_else(|| self.check_fall(judge, here, tick.dt()))
            .or_else(|| self.check_play(judge, tick.dt(), tally).map(|fault| self.finding(fault, tick)))
            .or_else(|| self.check_trap(here, tick.dt()));
        self.is_done |= last.is_some();
        let was_crushed = std::mem::replace(&mut self.was_crushed, crush.is_some());
        last.or(crush.filter(|_| !was_crushed).map(|crush| overlap(Kind::Crushed, crush, here)))
    }

    pub fn finding(&self, Fault { kind, why, seconds }: Fault, tick: Tick) -> Finding {
        let ticks = [tick.number().saturating_sub((seconds / tick.dt()).ceil() as u64), tick.number()];
        Finding { ticks, why: Some(why), ..Finding::new(kind, self.character.position(), tick.number()) }
    }

    /// Whether it has no layered move, and no velocity from a base.
    fn is_left_alone(&self) -> bool {
        self.character.moves().next().is_none() && self.character.velocity() == self.character.relative_velocity()
    }

    fn check_play(&mut self, judge: &Judge<'_>, dt: f64, tally: &mut Tally) -> Option<Fault> {
        let (is_left_alone, before, capsule) = (self.is_left_alone(), self.before.0, self.character.capsule());
        let referee = self.referee.as_mut()?;
        let standing_height = (self.config.height * self.height_scale as f32 as f64).max(2.0 * capsule.radius());
        let now = Sample::of(&self.character, *self.inputs.last()?, standing_height, dt);
        let around = before.bounds().union(capsule.bounds()).padded(CALM);
        if self.was_calm && is_left_alone && before.radius() == capsule.radius() && judge.is_calm(&around) {
            tally.refereed_ticks += 1;
            if let fault @ Some(_) = referee.watch(&now, &self.config, judge) {
                return fault;
            }
        } else {
            *referee = Referee::default();
        }
        let fault = match self.attempt.as_mut()?.watch(&now) {
            Progress::Going => return None,
            Progress::Done => None,
            Progress::Failed(fault) => Some(fault),
        };
        (self.attempt, tally.drills) = (None, tally.drills + 1);
        fault
    }

    /// A crush excuses overlap with a body that moves or appears, and never with the level itself.
    fn check_capsule(
        &self,
        judge: &Judge<'_>,
        is_crushed: bool,
        has_company: bool,
        here: Finding,
        tally: &mut Tally,
    ) -> Option<Finding> {
        let (capsule, is_grounded) = (self.character.capsule(), self.character.is_grounded());
        let leap = self.character.config().step_height + capsule.radius();
        if let Some(body) = judge.passed(self.before.0, capsule, leap, !is_crushed && !self.was_crushed) {
            return Some(Finding { kind: Kind::PassedThrough, body: Some(body), ..here });
        }
        let verdict = judge.measure(capsule, self.character.up(), if is_grounded { SUPPORT } else { 0.0 });
        for found @ (_, depth) in verdict.in_fixed.into_iter().chain(verdict.in_moving.filter(|_| !is_crushed)) {
            tally.deepest = tally.deepest.max(depth);
            if depth > TOLERANCE {
                return Some(overlap(Kind::Overlapped, found, here));
            }
        }
        (is_grounded && !verdict.is_near_something && !is_crushed && !has_company)
            .then_some(Finding { kind: Kind::Hung, ..here })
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

    /// Its part in a replay, from a mark until the tick `last`.
    fn take(&self, name: String, start: usize, last: u64) -> Take {
        let Mark { tick: start_tick, state, .. } = self.marks[start];
        let mut take = Take::from_state(name, self.config.clone(), state);
        let mut changes = self.marks[start + 1..].iter().filter(|mark| mark.is_meddled).peekable();
        for tick in start_tick..last {
            while let Some(change) = changes.next_if(|mark| mark.tick == tick) {
                take.set_state(change.state);
            }
            take.push(self.inputs[(tick - self.born) as usize]);
        }
        take
    }
}

/// A short scenario that shows a finding of bots who were born together.
pub fn replay(bots: &[&Bot], finding: &Finding, scenario: &Scenario) -> Recording {
    let ticks = |seconds: f64| (seconds * scenario.tick_rate()).ceil() as u64;
    let [first, last] = finding.ticks;
    let last = if finding.kind == Kind::Trapped { last.min(first + ticks(LONGEST_REPLAY)) } else { last };
    let is_early = |mark: &&Mark| !mark.is_meddled && mark.tick + ticks(LEAD_IN) <= first;
    let start = bots[0].marks.iter().rfind(is_early).map_or(bots[0].born, |mark| mark.tick);
    let why = finding.why.map_or(String::new(), |why| format!(", since {why}"));
    let note = format!("Found by an audit: {} at {}{why}.", finding.kind.name(), point(finding.feet));
    bots.iter().enumerate().fold(Recording::new(scenario, start).with_note(note), |recording, (place, bot)| {
        let name = if bots.len() == 1 { "bot".to_owned() } else { format!("bot{}", place + 1) };
        recording.with_take(bot.take(name, bot.marks.partition_point(|mark| mark.tick < start), last))
    })
}

fn overlap(kind: Kind, (body, depth): (BodyId, f64), here: Finding) -> Finding {
    Finding { kind, body: Some(body), depth: Some(depth), ..here }
}
