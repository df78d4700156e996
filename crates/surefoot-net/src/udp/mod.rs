//! A UDP transport: the netcode protocol, from `renetcode`, with encryption and connect tokens.
//! Each packet is one datagram, since the core repeats and acknowledges what matters itself.
//!
//! Each frame, call `receive` before stepping and `send` after. This module reads the system's clocks, and is the
//! only one that does.

mod client;
mod connections;
mod server;
mod socket;
mod token;

use std::net::SocketAddr;
use std::time::{Duration, SystemTime};

pub use self::client::UdpClient;
pub use self::server::{Access, UdpServer};
pub use self::token::{Key, Token};
use crate::Error;

/// The same in every version, so that a client of another one gets far enough to be told why it cannot join.
const PROTOCOL: u64 = u64::from_le_bytes(*b"surefoot");

/// Tokens expire by the calendar.
fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn socket_error(action: &str, address: SocketAddr) -> impl Fn(std::io::Error) -> Error + Copy {
    move |cause| Error::Socket { action: format!("cannot {action} {address}"), cause }
}
