//! One character's collision queries during one tick.
//!
//! Every query goes the same way:
//! 1. `cover` checks that the cache holds the query's bounds. On a miss, `gather` or `survey_movers` asks the world.
//! 2. The cache culls its primitives. Those of movers and of fine meshes that are left are placed in the world.
//! 3. Those that are left are tested exactly.
//! 4. The contacts are sorted, and those that are only seams are removed.

mod cover;

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::DVec3;

use self::cover::Near;
use super::cache::{Cache, Rest, SeparatingPlane};
use super::contact::{ContactPoint, Source, flatten, remove_seams};
use super::cull::Primitive;
use super::filter::{BodyFilter, QueryMask};
use super::scratch::Scratch;
use super::standpoint::Standpoint;
use super::swath::{Outlook, Swath};
use crate::geometry::{Aabb, Approach, Capsule, Frame, Geometry, Impact, Slack, Sweep, closest};
use crate::tolerances::{CAST_WINDOW, EDGE_SLACK, FACE_SLACK, SKIN};
use crate::world::{BodyId, BodyView, Shape, Tick, World, escape_from_solids};

const SLACK: Slack = Slack { face: FACE_SLACK, edge: EDGE_SLACK };
/// A longer sweep is made in parts of this many metres, or four radii, so that the cache stays small.
const LONGEST_PART: f64 = 2.0;

/// Where a sweep stopped.
#[derive(Clone, Copy)]
pub(crate) struct Swept<'a> {
    /// The share of the motion that is free.
    pub fraction: f64,
    /// What is touched there, soonest first. There is at least one.
    pub contacts: &'a [ContactPoint],
}

/// Sweeps and overlaps for one character, against the world as it is during one tick.
pub(crate) struct CollisionQuery<'a> {
    pub world: &'a dyn World,
    pub tick: Tick,
    /// The character's up axis, which decides which face a shared edge belongs to.
    pub up: DVec3,
    cache: &'a mut Cache,
    scratch: Scratch,
    filter: BodyFilter<'a>,
    outlook: Outlook,
    /// How far through the tick the moving bodies are taken to be.
    phase: f64,
    /// How many of the placed primitives are of fixed bodies. They come first.
    fixed_placed: usize,
}

impl<'a> CollisionQuery<'a> {
    #[inline]
    pub fn new(
        world: &'a dyn World,
        tick: Tick,
        cache: &'a mut Cache,
        filter: BodyFilter<'a>,
        up: DVec3,
        outlook: Outlook,
    ) -> Self {
        Self { world, tick, up, cache, scratch: Scratch::borrow(), filter, outlook, phase: 1.0, fixed_placed: 0 }
    }

    /// Opens a tick, and forgets whatever has changed since the cache was filled.
    #[inline]
    pub fn refresh(&mut self, standpoint: Standpoint) {
        let (cache, revision) = (&mut *self.cache, self.world.revision(self.tick));
        cache.standpoint = standpoint;
        if cache.has_one_way {
            cache.has_one_way = cache.fixed.searched.iter().any(|body| body.is_one_way);
            (cache.clear, cache.rest) = (None, None);
        }
        if cache.revision != Some(revision) {
            if cache.revision.is_none_or(|since| self.world.changed_near(cache.fixed.bounds, since, self.tick)) {
                cache.fixed.bounds = Aabb::EMPTY;
            }
            (cache.revision, cache.clear, cache.rest) = (Some(revision), None, None);
        }
        cache.forget_movers();
    }

    #[inline]
    pub fn standpoint(&self) -> &Standpoint {
        &self.cache.standpoint
    }

