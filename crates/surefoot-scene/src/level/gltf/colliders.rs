//! What collides in a glTF scene: the colliders that it declares or, if it has none, its render meshes.

use std::collections::HashMap;

use glam::DAffine3;

use super::implicit::{Dialect, Implicit};
use super::schema::{BodyExtension, ColliderEntry, Document, Node, ShapeEntry, Whole, item};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::level::filter::{NodeFilter, Role};
use crate::limits::{self, Budget};

pub(super) struct Collider {
    /// The node that places it.
    pub node: usize,
    /// The node that names its body: itself, or the compound trigger that it is part of.
    pub owner: usize,
    pub is_trigger: bool,
    pub geometry: Geometry,
}

pub(super) enum Geometry {
    Implicit(Implicit),
    Meshes { parts: Vec<MeshPart>, is_hull: bool },
}

pub(super) struct MeshPart {
    pub mesh: usize,
    /// The node whose morph weights and skin apply.
    pub holder: Option<usize>,
    /// Within the collider's node.
    pub offset: DAffine3,
}

impl Geometry {
    fn of_mesh(mesh: Whole, holder: Option<usize>, is_hull: bool) -> Self {
        Self::Meshes { parts: vec![MeshPart { mesh: mesh.0, holder, offset: DAffine3::IDENTITY }], is_hull }
    }
}

/// The scene's colliders in the order of its nodes, and whether the file declares any of them.
pub(super) fn list(
    document: &Document,
    tree: &Tree,
    filter: &NodeFilter,
    notes: &mut Vec<String>,
) -> Result<(Vec<Collider>, bool)> {
    let roles = roles(document, tree, filter, notes)?;
    let kept = || tree.order.iter().copied().filter(|&node| roles[node] != Role::Skipped);
    let is_optional = is_physics_optional(document) && kept().any(|node| document.nodes[node].mesh.is_some());
    if is_optional && filter.render_meshes.is_none() {
        let choice = "to use them, give the body `render_meshes = false`, or pass --colliders";
        notes.push(format!("the file's colliders are optional, so its render meshes collide: {choice}"));
    }
    let (render_meshes, mut declared) = (filter.render_meshes.unwrap_or(is_optional), Declared::new(document, tree));
    for node in kept().filter(|_| !render_meshes) {
        declared.add(node).map_err(|error| error.about(format!("node {node}")))?;
    }
    if kept().any(|node| {
        bodies(&document.nodes[node]).any(|body| body.motion.as_ref().is_some_and(|motion| motion.is_simulated()))
    }) {
        notes.push("rigid bodies are not simulated: they stay in place unless an animation moves them".to_owned());
    }
    let Declared { mut colliders, drawn, .. } = declared;
    let has_declared = !colliders.is_empty();
    let rendered = kept().filter(|&node| roles[node].collides() && !drawn[node]).filter_map(|node| {
        let geometry = Geometry::of_mesh(document.nodes[node].mesh?, Some(node), roles[node] == Role::Hull);
        Some(Collider { node, owner: node, is_trigger: false, geometry })
    });
    // What is left out decides nothing: a level whose only collider is skipped does not turn to its render meshes.
    let is_declared = || tree.order.iter().any(|&node| declares_collider(&document.nodes[node]));
    if render_meshes || colliders.iter().all(|collider| collider.is_trigger) && !is_declared() {
        colliders.extend(rendered);
    } else if let count @ 1.. = rendered.count() {
        notes.push(format!("the file declares colliders, so its other meshes do not collide: {count} of them"));
    }
    Ok((colliders, has_declared))
}

/// Whether the file lists physics extensions, but lets a reader do without them.
fn is_physics_optional(document: &Document) -> bool {
    let is_physics =
        |name: &String| matches!(&**name, "KHR_physics_rigid_bodies" | "OMI_physics_body" | "OMI_collider");
    document.extensions_used.iter().any(is_physics) && !document.extensions_required.iter().any(is_physics)
}

/// By node. A node without a name takes its parent's role, since optimisers move a named node's mesh to such a child.
fn roles(document: &Document, tree: &Tree, filter: &NodeFilter, notes: &mut Vec<String>) -> Result<Vec<Role>> {
    let names: Vec<&str> = tree.order.iter().map(|&node| document.nodes[node].name.as_deref().unwrap_or("")).collect();
    let mut roles = vec![Role::Mesh; document.nodes.len()];
    for ((&node, name), own) in tree.order.iter().zip(&names).zip(filter.roles(&names, notes)?) {
        roles[node] = match tree.parents[node].map(|parent| roles[parent]) {
            Some(above) if above == Role::Skipped || name.is_empty() => above,
            _ => own,
        };
    }
    Ok(roles)
}

fn bodies(node: &Node) -> impl Iterator<Item = &BodyExtension> {
    [&node.extensions.khr_body, &node.extensions.omi_body].into_iter().filter_map(Option::as_deref)
}

fn declares_collider(node: &Node) -> bool {
    let [khr, omi] =
        [&node.extensions.khr_body, &node.extensions.omi_body].map(|body| body.as_ref()?.collider.as_ref());
    khr.is_some_and(|entry| entry.geometry.is_some())
        || omi.and_then(|entry| entry.shape).is_some_and(|shape| shape >= 0.0)
}

