//! Contact skins, which a character stands inside of.

use rapier3d::prelude::{Collider, RigidBodySet};

/// The thickest skins, in metres, among some colliders that a proxy could push.
#[derive(Clone, Copy, Default)]
pub(crate) struct Skins {
    pub any: f32,
    /// Among soft bodies alone.
    pub soft: f32,
}

impl Skins {
    pub fn add(&mut self, collider: &Collider, bodies: &RigidBodySet) {
        let skin = collider.contact_skin();
        if skin <= 0.0 || collider.is_sensor() {
            return;
        }
        if collider.deformable_mesh_ref().is_some() {
            (self.any, self.soft) = (self.any.max(skin), self.soft.max(skin));
        } else if collider.parent().and_then(|parent| bodies.get(parent)).is_some_and(|body| body.is_dynamic()) {
            self.any = self.any.max(skin);
        }
    }
}
