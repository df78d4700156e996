//! Format 2 of a stored state: all of format 1, and these fields after its core.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::BodyId;

#[derive(Serialize, Deserialize)]
pub(crate) enum FlatShape {
    Cylinder,
    Box,
}

/// What format 2 adds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Added {
    pub waiting: u32,
    /// Those after the four of format 1, if there are any.
    pub volumes: Option<[BodyId; 8]>,
    pub off_plane: f32,
    pub input_base: Option<BodyId>,
    /// The wall's normal, and the headroom.
    pub wall_jump: Option<(Vec3, f32)>,
    /// Those after the eight of format 1.
    pub timers: [f32; 3],
    /// `None` for a capsule.
    pub shape: Option<FlatShape>,
}
