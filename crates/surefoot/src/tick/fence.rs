//! How two characters share the gap between them.
//!
//! Each gets a plane to stay behind. The two planes of a pair never cross, so the characters cannot overlap, whichever
//! moves first.

use glam::DVec3;

use super::Character;
use crate::character::config::Collision;
use crate::character::{BaseKind, Input};
use crate::geometry::{Aabb, Capsule, Form, HalfSpace, closest_on_segments, math};
use crate::modes::{Game, Mode};
use crate::motor::{Fence, Primitive, SKIN};
use crate::world::{BodyId, Layers};
use crate::{Error, limits};

/// A character at rest claims a gap as if it closed at this many m/s, so that it can start.
const LEAST_CLAIM: f64 = 0.5;

/// A character that blocks a crowd but is moved elsewhere, such as a remote player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bystander {
    capsule: Capsule,
    pub(super) velocity: DVec3,
    pub(super) id: BodyId,
    layers: Layers,
}

impl Bystander {
    /// A capsule at rest on layer 1, where it is at the end of the tick.
    pub fn new(capsule: Capsule) -> Self {
        Self { capsule, velocity: DVec3::ZERO, id: BodyId::ANONYMOUS, layers: Layers::FIRST }
    }

    /// Gives its velocity in the world, in m/s.
    pub fn with_velocity(self, velocity: impl Into<DVec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Gives its id.
    pub fn with_id(self, id: impl Into<BodyId>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Gives the layers that it is on.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.capsule.checked().and(limits::vector("a bystander's velocity", self.velocity, limits::SPEED)).map(drop)
    }
}

/// A character as the others see it, frozen once it has been carried.
#[derive(Clone, Copy, Debug)]
pub(super) struct Presence {
    capsule: Capsule,
    /// How far its own move may take it in this tick.
    reach: f64,
    /// How much taller it may get.
    headroom: DVec3,
    own_velocity: DVec3,
    velocity: DVec3,
    /// How far it was carried, or `None` if something pushed it, which leaves it no way back.
    carried: Option<DVec3>,
    pub id: BodyId,
    pub stands_on: BodyId,
    /// Both are empty for one that blocks nobody.
    layers: Layers,
    mask: Layers,
    /// Whether it makes its move at the same time as the one that is looking.
    pub is_moving: bool,
}

impl Presence {
    pub const NOBODY: Self = Self {
        capsule: Capsule { low: DVec3::ZERO, axis: DVec3::ZERO, radius: 0.0 },
        reach: 0.0,
        headroom: DVec3::ZERO,
        own_velocity: DVec3::ZERO,
        velocity: DVec3::ZERO,
        carried: None,
        id: BodyId::ANONYMOUS,
        stands_on: BodyId::ANONYMOUS,
        layers: Layers::NONE,
        mask: Layers::ALL,
        is_moving: false,
    };

    pub fn of<G: Game>(character: &Character<G>, input: &Input, dt: f64, is_moving: bool) -> Self {
        let (state, config) = (&character.state, &*character.rig.config);
        let Collision { layers, mask, characters, .. } = config.collision;
        let blocks = characters && state.mode.traits().collides;
        let enabled = |is_on: bool, speed: f64| if is_on { speed } else { 0.0 };
        let top_speed =
            config.walk.sprint_speed.max(config.walk.speed).max(enabled(config.fly.enabled, config.fly.sprint_speed));
        let speed = (top_speed * state.speed_scale())
            .max(state.velocity.length())
            .max(enabled(config.dash.enabled, config.dash.speed));
        let layered: f64 = state.moves().map(|layered| layered.top_speed(state.position)).sum();
        let speed = speed + layered + config.slide.impulse.max(config.jump.speed);
        let reach = speed * dt + input.root_motion().map_or(0.0, DVec3::length);
        let tallest = config.height * f64::from(state.height_scale) + config.step_height;
        Self {
            capsule: state.capsule(),
            reach: if is_moving { reach.min(limits::MOVE) } else { 0.0 },
            headroom: state.up * (tallest - state.height).max(0.0),
            own_velocity: state.velocity,
            velocity: state.velocity(),
            carried: (!character.rig.notes.was_pushed).then(|| state.position - character.rig.outcome.from.position),
            id: character.rig.id,
            stands_on: lower_of(character).unwrap_or(BodyId::ANONYMOUS),
            layers: if blocks { layers } else { Layers::NONE },
            mask: if blocks { mask } else { Layers::NONE },
            is_moving,
        }
    }

