use std::fs;

use glam::DVec3;
use serde_json::{Value, json};
use surefoot_scene::{Level, limits};

use crate::assert_refused;
use crate::gltf_file::GltfFile;

#[track_caller]
pub fn assert_spans(file: &GltfFile, triangles: usize, low: [f64; 3], high: [f64; 3]) {
    let level = file.load().unwrap();
    let surefoot::Aabb { min, max } = level.bounds();
    assert_eq!(level.triangle_count(), triangles);
    assert!(min.abs_diff_eq(low.into(), 1e-6) && max.abs_diff_eq(high.into(), 1e-6), "{min} to {max}");
}

pub fn square_with(path: &str, value: Value) -> GltfFile {
    GltfFile::square().with(path, value)
}

#[test]
fn binary_embedded_and_separate_buffers_agree() {
    let (file, folder) = (GltfFile::square(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("발판 data.BIN"), &file.buffer).unwrap();
    let triangles = |level: Level| level.triangles().collect::<Vec<_>>();
    let expected = triangles(file.load().unwrap());
    assert_eq!(expected[0], [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0]].map(DVec3::from));
    let decomposed = "\u{1107}\u{1161}\u{11af}\u{1111}\u{1161}\u{11ab} data.bin";
    for text in
        [file.embedded(), file.naming("발판%20data.BIN"), file.naming(".\\발판 DATA.bin"), file.naming(decomposed)]
    {
        assert_eq!(triangles(Level::from_bytes(text.as_bytes(), folder.path().join("a.GLTF")).unwrap()), expected);
    }
}

