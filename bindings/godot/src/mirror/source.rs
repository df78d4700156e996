//! Keeps the bodies that stand for one node up to date.

use std::collections::BTreeMap;

use godot::prelude::*;
use surefoot::glam::{DAffine3, DMat3};
use surefoot::{Aabb, Body, BodyId, Error, Pose, Shape};

use super::Store;
use super::collider::{Collider, Surface};
use super::names::path_hash;
use super::replica::Replica;
use super::shapes::{Part, is_same};
use super::watcher::Watcher;
use crate::convert::{affine, basis, name_of, split, vector};

/// A node that moves further than this many metres in a tick has jumped, and carries nobody.
pub const JUMP: f64 = 4.0;

pub struct Source {
    pub node: Gd<Node3D>,
    collider: Collider,
    /// Whether it, or a node above it, is of a class that moves.
    pub is_mover: bool,
    /// The character that it is below in the tree, which passes through it.
    owner: Option<BodyId>,
    /// How many nodes are above it.
    pub depth: usize,
    /// On a client, its settings from before the server took over its place.
    replica: Option<Replica>,
    name: u32,
    transform: Transform3D,
    /// `None` while the transform is flat or not finite.
    pose: Option<Pose>,
    pub stretch: DMat3,
    surface: Option<Surface>,
    pieces: BTreeMap<[i32; 3], Piece>,
    /// Where it can be met, about its own origin. `None` is anywhere.
    reach: Option<Aabb>,
    /// Whether to read and build all of it again.
    pub is_stale: bool,
    has_warned: bool,
}

/// One body.
struct Piece {
    id: BodyId,
    parts: Vec<Part>,
    shape: Option<Shape>,
    /// For each part that collides, the count of triangles up to its end, and its index.
    ends: Vec<(usize, i32)>,
}

