//! The built-in modes use only what users can: their files compile here, outside the crate, and do the same.

#[path = "../../src/modes/builtin/climbing.rs"]
mod climbing;
#[path = "../../src/modes/builtin/dashing.rs"]
mod dashing;
#[path = "../../src/modes/builtin/falling.rs"]
mod falling;
#[path = "../../src/modes/builtin/flying.rs"]
mod flying;
#[path = "../../src/modes/builtin/grip.rs"]
mod grip;
#[path = "../../src/modes/builtin/hanging.rs"]
mod hanging;
#[path = "../../src/modes/builtin/ladder.rs"]
mod ladder;
#[path = "../../src/modes/builtin/ledge.rs"]
mod ledge;
#[path = "../../src/modes/builtin/mantling.rs"]
mod mantling;
#[path = "../../src/modes/builtin/prone.rs"]
mod prone;
#[path = "../../src/modes/builtin/route.rs"]
mod route;
#[path = "../../src/modes/builtin/sliding.rs"]
mod sliding;
#[path = "../../src/modes/builtin/swimming.rs"]
mod swimming;
#[path = "../../src/modes/builtin/walking.rs"]
mod walking;
#[path = "../../src/modes/builtin/wall.rs"]
mod wall;
#[path = "../../src/modes/builtin/wall_running.rs"]
mod wall_running;
#[path = "../../src/modes/builtin/wall_sliding.rs"]
mod wall_sliding;

use surefoot::Character;
use surefoot::modes::{Game, Or};

use crate::arena::*;

struct Copied;

type Traversal = Or<Or<flying::Flying, climbing::Climbing>, Or<mantling::Mantling, swimming::Swimming>>;
type Walls = Or<hanging::Hanging, Or<wall_running::WallRunning, wall_sliding::WallSliding>>;
type Bursts = Or<Or<dashing::Dashing, Walls>, Or<prone::Prone, sliding::Sliding>>;

impl Game for Copied {
    type Mode = Or<Or<Traversal, Bursts>, Or<walking::Walking, falling::Falling>>;
    type Data = ();
    type Config = ();
}

fn play<G: Game<Config = ()>>(beats: &[Beat]) -> Vec<(surefoot::CoreState, &'static str)> {
    let (mut world, mut states) = (ship(), Vec::new());
    let mut config = every_mode();
    (config.hang.enabled, config.wall_slide.enabled) = (true, true);
    let mut hero = Character::<G>::spawn_game(config, (), [0.0, 0.1, 0.0], &world).unwrap();
    perform(&mut hero, &mut world, beats, 60.0, |hero, input, world, tick| {
        hero.step(input, world, tick).unwrap();
        states.push((**hero, hero.mode_name()));
    });
    states
}

#[test]
fn copies_of_the_built_in_modes_play_the_same() {
    let compare = |beats: Vec<Beat>| {
        assert!(play::<Copied>(&beats) == play::<surefoot::modes::Standard>(&beats));
        Ok(())
    };
    runner(10).run(&beats(60), compare).unwrap();
}
