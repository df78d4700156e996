//! What the parts of a crowd's tick tell each other about one character. None of it outlives the tick.

use glam::DVec3;

use crate::world::BodyId;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// The place of a rider that something above would stop, and the metres that it can still be lifted by.
    pub ceiling: Option<(u32, f64)>,
    /// The place of the character that it stands on.
    pub carrier: Option<u32>,
    /// That character's id after its own move, or anonymous for none.
    pub stands_on: BodyId,
    /// How far its base and moving bodies took it.
    pub carried: DVec3,
    /// The velocity that its input asked for.
    pub intent: DVec3,
    /// Whether it has been moved out of the room that its planes gave it. It is then the one to give way.
    pub has_strayed: bool,
    /// Whether it must be tested against its neighbours.
    pub may_overlap: bool,
    /// The last round in which it was in an island, from 1.
    pub round: u8,
    /// Its node in that island.
    pub node: u32,
    /// Where the walls that have stopped it are kept.
    pub walls: Option<u32>,
}

impl Member {
    pub const NEW: Self = Self {
        ceiling: None,
        carrier: None,
        stands_on: BodyId::ANONYMOUS,
        carried: DVec3::ZERO,
        intent: DVec3::ZERO,
        has_strayed: false,
        may_overlap: false,
        round: 0,
        node: 0,
        walls: None,
    };
}
