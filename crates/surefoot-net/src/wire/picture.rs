//! What is sent of a remote character: enough to draw it and to collide with it.

use surefoot::glam::DVec3;
use surefoot::modes::Game;
use surefoot::{BodyId, BodyView, Capsule, Character, Layers, Pose, limits, math};

use super::scratch::Scratch;
use super::{Fault, Put, Reader, names, require};

const METRE: f64 = 1024.0;
const METRE_A_SECOND: f64 = 32.0;
const DEGREE: f64 = 65536.0 / 360.0;
const UNIT: f64 = 4096.0;
const UPRIGHT: [i32; 3] = [0, UNIT as i32, 0];

const GROUNDED: u8 = 1;
const CROUCHED: u8 = 2;
/// Two bits count teleports.
const TELEPORTS: u8 = 4 | 8;
const NEW_FRAME: u8 = 16;
const NEW_BUILD: u8 = 32;
const TILTED: u8 = 64;
const ON_BELT: u8 = 128;

/// A character's shape and motion in some frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Figure {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The part of the velocity that a belt gives.
    pub drift: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub body_up: DVec3,
    pub body_forward: DVec3,
    pub radius: f64,
    pub height: f64,
}

impl Figure {
    pub fn moved(&self, pose: &Pose) -> Self {
        let [velocity, drift, forward, up, body_up, body_forward] =
            [self.velocity, self.drift, self.forward, self.up, self.body_up, self.body_forward]
                .map(|vector| pose.rotation * vector);
        Self {
            position: pose.point_to_world(self.position),
            velocity,
            drift,
            forward,
            up,
            body_up,
            body_forward,
            ..*self
        }
    }

    pub fn lerp(&self, to: &Self, share: f64) -> Self {
        let direction = |from: DVec3, to: DVec3| (from + (to - from) * share).normalize_or(to);
        Self {
            position: self.position + (to.position - self.position) * share,
            velocity: self.velocity + (to.velocity - self.velocity) * share,
            drift: self.drift + (to.drift - self.drift) * share,
            forward: direction(self.forward, to.forward),
            up: direction(self.up, to.up),
            body_up: direction(self.body_up, to.body_up),
            body_forward: direction(self.body_forward, to.body_forward),
            radius: self.radius + (to.radius - self.radius) * share,
            height: self.height + (to.height - self.height) * share,
        }
    }

    pub fn capsule(&self) -> Capsule {
        Capsule::standing(self.position, self.up, self.radius, self.height)
    }
}

/// A character at one tick, rounded, in the frame of the moving body that it rides or else in the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Picture {
    id: u32,
    pub frame: Option<BodyId>,
    pub mode: &'static str,
    mode_code: u8,
    flags: u8,
    position: [i64; 3],
    velocity: [i32; 3],
    drift: [i32; 3],
    yaw: u16,
    /// The capsule's and the body's.
    ups: [[i32; 3]; 2],
    /// From the facing to the way that the body points, in 256ths of a circle.
    body_turn: i8,
    /// Radius, height, and the layers on which it blocks.
    build: [u32; 3],
}

fn rounded(vector: DVec3, unit: f64) -> [i32; 3] {
    vector.to_array().map(|part| (part * unit).round() as i32)
}

fn vector(steps: [i32; 3], unit: f64) -> DVec3 {
    DVec3::from(steps.map(f64::from)) / unit
}

impl Picture {
    pub fn of<G: Game>(character: &Character<G>, id: BodyId, frame: Option<&BodyView<'_>>, dt: f64) -> Self {
        let pose = frame.map_or(Pose::IDENTITY, |frame| frame.end);
        let to_local = pose.rotation.conjugate();
        let carried = frame.map_or(DVec3::ZERO, |frame| frame.velocity_at(character.position(), dt));
        let velocity = character.velocity() - carried;
        let drift = if character.is_grounded() { velocity - character.relative_velocity() } else { DVec3::ZERO };
        let ups = [character.up(), character.body_up()].map(|up| rounded(to_local * up, UNIT));
        let yaw = math::forward_to_yaw(to_local * character.forward(), vector(ups[0], UNIT).normalize_or(DVec3::Y));
        let (forward, up) = (character.forward(), character.up());
        let body_forward = math::arc(character.body_up(), up) * character.body_forward();
        let body_turn = math::atan2(forward.cross(body_forward).dot(up), forward.dot(body_forward));
        let collision = &character.config().collision;
        let layers = if collision.characters { collision.layers } else { Layers::NONE };
        let [radius, height] = [character.radius(), character.height()].map(|metres| (metres * METRE).round() as u32);
        Self {
            id: id.0,
            frame: frame.map(|frame| frame.id),
            mode: character.mode_name(),
            mode_code: names::code(character.mode_name()),
            flags: (u8::from(character.is_grounded()) * GROUNDED) | (u8::from(character.is_crouched()) * CROUCHED),
            position: pose.point_to_local(character.position()).to_array().map(|part| (part * METRE).round() as i64),
            velocity: rounded(to_local * velocity, METRE_A_SECOND),
            drift: rounded(to_local * drift, METRE_A_SECOND),
            yaw: (yaw * DEGREE).round() as i32 as u16,
            ups,
            body_turn: (body_turn * DEGREE / 256.0).round() as i32 as i8,
            build: [radius, height, layers.bits()],
        }
    }

