use std::fmt;
use std::net::SocketAddr;
use std::time::Instant;

use super::connections::{Arrival, Connections};
use super::socket::Socket;
use super::token::check_reachable;
use super::{Key, socket_error};
use crate::error::invalid;
use crate::{Error, NetGame, Server, Traffic};

/// The system counts about 1 kB for a small datagram, so this holds four ticks of 1,000 clients.
const BUFFER_BYTES: usize = 4 << 20;

/// Who may connect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Anyone on this machine. The address must be a loopback one.
    Local,
    /// Anyone who can reach the address. Packets can be read and forged by anyone on their way.
    Insecure,
    /// Those who hold a token made with this key.
    Tokens {
        /// The key that the tokens were made with.
        key: Key,
        /// The address in the tokens, if it is not the one listened on, as with `0.0.0.0` or behind a router.
        public: Option<SocketAddr>,
    },
}

/// Carries a [`Server`]'s packets.
pub struct UdpServer {
    socket: Socket,
    connections: Connections,
    address: SocketAddr,
    receive_buffer: usize,
}

impl UdpServer {
    /// Listens on `address`. With port 0 the system picks one.
    ///
    /// # Errors
    /// If the address cannot be bound, or does not suit `access`.
    pub fn bind(address: SocketAddr, access: Access) -> Result<Self, Error> {
        match &access {
            Access::Local if !address.ip().to_canonical().is_loopback() => {
                return Err(invalid("the address", format!("is {address}, which needs a key as it is not loopback")));
            }
            Access::Tokens { public: None, .. } if address.ip().is_unspecified() => {
                return Err(invalid("the public address", format!("is needed, since no token can name {address}")));
            }
            Access::Tokens { public: Some(public), .. } => check_reachable(*public)?,
            _ => {}
        }
        let failed = socket_error("listen on", address);
        let socket = Socket::bind(address).map_err(failed)?;
        let (address, receive_buffer) =
            (socket.address().map_err(failed)?, socket.grow_buffers(BUFFER_BYTES).map_err(failed)?);
        let connections = match access {
            Access::Tokens { key, public } => Connections::new(Some(key), public.unwrap_or(address)),
            Access::Local | Access::Insecure => Connections::new(None, address),
        };
        Ok(Self { socket, connections, address, receive_buffer })
    }

    /// The bytes that the system holds for it between calls to [`receive`](Self::receive). It asks for 4 MB, and each
    /// client needs about 2 kB. On Linux, `net.core.rmem_max` limits it.
    pub fn receive_buffer(&self) -> usize {
        self.receive_buffer
    }

    /// The datagrams that have crossed its socket, and their bytes with the headers of IP and UDP. The dropped ones are
    /// those that cannot be from a client.
    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Gives the server the packets that have arrived, and tells it of lost connections. It never waits.
    ///
    /// # Errors
    /// If the socket fails.
    pub fn receive<G: NetGame>(&mut self, server: &mut Server<G>) -> Result<(), Error> {
        let connections = &mut self.connections;
        connections.update(Instant::now(), server.settings().max_clients);
        let result = self.socket.drain(|socket, from, datagram| match connections.receive(socket, from, datagram) {
            Some(Arrival::Packet(client, packet)) => server.receive(client, packet),
            Some(Arrival::Left(client)) => server.lose(client),
            None => {}
        });
        let timeout = server.settings().timeout;
        for client in connections.tend(&mut self.socket, timeout, |client| server.peer_stats(client).is_some()) {
            server.lose(client);
        }
        result.map_err(socket_error("receive on", self.address))
    }

    /// Sends the packets that the server has ready.
    pub fn send<G: NetGame>(&mut self, server: &mut Server<G>) {
        while let Some((client, packet)) = server.poll_packet() {
            self.connections.send(&mut self.socket, client, &packet);
        }
    }

    /// [Closes](Server::close) the server and says so to every client.
    pub fn close<G: NetGame>(mut self, server: &mut Server<G>) {
        server.close();
        self.send(server);
    }
}

impl fmt::Debug for UdpServer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("UdpServer").field("address", &self.address).finish_non_exhaustive()
    }
}
