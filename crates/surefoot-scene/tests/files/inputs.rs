use glam::DVec3;
use surefoot::{Button, Input, InputFrame, Preset, State};
use surefoot_scene::{Actor, Scenario, Scene};

use crate::{assert_near, assert_refused, fixture, play, scenario};

const FLOOR: &str = "body = [{ name = 'floor', box = [99, 1, 99], position = [0, -0.5, 0] }]";

fn told(entries: &str) -> Scenario {
    scenario(&format!("{FLOOR}\n[[character]]\ninput = [{entries}]")).unwrap()
}

fn actor(entries: &str) -> Actor {
    told(entries).actors()[0].clone()
}

fn states(entries: &str) -> Vec<State> {
    play(&told(entries)).into_iter().flatten().collect()
}

#[test]
fn an_input_takes_effect_on_the_first_tick_that_starts_at_or_after_it() {
    for (time, tick) in [("0", 1), ("1", 61), ("1.0000009", 61), ("1.000002", 62), ("0.1", 7), ("0.99", 61)] {
        let actor = actor(&format!("{{ time = {time}, jump = true }}"));
        assert_eq!((0..).find(|&number| actor.input(number).is_held(Button::JUMP)), Some(tick), "at {time} s");
    }
}

#[test]
fn entries_apply_in_the_order_of_time_and_merge_within_a_tick() {
    let actor = actor(
        "{ time = 1, move = [0, 0, 0] }, { time = 0.01, move = [3, 0, 4], turn = 1 },
         { time = 0.005, move = [1, 0, 0], yaw = 90, turn = 2, crouch = true }",
    );
    let held = Input::default().moving([0.6, 0.0, 0.8]).crouching(true);
    assert_eq!(
        [1, 2, 3, 61].map(|tick| actor.input(tick)),
        [Input::default(), held.facing(90.0).turning(3.0), held, held.moving(DVec3::ZERO)]
    );
}

#[test]
fn rates_act_on_every_tick_until_they_are_zero() {
    let actor = actor(
        "{ time = 0, turn_rate = 120, root_velocity = [0, 0, -3] }, { time = 1, turn_rate = 0, root_velocity = [0, 0, 0] }",
    );
    assert_eq!(actor.input(60), Input::default().turning(2.0).with_root_motion([0.0, 0.0, -0.05]));
    assert_eq!(actor.input(61), Input::default());
}

#[test]
fn the_characters_of_format_1_still_open() {
    let all = Scenario::load(fixture("scenario-1.toml")).unwrap();
    let [rider, hero] = all.actors() else { panic!("two characters") };
    assert_eq!((rider.config().walk.speed, rider.config().radius), (3.0, 0.25));
    assert_eq!((hero.config().radius, hero.config().dash.enabled), (Preset::Unreal.config().radius, true));
    let own = Input::default().holding(Button::custom::<0>(), true).holding(Button::custom::<15>(), true);
    let first = own.with_axis(0, 0.5).with_axis(1, -1.0).moving([0.0, 0.0, -0.5]).in_frame(InputFrame::Facing);
    let first = first.sprinting(true).aiming(45.0).turning(1.8);
    let fifth =
        first.with_buttons(own.buttons() | 0b11_1111).facing(45.0).turning(11.8).with_root_motion([0.02, 0.0, -0.1]);
    assert_eq!([hero.input(4), hero.input(5)], [first, fifth]);
    assert_eq!([25, 26].map(|tick| hero.config_change(tick).map(|config| config.jump.speed)), [None, Some(3.0)]);
    let changed = play(&all)[26][1];
    assert_eq!((changed.speed_scale(), changed.gravity_scale(), changed.parent()), (2.0, 0.5, all.id_of("ship")));
    assert_near(changed.position(), [4.0, 3.0, 4.0], 0.2);
    assert!((changed.radius() - 0.17).abs() < 1e-6);
}

#[test]
fn a_spawn_has_its_velocity_facing_and_up() {
    let text = "[[character]]\nvelocity = [0, 0, 2]\nup = [2, 0, 0]\nyaw = 30\nconfig.gravity = 4";
    let end = play(&scenario(text).unwrap())[120][0];
    assert_near(end.position(), [-8.0, 0.0, 4.0], 1e-4);
    assert!((end.yaw() - 30.0).abs() < 1e-6);
}

#[test]
fn an_impulse_is_given_once() {
    // 9 m/s against 18 m/s^2 peaks 2.25 m up, half a second later.
    let states = states("{ time = 0.5, server_impulse = [0, 9, 0] }");
    assert_near(states[60].position() - states[30].position(), [0.0, 2.25, 0.0], 1e-4);
}

#[test]
fn layered_moves_go_where_their_keys_say() {
    for (keys, end) in [
        ("velocity = [4, 0, 0], gravity = true", [2.0, 0.0, 0.0]),
        ("from = [-1, 0.9, 0], speed = 2, gravity = true", [1.0, 0.0, 0.0]),
        ("to = [1, 2, 3]", [1.0, 2.0, 3.0]),
        ("to = [1, 2, 3], on = 'floor'", [1.0, 1.5, 3.0]),
        ("arc = [3, 1, 0], height = 1", [3.0, 1.0, 0.0]),
    ] {
        let states = states(&format!("{{ time = 0, add_move = {{ {keys}, duration = 0.5 }} }}"));
        assert_near(states[30].position(), end, 0.021);
    }
}

#[test]
fn one_layered_move_too_many_stops_the_run_and_says_when() {
    let entries =
        "{ time = 1, add_move = { velocity = [1, 0, 0], duration = 1 } },".repeat(surefoot::limits::LAYERED_MOVES + 1);
    let mut scene = Scene::new(&told(&entries)).unwrap();
    assert_refused((0..120).try_for_each(|_| scene.step().map(drop)), &["`character1` on tick 61", "layered moves"]);
}

#[test]
fn a_scenario_can_reach_every_mode() {
    let (run, wall) = ("time = 0, move = [0, 0, -1]", "box = [9, 3, 2]\nposition = [0, 0, -1.5]");
    for (mode, setting, body, entries) in [
        ("sliding", "slide", "", format!("{{ {run} }}, {{ time = 1, slide = true }}")),
        ("prone", "prone", "", "{ time = 0, crouch = true }".to_owned()),
        ("dashing", "dash", "", "{ time = 0, dash = true }".to_owned()),
        ("flying", "fly", "", "{ time = 0, fly = true }".to_owned()),
        ("mantling", "mantle", wall, format!("{{ {run} }}, {{ time = 0.5, jump = true }}")),
        ("swimming", "swim", "box = [9, 9, 9]\nvolume = 'water'", String::new()),
        ("climbing", "ladder", "box = [1, 9, 1]\nposition = [0, 0, -1]\nvolume = 'ladder'", format!("{{ {run} }}")),
        (
            "wall-running",
            "wall_run",
            "box = [1, 9, 60]\nposition = [0.9, 0, 0]",
            "{ time = 0, move = [0.3, 0, -1] }, { time = 0.5, jump = true }".to_owned(),
        ),
    ] {
        let extra = if body.is_empty() { String::new() } else { format!("[[body]]\n{body}") };
        let reaches = |is_enabled: bool| {
            let text = format!(
                "[[body]]\nbox = [99, 1, 99]\nposition = [0, -0.5, 0]\n{extra}
                 [[character]]\nconfig.{setting}.enabled = {is_enabled}\ninput = [{entries}]"
            );
            play(&scenario(&text).unwrap()).iter().any(|states| states[0].mode_name() == mode)
        };
        assert_eq!([reaches(true), reaches(false)], [true, false], "{mode}");
    }
}
