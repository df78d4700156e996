//! Leaving nodes out by name.

use serde_json::{Value, json};
use surefoot_scene::{Level, NodeFilter, Recording, Scenario};

use crate::gltf::square_with;
use crate::gltf_file::GltfFile;
use crate::{assert_refused, scenario};

/// A square for each name, at the height of its place in the list.
fn squares(names: &[&str]) -> GltfFile {
    let node = |(y, name)| json!({ "name": name, "mesh": 0, "translation": [0, y, 0] });
    square_with("nodes", names.iter().enumerate().map(node).collect()).with("scenes", json!([]))
}

fn heights(level: &Level) -> Vec<usize> {
    let mut heights: Vec<_> = level.triangles().map(|[a, ..]| a.y as usize).collect();
    heights.sort_unstable();
    heights.dedup();
    heights
}

/// The names that are kept, which must be the same in both formats.
fn kept<'a>(names: &[&'a str], filter: &NodeFilter) -> Vec<&'a str> {
    let object = |(y, name)| format!("o {name}\nv 0 {y} 0\nv 0 {y} 1\nv 1 {y} 0\nf -3 -2 -1\n");
    let obj: String = names.iter().enumerate().map(object).collect();
    let found = heights(&Level::from_bytes_with(&squares(names).glb(), "a.glb", filter).unwrap());
    assert_eq!(heights(&Level::from_bytes_with(obj.as_bytes(), "a.obj", filter).unwrap()), found);
    found.into_iter().map(|place| names[place]).collect()
}

#[test]
fn patterns_match_whole_names() {
    let names = ["floor", "bush", "bush.001", "ambush", "Bush", "\u{1107}\u{1161}\u{11af}1", "leaf 12"];
    let filter = NodeFilter::default().skipping("bush*").skipping("발?").skipping("leaf ?");
    assert_eq!(kept(&names, &filter), ["floor", "ambush", "Bush", "leaf 12"]);
    let hints = Level::from_bytes_with(&squares(&names).glb(), "a.glb", &filter).unwrap().hints();
    assert_eq!(hints, ["no node's name matches `leaf ?`, so it leaves nothing out"]);
}

#[test]
fn conventions_are_followed_only_when_asked_for() {
    let solid = [
        "floor",
        "ramp-col",
        "door-colonly",
        "UCX_arch_00",
        "UCX_arch_01",
        "UBX_step_2",
        "step",
        "noimp",
        "imp-noimpact",
    ];
    let others = ["bush-noimp", "fern_NoImp.001", "floor-navmesh", "door", "arch", "step_2"];
    let all = [&solid[..], &others].concat();
    assert_eq!(kept(&all, &NodeFilter::default()), all);
    assert_eq!(kept(&all, &NodeFilter::default().with_conventions(true)), solid);
}

#[test]
fn a_skipped_node_takes_its_children_and_a_replaced_one_only_its_unnamed_mesh() {
    let file = squares(&["tree", "branch", "arch", "", "lamp", "UCX_arch"]);
    let file = file
        .with("nodes/0/children", json!([1]))
        .with("nodes/2/children", json!([3, 4]))
        .with("nodes/3/name", Value::Null);
    let filter = NodeFilter::default().skipping("tree").with_conventions(true);
    assert_eq!(heights(&Level::from_bytes_with(&file.glb(), "a.glb", &filter).unwrap()), [5, 2 + 4]);
}

#[test]
fn a_convcol_mesh_is_its_hull() {
    let mut file = squares(&["rock-convcol"]);
    let roof = file.floats("VEC3", &[-1.0, 2.0, -1.0, -1.0, 2.0, 1.0, 1.0, 2.0, 1.0, 1.0, 2.0, -1.0]);
    let both = [0, roof].map(|corners| json!({ "attributes": { "POSITION": corners }, "indices": 1 }));
    let rock = file.with("meshes/0/primitives", json!(both)).scenario("conventions = true");
    assert_eq!((rock.bodies()[0].name(), rock.bodies()[0].body().shape().triangle_count()), ("level/rock-convcol", 12));
}

#[test]
fn each_body_has_its_own_filter_and_a_recording_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    std::fs::write(&path, squares(&["floor", "bush", "fern-noimp"]).glb()).unwrap();
    let body = |keys| format!("[[body]]\nfile = '{}'\n{keys}\n", path.display());
    let counts = |scenario: &Scenario| -> Vec<_> {
        scenario.bodies().iter().map(|prop| prop.body().shape().triangle_count()).collect()
    };
    assert_eq!(
        counts(&scenario(&["", "skip = ['bush']", "skip = ['bush']\nconventions = true"].map(body).concat()).unwrap()),
        [6, 4, 2]
    );
    let filter = NodeFilter::default().skipping("bush").with_conventions(true);
    let level = Scenario::of_level_with(&path, 1.0, [0.0; 3], &filter).unwrap();
    Recording::new(&level, 0).save(folder.path().join("again.toml")).unwrap();
    assert_eq!(counts(&Scenario::load(folder.path().join("again.toml")).unwrap()), [2]);
    assert_refused(scenario(&body("skip = ['*']")), &["once nodes are left out"]);
    assert_refused(scenario("[[body]]\nsphere = 1\nskip = ['a']"), &["5:8", "has a `file`"]);
}
