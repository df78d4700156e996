//! The command line.

use std::path::PathBuf;

use surefoot_scene::{Error, Level, Scenario};

/// Play and tune Surefoot in a window.
#[derive(clap::Parser)]
#[command(version)]
pub struct Options {
    /// A level (.glb, .gltf, .obj) or a scenario (.toml). Without one, the built-in course
    #[arg(value_name = "LEVEL | SCENARIO")]
    pub file: Option<PathBuf>,
    /// Scales a level: 0.01 for one in centimetres
    #[arg(long, requires = "file")]
    scale: Option<f64>,
    /// Stands up a level whose Z axis is up
    #[arg(long, requires = "file")]
    z_up: bool,
    /// Where the player's feet start, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub spawn: Option<[f64; 3]>,
    /// The player's settings, as the panel saves them
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Draws without shadows or anti-aliasing, for a slow graphics card
    #[arg(long)]
    pub plain: bool,
    /// Joins a `surefoot serve` of the same level, at HOST:PORT or with a token
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["spawn", "config"])]
    pub connect: Option<String>,
    /// Tokens from `surefoot token`, if the server has a key. Each time it joins, it takes the next
    #[arg(long, value_name = "FILE", requires = "connect")]
    pub tokens: Option<PathBuf>,
}

fn point(text: &str) -> Result<[f64; 3], String> {
    let parts: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    parts.ok().and_then(|parts| parts.try_into().ok()).ok_or_else(|| "give three numbers, such as 0,2.5,-4".into())
}

impl Options {
    pub fn scenario(&self) -> Result<Scenario, Error> {
        let Some(file) = &self.file else { return Ok(Scenario::course()) };
        let scenario = if Level::is_level_path(file) || self.scale.is_some() || self.z_up {
            Scenario::of_level(file, self.scale.unwrap_or(1.0), [if self.z_up { -90.0 } else { 0.0 }, 0.0, 0.0])?
        } else {
            Scenario::load(file)?
        };
        scenario.hints().iter().for_each(|hint| eprintln!("hint: {hint}"));
        Ok(scenario)
    }
}
