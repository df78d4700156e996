//! The plugin in headless apps.

mod agreement;
mod characters;
mod colliders;
mod dynamics;
#[cfg(feature = "net")]
mod online;
mod own_mode;
mod platforms;
mod rig;
mod rollback;
mod soak;
