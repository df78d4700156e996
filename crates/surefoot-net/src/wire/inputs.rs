//! A client's inputs, newest first. Equal neighbours make one run, and a run holds only how it differs from the last.

use std::ops::Range;

use surefoot::glam::DVec3;
use surefoot::{Input, InputFrame};

use super::bits::{unzigzag, zigzag};
use super::{ALL_INPUTS, Ack, Fault, INPUTS, MAX_PACKET, Put, Reader, require};

// The steps that `Input` rounds to.
const STICK: f64 = i16::MAX as f64;
const DEGREE: f64 = 65536.0 / 360.0;
const METRE: f64 = (1 << 20) as f64;
/// Added to a yaw, so that zero can stand for none.
const HAS_YAW: i64 = 1 << 16;
const FRAMES: [InputFrame; 3] = [InputFrame::World, InputFrame::Base, InputFrame::Facing];
/// More than the longest window of any tick rate.
const MOST_INPUTS: u64 = 8192;

/// The most hashes of states in a packet.
pub(crate) const MOST_CLAIMS: usize = 3;

/// An input as whole numbers.
type Lanes = [i64; 12 + Input::AXES];
/// The lanes that share a bit of a run's mask, commonest first. The lowest bit says that a length follows.
const GROUPS: [Range<usize>; 16] =
    [0..2, 2..3, 3..4, 4..5, 5..6, 6..7, 7..8, 8..12, 12..13, 13..14, 14..15, 15..16, 16..17, 17..18, 18..19, 19..20];

fn to_lanes(input: &Input) -> Lanes {
    let steps = |value: f64, unit: f64| (value * unit).round() as i64;
    let [x, y, z] = input.movement().to_array().map(|part| steps(part, STICK));
    let yaw = input.yaw().map_or(0, |yaw| steps(yaw, DEGREE) + HAS_YAW);
    let frame = FRAMES.iter().position(|&frame| frame == input.frame()).unwrap_or(0) as i64;
    let (turn, pitch) = (steps(input.turn(), DEGREE), steps(input.pitch(), DEGREE));
    let mut lanes = Lanes::default();
    lanes[..8].copy_from_slice(&[x, z, turn, pitch, yaw, input.buttons().into(), frame, y]);
    if let Some(motion) = input.root_motion() {
        lanes[8] = 1;
        lanes[9..12].copy_from_slice(&motion.to_array().map(|part| steps(part, METRE)));
    }
    lanes[12..].iter_mut().enumerate().for_each(|(axis, lane)| *lane = steps(input.axis(axis), STICK));
    lanes
}

/// Goes through `Input`'s own setters, so that no packet can push a stick further than a player can.
fn from_lanes(lanes: &Lanes) -> Input {
    let [x, z, turn, pitch, yaw, buttons, frame, y, has_motion, right, up, back, ref axes @ ..] = *lanes;
    let vector = |steps: [i64; 3], unit: f64| DVec3::from(steps.map(|steps| steps as f64)) / unit;
    let mut input = Input::default().moving(vector([x, y, z], STICK)).with_buttons(buttons as u32);
    input = input.in_frame(FRAMES[frame.rem_euclid(3) as usize]);
    if turn != 0 {
        input = input.turning(turn as f64 / DEGREE);
    }
    if pitch != 0 {
        input = input.aiming(pitch as f64 / DEGREE);
    }
    if yaw != 0 {
        input = input.facing(yaw.wrapping_sub(HAS_YAW) as f64 / DEGREE);
    }
    if has_motion != 0 {
        input = input.with_root_motion(vector([right, up, back], METRE));
    }
    let used = axes.iter().enumerate().filter(|&(_, &steps)| steps != 0);
    used.fold(input, |input, (axis, &steps)| input.with_axis(axis, steps as f64 / STICK))
}

/// The input as the server will read it. Only one that was deserialised from odd numbers changes.
pub(crate) fn canonical(input: Input) -> Input {
    from_lanes(&to_lanes(&input))
}

pub(super) const PACKED_INPUT: usize = 4 * (12 + Input::AXES);

/// Four bytes for each lane, most of them zero.
pub(super) fn pack(input: &Input) -> [u8; PACKED_INPUT] {
    let lanes = to_lanes(input).map(|lane| (zigzag((lane as i32).into()) as u32).to_le_bytes());
    std::array::from_fn(|index| lanes[index / 4][index % 4])
}

