//! A copy of a scene's colliders in a Surefoot world.
//!
//! Godot says when nodes come and go, and when a shape resource changes. It says nothing of the rest, so on each tick
//! the mirror reads every collider's transform, and the details of those that moved or are near a character. The others
//! take turns.

mod collider;
mod names;
mod replica;
mod shapes;
mod source;
mod vicinity;
mod watcher;

use std::collections::HashMap;

use godot::classes::World3D;
use godot::prelude::*;
use surefoot::{BodyId, BuiltinWorld};

use self::collider::Reader;
pub use self::names::Names;
pub use self::replica::stop_interpolating;
use self::shapes::Shapes;
pub use self::source::{JUMP, Source};
pub use self::vicinity::Vicinity;
use self::watcher::Watcher;

/// The details of a far, still collider are read once in this many ticks.
const TURNS: usize = 32;

/// What sources write to and share.
pub struct Store {
    pub world: BuiltinWorld,
    pub names: Names,
    shapes: Shapes,
    reader: Reader,
}

impl Store {
    fn remove(&mut self, id: BodyId) {
        // A body with no shape is not in the world.
        let _ = self.world.remove(id);
        self.names.release(id);
    }
}

pub struct Mirror {
    pub store: Store,
    world_3d: InstanceId,
    sources: Vec<Source>,
    /// Each node's place in `sources`.
    places: HashMap<InstanceId, usize>,
    turn: usize,
}

impl Mirror {
    pub fn new(mut tree: Gd<SceneTree>, world_3d: &Gd<World3D>, history: u32) -> Self {
        let world_3d = world_3d.instance_id();
        let mut watcher = Watcher::start(&mut tree, world_3d);
        let mut waiting: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
        while let Some(node) = waiting.pop() {
            waiting.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            watcher.bind_mut().note_node(node);
        }
        let (world, names) = (BuiltinWorld::with_history(history), Names::default());
        let store = Store { world, names, shapes: Shapes::new(watcher), reader: Reader::new() };
        Self { store, world_3d, sources: Vec::new(), places: HashMap::new(), turn: 0 }
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn source_of(&self, id: BodyId) -> Option<&Source> {
        Some(&self.sources[*self.places.get(&self.store.names.instance(id)?)?])
    }

    /// Leaves the places of movers to a server, or takes them back.
    pub fn set_client(&mut self, is_client: bool) {
        self.take_news();
        self.store.reader.is_client = is_client;
        self.sources.iter_mut().filter(|source| source.is_mover).for_each(|source| source.restart(&mut self.store));
    }

    /// Gives the world the scene as it is now, for its next tick.
    pub fn sample(&mut self, vicinity: &Vicinity) {
        self.take_news();
        self.turn += 1;
        for (place, source) in self.sources.iter_mut().enumerate() {
            let has_turn = (place + self.turn).is_multiple_of(TURNS);
            source.sample(&mut self.store, |bounds| has_turn || bounds.is_none_or(|bounds| vicinity.touches(bounds)));
        }
        if self.turn.is_multiple_of(TURNS * TURNS) {
            self.store.shapes.forget_freed();
        }
    }

    /// Afterwards, every source's node is in the tree.
    pub fn take_news(&mut self) {
        let news = std::mem::take(&mut self.store.shapes.watcher.bind_mut().news);
        for id in news.nodes {
            let is_here = |node: &Gd<Node3D>| {
                node.is_inside_tree() && node.get_world_3d().is_some_and(|world| world.instance_id() == self.world_3d)
            };
            match (Gd::try_from_instance_id(id).ok().filter(is_here), self.places.get(&id)) {
                (Some(_), Some(&place)) => self.sources[place].is_stale = true,
                (None, Some(&place)) => {
                    self.sources.swap_remove(place).ids().for_each(|body| self.store.remove(body));
                    self.places.remove(&id);
                    self.places
                        .extend(self.sources.get(place).map(|moved| (moved.node.instance_id_unchecked(), place)));
                }
                (node, None) => {
                    if let Some(source) = node.and_then(Source::of) {
                        self.places.insert(id, self.sources.len());
                        self.sources.push(source);
                    }
                }
            }
        }
        for resource in news.resources {
            self.store.shapes.forget(resource);
            self.sources.iter_mut().filter(|source| source.uses(resource)).for_each(|source| source.is_stale = true);
        }
    }
}
