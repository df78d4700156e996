//! Getting out of overlap, and being crushed when there is no way out.
//!
//! 1. Turn every contact into a plane, and solve for the shortest push that satisfies them all.
//! 2. If there is none, try with a thinner skin. If there is still none, the pushers share the overlap.
//! 3. Sweep the push, and go round again, since surfaces curve.
//! 4. Overlap that is left is a crush. A character that is built into the level looks for the nearest free place.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::floor::FloorSearch;
use crate::collision::{ContactPoint, QueryMask, Source};
use crate::geometry::{Capsule, HalfSpace, math, nearest_allowed};
use crate::tolerances::{
    ESCAPE_SPEED, LEANING, MOST_LEVERAGE, NEAR_GROUND, PRESSED, RISING, SKIN, STALLED_PUSH, THIN_SKIN,
};
use crate::world::BodyId;

const ROUNDS: usize = 8;

type Contacts = ArrayVec<ContactPoint, 16>;
type Planes = ArrayVec<HalfSpace, 16>;

/// An overlap that is left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crush {
    pub body: BodyId,
    pub depth: f64,
    pub is_fixed: bool,
}

impl Motor<'_> {
    /// Pushes the capsule out of any body that it overlaps, but for light ones. No mover has come more than `inroad`
    /// metres nearer since the last call.
    #[inline]
    pub(super) fn depenetrate(&mut self, has_movers: bool, inroad: f64) -> Option<Crush> {
        let capsule = self.state.capsule();
        if self.query.is_clear_of_fixed(capsule, PRESSED)
            && (!has_movers || self.query.touching(capsule, -PRESSED, QueryMask::MOVING, true).is_empty())
        {
            return None;
        }
        let crush = self.push_out(ESCAPE_SPEED * self.dt, Some(inroad));
        crush.filter(|crush| !crush.is_fixed || !self.find_room(false))
    }

    /// After a spawn or a teleport: finds room, crouching if that makes it, and takes ground that is near.
    pub(crate) fn place(&mut self) {
        self.take_up_of_place();
        let (from, height) = (self.state.position, self.state.height);
        if self.separate(f64::INFINITY).is_some() {
            (self.state.position, self.state.height) = (from, self.crouch_height().min(height));
            if self.separate(f64::INFINITY).is_some() {
                (self.state.position, self.state.height) = (from, height);
                self.find_room(true);
            }
        }
        self.state.is_crouched |= self.state.height < height;
        (self.flags.is_airborne, self.state.needs_placing) = (false, false);
        let is_rising = self.state.velocity.dot(self.state.up) > RISING;
        let floor = (!is_rising).then(|| self.floor_below(self.state.position, FloorSearch::down(NEAR_GROUND)));
        match floor.flatten() {
            Some(floor) => self.stand_on(floor),
            None => self.leave_ground(),
        }
        (self.flags.was_grounded, self.ride.was_placed) = (self.state.is_grounded(), true);
        self.outcome.from = self.state.placement();
        self.take_first_base();
    }

    /// Leaves every overlap, after a change of place or of shape. `calm` is as for `push_out`.
    pub(super) fn separate(&mut self, calm: f64) -> Option<Crush> {
        self.push_out(calm, None)
    }

    /// Solves all overlaps together, a few times over since surfaces curve. `inroad` is given when it is bodies that
    /// have moved. The way out is followed for at most `calm` metres if it is a guess, because the axis is inside
    /// something, or if it ends a squeeze that has built up over earlier ticks.
    fn push_out(&mut self, calm: f64, inroad: Option<f64>) -> Option<Crush> {
        let (mut is_stuck, mut round) = (false, 0);
        loop {
            let found = self.query.touching(self.state.capsule(), NEAR_GROUND, QueryMask::BODIES, true);
            let mut contacts: Contacts = found.iter().take(16).copied().collect();
            contacts.retain(|contact| inroad.is_none() || !self.gives_way(contact));
            let depth = -contacts.first().filter(|deepest| deepest.gap < -PRESSED)?.gap;
            if is_stuck || round == ROUNDS {
                return self.blame(&contacts);
            }
            self.note_pushers(&contacts);
            let solve = |skin: f64| {
                let push = nearest_allowed(DVec3::ZERO, &self.planes(contacts.iter(), skin));
                push.filter(|push| push.length() <= MOST_LEVERAGE * depth)
            };
            let way_out = solve(SKIN).or_else(|| solve(THIN_SKIN));
            let push = way_out.unwrap_or_else(|| self.share_overlap(&contacts));
            let is_old_squeeze = inroad.is_some_and(|inroad| depth > 2.0 * inroad + SKIN) && self.is_squeeze(&contacts);
            let is_guess = (depth > self.state.radius + SKIN || is_old_squeeze) && push.length() > calm;
            (is_stuck, round) = (way_out.is_none() || is_guess || push.length() < STALLED_PUSH, round + 1);
            self.slide_position(if is_guess { push.clamp_length_max(calm) } else { push }, QueryMask::FIXED_AHEAD);
        }
    }

    /// Whether the deepest contact is with a mover, and the capsule is against a wall or whatever it is pressed toward.
    fn is_squeeze(&self, contacts: &Contacts) -> bool {
        let (mover, mut others) = (&contacts[0], contacts.iter().filter(|other| other.body != contacts[0].body));
        mover.source == Source::Moving
            && others.any(|other| !self.is_walkable(other.normal) || other.normal.dot(mover.normal) < -LEANING)
    }

    /// With no room, the pushers share the overlap. Fixed geometry gives none, and the base none if it can.
    fn share_overlap(&self, contacts: &Contacts) -> DVec3 {
        let (base, is_fixed) = (self.state.base(), |contact: &&ContactPoint| contact.source == Source::Fixed);
        let is_firm = |contact: &&ContactPoint| is_fixed(contact) || Some(contact.body) == base;
        let is_bodys_deepest = |(place, contact): &(usize, &ContactPoint)| {
            contacts[..*place].iter().all(|other| other.body != contact.body)
        };
        let pushers = contacts.iter().enumerate().filter(is_bodys_deepest).map(|(_, contact)| contact);
        let pushers = pushers.filter(|contact| !is_firm(contact) && contact.gap < 0.0);
        let (sum, count) =
            pushers.fold((DVec3::ZERO, 0.0), |(sum, count), contact| (sum - contact.normal * contact.gap, count + 1.0));
        let (target, most) = (sum / f64::max(count, 1.0), -2.0 * contacts[0].gap);
        let within = |planes: Planes| nearest_allowed(target, &planes).filter(|push| push.length() <= most);
        within(self.planes(contacts.iter().filter(is_firm), SKIN))
            .or_else(|| within(self.planes(contacts.iter().filter(is_fixed), SKIN)))
            .unwrap_or_default()
    }

    /// The crush among these contacts: the deepest with a mover, or else the deepest.
    fn blame(&self, contacts: &Contacts) -> Option<Crush> {
        let overlaps = || contacts.iter().filter(|contact| contact.gap < -SKIN - THIN_SKIN);
        let contact = overlaps().find(|contact| contact.source == Source::Moving).or_else(|| overlaps().next())?;
        Some(Crush { body: contact.body, depth: -contact.gap - SKIN, is_fixed: contact.source == Source::Fixed })
    }

    /// Reports the moving bodies among these contacts.
    fn note_pushers(&mut self, contacts: &Contacts) {
        for contact in contacts.iter().filter(|contact| contact.source == Source::Moving && contact.gap < -PRESSED) {
            self.ride.was_pushed = true;
            self.note_contact(&contact.hit(0.0));
            let is_catching_up = (self.surface_velocity(contact) - self.state.velocity).dot(contact.normal) >= 0.0;
            self.ride.was_lifted |= self.state.ground.is_none() && self.is_walkable(contact.normal) && is_catching_up;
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
                if self.fits(feet, height)
                    && (may_cross || self.query.cast(axis, feet - from, QueryMask::ALL).is_none())
                {
                    self.state.position = feet;
                    self.separate(0.0);
                    return true;
                }
            }
        }
        false
    }

    /// The pushes that leave `skin` metres to each surface.
    fn planes<'a>(&self, contacts: impl Iterator<Item = &'a ContactPoint>, skin: f64) -> Planes {
        let capsule = self.state.capsule();
        let offset = |contact: &ContactPoint| (skin - SKIN - contact.gap) * capsule.growth(contact.normal);
        contacts.map(|contact| HalfSpace { normal: contact.normal, offset: offset(contact) }).collect()
    }
}
