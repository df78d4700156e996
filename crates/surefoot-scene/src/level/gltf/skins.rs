//! Skinned meshes, posed by their joints at rest. glTF ignores the transform of the node that holds such a mesh.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DAffine3, DMat4, DVec3};

use super::accessor::Reader;
use super::meshes::Unposed;
use super::schema::item;
use super::tree::{Frame, Tree};
use crate::error::{Error, Result};
use crate::limits;
use crate::mesh::Mesh;

pub(super) struct Posed {
    pub mesh: Mesh,
    /// That of the lowest node above or among the mesh's joints. A deck on one bone goes where the bone does.
    pub frame: Frame,
    /// Whether an animation moves its joints apart, which a rigid body cannot follow.
    pub bends: bool,
}

pub(super) fn pose(
    reader: &Reader,
    tree: &Tree,
    frames: &[Option<Frame>],
    skin: usize,
    unposed: Unposed,
) -> Result<Posed> {
    let (nodes, skin) = (&reader.document.nodes, item(&reader.document.skins, skin, "skin")?);
    let Unposed { mut mesh, influences } = unposed;
    // For each joint in use, the nodes from the root down to it.
    let mut chains = BTreeMap::new();
    for influence in &influences {
        if let Entry::Vacant(unknown) = chains.entry(influence.joint) {
            let node = item(&skin.joints, influence.joint, "joint")?.0;
            item(nodes, node, "node")?;
            let mut chain: Vec<usize> = tree.ancestry(node).take(limits::NODE_DEPTH as usize + 1).collect();
            limits::check(chain.len() as u64, limits::NODE_DEPTH, "levels of node depth")?;
            reader.deformed.spend(chain.len() as u64)?;
            chain.reverse();
            unknown.insert(chain);
        }
    }
    let first = chains.values().next().map_or(&[][..], Vec::as_slice);
    let is_shared = |&(depth, node): &(usize, &usize)| {
        frames[*node].is_some() && chains.values().all(|chain| chain.get(depth) == Some(node))
    };
    let shared = first.iter().enumerate().take_while(is_shared).count();
    let frame = first[..shared].last().and_then(|&node| frames[node].clone()).unwrap_or_default();
    let moves_apart = |chain: &Vec<usize>| {
        chain.last().and_then(|&node| frames[node].as_ref()).is_some_and(|own| !own.moves_with(&frame))
    };
    let bends = chains.values().any(moves_apart);

    let unbind = skin.inverse_bind_matrices.map(|accessor| reader.elements::<16>(accessor.0)).transpose()?;
    let mut matrices = BTreeMap::new();
    for (&joint, chain) in &chains {
        let unbind = match &unbind {
            Some(all) if joint >= all.count => {
                return Err(Error::new(format!("joint {joint} has no inverse bind matrix")));
            }
            Some(all) => DAffine3::from_mat4(DMat4::from_cols_array(&all.get(joint))),
            None => DAffine3::IDENTITY,
        };
        matrices.insert(joint, chain[shared..].iter().rfold(unbind, |inner, &node| nodes[node].transform() * inner));
    }
    // Stored weights are rounded, and would shrink a mesh if they were not made to add up to 1.
    let mut sums = vec![(DVec3::ZERO, 0.0); mesh.vertices.len()];
    for influence in &influences {
        let (position, weight) = &mut sums[influence.vertex];
        *position += matrices[&influence.joint].transform_point3(mesh.vertices[influence.vertex]) * influence.weight;
        *weight += influence.weight;
    }
    if sums.iter().any(|&(_, weight)| weight == 0.0) {
        return Err(Error::new("a vertex of its skinned mesh is bound to no joint"));
    }
    mesh.vertices = sums.into_iter().map(|(position, weight)| position / weight).collect();
    Ok(Posed { mesh, frame, bends })
}
