//! [Surefoot](surefoot) characters in a [Rapier](rapier3d) world.
//!
//! Each tick:
//! 1. [`RapierWorld::apply_impulses`] hands each character's last pushes and weight to dynamic bodies.
//! 2. Step the physics.
//! 3. [`RapierWorld::advance`] reads where the colliders are now.
//! 4. Step the characters against the [`RapierWorld`].
//! 5. [`Proxy::follow`] shows them to other bodies and to ray casts.
//!
//! The `raft` example is a whole program.

mod collider;
mod convert;
mod error;
mod loads;
mod proxy;
mod shapes;
mod skins;
mod solid;
mod watch;
mod world;

pub use error::Error;
pub use proxy::Proxy;
pub use rapier3d;
pub use world::RapierWorld;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rapier.md")]
struct Guide;
