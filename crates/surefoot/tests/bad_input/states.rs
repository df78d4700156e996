//! States from damaged and random bytes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::Value;
use surefoot::{BuiltinWorld, Character, Error, Input, State, Tick, World};

use crate::arena::*;
use crate::support::*;
use crate::*;

/// A state from play, with the world as it was then and at the next few ticks.
pub struct Moment {
    pub hero: Character,
    pub world: BuiltinWorld,
    pub tick: Tick,
    pub input: Input,
}

/// One moment in each mode, and another with a layered move running where play came to one.
pub fn moments() -> Vec<Moment> {
    let found = RefCell::new(BTreeMap::new());
    let play = |beats: Vec<Beat>| {
        let mut world = ship();
        let mut hero = Character::spawn(every_mode(), [0.0, 0.1, 0.0], &world).unwrap();
        perform(&mut hero, &mut world, &beats, 60.0, |hero, input, world, tick| {
            hero.step(input, world, tick).unwrap();
            found.borrow_mut().entry((hero.mode_name(), hero.moves().count() > 0)).or_insert_with(|| {
                let mut world = ship();
                (tick.number()..tick.number() + 4).for_each(|number| world.advance(tick.numbered(number)).unwrap());
                Moment { hero: hero.clone(), world, tick, input }
            });
        });
        Ok(())
    };
    runner(20).run(&beats(60), play).unwrap();
    let found = found.into_inner();
    assert!(BUILTIN_MODES.iter().all(|&mode| found.contains_key(&(mode, false))), "{:?}", found.keys());
    found.into_values().collect()
}

impl Moment {
    /// Says whether it was accepted, in which case it must play on.
    fn try_state(&self, state: Result<State, impl ToString>) -> bool {
        let Ok(state) = state else { return false };
        let mut hero = self.hero.clone();
        hero.set_state(state);
        for number in self.tick.number() + 1..=self.world.now().number() {
            hero.step(self.input, &self.world, self.tick.numbered(number)).unwrap();
            assert_sound(&hero);
        }
        true
    }
}

#[test]
fn a_state_with_any_byte_changed_is_refused_or_plays_on() {
    let (mut accepted, mut refused) = (0, 0);
    for moment in moments() {
        let bytes = moment.hero.state().to_bytes();
        for (place, flip) in (0..bytes.len()).flat_map(|place| [0x01, 0x08, 0x40, 0x80, 0xff].map(|flip| (place, flip)))
        {
            let mut changed = bytes.clone();
            changed[place] ^= flip;
            *if moment.try_state(State::from_bytes(&changed)) { &mut accepted } else { &mut refused } += 1;
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} were accepted and {refused} refused");
}

#[test]
fn a_state_with_a_number_that_is_not_finite_anywhere_is_refused_or_plays_on() {
    for moment in moments() {
        let bytes = moment.hero.state().to_bytes();
        let patterns =
            NOT_FINITE.into_iter().flat_map(|bad| [bad.to_le_bytes().to_vec(), (bad as f32).to_le_bytes().to_vec()]);
        for pattern in patterns {
            for place in 0..=bytes.len() - pattern.len() {
                let mut changed = bytes.clone();
                changed[place..place + pattern.len()].copy_from_slice(&pattern);
                moment.try_state(State::from_bytes(&changed));
            }
        }
    }
}

fn paths_of_numbers(value: &Value, path: &str, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(path.into()),
        Value::Array(items) => {
            (0..).zip(items).for_each(|(key, item)| paths_of_numbers(item, &format!("{path}/{key}"), found))
        }
        Value::Object(items) => {
            items.iter().for_each(|(key, item)| paths_of_numbers(item, &format!("{path}/{key}"), found))
        }
        _ => {}
    }
}

/// The JSON pointer of every number in a value.
pub fn numbers_in(value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    paths_of_numbers(value, "", &mut found);
    found
}

#[test]
fn a_state_with_any_number_made_extreme_is_refused_or_plays_on() {
    for moment in moments() {
        let json = serde_json::to_value(moment.hero.state()).unwrap();
        for path in numbers_in(&json) {
            for number in [0.0, -1.0, 1e-300, 999.0, -1e5, 9.99e8, 1e38, f64::MAX, f64::MIN] {
                let mut changed = json.clone();
                *changed.pointer_mut(&path).unwrap() = number.into();
                moment.try_state(serde_json::from_value(changed));
            }
        }
    }
}

#[test]
fn random_bytes_alone_or_spliced_into_a_state_are_refused_or_play_on() {
    let moments = moments();
    let cases = (0..moments.len(), prop::collection::vec(any::<u8>(), 0..40), any::<prop::sample::Index>());
    let splice = |(moment, noise, place): (usize, Vec<u8>, prop::sample::Index)| {
        assert!(State::<surefoot::modes::Standard>::from_bytes(&noise).is_err());
        let mut bytes = moments[moment].hero.state().to_bytes();
        let place = place.index(bytes.len());
        bytes[place..].iter_mut().zip(noise).for_each(|(byte, noise)| *byte = noise);
        moments[moment].try_state(State::from_bytes(&bytes));
        Ok(())
    };
    runner(5000).run(&cases, splice).unwrap();
}

#[test]
fn a_short_long_or_later_state_is_refused_with_its_cause() {
    let bytes = Sim::new([floor()], plain(), [0.0; 3]).hero.state().to_bytes();
    let cause = |bytes: &[u8]| match State::<surefoot::modes::Standard>::from_bytes(bytes) {
        Err(Error::BadState(cause)) => cause,
        other => panic!("{other:?}"),
    };
    assert!((0..bytes.len()).all(|length| cause(&bytes[..length]).contains("cut short")));
    assert!(cause(&[&bytes[..], &[0; 3]].concat()).contains("3 bytes follow"));
    assert!(cause(&[&[99], &bytes[1..]].concat()).contains("format 99"));
}
