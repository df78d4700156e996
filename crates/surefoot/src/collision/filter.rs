//! What a query meets: which bodies a character collides with, and which kinds of obstacle one query asks for.

use crate::config::Collision;
use crate::world::{BodyId, BodyView, Layers};

/// The bodies that a character collides with: those on its layers, but not its own.
#[derive(Clone, Copy)]
pub(crate) struct BodyFilter<'a> {
    pub collision: &'a Collision,
    /// It counts in place of the one in `collision`.
    pub mask: Layers,
    pub id: BodyId,
}

impl BodyFilter<'_> {
    #[inline]
    pub fn accepts(&self, view: &BodyView<'_>) -> bool {
        let body = view.body;
        self.mask.intersects(body.layers())
            && self.collision.layers.intersects(body.blocks())
            && view.id != self.id
            && body.owner() != Some(self.id)
    }
}

/// The kinds of obstacle that one query meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QueryMask {
    pub(super) fixed: bool,
    pub(super) moving: bool,
    pub(super) characters: bool,
    /// Whether a sweep meets what the shape already overlaps.
    pub(super) overlapped: bool,
}

impl QueryMask {
    pub const ALL: Self = Self { fixed: true, moving: true, characters: true, overlapped: true };
    /// Everything but other characters.
    pub const BODIES: Self = Self { characters: false, ..Self::ALL };
    pub const FIXED: Self = Self { moving: false, ..Self::BODIES };
    pub const MOVING: Self = Self { fixed: false, ..Self::BODIES };
    /// Fixed bodies that the shape does not overlap yet, for a move out of overlap.
    pub const FIXED_AHEAD: Self = Self { overlapped: false, ..Self::FIXED };
}
