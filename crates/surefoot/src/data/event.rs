//! What a tick reports to the game.

use crate::world::BodyId;

/// Something that happened in a tick, for sound, animation and game rules.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It jumped, from the ground, the air, a wall or a ladder.
    Jumped,
    /// It reached the ground from the air.
    #[non_exhaustive]
    Landed {
        /// How fast it was closing on the ground along the up axis, in m/s.
        speed: f64,
    },
    /// It lost the ground, by a jump or otherwise.
    LeftGround,
    /// It took a step up or down.
    #[non_exhaustive]
    Stepped {
        /// From the old ground to the new, in metres. Negative is down.
        height: f64,
    },
    /// It went from standing to a lower capsule.
    Crouched,
    /// It stood up.
    Stood,
    /// Another mode took over.
    #[non_exhaustive]
    ModeChanged {
        /// The name of the mode that ended.
        from: &'static str,
        /// The name of the mode that began.
        to: &'static str,
    },
    /// Another body carries it, or none.
    #[non_exhaustive]
    BaseChanged {
        /// The base before.
        from: Option<BodyId>,
        /// The base now.
        to: Option<BodyId>,
    },
    /// A body or another character overlaps it, and there is no room to get out. It is reported on every tick that
    /// this lasts.
    #[non_exhaustive]
    Crushed {
        /// The pusher.
        body: BodyId,
        /// The overlap, in metres.
        depth: f64,
    },
    /// It entered a volume.
    #[non_exhaustive]
    Entered {
        /// The volume.
        body: BodyId,
    },
    /// It left a volume, or the volume was removed.
    #[non_exhaustive]
    Exited {
        /// The volume.
        body: BodyId,
    },
    /// A layered move ran to its end.
    #[non_exhaustive]
    MoveFinished {
        /// The move's [tag](crate::LayeredMove::with_tag).
        tag: u8,
    },
    /// The tick reached one of the [`limits`](crate::limits) and did less than was asked.
    CutShort,
    /// A game's mode [emitted](crate::Motor::emit) this code.
    Custom(u32),
}

impl Event {
    /// An [`Event::Landed`]. This and the next constructors are for tests and for events that come over a network.
    pub const fn landed(speed: f64) -> Self {
        Self::Landed { speed }
    }

    /// An [`Event::Stepped`].
    pub const fn stepped(height: f64) -> Self {
        Self::Stepped { height }
    }

    /// An [`Event::ModeChanged`].
    pub const fn mode_changed(from: &'static str, to: &'static str) -> Self {
        Self::ModeChanged { from, to }
    }

    /// An [`Event::BaseChanged`].
    pub const fn base_changed(from: Option<BodyId>, to: Option<BodyId>) -> Self {
        Self::BaseChanged { from, to }
    }

    /// An [`Event::Crushed`].
    pub const fn crushed(body: BodyId, depth: f64) -> Self {
        Self::Crushed { body, depth }
    }

    /// An [`Event::Entered`].
    pub const fn entered(body: BodyId) -> Self {
        Self::Entered { body }
    }

    /// An [`Event::Exited`].
    pub const fn exited(body: BodyId) -> Self {
        Self::Exited { body }
    }

    /// An [`Event::MoveFinished`].
    pub const fn move_finished(tag: u8) -> Self {
        Self::MoveFinished { tag }
    }

    /// Its name in traces, such as `"landed"`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Jumped => "jumped",
            Self::Landed { .. } => "landed",
            Self::LeftGround => "left-ground",
            Self::Stepped { .. } => "stepped",
            Self::Crouched => "crouched",
            Self::Stood => "stood",
            Self::ModeChanged { .. } => "mode-changed",
            Self::BaseChanged { .. } => "base-changed",
            Self::Crushed { .. } => "crushed",
            Self::Entered { .. } => "entered",
            Self::Exited { .. } => "exited",
            Self::MoveFinished { .. } => "move-finished",
            Self::CutShort => "cut-short",
            Self::Custom(_) => "custom",
        }
    }
}
