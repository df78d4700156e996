use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use renet::RenetClient;
use renet_netcode::{ClientAuthentication, NetcodeClientTransport, NetcodeTransportError, generate_random_bytes};

use super::token::check_reachable;
use super::{CHANNEL, PROTOCOL, Token, calendar_time, connection_config, socket_error};
use crate::error::invalid;
use crate::{Client, Conditions, Error, Link, NetGame, Status};

/// Carries a [`Client`]'s packets, and keeps its time.
pub struct UdpClient {
    renet: RenetClient,
    transport: NetcodeClientTransport,
    address: SocketAddr,
    began: Instant,
    now: Duration,
    up: Link,
    down: Link,
}

impl UdpClient {
    /// Starts to connect to a server that asks for no token.
    ///
    /// # Errors
    /// If no socket can be opened, or the address is not one to send to.
    pub fn connect(address: SocketAddr) -> Result<Self, Error> {
        let client_id = u64::from_le_bytes(generate_random_bytes());
        let unsecure =
            ClientAuthentication::Unsecure { protocol_id: PROTOCOL, client_id, server_addr: address, user_data: None };
        Self::open(address, unsecure)
    }

    /// Starts to connect to the server that the token names.
    ///
    /// # Errors
    /// As for [`connect`](Self::connect).
    pub fn connect_with(token: Token) -> Result<Self, Error> {
        Self::open(token.address(), ClientAuthentication::Secure { connect_token: *token.token })
    }

    /// Adds lag, jitter and loss to the real ones, for trying a game on a bad link.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    /// Gives the client the packets that have arrived, and [updates](Client::update) it to the present. It never
    /// waits. A lost connection shows in the client's [status](Client::status).
    pub fn receive<G: NetGame>(&mut self, client: &mut Client<G>) {
        let now = self.began.elapsed();
        let elapsed = now - std::mem::replace(&mut self.now, now);
        self.renet.update(elapsed);
        // A socket's errors, such as a route that is down, may pass. If they do not, the client times out.
        let is_up =
            matches!(self.transport.update(elapsed, &mut self.renet), Ok(()) | Err(NetcodeTransportError::IO(_)));
        while let Some(packet) = self.renet.receive_message(CHANNEL) {
            self.down.send(packet.into(), now);
        }
        while let Some(packet) = self.down.receive(now) {
            client.receive(&packet, now);
        }
        if !is_up {
            client.lose();
        }
        client.update(now);
    }

    /// Sends the packets that the client has ready.
    pub fn send<G: NetGame>(&mut self, client: &mut Client<G>) {
        let has_ended = matches!(client.status(), Status::Ended(_));
        if !self.renet.is_connected() {
            return;
        }
        while let Some(packet) = client.poll_packet() {
            match has_ended {
                true => self.renet.send_message(CHANNEL, packet),
                false => self.up.send(packet, self.now),
            }
        }
        while let Some(packet) = self.up.receive(self.now) {
            self.renet.send_message(CHANNEL, packet);
        }
        // A packet that cannot be sent is a lost one.
        let _ = self.transport.send_packets(&mut self.renet);
    }

    /// [Leaves](Client::leave) the server, and says so to it.
    pub fn close<G: NetGame>(mut self, client: &mut Client<G>) {
        client.leave();
        // The server ends the connection. If this side did, the goodbye would be thrown away with it, unread.
        self.send(client);
    }

    fn open(address: SocketAddr, authentication: ClientAuthentication) -> Result<Self, Error> {
        check_reachable(address)?;
        let local: IpAddr = match address.ip() {
            IpAddr::V4(ip) => if ip.is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED }.into(),
            IpAddr::V6(ip) => if ip.is_loopback() { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED }.into(),
        };
        let socket = UdpSocket::bind((local, 0)).map_err(socket_error("open a socket to", address))?;
        let transport = NetcodeClientTransport::new(calendar_time(), authentication, socket)
            .map_err(|cause| invalid("the connection", format!("cannot be started: {cause}")))?;
        let [up, down] =
            [(); 2].map(|()| Link::new(Conditions::default(), u64::from_le_bytes(generate_random_bytes())));
        let renet = RenetClient::new(connection_config());
        Ok(Self { renet, transport, address, began: Instant::now(), now: Duration::ZERO, up, down })
    }
}

impl fmt::Debug for UdpClient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("UdpClient").field("address", &self.address).finish_non_exhaustive()
    }
}
