//! A game's own modes lead into the built-in ones by their role.

use serde::{Deserialize, Serialize};
use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Role, Traits};
use surefoot::{Button, Character, Input, Spawn, Tick};

use crate::arena::every_mode;
use crate::support::*;

const ROLELESS: u8 = 0;
const WITH_ROLE: u8 = 1;
const NAMED_FALLING: u8 = 2;

/// It hangs in the air, and keeps its velocity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Hanging<const KIND: u8>;

impl<const KIND: u8> Game for Hanging<KIND> {
    type Mode = Or<Self, Builtin>;
    type Data = ();
    type Config = ();
}

impl<const KIND: u8> Mode<Self> for Hanging<KIND> {
    fn name(&self) -> &'static str {
        if KIND == NAMED_FALLING { "falling" } else { "own" }
    }

    fn traits(&self) -> Traits {
        if KIND == WITH_ROLE { Traits::AIRBORNE.with_role(Role::Fall) } else { Traits::AIRBORNE }
    }

    fn fallback(_: &mut Context<Self>) -> Option<Self> {
        Some(Self)
    }

    fn step(&mut self, _: &mut Context<Self>, _: f64) -> Next<Self> {
        Next::stay()
    }
}

/// The mode after a dash, a mantle and a wall run are each asked for, 1 m up and beside a 2.5 m wall.
fn followers<const KIND: u8>() -> [&'static str; 3] {
    let asks = [idle().holding(Button::DASH, true), idle().facing(-90.0).jumping(true), toward(90.0)];
    asks.map(|input: Input| {
        let mut world = world_of([floor(), cuboid([2.0, 2.5, 40.0], [1.35, 1.25, 0.0])]);
        let (spawn, tick) = (Spawn::at([0.0, 1.0, 0.0]).with_velocity([0.0, 0.0, 5.0]), Tick::at_rate(1, 60.0));
        let mut hero = Character::<Hanging<KIND>>::spawn_game(every_mode(), (), spawn, &world).unwrap();
        world.advance(tick).unwrap();
        hero.step(input, &world, tick).unwrap();
        hero.mode_name()
    })
}

#[test]
fn a_mode_in_the_role_of_a_fall_leads_into_dash_mantle_and_wall_run() {
    assert_eq!(followers::<WITH_ROLE>(), ["dashing", "mantling", "wall-running"]);
    assert_eq!(followers::<ROLELESS>(), ["own"; 3]);
}

#[test]
fn a_built_in_modes_name_gives_its_role() {
    assert_eq!(followers::<NAMED_FALLING>(), ["dashing", "mantling", "wall-running"]);
}
