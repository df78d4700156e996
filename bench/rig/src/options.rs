//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::peers::PeerName;
use crate::scene::SceneName;
use crate::timing::Plan;

/// Measurements of Surefoot alone.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Study {
    /// Ground that moves, against the same ground fixed
    Movers,
    /// Cells of 10 cm and 3 cm, against cells of 50 cm
    Density,
    /// The worst ticks in a furnished interior
    Spikes,
    /// A cylinder and a box, against the capsule
    Shapes,
    /// Advancing a world of many bodies that nobody is near
    Advance,
    /// Restoring a state and replaying 12 ticks, against 12 ordinary ticks
    Replay,
    /// A hundred times the characters at the same density
    LargeCrowd,
    /// Ten times the triangles: tick, build time and bytes
    LargeLevel,
    /// Two threads against one
    Threads,
    /// Allocations in a steady tick, and bytes a character
    Memory,
}

/// Times Surefoot beside Rapier's and Jolt's character controllers.
///
/// With neither --scene nor --study, everything is run.
#[derive(Parser)]
pub struct Options {
    /// A .glb, .gltf or .obj file for the level scenes, in place of the generated level
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
    /// Such a file for the study of spikes, in place of the generated level
    #[arg(long, value_name = "FILE")]
    pub interior: Option<PathBuf>,
    /// Run these scenes
    #[arg(long, value_delimiter = ',')]
    scene: Vec<SceneName>,
    /// Run these studies of Surefoot alone
    #[arg(long, value_delimiter = ',')]
    study: Vec<Study>,
    /// Run only these peers
    #[arg(long, value_delimiter = ',')]
    peer: Vec<PeerName>,
    /// Take fewer turns, with 200 characters in the scenes
    #[arg(long)]
    short: bool,
    /// How many characters there are [default: 1000]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    characters: Option<u16>,
    /// Print a line of JSON for each scene and peer, and for each figure of a study named with --study
    #[arg(long)]
    pub json: bool,
    /// Draw the scenes' times as a chart
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
    /// Run everything, and rewrite this page's figures and the chart beside it
    #[arg(long, value_name = "FILE.md", conflicts_with_all = ["scene", "study", "peer", "json"])]
    pub page: Option<PathBuf>,
}

impl Options {
    pub fn from_command_line() -> Self {
        Self::parse()
    }

    pub fn scenes(&self) -> &[SceneName] {
        if self.scene.is_empty() && self.study.is_empty() { SceneName::all() } else { &self.scene }
    }

    /// JSON leaves the studies out unless they are named, so that by default every line has the same fields.
    pub fn studies(&self) -> &[Study] {
        let everything = self.scene.is_empty() && self.study.is_empty() && !self.json;
        if everything && self.peers().contains(&PeerName::Surefoot) { Study::value_variants() } else { &self.study }
    }

    pub fn peers(&self) -> &[PeerName] {
        if self.peer.is_empty() { PeerName::all() } else { &self.peer }
    }

    pub fn plan(&self) -> Plan {
        if self.short { Plan::SHORT } else { Plan::FULL }
    }

    pub fn scene_characters(&self) -> usize {
        self.characters.unwrap_or(if self.short { 200 } else { 1000 }).into()
    }

    pub fn study_characters(&self) -> usize {
        self.characters.unwrap_or(1000).into()
    }
}

/// A scene's, peer's or study's name, as it is typed and printed.
pub fn label(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
