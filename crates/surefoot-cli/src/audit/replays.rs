//! Writing each place's scenario.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot_scene::Scenario;

use super::findings::Place;
use crate::report::refuse_overwriting;

/// A level with no rim has a fall every few metres, and nobody reads them all.
const MOST_OF_A_KIND: usize = 50;

/// Gives each place's file, if it got one. Places are sorted by kind, and numbered from 1.
pub fn save(places: &[Place], folder: &Path, prefix: &str, source: &Scenario) -> Result<Vec<Option<PathBuf>>> {
    let save = |(index, place): (usize, &Place)| {
        let kind = place.finding.kind;
        if index.checked_sub(MOST_OF_A_KIND).is_some_and(|earlier| places[earlier].finding.kind == kind) {
            return Ok(None);
        }
        std::fs::create_dir_all(folder).with_context(|| format!("the folder {} cannot be made", folder.display()))?;
        let file = folder.join(format!("{prefix}{}-{}.toml", index + 1, kind.name()));
        refuse_overwriting(source, [&file].into_iter())?;
        place.replay.save(&file)?;
        Ok(Some(file))
    };
    places.iter().enumerate().map(save).collect()
}
