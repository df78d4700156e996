use std::fmt;
use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use renet::RenetServer;
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::token::check_reachable;
use super::{CHANNEL, Key, PROTOCOL, calendar_time, connection_config, socket_error};
use crate::error::invalid;
use crate::{ClientId, Error, NetGame, Server};

/// As many as netcode allows. The server's own limit is the one that tells a client why.
const MOST_CONNECTIONS: usize = 1024;
/// A connection that has no place on the server is closed after this many seconds.
const LOITER_SECONDS: f64 = 3.0;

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
    renet: RenetServer,
    transport: NetcodeServerTransport,
    address: SocketAddr,
    updated: Instant,
    /// Connections that the server does not know, and since when.
    loitering: Vec<(u64, Instant)>,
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
        let socket = UdpSocket::bind(address).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;
        let (authentication, public) = match access {
            Access::Tokens { key, public } => (ServerAuthentication::Secure { private_key: key.0 }, public),
            Access::Local | Access::Insecure => (ServerAuthentication::Unsecure, None),
        };
        let config = ServerConfig {
            current_time: calendar_time(),
            max_clients: MOST_CONNECTIONS,
            protocol_id: PROTOCOL,
            public_addresses: vec![public.unwrap_or(address)],
            authentication,
        };
        let transport = NetcodeServerTransport::new(config, socket).map_err(failed)?;
        let renet = RenetServer::new(connection_config());
        Ok(Self { renet, transport, address, updated: Instant::now(), loitering: Vec::new() })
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
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.updated, now);
        self.renet.update(elapsed);
        let result = self.transport.update(elapsed, &mut self.renet);
        while let Some(event) = self.renet.get_event() {
            if let renet::ServerEvent::ClientDisconnected { client_id, .. } = event {
                server.lose(ClientId(client_id));
            }
        }
        let loitering = std::mem::take(&mut self.loitering);
        for client in self.renet.clients_id() {
            while let Some(packet) = self.renet.receive_message(client, CHANNEL) {
                server.receive(ClientId(client), &packet);
            }
            if server.peer_stats(ClientId(client)).is_none() {
                let since = loitering.iter().find(|&&(id, _)| id == client).map_or(now, |&(_, since)| since);
                match (now - since).as_secs_f64() > LOITER_SECONDS {
                    true => self.renet.disconnect(client),
                    false => self.loitering.push((client, since)),
                }
            }
        }
        result.map_err(|cause| socket_error("receive on", self.address)(std::io::Error::other(cause)))
    }

    /// Sends the packets that the server has ready.
    pub fn send<G: NetGame>(&mut self, server: &mut Server<G>) {
        while let Some((client, packet)) = server.poll_packet() {
            if self.renet.is_connected(client.0) {
                self.renet.send_message(client.0, CHANNEL, packet);
            }
        }
        self.transport.send_packets(&mut self.renet);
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
