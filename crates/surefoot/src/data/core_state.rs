//! The part of a character's state that every game shares.

use glam::{DQuat, DVec3, Vec3};

use super::{Contact, GroundContact, LayeredMove, Placement, Timers};
use crate::config::{CharacterShape, Config};
use crate::geometry::{Capsule, math};
use crate::tolerances::{LEAST_GROUND_COSINE, RISING};
use crate::world::BodyId;
use crate::{Error, limits};

/// Why a body is the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BaseKind {
    Floor,
    Character,
    Wall,
    /// It was the floor, and is still near enough below.
    Below,
    /// A mode asked for it, and keeps it until it lets go or ends.
    Held,
    /// The game asked for it.
    Parent,
}

/// What carries a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Base {
    pub body: BodyId,
    pub kind: BaseKind,
}

/// The last of a row of jumps off walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WallJump {
    /// The level direction that the wall faced.
    pub normal: Vec3,
    /// The metres from the feet up to the apex of the first jump off a wall that faced that way.
    pub headroom: f32,
}

impl WallJump {
    /// The most headroom either way, in metres.
    pub const HIGHEST: f64 = 1e9;
}

/// Where a character is and how it moves: all of its [`State`](crate::State) but the mode and the game's data.
///
/// A [`Character`](crate::Character) and a `State` both dereference to this, so these methods can be called on either.
/// A method that takes numbers returns [`Error::Invalid`], and changes nothing, if they are not finite or are past
/// the [`limits`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoreState {
    pub(crate) position: DVec3,
    /// Its own velocity, relative to `base_velocity`.
    pub(crate) velocity: DVec3,
    /// The base's velocity under the feet or, with no base, what was inherited from the last.
    pub(crate) base_velocity: DVec3,
    pub(crate) forward: DVec3,
    pub(crate) up: DVec3,
    /// The up axis that the game asked for.
    pub(crate) home_up: Vec3,
    /// From `up` to the body's up axis, so that upright is exactly zero.
    pub(crate) lean: Vec3,
    /// Hundredths of a degree from the facing to the way that the body points.
    pub(crate) body_turn: i16,
    pub(crate) shape: CharacterShape,
    pub(crate) radius: f64,
    pub(crate) height: f64,
    pub(crate) ground: Option<GroundContact>,
    pub(crate) base: Option<Base>,
    /// The base that the game set, or anonymous for none.
    pub(crate) parent: BodyId,
    /// The last base that was not held, whose axes input keeps while a mode holds another. Anonymous for none.
    pub(crate) input_base: BodyId,
    pub(crate) wall_jump: Option<WallJump>,
    /// How far it has been forced out of the plane that it is locked to, in metres along the normal.
    pub(crate) off_plane: f32,
    pub(crate) speed_scale: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) radius_scale: f32,
    pub(crate) height_scale: f32,
    /// The buttons that were held on its last tick.
    pub(crate) buttons: u32,
    /// Those of them whose press nothing has used yet.
    pub(crate) waiting: u32,
    pub(crate) timers: Timers,
    /// The volumes that it is in, by rising id, and then anonymous for the empty slots.
    pub(crate) volumes: [BodyId; limits::VOLUMES],
    /// The layered moves, oldest first, with the empty slots last.
    pub(crate) moves: [Option<LayeredMove>; limits::LAYERED_MOVES],
    /// How many air jumps it has made since it left the ground.
    pub(crate) air_jumps: u8,
    /// A jump is rising with its button still held.
    pub(crate) is_jump_held: bool,
    pub(crate) is_crouch_toggled: bool,
    pub(crate) is_crouched: bool,
    /// It was put here and has not yet looked for room and for the floor.
    pub(crate) needs_placing: bool,
}

impl CoreState {
    /// The feet: the capsule's lowest point, or the middle of a flat foot.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The velocity in the world, the base's included, in m/s. On the ground it follows the slope.
    #[inline]
    pub fn velocity(&self) -> DVec3 {
        self.relative_velocity() + self.base_velocity
    }

