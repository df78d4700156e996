//! Several modes as one.

use serde::{Deserialize, Serialize};

use super::{Context, Game, Mode, Next, Traits};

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
pub(super) use set_of_modes;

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