    /// Visits the solid movers that may meet `bounds` during the tick, and says whether there are any. Later queries
    /// within those bounds do not ask the world again.
    #[inline]
    pub fn survey_movers(&mut self, bounds: Aabb, mut visit: impl FnMut(&BodyView<'_>)) -> bool {
        let (filter, phase, movers) = (self.filter, self.phase, &mut self.cache.movers);
        movers.restart(bounds);
        self.world.moving_near(bounds, self.tick, &mut |view| {
            if filter.accepts(&view) && view.body.volume().is_some() {
                movers.has_volumes = true;
            } else if filter.accepts(&view) && view.meets(&bounds) {
                movers.add(&view, phase);
                visit(&view);
            }
        });
        !movers.is_empty()
    }

    /// Takes the moving bodies to be this share of the way through the tick.
    pub fn set_phase(&mut self, phase: f64) {
        self.phase = phase;
        self.cache.forget_movers();
    }

    /// Whether nothing but fixed geometry is within `bounds`.
    #[inline]
    pub fn is_still(&self, bounds: &Aabb) -> bool {
        self.cache.is_alone() && self.cache.movers.bounds.contains(bounds)
    }

    /// Whether standing still here has been seen to change nothing.
    #[inline]
    pub fn is_known_rest(&self, rest: &Rest) -> bool {
        self.cache.rest.as_ref() == Some(rest)
    }

    pub fn remember_rest(&mut self, rest: Rest) {
        self.cache.rest = Some(rest);
    }

    /// False only if no volume meets `bounds`.
    #[inline]
    pub fn may_have_volumes(&self, bounds: &Aabb) -> bool {
        let Cache { fixed, has_volumes, movers, .. } = &*self.cache;
        *has_volumes || movers.has_volumes || !fixed.bounds.contains(bounds) || !movers.bounds.contains(bounds)
    }

    /// The planes that stand for other characters, nearest first.
    #[inline]
    pub fn separating_planes(&self) -> &[SeparatingPlane] {
        &self.cache.planes
    }

    /// Trades those planes for others.
    pub fn swap_planes(&mut self, planes: &mut Vec<SeparatingPlane>) {
        self.cache.swap_planes(planes);
    }

    /// The plane behind a contact with another character.
    pub fn separating_plane(&self, contact: &ContactPoint) -> &SeparatingPlane {
        &self.cache.planes[contact.slot as usize]
    }

    /// Visits the bodies near `bounds`, volumes included, straight from the world.
    pub fn visit_bodies(&self, bounds: Aabb, mask: QueryMask, mut visit: impl FnMut(&BodyView<'_>, Source)) {
        if mask.fixed {
            self.world.fixed_near(bounds, self.tick, &mut |view| {
                if self.filter.accepts(&view) {
                    visit(&view, Source::Fixed);
                }
            });
        }
        if mask.moving {
            self.world.moving_near(bounds, self.tick, &mut |mut view| {
                if self.filter.accepts(&view) {
                    view.end = view.start.lerp(&view.end, self.phase);
                    visit(&view, Source::Moving);
                }
            });
        }
    }

    /// Sweeps a capsule with its skin. The contacts are those within `window` metres of where it stops.
    #[inline(always)]
    pub fn sweep(&mut self, capsule: Capsule, motion: DVec3, window: f64, mask: QueryMask) -> Option<Swept<'_>> {
        let fraction = self.sweep_whole(capsule, motion, window, mask)?;
        self.finish_contacts(Some(motion));
        Some(Swept { fraction, contacts: &self.scratch.contacts })
    }

    /// The first thing that a capsule with its skin touches.
    #[inline(always)]
    pub fn cast(&mut self, capsule: Capsule, motion: DVec3, mask: QueryMask) -> Option<ContactPoint> {
        let Swept { fraction, contacts } = self.sweep(capsule, motion, CAST_WINDOW, mask)?;
        Some(ContactPoint { fraction, ..contacts[0] })
    }

    /// The primitive behind a contact of the last sweep.
    #[inline]
    pub fn geometry_of(&self, contact: &ContactPoint) -> &Geometry {
        let (copied, slot) = (&self.cache.fixed.copied.primitives, contact.slot as usize);
        let primitive = match contact.source {
            Source::Character => &self.separating_plane(contact).primitive,
            _ => copied.get(slot).unwrap_or_else(|| &self.scratch.placed[slot - copied.len()]),
        };
        &primitive.geometry
    }

    /// What lies within `reach` metres of the skin, deepest first and without seams. A solid that holds the axis
    /// counts as one contact, on the shortest way out, if `finds_solids` is set.
    pub fn touching(&mut self, capsule: Capsule, reach: f64, mask: QueryMask, finds_solids: bool) -> &[ContactPoint] {
        let (radius, swath) = (capsule.radius + SKIN, Swath::new(&capsule.grown(SKIN + reach), DVec3::ZERO));
        self.cover(&swath, mask);
        let mut contacts = std::mem::take(&mut self.scratch.contacts);
        contacts.clear();
        if finds_solids {
            self.find_solids(&capsule, mask, &mut contacts);
        }
        let (solids, Cache { fixed, planes, .. }) = (contacts.len(), &*self.cache);
        let near =
            Near { copied: &fixed.copied, placed: &self.scratch.placed, fixed_placed: self.fixed_placed, planes };
        near.visit(
            &swath,
            mask,
            |_| false,
            |primitive, slot, source| {
                let nearest = closest(&primitive.geometry, &capsule);
                if nearest.distance < swath.radius
                    && contacts[..solids].iter().all(|solid| solid.body != primitive.body)
                {
                    contacts.push(ContactPoint::new(primitive, slot, source, &nearest, capsule.low, radius));
                }
            },
        );
        contacts.sort_unstable_by(ContactPoint::order);
        remove_seams(&mut contacts, self.up);
        self.scratch.contacts = contacts;
        self.finish_contacts(None);
        &self.scratch.contacts
    }

    /// Adds a contact for each solid that holds some of the capsule's axis. The capsule must have been covered.
    #[inline]
    fn find_solids(&mut self, capsule: &Capsule, mask: QueryMask, contacts: &mut Vec<ContactPoint>) {
        let mut look_in = |body: BodyId, shape: &Shape, frame: &Frame, source: Source| {
            escape_from_solids(shape, frame, capsule, |way_out, triangle| {
                let solid = Primitive { geometry: Geometry::Round(*capsule), body, triangle };
                contacts.push(ContactPoint::new(&solid, 0, source, &way_out, capsule.low, capsule.radius + SKIN));
            });
        };
        self.visit_bodies(
            Aabb::new(capsule.low, capsule.high()),
            QueryMask { moving: false, ..mask },
            |view, source| {
                if view.body.volume().is_none() && !view.body.is_one_way() {
                    look_in(view.id, view.body.shape(), &Frame::of(&view.end), source);
                }
            },
        );
        for mover in self.cache.movers.near().iter().filter(|mover| mask.moving && !mover.is_one_way) {
            mover.shape.iter().for_each(|shape| look_in(mover.id, shape, &mover.frame, Source::Moving));
        }
    }

    /// Whether no fixed body is more than `depth` metres inside the capsule's skin.
    ///
    /// The last capsule that passed is remembered, and [follows](Self::note_swept) swept moves. Any other change of
    /// place or size makes another capsule, which is tested afresh.
    #[inline]
    pub fn is_clear_of_fixed(&mut self, capsule: Capsule, depth: f64) -> bool {
        if self.cache.clear != Some(capsule) {
            self.cache.clear = self.touching(capsule, -depth, QueryMask::FIXED, true).is_empty().then_some(capsule);
        }
        self.cache.clear.is_some()
    }

    /// Notes that a capsule got from one place to another by sweeps, which cannot have put it into anything.
    #[inline(always)]
    pub fn note_swept(&mut self, from: &Capsule, to: Capsule) {
        if self.cache.clear.as_ref() == Some(from) {
            self.cache.clear = Some(to);
        }
    }

    /// Applies the plane lock and the bodies' own slope limits to the contacts of a sweep or an overlap.
    #[inline(always)]
    fn finish_contacts(&mut self, motion: Option<DVec3>) {
        let (Cache { has_slope_limits, movers, standpoint, .. }, contacts) = (&*self.cache, &mut self.scratch.contacts);
        if standpoint.plane.is_some() {
            flatten(standpoint.plane, contacts, motion);
        }
        if *has_slope_limits || movers.has_slope_limits {
            for contact in contacts.iter_mut().filter(|contact| contact.source != Source::Character) {
                contact.set_max_slope(self.world.body(contact.body, self.tick).and_then(|view| view.body.max_slope()));
            }
        }
    }

    /// Gives the free share of `motion`, and leaves the contacts in the scratch.
    #[inline(always)]
    fn sweep_whole(&mut self, capsule: Capsule, motion: DVec3, window: f64, mask: QueryMask) -> Option<f64> {
        let longest = LONGEST_PART.max(4.0 * capsule.radius);
        let sweep = Sweep::new(capsule.grown(SKIN), motion, SLACK);
        match sweep.length <= longest {
            true => self.sweep_part(&sweep, window, mask),
            false => self.sweep_in_parts(&sweep, window, mask, libm::ceil(sweep.length / longest)),
        }
    }

    #[inline(never)]
    fn sweep_in_parts(&mut self, whole: &Sweep, window: f64, mask: QueryMask, parts: f64) -> Option<f64> {
        (0..parts as u32).map(f64::from).find_map(|part| {
            let sweep = Sweep::new(whole.capsule.moved(whole.motion * (part / parts)), whole.motion / parts, SLACK);
            let fraction = self.sweep_part(&sweep, window, mask)?;
            self.scratch.contacts.iter_mut().for_each(|contact| contact.fraction = (part + contact.fraction) / parts);
            Some((part + fraction) / parts)
        })
    }

    #[inline(never)]
    fn sweep_part(&mut self, sweep: &Sweep, window: f64, mask: QueryMask) -> Option<f64> {
        let Sweep { capsule, motion, .. } = sweep;
        let swath = Swath::new(capsule, *motion);
        self.cover(&swath, mask);
        let (Cache { fixed, planes, .. }, Scratch { contacts, placed }) = (&*self.cache, &mut self.scratch);
        let near = Near { copied: &fixed.copied, placed, fixed_placed: self.fixed_placed, planes };
        contacts.clear();
        let (window, first) = (window / sweep.length, Cell::new(f64::INFINITY));
        let mut keep = |primitive: &Primitive, slot: usize, source: Source, impact: Impact| {
            if mask.overlapped || impact.closest.distance >= capsule.radius - SKIN {
                let low = capsule.low + *motion * impact.fraction;
                let contact = ContactPoint::new(primitive, slot, source, &impact.closest, low, capsule.radius);
                contacts.push(ContactPoint { fraction: impact.fraction, ..contact });
                first.set(first.get().min(impact.fraction));
            }
        };
        // Roots wait until the faces are known, since a face usually comes first and makes them needless.
        let mut unsolved = ArrayVec::<_, 16>::new();
        near.visit(
            &swath,
            mask,
            |geometry| sweep.clears(geometry),
            |primitive, slot, source| {
                let impact = match sweep.approach(&primitive.geometry, (first.get() + window).min(1.0)) {
                    Approach::Misses => None,
                    Approach::Hits(impact) => Some(impact),
                    Approach::NoSoonerThan(_, start) if unsolved.is_full() => sweep.solve(&primitive.geometry, start),
                    Approach::NoSoonerThan(soonest, start) => {
                        return unsolved.push((soonest, start, primitive, slot, source));
                    }
                };
                if let Some(impact) = impact {
                    keep(primitive, slot, source, impact);
                }
            },
        );
        if unsolved.len() > 1 {
            unsolved.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        }
        for &(soonest, start, primitive, slot, source) in &unsolved {
            if soonest <= first.get() + window
                && let Some(impact) = sweep.solve(&primitive.geometry, start)
            {
                keep(primitive, slot, source, impact);
            }
        }
        let first = first.get();
        if contacts.len() > 1 {
            contacts.retain(|contact| contact.fraction <= first + window);
            contacts.sort_unstable_by(ContactPoint::order);
            remove_seams(contacts, self.up);
        }
        first.is_finite().then_some(first)
    }
}
