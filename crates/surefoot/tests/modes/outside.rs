//! The built-in modes use only what users can: their files compile here, outside the crate, and do the same.

#[path = "../../src/modes/climbing.rs"]
mod climbing;
#[path = "../../src/modes/dashing.rs"]
mod dashing;
#[path = "../../src/modes/falling.rs"]
mod falling;
#[path = "../../src/modes/flying.rs"]
mod flying;
#[path = "../../src/modes/mantling.rs"]
mod mantling;
#[path = "../../src/modes/prone.rs"]
mod prone;
#[path = "../../src/modes/sliding.rs"]
mod sliding;
#[path = "../../src/modes/swimming.rs"]
mod swimming;
#[path = "../../src/modes/walking.rs"]
mod walking;
#[path = "../../src/modes/wall_running.rs"]
mod wall_running;

use surefoot::Character;
use surefoot::modes::{Game, Or};

use crate::arena::*;

struct Copied;

type Traversal = Or<Or<flying::Flying, climbing::Climbing>, Or<mantling::Mantling, swimming::Swimming>>;
type Bursts = Or<Or<dashing::Dashing, wall_running::WallRunning>, Or<prone::Prone, sliding::Sliding>>;

impl Game for Copied {
    type Mode = Or<Or<Traversal, Bursts>, Or<walking::Walking, falling::Falling>>;
    type Data = ();
    type Config = ();
}

fn play<G: Game<Config = ()>>(beats: &[Beat]) -> Vec<(surefoot::CoreState, &'static str)> {
    let (mut world, mut states) = (ship(), Vec::new());
    let mut hero = Character::<G>::spawn_game(every_mode(), (), [0.0, 0.1, 0.0], &world).unwrap();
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
