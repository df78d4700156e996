//! Where a character is about to go.

use super::{Character, State};
use crate::data::Input;
use crate::modes::Game;
use crate::world::{World, WorldAhead};
use crate::{Error, limits};

/// A forecast follows the moving bodies that start within this many metres of the character.
const REACH: f64 = 50.0;

impl<G: Game> Character<G> {
    /// The states that the character would go through if `input` were held, one for each `dt` seconds and without end.
    /// It is for motion matching and for aiming a jump, and changes nothing.
    ///
    /// The character must have played the world's newest tick. Bodies with a path follow it, and other moving bodies keep
    /// their velocity and spin; those more than 50 m away are left out, and so are other characters. The input's yaw,
    /// turn and root motion count once. A `dt` longer than the game's is cheaper and rougher.
    ///
    /// # Errors
    /// If `dt` is not from a microsecond to a second.
    #[doc(alias = "trajectory", alias = "predict", alias = "PredictProjectilePath")]
    pub fn forecast<'a>(
        &self,
        mut input: Input,
        world: &'a dyn World,
        dt: f64,
    ) -> Result<impl Iterator<Item = State<G>> + use<'a, G>, Error> {
        limits::number("the time step", dt, limits::LEAST_TIME_STEP, limits::TIME_STEP)?;
        let (mut copy, mut world) = (self.clone(), WorldAhead::new(world, self.capsule().bounds().padded(REACH), dt));
        Ok(std::iter::from_fn(move || {
            let tick = world.advance();
            copy.step(input, &world, tick).ok()?;
            input = input.repeated();
            Some(copy.state())
        }))
    }
}
