//! Keys and connect tokens, and their text.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use renetcode::{ConnectToken, NETCODE_KEY_BYTES, generate_random_bytes};

use super::{PROTOCOL, calendar_time};
use crate::error::{invalid, within};
use crate::{ClientId, Error};

const KEY_PREFIX: &str = "surefoot-key-1:";
const TOKEN_PREFIX: &str = "surefoot-token-1:";
/// Turns netcode's own timeout off, so that those in the settings decide.
const TIMEOUT: i32 = -1;
const LONGEST_TEXT: usize = 8192;

fn decode(what: &'static str, prefix: &str, text: &str) -> Result<Vec<u8>, Error> {
    let digits = text.trim_start_matches('\u{feff}').trim().strip_prefix(prefix);
    let digits = digits.ok_or_else(|| invalid(what, format!("does not start with `{prefix}`")))?;
    let bytes = Some(digits).filter(|digits| digits.len() <= LONGEST_TEXT).and_then(|digits| hex::decode(digits).ok());
    bytes.ok_or_else(|| invalid(what, "is damaged: it does not go on in pairs of hexadecimal digits"))
}

/// The secret that a server shares with whatever makes its [`Token`]s. Players never get it.
#[derive(Clone)]
pub struct Key(pub(super) [u8; NETCODE_KEY_BYTES]);

impl Key {
    /// A new key from the system's random numbers.
    pub fn generate() -> Self {
        Self(generate_random_bytes())
    }

    /// One line of text, which [`str::parse`] reads.
    pub fn to_text(&self) -> String {
        format!("{KEY_PREFIX}{}", hex::encode(self.0))
    }

    /// A token that lets one client join the server at `address`, once, before `valid_for` has passed. No two clients
    /// with the same id can be on a server at once.
    ///
    /// # Errors
    /// If `valid_for` is not from a second to a year, or the address is not one that a client could send to.
    pub fn token(&self, client: ClientId, address: SocketAddr, valid_for: Duration) -> Result<Token, Error> {
        within("a token's life in seconds", valid_for.as_secs_f64(), 1.0, 366.0 * 86_400.0)?;
        check_reachable(address)?;
        let life = valid_for.as_secs();
        ConnectToken::generate(calendar_time(), PROTOCOL, life, client.0, TIMEOUT, vec![address], None, &self.0)
            .map(|token| Token { token: Box::new(token), address })
            .map_err(|cause| invalid("the token", format!("cannot be made: {cause}")))
    }
}

/// The token of a server that asks for none, whose key is all zeros. It never expires, so the two calendars need not
/// agree.
pub(super) fn open_token(address: SocketAddr) -> Result<ConnectToken, Error> {
    let (client, key) = (u64::from_le_bytes(generate_random_bytes()), [0; NETCODE_KEY_BYTES]);
    ConnectToken::generate(Duration::ZERO, PROTOCOL, u64::MAX, client, TIMEOUT, vec![address], None, &key)
        .map_err(|cause| invalid("the connection", format!("cannot be started: {cause}")))
}

pub(super) fn check_reachable(address: SocketAddr) -> Result<(), Error> {
    match address.ip().is_unspecified() || address.port() == 0 {
        true => Err(invalid("the server's address", format!("is {address}, which no client can send to"))),
        false => Ok(()),
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes = decode("the key", KEY_PREFIX, text)?;
        bytes.try_into().map(Self).map_err(|_| invalid("the key", "is damaged: it is not 32 bytes long"))
    }
}

/// Shows nothing of the secret.
impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Key").finish_non_exhaustive()
    }
}

/// One client's ticket to one server. It holds that connection's secrets, so hand it over a private channel.
///
/// It works once. The server does not answer a second connection with it, so get a new token to join again.
#[derive(Clone)]
pub struct Token {
    pub(super) token: Box<ConnectToken>,
    address: SocketAddr,
}

impl Token {
    /// The server that it is for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether it is too old to join with, by this machine's calendar.
    pub fn has_expired(&self) -> bool {
        calendar_time().as_secs() >= self.token.expire_timestamp
    }

    /// One line of text, which [`str::parse`] reads.
    pub fn to_text(&self) -> String {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = self.token.write(&mut bytes);
        format!("{TOKEN_PREFIX}{}", hex::encode(bytes))
    }
}

impl FromStr for Token {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let token = ConnectToken::read(&mut decode("the token", TOKEN_PREFIX, text)?.as_slice()).ok();
        let token = token.filter(|token| token.create_timestamp <= token.expire_timestamp);
        token
            .and_then(|token| Some(Self { address: token.server_addresses[0]?, token: Box::new(token) }))
            .ok_or_else(|| invalid("the token", "is damaged or cut short"))
    }
}

/// Shows nothing of the secrets.
impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Token").field("address", &self.address).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use renetcode::{
        ClientAuthentication, NetcodeClient, NetcodeServer, ServerAuthentication, ServerConfig, ServerResult,
    };

    use super::*;

    #[test]
    fn a_server_with_no_key_answers_however_far_its_calendar_is_ahead() {
        let address = SocketAddr::from(([127, 0, 0, 1], 7777));
        let mut server = NetcodeServer::new(ServerConfig {
            current_time: calendar_time() + Duration::from_secs(50 * 366 * 86_400),
            max_clients: 1,
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            authentication: ServerAuthentication::Unsecure,
        });
        let authentication = ClientAuthentication::Secure { connect_token: open_token(address).unwrap() };
        let mut client = NetcodeClient::new(Duration::ZERO, authentication).unwrap();
        let (request, _) = client.update(Duration::from_secs(3600)).expect("it is still asking after an hour");
        assert!(matches!(server.process_packet(address, request), ServerResult::PacketToSend { .. }));
    }
}
