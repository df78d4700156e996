//! Each rule is shown a trace that is made to be wrong, and the nearest one that is right.

use glam::{DVec3, dvec3};
use surefoot::{Config, Input};
use surefoot_scene::Scenario;

use super::{Referee, Sample};
use crate::audit::judge::{Arena, Judge};

const DT: f64 = 1.0 / 60.0;
const FLOOR: &str = "{ box = [40, 1, 40], position = [0, -0.5, 0] }";

/// The first rule that 300 ticks break. `change` makes each from an idle walker at the origin, given its time.
fn verdict(bodies: &str, change: impl Fn(&mut Sample, f64)) -> Option<&'static str> {
    let arena = Arena::new(Scenario::parse(&format!("format = 1\nduration = 0\nbody = [{FLOOR}, {bodies}]")).unwrap());
    let (mut config, mut referee) = (Config::default(), Referee::default());
    config.swim.enabled = true;
    let judge = Judge::new(&arena, &config.collision, &arena.scenario.world());
    (0..300).find_map(|tick| {
        let mut sample = Sample::idle(DT);
        change(&mut sample, f64::from(tick) * DT);
        referee.watch(&sample, &config, &judge).map(|fault| fault.why)
    })
}

fn east() -> Input {
    Input::default().moving(DVec3::X)
}

fn in_air(sample: &mut Sample) {
    (sample.mode, sample.ground) = ("falling", None);
}

#[test]
fn a_stall_is_a_fault_only_where_there_is_a_way_on() {
    let block = |height: f64| format!("{{ box = [2, {height}, 30], position = [1.304, {}, 0] }},", height / 2.0);
    let stalled = |bodies: &str, way: DVec3| verdict(bodies, |now, _| now.input = Input::default().moving(way));
    let (step, room) = (Some("there was only a step in the way"), Some("there was room to go on"));
    assert_eq!(stalled("", DVec3::X), room);
    assert_eq!(stalled(&block(0.25), DVec3::X), step);
    assert_eq!(stalled(&block(0.36), DVec3::X), None);
    assert_eq!(stalled(&block(3.0), dvec3(1.0, 0.0, 1.0)), room);
    assert_eq!(stalled(&block(3.0), dvec3(1.0, 0.0, 0.3)), None);
    let (side, lintel) =
        ("{ box = [30, 9, 1], position = [0, 0, 0.804] }", "{ box = [9, 1, 30], position = [0, 2.4, 0] }");
    assert_eq!(stalled(&(block(3.0) + side), dvec3(1.0, 0.0, 1.0)), None);
    assert_eq!(stalled(&(block(0.25) + side), dvec3(1.0, 0.0, 0.5)), step);
    assert_eq!(stalled(&(block(0.25) + lintel), DVec3::X), None);
    assert_eq!(stalled("{ box = [9, 0.01, 30], position = [0.09, 0, 0], rotation = [0, 0, 50] }", DVec3::X), None);
    assert_eq!(stalled("", DVec3::ZERO), None);
}

#[test]
fn hops_on_one_spot_are_a_fault_unless_they_are_jumps_or_die_away() {
    let hopping = |speed: f64, decay: f64, jumps: bool| {
        verdict("", |now, time| {
            let phase = time % 0.4;
            now.feet = dvec3(speed * time, (0.2 - (phase - 0.2).abs()) * (-decay * time).exp(), 0.0);
            (now.velocity.x, now.has_jumped) = (speed, jumps && phase < 0.02);
        })
    };
    assert_eq!(hopping(0.0, 0.0, false), Some("it bounced on one spot"));
    assert_eq!([hopping(0.0, 0.0, true), hopping(0.0, 1.0, false), hopping(1.0, 0.0, false)], [None; 3]);
}

#[test]
fn a_walker_may_not_outrun_its_input_or_its_velocity() {
    let walking = |pace: f64, speed: fn(f64) -> f64| {
        verdict("", |now, time| (now.input, now.feet.x, now.velocity.x) = (east(), pace * time, speed(time)))
    };
    assert_eq!(walking(5.0, |_| 5.0), None);
    assert_eq!(walking(7.2, |_| 5.0), Some("it covered more ground than its speed allows"));
    assert_eq!(walking(5.0, |time| 5.0 + time.floor()), Some("it walked faster than its input asked"));
}

#[test]
fn a_fall_and_a_slide_may_not_gain_energy() {
    let thrown = |mode, gravity: f64| {
        verdict("", |now, time| {
            (now.mode, now.feet.y, now.velocity.y) =
                (mode, 0.004 + (20.0 - 0.5 * gravity * time) * time, 20.0 - gravity * time);
        })
    };
    assert_eq!([thrown("falling", 18.0), thrown("sliding", 50.0)], [None; 2]);
    assert_eq!(thrown("falling", 16.0), Some("it gained energy in the air"));
    assert_eq!(thrown("sliding", 18.0), Some("it gained energy in a slide"));
    let leap = |now: &mut Sample, time: f64| {
        in_air(now);
        now.feet.x = 1.39 * time.floor();
    };
    assert_eq!(verdict("", leap), Some("it leapt in one tick"));
}

#[test]
fn a_mantle_must_end_on_something() {
    let mantle = |end| verdict("", |now, time| now.mode = ["walking", "mantling", end][(time as usize).min(2)]);
    assert_eq!([mantle("walking"), mantle("falling")], [None, Some("a mantle ended in the air")]);
}

#[test]
fn presses_must_not_be_lost() {
    let landing = |speed: f64, end: &'static str| {
        verdict("", |now, time| {
            (now.input, now.velocity.x) = (Input::default().sliding(time > 0.5), speed);
            now.mode = if time < 1.0 { "falling" } else { end };
        })
    };
    assert_eq!(landing(8.0, "walking"), Some("a held slide did not start"));
    assert_eq!([landing(8.0, "sliding"), landing(3.0, "walking")], [None; 2]);
    let caught = |was_caught: bool| {
        verdict("", |now, time| {
            (now.input, now.velocity.x) = (Input::default().sliding(time > 0.5), 8.0);
            let is_landing = (1.0..1.0 + 0.99 * now.dt).contains(&time);
            now.mode = if time < 1.0 { "falling" } else { "walking" };
            (now.has_changed_mode, now.was_caught) = (is_landing, is_landing && was_caught);
        })
    };
    assert_eq!([caught(true), caught(false)], [None, Some("a held slide did not start")]);
    let jump =
        |works: bool| verdict("", |now, time| (now.input, now.has_jumped) = (now.input.jumping(time > 1.0), works));
    assert_eq!([jump(true), jump(false)], [None, Some("a jump did not leave the ground")]);
}

#[test]
fn deep_water_must_be_swum_across_its_seams_too() {
    let tile =
        |x: f64, depth: f64| format!("{{ box = [2, {}, 9], position = [{x}, 0, 0], volume = 'water' }},", 2.0 * depth);
    let in_water = |bodies: String, mode| verdict(&bodies, |now, _| now.mode = mode);
    let seam = |depth| tile(-1.001, depth) + &tile(1.001, depth);
    assert_eq!(in_water(seam(1.5), "falling"), Some("it did not swim in deep water"));
    assert_eq!(in_water(seam(1.5), "swimming"), None);
    assert_eq!([in_water(seam(1.0), "walking"), in_water(tile(1.001, 1.5), "walking")], [None; 2]);
}
