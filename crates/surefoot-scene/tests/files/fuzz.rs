//! Seeded mutations of good files. Each must load as something sound or be refused with its file's name.
//!
//! `FUZZ_ROUNDS=1000000 cargo test --release -p surefoot-scene fuzz` runs for longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::{Value, json};
use surefoot_scene::{ConfigFile, Error, Level, Recording, Scenario, Scene};

use crate::{fixture, gltf, obj};

const ODD_WORDS: [&str; 22] = [
    "0",
    "-1",
    "1",
    "3",
    "-0.0",
    "1e-320",
    "1e-9",
    "1e9",
    "1e38",
    "-1e308",
    "nan",
    "inf",
    "4294967296",
    "9223372036854775807",
    "\"\"",
    "\"deck\"",
    "[]",
    "[0, 0, 0]",
    "{}",
    "true",
    "\\",
    "발",
];

/// Tries `attempt` on many inputs from `make`, and requires that some load and some are refused.
fn fuzz(name: &str, make: impl Fn(&mut Rng) -> Vec<u8>, attempt: impl Fn(&[u8], &str) -> Result<(), Error>) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..rounds {
        let bytes = make(&mut Rng::with_seed(seed));
        match catch_unwind(AssertUnwindSafe(|| attempt(&bytes, name))) {
            Ok(Ok(())) => loaded += 1,
            Ok(Err(error)) => assert!(error.file().is_some() && !error.cause().is_empty(), "seed {seed}: {error}"),
            Err(_) => panic!("seed {seed} panicked on:\n{}", String::from_utf8_lossy(&bytes)),
        }
    }
    assert!(loaded > rounds / 50 && loaded < rounds, "{loaded} of {rounds} loaded");
}

fn mutate_bytes(dice: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..dice.usize(1..4) {
        let start = dice.usize(..bytes.len());
        let end = (start + dice.usize(1..9)).min(bytes.len());
        match dice.u8(..5) {
            0 => bytes[start..end].fill(0xFF),
            1 => bytes.truncate(end),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            _ => bytes[start] = dice.u8(..),
        }
    }
    bytes
}

/// Swaps numbers for odd values and shuffles lines, which mostly leaves the syntax whole.
fn mutate_text(dice: &mut Rng, text: &str) -> Vec<u8> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for _ in 0..dice.usize(1..4) {
        let (line, other) = (dice.usize(..lines.len()), dice.usize(..lines.len()));
        let digits = lines[line].match_indices(|letter: char| letter.is_ascii_digit());
        match (dice.u8(..8), dice.choice(digits.map(|(at, _)| at).collect::<Vec<_>>())) {
            (0, _) => lines.swap(line, other),
            (1, _) | (_, None) => lines[line].clear(),
            (_, Some(at)) => {
                let numeric = |letter: char| letter.is_ascii_digit() || ".-".contains(letter);
                let (before, after) = lines[line].split_at(at);
                let word = dice.choice(ODD_WORDS).unwrap();
                lines[line] = [before.trim_end_matches(numeric), word, after.trim_start_matches(numeric)].concat();
            }
        }
    }
    let bytes = lines.join("\n").into_bytes();
    if dice.u8(..5) == 0 { mutate_bytes(dice, bytes) } else { bytes }
}

fn mutate_json(dice: &mut Rng, value: &mut Value) {
    let inner: Vec<&mut Value> = match value {
        Value::Array(items) if !items.is_empty() && dice.u8(..12) > 0 => items.iter_mut().collect(),
        Value::Object(members) if !members.is_empty() && dice.u8(..24) > 0 => members.values_mut().collect(),
        _ => {
            let odd = [
                json!(u64::MAX),
                json!(1e308),
                json!(-1),
                json!(5120 + dice.u32(..7)),
                json!("VEC4"),
                json!([]),
                json!({}),
            ];
            *value = if dice.bool() { json!(dice.u8(..8)) } else { dice.choice(odd).unwrap() };
            return;
        }
    };
    let chosen = dice.choice(inner).unwrap();
    mutate_json(dice, chosen);
}

fn load_level(bytes: &[u8], name: &str) -> Result<(), Error> {
    let level = Level::from_bytes(bytes, name)?;
    assert!(level.triangles().flatten().all(|corner| corner.is_finite()));
    assert_eq!(level.triangles().count(), level.triangle_count());
    assert!(level.hints().iter().all(|hint| !hint.contains("NaN")));
    Ok(())
}

#[test]
fn obj_files() {
    let sample = obj::room(1.0, false) + "vn 0 1 0\nv 6 0 2\nf 1//1 2//1 -1//1 3//1 4//1\nf 1 3 2 4 7 5 6\n";
    fuzz("a.obj", |dice| mutate_text(dice, &sample), load_level);
}

#[test]
fn glb_bytes() {
    let samples: Vec<_> = gltf::samples().iter().map(|file| file.glb()).collect();
    fuzz(
        "a.glb",
        |dice| {
            let sample = dice.choice(&samples).unwrap().clone();
            mutate_bytes(dice, sample)
        },
        load_level,
    );
}

#[test]
fn gltf_documents() {
    let samples = gltf::samples();
    let make = |dice: &mut Rng| {
        let mut file = dice.choice(&samples).unwrap().clone();
        (0..dice.u8(1..3)).for_each(|_| mutate_json(dice, &mut file.json));
        if file.json.is_object() { file.embedded().into_bytes() } else { file.json.to_string().into_bytes() }
    };
    fuzz("a.gltf", make, load_level);
}

/// Tries a file in a folder that has the fixtures that it names.
fn fuzz_file(name: &str, attempt: impl Fn(&std::path::Path) -> Result<(), Error>) {
    let (folder, sample) = (tempfile::tempdir().unwrap(), std::fs::read_to_string(fixture(name)).unwrap());
    for named in ["floor.obj", "config-1.toml"] {
        std::fs::copy(fixture(named), folder.path().join(named)).unwrap();
    }
    let save_and_attempt = |bytes: &[u8], name: &str| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        attempt(&folder.path().join(name))
    };
    fuzz("a.toml", |dice| mutate_text(dice, &sample), save_and_attempt);
}

fn play_briefly(path: &std::path::Path) -> Result<(), Error> {
    let scenario = Scenario::load(path)?;
    let mut scene = Scene::new(&scenario)?;
    for _ in 0..50 {
        scene.step()?;
        assert!(scene.characters().iter().all(|one| one.position().is_finite() && one.velocity().is_finite()));
    }
    let again = Scenario::parse(&Recording::new(&scenario, 0).to_toml(".").unwrap()).unwrap();
    assert_eq!(again.bodies().len(), scenario.bodies().len());
    Ok(())
}

#[test]
fn scenario_files() {
    fuzz_file("scenario-1.toml", play_briefly);
}

#[test]
fn config_files() {
    fuzz_file("config-1.toml", |path| {
        let config = ConfigFile::load(path)?;
        assert_eq!(ConfigFile::parse(&ConfigFile::to_toml(&config)), Ok(config));
        Ok(())
    });
}
