//! Reading the colliders that may have changed into the mirror.

use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, RigidBodySet};
use surefoot::Body;

use super::RapierWorld;
use crate::Error;
use crate::collider::Mirrored;
use crate::skins::Skins;
use crate::watch::index_of;

impl RapierWorld {
    /// Gives the first fault that is new.
    pub(super) fn read_changes(&mut self, bodies: &RigidBodySet, colliders: &ColliderSet) -> Result<(), Error> {
        self.proxies.retain(|handle| bodies.contains(*handle));
        self.watch.find_changes(bodies, colliders);
        let due: Vec<_> = self.watch.awake().collect();
        let length = self.slots.len().max(due.last().map_or(0, |&last| last as usize + 1));
        self.slots.resize(length, None);
        self.handles.resize(length, None);

        // Removals come first, so that an id can pass from one collider to another within a tick.
        due.iter().for_each(|&index| self.drop_if_gone(index as usize, bodies, colliders));
        let mut first_fault = Ok(());
        self.skins = Skins::default();
        for index in due {
            let Some((collider, handle)) = colliders.get_unknown_gen(index) else {
                self.watch.vacate(index);
                continue;
            };
            self.handles[index as usize] = Some(handle);
            if self.sees(handle, collider, bodies) {
                self.skins.add(collider, bodies);
                first_fault = first_fault.and(self.read(handle, collider, bodies));
            }
        }
        for handle in self.edited.drain(..) {
            match self.settings.get_mut(&handle).filter(|_| colliders.contains(handle)) {
                Some(settings) => (settings.was_adjusted, settings.has_jumped) = (false, false),
                None => _ = self.settings.remove(&handle),
            }
        }
        first_fault
    }

    fn drop_if_gone(&mut self, index: usize, bodies: &RigidBodySet, colliders: &ColliderSet) {
        if let Some(gone) = self.handles[index].take_if(|handle| !colliders.contains(*handle)) {
            self.settings.remove(&gone);
        }
        let Some(old) = &self.slots[index] else { return };
        let is_kept = |collider| {
            old.authority.is_absent || self.sees(old.handle, collider, bodies) && self.id(old.handle) == old.id
        };
        if !colliders.get(old.handle).is_some_and(is_kept) {
            self.withdraw(index);
            self.slots[index] = None;
        }
    }

    fn sees(&self, handle: ColliderHandle, collider: &Collider, bodies: &RigidBodySet) -> bool {
        let hides =
            |parent| self.proxies.contains(&parent) || bodies.get(parent).is_some_and(|body| !body.is_enabled());
        collider.is_enabled()
            && !collider.parent().is_some_and(hides)
            && !self.settings.get(&handle).is_some_and(|settings| settings.is_hidden)
    }

    /// Fails only for a fault that is new.
    fn read(&mut self, handle: ColliderHandle, collider: &Collider, bodies: &RigidBodySet) -> Result<(), Error> {
        let (index, id) = (index_of(handle) as usize, self.id(handle));
        let mirrored = self.slots[index].get_or_insert_with(|| Mirrored::new(handle, id, collider, &mut self.shapes));
        let (was_held, was_sound) = (mirrored.is_held(), mirrored.fault.is_none());
        let parent = collider.parent().and_then(|parent| bodies.get(parent));
        let result =
            mirrored.update((collider, parent), self.settings.get(&handle), &mut self.shapes, &mut self.mirror);
        mirrored.fault = result.clone().err();
        if result.is_err() {
            mirrored.withdraw(&mut self.mirror);
        }
        match (was_held, mirrored.is_held()) {
            (false, true) => self.slot_of.insert(id, index),
            (true, false) => self.slot_of.remove(&id),
            _ => None,
        };
        if !mirrored.authority.has_pose && mirrored.is_held() && self.mirror.get(id).is_some_and(Body::is_fixed) {
            self.watch.rest(handle, collider, bodies);
        }
        if was_sound { result.map_err(|cause| Error::Collider { collider: handle, cause }) } else { Ok(()) }
    }

    pub(super) fn withdraw(&mut self, index: usize) {
        if let Some(mirrored) = self.slots[index].as_mut().filter(|mirrored| mirrored.is_held()) {
            self.slot_of.remove(&mirrored.id);
            mirrored.withdraw(&mut self.mirror);
        }
    }
}
