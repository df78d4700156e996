//! Finding what supports the capsule.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::scene::Against;
use super::step::Ground;
use super::touch::{Source, Touch};
use super::{EDGE_SLACK, Motor, NEAR_GROUND, TINY};
use crate::character::{Contact, Event, Footing, Support};
use crate::geometry::{Capsule, HalfSpace, math, nearest_allowed};
use crate::limits;
use crate::world::BodyId;

/// Touches this many metres apart are stood on together.
const TOGETHER: f64 = 1.5 * EDGE_SLACK;
/// The base stays the floor unless another body is higher by this many metres.
const BASE_BIAS: f64 = 1e-5;
/// A walker holds on to a nose until its normal points up by less than this.
pub(super) const LEAST_NOSE: f64 = 0.05;

/// Ground that the character could stand on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// Where the feet would rest.
    pub feet: DVec3,
    /// What they would rest on.
    pub contact: Contact,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stand {
    pub feet: DVec3,
    pub footing: Footing,
    /// How far the floor is inside the skin.
    pub sunk: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub depth: f64,
    /// How far the capsule may slip sideways down steep faces on the way.
    pub slip: f64,
    /// How far up a nose's normal must point.
    pub least_nose: f64,
    /// A nose more than a step above this is no floor.
    pub above: Option<&'a Ground>,
}

impl Search<'_> {
    pub fn down(depth: f64) -> Self {
        Self { depth, slip: 0.0, least_nose: LEAST_NOSE, above: None }
    }
}

