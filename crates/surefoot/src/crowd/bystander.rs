//! A character that a crowd meets but does not move.

use glam::DVec3;

use crate::character::Character;
use crate::geometry::Capsule;
use crate::modes::{Game, Mode};
use crate::world::{BodyId, Layers};
use crate::{Error, limits};

/// A character that blocks a crowd but is moved elsewhere, such as a remote player. It cannot be pushed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Bystander {
    pub(super) capsule: Capsule,
    pub(super) velocity: DVec3,
    pub(super) id: BodyId,
    pub(super) layers: Layers,
    pub(super) mask: Layers,
    pub(super) is_guessed: bool,
}

impl Bystander {
    /// A capsule at rest on layer 1, where it is at the end of the tick.
    pub fn new(capsule: Capsule) -> Self {
        let (layers, mask) = (Layers::FIRST, Layers::ALL);
        Self { capsule, velocity: DVec3::ZERO, id: BodyId::ANONYMOUS, layers, mask, is_guessed: false }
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

    /// Gives the layers of the characters that it blocks. By default that is all of them.
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// Says that its place is only a guess. It then stops a character from coming closer, and can be stood on, but
    /// never pushes or crushes one that it overlaps.
    pub fn guessed(self) -> Self {
        Self { is_guessed: true, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.capsule.checked().and(limits::vector("a bystander's velocity", self.velocity, limits::SPEED)).map(drop)
    }
}

impl<G: Game> From<&Character<G>> for Bystander {
    /// The character as it is now.
    fn from(character: &Character<G>) -> Self {
        Self {
            velocity: character.velocity(),
            id: character.runtime.id,
            layers: character.config().collision.layers,
            mask: mask_of(character),
            ..Self::new(character.capsule())
        }
    }
}

impl From<&Bystander> for Bystander {
    fn from(bystander: &Bystander) -> Self {
        *bystander
    }
}

/// The layers of the characters that this one blocks.
#[inline]
pub(super) fn mask_of<G: Game>(character: &Character<G>) -> Layers {
    let blocks = character.config().collision.characters && character.mode().traits().collides;
    if blocks { character.collision_mask() } else { Layers::NONE }
}
