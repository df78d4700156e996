//! A character as the others see it, and how two share the gap between them.
//!
//! Each gets a plane to stay behind. The two planes of a pair never cross, so the characters cannot overlap, whichever
//! moves first. Only two that push each other get planes that let them in, and their island then parts them by mass.

use glam::DVec3;

use super::bystander::{Bystander, mask_of};
use super::pair::{Separation, separation};
use crate::character::Character;
use crate::collision::{Primitive, SeparatingPlane};
use crate::data::BaseKind;
use crate::geometry::{Aabb, Capsule, Form, Geometry, HalfSpace, math};
use crate::limits;
use crate::modes::Game;
use crate::tolerances::{DEEPEST_PUSH, LEAST_CLAIM, PRESSED, SIDE_BY_SIDE, SKIN};
use crate::world::{BodyId, Layers};

/// Who moves a proxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The crowd.
    Member,
    Bystander,
    /// A bystander whose place is a guess.
    Guess,
}

/// A character as the others see it. It is frozen once it has been carried, until everybody has moved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proxy {
    pub capsule: Capsule,
    /// How far its own move may take it in this tick.
    pub reach: f64,
    /// How much taller it may get.
    pub headroom: f64,
    pub up: DVec3,
    own_velocity: DVec3,
    pub velocity: DVec3,
    pub id: BodyId,
    /// The character that carries it, or anonymous for none.
    pub stands_on: BodyId,
    layers: Layers,
    /// Empty for one that blocks nobody.
    pub mask: Layers,
    pub kind: Kind,
    pub pushes: bool,
    /// Whether its ground is a body.
    pub is_on_foot: bool,
}

impl Proxy {
    pub const NOBODY: Self = Self {
        capsule: Capsule { low: DVec3::ZERO, axis: DVec3::ZERO, radius: 0.0, form: Form::Round },
        reach: 0.0,
        headroom: 0.0,
        up: DVec3::ZERO,
        own_velocity: DVec3::ZERO,
        velocity: DVec3::ZERO,
        id: BodyId::ANONYMOUS,
        stands_on: BodyId::ANONYMOUS,
        layers: Layers::NONE,
        mask: Layers::NONE,
        kind: Kind::Bystander,
        pushes: false,
        is_on_foot: false,
    };

    #[inline]
    pub fn of<G: Game>(character: &Character<G>, reach: f64) -> Self {
        let (state, config) = (&character.state, character.config());
        let tallest = config.height * f64::from(state.height_scale) + config.step_height;
        Self {
            capsule: state.capsule(),
            reach,
            headroom: (tallest - state.height).max(0.0),
            up: state.up,
            own_velocity: state.velocity,
            velocity: state.velocity(),
            id: character.runtime.id,
            stands_on: carrier_of(character),
            layers: config.collision.layers,
            mask: mask_of(character),
            kind: Kind::Member,
            pushes: config.collision.pushing,
            is_on_foot: state.is_on_foot(),
        }
    }

    pub fn of_bystander(&Bystander { capsule, velocity, id, layers, mask, is_guessed }: &Bystander) -> Self {
        let kind = if is_guessed { Kind::Guess } else { Kind::Bystander };
        Self { capsule, velocity, id, layers, mask, kind, ..Self::NOBODY }
    }

