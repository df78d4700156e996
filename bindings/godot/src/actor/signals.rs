//! Events as signals. They wait until nothing is borrowed, since a handler may do anything.

use godot::prelude::*;
use surefoot::{BodyId, Event};

use crate::mirror::Names;

#[derive(Default)]
#[must_use]
pub struct Signals(Vec<(InstanceId, &'static str, Vec<Variant>)>);

impl Signals {
    pub fn add(&mut self, node: InstanceId, name: &'static str, arguments: &[Variant]) {
        self.0.push((node, name, arguments.to_vec()));
    }

    pub fn add_event(&mut self, node: InstanceId, event: Event, names: &Names) {
        let node_of = |id: Option<BodyId>| id.and_then(|id| names.node(id));
        match event {
            Event::Jumped => self.add(node, "jumped", &[]),
            Event::Landed { speed, .. } => self.add(node, "landed", vslice![speed]),
            Event::LeftGround => self.add(node, "left_floor", &[]),
            Event::Stepped { height, .. } => self.add(node, "stepped", vslice![height]),
            Event::Crouched => self.add(node, "crouched", &[]),
            Event::Stood => self.add(node, "stood", &[]),
            Event::ModeChanged { from, to, .. } => {
                self.add(node, "mode_changed", vslice![StringName::from(from), StringName::from(to)]);
            }
            // A grid map is many bodies.
            Event::BaseChanged { from, to, .. } if node_of(from) != node_of(to) => {
                self.add(node, "platform_changed", vslice![node_of(from), node_of(to)]);
            }
            Event::Crushed { body, depth, .. } => self.add(node, "crushed", vslice![names.node(body), depth]),
            Event::Entered { body, .. } => self.add(node, "volume_entered", vslice![names.node(body)]),
            Event::Exited { body, .. } => self.add(node, "volume_exited", vslice![names.node(body)]),
            _ => {}
        }
    }

    pub fn emit(self) {
        for (node, name, arguments) in self.0 {
            if let Ok(mut node) = Gd::<Object>::try_from_instance_id(node) {
                node.emit_signal(name, &arguments);
            }
        }
    }
}
