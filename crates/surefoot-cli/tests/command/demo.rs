use crate::{Folder, assert_has};

/// The number that starts each cell of a table's row.
fn row(text: &str, name: &str) -> Vec<Option<f64>> {
    let line = text.lines().find(|line| line.contains(name)).unwrap_or_else(|| panic!("no {name:?} in:\n{text}"));
    line.split_terminator('|').skip(2).map(|cell| cell.split_whitespace().next()?.parse().ok()).collect()
}

#[test]
fn with_no_arguments_it_measures_the_rig_and_writes_a_plot() {
    let folder = Folder::with(&[]);
    let text = folder.output("");
    let air_time = 2.0 * 4.0 / 9.8;
    for (name, wanted) in [
        ("slip in half a second", [Some(0.0), Some(0.0), Some(1.95 / 2.0)]),
        ("the edge passes", [None, None, Some(1.0 / 1.95)]),
        ("a jump lasts", [Some(air_time), Some(air_time), None]),
        // The carry comes before the jump, so the tick of the take-off loses nothing.
        ("the deck gains", [Some(0.0), Some(1.95 * (air_time - 1.0 / 60.0)), None]),
        ("slip in one turn", [Some(0.0), Some(0.0), Some(0.6 * std::f64::consts::TAU)]),
    ] {
        let agree = |(found, wanted): (Option<f64>, Option<f64>)| {
            found.zip(wanted).map_or(found == wanted, |(found, wanted)| (found - wanted).abs() < 0.006)
        };
        assert!(row(&text, name).into_iter().zip(wanted).filter(|&pair| agree(pair)).count() == 3, "{name}:\n{text}");
    }
    assert_eq!(row(&text, "the run ends")[2..], [Some(0.0), Some(1.5)], "{text}");
    assert_has(&text, &["reaching the deck", "surefoot-demo.svg"]);
    assert_has(&folder.read("surefoot-demo.svg"), &["without rule 3", "sliding"]);
}
