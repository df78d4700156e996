//! One character's view of the world for one tick: sweeps and touches over its cache.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::DVec3;

use super::cache::{Cache, Fence};
use super::patch::{Patch, Primitive};
use super::touch::{Source, Touch, drop_seams};
use super::{EDGE_SLACK, SKIN};
use crate::character::config::Collision;
use crate::geometry::{Aabb, Approach, Capsule, Form, Impact, Slack, Sweep, closest};
use crate::world::{BodyId, BodyView, Tick, World, escape_from_solids};

const SLACK: Slack = Slack { face: 1e-6, edge: EDGE_SLACK };
/// A longer sweep is made in parts of this many metres, or four radii, so that the cache stays small.
const LONGEST_PART: f64 = 2.0;
/// Fixed geometry is gathered this many metres further on every side, and as far ahead as `AHEAD` ticks' travel.
const PADDING: f64 = 0.15;
const AHEAD: f64 = 10.0;
const MOST_AHEAD: f64 = 0.9;
/// The share of all that which is gathered where it would not fit.
const LEAN_SHARE: f64 = 0.3;

/// Which forms a query meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Against {
    All,
    Fixed,
    Moving,
    /// Fixed ones, but not those that the capsule already overlaps.
    FixedAhead,
}

#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub collision: &'a Collision,
    pub id: BodyId,
}

impl Sight<'_> {
    #[inline]
    pub fn sees(&self, view: &BodyView<'_>) -> bool {
        let body = view.body;
        self.collision.mask.intersects(body.layers())
            && self.collision.layers.intersects(body.blocks())
            && view.id != self.id
            && body.owner() != Some(self.id)
    }
}

pub(super) struct Scene<'a> {
    pub world: &'a dyn World,
    pub tick: Tick,
    pub cache: &'a mut Cache,
    pub sight: Sight<'a>,
    pub up: DVec3,
    /// Where the capsule is, how far it is likely to go in a tick, and how far up or down a step may take it. These only
    /// shape what is gathered.
    pub home: Aabb,
    pub heading: DVec3,
    pub reach: f64,
    /// How far through the tick the moving bodies are taken to be.
    pub phase: f64,
}