    /// The velocity relative to the base, in m/s: the one to animate legs by. In the air it is relative to the
    /// velocity that was inherited.
    #[inline]
    pub fn relative_velocity(&self) -> DVec3 {
        let Some(ground) = self.travel_normal() else { return self.velocity };
        self.velocity - self.up * (self.velocity.dot(ground) / ground.dot(self.up).max(LEAST_GROUND_COSINE))
    }

    /// The unit direction that it faces, at right angles to [`up`](Self::up).
    #[inline]
    pub fn forward(&self) -> DVec3 {
        self.forward
    }

    /// The facing, from -180° to 180°: 0 looks along -Z and 90 along -X.
    pub fn yaw(&self) -> f64 {
        math::forward_to_yaw(self.forward, self.up)
    }

    /// The capsule's unit axis. Gravity points against it.
    #[inline]
    pub fn up(&self) -> DVec3 {
        self.up
    }

    /// The up axis to draw the body with. It leans during a slide, while the capsule does not, and follows a turn of
    /// the capsule at `slide.lean_rate`.
    pub fn body_up(&self) -> DVec3 {
        if self.lean == Vec3::ZERO { self.up } else { (self.up + self.lean.as_dvec3()).normalize_or(self.up) }
    }

    /// The direction to draw the body in, at right angles to [`body_up`](Self::body_up). It follows the travel during
    /// a slide, while the facing, which a view follows, does not.
    pub fn body_forward(&self) -> DVec3 {
        math::arc(self.up, self.body_up()) * (math::turn(self.up, f64::from(self.body_turn) / 100.0) * self.forward)
    }

    /// The capsule's radius now, in metres.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The capsule's height now, in metres.
    #[inline]
    pub fn height(&self) -> f64 {
        self.height
    }

    /// The form that it collides with now. It takes another from its config when there is room.
    #[inline]
    pub fn shape(&self) -> CharacterShape {
        self.shape
    }

    /// Its shape with its feet somewhere else, and another height.
    #[inline]
    pub(crate) fn capsule_at(&self, feet: DVec3, height: f64) -> Capsule {
        self.shape.standing(feet, self.up, self.radius, height)
    }

    /// The capsule now, which has its [shape](Self::shape).
    #[inline]
    pub fn capsule(&self) -> Capsule {
        self.capsule_at(self.position, self.height)
    }

    /// Whether something supports it.
    #[inline]
    #[doc(alias = "is_on_floor", alias = "IsMovingOnGround", alias = "IsSupported")]
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Whether the capsule is lower than when standing, by choice or for want of room.
    #[inline]
    pub fn is_crouched(&self) -> bool {
        self.is_crouched
    }

    /// What supports it.
    #[inline]
    #[doc(alias = "CurrentFloor", alias = "get_floor_normal", alias = "GetGroundNormal")]
    pub fn ground(&self) -> Option<Contact> {
        self.ground.map(|ground| ground.contact(self.position))
    }

    /// The body or the character that carries it. A fixed floor counts.
    #[inline]
    #[doc(alias = "MovementBase", alias = "GetGroundBodyID", alias = "platform")]
    pub fn base(&self) -> Option<BodyId> {
        self.base.map(|base| base.body)
    }

    /// The base that the game [set](Self::set_parent).
    pub fn parent(&self) -> Option<BodyId> {
        Some(self.parent).filter(|&parent| parent != BodyId::ANONYMOUS)
    }

    /// The volumes that it is in, by rising id.
    pub fn volumes(&self) -> impl Iterator<Item = BodyId> + use<> {
        self.volumes.into_iter().take_while(|&body| body != BodyId::ANONYMOUS)
    }

    /// The layered moves that are running, oldest first.
    pub fn moves(&self) -> impl Iterator<Item = &LayeredMove> {
        self.moves.iter().flatten()
    }

    /// Its countdowns.
    #[inline]
    pub fn timers(&self) -> &Timers {
        &self.timers
    }

    /// The [bits](crate::Button::bit) of the buttons that were held on its last tick.
    pub fn buttons(&self) -> u32 {
        self.buttons
    }

    /// What its top speeds are multiplied by.
    #[inline]
    pub fn speed_scale(&self) -> f64 {
        self.speed_scale.into()
    }

