//! A shape with a place, a surface and a way of moving.

use glam::{DQuat, DVec3};

use super::{BodyId, Layers, Path, Shape};
use crate::geometry::{Pose, math};
use crate::{Error, limits};

/// What a body that blocks nothing does to characters inside it. Every kind reports entering and leaving.
///
/// A volume needs a solid shape: a triangle mesh has no inside, and counts only while it is touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Volume {
    /// Nothing more.
    Trigger,
    /// Characters that can swim do so in it.
    Water,
    /// Characters that can climb do so in it, from the side of the body's +Z axis.
    Ladder,
    /// Wind or a current, in the body's axes. Across a character's up axis it is a velocity in metres a second, and
    /// along it an acceleration in metres a second squared.
    Push(DVec3),
    /// A gravity room: this direction, in the body's axes, is the up axis of a character whose middle is in it. Of
    /// several volumes that set the up axis, the smallest counts.
    Up(DVec3),
    /// A planet's field: the up axis points away from the body's origin.
    UpOutward,
}

#[derive(Clone, Debug)]
pub(super) enum Motion {
    Fixed,
    Posed,
    Path(Path),
}

/// Something to collide with or to be inside. Cloning it shares the shape.
///
/// The world checks a body's numbers when it is inserted.
#[derive(Clone, Debug)]
#[must_use]
pub struct Body {
    shape: Shape,
    pub(super) pose: Pose,
    pub(super) motion: Motion,
    pub(super) parent: Option<BodyId>,
    layers: Layers,
    blocks: Layers,
    grip: f64,
    surface_velocity: DVec3,
    surface_spin: DVec3,
    volume: Option<Volume>,
    mass: Option<f64>,
    owner: Option<BodyId>,
    max_slope: Option<f64>,
    is_one_way: bool,
}

