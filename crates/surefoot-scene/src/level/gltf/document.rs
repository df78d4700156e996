//! The parts of a glTF document that bear on collision.
//!
//! Materials, textures, cameras and lights are never parsed, so nothing wrong with them can stop a level from loading.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::{Error, Result};
use crate::{limits, text};

const GLB_HEADER_BYTES: usize = 12;

/// The extensions that change geometry and are understood.
const SUPPORTED: [&str; 2] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];

/// An extension with one of these words in its name leaves geometry alone.
const HARMLESS_WORDS: [&str; 14] = [
    "material",
    "texture",
    "image",
    "technique",
    "light",
    "camera",
    "audio",
    "xmp",
    "metadata",
    "features",
    "outline",
    "pointer",
    "physics",
    "shapes",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<json::Mesh>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
    pub animations: Vec<Animation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

/// The library's own node holds `f32`, which would move a far-away node by centimetres.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

/// A channel that animates a material has no node, which the library's own type insists on.
#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<usize>,
    pub path: String,
}

impl Document {
    /// The document and, for a GLB file, its binary chunk. The content tells the two apart, whatever the file's name.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<Cow<'_, [u8]>>)> {
        let (json, chunk) = if bytes.starts_with(b"glTF") {
            let glb = split_glb(bytes)?;
            (glb.json, glb.bin)
        } else {
            (bytes.into(), None)
        };
        // Some exporters pad the JSON with zeros, and some write names in a local code page.
        let json = text::decode_loosely(&json);
        let json = json.trim_end_matches('\0');
        if !json.trim_start().starts_with('{') {
            return Err(Error::new("this is not a glTF file: it starts with neither the GLB signature nor JSON"));
        }
        refuse_long_lists(json)?;
        let document: Self = serde_json::from_str(json).map_err(|fault| invalid_json(json, &fault))?;
        document.refuse_unsupported_extensions()?;
        Ok((document, chunk))
    }

    fn refuse_unsupported_extensions(&self) -> Result<()> {
        let harmless = |name: &str| HARMLESS_WORDS.iter().any(|word| name.contains(word));
        match self.extensions_required.iter().find(|name| !SUPPORTED.contains(&name.as_str()) && !harmless(name)) {
            Some(name) => Err(unsupported(name)),
            None => Ok(()),
        }
    }
}

pub(super) fn unsupported(extension: &str) -> Error {
    Error::new(format!("the geometry needs the extension {extension}, which is not supported"))
        .with_help("export the level again without mesh compression or that extension")
}

/// An entry of two bytes takes hundreds in memory, so the lists are counted before they are read.
fn refuse_long_lists(json: &str) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Lists {
        nodes: Vec<IgnoredAny>,
        scenes: Vec<IgnoredAny>,
        meshes: Vec<IgnoredAny>,
        accessors: Vec<IgnoredAny>,
        buffer_views: Vec<IgnoredAny>,
        buffers: Vec<IgnoredAny>,
        animations: Vec<IgnoredAny>,
    }
    let lists: Lists = serde_json::from_str(json).map_err(|fault| invalid_json(json, &fault))?;
    [
        (lists.nodes, "nodes"),
        (lists.scenes, "scenes"),
        (lists.meshes, "meshes"),
        (lists.accessors, "accessors"),
        (lists.buffer_views, "buffer views"),
        (lists.buffers, "buffers"),
        (lists.animations, "animations"),
    ]
    .iter()
    .try_for_each(|(list, name)| limits::check(list.len() as u64, limits::LIST_ENTRIES, name))
}

fn invalid_json(json: &str, fault: &serde_json::Error) -> Error {
    old_version(json).unwrap_or_else(|| Error::new(format!("the glTF JSON is not valid: {fault}")))
}

fn old_version(json: &str) -> Option<Error> {
    #[derive(Deserialize)]
    struct Versioned {
        asset: json::Asset,
    }
    let version = serde_json::from_str::<Versioned>(json).ok()?.asset.version;
    (!version.starts_with('2')).then(|| Error::new(format!("this is glTF {version}, and only glTF 2 is supported")))
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    let declared = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize);
    // The library subtracts the header's size from this length without checking it.
    let Some(declared @ GLB_HEADER_BYTES..) = declared else {
        return Err(Error::new("the GLB header is damaged or cut short"));
    };
    let whole = bytes.get(..declared).ok_or_else(|| {
        Error::new(format!(
            "the file is cut short: it has {} of the {declared} bytes that its header gives",
            bytes.len()
        ))
    })?;
    gltf::Glb::from_slice(whole).map_err(|fault| Error::new(format!("this is not a valid GLB 2 file: {fault}")))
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
