//! glTF levels: the default scene's nodes, sorted into what stays put and what moves.

mod accessor;
mod buffers;
mod channels;
mod document;
mod meshes;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

use self::accessor::Reader;
use self::buffers::Buffers;
use self::channels::Tracks;
use self::document::{Document, Node, item};
use super::joint::Joint;
use super::track::Property;
use super::{Level, Mover};
use crate::error::{Error, Result};
use crate::limits;
use crate::mesh::Mesh;

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Level> {
    let (document, chunk) = Document::parse(bytes)?;
    let buffers = Buffers::new(&document.buffers, chunk.as_deref(), folder);
    let reader = Reader { document: &document, buffers, replaced: 0.into() };
    let visits = walk(&document)?;
    check_totals(&reader, &visits)?;
    let mut level = assemble(&reader, &visits, &channels::read(&reader)?)?;
    level.notes.extend(what_is_left_out(&document));
    Ok(level)
}

/// A node of the default scene. Parents come before their children.
struct Visit {
    node: usize,
    /// The parent's place among the visits.
    parent: Option<usize>,
    depth: u64,
}

fn walk(document: &Document) -> Result<Vec<Visit>> {
    let parents = parents(&document.nodes)?;
    let roots = if document.scenes.is_empty() {
        (0..parents.len()).filter(|&node| parents[node].is_none()).collect()
    } else {
        item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let mut visits: Vec<Visit> = roots.into_iter().map(|node| Visit { node, parent: None, depth: 1 }).collect();
    let mut seen = vec![false; parents.len()];
    let mut place = 0;
    while let Some(&Visit { node, depth, .. }) = visits.get(place) {
        let children = &item(&document.nodes, node, "node")?.children;
        if std::mem::replace(&mut seen[node], true) {
            return Err(Error::new(format!("node {node} is in the scene twice")));
        }
        limits::check(depth, limits::NODE_DEPTH, "levels of node depth")?;
        visits.extend(children.iter().map(|&node| Visit { node, parent: Some(place), depth: depth + 1 }));
        place += 1;
    }
    Ok(visits)
}

/// Each node's parent, once the nodes are known to form trees.
fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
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

/// Refuses a level that is too large, from its counts alone.
fn check_totals(reader: &Reader, visits: &[Visit]) -> Result<()> {
    let mut per_mesh = HashMap::new();
    let (mut instances, mut triangles) = (0_u64, 0_u64);
    for visit in visits {
        let node = &reader.document.nodes[visit.node];
        let Some(mesh) = node.mesh else { continue };
        let each = match per_mesh.entry(mesh) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => *unknown.insert(meshes::triangle_count(reader, mesh)?),
        };
        let copies =
            meshes::instance_count(reader, node).map_err(|error| error.about(format!("node {}", visit.node)))?;
        instances = instances.saturating_add(copies);
        triangles = triangles.saturating_add(each.saturating_mul(copies));
    }
    limits::check(instances, limits::INSTANCES, "instances")?;
    limits::check(triangles, limits::TRIANGLES, "triangles")
}

/// Where a node is: a fixed transform within its nearest animated ancestor, or within the level if it has none.
#[derive(Clone, Default)]
struct Frame {
    joint: Option<Arc<Joint>>,
    offset: DAffine3,
}

impl Frame {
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

fn assemble(reader: &Reader, visits: &[Visit], tracks: &Tracks) -> Result<Level> {
    let mut level = Level::default();
    let mut sources = HashMap::new();
    let mut frames: Vec<Frame> = Vec::with_capacity(visits.len());
    for visit in visits {
        let node = &reader.document.nodes[visit.node];
        let frame =
            visit.parent.map(|parent| frames[parent].clone()).unwrap_or_default().child(visit.node, node, tracks);
        frames.push(frame.clone());
        let Some(index) = node.mesh else { continue };
        let instances = meshes::instances(reader, node)?;
        if instances.is_empty() {
            continue;
        }
        let source = match sources.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(meshes::read(reader, index)?),
        };
        let mut moving = Mesh::default();
        let target = if frame.joint.is_some() { &mut moving } else { &mut level.fixed };
        let first_new = target.vertices.len();
        instances.iter().for_each(|instance| target.append(source, &(frame.offset * *instance)));
        if !target.vertices[first_new..].iter().flat_map(|vertex| vertex.to_array()).all(limits::in_range) {
            return Err(Error::new(format!(
                "node {} has a vertex that is not a finite number within {:e}",
                visit.node,
                limits::COORDINATE
            )));
        }
        if let Some(joint) = frame.joint.filter(|_| !moving.indices.is_empty()) {
            let name =
                node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node{}", visit.node));
            level.movers.push(Mover { name, mesh: moving, joint });
        }
    }
    limits::check(level.movers.len() as u64, limits::BODIES, "moving nodes")?;
    Ok(level)
}

fn what_is_left_out(document: &Document) -> impl Iterator<Item = String> {
    let animates = |path| document.animations.iter().flat_map(|all| &all.channels).any(|one| one.target.path == path);
    let deforms = animates("weights") || document.nodes.iter().any(|node| node.skin.is_some());
    [
        (animates("scale"), "animated scale is ignored: bodies are rigid, and keep their scale at rest"),
        (deforms, "skins and morph targets are ignored: their meshes collide in their base shape"),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, note)| note.to_owned())
}
