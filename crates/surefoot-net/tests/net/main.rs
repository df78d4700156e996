//! A server and its clients over simulated links, and over loopback.

mod bad_packets;
mod changes;
mod joining;
mod own_mode;
mod prediction;
mod remotes;
mod rig;
mod ships;
#[cfg(feature = "renet")]
mod udp;
