//! Readying the primitives that a query may touch: refilling the cache on a miss, and placing what it does not copy.

use super::CollisionQuery;
use crate::collision::cache::{Cache, SeparatingPlane};
use crate::collision::contact::Source;
use crate::collision::cull::{Lanes, Primitive};
use crate::collision::filter::QueryMask;
use crate::collision::movers::Asker;
use crate::collision::patch::Searched;
use crate::collision::scratch::with_spare;
use crate::collision::swath::{Outlook, Swath};
use crate::geometry::{Aabb, Frame, Geometry};
use crate::tolerances::SURVEY_MARGIN;

impl CollisionQuery<'_> {
    /// Readies the primitives that a swath may touch.
    #[inline(always)]
    pub(super) fn cover(&mut self, swath: &Swath, mask: QueryMask) {
        let bounds = swath.bounds();
        if mask.fixed && !self.cache.fixed.bounds.contains(&bounds) {
            self.gather(bounds);
        }
        if mask.moving && !self.cache.movers.bounds.contains(&bounds) {
            self.survey_again(bounds);
        }
        self.scratch.placed.clear();
        if mask.fixed && !self.cache.fixed.searched.is_empty() {
            self.search(swath);
        }
        self.fixed_placed = self.scratch.placed.len();
        if mask.moving && !self.cache.movers.is_empty() {
            self.place_movers(swath);
        }
    }

    /// A cache miss: refills the fixed patch with what is `needed`, and with what is likely to be next.
    #[inline(never)]
    fn gather(&mut self, needed: Aabb) {
        let (Outlook { home, heading, reach }, filter, cache) = (&self.outlook, self.filter, &mut *self.cache);
        cache.fixed.restart(needed, home.bounds(), [*heading, self.up * *reach], cache.padding);
        (cache.has_volumes, cache.has_slope_limits) = (false, false);
        with_spare(|found| {
            self.world.fixed_near(cache.fixed.bounds, self.tick, &mut |view| {
                if !filter.accepts(&view) {
                    return;
                }
                cache.has_slope_limits |= view.body.max_slope().is_some();
                if view.body.volume().is_some() {
                    cache.has_volumes = true;
                } else if view.body.is_one_way() {
                    cache.has_one_way = true;
                    cache.fixed.searched.push(Searched::new(view.id, view.body.shape(), view.end, true));
                } else {
                    cache.fixed.add(view.id, view.body.shape(), &view.end, found);
                }
            });
        });
    }

    #[inline(never)]
    fn survey_again(&mut self, needed: Aabb) {
        let home = self.outlook.home.bounds().padded(SURVEY_MARGIN);
        let needed = needed.padded(SURVEY_MARGIN * self.cache.padding);
        self.survey_movers(if home.intersects(&needed) { needed.union(home) } else { needed }, |_| {});
    }

    #[inline(never)]
    fn search(&mut self, swath: &Swath) {
        let (standpoint, placed) = (&self.cache.standpoint, &mut self.scratch.placed);
        for body @ Searched { id, pose, is_one_way, .. } in &self.cache.fixed.searched {
            body.visit_near(swath, &mut |primitive| {
                if !is_one_way || standpoint.is_blocked_by(*id, pose, &Frame::of(pose), &primitive.geometry) {
                    placed.push(*primitive);
                }
            });
        }
    }

    #[inline(never)]
    fn place_movers(&mut self, swath: &Swath) {
        let Cache { movers, standpoint, padding, .. } = &mut *self.cache;
        let asker = Asker { outlook: &self.outlook, standpoint, padding: *padding };
        movers.near().iter_mut().for_each(|mover| mover.place_near(swath, &asker, &mut self.scratch.placed));
    }
}

/// What a query that has been covered may touch.
pub(super) struct Near<'a> {
    pub copied: &'a Lanes,
    pub placed: &'a [Primitive],
    pub fixed_placed: usize,
    pub planes: &'a [SeparatingPlane],
}

impl<'a> Near<'a> {
    /// Visits each primitive with its slot, unless a quick test says that it `is_missed`.
    #[inline(always)]
    pub fn visit(
        &self,
        swath: &Swath,
        mask: QueryMask,
        is_missed: impl Fn(&Geometry) -> bool,
        mut visit: impl FnMut(&'a Primitive, usize, Source),
    ) {
        if mask.fixed {
            self.copied.visit_near(swath, |primitive, slot| {
                if !is_missed(&primitive.geometry) {
                    visit(primitive, slot, Source::Fixed);
                }
            });
        }
        for (place, primitive) in self.placed.iter().enumerate() {
            if !is_missed(&primitive.geometry) {
                let source = if place < self.fixed_placed { Source::Fixed } else { Source::Moving };
                visit(primitive, self.copied.primitives.len() + place, source);
            }
        }
        for (slot, plane) in self.planes.iter().enumerate() {
            if mask.characters && !is_missed(&plane.primitive.geometry) {
                visit(&plane.primitive, slot, Source::Character);
            }
        }
    }
}
