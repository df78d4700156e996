//! The triangles of glTF meshes, with their morph targets applied.

use std::collections::HashMap;

use glam::DVec3;

use super::accessor::{Elements, Reader};
use super::draco::Stream;
use super::schema::{Draco, Primitive, item};
use crate::error::{Error, Result};
use crate::limits;
use crate::mesh::Mesh;

/// A joint's share in the place of a vertex.
pub(super) struct Influence {
    pub vertex: usize,
    /// Its place in the skin's list.
    pub joint: usize,
    pub weight: f64,
}

/// A mesh before its skin, if it has one, poses it.
#[derive(Default)]
pub(super) struct Unposed {
    pub mesh: Mesh,
    pub influences: Vec<Influence>,
}

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive that has triangles. Points and lines do not collide.
struct Surface<'a> {
    primitive: &'a Primitive,
    topology: Topology,
    positions: usize,
    triangles: u64,
}

/// The surfaces of one mesh, found without loading a buffer.
pub(super) struct Surfaces<'a> {
    mesh: usize,
    all: Vec<Surface<'a>>,
    /// What they claim to hold.
    pub triangles: u64,
}

impl<'a> Surfaces<'a> {
    pub fn of(reader: &Reader<'a>, mesh: usize) -> Result<Self> {
        let primitives = &item(&reader.document.meshes, mesh, "mesh")?.primitives;
        let all = primitives.iter().filter_map(|primitive| Surface::of(reader, primitive).transpose());
        let all = all.collect::<Result<Vec<_>>>()?;
        Ok(Self { mesh, triangles: all.iter().map(|surface| surface.triangles).sum(), all })
    }

    /// Reads them with a node's morph `weights`, or else the mesh's own.
    pub fn read(&self, reader: &Reader, weights: Option<&[f64]>, is_skinned: bool) -> Result<Unposed> {
        let weights = weights.or(reader.document.meshes[self.mesh].weights.as_deref()).unwrap_or_default();
        let mut unposed = Unposed::default();
        for surface in &self.all {
            let added = surface.add_to(&mut unposed, reader, weights, is_skinned);
            added.map_err(|error| error.about(format!("mesh {}", self.mesh)))?;
        }
        Ok(unposed)
    }
}

impl<'a> Surface<'a> {
    fn of(reader: &Reader, primitive: &'a Primitive) -> Result<Option<Self>> {
        let topology = match primitive.mode.map_or(4, |mode| mode.0) {
            4 => Topology::List,
            5 => Topology::Strip,
            6 => Topology::Fan,
            _ => return Ok(None),
        };
        let Some(positions) = primitive.attributes.position else { return Ok(None) };
        let accessor = primitive.indices.map_or(positions, |indices| indices.0);
        let corners = reader.count(accessor)?;
        let triangles = if topology == Topology::List { corners / 3 } else { corners.saturating_sub(2) };
        limits::check(triangles, limits::TRIANGLES, "triangles")
            .map_err(|error| error.about(format!("accessor {accessor} has a count of {corners}")))?;
        Ok((triangles > 0).then_some(Self { primitive, topology, positions, triangles }))
    }

