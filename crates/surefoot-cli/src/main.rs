//! The `surefoot` command.

mod config;
mod console;
mod demo;
mod inspect;
mod report;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Plays, measures and plots character movement. With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "surefoot", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario file
    Run(run::Options),
    /// Count a level's triangles and moving nodes, and measure it
    Inspect(inspect::Options),
    /// Print every setting of a preset or a config file
    Config(config::Options),
    /// Play the built-in scenarios, print what they measure and plot them
    Demo(demo::Options),
}

fn main() -> ExitCode {
    let done = match Arguments::parse().command.unwrap_or(Command::Demo(demo::Options::default())) {
        Command::Run(options) => run::run(&options),
        Command::Inspect(options) => inspect::run(&options),
        Command::Config(options) => config::run(&options),
        Command::Demo(options) => demo::run(&options),
    };
    done.unwrap_or_else(|error| console::fail(&error))
}
