//! What a character touches and stands on.

use glam::{DQuat, DVec3, Vec3};

use crate::world::{BodyId, Hit};

/// Which side of the character a contact is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContactKind {
    /// It supports the character.
    Floor,
    /// It is too steep to stand on.
    Wall,
    /// It faces down by more than 45°.
    Ceiling,
}

/// A surface that the character touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Floor, wall or ceiling.
    pub kind: ContactKind,
    /// Where the surface is touched. On the bevel of a step, it is the tread's edge.
    pub point: DVec3,
    /// The unit direction in which it pushes the capsule.
    pub normal: DVec3,
    /// The unit normal of the face itself. On the edge of a step it is the tread's.
    pub surface_normal: DVec3,
    /// The body, or the other character.
    pub body: BodyId,
    /// The triangle's number within the body's shape, to look up a material by.
    pub triangle: u32,
    /// Whether it is another character.
    pub is_character: bool,
}

impl Contact {
    #[inline]
    pub(crate) fn of(hit: &Hit, kind: ContactKind) -> Self {
        let Hit { point, normal, surface_normal, body, triangle, is_character, .. } = *hit;
        Self { kind, point, normal, surface_normal, body, triangle, is_character }
    }
}

/// What holds a character up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroundKind {
    /// A walkable face.
    Face,
    /// An edge or a corner of a walkable face, or the riser below one.
    Edge,
    /// Faces that are each too steep, or the top of something thin.
    Wedge,
    /// Another character's head.
    Character,
}

/// The ground as the state keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroundContact {
    /// The direction in which it pushes the capsule.
    pub normal: DVec3,
    /// The normal of the face itself. It differs from `normal` only on an edge.
    pub surface_normal: Vec3,
    /// From the feet to the point that is touched.
    pub offset: Vec3,
    pub body: BodyId,
    pub triangle: u32,
    pub kind: GroundKind,
}

impl GroundContact {
    #[inline]
    pub fn surface_normal(&self) -> DVec3 {
        if self.kind == GroundKind::Edge { self.surface_normal.as_dvec3().normalize() } else { self.normal }
    }

    #[inline]
    pub fn contact(&self, feet: DVec3) -> Contact {
        Contact {
            kind: ContactKind::Floor,
            point: feet + self.offset.as_dvec3(),
            normal: self.normal,
            surface_normal: self.surface_normal(),
            body: self.body,
            triangle: self.triangle,
            is_character: self.kind == GroundKind::Character,
        }
    }

    pub fn turned(&self, turn: DQuat) -> Self {
        let surface_normal = (turn * self.surface_normal.as_dvec3()).normalize().as_vec3();
        Self { normal: (turn * self.normal).normalize(), surface_normal, ..*self }
    }
}
