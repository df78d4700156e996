//! A UDP transport: `renet` over `renet_netcode`, with encryption and connect tokens.
//!
//! Each frame, call `receive` before stepping and `send` after. This module reads the system's clocks, and is the
//! only one that does.

mod client;
mod server;
mod token;

use std::net::SocketAddr;
use std::time::{Duration, SystemTime};

use renet::{ChannelConfig, ConnectionConfig, SendType};

pub use self::client::UdpClient;
pub use self::server::{Access, UdpServer};
pub use self::token::{Key, Token};
use crate::Error;

/// The same in every version, so that a client of another one gets far enough to be told why it cannot join.
const PROTOCOL: u64 = u64::from_le_bytes(*b"surefoot");
const CHANNEL: u8 = 0;

/// One unreliable channel each way, since the core repeats what matters itself.
fn connection_config() -> ConnectionConfig {
    let channel = |max_memory_usage_bytes| {
        vec![ChannelConfig { channel_id: CHANNEL, max_memory_usage_bytes, send_type: SendType::Unreliable }]
    };
    ConnectionConfig {
        available_bytes_per_tick: 1 << 18,
        server_channels_config: channel(1 << 18),
        client_channels_config: channel(1 << 15),
    }
}

/// Tokens expire by the calendar.
fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn socket_error(action: &str, address: SocketAddr) -> impl Fn(std::io::Error) -> Error + Copy {
    move |cause| Error::Socket { action: format!("cannot {action} {address}"), cause }
}
