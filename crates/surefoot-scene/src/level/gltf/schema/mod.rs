//! The parts of a glTF document that bear on collision.
//!
//! Materials, textures, cameras and lights are never parsed, so nothing wrong with them can stop a level from loading.
//! The `gltf` crate's own types hold `f32`, drop extensions and refuse an integer that is written as `8.0`.

mod physics;
mod whole;

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use gltf::json::accessor::Type;
use gltf::json::animation::Interpolation;
use gltf::json::validation::Checked;
use serde::Deserialize;

pub(super) use self::physics::{BodyExtension, ColliderEntry, ShapeEntry};
use self::physics::{EarlyCollider, ShapeLists};
pub(super) use self::whole::Whole;
use crate::error::{Error, Result};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    pub animations: Vec<Animation>,
    pub extensions: Option<ShapeLists>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Option<Vec<f64>>,
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub khr_body: Option<Box<BodyExtension>>,
    #[serde(rename = "OMI_physics_body")]
    pub omi_body: Option<Box<BodyExtension>>,
    #[serde(rename = "OMI_collider")]
    pub omi_collider: Option<EarlyCollider>,
    #[serde(rename = "OMI_physics_shape")]
    pub omi_shape: Option<EarlyCollider>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: BTreeMap<String, Whole>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Option<Vec<MorphTarget>>,
    pub extensions: Option<PrimitiveExtensions>,
}

/// Accessors or, within [`Draco`], the ids of the stream's attributes.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<String, Whole>")]
pub(super) struct Attributes {
    pub position: Option<usize>,
    /// Each set's `JOINTS_n` and `WEIGHTS_n`.
    pub influences: Vec<[usize; 2]>,
}

impl From<BTreeMap<String, Whole>> for Attributes {
    fn from(named: BTreeMap<String, Whole>) -> Self {
        let get = |name: &str| named.get(name).map(|index| index.0);
        let set = |set: usize| Some([get(&format!("JOINTS_{set}"))?, get(&format!("WEIGHTS_{set}"))?]);
        Self { position: get("POSITION"), influences: (0..).map_while(set).collect() }
    }
}

#[derive(Deserialize)]
pub(super) struct MorphTarget {
    #[serde(rename = "POSITION")]
    pub position: Option<Whole>,
}

#[derive(Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<Draco>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub count: Whole,
    pub component_type: Whole,
    #[serde(rename = "type")]
    pub shape: Checked<Type>,
    #[serde(default)]
    pub normalized: bool,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparseRun,
    pub values: SparseRun,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseRun {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    #[serde(default)]
    pub component_type: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Option<Whole>,
    pub extensions: Option<ViewExtensions>,
}

#[derive(Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Box<Meshopt>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "compression"), expect(dead_code))]
pub(super) struct Meshopt {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    #[serde(default)]
    pub interpolation: Checked<Interpolation>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    node: Option<Whole>,
    path: String,
    extensions: Option<TargetExtensions>,
}

#[derive(Deserialize)]
struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pointer: Option<Pointer>,
}

#[derive(Deserialize)]
struct Pointer {
    pointer: String,
}

impl Target {
    /// The JSON pointer that `KHR_animation_pointer` animates.
    pub fn pointer(&self) -> Option<&str> {
        Some(&self.extensions.as_ref()?.pointer.as_ref()?.pointer)
    }

    /// The node and the name of its property, if a node is what is animated.
    pub fn property(&self) -> Option<(usize, &str)> {
        let Some(pointer) = self.pointer() else { return Some((self.node?.0, &self.path)) };
        let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some((node.parse().ok()?, property))
    }
}

/// The item that an index in the document refers to.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| Error::new(format!("{kind} {index} does not exist: the file has {}", list.len())))
}

impl Node {
    /// Scale, rotation and translation, as an animation would replace them.
    pub fn parts(&self) -> (DVec3, DQuat, DVec3) {
        if self.matrix.is_some() {
            return self.transform().to_scale_rotation_translation();
        }
        let rotation = self.rotation.map_or(DQuat::IDENTITY, unit_rotation);
        (self.scale.map_or(DVec3::ONE, DVec3::from), rotation, self.translation.map_or(DVec3::ZERO, DVec3::from))
    }

    pub fn transform(&self) -> DAffine3 {
        let Some(matrix) = self.matrix else {
            let (scale, rotation, translation) = self.parts();
            return DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        };
        let [x, y, z, translation] = [0, 4, 8, 12].map(|start| DVec3::from_slice(&matrix[start..]));
        DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), translation)
    }
}

/// Stored quaternions are rounded, and a few exporters write zeros for "no rotation".
pub(super) fn unit_rotation(xyzw: [f64; 4]) -> DQuat {
    glam::DVec4::from(xyzw).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
