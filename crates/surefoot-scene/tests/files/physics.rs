//! Colliders and triggers that a glTF file declares.

use serde_json::{Value, json};
use surefoot::{Capsule, Event, Filter, Queries, Volume, World};
use surefoot_scene::{Scenario, Scene};

use crate::gltf::{assert_spans, square_with};
use crate::gltf_file::GltfFile;
use crate::{assert_near, assert_refused, pose_at};

fn khr(role: &str, geometry: Value) -> Value {
    json!({ "KHR_physics_rigid_bodies": { role: { "geometry": geometry } } })
}

fn with_shapes(nodes: Value, roots: Value, extension: &str, shapes: Value) -> GltfFile {
    square_with("nodes", nodes).with("scenes/0/nodes", roots).with(&format!("extensions/{extension}/shapes"), shapes)
}

fn unit_box() -> Value {
    json!([{ "type": "box", "box": { "size": [1, 1, 1] } }])
}

/// A floor, a visible gate of two triggers from x = 1 to 3, an unseen wall from x = 4.5, and a picture in the way.
pub fn yard() -> GltfFile {
    let (solid, part) = (khr("collider", json!({ "shape": 0 })), khr("trigger", json!({ "shape": 0 })));
    let upright = [0.0, 0.0, 0.5_f64.sqrt(), 0.5_f64.sqrt()];
    let gate = json!({ "KHR_physics_rigid_bodies": { "trigger": { "nodes": [2, 3] } } });
    let nodes = json!([
        { "mesh": 0, "scale": [9, 1, 9], "extensions": khr("collider", json!({ "node": 0 })) },
        { "name": "gate", "children": [2, 3], "translation": [2, 1, 0], "scale": [1, 2, 4], "extensions": gate },
        { "translation": [-0.5, 0, 0], "extensions": part },
        { "translation": [0.5, 0, 0], "mesh": 0, "extensions": part },
        { "name": "wall", "translation": [5, 1, 0], "scale": [1, -2, 4], "extensions": solid },
        { "mesh": 0, "translation": [0.6, 1, 0], "rotation": upright },
    ]);
    with_shapes(nodes, json!([0, 1, 4, 5]), "KHR_implicit_shapes", unit_box())
}

/// The same in OMI's words.
pub fn omi_yard() -> GltfFile {
    let body = |body: Value| json!({ "OMI_physics_body": body });
    let shapes = json!([{ "type": "box" }, { "type": "trimesh", "trimesh": { "mesh": 0 } }]);
    yard()
        .with("extensions", json!({ "OMI_physics_shape": { "shapes": shapes } }))
        .with("nodes/0/extensions", body(json!({ "collider": { "shape": 1 } })))
        .with("nodes/1/extensions", body(json!({ "trigger": { "shape": -1, "nodes": [2, 3] } })))
        .with("nodes/2/extensions", body(json!({ "trigger": { "shape": 0 } })))
        .with("nodes/3/extensions", body(json!({ "trigger": { "shape": 0 } })))
        .with("nodes/4/extensions", body(json!({ "collider": { "shape": 0 } })))
}

#[test]
fn a_walker_passes_the_picture_and_the_trigger_and_stops_at_the_collider() {
    for file in [yard(), omi_yard()] {
        assert_eq!(file.load().unwrap().triggers().collect::<Vec<_>>(), ["gate"]);
        assert_eq!(
            file.load().unwrap().hints(),
            ["the file declares colliders, so its other meshes do not collide: 1 of them"]
        );
        let scenario = file.scenario("[[character]]\ninput = [{ time = 0, move = [1, 0, 0] }]");
        let (mut scene, mut crossings) = (Scene::new(&scenario).unwrap(), Vec::new());
        while !scene.is_over() {
            scene.step().unwrap();
            let hero = &scene.characters()[0];
            let crosses = |event: &&Event| matches!(event, Event::Entered { .. } | Event::Exited { .. });
            crossings.extend(hero.outcome().events().iter().filter(crosses).map(|_| hero.position().x));
        }
        assert!(matches!(crossings[..], [0.7..0.85, 3.3..3.45]), "{crossings:?}");
        assert_near(scene.characters()[0].position(), [4.2, 0.0, 0.0], 0.02);
        let drawn = file.scenario("render_meshes = true");
        assert_eq!(drawn.bodies().iter().map(|prop| prop.body().shape().triangle_count()).collect::<Vec<_>>(), [6]);
    }
}

#[test]
fn optional_colliders_are_used_only_when_asked_for() {
    let has_wall = |scenario: Scenario| scenario.bodies().len() > 1;
    let optional = omi_yard().with("extensionsUsed", json!(["OMI_physics_body", "OMI_physics_shape"]));
    assert!(optional.load().unwrap().hints()[0].contains("`render_meshes = false`"));
    assert!(!has_wall(optional.scenario("")) && has_wall(optional.scenario("render_meshes = false")));
    assert!(has_wall(optional.with("extensionsRequired", json!(["OMI_physics_body"])).scenario("")));
}

#[test]
fn omis_first_draft_has_triggers_by_shape_and_by_body() {
    let colliders = json!([{ "type": "box", "size": [2, 4, 6] }, { "type": "sphere", "radius": 9, "isTrigger": true }]);
    let nodes = json!([
        { "extensions": { "OMI_collider": { "collider": 0 } } },
        { "name": "ball", "extensions": { "OMI_collider": { "collider": 1 } } },
        { "children": [3], "extensions": { "OMI_physics_body": { "type": "trigger" } } },
        { "name": "area", "extensions": { "OMI_collider": { "collider": 0 } } },
    ]);
    let file = square_with("nodes", nodes).with("scenes/0/nodes", json!([0, 1, 2]));
    let file = file.with("extensions/OMI_collider/colliders", colliders);
    assert_spans(&file, 12, [-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]);
    assert_eq!(file.load().unwrap().triggers().collect::<Vec<_>>(), ["ball", "area"]);
}

