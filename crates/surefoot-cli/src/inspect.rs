//! `surefoot inspect`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use glam::DVec3;
use serde::Serialize;
use surefoot_scene::{Level, printable};

use crate::console::{self, point, say};

const NAMED_MOVERS: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// A .glb, .gltf or .obj file
    level: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures {
    triangles: usize,
    min: DVec3,
    max: DVec3,
    movers: usize,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let level = Level::load(&options.level)?;
    let (surefoot::Aabb { min, max }, triangles, movers) =
        (level.bounds(), level.triangle_count(), level.movers().len());
    if options.json {
        say(serde_json::to_string(&Figures { triangles, min, max, movers })?)?;
    } else {
        say(format_args!("triangles  {triangles}\nmin        {}\nmax        {}", point(min), point(max)))?;
        say(format_args!("size       {}\nmovers     {movers}", point(max - min)))?;
        for name in level.movers().take(NAMED_MOVERS).chain((movers > NAMED_MOVERS).then_some("...")) {
            say(format_args!("           {}", printable(name)))?;
        }
    }
    console::show_hints(&level.hints());
    Ok(ExitCode::SUCCESS)
}
