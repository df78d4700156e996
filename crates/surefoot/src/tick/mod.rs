//! One tick from start to end, for a character and for a crowd.

mod character;
mod controls;
mod crowd;
mod fence;
mod grid;
mod layers;
mod run;
mod spawn;
mod state;

pub use character::Character;
pub use crowd::Crowd;
pub use fence::Bystander;
pub use spawn::Spawn;
pub use state::State;
