//! glTF levels.
//!
//! 1. `document` parses the JSON, and `tree` walks the default scene.
//! 2. `colliders` lists what collides, without reading a buffer.
//! 3. `assembly` checks the list's totals against the limits, and only then builds it.

mod accessor;
mod assembly;
mod buffers;
mod channels;
mod colliders;
mod document;
mod draco;
mod implicit;
mod instances;
mod meshes;
mod meshopt;
mod schema;
mod skins;
mod tree;

use std::path::Path;

use self::accessor::Reader;
use self::buffers::Buffers;
use self::schema::{Document, Target};
use self::tree::Tree;
use super::filter::NodeFilter;
use super::piece::Content;
use crate::error::Result;

pub(super) fn read(bytes: &[u8], folder: &Path, filter: &NodeFilter) -> Result<Content> {
    let (document, chunk) = document::parse(bytes)?;
    let (tree, mut notes) = (Tree::of(&document)?, what_is_ignored(&document));
    let (colliders, has_declared) = colliders::list(&document, &tree, filter, &mut notes)?;
    let reader = Reader::new(&document, Buffers::new(&document, chunk.as_deref(), folder));
    let mut content = assembly::assemble(&reader, &tree, &colliders)?;
    content.notes.append(&mut notes);
    Ok(Content { has_declared, ..content })
}

fn what_is_ignored(document: &Document) -> Vec<String> {
    let targets = || document.animations.iter().flat_map(|all| &all.channels).map(|channel| &channel.target);
    let animates = |name| targets().filter_map(Target::property).any(|(_, property)| property.starts_with(name));
    let resizes = targets().filter_map(Target::pointer).any(|pointer| pointer.contains("/shapes/"));
    let animations = [
        (animates("scale"), "animated scale is ignored: bodies are rigid, and keep their scale at rest"),
        (animates("weights"), "animated morph weights are ignored: their meshes collide with the default weights"),
        (resizes, "the animated sizes of physics shapes are ignored: bodies are rigid"),
    ];
    let is_about_collision = |name: &&String| ["physics", "rigid", "colli"].iter().any(|word| name.contains(word));
    let unknown = document.extensions_used.iter().filter(is_about_collision).find(|name| document::is_unknown(name));
    let unknown = unknown.map(|name| format!("the extension {name} is not supported, so its colliders are ignored"));
    animations.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).chain(unknown).collect()
}
