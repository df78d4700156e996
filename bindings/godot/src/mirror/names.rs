//! Ids for bodies and characters. They come from nodes' paths, so they are the same in every run and on every machine,
//! and a saved or sent state finds its base.

use std::collections::HashMap;

use godot::prelude::*;
use surefoot::BodyId;

#[derive(Default)]
pub struct Names {
    nodes: HashMap<BodyId, InstanceId>,
    characters: HashMap<InstanceId, BodyId>,
}

impl Names {
    /// An id for one block of the node with this [`path_hash`].
    pub fn claim(&mut self, (path, block): (u32, [i32; 3]), node: InstanceId) -> BodyId {
        let first = GString::from(&format!("{path} {block:?}")).hash_u32() >> 1;
        let id = (first..).map(BodyId).find(|id| !self.nodes.contains_key(id)).unwrap_or(BodyId(first));
        self.nodes.insert(id, node);
        id
    }

    /// `id` is the server's choice, if there is one.
    pub fn claim_character(&mut self, node: &Gd<Node>, id: Option<BodyId>) -> BodyId {
        let instance = node.instance_id();
        let id = id.unwrap_or_else(|| self.claim((path_hash(node), [0; 3]), instance));
        self.nodes.insert(id, instance);
        self.characters.insert(instance, id);
        id
    }

    pub fn release(&mut self, id: BodyId) {
        if let Some(node) = self.nodes.remove(&id) {
            self.characters.remove(&node);
        }
    }

    pub fn character(&self, node: InstanceId) -> Option<BodyId> {
        self.characters.get(&node).copied()
    }

    pub fn instance(&self, id: BodyId) -> Option<InstanceId> {
        self.nodes.get(&id).copied()
    }

    pub fn node(&self, id: BodyId) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.instance(id)?).ok()
    }
}

/// A hash of a node's path from its viewport. A name that Godot made up differs between runs, so the node's place among
/// its siblings stands for it.
pub fn path_hash(node: &Gd<Node>) -> u32 {
    let lineage = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let steps = lineage.take_while(|node| !node.is_class("Viewport")).map(|node| match node.get_name().to_string() {
        name if name.starts_with('@') => format!("@{}/", node.get_index_ex().include_internal(true).done()),
        name => name + "/",
    });
    GString::from(&steps.collect::<String>()).hash_u32()
}
