//! `surefoot key` and `surefoot token`

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use surefoot_net::ClientId;
use surefoot_net::udp::{Key, Token};
use surefoot_scene::printable;

use super::{address, number_within};
use crate::console;

/// Enough for a thousand tokens in UTF-16.
const LONGEST_FILE: u64 = 8 << 20;

#[derive(clap::Args)]
pub struct KeyOptions {
    /// The file to make. It must not exist
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct TokenOptions {
    /// The server's key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The address at which players reach the server
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    address: SocketAddr,
    /// How many tokens to print, one a line. Each works once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// How many seconds a token can be used to join for
    #[arg(long, value_name = "S", default_value_t = 3600.0, value_parser = number_within(1.0, 31_536_000.0))]
    valid_for: f64,
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub fn make_key(options: &KeyOptions) -> Result<ExitCode> {
    let mut private = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    let file = private.write(true).create_new(true).open(&options.file);
    let written = file.and_then(|mut file| writeln!(file, "{}", Key::generate().to_text()));
    written.with_context(|| format!("{}: the key cannot be written", shown(&options.file)))?;
    console::note(format_args!("The key is in {}. Keep it from players.", shown(&options.file)));
    Ok(ExitCode::SUCCESS)
}

pub fn make_tokens(options: &TokenOptions) -> Result<ExitCode> {
    let (key, life) = (read_key(&options.key)?, Duration::from_secs_f64(options.valid_for));
    for _ in 0..options.count {
        console::say(key.token(ClientId(fastrand::u64(..)), options.address, life)?.to_text())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Keys and tokens are ASCII. Keeping only that also reads the UTF-16 that PowerShell's `>` writes.
fn read_ascii(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LONGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LONGEST_FILE, "it is too long to hold a key or tokens");
    Ok(bytes.into_iter().filter(|byte| (1..128).contains(byte)).map(char::from).collect())
}

pub(super) fn read_key(path: &Path) -> Result<Key> {
    read_ascii(path).and_then(|text| Ok(text.parse()?)).with_context(|| shown(path))
}

/// The first `count` tokens of a file, which must all be for the server at `address`.
pub(super) fn read_tokens(path: &Path, count: usize, address: SocketAddr) -> Result<Vec<Token>> {
    let read = |(text, number): (&str, usize)| -> Result<Token> {
        let token: Token = text.parse().with_context(|| format!("token {number}"))?;
        ensure!(!token.has_expired(), "token {number} has expired");
        ensure!(token.address() == address, "token {number} is for {}, not {address}", token.address());
        Ok(token)
    };
    let tokens = read_ascii(path).and_then(|text| {
        let tokens: Vec<Token> = text.split_whitespace().take(count).zip(1..).map(read).collect::<Result<_>>()?;
        ensure!(
            tokens.len() == count,
            "it holds {}, and {count} are needed",
            console::counted(tokens.len() as u64, "token")
        );
        Ok(tokens)
    });
    tokens.with_context(|| shown(path))
}
