//! Checks that each crate still keeps every line of its released listing. `.ci/api` runs it.

mod listing;
mod promise;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use crate::listing::Listing;
use crate::promise::Promises;

const USAGE: &str = "usage: surefoot-api FOLDER_OF_RUSTDOC_JSON FOLDER_OF_LISTINGS [--release]";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (docs, released, is_release) = match &arguments[..] {
        [docs, released] => (docs, released, false),
        [docs, released, flag] if flag == "--release" => (docs, released, true),
        _ => return Err(USAGE.into()),
    };
    let mut crates = BTreeMap::new();
    for entry in fs::read_dir(released)? {
        let path = entry?.path();
        let json = Path::new(docs).join(path.file_name().unwrap_or_default()).with_extension("json");
        crates.insert(path, Listing::read(&json).map_err(|cause| format!("{}: {cause}", json.display()))?);
    }
    if crates.is_empty() {
        return Err(format!("{released} holds no listing").into());
    }

    let defaults = crates.values().flat_map(|listing| listing.defaults.clone()).collect();
    let mut is_kept = true;
    for (path, listing) in &crates {
        let (old, promises) = (fs::read_to_string(path)?, Promises::of(listing, &defaults));
        let gone: Vec<_> = old.lines().filter(|line| !promises.keep(line)).collect();
        if gone.is_empty() {
            println!("{} keeps all {} released lines.", listing.name, old.lines().count());
        } else {
            println!("{} no longer has, as it was released:\n  {}", listing.name, gone.join("\n  "));
            is_kept = false;
        }
    }
    for (path, listing) in crates.iter().filter(|_| is_kept && is_release) {
        fs::write(path, listing.lines.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    }
    Ok(if is_kept { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
