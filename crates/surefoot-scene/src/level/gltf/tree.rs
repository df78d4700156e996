//! The nodes of the default scene, and where each one is.

use std::sync::Arc;

use glam::DAffine3;

use super::channels::Tracks;
use super::schema::{Document, Node, Whole, item};
use crate::error::{Error, Result};
use crate::level::joint::Joint;
use crate::level::track::Property;
use crate::limits;

pub(super) struct Tree {
    /// The nodes of the scene. Parents come before their children.
    pub order: Vec<usize>,
    /// By node, whether or not it is in the scene. The scene's roots have none.
    pub parents: Vec<Option<usize>>,
}

impl Tree {
    pub fn of(document: &Document) -> Result<Self> {
        let mut parents = parents(&document.nodes)?;
        let mut order: Vec<usize> = if document.scenes.is_empty() {
            (0..parents.len()).filter(|&node| parents[node].is_none()).collect()
        } else {
            let scene = item(&document.scenes, document.scene.unwrap_or_default().0, "scene")?;
            scene.nodes.iter().map(|node| node.0).collect()
        };
        let (roots, mut depths, mut place) = (order.len(), vec![0; parents.len()], 0);
        while let Some(&node) = order.get(place) {
            let children = &item(&document.nodes, node, "node")?.children;
            if depths[node] > 0 {
                return Err(Error::new(format!("node {node} is in the scene twice")));
            }
            if place < roots {
                parents[node] = None;
            }
            depths[node] = parents[node].map_or(0, |parent| depths[parent]) + 1;
            limits::check(depths[node], limits::NODE_DEPTH, "levels of node depth")?;
            order.extend(children.iter().map(|child| child.0));
            place += 1;
        }
        Ok(Self { order, parents })
    }

    /// A node, its parent, and so on up.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// By node. Those outside the scene have none.
    pub fn frames(&self, document: &Document, tracks: &Tracks) -> Vec<Option<Frame>> {
        let mut frames: Vec<Option<Frame>> = vec![None; self.parents.len()];
        for &node in &self.order {
            let outer = self.parents[node].and_then(|parent| frames[parent].clone()).unwrap_or_default();
            frames[node] = Some(outer.child(node, &document.nodes[node], tracks));
        }
        frames
    }
}

/// Each node's parent, once the nodes are known to form trees.
fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &Whole(child) in &node.children {
            item(nodes, child, "node")?;
            if parents[child].replace(parent).is_some() {
                return Err(Error::new(format!(
                    "node {child} is a child twice over: the nodes form a cycle or share it"
                )));
            }
        }
    }
    // Each climb marks its way and stops at the first mark, so that all of them together take linear time.
    let mut climbed_from = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let mut next = Some(start);
        while let Some(node) = next {
            match climbed_from[node].replace(start) {
                None => next = parents[node],
                Some(earlier) if earlier == start => {
                    return Err(Error::new(format!("the nodes form a cycle at node {node}")));
                }
                Some(_) => break,
            }
        }
    }
    Ok(parents)
}

/// Where a node is: a fixed transform within its nearest animated ancestor, or within the level if it has none.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub joint: Option<Arc<Joint>>,
    pub offset: DAffine3,
}

impl Frame {
    /// Its transform within the level at time 0.
    pub fn at_start(&self) -> DAffine3 {
        self.joint.as_ref().map_or(self.offset, |joint| joint.at(0.0) * self.offset)
    }

    /// Whether the two have the same nearest animated ancestor, or have none.
    pub fn moves_with(&self, other: &Self) -> bool {
        self.joint.as_ref().map(Arc::as_ptr) == other.joint.as_ref().map(Arc::as_ptr)
    }

    fn child(self, index: usize, node: &Node, tracks: &Tracks) -> Self {
        let track = |property| tracks.get(&(index, property)).cloned();
        let (translation_track, rotation_track) = (track(Property::Translation), track(Property::Rotation));
        if translation_track.is_none() && rotation_track.is_none() {
            return Self { joint: self.joint, offset: self.offset * node.transform() };
        }
        let (scale, rotation, translation) = node.parts();
        let Self { joint: parent, offset } = self;
        let joint = Joint { parent, offset, scale, rotation, translation, translation_track, rotation_track };
        Self { joint: Some(Arc::new(joint)), offset: DAffine3::IDENTITY }
    }
}