impl Motor<'_> {
    /// The ground that the capsule would come to if it were lowered by up to `depth` metres from `feet`. There is
    /// none if it would first touch something that gives no support.
    pub fn find_floor(&mut self, feet: DVec3, depth: f64) -> Option<Floor> {
        let is_sound = depth >= 0.0 && limits::is_within(feet, limits::COORDINATE);
        let (low, search) = (feet + self.state.up * self.state.radius, Search::down(depth.min(limits::MOVE)));
        let stand = is_sound.then(|| self.probing_from(low, |motor| motor.stand_below(feet, search)))??;
        Some(Floor { feet: stand.feet, contact: stand.footing.contact(stand.feet) })
    }

    /// Lowers the character onto ground within `depth` metres, and says whether there was any.
    pub fn snap_to_floor(&mut self, depth: f64) -> bool {
        let stand =
            (depth >= 0.0).then(|| self.stand_below(self.state.position, Search::down(depth.min(limits::MOVE))));
        stand.flatten().map(|stand| self.stand_on(stand)).is_some()
    }

    /// Lets go of the ground, so that the next is a landing. The base is left at the end of the tick.
    #[inline]
    pub fn leave_ground(&mut self) {
        (self.state.footing, self.notes.is_airborne) = (None, true);
    }

    #[inline]
    pub(super) fn stand_on(&mut self, stand: Stand) {
        let (up, footing) = (self.state.up, stand.footing);
        (self.state.position, self.state.footing) = (stand.feet, Some(footing));
        if stand.sunk > 1e-5 {
            self.advance(up * (stand.sunk / footing.normal.dot(up)), Against::All);
        }
        if std::mem::take(&mut self.notes.is_airborne) {
            let ground = self.velocity_of(footing.body, stand.feet);
            self.outcome.emit(Event::Landed { speed: (ground - self.state.velocity).dot(up).max(0.0) });
            if self.state.base.is_none() && self.config.platform.ride {
                // A jump later in this tick must start from this ground's rise, not from the last base's.
                let rise = self.inheritance(ground + self.state.frame, ground + self.state.frame).dot(up);
                self.state.frame = math::across(self.state.frame, up) + up * rise;
            }
            self.state.velocity = math::across(self.state.velocity, up);
            (self.state.air_jumps, self.state.is_jump_held) = (0, false);
        }
    }

    #[inline]
    pub(super) fn stand_below(&mut self, from: DVec3, search: Search<'_>) -> Option<Stand> {
        let (up, radius) = (self.state.up, self.state.radius);
        let sphere = Capsule::sphere(from + up * radius, radius);
        // The floor is nearly always close, and a short sweep meets far fewer triangles.
        let mut motion = up * -search.depth.clamp(2.0 * TOGETHER, NEAR_GROUND);
        let mut fraction = self.scene.sweep(sphere, motion, TOGETHER, Against::All);
        if fraction.is_none() && search.depth > NEAR_GROUND {
            motion = up * -search.depth;
            fraction = self.scene.sweep(sphere, motion, TOGETHER, Against::All);
        }
        // So short a sweep only grazes an edge that is nearly beside the capsule, yet a slot of such edges holds it.
        let Some(fraction) = fraction else { return self.wedge(from) };
        let fallen = motion * fraction;
        let steep = self.scene.cache.touches[0].normal;
        self.support(from + fallen, motion.length(), search).or_else(|| self.slip_down(from, fallen, steep, search))
    }

    #[inline(never)]
    fn slip_down(&mut self, from: DVec3, mut fallen: DVec3, mut steep: DVec3, search: Search<'_>) -> Option<Stand> {
        let (up, mut planes) = (self.state.up, ArrayVec::<HalfSpace, 3>::new());
        loop {
            planes.try_push(HalfSpace::through(fallen, steep)).ok()?;
            let motion = nearest_allowed(up * -search.depth, &planes)? - fallen;
            let (sideways, room) = (math::across(motion, up).length(), search.slip - math::across(fallen, up).length());
            let motion = if sideways > room { motion * (room / sideways) } else { motion };
            if room <= 0.0 || motion.length() < TINY {
                return None;
            }
            let capsule = Capsule::standing(from + fallen, up, self.state.radius, self.state.height);
            fallen += motion * self.scene.sweep(capsule, motion, TOGETHER, Against::All)?;
            steep = self.scene.cache.touches[0].normal;
            if let Some(stand) = self.support(from + fallen, motion.length(), search) {
                return Some(stand);
            }
        }
    }

    /// Reads the touches of a sweep that was `length` metres long.
    #[inline]
    fn support(&mut self, feet: DVec3, length: f64, search: Search<'_>) -> Option<Stand> {
        let base = self.state.base();
        let has_rivals = self.scene.cache.touches.windows(2).any(|pair| pair[0].body != pair[1].body);
        let mut best: Option<(&Touch, Support, f64)> = None;
        for touch in &self.scene.cache.touches {
            let Some(support) = self.support_of(touch, search) else { continue };
            let carries =
                || touch.source == Source::Moving || self.body(touch.body).is_some_and(|view| view.body.is_belt());
            let bias = if Some(touch.body) == base { BASE_BIAS } else { 0.0 };
            // A belt or a deck that is set flush into a floor is meant to be stood on.
            let bias = bias + if has_rivals && carries() { 2.0 * BASE_BIAS } else { 0.0 };
            // Any face comes before any edge.
            let rank = touch.fraction * length + touch.gap - bias + if touch.on_edge { 1.0 } else { 0.0 };
            if best.is_none_or(|(_, _, least)| rank < least) {
                best = Some((touch, support, rank));
            }
        }
        match best {
            Some((touch, support, _)) => {
                let sunk = if support == Support::Face { -touch.gap } else { 0.0 };
                Some(Stand { feet, footing: footing(touch, feet, support), sunk })
            }
            None => self.wedge(feet),
        }
    }

    #[inline]
    fn support_of(&self, touch: &Touch, search: Search<'_>) -> Option<Support> {
        let is_flat = self.is_walkable(touch.normal);
        if touch.source == Source::Character {
            let may_stand = self.config.collision.stand_on_characters && touch.body != BodyId::ANONYMOUS;
            return (is_flat && may_stand).then_some(Support::Character);
        }
        if !touch.on_edge {
            return is_flat.then_some(Support::Face);
        }
        if !self.is_walkable(touch.surface_normal) {
            return is_flat.then_some(Support::Wedge);
        }
        let is_in_reach = search.above.is_none_or(|ground| self.is_within_a_step(ground, touch));
        (is_in_reach && (is_flat || touch.normal.dot(self.state.up) >= search.least_nose)).then_some(Support::Nose)
    }

    /// Steep faces support the capsule if the way down between them is no steeper than walkable ground.
    #[inline(never)]
    fn wedge(&mut self, feet: DVec3) -> Option<Stand> {
        let (up, cos) = (self.state.up, self.slope.cos);
        let capsule = Capsule::standing(feet, up, self.state.radius, self.state.height);
        let touches = self.scene.touching(capsule, TOGETHER, Against::All, false);
        let holds = |touch: &&Touch| touch.source != Source::Character || touch.normal.dot(up) < cos;
        let plane = |touch: &Touch| HalfSpace { normal: touch.normal, offset: 0.0 };
        let planes: ArrayVec<_, 12> = touches.iter().filter(holds).take(12).map(plane).collect();
        let way_down = nearest_allowed(-up, &planes).unwrap_or_default();
        if way_down.length() > self.slope.sin {
            return None;
        }
        let height = |touch: &&Touch| touch.normal.dot(up) - if touch.source == Source::Character { 1.0 } else { 0.0 };
        let lowest = touches
            .iter()
            .filter(holds)
            .reduce(|best, touch| if height(&touch) > height(&best) + 1e-6 { touch } else { best })?;
        let normal = (way_down + up).normalize();
        let footing = footing(&Touch { normal, surface_normal: normal, ..*lowest }, feet, Support::Wedge);
        Some(Stand { feet, footing, sunk: 0.0 })
    }
}

#[inline]
fn footing(touch: &Touch, feet: DVec3, support: Support) -> Footing {
    let Touch { normal, body, triangle, .. } = *touch;
    Footing {
        normal,
        tread: touch.surface_normal.as_vec3(),
        offset: (touch.point - feet).as_vec3(),
        body,
        triangle,
        support,
    }
}
