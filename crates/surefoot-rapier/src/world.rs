//! The [`World`] over Rapier's sets.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, RigidBodyHandle, RigidBodySet};
use surefoot::{Aabb, Body, BodyId, BodyView, BuiltinWorld, ContactKind, Outcome, Revision, Tick, World};

use crate::Error;
use crate::collider::{Mirrored, Settings};
use crate::convert::narrow;
use crate::loads::Loads;
use crate::shapes::Shapes;

/// Colliders that the game has not named count up from here, which leaves the small ids to it and its characters.
const FIRST_DEFAULT_ID: u32 = 1 << 31;
/// In newtons for each kilogram of the floor. More would drive a light crate into the ground under Rapier's soft contacts.
const MOST_WEIGHT: f64 = 100.0;

/// Rapier's colliders as characters see them, with their recent poses kept for replays.
///
/// It owns nothing of Rapier's: [`advance`](Self::advance) reads the sets that the game has.
/// Each collider is one Surefoot body. Its collision groups are that body's layers, and a sensor is a trigger volume.
#[derive(Clone, Default)]
pub struct RapierWorld {
    mirror: BuiltinWorld,
    /// By the index in each collider's handle.
    slots: Vec<Option<Mirrored>>,
    slot_of: HashMap<BodyId, usize>,
    settings: HashMap<ColliderHandle, Settings>,
    proxies: HashSet<RigidBodyHandle>,
    shapes: Shapes,
    loads: Loads,
}

impl RapierWorld {
    /// An empty world that remembers 128 ticks. Advance it to tick 0 before spawning characters.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world that can replay this many ticks before the newest.
    pub fn with_history(ticks: u32) -> Self {
        Self { mirror: BuiltinWorld::with_history(ticks), ..Self::default() }
    }

    /// Takes the colliders as they stand now for the end of `tick`. Call it after the physics step and before the
    /// characters'. Whatever has moved since the last call carries and pushes characters, however it was moved.
    /// Its only change to `bodies` is to take back the forces of [`apply_impulses`](Self::apply_impulses).
    ///
    /// # Errors
    /// [`Error::Tick`] if the time step is negative or not finite. [`Error::Collider`] on the first tick that a
    /// collider cannot be used; the world has advanced without it, and [`left_out`](Self::left_out) lists all such.
    pub fn advance(&mut self, bodies: &mut RigidBodySet, colliders: &ColliderSet, tick: Tick) -> Result<(), Error> {
        self.loads.take_back(bodies);
        self.settings.retain(|handle, _| colliders.contains(*handle));
        self.proxies.retain(|handle| bodies.contains(*handle));
        // Removals come first, so that an id can pass from one collider to another within a tick.
        for index in 0..self.slots.len() {
            let Some(old) = &self.slots[index] else { continue };
            let is_kept = |collider| self.sees(old.handle, collider, bodies) && self.id(old.handle) == old.id;
            if !colliders.get(old.handle).is_some_and(is_kept) {
                self.withdraw(index);
                self.slots[index] = None;
            }
        }
        let mut first_fault = Ok(());
        for (handle, collider) in colliders.iter() {
            if self.sees(handle, collider, bodies) {
                first_fault = first_fault.and(self.read(handle, collider, bodies));
            }
        }
        for settings in self.settings.values_mut() {
            (settings.was_adjusted, settings.has_jumped) = (false, false);
        }
        self.mirror.advance(tick).map_err(Error::Tick)?;
        first_fault
    }

    /// Gives dynamic bodies a character's pushes and weight from its last tick, as forces that last until the next
    /// [`advance`](Self::advance). Call it once for each character just before the physics step, after any
    /// `reset_forces` of the game's, and not for a replayed tick.
    pub fn apply_impulses(&mut self, outcome: &Outcome, bodies: &mut RigidBodySet) {
        let floor =
            outcome.contacts().iter().find(|contact| contact.kind == ContactKind::Floor).map(|floor| floor.body);
        for push in outcome.impulses() {
            let Some(handle) = self.rigid_body(push.body) else { continue };
            // Pushing a truck's cab from its bed moves nothing, but to the character the two are different bodies.
            let is_aboard = floor.is_some_and(|floor| floor != push.body && self.rigid_body(floor) == Some(handle));
            let force = push.impulse / self.now().dt();
            let Some(body) = bodies.get_mut(handle).filter(|_| !is_aboard && force.is_finite()) else { continue };
            let most = if floor == Some(push.body) { f64::from(body.mass()) * MOST_WEIGHT } else { f64::INFINITY };
            self.loads.add(handle, body, narrow(force.clamp_length_max(most)), narrow(push.point));
        }
    }

