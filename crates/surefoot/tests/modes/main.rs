//! Every mode, root motion, layered moves and the mode API.

mod api;
mod arena;
mod climbing;
mod dashing;
mod flying;
#[allow(dead_code)]
#[path = "../../examples/grapple.rs"]
mod grapple;
mod layered;
mod mantling;
mod on_foot;
mod outside;
mod prone;
mod replay;
mod root_motion;
mod sliding;
mod stage;
#[path = "../support/mod.rs"]
mod support;
mod swimming;
mod wall_running;

// What the built-in modes' files, compiled again in `outside`, find at `crate::`.
use surefoot::{
    BodyId, BodyView, Button, Capsule, Config, Hit, Motor, Timer, Volume, config, limits, math, models, modes,
};