/// The colliders and triggers that the physics extensions declare.
struct Declared<'a> {
    document: &'a Document,
    tree: &'a Tree,
    colliders: Vec<Collider>,
    /// By node: whether its mesh is only the picture of a physics body, its own or an ancestor's.
    drawn: Vec<bool>,
    /// The compound trigger that each node is part of.
    compounds: HashMap<usize, usize>,
    /// Nodes reached through colliders that refer to them.
    reached: Budget,
}

impl<'a> Declared<'a> {
    fn new(document: &'a Document, tree: &'a Tree) -> Self {
        let (drawn, reached) = (vec![false; document.nodes.len()], Budget::new(limits::INSTANCES, "instances"));
        Self { document, tree, colliders: Vec::new(), drawn, compounds: HashMap::new(), reached }
    }

    fn add(&mut self, node: usize) -> Result<()> {
        let (nodes, parent) = (&self.document.nodes, self.tree.parents[node]);
        let (extensions, lists) = (&nodes[node].extensions, self.document.extensions.as_ref());
        let [khr, omi, early_omi] =
            lists.map_or([&[][..]; 3], |all| [&all.khr, &all.omi, &all.early_omi].map(|list| &*list.shapes));
        let compound = self.compounds.get(&node).copied().unwrap_or(node);
        let is_area = |node: usize| bodies(&nodes[node]).any(|body| body.kind.as_deref() == Some("trigger"));
        let mut found = Vec::new();
        // A file with both extensions says the same thing twice.
        if let Some(body) = bodies(&nodes[node]).next() {
            for (entry, is_trigger) in [(&body.collider, false), (&body.trigger, true)] {
                let Some(entry) = entry else { continue };
                self.compounds.extend(entry.nodes.iter().map(|part| (part.0, compound)));
                let geometry = if extensions.khr_body.is_some() {
                    self.khronos(entry, khr)?
                } else {
                    named_shape(entry, omi, Dialect::Omi)?
                };
                found.extend(geometry.map(|geometry| (geometry, is_trigger)));
            }
        }
        for (early, shapes) in [(&extensions.omi_collider, early_omi), (&extensions.omi_shape, omi)] {
            if let Some(index) = early.as_ref().and_then(|early| early.shape).filter(|_| found.is_empty()) {
                let shape = item(shapes, index.0, "physics shape")?;
                let is_trigger = shape.dimensions().is_trigger || is_area(node) || parent.is_some_and(is_area);
                found.push((geometry_of(shape, Dialect::Omi)?, is_trigger));
            }
        }
        let is_physical = !found.is_empty() || bodies(&nodes[node]).next().is_some();
        self.drawn[node] = is_physical || parent.is_some_and(|parent| self.drawn[parent]);
        for (geometry, is_trigger) in found {
            self.colliders.push(Collider {
                node,
                owner: if is_trigger { compound } else { node },
                is_trigger,
                geometry,
            });
        }
        Ok(())
    }

    fn khronos(&self, entry: &ColliderEntry, shapes: &[ShapeEntry]) -> Result<Option<Geometry>> {
        let Some(geometry) = &entry.geometry else {
            // Earlier drafts name the shape directly. The earliest keep it in an extension that gets a hint.
            return if shapes.is_empty() { Ok(None) } else { named_shape(entry, shapes, Dialect::Khronos) };
        };
        Ok(Some(match (geometry.shape, geometry.mesh, geometry.node) {
            (Some(shape), ..) => geometry_of(item(shapes, shape.0, "physics shape")?, Dialect::Khronos)?,
            (_, Some(mesh), _) => Geometry::of_mesh(mesh, None, geometry.convex_hull),
            (.., Some(node)) => Geometry::Meshes { parts: self.meshes_from(node.0)?, is_hull: geometry.convex_hull },
            _ => return Err(Error::new("its collider's `geometry` has no `shape`, `mesh` or `node`")),
        }))
    }

    /// The meshes of a node and its descendants, in that node's own frame.
    fn meshes_from(&self, top: usize) -> Result<Vec<MeshPart>> {
        let (mut parts, mut open) = (Vec::new(), vec![(top, DAffine3::IDENTITY)]);
        while let Some((index, offset)) = open.pop() {
            let node = item(&self.document.nodes, index, "node")?;
            self.reached.spend(node.children.len() as u64)?;
            if index != top && node.extensions.instancing.is_some() {
                return Err(Error::new("EXT_mesh_gpu_instancing within a collider's geometry is not supported"));
            }
            parts.extend(node.mesh.map(|mesh| MeshPart { mesh: mesh.0, holder: Some(index), offset }));
            open.extend(node.children.iter().map(|child| (child.0, offset * self.document.nodes[child.0].transform())));
        }
        Ok(parts)
    }
}

fn named_shape(entry: &ColliderEntry, shapes: &[ShapeEntry], dialect: Dialect) -> Result<Option<Geometry>> {
    let Some(index) = entry.shape.filter(|&index| index >= 0.0) else { return Ok(None) };
    geometry_of(item(shapes, Whole::try_from(index).map_err(Error::new)?.0, "physics shape")?, dialect).map(Some)
}

fn geometry_of(shape: &ShapeEntry, dialect: Dialect) -> Result<Geometry> {
    let is_hull = match shape.kind.as_str() {
        "convex" | "hull" => true,
        "trimesh" => false,
        _ => return Implicit::of(shape, dialect).map(Geometry::Implicit),
    };
    let mesh =
        shape.dimensions().mesh.ok_or_else(|| Error::new(format!("its `{}` shape has no `mesh`", shape.kind)))?;
    Ok(Geometry::of_mesh(mesh, None, is_hull))
}
