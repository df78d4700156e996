//! A run in a few lines for each character.

use std::fmt;

use glam::DVec3;
use surefoot::{BodyId, Event};
use surefoot_scene::{Scenario, printable};

use super::Sample;
use crate::console::{counted, fixed, point};

/// A crowd is described by this many of its characters, and by totals.
const DESCRIBED: usize = 8;
/// A prediction that is further than this from the server, in metres, could be seen.
const VISIBLE_ERROR: f64 = 0.01;

pub(super) struct Summary {
    scenario: Scenario,
    tallies: Vec<Tally>,
    everyone: Counts,
}

/// Names with counts, in the order that they first came.
#[derive(Clone, Default)]
struct Counts(Vec<(&'static str, u64)>);

#[derive(Clone, Default)]
struct Tally {
    start: Option<DVec3>,
    end: DVec3,
    mode: &'static str,
    base: Option<BodyId>,
    distance: f64,
    top_speed: f64,
    highest: f64,
    modes: Counts,
    events: Counts,
    prediction: Option<Prediction>,
}

#[derive(Clone, Default)]
struct Prediction {
    inexact: u64,
    visible: u64,
    worst: f64,
    corrections: u64,
    largest_correction: f64,
}

impl Counts {
    fn add(&mut self, name: &'static str) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, count)) => *count += 1,
            None => self.0.push((name, 1)),
        }
    }

    fn listed(&self, amount: impl Fn(u64) -> String) -> String {
        let items: Vec<_> = self.0.iter().map(|&(name, count)| format!("{name} {}", amount(count))).collect();
        if items.is_empty() { "none".to_owned() } else { items.join(", ") }
    }
}

impl Summary {
    pub fn new(scenario: &Scenario) -> Self {
        let tallies = vec![Tally::default(); scenario.actors().len()];
        Self { scenario: scenario.clone(), tallies, everyone: Counts::default() }
    }

    pub fn record(&mut self, sample: &Sample<'_>) {
        let (tally, state) = (&mut self.tallies[sample.actor], sample.state);
        if tally.start.is_some() {
            tally.distance += tally.end.distance(state.position());
            tally.modes.add(state.mode_name());
        }
        let start = *tally.start.get_or_insert(state.position());
        (tally.end, tally.mode, tally.base) = (state.position(), state.mode_name(), state.base());
        tally.top_speed = tally.top_speed.max(state.velocity().length());
        tally.highest = tally.highest.max((state.position() - start).dot(state.up()));
        for event in sample.events.iter().filter(|event| !matches!(event, Event::ModeChanged { .. })) {
            tally.events.add(event.name());
            self.everyone.add(event.name());
        }
        if let Some(predicted) = sample.predicted {
            let (prediction, error) = (tally.prediction.get_or_insert_default(), predicted.distance(state.position()));
            prediction.inexact += u64::from(predicted != state.position());
            prediction.visible += u64::from(error > VISIBLE_ERROR);
            prediction.worst = prediction.worst.max(error);
            prediction.corrections += u64::from(sample.correction.is_some());
            prediction.largest_correction = prediction.largest_correction.max(sample.correction.unwrap_or(0.0));
        }
    }

    fn describe(&self, out: &mut fmt::Formatter<'_>, tally: &Tally) -> fmt::Result {
        let base = tally.base.and_then(|id| self.scenario.name_of(id));
        let base = base.map_or(String::new(), |name| format!(" on {}", printable(name)));
        let seconds = |ticks| format!("{} s", fixed(ticks as f64 / self.scenario.tick_rate(), 2));
        write!(out, "\n  from         {}", point(tally.start.unwrap_or_default()))?;
        write!(out, "\n  to           {}, {}{base}", point(tally.end), tally.mode)?;
        write!(out, "\n  travelled    {:.2} m, at up to {:.2} m/s", tally.distance, tally.top_speed)?;
        write!(out, ", rising to {} m above the start", fixed(tally.highest, 2))?;
        write!(out, "\n  modes        {}", tally.modes.listed(seconds))?;
        write!(out, "\n  events       {}", tally.events.listed(|count| count.to_string()))?;
        let Some(Prediction { inexact, visible, worst, corrections, largest_correction }) = tally.prediction else {
            return Ok(());
        };
        write!(out, "\n  mispredicted {}, {visible} by over 1 cm, at most {worst:.3} m", counted(inexact, "tick"))?;
        write!(out, "\n  corrected    {}, by at most {largest_correction:.3} m", counted(corrections, "time"))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scenario, count) = (&self.scenario, self.tallies.len());
        let (ticks, rate) = (scenario.last_tick().number() - scenario.first_tick().number(), scenario.tick_rate());
        let cast = counted(count as u64, "character");
        write!(out, "{cast} for {:.2} s: {} at {rate} a second", ticks as f64 / rate, counted(ticks, "tick"))?;
        for (actor, tally) in scenario.actors().iter().zip(&self.tallies).take(DESCRIBED) {
            write!(out, "\n\n{}", printable(actor.name()))?;
            self.describe(out, tally)?;
        }
        if count > DESCRIBED {
            let distance: f64 = self.tallies.iter().map(|tally| tally.distance).sum();
            write!(out, "\n\nall {count} together\n  travelled    {distance:.2} m")?;
            write!(out, "\n  events       {}", self.everyone.listed(|count| count.to_string()))?;
        }
        Ok(())
    }
}
