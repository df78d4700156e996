//! Skins and morph targets.

use serde_json::json;

use crate::gltf::{assert_spans, square_with};
use crate::gltf_file::GltfFile;
use crate::{assert_near, assert_refused, pose_at};

/// The square, in a node that is far away, on two bones under an armature at (15, 4, 0). Its corners at x = -1 are
/// on the first bone. Those at x = 1 are a quarter on the first, and the rest on the second, which is 2 higher.
pub fn skinned() -> GltfFile {
    let nodes = json!([
        { "children": [1, 2], "translation": [15, 4, 0] },
        { "name": "deck", "mesh": 0, "skin": 0, "translation": [100, 100, 100] },
        { "children": [3] },
        { "translation": [0, 3, 0] },
    ]);
    let mut file = square_with("nodes", nodes);
    let view = file.view(&[0, 1, 0, 0].repeat(4));
    let joints =
        file.push("accessors", json!({ "bufferView": view, "componentType": 5121, "count": 4, "type": "VEC4" }));
    let weights = file.floats("VEC4", &[[1.0, 0.0, 0.0, 0.0].repeat(2), [0.25, 0.75, 0.0, 0.0].repeat(2)].concat());
    let unbind = [0.0, -1.0].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y).to_cols_array());
    let unbind = file.floats("VEC16", unbind.as_flattened());
    file.with(&format!("accessors/{unbind}/type"), json!("MAT4"))
        .with("meshes/0/primitives/0/attributes", json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights }))
        .with("skins", json!([{ "joints": [2, 3], "inverseBindMatrices": unbind }]))
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_alone() {
    assert_spans(&skinned(), 2, [14.0, 4.0, -1.0], [16.0, 5.5, 1.0]);
    assert_spans(&skinned().with("skins/0/inverseBindMatrices", json!(null)), 2, [14.0, 4.0, -1.0], [16.0, 6.25, 1.0]);
    assert!(skinned().load().unwrap().hints().is_empty());
}

#[test]
fn a_skinned_mesh_moves_with_joints_that_move_as_one() {
    let rising = |node| skinned().animated(node, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 0.0, 6.0, 0.0]);
    assert_spans(&rising(2), 2, [14.0, 4.0, -1.0], [16.0, 5.5, 1.0]);
    assert_near(pose_at(&rising(2).scenario(""), "level/deck", 60).unwrap().0.position, [15.0, 7.0, 0.0], 1e-9);
    assert_eq!(rising(1).load().unwrap().movers().len(), 0);
    assert_spans(&rising(3), 2, [14.0, 4.0, -1.0], [16.0, 5.5, 1.0]);
    assert!(rising(3).load().unwrap().hints()[0].contains("bends a skinned mesh"));
}

/// The square with two targets: one lifts it by 2, and one moves it 1 along X.
pub fn morphed() -> GltfFile {
    let mut file = GltfFile::square();
    let targets =
        [[0.0, 2.0, 0.0], [1.0, 0.0, 0.0]].map(|by| json!({ "POSITION": file.floats("VEC3", &by.repeat(4)) }));
    file.with("meshes/0/primitives/0/targets", json!(targets)).with("meshes/0/weights", json!([1, 0.5]))
}

#[test]
fn default_weights_apply_and_a_node_may_have_its_own() {
    assert_spans(&morphed(), 2, [-0.5, 2.0, -1.0], [1.5, 2.0, 1.0]);
    let both = morphed()
        .with("nodes", json!([{ "mesh": 0, "weights": [-1, 0] }, { "mesh": 0 }]))
        .with("scenes/0/nodes", json!([0, 1]));
    assert_spans(&both, 4, [-1.0, -2.0, -1.0], [1.5, 2.0, 1.0]);
    assert_spans(&morphed().with("meshes/0/weights", json!(null)), 2, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]);
}

#[test]
fn broken_skins_and_targets_are_refused() {
    assert_refused(skinned().with("skins/0/joints", json!([2])).load(), &["joint 1 does not exist"]);
    assert_refused(skinned().with("accessors/4/count", json!(1)).load(), &["joint 1 has no inverse bind matrix"]);
    assert_refused(skinned().with("accessors/3/count", json!(3)).load(), &["3 elements for 4 vertices"]);
    assert_refused(morphed().with("accessors/2/count", json!(3)).load(), &["a morph target has 3 elements"]);
}
