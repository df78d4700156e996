//! What `serve` and `bots` must both load.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use surefoot::Config;
use surefoot_net::Terms;
use surefoot_scene::{Scenario, printable};

use super::number_within;

#[derive(clap::Args)]
pub struct LevelOptions {
    /// A level (.glb, .gltf, .obj) or a scenario [default: the built-in course]
    #[arg(value_name = "LEVEL | SCENARIO")]
    path: Option<PathBuf>,
    /// Scale a level
    #[arg(long, value_name = "FACTOR", value_parser = number_within(1e-6, 1e6), requires = "path")]
    scale: Option<f64>,
    /// Turn a level by degrees about X, Y and Z; -90,0,0 stands a Z-up level upright
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, requires = "path")]
    rotation: Option<DVec3>,
}

pub fn vector(text: &str) -> Result<DVec3, String> {
    let parts: Vec<f64> = text.split(',').map(str::trim).map(number_within(-1e9, 1e9)).collect::<Result<_, _>>()?;
    <[f64; 3]>::try_from(parts).map(DVec3::from).map_err(|_| "it must be three numbers, such as 0,1.5,0".to_owned())
}

impl LevelOptions {
    pub fn load(&self) -> Result<(Scenario, Terms)> {
        let scenario = match (&self.path, self.scale, self.rotation) {
            (None, ..) => Scenario::course(),
            (Some(path), None, None) => Scenario::open(path)?,
            (Some(path), scale, turn) => Scenario::of_level(path, scale.unwrap_or(1.0), turn.unwrap_or_default())?,
        };
        let terms = Terms::new(scenario.tick_rate(), &scenario.world(), &players_config(&scenario))?;
        Ok((scenario, terms))
    }
}

/// Players take after a scenario's first character.
pub fn players_config(scenario: &Scenario) -> Arc<Config> {
    scenario.actors().first().map(|actor| Arc::clone(actor.config())).unwrap_or_default()
}

pub fn name(scenario: &Scenario) -> String {
    scenario.files().next().map_or("the built-in course".to_owned(), |path| printable(&path.to_string_lossy()))
}
