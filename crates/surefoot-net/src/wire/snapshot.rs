//! What a server tells one client about one tick. It may take several packets, each of use without the others.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{BodyId, BodyView, Event, Pose, limits, math};

use super::{Fault, MAX_PACKET, Picture, Put, Reader, SNAPSHOT, events, require};

const OWN: u8 = 1;
const PLATFORM: u8 = 2;
const CHUNK: u8 = 3;
/// Runs to the end of the packet.
const REMOTES: u8 = 4;
/// Room that the owner's section leaves for the platform that it rides.
const PLATFORM_BYTES: usize = 90;

/// Something that the client sent, and how many whole ticks the server has held it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Echo {
    pub value: u16,
    pub age: u16,
}

/// How the client's packets have been arriving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    /// The stamp of the slowest packet since the last report.
    pub slowest: Option<Echo>,
    /// The number of the newest.
    pub newest: Option<Echo>,
    /// In 255ths.
    pub loss: u8,
    /// The server needs no input up to this many ticks after the snapshot's.
    pub acknowledged: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Own<'a> {
    pub report: Report,
    pub teleports: u8,
    pub state: &'a [u8],
    /// With their ticks, oldest first.
    pub events: Vec<(i64, Event)>,
    /// The list holds every event after this tick.
    pub events_after: i64,
}

/// Where a body that is not scripted was at the end of a tick, and how it moved in that tick, in its own axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlatformPose {
    pub id: BodyId,
    pub pose: Pose,
    travel: Vec3,
    /// An axis, scaled to degrees.
    turn: Vec3,
    /// Counts its jumps.
    pub cuts: u8,
}

impl PlatformPose {
    pub fn of(view: &BodyView<'_>, cuts: u8) -> Self {
        let (mut travel, mut turn) = (DVec3::ZERO, DVec3::ZERO);
        if view.moves() {
            let step = view.start.inverse() * view.end;
            let rotation = if step.rotation.w < 0.0 { -step.rotation } else { step.rotation };
            turn = rotation.xyz().normalize_or_zero() * 2.0 * math::atan2(rotation.xyz().length(), rotation.w);
            travel = step.position;
        }
        Self { id: view.id, pose: view.end, travel: travel.as_vec3(), turn: turn.as_vec3(), cuts }
    }

    /// Where it is a tick after `pose`, if it keeps its speed and its rudder.
    pub fn carry_on(&self, pose: Pose) -> Pose {
        if self.travel == Vec3::ZERO && self.turn == Vec3::ZERO {
            return pose;
        }
        let next = pose * Pose::new(self.travel.as_dvec3(), math::turn_by(self.turn.as_dvec3()));
        let position = next.position.clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
        Pose::new(position, next.rotation.normalize())
    }

    fn is_sound(&self) -> bool {
        let is_near = self.pose.position.abs().cmple(DVec3::splat(limits::COORDINATE)).all();
        let is_unit = (self.pose.rotation.length_squared() - 1.0).abs() < 1e-6;
        is_near && is_unit && self.travel.is_finite() && self.turn.abs().cmple(Vec3::splat(360.0)).all()
    }
}

/// One packet of a snapshot.
#[derive(Debug, Default)]
pub(crate) struct Snapshot<'a> {
    pub number: u16,
    pub tick: i64,
    pub own: Option<Own<'a>>,
    pub platforms: Vec<PlatformPose>,
    pub chunks: Vec<(u64, &'a [u8])>,
    /// Every character of interest whose id is in the range, by rising id.
    pub remotes: Option<(RangeInclusive<BodyId>, Vec<Picture>)>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn read(mut reader: Reader<'a>) -> Result<Self, Fault> {
        let mut snapshot = Self { number: u16::from_le_bytes(reader.take()?), tick: reader.tick()?, ..Self::default() };
        require(!reader.is_empty())?;
        while !reader.is_empty() {
            match reader.take()? {
                OWN if snapshot.own.is_none() => snapshot.own = Some(read_own(&mut reader, snapshot.tick)?),
                PLATFORM => snapshot.platforms.push(reader.take()?),
                CHUNK => snapshot.chunks.push(reader.take()?),
                REMOTES => snapshot.remotes = Some(read_remotes(&mut reader)?),
                _ => return Err(Fault::Malformed),
            }
        }
        require(snapshot.platforms.iter().all(PlatformPose::is_sound)).map(|()| snapshot)
    }
}

