//! What bots find, grouped by place.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Serialize;
use surefoot::BodyId;
use surefoot_scene::Recording;

/// Findings of one kind within this many metres are one place.
const SAME_PLACE: f64 = 4.0;

/// The motor's faults come first, then the level's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    NotFinite,
    PassedThrough,
    Overlapped,
    Hung,
    Trapped,
    Crushed,
    Fell,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["not-finite", "passed-through", "overlapped", "hung", "trapped", "crushed", "fell"][self as usize]
    }

    /// Whether no level should be able to bring it about.
    pub fn is_motor_fault(self) -> bool {
        self <= Self::Hung
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub feet: DVec3,
    pub body: Option<BodyId>,
    /// Metres of overlap.
    pub depth: Option<f64>,
    /// The first and last ticks that its scenario must hold.
    pub ticks: [u64; 2],
}

pub struct Place {
    /// The first finding here.
    pub finding: Finding,
    pub count: u64,
    pub replay: Recording,
}

/// What some play came to.
#[derive(Default)]
pub struct Tally {
    pub places: Vec<Place>,
    pub counts: BTreeMap<Kind, u64>,
    pub ticks: u64,
    pub metres: f64,
    /// The deepest overlap that no crush excuses, in metres.
    pub deepest: f64,
    pub mode_ticks: BTreeMap<&'static str, u64>,
    /// Where bots stood, about once a second, for the map.
    pub footprints: Vec<DVec3>,
}

impl Tally {
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    pub fn add(&mut self, finding: Finding, count: u64, replay: impl FnOnce() -> Recording) {
        let is_here = |place: &&mut Place| {
            place.finding.kind == finding.kind && place.finding.feet.distance(finding.feet) < SAME_PLACE
        };
        match self.places.iter_mut().find(is_here) {
            Some(place) => place.count += count,
            None => self.places.push(Place { finding, count, replay: replay() }),
        }
    }

    pub fn merge(&mut self, other: Self) {
        const MOST_FOOTPRINTS: usize = 200_000;
        other.places.into_iter().for_each(|place| self.add(place.finding, place.count, || place.replay));
        other.counts.into_iter().for_each(|(kind, count)| *self.counts.entry(kind).or_default() += count);
        other.mode_ticks.into_iter().for_each(|(mode, ticks)| *self.mode_ticks.entry(mode).or_default() += ticks);
        self.footprints.extend(other.footprints.into_iter().take(MOST_FOOTPRINTS - self.footprints.len()));
        (self.ticks, self.metres) = (self.ticks + other.ticks, self.metres + other.metres);
        self.deepest = self.deepest.max(other.deepest);
    }

    /// The gravest kind first, and within it the place that was met most.
    pub fn sort(&mut self) {
        self.places.sort_by_key(|place| (place.finding.kind, std::cmp::Reverse(place.count)));
    }
}
