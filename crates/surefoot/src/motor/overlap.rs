//! Getting out of overlap, and being crushed when there is no way out.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::floor::Search;
use super::scene::Against;
use super::touch::{Source, Touch};
use super::{EDGE_SLACK, Motor, NEAR_GROUND, SKIN};
use crate::geometry::{Capsule, HalfSpace, closest, math, nearest_allowed};
use crate::world::BodyId;

/// Sweeps never go this far into the skin, so anything that is was put there.
const PRESSED: f64 = 1.2 * EDGE_SLACK;
/// Where the whole skin has no room, this much of it will do.
const THIN_SKIN: f64 = 0.0005;
/// A wedge that would squeeze the capsule out by more than this many times its depth crushes it instead.
const MOST_LEVERAGE: f64 = 8.0;
/// A capsule whose axis is inside something comes out at this many m/s.
const CALM_SPEED: f64 = 2.5;
const ROUNDS: usize = 8;

type Touches = ArrayVec<Touch, 16>;
type Planes = ArrayVec<HalfSpace, 16>;

/// An overlap that is left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crush {
    pub body: BodyId,
    pub depth: f64,
    pub is_fixed: bool,
}

impl Motor<'_> {
    /// Pushes the capsule clear of moving bodies, and of fixed ones unless it is known to be.
    #[inline]
    pub(super) fn make_room(&mut self, has_movers: bool) -> Option<Crush> {
        let capsule = self.state.capsule();
        if !self.notes.is_clear {
            self.notes.is_clear = self.scene.touching(capsule, -PRESSED, Against::Fixed, true).is_empty();
        }
        if self.notes.is_clear
            && (!has_movers || self.scene.touching(capsule, -PRESSED, Against::Moving, true).is_empty())
        {
            return None;
        }
        let crush = self.separate(CALM_SPEED * self.dt);
        crush.filter(|crush| !crush.is_fixed || !self.find_room(false))
    }

    /// After a spawn or a teleport: finds room, crouching if that makes it, and takes ground that is near.
    pub(crate) fn settle(&mut self) {
        let (from, height) = (self.state.position, self.state.height);
        if self.separate(f64::INFINITY).is_some() {
            (self.state.position, self.state.height) = (from, self.crouch_height().min(height));
            if self.separate(f64::INFINITY).is_some() {
                (self.state.position, self.state.height) = (from, height);
                self.find_room(true);
            }
        }
        self.state.is_crouched |= self.state.height < height;
        (self.notes.is_airborne, self.state.is_unsettled) = (false, false);
        let is_rising = self.state.velocity.dot(self.state.up) > 1e-6;
        let stand = (!is_rising).then(|| self.stand_below(self.state.position, Search::down(NEAR_GROUND)));
        match stand.flatten() {
            Some(stand) => self.stand_on(stand),
            None => self.leave_ground(),
        }
        (self.notes.was_grounded, self.notes.was_settled) = (self.state.is_grounded(), true);
        self.outcome.from = self.state.placement();
        self.take_first_base();
    }

    /// Leaves the overlap that characters were carried or put into, as far as the world allows.
    #[inline]
    pub(crate) fn part_from_characters(&mut self) {
        if self.scene.cache.fences.first().is_none_or(|nearest| nearest.gap >= -PRESSED) {
            return;
        }
        let (capsule, mut planes) = (self.state.capsule().grown(SKIN), Planes::new());
        for fence in self.scene.cache.fences.iter().take(planes.capacity()) {
            let nearest = closest(&fence.primitive.form, capsule.low, capsule.axis);
            planes.push(HalfSpace { normal: nearest.normal, offset: capsule.radius - nearest.distance });
        }
        let depth = planes.iter().fold(0.0, |depth, plane| plane.offset.max(depth));
        if depth > 0.0 {
            let pressed = planes.iter().filter(|plane| plane.offset > 0.0);
            let apart = pressed.map(|plane| plane.normal * plane.offset).sum::<DVec3>().clamp_length_max(depth);
            match nearest_allowed(DVec3::ZERO, &planes).filter(|push| push.length() <= 2.0 * depth) {
                Some(push) => self.shove(push, Against::All),
                // In a queue it must lean on the next, or the push would never reach the end.
                None => self.without_characters(|motor| motor.shove(apart, Against::All)),
            };
        }
    }

    /// Solves all overlaps together, a few times over since surfaces curve. Once the axis is inside something the
    /// way out is a guess, and is followed for at most `calm` metres.
    pub(super) fn separate(&mut self, calm: f64) -> Option<Crush> {
        self.notes.is_clear = false;
        let (mut is_stuck, mut round) = (false, 0);
        loop {
            let found = self.scene.touching(self.state.capsule(), NEAR_GROUND, Against::All, true);
            let touches: Touches =
                found.iter().filter(|touch| touch.source != Source::Character).take(16).copied().collect();
            let depth = -touches.first().filter(|deepest| deepest.gap < -PRESSED)?.gap;
            if is_stuck || round == ROUNDS {
                return self.blame(&touches);
            }
            self.note_pushers(&touches);
            let solve = |skin: f64| {
                let push = nearest_allowed(DVec3::ZERO, &planes(touches.iter(), skin));
                push.filter(|push| push.length() <= MOST_LEVERAGE * depth)
            };
            let way_out = solve(SKIN).or_else(|| solve(THIN_SKIN));
            let push = way_out.unwrap_or_else(|| self.give_way(&touches));
            let is_guess = depth > self.state.radius + SKIN && push.length() > calm;
            (is_stuck, round) = (way_out.is_none() || is_guess || push.length() < 1e-7, round + 1);
            self.shove(if is_guess { push.clamp_length_max(calm) } else { push }, Against::FixedAhead);
        }
    }

    /// With no room, the pushers share the overlap. Fixed geometry gives none, and the base none if it can.
    fn give_way(&self, touches: &Touches) -> DVec3 {
        let (base, is_fixed) = (self.state.base(), |touch: &&Touch| touch.source == Source::Fixed);
        let is_firm = |touch: &&Touch| is_fixed(touch) || Some(touch.body) == base;
        let is_bodys_deepest =
            |(place, touch): &(usize, &Touch)| touches[..*place].iter().all(|other| other.body != touch.body);
        let pushers = touches.iter().enumerate().filter(is_bodys_deepest).map(|(_, touch)| touch);
        let pushers = pushers.filter(|touch| !is_firm(touch) && touch.gap < 0.0);
        let (sum, count) =
            pushers.fold((DVec3::ZERO, 0.0), |(sum, count), touch| (sum - touch.normal * touch.gap, count + 1.0));
        let (target, most) = (sum / f64::max(count, 1.0), -2.0 * touches[0].gap);
        let within = |planes: Planes| nearest_allowed(target, &planes).filter(|push| push.length() <= most);
        within(planes(touches.iter().filter(is_firm), SKIN))
            .or_else(|| within(planes(touches.iter().filter(is_fixed), SKIN)))
            .unwrap_or_default()
    }

    fn blame(&self, touches: &Touches) -> Option<Crush> {
        let overlaps = || touches.iter().filter(|touch| touch.gap < -SKIN - THIN_SKIN);
        let touch = overlaps().find(|touch| touch.source == Source::Moving).or_else(|| overlaps().next())?;
        Some(Crush { body: touch.body, depth: -touch.gap - SKIN, is_fixed: touch.source == Source::Fixed })
    }

    fn note_pushers(&mut self, touches: &Touches) {
        for touch in touches.iter().filter(|touch| touch.source == Source::Moving && touch.gap < -PRESSED) {
            self.notes.was_pushed = true;
            self.note_contact(&touch.hit(0.0));
            let is_catching_up = (self.surface_velocity(touch) - self.state.velocity).dot(touch.normal) >= 0.0;
            self.notes.is_lifted |= self.state.footing.is_none() && self.is_walkable(touch.normal) && is_catching_up;
        }
    }

    /// The last resort for a capsule that is built into the level: the nearest free place of a fixed pattern.
    /// In play it must not end up behind a wall, but a spawn has no side to keep to.
    fn find_room(&mut self, may_cross: bool) -> bool {
        let (from, up, height) = (self.state.position, self.state.up, self.state.height);
        let around = (0..8).map(|eighth| math::yaw_to_forward(45.0 * f64::from(eighth), up));
        let directions: ArrayVec<DVec3, 10> = [up].into_iter().chain(around).chain([-up]).collect();
        let near =
            [0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].map(|radii| (radii * self.state.radius, &directions[..]));
        // Walls are no thinner for a small capsule. Far down is left out, since that is under the floor.
        let far = [0.3, 0.6, 1.0, 1.5, 2.0, 2.4].map(|metres| (metres, &directions[..9]));
        for (distance, directions) in near.into_iter().chain(far.into_iter().filter(|ring| ring.0 > near[8].0)) {
            for direction in directions {
                let feet = from + *direction * distance;
                let axis = Capsule { radius: 0.0, ..self.state.capsule() };
                if self.fits(feet, height) && (may_cross || self.scene.cast(axis, feet - from, Against::All).is_none())
                {
                    self.state.position = feet;
                    self.separate(0.0);
                    return true;
                }
            }
        }
        false
    }
}

/// The pushes that leave `skin` metres to each surface.
fn planes<'a>(touches: impl Iterator<Item = &'a Touch>, skin: f64) -> Planes {
    touches.map(|touch| HalfSpace { normal: touch.normal, offset: skin - SKIN - touch.gap }).collect()
}