    /// The id by which contacts, events and states name a collider. Unless it was [set](Self::set_id), it is 2³¹
    /// plus the handle's index.
    pub fn id(&self, collider: ColliderHandle) -> BodyId {
        let chosen = self.settings.get(&collider).and_then(|settings| settings.id);
        chosen.unwrap_or(BodyId(FIRST_DEFAULT_ID | collider.into_raw_parts().0))
    }

    /// The collider that had this id at the last [`advance`](Self::advance).
    pub fn collider(&self, id: BodyId) -> Option<ColliderHandle> {
        self.mirrored(id).map(|mirrored| mirrored.handle)
    }

    /// The rigid body that the collider with this id is attached to.
    pub fn rigid_body(&self, id: BodyId) -> Option<RigidBodyHandle> {
        self.mirrored(id)?.parent
    }

    /// Names a collider from the next tick on, with an id below 2³¹ that no other collider or character has. A
    /// networked game must name whatever moves, because handles differ between machines.
    pub fn set_id(&mut self, collider: ColliderHandle, id: impl Into<BodyId>) {
        self.settings.entry(collider).or_default().id = Some(id.into());
    }

    /// Adds what Rapier has no word for, from the next tick on: grip, a belt, water, a ladder, an owner. The function
    /// runs whenever the collider's body is rebuilt, and replaces any earlier one. It should leave the pose alone.
    pub fn adjust(&mut self, collider: ColliderHandle, adjust: impl Fn(Body) -> Body + Send + Sync + 'static) {
        let settings = self.settings.entry(collider).or_default();
        settings.adjust = Some(Arc::new(adjust));
        settings.was_adjusted = true;
    }

    /// Hides a collider from every character, or shows it again, from the next tick on.
    pub fn set_hidden(&mut self, collider: ColliderHandle, is_hidden: bool) {
        self.settings.entry(collider).or_default().is_hidden = is_hidden;
    }

    /// Says that the collider's move in the next tick is a jump, which carries and pushes nobody.
    pub fn mark_teleported(&mut self, collider: ColliderHandle) {
        self.settings.entry(collider).or_default().has_jumped = true;
    }

    /// The colliders that characters cannot see because something is wrong with them, each with the cause.
    pub fn left_out(&self) -> impl Iterator<Item = (ColliderHandle, &surefoot::Error)> {
        self.slots.iter().flatten().filter_map(|mirrored| Some((mirrored.handle, mirrored.fault.as_ref()?)))
    }

    pub(crate) fn add_proxy(&mut self, body: RigidBodyHandle) {
        self.proxies.insert(body);
    }

    fn mirrored(&self, id: BodyId) -> Option<&Mirrored> {
        self.slots[*self.slot_of.get(&id)?].as_ref()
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
        let (index, id) = (handle.into_raw_parts().0 as usize, self.id(handle));
        self.slots.resize(self.slots.len().max(index + 1), None);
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
        if was_sound { result.map_err(|cause| Error::Collider { collider: handle, cause }) } else { Ok(()) }
    }

    fn withdraw(&mut self, index: usize) {
        if let Some(mirrored) = self.slots[index].as_mut().filter(|mirrored| mirrored.is_held()) {
            self.slot_of.remove(&mirrored.id);
            mirrored.withdraw(&mut self.mirror);
        }
    }
}

impl World for RapierWorld {
    fn now(&self) -> Tick {
        self.mirror.now()
    }

    fn check(&self, tick: Tick) -> Result<(), surefoot::Error> {
        self.mirror.check(tick)
    }

    fn fixed_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.mirror.fixed_near(bounds, tick, visit);
    }

    fn moving_near(&self, bounds: Aabb, tick: Tick, visit: &mut dyn FnMut(BodyView<'_>)) {
        self.mirror.moving_near(bounds, tick, visit);
    }

    fn body(&self, id: BodyId, tick: Tick) -> Option<BodyView<'_>> {
        self.mirror.body(id, tick)
    }

    fn revision(&self, tick: Tick) -> Revision {
        self.mirror.revision(tick)
    }

    fn changed_near(&self, bounds: Aabb, since: Revision, tick: Tick) -> bool {
        self.mirror.changed_near(bounds, since, tick)
    }
}

impl fmt::Debug for RapierWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("RapierWorld");
        fields.field("now", &self.now()).field("colliders", &self.slot_of.len()).finish_non_exhaustive()
    }
}
