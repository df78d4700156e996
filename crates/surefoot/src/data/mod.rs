//! The plain data of a character: its input, its state, and what a tick reports.

mod contact;
mod core_state;
mod event;
mod input;
mod latch;
mod layered_move;
mod outcome;
pub(crate) mod stored;
mod timers;
mod view;

pub use contact::{Contact, ContactKind};
pub(crate) use contact::{GroundContact, GroundKind};
pub use core_state::CoreState;
pub(crate) use core_state::{Base, BaseKind, WallJump};
pub use event::Event;
pub use input::{Button, Input, InputFrame};
pub use latch::InputLatch;
pub(crate) use layered_move::Course;
pub use layered_move::{Finish, LayeredMove};
pub use outcome::{BaseMotion, Impulse, Outcome, Placement};
pub use timers::{Timer, Timers};
pub use view::{Anchor, ViewSmoother};
