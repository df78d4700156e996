//! The part of a remote character that changes all the time, coded as its difference from a prediction.
//!
//! 1. The yaw and the pitch are predicted to be the baseline's.
//! 2. The velocity is predicted to be the baseline's, turned with the yaw or not, whichever is nearer.
//! 3. The position is predicted to have moved at the mean of the two velocities.
//!
//! Both sides must predict the same numbers, so this uses only arithmetic that IEEE 754 fixes.

use surefoot::glam::DVec3;

use super::bits::{width, zigzag};
use super::{BitReader, BitWriter, Fault, require};

/// The steps in each unit, at full precision.
pub(super) const METRE: f64 = 1024.0;
pub(super) const METRE_A_SECOND: f64 = 32.0;
pub(super) const YAW_DEGREE: f64 = 65536.0 / 360.0;
pub(super) const PITCH_DEGREE: f64 = 4096.0 / 360.0;

/// How finely a remote character is sent. The coarser ones are for far characters when the budget is short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Precision {
    #[default]
    Full,
    Coarse,
    Coarsest,
}

/// How many low bits of each value are left out.
pub(super) struct Shifts {
    position: u32,
    velocity: u32,
    yaw: u32,
    pitch: u32,
    pub lean: u32,
}

impl Precision {
    pub const ALL: [Self; 3] = [Self::Full, Self::Coarse, Self::Coarsest];

    #[inline]
    pub(super) fn shifts(self) -> &'static Shifts {
        &[
            Shifts { position: 0, velocity: 0, yaw: 0, pitch: 0, lean: 0 },
            Shifts { position: 5, velocity: 4, yaw: 10, pitch: 6, lean: 8 },
            Shifts { position: 6, velocity: 5, yaw: 10, pitch: 6, lean: 9 },
        ][self as usize]
    }
}

/// To the nearest multiple of two to the power `shift`.
#[inline]
pub(super) fn round(value: i64, shift: u32) -> i64 {
    value.wrapping_add(1 << shift >> 1) >> shift << shift
}

/// The kinds of difference, each with a code of its own order.
#[derive(Clone, Copy)]
enum Lane {
    Yaw,
    Pitch,
    LevelVelocity,
    UpwardVelocity,
    LevelPosition,
    UpwardPosition,
}

const VELOCITY_LANES: [Lane; 3] = [Lane::LevelVelocity, Lane::UpwardVelocity, Lane::LevelVelocity];
const POSITION_LANES: [Lane; 3] = [Lane::LevelPosition, Lane::UpwardPosition, Lane::LevelPosition];
/// At a steady velocity, a position is off only by rounding.
const STEADY_ORDER: u32 = 1;

/// The order of each lane's code, at one precision. A packet states them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orders([u8; 6]);

impl Orders {
    pub(super) const BITS: usize = 24;

    pub(super) fn write(&self, bits: &mut BitWriter) {
        self.0.iter().for_each(|&order| bits.put(order.into(), 4));
    }

    pub(super) fn read(bits: &mut BitReader<'_>) -> Result<Self, Fault> {
        let all = bits.take(Self::BITS as u32)?;
        Ok(Self(std::array::from_fn(|lane| (all >> (4 * lane) & 15) as u8)))
    }
}

/// Follows the median width of each lane, in sixteenths of a bit, which is the order that codes it best. How large
/// the differences are depends on the game and on the round trip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Widths([u8; 6]);

impl Default for Widths {
    fn default() -> Self {
        Self([4 * 16; 6])
    }
}

impl Widths {
    pub fn orders(&self) -> Orders {
        Orders(self.0.map(|sixteenths| sixteenths / 16))
    }

    #[inline]
    fn note(&mut self, lane: Lane, value: u64) {
        let median = &mut self.0[lane as usize];
        let step = 2 * i32::from(width(value) > u32::from(*median / 16)) - 1;
        *median = (i32::from(*median) + step).clamp(0, 255) as u8;
    }
}

/// In the frame of the character's base.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub(super) position: [i64; 3],
    pub(super) velocity: [i32; 3],
    pub(super) yaw: u16,
    pub(super) pitch: i16,
}

impl Motion {
    pub fn velocity(&self) -> DVec3 {
        DVec3::from(self.velocity.map(f64::from)) / METRE_A_SECOND
    }

    /// The feet after carrying on for a time.
    pub fn position_after(&self, seconds: f64) -> DVec3 {
        DVec3::from(self.position.map(|steps| steps as f64)) / METRE + self.velocity() * seconds
    }

    pub fn carried_on(&self, seconds: f64) -> Self {
        Self { position: (self.position_after(seconds) * METRE).round().as_i64vec3().into(), ..*self }
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.velocity == [0; 3]
    }

    #[inline]
    pub(super) fn rounded(&self, precision: Precision) -> Self {
        let shifts = precision.shifts();
        Self {
            position: self.position.map(|steps| round(steps, shifts.position)),
            velocity: self.velocity.map(|steps| round(steps.into(), shifts.velocity) as i32),
            yaw: round(self.yaw.into(), shifts.yaw) as u16,
            pitch: round(self.pitch.into(), shifts.pitch) as i16,
        }
    }

