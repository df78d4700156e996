//! What the characters of one `World3D` share: the mirror of its colliders, and the clock.
//!
//! The first character to move in a physics frame starts the tick. Those that no script has moved play it together, as a
//! crowd, after every node's `_physics_process`.

mod pushes;
mod stepping;
mod still;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot::{Aabb, BodyId, Crowd, Error, Tick, World};

pub use self::stepping::Order;
use crate::actor::{Actor, Shared, Signals};
use crate::mirror::{Mirror, Vicinity};
use crate::net::{Host, id_of_peer};

/// How many ticks back the world can be replayed. Prediction needs four seconds' worth.
fn history() -> u32 {
    (4 * Engine::singleton().get_physics_ticks_per_second().unsigned_abs()).max(256)
}

thread_local! {
    static SPACES: RefCell<HashMap<InstanceId, Rc<RefCell<Space>>>> = RefCell::default();
}

/// What starts a tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    PhysicsFrames,
    /// `advance_world`.
    Script,
    /// The prediction of a client.
    Client,
}

pub struct Space {
    pub mirror: Mirror,
    pub actors: Vec<Shared>,
    /// For each actor, a box that it cannot leave in a tick. They are side by side to be searched quickly.
    reaches: Vec<Aabb>,
    pub clock: Clock,
    pub host: Option<Host>,
    /// The physics frame in which the newest tick began.
    frame: Option<u64>,
    engine: Gd<Engine>,
    crowd: Crowd,
}

/// Makes the space of a node's world if there is none, and gives its key.
pub fn open(node: &Node3D) -> Option<InstanceId> {
    let world = node.get_world_3d()?;
    SPACES.with_borrow_mut(|spaces| {
        spaces.entry(world.instance_id()).or_insert_with(|| {
            Rc::new(RefCell::new(Space {
                mirror: Mirror::new(node.get_tree(), &world, history()),
                actors: Vec::new(),
                reaches: Vec::new(),
                clock: Clock::PhysicsFrames,
                host: None,
                frame: None,
                engine: Engine::singleton(),
                crowd: Crowd::new(),
            }))
        });
    });
    Some(world.instance_id())
}

/// Works on a space, and then emits the signals that the work gave.
pub fn with<T>(world: InstanceId, work: impl FnOnce(&mut Space, &mut Signals) -> T) -> Result<T, Error> {
    let space = SPACES.with_borrow(|spaces| spaces.get(&world).cloned());
    let space = space.ok_or_else(|| Error::invalid("a character", "can be moved only on the main thread"))?;
    let mut signals = Signals::default();
    let busy = |_| Error::invalid("a character", "cannot be moved from a notification of its own move");
    let result = work(&mut *space.try_borrow_mut().map_err(busy)?, &mut signals);
    signals.emit();
    Ok(result)
}

pub fn end_frame(world: InstanceId) {
    if world.lookup_validity() {
        let _ = with(world, Space::end_frame);
    } else {
        drop(SPACES.with_borrow_mut(|spaces| spaces.remove(&world)));
    }
}

pub fn forget_all() {
    drop(SPACES.take());
}

impl Space {
    pub fn now(&self) -> Tick {
        self.mirror.store.world.now()
    }

    pub fn join(&mut self, world: InstanceId, shared: &Shared) {
        let mut actor = shared.borrow_mut();
        let id = self.mirror.store.names.claim_character(&actor.node.clone().upcast(), actor.peer.map(id_of_peer));
        actor.character.set_id(Some(id));
        actor.seat = Some((world, self.actors.len()));
        actor.read_edits();
        actor.write_transform();
        self.reaches.push(self.reach(&actor));
        self.actors.push(shared.clone());
    }

    pub fn leave(&mut self, shared: &Shared) {
        let mut actor = shared.borrow_mut();
        let Some((world, place)) = actor.seat.take() else { return };
        self.mirror.store.names.release(actor.id());
        self.actors.swap_remove(place);
        self.reaches.swap_remove(place);
        if let Some(moved) = self.actors.get(place) {
            moved.borrow_mut().seat = Some((world, place));
        }
        // The world outlasts a change of scene, and the next one may have no tick loop.
        if self.actors.is_empty() && self.clock == Clock::Script {
            self.clock = Clock::PhysicsFrames;
        }
    }

    pub fn actor(&self, id: BodyId) -> Option<Shared> {
        let body = self.mirror.store.names.node(id)?.try_cast::<crate::body::SurefootBody3D>().ok()?;
        Some(body.bind().actor.clone())
    }

    fn reach(&self, actor: &Actor) -> Aabb {
        let speed = actor.velocity().length() + actor.base_velocity().length();
        // A script may ask for any speed, so there is some to spare.
        actor.character.capsule().bounds().padded(0.1 + speed.min(1e3) * self.now().dt().max(1.0 / 60.0))
    }

    /// Notes where a character now is, after it was put there from outside a tick.
    pub fn note_place(&mut self, actor: &Actor) {
        if let Some((_, place)) = actor.seat {
            self.reaches[place] = self.reach(actor);
        }
    }

    /// Reads the scene as it is, and makes that the end of `tick`.
    pub fn advance(&mut self, tick: Tick) -> Result<(), Error> {
        // A character that stands may start to run, or take a step.
        self.mirror.sample(&Vicinity::of(self.reaches.iter().map(|reach| reach.padded(1.0))));
        self.mirror.store.world.advance(tick)
    }

    /// Starts this physics frame's tick, unless that has been done.
    fn keep_time(&mut self, node: &Node) -> Result<(), Error> {
        let frame = Some(self.engine.get_physics_frames());
        if self.clock != Clock::PhysicsFrames || std::mem::replace(&mut self.frame, frame) == frame {
            return Ok(());
        }
        let next = || Tick::new(self.now().number() + 1, node.get_physics_process_delta_time());
        self.advance(self.host.as_ref().map_or_else(next, Host::next_tick))
    }

    fn end_frame(&mut self, signals: &mut Signals) {
        self.mirror.take_news();
        let first = self.actors.first().map(|actor| actor.borrow().node.clone().upcast());
        let Some(node) = first.or_else(|| self.host.as_ref().map(Host::node)) else { return };
        if self.clock != Clock::PhysicsFrames {
            return;
        }
        let result = self.keep_time(&node).and_then(|()| match self.host.take() {
            Some(mut host) => {
                host.step(self, signals);
                self.host = Some(host);
                Ok(())
            }
            None => self.step_crowd(signals),
        });
        crate::convert::reported(&node, result);
    }
}