    pub fn with_teleports(self, count: u8) -> Self {
        Self { flags: self.flags | (count << 2 & TELEPORTS), ..self }
    }

    pub fn id(&self) -> BodyId {
        BodyId(self.id)
    }

    pub fn is_grounded(&self) -> bool {
        self.flags & GROUNDED != 0
    }

    pub fn is_crouched(&self) -> bool {
        self.flags & CROUCHED != 0
    }

    pub fn layers(&self) -> Layers {
        Layers::from_bits(self.build[2])
    }

    pub fn has_teleported_since(&self, earlier: &Self) -> bool {
        (self.flags ^ earlier.flags) & TELEPORTS != 0
    }

    /// Its feet after carrying on for a time, in its frame. This is much cheaper than the whole figure.
    pub fn position_after(&self, seconds: f64) -> DVec3 {
        DVec3::from(self.position.map(|steps| steps as f64)) / METRE + vector(self.velocity, METRE_A_SECOND) * seconds
    }

    /// How far it may reach from its feet by the end of a tick, in metres.
    pub fn reach(&self, dt: f64) -> f64 {
        f64::from(self.build[1]) / METRE + vector(self.velocity, METRE_A_SECOND).length() * dt
    }

    pub fn figure(&self) -> Figure {
        let [up, body_up] = self.ups.map(|up| vector(up, UNIT).normalize_or(DVec3::Y));
        let facing = |turn: f64| math::yaw_to_forward((f64::from(self.yaw) + turn) / DEGREE, up);
        Figure {
            position: self.position_after(0.0),
            velocity: vector(self.velocity, METRE_A_SECOND),
            drift: vector(self.drift, METRE_A_SECOND),
            forward: facing(0.0),
            body_forward: math::arc(up, body_up) * facing(f64::from(self.body_turn) * 256.0),
            up,
            body_up,
            radius: f64::from(self.build[0]) / METRE,
            height: f64::from(self.build[1]) / METRE,
        }
    }

    /// Writes how it differs from the one before it in the packet, whose id is no higher.
    #[inline(always)]
    pub(super) fn write(&self, bytes: &mut Vec<u8>, last: &Self) {
        let differences = [
            (self.frame != last.frame, NEW_FRAME),
            (self.build != last.build, NEW_BUILD),
            (self.ups != [UPRIGHT; 2] || self.body_turn != 0, TILTED),
            (self.drift != [0; 3], ON_BELT),
        ];
        let flags = differences.iter().fold(self.flags, |flags, &(is_set, flag)| flags | (u8::from(is_set) * flag));
        let offset = [0, 1, 2].map(|axis| self.position[axis] - last.position[axis]);
        Scratch::append(bytes, |head| {
            head.unsigned((self.id - last.id).into());
            head.byte(flags);
            offset.into_iter().for_each(|steps| head.signed(steps));
            self.velocity.into_iter().for_each(|steps| head.signed(steps.into()));
            self.yaw.to_le_bytes().into_iter().for_each(|byte| head.byte(byte));
        });
        names::write(bytes, self.mode_code, self.mode);
        if flags & NEW_FRAME != 0 {
            bytes.put(&self.frame.map_or(0, |frame| frame.0.wrapping_add(1)));
        }
        if flags & NEW_BUILD != 0 {
            bytes.put(&self.build);
        }
        if flags & TILTED != 0 {
            bytes.put(&(self.ups, self.body_turn));
        }
        if flags & ON_BELT != 0 {
            bytes.put(&self.drift);
        }
    }

    pub(super) fn read(reader: &mut Reader<'_>, last: &Self) -> Result<Self, Fault> {
        let (gap, flags, offset, velocity, yaw): (u32, u8, [i64; 3], [i32; 3], _) = reader.take()?;
        let mode = names::read(reader)?;
        let picture = Self {
            id: last.id.checked_add(gap).ok_or(Fault::Malformed)?,
            mode,
            mode_code: names::code(mode),
            flags: flags & (GROUNDED | CROUCHED | TELEPORTS),
            position: [0, 1, 2].map(|axis| last.position[axis].saturating_add(offset[axis])),
            velocity,
            yaw: u16::from_le_bytes(yaw),
            frame: if flags & NEW_FRAME != 0 { reader.take::<u32>()?.checked_sub(1).map(BodyId) } else { last.frame },
            build: if flags & NEW_BUILD != 0 { reader.take()? } else { last.build },
            ups: if flags & TILTED != 0 { reader.take()? } else { [UPRIGHT; 2] },
            body_turn: if flags & TILTED != 0 { reader.take()? } else { 0 },
            drift: if flags & ON_BELT != 0 { reader.take()? } else { [0; 3] },
        };
        let is_near = picture.position.iter().all(|&steps| (steps as f64).abs() <= 4.0 * limits::COORDINATE * METRE);
        let [radius, height, _] = picture.build.map(|steps| f64::from(steps) / METRE);
        require(is_near && radius > 0.0 && radius <= 1001.0 && height <= 10_001.0).map(|()| picture)
    }
}
