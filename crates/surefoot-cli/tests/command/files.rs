use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, RIDE, assert_has};

const SQUARE: &str = "v -5 0 -5\nv -5 0 5\nv 5 1 5\nv 5 1 -5\nf 1 2 3 4\n";

#[test]
fn inspect_measures_a_level() {
    let folder = Folder::with(&[("floor.obj", SQUARE)]);
    let found: Value = serde_json::from_str(&folder.output("inspect floor.obj --json")).unwrap();
    assert_eq!(found, json!({ "triangles": 2, "min": [-5.0, 0.0, -5.0], "max": [5.0, 1.0, 5.0], "movers": 0 }));
    assert_has(&folder.output("inspect floor.obj"), &["triangles  2", "10.000, 1.000, 10.000"]);
}

#[test]
fn inspect_and_audit_leave_nodes_out() {
    let level = format!("{SQUARE}\no bush\nv 0 9 0\nf 1 2 -1\no fern-noimp\nf 2 3 -1\n");
    let folder = Folder::with(&[("a.obj", &level), ("a.toml", RIDE)]);
    for (flags, triangles) in [("", 4), ("--skip b*", 3), ("--conventions", 3), ("--skip b* --skip f*", 2)] {
        assert_has(&folder.output(&format!("inspect a.obj {flags}")), &[&format!("triangles  {triangles}")]);
    }
    assert_has(&folder.call("audit a.obj --ticks 16 --skip tree").err, &["no node's name matches `tree`"]);
    assert_has(&folder.call("audit a.toml --conventions").err, &["are for a level"]);
}

#[test]
fn inspect_measures_declared_colliders_beside_the_meshes() {
    let corners = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA";
    let level = json!({
        "nodes": [{ "mesh": 0, "extensions": { "OMI_physics_body": { "collider": { "shape": 0 } } } }],
        "extensions": { "OMI_physics_shape": { "shapes": [{ "type": "box", "box": { "size": [2, 4, 6] } }] } },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": corners, "byteLength": 36 }],
    });
    let folder = Folder::with(&[("a.gltf", &level.to_string())]);
    let found =
        |flags| serde_json::from_str::<Value>(&folder.output(&format!("inspect a.gltf --json {flags}"))).unwrap();
    let mut wanted = json!({ "triangles": 1, "min": [0.0, 0.0, 0.0], "max": [1.0, 0.0, 1.0], "movers": 0 });
    assert_eq!(found("--render-meshes"), wanted);
    wanted["colliders"] = json!({ "triangles": 12, "min": [-1.0, -2.0, -3.0], "max": [1.0, 2.0, 3.0] });
    assert_eq!([found(""), found("--colliders")], [wanted.clone(), wanted]);
}

#[test]
fn hints_go_to_standard_error() {
    let tilted = "v -900 -900 0\nv -900 900 0\nv 900 900 200\nv 900 -900 200\nf 1 2 3 4\n";
    let folder = Folder::with(&[("a.obj", tilted), ("a.toml", &RIDE.replace("box = [4, 0.2, 4]", "file = 'a.obj'"))]);
    for arguments in ["inspect a.obj --json", "run a.toml --trace -"] {
        let answer = folder.call(arguments);
        assert_has(&answer.err, &["centimetres", "Z-up"]);
        assert!(answer.out.lines().all(|line| line.starts_with('{')) && answer.status == Some(0));
    }
}

#[test]
fn a_printed_config_is_a_config_file() {
    let printed = Folder::with(&[]).output("config --preset Unreal");
    assert_has(&printed, &["format = 1", "radius = 0.34"]);
    assert_eq!(Folder::with(&[("a.toml", &printed)]).output("config a.toml"), printed);
}

#[test]
fn bad_files_exit_with_1_and_bad_usage_with_2() {
    let folder = Folder::with(&[("ride.toml", RIDE), ("typo.toml", &RIDE.replace("gravity", "gravty"))]);
    for (arguments, status, words) in [
        ("run typo.toml", 1, &["typo.toml:10:12", "`gravty`", "`gravity`"][..]),
        ("run gone.toml", 1, &["gone.toml", "no such file"]),
        ("inspect ride.toml", 1, &["ride.toml", ".obj"]),
        ("run ride.toml --plot gone/a.svg", 1, &["gone/a.svg", "folder does not exist"]),
        ("run ride.toml --trace ./ride.toml", 1, &["ride.toml", "already reads or writes"]),
        ("run ride.toml --trace a.svg --plot a.svg", 1, &["a.svg", "already reads or writes"]),
        ("run", 2, &["SCENARIO"]),
        ("run ride.toml --plot a.png", 2, &[".svg"]),
        ("walk", 2, &["walk"]),
    ] {
        let answer = folder.call(arguments);
        assert_eq!((answer.status, answer.out.as_str()), (Some(status), ""), "{arguments}");
        assert_has(&answer.err, words);
    }
    assert_eq!(folder.read("ride.toml"), RIDE);
}

#[test]
fn a_run_that_fails_midway_keeps_the_old_outputs() {
    let moves = "{ time = 1.9, add_move = { velocity = [1, 0, 0], duration = 1 } },".repeat(9);
    let failing = RIDE.replace("{ time = 0.5, jump = true }", &moves);
    let folder = Folder::with(&[("a.toml", &failing), ("a.jsonl", "old trace"), ("a.svg", "old plot")]);
    let answer = folder.call("run a.toml --trace a.jsonl --plot a.svg");
    assert_eq!(answer.status, Some(1));
    assert_has(&answer.err, &["a.toml", "`hero` on tick 115"]);
    assert_eq!([folder.read("a.jsonl"), folder.read("a.svg")], ["old trace", "old plot"]);
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("long.toml", &RIDE.replace("duration = 2", "duration = 1e6"))]);
    let mut child =
        folder.command("run long.toml --trace -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let answer = Folder::with(&[("ride.toml", RIDE)]).call("run ride.toml --trace /dev/full");
    assert_eq!(answer.status, Some(1));
    assert_has(&answer.err, &["/dev/full", "cannot be written"]);
}
