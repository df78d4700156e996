//! A server and its clients over simulated links, and over loopback.

mod bad_links;
mod bad_packets;
mod bodies;
mod budget;
mod changes;
mod crew;
mod guesses;
mod joining;
mod messages;
mod neighbours;
mod own_mode;
mod own_rules;
mod prediction;
mod remotes;
mod rig;
mod shapes;
mod ships;
mod showing;
mod trust;
#[cfg(feature = "renet")]
mod udp;