    /// Whether it is what a reader takes it to be when told nothing. Both are rounded alike.
    #[inline]
    pub(super) fn follows_from(&self, old: &Self, seconds: f64, precision: Precision) -> bool {
        (self.yaw, self.pitch, self.velocity) == (old.yaw, old.pitch, old.velocity)
            && self.position == old.position_at(self.velocity, seconds, precision)
    }

    /// Carries a rounded baseline on at its own velocity.
    pub(super) fn predicted(&self, seconds: f64, precision: Precision) -> Self {
        Self { position: self.position_at(self.velocity, seconds, precision), ..*self }
    }

    #[inline]
    fn position_at(&self, velocity: [i32; 3], seconds: f64, precision: Precision) -> [i64; 3] {
        let scale = seconds * (METRE / METRE_A_SECOND / 2.0);
        std::array::from_fn(|axis| {
            let travel = (f64::from(self.velocity[axis]) + f64::from(velocity[axis])) * scale;
            round(self.position[axis].wrapping_add(travel as i64), precision.shifts().position)
        })
    }

    /// The velocity, turned about Y as far as the facing turns to reach `yaw`.
    #[inline]
    fn turned(&self, yaw: u16, precision: Precision) -> [i32; 3] {
        let half = f64::from(yaw.wrapping_sub(self.yaw) as i16) * (std::f64::consts::PI / 65536.0);
        // The tangent of half the angle is near enough to `rise / run`.
        let (rise, run) = (3.0 * half, 3.0 - half * half);
        let scale = 1.0 / (rise * rise + run * run);
        let (sin, cos) = (2.0 * rise * run * scale, (run * run - rise * rise) * scale);
        let (x, z) = (f64::from(self.velocity[0]), f64::from(self.velocity[2]));
        let steps = |value: f64| round(value as i64, precision.shifts().velocity) as i32;
        [steps(x * cos + z * sin), self.velocity[1], steps(z * cos - x * sin)]
    }

    /// Writes it against a baseline that is `seconds` older. Both are rounded to `precision`.
    #[inline]
    pub(super) fn write(
        &self,
        bits: &mut BitWriter,
        (old, seconds): (&Self, f64),
        (precision, orders): (Precision, &Orders),
        widths: &mut Widths,
    ) {
        let shifts = precision.shifts();
        let mut put = |bits: &mut BitWriter, lane: Lane, difference: i64| {
            bits.unsigned(zigzag(difference), orders.0[lane as usize].into());
            widths.note(lane, zigzag(difference));
        };
        if bits.flag((self.yaw, self.pitch) != (old.yaw, old.pitch)) {
            put(bits, Lane::Yaw, i64::from(self.yaw.wrapping_sub(old.yaw) as i16) >> shifts.yaw);
            put(bits, Lane::Pitch, i64::from(self.pitch.wrapping_sub(old.pitch)) >> shifts.pitch);
        }
        let is_steady = bits.flag(self.velocity == old.velocity);
        if !is_steady {
            let from = |guess: [i32; 3]| [0, 1, 2].map(|axis| i64::from(self.velocity[axis].wrapping_sub(guess[axis])));
            let mut differences = from(old.velocity);
            if self.yaw != old.yaw {
                let (turned, size) = (from(old.turned(self.yaw, precision)), |[x, _, z]: [i64; 3]| x.abs() + z.abs());
                if bits.flag(size(turned) < size(differences)) {
                    differences = turned;
                }
            }
            (0..3).for_each(|axis| put(bits, VELOCITY_LANES[axis], differences[axis] >> shifts.velocity));
        }
        let guess = old.position_at(self.velocity, seconds, precision);
        for axis in 0..3 {
            let difference = self.position[axis].wrapping_sub(guess[axis]) >> shifts.position;
            match is_steady {
                true => bits.signed(difference, STEADY_ORDER),
                false => put(bits, POSITION_LANES[axis], difference),
            }
        }
    }

    pub(super) fn read(
        bits: &mut BitReader<'_>,
        (old, seconds): (&Self, f64),
        (precision, orders): (Precision, &Orders),
    ) -> Result<Self, Fault> {
        let (shifts, mut new) = (precision.shifts(), *old);
        let take = |bits: &mut BitReader<'_>, lane: Lane| bits.signed(orders.0[lane as usize].into());
        if bits.flag()? {
            new.yaw = old.yaw.wrapping_add((take(bits, Lane::Yaw)? << shifts.yaw) as u16);
            new.pitch = old.pitch.wrapping_add((take(bits, Lane::Pitch)? << shifts.pitch) as i16);
        }
        let is_steady = bits.flag()?;
        if !is_steady {
            if new.yaw != old.yaw && bits.flag()? {
                new.velocity = old.turned(new.yaw, precision);
            }
            for (steps, lane) in new.velocity.iter_mut().zip(VELOCITY_LANES) {
                *steps = steps.wrapping_add((take(bits, lane)? << shifts.velocity) as i32);
            }
        }
        new.position = old.position_at(new.velocity, seconds, precision);
        for (steps, lane) in new.position.iter_mut().zip(POSITION_LANES) {
            let difference = if is_steady { bits.signed(STEADY_ORDER)? } else { take(bits, lane)? };
            *steps = steps.wrapping_add(difference << shifts.position);
        }
        Ok(new)
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_near = self.position_after(0.0).abs().max_element() <= 4.0 * surefoot::limits::COORDINATE;
        require(is_near && f64::from(self.pitch).abs() <= 90.0 * PITCH_DEGREE)
    }
}
