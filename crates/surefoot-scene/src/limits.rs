//! The most that a file may hold. Anything beyond is refused before memory is set aside for it.

use std::cell::Cell;

use crate::error::{Error, Result};

/// Bytes in a level file, and in all of a glTF file's buffers together with what they decode to.
pub const LEVEL_BYTES: u64 = 1 << 30;
/// Bytes in a scenario or config file.
pub const TEXT_BYTES: u64 = 16 << 20;
/// Names, numbers and punctuation marks in a scenario or config file. Each takes far more memory than its bytes.
pub const TOKENS: u64 = 4_000_000;
/// Triangles in a level, counting every instance, and in all of a scenario's bodies together.
pub const TRIANGLES: u64 = 10_000_000;
/// Vertices in a level, counting every instance.
pub const VERTICES: u64 = 3 * TRIANGLES;
/// Corners of one OBJ face.
pub const FACE_CORNERS: u64 = 4096;
/// Levels of nesting among glTF nodes.
pub const NODE_DEPTH: u64 = 256;
/// Placements of glTF meshes, by nodes or by GPU instancing.
pub const INSTANCES: u64 = 1_000_000;
/// Entries in each of a glTF file's lists: nodes, meshes, accessors and so on.
pub const LIST_ENTRIES: u64 = 1_000_000;
/// Keys in all of a glTF file's translation and rotation channels together.
pub const ANIMATION_KEYS: u64 = 4_000_000;
/// Patterns in one [`NodeFilter`](crate::NodeFilter), and bytes in each.
pub const PATTERNS: u64 = 256;
/// Bodies in a scenario, counting each moving node, solid collider and trigger of its levels.
pub const BODIES: u64 = 100_000;
/// Points of one hull.
pub const HULL_POINTS: u64 = 10_000;
/// Characters in a scenario.
pub const CHARACTERS: u64 = 20_000;
/// Ticks in a run.
pub const TICKS: u64 = 100_000_000;
/// The tick that a run starts from.
pub const START_TICK: u64 = 1 << 40;
/// Ticks in a run, multiplied by its characters.
pub const CHARACTER_TICKS: u64 = 2_000_000_000;
/// Metres from the origin, along any axis, of any point that a file gives.
pub const COORDINATE: f64 = surefoot::limits::COORDINATE;

/// Refuses a `count` of `things` that is over `limit`.
pub(crate) fn check(count: u64, limit: u64, things: &str) -> Result<()> {
    if count > limit {
        Err(Error::new(format!("too many {things}: {count}, and the limit is {limit}")))
    } else {
        Ok(())
    }
}

/// Whether `value` is a number, and no larger than [`COORDINATE`].
pub(crate) fn in_range(value: f64) -> bool {
    value.abs() <= COORDINATE
}

/// A running total that must stay within a limit.
pub(crate) struct Budget {
    spent: Cell<u64>,
    limit: u64,
    things: &'static str,
}

impl Budget {
    pub fn new(limit: u64, things: &'static str) -> Self {
        Self { spent: Cell::new(0), limit, things }
    }

    pub fn spend(&self, count: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(count));
        check(self.spent.get(), self.limit, self.things)
    }

    #[cfg(feature = "compression")]
    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent.get())
    }
}
