//! Several modes as one.

use serde::{Deserialize, Serialize};

use super::{
    Climbing, Context, Dashing, Falling, Flying, Game, Mantling, Mode, Next, Prone, Sliding, Swimming, Traits, Walking,
    WallRunning,
};

/// The game that adds nothing: the built-in modes, and no data or config of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standard;

impl Game for Standard {
    type Mode = Builtin;
    type Data = ();
    type Config = ();
}

/// Implements [`Mode`] for an enum of modes. Earlier variants are asked first.
macro_rules! set_of_modes {
    ($set:ty, [$($parameter:ident),*], $($variant:ident($kind:ty)),+) => {
        impl<G: Game, $($parameter: Mode<G>),*> Mode<G> for $set {
            #[inline]
            fn name(&self) -> &'static str {
                match self { $(Self::$variant(mode) => Mode::<G>::name(mode),)+ }
            }

            #[inline]
            fn traits(&self) -> Traits {
                match self { $(Self::$variant(mode) => Mode::<G>::traits(mode),)+ }
            }

            #[inline]
            fn entry(context: &mut Context<'_, G>) -> Option<Self> {
                None$(.or_else(|| {
                    <$kind>::entry(context).filter(|mode| Mode::<G>::name(mode) != context.mode_name()).map(Self::$variant)
                }))+
            }

            fn fallback(context: &mut Context<'_, G>) -> Option<Self> {
                None$(.or_else(|| <$kind>::fallback(context).map(Self::$variant)))+
            }

            fn enter(&mut self, context: &mut Context<'_, G>) {
                match self { $(Self::$variant(mode) => mode.enter(context),)+ }
            }

            #[inline]
            fn step(&mut self, context: &mut Context<'_, G>, dt: f64) -> Next<G> {
                match self { $(Self::$variant(mode) => mode.step(context, dt),)+ }
            }

            fn exit(&mut self, context: &mut Context<'_, G>) {
                match self { $(Self::$variant(mode) => mode.exit(context),)+ }
            }
        }
    };
}

/// One of two modes, or of two sets of modes. The first is asked first.
///
/// `Or<Grapple, Builtin>` adds a mode. `Or<MySlide, Or<Walking, Falling>>` replaces one and leaves out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Or<A, B> {
    /// The first is active.
    First(A),
    /// The second is active.
    Second(B),
}

set_of_modes!(Or<A, B>, [A, B], First(A), Second(B));

/// Every built-in mode. The traversal ones start only if the config enables them.
// Saved states hold a variant's position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Builtin {
    /// On foot.
    Walking(Walking),
    /// In the air.
    Falling(Falling),
    /// In the momentum slide.
    Sliding(Sliding),
    /// Lying down.
    Prone(Prone),
    /// In a dash.
    Dashing(Dashing),
    /// Pulling up onto a ledge.
    Mantling(Mantling),
    /// Running along a wall.
    WallRunning(WallRunning),
    /// On a ladder.
    Climbing(Climbing),
    /// In water.
    Swimming(Swimming),
    /// In free flight.
    Flying(Flying),
}

set_of_modes!(
    Builtin,
    [],
    Flying(Flying),
    Climbing(Climbing),
    Mantling(Mantling),
    Swimming(Swimming),
    Dashing(Dashing),
    WallRunning(WallRunning),
    Prone(Prone),
    Sliding(Sliding),
    Walking(Walking),
    Falling(Falling)
);
