//! Hears Godot's signals for a space. It only takes notes, so they may come at any time.

use godot::classes::object::ConnectFlags;
use godot::classes::{CollisionObject3D, CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap};
use godot::prelude::*;

#[derive(Default)]
pub struct News {
    /// Colliders that have entered or left the tree, and those whose shape nodes have.
    pub nodes: Vec<InstanceId>,
    pub resources: Vec<InstanceId>,
}

#[derive(GodotClass)]
#[class(init, internal, base = RefCounted, rename = SurefootWatcher)]
pub struct Watcher {
    pub news: News,
}

#[godot_api]
impl Watcher {
    #[func]
    pub fn note_node(&mut self, node: Gd<Node>) {
        let collider = match_class! { node.clone(),
            _ @ CollisionObject3D => Some(node),
            _ @ CsgShape3D => Some(node),
            _ @ GridMap => Some(node),
            _ @ CollisionShape3D => node.get_parent(),
            _ @ CollisionPolygon3D => node.get_parent(),
            _ => None,
        };
        self.news.nodes.extend(collider.map(|collider| collider.instance_id()));
    }

    #[func]
    fn note_resource(&mut self, resource: InstanceId) {
        self.news.resources.push(resource);
    }

    #[func(gd_self)]
    fn end_frame(_this: Gd<Self>, world: InstanceId) {
        crate::space::end_frame(world);
    }
}

impl Watcher {
    /// Starts to hear of the tree's nodes, and has the space of `world` end each physics frame.
    pub fn start(tree: &mut Gd<SceneTree>, world: InstanceId) -> Gd<Self> {
        let watcher = Self::new_gd();
        tree.connect("node_added", &watcher.callable("note_node"));
        tree.connect("node_removed", &watcher.callable("note_node"));
        // Deferred, it runs after every node's `_physics_process`.
        tree.connect_flags(
            "physics_frame",
            &watcher.callable("end_frame").bind(vslice![world]),
            ConnectFlags::DEFERRED,
        );
        watcher
    }

    /// The note is deferred, since another thread may change a resource.
    pub fn watch(this: &Gd<Self>, mut resource: Gd<Resource>) {
        let note = this.callable("note_resource").bind(vslice![resource.instance_id()]);
        if !resource.is_connected("changed", &note) {
            resource.connect_flags("changed", &note, ConnectFlags::DEFERRED);
        }
    }
}
