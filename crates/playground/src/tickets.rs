//! What the playground joins a server with: its address alone, or a token that has not been used.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};

use bevy_surefoot::net::surefoot_net::udp::{Token, UdpClient};

/// In bytes. It holds a thousand tokens in UTF-16.
const LONGEST_FILE: u64 = 8 << 20;

pub struct Tickets {
    address: SocketAddr,
    /// The token on the command line.
    given: Option<Token>,
    /// It is read again for each join, so that it can be refilled meanwhile.
    file: Option<PathBuf>,
    /// The text of each token that has been sent.
    sent: HashSet<String>,
    /// The last of those, until it gets the player in. It may never have reached the server.
    unanswered: Option<Token>,
}

impl Tickets {
    /// `server` is `HOST:PORT` or a token. It fails if there is no way to join, but sends nothing.
    pub fn new(server: &str, file: Option<PathBuf>) -> Result<Self, String> {
        let given = server.parse::<Token>().ok();
        let address = given.as_ref().map_or_else(|| address_of(server), |token| Ok(token.address()))?;
        let tickets = Self { address, given, file, sent: HashSet::new(), unanswered: None };
        tickets.link(tickets.next()?)?;
        Ok(tickets)
    }

    pub fn connect(&mut self) -> Result<UdpClient, String> {
        self.take().and_then(|token| self.link(token))
    }

    /// Says that the last token has been spent.
    pub fn note_admitted(&mut self) {
        self.unanswered = None;
    }

    fn link(&self, token: Option<Token>) -> Result<UdpClient, String> {
        token
            .map_or_else(|| UdpClient::connect(self.address), UdpClient::connect_with)
            .map_err(|cause| cause.to_string())
    }

    fn take(&mut self) -> Result<Option<Token>, String> {
        let token = self.next()?;
        self.sent.extend(token.iter().map(Token::to_text));
        self.unanswered.clone_from(&token);
        Ok(token)
    }

    /// None is needed for a server without a key.
    fn next(&self) -> Result<Option<Token>, String> {
        let read = |path: &PathBuf| self.read(path).map_err(|cause| format!("{}: {cause}", path.display()));
        let listed = self.file.as_ref().map(read).transpose()?.unwrap_or_default();
        let fresh = self.given.iter().chain(&listed).filter(|token| !self.sent.contains(&token.to_text()));
        match (fresh.chain(&self.unanswered).find(|token| !token.has_expired()), &self.file, &self.given) {
            (Some(token), ..) => Ok(Some(token.clone())),
            (None, None, None) => Ok(None),
            (None, Some(file), _) => {
                Err(format!("{} has no fresh token; put new ones there with `surefoot token`", file.display()))
            }
            (None, None, Some(_)) => {
                Err("the token is used or has expired; start again with a new one, or with --tokens FILE".into())
            }
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<Token>, Box<dyn std::error::Error>> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(LONGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LONGEST_FILE {
            return Err("it is too long to hold tokens".into());
        }
        // Tokens are ASCII. Keeping only that also reads the UTF-16 that PowerShell's `>` writes.
        bytes.retain(|byte| (1..128).contains(byte));
        let tokens: Vec<Token> =
            str::from_utf8(&bytes)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        match tokens.iter().find(|token| token.address() != self.address) {
            Some(other) => Err(format!("a token is for {}, not {}", other.address(), self.address).into()),
            None => Ok(tokens),
        }
    }
}

fn address_of(server: &str) -> Result<SocketAddr, String> {
    let unusable = |cause| format!("`{server}` is neither a token nor an address such as 127.0.0.1:7777: {cause}");
    // `localhost` gives both families, and a server listens on IPv4 unless it is told otherwise.
    let address = server.to_socket_addrs().map_err(unusable)?.min_by_key(SocketAddr::is_ipv6);
    address.ok_or_else(|| "the host has no address".into())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy_surefoot::net::surefoot_net::ClientId;
    use bevy_surefoot::net::surefoot_net::udp::Key;

    use super::*;

    const SERVER: &str = "127.0.0.1:7777";

    fn token() -> String {
        Key::generate().token(ClientId(1), SERVER.parse().unwrap(), Duration::from_secs(86_400)).unwrap().to_text()
    }

    fn taken(tickets: &mut Tickets) -> String {
        tickets.take().unwrap().unwrap().to_text()
    }

    #[test]
    fn each_join_takes_a_fresh_token_from_a_file_that_can_be_refilled() {
        let path = std::env::temp_dir().join(format!("surefoot-tokens-{}.txt", std::process::id()));
        let [one, two, three] = [token(), token(), token()];
        std::fs::write(&path, format!("{one}\n{two}\n")).unwrap();
        let mut tickets = Tickets::new(SERVER, Some(path.clone())).unwrap();
        assert_eq!([taken(&mut tickets), taken(&mut tickets)], [one, two]);
        tickets.note_admitted();
        assert!(tickets.take().unwrap_err().contains("no fresh token"));

        let as_powershell_writes =
            format!("\u{feff}{three}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        std::fs::write(&path, as_powershell_writes).unwrap();
        assert_eq!(taken(&mut tickets), three);
        assert!(
            Tickets::new("127.0.0.1:7778", Some(path.clone()))
                .is_err_and(|cause| cause.contains("is for 127.0.0.1:7777"))
        );
        std::fs::remove_file(path).unwrap();
    }

    #[test]
    fn a_lone_token_is_tried_until_it_has_worked_and_an_open_server_needs_none() {
        let only = token();
        let mut tickets = Tickets::new(&only, None).unwrap();
        assert_eq!([taken(&mut tickets), taken(&mut tickets)], [only.clone(), only]);
        tickets.note_admitted();
        assert!(tickets.take().unwrap_err().contains("--tokens FILE"));
        assert!(Tickets::new(SERVER, None).unwrap().take().unwrap().is_none());
    }
}
