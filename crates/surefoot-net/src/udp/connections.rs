//! The server's handshakes and encryption.
//!
//! A `NetcodeServer` holds at most 1,024 connections, and searches them all for each packet. So connections are spread
//! over several small ones, the shards. A token always goes to the same shard, which is what stops its second use.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use renetcode::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult};

use super::socket::Socket;
use super::{Key, PROTOCOL, calendar_time};
use crate::ClientId;

/// A shard has twice the room that it needs on average, so that chance does not fill one.
const CLIENTS_A_SHARD: usize = 128;
/// Where a connection request has the random nonce of its token.
const NONCE_AT: usize = 1 + 13 + 8 + 8;
/// An unfinished handshake is forgotten after this long.
const HANDSHAKE_TIME: Duration = Duration::from_secs(15);
/// A connection that has lost its place on the server is closed after this long, in which its goodbye arrives.
const LOITERING: Duration = Duration::from_secs(3);

/// What a datagram meant.
pub(super) enum Arrival<'a> {
    Packet(ClientId, &'a [u8]),
    Left(ClientId),
}

struct Connection {
    shard: usize,
    /// When the server last had a place for it, or else when it connected.
    wanted_at: Instant,
    was_wanted: bool,
}

pub(super) struct Connections {
    key: Option<Key>,
    public: SocketAddr,
    /// Each is made when it is first needed.
    shards: Vec<Option<NetcodeServer>>,
    /// The shard of each address, and when its handshake was last heard of until that is finished.
    routes: HashMap<SocketAddr, (usize, Option<Instant>)>,
    clients: BTreeMap<ClientId, Connection>,
    updated: Instant,
}

impl Connections {
    pub fn new(key: Option<Key>, public: SocketAddr) -> Self {
        let (shards, routes, clients) = Default::default();
        Self { key, public, shards, routes, clients, updated: Instant::now() }
    }

    /// Comes before the other calls. Only the first `max_clients` counts.
    pub fn update(&mut self, now: Instant, max_clients: usize) {
        if self.shards.is_empty() {
            self.shards.resize_with(max_clients.div_ceil(CLIENTS_A_SHARD), || None);
        }
        let elapsed = now - std::mem::replace(&mut self.updated, now);
        self.shards.iter_mut().flatten().for_each(|shard| shard.update(elapsed));
        self.routes.retain(|_, (_, heard)| heard.is_none_or(|heard| now - heard < HANDSHAKE_TIME));
    }