fn read_own<'a>(reader: &mut Reader<'a>, tick: i64) -> Result<Own<'a>, Fault> {
    let (report, teleports, state, span, count): (_, _, _, u32, u8) = reader.take()?;
    let mut list = Vec::new();
    for _ in 0..count {
        list.push((tick - i64::from(reader.take::<u32>()?), events::read(reader)?));
    }
    list.reverse();
    Ok(Own { report, teleports, state, events: list, events_after: tick - i64::from(span) })
}

fn read_remotes(reader: &mut Reader<'_>) -> Result<(RangeInclusive<BodyId>, Vec<Picture>), Fault> {
    let (first, is_last): (BodyId, bool) = reader.take()?;
    let (mut pictures, mut last) = (Vec::new(), Picture::default());
    while !reader.is_empty() {
        let picture = Picture::read(reader, &last)?;
        require(picture.id() >= first && (pictures.is_empty() || picture.id() > last.id()))?;
        pictures.push(picture);
        last = picture;
    }
    Ok((first..=if is_last { BodyId::ANONYMOUS } else { last.id() }, pictures))
}

/// Fills packets with sections, starting another whenever one is full.
pub(crate) struct SnapshotWriter<'a, F> {
    tick: i64,
    number: &'a mut u16,
    packet: Vec<u8>,
    send: F,
}

impl<'a, F: FnMut(Vec<u8>)> SnapshotWriter<'a, F> {
    pub fn new(tick: i64, number: &'a mut u16, send: F) -> Self {
        let mut writer = Self { tick, number, packet: Vec::new(), send };
        writer.begin();
        writer
    }

    /// Comes first. The oldest events are left out if there is no room for them.
    pub fn own(&mut self, own: &Own<'_>) {
        self.packet.put(&(OWN, own.report, own.teleports, own.state));
        let room = (MAX_PACKET - PLATFORM_BYTES - 6).saturating_sub(self.packet.len());
        let (mut list, mut count, mut after) = (Vec::new(), 0_u8, own.events_after);
        for (tick, event) in own.events.iter().rev() {
            let before = list.len();
            list.put(&((self.tick - tick) as u32));
            if !events::write(&mut list, event) || list.len() > room || count == u8::MAX {
                list.truncate(before);
                after = *tick;
                break;
            }
            count += 1;
        }
        self.packet.put(&((self.tick - after) as u32, count));
        self.packet.append(&mut list);
    }

    pub fn platform(&mut self, platform: &PlatformPose) {
        self.section(&(PLATFORM, platform));
    }

    pub fn chunk(&mut self, offset: u64, chunk: &[u8]) {
        self.section(&(CHUNK, offset, chunk));
    }

    /// Ends the snapshot with pictures in the order of their ids, and returns the bytes that they took.
    pub fn finish<'p>(mut self, pictures: impl Iterator<Item = &'p Picture>) -> usize {
        let (none, mut total) = (Picture::default(), 0);
        self.section(&(REMOTES, BodyId(0), true));
        let (mut last, mut first, mut is_last_at) = (&none, BodyId(0), self.packet.len() - 1);
        for picture in pictures {
            let mut before = self.packet.len();
            picture.write(&mut self.packet, last);
            if self.packet.len() > MAX_PACKET {
                self.packet.truncate(before);
                self.packet[is_last_at] = 0;
                self.flush();
                self.packet.put(&(REMOTES, first, true));
                (before, is_last_at) = (self.packet.len(), self.packet.len() - 1);
                picture.write(&mut self.packet, &none);
            }
            total += self.packet.len() - before;
            (last, first) = (picture, BodyId(picture.id().0.saturating_add(1)));
        }
        (self.send)(self.packet);
        total
    }

    fn section(&mut self, section: &impl Serialize) {
        let before = self.packet.len();
        self.packet.put(section);
        if self.packet.len() > MAX_PACKET {
            self.packet.truncate(before);
            self.flush();
            self.packet.put(section);
        }
    }

    fn flush(&mut self) {
        (self.send)(std::mem::take(&mut self.packet));
        self.begin();
    }

    fn begin(&mut self) {
        // A section is written before it is known not to fit.
        self.packet.reserve(MAX_PACKET + 128);
        self.packet.put(&(SNAPSHOT, self.number.to_le_bytes(), self.tick));
        *self.number = self.number.wrapping_add(1);
    }
}
