//! Inputs, and the latch that gathers them between ticks.

use surefoot::{Input, InputFrame, InputLatch};

use crate::io::Io;
use crate::store::call;

const FRAMES: [InputFrame; 3] = [InputFrame::World, InputFrame::Base, InputFrame::Facing];

/// The move and the buttons, and then whether the parts that most inputs lack follow.
#[inline]
pub fn read_input(io: &mut Io) -> Input {
    let input = Input::default().moving(io.vector()).with_buttons(io.whole());
    if io.flag() { read_rest(io, input) } else { input }
}

fn read_rest(io: &mut Io, mut input: Input) -> Input {
    if let Some(yaw) = io.optional() {
        input = input.facing(yaw);
    }
    input = input.turning(io.number()).aiming(io.number());
    input = input.in_frame(FRAMES.get(io.whole() as usize).copied().unwrap_or_default());
    if io.flag() {
        input = input.with_root_motion(io.vector());
    }
    (0..io.whole() as usize).take(Input::AXES).fold(input, |input, index| input.with_axis(index, io.number()))
}

pub fn put_input(io: &mut Io, input: Input) {
    io.put_vector(input.movement());
    let frame = FRAMES.iter().take_while(|frame| **frame != input.frame()).count();
    io.put_all(&[input.buttons().into(), input.yaw().unwrap_or(f64::NAN), input.turn(), input.pitch(), frame as f64]);
    io.put_some(input.root_motion(), Io::put_vector);
    (0..Input::AXES).for_each(|index| io.put(input.axis(index)));
}

#[unsafe(no_mangle)]
extern "C" fn latch_new() -> u32 {
    call(|store, io| store.latches.add(InputLatch::default(), io))
}

#[unsafe(no_mangle)]
extern "C" fn latch_record(latch: u32) -> u32 {
    call(|store, io| store.latches.get(latch).map(|latch| latch.record(read_input(io))))
}

#[unsafe(no_mangle)]
extern "C" fn latch_take(latch: u32) -> u32 {
    call(|store, io| store.latches.get(latch).map(|latch| put_input(io, latch.take())))
}

#[unsafe(no_mangle)]
extern "C" fn latch_pending_turn(latch: u32) -> u32 {
    call(|store, io| store.latches.get(latch).map(|latch| io.put(latch.pending_turn())))
}

#[unsafe(no_mangle)]
extern "C" fn latch_free(latch: u32) -> u32 {
    call(|store, _| store.latches.free(latch))
}
