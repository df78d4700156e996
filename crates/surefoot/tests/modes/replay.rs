//! Random play through every mode, the grapple included, on moving platforms.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use surefoot::config::{CharacterShape, LedgeGuard, SlideTrigger};
use surefoot::{Character, Filter, Queries, State};

use crate::arena::*;
use crate::grapple::Climber;

#[test]
fn a_state_restored_at_every_tick_gives_the_same_bits_and_nothing_overlaps() {
    let ticks_in = RefCell::new(BTreeMap::<_, u32>::new());
    let shapes = prop::sample::select(&[CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box]);
    let cases = (beats(60), prop::sample::select(&[30.0, 60.0, 240.0]), any::<[bool; 4]>(), shapes);
    let play = |(beats, rate, options, shape): (Vec<Beat>, f64, [bool; 4], _)| {
        let (mut config, mut world) = (every_mode(), ship());
        config.shape = shape;
        (config.crouch_toggle, config.crouch_in_air, config.platform.follow_up) = (options[0], options[1], options[2]);
        config.slide.trigger = if options[3] && options[0] { SlideTrigger::SecondCrouch } else { SlideTrigger::Button };
        (config.hang.enabled, config.wall_slide.enabled) = (options[3], !options[0]);
        config.walk.ledge_guard = if options[1] { LedgeGuard::Crouched } else { LedgeGuard::Never };
        let unused = Character::<Climber>::spawn_game(config, 15.0, [0.0, 0.1, 0.0], &world).unwrap();
        perform(&mut unused.clone(), &mut world, &beats, rate, |hero, input, world, tick| {
            let mut fresh = unused.clone();
            fresh.set_state(State::from_bytes(&hero.state().to_bytes()).unwrap());
            assert_eq!(fresh.step(input, world, tick), hero.step(input, world, tick));
            assert!(fresh.state().to_bytes() == hero.state().to_bytes(), "{fresh:?} is not {hero:?}");
            for overlap in world.overlaps(hero.capsule(), Filter::default(), tick).unwrap() {
                assert!(
                    overlap.depth <= 0.001,
                    "{overlap:?} at {tick:?} after {:?}: {hero:?}",
                    hero.outcome().events()
                );
            }
            *ticks_in.borrow_mut().entry(hero.mode_name()).or_default() += 1;
        });
        Ok(())
    };
    runner(100).run(&cases, play).unwrap();

    let ticks_in = ticks_in.into_inner();
    println!("{ticks_in:?}");
    for mode in BUILTIN_MODES.into_iter().chain(["swinging", "wall-sliding"]) {
        assert!(ticks_in.get(mode) >= Some(&100), "too little was played in {mode}: {ticks_in:?}");
    }
}

#[test]
fn the_state_with_every_built_in_mode_is_at_most_640_bytes() {
    assert!(size_of::<State>() <= 640);
}