    /// What gravity is multiplied by.
    #[inline]
    pub fn gravity_scale(&self) -> f64 {
        self.gravity_scale.into()
    }

    /// Where to draw it, with no interpolation.
    #[inline]
    pub fn placement(&self) -> Placement {
        Placement { position: self.position, forward: self.forward, up: self.up, height: self.height }
    }
}

impl CoreState {
    /// Adds a velocity, in m/s. An upward part lifts the character off the ground.
    #[doc(alias = "LaunchCharacter", alias = "knockback")]
    pub fn add_impulse(&mut self, velocity: impl Into<DVec3>) -> Result<(), Error> {
        let velocity = limits::vector("the impulse", velocity.into(), limits::SPEED)?;
        self.velocity = (self.velocity + velocity).clamp_length_max(limits::SPEED);
        if velocity.dot(self.up) > RISING {
            (self.ground, self.is_jump_held) = (None, false);
        }
        Ok(())
    }

    /// Sets the velocity in the world, in m/s. One that rises from the ground lifts the character off it.
    pub fn set_velocity(&mut self, velocity: impl Into<DVec3>) -> Result<(), Error> {
        let relative = limits::vector("the velocity", velocity.into(), limits::SPEED)? - self.base_velocity;
        self.ground =
            self.ground.filter(|ground| relative.dot(ground.surface_normal()).min(relative.dot(self.up)) <= RISING);
        let before = std::mem::replace(&mut self.velocity, relative.clamp_length_max(limits::SPEED));
        self.end_jump_if_launched(before);
        Ok(())
    }

    /// Puts the feet somewhere else, at rest, and ends its mode and its layered moves. On its next tick it gets out of
    /// any overlap and takes ground within 2 cm, as at spawning.
    pub fn teleport(&mut self, position: impl Into<DVec3>) -> Result<(), Error> {
        self.position = limits::point("the position", position.into())?;
        (self.velocity, self.base_velocity, self.ground, self.base) = (DVec3::ZERO, DVec3::ZERO, None, None);
        (self.moves, self.needs_placing) = ([None; limits::LAYERED_MOVES], true);
        (self.wall_jump, self.off_plane) = (None, 0.0);
        self.timers.set(super::Timer::Coyote, 0.0);
        Ok(())
    }

    /// Sets the facing, in degrees.
    pub fn set_yaw(&mut self, yaw: f64) -> Result<(), Error> {
        self.forward = math::yaw_to_forward(limits::number("the yaw", yaw, -1e9, 1e9)?, self.up);
        Ok(())
    }

    /// Points the up axis, and gravity against it, another way. The capsule turns on the first tick that it has room to.
    #[doc(alias = "up_direction", alias = "SetGravityDirection")]
    pub fn set_up(&mut self, up: impl Into<DVec3>) -> Result<(), Error> {
        self.home_up = limits::direction("the up axis", up.into())?.as_vec3();
        Ok(())
    }

    /// Multiplies its top speeds, by 0 to 1000.
    pub fn set_speed_scale(&mut self, scale: f64) -> Result<(), Error> {
        self.speed_scale = limits::number("the speed scale", scale, 0.0, 1e3)? as f32;
        Ok(())
    }

    /// Multiplies gravity, by 0 to 1000.
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<(), Error> {
        self.gravity_scale = limits::number("the gravity scale", scale, 0.0, 1e3)? as f32;
        Ok(())
    }

    /// Multiplies the capsule's radius and heights, each by 0.1 to 10. It shrinks at once, and grows when there is room.
    pub fn set_capsule_scale(&mut self, radius: f64, height: f64) -> Result<(), Error> {
        let scale = |value| limits::number("the capsule's scale", value, 0.1, 10.0).map(|value| value as f32);
        (self.radius_scale, self.height_scale) = (scale(radius)?, scale(height)?);
        Ok(())
    }

    /// Makes a body the base, whatever the character stands on, from the end of the next tick until it is set to
    /// `None`. It suits the inside of a train. World velocity stays continuous.
    pub fn set_parent(&mut self, parent: Option<BodyId>) {
        self.parent = parent.unwrap_or(BodyId::ANONYMOUS);
    }

