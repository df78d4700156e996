//! Changes that a server makes on a tick
//!
//! Each is made just before the tick with the number `tick`, which must not have been run. With a round trip's notice,
//! clients predict it and need no correction.

use surefoot_net::{BodyChange, Change};

use crate::change::{LayeredMove, read_move};
use crate::edge::{Result, SizedIn};
use crate::errors::{Status, call};
use crate::path::{Key, Repeat, read_keys};
use crate::server::Server;
use crate::terms::changing;
use crate::values::{Pose, Vec3};

/// Adds a velocity to a character.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_schedule_impulse(server: Server, id: u32, tick: u64, velocity: Vec3) -> Status {
    call(|| Ok(changing!(server, server => server.schedule(id, tick, Change::Impulse(velocity.into())))?))
}

/// Puts a character's feet somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_schedule_teleport(server: Server, id: u32, tick: u64, position: Vec3) -> Status {
    call(|| Ok(changing!(server, server => server.schedule(id, tick, Change::Teleport(position.into())))?))
}

/// Starts a layered move on a character.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_schedule_move(server: Server, id: u32, tick: u64, layered: SizedIn<LayeredMove>) -> Status {
    call(|| {
        let layered = read_move(layered)?;
        Ok(changing!(server, server => server.schedule(id, tick, Change::Move(layered)))?)
    })
}

/// Adds one of the terms' prefabs, in place of any body with this id, on the server and on every client.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_insert_body(server: Server, body: u32, tick: u64, prefab: u32, pose: Pose) -> Status {
    call(|| change(server, body, tick, BodyChange::Insert { prefab, pose: pose.into() }))
}

/// Gives a body a prefab's shape and surface. It keeps its place, its motion and its riders.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_replace_body(server: Server, body: u32, tick: u64, prefab: u32) -> Status {
    call(|| change(server, body, tick, BodyChange::Replace { prefab }))
}

/// Removes a body.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_remove_body(server: Server, body: u32, tick: u64) -> Status {
    call(|| change(server, body, tick, BodyChange::Remove))
}

/// Puts a body at rest at `pose`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_place_body(server: Server, body: u32, tick: u64, pose: Pose) -> Status {
    call(|| change(server, body, tick, BodyChange::Place(pose.into())))
}

/// Starts a body in constant motion, as `sf_path_create_steady` describes it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_start_steady(
    server: Server,
    body: u32,
    tick: u64,
    start: Pose,
    velocity: Vec3,
    spin: Vec3,
) -> Status {
    let steady = BodyChange::Steady { from: start.into(), velocity: velocity.into(), spin: spin.into() };
    call(|| change(server, body, tick, steady))
}

/// Starts a body on a path of up to 64 keys, whose time begins with the tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_start_keys(
    server: Server,
    body: u32,
    tick: u64,
    keys: SizedIn<Key>,
    count: usize,
    repeat: Repeat,
) -> Status {
    call(|| change(server, body, tick, BodyChange::Keys { keys: read_keys(keys, count)?, repeat: repeat.checked()? }))
}

/// Starts sending the pose of a body that the game or a physics engine moves. Clients need a posed body with its id.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_replicate(server: Server, body: u32) -> Status {
    call(|| Ok(changing!(server, server => server.replicate(body))?))
}

/// Stops sending a body's pose. Clients leave it where it is at the end of the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_server_stop_replicating(server: Server, body: u32) -> Status {
    call(|| {
        changing!(server, server => server.stop_replicating(body));
        Ok(())
    })
}

fn change(server: Server, body: u32, tick: u64, change: BodyChange) -> Result {
    Ok(changing!(server, server => server.change_body(body, tick, change))?)
}
