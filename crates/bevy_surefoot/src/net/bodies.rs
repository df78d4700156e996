//! The colliders that the netcode moves, which Avian then follows.

use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::{Pose, World as _};

use crate::mirror::Hierarchy;
use crate::{CharacterWorld, ToBevy, ToSurefoot};

/// On a server, sends clients the pose of this entity's collider and of every collider under it. Each needs a
/// [`StableId`](crate::StableId). A client ignores the component, so both can spawn the level with the same code.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Replicated;

/// On a collider that is out of the client's interest, or that a body change has removed. It is disabled in Avian for
/// as long as it has this. Hide what is drawn for it.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Absent;

#[derive(SystemParam)]
pub(super) struct Mover<'w, 's> {
    transforms: ParamSet<'w, 's, (Hierarchy<'static, 'static>, Query<'static, 'static, Placed>)>,
    owners: Query<'w, 's, &'static ColliderOf>,
}

type Placed = (&'static mut Transform, &'static mut Position, &'static mut Rotation);

impl Mover<'_, '_> {
    /// Moves a collider to `pose` by its rigid body, if it has one, and returns the entity that was moved. Unless
    /// `is_simulated`, only the `Transform` changes.
    pub fn put(&mut self, collider: Entity, pose: Pose, is_simulated: bool) -> Entity {
        let (body, hierarchy) = (self.owners.get(collider).map_or(collider, |of| of.body), self.transforms.p0());
        let pose =
            if body == collider { pose } else { pose * hierarchy.drawn(collider).inverse() * hierarchy.drawn(body) };
        let local = hierarchy.to_local(body, pose).to_bevy();
        if let Ok((mut transform, mut position, mut rotation)) = self.transforms.p1().get_mut(body) {
            transform.set_if_neq(local.with_scale(transform.scale));
            if is_simulated {
                position.set_if_neq(Position(pose.position.to_bevy()));
                rotation.set_if_neq(Rotation(pose.rotation.to_bevy()));
            }
        }
        body
    }
}

/// Gives Avian each taken body's pose and velocity at the end of the tick.
pub(super) fn write_back(
    mut commands: Commands,
    mut world: ResMut<CharacterWorld>,
    mut mover: Mover,
    mut velocities: Query<(&mut LinearVelocity, &mut AngularVelocity, &ComputedCenterOfMass)>,
) {
    let tick = world.tick();
    for (id, collider) in world.taken().collect::<Vec<_>>() {
        let is_absent = world.body(id, tick).is_none();
        if world.set_absent(id, is_absent) {
            set_absent(&mut commands, collider, is_absent);
        }
        let Some(view) = world.body(id, tick) else {
            // With nothing to rest on, it would fall for ever.
            let body = mover.owners.get(collider).map_or(collider, |of| of.body);
            velocities.get_mut(body).into_iter().for_each(|(mut linear, ..)| linear.0 = Vec3::ZERO);
            continue;
        };
        let body = mover.put(collider, view.end, true);
        let Ok((mut linear, mut angular, centre)) = velocities.get_mut(body) else { continue };
        if tick.dt() > 0.0 && !view.is_cut {
            let centre = mover.transforms.p0().drawn(body).point_to_world(centre.0.to_surefoot());
            let turn = view.end.rotation * view.start.rotation.conjugate();
            linear.set_if_neq(LinearVelocity(view.velocity_at(centre, tick.dt()).to_bevy()));
            angular.set_if_neq(AngularVelocity((turn.xyz() * 2.0 * turn.w.signum() / tick.dt()).to_bevy()));
        }
    }
}

/// Gives every body back to Avian, when a session ends or another begins.
pub(super) fn release(mut commands: Commands, mut world: ResMut<CharacterWorld>, absent: Query<Entity, With<Absent>>) {
    world.release_all();
    absent.iter().for_each(|collider| set_absent(&mut commands, collider, false));
}

fn set_absent(commands: &mut Commands, collider: Entity, is_absent: bool) {
    match is_absent {
        true => commands.entity(collider).try_insert((Absent, ColliderDisabled)),
        false => commands.entity(collider).try_remove::<(Absent, ColliderDisabled)>(),
    };
}
