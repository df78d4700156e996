//! A bad scenario gets a message with the file, the line and the cause.

use surefoot_scene::{Scenario, limits};

use crate::{assert_refused, scenario};

/// The fault must be reported on the last line of each text.
#[track_caller]
fn assert_last_lines_refused(start: &str, cases: &[(&str, &str)]) {
    for (keys, cause) in cases {
        let text = format!("{start}\n{keys}");
        let error = scenario(&text).expect_err(keys);
        assert!(error.to_string().contains(cause), "{cause:?} is not in {error}");
        assert_eq!(error.line(), Some(2 + text.lines().count()), "{error}");
    }
}

#[test]
fn bad_top_keys() {
    assert_last_lines_refused(
        "# top",
        &[
            ("tick_rate = 0", "`tick_rate` is 0.0, but must be from 1 to 1000"),
            ("tick_rate = nan", "`tick_rate`"),
            ("tick_rate = '60'", "expected a number"),
            ("Tick_Rate = 60", "letter case matters: write `tick_rate`"),
            ("start_tick = 9000000000000", "`start_tick`"),
            ("[[bodies]]", "the nearest valid one is `body`"),
            ("[body]", "[[body]]"),
            ("duration = 3", "duplicate key"),
        ],
    );
    for duration in ["-1", "nan", "inf", "1e18"] {
        assert_refused(Scenario::parse(&format!("format = 1\nduration = {duration}")), &["2:12", "`duration`"]);
    }
    assert_refused(Scenario::parse("format = 1"), &["`duration` is missing"]);
    assert_refused(Scenario::parse(""), &["`format` is missing"]);
    assert_refused(Scenario::parse("format = 2\nwarp = 9"), &["`format` 2 is newer"]);
}

#[test]
fn bad_shapes() {
    assert_last_lines_refused(
        "[[body]]",
        &[
            ("box = [1, 2]", "found a list of 2, expected one of 3"),
            ("box = [1, 2, 3, 4]", "found a list of 4"),
            ("box = [1, -2, 3]", "`box`: a box's side is -2"),
            ("sphere = nan", "`sphere`: found NaN"),
            ("cylinder = { radius = 1 }", "`height` is missing"),
            ("cylinder = { radius = 1, hieght = 1 }", "the nearest valid one is `height`"),
            ("hull = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]", "one plane"),
            ("mesh = { vertices = [[0, 0, 0]], triangles = [[0, 0, 7]] }", "vertex 7"),
            ("heightfield = { cell = [1, 1], heights = [[0, 0],\n[0]] }", "this one has 1"),
            ("file = 'gone.glb'", "`gone.glb` is missing"),
            ("file = '//host.invalid/a.glb'", "network address"),
            ("box = [1, 1, 1]\nsphere = 1", "one shape"),
        ],
    );
    assert_refused(scenario("[[body]]\nname = 'a'"), &["3:1", "no shape", "`heightfield`"]);
}

#[test]
fn bad_bodies() {
    assert_last_lines_refused(
        "[[body]]\nname = 'ship'\nsphere = 1\n[[body]]\nsphere = 1",
        &[
            ("scale = 0", "`scale`"),
            ("scale = 'big'", "one number or a list of three"),
            ("position = [1e10, 0, 0]", "within 1e9"),
            ("velocity = [1e7, 0, 0]", "velocity"),
            ("spin = [1e7, 0, 0]", "spin"),
            ("grip = -1", "grip"),
            ("surface_velocity = [1e7, 0, 0]", "surface velocity"),
            ("keys = []", "at least one key"),
            ("keys = [{ time = 2 }, { time = 1 }]", "must rise"),
            ("keys = [{ time = 2 },\n{ time = -1 }]", "0 or more"),
            ("repeat = 'loop'", "needs `keys`"),
            ("repeat = 'pingpong'", "the nearest valid one is `ping-pong`"),
            ("volume = 'Water'", "write `water`"),
            ("layers = [33]", "from 1 to 32"),
            ("parent = 'shop'", "the nearest valid one is `ship`"),
            ("appear_at = 2\nremove_at = 1", "later than"),
        ],
    );
}

