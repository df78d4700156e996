//! Countdowns that outlive a mode.

use crate::tolerances::TIMER_SLACK;

/// How many timers there are besides the eight of format 1.
pub(super) const ADDED_TIMERS: usize = 3;

/// A countdown that the built-in modes share. A game keeps its own in its [data](crate::modes::Game::Data).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timer {
    /// A jump still works, though the ground is gone.
    Coyote,
    /// A press of jump waits for the ground.
    JumpBuffer,
    /// A slide gets no impulse.
    SlideCooldown,
    /// The first press of crouch was made at sliding speed.
    SlideWindow,
    /// No dash starts.
    DashCooldown,
    /// A press of dash waits for the cooldown.
    DashWaiting,
    /// Crouch has not been held long enough to lie down.
    CrouchHold,
    /// No wall or ladder is grabbed, since one was just let go.
    Regrab,
    /// A slide that left the ground goes on at the landing.
    SlideResume,
    /// One-way bodies are fallen through.
    DropThrough,
    /// Water does not catch a jump from its surface.
    Leap,
}

/// The countdowns of one character. They run down at the start of each tick.
///
/// A [`State`](crate::State) stores them all. Serialised alone, they hold those up to [`Timer::Regrab`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timers(pub(super) [f32; 8 + ADDED_TIMERS]);

impl Timers {
    /// Sets a timer to this many seconds. NaN or a negative time stops it.
    pub fn set(&mut self, timer: Timer, seconds: f64) {
        self.0[timer as usize] = if seconds > 0.0 { seconds.min(1e9) as f32 } else { 0.0 };
    }

    /// The seconds that a timer has left.
    pub fn left(&self, timer: Timer) -> f64 {
        self.0[timer as usize].into()
    }

    /// Whether a timer has time left.
    #[inline]
    pub fn is_running(&self, timer: Timer) -> bool {
        self.0[timer as usize] > 0.0
    }

    #[inline]
    pub(crate) fn run_down(&mut self, dt: f64) {
        self.0 = self.0.map(|left| left - dt as f32).map(|left| if left > TIMER_SLACK as f32 { left } else { 0.0 });
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.iter().all(|left| (0.0..=1e9).contains(left))
    }
}
