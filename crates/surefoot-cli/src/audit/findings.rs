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
    // Only the soak looks for these.
    #[value(skip)]
    Merged,
    #[value(skip)]
    Stuck,
    #[value(skip)]
    Hopped,
    #[value(skip)]
    Gained,
    #[value(skip)]
    StoppedShort,
    #[value(skip)]
    Diverged,
    Trapped,
    Crushed,
    Fell,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotFinite => "not-finite",
            Self::PassedThrough => "passed-through",
            Self::Overlapped => "overlapped",
            Self::Hung => "hung",
            Self::Merged => "merged",
            Self::Stuck => "stuck",
            Self::Hopped => "hopped",
            Self::Gained => "gained",
            Self::StoppedShort => "stopped-short",
            Self::Diverged => "diverged",
            Self::Trapped => "trapped",
            Self::Crushed => "crushed",
            Self::Fell => "fell",
        }
    }

    /// Whether no level should be able to bring it about.
    pub fn is_motor_fault(self) -> bool {
        self < Self::Trapped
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
    /// The rule of play that was broken.
    pub why: Option<&'static str>,
}

impl Finding {
    pub fn new(kind: Kind, feet: DVec3, tick: u64) -> Self {
        Self { kind, feet, body: None, depth: None, ticks: [tick; 2], why: None }
    }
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
    /// The same between characters.
    pub deepest_meeting: f64,
    /// How much there was to judge: the ticks that were refereed, that were compared with a twin's and that were spent
    /// touching another character, and the drills that ended.
    pub refereed_ticks: u64,
    pub twin_ticks: u64,
    pub touching_ticks: u64,
    pub drills: u64,
    /// The twins that left their bot where rounding would have done the same.
    pub knife_edges: u64,
    pub mode_ticks: BTreeMap<&'static str, u64>,
    /// Where bots stood, about once a second, for the map.
    pub footprints: Vec<DVec3>,
}

impl Tally {
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    /// Counts a finding, and keeps it if it is the motor's fault.
    pub fn record_fault(&mut self, finding: Option<Finding>, replay: impl FnOnce(&Finding) -> Recording) {
        let Some(finding) = finding else { return };
        *self.counts.entry(finding.kind).or_default() += 1;
        if finding.kind.is_motor_fault() {
            self.add(finding, 1, || replay(&finding));
        }
    }

    pub fn add(&mut self, finding: Finding, count: u64, replay: impl FnOnce() -> Recording) {
        let is_here = |place: &&mut Place| {
            (place.finding.kind, place.finding.why) == (finding.kind, finding.why)
                && place.finding.feet.distance(finding.feet) < SAME_PLACE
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
        self.deepest_meeting = self.deepest_meeting.max(other.deepest_meeting);
        self.refereed_ticks += other.refereed_ticks;
        self.twin_ticks += other.twin_ticks;
        self.touching_ticks += other.touching_ticks;
        self.drills += other.drills;
        self.knife_edges += other.knife_edges;
    }

    /// The gravest kind first, and within it the place that was met most.
    pub fn sort(&mut self) {
        self.places.sort_by_key(|place| (place.finding.kind, std::cmp::Reverse(place.count)));
    }
}
