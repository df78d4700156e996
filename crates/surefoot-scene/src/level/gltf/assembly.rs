//! Building a scene's colliders, and sorting them into the fixed triangles and the pieces.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DMat3};

use super::accessor::Reader;
use super::colliders::{Collider, Geometry, MeshPart};
use super::implicit::Implicit;
use super::meshes::Surfaces;
use super::tree::{Frame, Tree};
use super::{channels, instances, skins};
use crate::error::{Error, Result};
use crate::level::joint::Joint;
use crate::level::piece::{Content, Piece, Solid};
use crate::limits::{self, Budget};
use crate::mesh::Mesh;
use crate::rounds::RoundCounts;

pub(super) fn assemble(reader: &Reader, tree: &Tree, colliders: &[Collider]) -> Result<Content> {
    let surfaces = check_totals(reader, colliders)?;
    let frames = tree.frames(reader.document, &channels::read(reader)?);
    let (content, meshes, solids, pieces) = Default::default();
    let triangles = Budget::new(limits::TRIANGLES, "triangles");
    let mut assembly = Assembly { reader, tree, frames, surfaces, meshes, solids, pieces, triangles, content };
    for collider in colliders {
        assembly.add(collider).map_err(|error| error.about(format!("node {}", collider.node)))?;
    }
    Ok(assembly.content)
}

/// Refuses a level that is too large, from its counts alone. Returns the surfaces of each mesh in use.
fn check_totals<'a>(reader: &Reader<'a>, colliders: &[Collider]) -> Result<HashMap<usize, Surfaces<'a>>> {
    let (mut surfaces, mut rounds) = (HashMap::new(), RoundCounts::default());
    let (mut placed, mut triangles, mut solids) = (0_u64, 0_u64, 0_u64);
    for collider in colliders {
        let (parts, each, is_solid) = match &collider.geometry {
            Geometry::Implicit(shape) => (1, shape.least_triangles(&mut rounds), true),
            Geometry::Meshes { parts, is_hull } => {
                let mut each = 0_u64;
                for part in parts {
                    let found = match surfaces.entry(part.mesh) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(unknown) => unknown.insert(Surfaces::of(reader, part.mesh)?),
                    };
                    each = each.saturating_add(found.triangles);
                }
                (parts.len().max(1) as u64, each, *is_hull)
            }
        };
        let copies = instances::count(reader, &reader.document.nodes[collider.node]);
        let copies = copies.map_err(|error| error.about(format!("node {}", collider.node)))?;
        placed = placed.saturating_add(parts.saturating_mul(copies));
        triangles = triangles.saturating_add(each.saturating_mul(copies));
        solids = solids.saturating_add(if is_solid { copies } else { 0 });
    }
    limits::check(placed, limits::INSTANCES, "instances")?;
    limits::check(triangles, limits::TRIANGLES, "triangles")?;
    limits::check(solids, limits::BODIES, "solid colliders")?;
    Ok(surfaces)
}

struct Assembly<'a, 'file> {
    reader: &'a Reader<'file>,
    tree: &'a Tree,
    frames: Vec<Option<Frame>>,
    surfaces: HashMap<usize, Surfaces<'a>>,
    /// The meshes and shapes that have been read, for the nodes that share them.
    meshes: HashMap<usize, Rc<Mesh>>,
    solids: HashMap<String, Arc<Solid>>,
    /// The place of each piece, by its owner, whether it is a trigger, and its joint.
    pieces: HashMap<(usize, bool, Option<*const Joint>), usize>,
    triangles: Budget,
    content: Content,
}

impl Assembly<'_, '_> {
    fn add(&mut self, collider: &Collider) -> Result<()> {
        let frame = self.frames[collider.node].clone().unwrap_or_default();
        let instances = instances::transforms(self.reader, &self.reader.document.nodes[collider.node])?;
        let (parts, is_hull) = match &collider.geometry {
            _ if instances.is_empty() => return Ok(()),
            Geometry::Implicit(shape) => {
                let solid = self.solid(shape)?;
                return self.add_solid(collider, &solid, &frame, &instances);
            }
            Geometry::Meshes { parts, is_hull } => (parts, *is_hull),
        };
        let mut cloud: Option<(Mesh, Frame)> = None;
        for part in parts {
            let (mesh, skin_frame) = self.mesh(part)?;
            let offset = if skin_frame.is_some() { DAffine3::IDENTITY } else { part.offset };
            let frame = skin_frame.unwrap_or_else(|| frame.clone());
            match &mut cloud {
                _ if mesh.indices.is_empty() => {}
                _ if !is_hull => {
                    let placings = instances.iter().map(|instance| frame.offset * *instance * offset);
                    self.add_mesh(collider, &mesh, &frame, placings)?;
                }
                None => cloud.insert((Mesh::default(), frame)).0.append(&mesh, &offset),
                Some((all, first)) if frame.at_start() == first.at_start() => all.append(&mesh, &offset),
                Some((all, first)) => all.append(&mesh, &(first.at_start().inverse() * frame.at_start() * offset)),
            }
        }
        let Some((cloud, frame)) = cloud else { return Ok(()) };
        self.add_solid(collider, &Solid::new(cloud.hull(&DAffine3::IDENTITY)?), &frame, &instances)
    }

