//! Every mode, root motion, layered moves and the mode API.

mod api;
mod arena;
mod climbing;
mod dashing;
mod flying;
mod frames;
#[allow(dead_code)]
#[path = "../../examples/grapple.rs"]
mod grapple;
mod hanging;
mod layered;
mod mantling;
mod moves;
mod on_foot;
mod one_way;
mod outside;
mod presses;
mod prone;
mod rehearsing;
mod replay;
mod roles;
mod root_motion;
mod sliding;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod swimming;
#[allow(dead_code)]
#[path = "../../src/tolerances.rs"]
mod tolerances;
mod up_volumes;
mod wall_running;
mod wall_sliding;

// What the built-in modes' files, compiled again in `outside`, find at `crate::`.
use surefoot::{
    BodyId, BodyView, Button, Capsule, Config, Hit, Motor, Timer, Volume, config, limits, math, models, modes,
};
