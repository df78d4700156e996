use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient, generate_random_bytes};

use super::socket::Socket;
use super::token::{check_reachable, open_token};
use super::{Token, socket_error};
use crate::error::invalid;
use crate::{Client, Conditions, Error, Link, NetGame, Reason, Status, Traffic, wire};

/// Carries a [`Client`]'s packets, and keeps its time.
pub struct UdpClient {
    socket: Socket,
    netcode: NetcodeClient,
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
        Self::open(address, open_token(address)?)
    }

    /// Starts to connect to the server that the token names. A token that has been used before gets no answer.
    ///
    /// # Errors
    /// As for [`connect`](Self::connect).
    pub fn connect_with(token: Token) -> Result<Self, Error> {
        Self::open(token.address(), *token.token)
    }

    /// Makes the link worse than it really is, for trying a game on a bad one. An outage is timed from the start of
    /// the connection.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.up.set_conditions(conditions);
        self.down.set_conditions(conditions);
    }

    /// The datagrams that have crossed its socket, and their bytes with the headers of IP and UDP.
    pub fn traffic(&self) -> Traffic {
        self.socket.traffic
    }

    /// Gives the client the packets that have arrived, and [updates](Client::update) it to the present. It never
    /// waits. A lost connection shows in the client's [status](Client::status).
    pub fn receive<G: NetGame>(&mut self, client: &mut Client<G>) {
        let now = self.began.elapsed();
        let elapsed = now - std::mem::replace(&mut self.now, now);
        // A socket's errors, such as a route that is down, may pass. If they do not, the client times out.
        let _ = self.socket.drain(|socket, from, datagram| {
            if from != self.netcode.server_addr() {
                socket.traffic.dropped.unexpected += 1;
            } else if let Some(packet) = self.netcode.process_packet(datagram) {
                self.down.send(packet.to_vec(), now);
            }
        });
        // A client that has ended falls silent, and so lets the server close the connection.
        if !matches!(client.status(), Status::Ended(_))
            && let Some((datagram, to)) = self.netcode.update(elapsed)
        {
            self.socket.send(datagram, to);
        }
        let clock = self.down.clock(now);
        while let Some(packet) = self.down.receive(now) {
            client.receive(&packet, clock);
        }
        match (self.netcode.disconnect_reason(), client.status()) {
            (None, _) | (_, Status::Ended(_)) => {}
            (Some(DisconnectReason::ConnectionDenied), _) => client.receive(&wire::bye(Reason::Full), clock),
            _ => client.lose(),
        }
        client.update(clock);
    }

    /// Sends the packets that the client has ready.
    pub fn send<G: NetGame>(&mut self, client: &mut Client<G>) {
        let has_ended = matches!(client.status(), Status::Ended(_));
        if !self.netcode.is_connected() {
            return;
        }
        while let Some(packet) = client.poll_packet() {
            match has_ended {
                true => self.transmit(&packet),
                false => self.up.send(packet, self.now),
            }
        }
        while let Some(packet) = self.up.receive(self.now) {
            self.transmit(&packet);
        }
    }

    /// [Leaves](Client::leave) the server, and says so to it.
    pub fn close<G: NetGame>(mut self, client: &mut Client<G>) {
        client.leave();
        self.send(client);
    }

    fn transmit(&mut self, packet: &[u8]) {
        if let Ok((to, datagram)) = self.netcode.generate_payload_packet(packet) {
            self.socket.send(datagram, to);
        }
    }

    fn open(address: SocketAddr, connect_token: ConnectToken) -> Result<Self, Error> {
        check_reachable(address)?;
        let local: IpAddr = match address.ip() {
            IpAddr::V4(ip) => if ip.is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED }.into(),
            IpAddr::V6(ip) => if ip.is_loopback() { Ipv6Addr::LOCALHOST } else { Ipv6Addr::UNSPECIFIED }.into(),
        };
        let socket = Socket::bind((local, 0).into()).map_err(socket_error("open a socket to", address))?;
        let netcode = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token })
            .map_err(|cause| invalid("the connection", format!("cannot be started: {cause}")))?;
        let [up, down] =
            [(); 2].map(|()| Link::new(Conditions::default(), u64::from_le_bytes(generate_random_bytes())));
        Ok(Self { socket, netcode, address, began: Instant::now(), now: Duration::ZERO, up, down })
    }
}

impl fmt::Debug for UdpClient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("UdpClient").field("address", &self.address).finish_non_exhaustive()
    }
}
