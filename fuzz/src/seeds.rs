//! First inputs for the targets: both sides of honest sessions, their states, and a level.

use std::error::Error;
use std::path::PathBuf;

use surefoot::glam::DVec3;
use surefoot_net::{BodyChange, Change, Delivery};

use crate::session::{CLIENT, Host, OTHERS, PLAYER, Player, RAFT};

/// One triangle, in a node that rises.
const LEVEL: &str = r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"name":"lift","mesh":0,"scale":[2,1,2]}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"animations":[{"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}],"samplers":[{"input":1,"output":0}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,0,1]},
{"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"SCALAR","min":[0],"max":[2]}],
"bufferViews":[{"buffer":0,"byteLength":48}],"buffers":[{"byteLength":48,
"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAAAAAAAgD8AAABA"}]}"#;

/// Has the game do everything that puts something on the wire.
fn meddle(host: &mut Host, player: &mut Player, tick: u64) -> Result<(), Box<dyn Error>> {
    let server = &mut host.server;
    match tick {
        6 => server.show(OTHERS[1], &(7_u8, "rifle"))?,
        7 => server.schedule(PLAYER, 12, Change::Impulse(DVec3::Y * 3.0))?,
        8 => [Delivery::Reliable, Delivery::Unreliable].into_iter().try_for_each(|delivery| {
            server.send(CLIENT, delivery, "hello").and(player.client.send(delivery, "hello"))
        })?,
        9 => server.edit(OTHERS[1], |other| other.teleport([0.0, 0.5, 8.0]))??,
        10 => drop(server.remove(OTHERS[2])?),
        11 => server.change_body(3_u32, 14, BodyChange::Remove)?,
        12 => player.client.report_view(&player.world),
        18 => server.stop_replicating(RAFT),
        _ => {}
    }
    Ok(())
}

/// Writes them into `fuzz/corpus`, whose folders `fuzz/run` makes.
pub fn write_seeds() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus"));
    let listed = |packet: &[u8]| [&(packet.len() as u16).to_le_bytes(), packet].concat();
    let (mut host, mut player, mut up, mut down) = (Host::default(), Player::default(), Vec::new(), Vec::new());
    host.server.receive(CLIENT, &Player::default().frame(&[])[0]);
    for tick in 1..=32 {
        meddle(&mut host, &mut player, tick)?;
        for packet in host.tick() {
            down.extend(listed(&packet));
            for packet in player.frame(&packet) {
                up.extend(listed(&packet));
                host.server.receive(CLIENT, &packet);
            }
        }
        if tick % 8 == 0 {
            std::fs::write(folder.join(format!("server/seed-{tick}")), &up)?;
            std::fs::write(folder.join(format!("client/seed-{tick}")), &down)?;
        }
        for (index, character) in host.server.characters().iter().enumerate() {
            std::fs::write(folder.join(format!("state/seed-{tick}-{index}")), character.state().to_bytes())?;
        }
    }
    assert!(player.client.stats().ticks > 16, "the seeds must reach a client that is playing");
    Ok(std::fs::write(folder.join("level/seed.gltf"), LEVEL)?)
}
