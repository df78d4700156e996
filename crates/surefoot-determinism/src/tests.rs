//! What must change no bit of the run.

use std::sync::LazyLock;

use surefoot::{BuiltinWorld, Character, Crowd, State, Tick};

use crate::tour::{Conditions, play};

static PLAIN: LazyLock<u64> = LazyLock::new(|| play(&Conditions::default()).unwrap());

fn disturbed(disturb: fn(&mut Character, Tick)) -> u64 {
    play(&Conditions { disturb, ..Conditions::default() }).unwrap()
}

#[test]
fn a_cold_cache_and_a_state_that_was_saved_change_nothing() {
    let reborn = |character: &mut Character, _| {
        let mut fresh = Character::spawn(character.config().clone(), [0.0; 3], &BuiltinWorld::new()).unwrap();
        fresh.set_id(character.id());
        fresh.set_state(State::from_bytes(&character.state().to_bytes()).unwrap());
        *character = fresh;
    };
    assert_eq!(disturbed(reborn), *PLAIN);
}

#[test]
fn the_caches_padding_changes_nothing() {
    assert_eq!(disturbed(|character, _| character.set_cache_padding(0.0)), *PLAIN);
    assert_eq!(disturbed(|character, tick| character.set_cache_padding((tick.number() % 7) as f64)), *PLAIN);
}

#[test]
fn the_order_of_insertion_changes_nothing() {
    assert_eq!(play(&Conditions { body_order: 1, ..Conditions::default() }).unwrap(), *PLAIN);
}

#[test]
fn the_order_of_the_crowd_changes_nothing() {
    assert_eq!(play(&Conditions { crowd_order: 1, ..Conditions::default() }).unwrap(), *PLAIN);
}

#[test]
fn threads_change_nothing() {
    let crowd = || {
        let mut crowd = Crowd::new();
        crowd.set_parallel(true);
        crowd
    };
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| play(&Conditions { crowd, ..Conditions::default() })).unwrap(), *PLAIN);
    }
}

#[test]
fn the_hash_notices_a_nudge_of_a_nanometre_a_second() {
    let nudge = |character: &mut Character, tick: Tick| {
        if tick.number() == 1190 && character.id() == Some(1003.into()) {
            character.add_impulse([1e-9, 0.0, 0.0]).unwrap();
        }
    };
    assert_ne!(disturbed(nudge), *PLAIN);
}
