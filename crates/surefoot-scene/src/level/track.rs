//! One looping animation channel as a pure function of time, with the same bits on every machine.

use glam::DVec4;
use gltf::json::animation::Interpolation;

/// Values closer than this, in file units or quaternion components, differ only by an exporter's rounding.
const SAME_VALUE: f64 = 1e-4;

/// Keys' times are `f32`, so a key meant for the end of a tick can fall just after it.
const TIME_SLACK: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
}

#[derive(Debug)]
pub(super) struct Track {
    property: Property,
    interpolation: Interpolation,
    /// Seconds; in order, and never empty.
    times: Vec<f64>,
    /// One for each time, or for a cubic spline three: the tangent in, the value and the tangent out.
    values: Vec<DVec4>,
    period: f64,
    /// The keys at which the value jumps.
    jumps: Vec<usize>,
    jumps_on_wrap: bool,
}

impl Track {
    pub fn new(
        property: Property,
        interpolation: Interpolation,
        times: Vec<f64>,
        values: Vec<DVec4>,
        period: f64,
    ) -> Self {
        let mut track =
            Self { property, interpolation, times, values, period, jumps: Vec::new(), jumps_on_wrap: false };
        let last = track.times.len() - 1;
        let sudden = |key: usize| interpolation == Interpolation::Step || track.times[key] == track.times[key - 1];
        track.jumps = (1..=last).filter(|&key| sudden(key) && track.differ(key - 1, key)).collect();
        track.jumps_on_wrap = track.differ(last, 0);
        track
    }

    /// The translation (with `w` zero) or the unit quaternion at `time`.
    pub fn at(&self, time: f64) -> DVec4 {
        let (_, within, reached) = self.locate(time);
        let value = match reached.checked_sub(1) {
            None => self.value(0),
            Some(key) if reached == self.times.len() || self.interpolation == Interpolation::Step => self.value(key),
            Some(key) => self.between(key, within),
        };
        match self.property {
            Property::Translation => value,
            Property::Rotation => value.try_normalize().unwrap_or(DVec4::W),
        }
    }

    /// Whether the value jumps after `from` and no later than `to`.
    pub fn jumps_between(&self, from: f64, to: f64) -> bool {
        let per_loop = (self.jumps.len() + usize::from(self.jumps_on_wrap)) as f64;
        let so_far = |time| {
            let (loops, _, reached) = self.locate(time);
            loops * per_loop + self.jumps.partition_point(|&key| key < reached) as f64
        };
        per_loop > 0.0 && so_far(from) != so_far(to)
    }

    /// The loops completed, the time within this one, and how many keys it has reached.
    fn locate(&self, time: f64) -> (f64, f64, usize) {
        let loops = if self.period > 0.0 { libm::floor((time + TIME_SLACK) / self.period) } else { 0.0 };
        let within = time - loops * self.period;
        (loops, within, self.times.partition_point(|&key| key <= within + TIME_SLACK))
    }

    fn value(&self, key: usize) -> DVec4 {
        self.values[if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key }]
    }

    fn differ(&self, first: usize, second: usize) -> bool {
        let (first, second) = (self.value(first), self.value(second));
        let negated = self.property == Property::Rotation && first.abs_diff_eq(-second, SAME_VALUE);
        !(negated || first.abs_diff_eq(second, SAME_VALUE))
    }

    fn between(&self, key: usize, time: f64) -> DVec4 {
        let span = self.times[key + 1] - self.times[key];
        let share = ((time - self.times[key]) / span).clamp(0.0, 1.0);
        let (from, to) = (self.value(key), self.value(key + 1));
        match (self.interpolation, self.property) {
            (Interpolation::CubicSpline, _) => {
                let (leaving, arriving) = (self.values[3 * key + 2] * span, self.values[3 * key + 3] * span);
                let (rest, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
                from + (to - from) * eased + (leaving * rest - arriving * share) * (share * rest)
            }
            (_, Property::Translation) => from + (to - from) * share,
            (_, Property::Rotation) => shortest_arc(from.normalize_or_zero(), to.normalize_or_zero(), share),
        }
    }
}

/// Spherical interpolation, up to length. glam's own takes its sines from the platform.
fn shortest_arc(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let angle = 2.0 * libm::atan2((to - from).length(), (to + from).length());
    if angle < 1e-9 {
        return from;
    }
    from * libm::sin(angle * (1.0 - share)) + to * libm::sin(angle * share)
}