    fn add_to(&self, unposed: &mut Unposed, reader: &Reader, weights: &[f64], is_skinned: bool) -> Result<()> {
        let source = Source::of(self, reader)?;
        let positions = source.elements::<3>(self.positions, |draco| draco.attributes.position)?;
        let (first, mesh) = (unposed.mesh.vertices.len(), &mut unposed.mesh);
        // The primitive's vertices in order of first use. It may use few of a long shared list.
        let (mut used, mut renumbered) = (Vec::new(), HashMap::new());
        for corners in source.triangles(self)? {
            if let Some(stray) = corners.iter().find(|&&corner| corner >= positions.count) {
                return Err(Error::new(format!("a triangle uses vertex {stray}, but there are {}", positions.count)));
            }
            mesh.indices.push(corners.map(|corner| {
                *renumbered.entry(corner).or_insert_with(|| {
                    used.push(corner);
                    (first + used.len() - 1) as u32
                })
            }));
        }
        mesh.vertices.extend(used.iter().map(|&vertex| DVec3::from(positions.get(vertex))));

        for (target, &weight) in self.primitive.targets.iter().flatten().zip(weights) {
            reader.deformed.spend(if weight == 0.0 { 1 } else { used.len() as u64 })?;
            let Some(accessor) = target.position.filter(|_| weight != 0.0) else { continue };
            let offsets = covering(reader.elements::<3>(accessor.0)?, &positions, "a morph target")?;
            for (position, &vertex) in mesh.vertices[first..].iter_mut().zip(&used) {
                *position += DVec3::from(offsets.get(vertex)) * weight;
            }
        }

        for (set, accessors) in self.primitive.attributes.influences.iter().enumerate().filter(|_| is_skinned) {
            reader.deformed.spend(4 * used.len() as u64)?;
            let [joints, weights] = [0, 1].map(|which| {
                let id = |draco: &Draco| Some(draco.attributes.influences.get(set)?[which]);
                covering(source.elements::<4>(accessors[which], id)?, &positions, "the skinning")
            });
            let (joints, weights) = (joints?, weights?);
            for (place, &vertex) in used.iter().enumerate() {
                let shares =
                    joints.get(vertex).into_iter().zip(weights.get(vertex)).filter(|&(_, weight)| weight > 0.0);
                let influence = |(joint, weight)| Influence { vertex: first + place, joint: joint as usize, weight };
                unposed.influences.extend(shares.map(influence));
            }
        }
        Ok(())
    }
}

fn covering<'a, const N: usize>(
    elements: Elements<'a, N>,
    positions: &Elements<3>,
    what: &str,
) -> Result<Elements<'a, N>> {
    match elements.count >= positions.count {
        true => Ok(elements),
        false => Err(Error::new(format!("{what} has {} elements for {} vertices", elements.count, positions.count))),
    }
}

/// Where a surface's data is: in its accessors, or in a Draco stream.
struct Source<'a, 'file> {
    reader: &'a Reader<'file>,
    packed: Option<(&'a Draco, Stream)>,
}

impl<'a, 'file> Source<'a, 'file> {
    fn of(surface: &Surface<'a>, reader: &'a Reader<'file>) -> Result<Self> {
        let accessor = item(&reader.document.accessors, surface.positions, "accessor")?;
        if accessor.buffer_view.is_some() || accessor.sparse.is_some() {
            return Ok(Self { reader, packed: None });
        }
        // An accessor without data would read as a heap of zeros.
        let draco = surface.primitive.extensions.as_ref().and_then(|extensions| extensions.draco.as_deref());
        let draco =
            draco.ok_or_else(|| Error::new(format!("accessor {} has no data for its vertices", surface.positions)))?;
        Ok(Self { reader, packed: Some((draco, Stream::decode(reader, draco.buffer_view.0, surface.triangles)?)) })
    }

    fn elements<const N: usize>(
        &self,
        accessor: usize,
        id: impl Fn(&Draco) -> Option<usize>,
    ) -> Result<Elements<'a, N>> {
        match self.packed.as_ref().and_then(|(draco, stream)| Some((id(draco)?, stream))) {
            Some((id, stream)) => stream.elements(
                self.reader,
                id,
                item(&self.reader.document.accessors, accessor, "accessor")?.normalized,
            ),
            None => self.reader.elements(accessor),
        }
    }

    fn triangles(&self, surface: &Surface) -> Result<Vec<[usize; 3]>> {
        if let Some((draco, stream)) = &self.packed {
            draco.attributes.position.ok_or_else(|| Error::new("its Draco data has no POSITION"))?;
            return Ok(stream.triangles());
        }
        let indices = surface.primitive.indices.map(|accessor| self.reader.elements::<1>(accessor.0)).transpose()?;
        let corners = |triangle: usize| match surface.topology {
            Topology::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
        };
        let vertex = |corner| indices.as_ref().map_or(corner, |all| all.get(corner)[0] as usize);
        Ok((0..surface.triangles as usize).map(|triangle| corners(triangle).map(vertex)).collect())
    }
}
