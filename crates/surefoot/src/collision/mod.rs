//! What a character's shape touches: sweeps and overlaps over a cache of nearby geometry. Nothing here moves it.
//!
//! [`CollisionQuery`] is the way in. It fills the [`Cache`] from the world, culls it, and returns [`ContactPoint`]s.

mod cache;
mod contact;
mod cull;
mod filter;
mod movers;
mod patch;
mod query;
mod scratch;
mod standpoint;
mod swath;

pub(crate) use self::cache::{Cache, Rest, SeparatingPlane};
pub(crate) use self::contact::{ContactPoint, Source};
pub(crate) use self::cull::Primitive;
pub(crate) use self::filter::{BodyFilter, QueryMask};
pub(crate) use self::query::{CollisionQuery, Swept};
pub(crate) use self::standpoint::Standpoint;
pub(crate) use self::swath::Outlook;
