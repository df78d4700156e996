//! Packets from a server.
#![no_main]

use surefoot_fuzz::{Player, packets};

libfuzzer_sys::fuzz_target!(init: surefoot_fuzz::write_seeds().unwrap(), |data: &[u8]| {
    let mut player = Player::default();
    packets(data).for_each(|packet| drop(player.frame(packet)));
});