#[test]
fn nested_transforms_apply_from_the_leaf_up_in_double_precision() {
    let half = 0.5_f64.sqrt();
    let nodes = json!([
        { "children": [1], "translation": [600_000.001, 0, 0], "rotation": [0, 0, half, half] },
        { "mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 10, 0, 0, 1] },
    ]);
    assert_spans(&square_with("nodes", nodes), 2, [600_000.001, 8.0, -3.0], [600_000.001, 12.0, 3.0]);
}

#[test]
fn a_mirrored_node_keeps_its_faces_outward() {
    let level = square_with("nodes/0/scale", json!([-1, 1, 1])).load().unwrap();
    assert!(level.triangles().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
}

#[test]
fn only_the_default_scene_is_read() {
    let file = square_with("nodes", json!([{ "mesh": 0 }, { "mesh": 0, "translation": [0, 5, 0] }]))
        .with("scenes", json!([{ "nodes": [0] }, { "nodes": [1] }]))
        .with("scene", json!(1));
    assert_spans(&file, 2, [-1.0, 5.0, -1.0], [1.0, 5.0, 1.0]);
}

#[test]
fn strips_and_fans_are_triangles_and_lines_are_not() {
    let primitives = [1, 5, 6].map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    assert_spans(&square_with("meshes/0/primitives", json!(primitives)), 4, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]);
}

fn sparse() -> GltfFile {
    let mut file = GltfFile::square();
    let (indices, values) = (file.view(&[2]), file.view([4.0_f32, 7.0, 1.0].map(f32::to_le_bytes).as_flattened()));
    let indices = json!({ "bufferView": indices, "componentType": 5121 });
    file.with("accessors/0/sparse", json!({ "count": 1, "indices": indices, "values": { "bufferView": values } }))
}

#[test]
fn a_sparse_accessor_replaces_its_elements() {
    assert_spans(&sparse(), 2, [-1.0, 0.0, -1.0], [4.0, 7.0, 1.0]);
}

#[test]
fn quantised_and_interleaved_corners_are_decoded() {
    let mut file = square_with("extensionsRequired", json!(["KHR_mesh_quantization"]));
    let view = file.view(&[0, 0, 0, 9, 0, 51, 255, 9, 255, 0, 255, 9, 255, 0, 0, 9]);
    let accessor = json!({ "bufferView": view, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" });
    let file = file.with("accessors/0", accessor).with(&format!("bufferViews/{view}/byteStride"), json!(4));
    assert_spans(&file, 2, [0.0; 3], [1.0, 0.2, 1.0]);
}

fn instanced() -> GltfFile {
    let mut file = GltfFile::square();
    let places = file.floats("VEC3", &[0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 3.0, 0.0]);
    file.with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", json!(places))
}

#[test]
fn every_instance_counts() {
    assert_spans(&instanced(), 6, [-1.0, 0.0, -1.0], [6.0, 3.0, 1.0]);
}

/// A file for each feature, for the fuzzer to start from.
pub fn samples() -> Vec<GltfFile> {
    let nested =
        square_with("nodes", json!([{ "children": [1], "scale": [1, 2, 1] }, { "mesh": 0, "rotation": [0, 0, 0, 1] }]));
    let turning = nested.animated(0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.6, 0.0, 0.8]);
    let mut all =
        vec![sparse(), instanced(), turning.animated(1, "translation", "CUBICSPLINE", &[0.0, 0.5], &[0.5; 18])];
    all.extend([
        crate::deformed::skinned(),
        crate::deformed::morphed(),
        crate::physics::yard(),
        crate::physics::omi_yard(),
    ]);
    #[cfg(feature = "compression")]
    all.extend([crate::compression::meshopt(1), crate::compression::draco(false)]);
    all
}

#[test]
fn looks_are_no_obstacle() {
    let file = square_with("images", json!([{ "uri": "gone.png" }]))
        .with("materials", json!([{ "alphaMode": 7 }]))
        .with("meshes/0/primitives/0/material", json!(9))
        .with("extensionsRequired", json!(["KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"]));
    assert_eq!(file.load().unwrap().triangle_count(), 2);
}

#[test]
fn a_mesh_under_an_animated_node_moves_and_a_scaled_one_does_not() {
    let nodes = json!([{ "children": [1, 2] }, { "mesh": 0, "name": "lift" }, { "mesh": 0 }, { "mesh": 0 }]);
    let file = square_with("nodes", nodes).with("scenes/0/nodes", json!([0, 3]));
    let file =
        file.animated(0, "translation", "LINEAR", &[0.0], &[0.0; 3]).animated(3, "scale", "STEP", &[0.0], &[1.0; 3]);
    let level = file.load().unwrap();
    assert_eq!(level.movers().collect::<Vec<_>>(), ["lift", "node2"]);
    assert!(level.hints()[0].contains("animated scale is ignored"));
}

#[test]
fn broken_files_are_refused_by_cause() {
    for (path, value, cause) in [
        ("nodes", json!([{ "mesh": 0, "children": [1] }, { "children": [0] }]), "cycle"),
        ("nodes/0/children", json!([0]), "cycle"),
        ("nodes/0/children", json!([4]), "node 4 does not exist"),
        ("nodes/0/mesh", json!(3), "mesh 3 does not exist"),
        ("nodes/0/scale", json!([1e300, 1, 1]), "not a finite number"),
        ("accessors/0/count", json!(4_000_000_000_u64), "count of 4000000000"),
        ("accessors/1/count", json!(600), "count of 600"),
        ("accessors/1/count", json!(u64::MAX), "too many triangles"),
        ("accessors/0/count", json!(3), "uses vertex 3"),
        ("accessors/0/type", json!("VEC2"), "3 are needed"),
        ("bufferViews/0/byteOffset", json!(u64::MAX), "runs past"),
        ("nodes/0/mesh", json!(0.5), "expected a whole number"),
        ("extensionsRequired", json!(["ACME_mesh_compression"]), "ACME_mesh_compression"),
        ("extensionsRequired", json!(["ACME_physics_shapes"]), "ACME_physics_shapes"),
        ("scenes/0/nodes", json!([]), "no triangles"),
    ] {
        assert_refused(square_with(path, value).load(), &["level.glb", cause]);
    }
    let backwards = GltfFile::square().animated(0, "translation", "LINEAR", &[1.0, 0.0], &[0.0; 6]);
    assert_refused(backwards.load(), &["animation 0", "out of order"]);
    let glb = GltfFile::square().glb();
    assert_refused(Level::from_bytes(&glb[..100], "cut.glb"), &["cut.glb", "cut short"]);
    assert_refused(Level::from_bytes(b"version https://git-lfs.github.com/spec/v1\n", "a.glb"), &["Git LFS"]);
    assert_refused(Level::from_bytes(br#"{"asset":{"version":"1.0"},"nodes":{}}"#, "a.gltf"), &["glTF 1.0"]);
    assert_refused(Level::from_bytes(&glb, "a.fbx"), &["a.fbx", ".glb, .gltf or .obj"]);
}

#[test]
fn a_missing_buffer_is_named() {
    let text = GltfFile::square().naming("gone.bin");
    assert_refused(Level::from_bytes(text.as_bytes(), "a.gltf"), &["a.gltf", "gone.bin", "missing"]);
}

#[test]
fn a_buffer_on_a_network_is_not_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    for start in ["http://", "HTTPS://", "//", "\\\\"] {
        let text = GltfFile::square().naming(&format!("{start}{}/a.bin", server.local_addr().unwrap()));
        assert_refused(Level::from_bytes(text.as_bytes(), "a.gltf"), &["network address"]);
    }
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn depth_is_limited() {
    let chain = |depth: u64| {
        let nodes = (1..depth).map(|child| json!({ "children": [child] })).chain([json!({ "mesh": 0 })]);
        square_with("nodes", nodes.collect()).load()
    };
    assert_eq!(chain(limits::NODE_DEPTH).unwrap().triangle_count(), 2);
    assert_refused(chain(limits::NODE_DEPTH + 1), &["node depth", "limit is 256"]);
}

#[test]
fn counts_beyond_the_limits_are_refused_before_any_data_is_read() {
    let copies = |count: u64| instanced().with("accessors/2/count", json!(count));
    assert_refused(copies(limits::INSTANCES + 1).load(), &["too many instances"]);
    assert_refused(copies(limits::INSTANCES).with("accessors/1/count", json!(33)).load(), &["triangles: 11000000"]);
    let nodes = format!(r#"{{"nodes":[{}0]}}"#, "0,".repeat(limits::LIST_ENTRIES as usize));
    assert_refused(Level::from_bytes(nodes.as_bytes(), "a.gltf"), &["too many nodes"]);
    let half = format!(r#"{{"primitives":[{}0]}}"#, "0,".repeat(limits::LIST_ENTRIES as usize / 2));
    let meshes = format!(r#"{{"meshes":[{half},{half}]}}"#);
    assert_refused(Level::from_bytes(meshes.as_bytes(), "a.gltf"), &["too many primitives: 1000002"]);
}

#[test]
fn a_file_beyond_the_limit_is_not_read() {
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    file.as_file().set_len(limits::LEVEL_BYTES + 1).unwrap();
    assert_refused(Level::load(file.path()), &["too large", "1024 MiB"]);
}

#[test]
fn every_integer_may_be_written_as_a_decimal() {
    fn to_decimals(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64()),
            Value::Array(items) => items.iter_mut().for_each(to_decimals),
            Value::Object(members) => members.values_mut().for_each(to_decimals),
            _ => {}
        }
    }
    for file in samples() {
        let mut json: Value = serde_json::from_str(&file.embedded()).unwrap();
        to_decimals(&mut json);
        assert!(json.to_string().contains(r#""count":4.0"#));
        let level = Level::from_bytes(json.to_string().as_bytes(), "a.gltf").unwrap();
        assert!(level.triangles().eq(file.load().unwrap().triangles()));
    }
}

#[test]
fn a_hidden_node_loads_and_collides() {
    let file = square_with("extensionsRequired", json!(["KHR_node_visibility"]));
    let file = file.with("nodes/0/extensions/KHR_node_visibility/visible", json!(false));
    assert_spans(&file, 2, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]);
}

#[test]
fn an_animation_pointer_moves_a_node_as_a_plain_channel_does() {
    let plain = GltfFile::square().animated(0, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 1.0, 0.0, 0.0, 5.0, 0.0]);
    let pointing = |pointer: &str| {
        let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
        plain
            .clone()
            .with("animations/0/channels/0/target", target)
            .with("extensionsRequired", json!(["KHR_animation_pointer"]))
    };
    let lift = pointing("/nodes/0/translation").scenario("");
    crate::assert_near(crate::pose_at(&lift, "level/deck", 60).unwrap().0.position, [0.0, 3.0, 0.0], 1e-9);
    assert_eq!(pointing("/materials/0/emissiveFactor").load().unwrap().movers().len(), 0);
    assert!(pointing("/nodes/0/scale").load().unwrap().hints()[0].contains("animated scale"));
    assert_refused(pointing("/nodes/7/translation").load(), &["node 7 does not exist"]);
}
