//! Parry's collision shapes as [Surefoot](surefoot)'s, for `surefoot-rapier` and `bevy_surefoot`.
//!
//! Rapier and Avian use different versions of parry, whose types are distinct but read alike. One source file is
//! therefore compiled once for each version, behind a feature of the module's name. It also has the adapters' one
//! shared query, [`is_passing_through`].
#![cfg_attr(not(any(feature = "v0_27", feature = "v0_31")), allow(dead_code))]
#![allow(clippy::duplicate_mod, reason = "each copy names another version of parry")]

mod one_way;
mod rounded;
mod voxels;

pub use self::one_way::is_passing_through;

/// For parry 0.27.
#[cfg(feature = "v0_27")]
#[path = "."]
pub mod v0_27 {
    use parry3d_0_27 as parry;
    mod convert;
    pub use self::convert::{convert, convert_volume};
}

/// For parry 0.31.
#[cfg(feature = "v0_31")]
#[path = "."]
pub mod v0_31 {
    use parry3d as parry;
    mod convert;
    pub use self::convert::{convert, convert_volume};
}
