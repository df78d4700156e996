//! Prediction and replication for [`surefoot`] characters.
//!
//! A [`Server`] steps every character and has the last word. A [`Client`] runs its own character ahead of the server,
//! and replays it when the two disagree. Neither has a socket or reads a clock: packets go in through `receive` and
//! come out of `poll_packet`. Packets may be lost, repeated and reordered, and none is longer than [`MAX_PACKET`].
//! The `renet` feature adds a ready transport, in the module `udp`.
//!
//! ```
//! use std::time::Duration;
//! use surefoot::{Body, BuiltinWorld, Character, Config, Input, Shape, Spawn, World};
//! use surefoot_net::{Client, ClientId, ClientSettings, Server, ServerEvent, ServerSettings, Terms};
//!
//! let mut world = BuiltinWorld::new();
//! world.insert(0, Body::new(Shape::cuboid([100.0, 1.0, 100.0])?).at([0.0, -0.5, 0.0]))?;
//! let mut client_world = world.clone();
//! let terms = Terms::new(60.0, &world, &Config::default())?;
//! let mut server: Server = Server::new(terms, ServerSettings::default(), 0)?;
//! let mut client: Client = Client::new(terms, ClientSettings::default())?;
//!
//! for frame in 0..120 {
//!     let now = Duration::from_secs(frame) / 60;
//!     while let Some((_, packet)) = server.poll_packet() {
//!         client.receive(&packet, now);
//!     }
//!     client.update(now);
//!     while let Some(tick) = client.next_tick() {
//!         client_world.advance(tick)?;
//!         client.step(Input::default().moving([1.0, 0.0, 0.0]), &mut client_world)?;
//!     }
//!     while let Some(packet) = client.poll_packet() {
//!         server.receive(ClientId(1), &packet);
//!     }
//!
//!     while let Some(event) = server.poll_event() {
//!         if let ServerEvent::Asked(id) = event {
//!             let spawn = Spawn::at([0.0; 3]).with_id(1000);
//!             server.admit(id, Character::spawn(Config::default(), spawn, &world)?)?;
//!         }
//!     }
//!     world.advance(server.next_tick())?;
//!     server.step(&world)?;
//! }
//! assert!(client.placement(&client_world).is_some_and(|drawn| drawn.position.x > 5.0));
//! assert_eq!(client.stats().corrections, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod client;
mod client_id;
mod error;
mod history;
mod link;
mod message;
mod notice;
mod put;
mod rules;
mod server;
mod stats;
mod terms;
mod timeline;
#[cfg(feature = "renet")]
pub mod udp;
mod wire;

pub use change::{BodyChange, Change};
pub use client::{Client, ClientEvent, ClientSettings, Remote, RemoteEvent, Status};
pub use client_id::ClientId;
pub use error::{Error, Reason};
pub use history::PoseHistory;
pub use link::{Conditions, Link};
pub use message::{Delivery, Message};
pub use rules::{Reaction, Rules};
pub use server::{Server, ServerEvent, ServerSettings, View};
pub use stats::{ClientStats, Dropped, PeerStats, ServerStats, Traffic};
pub use terms::{NetGame, Terms};
pub use wire::{MAX_PACKET, MAX_SHOWN, MAX_STATE, UDP_OVERHEAD};

#[cfg(all(doctest, feature = "renet"))]
#[doc = include_str!("../../../docs/networking.md")]
struct Networking;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/wire.md")]
struct WirePage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/timeline.md")]
struct TimelinePage;