    /// A part's mesh and, if it is skinned, the frame that its joints put it in.
    fn mesh(&mut self, part: &MeshPart) -> Result<(Rc<Mesh>, Option<Frame>)> {
        let holder = part.holder.map(|node| &self.reader.document.nodes[node]);
        let (weights, skin) = holder.map_or((None, None), |node| (node.weights.as_deref(), node.skin));
        let is_shared = weights.is_none() && skin.is_none();
        if let Some(known) = self.meshes.get(&part.mesh).filter(|_| is_shared) {
            return Ok((known.clone(), None));
        }
        let unposed = self.surfaces[&part.mesh].read(self.reader, weights, skin.is_some())?;
        if let Some(skin) = skin.filter(|_| !unposed.influences.is_empty()) {
            let posed = skins::pose(self.reader, self.tree, &self.frames, skin.0, unposed)?;
            if posed.bends && self.content.notes.is_empty() {
                let note = "an animation bends a skinned mesh, but bodies are rigid: it collides in its pose at rest";
                self.content.notes.push(note.to_owned());
            }
            return Ok((posed.mesh.into(), Some(posed.frame)));
        }
        let mesh = Rc::new(unposed.mesh);
        if is_shared {
            self.meshes.insert(part.mesh, mesh.clone());
        }
        Ok((mesh, None))
    }

    fn solid(&mut self, shape: &Implicit) -> Result<Arc<Solid>> {
        // Floats are not keys, but their shortest digits are.
        Ok(match self.solids.entry(format!("{shape:?}")) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(Solid::new(shape.shape()?)).clone(),
        })
    }

    fn add_mesh(
        &mut self,
        collider: &Collider,
        mesh: &Mesh,
        frame: &Frame,
        placings: impl ExactSizeIterator<Item = DAffine3>,
    ) -> Result<()> {
        self.triangles.spend(mesh.indices.len() as u64 * placings.len() as u64)?;
        let target = match frame.joint.is_none() && !collider.is_trigger {
            true => &mut self.content.fixed,
            false => &mut self.piece(collider, frame)?.mesh,
        };
        let first_new = target.vertices.len();
        placings.for_each(|placing| target.append(mesh, &placing));
        match target.vertices[first_new..].iter().flat_map(|vertex| vertex.to_array()).all(limits::in_range) {
            true => Ok(()),
            false => Err(Error::new(format!("a vertex is not a finite number within {:e}", limits::COORDINATE))),
        }
    }

    fn add_solid(
        &mut self,
        collider: &Collider,
        solid: &Arc<Solid>,
        frame: &Frame,
        instances: &[DAffine3],
    ) -> Result<()> {
        // A scale of zero is how glTF turns a shape off.
        if frame.at_start().matrix3 != DMat3::ZERO {
            self.triangles.spend(solid.surface.indices.len() as u64 * instances.len() as u64)?;
            let placed = instances.iter().map(|instance| (solid.clone(), frame.offset * *instance));
            self.piece(collider, frame)?.solids.extend(placed);
        }
        Ok(())
    }

    fn piece(&mut self, collider: &Collider, frame: &Frame) -> Result<&mut Piece> {
        let (&Collider { owner, is_trigger, .. }, all) = (collider, &mut self.content.pieces);
        let place = *self.pieces.entry((owner, is_trigger, frame.joint.as_ref().map(Arc::as_ptr))).or_insert(all.len());
        if place == all.len() {
            limits::check(place as u64 + 1, limits::BODIES, "moving nodes, solid colliders and triggers")?;
            let name = self.reader.document.nodes[owner].name.clone().filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| format!("node{owner}"));
            all.push(Piece { name, joint: frame.joint.clone(), is_trigger, mesh: Mesh::default(), solids: Vec::new() });
        }
        Ok(&mut all[place])
    }
}
