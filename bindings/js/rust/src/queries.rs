//! Casts and overlaps, against bodies and any characters that are listed.

use surefoot::{Among, Bystander, Capsule, DrawnWorld, Filter, Hit, Tick, World};

use crate::Result;
use crate::character::Place;
use crate::io::Io;
use crate::store::{Store, call};
use crate::world::read_tick;

type Scene<'a> = Among<'a, std::iter::Copied<std::slice::Iter<'a, Bystander>>>;

fn query(world: u32, ask: fn(Scene<'_>, Capsule, Filter, Tick, &mut Io) -> Result) -> u32 {
    call(|store: &mut Store, io| {
        let mut characters = Vec::new();
        for _ in 0..io.whole() {
            characters.push(Bystander::from(Place::read(io).find(store)?));
        }
        let world = store.worlds.get(world)?;
        let tick = read_tick(io, world);
        let drawn = io.optional().map(|fraction| DrawnWorld::new(world, fraction));
        let world: &dyn World = drawn.as_ref().map_or(world, |drawn| drawn);
        let mut filter = Filter::default();
        if let Some(layers) = io.layers() {
            filter = filter.with_layers(layers);
        }
        if let Some(id) = io.id() {
            filter = filter.ignoring(id);
        }
        if io.flag() {
            filter = filter.with_volumes();
        }
        let capsule = Capsule::new(io.vector(), io.vector(), io.number());
        ask(Among::new(world, characters.iter().copied()), capsule, filter, tick, io)
    })
}

pub fn put_hit(io: &mut Io, hit: Hit) {
    io.put_all(&[hit.fraction, hit.distance, hit.body.0.into(), hit.triangle.into(), hit.is_character.into()]);
    for vector in [hit.point, hit.normal, hit.surface_normal] {
        io.put_vector(vector);
    }
}

#[unsafe(no_mangle)]
extern "C" fn world_cast(world: u32) -> u32 {
    query(world, |scene, capsule, filter, tick, io| {
        let hit = scene.cast_capsule(capsule, io.vector(), filter, tick)?;
        io.put_some(hit, put_hit);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn world_overlaps(world: u32) -> u32 {
    query(world, |scene, capsule, filter, tick, io| {
        let overlaps = scene.overlaps(capsule, filter, tick)?;
        io.put(overlaps.len() as u32);
        for overlap in overlaps {
            io.put_all(&[overlap.body.0.into(), overlap.depth, overlap.is_character.into()]);
            io.put_vector(overlap.point);
            io.put_vector(overlap.normal);
        }
        Ok(())
    })
}
