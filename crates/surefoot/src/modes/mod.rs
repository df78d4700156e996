//! Movement modes: the built-in ones, and the traits for writing more.
//!
//! A mode is a small `Copy` type with a [`step`](Mode::step) function. Its fields are part of the character's
//! [`State`](crate::State), so it is saved, compared, serialised and predicted with no further code. A [`Game`] names
//! the modes, the data and the config that its characters have.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use surefoot::modes::{Builtin, Context, Game, Mode, Next, Or, Traits};
//! use surefoot::{BuiltinWorld, Button, Character, Config, Input, Tick};
//!
//! const HOVER: Button = Button::custom::<0>();
//!
//! #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
//! struct Hovering;
//!
//! impl<G: Game> Mode<G> for Hovering {
//!     fn name(&self) -> &'static str {
//!         "hovering"
//!     }
//!
//!     fn traits(&self) -> Traits {
//!         Traits::AIRBORNE
//!     }
//!
//!     fn entry(context: &mut Context<G>) -> Option<Self> {
//!         context.is_pressed(HOVER).then_some(Self)
//!     }
//!
//!     fn step(&mut self, context: &mut Context<G>, dt: f64) -> Next<G> {
//!         if !context.input.is_held(HOVER) {
//!             return Next::leave(dt);
//!         }
//!         let velocity = context.wish() * 2.0;
//!         context.motor.set_velocity(velocity);
//!         context.motor.slide_along(velocity * dt);
//!         Next::stay()
//!     }
//! }
//!
//! struct MyGame;
//!
//! impl Game for MyGame {
//!     type Mode = Or<Hovering, Builtin>;
//!     type Data = ();
//!     type Config = ();
//! }
//!
//! let mut world = BuiltinWorld::new();
//! let mut hero = Character::<MyGame>::spawn_game(Config::default(), (), [0.0, 5.0, 0.0], &world)?;
//! let tick = Tick::at_rate(1, 60.0);
//! world.advance(tick)?;
//! hero.step(Input::default().holding(HOVER, true), &world, tick)?;
//! assert_eq!((hero.mode_name(), hero.position().y), ("hovering", 5.0));
//! # Ok::<(), surefoot::Error>(())
//! ```

mod builtin;
mod context;
mod mode;
mod sets;
mod traits;

pub use builtin::{
    Builtin, Climbing, Dashing, Falling, Flying, Hanging, Mantling, Prone, Sliding, Standard, Swimming, Walking,
    WallRunning, WallSliding,
};
pub(crate) use mode::Handover;
pub use mode::{Context, Game, Mode, Next, Plain};
pub use sets::Or;
pub use traits::{Role, Stance, Traits};
