//! Finding the floor: what would hold the character up if it were lowered.
//!
//! 1. Sweep the bottom of the shape down, first by a little and then by the whole depth.
//! 2. Among what it touches there, take the nearest walkable face or, failing that, the edge of one.
//! 3. If there is neither, steep faces may hold it between them, as in a V.
//! 4. For a walker, so does the riser of a step, however it is bevelled. Its tread is then the ground.
//! 5. Otherwise let it slip sideways down them, as far as the search allows, and look again.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::Motor;
use super::ground_plane::{GroundPlane, GroundRules};
use crate::collision::{ContactPoint, QueryMask, SeparatingPlane, Source, Swept};
use crate::config::CharacterShape;
use crate::data::{Contact, Event, GroundContact, GroundKind};
use crate::geometry::{Capsule, HalfSpace, math, nearest_allowed};
use crate::limits;
use crate::tolerances::{
    BASE_BIAS, CLOSE_FLOOR, EDGE_HANDICAP, EDGE_SLACK, LEAST_EDGE, NEAR_GROUND, SHARED_SUPPORT, STEP_SLACK, SUNK, TINY,
    WEDGE_TIE,
};
use crate::world::BodyId;

/// Ground that the character could stand on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "FFindFloorResult")]
pub struct Floor {
    /// Where the feet would rest.
    pub feet: DVec3,
    /// What they would rest on.
    pub contact: Contact,
}

/// The result of a search for the floor.
#[derive(Clone, Copy, Debug)]
pub(super) struct FloorHit {
    pub feet: DVec3,
    pub ground: GroundContact,
    /// How far the floor is inside the skin, in metres.
    pub sunk: f64,
}

/// How far to look for the floor, and what counts as one.
#[derive(Clone, Copy)]
pub(super) struct FloorSearch<'a> {
    pub depth: f64,
    /// How far the capsule may slip sideways down steep faces on the way.
    pub slip: f64,
    /// How far up an edge's normal must point.
    pub least_edge: f64,
    pub walk: Option<Walk<'a>>,
    pub mask: QueryMask,
    /// Whether a round foot is lowered, whatever the character's shape.
    pub is_round: bool,
}

/// The walk that a search follows.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    /// The ground that it comes from. An edge more than a step above that is no floor.
    pub from: &'a GroundPlane,
    pub heading: DVec3,
}

impl FloorSearch<'_> {
    pub fn down(depth: f64) -> Self {
        Self { depth, slip: 0.0, least_edge: LEAST_EDGE, walk: None, mask: QueryMask::ALL, is_round: false }
    }

    /// How a contact would hold the character up by itself, if it would.
    #[inline]
    fn kind_of(&self, contact: &ContactPoint, rules: &GroundRules, stands_on_characters: bool) -> Option<GroundKind> {
        let rules = &rules.at(contact);
        let is_flat = rules.is_walkable(contact.normal);
        if contact.source == Source::Character {
            return (is_flat && stands_on_characters && contact.body != BodyId::ANONYMOUS)
                .then_some(GroundKind::Character);
        }
        if !contact.on_edge {
            return is_flat.then_some(GroundKind::Face);
        }
        if !rules.is_walkable(contact.surface_normal) {
            return is_flat.then_some(GroundKind::Wedge);
        }
        let is_in_reach = self.walk.is_none_or(|walk| rules.is_within_a_step(walk.from, contact));
        (is_in_reach && (is_flat || contact.normal.dot(rules.up) >= self.least_edge)).then_some(GroundKind::Edge)
    }
}

/// What one sweep of a search came to.
enum Descent {
    /// It touched nothing.
    Free,
    Floor(FloorHit),
    /// It got this far, to something with this normal that is no floor.
    Steep(DVec3, DVec3),
}

