//! Worlds and their bodies.

use surefoot::{Body, BodyId, BuiltinWorld, Key, Path, Repeat, Tick, Volume, World};

use crate::Result;
use crate::io::Io;
use crate::store::{Store, call};

/// A tick of the world's timeline. NaN is its newest.
#[inline]
pub fn read_tick(io: &mut Io, world: &BuiltinWorld) -> Tick {
    let now = world.now();
    io.optional().map_or(now, |number| now.numbered(number as u64))
}

pub fn read_keys(io: &mut Io) -> (Vec<Key>, Repeat) {
    let repeat = match io.whole() {
        1 => Repeat::Loop,
        2 => Repeat::PingPong,
        _ => Repeat::Once,
    };
    let keys = (0..io.whole()).map(|_| {
        let key = Key::new(io.number(), io.vector()).rotated(io.vector());
        if io.flag() { key.cut() } else { key }
    });
    (keys.collect(), repeat)
}

fn read_volume(io: &mut Io) -> Option<Volume> {
    let (kind, vector) = (io.optional(), io.vector());
    let kinds =
        [Volume::Trigger, Volume::Water, Volume::Ladder, Volume::Push(vector), Volume::Up(vector), Volume::UpOutward];
    kinds.get(kind? as usize).copied()
}

fn read_body(store: &mut Store, io: &mut Io) -> Result<Body> {
    let mut body = Body::new(store.shapes.get(io.whole())?.clone());
    let pose = io.pose();
    body = match io.whole() {
        0 => body.with_pose(pose),
        1 => body.with_pose(pose).posed(),
        2 => body.along(Path::steady(pose, io.vector(), io.vector())?),
        _ => {
            let (keys, repeat) = read_keys(io);
            body.along(Path::keys(keys, repeat)?)
        }
    };
    if let Some(parent) = io.id() {
        body = body.child_of(parent);
    }
    if let Some(owner) = io.id() {
        body = body.attached_to(owner);
    }
    if let Some(layers) = io.layers() {
        body = body.with_layers(layers);
    }
    if let Some(blocks) = io.layers() {
        body = body.with_blocks(blocks);
    }
    if let Some(grip) = io.optional() {
        body = body.with_grip(grip);
    }
    body = body.with_max_slope(io.optional()).with_mass(io.optional()).one_way(io.flag());
    Ok(body.with_surface_velocity(io.vector()).with_surface_spin(io.vector()).with_volume(read_volume(io)))
}

#[unsafe(no_mangle)]
extern "C" fn world_new(history: u32) -> u32 {
    call(|store, io| store.worlds.add(BuiltinWorld::with_history(history), io))
}

#[unsafe(no_mangle)]
extern "C" fn world_advance(world: u32) -> u32 {
    call(|store, io| Ok(store.worlds.get(world)?.advance(Tick::at_rate(io.number() as u64, io.number()))?))
}

#[unsafe(no_mangle)]
extern "C" fn world_insert(world: u32, id: u32) -> u32 {
    call(|store, io| {
        let body = read_body(store, io)?;
        Ok(store.worlds.get(world)?.insert(id, body)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn world_replace(world: u32, id: u32) -> u32 {
    call(|store, io| {
        let body = read_body(store, io)?;
        Ok(store.worlds.get(world)?.replace(id, body)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn world_remove(world: u32, id: u32) -> u32 {
    call(|store, _| Ok(store.worlds.get(world)?.remove(id)?))
}

#[unsafe(no_mangle)]
extern "C" fn world_contains(world: u32, id: u32) -> u32 {
    call(|store, io| {
        io.put(store.worlds.get(world)?.contains(id));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn world_set_pose(world: u32, id: u32) -> u32 {
    call(|store, io| Ok(store.worlds.get(world)?.set_pose(id, io.pose())?))
}

#[unsafe(no_mangle)]
extern "C" fn world_teleport(world: u32, id: u32) -> u32 {
    call(|store, io| Ok(store.worlds.get(world)?.teleport(id, io.pose())?))
}

#[unsafe(no_mangle)]
extern "C" fn world_pose(world: u32, id: u32) -> u32 {
    call(|store, io| {
        let (world, fraction) = (store.worlds.get(world)?, io.number().clamp(0.0, 1.0));
        let pose = world.body(BodyId(id), world.now()).map(|view| view.start.lerp(&view.end, fraction));
        io.put_some(pose, Io::put_pose);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn world_free(world: u32) -> u32 {
    call(|store, _| store.worlds.free(world))
}
