//! Animated glTF nodes as bodies.

use glam::DVec3;
use serde_json::json;
use surefoot_scene::Scenario;

use crate::gltf_file::GltfFile;
use crate::{assert_near, play, pose_at, scenario};

fn placed(file: &GltfFile, keys: &str) -> Scenario {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.glb");
    std::fs::write(&path, file.glb()).unwrap();
    scenario(&format!("[[body]]\nname = 'level'\nfile = '{}'\n{keys}", path.display())).unwrap()
}

/// Where the square's corner at (1, 0, 1) is at the end of a tick.
fn corner(scenario: &Scenario, tick: u64) -> DVec3 {
    let corner = scenario.bodies()[0].body().shape().triangles()[0].into_iter().find(|at| at.z > 0.0 && at.x > 0.0);
    pose_at(scenario, "level/deck", tick).unwrap().0.point_to_world(corner.unwrap())
}

fn rising(interpolation: &str, values: &[f32]) -> GltfFile {
    GltfFile::square().animated(0, "translation", interpolation, &[0.0, 1.0], values)
}

#[test]
fn a_linear_node_loops_with_a_cut() {
    let lift = placed(&rising("LINEAR", &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]), "scale = 3\nposition = [10, 0, 0]");
    assert_near(corner(&lift, 15), [13.0, 1.5, 3.0], 1e-9);
    assert_near(corner(&lift, 75), [13.0, 1.5, 3.0], 1e-9);
    assert_eq!([59, 60, 61].map(|tick| pose_at(&lift, "level/deck", tick).unwrap().1), [false, true, false]);
}

#[test]
fn a_step_key_is_a_cut() {
    let values = [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0];
    let lift = placed(&GltfFile::square().animated(0, "translation", "STEP", &[0.0, 0.5, 1.0], &values), "");
    let seen =
        [29, 30, 31].map(|tick| pose_at(&lift, "level/deck", tick).map(|(pose, is_cut)| (pose.position.y, is_cut)));
    assert_eq!(seen, [Some((0.0, false)), Some((2.0, true)), Some((2.0, false))]);
}

#[test]
fn a_cubic_node_follows_its_tangents() {
    // From 0 to 1, leaving at 0 and arriving at 3 a second: y = t^3.
    let heights = [0.0, 0.0, 0.0, 3.0, 1.0, 0.0];
    let lift = placed(&rising("CUBICSPLINE", heights.map(|y| [0.0, y, 0.0]).as_flattened()), "");
    assert_near(corner(&lift, 30), [1.0, 0.125, 1.0], 1e-9);
}

fn turning() -> GltfFile {
    let half = 0.5_f32.sqrt();
    GltfFile::square().animated(0, "rotation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half])
}

#[test]
fn a_node_turns_within_a_level_that_moves() {
    // After 1 s the node has turned 45 degrees, and the level another 45.
    let flat = turning().with("nodes/0/scale", json!([2, 0, 2]));
    assert_near(corner(&placed(&flat, "spin = [0, 45, 0]\nvelocity = [0, 1, 0]"), 60), [2.0, 1.0, -2.0], 1e-6);
}

#[test]
fn a_mirrored_level_turns_the_other_way() {
    let (pose, _) = pose_at(&placed(&turning(), "scale = [-1, 1, 1]"), "level/deck", 60).unwrap();
    assert_near(pose.rotation * DVec3::new(1.0, 0.0, 1.0), [0.0, 0.0, 2.0_f64.sqrt()], 1e-6);
}

#[test]
fn a_node_carries_a_rider() {
    let ferry = GltfFile::square().animated(0, "translation", "LINEAR", &[0.0, 4.0], &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0]);
    let ride = placed(&ferry, "[[character]]");
    let end = play(&ride)[120][0];
    assert_near(end.position(), [4.0, 0.01, 0.0], 0.011);
    assert_eq!(end.base(), ride.id_of("level/deck"));
}

#[test]
fn a_placed_level_is_hinted_at_only_while_it_looks_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("room.obj");
    std::fs::write(&path, crate::obj::room(100.0, true)).unwrap();
    assert_eq!(Scenario::open(&path).unwrap().hints().len(), 2);
    assert_eq!(Scenario::of_level(&path, 0.01, [-90.0, 0.0, 0.0]).unwrap().hints(), [""; 0]);
    crate::assert_refused(Scenario::of_level(&path, f64::NAN, DVec3::ZERO), &["room.obj", "`scale`"]);
    crate::assert_refused(Scenario::of_level(&path, 1.0, DVec3::NAN), &["room.obj", "rotation"]);
}