    pub fn of_bystander(&Bystander { capsule, velocity, id, layers }: &Bystander) -> Self {
        Self { capsule, velocity, id, layers, ..Self::NOBODY }
    }

    /// Wherever it may be during the tick.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.capsule.bounds().swept(self.headroom).padded(self.reach + SKIN)
    }

    /// The plane that keeps this one from the other. `is_first` parts two that are in the very same place.
    #[inline]
    pub fn fence(&self, other: &Self, is_first: bool) -> Option<Fence> {
        let carries_other = other.stands_on == self.id && self.id != BodyId::ANONYMOUS;
        if !self.mask.intersects(other.layers) || !other.mask.intersects(self.layers) || carries_other {
            return None;
        }
        let (ours, theirs) =
            closest_on_segments(self.capsule.axis, other.capsule.low - self.capsule.low, other.capsule.axis);
        let distance = ours.distance(theirs);
        let normal = if distance > 1e-9 { (ours - theirs) / distance } else { self.way_apart(other, is_first) };
        let gap = distance - self.capsule.radius - other.capsule.radius - SKIN;
        if gap > self.reach + other.reach - self.headroom.dot(normal).min(0.0) + other.headroom.dot(normal).max(0.0) {
            return None;
        }
        let claim = |presence: &Self, inward: DVec3| match gap > 0.0 {
            true => LEAST_CLAIM + presence.own_velocity.dot(inward).max(0.0),
            false => presence.carried.map_or(1e-9, |carried| 1e-5 + carried.dot(inward).max(0.0)),
        };
        let (our_claim, their_claim) = (claim(self, -normal), if other.is_moving { claim(other, normal) } else { 0.0 });
        let share = gap * our_claim / (our_claim + their_claim);
        let offset = normal.dot(self.capsule.low + ours) - self.capsule.radius - SKIN - share;
        let primitive = Primitive { form: Form::Fence(HalfSpace { normal, offset }), body: other.id, triangle: 0 };
        Some(Fence { primitive, velocity: other.velocity, gap })
    }

    fn way_apart(&self, other: &Self, is_first: bool) -> DVec3 {
        let is_first = if self.id == other.id { is_first } else { self.id < other.id };
        let axis = if is_first { self.capsule.axis } else { other.capsule.axis };
        math::perpendicular(axis.normalize_or(DVec3::Y)) * if is_first { 1.0 } else { -1.0 }
    }
}

/// The character that this one stands on.
#[inline]
pub(super) fn lower_of<G: Game>(character: &Character<G>) -> Option<BodyId> {
    character.state.base.filter(|base| base.kind == BaseKind::Character).map(|base| base.body)
}

/// Sorts them nearest first, in an order that does not depend on the crowd's, and says whether some had to go.
pub(super) fn keep_nearest(fences: &mut Vec<Fence>) -> bool {
    let rest = |fence: &Fence| match fence.primitive.form {
        Form::Fence(plane) => (plane.normal + 0.0).to_array().map(f64::to_bits),
        _ => [0; 3],
    };
    fences.sort_unstable_by(|a, b| {
        a.gap.total_cmp(&b.gap).then_with(|| (rest(a), a.primitive.body).cmp(&(rest(b), b.primitive.body)))
    });
    let is_too_many = fences.len() > limits::NEIGHBOURS;
    fences.truncate(limits::NEIGHBOURS);
    is_too_many
}
