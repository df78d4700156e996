//! NaN, infinity, nonsense and damaged states are refused or ignored, and leave a character usable.

#[path = "../modes/arena.rs"]
mod arena;
mod calls;
mod configs;
mod fixtures;
mod motor;
mod shapes;
mod states;
mod steps;
#[path = "../support/mod.rs"]
mod support;
mod world;

use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{Character, State};

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
/// Those, and finite numbers past every limit.
const BAD: [f64; 5] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e200];

/// Each number on each axis.
fn vectors(numbers: impl IntoIterator<Item = f64>) -> impl Iterator<Item = DVec3> {
    numbers
        .into_iter()
        .flat_map(|bad| [DVec3::new(bad, 0.0, 1.0), DVec3::new(1.0, bad, 0.0), DVec3::new(0.0, 1.0, bad)])
}

/// Its state can be saved and read back, and all that it reports is a number.
#[track_caller]
fn assert_sound<G: Game>(hero: &Character<G>) {
    if let Err(error) = State::<G>::from_bytes(&hero.state().to_bytes()) {
        panic!("{error}: {hero:?}");
    }
    let outcome = hero.outcome();
    let vectors = [hero.velocity(), hero.body_up(), hero.body_forward(), outcome.interpolate(0.5).position];
    // Only a NaN differs from itself.
    assert!(vectors.iter().all(|vector| vector.is_finite()) && outcome.eq(outcome), "{outcome:?} of {hero:?}");
}
