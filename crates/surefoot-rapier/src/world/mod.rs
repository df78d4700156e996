//! The [`World`] over Rapier's sets.

#[cfg(feature = "net")]
mod net;
mod read;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, ColliderSet, RigidBodyHandle, RigidBodySet};
use surefoot::{Aabb, Body, BodyId, BodyView, BuiltinWorld, ContactKind, CoreState, Outcome, Revision, Tick, World};

use crate::Error;
use crate::collider::{Mirrored, Settings};
use crate::convert::narrow;
use crate::loads::Loads;
use crate::shapes::Shapes;
use crate::skins::Skins;
use crate::watch::{Watch, index_of};

/// Colliders that the game has not named count up from here, which leaves the small ids to it and its characters.
const FIRST_DEFAULT_ID: u32 = 1 << 31;
/// In newtons for each kilogram of the floor. More would drive a light crate into the ground under Rapier's soft contacts.
const MOST_WEIGHT: f64 = 100.0;
/// How far, in metres, a body is expected to come in one step.
const LOOKAHEAD: f64 = 0.2;
/// How far from a character's feet its proxy is looked for, in metres. A blow moves the proxy during the physics step.
const PROXY_DRIFT: f32 = 0.15;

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
    /// Who had each index at its last reading, whether characters see that collider or not.
    handles: Vec<Option<ColliderHandle>>,
    watch: Watch,
    settings: HashMap<ColliderHandle, Settings>,
    /// The colliders whose settings have changed since the last tick.
    edited: Vec<ColliderHandle>,
    proxies: HashSet<RigidBodyHandle>,
    shapes: Shapes,
    loads: Loads,
    /// Those of all colliders.
    skins: Skins,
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
        let first_fault = self.read_changes(bodies, colliders);
        self.mirror.advance(tick).map_err(Error::Tick)?;
        first_fault
    }

    /// Gives dynamic bodies a character's pushes and weight from its last tick, as forces that last until the next
    /// [`advance`](Self::advance), and at once its answer to those that ran into it. Call it once for each character
    /// just before the physics step, after any `reset_forces` of the game's, and not for a replayed tick.
    pub fn apply_impulses(&mut self, outcome: &Outcome, bodies: &mut RigidBodySet) {
        let floor =
            outcome.contacts().iter().find(|contact| contact.kind == ContactKind::Floor).map(|floor| floor.body);
        // A proxy meets bodies in Rapier's own step, and a second answer would throw them back.
        let has_proxy = outcome.impulses().iter().any(|push| push.is_reaction) && self.has_proxy(outcome, bodies);
        for push in outcome.impulses().iter().filter(|push| !(push.is_reaction && has_proxy)) {
            let Some(handle) = self.rigid_body(push.body) else { continue };
            // Pushing a truck's cab from its bed moves nothing, but to the character the two are different bodies.
            let is_aboard = floor.is_some_and(|floor| floor != push.body && self.rigid_body(floor) == Some(handle));
            let force = push.impulse / self.now().dt();
            let Some(body) = bodies.get_mut(handle).filter(|_| !is_aboard && force.is_finite()) else { continue };
            if push.is_reaction {
                // The character sees a body's mean velocity. One that slowed all through a step would be stopped twice.
                body.apply_impulse_at_point(narrow(push.impulse), narrow(push.point), true);
                continue;
            }
            let most = if floor == Some(push.body) { f64::from(body.mass()) * MOST_WEIGHT } else { f64::INFINITY };
            self.loads.add(handle, body, narrow(force.clamp_length_max(most)), narrow(push.point));
        }
    }

    /// Whether a proxy stands where a character's tick began or ended.
    fn has_proxy(&self, outcome: &Outcome, bodies: &RigidBodySet) -> bool {
        let feet = [0.0, 1.0].map(|fraction| narrow(outcome.interpolate(fraction).position));
        let mut proxies = self.proxies.iter().filter_map(|&handle| bodies.get(handle));
        proxies.any(|proxy| feet.iter().any(|feet| feet.distance(proxy.translation()) < PROXY_DRIFT))
    }

    /// The id by which contacts, events and states name a collider. Unless it was [set](Self::set_id), it is 2³¹
    /// plus the handle's index.
    pub fn id(&self, collider: ColliderHandle) -> BodyId {
        let chosen = self.settings.get(&collider).and_then(|settings| settings.id);
        chosen.unwrap_or(BodyId(FIRST_DEFAULT_ID | index_of(collider)))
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
        self.settings_mut(collider).id = Some(id.into());
    }

    /// Adds what Rapier has no word for, from the next tick on: grip, a belt, water, a ladder, an owner. The function
    /// runs whenever the collider's body is rebuilt, and replaces any earlier one. It should leave the pose alone.
    pub fn adjust(&mut self, collider: ColliderHandle, adjust: impl Fn(Body) -> Body + Send + Sync + 'static) {
        let settings = self.settings_mut(collider);
        settings.adjust = Some(Arc::new(adjust));
        settings.was_adjusted = true;
    }

    /// Hides a collider from every character, or shows it again, from the next tick on.
    pub fn set_hidden(&mut self, collider: ColliderHandle, is_hidden: bool) {
        self.settings_mut(collider).is_hidden = is_hidden;
    }

    /// Says that the collider's move in the next tick is a jump, which carries and pushes nobody.
    pub fn mark_teleported(&mut self, collider: ColliderHandle) {
        self.settings_mut(collider).has_jumped = true;
    }

    /// Sets whether [`advance`](Self::advance) checks every fixed collider for changes, as it does at first. Without
    /// that its cost follows what moves, and the game must [mark](Self::mark_changed) each fixed collider that it
    /// edits or removes. New colliders, and those that have ever moved, are still found.
    pub fn set_watches_fixed(&mut self, watches: bool) {
        self.watch.is_told = !watches;
    }

    /// Says that a fixed collider or its body has been edited or removed, so that the next tick reads it. Only a world
    /// that does not [watch](Self::set_watches_fixed) them needs this.
    pub fn mark_changed(&mut self, collider: ColliderHandle) {
        self.watch.wake(index_of(collider));
    }

    /// The colliders that characters cannot see because something is wrong with them, each with the cause.
    pub fn left_out(&self) -> impl Iterator<Item = (ColliderHandle, &surefoot::Error)> {
        self.slots.iter().flatten().filter_map(|mirrored| Some((mirrored.handle, mirrored.fault.as_ref()?)))
    }

    pub(crate) fn add_proxy(&mut self, body: RigidBodyHandle) {
        self.proxies.insert(body);
    }

    /// The thickest contact skins that may reach `bounds` in the next step.
    pub(crate) fn skins_near(&self, bounds: Aabb, bodies: &RigidBodySet, colliders: &ColliderSet) -> Skins {
        let mut skins = Skins::default();
        if self.skins.any > 0.0 {
            self.moving_near(bounds.padded(f64::from(self.skins.any) + LOOKAHEAD), self.now(), &mut |view| {
                self.collider(view.id).and_then(|handle| colliders.get(handle)).inspect(|near| skins.add(near, bodies));
            });
        }
        skins
    }

    /// Whether a character is passing through a dynamic one-way body, or may be in the next step.
    pub(crate) fn is_passing_through(&self, character: &CoreState) -> bool {
        surefoot_parry::is_passing_through(character, self, LOOKAHEAD)
    }

    fn mirrored(&self, id: BodyId) -> Option<&Mirrored> {
        self.slots[*self.slot_of.get(&id)?].as_ref()
    }

    fn settings_mut(&mut self, collider: ColliderHandle) -> &mut Settings {
        self.mark_changed(collider);
        self.edited.push(collider);
        self.settings.entry(collider).or_default()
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
