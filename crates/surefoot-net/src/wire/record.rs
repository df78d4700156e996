//! One remote character in a snapshot, coded against a state of it that the client has acknowledged: its baseline.
//!
//! A record that is as predicted takes one bit. Any other has the details that changed, if any did, and its motion.

use std::sync::Arc;

use surefoot::config::CharacterShape;
use surefoot::{BodyId, Event, Layers};

use super::events::{self, Whose};
use super::motion::{METRE, Motion, Orders, Precision, Widths, round};
use super::{BitReader, BitWriter, Fault, MAX_SHOWN, NameReader, NameWriter, QuantisedRemote, patch, require};

/// A record's events take at most this many bits, so that any record fits a packet.
const EVENT_BITS: usize = 3200;
/// It suits a crouch, which changes the height by most of a metre.
const HEIGHT_ORDER: u32 = 11;
/// A shape is sent as its place here.
const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

/// The part of a remote character that seldom changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details {
    /// With no motion.
    pub remote: QuantisedRemote,
    /// What the game [shows](crate::Server::show) of it.
    pub shown: Vec<u8>,
}

/// A remote character at one tick. Its ticks share their details, which keeps a history small and a comparison quick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RemoteState {
    pub motion: Motion,
    pub details: Arc<Details>,
}

impl RemoteState {
    pub fn new(remote: QuantisedRemote, shown: &[u8], previous: Option<&Self>) -> Self {
        let (motion, remote) = (remote.motion, QuantisedRemote { motion: Motion::default(), ..remote });
        let same = previous.map(|state| &state.details).filter(|old| old.remote == remote && old.shown == shown);
        Self { motion, details: same.cloned().unwrap_or_else(|| Arc::new(Details { remote, shown: shown.to_vec() })) }
    }

    pub fn unknown(id: BodyId) -> Self {
        Self::new(QuantisedRemote::unknown(id), &[], None)
    }

    pub fn id(&self) -> BodyId {
        self.details.remote.id
    }

    pub fn quantised(&self) -> QuantisedRemote {
        QuantisedRemote { motion: self.motion, ..self.details.remote }
    }
}

/// A state that the client has, at the precision that it was sent with.
pub(crate) struct Baseline<'a> {
    pub state: &'a RemoteState,
    pub precision: Precision,
    /// Its age.
    pub seconds: f64,
}

/// What the server's records have in common.
#[derive(Debug, Default)]
pub(crate) struct RecordWriter {
    /// For each precision. They hold for a whole round of snapshots.
    pub orders: [Orders; 3],
    widths: [Widths; 3],
}

fn lean_at(remote: &QuantisedRemote, precision: Precision) -> [i32; 4] {
    remote.lean.map(|steps| round(steps.into(), precision.shifts().lean) as i32)
}

/// The details that change least, as numbers.
fn rarities(remote: &QuantisedRemote) -> [i32; 12] {
    let (base, blocking) = (remote.base.map_or(0, |base| base.0.wrapping_add(1)), remote.blocking);
    let [base, layers, mask] = [base, blocking.layers.bits(), blocking.mask.bits()].map(|bits| bits as i32);
    let ([a, b, c], [x, y, z]) = (remote.drift, remote.up);
    let shape = SHAPES.iter().position(|&shape| shape == remote.shape).unwrap_or(0) as i32;
    [base, remote.teleports.into(), shape, remote.radius, layers, mask, a, b, c, x, y, z]
}

fn set_rarities(remote: &mut QuantisedRemote, values: [i32; 12]) -> Result<(), Fault> {
    let [base, teleports, shape, radius, layers, mask, a, b, c, x, y, z] = values;
    remote.shape = *SHAPES.get(shape as usize).ok_or(Fault::Malformed)?;
    (remote.base, remote.teleports) = ((base as u32).checked_sub(1).map(BodyId), teleports as u8);
    [remote.blocking.layers, remote.blocking.mask] = [layers, mask].map(|bits| Layers::from_bits(bits as u32));
    (remote.radius, remote.drift, remote.up) = (radius, [a, b, c], [x, y, z]);
    Ok(())
}

fn write_differences<const N: usize>(bits: &mut BitWriter, new: [i32; N], old: [i32; N], shift: u32, order: u32) {
    if bits.flag(new != old) {
        (0..N).for_each(|lane| bits.signed(i64::from(new[lane].wrapping_sub(old[lane]) >> shift), order));
    }
}

fn read_differences<const N: usize>(
    bits: &mut BitReader<'_>,
    mut values: [i32; N],
    shift: u32,
    order: u32,
) -> Result<[i32; N], Fault> {
    if bits.flag()? {
        for value in &mut values {
            *value = value.wrapping_add((bits.signed(order)? << shift) as i32);
        }
    }
    Ok(values)
}

fn lean_order(precision: Precision) -> u32 {
    7_u32.saturating_sub(precision.shifts().lean)
}

impl RecordWriter {
    pub fn begin_round(&mut self) {
        self.orders = self.widths.map(|widths| widths.orders());
    }