#[test]
fn bad_characters() {
    assert_last_lines_refused(
        "[[character]]\nname = 'a'\n[[character]]",
        &[
            ("name = 'a'", "two characters are called `a`"),
            ("up = [0, 0, 0]", "`up`"),
            ("velocity = [1e8, 0, 0]", "`velocity`"),
            ("preset = 'Unreal'", "write `unreal`"),
            ("preset = ''", "the valid ones are `default`, `unreal`"),
            ("state = 'AAAA'", "`state`"),
            ("config = 'hero.toml'", "use `config_file`"),
            ("[character.config]\nwalk.speed = 1\nwalk.sped = 2", "the nearest valid one is `walk.speed`"),
            ("[character.config]\njump_speed = 2", "the nearest valid one is `jump.speed`"),
            ("[character.config]\nradius = 0.2\ngravity = nan", "`gravity` is NaN"),
            ("[character.config.walk]\nspeed = -1", "`walk.speed` is -1"),
            ("config.platform.inherit_axes = [true, true, true, false]", "found a list of 4"),
            ("config.platform.on_leave = 'add_upward'", "`add-upward`"),
            ("[[character.input]]", "`time` is missing"),
        ],
    );
}

#[test]
fn bad_inputs() {
    assert_last_lines_refused(
        "[[character]]\n[[character.input]]\ntime = 1",
        &[
            ("tick = 3", "not both"),
            ("jump = 1", "expected `true` or `false`"),
            ("move = [nan, 0, 0]", "`move`: found NaN"),
            ("buttons = [16]", "from 0 to 15"),
            ("axes = [0, 0, 0, 0, 0, 0, 0, 0, 0]", "limit is 8"),
            ("speed_scale = -1", "`speed_scale`"),
            ("parent = 'ship'", "unknown body `ship`"),
            ("config.radius = 0", "`radius` is 0"),
            ("add_move = { duration = 1, speed = 2 }", "one kind of move"),
            ("add_move = { duration = 0, velocity = [1, 0, 0] }", "duration"),
        ],
    );
}

#[test]
fn counts_beyond_the_limits() {
    let crowd = |count: u64| "[[character]]\n".repeat(count as usize);
    assert_refused(scenario(&crowd(limits::CHARACTERS + 1)), &["too many characters"]);
    assert_refused(Scenario::parse(&format!("format = 1\nduration = 1e6\n{}", crowd(40))), &["2:12", "too many ticks"]);
    let bodies = format!("body = [{}]", "{},".repeat(limits::BODIES as usize + 1));
    assert_refused(scenario(&bodies), &["too many bodies"]);
    assert_refused(scenario(&"0,".repeat(limits::TOKENS as usize / 2)), &["too many names, numbers"]);
    assert_refused(scenario(&" ".repeat(limits::TEXT_BYTES as usize)), &["too many bytes"]);
    assert_refused(scenario(&format!("body = {}", "[".repeat(100_000))), &["not valid TOML"]);
}

#[test]
fn a_broken_level_is_named_in_place_of_its_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let [level, file] = ["level.obj", "run.toml"].map(|name| folder.path().join(name));
    std::fs::write(&file, "format = 1\nduration = 1\n[[body]]\nfile = 'level.obj'").unwrap();
    assert_refused(Scenario::load(&file), &["run.toml:4:8", "level.obj` is missing"]);
    std::fs::write(&level, "v 0 0 0\nf 1 2 3").unwrap();
    assert_refused(Scenario::load(&file), &["level.obj:2"]);
    assert_refused(Scenario::load(&level), &["a level, not a scenario"]);
}

#[test]
fn too_many_copies_of_a_level_are_refused_before_any_is_built() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("a.obj");
    std::fs::write(&level, crate::obj::CORNERS.to_owned() + &"f 1 2 3\n".repeat(10_000)).unwrap();
    // Building the first would fail on its scale.
    let copies = format!("[[body]]\nfile = '{}'\nscale = 0\n", level.display()).repeat(1001);
    assert_refused(scenario(&copies), &["too many triangles in all bodies: 10010000"]);
}

#[test]
fn too_many_round_shapes_are_refused_before_any_is_built() {
    for (shape, copies) in
        [("cylinder = { radius = 60.R, height = 1 }", 5000), ("sphere = 3.R\nscale = [1, 2, 1]", 2600)]
    {
        let bodies: String =
            (0..copies).map(|copy| format!("[[body]]\n{}\n", shape.replace('R', &copy.to_string()))).collect();
        // Building the first would fail on its scale.
        assert_refused(
            scenario(&format!("[[body]]\nsphere = 1\nscale = 0\n{bodies}")),
            &["too many triangles in all bodies"],
        );
    }
}
