//! A glTF file's buffers, each loaded when geometry first needs it, and never from the network.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json;
use percent_encoding::percent_decode_str;

use super::document::item;
use crate::error::{Error, Result};
use crate::{files, limits};

pub(super) struct Buffers<'a> {
    declared: &'a [json::Buffer],
    glb_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    loaded_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(declared: &'a [json::Buffer], glb_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self { declared, glb_chunk, folder, loaded: vec![OnceCell::new(); declared.len()], loaded_bytes: Cell::new(0) }
    }

    pub fn get(&self, index: usize) -> Result<&[u8]> {
        let slot = item(&self.loaded, index, "buffer")?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = self.load(&self.declared[index]).map_err(|error| error.about(format!("buffer {index}")))?;
        Ok(slot.get_or_init(|| bytes))
    }

    fn load(&self, buffer: &json::Buffer) -> Result<Cow<'a, [u8]>> {
        let Some(uri) = &buffer.uri else {
            return self
                .glb_chunk
                .map(Cow::from)
                .ok_or_else(|| Error::new("it has no `uri` and there is no GLB chunk"));
        };
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return embedded(uri).map(Cow::from);
        }
        let name = percent_decode_str(uri).decode_utf8_lossy();
        let path = files::locate(self.folder, Path::new(&*name))
            // Some exporters do not escape a `%` in the name.
            .or_else(|error| files::locate(self.folder, Path::new(uri)).map_err(|_| error))?;
        self.loaded_bytes.set(self.loaded_bytes.get().saturating_add(path.metadata().map_or(0, |about| about.len())));
        limits::check(self.loaded_bytes.get(), limits::LEVEL_BYTES, "bytes of buffers")?;
        let bytes = files::read(&path, limits::LEVEL_BYTES)?;
        if (bytes.len() as u64) < buffer.byte_length.0 {
            let (found, declared) = (bytes.len(), buffer.byte_length.0);
            return Err(Error::new(format!("`{name}` is cut short: it has {found} of {declared} bytes")));
        }
        Ok(bytes.into())
    }
}

fn embedded(uri: &str) -> Result<Vec<u8>> {
    let (_, data) = uri.split_once(";base64,").ok_or_else(|| Error::new("its data URI is not base64"))?;
    STANDARD_NO_PAD
        .decode(data.trim_end_matches('='))
        .map_err(|fault| Error::new(format!("its base64 data is damaged: {fault}")))
}
