//! The plain data of a character: config, input, state and what a tick reports.

pub mod config;
mod contact;
mod core_state;
mod event;
mod input;
mod latch;
mod layered;
mod outcome;
mod stored;
mod timers;
mod view;

pub use config::{Config, Preset};
pub use contact::{Contact, ContactKind};
pub(crate) use contact::{Footing, Support};
pub use core_state::CoreState;
pub(crate) use core_state::{Base, BaseKind};
pub use event::Event;
pub use input::{Button, Input, InputFrame};
pub use latch::InputLatch;
pub(crate) use layered::Course;
pub use layered::{Finish, LayeredMove};
pub use outcome::{BaseMotion, Impulse, Outcome, Placement};
pub(crate) use stored::StoredCore;
pub use timers::{Timer, Timers};
pub use view::{Anchor, ViewSmoother};
