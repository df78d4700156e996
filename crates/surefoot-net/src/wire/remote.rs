//! What is sent of a remote character: enough to draw it and to collide with it.

use surefoot::config::CharacterShape;
use surefoot::glam::DVec3;
use surefoot::modes::{Game, Mode};
use surefoot::{BodyId, BodyView, Capsule, Character, Layers, Pose, math};

use super::motion::{METRE, METRE_A_SECOND, Motion, PITCH_DEGREE, YAW_DEGREE};

/// The steps in the length of a unit vector.
const UNIT: f64 = 4096.0;
const UPRIGHT: [i32; 3] = [0, UNIT as i32, 0];

/// A character's shape and motion in some frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RemotePose {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The part of the velocity that a belt gives.
    pub drift: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub body_up: DVec3,
    pub body_forward: DVec3,
    pub shape: CharacterShape,
    pub radius: f64,
    pub height: f64,
    /// In degrees.
    pub pitch: f64,
}

/// The feet and the up axis a share of the way between two such pairs. It is the middle that goes straight, since the
/// feet jump to the other end when gravity flips.
pub(crate) fn stance_between(from: (DVec3, DVec3), to: (DVec3, DVec3), height: f64, share: f64) -> (DVec3, DVec3) {
    let (feet, axis) = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
    let up = axis.normalize_or(to.1);
    (feet + (axis - up) * (height / 2.0), up)
}

impl RemotePose {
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
        let height = self.height + (to.height - self.height) * share;
        let (position, up) = stance_between((self.position, self.up), (to.position, to.up), height, share);
        Self {
            position,
            velocity: self.velocity + (to.velocity - self.velocity) * share,
            drift: self.drift + (to.drift - self.drift) * share,
            forward: direction(self.forward, to.forward),
            up,
            body_up: direction(self.body_up, to.body_up),
            body_forward: direction(self.body_forward, to.body_forward),
            shape: self.shape,
            radius: self.radius + (to.radius - self.radius) * share,
            height,
            pitch: self.pitch + (to.pitch - self.pitch) * share,
        }
    }

    pub fn capsule(&self) -> Capsule {
        self.shape.standing(self.position, self.up, self.radius, self.height)
    }
}

/// Which other characters one blocks, and is blocked by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Blocking {
    pub layers: Layers,
    pub mask: Layers,
}

impl Blocking {
    pub fn of<G: Game>(character: &Character<G>) -> Self {
        let (collision, traits) = (&character.config().collision, character.mode().traits());
        match collision.characters && traits.collides() {
            true => Self { layers: collision.layers, mask: character.collision_mask() },
            false => Self { layers: Layers::NONE, mask: Layers::NONE },
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.mask.intersects(other.layers) && other.mask.intersects(self.layers)
    }
}

/// A character at one tick, rounded, in the frame of the moving body that it rides or else in the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QuantisedRemote {
    pub id: BodyId,
    pub base: Option<BodyId>,
    pub motion: Motion,
    pub mode: &'static str,
    pub is_grounded: bool,
    pub is_crouched: bool,
    pub blocking: Blocking,
    /// A count that wraps.
    pub(super) teleports: u8,
    pub(super) drift: [i32; 3],
    pub(super) up: [i32; 3],
    /// From the capsule's up axis to the body's, and then from the facing to the body's, in steps of the yaw's size
    /// times 16.
    pub(super) lean: [i32; 4],
    pub(super) shape: CharacterShape,
    pub(super) radius: i32,
    pub(super) height: i32,
}

fn rounded(vector: DVec3, unit: f64) -> [i32; 3] {
    vector.to_array().map(|part| nearest(part * unit) as i32)
}

/// Much quicker than `round` where that is a call into the C library.
fn nearest(value: f64) -> i64 {
    (value + 0.5_f64.copysign(value)) as i64
}

fn vector(steps: [i32; 3], unit: f64) -> DVec3 {
    DVec3::from(steps.map(f64::from)) / unit
}