fn lone(shape: Value) -> GltfFile {
    let nodes = json!([{ "name": "it", "extensions": khr("collider", json!({ "shape": 0 })) }]);
    with_shapes(nodes, json!([0]), "KHR_implicit_shapes", json!([shape]))
}

/// How far along X from the Y axis the surface is, at height `y`.
fn reach(scenario: &Scenario, y: f64) -> f64 {
    let world = scenario.world();
    world.cast_ray([50.0, y, 0.0], [-50.0, 0.0, 0.0], Filter::default(), world.now()).unwrap().unwrap().point.x
}

#[test]
fn each_shape_has_its_size_and_is_solid() {
    let ends = |bottom: f64, top: f64| json!({ "radiusBottom": bottom, "radiusTop": top, "height": 2 });
    for (kind, sizes, top, waist) in [
        ("sphere", json!({ "radius": 2 }), 2.0, 2.0),
        ("capsule", json!({}), 0.5, 0.25),
        ("capsule", ends(0.5, 0.5), 1.5, 0.5),
        ("capsule", json!({ "radius": 0.5, "height": 2 }), 1.0, 0.5),
        // The side leans by the angle whose sine is 0.5 / 2.
        ("capsule", ends(1.0, 0.5), 1.5, 0.75 / (1.0_f64 - 0.0625).sqrt()),
        ("cylinder", ends(3.0, 3.0), 1.0, 3.0),
        ("cylinder", ends(3.0, 1.0), 1.0, 2.0),
        ("cylinder", ends(3.0, 0.0), 1.0, 1.5),
    ] {
        let scenario = lone(json!({ "type": kind, kind: sizes })).scenario("");
        let (world, found) = (scenario.world(), [scenario.bounds().max.y, reach(&scenario, 0.0)]);
        assert!((found[0] - top).abs() < 0.003 && (found[1] - waist).abs() < 0.003, "{kind} {sizes}: {found:?}");
        assert_eq!(world.overlaps(Capsule::sphere([0.0; 3], 0.01), Filter::default(), world.now()).unwrap().len(), 1);
    }
    assert_spans(
        &lone(json!({ "type": "plane", "plane": { "sizeX": 4, "sizeZ": 6 } })),
        2,
        [-2.0, 0.0, -3.0],
        [2.0, 0.0, 3.0],
    );
}

#[test]
fn a_collider_is_sheared_by_an_uneven_scale_and_follows_an_animation() {
    let (sin, cos) = 22.5_f64.to_radians().sin_cos();
    let diamond = lone(json!({ "type": "box" })).with("nodes/0/rotation", json!([0, 0, sin, cos]));
    let wide = diamond.scenario("scale = [4, 1, 1]");
    assert!((reach(&wide, 0.2) - 4.0 * (0.5_f64.sqrt() - 0.2)).abs() < 1e-6);
    let lift = diamond.animated(0, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    assert_near(
        pose_at(&lift.scenario("position = [7, 0, 0]"), "level/it", 60).unwrap().0.position,
        [7.0, 2.0, 0.0],
        1e-9,
    );
}

#[test]
fn a_hull_takes_in_the_meshes_under_a_node_outside_the_scene() {
    let nodes = json!([
        { "translation": [10, 0, 0], "extensions": khr("collider", json!({ "node": 1, "convexHull": true })) },
        { "mesh": 0, "children": [2], "translation": [0, 50, 0] },
        { "mesh": 0, "translation": [0, 3, 0] },
    ]);
    assert_spans(&square_with("nodes", nodes), 12, [9.0, 0.0, -1.0], [11.0, 3.0, 1.0]);
}

#[test]
fn a_file_with_only_triggers_keeps_its_other_meshes() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [0, 5, 0], "extensions": khr("trigger", json!({ "shape": 0 })) }]);
    let file = with_shapes(nodes, json!([0, 1]), "KHR_implicit_shapes", unit_box());
    assert_spans(&file, 2, [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]);
    let volumes: Vec<_> = file.scenario("").bodies().iter().map(|prop| prop.body().volume()).collect();
    assert_eq!(volumes, [None, Some(Volume::Trigger)]);
}

#[test]
fn what_cannot_be_used_is_named() {
    assert_refused(lone(json!({ "type": "torus" })).load(), &["node 0", "`torus` is not supported"]);
    assert_refused(lone(json!({ "type": "sphere", "sphere": { "radius": -1 } })).load(), &["node 0", "radius"]);
    assert_refused(lone(json!({ "type": "box" })).with("nodes/0/scale", json!([0, 0, 0])).load(), &["no triangles"]);
    assert_refused(yard().with("extensions", json!({})).load(), &["physics shape 0 does not exist"]);
    assert!(square_with("extensionsUsed", json!(["MSFT_physics"])).load().unwrap().hints()[0].contains("MSFT_physics"));
    let moving = |motion| omi_yard().with("nodes/4/extensions/OMI_physics_body/motion", motion).load().unwrap().hints();
    assert!(moving(json!({ "type": "dynamic" }))[0].contains("not simulated"));
    assert!(!moving(json!({ "type": "static" })).concat().contains("not simulated"));
    // Building the first would fail on its height.
    let drum = lone(json!({ "type": "cylinder", "cylinder": { "radiusBottom": 60, "radiusTop": 60, "height": -1 } }));
    let drums = drum.clone().with("nodes", json!(vec![&drum.json["nodes"][0]; 5000])).with("scenes", json!([]));
    assert_refused(drums.load(), &["too many triangles"]);
}
