//! From the bytes of a `.gltf` or `.glb` file to a document that is small enough and has no unknown geometry.

use std::borrow::Cow;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::schema::Document;
use crate::error::{Error, Result};
use crate::{limits, text};

const GLB_HEADER_BYTES: usize = 12;

/// The extensions that are understood, or are known to leave collision alone.
const KNOWN: [&str; 16] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_implicit_shapes",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "OMI_collider",
    "OMI_physics_body",
    "OMI_physics_gravity",
    "OMI_physics_joint",
    "OMI_physics_shape",
];

/// An extension with one of these words in its name leaves collision alone.
const HARMLESS_WORDS: [&str; 11] =
    ["material", "texture", "image", "technique", "light", "camera", "audio", "xmp", "metadata", "features", "outline"];

/// The document and, for a GLB file, its binary chunk. The content tells the two apart, whatever the file's name.
pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Option<Cow<'_, [u8]>>)> {
    let (json, chunk) = if bytes.starts_with(b"glTF") {
        let glb = split_glb(bytes)?;
        (glb.json, glb.bin)
    } else {
        (bytes.into(), None)
    };
    // Some exporters pad the JSON with zeros, and some write names in a local code page.
    let json = text::decode_loosely(&json);
    let json = json.trim_end_matches(['\0', '\u{1a}']);
    if !json.trim_start().starts_with('{') {
        return Err(Error::new("this is not a glTF file: it starts with neither the GLB signature nor JSON"));
    }
    refuse_long_lists(json)?;
    refuse_long_inner_lists(json)?;
    let document: Document = from_json(json)?;
    if let Some(name) = document.extensions_required.iter().find(|name| is_unknown(name)) {
        return Err(Error::new(format!("the file needs the extension {name}, which is not supported"))
            .with_help("export the level again without that extension"));
    }
    Ok((document, chunk))
}

pub(super) fn is_unknown(extension: &str) -> bool {
    !KNOWN.contains(&extension) && !HARMLESS_WORDS.iter().any(|word| extension.contains(word))
}

/// A list that is counted and not stored.
type Counted = Vec<IgnoredAny>;

/// An entry of two bytes takes hundreds in memory, so the lists are counted before they are read.
fn refuse_long_lists(json: &str) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Lists {
        nodes: Counted,
        scenes: Counted,
        meshes: Counted,
        skins: Counted,
        accessors: Counted,
        buffer_views: Counted,
        buffers: Counted,
        animations: Counted,
    }
    let lists: Lists = from_json(json)?;
    [
        (lists.nodes, "nodes"),
        (lists.scenes, "scenes"),
        (lists.meshes, "meshes"),
        (lists.skins, "skins"),
        (lists.accessors, "accessors"),
        (lists.buffer_views, "buffer views"),
        (lists.buffers, "buffers"),
        (lists.animations, "animations"),
    ]
    .iter()
    .try_for_each(|(list, name)| limits::check(list.len() as u64, limits::LIST_ENTRIES, name))
}

/// The same for the lists within meshes, animations and extensions, each kind taken together.
fn refuse_long_inner_lists(json: &str) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Owner {
        primitives: Counted,
        channels: Counted,
        samplers: Counted,
        #[serde(alias = "colliders")]
        shapes: Counted,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Extensions {
        #[serde(rename = "KHR_implicit_shapes")]
        khr: Owner,
        #[serde(rename = "OMI_physics_shape")]
        omi: Owner,
        #[serde(rename = "OMI_collider")]
        early_omi: Owner,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Owners {
        meshes: Vec<Owner>,
        animations: Vec<Owner>,
        extensions: Option<Extensions>,
    }
    let Owners { meshes, animations, extensions } = from_json(json)?;
    let Extensions { khr, omi, early_omi } = extensions.unwrap_or_default();
    [
        (meshes.iter().map(|mesh| mesh.primitives.len()).sum(), "primitives"),
        (animations.iter().map(|animation| animation.channels.len()).sum(), "animation channels"),
        (animations.iter().map(|animation| animation.samplers.len()).sum(), "animation samplers"),
        (khr.shapes.len() + omi.shapes.len() + early_omi.shapes.len(), "physics shapes"),
    ]
    .into_iter()
    .try_for_each(|(count, name)| limits::check(count as u64, limits::LIST_ENTRIES, name))
}

fn from_json<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|fault| {
        old_version(json).unwrap_or_else(|| Error::new(format!("the glTF JSON is not valid: {fault}")))
    })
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