impl QuantisedRemote {
    /// What one is coded against when the client has nothing of it. It is a usual character, since that is shortest.
    pub(super) fn unknown(id: BodyId) -> Self {
        Self {
            id,
            base: None,
            motion: Motion::default(),
            mode: "walking",
            is_grounded: true,
            is_crouched: false,
            blocking: Blocking { layers: Layers::FIRST, mask: Layers::ALL },
            teleports: 0,
            drift: [0; 3],
            up: UPRIGHT,
            lean: [0; 4],
            shape: CharacterShape::Capsule,
            radius: 307,
            height: 1843,
        }
    }

    pub fn of<G: Game>(character: &Character<G>, id: BodyId, base: Option<&BodyView<'_>>, dt: f64) -> Self {
        let pose = base.map_or(Pose::IDENTITY, |base| base.end);
        let to_local = pose.rotation.conjugate();
        let carried = base.map_or(DVec3::ZERO, |base| base.velocity_at(character.position(), dt));
        let velocity = character.velocity() - carried;
        let drift = if character.is_grounded() { velocity - character.relative_velocity() } else { DVec3::ZERO };
        let (forward, up) = (character.forward(), character.up());
        let [local_up, body_up] = [up, character.body_up()].map(|up| rounded(to_local * up, UNIT));
        let yaw = math::forward_to_yaw(to_local * forward, vector(local_up, UNIT).normalize_or(DVec3::Y));
        let body_forward = math::arc(character.body_up(), up) * character.body_forward();
        let body_turn = math::atan2(forward.cross(body_forward).dot(up), forward.dot(body_forward));
        let [x, y, z] = [0, 1, 2].map(|axis| body_up[axis] - local_up[axis]);
        Self {
            id,
            base: base.map(|base| base.id),
            motion: Motion {
                position: pose.point_to_local(character.position()).to_array().map(|part| nearest(part * METRE)),
                velocity: rounded(to_local * velocity, METRE_A_SECOND),
                yaw: nearest(yaw * YAW_DEGREE) as u16,
                pitch: 0,
            },
            mode: character.mode_name(),
            is_grounded: character.is_grounded(),
            is_crouched: character.is_crouched(),
            blocking: Blocking::of(character),
            teleports: 0,
            drift: rounded(to_local * drift, METRE_A_SECOND),
            up: local_up,
            lean: [x, y, z, nearest(body_turn * YAW_DEGREE / 256.0) as i32 * 16],
            shape: character.shape(),
            radius: nearest(character.radius() * METRE) as i32,
            height: nearest(character.height() * METRE) as i32,
        }
    }

    pub fn with_teleports(self, teleports: u8) -> Self {
        Self { teleports, ..self }
    }

    pub fn with_pitch(self, degrees: f64) -> Self {
        Self { motion: Motion { pitch: nearest(degrees * PITCH_DEGREE) as i16, ..self.motion }, ..self }
    }

    pub fn has_teleported_since(&self, earlier: &Self) -> bool {
        self.teleports != earlier.teleports
    }

    /// In metres.
    pub fn height(&self) -> f64 {
        f64::from(self.height) / METRE
    }

    pub fn pose(&self) -> RemotePose {
        let [x, y, z, body_turn] = self.lean;
        let (up, lean) = (vector(self.up, UNIT), vector([x, y, z], UNIT));
        let [up, body_up] = [up, up + lean].map(|up| up.normalize_or(DVec3::Y));
        let facing = |turn: f64| math::yaw_to_forward((f64::from(self.motion.yaw) + turn) / YAW_DEGREE, up);
        RemotePose {
            position: self.motion.position_after(0.0),
            velocity: self.motion.velocity(),
            drift: vector(self.drift, METRE_A_SECOND),
            forward: facing(0.0),
            body_forward: math::arc(up, body_up) * facing(f64::from(body_turn) * 16.0),
            up,
            body_up,
            shape: self.shape,
            radius: f64::from(self.radius) / METRE,
            height: self.height(),
            pitch: f64::from(self.motion.pitch) / PITCH_DEGREE,
        }
    }
}