impl Motor<'_> {
    /// The ground that the capsule would come to if it were lowered by up to `depth` metres from `feet`. There is
    /// none if it would first touch something that gives no support.
    #[doc(alias = "FindFloor")]
    pub fn find_floor(&mut self, feet: DVec3, depth: f64) -> Option<Floor> {
        let is_sound = depth >= 0.0 && limits::is_within(feet, limits::COORDINATE);
        let mask = self.mask_at(feet + self.state.up * self.state.radius);
        let search = FloorSearch { mask, ..FloorSearch::down(depth.min(limits::MOVE)) };
        let floor = is_sound.then(|| self.floor_below(feet, search))??;
        Some(Floor { feet: floor.feet, contact: floor.ground.contact(floor.feet) })
    }

    /// Lowers the character onto ground within `depth` metres, and says whether there was any.
    #[doc(alias = "StickToFloor", alias = "apply_floor_snap", alias = "snap_to_ground")]
    pub fn snap_to_floor(&mut self, depth: f64) -> bool {
        let floor =
            (depth >= 0.0).then(|| self.floor_below(self.state.position, FloorSearch::down(depth.min(limits::MOVE))));
        floor.flatten().map(|floor| self.stand_on(floor)).is_some()
    }

    /// Lets go of the ground, so that the next is a landing. The base is left at the end of the tick.
    #[inline]
    pub fn leave_ground(&mut self) {
        (self.state.ground, self.flags.is_airborne) = (None, true);
    }

    /// Makes a floor that was found from the character's place its ground. From the air, that is a landing.
    #[inline]
    pub(super) fn stand_on(&mut self, floor: FloorHit) {
        let (up, ground) = (self.state.up, floor.ground);
        if floor.feet != self.state.position {
            self.move_swept(floor.feet);
        }
        self.state.ground = Some(ground);
        if floor.sunk > SUNK {
            self.advance(up * (floor.sunk / ground.normal.dot(up)), QueryMask::ALL);
        }
        if std::mem::take(&mut self.flags.is_airborne) {
            let surface = self.velocity_of(ground.body, floor.feet);
            self.outcome.emit(Event::Landed { speed: (surface - self.state.velocity).dot(up).max(0.0) + 0.0 });
            if self.state.base.is_none() && self.config.platform.ride {
                // A jump later in this tick must start from this ground's rise, not from the last base's.
                let in_world = surface + self.state.base_velocity;
                let rise = self.inheritance(in_world, in_world).dot(up);
                self.state.base_velocity = math::across(self.state.base_velocity, up) + up * rise;
            }
            self.state.velocity = math::across(self.state.velocity, up);
        }
        (self.state.air_jumps, self.state.is_jump_held) = (0, false);
    }

    /// The floor below feet that are at `from`.
    #[inline]
    pub(super) fn floor_below(&mut self, from: DVec3, search: FloorSearch<'_>) -> Option<FloorHit> {
        let (up, radius) = (self.state.up, self.state.radius);
        let shape = if search.is_round { CharacterShape::Capsule } else { self.state.shape };
        let foot = shape.standing(from, up, radius, 0.0);
        // The floor is nearly always close, and a short sweep meets far fewer triangles.
        let whole = search.depth.max(2.0 * SHARED_SUPPORT);
        for depth in [CLOSE_FLOOR, NEAR_GROUND, whole] {
            // A longer sweep judges what lies at the very end of this one, along with what is just behind it.
            let (depth, sure) =
                if depth < whole { (depth, 1.0 - (SHARED_SUPPORT + EDGE_SLACK) / depth) } else { (whole, 1.0) };
            match self.descend(foot, from, DVec3::ZERO, (up * -depth, sure), search) {
                Descent::Free if depth == whole => break,
                Descent::Free => {}
                Descent::Floor(floor) => return Some(floor),
                Descent::Steep(fallen, steep) => return self.slip_down(from, fallen, steep, search),
            }
        }
        // So short a sweep only grazes an edge that is nearly beside the capsule, yet a slot of such edges holds it.
        self.wedge(from, search.mask, None)
    }

    #[inline(never)]
    fn slip_down(
        &mut self,
        from: DVec3,
        mut fallen: DVec3,
        mut steep: DVec3,
        search: FloorSearch<'_>,
    ) -> Option<FloorHit> {
        let (up, mut planes) = (self.state.up, ArrayVec::<HalfSpace, 3>::new());
        loop {
            planes.try_push(HalfSpace::through(fallen, steep)).ok()?;
            let motion = nearest_allowed(up * -search.depth, &planes)? - fallen;
            let (sideways, room) = (math::across(motion, up).length(), search.slip - math::across(fallen, up).length());
            let motion = if sideways > room { motion * (room / sideways) } else { motion };
            if room <= 0.0 || motion.length() < TINY {
                return None;
            }
            let capsule = self.state.capsule_at(from + fallen, self.state.height);
            match self.descend(capsule, from, fallen, (motion, 1.0), search) {
                Descent::Free => return None,
                Descent::Floor(floor) => return Some(floor),
                Descent::Steep(further, normal) => (fallen, steep) = (further, normal),
            }
        }
    }

    /// Sweeps a shape whose feet have `fallen` from `from`, and picks the floor among what it touches. A stop
    /// after the share `sure` of the motion counts as none.
    #[inline(always)]
    fn descend(
        &mut self,
        shape: Capsule,
        from: DVec3,
        fallen: DVec3,
        (motion, sure): (DVec3, f64),
        search: FloorSearch<'_>,
    ) -> Descent {
        let (rules, base, world, tick) = (self.ground_rules(), self.state.base(), self.query.world, self.query.tick);
        let swept = self.query.sweep(shape, motion, SHARED_SUPPORT, search.mask);
        let Some(Swept { fraction, contacts }) = swept.filter(|swept| swept.fraction <= sure) else {
            return Descent::Free;
        };
        let (fallen, length, steep) = (fallen + motion * fraction, motion.length(), contacts[0].normal);
        let has_rivals = contacts.windows(2).any(|pair| pair[0].body != pair[1].body);
        let mut best: Option<(&ContactPoint, GroundKind, f64)> = None;
        for contact in contacts {
            let Some(kind) = search.kind_of(contact, &rules, self.config.collision.stand_on_characters) else {
                continue;
            };
            let is_belt = || world.body(contact.body, tick).is_some_and(|view| view.body.is_belt());
            // A belt or a deck that is set flush into a floor is meant to be stood on.
            let carries = has_rivals && (contact.source == Source::Moving || is_belt());
            let bias = if Some(contact.body) == base { BASE_BIAS } else { 0.0 };
            let bias = bias + if carries { 2.0 * BASE_BIAS } else { 0.0 };
            let distance =
                contact.fraction * length + contact.gap - bias + if contact.on_edge { EDGE_HANDICAP } else { 0.0 };
            if best.is_none_or(|(_, _, least)| distance < least) {
                best = Some((contact, kind, distance));
            }
        }
        let feet = from + fallen;
        match best {
            Some((contact, kind, _)) => {
                let sunk = if kind == GroundKind::Face { -contact.gap * shape.growth(contact.normal) } else { 0.0 };
                Descent::Floor(FloorHit { feet, ground: ground_at(contact, feet, kind), sunk })
            }
            None => {
                let flatter =
                    |a: &&ContactPoint, b: &&ContactPoint| a.normal.dot(rules.up).total_cmp(&b.normal.dot(rules.up));
                let flattest = contacts.iter().max_by(flatter).copied();
                let floor = self
                    .wedge(feet, search.mask, flattest.filter(|contact| contact.on_edge))
                    .or_else(|| self.riser(feet, &flattest?, search.walk?));
                floor.map_or(Descent::Steep(fallen, steep), Descent::Floor)
            }
        }
    }

    /// A steep contact supports a walker if it leads up to a tread within a step. One who goes down needs its foot too,
    /// or would walk down the top of every cliff.
    #[inline(never)]
    fn riser(&mut self, feet: DVec3, contact: &ContactPoint, walk: Walk<'_>) -> Option<FloorHit> {
        let (up, most) = (self.state.up, self.config.step_height + STEP_SLACK);
        let tread = (contact.normal.dot(up) >= LEAST_EDGE).then(|| self.tread_above(feet, contact))??;
        let goes_down = walk.heading.dot(contact.normal) > 0.0;
        let rise = walk.from.height_of(tread.point, up).min((tread.point - walk.from.point).dot(up));
        if rise > most || goes_down && self.foot_below(feet, contact, &tread).is_none() {
            return None;
        }
        let mut edge = *contact;
        (edge.point, edge.surface_normal) = (tread.point, tread.normal);
        Some(FloorHit { feet, ground: ground_at(&edge, feet, GroundKind::Edge), sunk: 0.0 })
    }

    /// Steep faces support the capsule if the way down between them is no steeper than walkable ground. An `edge` that
    /// has stopped a sweep is among them, though at rest it may pass for a seam.
    #[inline(never)]
    fn wedge(&mut self, feet: DVec3, mask: QueryMask, edge: Option<ContactPoint>) -> Option<FloorHit> {
        let (up, cos, rules) = (self.state.up, self.slope.cos, self.ground_rules());
        let capsule = self.state.capsule_at(feet, self.state.height);
        let is_flat = |plane: &SeparatingPlane| plane.is_flat;
        let has_flats = capsule.is_flat() || self.query.separating_planes().iter().any(is_flat);
        let contacts = self.query.touching(capsule, SHARED_SUPPORT, mask, false).iter().chain(&edge);
        // A head is slipped off, unless something is in the way, or flat shapes leave no way down.
        let holds = |contact: &&ContactPoint| {
            let off = math::across(contact.normal, up);
            let is_in_the_way = |other: &ContactPoint| other.normal != contact.normal && other.normal.dot(off) <= 0.0;
            let is_level = has_flats && off.length() < LEAST_EDGE;
            contact.source != Source::Character
                || contact.normal.dot(up) < cos
                || is_level
                || contacts.clone().any(is_in_the_way)
        };
        let plane = |contact: &ContactPoint| HalfSpace { normal: contact.normal, offset: 0.0 };
        let planes: ArrayVec<_, 12> = contacts.clone().filter(holds).take(12).map(plane).collect();
        let way_down = nearest_allowed(-up, &planes).unwrap_or_default();
        let limits = contacts.clone().filter(holds).map(|contact| rules.at(contact).slope.sin);
        if way_down.length() > limits.fold(self.slope.sin, f64::min) {
            return None;
        }
        let flatness = |contact: &&ContactPoint| contact.normal.dot(up);
        let mut flattest = *contacts
            .clone()
            .filter(holds)
            .reduce(|best, contact| if flatness(&contact) > flatness(&best) + WEDGE_TIE { contact } else { best })?;
        // A wall that leans back can stop a sweep just above the edge of a step, which then needs no help.
        if flattest.on_edge && flattest.normal.dot(up).min(flattest.surface_normal.dot(up)) >= cos {
            return Some(FloorHit { feet, ground: ground_at(&flattest, feet, GroundKind::Edge), sunk: 0.0 });
        }
        flattest.normal = (way_down + up).normalize();
        flattest.surface_normal = flattest.normal;
        let kind = if flattest.source == Source::Character { GroundKind::Character } else { GroundKind::Wedge };
        Some(FloorHit { feet, ground: ground_at(&flattest, feet, kind), sunk: 0.0 })
    }
}

#[inline]
fn ground_at(contact: &ContactPoint, feet: DVec3, kind: GroundKind) -> GroundContact {
    let ContactPoint { normal, body, triangle, .. } = *contact;
    let (surface_normal, offset) = (contact.surface_normal.as_vec3(), (contact.point - feet).as_vec3());
    GroundContact { normal, surface_normal, offset, body, triangle, kind }
}
