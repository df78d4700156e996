//! The plugin in headless apps.

mod agreement;
mod characters;
mod colliders;
mod dynamics;
mod own_mode;
mod platforms;
mod rig;
mod rollback;
