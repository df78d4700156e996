//! Every mode, root motion, layered moves and the mode API.

mod climbing;
mod dashing;
mod flying;
mod layered;
mod mantling;
mod on_foot;
mod prone;
mod root_motion;
mod sliding;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod swimming;
mod wall_running;
