//! Many characters in one call.

use surefoot::glam::DVec3;
use surefoot::{BuiltinWorld, Character, Crowd, Input, Tick};

use crate::Result;
use crate::input::read_input;
use crate::io::Io;
use crate::store::call;
use crate::world::read_tick;

/// A crowd, with lists that are kept so that a tick allocates nothing.
#[derive(Default)]
pub struct Batch {
    crowd: Crowd,
    handles: Vec<u32>,
    #[expect(clippy::vec_box, reason = "they are lent by the store, and moving a box is cheaper")]
    members: Vec<Box<Character>>,
    inputs: Vec<Input>,
    velocities: Vec<DVec3>,
}

/// Borrows the listed characters for `play`, and writes where their feet then are.
fn with_members(crowd: u32, world: u32, play: fn(&mut Batch, &BuiltinWorld, Tick, &mut Io) -> Result) -> u32 {
    call(|store, io| {
        let (batch, world) = (store.crowds.get(crowd)?, store.worlds.get(world)?);
        let tick = read_tick(io, world);
        let lent = (0..io.whole()).try_for_each(|_| {
            let handle = io.whole();
            batch.members.push(store.characters.lend(handle)?);
            batch.handles.push(handle);
            Ok(())
        });
        let result = lent.and_then(|()| play(batch, world, tick, io));
        for (handle, member) in batch.handles.drain(..).zip(batch.members.drain(..)) {
            io.put_vector(member.position());
            store.characters.give_back(handle, member);
        }
        result
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_new() -> u32 {
    call(|store, io| store.crowds.add(Batch::default(), io))
}

#[unsafe(no_mangle)]
extern "C" fn crowd_step(crowd: u32, world: u32) -> u32 {
    with_members(crowd, world, |batch, world, tick, io| {
        batch.inputs.clear();
        batch.inputs.extend(batch.members.iter().map(|_| read_input(io)));
        Ok(batch.crowd.step(&mut batch.members, &batch.inputs, world, tick)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_move_and_slide(crowd: u32, world: u32) -> u32 {
    with_members(crowd, world, |batch, world, tick, io| {
        batch.velocities.clear();
        batch.velocities.extend(batch.members.iter().map(|_| io.vector()));
        Ok(batch.crowd.move_and_slide(&mut batch.members, &batch.velocities, &[], world, tick)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_free(crowd: u32) -> u32 {
    call(|store, _| store.crowds.free(crowd))
}
