//! Where `EXT_mesh_gpu_instancing` puts the copies of a node.

use glam::{DAffine3, DVec3};

use super::accessor::Reader;
use super::schema::{Node, unit_rotation};
use crate::error::{Error, Result};

fn attribute(node: &Node, name: &str) -> Option<usize> {
    node.extensions.instancing.as_ref()?.attributes.get(name).map(|accessor| accessor.0)
}

pub(super) fn count(reader: &Reader, node: &Node) -> Result<u64> {
    let attributes = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    let counts = attributes.map(|accessor| reader.count(accessor.0)).collect::<Result<Vec<_>>>()?;
    if counts.windows(2).any(|pair| pair[0] != pair[1]) {
        return Err(Error::new("its instancing accessors differ in count"));
    }
    Ok(counts.first().copied().unwrap_or(1))
}

/// Each instance's transform within its node.
pub(super) fn transforms(reader: &Reader, node: &Node) -> Result<Vec<DAffine3>> {
    let vectors = |name| attribute(node, name).map(|accessor| reader.all::<3>(accessor)).transpose();
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations = attribute(node, "ROTATION").map(|accessor| reader.all::<4>(accessor)).transpose()?;
    let instance = |index: usize| {
        DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(DVec3::ONE, |all| all[index].into()),
            unit_rotation(rotations.as_ref().map_or([0.0, 0.0, 0.0, 1.0], |all| all[index])),
            translations.as_ref().map_or(DVec3::ZERO, |all| all[index].into()),
        )
    };
    Ok((0..count(reader, node)? as usize).map(instance).collect())
}