pub(super) fn unpack(bytes: &[u8; PACKED_INPUT]) -> Input {
    from_lanes(&std::array::from_fn(|lane| unzigzag(u32::from_le_bytes(bytes.as_chunks().0[lane]).into())))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct InputPacket {
    pub number: u16,
    /// When its first new input was due, in the client's milliseconds, wrapping.
    pub stamp: u16,
    /// How much of the stream of messages the client has.
    pub received: u64,
    /// How far behind its newest input the client draws remote characters, in quarters of a tick.
    pub view_lag: u32,
    pub newest: i64,
    pub ack: Ack,
    /// Hashes of predicted states, each with how many ticks before `newest` it is for.
    pub claims: Vec<(u16, u32)>,
    /// Inputs with how many ticks each lasts, going back from `newest`.
    pub runs: Vec<(Input, u32)>,
    /// The client will never send an input older than these.
    pub is_complete: bool,
}

impl InputPacket {
    /// Writes runs while they fit in `room` bytes, and past that until they cover `needed` ticks. Also says whether
    /// it wrote them all.
    pub fn write(&self, room: usize, needed: u32) -> (Vec<u8>, bool) {
        let mut bytes = vec![if self.is_complete { ALL_INPUTS } else { INPUTS }];
        bytes.put(&(self.number.to_le_bytes(), self.stamp.to_le_bytes(), self.received, self.newest));
        bytes.put(&(u64::from(self.view_lag) << 2 | self.claims.len() as u64, self.ack.arrived));
        if self.ack.arrived != 0 {
            bytes.put(&self.ack.newest.to_le_bytes());
        }
        self.claims.iter().for_each(|(age, hash)| bytes.put(&(age, hash.to_le_bytes())));
        let (mut last, mut covered) = (Lanes::default(), 0);
        for (input, length) in &self.runs {
            let (lanes, before) = (to_lanes(input), bytes.len());
            let changed =
                || GROUPS.into_iter().zip(1..).filter(|(group, _)| lanes[group.clone()] != last[group.clone()]);
            bytes.put(&changed().fold(u32::from(*length > 1), |mask, (_, bit): (_, u32)| mask | 1 << bit));
            if *length > 1 {
                bytes.put(length);
            }
            changed().flat_map(|(group, _)| group).for_each(|lane| bytes.put(&(lanes[lane] - last[lane])));
            if bytes.len() > MAX_PACKET || bytes.len() > room && covered >= needed {
                bytes.truncate(before);
                return (bytes, false);
            }
            (last, covered) = (lanes, covered + length);
        }
        (bytes, true)
    }

    pub fn mark_incomplete(written: &mut [u8]) {
        written[0] = INPUTS;
    }

    /// Inputs up to the tick `known` are checked and left out.
    pub(super) fn read(mut reader: Reader<'_>, is_complete: bool, known: i64) -> Result<Self, Fault> {
        let (number, stamp, received) = reader.take()?;
        let (number, stamp, newest) = (u16::from_le_bytes(number), u16::from_le_bytes(stamp), reader.tick()?);
        let (lag_and_claims, arrived): (u64, u64) = reader.take()?;
        let view_lag = u32::try_from(lag_and_claims >> 2).map_err(|_| Fault::Malformed)?;
        let ack = Ack { arrived, newest: if arrived == 0 { 0 } else { u16::from_le_bytes(reader.take()?) } };
        let claim = |_| reader.take().map(|(age, hash)| (age, u32::from_le_bytes(hash)));
        let claims = (0..lag_and_claims & 3).map(claim).collect::<Result<_, _>>()?;
        let (mut runs, mut lanes, mut covered) = (Vec::new(), Lanes::default(), 0);
        while !reader.is_empty() {
            let mask: u32 = reader.take()?;
            let length: u32 = if mask & 1 == 1 { reader.take()? } else { 1 };
            covered += u64::from(length);
            require(mask >> (GROUPS.len() + 1) == 0 && length > 0 && covered <= MOST_INPUTS)?;
            for (group, _) in GROUPS.into_iter().zip(1..).filter(|&(_, bit): &(_, u32)| mask >> bit & 1 == 1) {
                for lane in &mut lanes[group] {
                    *lane = lane.wrapping_add(reader.take()?);
                }
            }
            if runs.is_empty() || newest - (covered - u64::from(length)) as i64 > known {
                runs.push((from_lanes(&lanes), length));
            }
        }
        Ok(Self { number, stamp, received, view_lag, newest, ack, claims, runs, is_complete })
    }

    /// Each input with its tick, newest first.
    pub fn inputs(&self) -> impl Iterator<Item = (i64, &Input)> {
        let inputs = self.runs.iter().flat_map(|(input, length)| std::iter::repeat_n(input, *length as usize));
        (0..).map(|back| self.newest - back).zip(inputs)
    }

    pub fn oldest(&self) -> i64 {
        self.newest + 1 - self.runs.iter().map(|&(_, length)| i64::from(length)).sum::<i64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Up;

    fn any_input(random: &mut fastrand::Rng) -> Input {
        let mut input = Input::default().with_buttons(random.u32(..)).in_frame(FRAMES[random.usize(..3)]);
        // Half of the values are not finite, which leaves their fields unset.
        let mut any = |most: f64| if random.bool() { (random.f64() * 2.0 - 1.0) * most } else { f64::NAN };
        input = input.moving([(); 3].map(|()| any(1.5).max(-1.0))).facing(any(400.0)).turning(any(400.0));
        input = input.aiming(any(100.0)).with_root_motion([any(20.0), any(1.0).max(0.0), 0.0]);
        (0..Input::AXES).fold(input, |input, axis| input.with_axis(axis, any(1.2)))
    }

    #[test]
    fn every_input_survives_bit_for_bit() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let runs = (0..random.usize(..8)).map(|_| (any_input(&mut random), random.u32(1..4))).collect();
            let packet = InputPacket { runs, newest: random.i64(-9..1 << 40), ..InputPacket::default() };
            let Ok(Up::Inputs(read)) = Up::read(&packet.write(MAX_PACKET, 0).0, i64::MIN) else { panic!("not read") };
            assert_eq!(read, packet);
            assert!(packet.runs.iter().all(|(input, _)| unpack(&pack(input)) == *input));
        }
    }

    #[test]
    fn a_forged_stick_goes_no_further_than_a_real_one() {
        assert!(from_lanes(&[i64::MAX; 20]).movement().length() < 1.0001);
    }
}
