//! Scenario files as people save them.

use std::fs;

use surefoot_scene::{Error, Scenario};

use crate::{assert_refused, fixture, play, utf16};

const PLAIN: &str = r#"format = 1
duration = 0.5
[[body]]
name = "발판"
file = "레벨/바닥.obj"
velocity = [2.0, 0.0, 0.0]
[[character]]
name = "주인공"
input = [{ time = 0.0, move = [0.0, 0.0, 1.0], parent = "발판" }]
"#;

fn load(content: impl AsRef<[u8]>) -> Result<Scenario, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("레벨")).unwrap();
    fs::copy(fixture("floor.obj"), folder.path().join("레벨/바닥.obj")).unwrap();
    fs::write(folder.path().join("시험.TOML"), content).unwrap();
    Scenario::load(folder.path().join("시험.TOML"))
}

#[test]
fn every_spelling_gives_the_same_run() {
    let wanted = play(&load(PLAIN).unwrap());
    assert!(wanted[30][0].position().x > 0.99 && wanted[30][0].position().z > 1.0);
    let spellings: [Vec<u8>; 8] = [
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace('\n', "\r").into(),
        format!("\u{feff}{}", PLAIN.trim_end()).into(),
        utf16(&PLAIN.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(PLAIN, u16::to_be_bytes),
        PLAIN.replace(".0", "").into(),
        PLAIN.replace("\"레벨/바닥.obj\"", r"'레벨\바닥.OBJ'").into(),
        PLAIN.replace("parent = \"발", "parent = \"\u{1107}\u{1161}\u{11af}").replace('바', "\u{1107}\u{1161}").into(),
    ];
    for (index, content) in spellings.iter().enumerate() {
        let scenario = load(content).unwrap();
        assert_eq!(scenario.actors()[0].name(), "주인공");
        assert!(play(&scenario) == wanted, "spelling {index}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_refused(load(encoding_rs::EUC_KR.encode(PLAIN).0), &["시험.TOML:4", "CP949", "save the file as UTF-8"]);
    assert_refused(load(&utf16(PLAIN, u16::to_le_bytes)[2..]), &["UTF-16 without a byte-order mark"]);
    assert_refused(load(PLAIN.replace('"', "“")), &["straight quotes"]);
    assert_refused(load(PLAIN.replace("레벨/", "레벨\\")), &["single quotes"]);
    assert_refused(load(PLAIN.replace("/바닥", "\\tower")), &["시험.TOML:5", "is missing", "single quotes"]);
    assert_refused(load(PLAIN.replace("[[body]]", "[[Body]]")), &["시험.TOML:3", "write `body`"]);
    assert_refused(load(PLAIN.to_uppercase()), &["시험.TOML:1", "write `format`"]);
}
