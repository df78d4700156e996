//! The bodies that `surefoot-net` moves or changes, which Rapier then follows.

use rapier3d::math;
use rapier3d::prelude::{ColliderHandle, ColliderSet, RigidBodySet};
use surefoot::{Body, BodyId, Error, Pose, Tick, World};
use surefoot_net::PoseHistory;

use super::RapierWorld;
use crate::collider::Authority;
use crate::convert::{narrow, widen_pose};
use crate::watch::index_of;

/// From the first such call for a collider, [`advance`](RapierWorld::advance) no longer reads its pose from Rapier.
impl PoseHistory for RapierWorld {
    fn correct_pose(&mut self, id: BodyId, tick: Tick, pose: Pose, is_cut: bool) -> Result<(), Error> {
        // The server may move a collider that has never moved here.
        if let Some(fixed) = self.mirror.body(id, tick).map(|view| view.body).filter(|body| body.is_fixed()) {
            self.mirror.rewrite_body(id, tick, Some(fixed.clone().posed()))?;
        }
        self.mirror.correct_pose(id, tick, pose, is_cut)?;
        self.take_over(id, false);
        Ok(())
    }

    fn rewrite_body(&mut self, id: BodyId, from: Tick, body: Option<Body>) -> Result<(), Error> {
        self.mirror.rewrite_body(id, from, body)?;
        self.take_over(id, true);
        Ok(())
    }

    fn hide_body(&mut self, id: BodyId, is_hidden: bool) {
        self.mirror.hide_body(id, is_hidden);
        if is_hidden {
            self.take_over(id, false);
        }
    }
}

impl RapierWorld {
    /// Gives Rapier the poses and velocities of the colliders that the netcode has moved, so that ray casts and other
    /// bodies meet them there. One that is out of interest or has been removed is disabled until it returns. Call it
    /// after each `Client::step` or `Server::step_mut`.
    pub fn write_back(&mut self, bodies: &mut RigidBodySet, colliders: &mut ColliderSet) {
        let tick = self.now();
        for index in self.watch.awake() {
            let slot = self.slots[index as usize].as_mut();
            let Some(mirrored) = slot.filter(|mirrored| mirrored.authority.has_pose) else { continue };
            let Some(collider) = colliders.get_mut(mirrored.handle) else { continue };
            let view = self.mirror.body(mirrored.id, tick);
            if std::mem::replace(&mut mirrored.authority.is_absent, view.is_none()) != view.is_none() {
                collider.set_enabled(view.is_some());
                // Without its collider, a dynamic body would fall for ever.
                collider.parent().and_then(|parent| bodies.get_mut(parent)).into_iter().for_each(|body| body.sleep());
            }
            let Some(view) = view else { continue };
            collider.set_position(narrow_pose(view.end));
            let Some((parent, offset)) = collider.parent().zip(collider.position_wrt_parent()) else { continue };
            let Some(body) = bodies.get_mut(parent) else { continue };
            body.set_position(narrow_pose(view.end * widen_pose(offset).inverse()), view.moves());
            if tick.dt() > 0.0 && !view.is_cut {
                let turn = view.end.rotation * view.start.rotation.conjugate();
                let centre = body.position().transform_point(body.local_center_of_mass()).to_array().map(f64::from);
                body.set_linvel(narrow(view.velocity_at(centre.into(), tick.dt())), false);
                body.set_angvel(narrow(turn.xyz() * 2.0 * turn.w.signum() / tick.dt()), false);
            }
        }
    }

    /// Gives a collider back to Rapier, as a game does when its connection ends. From the next tick it is where
    /// Rapier has it. If it was absent, enable it too.
    pub fn release(&mut self, collider: ColliderHandle) {
        let id = self.id(collider);
        self.mark_changed(collider);
        self.mirror.hide_body(id, false);
        if let Some(&index) = self.slot_of.get(&id) {
            self.withdraw(index);
            self.slots[index] = None;
        }
    }

    fn take_over(&mut self, id: BodyId, with_body: bool) {
        if let Some(mirrored) = self.slot_of.get(&id).and_then(|&index| self.slots[index].as_mut()) {
            let has_body = mirrored.authority.has_body || with_body;
            mirrored.authority = Authority { has_pose: true, has_body, ..mirrored.authority };
            self.watch.wake(index_of(mirrored.handle));
        }
    }
}

fn narrow_pose(pose: Pose) -> math::Pose {
    math::Pose::from_parts(narrow(pose.position), math::Rotation::from_array(pose.rotation.as_quat().to_array()))
}