    /// Starts a layered move. It is refused with [`Error::TooManyLayeredMoves`] if every slot is taken.
    pub fn add_move(&mut self, layered: LayeredMove) -> Result<(), Error> {
        layered.check()?;
        *self.moves.iter_mut().find(|slot| slot.is_none()).ok_or(Error::TooManyLayeredMoves)? = Some(layered);
        Ok(())
    }

    /// Stops the layered moves with this tag, leaving the velocity as it is.
    pub fn cancel_moves(&mut self, tag: u8) {
        self.retain_moves(|layered| layered.tag() != tag);
    }

    /// Moves and turns the whole state rigidly, as if the base had been at `to` rather than at `from`. Prediction uses
    /// it to compare and correct a rider in its ship's frame, and a floating origin can use it too.
    pub fn shift(&mut self, from: crate::Pose, to: crate::Pose) -> Result<(), Error> {
        let (from, to) = (from.checked()?, to.checked()?);
        self.position = limits::point("the shifted position", to.point_to_world(from.point_to_local(self.position)))?;
        for layered in self.moves.iter_mut().flatten() {
            layered.move_target(|point| to.point_to_world(from.point_to_local(point)));
        }
        if from.rotation != to.rotation {
            let turn = to.rotation * from.rotation.conjugate();
            self.turn_own_motion(math::twist(turn, self.up));
            self.turn_facing(math::twist(turn, self.up));
            self.base_velocity = math::twist(turn, self.up) * self.base_velocity;
            self.ground = self.ground.map(|ground| ground.turned(turn));
        }
        Ok(())
    }
}

impl CoreState {
    pub(crate) fn new(config: &Config, position: DVec3, up: DVec3) -> Self {
        let home_up = up.as_vec3();
        let up = home_up.as_dvec3().normalize();
        Self {
            position,
            velocity: DVec3::ZERO,
            base_velocity: DVec3::ZERO,
            forward: math::yaw_to_forward(0.0, up),
            up,
            home_up,
            lean: Vec3::ZERO,
            body_turn: 0,
            shape: config.shape,
            radius: config.radius,
            height: config.height,
            ground: None,
            base: None,
            parent: BodyId::ANONYMOUS,
            input_base: BodyId::ANONYMOUS,
            wall_jump: None,
            off_plane: 0.0,
            speed_scale: 1.0,
            gravity_scale: 1.0,
            radius_scale: 1.0,
            height_scale: 1.0,
            buttons: 0,
            waiting: 0,
            timers: Timers::default(),
            volumes: [BodyId::ANONYMOUS; limits::VOLUMES],
            moves: [None; limits::LAYERED_MOVES],
            air_jumps: 0,
            is_jump_held: false,
            is_crouch_toggled: false,
            is_crouched: false,
            needs_placing: true,
        }
    }

    /// A rise that the game has set is no jump's, so letting go of the button must not cut it.
    #[inline]
    pub(crate) fn end_jump_if_launched(&mut self, velocity_before: DVec3) {
        self.is_jump_held &= (self.velocity - velocity_before).dot(self.up).abs() <= RISING;
    }

    pub(crate) fn retain_moves(&mut self, keep: impl Fn(&LayeredMove) -> bool) {
        let mut kept = self.moves.into_iter().flatten().filter(keep);
        self.moves = std::array::from_fn(|_| kept.next());
    }

    /// The normal of the slope that travel follows on the ground. It is the face's, but a flat foot spans a ridge.
    #[inline]
    pub(crate) fn travel_normal(&self) -> Option<DVec3> {
        let (pushing, face) = self.ground.map(|ground| (ground.normal, ground.surface_normal()))?;
        let is_on_ridge = self.shape != CharacterShape::Capsule && pushing.dot(self.up) > face.dot(self.up);
        Some(if is_on_ridge { pushing } else { face })
    }

    pub(crate) fn turn_facing(&mut self, turn: DQuat) {
        self.forward = math::across(turn * self.forward, self.up).normalize_or(math::perpendicular(self.up));
    }

    pub(crate) fn turn_own_motion(&mut self, turn: DQuat) {
        self.velocity = turn * self.velocity;
        self.moves.iter_mut().flatten().for_each(|layered| layered.turn(turn));
    }
}
