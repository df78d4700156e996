//! Packets from a client that has been let in.
#![no_main]

use surefoot_fuzz::{CLIENT, Host, Player, packets};

static HELLO: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| Player::default().frame(&[]).remove(0));

libfuzzer_sys::fuzz_target!(init: surefoot_fuzz::write_seeds().unwrap(), |data: &[u8]| {
    let mut host = Host::default();
    host.server.receive(CLIENT, &HELLO);
    for packet in packets(data) {
        host.tick();
        host.server.receive(CLIENT, packet);
    }
    host.tick();
});