    pub fn receive<'a>(
        &mut self,
        socket: &mut Socket,
        from: SocketAddr,
        datagram: &'a mut [u8],
    ) -> Option<Arrival<'a>> {
        let nonce = datagram.get(NONCE_AT..).and_then(<[u8]>::first_chunk).filter(|_| datagram[0] & 15 == 0);
        let index = match (self.routes.get(&from), nonce) {
            (Some(&(index, None)), _) | (Some(&(index, _)), None) => index,
            (_, Some(&nonce)) => u32::from_le_bytes(nonce) as usize % self.shards.len(),
            (None, None) => {
                socket.traffic.dropped.unexpected += 1;
                return None;
            }
        };
        let shard = self.shards[index].get_or_insert_with(|| new_shard(self.key.as_ref(), self.public));
        match shard.process_packet(from, datagram) {
            ServerResult::Payload { client_id, payload } => return Some(Arrival::Packet(ClientId(client_id), payload)),
            ServerResult::PacketToSend { addr, payload } => {
                socket.send(payload, addr);
                self.routes.insert(from, (index, Some(self.updated)));
            }
            ServerResult::ClientConnected { client_id, .. } if self.clients.contains_key(&ClientId(client_id)) => {
                shard.disconnect(client_id);
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                socket.send(payload, addr);
                self.routes.insert(addr, (index, None));
                let connection = Connection { shard: index, wanted_at: self.updated, was_wanted: false };
                self.clients.insert(ClientId(client_id), connection);
            }
            ServerResult::ClientDisconnected { client_id, addr, .. } => {
                self.routes.remove(&addr);
                return self.clients.remove(&ClientId(client_id)).map(|_| Arrival::Left(ClientId(client_id)));
            }
            ServerResult::None => {}
        }
        None
    }

    pub fn send(&mut self, socket: &mut Socket, client: ClientId, packet: &[u8]) {
        let shard = self.clients.get(&client).and_then(|connection| self.shards[connection.shard].as_mut());
        if let Some(Ok((to, datagram))) = shard.map(|shard| shard.generate_payload_packet(client.0, packet)) {
            socket.send(datagram, to);
        }
    }

    /// Keeps quiet connections open, and closes those that are not wanted. A new one has `timeout` seconds to ask for a
    /// place. Returns the clients whose connections have ended.
    pub fn tend(&mut self, socket: &mut Socket, timeout: f64, is_wanted: impl Fn(ClientId) -> bool) -> Vec<ClientId> {
        let mut ended = Vec::new();
        for (&client, connection) in &mut self.clients {
            let Some(shard) = &mut self.shards[connection.shard] else { continue };
            if is_wanted(client) {
                (connection.wanted_at, connection.was_wanted) = (self.updated, true);
            }
            let unwanted = self.updated - connection.wanted_at;
            let is_over = unwanted > LOITERING && (connection.was_wanted || unwanted.as_secs_f64() > timeout);
            match if is_over { shard.disconnect(client.0) } else { shard.update_client(client.0) } {
                ServerResult::PacketToSend { addr, payload } => socket.send(payload, addr),
                ServerResult::ClientDisconnected { addr, payload, .. } => {
                    payload.into_iter().for_each(|payload| socket.send(payload, addr));
                    self.routes.remove(&addr);
                    ended.push(client);
                }
                _ => {}
            }
        }
        self.clients.retain(|client, _| ended.binary_search(client).is_err());
        ended
    }
}

fn new_shard(key: Option<&Key>, public: SocketAddr) -> NetcodeServer {
    NetcodeServer::new(ServerConfig {
        current_time: calendar_time(),
        max_clients: 2 * CLIENTS_A_SHARD,
        protocol_id: PROTOCOL,
        public_addresses: vec![public],
        authentication: key
            .map_or(ServerAuthentication::Unsecure, |key| ServerAuthentication::Secure { private_key: key.0 }),
    })
}

#[cfg(test)]
mod tests {
    use renetcode::{ClientAuthentication, NetcodeClient};

    use super::*;

    #[test]
    fn a_new_connection_has_the_whole_timeout_and_one_that_lost_its_place_does_not() {
        let mut socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let mut connections = Connections::new(None, socket.address().unwrap());
        let (began, mut peers) = (connections.updated, Vec::new());
        connections.update(began, 2);
        for client_id in [1, 2] {
            let mut peer = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
            let (server_addr, from) = (connections.public, peer.address().unwrap());
            let open =
                ClientAuthentication::Unsecure { protocol_id: PROTOCOL, client_id, server_addr, user_data: None };
            let mut client = NetcodeClient::new(calendar_time(), open).unwrap();
            while !connections.clients.contains_key(&ClientId(client_id)) {
                if let Some((datagram, _)) = client.update(Duration::from_millis(1)) {
                    connections.receive(&mut socket, from, datagram);
                }
                peer.drain(|_, _, datagram| _ = client.process_packet(datagram)).unwrap();
            }
            peers.push(peer);
        }
        let mut ended_at = |seconds, wanted| {
            connections.update(began + Duration::from_secs(seconds), 2);
            connections.tend(&mut socket, 10.0, |client| Some(client.0) == wanted)
        };
        assert_eq!([ended_at(1, Some(1)), ended_at(3, None)], [[]; 2]);
        assert_eq!((ended_at(5, None), ended_at(9, None)), (vec![ClientId(1)], vec![]));
        assert_eq!(ended_at(11, None), [ClientId(2)]);
    }
}
