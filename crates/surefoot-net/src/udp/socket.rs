//! A socket that never waits, and counts what crosses it.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use renetcode::NETCODE_MAX_PACKET_BYTES;

use crate::Traffic;

/// The longest datagram that UDP can carry. With less room, Windows fails the read of a long one.
const LONGEST_DATAGRAM: usize = 1 << 16;
/// One call reads at most this many datagrams, so that a flood cannot keep the game from its tick.
const MOST_AT_ONCE: usize = 1 << 17;
/// The bytes of the signature at the end of each of netcode's packets.
const SIGNATURE: usize = 16;

pub(super) struct Socket {
    socket: UdpSocket,
    /// With the headers of IP and UDP.
    pub traffic: Traffic,
}

impl Socket {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, traffic: Traffic::default() })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Asks for buffers of this many bytes, and returns what the system gives for receiving. Linux gives less than is
    /// asked past its limit, and the BSDs refuse.
    pub fn grow_buffers(&self, bytes: usize) -> io::Result<usize> {
        let socket = socket2::SockRef::from(&self.socket);
        let sizes = || (0..4).map(|halvings| bytes >> halvings);
        sizes().find(|&size| socket.set_send_buffer_size(size).is_ok());
        sizes().find(|&size| socket.set_recv_buffer_size(size).is_ok());
        socket.recv_buffer_size()
    }

    /// A datagram that cannot be sent is a lost one.
    pub fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        if self.socket.send_to(datagram, to).is_ok() {
            self.traffic.packets_sent += 1;
            self.traffic.bytes_sent += wire_length(datagram.len(), to);
        }
    }

    /// Hands over each datagram that has arrived and may be one of netcode's.
    pub fn drain(&mut self, mut take: impl FnMut(&mut Self, SocketAddr, &mut [u8])) -> io::Result<()> {
        let mut buffer = [0; LONGEST_DATAGRAM];
        for _ in 0..MOST_AT_ONCE {
            let (length, from) = match self.socket.recv_from(&mut buffer) {
                Ok(received) => received,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier datagram found nobody.
                Err(error) if matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::Interrupted) => continue,
                Err(error) => return Err(error),
            };
            self.traffic.packets_received += 1;
            self.traffic.bytes_received += wire_length(length, from);
            match &mut buffer[..length] {
                _ if length > NETCODE_MAX_PACKET_BYTES => self.traffic.dropped.oversized += 1,
                datagram if !has_sound_prefix(datagram) => self.traffic.dropped.malformed += 1,
                datagram => take(self, from, datagram),
            }
        }
        Ok(())
    }
}

/// The high half of the first byte is the length of a sequence number. `renetcode` 2.0 believes it before it checks the
/// signature, and panics if it is too long for a number or for the datagram.
fn has_sound_prefix(datagram: &[u8]) -> bool {
    datagram
        .first()
        .map(|prefix| usize::from(prefix >> 4))
        .is_some_and(|length| length < 8 && datagram.len() > length + SIGNATURE)
}

fn wire_length(length: usize, peer: SocketAddr) -> u64 {
    length as u64 + if peer.ip().to_canonical().is_ipv4() { 20 + 8 } else { 40 + 8 }
}
