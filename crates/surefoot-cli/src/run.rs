//! `surefoot run`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use surefoot_scene::{Scenario, Scene};

use crate::report::{Outputs, Report, Sample};
use crate::{console, net};

#[derive(clap::Args)]
pub struct Options {
    /// A scenario file
    scenario: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    link: net::LinkOptions,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let scenario = Scenario::load(&options.scenario)?;
    console::show_hints(&scenario.hints());
    let mut report = Report::open(&scenario, &options.outputs)?;
    match options.link.is_given() {
        true => net::simulated::play(&scenario, &options.link, |sample| report.record(sample))?,
        false => play(&scenario, |sample| report.record(sample))?,
    }
    report.finish()?;
    Ok(ExitCode::SUCCESS)
}

/// Plays a scenario offline, handing over each character's sample of each tick.
pub fn play(scenario: &Scenario, mut record: impl FnMut(&Sample<'_>) -> Result<()>) -> Result<()> {
    let mut scene = Scene::new(scenario)?;
    loop {
        for (actor, character) in scene.characters().iter().enumerate() {
            record(&Sample::new(scene.tick(), actor, &character.state(), character.outcome().events()))?;
        }
        if scene.is_over() || scene.characters().is_empty() {
            return Ok(());
        }
        scene.step()?;
    }
}
