//! Keeps a character and its node's transform in step, whichever of them was changed.

use godot::prelude::*;
use surefoot::glam::{DMat3, DVec3};
use surefoot::{Error, Placement, math};

use super::Actor;
use crate::convert::{basis, dvec, matrix, vector};
use crate::mirror::JUMP;

pub struct Placing {
    /// The node's global and local transforms when the two last agreed.
    agreed: Option<[Transform3D; 2]>,
    /// The scale and tilt that a script gave the node, which are kept and have no effect.
    extra: DMat3,
    /// The up axis that a script asked for.
    pub up: DVec3,
}

impl Default for Placing {
    fn default() -> Self {
        Self { agreed: None, extra: DMat3::IDENTITY, up: DVec3::Y }
    }
}

impl Actor {
    pub fn up_direction(&self) -> DVec3 {
        if self.played.is_some() { self.character.up() } else { self.placing.up }
    }

    pub fn set_up_direction(&mut self, up: DVec3) -> Result<(), Error> {
        self.character.set_up(up).map(|()| self.placing.up = up.normalize())
    }

    /// A node that was moved takes the character along, with its velocity. One that was turned turns it.
    pub(super) fn read_transform(&mut self) -> Result<(), Error> {
        if self.seat.is_none() {
            return Ok(());
        }
        let (global, before) = (self.node.get_global_transform(), self.placing.agreed);
        if before.is_some_and(|[before, _]| before == global) {
            return Ok(());
        }
        let local = self.node.get_transform();
        self.placing.agreed = Some([global, local]);
        // A parent that glides is a ship, which carries the character as its floor already.
        let is_by_parent = before.is_some_and(|[_, before]| before == local);
        if is_by_parent && before.is_some_and(|[before, _]| f64::from(before.origin.distance_to(global.origin)) < JUMP)
        {
            return Ok(());
        }
        // Rounding moves the origin a little when a child of a turned parent is turned.
        let has_moved = before.is_none_or(|[_, before]| is_by_parent || before.origin != local.origin);
        if has_moved {
            let velocity = self.character.relative_velocity();
            self.character.teleport(dvec(global.origin))?;
            self.character.set_velocity(velocity)?;
            self.drawing.cut();
        }
        if before.is_none_or(|[before, _]| before.basis != global.basis) {
            let whole = matrix(global.basis);
            if !whole.is_finite() || whole.determinant() == 0.0 {
                return Err(Error::invalid("its basis", "is flat or not finite"));
            }
            let up = self.character.up();
            // A script that sets `up_direction` may have tilted the node to it, which the character has yet to follow.
            let is_ahead = whole.y_axis.dot(self.placing.up) > whole.y_axis.dot(up);
            let whole = if is_ahead { DMat3::from_quat(math::arc(self.placing.up, up)) * whole } else { whole };
            if let Some(forward) = math::across(-whole.z_axis, up).try_normalize() {
                self.character.set_yaw(math::forward_to_yaw(forward, up))?;
            }
            let extra = DMat3::from_quat(self.character.placement().rotation()).transpose() * whole;
            // Otherwise rounding would add up, over a million turns of the mouse.
            if !extra.abs_diff_eq(self.placing.extra, 1e-5) {
                self.placing.extra = extra;
            }
        }
        Ok(())
    }

    /// The degrees by which a script has turned the node since it was last put in place.
    pub fn node_turn(&self) -> f64 {
        let Some([agreed, _]) = self.placing.agreed else { return 0.0 };
        let (up, now) = (self.character.up(), self.node.get_global_transform().basis);
        let [from, to] = [agreed.basis, now].map(|basis| math::across(-dvec(basis.col_c()), up));
        let angle = if agreed.basis == now { 0.0 } else { math::angle_about(up, from, to) };
        if angle.is_finite() { angle } else { 0.0 }
    }

    /// Puts the node, and the shape that Godot's physics sees, where the character is.
    pub fn write_transform(&mut self) {
        self.put(self.character.placement(), self.character.radius());
    }

    pub fn put(&mut self, placement: Placement, radius: f64) {
        if self.seat.is_none() {
            return;
        }
        let Placement { forward, up, position, .. } = placement;
        let whole = DMat3::from_cols(forward.cross(up), up, -forward) * self.placing.extra;
        let global = Transform3D::new(basis(whole), vector(position));
        let node = &mut *self.node;
        if self.placing.agreed.is_none_or(|[agreed, _]| agreed != global) || node.get_global_transform() != global {
            node.set_global_transform(global);
            self.placing.agreed = Some([node.get_global_transform(), node.get_transform()]);
        }
        let shape = self.character.shape();
        // A box keeps to the world's axes.
        let undo = match shape {
            surefoot::config::CharacterShape::Box => whole.inverse() * DMat3::from_quat(math::arc(DVec3::Y, up)),
            _ => self.placing.extra.inverse(),
        };
        self.proxy.fit(&mut self.node, (shape, radius, placement.height), undo);
    }
}
