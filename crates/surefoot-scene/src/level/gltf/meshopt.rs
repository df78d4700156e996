//! Buffer views that `EXT_meshopt_compression` or `KHR_meshopt_compression` has packed.

use super::schema::Meshopt;
use crate::error::{Error, Result};

/// Exactly `count` elements of `byte_stride` bytes, which the caller has checked against the limit.
#[cfg(feature = "compression")]
pub(super) fn decode(view: &Meshopt, source: &[u8]) -> Result<Vec<u8>> {
    use meshoptimizer_rs::{Workspace, codec};

    let (count, stride, workspace) = (view.count.0, view.byte_stride.0, &mut Workspace::default());
    let damaged = |fault| Error::new(format!("its meshopt data cannot be decoded: {fault}"));
    // The library's decoder of whole views refuses the newer vertex format, which the Khronos extension allows.
    let mut bytes = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
        other => return Err(Error::new(format!("the meshopt mode `{other}` is not supported"))),
    }
    .map_err(damaged)?;
    match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        other => return Err(Error::new(format!("the meshopt filter `{other}` is not supported for geometry"))),
    }
    .map_err(damaged)?;
    Ok(bytes)
}

#[cfg(not(feature = "compression"))]
pub(super) fn decode(_: &Meshopt, _: &[u8]) -> Result<Vec<u8>> {
    Err(Error::new("EXT_meshopt_compression needs the `compression` feature of surefoot-scene"))
}
