//! Keeps one body of the mirror in step with one collider.

use std::sync::Arc;

use rapier3d::prelude::{Collider, ColliderHandle, RigidBody, RigidBodyHandle};
use surefoot::{Body, BodyId, BuiltinWorld, Error, Layers, Pose, Shape, Volume};

use crate::convert::widen_pose;
use crate::shapes::{Converted, Shapes};

/// What the game has said about a collider.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub id: Option<BodyId>,
    pub adjust: Option<Arc<dyn Fn(Body) -> Body + Send + Sync>>,
    pub is_hidden: bool,
    pub was_adjusted: bool,
    pub has_jumped: bool,
}

/// Everything but the shape and the pose that a body takes from Rapier.
#[derive(Clone, Copy, PartialEq)]
struct Description {
    layers: Layers,
    blocks: Layers,
    is_sensor: bool,
    moves: bool,
    mass: Option<f64>,
}

impl Description {
    fn of(collider: &Collider, parent: Option<&RigidBody>) -> Self {
        let groups = collider.collision_groups();
        let mass = parent.filter(|parent| parent.is_dynamic()).map(|parent| f64::from(parent.mass()));
        Self {
            layers: Layers::from_bits(groups.memberships.bits()),
            blocks: Layers::from_bits(groups.filter.bits()),
            is_sensor: collider.is_sensor(),
            moves: parent.is_some_and(|parent| !parent.is_fixed()),
            mass: mass.filter(|mass| (1e-9..=1e30).contains(mass)),
        }
    }

    fn body(&self, shape: Shape, pose: Pose) -> Body {
        let body = Body::new(shape).with_pose(pose).with_layers(self.layers).with_blocks(self.blocks);
        let body = body.with_volume(self.is_sensor.then_some(Volume::Trigger)).with_mass(self.mass);
        if self.moves { body.posed() } else { body }
    }
}

/// What the netcode has taken over from Rapier.
#[derive(Clone, Copy, Default)]
pub(crate) struct Authority {
    pub has_pose: bool,
    /// Its shape and surface too, and whether it exists.
    pub has_body: bool,
    /// The collider is disabled for the netcode's sake, and so is still mirrored.
    pub is_absent: bool,
}

/// A collider as it was last read.
#[derive(Clone)]
pub(crate) struct Mirrored {
    pub handle: ColliderHandle,
    pub id: BodyId,
    pub parent: Option<RigidBodyHandle>,
    /// Why the mirror does not hold it.
    pub fault: Option<Error>,
    pub authority: Authority,
    converted: Arc<Converted>,
    /// What the mirror holds, if it does.
    held: Option<(Description, Pose)>,
}

impl Mirrored {
    pub fn new(handle: ColliderHandle, id: BodyId, collider: &Collider, shapes: &mut Shapes) -> Self {
        Self {
            handle,
            id,
            parent: None,
            fault: None,
            authority: Authority::default(),
            converted: shapes.get(collider.shared_shape()),
            held: None,
        }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Brings the mirror up to date. After an error, the caller withdraws the body.
    pub fn update(
        &mut self,
        (collider, parent): (&Collider, Option<&RigidBody>),
        settings: Option<&Settings>,
        shapes: &mut Shapes,
        mirror: &mut BuiltinWorld,
    ) -> Result<(), Error> {
        self.parent = collider.parent();
        if self.authority.has_body {
            return Ok(());
        }
        let is_reshaped = !self.converted.is_of(collider.shared_shape());
        if is_reshaped {
            self.converted = shapes.get(collider.shared_shape());
        }
        let Some(shape) = self.converted.shape.as_ref().map_err(Clone::clone)? else {
            self.withdraw(mirror);
            return Ok(());
        };
        // Composed here in f64, so that colliders of one body keep their places on it exactly.
        let pose = match parent.zip(collider.position_wrt_parent()) {
            Some((parent, offset)) => widen_pose(parent.position()) * widen_pose(offset),
            None => widen_pose(collider.position()),
        };
        let description = Description::of(collider, parent);
        let adjusted = |shape: Shape, pose| {
            let adjust = settings.and_then(|settings| settings.adjust.as_ref());
            adjust.into_iter().fold(description.body(shape, pose), |body, adjust| adjust(body))
        };
        // Only the game's adjustment can say that it is water.
        let body = |pose| match adjusted(shape.clone(), pose) {
            body if body.volume().is_none() => Ok(body),
            body => self.converted.volume().map(|filled| filled.map_or(body, |filled| adjusted(filled, pose))),
        };
        match self.held {
            None => mirror.insert(self.id, body(pose)?)?,
            Some((described, posed)) => {
                if is_reshaped || described != description || settings.is_some_and(|settings| settings.was_adjusted) {
                    let given = mirror.get(self.id).filter(|_| self.authority.has_pose).map(|old| old.pose_at(0.0));
                    mirror.replace(self.id, given.map_or_else(|| body(posed), |pose| body(pose).map(Body::posed))?)?;
                }
                match settings.is_some_and(|settings| settings.has_jumped) {
                    _ if pose == posed || self.authority.has_pose => {}
                    true => mirror.teleport(self.id, pose)?,
                    false => mirror.set_pose(self.id, pose)?,
                }
            }
        }
        self.held = Some((description, pose));
        Ok(())
    }

    pub fn withdraw(&mut self, mirror: &mut BuiltinWorld) {
        if self.held.take().is_some() {
            // It can fail only for a body that is gone already.
            let _ = mirror.remove(self.id);
        }
    }
}
