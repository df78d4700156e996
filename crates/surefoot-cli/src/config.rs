//! `surefoot config`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use surefoot::Preset;
use surefoot_scene::ConfigFile;

use crate::console;

#[derive(clap::Args)]
pub struct Options {
    /// A config file to check
    file: Option<PathBuf>,
    /// The preset to print
    #[arg(long, conflicts_with = "file", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Preset::ALL.iter().map(|preset| preset.name())))]
    preset: Option<String>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let is_chosen = |preset: &Preset| options.preset.iter().any(|name| name.eq_ignore_ascii_case(preset.name()));
    let config = match &options.file {
        Some(file) => ConfigFile::load(file)?,
        None => Preset::ALL.iter().copied().find(is_chosen).unwrap_or_default().config(),
    };
    console::say(ConfigFile::to_toml(&config).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
