//! How the rest of the tick treats a mode.

/// Which capsule a mode uses. A taller one is taken only when there is room.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stance {
    /// Crouched or standing, as the input says.
    Free,
    /// Standing: the mode may not crouch.
    Standing,
    /// Crouched.
    Crouched,
    /// This many metres tall, before the game's scale, and at least twice the radius.
    Height(f64),
}

/// What a mode says about itself. Start from [`GROUNDED`](Self::GROUNDED) or [`AIRBORNE`](Self::AIRBORNE).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Traits {
    pub(crate) is_grounded: bool,
    pub(crate) stance: Stance,
    pub(crate) is_interruptible: bool,
    pub(crate) has_gravity: bool,
    pub(crate) collides: bool,
}

impl Traits {
    /// It keeps to the ground, which is its base, and may crouch. It ends when there is no ground within 2 cm.
    pub const GROUNDED: Self =
        Self { is_grounded: true, stance: Stance::Free, is_interruptible: true, has_gravity: true, collides: true };
    /// It has no ground. It may stay crouched, but starts a crouch only with `crouch_in_air`.
    pub const AIRBORNE: Self = Self { is_grounded: false, ..Self::GROUNDED };

    /// Says which capsule it uses.
    pub const fn with_stance(self, stance: Stance) -> Self {
        Self { stance, ..self }
    }

    /// No other mode's entry rule is asked while it is active.
    pub const fn uninterruptible(self) -> Self {
        Self { is_interruptible: false, ..self }
    }

    /// Root motion does not make it fall.
    pub const fn without_gravity(self) -> Self {
        Self { has_gravity: false, ..self }
    }

    /// Nothing pushes, crushes or blocks it. It moves with [`Motor::pass_through`](crate::Motor::pass_through).
    pub const fn without_collision(self) -> Self {
        Self { collides: false, ..self }
    }
}