impl Body {
    /// A fixed, solid body at the origin, on layer 1.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            pose: Pose::IDENTITY,
            motion: Motion::Fixed,
            parent: None,
            layers: Layers::FIRST,
            blocks: Layers::ALL,
            grip: 1.0,
            surface_velocity: DVec3::ZERO,
            surface_spin: DVec3::ZERO,
            volume: None,
            mass: None,
            owner: None,
            max_slope: None,
            is_one_way: false,
        }
    }

    /// Places it, in metres.
    pub fn at(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Turns it by degrees about X, then Y, then Z, all fixed axes.
    pub fn rotated(self, degrees: impl Into<DVec3>) -> Self {
        self.with_rotation(math::euler(degrees.into()))
    }

    /// Turns it by a unit quaternion.
    pub fn with_rotation(mut self, rotation: DQuat) -> Self {
        self.pose.rotation = rotation;
        self
    }

    /// Places and turns it.
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Makes it follow a path, which then gives its whole pose.
    pub fn along(self, path: Path) -> Self {
        Self { motion: Motion::Path(path), ..self }
    }

    /// Says that the game will move it with [`BuiltinWorld::set_pose`](super::BuiltinWorld::set_pose). A fixed body
    /// becomes such a body when it is first moved, so this only saves that change.
    pub fn posed(self) -> Self {
        Self { motion: Motion::Posed, ..self }
    }

    /// Makes its pose or path relative to another body, which must be in the world first.
    pub fn child_of(self, parent: impl Into<BodyId>) -> Self {
        Self { parent: Some(parent.into()), ..self }
    }

    /// Gives it another shape.
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Sets the layers that it is on.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Limits it to characters on these layers. Others pass through it.
    pub fn with_blocks(self, blocks: Layers) -> Self {
        Self { blocks, ..self }
    }

    /// Scales acceleration, braking and a slide's drag on it: 1 is ordinary ground, 0.1 is ice. From 0 to 1000.
    pub fn with_grip(self, grip: f64) -> Self {
        Self { grip, ..self }
    }

    /// Gives it a slope limit of its own, from 0° to 89°, in place of each character's `max_slope`: a low one for scree
    /// or ice, and a high one for a net.
    #[doc(alias = "WalkableSlopeOverride")]
    pub fn with_max_slope(self, degrees: impl Into<Option<f64>>) -> Self {
        Self { max_slope: degrees.into(), ..self }
    }

    /// Makes it solid only to feet that come from its own +Y side, and that do not hold [drop](crate::Button::DROP).
    /// [`Queries`](crate::Queries) still meet all of it.
    #[doc(alias = "one_way_collision", alias = "PlatformEffector2D")]
    pub fn one_way(self, is_one_way: bool) -> Self {
        Self { is_one_way, ..self }
    }

    /// Makes it a belt: its surface moves at this many metres a second, in its own axes, and it does not.
    pub fn with_surface_velocity(self, velocity: impl Into<DVec3>) -> Self {
        Self { surface_velocity: velocity.into(), ..self }
    }

    /// Turns its surface about its origin. The axis is in its own axes, scaled to degrees a second.
    pub fn with_surface_spin(self, spin: impl Into<DVec3>) -> Self {
        Self { surface_spin: spin.into(), ..self }
    }

    /// Makes it a volume, or solid again with `None`.
    pub fn with_volume(self, volume: impl Into<Option<Volume>>) -> Self {
        Self { volume: volume.into(), ..self }
    }

    /// Says that a physics engine moves it and gives its mass in kilograms. Characters then report the
    /// [`Impulse`](crate::Impulse)s that they give it.
    pub fn with_mass(self, mass: impl Into<Option<f64>>) -> Self {
        Self { mass: mass.into(), ..self }
    }

    /// Hides it from the character with this id, whose shield or backpack it is.
    pub fn attached_to(self, character: impl Into<BodyId>) -> Self {
        Self { owner: Some(character.into()), ..self }
    }

    /// Its shape.
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where its own pose or path puts it at `time` seconds, relative to its parent.
    pub fn pose_at(&self, time: f64) -> Pose {
        self.path().map_or(self.pose, |path| path.pose(time))
    }

    /// The path that it follows.
    pub fn path(&self) -> Option<&Path> {
        if let Motion::Path(path) = &self.motion { Some(path) } else { None }
    }

    /// Whether it has no path, parent or mass, and is not posed by the game.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        matches!(self.motion, Motion::Fixed) && self.parent.is_none() && self.mass.is_none()
    }

    /// The body that it moves with.
    pub fn parent(&self) -> Option<BodyId> {
        self.parent
    }

    /// The layers that it is on.
    #[inline]
    pub fn layers(&self) -> Layers {
        self.layers
    }

    /// The layers of the characters that it acts on.
    #[inline]
    pub fn blocks(&self) -> Layers {
        self.blocks
    }

    /// Its grip, where 1 is ordinary ground.
    #[inline]
    pub fn grip(&self) -> f64 {
        self.grip
    }

    /// Its own slope limit, in degrees.
    #[inline]
    pub fn max_slope(&self) -> Option<f64> {
        self.max_slope
    }

    /// Whether it is solid only from its own +Y side.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    /// Its surface's velocity in its own axes, in metres a second.
    #[inline]
    pub fn surface_velocity(&self) -> DVec3 {
        self.surface_velocity
    }

    /// Its surface's spin in its own axes, in degrees a second.
    #[inline]
    pub fn surface_spin(&self) -> DVec3 {
        self.surface_spin
    }

    /// What kind of volume it is, or `None` if it is solid.
    #[inline]
    pub fn volume(&self) -> Option<Volume> {
        self.volume
    }

    /// Its mass in kilograms, if a physics engine moves it.
    pub fn mass(&self) -> Option<f64> {
        self.mass
    }

    /// The character that it is attached to.
    #[inline]
    pub fn owner(&self) -> Option<BodyId> {
        self.owner
    }

    #[inline]
    pub(crate) fn is_belt(&self) -> bool {
        self.surface_velocity != DVec3::ZERO || self.surface_spin != DVec3::ZERO
    }

    pub(super) fn checked(mut self) -> Result<Self, Error> {
        self.pose = self.pose.checked()?;
        limits::number("the grip", self.grip, 0.0, 1e3)?;
        limits::vector("the surface velocity", self.surface_velocity, limits::SPEED)?;
        limits::vector("the surface spin", self.surface_spin, 1e6)?;
        limits::number("the mass", self.mass.unwrap_or(1.0), 1e-9, 1e30)?;
        limits::number("the max slope", self.max_slope.unwrap_or(0.0), 0.0, 89.0)?;
        if let Some(Volume::Up(axis)) = self.volume {
            limits::direction("the up axis", axis)?;
        }
        if let Some(Volume::Push(push)) = self.volume {
            limits::vector("the push", push, limits::SPEED)?;
        }
        Ok(self)
    }
}
