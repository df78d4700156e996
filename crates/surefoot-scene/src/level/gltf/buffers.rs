//! A glTF file's buffers, each loaded when geometry first needs it, and never from the network.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::meshopt;
use super::schema::{Buffer, Document, View, Whole, item};
use crate::error::{Error, Result};
use crate::files;
use crate::limits::{self, Budget};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    glb_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    /// By buffer view: what a compressed one decodes to.
    decoded: Vec<OnceCell<Vec<u8>>>,
    needs_meshopt: bool,
    /// Bytes read from other files or decoded.
    pub bytes: Budget,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self {
            document,
            glb_chunk,
            folder,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            decoded: vec![OnceCell::new(); document.buffer_views.len()],
            needs_meshopt: document.extensions_required.iter().any(|name| name.ends_with("_meshopt_compression")),
            bytes: Budget::new(limits::LEVEL_BYTES, "bytes of buffers"),
        }
    }

    /// The bytes of a buffer view: exactly as many as it claims.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        self.open(view, &self.decoded[index]).map_err(|error| error.about(format!("buffer view {index}")))
    }

    fn open<'s>(&'s self, view: &View, decoded: &'s OnceCell<Vec<u8>>) -> Result<&'s [u8]> {
        let is_placeholder = view.buffer.0 > 0 && item(&self.document.buffers, view.buffer.0, "buffer")?.uri.is_none();
        let packed = view.extensions.as_ref().and_then(|extensions| extensions.meshopt.as_ref());
        let Some(packed) = packed.filter(|_| self.needs_meshopt || is_placeholder) else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(bytes) = decoded.get() {
            return Ok(bytes);
        }
        let size = packed.count.wide().saturating_mul(packed.byte_stride.wide());
        self.bytes.spend(size)?;
        if size != view.byte_length.wide() {
            return Err(Error::new(format!("it has {} bytes, but decodes to {size}", view.byte_length.0)));
        }
        let bytes = meshopt::decode(packed, self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?)?;
        Ok(decoded.get_or_init(|| bytes))
    }

    fn slice(&self, buffer: Whole, start: Whole, length: Whole) -> Result<&[u8]> {
        let buffer = self.buffer(buffer.0)?;
        let bytes = buffer.get(start.0..).and_then(|rest| rest.get(..length.0));
        bytes.ok_or_else(|| Error::new(format!("it runs past the {} bytes of its buffer", buffer.len())))
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let slot = item(&self.loaded, index, "buffer")?;
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let bytes = self.load(&self.document.buffers[index]).map_err(|error| error.about(format!("buffer {index}")))?;
        Ok(slot.get_or_init(|| bytes))
    }

    fn load(&self, buffer: &Buffer) -> Result<Cow<'a, [u8]>> {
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
        self.bytes.spend(path.metadata().map_or(0, |about| about.len()))?;
        let bytes = files::read(&path, limits::LEVEL_BYTES)?;
        if bytes.len() < buffer.byte_length.0 {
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
