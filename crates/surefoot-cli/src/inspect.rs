//! `surefoot inspect`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use glam::DVec3;
use serde::Serialize;
use surefoot_scene::{Level, printable};

use crate::console::{self, point, say};
use crate::filter::FilterOptions;

const NAMES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// A .glb, .gltf or .obj file
    level: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    nodes: FilterOptions,
}

#[derive(Serialize)]
struct Figures<'a> {
    /// Those of the scene's meshes.
    #[serde(flatten)]
    meshes: Extent,
    movers: usize,
    /// Those of what collides in their place, if the file declares that.
    #[serde(skip_serializing_if = "Option::is_none")]
    colliders: Option<Extent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    triggers: Vec<&'a str>,
}

#[derive(Serialize)]
struct Extent {
    triangles: usize,
    min: DVec3,
    max: DVec3,
}

impl Extent {
    fn of(level: &Level) -> Self {
        let surefoot::Aabb { min, max } = level.bounds();
        Self { triangles: level.triangle_count(), min, max }
    }

    fn show(&self, indent: &str) -> Result<()> {
        let [min, max, size] = [self.min, self.max, self.max - self.min].map(point);
        let lines = [("triangles", self.triangles.to_string()), ("min", min), ("max", max), ("size", size)];
        lines.iter().try_for_each(|(label, value)| say(format_args!("{indent}{label:11}{value}")))
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let filter = options.nodes.filter();
    let level = Level::load_with(&options.level, &filter)?;
    let colliders = level.has_declared_colliders().then(|| Extent::of(&level));
    // A file of colliders alone has no meshes to measure.
    let drawn =
        colliders.as_ref().and_then(|_| Level::load_with(&options.level, &filter.with_render_meshes(true)).ok());
    let meshes = Extent::of(drawn.as_ref().unwrap_or(&level));
    if options.json {
        let (movers, triggers) = (level.movers().len(), level.triggers().collect());
        say(serde_json::to_string(&Figures { meshes, movers, colliders, triggers })?)?;
    } else {
        meshes.show("")?;
        list("movers", level.movers())?;
        if let Some(colliders) = colliders {
            list("triggers", level.triggers())?;
            say("The file declares colliders. This is what collides:")?;
            colliders.show("  ")?;
        }
    }
    console::show_hints(&level.hints());
    Ok(ExitCode::SUCCESS)
}

fn list<'a>(label: &str, names: impl ExactSizeIterator<Item = &'a str>) -> Result<()> {
    say(format_args!("{label:11}{}", names.len()))?;
    let more = (names.len() > NAMES_SHOWN).then_some("...");
    names.take(NAMES_SHOWN).chain(more).try_for_each(|name| say(format_args!("           {}", printable(name))))
}
