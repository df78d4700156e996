//! Bodies that wait for a character.

use surefoot::World;
use surefoot_scene::Scene;

use crate::{assert_refused, scenario};

const PAD: &str = "{ name = 'pad', box = [1, 1, 1], position = [3, 0.5, 0], volume = 'trigger' }";

#[test]
fn a_body_starts_on_the_tick_after_a_character_enters_and_only_once() {
    for posed in [false, true] {
        let gate = format!(
            "{{ name = 'gate', sphere = 1, position = [0, 9, 0], velocity = [0, 6, 0], start_on = 'pad', posed = {posed} }}"
        );
        let walks = "[{ time = 0, move = [1, 0, 0] }, { time = 1.1, move = [-1, 0, 0] }]";
        let floor = "{ box = [40, 1, 40], position = [0, -0.5, 0] }";
        let level = scenario(&format!("body = [{floor}, {gate}, {PAD}]\ncharacter = [{{ input = {walks} }}]")).unwrap();
        let (mut scene, mut entries) = (Scene::new(&level).unwrap(), Vec::new());
        while !scene.is_over() {
            let tick = scene.step().unwrap();
            let wanted = 9.0 + 0.1 * entries.first().map_or(0, |first| tick.number() - first) as f64;
            let gate = scene.world().body(level.id_of("gate").unwrap(), tick).unwrap();
            assert!((gate.end.position.y - wanted).abs() < 1e-9 && !gate.is_cut, "tick {}", tick.number());
            let events = scene.characters()[0].outcome().events();
            entries.extend(events.iter().filter(|event| event.name() == "entered").map(|_| tick.number()));
        }
        assert_eq!(entries.len(), 2);
    }
}

#[test]
fn a_start_that_cannot_come_is_refused() {
    let with = |keys: &str| scenario(&format!("body = [{PAD}, {{ name = 'lift', sphere = 1, {keys} }}]"));
    assert_refused(with("spin = [0, 1, 0], start_on = 'pod'"), &["`pod`", "`pad`", "3:"]);
    assert_refused(with("spin = [0, 1, 0], start_on = 'lift'"), &["`lift`", "not a volume"]);
    assert_refused(with("start_on = 'pad'"), &["needs a motion"]);
}