impl Scene<'_> {
    /// Forgets whatever the world has changed since the cache was filled.
    #[inline]
    pub fn refresh(&mut self) {
        let (cache, revision) = (&mut *self.cache, self.world.revision(self.tick));
        if cache.revision != Some(revision) {
            if cache.revision.is_none_or(|since| self.world.changed_near(cache.fixed.bounds, since, self.tick)) {
                cache.fixed.bounds = Aabb::EMPTY;
            }
            (cache.revision, cache.clear, cache.rest) = (Some(revision), None, None);
        }
        cache.moving.bounds = Aabb::EMPTY;
    }

    /// Visits the solid movers that may meet `bounds` during the tick. If there are none, later queries within those
    /// bounds do not ask the world again.
    #[inline]
    pub fn survey_movers(&mut self, bounds: Aabb, mut visit: impl FnMut(&BodyView<'_>)) -> bool {
        let (sight, moving, mut has_solids) = (self.sight, &mut self.cache.moving, false);
        moving.restart(bounds);
        self.world.moving_near(bounds, self.tick, &mut |view| {
            if sight.sees(&view) && view.body.volume().is_some() {
                moving.has_volumes = true;
            } else if sight.sees(&view) && view.swept_bounds().intersects(&bounds) {
                has_solids = true;
                visit(&view);
            }
        });
        if has_solids {
            moving.bounds = Aabb::EMPTY;
        }
        has_solids
    }

    pub fn set_phase(&mut self, phase: f64) {
        (self.phase, self.cache.moving.bounds) = (phase, Aabb::EMPTY);
    }

    /// Whether nothing but fixed geometry is within `bounds`.
    #[inline]
    pub fn is_still(&self, bounds: &Aabb) -> bool {
        let Cache { moving, fences, .. } = &*self.cache;
        moving.primitives.is_empty() && fences.is_empty() && moving.bounds.contains(bounds)
    }

    #[inline]
    pub fn may_have_volumes(&self, bounds: &Aabb) -> bool {
        [&self.cache.fixed, &self.cache.moving].iter().any(|patch| patch.has_volumes || !patch.bounds.contains(bounds))
    }

    /// Visits the bodies that the character sees near `bounds`, straight from the world.
    pub fn visit_bodies(&self, bounds: Aabb, against: Against, mut visit: impl FnMut(&BodyView<'_>, Source)) {
        if against != Against::Moving {
            self.world.fixed_near(bounds, self.tick, &mut |view| {
                if self.sight.sees(&view) {
                    visit(&view, Source::Fixed);
                }
            });
        }
        if matches!(against, Against::All | Against::Moving) {
            self.world.moving_near(bounds, self.tick, &mut |mut view| {
                if self.sight.sees(&view) {
                    view.end = view.start.lerp(&view.end, self.phase);
                    visit(&view, Source::Moving);
                }
            });
        }
    }

    #[inline(always)]
    fn cover(&mut self, bounds: Aabb, against: Against) {
        if against != Against::Moving && !self.cache.fixed.bounds.contains(&bounds) {
            self.gather(bounds, Against::Fixed);
        }
        if matches!(against, Against::All | Against::Moving) && !self.cache.moving.bounds.contains(&bounds) {
            self.gather(bounds, Against::Moving);
        }
    }

    #[inline(never)]
    fn gather(&mut self, needed: Aabb, against: Against) {
        let is_fixed = against == Against::Fixed;
        let ahead = if is_fixed { self.heading * AHEAD } else { self.heading }.clamp_length_max(MOST_AHEAD);
        let scale = self.cache.padding;
        // A probe of the floor is followed by a move of the whole capsule, and a move by a probe or a step.
        let needed = if self.home.padded(self.reach).intersects(&needed) { needed.union(self.home) } else { needed };
        let rise = self.up * (if is_fixed { self.reach } else { 0.0 } * scale);
        let bounds = needed.swept(ahead * scale).swept(rise).swept(rise * -1.3).padded(PADDING * scale);
        let mut patch = std::mem::take(if is_fixed { &mut self.cache.fixed } else { &mut self.cache.moving });
        patch.restart(bounds);
        self.visit_bodies(bounds, against, |view, _| patch.add(view, !is_fixed));
        if is_fixed && patch.is_full() {
            // In a dense place, gathering more often is better than allocating.
            let bounds = needed.swept(ahead * (LEAN_SHARE * scale)).padded(PADDING * LEAN_SHARE * scale);
            patch.restart(bounds);
            self.visit_bodies(bounds, against, |view, _| patch.add(view, true));
        }
        *if is_fixed { &mut self.cache.fixed } else { &mut self.cache.moving } = patch;
    }

    /// The free share of `motion` for a capsule with its skin, or `None` if it is all free. The touches within
    /// `window` metres of that stop are left in the cache, sorted and without seams.
    pub fn sweep(&mut self, capsule: Capsule, motion: DVec3, window: f64, against: Against) -> Option<f64> {
        let longest = LONGEST_PART.max(4.0 * capsule.radius);
        match motion.length_squared() <= 1.001 * longest * longest {
            true => self.sweep_part(capsule, motion, window, against),
            false => self.sweep_in_parts(capsule, motion, window, against, libm::ceil(motion.length() / longest)),
        }
    }

    #[inline(never)]
    fn sweep_in_parts(
        &mut self,
        capsule: Capsule,
        motion: DVec3,
        window: f64,
        against: Against,
        parts: f64,
    ) -> Option<f64> {
        (0..parts as u32).map(f64::from).find_map(|part| {
            let fraction = self.sweep(capsule.moved(motion * (part / parts)), motion / parts, window, against)?;
            self.cache.touches.iter_mut().for_each(|touch| touch.fraction = (part + touch.fraction) / parts);
            Some((part + fraction) / parts)
        })
    }

    #[inline(always)]
    fn sweep_part(&mut self, capsule: Capsule, motion: DVec3, window: f64, against: Against) -> Option<f64> {
        let sweep = Sweep::new(capsule.grown(SKIN), motion, SLACK);
        self.cover(sweep.capsule.bounds().swept(motion), against);
        let Cache { fixed, moving, fences, touches, .. } = &mut *self.cache;
        touches.clear();
        let (window, first) = (window / sweep.length, Cell::new(f64::INFINITY));
        let mut keep = |primitive: &Primitive, place: usize, source: Source, impact: Impact| {
            if against != Against::FixedAhead || impact.closest.distance >= capsule.radius {
                let low = capsule.low + motion * impact.fraction;
                let touch = Touch::new(primitive, place, source, &impact.closest, low, sweep.capsule.radius);
                touches.push(Touch { fraction: impact.fraction, ..touch });
                first.set(first.get().min(impact.fraction));
            }
        };
        // Roots wait until the faces are known, since a face usually comes first and makes them needless.
        let mut unsolved = ArrayVec::<_, 16>::new();
        visit_near([fixed, moving], fences, &sweep.capsule, motion, against, |primitive, place, source| {
            let impact = match sweep.approach(&primitive.form, (first.get() + window).min(1.0)) {
                Approach::Misses => None,
                Approach::Hits(impact) => Some(impact),
                Approach::NoSoonerThan(_, start) if unsolved.is_full() => sweep.solve(&primitive.form, start),
                Approach::NoSoonerThan(soonest, start) => {
                    return unsolved.push((soonest, start, primitive, place, source));
                }
            };
            if let Some(impact) = impact {
                keep(primitive, place, source, impact);
            }
        });
        if unsolved.len() > 1 {
            unsolved.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        for &(soonest, start, primitive, place, source) in &unsolved {
            if soonest <= first.get() + window
                && let Some(impact) = sweep.solve(&primitive.form, start)
            {
                keep(primitive, place, source, impact);
            }
        }
        let first = first.get();
        if touches.len() > 1 {
            touches.retain(|touch| touch.fraction <= first + window);
            touches.sort_unstable_by(Touch::order);
            drop_seams(touches, self.up);
        }
        first.is_finite().then_some(first)
    }

    /// The first thing that a capsule with its skin touches.
    #[inline(always)]
    pub fn cast(&mut self, capsule: Capsule, motion: DVec3, against: Against) -> Option<Touch> {
        let fraction = self.sweep(capsule, motion, 1e-5, against)?;
        Some(Touch { fraction, ..self.cache.touches[0] })
    }

    /// What lies within `reach` metres of the skin, deepest first and without seams. A solid that holds the axis
    /// counts as one touch, on the shortest way out, if `finds_solids` is set.
    pub fn touching(&mut self, capsule: Capsule, reach: f64, against: Against, finds_solids: bool) -> &[Touch] {
        let (radius, outer) = (capsule.radius + SKIN, capsule.grown(SKIN + reach));
        self.cover(outer.bounds(), against);
        let mut touches = std::mem::take(&mut self.cache.touches);
        touches.clear();
        if finds_solids {
            self.visit_bodies(Aabb::new(capsule.low, capsule.high()), against, |view, source| {
                if view.body.volume().is_none() {
                    escape_from_solids(view, &capsule, |way_out, triangle| {
                        let solid = Primitive { form: Form::Round(capsule), body: view.id, triangle };
                        touches.push(Touch::new(&solid, 0, source, &way_out, capsule.low, radius));
                    });
                }
            });
        }
        let solids = touches.len();
        visit_near(
            [&self.cache.fixed, &self.cache.moving],
            &self.cache.fences,
            &outer,
            DVec3::ZERO,
            against,
            |primitive, place, source| {
                let nearest = closest(&primitive.form, capsule.low, capsule.axis);
                if nearest.distance < outer.radius && touches[..solids].iter().all(|solid| solid.body != primitive.body)
                {
                    touches.push(Touch::new(primitive, place, source, &nearest, capsule.low, radius));
                }
            },
        );
        touches.sort_unstable_by(Touch::order);
        drop_seams(&mut touches, self.up);
        self.cache.touches = touches;
        &self.cache.touches
    }

    /// The form behind a touch of the last query.
    pub fn form_of(&self, touch: &Touch) -> &Form {
        let place = touch.place as usize;
        match touch.source {
            Source::Fixed => &self.cache.fixed.primitives[place].form,
            Source::Moving => &self.cache.moving.primitives[place].form,
            Source::Character => &self.cache.fences[place].primitive.form,
        }
    }
}

#[inline(always)]
fn visit_near<'a>(
    [fixed, moving]: [&'a Patch; 2],
    fences: &'a [Fence],
    capsule: &Capsule,
    motion: DVec3,
    against: Against,
    mut visit: impl FnMut(&'a Primitive, usize, Source),
) {
    let (wants_fixed, wants_moving) = (against != Against::Moving, matches!(against, Against::All | Against::Moving));
    for (patch, source, is_wanted) in [(fixed, Source::Fixed, wants_fixed), (moving, Source::Moving, wants_moving)] {
        if is_wanted {
            patch.visit_near(capsule, motion, |primitive, place| visit(primitive, place, source));
        }
    }
    if against == Against::All {
        fences.iter().enumerate().for_each(|(place, fence)| visit(&fence.primitive, place, Source::Character));
    }
}
