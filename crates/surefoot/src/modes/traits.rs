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
    /// Crouched while the button is held, even where crouch toggles, and otherwise standing.
    CrouchedWhileHeld,
}

/// The part that a mode plays, by which other modes decide whether they may follow it.
///
/// Give a fall or a hang of your own [`Role::Fall`], and it leads into the dash, the mantle and the wall run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// On foot. It leads into the dash, and into the mantle on a press of jump.
    Walk,
    /// In the air. It leads into the dash, the hang, the wall run and slide, and the mantle while jump is held.
    Fall,
    /// A slide. It leads into the dash, and lying down from it is a dive.
    Slide,
    /// Lying down. No slide starts from it.
    Prone,
    /// On a wall. It leads into the dash.
    WallRun,
    /// In water. It leads into the mantle, onto a bank.
    Swim,
    /// On a ladder. It leads into the mantle, onto a landing.
    Climb,
    /// Hanging from a ledge. It leads into the mantle, onto that ledge.
    Hang,
    /// Sliding down a wall. It leads into the dash, the hang, and the mantle on a press of jump.
    WallSlide,
}

impl Role {
    /// A mode that states no role, and has a built-in mode's name, has that mode's role.
    pub(super) fn of_name(name: &str) -> Option<Self> {
        match name {
            "walking" => Some(Self::Walk),
            "falling" => Some(Self::Fall),
            "sliding" => Some(Self::Slide),
            "prone" => Some(Self::Prone),
            "wall-running" => Some(Self::WallRun),
            "swimming" => Some(Self::Swim),
            "climbing" => Some(Self::Climb),
            _ => None,
        }
    }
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
    pub(crate) role: Option<Role>,
}

impl Traits {
    /// It keeps to the ground, which is its base, and may crouch. It ends when there is no ground within 2 cm.
    pub const GROUNDED: Self = Self {
        is_grounded: true,
        stance: Stance::Free,
        is_interruptible: true,
        has_gravity: true,
        collides: true,
        role: None,
    };
    /// It has no ground. It may stay crouched, but starts a crouch only with `crouch_in_air`.
    pub const AIRBORNE: Self = Self { is_grounded: false, ..Self::GROUNDED };

    /// Says which capsule it uses.
    pub const fn with_stance(self, stance: Stance) -> Self {
        Self { stance, ..self }
    }

    /// Says what part it plays for other modes. With none, no dash, mantle or wall run starts from it.
    pub const fn with_role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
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

    /// False for a mode that is [without collision](Self::without_collision).
    pub const fn collides(&self) -> bool {
        self.collides
    }
}