    /// Wherever it may be during the tick.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.capsule.bounds().swept(self.up * self.headroom).padded(self.reach + SKIN)
    }

    #[inline]
    pub fn head(&self) -> DVec3 {
        self.capsule.high() + self.up * self.capsule.radius
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.mask.intersects(other.layers) && other.mask.intersects(self.layers)
    }

    #[inline]
    pub fn carries(&self, other: &Self) -> bool {
        other.stands_on == self.id && self.id != BodyId::ANONYMOUS
    }

    /// Whether the two may walk into each other, and be parted by mass. A head must stay solid, to be landed on.
    #[inline]
    pub fn pushes(&self, other: &Self, normal: DVec3) -> bool {
        self.pushes && other.pushes && (self.is_on_foot && other.is_on_foot || normal.dot(self.up).abs() < SIDE_BY_SIDE)
    }

    /// The plane that keeps this one from the other, and whether they may overlap with both behind their planes.
    #[inline]
    pub fn plane(&self, other: &Self) -> (Option<SeparatingPlane>, bool) {
        if !self.meets(other) || self.carries(other) {
            return (None, false);
        }
        let Separation { gap, normal, point } = separation(&self.capsule, &other.capsule);
        if other.carries(self) {
            // The rider follows wherever the carrier goes, so it can walk on the very shape.
            let primitive = Primitive { geometry: Geometry::Round(other.capsule), body: other.id, triangle: 0 };
            let may_overlap = gap < -PRESSED && other.kind != Kind::Guess;
            return (
                Some(SeparatingPlane { primitive, velocity: other.velocity, gap, is_flat: other.capsule.is_flat() }),
                may_overlap,
            );
        }
        if normal == DVec3::ZERO {
            return (None, other.kind != Kind::Guess);
        }
        let growth = other.headroom * other.up.dot(normal).max(0.0) - self.headroom * self.up.dot(normal).min(0.0);
        if gap > self.reach + other.reach + growth {
            return (None, false);
        }
        let (room, may_overlap) = if self.pushes(other, normal) {
            ((0.5 * gap + DEEPEST_PUSH * (self.capsule.radius + other.capsule.radius)).max(0.0), true)
        } else if gap < -PRESSED || gap < 0.0 && other.kind == Kind::Guess {
            (0.0, other.kind != Kind::Guess)
        } else if other.kind != Kind::Member {
            (gap, false)
        } else {
            let claim = |proxy: &Self, inward: DVec3| LEAST_CLAIM + proxy.own_velocity.dot(inward).max(0.0);
            let ours = claim(self, -normal);
            (gap * ours / (ours + claim(other, normal)), false)
        };
        // A flat shape's skin is thicker toward its corners.
        let thicker = SKIN * (self.capsule.growth(normal) - 1.0);
        (Some(other.plane_at(point, normal, room + thicker, gap)), may_overlap)
    }

    /// A plane that stands for this one, and leaves `room` metres to another's `point`.
    #[inline]
    pub fn plane_at(&self, point: DVec3, normal: DVec3, room: f64, gap: f64) -> SeparatingPlane {
        let geometry = Geometry::Plane(HalfSpace { normal, offset: normal.dot(point) - SKIN - room });
        SeparatingPlane {
            primitive: Primitive { geometry, body: self.id, triangle: 0 },
            velocity: self.velocity,
            gap,
            is_flat: self.capsule.is_flat(),
        }
    }

    /// The level velocity of the ground that it stands on.
    pub fn ground_velocity(&self) -> DVec3 {
        math::across(self.velocity - self.own_velocity, self.up)
    }
}

/// The character that this one stands on, or anonymous for none.
#[inline]
pub(super) fn carrier_of<G: Game>(character: &Character<G>) -> BodyId {
    character.state.base.filter(|base| base.kind == BaseKind::Character).map_or(BodyId::ANONYMOUS, |base| base.body)
}

/// Sorts them nearest first, in an order that does not depend on the crowd's, and drops any that are too many.
#[inline]
pub(super) fn keep_nearest(planes: &mut Vec<SeparatingPlane>) {
    let rest = |plane: &SeparatingPlane| match plane.primitive.geometry {
        Geometry::Plane(plane) => (plane.normal + 0.0).to_array().map(f64::to_bits),
        _ => [0; 3],
    };
    planes.sort_unstable_by(|a, b| {
        a.gap.total_cmp(&b.gap).then_with(|| (rest(a), a.primitive.body).cmp(&(rest(b), b.primitive.body)))
    });
    planes.truncate(limits::NEIGHBOURS);
}
