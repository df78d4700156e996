use glam::DVec3;
use surefoot::{Body, Layers, Volume, World};
use surefoot_scene::Scenario;

use crate::{assert_near, fixture, pose_at, scenario};

fn one(keys: &str) -> Scenario {
    scenario(&format!("[[body]]\nname = 'it'\n{keys}")).unwrap()
}

#[track_caller]
fn assert_at(scenario: &Scenario, tick: u64, position: [f64; 3], x_axis: [f64; 3]) {
    let (pose, _) = pose_at(scenario, "it", tick).unwrap();
    assert_near(pose.position, position, 1e-9);
    assert_near(pose.rotation * DVec3::X, x_axis, 1e-9);
}

#[test]
fn every_shape_has_its_size() {
    for (shape, half) in [
        ("box = [2, 4, 6]", [1.0, 2.0, 3.0]),
        ("sphere = 2", [2.0; 3]),
        ("cylinder = { radius = 1, height = 6 }", [1.0, 3.0, 1.0]),
        ("capsule = { radius = 1, height = 6 }", [1.0, 3.0, 1.0]),
        ("cone = { radius = 2, height = 6 }", [2.0, 3.0, 2.0]),
        ("hull = [[1, 2, 3], [-1, -2, 3], [-1, 2, -3], [1, -2, -3], [0, 0, 0]]", [1.0, 2.0, 3.0]),
        ("mesh = { vertices = [[1, 2, 3], [-1, -2, 3], [0, 0, -3]], triangles = [[0, 1, 2]] }", [1.0, 2.0, 3.0]),
        ("heightfield = { heights = [[-1, 0, 0], [0, 0, 1]], cell = [2, 6] }", [2.0, 1.0, 3.0]),
    ] {
        let bounds = one(shape).bodies()[0].body().shape().bounds();
        assert_near(bounds.max, half, 1e-9);
        assert_near(-bounds.min, half, 1e-9);
    }
}

#[test]
fn scale_comes_first_then_rotation_then_position() {
    // X then Y, about fixed axes, takes the long Y side to Z and then to X.
    let placed = one("box = [1, 1, 1]\nscale = [2, 10, 4]\nrotation = [90, 90, 0]\nposition = [600000.001, 0, 0]");
    assert_near(placed.bounds().max, [600_005.001, 2.0, 1.0], 1e-9);
}

#[test]
fn velocity_and_spin_are_constant_from_time_zero() {
    let moving = one("sphere = 1\nposition = [1, 0, 0]\nvelocity = [0, 0, 2]\nspin = [0, 90, 0]");
    assert_at(&moving, 60, [1.0, 0.0, 2.0], [0.0, 0.0, -1.0]);
}

#[test]
fn a_key_keeps_what_it_leaves_out() {
    let keys = "keys = [{ time = 1, position = [3, 0, 0] }, { time = 2, rotation = [0, 180, 0] }]";
    let keyed = one(&format!("sphere = 1\nposition = [1, 0, 0]\nrotation = [0, 90, 0]\n{keys}\nrepeat = 'ping-pong'"));
    assert_at(&keyed, 30, [2.0, 0.0, 0.0], [0.0, 0.0, -1.0]);
    assert_at(&keyed, 120, [3.0, 0.0, 0.0], [-1.0, 0.0, 0.0]);
    assert_at(&keyed, 210, [2.0, 0.0, 0.0], [0.0, 0.0, -1.0]);
}

#[test]
fn spin_adds_to_keys() {
    let lift = one("sphere = 1\nkeys = [{ time = 2, position = [0, 4, 0] }]\nspin = [0, 90, 0]\nvelocity = [1, 0, 0]");
    assert_at(&lift, 60, [1.0, 2.0, 0.0], [0.0, 0.0, -1.0]);
}

#[test]
fn a_posed_body_moves_and_cuts_as_its_path_does() {
    let keys =
        "sphere = 1\nkeys = [{ time = 0.1, position = [1, 0, 0] }, { time = 0.2, position = [9, 0, 0], cut = true }]";
    let (scripted, posed) = (one(keys), one(&format!("{keys}\nposed = true")));
    assert!(posed.world().get(0).unwrap().path().is_none());
    for tick in 1..15 {
        assert_eq!(pose_at(&posed, "it", tick), pose_at(&scripted, "it", tick));
        assert_eq!(pose_at(&posed, "it", tick).unwrap().1, tick == 12);
    }
}

#[test]
fn a_child_moves_and_vanishes_with_its_parent() {
    let both = scenario(
        "[[body]]\nname = 'ship'\nsphere = 1\nspin = [0, 90, 0]\nappear_at = 0.5\nremove_at = 1.5
         [[body]]\nname = 'it'\nsphere = 1\nparent = 'ship'\nvelocity = [2, 0, 0]",
    )
    .unwrap();
    assert_at(&both, 60, [0.0, 0.0, -2.0], [0.0, 0.0, -1.0]);
    assert_eq!([30, 31, 90, 91].map(|tick| pose_at(&both, "it", tick).is_some()), [false, true, true, false]);
}

#[test]
fn a_world_may_skip_ticks_and_go_back() {
    let brief = one("sphere = 1\nappear_at = 1\nremove_at = 2");
    let mut world = brief.world();
    for (tick, count) in [(100, 1), (500, 0), (120, 1), (60, 0), (61, 1)] {
        assert_eq!(brief.advance(&mut world, tick).unwrap(), world.now());
        assert_eq!((world.bodies().count(), brief.world_at(tick, 8).bodies().count()), (count, count), "tick {tick}");
    }
    let faster = brief.without_characters(120.0).unwrap();
    assert_eq!([120, 121].map(|tick| faster.world_at(tick, 8).bodies().count()), [0, 1]);
}

#[test]
fn the_bodies_of_format_1_still_open() {
    let all = Scenario::load(fixture("scenario-1.toml")).unwrap();
    let body = |name| -> &Body { all.bodies()[all.id_of(name).unwrap().0 as usize].body() };
    assert_eq!((all.bodies().len(), all.first_free_id().0, all.last_tick().number()), (10, 12, 50));
    assert_eq!((all.name_of(11.into()), all.name_of(12.into())), (Some("hero"), None));
    assert_eq!((body("floor").grip(), body("floor").shape().bounds().max.x), (0.9, 20.0));
    assert_eq!((body("ship").layers(), body("ship").blocks()), (Layers::from_bits(3), Layers::FIRST));
    assert_eq!((body("belt").surface_velocity(), body("belt").surface_spin()), (DVec3::X, DVec3::Y * 5.0));
    let volumes = [Volume::Trigger, Volume::Water, Volume::Ladder, Volume::Push(DVec3::Y * 30.0)];
    assert_eq!(["gate", "pool", "rungs", "fan"].map(|name| body(name).volume().unwrap()), volumes);
    assert_near(pose_at(&all, "lift", 25).unwrap().0.position * DVec3::Y, [0.0, 2.1, 0.0], 1e-9);
}