    /// `events` are those of a snapshot at some tick, newest first. Returns the number of a name that it spelled.
    #[inline]
    pub fn write(
        &mut self,
        bits: &mut BitWriter,
        (state, precision): (&RemoteState, Precision),
        baseline: &Baseline<'_>,
        names: &mut NameWriter,
        events: Option<(i64, impl Iterator<Item = (i64, Event)>)>,
    ) -> Option<u8> {
        let (new, mut old) = (state.motion.rounded(precision), baseline.state.motion.rounded(baseline.precision));
        let is_as_precise = precision == baseline.precision;
        if !is_as_precise {
            old = old.rounded(precision);
        }
        let (details, old_details) = (&state.details, &baseline.state.details);
        let has_details =
            events.is_some() || !is_as_precise || !Arc::ptr_eq(details, old_details) && details != old_details;
        if !bits.flag(has_details || !new.follows_from(&old, baseline.seconds, precision)) {
            return None;
        }
        let mut spelled = None;
        if bits.flag(has_details) {
            spelled = Self::write_details(bits, (details, precision), baseline, names);
            match events {
                Some((tick, events)) => {
                    events::write(bits, (tick, Whose::Remote), events, names, bits.len() + EVENT_BITS);
                }
                None => bits.put(0, 1),
            }
        }
        let (orders, widths) = (&self.orders[precision as usize], &mut self.widths[precision as usize]);
        new.write(bits, (&old, baseline.seconds), (precision, orders), widths);
        spelled
    }

    fn write_details(
        bits: &mut BitWriter,
        (details, precision): (&Details, Precision),
        baseline: &Baseline<'_>,
        names: &mut NameWriter,
    ) -> Option<u8> {
        let (new, old) = (&details.remote, &baseline.state.details.remote);
        if bits.flag(precision != baseline.precision) {
            bits.put(precision as u64, 2);
        }
        bits.flag(new.is_grounded);
        bits.flag(new.is_crouched);
        let spelled = if bits.flag(new.mode != old.mode) { names.write(bits, new.mode) } else { None };
        write_differences(bits, [new.height], [old.height], 0, HEIGHT_ORDER);
        let held = QuantisedRemote { lean: lean_at(old, baseline.precision), ..*old };
        let (lean, old_lean) = (lean_at(new, precision), lean_at(&held, precision));
        write_differences(bits, lean, old_lean, precision.shifts().lean, lean_order(precision));
        let old_shown = &baseline.state.details.shown;
        if bits.flag(rarities(new) != rarities(old) || details.shown != *old_shown) {
            write_differences(bits, rarities(new), rarities(old), 0, 0);
            patch::write(bits, &details.shown, old_shown);
        }
        spelled
    }
}

/// A record as it was read.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub state: RemoteState,
    pub(super) precision: Precision,
    /// With their ticks, oldest first. They may have been sent before.
    pub events: Vec<(i64, Event)>,
}

impl Record {
    pub(super) fn read(
        bits: &mut BitReader<'_>,
        tick: i64,
        baseline: &Baseline<'_>,
        orders: &[Orders; 3],
        names: &mut NameReader,
    ) -> Result<Self, Fault> {
        let mut record = Self { state: baseline.state.clone(), precision: baseline.precision, events: Vec::new() };
        record.state.motion = if bits.flag()? {
            if bits.flag()? {
                record.read_details(bits, names)?;
                record.events = events::read(bits, (tick, Whose::Remote), names)?;
            }
            let (precision, old) = (record.precision, baseline.state.motion.rounded(record.precision));
            Motion::read(bits, (&old, baseline.seconds), (precision, &orders[precision as usize]))?
        } else {
            baseline.state.motion.predicted(baseline.seconds, baseline.precision)
        };
        record.state.motion.check().map(|()| record)
    }

    fn read_details(&mut self, bits: &mut BitReader<'_>, names: &mut NameReader) -> Result<(), Fault> {
        if bits.flag()? {
            self.precision = *Precision::ALL.get(bits.take(2)? as usize).ok_or(Fault::Malformed)?;
        }
        let (Details { remote, shown }, precision) = (Arc::make_mut(&mut self.state.details), self.precision);
        (remote.is_grounded, remote.is_crouched) = (bits.flag()?, bits.flag()?);
        if bits.flag()? {
            remote.mode = names.read(bits)?;
        }
        [remote.height] = read_differences(bits, [remote.height], 0, HEIGHT_ORDER)?;
        remote.lean =
            read_differences(bits, lean_at(remote, precision), precision.shifts().lean, lean_order(precision))?;
        if bits.flag()? {
            let values = read_differences(bits, rarities(remote), 0, 0)?;
            set_rarities(remote, values)?;
            *shown = patch::read(bits, shown, MAX_SHOWN)?;
        }
        let [radius, height] = [remote.radius, remote.height].map(|steps| f64::from(steps) / METRE);
        require(radius > 0.0 && radius <= 1001.0 && (0.0..=10_001.0).contains(&height))
    }
}
