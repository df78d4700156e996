//! Saved states. One that is read must be written and read again unchanged, and so must those that follow from it.
#![no_main]

use surefoot::{State, Tick};
use surefoot_fuzz::{PLAYER, RATE, input, level, spawn};

libfuzzer_sys::fuzz_target!(init: surefoot_fuzz::write_seeds().unwrap(), |data: &[u8]| {
    let Ok(state) = <State>::from_bytes(data) else { return };
    let mut world = level();
    let mut character = spawn(PLAYER, &world);
    character.set_state(state);
    for tick in (1..=4).map(|number| Tick::at_rate(number, RATE.into())) {
        assert_eq!(<State>::from_bytes(&character.state().to_bytes()).unwrap(), character.state());
        world.advance(tick).unwrap();
        if character.step(input(tick.number() + 2), &world, tick).is_err() {
            return;
        }
    }
});
