//! Draco and meshopt.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use serde_json::json;
use surefoot_scene::limits;

use crate::assert_refused;
use crate::gltf::{assert_spans, square_with};
use crate::gltf_file::GltfFile;

/// A ramp that is 4 wide, and rises by 3 over 4.
const RAMP: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 4.0, 3.0, 4.0, 4.0, 3.0, 0.0];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// The ramp in place of the square, with this version of the vertex format.
pub fn meshopt(version: u8) -> GltfFile {
    let (name, workspace) =
        (["EXT_meshopt_compression", "KHR_meshopt_compression"][version as usize], &mut Workspace::default());
    let filtered = codec::encode_filter_exp(4, 12, 16, &RAMP, ExpMode::Separate, workspace).unwrap();
    let vertices = codec::encode_vertex_buffer(&filtered, 4, 12, VertexEncoding::new(version, 2).unwrap(), workspace);
    let indices = codec::encode_index_buffer(&INDICES, IndexEncoding::default(), workspace);
    let mut file = square_with("extensionsRequired", json!([name])).with("accessors/1/componentType", json!(5123));
    let views = [(vertices, "ATTRIBUTES", "EXPONENTIAL", 4, 12), (indices, "TRIANGLES", "NONE", 6, 2)];
    for (index, (bytes, mode, filter, count, stride)) in views.into_iter().enumerate() {
        let source = file.view(&bytes.unwrap());
        let mut packed = file.json["bufferViews"][source].clone();
        let layout = json!({ "mode": mode, "filter": filter, "count": count, "byteStride": stride });
        packed.as_object_mut().unwrap().extend(layout.as_object().unwrap().clone());
        file.json["bufferViews"][index] =
            json!({ "buffer": 0, "byteLength": count * stride, "extensions": { name: packed } });
    }
    file
}

/// The ramp in place of the square. The least compression lists triangles in order, and the rest walk the edges.
pub fn draco(is_sequential: bool) -> GltfFile {
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().update_f32s_le(0, &RAMP);
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut options, mut bytes) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_compression_level(if is_sequential { 0 } else { 7 });
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut bytes).unwrap();
    let mut file = square_with("extensionsRequired", json!(["KHR_draco_mesh_compression"]));
    let packed = json!({ "bufferView": file.view(bytes.data()), "attributes": { "POSITION": 0 } });
    file.with("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", packed)
        .with("accessors/0/bufferView", json!(null))
        .with("accessors/1/bufferView", json!(null))
}

#[test]
fn compressed_files_decode_to_their_triangles() {
    for file in [meshopt(0), meshopt(1), draco(false), draco(true)] {
        assert_spans(&file, 2, [0.0; 3], [4.0, 3.0, 4.0]);
        let normals =
            file.load().unwrap().triangles().map(|[a, b, c]| (b - a).cross(c - a).to_array()).collect::<Vec<_>>();
        assert_eq!(normals, [[-12.0, 16.0, 0.0]; 2]);
    }
}

#[test]
fn limits_hold_for_what_is_decoded() {
    let count = "bufferViews/0/extensions/EXT_meshopt_compression/count";
    assert_refused(meshopt(0).with(count, json!(limits::LEVEL_BYTES / 12 + 1)).load(), &["too many bytes of buffers"]);
    assert_refused(meshopt(0).with(count, json!(5)).load(), &["has 48 bytes, but decodes to 60"]);
    for is_sequential in [false, true] {
        let claiming = |corners: u64| draco(is_sequential).with("accessors/1/count", json!(corners)).load();
        assert_refused(claiming(3), &["Draco data is larger than its accessors"]);
        assert_refused(claiming(3 * limits::TRIANGLES + 3), &["too many triangles"]);
    }
}

#[test]
fn damaged_data_is_named() {
    let length = "bufferViews/0/extensions/EXT_meshopt_compression/byteLength";
    assert_refused(meshopt(0).with(length, json!(9)).load(), &["buffer view 0", "meshopt data cannot be decoded"]);
    assert_refused(
        draco(false).with("bufferViews/2/byteLength", json!(20)).load(),
        &["mesh 0", "Draco data cannot be decoded"],
    );
    let id = "meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION";
    assert_refused(draco(false).with(id, json!(3)).load(), &["no attribute 3"]);
}