impl Source {
    pub fn of(node: Gd<Node3D>) -> Option<Self> {
        let collider = Collider::of(node.clone())?;
        Some(Self {
            collider,
            is_mover: false,
            owner: None,
            depth: 0,
            replica: None,
            name: path_hash(&node.clone().upcast()),
            transform: Transform3D::new(Basis::from_scale(Vector3::ZERO), Vector3::ZERO),
            pose: None,
            stretch: DMat3::IDENTITY,
            surface: None,
            pieces: BTreeMap::new(),
            reach: None,
            is_stale: true,
            has_warned: false,
            node,
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.pieces.values().map(|piece| piece.id)
    }

    pub fn uses(&self, resource: InstanceId) -> bool {
        let is_library = matches!(&self.collider, Collider::Grid(grid, _)
            if grid.get_mesh_library().is_some_and(|library| library.instance_id() == resource));
        is_library
            || self.pieces.values().flat_map(|piece| &piece.parts).any(|part| part.shape.instance_id() == resource)
    }

    /// The index of the shape that a triangle of one of its bodies belongs to.
    pub fn shape_index(&self, id: BodyId, triangle: u32) -> Option<i32> {
        let ends = &self.pieces.values().find(|piece| piece.id == id)?.ends;
        ends.iter().find(|&&(end, _)| (triangle as usize) < end).map(|&(_, index)| index)
    }

    /// Whether the node's place is the server's to say.
    pub fn is_replicated(&self) -> bool {
        self.is_mover && self.owner.is_none()
    }

    /// Draws the node where the server has its body.
    pub fn show_at(&self, pose: Pose) {
        let whole = DMat3::from_quat(pose.rotation) * self.stretch;
        let origin = self.surface.map(|surface| surface.origin).unwrap_or_default();
        let transform = Transform3D::new(basis(whole), vector(pose.position - whole * origin));
        if transform != self.node.get_global_transform() {
            self.node.clone().set_global_transform(transform);
        }
    }

    /// Makes its bodies anew, as a client's session starts or ends.
    pub fn restart(&mut self, store: &mut Store) {
        self.replica.take().into_iter().for_each(|replica| replica.restore());
        for id in self.ids() {
            store.world.hide_body(id, false);
            let _ = store.world.remove(id);
        }
        self.is_stale = true;
    }

    /// Reads its place, and the rest if `is_wanted` says so of its bounds or it has moved.
    pub fn sample(&mut self, store: &mut Store, is_wanted: impl FnOnce(Option<Aabb>) -> bool) {
        let has_moved = self.read_place(store);
        let bounds = self
            .reach
            .zip(self.pose)
            .map(|(reach, pose)| Aabb::new(reach.min + pose.position, reach.max + pose.position));
        if self.is_stale || has_moved || is_wanted(bounds) {
            self.read_details(store);
        }
    }

    fn read_place(&mut self, store: &mut Store) -> bool {
        let transform = self.node.get_global_transform();
        if transform == self.transform {
            return false;
        }
        let (before, parts) = (self.pose, split(affine(transform)));
        (self.transform, self.pose) = (transform, parts.map(|(pose, _)| pose));
        let Some((pose, stretch)) = parts else { return true };
        if !is_same(stretch, self.stretch) {
            (self.stretch, self.is_stale) = (stretch, true);
        }
        if !(store.reader.is_client && self.is_replicated()) {
            let has_jumped = before.is_none_or(|before| before.position.distance(pose.position) > JUMP);
            let (pose, mut result) = (self.origin(pose), Ok(()));
            for id in self.ids() {
                if store.world.contains(id) {
                    result = result.and(if has_jumped {
                        store.world.teleport(id, pose)
                    } else {
                        store.world.set_pose(id, pose)
                    });
                }
            }
            self.warn(result);
        }
        true
    }

    fn origin(&self, pose: Pose) -> Pose {
        self.surface
            .map_or(pose, |surface| Pose::new(pose.point_to_world(self.stretch * surface.origin), pose.rotation))
    }

    fn read_details(&mut self, store: &mut Store) {
        let surface = self.pose.and_then(|pose| self.collider.surface(&self.node, pose.rotation, &store.reader));
        let before = std::mem::replace(&mut self.surface, surface);
        let origin = |surface: Option<Surface>| surface.map(|surface| surface.origin);
        let is_stale = std::mem::take(&mut self.is_stale) || origin(before) != origin(surface);
        if is_stale {
            let lineage = || std::iter::successors(Some(self.node.clone().upcast::<Node>()), |node| node.get_parent());
            self.is_mover = lineage().any(Collider::is_mover);
            self.owner = lineage().find_map(|node| store.names.character(node.instance_id()));
            self.depth = lineage().count();
            if store.reader.is_client && self.is_replicated() && self.replica.is_none() {
                self.replica = Some(Replica::of(self.node.clone()));
            }
        }
        if surface.is_none() {
            // Its shapes are not read, so it may come back anywhere.
            self.reach = None;
            return self.ids().for_each(|id| _ = store.world.remove(id));
        }
        let known = self.pieces.get(&[0; 3]).map(|piece| &piece.parts[..]);
        if let Some(blocks) = self.collider.blocks(known, is_stale) {
            for (_, gone) in self.pieces.extract_if(.., |key, _| !blocks.contains_key(key)) {
                store.remove(gone.id);
            }
            for (key, parts) in blocks {
                if is_stale || self.pieces.get(&key).is_none_or(|piece| piece.parts != parts) {
                    self.build(key, parts, store);
                }
            }
            if let Collider::Grid(grid, _) = &self.collider
                && let Some(library) = grid.get_mesh_library()
            {
                Watcher::watch(&store.shapes.watcher, library.upcast());
            }
            self.measure();
        }
        if before != surface && !is_stale {
            self.pieces.keys().copied().collect::<Vec<_>>().into_iter().for_each(|key| self.publish(key, store));
        }
    }

    fn measure(&mut self) {
        let bounds = self.pieces.values().filter_map(|piece| Some(piece.shape.as_ref()?.bounds()));
        let radius = bounds.map(|bounds| bounds.min.abs().max(bounds.max.abs()).length()).reduce(f64::max);
        let reach = radius.map(|radius| Aabb::new([-radius; 3], [radius; 3]));
        self.reach = reach.filter(|_| !self.collider.may_grow());
    }

    fn build(&mut self, key: [i32; 3], parts: Vec<Part>, store: &mut Store) {
        let origin = self.surface.map(|surface| surface.origin).unwrap_or_default();
        let frame = DAffine3::from_mat3(self.stretch) * DAffine3::from_translation(-origin);
        let (mut placed, mut ends, mut triangles) = (Vec::new(), Vec::new(), 0);
        for part in &parts {
            if let Some((pose, shape)) = self.warn(store.shapes.placed(part, frame)).flatten() {
                triangles += shape.triangle_count();
                ends.push((triangles, part.index));
                placed.push((pose, shape));
            }
        }
        let shape = match &placed[..] {
            [] => None,
            [(pose, shape)] if *pose == Pose::IDENTITY => Some(shape.clone()),
            _ => self.warn(Shape::compound(placed)),
        };
        let id = self.pieces.get(&key).map(|piece| piece.id);
        let id = id.unwrap_or_else(|| store.names.claim((self.name, key), self.node.instance_id()));
        self.pieces.insert(key, Piece { id, parts, shape, ends });
        self.publish(key, store);
    }

    /// Gives the world a piece as it now is.
    fn publish(&mut self, key: [i32; 3], store: &mut Store) {
        let Piece { id, ref shape, .. } = self.pieces[&key];
        let (Some(shape), Some(surface), Some(pose)) = (shape, self.surface, self.pose) else {
            let _ = store.world.remove(id);
            return;
        };
        let mut body = surface.given_to(Body::new(shape.clone())).with_pose(self.origin(pose));
        let old = store.world.get(id);
        if let Some(old) = old.filter(|_| store.reader.is_client && self.is_replicated()) {
            body = body.with_pose(old.pose_at(0.0));
        }
        if self.is_mover || old.is_some_and(|old| !old.is_fixed()) {
            body = body.posed();
        }
        if let Some(owner) = self.owner {
            body = body.attached_to(owner);
        }
        let result = if old.is_some() { store.world.replace(id, body) } else { store.world.insert(id, body) };
        self.warn(result);
    }

    fn warn<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        if let Err(cause) = &result
            && !std::mem::replace(&mut self.has_warned, true)
        {
            godot_warn!("Surefoot leaves out some of {}, because {cause}", name_of(&self.node));
        }
        result.ok()
    }
}
